package vecmath

import (
	"math"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

func (w *writer) sin(x term) term {
	r, quadrant := w.reduceAngle(x.abs())
	return computeSine(r, quadrant).flipSign(x.getSignBit())
}

func (w *writer) cos(x term) term {
	r, quadrant := w.reduceAngle(x.abs())
	return computeSine(r, quadrant.add(1))
}

// computeSine returns sin(r + quadrant * π/2), for |r| up to π/4.
func computeSine(r, quadrant term) term {
	f, t, z := r.getFormat(), quadrant.getType(), r.mul(r)
	sine, cosine := r.mul(z).mulAdd(z.evaluate(f.sin), r), z.evaluate(f.cos).mulAdd(z, 1)
	isOdd := quadrant.shl(t.Bits-1).apply(expr.SLt, 0)
	return sine.where(isOdd, cosine).flipSign(quadrant.shl(t.Bits - 2).and(int(t.Min())))
}

// reduceAngle returns r = x - n * π/2 for an x that is not negative, and an integer with the low two bits of n.
// The pieces of π/2 are such that the first subtractions are exact (Cody and Waite).
func (w *writer) reduceAngle(x term) (r, quadrant term) {
	f, halfPi := x.getFormat(), x.getFormat().halfPi
	shifted := x.mulAdd(2/math.Pi, f.getShifter())
	n, limit := shifted.sub(f.getShifter()), 0x1p18
	switch {
	case x.getType() == expr.F64:
		exact := n.mulAdd(-halfPi[1], n.mulAdd(-halfPi[0], x))
		high, low := exact.addExactly(n.mul(-halfPi[2]))
		r, limit = high.add(n.mulAdd(-halfPi[3], low)), 0x1p23
	case w.Target.FusesMulAdd:
		r = n.mulAdd(-halfPi[2], n.mulAdd(-halfPi[1], n.mulAdd(-halfPi[0], x)))
	default:
		halfPi, n = doubleCoefficients.halfPi, n.cast(expr.FPExt, expr.F64)
		r = n.mulAdd(-halfPi[1]-halfPi[2], n.mulAdd(-halfPi[0], x.cast(expr.FPExt, expr.F64))).cast(expr.FPTrunc, expr.F32)
	}
	quadrant = shifted.toBits()
	// A NaN needs no correction.
	results := w.correct(x.isGreater(limit), func() []term { return w.reduceLargeLanes(x, limit, r, quadrant) }, r, quadrant)
	return results[0], results[1]
}

// reduceLargeLanes returns r and quadrant, with new values in the lanes where x is above limit.
func (w *writer) reduceLargeLanes(x term, limit float64, r, quadrant term) []term {
	table := irbuild.Memory{Pointer: w.AllocateBuffer(int64(8 * len(inverseTurn))), Align: 1}
	w.Store(irbuild.ConstVector(expr.I64, len(inverseTurn), func(i int) int64 { return int64(inverseTurn[i]) }), table, nil)
	reduce := func(x term) []term {
		wideR, wideQuadrant := w.reduceLargeAngle(x.cast(expr.FPExt, expr.F64), table)
		return []term{wideR.cast(expr.FPTrunc, x.getType()), wideQuadrant.cast(expr.Trunc, quadrant.getType())}
	}
	_, vf := irbuild.GetElementAndVF(x.Value)
	if vf == irbuild.Scalar {
		return reduce(x)
	}
	vectors := irbuild.Variables{w.Declare("r", r.Value), w.Declare("quadrant", quadrant.Value)}
	counter, header, exit := w.Declare("lane", irbuild.Index(0)), w.NewBlock("math.lane"), ir.NewBlock("math.reduced")
	w.Enter(header)
	lane := w.Get(counter)
	element := term{w, w.Extract(x.Value, lane)}
	w.If(element.isGreater(limit).Value, func() {
		for i, result := range reduce(element) {
			vector := w.Get(vectors[i])
			inserted := &ir.InstInsertElement{X: vector, Elem: result.Value, Index: lane, Typ: vector.Type().(*types.VectorType)}
			w.Append(inserted)
			w.Set(vectors[i], inserted)
		}
	})
	next := w.ByConst(expr.Add, lane, 1)
	w.Set(counter, next)
	w.endLoop(w.Binary(expr.ULt, next, w.LaneCount(vf, 1)), header, exit)
	w.Blocks = append(w.Blocks, exit)
	return []term{{w, w.Get(vectors[0])}, {w, w.Get(vectors[1])}}
}

// reduceLargeAngle reduces a scalar double above 2^18, in fixed point (Payne and Hanek). It multiplies the significand
// by the 192 bits of 1/2π that follow those which only give whole turns.
func (w *writer) reduceLargeAngle(x term, table irbuild.Memory) (r, quadrant term) {
	f, wide, bits := x.getFormat(), expr.Int(128), x.toBits()
	firstBit := bits.like(inverseTurnScale - 192 + f.bias + f.fractionBits).sub(bits.lshr(f.fractionBits))
	firstByte := firstBit.add(7).lshr(3)
	significand := bits.and(1<<f.fractionBits-1).or(1<<f.fractionBits).shl(firstByte.shl(3).sub(firstBit)).cast(expr.ZExt, wide)
	table.Pointer = w.Binary(expr.PtrAdd, table.Pointer, firstByte.Value)
	low, high := term{w, w.Load(expr.I64, irbuild.Scalar, table, nil)}, term{w, w.Load(wide, irbuild.Scalar, table.Plus(8), nil)}
	turns := significand.mul(high).add(significand.mul(low.cast(expr.ZExt, wide)).lshr(64))

	getHighWord := func(v term) term { return v.lshr(64).cast(expr.Trunc, expr.I64) }
	quadrant = getHighWord(turns).add(1 << 61).lshr(62)
	// No double is within 2^-62 of a multiple of π/2, so the high word of the rest is not zero.
	rest := turns.shl(2)
	magnitude := term{w, w.Call("abs", wide, rest.Value)}
	zeroCount := term{w, w.Call("ctlz", expr.I64, getHighWord(magnitude).Value)}
	normalized := getHighWord(magnitude.shl(zeroCount.cast(expr.ZExt, wide))).cast(expr.ZExt, wide)
	angle := getHighWord(normalized.mul(bits.like(int(quarterPi)).cast(expr.ZExt, wide))).cast(expr.UIToFP, expr.F64)
	scale := bits.like(f.bias - 63).sub(zeroCount).shl(f.fractionBits).or(getHighWord(rest).and(math.MinInt64)).toFloat()
	return angle.mul(scale).add(x.sub(x)), quadrant // an infinity gives NaN
}
