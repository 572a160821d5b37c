package recurrence

import (
	"math"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/narrow"
)

// A term is one part of a sum, with accumulators of its own.
type term struct {
	x, y        *expr.Node // y is nil if the lanes of x are simply added
	cond        *expr.Node // nil, or where the term counts
	instruction irbuild.Instruction
	extension   expr.Op // widens the accumulator's lanes at the end
	maxAdds     int64   // how many vectors may be added before a lane could overflow, or 0
	// wraps and isUpperHalf mark the two terms of splitIntoHalves.
	wraps, isUpperHalf bool
}

// minAdds keeps the work of emptying an accumulator small beside that of filling it.
const minAdds = 48

// splitTerms picks an accumulator for each term, in the narrowest lanes that hold it.
func (l *Lowering) splitTerms(input *expr.Node) []term {
	if input.Is(0) {
		return nil
	}
	// A sum of products is cheaper term by term.
	if input.Op == expr.Add {
		var terms []term
		all := l.Graph.Sum(input)
		for _, addend := range all.Terms {
			if t := l.newTerm(addend.Node); addend.Factor == 1 && t.y != nil {
				terms = append(terms, t)
			}
		}
		if len(terms) == len(all.Terms) && all.Const == 0 && len(terms) <= 4 {
			return terms
		}
	}
	whole := l.newTerm(input)
	if halves := l.splitIntoHalves(input); halves != nil && whole.x.Type == expr.I64 {
		return halves
	}
	return []term{whole}
}

func (l *Lowering) newWideTerm(x *expr.Node) term {
	return term{x: l.Narrower.KeepingType(x), extension: expr.ZExt}
}

// newNarrowTerm returns a term that adds x in lanes of this many bits, if enough additions fit.
func (l *Lowering) newNarrowTerm(x *expr.Node, bits int) (term, bool) {
	r, extension, capacity := l.Graph.Range(x), expr.ZExt, int64(1)<<bits-1
	if r.Lo < 0 {
		extension, capacity = expr.SExt, capacity/2
	}
	if adds := capacity / max(r.Magnitude(), 1); bits < x.Type.Bits && adds >= minAdds {
		return term{x: l.Narrower.GetLowBits(x, bits), extension: extension, maxAdds: adds}, true
	}
	return l.newWideTerm(x), false
}

// newSummedTerm needs capacity for the sum of the sums as well.
func (l *Lowering) newSummedTerm(x *expr.Node) term {
	// Bytes stay bytes, if there are instructions to add them up, and to weight them by their lanes.
	if t, ok := l.newPartialTerm(x); ok && t.instruction == irbuild.AbsDiffSums && t.y.Is(0) && l.Target.HasInstruction(irbuild.BytePairs) {
		t.maxAdds = math.MaxInt32 / (4 * 255 * 63)
		return t
	}
	t, ok := l.newNarrowTerm(x, 32)
	if t.maxAdds = int64(math.Sqrt(float64(t.maxAdds))); ok && t.maxAdds < minAdds {
		return l.newWideTerm(x)
	}
	return t
}

func (l *Lowering) newTerm(x *expr.Node) term {
	if t, ok := l.newNarrowTerm(x, max(l.LaneBits, 8)); ok {
		return t
	}
	if t, ok := l.newPartialTerm(x); ok {
		return t
	}
	for bits := 2 * l.LaneBits; bits < x.Type.Bits; bits *= 2 {
		if t, ok := l.newNarrowTerm(x, bits); ok {
			return t
		}
	}
	return l.newWideTerm(x)
}

// A partialReduction is a candidate for an instruction that adds up adjacent lanes as it widens them.
type partialReduction struct {
	instruction            irbuild.Instruction
	a, b                   *expr.Node
	extensionA, extensionB expr.Op
	bits                   int   // of the operands
	groupSize              int64 // lanes that go into one 32-bit sum; 0 for a 64-bit sum
}

func listPartialReductions(g *expr.Graph, x *expr.Node) (all []partialReduction) {
	const z, s = expr.ZExt, expr.SExt
	products := [][2]*expr.Node{{x, g.Const(x.Type, 1)}}
	if x.Op == expr.Mul && (x.Type.Bits >= 32 || g.Range(x).Magnitude() < x.Type.Max()) {
		products = slices.Insert(products, 0, [2]*expr.Node{x.Args[0], x.Args[1]})
	}
	if a, b, ok := narrow.MatchAbsoluteDifference(g, x); ok {
		all = append(all, partialReduction{irbuild.AbsDiffSums, a, b, z, z, 8, 0})
	}
	all = append(all, partialReduction{irbuild.AbsDiffSums, x, g.Const(x.Type, 0), z, z, 8, 0})
	for _, f := range products {
		all = append(all, []partialReduction{
			{irbuild.MixedDot, f[0], f[1], z, s, 8, 4}, {irbuild.MixedDot, f[1], f[0], z, s, 8, 4}, {irbuild.UnsignedDot, f[0], f[1], z, z, 8, 4},
			{irbuild.SignedDot, f[0], f[1], s, s, 8, 4},
			{irbuild.SmallMixedDot, f[0], f[1], z, s, 8, 4}, {irbuild.SmallMixedDot, f[1], f[0], z, s, 8, 4},
			{irbuild.SmallSignedDot, f[0], f[1], s, s, 8, 4}, {irbuild.SmallSignedDot, f[1], f[0], s, s, 8, 4},
			{irbuild.PairProducts, f[0], f[1], s, s, 16, 2},
		}...)
	}
	return all
}

func (l *Lowering) newPartialTerm(x *expr.Node) (term, bool) {
	g, total, magnitude := l.Graph, x.Type, l.Graph.Range(x).Magnitude()
	var cond *expr.Node
	if x.Op == expr.Select && x.Args[2].Is(0) {
		cond, x = x.Args[0], x.Args[1]
	} else if x.Op == expr.Select && x.Args[1].Is(0) {
		cond, x = g.Not(x.Args[0]), x.Args[2]
	}
	for x.Op == expr.SExt || x.Op == expr.ZExt && g.Range(x.Args[0]).Lo >= 0 {
		x = x.Args[0]
	}
	for _, c := range listPartialReductions(g, x) {
		if !l.Target.HasInstruction(c.instruction) || c.maySaturate(g) || !g.Range(c.a).Fits(c.extensionA, c.bits) || !g.Range(c.b).Fits(c.extensionB, c.bits) || l.LaneBits > c.bits || total.Bits < 2*c.bits {
			continue
		}
		t := term{instruction: c.instruction, extension: c.extensionB}
		if c.groupSize != 0 && total.Bits > 32 {
			if t.maxAdds = math.MaxInt32 / c.groupSize / max(magnitude, 1); t.maxAdds < minAdds {
				continue
			}
		}
		t.x, t.y, t.cond = l.Narrower.Resize(c.extensionA, c.a, c.bits), l.Narrower.Resize(c.extensionB, c.b, c.bits), l.Narrower.KeepingType(cond)
		return t, true
	}
	return term{}, false
}
