package split

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A wide value is a 64-bit affine function of the iteration numbers. With these bounds neither it nor
// the difference of two such values wraps, so both may be compared as mathematical integers.
const (
	maxTermBits = 48
	maxFactor   = 1 << 8
	maxTerms    = 16
)

// constraints collect what a segment needs in order to last.
type constraints struct {
	g *expr.Graph
	// scope is that of the innermost loop whose iteration numbers may occur.
	scope *ifconvert.LoopScope

	slacks        []*expr.Node // affine in Iter(0); none may be negative
	preconditions []*expr.Node
	bounds        []*expr.Node // on the segment's length
}

// toWideValue returns a wide value that equals x modulo its width, or nil.
func (c *constraints) toWideValue(x *expr.Node) *expr.Node {
	g, sum := c.g, c.g.Sum(c.g.AsInt(x))
	wide := g.Index(sum.Const)
	for _, term := range sum.Terms {
		part := term.Node
		switch {
		case part.Op == expr.Iter:
		case part.Op == expr.Trunc && (!part.IsInvariant() || g.Range(part.Args[0]) == expr.Range{Lo: 0, Hi: MaxTripCount}):
			part = c.toWideValue(part.Args[0])
		case !part.IsInvariant():
			part = c.toWideRowOffset(part)
		case part.Type.Bits < 32:
			part = g.Cast(expr.ZExt, part, expr.I64)
		default:
			part = g.Cast(expr.SExt, part, expr.I64)
		}
		if part == nil {
			return nil
		}
		wide = g.Add(wide, g.ByConst(expr.Mul, part, term.Factor))
	}
	return c.requireBounded(wide)
}

// toWideRowOffset is toWideValue for a product of up to 32 bits, such as row * width, that only inner loops change. It returns nil for any other node.
func (c *constraints) toWideRowOffset(n *expr.Node) *expr.Node {
	g, first, offset := c.g, n, c.g.Index(0)
	if n.VariesIn(0) || !n.IsIndexOnly() || n.Type.Bits > 32 {
		return nil
	}
	for depth := n.Level(); depth > 0; depth-- {
		step, ok := g.Step(n, depth)
		if !ok || !step.IsInvariant() {
			return nil
		}
		first, offset = g.At(first, depth, g.Index(0)), g.Add(offset, g.Mul(g.Cast(expr.SExt, step, expr.I64), g.Iter(depth)))
	}
	return g.Add(g.Cast(expr.SExt, first, expr.I64), offset)
}

// requireBounded returns its operand if preconditions can make that a wide value, and else nil.
func (c *constraints) requireBounded(wide *expr.Node) *expr.Node {
	g, sum := c.g, c.g.Sum(wide)
	if len(sum.Terms) > maxTerms || !(expr.Range{Lo: sum.Const, Hi: sum.Const}).Fits(expr.SExt, maxTermBits) {
		return nil
	}
	for _, term := range sum.Terms {
		switch n := term.Node; {
		case term.Factor < -maxFactor || term.Factor > maxFactor:
			return nil
		case n == g.Iter(0):
		case n.IsInvariant():
			c.require(g.ULt(g.Plus(n, 1<<maxTermBits), g.Index(2<<maxTermBits)))
		default: // the iteration number of an inner loop, times a step
			last := c.getLastIteration(n.Level())
			step, ok := g.Step(n, n.Level())
			if last == nil || !ok || !step.IsInvariant() || !g.Range(step).Fits(expr.SExt, 32) || !g.At(n, n.Level(), g.Index(0)).Is(0) {
				return nil
			}
			c.require(g.ULt(last, g.Index(1<<maxTermBits/max(g.Range(step).Magnitude(), 1))))
		}
	}
	return wide
}

// getLastIteration returns the invariant last iteration of the inner loop at this depth, or nil.
func (c *constraints) getLastIteration(depth int) *expr.Node {
	for s := c.scope; s != nil; s = s.GetOuter() {
		if last := s.GetLastIteration(); s.Depth() == depth && depth > 0 && last != nil && last.IsInvariant() {
			return last
		}
	}
	return nil
}

// widen returns a wide value that equals the extension ext of x throughout the segment, or nil.
func (c *constraints) widen(ext expr.Op, x *expr.Node) *expr.Node {
	g := c.g
	x = g.AsInt(x)
	if x.IsInvariant() && x.Type.Bits < 64 {
		return g.Cast(ext, x, expr.I64)
	}
	wide, t := c.toWideValue(x), x.Type
	switch {
	case wide == nil:
	case ext == expr.ZExt && t.Bits == 64:
		c.requireAtMost(g.Index(0), wide)
	case ext == expr.ZExt:
		c.requireWithin(g.Index(0), wide, g.Index(int64(t.Unsigned(-1))))
	case t.Bits < 64:
		c.requireWithin(g.Index(t.Min()), wide, g.Index(t.Max()))
	}
	return wide
}

func (c *constraints) require(cond *expr.Node) {
	if !cond.IsTrue() && !slices.Contains(c.preconditions, cond) {
		c.preconditions = append(c.preconditions, cond)
	}
}

func (c *constraints) requireWithin(low, x, high *expr.Node) {
	c.requireAtMost(low, x)
	c.requireAtMost(x, high)
}

// requireAtMost ends the segment before the wide value low exceeds high, in any iteration of an inner loop.
func (c *constraints) requireAtMost(low, high *expr.Node) {
	g := c.g
	slack := g.Difference(high, low)
	for depth := slack.Level(); depth > 0; depth-- {
		if step, _ := g.Step(slack, depth); !step.Is(0) {
			slack = g.Add(g.At(slack, depth, g.Index(0)), g.Mul(g.ByConst(expr.SMin, step, 0), c.getLastIteration(depth)))
		}
	}
	for i, other := range c.slacks {
		if excess, ok := g.Difference(slack, other).Int(); ok {
			c.slacks[i] = g.Plus(other, min(excess, 0))
			return
		}
	}
	c.slacks = append(c.slacks, slack)
}

// getLength returns how many iterations meet all constraints, up to limit.
func (c *constraints) getLength(limit *expr.Node) *expr.Node {
	g := c.g
	holds := g.All(c.preconditions...)
	for _, bound := range c.bounds {
		limit = g.Binary(expr.UMin, limit, bound)
	}
	for _, slack := range c.slacks {
		if first, step := splitAffine(g, slack); step < 0 {
			limit = g.Binary(expr.UMin, limit, countWhileNonNegative(g, first, step))
		} else {
			holds = g.And(holds, g.Not(g.SLt(first, g.Index(0))))
		}
	}
	return g.Select(holds, limit, g.Index(0))
}

// getBorderLength returns the number of iterations after which no growing slack is negative.
func (c *constraints) getBorderLength() *expr.Node {
	g, length := c.g, c.g.Index(1)
	for _, slack := range c.slacks {
		if first, step := splitAffine(g, slack); step > 0 {
			length = g.Binary(expr.UMax, length, countWhileNonNegative(g, g.Plus(g.Neg(first), -1), -step))
		}
	}
	return length
}

// splitAffine returns the value of an affine function in the segment's first iteration, and its step.
func splitAffine(g *expr.Graph, affine *expr.Node) (first *expr.Node, step int64) {
	step, _ = g.ConstStep(affine, 0)
	return g.At(affine, 0, g.Index(0)), step
}

// countWhileNonNegative returns for how many iterations first + step * Iter is not negative. The step is.
func countWhileNonNegative(g *expr.Graph, first *expr.Node, step int64) *expr.Node {
	return g.ByConst(expr.UDiv, g.ByConst(expr.SMax, g.Plus(first, -step), 0), -step)
}
