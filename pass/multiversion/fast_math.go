package multiversion

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/expr"
	"llopt/pass"
)

// With these flags LLVM would round differently in each version. llopt's passes use them, in one order for all
// versions, and then every version loses them.
const unstableFlags = llfile.Reassoc | llfile.NSZ | llfile.ARcp

func dropUnstableFlags(f *pass.Func) {
	for _, inst := range f.Each[ir.Instruction]() {
		if flags := f.Flags(inst); flags&unstableFlags != 0 {
			f.SetFlags(inst, flags&^unstableFlags)
		}
	}
	if f.HasAttr("no-signed-zeros-fp-math") {
		f.SetAttr("no-signed-zeros-fp-math", "false")
	}
}

// isInDeepNest reports whether b may be in a matrix product. To reorder that gains more than a version, and has no fixed order of floats.
func isInDeepNest(f *pass.Func, b *ir.Block) bool {
	loop := f.CFG.LoopOf(b)
	return loop != nil && loop.Parent != nil && loop.Parent.Parent != nil
}

// needsUnstableFlags reports whether LLVM may make use of them in a loop that llopt has left to it: for a reduction, or for a long sum in one iteration.
func needsUnstableFlags(f *pass.Func) bool {
	const minPackedCount = 8
	return slices.ContainsFunc(f.CFG.Loops(), func(loop *cfg.Loop) bool {
		if _, isVectorized := f.LoopProperty(loop.Latches[0].Term, codegen.Done); isVectorized || len(loop.Children) > 0 {
			return false
		}
		count := 0
		for _, b := range loop.Blocks {
			for _, inst := range b.Insts {
				if f.Flags(inst)&unstableFlags != 0 {
					count++
				}
			}
		}
		carriesFloat := slices.ContainsFunc(cfg.Phis(loop.Header), func(phi *ir.InstPhi) bool {
			t, isScalar := expr.TypeOf(phi.Type())
			return !isScalar || t.IsFloat()
		})
		return count >= minPackedCount || count > 0 && carriesFloat
	})
}
