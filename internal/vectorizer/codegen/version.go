package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A Version is new code that runs instead of a whole nest, once it has passed its own checks.
type Version struct {
	Builder  *irbuild.Builder
	fn       *Function
	from     *ir.Block
	original *ir.Block
	latch    ir.Terminator
}

// NewVersion sends the one edge that enters loop to a new block.
func (fn *Function) NewVersion(g *cfg.Graph, loop *cfg.Loop, target *irbuild.Subtarget) *Version {
	v := &Version{fn: fn, from: g.ListEntries(loop)[0], original: ir.NewBlock("nest.original"), latch: loop.Latches[0].Term}
	v.Builder = &irbuild.Builder{Function: fn.out, Target: target, Source: v.latch}
	fn.allowVectorWidth(target)
	fn.out.Blocks = nil
	v.Builder.Block = v.Builder.NewBlock("nest.check")
	cfg.Retarget(v.from.Term, loop.Header, v.Builder.Block)
	v.original.Term = &ir.TermBr{Target: loop.Header}
	cfg.RenamePred(loop.Header, v.from, v.original)
	return v
}

// Require goes to the original nest unless cond holds. A nil cond always does.
func (v *Version) Require(cond irbuild.Value) {
	if cond != nil {
		v.Builder.BranchIf(v.Builder.Not(cond), v.original, "nest.check")
	}
}

// WriteLatch ends a new loop, and goes on in exit. If isFinal is set, neither llopt nor LLVM transforms the loop again.
func (v *Version) WriteLatch(repeats irbuild.Value, header, exit *ir.Block, isFinal bool) {
	properties := []llfile.LoopProperty{newProperty(Restructured)}
	if isFinal {
		properties = listFinalProperties(Done)
	}
	v.Builder.Branch(repeats, header, exit)
	v.fn.f.SetLoopProperties(v.Builder.Block.Term, v.latch, properties...)
	v.Builder.Block = exit
}

// Finish jumps to exit, with the values that evaluate gives for its phis and for the other live-outs of the nest.
func (v *Version) Finish(exit *ir.Block, phis, liveOuts []ifconvert.Binding, evaluate func(*expr.Node) irbuild.Value) {
	b := v.Builder
	for _, binding := range liveOuts {
		b.Set(v.fn.getRedefinition(binding.Value), evaluate(binding.Node))
	}
	for _, binding := range phis {
		phi := binding.Value.(*ir.InstPhi)
		phi.Incs = append(phi.Incs, &ir.Incoming{X: evaluate(binding.Node), Pred: b.Block})
	}
	b.Jump(exit)
	// The original nest now runs only if it is small, or its arrays overlap. More checks would not pay.
	v.fn.f.SetLoopProperties(v.latch, v.latch, newProperty(Done))
	v.fn.after[v.from] = slices.Concat(v.fn.after[v.from], b.Blocks, []*ir.Block{v.original})
}
