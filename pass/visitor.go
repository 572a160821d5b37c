package pass

import (
	"iter"
	"slices"

	"llopt/internal/analysis/cfg"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// A Visitor is shown a function, then each of its loops, then each block and its code in the order of the text.
type Visitor interface {
	VisitFunc() (enter bool)
	VisitBlock(b *ir.Block) (enter bool)
	VisitInst(b *ir.Block, inst ir.Instruction)
	VisitTerm(b *ir.Block, term ir.Terminator)
	// LeaveFunc ends a function that was entered. Edits to the control flow belong here.
	LeaveFunc()
}

// A LoopVisitor is a Visitor that is shown the loops. They are not computed for any other.
type LoopVisitor interface {
	VisitLoop(loop *cfg.Loop)
}

// Walk shows f to v. The visitor may edit as it goes: it meets the blocks that the function had after
// VisitFunc, and the instructions that each block had on entry.
func (f *Func) Walk(v Visitor) {
	if !v.VisitFunc() {
		return
	}
	if loopVisitor, ok := v.(LoopVisitor); ok {
		for _, loop := range f.CFG.Loops() {
			loopVisitor.VisitLoop(loop)
		}
	}
	var insts []ir.Instruction
	for _, b := range slices.Clone(f.IR.Blocks) {
		if !v.VisitBlock(b) {
			continue
		}
		insts = append(insts[:0], b.Insts...)
		for _, inst := range insts {
			v.VisitInst(b, inst)
		}
		v.VisitTerm(b, b.Term)
	}
	v.LeaveFunc()
}

// BaseVisitor enters everything and does nothing. Embed it, and define the methods that matter.
type BaseVisitor struct{}

// VisitFunc enters the function.
func (BaseVisitor) VisitFunc() bool { return true }

// LeaveFunc does nothing.
func (BaseVisitor) LeaveFunc() {}

// VisitBlock enters the block.
func (BaseVisitor) VisitBlock(*ir.Block) bool { return true }

// VisitInst does nothing.
func (BaseVisitor) VisitInst(*ir.Block, ir.Instruction) {}

// VisitTerm does nothing.
func (BaseVisitor) VisitTerm(*ir.Block, ir.Terminator) {}

// Each yields the instructions or terminators of type T, with their blocks. The loop's body must not
// add or remove any; Walk allows that.
func (f *Func) Each[T value.User]() iter.Seq2[*ir.Block, T] {
	return func(yield func(*ir.Block, T) bool) {
		for _, b := range f.IR.Blocks {
			for _, inst := range b.Insts {
				if match, ok := any(inst).(T); ok && !yield(b, match) {
					return
				}
			}
			if match, ok := any(b.Term).(T); ok && !yield(b, match) {
				return
			}
		}
	}
}
