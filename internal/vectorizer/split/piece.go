package split

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// This file chooses the piece of each piecewise affine operation.

const (
	// minPeriod is the least constant modulus whose segments are long enough.
	minPeriod = 64
	// maxBorder is the greatest distance from an end of the loop at which a condition counts as a border's.
	maxBorder = 64
)

// choosePiece returns the affine or invariant form of n, whose operands are rewritten, or nil. original is n before that.
func (l *linearizer) choosePiece(n, original *expr.Node) *expr.Node {
	g := l.g
	if test, isNegated := n.Negated(); isNegated && test.Op.IsCompare() && original.Op.IsCompare() {
		if piece := l.choosePiece(test, nil); piece != nil {
			return g.Not(piece)
		}
		return nil
	}
	switch {
	case n.Op.IsExtension() && n.Args[0].Type != expr.Bool:
		return l.linearizeExtension(n)
	case n.Op == expr.AShr:
		return l.linearizeShiftedExtension(n)
	case n.Op.IsMinMax():
		return l.linearizeClamp(n)
	case n.Calls("abs"):
		return l.linearizeAbsoluteValue(n)
	case n.Calls("usub.sat"):
		return l.linearizeSaturatingDifference(n)
	case n.Op == expr.And && n.Type != expr.Bool:
		return l.linearizeMask(n)
	case n.Op.IsDivision():
		return l.linearizeDivision(n)
	case n.Op == expr.Eq || n.Op == expr.ULt || n.Op == expr.SLt:
		return l.decideComparison(n, original)
	}
	return nil
}

func getExtension(op expr.Op) expr.Op {
	if op.IsSigned() {
		return expr.SExt
	}
	return expr.ZExt
}

// truncateToType returns a wide value, which may be nil, in the type of n.
func (l *linearizer) truncateToType(wide, n *expr.Node) *expr.Node {
	if wide == nil {
		return nil
	}
	return l.g.Cast(expr.Trunc, wide, n.Type)
}

// linearizeExtension assumes that an int does not wrap. A narrower index is meant to.
func (l *linearizer) linearizeExtension(n *expr.Node) *expr.Node {
	x := n.Args[0]
	if n.Op == expr.ZExt && x.Type.Bits < 32 && 1<<x.Type.Bits >= minPeriod {
		return l.truncateToType(l.linearizeWrap(x, n, l.g.Index(int64(x.Type.Unsigned(-1)))), n)
	}
	return l.truncateToType(l.widen(n.Op, x), n)
}

// linearizeShiftedExtension takes "(x << 32) >> 30", which is how LLVM extends and scales an int.
func (l *linearizer) linearizeShiftedExtension(n *expr.Node) *expr.Node {
	g := l.g
	shifted, amount, ok := n.ByConst(expr.AShr)
	if !ok || n.Type != expr.I64 || amount < 24 || amount > 32 {
		return nil
	}
	if x, isExact := g.Sum(shifted).Divided(1 << 32); isExact {
		if wide := l.widen(expr.SExt, g.Cast(expr.Trunc, g.FromSum(x), expr.I32)); wide != nil {
			return g.ByConst(expr.Shl, wide, 32-amount)
		}
	}
	return nil
}

// linearizeClamp assumes that an index is within its bound.
func (l *linearizer) linearizeClamp(n *expr.Node) *expr.Node {
	index, bound := n.Args[0], n.Args[1]
	if index.IsInvariant() {
		index, bound = bound, index
	}
	if !bound.IsInvariant() {
		return nil
	}
	low, high := index, bound
	if n.Op == expr.SMax || n.Op == expr.UMax {
		low, high = bound, index
	}
	if !l.requireOrdered(getExtension(n.Op), low, high, 0) {
		return nil
	}
	l.addFeature("clamped index")
	return index
}

// requireOrdered ends the segment unless low + gap <= high, and reports whether it can.
func (l *linearizer) requireOrdered(ext expr.Op, low, high *expr.Node, gap int64) bool {
	wideLow, wideHigh := l.widen(ext, low), l.widen(ext, high)
	if wideLow == nil || wideHigh == nil {
		return false
	}
	l.requireAtMost(l.g.Plus(wideLow, gap), wideHigh)
	return true
}

func (l *linearizer) linearizeAbsoluteValue(n *expr.Node) *expr.Node {
	if !l.requireOrdered(expr.SExt, l.g.Zero(n.Type), n.Args[0], 0) {
		return nil
	}
	l.addFeature("mirrored index")
	return n.Args[0]
}

func (l *linearizer) linearizeSaturatingDifference(n *expr.Node) *expr.Node {
	if !l.requireOrdered(expr.ZExt, n.Args[1], n.Args[0], 0) {
		return nil
	}
	l.addFeature("clamped index")
	return l.g.Sub(n.Args[0], n.Args[1])
}

// linearizeMask takes x & mask, where mask + 1 is a power of two.
func (l *linearizer) linearizeMask(n *expr.Node) *expr.Node {
	g, x, mask := l.g, n.Args[0], n.Args[1]
	if x.IsInvariant() {
		x, mask = mask, x
	}
	if c, ok := mask.Int(); ok {
		// LLVM clears the bits of the mask that x cannot have.
		if c |= 1<<min(g.TrailingZeros(x), 8) - 1; c&(c+1) != 0 || c < minPeriod-1 {
			return nil
		}
		if mask = g.Const(n.Type, c); c >= 1<<31-1 { // an extension, which is not meant to wrap
			wide := l.toWideValue(x)
			if wide == nil {
				return nil
			}
			l.requireWithin(g.Index(0), wide, g.Index(min(c, 1<<maxTermBits)))
			return x
		}
	}
	if !mask.IsInvariant() {
		return nil
	}
	l.require(g.Eq(g.And(mask, g.Plus(mask, 1)), g.Zero(n.Type)))
	return l.truncateToType(l.linearizeWrap(x, n, l.widen(expr.ZExt, mask)), n)
}

// linearizeWrap returns the wide form of n, which is x modulo greatest + 1, until that wraps. It may be nil.
func (l *linearizer) linearizeWrap(x, n, greatest *expr.Node) *expr.Node {
	g, wide := l.g, l.toWideValue(x)
	if wide == nil || greatest == nil {
		return nil
	}
	residue := l.requireBounded(g.Add(g.Cast(expr.ZExt, l.getFirstValue(n), expr.I64), g.Difference(wide, l.getFirstValue(wide))))
	if residue != nil {
		l.requireWithin(g.Index(0), residue, greatest)
		l.addFeature("wrap-around index")
		l.MayFail = true
	}
	return residue
}

// getFirstValue returns n in the first iteration of the segment and of each inner loop.
func (l *linearizer) getFirstValue(n *expr.Node) *expr.Node {
	for depth := n.Level(); depth >= 0; depth-- {
		n = l.g.At(n, depth, l.g.Index(0))
	}
	return n
}

// linearizeDivision ends the segment before the quotient changes.
func (l *linearizer) linearizeDivision(n *expr.Node) *expr.Node {
	g, x, divisor, ext := l.g, n.Args[0], n.Args[1], getExtension(n.Op)
	if c, ok := divisor.Int(); ok && c < minPeriod || !divisor.IsInvariant() {
		return nil
	}
	wideDivisor := l.widen(ext, divisor)
	if wideDivisor == nil || !l.requireOrdered(ext, g.Zero(x.Type), x, 0) {
		return nil
	}
	// The constraints fail unless the divisor is positive and x is not negative, so signedness makes no difference.
	residue := l.linearizeWrap(x, g.Binary(expr.URem, x, divisor), g.Plus(wideDivisor, -1))
	if residue != nil && n.Op.Unsigned() == expr.UDiv {
		return l.getFirstValue(n)
	}
	return l.truncateToType(residue, n)
}

// chooseArm takes a select whose arms have different steps, as at a mirrored border, and returns the one that follows the index.
func (l *linearizer) chooseArm(n *expr.Node, mapped expr.Mapping) *expr.Node {
	g, cond := l.g, n.Args[0]
	if cond.Op != expr.ULt && cond.Op != expr.SLt || n.Type.IsFloat() || n.Type == expr.Bool {
		return nil
	}
	arms, operands := expr.MapAll(n.Args[1:], mapped), expr.MapAll(cond.Args, mapped)
	var steps [2]int64
	depth := 0
	if !cond.VariesIn(0) {
		depth = max(cond.Level(), 0)
	}
	for i, arm := range arms {
		var ok bool
		if steps[i], ok = g.ConstStep(arm, depth); !ok || !arm.IsIndexOnly() {
			return nil
		}
	}
	step, ok := g.ConstStep(operands[0], depth)
	if operands[0].IsInvariant() {
		step, ok = g.ConstStep(operands[1], depth)
	}
	if !ok || step == 0 || steps[0] == steps[1] || !operands[0].IsIndexOnly() || !operands[1].IsIndexOnly() {
		return nil
	}
	holds := steps[1] == 0 || steps[0] != 0 && (steps[0] > 0) == (step > 0)
	if !l.requireOutcome(cond.Op, operands[0], operands[1], holds) {
		return nil
	}
	switch {
	case depth > 0:
		l.MayFail = true
	case steps[0] == 0 || steps[1] == 0:
		l.addFeature("clamped index")
	default:
		l.addFeature("mirrored index")
	}
	if holds {
		return arms[0]
	}
	return arms[1]
}

// requireOutcome ends the segment unless "a less b" equals holds, and reports whether it can.
func (l *linearizer) requireOutcome(less expr.Op, a, b *expr.Node, holds bool) bool {
	if holds {
		return l.requireOrdered(getExtension(less), a, b, 1)
	}
	return l.requireOrdered(getExtension(less), b, a, 0)
}

// decideComparison returns a constant or an invariant, or nil. original is n as the predicates hold it, and may be nil.
func (l *linearizer) decideComparison(n, original *expr.Node) *expr.Node {
	g, a, b := l.g, n.Args[0], n.Args[1]
	if n.Op == expr.Eq {
		bound, ok := ifconvert.BoundFirstTrue(g, n, 0, false)
		if !ok || n.Level() > 0 || a.Type.Bits < 8 {
			return nil
		}
		l.bounds = append(l.bounds, bound.Iteration)
		l.addFeature("special iteration")
		return g.False()
	}
	ext := getExtension(n.Op)
	wideA, wideB := l.widen(ext, a), l.widen(ext, b)
	if wideA == nil || wideB == nil {
		return nil
	}
	l.addFeature("condition on the index")
	l.MayFail = true
	slack := g.Plus(g.Difference(wideB, wideA), -1) // it is negative where n is false
	if holds, ok := l.guessOutcome(slack, original); ok {
		if l.requireOutcome(n.Op, a, b, holds); holds {
			return g.True()
		}
		return g.False()
	}
	if n.Level() > 0 {
		return nil
	}
	// The segment keeps whichever outcome it starts with.
	first, step := splitAffine(g, slack)
	holds := g.Not(g.SLt(first, g.Index(0)))
	switch {
	case step < 0:
		l.bounds = append(l.bounds, g.Select(holds, countWhileNonNegative(g, first, step), g.Index(MaxTripCount)))
	case step > 0:
		l.bounds = append(l.bounds, g.Select(holds, g.Index(MaxTripCount), countWhileNonNegative(g, g.Plus(g.Neg(first), -1), -step)))
	}
	if l.Unswitched == nil && original != nil && holds.Op != expr.Const && l.disablesAccess(original, g.True()) {
		l.Unswitched = holds
	}
	return holds
}

// disablesAccess reports whether some load or store is skipped where a comparison has this outcome.
func (l *linearizer) disablesAccess(comparison, outcome *expr.Node) bool {
	assumed := l.g.Replacer(map[*expr.Node]*expr.Node{comparison: outcome})
	return slices.ContainsFunc(l.predicates, func(predicate *expr.Node) bool { return assumed(predicate).IsFalse() })
}

// guessOutcome returns what a comparison gives in most iterations that access memory, if it can tell.
func (l *linearizer) guessOutcome(slack, original *expr.Node) (holds, ok bool) {
	g := l.g
	step, _ := g.ConstStep(slack, 0)
	for depth := slack.Level(); depth > 0; depth-- {
		slack = g.At(slack, depth, g.Index(0))
	}
	// A distance that does not depend on the invariants shows when each has a large value of its own.
	samples := map[*expr.Node]*expr.Node{}
	for i, n := range expr.Find(expr.LiveIn, slack, l.TripCount) {
		if samples[n] = g.Zero(n.Type); n != l.Done && n.Type.IsInt() {
			samples[n] = g.Const(n.Type, int64(i+1)<<16)
		}
	}
	isNear := func(iteration *expr.Node) bool {
		distance, ok := g.Replacer(samples)(g.At(slack, 0, iteration)).Int()
		return ok && max(distance, -distance) <= maxBorder*max(step, -step)
	}
	switch atStart, atEnd := isNear(g.Index(0)), isNear(l.TripCount); {
	case atStart != atEnd:
		return atStart == (step > 0), true
	case original == nil:
		return false, false
	}
	ifFalse := l.disablesAccess(original, g.False())
	return ifFalse, ifFalse != l.disablesAccess(original, g.True())
}
