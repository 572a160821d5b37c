package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/transform"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/vplan"
)

// A Trial is code for the cost model to read. It is no part of any function, so writing it leaves no trace.
type Trial struct {
	Func *llfile.Func
	CFG  *cfg.Graph
	Loop *cfg.Loop // nil for checks
	// TripCounts gives the mean of some inner loops, by header.
	TripCounts map[*ir.Block]float64
}

// WriteTrial writes one vector loop of a plan, with the code before and after it.
func WriteTrial(p *vplan.Plan, loop vplan.Loop) Trial {
	w := newTrialWriter(p)
	w.declareState()
	loop.Repeats = true
	limit := w.b.Hide("r", irbuild.Index(0))
	l := &loopWriter{planWriter: w, Loop: loop, limit: limit, mapped: limit, complete: w.resume}
	l.write()
	// The results must have a use.
	for _, c := range p.Scalar.Carried {
		w.b.Store(w.b.Get(w.state[c.Phi]), irbuild.Memory{Pointer: constant.NewNull(llfile.Ptr)}, nil)
	}
	trial := w.finishTrial()
	trial.Loop = trial.CFG.LoopOf(l.header)
	return trial
}

// WriteTrialChecks writes the run-time checks that a plan with these preconditions makes before its loops.
func WriteTrialChecks(p *vplan.Plan, widest vplan.Loop, preconditions []*expr.Node) Trial {
	w := newTrialWriter(p)
	w.declareState()
	for _, n := range []*expr.Node{p.Graph.All(preconditions...), w.getOverlapCondition(widest, false)} {
		w.b.BranchIfUnlikely(w.preheader.Evaluate(p.Graph.Not(n)), w.original, "vec.ph")
	}
	if p.ChecksFloatTraps() {
		w.b.BranchIfUnlikely(w.b.TrapsFloatExceptions(), w.original, "vec.ph")
	}
	return w.finishTrial()
}

func newTrialWriter(p *vplan.Plan) *planWriter {
	w := NewFunction(p.Legality.Func.NewScratch(), &ir.Func{}).newPlanWriter(p)
	w.b.Block, w.original = w.b.NewBlock("vec.check"), ir.NewBlock("scalar.ph")
	w.preheader = NewPreheader(w.b)
	return w
}

func (w *planWriter) finishTrial() Trial {
	fn := w.fn
	fn.body.Blocks = slices.Concat(fn.out.Blocks, []*ir.Block{w.original, w.resume})
	w.b.Block.Term, w.original.Term, w.resume.Term = &ir.TermRet{}, &ir.TermRet{}, &ir.TermRet{}
	return fn.finishTrial()
}

// finishTrial brings the blocks into SSA form, as Commit would.
func (fn *Function) finishTrial() Trial {
	fn.body.Blocks[0].Insts = slices.Concat(fn.out.Allocas, fn.body.Blocks[0].Insts)
	g := cfg.New(fn.f, fn.body)
	transform.PromoteAllocas(fn.f, g)
	g.RemoveDeadInsts()
	return Trial{Func: fn.f, CFG: g, TripCounts: fn.out.TripCounts}
}
