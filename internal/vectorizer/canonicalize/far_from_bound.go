package canonicalize

import "llopt/internal/vectorizer/expr"

// GuessFarFromBound returns the value that a comparison of linear indices has in the middle of a long run:
// the index has left a small constant behind, and has not met any other bound.
func GuessFarFromBound(g *expr.Graph, cond *expr.Node) (holds, isKnown bool) {
	const maxStart = 16
	test, isNegated := cond.Negated()
	if !test.IsIndexOnly() || test.Op != expr.Eq && test.Op != expr.ULt && test.Op != expr.SLt {
		return false, false
	}
	left, isLinear := g.ConstStep(test.Args[0], 0)
	right, also := g.ConstStep(test.Args[1], 0)
	if !isLinear || !also || left == right {
		return false, false
	}
	isStart := func(n *expr.Node) bool { start, ok := n.Int(); return ok && start >= -1 && start <= maxStart }
	holds = left > right
	if left > 0 && isStart(test.Args[1]) || right > 0 && isStart(test.Args[0]) {
		holds = !holds
	}
	return (holds && test.Op != expr.Eq) != isNegated, true
}
