package reroll

import (
	"slices"

	"llopt/internal/vectorizer/bitfield"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// An index such as i / 2 or i >> 3 moves once in several iterations. Taken together, those make
// one iteration in which every address moves by a constant, and the other arrays hold records.

// maxPeriod is the most iterations that are joined.
const maxPeriod = 8

// getIndexPeriod returns after how many iterations each divided index has moved by whole elements.
func getIndexPeriod(b *ifconvert.Body) int64 {
	period := int64(1)
	for _, load := range b.Loads() {
		for _, n := range expr.Find(expr.LShr, load.Address()) {
			x, shift, ok := n.ByConst(expr.LShr)
			if !ok {
				continue
			}
			if step, isConstant := b.Graph.ConstStep(x, 0); isConstant && step > 0 && x.IsIndexOnly() && shift < 8 {
				period = max(period, 1<<shift/(step&-step))
			}
		}
	}
	return period
}

// readsBitFields reports whether the loop is better served by a vplan.Window, which keeps its other arrays consecutive.
func readsBitFields(b *ifconvert.Body, period int64) bool {
	g := b.Graph
	isDivided := func(address *expr.Node) bool {
		_, ok := bitfield.MatchDividedAddress(g, address)
		return ok
	}
	return period == maxPeriod && !slices.ContainsFunc(b.Stores, func(s ifconvert.Store) bool { return !g.IsLinear(s.Address) }) &&
		slices.ContainsFunc(b.Loads(), func(n *expr.Node) bool { return n.Predicate().IsTrue() && isDivided(n.Address()) })
}

// unrollByPeriod joins iterations, and leaves the last of them to the original loop.
func (l *reroller) unrollByPeriod(r *ifconvert.Region, period int64) {
	g := l.Graph
	var exits []ifconvert.Exit
	for _, e := range r.Exits {
		bound, ok := ifconvert.BoundFirstTrue(g, e.Cond, 0, false)
		if !ok {
			return
		}
		exits = append(exits, ifconvert.Exit{Cond: g.Eq(g.Iter(0), g.ByConst(expr.UDiv, bound.Iteration, period))})
	}
	r.Body, r.Exit = l.unroll(r.Body, g.Index(0), int(period)), nil
	r.Exits, r.Period = exits, int(period)
	r.MapBindings(g.Replacer(map[*expr.Node]*expr.Node{g.Iter(0): g.ByConst(expr.Mul, g.Iter(0), period)}))
}
