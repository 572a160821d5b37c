package vecmath

import (
	"math"

	"llopt/internal/vectorizer/expr"
)

// A power is fraction * 2^n, with a fraction near 1. n is in the low bits of shifted; see getShifter.
type power struct{ fraction, shifted term }

// toNormal returns the power, which must be a normal number.
func (p power) toNormal() term {
	return p.fraction.toBits().add(p.shifted.toBits().shl(p.fraction.getFormat().fractionBits)).toFloat()
}

// toAny scales in two steps, of which only the second can round, underflow or overflow.
func (p power) toAny() term {
	f := p.fraction.getFormat()
	biased := p.shifted.toBits().add(2*f.bias - getBits(p.shifted.getType(), f.getShifter()))
	half := biased.lshr(1)
	return p.fraction.mul(half.shl(f.fractionBits).toFloat()).mul(biased.sub(half).shl(f.fractionBits).toFloat())
}

// computeExp returns e^(x + low) = 2^n * e^r, with |r| up to ln(2)/2. low is small, or absent.
func computeExp(x term, low ...term) power {
	f := x.getFormat()
	shifted := x.mulAdd(math.Log2E, f.getShifter())
	n := shifted.sub(f.getShifter())
	r := n.mulAdd(-f.ln2[0], x) // exact
	if len(low) > 0 {
		r = r.add(n.mulAdd(-f.ln2[1], low[0]))
	} else {
		r = n.mulAdd(-f.ln2[1], r)
	}
	return power{r.evaluate(f.exp).mulAdd(r, 1).mulAdd(r, 1), shifted}
}

func computeExp2(x term) power {
	f := x.getFormat()
	shifted := x.add(f.getShifter())
	r := x.sub(shifted.sub(f.getShifter()))
	return power{r.evaluate(f.exp2).mulAdd(r, 1), shifted}
}

// writeExponential returns base^x for any x, where compute takes the operands that neither overflow nor underflow by much.
func (w *writer) writeExponential(x term, log2OfBase float64, compute func(x term) power) term {
	f := x.getFormat()
	getLimit := func(exponent int) float64 { return float64(exponent) / log2OfBase }
	return w.branch(x.abs().isLess(getLimit(f.bias-2)).not(), func() []term {
		// An infinity must raise no overflow, and many processors are slow to underflow to zero.
		isZero := x.isLess(getLimit(-f.bias - f.fractionBits - 1))
		isTrivial := isZero.or(x.exceedsFinite())
		result := compute(x.atMost(getLimit(f.bias+2)).where(isTrivial, 0)).toAny()
		return []term{result.where(isTrivial, x.where(isZero, 0))}
	}, func() []term { return []term{compute(x).toNormal()} })[0]
}

func (w *writer) exp(x term) term {
	return w.writeExponential(x, math.Log2E, func(x term) power { return computeExp(x) })
}

func (w *writer) exp2(x term) term { return w.writeExponential(x, 1, computeExp2) }

func (w *writer) exp10(x term) term {
	ln10 := x.getFormat().ln10
	return w.writeExponential(x, math.Ln10/math.Ln2, func(x term) power {
		high, low := x.mulExactly(ln10[0])
		return computeExp(high, x.mulAdd(ln10[1], low))
	})
}

// pow is e^(y * log|x|), with the exponent in twice the precision: its absolute error is the result's relative error.
func (w *writer) pow(x, y term) term {
	// From here on y is an even integer, and any |x| but 1 overflows or underflows.
	const hugeExponent = 0x1p64
	isHuge := y.abs().isLess(hugeExponent).not()
	isSpecial := isNotPositiveNormal(x).or(isHuge)
	isExtreme := func() term { return x.isEqual(0).or(x.abs().exceedsFinite()).or(isHuge) }
	isInvalid := func() term {
		return x.isLess(0).and(x.isGreater(-infinity)).and(hasFraction(y)).or(x.isNaN()).or(y.isNaN())
	}
	e, f := splitExponent(x)
	operands := w.correct(isSpecial, func() []term {
		e, f := splitAnyExponent(x.abs())
		return []term{e, f, y.where(isExtreme().or(isInvalid()), 0)} // those lanes must not overflow
	}, e, f, y)

	multiplyByLog := multiplyDoubleByLog
	if x.getType() == expr.F32 {
		multiplyByLog = multiplyFloatByLog
	}
	high, low := multiplyByLog(operands[2], operands[0], operands[1])
	magnitude := w.writeExponential(high, math.Log2E, func(clamped term) power {
		if clamped == high {
			return computeExp(high, low)
		}
		return computeExp(clamped, low.like(0).where(clamped.isEqual(high), low))
	})

	return w.correct(isSpecial, func() []term {
		grows := x.abs().isGreater(1).apply(expr.Eq, y.isGreater(0))
		result := magnitude.where(isExtreme(), x.like(0).where(grows, infinity).where(x.abs().isEqual(1), 1))
		isOdd := hasFraction(y).not().and(hasFraction(y.mul(0.5)))
		result = result.where(isOdd, result.flipSign(x.getSignBit()))
		return []term{result.where(isInvalid(), math.NaN()).where(x.isEqual(1).or(y.isEqual(0)), 1)}
	}, magnitude)[0]
}

// hasFraction returns whether x is neither an integer nor infinite.
func hasFraction(x term) term {
	limit := math.Ldexp(1, x.getFormat().fractionBits)
	magnitude := x.abs().atMost(limit)
	return magnitude.add(limit).sub(limit).isEqual(magnitude).not()
}

// multiplyFloatByLog returns y * log(2^e * (1 + f)) as a sum of two floats.
func multiplyFloatByLog(y, e, f term) (high, low term) {
	widen := func(x term) term { return x.cast(expr.FPExt, expr.F64) }
	wide := widen(f)
	s := wide.div(wide.add(2))
	z := s.mul(s)
	product := widen(e).mulAdd(math.Ln2, z.evaluate(floatCoefficients.preciseLog).mulAdd(z, 2).mul(s)).mul(widen(y))
	high = product.cast(expr.FPTrunc, expr.F32)
	return high, product.sub(widen(high)).cast(expr.FPTrunc, expr.F32)
}

// multiplyDoubleByLog returns y * log(2^e * (1 + f)) as a sum of two doubles, to about 64 bits.
//
//	log(1 + f) = 2s + s³ * (2/3 + s² * P(s²)) + 2 * sLow / (1 - s²),   where s + sLow = f / (2 + f)
func multiplyDoubleByLog(y, e, f term) (high, low term) {
	c := &doubleCoefficients
	divisor, divisorLow := f.like(2).addExactly(f)
	reciprocal := f.like(1).div(divisor)
	s := f.mul(reciprocal)
	product, productLow := s.mulExactly(divisor)
	sLow := f.sub(product).sub(s.mulAdd(divisorLow, productLow)).mul(reciprocal)

	z, zLow := s.mulExactly(s)
	cube, cubeLow := z.mulExactly(s)
	series := z.evaluate(c.preciseLog)
	factor, factorLow := z.like(c.twoThirds[0]).addExactly(series.mulAdd(z, zLow.mulAdd(c.preciseLog[0], c.twoThirds[1])))
	tail, tailLow := cube.mulExactly(factor)
	tailLow = cube.mulAdd(factorLow, zLow.mulAdd(s, cubeLow).mulAdd(factor, tailLow))

	head, headLow := e.mul(c.ln2[0]).addExactly(s.add(s))
	log, logLow := head.addExactly(tail)
	rest := sLow.mulAdd(z.evaluate([]float64{2, 2, 2}), e.mulAdd(c.ln2[1], tailLow))
	high, low = y.mulExactly(log)
	return high, y.mulAdd(logLow.add(headLow).add(rest), low)
}
