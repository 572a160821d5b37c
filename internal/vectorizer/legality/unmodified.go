package legality

import (
	"slices"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
)

// A StoreQuery gives the conditions under which memory may be read before a loop instead of in it. Unlike an
// OverlapCheck, they rule out a flow dependence at any distance. A condition that cannot be checked is false.
type StoreQuery struct {
	extents extentQuery
	stores  []*reference
}

// NewStoreQuery takes a loop with no inner loop and no promoted location, whose stores have no address from data.
func NewStoreQuery(l *canonicalize.Loop) *StoreQuery {
	return &StoreQuery{extentQuery{loop: l}, listStoreReferences(l, nil)}
}

// GetAssumptions returns what the conditions so far need.
func (q *StoreQuery) GetAssumptions() canonicalize.Assumptions { return q.extents.assumptions }

// GetLoadsCondition returns when each of the loads reads what memory held before the loop.
func (q *StoreQuery) GetLoadsCondition(loads []*expr.Node) *expr.Node {
	g := q.extents.loop.Graph
	holds := g.True()
	for _, p := range q.listPairs(loads, func(ref *reference) *expr.Node { return ref.getGroup(g) }) {
		written, failedStore := q.extents.getGroupExtent(p, 0)
		read, failedLoad := q.extents.getGroupExtent(p, 1)
		if failedStore != nil || failedLoad != nil {
			return g.False()
		}
		holds = g.And(holds, g.Or(written.isDisjoint(g, read), getTrailingCondition(g, p.pairs)))
	}
	return holds
}

// GetRangeCondition is GetLoadsCondition for loads that read only from the address start up to end.
func (q *StoreQuery) GetRangeCondition(loads []*expr.Node, start, end *expr.Node) *expr.Node {
	g := q.extents.loop.Graph
	holds := g.True()
	for _, p := range q.listPairs(loads, func(*reference) *expr.Node { return start }) {
		written, failed := q.extents.getGroupExtent(p, 0)
		if failed != nil {
			return g.False()
		}
		holds = g.And(holds, written.isDisjoint(g, extent{g.AsInt(start), g.AsInt(end)}))
	}
	return holds
}

// listPairs returns the stores and loads that may alias, by group.
func (q *StoreQuery) listPairs(loads []*expr.Node, getLoadGroup func(*reference) *expr.Node) (all []*groupPair) {
	l := q.extents.loop
	for _, n := range loads {
		load := newLoadReference(n, nil)
		for _, store := range q.stores {
			if l.Alias.AreDisjoint(store.src, load.src, l.ScopesHold) {
				continue
			}
			groups := [2]*expr.Node{store.getGroup(l.Graph), getLoadGroup(load)}
			i := slices.IndexFunc(all, func(p *groupPair) bool { return p.groups == groups })
			if i < 0 {
				i, all = len(all), append(all, &groupPair{groups: groups})
			}
			all[i].pairs = append(all[i].pairs, accessPair{store, load})
		}
	}
	return all
}
