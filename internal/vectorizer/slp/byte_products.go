package slp

import (
	"cmp"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// matchByteProducts returns lanes that each add up four terms, if every term is a signed byte from memory times a
// small value, as with the 4-bit weights of a quantized dot product. A bias makes the small values unsigned.
func (l *lowering) matchByteProducts(t expr.Type, terms []*expr.Node) []*expr.Node {
	const groupSize = 4
	type byteProduct struct {
		small, load *expr.Node
		offset      int64
	}
	g := l.g
	if t != expr.I32 || len(terms)%groupSize != 0 || !l.hasInstruction(irbuild.BytePairs) || !l.hasInstruction(irbuild.PairProducts) {
		return nil
	}
	var products []byteProduct
	var bounds expr.Range
	for _, term := range terms {
		side := slices.IndexFunc(term.Args, func(n *expr.Node) bool {
			return n.Op == expr.SExt && n.Args[0].Op == expr.Load && n.Args[0].Type == expr.I8
		})
		if term.Op != expr.Mul || side < 0 || term.Args[1-side].IsInvariant() {
			return nil
		}
		p := byteProduct{small: term.Args[1-side], load: term.Args[side].Args[0]}
		_, p.offset = g.SplitConstantOffset(p.load.Address())
		products, bounds = append(products, p), expr.Range{Lo: min(bounds.Lo, g.Range(p.small).Lo), Hi: max(bounds.Hi, g.Range(p.small).Hi)}
	}
	if bounds.Hi-bounds.Lo > irbuild.MaxSmallFactor {
		return nil
	}
	// In memory order, the bytes need no shuffle.
	slices.SortStableFunc(products, func(p, q byteProduct) int { return cmp.Compare(p.offset, q.offset) })
	bias, one := g.Const(expr.I8, -bounds.Lo), g.Const(expr.I16, 1)
	addPair := func(p, q byteProduct) *expr.Node {
		getUnsigned := func(p byteProduct) *expr.Node { return l.narrower.GetLowBits(g.Plus(p.small, -bounds.Lo), 8) }
		sum := newInstruction(g, irbuild.BytePairs, expr.I16, getUnsigned(p), getUnsigned(q), p.load, q.load)
		if bias.Is(0) {
			return sum
		}
		return g.Sub(sum, newInstruction(g, irbuild.BytePairs, expr.I16, bias, bias, p.load, q.load))
	}
	var lanes []*expr.Node
	for group := range slices.Chunk(products, groupSize) {
		lanes = append(lanes, newInstruction(g, irbuild.PairProducts, expr.I32, addPair(group[0], group[1]), addPair(group[2], group[3]), one, one))
	}
	return lanes
}
