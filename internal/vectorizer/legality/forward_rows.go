package legality

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// RequireForwardRows returns the result with shorter overlap checks, for a loop over so few rows that the checks would take as long.
// They fail unless each run-time stride and the index of the last row are from 0 to 2^31 - 1. With
// those ranges, the graph drops what the checks do for negative strides and against overflow.
func (r *Result) RequireForwardRows() *Result {
	g := r.Loop.Graph
	bounded := []*expr.Node{g.Plus(r.Loop.TripCount, -1)}
	var originTerms []expr.Term
	for _, ref := range r.listReferences() {
		originTerms = append(originTerms, g.Sum(g.AsInt(ref.address)).Terms...)
		if step, ok := g.Step(ref.address, 0); ok && step.IsInvariant() {
			if sum := g.Sum(step); len(sum.Terms) == 1 && sum.Terms[0].Factor > 0 {
				bounded = append(bounded, sum.Terms[0].Node)
			}
		}
	}
	const bitCount = 31 // the product of two such values has a range
	union, replacements := g.Index(0), map[*expr.Node]*expr.Node{}
	for _, n := range bounded {
		if replacements[n] == nil && !g.Range(n).Fits(expr.ZExt, bitCount) {
			union, replacements[n] = g.Or(union, n), g.ByConst(expr.And, n, 1<<bitCount-1)
		}
	}
	// The first addresses keep their form, so that the loop shares them with the checks.
	for _, term := range originTerms {
		if replacements[term.Node] == nil {
			replacements[term.Node] = term.Node
		}
	}
	isBounded, assumeBounded := g.ByConst(expr.ULt, union, 1<<bitCount), g.Replacer(replacements)
	forward := new(*r)
	forward.OverlapChecks = slices.Clone(r.OverlapChecks)
	for i, check := range r.OverlapChecks {
		forward.OverlapChecks[i].condition = func(vfxuf int, isRepeated bool) *expr.Node {
			return g.And(isBounded, assumeBounded(check.condition(vfxuf, isRepeated)))
		}
	}
	return forward
}
