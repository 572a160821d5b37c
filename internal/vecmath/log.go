package vecmath

import (
	"math"

	"llopt/internal/vectorizer/expr"
)

func isNotPositiveNormal(x term) term {
	t := x.getType()
	least := getBits(t, x.getFormat().getMinNormal())
	return x.toBits().sub(least).apply(expr.ULt, getBits(t, infinity)-least).not()
}

// splitExponent returns the e and f of a positive normal x = 2^e * (1 + f), where 1 + f lies between
// sqrt(1/2) and sqrt(2). For any other x they are finite.
func splitExponent(x term) (e, f term) {
	t, format := x.getType(), x.getFormat()
	least := getBits(t, math.Sqrt2/2)
	offset := x.toBits().sub(least)
	f = offset.and(1<<format.fractionBits - 1).add(least).toFloat().sub(1)
	if t == expr.F32 {
		return offset.apply(expr.AShr, format.fractionBits).cast(expr.SIToFP, t), f
	}
	// Few targets convert 64-bit lanes.
	biased := offset.add(getBits(t, 1)).lshr(format.fractionBits)
	return biased.or(getBits(t, format.getShifter())).toFloat().sub(format.getShifter() + float64(format.bias)), f
}

// splitAnyExponent also takes subnormal numbers.
func splitAnyExponent(x term) (e, f term) {
	format := x.getFormat()
	isSubnormal := x.abs().isLess(format.getMinNormal())
	e, f = splitExponent(x.mul(x.like(1).where(isSubnormal, math.Ldexp(1, format.fractionBits))))
	return e.sub(x.like(0).where(isSubnormal, format.fractionBits)), f
}

// reduceLog returns the parts of log(x) = e * ln(2) + f + tail. Where that is not finite, e is the result.
//
//	log(1 + f) = 2 atanh(s) = 2s + s * R = f + s * (R - f),   where s = f / (2 + f) and R = s² * P(s²)
func (w *writer) reduceLog(x term) (e, f, tail term) {
	e, f = splitExponent(x)
	parts := w.correct(isNotPositiveNormal(x), func() []term {
		e, f := splitAnyExponent(x)
		return []term{e.where(x.exceedsFinite(), x).where(x.isLess(0), math.NaN()).where(x.isEqual(0), -infinity), f}
	}, e, f)
	e, f = parts[0], parts[1]
	s := f.div(f.add(2))
	z := s.mul(s)
	return e, f, z.evaluate(x.getFormat().log).mulAdd(z, f.neg()).mul(s)
}

func (w *writer) log(x term) term {
	e, f, tail := w.reduceLog(x)
	ln2 := x.getFormat().ln2
	return e.mulAdd(ln2[0], f).add(e.mulAdd(ln2[1], tail))
}

// scaleLog returns (f + tail) * factor as a sum of two terms.
func scaleLog(f, tail term, factor []float64) (high, low term) {
	high, low = f.mulExactly(factor[0])
	return high, tail.mulAdd(factor[0], f.mulAdd(factor[1], low))
}

func (w *writer) log2(x term) term {
	e, f, tail := w.reduceLog(x)
	high, low := scaleLog(f, tail, x.getFormat().log2OfE)
	return e.add(high).add(low)
}

func (w *writer) log10(x term) term {
	e, f, tail := w.reduceLog(x)
	format := x.getFormat()
	high, low := scaleLog(f, tail, format.log10OfE)
	return e.mulAdd(format.log10Of2[0], high.add(e.mulAdd(format.log10Of2[1], low)))
}
