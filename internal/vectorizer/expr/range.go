package expr

import (
	"math"
	"math/bits"
)

// Range holds the least and greatest value that an integer can have.
type Range struct{ Lo, Hi int64 }

// MaxIterations is more than any loop lives to run.
const MaxIterations = 1 << 56

// Fits reports whether ext restores every value in r from its low bits.
func (r Range) Fits(ext Op, width int) bool {
	if ext == ZExt {
		return r.Lo >= 0 && r.Hi>>width == 0
	}
	return r.Lo >= Int(width).Min() && r.Hi <= Int(width).Max()
}

// Magnitude is the greatest absolute value in r.
func (r Range) Magnitude() int64 { return max(r.Hi, -max(r.Lo, -math.MaxInt64)) }

// getPossibleBits has every bit that a value in r can have.
func (r Range) getPossibleBits() int64 {
	if r.Lo < 0 {
		return -1
	}
	return 1<<bits.Len64(uint64(r.Hi)) - 1
}

func (r Range) union(s Range) Range { return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi)} }

func getFullRange(t Type) Range { return Range{t.Min(), t.Max()} }

// Range returns the signed range of n.
func (g *Graph) Range(n *Node) Range {
	if n.Op == Const {
		return Range{n.Aux, n.Aux}
	}
	r, ok := g.ranges.get(n)
	if !ok {
		if r = g.deriveRange(n); !r.Fits(SExt, n.Type.Bits) {
			r = getFullRange(n.Type)
		}
		g.ranges.set(n, r)
	}
	return r
}

// URange returns the range of n read as unsigned. It is negative in part only
// for a 64-bit value whose top bit may be set.
func (g *Graph) URange(n *Node) Range {
	r, t := g.Range(n), n.Type
	switch {
	case r.Lo >= 0:
		return r
	case t.Bits == 64:
		return getFullRange(t)
	case r.Hi < 0:
		return Range{int64(t.Unsigned(r.Lo)), int64(t.Unsigned(r.Hi))}
	}
	return Range{0, int64(t.Unsigned(-1))}
}

// SetRange gives a range to a node of which nothing has been derived yet.
func (g *Graph) SetRange(n *Node, r Range) { g.ranges.set(n, r) }

// deriveRange may return a range too wide for n's type, which means that it wraps.
func (g *Graph) deriveRange(n *Node) Range {
	switch {
	case !n.Type.IsInt():
	case n.Op == Iter:
		return Range{0, MaxIterations}
	case n.Op == ZExt:
		return g.URange(n.Args[0])
	case n.Op == SExt, n.Op == Trunc, n.Op == Insert, n.Op == Extract:
		return g.Range(n.Args[0])
	case n.Op == Select:
		return g.Range(n.Args[1]).union(g.Range(n.Args[2]))
	case n.Calls("abs") && g.Range(n.Args[0]).Lo > n.Type.Min():
		return Range{0, g.Range(n.Args[0]).Magnitude()}
	case n.Calls(HalfProducts):
		return Range{-n.Aux, n.Aux}
	case n.Calls("ctpop"), n.Calls("ctlz"), n.Calls("cttz"):
		return Range{0, int64(n.Type.Bits)}
	case n.Op == Add || n.Op == Sub:
		if r, ok := g.findSaturatingDifferenceRange(n); ok {
			return r
		}
		return g.deriveBinaryRange(n.Op, n.Args[0], n.Args[1])
	case n.Op.IsIntegerBinary() && !n.Op.IsCompare():
		return g.deriveBinaryRange(n.Op, n.Args[0], n.Args[1])
	}
	return getFullRange(n.Type)
}

// findSaturatingDifferenceRange matches umax(x, c) - x + k, which lies from k to k + c. It is in the trip
// count of a loop that runs while x < c, where the ranges of the two terms say nothing.
func (g *Graph) findSaturatingDifferenceRange(n *Node) (Range, bool) {
	const limit = 1 << 31
	if sum := g.Sum(n); len(sum.Terms) == 2 && -limit < sum.Const && sum.Const < limit {
		subtracted, maximum := sum.Terms[0], sum.Terms[1] // an operand comes before its user
		x, c, ok := maximum.Node.ByConst(UMax)
		if ok && x == subtracted.Node && maximum.Factor == 1 && subtracted.Factor == -1 && 0 <= c && c < limit {
			return Range{sum.Const, sum.Const + c}, true
		}
	}
	return Range{}, false
}

func (g *Graph) deriveBinaryRange(op Op, x, y *Node) Range {
	a, b, t := g.Range(x), g.Range(y), x.Type
	if op == UDiv || op == URem || op == LShr || op == UMin || op == UMax {
		a, b = g.URange(x), g.URange(y)
	}
	const safe = 1 << 61 // sums of two such values do not overflow
	small := a.Magnitude() < safe && b.Magnitude() < safe
	shift := b.Lo >= 0 && b.Hi < int64(t.Bits)
	switch {
	case op == Add && small:
		return Range{a.Lo + b.Lo, a.Hi + b.Hi}
	case op == Sub && small:
		return Range{a.Lo - b.Hi, a.Hi - b.Lo}
	case op == Mul && x == y && a.Magnitude() < 1<<31:
		return Range{0, a.Magnitude() * a.Magnitude()}
	case op == Mul:
		return multiplyRanges(a, b)
	case op == Shl && shift && b.Hi < 62:
		return multiplyRanges(a, Range{1 << b.Lo, 1 << b.Hi})
	case op == AShr && shift, op == LShr && shift && a.Lo >= 0:
		return Range{min(a.Lo>>b.Lo, a.Lo>>b.Hi), max(a.Hi>>b.Lo, a.Hi>>b.Hi)}
	case op == LShr && shift && b.Lo > 0:
		return Range{0, math.MaxInt64 >> (b.Lo - 1)}
	case op == UDiv && a.Lo >= 0 && b.Lo > 0, op == SDiv && b.Lo > 0:
		return Range{min(a.Lo/b.Lo, a.Lo/b.Hi), max(a.Hi/b.Lo, a.Hi/b.Hi)}
	case op == URem && b.Lo > 0:
		return Range{0, b.Hi - 1}
	case op == SRem && b.Lo > 0:
		return Range{1 - b.Hi, b.Hi - 1}
	case op == SMin, op == UMin && a.Lo >= 0 && b.Lo >= 0:
		return Range{min(a.Lo, b.Lo), min(a.Hi, b.Hi)}
	case op == SMax, op == UMax && a.Lo >= 0 && b.Lo >= 0:
		return Range{max(a.Lo, b.Lo), max(a.Hi, b.Hi)}
	case (op == And || op == UMin) && (a.Lo >= 0 || b.Lo >= 0):
		if a.Lo < 0 || b.Lo >= 0 && b.Hi < a.Hi {
			a = b
		}
		return Range{0, a.Hi}
	case (op == Or || op == Xor) && a.Lo >= 0 && b.Lo >= 0:
		return Range{0, a.getPossibleBits() | b.getPossibleBits()}
	}
	return getFullRange(t)
}

func multiplyRanges(a, b Range) Range {
	if bits.Len64(uint64(a.Magnitude()))+bits.Len64(uint64(b.Magnitude())) > 62 {
		return getFullRange(I64)
	}
	p, q, r, s := a.Lo*b.Lo, a.Lo*b.Hi, a.Hi*b.Lo, a.Hi*b.Hi
	return Range{min(p, q, r, s), max(p, q, r, s)}
}

// TrailingZeros returns how many low bits of n are known to be zero.
func (g *Graph) TrailingZeros(n *Node) int {
	zeros, ok := g.zeros.get(n)
	if ok {
		return zeros
	}
	of := func(i int) int { return g.TrailingZeros(n.Args[i]) }
	switch n.Op {
	case Const:
		zeros = bits.TrailingZeros64(uint64(n.Aux))
	case Add, Sub, Or, Xor:
		zeros = min(of(0), of(1))
	case Select:
		zeros = min(of(1), of(2))
	case And:
		zeros = max(of(0), of(1))
	case Mul:
		zeros = of(0) + of(1)
	case Shl:
		zeros = of(0) + int(min(max(g.Range(n.Args[1]).Lo, 0), 64))
	case Trunc, ZExt, SExt:
		zeros = of(0)
	default:
	}
	zeros = min(zeros, n.Type.Bits)
	g.zeros.set(n, zeros)
	return zeros
}
