package aarch64

import (
	"github.com/llir/llvm/ir/types"

	"llopt/internal/irbuild"
	"llopt/internal/target/cpu"
	"llopt/internal/vectorizer/expr"
)

type value = irbuild.Value

// neon implements irbuild.Selector for vectors of a fixed width.
type neon struct {
	irbuild.Generic
	*cpu.Processor
}

func newSubtarget(p *cpu.Processor) *irbuild.Subtarget {
	fixed := &irbuild.Subtarget{
		Selector: neon{Processor: p}, RegisterBits: 128, PreferredBits: 128, RegisterCount: 32, RequiresAlignment: p.Has("strict-align"),
		FusesMulAdd: true, OrdersZeros: true, HasSaturatingConversion: true, ConvertsHalf: true, MayTagMemory: true,
		ReducesMaskPadding: p.LLVMVersion < 17,
	}
	if fixed.Fixed = fixed; !p.Has("sve") {
		return fixed
	}
	fixed.MinMaskedBits = 8 // llc masks a fixed vector with SVE's instructions
	scalable := *fixed
	scalable.Selector, scalable.IsScalable, scalable.HasMaskRegisters = sve{neon{Processor: p}}, true, true
	scalable.HasIntegerDivision, scalable.MinGatherBits = true, 8
	return &scalable
}

var neonIntrinsics = irbuild.IntrinsicTable{
	irbuild.UnsignedDot:  {{128, "dotprod", "aarch64.neon.udot.v4i32.v16i8"}},
	irbuild.SignedDot:    {{128, "dotprod", "aarch64.neon.sdot.v4i32.v16i8"}},
	irbuild.ShuffleBytes: {{128, "neon", "aarch64.neon.tbl1.v16i8"}},
	irbuild.AverageBytes: {{128, "neon", "aarch64.neon.urhadd.v16i8"}},
	irbuild.AverageWords: {{128, "neon", "aarch64.neon.urhadd.v8i16"}},
	irbuild.LookUp64:     {{128, "neon", "aarch64.neon.tbl4.v16i8"}},

	irbuild.CarrylessProducts: {{128, "aes", "aarch64.neon.pmull64"}},
}

func (n neon) GetIntrinsic(which irbuild.Instruction, bits int) string {
	return neonIntrinsics.Find(which, bits, n.Has)
}

func (n neon) MultiplyCarryless(b *irbuild.Builder, x, y value, lane int) value {
	product := b.Intrinsic(n.GetIntrinsic(irbuild.CarrylessProducts, 128), irbuild.Type(expr.I8, irbuild.Fixed(16)), b.ExtractLane(x, lane), b.ExtractLane(y, lane))
	return b.Reinterpret(product, expr.I64)
}

func (neon) GetVectorConstraint() string { return "w" }

func (neon) TrapsFloatExceptions(b *irbuild.Builder) value {
	const enabled = 1<<8 | 1<<9 | 1<<10 // IOE, DZE and OFE of FPCR
	return b.IsNonzero(b.ByConst(expr.And, b.Intrinsic("aarch64.get.fpcr", types.I64), enabled))
}
