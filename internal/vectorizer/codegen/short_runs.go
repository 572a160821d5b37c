package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/transform"
)

// The checks of computed tables need every register, and run only from hundreds of iterations on. A shorter run must not pay for them.
//
//	test ──▶ checks ──▶ vector loops ──▶ the original loop ──▶ exit
//	  └────▶ a copy of the original loop ─────────────────────▶ exit
//
// llc can then save the callee-saved registers after the test (shrink-wrapping), unless an outer loop holds that.

// isolateShortRuns runs after the plan is written, and before its blocks join the function.
func (w *planWriter) isolateShortRuns() {
	f, l, header, test := w.fn.f, w.Scalar, w.Scalar.Loop.Header, w.tripCountTest
	if !w.IsolatesShortRuns || test == nil {
		return
	}
	// llc then spills in the new code only, and hoists none of it out of an outer loop.
	f.SetWeights(test.Term, []uint32{2000, 1})
	// For a loop of one block, Exit names all that later code needs. The short runs may belong to another plan instead.
	if l.Loop.Parent != nil || len(l.Loop.Blocks) > 1 || l.Exit == nil || !l.OnEdge || len(l.Members()) > 1 || cfg.Succs(w.original)[0] != header {
		return
	}
	loop := transform.CloneLoop(f, l.Loop, "short.")
	copied := loop.GetBlock(header)
	for _, phi := range cfg.Phis(copied) {
		phi.Incs = slices.DeleteFunc(phi.Incs, func(incoming *ir.Incoming) bool { return incoming.Pred != copied && incoming.Pred != w.original })
	}
	for _, binding := range l.Exit.Values {
		copied.Insts = append(copied.Insts, w.fn.getRedefinition(binding.Value).Write(loop.Get(binding.Value)))
	}
	loop.AddExitEdges()
	cfg.Retarget(test.Term, w.original, copied)
	cfg.RenamePred(copied, w.original, test)
	w.b.Blocks = append(w.b.Blocks, copied)
}
