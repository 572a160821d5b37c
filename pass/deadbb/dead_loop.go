package deadbb

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/transform"
	"llopt/pass"
)

// deleteDeadLoops deletes the loops that do nothing, such as one whose whole
// body was dead, and reports whether there were any.
//
//	for (i = 0; i < n; i++) { if (sizeof(T) == 3) work(i); }
func deleteDeadLoops(f *pass.Func, locals *transform.Locals) bool {
	finder := &deadLoopFinder{Func: f, locals: locals}
	exits := map[*cfg.Loop]*ir.Block{}
	covered := map[*cfg.Loop]bool{} // dead, or inside a dead loop
	for _, l := range f.CFG.Loops() {
		if covered[l] = covered[l.Parent]; !covered[l] {
			exits[l] = finder.findExitIfDead(l)
			covered[l] = exits[l] != nil
		}
	}
	changed := false
	for _, l := range f.CFG.Loops() {
		if exit := exits[l]; exit != nil {
			f.Remark(remark.Remark{Kind: remark.Passed, Name: "LoopRemoved", Message: "removed a loop that has no effect"},
				l.Header, f.LoopLocation(l.Latches[0].Term))
			bypass(f, l, exit)
			changed = true
		}
	}
	if changed {
		f.CFG.RemoveUnreachable()
	}
	return changed
}

// bypass empties l's header and leads it straight to exit, which leaves the other blocks unreachable.
func bypass(f *pass.Func, l *cfg.Loop, exit *ir.Block) {
	for _, phi := range cfg.Phis(exit) {
		x := getExitValue(l, phi)
		phi.Incs = append(slices.DeleteFunc(phi.Incs, exitsLoop(l)), &ir.Incoming{X: x, Pred: l.Header})
	}
	br := ir.NewBr(exit)
	f.CopyLocation(br, l.Header.Term)
	l.Header.Insts, l.Header.Term = nil, br
}

type deadLoopFinder struct {
	*pass.Func
	locals          *transform.Locals
	lastEffectBlock *ir.Block // what kept the last loop; asking it first spares searching a deep nest at every level
}

// findExitIfDead returns the one block that l leads to, if running l makes no difference there; else nil.
func (f *deadLoopFinder) findExitIfDead(l *cfg.Loop) *ir.Block {
	if l.Contains(f.lastEffectBlock) && !f.hasNoEffect(f.lastEffectBlock, l) {
		return nil
	}
	var exit *ir.Block
	for _, b := range l.Blocks {
		if !f.hasNoEffect(b, l) {
			f.lastEffectBlock = b
			return nil
		}
		for _, s := range cfg.Succs(b) {
			switch {
			case l.Contains(s):
				if f.CFG.Order(s) <= f.CFG.Order(b) && !f.mustTerminate(b, s) {
					return nil
				}
			case exit != nil && exit != s:
				return nil
			default:
				exit = s
			}
		}
	}
	if exit == nil || slices.ContainsFunc(cfg.Phis(exit), func(phi *ir.InstPhi) bool { return getExitValue(l, phi) == nil }) {
		return nil
	}
	return exit
}

// mustTerminate reports whether the cycle that this edge closes may be assumed to
// end. Without mustprogress, as in Rust or C's while (1), running for ever is
// behaviour to keep.
func (f *deadLoopFinder) mustTerminate(latch, header *ir.Block) bool {
	if _, ok := f.Attr("mustprogress"); ok {
		return true
	}
	_, ok := f.LoopProperty(latch.Term, "mustprogress")
	return ok && f.CFG.Dominates(header, latch)
}

// hasNoEffect reports whether nothing outside l depends on what b does.
func (f *deadLoopFinder) hasNoEffect(b *ir.Block, l *cfg.Loop) bool {
	switch b.Term.(type) {
	case *ir.TermBr, *ir.TermCondBr, *ir.TermSwitch:
	default:
		return false
	}
	outside := func(use cfg.Use) bool { return !l.Contains(use.Block) }
	for _, inst := range b.Insts {
		if cfg.HasSideEffects(f.Func.Func, inst) && !f.locals.IsConfined(inst, l) {
			return false
		}
	}
	for _, inst := range b.Insts {
		if def, ok := inst.(value.Value); ok && slices.ContainsFunc(f.CFG.Users(def), outside) {
			return false
		}
	}
	return true
}

// getExitValue returns the value that phi takes on every edge out of l, or nil if they differ.
func getExitValue(l *cfg.Loop, phi *ir.InstPhi) value.Value {
	var only value.Value
	for _, inc := range phi.Incs {
		if exitsLoop(l)(inc) {
			if only != nil && only != inc.X {
				return nil
			}
			only = inc.X
		}
	}
	return only
}

func exitsLoop(l *cfg.Loop) func(*ir.Incoming) bool {
	return func(inc *ir.Incoming) bool { return l.Contains(inc.Pred.(*ir.Block)) }
}
