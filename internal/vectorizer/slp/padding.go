package slp

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// LLVM simplifies each copy of an unrolled loop on its own, so some lanes lose a step that the others keep.
// Padding gives it back to them as a step that changes nothing.

// paddings return a lane as the result of their operation, or nil. hasOperation says that it was one already.
var paddings = []func(g *expr.Graph, n *expr.Node) (padded *expr.Node, hasOperation bool){padAbsoluteValue, padOffset}

func padAbsoluteValue(g *expr.Graph, n *expr.Node) (padded *expr.Node, hasOperation bool) {
	switch {
	case n.Calls("abs"):
		return n, true
	case g.Range(n).Lo < 0:
		return nil, false
	}
	return g.Intrinsic("abs", n.Type, n), false
}

func padOffset(g *expr.Graph, n *expr.Node) (padded *expr.Node, hasOperation bool) {
	if x, _, ok := n.ByConst(expr.Add); ok {
		return g.Intrinsic(offsetName, n.Type, x, n.Args[1]), true
	}
	return g.Intrinsic(offsetName, n.Type, n, g.Zero(n.Type)), false
}

// padLanes replaces the lanes of a request with equal ones that are more alike, if there are such.
func (b *bundler) padLanes(r *register) {
	sources := b.listSourceLanes(r)
	needed := dropHoles(sources)
	if len(needed) == 0 || !all(needed, func(n *expr.Node) bool { return n.Type == needed[0].Type && b.getInfo(n).class == computedLane }) ||
		!slices.ContainsFunc(needed, func(n *expr.Node) bool {
			_, _, isOffset := n.ByConst(expr.Add)
			return isOffset || n.Calls("abs")
		}) {
		return
	}
	for _, pad := range paddings {
		count := 0
		padded := expr.MapAll(needed, func(n *expr.Node) *expr.Node {
			lane, hasOperation := pad(b.g, n)
			if hasOperation {
				count++
			}
			return lane
		})
		if count == 0 || count == len(needed) || slices.Contains(padded, nil) ||
			2*count <= len(needed) && !all(padded, func(n *expr.Node) bool { return b.areAlike(padded[0].Args[0], n.Args[0], operationLevel) }) {
			continue
		}
		for i, n := range sources {
			if n != nil {
				r.lanes[i] = b.g.Substitute(r.lanes[i], n, padded[slices.Index(needed, n)])
			}
		}
		return
	}
}
