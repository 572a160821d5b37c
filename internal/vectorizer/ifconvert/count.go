package ifconvert

import (
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// Bound says that a condition is false in every iteration before Iteration.
type Bound struct {
	Iteration *expr.Node // unsigned, 64 bits
	IsExact   bool       // and that it is true in that one
}

// AccessesNewAddresses reports whether each iteration of the body, a loop at this depth,
// accesses a new address. Such a loop cannot run until a 64-bit counter wraps.
func (b *Body) AccessesNewAddresses(depth int) bool {
	walks := func(address, predicate *expr.Node) bool {
		step, ok := b.Graph.ConstStep(address, depth)
		return ok && step != 0 && predicate.IsTrue()
	}
	return slices.ContainsFunc(b.Stores, func(s Store) bool { return walks(s.Address, s.Predicate) }) ||
		slices.ContainsFunc(b.Loads(), func(n *expr.Node) bool { return n.Level() == depth && walks(n.Address(), n.Predicate()) })
}

// BoundFirstTrue bounds the first iteration, of the loop at this depth, in which cond
// holds. mustExit says that it does hold before any 64-bit counter wraps.
func BoundFirstTrue(g *expr.Graph, cond *expr.Node, depth int, mustExit bool) (Bound, bool) {
	if !cond.IsIndexOnly() {
		return Bound{}, false
	}
	if !cond.VariesIn(depth) {
		return Bound{Iteration: g.Select(cond, g.Index(0), g.Index(expr.MaxIterations)), IsExact: true}, true
	}
	test, negated := cond.Negated()

	if test.Op != expr.Eq && test.Op != expr.ULt && test.Op != expr.SLt {
		return Bound{}, false
	}
	c := boundSolver{g, depth, mustExit, mustExit && test.Args[0].Type == expr.I64}
	switch a, b := test.Args[0], test.Args[1]; {
	case test.Op == expr.Eq && negated:
		return c.boundWhileZero(g.Difference(a, b))
	case test.Op == expr.Eq:
		return c.boundUntilZero(g.Difference(a, b))
	case negated && test.Op == expr.ULt && len(g.Sum(a).Terms) == 1 && g.Sum(a).Terms[0].Node.Op == expr.LShr && a.VariesIn(depth):
		return c.boundWhileQuotientBelow(g.Sum(a), b)
	case negated:
		return c.boundWhileBelow(test.Op, a, b, false)
	default:
		return c.boundWhileBelow(test.Op, b, a, true)
	}
}

// maxNonWrappingStep is a step below which a 64-bit counter takes more iterations to
// wrap than there are addresses.
const maxNonWrappingStep = 1 << 16

type boundSolver struct {
	g        *expr.Graph
	depth    int
	mustExit bool
	noWraps  bool
}

func (c boundSolver) getFirstValue(n *expr.Node) *expr.Node { return c.g.At(n, c.depth, c.g.Index(0)) }

// boundWhileZero bounds how long a gap stays 0. One that moves is 0 in no two successive iterations.
func (c boundSolver) boundWhileZero(gap *expr.Node) (Bound, bool) {
	g := c.g
	if step, ok := g.ConstStep(gap, c.depth); !ok || step == 0 {
		return Bound{}, false
	}
	return Bound{Iteration: g.Cast(expr.ZExt, g.Eq(c.getFirstValue(gap), g.Zero(gap.Type)), expr.I64), IsExact: true}, true
}

func (c boundSolver) boundUntilZero(gap *expr.Node) (Bound, bool) {
	g := c.g
	step, ok := g.ConstStep(gap, c.depth)
	if !ok || step == 0 || step == gap.Type.Min() {
		return Bound{}, false
	}
	distance := c.getFirstValue(gap)
	if step > 0 {
		distance = g.Neg(distance)
	}
	step = max(step, -step)
	shift := bits.TrailingZeros64(uint64(step))
	powerOfTwo := step == 1<<shift
	if c.noWraps = c.noWraps && step < maxNonWrappingStep; c.noWraps && powerOfTwo && step > 1 {
		// Written so that adding one for the last iteration leaves the plain length.
		length := g.Make(expr.Node{Op: expr.LShr, Type: expr.I64, Aux: expr.Exact, Args: []*expr.Node{g.Plus(distance, step), g.Index(int64(shift))}})
		return Bound{Iteration: g.Plus(length, -1), IsExact: true}, true
	}
	// A gap that a step of a power of two misses once, it misses for ever.
	exact := c.noWraps || powerOfTwo && (c.mustExit || g.TrailingZeros(distance) >= shift)
	return Bound{g.ByConst(expr.UDiv, g.Cast(expr.ZExt, distance, expr.I64), step), exact}, true
}

// boundWhileBelow bounds how long low < high lasts, or low <= high if orEqual.
func (c boundSolver) boundWhileBelow(less expr.Op, low, high *expr.Node, orEqual bool) (Bound, bool) {
	g, t := c.g, low.Type
	lowStep, ok := g.Step(low, c.depth)
	highStep, also := g.Step(high, c.depth)
	if !ok || !also {
		return Bound{}, false
	}
	a, b := c.getFirstValue(low), c.getFirstValue(high)
	holds, greater, least := g.Binary(less, a, b), expr.UMax, int64(0)
	if less == expr.SLt {
		greater, least = expr.SMax, t.Min()
	}
	span := func(from, to *expr.Node) *expr.Node { return g.Cast(expr.ZExt, g.Sub(to, from), expr.I64) }
	gap := span(a, g.Binary(greater, a, b))
	if orEqual {
		holds = g.Not(g.Binary(less, b, a))
		gap = g.Select(holds, g.Plus(span(a, b), 1), g.Index(0))
	}
	rise, ok := lowStep.Int()
	fall, also := highStep.Int()
	switch {
	case !ok && highStep.Is(0):
		step := g.Cast(expr.SExt, lowStep, expr.I64)
		return Bound{Iteration: g.Select(g.SLt(g.Index(0), step), c.divideRoundingUp(gap, step), g.Index(0))}, true
	case !ok || !also || max(rise, -rise, fall, -fall) >= min(t.Max(), 1<<32) || min(rise, fall) == t.Min():
		return Bound{}, false
	case rise >= 0 && fall <= 0 && rise != fall:
		// The two close in, and neither wraps before they meet.
		step := rise - fall
		return Bound{Iteration: c.divideRoundingUp(gap, g.Index(step)), IsExact: c.noWraps && step < maxNonWrappingStep || step == 1 && !orEqual}, true
	case rise < 0 && fall == 0:
		// They draw apart until the one that moves wraps around.
		return Bound{Iteration: g.Select(holds, g.Plus(g.ByConst(expr.UDiv, span(g.Const(t, least), a), -rise), 1), g.Index(0))}, true
	case rise == 0 && fall > 0:
		return Bound{Iteration: g.Select(holds, g.Plus(g.ByConst(expr.UDiv, span(b, g.Const(t, least-1)), fall), 1), g.Index(0))}, true
	}
	return Bound{}, false
}

// boundWhileQuotientBelow bounds how long (x >> k) + c < length lasts, as in the bounds check of a bitmap.
// It does while x < (length - c) << k, where a smaller length keeps the shift from wrapping.
func (c boundSolver) boundWhileQuotientBelow(index expr.Sum, length *expr.Node) (Bound, bool) {
	g := c.g
	x, shift, ok := index.Terms[0].Node.ByConst(expr.LShr)
	if !ok || shift < 1 || shift > 6 || index.Type != expr.I64 || index.Terms[0].Factor != 1 || index.Const < 0 || length.VariesIn(c.depth) {
		return Bound{}, false
	}
	wordCount := g.ByConst(expr.UMin, g.Sub(length, g.ByConst(expr.UMin, length, index.Const)), expr.MaxIterations)
	bound, ok := c.boundWhileBelow(expr.ULt, x, g.ByConst(expr.Shl, wordCount, shift), false)
	return Bound{Iteration: bound.Iteration}, ok
}

// divideRoundingUp divides and rounds up. If the sum wraps the result is too small, which a bound may be.
func (c boundSolver) divideRoundingUp(a, b *expr.Node) *expr.Node {
	return c.g.Binary(expr.UDiv, c.g.Plus(c.g.Add(a, b), -1), b)
}
