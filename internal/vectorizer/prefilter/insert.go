package prefilter

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/transform"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/vplan"
)

// Property marks a loop that has a prefilter, and the loop around the two.
const Property = "llopt.prefiltered"

// Between two searches the original loop runs a number of iterations: the interval. That grows while searches
// stop too soon to repay their overhead, so that dense candidates cause few of them.
const (
	firstInterval, maxInterval = 16, 1 << 14
	intervalGrowth             = 4
	// retryInterval is added when the search cannot run, which is mostly because few iterations are left.
	retryInterval = 64
)

// Insert wraps the loop in another, on whose back edge the search will stand, and binds the region of its plan to that edge.
// A search that skips fewer than breakEven iterations counts as a loss.
//
//	entry ─▶ outer ─▶ header ─▶ … ─▶ latch ─▶ search ─▶ resume ─┐
//	           ▲         ▲─────────────┘ until the interval ends │
//	           └─────────────────────────────────────────────────┘
//
// The returned function must run once the plan is written, and before it is committed.
func (f *Filter) Insert(plan *vplan.Plan, breakEven int64) (finish func()) {
	fn, graph, region := f.source.Func, f.source.CFG, plan.Scalar.Region
	if !transform.IsSimplified(graph, graph.LoopOf(f.header)) {
		transform.SimplifyLoops(fn, graph, func(loop *cfg.Loop) bool { return loop.Header == f.header })
	}
	loop := graph.LoopOf(f.header)
	entry, latch := graph.ListEntries(loop)[0], loop.Latches[0]
	w := &wrapper{Filter: f, latch: latch, b: &irbuild.Builder{Function: irbuild.NewFunction(fn), Target: plan.Target, Source: latch.Term}}
	b := w.b
	w.outer, w.next, w.search = b.NewBlock("prefilter.outer"), b.NewBlock("prefilter.next"), b.NewBlock("prefilter.search")
	resume := b.NewBlock("prefilter.resume")
	cfg.Retarget(entry.Term, f.header, w.outer)

	// carry returns the phis of a value in outer and in resume.
	carry := func(first, unsearched value.Value) (current, resumed *ir.InstPhi) {
		resumed = addPhi(resume, &ir.Incoming{X: unsearched, Pred: w.search})
		return addPhi(w.outer, &ir.Incoming{X: first, Pred: entry}, &ir.Incoming{X: resumed, Pred: resume}), resumed
	}
	g, starts := region.Graph, map[*expr.Node]*expr.Node{}
	for i, s := range f.states {
		current, resumed := carry(cfg.Incoming(s.phi, entry), s.next)
		s.next.Incs = slices.DeleteFunc(s.phi.Incs, func(inc *ir.Incoming) bool { return inc.Pred != latch })
		s.phi.Incs = []*ir.Incoming{{X: current, Pred: w.outer}, {X: s.next.Incs[0].X, Pred: latch}}
		t, _ := expr.TypeOf(s.phi.Type())
		w.next.Insts, region.Resume[i].Value, starts[g.LiveIn(t, s.next)] = append(w.next.Insts, s.next), resumed, g.LiveIn(t, current)
	}
	start := irbuild.Const(expr.I32, irbuild.Scalar, firstInterval)
	interval, nextInterval := carry(start, start)
	region.Resume = append(region.Resume, ifconvert.Binding{Value: nextInterval, Node: adaptInterval(g, interval, breakEven)})
	if b.Block = w.outer; f.bound != nil {
		first := codegen.NewPreheader(b).Evaluate(g.Replacer(starts)(g.At(f.bound.index, 0, g.Index(0))))
		w.endIntervalAt(f.bound.writeNearLimit(b, first, interval, f.bound.getStep(g), breakEven+int64(plan.MinTripCount)))
	} else {
		w.countInterval(interval)
	}
	b.Block = w.outer
	b.Jump(f.header)
	b.Block, w.search.Insts = w.search, f.setup
	nextInterval.Incs[0].X = b.ByConst(expr.UMin, b.ByConst(expr.Add, b.ByConst(expr.Mul, interval, intervalGrowth), retryInterval), maxInterval)
	b.Jump(resume)
	if b.Block = resume; f.source.CheckCalls(loop) != nil {
		b.LeaveVectorCode()
	}
	b.Jump(w.outer)

	f.placeBlocks(w.outer, latch, w.next, w.search, resume)
	region.From, region.Loop = w.search, cfg.NewRegion([]*ir.Block{resume})
	region.Loop.Latches = []*ir.Block{resume}
	return func() {
		for _, closing := range []*ir.Block{w.latch, resume} {
			fn.SetLoopProperties(closing.Term, latch.Term, llfile.LoopProperty{Name: Property, Value: constant.NewInt(types.I32, 1)})
		}
	}
}

// A wrapper writes the blocks around a loop. next follows the loop's original latch, and starts with the next values of its phis.
type wrapper struct {
	*Filter
	b                          *irbuild.Builder
	outer, latch, next, search *ir.Block
}

// endIntervalAt makes the latch test limit, and next the loop's own limit.
func (w *wrapper) endIntervalAt(limit value.Value) {
	branch := w.latch.Term.(*ir.TermCondBr)
	w.b.Block = w.next
	w.b.Branch(branch.Cond, cfg.Succs(w.latch)[0], cfg.Succs(w.latch)[1])
	for _, exit := range cfg.Succs(w.latch) {
		if exit != w.header {
			cfg.Retarget(branch, exit, w.next)
			cfg.RenamePred(exit, w.latch, w.next)
		}
	}
	cfg.Retarget(w.next.Term, w.header, w.search)
	w.b.Block = w.latch
	branch.Cond = w.bound.writeTest(w.b, limit)
}

// countInterval makes next the latch, which counts down from interval.
func (w *wrapper) countInterval(interval value.Value) {
	cfg.Retarget(w.latch.Term, w.header, w.next)
	for _, s := range w.states {
		s.phi.Incs = []*ir.Incoming{s.phi.Incs[0], {X: s.next, Pred: w.next}}
	}
	countdown := addPhi(w.header, &ir.Incoming{X: interval, Pred: w.outer})
	w.b.Block, w.latch = w.next, w.next
	remaining := w.b.ByConst(expr.Add, countdown, -1)
	countdown.Incs = append(countdown.Incs, &ir.Incoming{X: remaining, Pred: w.next})
	w.b.Branch(w.b.IsNonzero(remaining), w.header, w.search)
}

// adaptInterval returns the interval after a search that has skipped Iter iterations. 1 runs just the candidate.
func adaptInterval(g *expr.Graph, interval value.Value, breakEven int64) *expr.Node {
	old := g.LiveIn(expr.I32, interval)
	skipped := g.Cast(expr.Trunc, g.ByConst(expr.UMin, g.Iter(0), maxInterval), expr.I32)
	longer := g.ByConst(expr.UMin, g.ByConst(expr.Mul, old, intervalGrowth), maxInterval)
	shorter := g.ByConst(expr.SMax, g.Sub(g.ByConst(expr.LShr, old, 1), g.Plus(skipped, -breakEven)), 1)
	return g.Select(g.ByConst(expr.ULt, skipped, breakEven), longer, shorter)
}

// addPhi puts a new phi at the top of b.
func addPhi(b *ir.Block, incoming ...*ir.Incoming) *ir.InstPhi {
	phi := &ir.InstPhi{Incs: incoming, Typ: incoming[0].X.Type()}
	b.Insts = slices.Insert(b.Insts, len(cfg.Phis(b)), ir.Instruction(phi))
	return phi
}

// placeBlocks adds outer before the header, and the rest after latch.
func (f *Filter) placeBlocks(outer, latch *ir.Block, rest ...*ir.Block) {
	body := f.source.CFG.Body()
	body.Blocks = slices.Insert(body.Blocks, slices.Index(body.Blocks, f.header), outer)
	body.Blocks = slices.Insert(body.Blocks, slices.Index(body.Blocks, latch)+1, rest...)
	for _, b := range append(rest, outer) {
		b.Parent = body
	}
	f.source.CFG.Invalidate()
}
