package vecmath

import (
	"math"

	"llopt/internal/vectorizer/expr"
)

func (w *writer) tanh(x term) term {
	compute := computePiecewiseTanh
	if x.getType() == expr.F32 && w.Target.FusesMulAdd {
		compute = computeFusedTanh
	}
	limit := float64(x.getFormat().fractionBits+4) * math.Ln2 / 2 // from where the result rounds to 1
	return compute(x.abs().atMost(limit)).flipSign(x.getSignBit())
}

// computePiecewiseTanh is a polynomial for a small x, and else 1 - 2 / (e^2x + 1), which then cancels few bits.
func computePiecewiseTanh(x term) term {
	f, z := x.getFormat(), x.mul(x)
	small := x.mul(z).mulAdd(z.evaluate(f.tanh), x)
	large := x.like(1).sub(x.like(2).div(computeExp(x.add(x)).toNormal().add(1)))
	return small.where(x.isGreater(f.tanhThreshold), large)
}

// computeFusedTanh is h / (h + 1), for h = (e^2x - 1) / 2. It is shorter, but its error is so near the
// limit that it serves only floats, which can all be checked.
func computeFusedTanh(x term) term {
	f := x.getFormat()
	shifter := f.getShifter() + float64(f.bias)
	shifted := x.mulAdd(2*math.Log2E, shifter)
	r := shifted.sub(shifter).mulAdd(-math.Ln2/2, x)
	scale := shifted.toBits().shl(f.fractionBits).toFloat()
	h := r.mul(r).mulAdd(r.evaluate(f.halfExpm1), r).mulAdd(scale, scale.mulAdd(0.5, -0.5))
	// The result solves y = h - h*y. One Newton step on that removes the rounding errors of the quotient.
	// With 1 itself, the divisor would round up to h + 2 for some large h, and the step would overshoot.
	quotient := h.div(h.add(1 - 0x1p-24))
	residual := quotient.neg().mulAdd(h, h).sub(quotient)
	return residual.mulAdd(x.like(1).sub(quotient), quotient)
}

// erf is a polynomial for a small x, and else 1 - 2^P(x - 1).
func (*writer) erf(x term) term {
	f := x.getFormat()
	magnitude := x.abs().atMost(f.erfLimit)
	small := magnitude.mul(magnitude).evaluate(f.erf).mulAdd(magnitude, magnitude)
	large := x.like(1).sub(computeExp2(magnitude.sub(1).evaluate(f.log2Erfc)).toNormal())
	return small.where(magnitude.isGreater(1), large).flipSign(x.getSignBit())
}
