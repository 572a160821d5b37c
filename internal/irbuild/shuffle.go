package irbuild

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// LaneCount returns the number of lanes in this many vectors, as a 64-bit scalar.
func (b *Builder) LaneCount(vf VF, vectors int) Value {
	count := Index(int64(vf.Min * vectors))
	if !vf.IsScalable || vectors == 0 {
		return count
	}
	return b.Mul(b.Intrinsic("vscale", count.Type()), count)
}

// Splat returns vf lanes of the scalar x.
func (b *Builder) Splat(x Value, vf VF) Value {
	t, _ := GetElementAndVF(x)
	if vf == Scalar {
		return x
	}
	if bits, ok := llfile.FloatBits(x); ok {
		return Const(t, vf, int64(bits))
	}
	if c, ok := llfile.IntValue(x); ok {
		return Const(t, vf, c)
	}
	first := b.Insert(newPoison(Type(t, vf)), x, 0)
	return b.add(&ir.InstShuffleVector{X: first, Y: newPoison(first.Type()), Mask: constant.NewZeroInitializer(Type(expr.I32, vf)), Typ: Type(t, vf).(*types.VectorType)})
}

// StepVector returns the lane numbers of the vector numbered part, counted from the first.
func (b *Builder) StepVector(t expr.Type, vf VF, part int) Value {
	switch {
	case vf == Scalar:
		return Const(t, vf, int64(part))
	case !vf.IsScalable:
		return ConstVector(t, vf.Min, func(lane int) int64 { return int64(part*vf.Min + lane) })
	}
	steps := b.Cast(expr.Trunc, b.Intrinsic("stepvector", Type(expr.Int(max(t.Bits, 8)), vf)), t)
	if part == 0 {
		return steps
	}
	return b.Add(steps, b.Splat(b.Cast(expr.Trunc, b.LaneCount(vf, part), t), vf))
}

// Extract returns one lane.
func (b *Builder) Extract(v, lane Value) Value {
	t, vf := GetElementAndVF(v)
	if _, known := llfile.IntValue(lane); !known && t == expr.Bool && b.ShiftsMasks(vf) {
		return b.Cast(expr.Trunc, b.Binary(expr.LShr, b.MaskBits(v), lane), t)
	}
	return b.add(&ir.InstExtractElement{X: v, Index: lane, Typ: Type(t, Scalar)})
}

// ExtractLast returns the last lane.
func (b *Builder) ExtractLast(v Value) Value {
	_, vf := GetElementAndVF(v)
	if vf.IsScalable {
		return b.Extract(v, b.ByConst(expr.Sub, b.LaneCount(vf, 1), 1))
	}
	return b.Extract(v, Index(int64(vf.Min-1)))
}

// SplatLast returns the last lane in every lane.
func (b *Builder) SplatLast(v Value) Value {
	_, vf := GetElementAndVF(v)
	if vf.IsScalable {
		return b.Splat(b.ExtractLast(v), vf)
	}
	return b.Shuffle(v, nil, vf.Min, func(int) int { return vf.Min - 1 })
}

// Insert returns v with one lane replaced.
func (b *Builder) Insert(v, x Value, lane int) Value {
	return b.add(&ir.InstInsertElement{X: v, Elem: x, Index: Index(int64(lane)), Typ: v.Type().(*types.VectorType)})
}

// BuildVector returns a fixed vector of the scalars that at gives, asked in order. A nil scalar gives a poison lane.
func (b *Builder) BuildVector(t expr.Type, vf VF, at func(lane int) Value) Value {
	v := newPoison(Type(t, vf))
	for lane := range vf.Min {
		if x := at(lane); x != nil {
			v = b.Insert(v, x, lane)
		}
	}
	return v
}

// Shuffle returns count lanes, picked from those of x and then y. Both are
// fixed vectors, and y may be nil. A negative index gives a poison lane.
func (b *Builder) Shuffle(x, y Value, count int, from func(lane int) int) Value {
	t, vf := GetElementAndVF(x)
	if y == nil {
		y = newPoison(x.Type())
	}
	if b.Target.CyclesOnByteShuffles && t == expr.I8 && vf.Min*t.Bits%b.Target.RegisterBits == 0 && crosses128Bits(count, b.Target.RegisterBits/t.Bits, from) {
		x, y = b.hideArithmetic(x), b.hideArithmetic(y)
	}
	mask := ConstVector(expr.I32, count, func(lane int) int64 { return int64(from(lane)) }).(*constant.Vector)
	for lane := range mask.Elems {
		if from(lane) < 0 {
			mask.Elems[lane] = constant.NewPoison(Type(expr.I32, Scalar))
		}
	}
	return b.add(&ir.InstShuffleVector{X: x, Y: y, Mask: mask, Typ: Type(t, Fixed(count)).(*types.VectorType)})
}

// crosses128Bits reports whether a shuffle of bytes moves one to another 128 bits of a register. Extracting a part of a register is no shuffle to llc.
func crosses128Bits(count, registerBytes int, from func(lane int) int) bool {
	const groupBytes = 16
	isSlice, crosses := true, false
	for lane := range count {
		if index := from(lane); index >= 0 {
			isSlice = isSlice && index == from(0)+lane
			crosses = crosses || index%registerBytes/groupBytes != lane%registerBytes/groupBytes
		}
	}
	return crosses && (!isSlice || count >= registerBytes)
}

// hideArithmetic returns v, a whole number of registers, so that LLVM cannot see an operation in it.
//
// With AVX-512, LLVM 22 and 23 keep a shuffle of such an operation on bytes, where they would otherwise widen its lanes.
// They then split it into a permutation of 128 bits and one of 64 bits in turn, for ever (LLVM issue 224266).
func (b *Builder) hideArithmetic(v Value) Value {
	switch v := v.(type) {
	case constant.Constant:
		return v
	case *ir.InstLoad:
		if v.Align != 0 { // One from a Variable has no alignment. llc's patterns for interleaved loads need the others.
			return v
		}
	}
	return b.ApplyPerRegister(b.Target.RegisterBits, b.Target.RegisterBits, func(_ int, args []Value) Value {
		return b.Hide(b.Target.GetVectorConstraint(), args[0])
	}, v)
}

// ShuffleMany returns count lanes, picked from those of all the sources in a row.
func (b *Builder) ShuffleMany(sources []Value, count int, from func(lane int) int) Value {
	t, vf := GetElementAndVF(sources[0])
	if !b.Target.CanPermute(t.Bits) || count != vf.Min || len(sources) == 1 {
		return b.Shuffle(b.Concat(sources...), nil, count, from)
	}
	// Given the whole, llc would use its longer sequence for AVX2. So each shuffle
	// takes in one more source, and puts its lanes in their final positions.
	picked := b.Shuffle(sources[0], sources[1], count, func(lane int) int { return min(from(lane), 2*count-1) })
	for i := 2; i < len(sources); i++ {
		picked = b.Shuffle(picked, sources[i], count, func(lane int) int {
			if from(lane)/count == i {
				return count + from(lane)%count
			}
			return lane
		})
	}
	return picked
}

// Slice returns count lanes of a fixed vector from first on, with zeros past its end.
func (b *Builder) Slice(v Value, first, count int) Value {
	_, vf := GetElementAndVF(v)
	switch {
	case first == 0 && count == vf.Min:
		return v
	case first+count <= vf.Min:
		return b.Shuffle(v, nil, count, func(lane int) int { return first + lane })
	}
	return b.Shuffle(v, constant.NewZeroInitializer(v.Type()), count, func(lane int) int { return min(first+lane, vf.Min) })
}

// Concat joins fixed vectors of one width.
func (b *Builder) Concat(parts ...Value) Value {
	if len(parts) == 1 {
		return parts[0]
	}
	half := 1
	for 2*half < len(parts) {
		half *= 2
	}
	_, vf := GetElementAndVF(parts[0])
	low, high := b.Concat(parts[:half]...), b.Concat(parts[half:]...)
	if _, rest := GetElementAndVF(high); rest.Min < half*vf.Min {
		// Left undefined, since llc's patterns for interleaved stores expect that.
		mask := ConstVector(expr.I32, half*vf.Min, func(lane int) int64 { return int64(lane) }).(*constant.Vector)
		for lane := rest.Min; lane < len(mask.Elems); lane++ {
			mask.Elems[lane] = constant.NewUndef(Type(expr.I32, Scalar))
		}
		high = b.add(&ir.InstShuffleVector{X: high, Y: newPoison(high.Type()), Mask: mask, Typ: low.Type().(*types.VectorType)})
	}
	return b.Shuffle(low, high, len(parts)*vf.Min, func(lane int) int { return lane })
}

// Reverse returns the lanes in the opposite order. A nil mask stays nil.
func (b *Builder) Reverse(v Value) Value {
	if v == nil {
		return nil
	}
	_, vf := GetElementAndVF(v)
	if vf.IsScalable {
		return b.Intrinsic("vector.reverse", v.Type(), v)
	}
	return b.Shuffle(v, nil, vf.Min, func(lane int) int { return vf.Min - 1 - lane })
}

// ShiftsMasks reports whether Splice is cheap on conditions, which are then the bits of an integer.
func (b *Builder) ShiftsMasks(vf VF) bool {
	return b.Target.HasMaskRegisters && !vf.IsScalable && vf.Min >= 8
}

// Splice returns the last lane of before, followed by all but the last of v.
func (b *Builder) Splice(before, v Value) Value {
	t, vf := GetElementAndVF(v)
	if bits := expr.Int(vf.Min); t == expr.Bool && b.ShiftsMasks(vf) {
		return b.Reinterpret(b.Call("fshl", bits, b.Reinterpret(v, bits), b.Reinterpret(before, bits), Const(bits, Scalar, 1)), t)
	}
	if vf.IsScalable {
		return b.Intrinsic("vector.splice", v.Type(), before, v, Const(expr.I32, Scalar, -1))
	}
	return b.Shuffle(before, v, vf.Min, func(lane int) int { return vf.Min - 1 + lane })
}

// ApplyPerRegister applies an instruction that takes vectors of least to most bits to
// vectors of any size. Those that are too small are padded with zeros, so the
// result may have more lanes than their share.
func (b *Builder) ApplyPerRegister(least, most int, apply func(bits int, args []Value) Value, args ...Value) Value {
	t, vf := GetElementAndVF(args[0])
	bits := min(max(vf.Min*t.Bits, least), most)
	var results []Value
	for first, lanes := 0, bits/t.Bits; first < vf.Min; first += lanes {
		pieces := make([]Value, len(args))
		for i, arg := range args {
			pieces[i] = b.Slice(arg, first, lanes)
		}
		results = append(results, apply(bits, pieces))
	}
	return b.Concat(results...)
}

// ExtractField returns one field of a struct.
func (b *Builder) ExtractField(v Value, field int) Value {
	return b.add(&ir.InstExtractValue{X: v, Indices: []uint64{uint64(field)}, Typ: v.Type().(*types.StructType).Fields[field]})
}
