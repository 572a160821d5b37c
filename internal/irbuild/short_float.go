package irbuild

import (
	"math"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// The graph holds a half or a bfloat as its 16 bits. These name the Intrinsic nodes that convert them from and to float.
const (
	ExtendHalf    = "half.extend"
	RoundToHalf   = "half.round"
	RoundToBFloat = "bfloat.round"
)

const (
	halfShift    = 13          // fraction bits that a half lacks
	halfRebias   = 112 << 23   // the difference of the exponent biases, in a float
	halfInfinity = 0x7c00      // its bits
	floatInf     = 0x7f800000  // likewise
	floatSign    = -0x80000000 // its mask
)

// convertShortFloat returns nil unless n is one of those conversions.
func (b *Builder) convertShortFloat(n *expr.Node, x Value) Value {
	_, vf := GetElementAndVF(x)
	getType := func(element types.Type) types.Type {
		if vf == Scalar {
			return element
		}
		return &types.VectorType{Len: uint64(vf.Min), Scalable: vf.IsScalable, ElemType: element}
	}
	round := func(element types.Type) Value {
		return b.add(&ir.InstBitCast{From: b.add(&ir.InstFPTrunc{From: x, To: getType(element)}), To: Type(expr.I16, vf)})
	}
	switch {
	case n.Calls(ExtendHalf) && b.Target.ConvertsHalf:
		return b.add(&ir.InstFPExt{From: b.add(&ir.InstBitCast{From: x, To: getType(types.Half)}), To: Type(expr.F32, vf)})
	case n.Calls(ExtendHalf):
		return b.emulateHalfExtension(x)
	case n.Calls(RoundToHalf) && b.Target.ConvertsHalf:
		return round(types.Half)
	case n.Calls(RoundToHalf):
		return b.emulateHalfRounding(x)
	case n.Calls(RoundToBFloat) && b.Target.ConvertsBFloat:
		return round(llfile.BFloat)
	case n.Calls(RoundToBFloat):
		const quietBit = 0x40
		bits := b.Cast(expr.Bitcast, x, expr.I32)
		quiet := b.ByConst(expr.Or, b.ByConst(expr.LShr, bits, 16), quietBit)
		return b.Cast(expr.Trunc, b.Select(b.FCmp(expr.Ordered, x, x), b.shiftToNearestEven(bits, 16), quiet), expr.I16)
	}
	return nil
}

// shiftToNearestEven divides by 2^count. A carry out of a fraction increments the exponent, as rounding must.
func (b *Builder) shiftToNearestEven(bits Value, count int64) Value {
	lowestKept := b.ByConst(expr.And, b.ByConst(expr.LShr, bits, count), 1)
	return b.ByConst(expr.LShr, b.Add(b.ByConst(expr.Add, bits, 1<<(count-1)-1), lowestKept), count)
}

// emulateHalfExtension computes with no subnormal float, which could be slow or be flushed to zero.
func (b *Builder) emulateHalfExtension(x Value) Value {
	const minNormal = 0x400
	_, vf := GetElementAndVF(x)
	bits := b.Cast(expr.SExt, x, expr.I32)
	magnitude := b.ByConst(expr.And, bits, math.MaxInt16)
	normal := b.ByConst(expr.Add, b.ByConst(expr.Shl, magnitude, halfShift), halfRebias)
	exponent := b.Select(b.ByConst(expr.SLt, magnitude, halfInfinity), ConstLike(bits, 0), ConstLike(bits, floatInf))
	subnormal := b.Mul(b.Cast(expr.SIToFP, magnitude, expr.F32), Const(expr.F32, vf, int64(math.Float32bits(0x1p-24))))
	wide := b.Select(b.ByConst(expr.SLt, magnitude, minNormal), b.Cast(expr.Bitcast, subnormal, expr.I32), b.Binary(expr.Or, normal, exponent))
	return b.Cast(expr.Bitcast, b.Binary(expr.Or, wide, b.ByConst(expr.And, bits, floatSign)), expr.F32)
}

func (b *Builder) emulateHalfRounding(x Value) Value {
	const minNormal, quietNaN, payloadMask = halfRebias + 1<<23, 0x7e00, 0x1ff
	// The last bit of a float near 0.5 is that of a subnormal half, so the addition rounds to it.
	shifter := int64(math.Float32bits(0.5))
	bits := b.Cast(expr.Bitcast, x, expr.I32)
	magnitude := b.ByConst(expr.And, bits, ^floatSign)
	normal := b.ByConst(expr.SMin, b.shiftToNearestEven(b.ByConst(expr.Sub, magnitude, halfRebias), halfShift), halfInfinity)
	shifted := b.Add(b.Cast(expr.Bitcast, magnitude, expr.F32), ConstLike(x, shifter))
	subnormal := b.ByConst(expr.Sub, b.Cast(expr.Bitcast, shifted, expr.I32), shifter)
	nan := b.ByConst(expr.Or, b.ByConst(expr.And, b.ByConst(expr.LShr, magnitude, halfShift), payloadMask), quietNaN)
	short := b.Select(b.ByConst(expr.SLt, magnitude, floatInf+1), b.Select(b.ByConst(expr.SLt, magnitude, minNormal), subnormal, normal), nan)
	return b.Cast(expr.Trunc, b.Binary(expr.Or, short, b.ByConst(expr.LShr, b.ByConst(expr.And, bits, floatSign), 16)), expr.I16)
}
