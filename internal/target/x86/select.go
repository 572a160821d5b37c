package x86

import (
	"fmt"

	"github.com/llir/llvm/ir/types"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

type value = irbuild.Value

// AnyLane tests the mask as an integer, which gives pmovmskb or kortest.
func (x *selector) AnyLane(b *irbuild.Builder, mask value) value {
	if _, vf := irbuild.GetElementAndVF(mask); vf.Min <= 64 {
		return b.IsNonzero(b.Reinterpret(mask, expr.Int(vf.Min)))
	}
	return x.Generic.AnyLane(b, mask)
}

// AnyDefinedLane hides the integer: Valgrind follows its bits exactly, but not those of the vector tests that llc would select.
func (*selector) AnyDefinedLane(b *irbuild.Builder, mask value) value {
	return b.IsNonzero(b.Hide("r", b.MaskBits(mask)))
}

// Increment saturates. LLVM would otherwise subtract the expanded mask, and on Intel each expansion waits for its register's old value.
func (x *selector) Increment(b *irbuild.Builder, v value) value {
	if t, _ := irbuild.GetElementAndVF(v); t.Bits <= 16 {
		return b.Binary(expr.UAddSat, v, irbuild.ConstLike(v, 1))
	}
	return x.Generic.Increment(b, v)
}

// FillRegister repeats the lanes behind empty assembly, or llc would drop the repetition as unused.
func (*selector) FillRegister(b *irbuild.Builder, v value) value {
	t, vf := irbuild.GetElementAndVF(v)
	return b.Hide("x", b.Shuffle(v, nil, 128/t.Bits, func(lane int) int { return lane % vf.Min }))
}

func (*selector) TrapsFloatExceptions(b *irbuild.Builder) value {
	const masked = 1<<7 | 1<<9 | 1<<10 // IM, ZM and OM of MXCSR
	slot := b.AllocateBuffer(4)
	b.Intrinsic("x86.sse.stmxcsr", types.Void, slot)
	control := b.Load(expr.I32, irbuild.Scalar, irbuild.Memory{Pointer: slot, Align: 4}, nil)
	return b.Not(b.ByConst(expr.Eq, b.ByConst(expr.And, control, masked), masked))
}

func (x *selector) MultiplyCarryless(b *irbuild.Builder, left, right value, lane int) value {
	_, vf := irbuild.GetElementAndVF(left)
	lanes := irbuild.Const(expr.I8, irbuild.Scalar, int64(lane<<4|lane))
	return b.Intrinsic(x.GetIntrinsic(irbuild.CarrylessProducts, 64*vf.Min), left.Type(), left, right, lanes)
}

func (x *selector) hasCompressInstruction(laneCount, laneBits int) bool {
	bits := laneCount * laneBits
	return x.level == avx512 && bits >= 128 && bits <= x.registerBits && (laneBits >= 32 || x.Has("avx512vbmi2"))
}

func (x *selector) ChooseCompression(laneCount, laneBits int) irbuild.Compression {
	switch bits := laneCount * laneBits; {
	case x.hasCompressInstruction(laneCount, laneBits):
		return irbuild.CompressInRegister
	case x.level < avx2:
	case x.level == avx2 && bits == 256 && x.registerBits == 256 && laneBits >= 32:
		return irbuild.CompressInRegister
	case laneBits <= 16 && bits >= 128:
		return irbuild.CompressByWords
	}
	return irbuild.NoCompression
}

func (x *selector) Compress(b *irbuild.Builder, v, mask value) value {
	t, vf := irbuild.GetElementAndVF(v)
	if x.hasCompressInstruction(vf.Min, t.Bits) {
		// Filling from the source itself avoids a false dependence on Zen.
		return b.Intrinsic(fmt.Sprintf("x86.avx512.mask.compress.v%di%d", vf.Min, t.Bits), v.Type(), v, v, mask)
	}
	if t.Bits == 64 { // Each lane is two words.
		mask = b.ByConst(expr.SLt, b.Reinterpret(b.Cast(expr.SExt, mask, expr.I64), expr.I32), 0)
	}
	indices := b.LoadSetBitPositions(b.MaskBits(mask))
	words := b.Reinterpret(v, expr.I32)
	return b.Intrinsic(x.GetIntrinsic(irbuild.PermuteWords, 256), words.Type(), words, b.Cast(expr.ZExt, b.Reinterpret(indices, expr.I8), expr.I32))
}
