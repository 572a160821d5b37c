package irbuild

import (
	"cmp"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// CombinePairwise combines values in pairs, which keeps the chain of operations short.
func (b *Builder) CombinePairwise(values []Value, combine func(x, y Value) Value) Value {
	if len(values) == 1 {
		return values[0]
	}
	half := len(values) / 2
	return combine(b.CombinePairwise(values[:half], combine), b.CombinePairwise(values[half:], combine))
}

// ReducesScalable reports whether Reduce can do what n does on a scalable vector.
func ReducesScalable(n *expr.Node) bool {
	return n.Op.IsReducible() || n.Op == expr.FAdd || n.Calls("minnum") || n.Calls("maxnum") || n.Calls("minimumnum") || n.Calls("maximumnum")
}

// Reduce combines all lanes of the vectors as the node n combines two values.
// For fixed vectors, the order depends on their number and width alone.
func (b *Builder) Reduce(n *expr.Node, vectors ...Value) Value {
	combine := func(x, y Value) Value { return b.Apply(n, x, y) }
	v := b.CombinePairwise(vectors, combine)
	t, vf := GetElementAndVF(v)
	switch {
	case n.Op.IsReducible():
		return b.ReduceBy(n.Op, v)
	case !vf.IsScalable:
		return b.ReduceByHalving(v, combine)
	case n.Op == expr.FAdd:
		return b.WithFlags(b.ReduceOrdered(Const(t, Scalar, t.Min()), v), llfile.Reassoc)
	}
	return b.Intrinsic("vector.reduce.f"+n.Name[:3], Type(t, Scalar), v)
}

// ReduceBy combines the lanes of integer vectors with an operation that has a reducer.
func (b *Builder) ReduceBy(op expr.Op, vectors ...Value) Value {
	v := b.CombinePairwise(vectors, func(x, y Value) Value { return b.Binary(op, x, y) })
	t, vf := GetElementAndVF(v)
	if t == expr.Bool && !vf.IsScalable && b.Target.ReducesMaskPadding {
		// Of lanes that are 0 or -1, the maximum and the minimum are one instruction.
		laneOp := cmp.Or(map[expr.Op]expr.Op{expr.Or: expr.UMax, expr.And: expr.UMin}[op], op)
		return b.Cast(expr.Trunc, b.ReduceBy(laneOp, b.expandMask(op, v)), expr.Bool)
	}
	return b.Intrinsic("vector.reduce."+op.String(), Type(t, Scalar), v)
}

// expandMask returns a register of lanes that are 0 or -1, and whose reduction by op is that of mask.
// It is behind empty assembly, or LLVM would reduce the conditions again.
func (b *Builder) expandMask(op expr.Op, mask Value) Value {
	_, vf := GetElementAndVF(mask)
	lanes := vf.Min
	for ; lanes > b.Target.RegisterBits/8; lanes /= 2 {
		mask = b.Binary(op, b.Slice(mask, 0, lanes/2), b.Slice(mask, lanes/2, lanes/2))
	}
	return b.Hide(b.Target.GetVectorConstraint(), b.Cast(expr.SExt, mask, expr.Int(max(64/lanes, 8))))
}

// ReduceByHalving reduces a fixed vector by combining its halves again and again.
func (b *Builder) ReduceByHalving(v Value, combine func(x, y Value) Value) Value {
	_, vf := GetElementAndVF(v)
	for lanes := vf.Min / 2; lanes > 1; lanes /= 2 {
		v = combine(b.Slice(v, 0, lanes), b.Slice(v, lanes, lanes))
	}
	return combine(b.Extract(v, Index(0)), b.Extract(v, Index(1)))
}

// ReduceMinMax returns the least or the greatest of floats of which none is a NaN.
func (b *Builder) ReduceMinMax(isMax bool, vectors ...Value) Value {
	combine := func(x, y Value) Value {
		if isMax {
			return b.Select(b.FCmp(expr.Less, y, x), x, y)
		}
		return b.Select(b.FCmp(expr.Less, x, y), x, y)
	}
	v := b.CombinePairwise(vectors, combine)
	switch t, vf := GetElementAndVF(v); {
	case !vf.IsScalable:
		return b.ReduceByHalving(v, combine)
	case isMax:
		return b.Intrinsic("vector.reduce.fmax", Type(t, Scalar), v)
	default:
		return b.Intrinsic("vector.reduce.fmin", Type(t, Scalar), v)
	}
}

// ReduceOrdered adds the lanes of v to start, one after another.
func (b *Builder) ReduceOrdered(start, v Value) Value {
	return b.Intrinsic("vector.reduce.fadd", start.Type(), start, v)
}

// SumLanes returns the sum of all lanes, widened to t by ext first.
func (b *Builder) SumLanes(ext expr.Op, v Value, t expr.Type) Value {
	from, _ := GetElementAndVF(v)
	if from == expr.I8 && t.Bits > 8 && ext == expr.ZExt && b.Target.HasInstruction(AbsDiffSums) {
		v = b.PartialReduce(AbsDiffSums, nil, v, ConstLike(v, 0))
		return b.Cast(expr.Trunc, b.ReduceBy(expr.Add, v), t)
	}
	// No vector has so many lanes that 16 bits of each overflow 32.
	enough := t
	if from.Bits <= 16 && t.Bits > 32 {
		enough = expr.I32
	}
	return b.Resize(ext, b.ReduceBy(expr.Add, b.Resize(ext, v, enough)), t)
}

// partialLanes is the type of the sums that each instruction makes.
var partialLanes = map[Instruction]expr.Type{
	AbsDiffSums: expr.I64, PairProducts: expr.I32, UnsignedDot: expr.I32, SignedDot: expr.I32,
	MixedDot: expr.I32, SmallMixedDot: expr.I32, SmallSignedDot: expr.I32, BytePairs: expr.I16,
}

// GetPartialZero returns empty sums for Partial, on operands of vf lanes of t.
func GetPartialZero(which Instruction, t expr.Type, vf VF) Value {
	sums := partialLanes[which]
	vf.Min = max(vf.Min*t.Bits, 128) / sums.Bits
	return Const(sums, vf, 0)
}

// addBytePairs returns the sums of x * y over each 2 lanes. A bias makes a signed x unsigned.
func (b *Builder) addBytePairs(x, y Value, isSigned bool) Value {
	if !isSigned {
		return b.PartialReduce(BytePairs, nil, x, y)
	}
	bias := ConstLike(x, (MaxSmallFactor+1)/2)
	return b.Sub(b.PartialReduce(BytePairs, nil, b.Add(x, bias), y), b.PartialReduce(BytePairs, nil, bias, y))
}

// PartialReduce adds to sums, which may be nil, what an instruction makes of groups of
// lanes of x and y. Only the total of the result has a meaning.
func (b *Builder) PartialReduce(which Instruction, sums, x, y Value) Value {
	if which == SmallMixedDot || which == SmallSignedDot {
		pairs := b.addBytePairs(x, y, which == SmallSignedDot)
		return b.PartialReduce(PairProducts, sums, pairs, ConstLike(pairs, 1))
	}
	t, vf := GetElementAndVF(x)
	accumulates := which != AbsDiffSums && which != PairProducts && which != BytePairs
	call := func(bits int, sums Value, args ...Value) Value {
		if which == MixedDot { // every version reads this form
			args = []Value{b.Reinterpret(args[0], expr.I32), b.Reinterpret(args[1], expr.I32)}
		}
		if accumulates {
			args = append([]Value{sums}, args...)
		}
		return b.Intrinsic(b.Target.GetIntrinsic(which, bits), sums.Type(), args...)
	}
	if bits := vf.Min * t.Bits; accumulates && bits >= 128 && bits <= b.Target.RegisterBits {
		return call(bits, sums, x, y)
	}
	partial := b.ApplyPerRegister(128, b.Target.RegisterBits, func(bits int, args []Value) Value {
		return call(bits, GetPartialZero(which, t, Fixed(bits/t.Bits)), args...)
	}, x, y)
	if sums == nil {
		return partial
	}
	return b.Add(sums, partial)
}
