package irbuild

import (
	"llopt/internal/vectorizer/expr"
)

// MaskBits returns a fixed mask as an integer of at least 64 bits, lane 0 lowest.
func (b *Builder) MaskBits(mask Value) Value {
	_, vf := GetElementAndVF(mask)
	bits := b.Cast(expr.ZExt, b.Reinterpret(mask, expr.Int(vf.Min)), expr.I64)
	if b.Target.ReducesMaskPadding { // llc would turn a comparison of the bits with 0 into a reduction
		return b.Hide("r", bits)
	}
	return bits
}

// AnyLane returns whether some lane of the masks is set.
func (b *Builder) AnyLane(masks ...Value) Value {
	mask := b.CombinePairwise(masks, func(x, y Value) Value { return b.Binary(expr.Or, x, y) })
	if _, vf := GetElementAndVF(mask); vf == Scalar {
		return mask
	}
	return b.Target.AnyLane(b, mask)
}

// AnyLane is a reduction.
func (Generic) AnyLane(b *Builder, mask Value) Value {
	return b.ReduceBy(expr.Or, mask)
}

// AnyDefinedLane is AnyLane.
func (Generic) AnyDefinedLane(b *Builder, mask Value) Value { return b.AnyLane(mask) }

// FindFirstLane counts trailing zeros.
func (Generic) FindFirstLane(b *Builder, mask Value) Value {
	bits := b.MaskBits(mask)
	if _, vf := GetElementAndVF(mask); vf.Min < 64 {
		bits = b.ByConst(expr.Or, bits, 1<<vf.Min)
	}
	return b.Call("cttz", expr.I64, bits)
}

// CountActiveLanes counts bits.
func (Generic) CountActiveLanes(b *Builder, mask Value) Value {
	return b.Call("ctpop", expr.I64, b.MaskBits(mask))
}

// FindFirstLaneBetween returns the first set lane of a fixed mask from start on, or else end. No other
// lane has a part in the result, since it may come from memory that Valgrind takes for undefined.
func (b *Builder) FindFirstLaneBetween(mask, start, end Value) Value {
	_, vf := GetElementAndVF(mask)
	bits := b.Binary(expr.Or, b.MaskBits(mask), b.Not(b.getLowBits(end, vf.Min)))
	return b.Call("cttz", expr.I64, b.Binary(expr.And, bits, b.Binary(expr.Shl, Index(-1), start)))
}

// FindLastLane returns the number of the last lane that is set in a fixed mask, or -1.
func (b *Builder) FindLastLane(mask Value) Value {
	return b.Sub(Index(63), b.Call("ctlz", expr.I64, b.MaskBits(mask)))
}

// ActiveLaneMask returns the mask of the lanes for which first + lane is below limit.
func (b *Builder) ActiveLaneMask(vf VF, first, limit Value) Value {
	return b.Intrinsic("get.active.lane.mask", Type(expr.Bool, vf), first, limit)
}

// PrefixMasks returns masks for several vectors in a row, with the first count lanes
// set. count is at most the number of lanes. The masks will select between
// elements of about laneBits.
func (b *Builder) PrefixMasks(vf VF, parts int, count Value, laneBits int) []Value {
	masks := make([]Value, parts)
	lanes := vf.Min * parts
	var whole Value
	for part := range masks {
		switch {
		case vf.IsScalable:
			masks[part] = b.ActiveLaneMask(vf, b.LaneCount(vf, part), count)
		case lanes > 64 && parts > 1:
			own := b.Binary(expr.UMin, b.Call("usub.sat", expr.I64, count, b.LaneCount(vf, part)), b.LaneCount(vf, 1))
			masks[part] = b.PrefixMasks(vf, 1, own, laneBits)[0]
		case b.Target.HasMaskRegisters && lanes <= 64:
			if whole == nil {
				whole = b.getLowBits(count, lanes)
			}
			own := b.Cast(expr.Trunc, b.ByConst(expr.LShr, whole, int64(part*vf.Min)), expr.Int(vf.Min))
			masks[part] = b.Reinterpret(own, expr.Bool)
		default:
			t := expr.Int(laneBits)
			if int64(lanes) > t.Max() {
				t = expr.I16
			}
			if whole == nil {
				whole = b.Splat(b.Cast(expr.Trunc, count, t), vf)
			}
			masks[part] = b.Binary(expr.SLt, b.StepVector(t, vf, part), whole)
		}
	}
	return masks
}

// getLowBits returns an integer with its low count bits set, where count is at most most.
func (b *Builder) getLowBits(count Value, most int) Value {
	if name := b.Target.GetIntrinsic(ClearHighBits, 64); name != "" {
		return b.Intrinsic(name, count.Type(), Index(-1), count)
	}
	bits := b.Not(b.Binary(expr.Shl, Index(-1), count))
	if most < 64 {
		return bits
	}
	return b.Select(b.ByConst(expr.ULt, count, 64), bits, Index(-1))
}
