package bitfield

import (
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// MaxStep is the widest field.
const MaxStep = 64

// A DividedAddress is Base + (Position >> Shift) * Scale, where Position gains the invariant Step in each iteration.
// It equals the address that it was matched from only under GetPrecondition.
type DividedAddress struct {
	Base           *expr.Node
	Position, Step *expr.Node // in 64 bits
	Shift          int
	Scale          int64
	// maxPosition is the greatest that the program's own types and masks leave unchanged.
	maxPosition int64
}

// MatchDividedAddress takes the address of the word that holds a bit or a field.
func MatchDividedAddress(g *expr.Graph, address *expr.Node) (DividedAddress, bool) {
	if !address.IsIndexOnly() || address.Level() != 0 {
		return DividedAddress{}, false
	}
	base, varying := g.SplitVaryingOffset(address)
	if !base.IsInvariant() || len(varying.Terms) != 1 || varying.Terms[0].Factor <= 0 || varying.Terms[0].Factor > 8 {
		return DividedAddress{}, false
	}
	a := DividedAddress{Base: base, Scale: varying.Terms[0].Factor}
	quotient, maxQuotient := stripExtensions(varying.Terms[0].Node), int64(1)<<56-1
	if x, mask, ok := quotient.ByConst(expr.And); ok {
		// LLVM moves a scale into the shift, and clears the bits that this leaves.
		a.Shift = bits.TrailingZeros64(uint64(mask))
		if filled := mask | (mask - 1); a.Shift > 3 || filled&(filled+1) != 0 || filled > 0 && filled < 1<<24 {
			return a, false
		} else if filled > 0 {
			maxQuotient = min(maxQuotient, filled)
		}
		quotient, a.Scale = x, a.Scale<<a.Shift
	}
	if quotient.Op != expr.LShr && quotient.Op != expr.AShr && quotient.Op != expr.SDiv || quotient.Type.Bits < 32 {
		return a, false
	}
	x, shift := quotient.Args[0], quotient.Args[1].Aux
	if quotient.Op == expr.SDiv {
		if shift&(shift-1) != 0 {
			return a, false
		}
		shift = int64(bits.TrailingZeros64(uint64(shift)))
	}
	step, isLinear := g.Step(x, 0)
	if !isLinear || !step.IsInvariant() || quotient.Args[1].Op != expr.Const || shift < 1 || shift > 6 {
		return a, false
	}
	a.Shift, a.Step, a.maxPosition = a.Shift+int(shift), g.Cast(expr.ZExt, step, expr.I64), min(x.Type.Max(), maxQuotient<<shift)
	a.Position = g.Induction(g.Cast(expr.ZExt, g.At(x, 0, g.Index(0)), expr.I64), a.Step, 0)
	return a, true
}

// GetPrecondition returns when the position grows, and stays so small that nothing wraps in tripCount iterations.
func (a DividedAddress) GetPrecondition(g *expr.Graph, tripCount *expr.Node) *expr.Node {
	isSmall := g.ByConst(expr.ULt, g.Or(g.At(a.Position, 0, g.Index(0)), tripCount), expr.MaxIterations)
	return g.All(g.ByConst(expr.ULt, g.Plus(a.Step, -1), MaxStep), isSmall, g.ByConst(expr.ULt, g.At(a.Position, 0, tripCount), a.maxPosition))
}

// GetAddress returns the address in terms of the fields.
func (a DividedAddress) GetAddress(g *expr.Graph) *expr.Node {
	return g.Add(a.Base, g.ByConst(expr.Mul, g.ByConst(expr.LShr, a.Position, int64(a.Shift)), a.Scale))
}

// CountIterations returns a number of iterations in which the address gains at least byteCount.
func (a DividedAddress) CountIterations(g *expr.Graph, byteCount int64) *expr.Node {
	logStep := g.Sub(g.Index(63), g.Intrinsic("ctlz", expr.I64, g.ByConst(expr.Or, a.Step, 1)))
	if step, ok := a.Step.Int(); ok {
		logStep = g.Index(int64(bits.Len64(uint64(step)) - 1))
	}
	return g.Plus(g.Binary(expr.LShr, g.Index((byteCount+a.Scale-1)/a.Scale<<a.Shift), logStep), 1)
}

// LeaveIterations returns tripCount less count, or 0.
func LeaveIterations(g *expr.Graph, tripCount, count *expr.Node) *expr.Node {
	return g.Sub(tripCount, g.Binary(expr.UMin, tripCount, count))
}

// IsPeriodic reports whether n, which varies, is sure to be the same every period iterations. The period is a power of two.
func IsPeriodic(g *expr.Graph, n *expr.Node, period int64) bool {
	isKnown := map[*expr.Node]bool{}
	var isPeriodic func(n *expr.Node) bool
	isPeriodic = func(n *expr.Node) bool {
		if n.IsInvariant() || isKnown[n] {
			return true
		}
		if !n.IsIndexOnly() || n.Op.IsLeaf() || n.MayRaise() {
			return false
		}
		if x, mask, ok := n.ByConst(expr.And); ok && mask > 0 {
			if step, ok := g.Step(x, 0); ok && step.IsInvariant() && x.Level() == 0 {
				return bits.Len64(uint64(mask)) <= g.TrailingZeros(step)+bits.TrailingZeros64(uint64(period))
			}
		}
		isKnown[n] = !slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return !isPeriodic(arg) })
		return isKnown[n]
	}
	return !n.IsInvariant() && isPeriodic(n)
}
