package rows

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// hoistLoads reads before the nest what the outer body loads from fixed addresses, such as a step or a pointer in a struct.
// Indices and addresses that need those values become known before each group, which checks that it does not overwrite them.
func (p *Plan) hoistLoads() {
	g := p.Graph
	var stale []*expr.Node // a store precedes these, so they may be garbage until the first check
	for {
		isStale := expr.DependsOn(stale...)
		loads := p.listOuterLoads()
		i := slices.IndexFunc(loads, func(n *expr.Node) bool {
			return n.Address().IsInvariant() && n.Predicate().IsInvariant() && n.Position().Exits == 0 && !isStale(n.Address()) && !isStale(n.Predicate())
		})
		if i < 0 {
			return
		}
		n := loads[i]
		hoisted := g.Load(n.Type, expr.Preheader, g.And(p.IsLongEnough, n.Predicate()), n.Address(), expr.Position{}, n.Src)
		if p.hoisted = append(p.hoisted, n); n.Position().Stores > 0 {
			stale = append(stale, hoisted)
		}
		p.mapNodes(g.Replacer(map[*expr.Node]*expr.Node{n: hoisted}))
	}
}

// findVaryingLoads returns the loads that the roots need, apart from the hoisted ones.
func findVaryingLoads(roots ...*expr.Node) []*expr.Node {
	return slices.DeleteFunc(expr.Find(expr.Load, roots...), (*expr.Node).IsInvariant)
}

// mayReadRowPointers reports whether each row pointer of a group is sure to be read. A store of the
// group could prevent that by changing a hoisted value, which is checked only with the row pointers.
func (p *Plan) mayReadRowPointers() bool {
	roots := append(expr.MapAll(p.RowPointers, (*expr.Node).Address), p.HasRows)
	return len(p.RowPointers) == 0 || !slices.ContainsFunc(expr.Find(expr.Load, roots...), (*expr.Node).IsInvariant)
}
