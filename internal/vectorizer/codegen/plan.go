package codegen

import (
	"cmp"
	"maps"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

type values = []irbuild.Value

// A planWriter writes one plan:
//
//	checks ──▶ [ page ──▶ main loop ──▶ epilogues ] ──▶ exit
//	   │           └──────────┴────────────┴──────────▶ resume the original loop
//	   └──▶ the original code, from its start
//
// Between loops, all state is scalar: index, and a variable for each phi.
type planWriter struct {
	*vplan.Plan
	fn *Function
	b  *irbuild.Builder
	// preheader evaluates invariants, in the latest block that comes before all the rest.
	preheader *Preheader

	index    irbuild.Variable // the number of iterations done
	state    map[*expr.Node]irbuild.Variable
	original *ir.Block // goes to the original code's start
	resume   *ir.Block // an exit is taken in the iteration numbered index
	// tripCountTest, unless it is nil, goes to original if there are too few iterations.
	tripCountTest *ir.Block
	// The live-outs of each inner loop, in the scalar and the widened graph.
	scalarLiveOuts, vectorLiveOuts map[*expr.Node][]*expr.Node
}

func (fn *Function) newPlanWriter(p *vplan.Plan) *planWriter {
	w := &planWriter{
		Plan: p, fn: fn, state: map[*expr.Node]irbuild.Variable{},
		scalarLiveOuts: map[*expr.Node][]*expr.Node{}, vectorLiveOuts: map[*expr.Node][]*expr.Node{},
	}
	w.b = &irbuild.Builder{Function: fn.out, Target: p.Target, Source: w.getLatch()}
	for _, n := range expr.Find(expr.LiveOut, p.Scalar.Roots()...) {
		w.scalarLiveOuts[n.Args[0]] = append(w.scalarLiveOuts[n.Args[0]], n)
	}
	p.Walk(func(n *expr.Node) {
		if n.Op == expr.LiveOut {
			w.vectorLiveOuts[n.Args[0]] = append(w.vectorLiveOuts[n.Args[0]], n)
		}
	})
	return w
}

// maxShortTripCount is the most iterations that gain nothing from unrolling.
const maxShortTripCount = 32

// AddPlan writes a plan beside the code that it replaces.
func (fn *Function) AddPlan(p *vplan.Plan) {
	w := fn.newPlanWriter(p)
	fn.allowVectorWidth(p.Target)
	fn.out.Blocks, fn.alwaysLive = nil, append(fn.alwaysLive, p.Scalar.Locals...)

	w.redirectEntry()
	original := w.original
	w.skipEmptySearch()
	w.writeChecks()
	w.writePeeledIterations()
	w.writeIterations()
	w.writeExits()
	for _, member := range p.Scalar.Members() {
		latch := member.Latches[0].Term
		properties := []llfile.LoopProperty{newProperty("isvectorized"), newProperty(Done)}
		if p.KeepsLLVMLoops && len(p.Scalar.VectorLoops) == 0 {
			properties = properties[1:]
		}
		// The original loop is left with short runs and failed checks, which do not repay LLVM's unrolling and interleaving.
		// Windows leave it up to 120 iterations of each run.
		if p.LLVMVectorizerFollows && p.MinTripCount <= maxShortTripCount && p.Windows == nil {
			properties = append(properties, llfile.LoopProperty{Name: "unroll.disable"})
		}
		fn.f.SetLoopProperties(latch, latch, properties...)
	}
	w.isolateShortRuns()
	fn.after[p.Scalar.From] = slices.Concat(fn.after[p.Scalar.From], fn.out.Blocks, []*ir.Block{original})
}

func (w *planWriter) getLatch() ir.Terminator { return w.Scalar.Loop.Latches[0].Term }

func newProperty(name string) llfile.LoopProperty {
	return llfile.LoopProperty{Name: name, Value: constant.NewInt(types.I32, 1)}
}

// listFinalProperties returns llopt's own property for a loop, and those that keep LLVM from vectorizing or unrolling it.
func listFinalProperties(property string) []llfile.LoopProperty {
	return []llfile.LoopProperty{newProperty("isvectorized"), {Name: "unroll.disable"}, newProperty(property)}
}

// writeLatch ends a new loop, with metadata that keeps llopt and LLVM from transforming it again.
func (w *planWriter) writeLatch(b *irbuild.Builder, cond irbuild.Value, header, exit *ir.Block, property string) {
	b.Branch(cond, header, exit)
	w.fn.f.SetLoopProperties(b.Block.Term, w.getLatch(), listFinalProperties(property)...)
	b.Block = exit
}

// redirectEntry sends control to the new code. An earlier plan for the same loop counts as original code.
func (w *planWriter) redirectEntry() {
	entry, from := w.b.NewBlock("vec.check"), w.Scalar.From
	w.original = ir.NewBlock("scalar.ph")
	if header := w.Scalar.Loop.Header; w.Scalar.OnEdge {
		next := cmp.Or(w.fn.entries[header], header)
		cfg.Retarget(from.Term, next, entry)
		w.original.Term, w.fn.entries[header] = &ir.TermBr{Target: next}, entry
	} else {
		w.original.Term, from.Term = from.Term, &ir.TermBr{Target: entry}
	}
	for _, next := range cfg.Succs(w.original) {
		cfg.RenamePred(next, from, w.original)
	}
	w.b.Block = entry
	w.preheader = NewPreheader(w.b)
}

// writeChecks goes to the original code if there is too little to do, or the plan does not apply.
func (w *planWriter) writeChecks() {
	const minCommonTripCount = 16
	g, l := w.Graph, w.Scalar
	isLong := g.Not(g.ULt(l.TripCount, g.Index(int64(w.MinTripCount))))
	if w.MinTripCount <= 1 && l.ReachesExit.IsTrue() && !l.MayBeEmpty && len(w.ExitTests) == 0 {
		isLong = g.True() // a loop that tests at its latch runs at least once, and never 2^64 times
	} else if w.MinTripCount < 1 {
		isLong = g.Not(g.Eq(l.TripCount, g.Index(0)))
	}
	// Each version of a nest serves one of several likely widths. Once the width has matched, no other version can run.
	if header := l.Loop.Header; l.WidthTest != nil {
		w.requireCondition(l.WidthTest, false)
		w.original = cmp.Or(w.fn.originals[header], w.original)
		w.fn.originals[header] = w.original
	}
	// The iterations that windows leave out take a dozen instructions to count, which a short run is spared.
	if w.Windows != nil {
		w.requireCondition(g.Not(g.ULt(w.Legality.Loop.TripCount, g.Index(int64(w.MinTripCount)))), false)
	}
	// An inner loop may well be short each time, and any loop below a high minimum. The original
	// code is no cold path then: llc would not align it, and would spill its values first.
	if !isLong.IsTrue() {
		w.tripCountTest = w.b.Block
	}
	w.requireCondition(isLong, l.Loop.Parent == nil && l.WidthTest == nil && w.Windows == nil && w.MinTripCount <= minCommonTripCount)
	isSafe := w.writeSafetyChecks()
	if w.ChecksFloatTraps() && !w.checksTrapsAfterPrologue() {
		w.b.BranchIfUnlikely(w.b.TrapsFloatExceptions(), w.original, "vec.ph")
		w.preheader.Builder.Block = w.b.Block
	}
	w.writeTableChecks()
	// LLVM's vector loops stay only where they may run when the new code cannot.
	if l.Bypass != nil && isSafe.IsTrue() && !w.KeepsLLVMLoops {
		l.Bypass.Branch.Cond = constant.NewBool(l.Bypass.When)
	}
	w.b.Enter(w.b.NewBlock("vec.start"))
}

// requireCondition goes to the original code unless cond holds.
func (w *planWriter) requireCondition(cond *expr.Node, isLikely bool) {
	if cond.IsTrue() {
		return
	}
	if fails := w.preheader.Evaluate(w.Graph.Not(cond)); isLikely {
		w.b.BranchIfUnlikely(fails, w.original, "vec.ph")
	} else {
		w.b.BranchIf(fails, w.original, "vec.ph")
	}
	w.preheader.Builder.Block = w.b.Block
}

// writeSafetyChecks tests the preconditions and the overlap, and returns a condition that is enough to pass.
func (w *planWriter) writeSafetyChecks() *expr.Node {
	g, b, widest := w.Graph, w.b, w.GetWidestLoop()
	preconditions, isIndependent := g.All(w.Scalar.Preconditions...), w.getOverlapCondition(widest, false)
	isSafe := g.And(preconditions, isIndependent)
	var exactChecks []legality.OverlapCheck
	for _, check := range w.Legality.OverlapChecks {
		if exactChecks = append(exactChecks, check.Fallback...); check.Fallback == nil {
			exactChecks = append(exactChecks, check)
		}
	}
	if len(exactChecks) == len(w.Legality.OverlapChecks) {
		w.requireCondition(isSafe, true)
		return isSafe
	}
	w.requireCondition(preconditions, true)
	exact := *b
	exact.Block = b.NewBlock("vec.check.rows")
	b.BranchIfUnlikely(w.preheader.Evaluate(g.Not(isIndependent)), exact.Block, "vec.ph")
	w.preheader.Builder.Block = b.Block
	// What this block computes does not dominate the later code.
	local := &Preheader{&exact, maps.Clone(w.preheader.values)}
	exact.Branch(local.Evaluate(w.joinChecks(exactChecks, widest, false)), b.Block, w.original)
	return isSafe
}

func (w *planWriter) getOverlapCondition(l vplan.Loop, isRepeated bool) *expr.Node {
	return w.joinChecks(w.Legality.OverlapChecks, l, isRepeated)
}

func (w *planWriter) joinChecks(checks []legality.OverlapCheck, l vplan.Loop, isRepeated bool) *expr.Node {
	// A vector load that comes sooner after a store to its bytes stalls for longer than the scalar code takes.
	const minDistance = 16
	holds := w.Graph.True()
	for _, check := range checks {
		holds = w.Graph.And(holds, check.GetCondition(max(l.MaxVFxUF(), w.Scalar.VectorStep, minDistance), isRepeated))
	}
	return holds
}

func (w *planWriter) declareState() {
	w.index, w.resume = w.b.Declare("index", irbuild.Index(0)), ir.NewBlock("vec.resume")
	for _, c := range w.Scalar.Carried {
		w.state[c.Phi] = w.b.Declare("carried", w.preheader.Evaluate(c.Init))
	}
}

// newPreludeWriter returns a writer for other loops that run before those of w, with their state declared.
func (w *planWriter) newPreludeWriter(b *irbuild.Builder, p *vplan.Plan) *planWriter {
	prelude := w.fn.newPlanWriter(p)
	prelude.b, prelude.preheader, prelude.original = b, w.preheader, w.original
	prelude.declareState()
	return prelude
}

func (w *planWriter) writePeeledIterations() {
	if l := w.Peeled; l != nil {
		p := &vplan.Plan{Scalar: l, Graph: l.Graph, Target: w.Target, Legality: &legality.Result{Loop: l}}
		w.newPreludeWriter(w.b, p).writeScalarLoopUpTo(irbuild.Index(int64(w.PeeledCount)))
	}
}

func (w *planWriter) writeIterations() {
	l := w.Scalar
	for _, skipped := range l.Skipped {
		w.b.Set(w.fn.getRedefinition(skipped.Value), w.preheader.Evaluate(skipped.Node))
	}
	w.declareState()
	activeCount := l.TripCount
	if l.InactiveFrom != nil {
		activeCount = w.Graph.Binary(expr.UMin, activeCount, l.InactiveFrom)
	}
	if limit := w.preheader.Evaluate(activeCount); w.isSearch() {
		w.writeSearch(limit)
	} else {
		w.writeLoops(limit, limit)
	}
	w.b.Set(w.index, w.preheader.Evaluate(l.TripCount))
}

// writeLoops runs the iterations before limit. Speculative loads may read those before mapped.
func (w *planWriter) writeLoops(limit, mapped irbuild.Value) {
	end := ir.NewBlock("vec.exit")
	for i, l := range w.Loops {
		(&loopWriter{planWriter: w, Loop: l, limit: limit, mapped: mapped, complete: end, isMain: i == 0 || l.Kind == vplan.Unmasked && l.Unroll > 0}).write()
	}
	w.b.Blocks = append(w.b.Blocks, end)
	w.b.Enter(end)
}

// writeExits continues after the loop if its last iteration is done, and else in the original loop.
func (w *planWriter) writeExits() {
	b, l := w.b, w.Scalar
	if l.ReachesExit.IsFalse() {
		b.Jump(w.resume)
	} else {
		if !l.ReachesExit.IsTrue() {
			b.BranchIfUnlikely(b.Not(w.newNextIteration().Scalar(l.ReachesExit)), w.resume, "vec.finish")
		}
		w.writeEdge(l.Exit.Block, l.Exit.Phis, l.Exit.Values)
	}
	if !l.ReachesExit.IsTrue() || len(w.ExitTests) > 0 || w.HasKind(vplan.Original) {
		b.Blocks, b.Block = append(b.Blocks, w.resume), w.resume
		w.writeEdge(l.Loop.Header, l.Resume, nil)
	}
}

// writeEdge stores the promoted locations, and jumps to a block of the original code with the values that it needs.
func (w *planWriter) writeEdge(to *ir.Block, phis, others []ifconvert.Binding) {
	b := w.b
	// Windows have no short epilogue, so many runs are scalar. llc would clear the vector registers after those too.
	if w.Windows != nil && !w.KeepsLLVMLoops && w.Scalar.Loop.Parent == nil {
		b.LeaveVectorCode()
	}
	for _, promoted := range w.Scalar.Promoted {
		b.If(w.newNextIteration().Scalar(promoted.Written), func() {
			final := w.newNextIteration().Scalar(promoted.Phi)
			b.Store(final, irbuild.Memory{Pointer: w.preheader.Evaluate(promoted.Address), Align: irbuild.GetAlignment(promoted.Src, promoted.Phi.Type)}, nil)
		})
	}
	it := w.newNextIteration()
	for _, binding := range others {
		b.Set(w.fn.getRedefinition(binding.Value), it.Scalar(binding.Node))
	}
	for _, binding := range phis {
		phi := binding.Value.(*ir.InstPhi)
		phi.Incs = append(phi.Incs, &ir.Incoming{X: it.Scalar(binding.Node), Pred: b.Block})
	}
	b.Jump(to)
}

func (w *planWriter) isSearch() bool {
	return len(w.Legality.SpeculativeLoads) > 0 || w.Legality.LeadingExitCount > 0
}

// checksTrapsAfterPrologue reports whether a short search can be spared the check for float traps.
func (w *planWriter) checksTrapsAfterPrologue() bool {
	return w.isSearch() && !w.Scalar.SpeculatesFloats
}
