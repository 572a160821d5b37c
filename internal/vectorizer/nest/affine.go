package nest

import (
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// This file turns integer nodes into polynomials. A polynomial equals its node modulo the node's width. Where more is
// needed, as for an extension or a comparison, an assumption says that the polynomial is in the range of the node's type.

// maxDegree is enough for the offset into an array of five dimensions.
const maxDegree = 5

// toPolynomial returns the polynomial of node, or false if it is not affine in the counters.
func (c *converter) toPolynomial(node *expr.Node) (polynomial, bool) {
	if !node.Type.IsInt() || node.Type == expr.Bool {
		return nil, false
	}
	sum := c.graph.Sum(node)
	p := newConstant(sum.Const)
	for _, t := range sum.Terms {
		assumptionCount := len(c.assumptions)
		part, ok := c.convertTerm(t.Node)
		if !ok {
			c.assumptions = c.assumptions[:assumptionCount]
			if c.allowsIrregularIndices && c.varies(t.Node) {
				part, ok = c.toIrregularIndex(t.Node)
			} else {
				part, ok = c.toParameter(t.Node)
			}
			if !ok {
				return nil, false
			}
		}
		p = p.add(part.scale(t.Factor))
	}
	return p, p.isAffine() && (len(p) == 0 || len(p[len(p)-1].monomial) <= maxDegree)
}

func (c *converter) toParameter(node *expr.Node) (polynomial, bool) {
	if constant, isConstant := node.Int(); isConstant {
		return newConstant(constant), true
	}
	index := slices.Index(c.parameters, node)
	if index < 0 {
		if c.varies(node) || len(c.parameters) == maxParameters {
			return nil, false
		}
		index, c.parameters = len(c.parameters), append(c.parameters, node)
	}
	return newVariable(firstParameter + symbol(index)), true
}

func (c *converter) convertTerm(node *expr.Node) (polynomial, bool) {
	if counter, ok := c.counters[node]; ok {
		return newVariable(counter), true
	}
	switch {
	case node.Op == expr.Mul:
		x, isAffine := c.toPolynomial(node.Args[0])
		y, ok := c.toPolynomial(node.Args[1])
		return x.mul(y), isAffine && ok
	case node.Op == expr.Trunc:
		return c.toPolynomial(node.Args[0])
	case node.Op.IsExtension():
		return c.toExact(node.Args[0], node.Op == expr.SExt)
	case node.Op == expr.And:
		// A narrower mask is more likely a modulus than a truncation.
		mask, _ := node.Args[1].Int()
		p, ok := c.toPolynomial(node.Args[0])
		c.assume(p, 0, mask)
		return p, ok && (mask == 1<<31-1 || mask == 1<<32-1) && node.Args[1].Op == expr.Const
	case node.Op == expr.AShr || node.Op == expr.LShr:
		return c.convertShift(node)
	case node.Op == expr.SMax || node.Op == expr.UMax:
		return c.convertMaximum(node)
	case node.Calls("usub.sat") && (!c.allowsIrregularIndices || !c.varies(node) || node.Args[1].Op != expr.Const): // otherwise it clamps a subscript at 0
		difference, ok := c.subtractExactly(node.Args[0], node.Args[1], false)
		c.assume(difference, 0, unbounded)
		return difference, ok
	}
	return nil, false
}

// convertShift takes a shift that drops only zeros.
func (c *converter) convertShift(node *expr.Node) (polynomial, bool) {
	count, isConstant := node.Args[1].Int()
	p, ok := c.toPolynomial(node.Args[0])
	if !isConstant || !ok || count < 1 || count > 32 || int(count) >= node.Type.Bits {
		return nil, false
	}
	quotient, remainder := p.divide(newConstant(1 << count))
	c.assumeFits(quotient, node.Type.Bits-int(count), node.Op == expr.AShr)
	return quotient, len(remainder) == 0
}

// convertMaximum takes the maxima that LLVM writes for trip counts, which only matter if a loop is empty or a bounds check fails.
// It assumes that a constant is the lesser operand, and an invariant the greater.
func (c *converter) convertMaximum(node *expr.Node) (polynomial, bool) {
	const maxClampedCount = 4
	greater, lesser := node.Args[0], node.Args[1]
	if least, isConstant := lesser.Int(); isConstant && (abs(least) > maxClampedCount || c.varies(greater)) || !isConstant && c.varies(greater) == c.varies(lesser) {
		return nil, false
	} else if c.varies(greater) {
		greater, lesser = lesser, greater
	}
	difference, ok := c.subtractExactly(greater, lesser, node.Op == expr.SMax)
	c.assume(difference, 0, unbounded)
	p, _ := c.toPolynomial(greater)
	return p, ok
}

// toExact returns a polynomial that equals node, read as signed or as unsigned.
func (c *converter) toExact(node *expr.Node, isSigned bool) (polynomial, bool) {
	p, ok := c.toPolynomial(node)
	c.assumeFits(p, node.Type.Bits, isSigned)
	return p, ok
}

func (c *converter) subtractExactly(x, y *expr.Node, isSigned bool) (polynomial, bool) {
	p, isAffine := c.toExact(x, isSigned)
	q, ok := c.toExact(y, isSigned)
	return p.sub(q), isAffine && ok
}

func (c *converter) assumeFits(p polynomial, width int, isSigned bool) {
	least, most := int64(-unbounded), int64(unbounded)
	if width < bits.Len64(maxFactor) {
		least, most = expr.Int(width).Min(), expr.Int(width).Max()
	} else if width < 63 {
		least, most = -maxFactor/2, maxFactor/2
	}
	if !isSigned {
		least = 0
	}
	c.assume(p, least, most)
}

// assume records that least <= p <= most wherever the conversion now is.
func (c *converter) assume(p polynomial, least, most int64) {
	c.assumptions = append(c.assumptions, assumption{p, least, most, c.open})
}

// toConstraint returns the p for which cond is true just if p >= 0.
func (c *converter) toConstraint(cond *expr.Node) (polynomial, bool) {
	test, isNegated := cond.Negated()
	switch {
	case test.Op == expr.ULt || test.Op == expr.SLt:
		difference, ok := c.subtractExactly(test.Args[0], test.Args[1], test.Op == expr.SLt)
		if isNegated {
			return difference, ok
		}
		return difference.scale(-1).plus(-1), ok
	case test.Op != expr.Eq:
		return nil, false
	}
	difference, ok := c.toExact(c.graph.Sub(test.Args[0], test.Args[1]), true)
	if !ok {
		return nil, false
	}
	// An equality is one inequality if the difference never changes its sign. Without a proof, it is assumed to approach 0.
	if domain := getDomain(c.open); !domain.implies(difference) {
		coefficient := difference.getCoefficient(difference.getLastCounter())
		if domain.implies(difference.scale(-1)) || coefficient.estimate() > 0 {
			difference = difference.scale(-1)
		}
		c.assume(difference, 0, unbounded)
	}
	if isNegated {
		return difference.plus(-1), true
	}
	return difference.scale(-1), true
}

// findLastIteration returns the value of l.counter in the first iteration for which the condition repeats is false.
func (c *converter) findLastIteration(l *loop, repeats *expr.Node) (last polynomial, ok bool) {
	test, isNegated := repeats.Negated()
	var slack polynomial // falls to 0 in the last iteration
	if test.Op == expr.Eq && isNegated {
		slack, ok = c.toExact(c.graph.Sub(test.Args[0], test.Args[1]), true)
	} else if test.Op != expr.Eq {
		slack, ok = c.toConstraint(repeats)
		slack = slack.plus(1)
	}
	coefficient, rest := slack.split(l.counter)
	step, isConstant := coefficient.asConstant()
	if !ok || !isConstant || step == 0 || step > 0 && test.Op != expr.Eq {
		return nil, false
	}
	if constant, isConstant := rest.asConstant(); isConstant && test.Op != expr.Eq && constant >= 0 {
		return newConstant((constant - step - 1) / -step), true
	}
	last, remainder := rest.divide(newConstant(-step))
	return last, len(remainder) == 0 && last.hasConstantCoefficients()
}
