package x86

import (
	"github.com/llir/llvm/ir/types"

	"llopt/internal/irbuild"
)

const clearIntrinsic = "x86.avx.vzeroupper"

// ClearsUpperBits reports whether the intrinsic is vzeroupper.
func (*selector) ClearsUpperBits(intrinsic string) bool { return intrinsic == clearIntrinsic }

// ClearUpperBits writes vzeroupper, if vectors may be wider than 128 bits.
func (*selector) ClearUpperBits(b *irbuild.Builder) {
	if b.Target.RegisterBits > 128 {
		b.Intrinsic(clearIntrinsic, types.Void)
	}
}
