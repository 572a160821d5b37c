package irbuild

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/llfile"
)

// stackAlignment is that of the stack pointer on every target. More would make llc realign the frame.
const stackAlignment = 16

// AllocateDynamically returns memory on the stack, and a function that frees it, which each path must call.
// Unlike a buffer it is no part of the frame, so it does not add to each level of a recursion.
func (b *Builder) AllocateDynamically(bytes int64) (memory Value, free func()) {
	saved := b.Intrinsic("stacksave", llfile.Ptr)
	memory = b.add(&ir.InstAlloca{ElemType: types.NewArray(uint64(bytes), types.I8), Typ: llfile.Ptr, Align: stackAlignment})
	return memory, func() { b.Intrinsic("stackrestore", types.Void, saved) }
}

// AllocateBuffer returns memory on the stack.
func (b *Builder) AllocateBuffer(bytes int64) Value {
	return b.allocateNamedBuffer("vec.buffer", bytes)
}

func (b *Builder) allocateNamedBuffer(name string, bytes int64) Value {
	slot := b.NewVariable(name, types.NewArray(uint64(bytes), types.I8)).slot
	slot.Align = ir.Align(min(bytes, 16))
	return slot
}
