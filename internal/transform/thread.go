package transform

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
)

// maxThreadedEntries bounds the phis that threading searches, to keep its time linear.
const maxThreadedEntries = 64

// threadConditions lets an edge that decides a condition skip the test of it.
// Unoptimized code writes `while (a && b)` so:
//
//	head: br i1 %a, label %rhs, label %join        head: br i1 %a, label %rhs, label %exit
//	rhs:  br label %join                      =>   rhs:  br label %join
//	join: %c = phi [false, %head], [%b, %rhs]      join: %c = phi [%b, %rhs]
//	      br i1 %c, label %body, label %exit             br i1 %c, label %body, label %exit
//
// It reports whether anything changed, and may leave trivial phis.
func threadConditions(g *cfg.Graph) bool {
	changed := false
	for _, b := range g.RPO() {
		if br, ok := b.Term.(*ir.TermCondBr); ok {
			t := threader{g: g, test: b, branch: br}
			changed = t.thread(b, br.Cond) || changed
		}
	}
	if changed {
		g.RemoveUnreachable()
	}
	return changed
}

// threader works from the analyses as they were before any edge moved. That is
// sound: it asks them only about loops, which threading neither makes nor breaks,
// and about the uses of phis, to which it adds only values that a phi already uses.
type threader struct {
	g      *cfg.Graph
	test   *ir.Block
	branch *ir.TermCondBr
}

// thread moves the edges into b that make cond constant, if b does nothing but
// merge cond on the way to the test. Nested operators give a tree of such blocks.
func (t threader) thread(b *ir.Block, cond value.Value) (changed bool) {
	phi, ok := cond.(*ir.InstPhi)
	if !ok || len(b.Insts) != 1 || b.Insts[0] != ir.Instruction(phi) || len(t.g.Users(phi)) != 1 {
		return false
	}
	if l := t.g.LoopOf(b); l != nil && l.Header == b { // a way round the header would be a second entry
		return false
	}
	phi.Incs = slices.DeleteFunc(phi.Incs, func(inc *ir.Incoming) bool {
		pred := inc.Pred.(*ir.Block)
		if edge := fold.Successor(t.branch, inc.X); edge >= 0 {
			moved := t.move(pred, b, cfg.Succs(t.test)[edge])
			changed = changed || moved
			return moved
		}
		if _, ok := pred.Term.(*ir.TermBr); ok && t.g.Order(pred) < t.g.Order(b) {
			changed = t.thread(pred, inc.X) || changed
		}
		return false
	})
	return changed
}

// move points pred's edge to from at to, if it can.
func (t threader) move(pred, from, to *ir.Block) bool {
	switch br := pred.Term.(type) {
	case *ir.TermBr:
	case *ir.TermCondBr:
		// Two edges from one block cannot give a phi two values.
		if br.TargetTrue == br.TargetFalse || slices.Contains(cfg.Succs(pred), to) {
			return false
		}
	default:
		return false
	}
	if t.g.Order(to) <= t.g.Order(t.test) { // the loop would gain a latch without its metadata
		return false
	}
	phis := cfg.Phis(to)
	if len(phis) > 0 && len(phis[0].Incs) > maxThreadedEntries {
		return false
	}
	for _, phi := range phis {
		phi.Incs = append(phi.Incs, &ir.Incoming{X: cfg.Incoming(phi, t.test), Pred: pred})
	}
	cfg.Retarget(pred.Term, from, to)
	return true
}
