package nest

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// sliceLoop returns a copy of l with just the stores, and what they and the nodes results need. It is nil if nothing remains.
// The accesses in it are those of l, so their dependences are known.
func sliceLoop(l *loop, stores []*access, results []*expr.Node) *loop {
	carriedByLeaf := map[*expr.Node]carried{}
	for inner := range walk[*loop](l) {
		for _, c := range inner.carried {
			carriedByLeaf[c.phi], carriedByLeaf[c.result] = c, c
		}
	}
	var needed expr.NodeSet
	var require func(node *expr.Node)
	require = func(node *expr.Node) {
		if !needed.Add(node) {
			return
		}
		operands := node.Args
		if c, ok := carriedByLeaf[node]; ok {
			operands = []*expr.Node{c.phi, c.init, c.next}
		}
		for _, operand := range operands {
			require(operand)
		}
	}
	for _, store := range stores {
		require(store.value)
	}
	for _, node := range results {
		require(node)
	}
	return filterLoop(l, stores, needed)
}

func filterLoop(l *loop, stores []*access, needed expr.NodeSet) *loop {
	copied := *l
	copied.body = nil
	copied.carried = slices.DeleteFunc(slices.Clone(l.carried), func(c carried) bool { return !needed.Has(c.phi) })
	for _, it := range l.body {
		switch it := it.(type) {
		case *access:
			if slices.Contains(stores, it) || !it.isStore && needed.Has(it.value) {
				copied.body = append(copied.body, it)
			}
		case *loop:
			if inner := filterLoop(it, stores, needed); inner != nil {
				copied.body = append(copied.body, inner)
			}
		}
	}
	if len(copied.body)+len(copied.carried) == 0 {
		return nil
	}
	return &copied
}

// A partition is some of the effects of a loop: stores, and results of its carried values.
type partition struct {
	stores  []*access
	results []*expr.Node
}

func (p partition) join(q partition) partition {
	return partition{slices.Concat(p.stores, q.stores), slices.Concat(p.results, q.results)}
}

func (p partition) sliceLoop(l *loop) *loop { return sliceLoop(l, p.stores, p.results) }

// maxEffects bounds the nodes of a dependence graph.
const maxEffects = 12

// distribute returns the strongly connected components of the dependence graph of l, in an order in which each may run as a
// loop of its own (Allen and Kennedy, "Automatic Translation of FORTRAN Programs to Vector Form"). outer are the counters around l.
func (n *nest) distribute(l *loop, outer []symbol) (components []partition) {
	var effects []partition
	for _, store := range listStores(l) {
		effects = append(effects, partition{stores: []*access{store}})
	}
	for _, c := range l.carried {
		effects = append(effects, partition{results: []*expr.Node{c.result}})
	}
	if len(effects) < 2 || len(effects) > maxEffects {
		return nil
	}
	precedes := n.buildPrecedence(l, effects, outer)
	isPlaced := make([]bool, len(effects))
	isReady := func(i int) bool {
		for k := range effects {
			if !isPlaced[k] && precedes[k][i] && !precedes[i][k] {
				return false
			}
		}
		return !isPlaced[i]
	}
	for i := 0; i < len(effects); i++ {
		if !isReady(i) {
			continue
		}
		var component partition
		for k, effect := range effects {
			if k == i || precedes[k][i] && precedes[i][k] {
				component, isPlaced[k] = component.join(effect), true
			}
		}
		components, i = append(components, component), -1
	}
	return components
}

// buildPrecedence returns the transitive closure of the dependence graph. Effects that share a carried value precede each other.
func (n *nest) buildPrecedence(l *loop, effects []partition, outer []symbol) (precedes [maxEffects][maxEffects]bool) {
	accesses, phis := make([][]*access, len(effects)), make([][]*expr.Node, len(effects))
	for i, effect := range effects {
		sliced := effect.sliceLoop(l)
		accesses[i] = listAccesses(sliced)
		for inner := range walk[*loop](sliced) {
			for _, c := range inner.carried {
				phis[i] = append(phis[i], c.phi)
			}
		}
		for k := range i {
			if slices.ContainsFunc(phis[i], func(phi *expr.Node) bool { return slices.Contains(phis[k], phi) }) {
				precedes[i][k], precedes[k][i] = true, true
				continue
			}
			// Each effect has its own copy of a load that both need, so a dependence may give both edges.
			for _, d := range n.listDependences(accesses[k], accesses[i], outer) {
				precedes[k][i] = precedes[k][i] || slices.Contains(accesses[k], d.from) && slices.Contains(accesses[i], d.to)
				precedes[i][k] = precedes[i][k] || slices.Contains(accesses[i], d.from) && slices.Contains(accesses[k], d.to)
			}
		}
	}
	for via := range effects {
		for i := range effects {
			for k := range effects {
				precedes[i][k] = precedes[i][k] || precedes[i][via] && precedes[via][k]
			}
		}
	}
	return precedes
}
