// Package vectorizer is the engine behind the vectorize and predicate passes.
//
//	loop ── ifconvert ─ reroll ─ canonicalize ─ legality ─ vplan ─ planner ─ codegen
//
// Each phase takes the previous one's result and returns a new one. Only codegen changes the function,
// once every loop has been decided. The normalization in prepare.go is undone if no loop is vectorized.
package vectorizer

import (
	"fmt"
	"slices"
	"sync"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/transform"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/vplan"
	"llopt/pass"
)

type visitor struct {
	pass.BaseVisitor
	Options
	f      *pass.Func
	source *ifconvert.Function
	target *irbuild.Subtarget // nil if there is none

	hasEpilogue func() bool
	callsSetjmp func() bool // the new code's variables could not become registers then
	restore     func()

	candidates []*cfg.Loop
	decisions  map[*cfg.Loop]*decision
	isCovered  map[*cfg.Loop]bool // by another loop's decision
	// isVectorized holds the headers of the loops that llopt or LLVM vectorizes.
	isVectorized  map[*ir.Block]bool
	isInputAccess map[ir.Instruction]bool
	// hasInlinedBlock says that there is a block to pack which the function's text does not show.
	hasInlinedBlock bool

	restructuredApproximations []string
}

// NewVisitor returns the visitor that vectorizes f.
func NewVisitor(f *pass.Func, opts Options) pass.Visitor {
	v := &visitor{
		Options: opts, f: f, source: &ifconvert.Function{Func: f.Func, CFG: f.CFG, Alias: alias.New(f.Func), HasVectorLibrary: opts.HasVectorLibrary}, target: f.Target.NewSubtarget(),
		decisions: map[*cfg.Loop]*decision{}, isCovered: map[*cfg.Loop]bool{}, isVectorized: map[*ir.Block]bool{},
	}
	v.callsSetjmp = sync.OnceValue(func() bool { return transform.CallsSetjmp(f.Func, f.IR) })
	v.hasEpilogue = sync.OnceValue(func() bool {
		return slices.ContainsFunc(f.CFG.Loops(), func(loop *cfg.Loop) bool {
			return v.source.HasProperty(loop, "isvectorized") && !v.source.HasProperty(loop, codegen.Done)
		})
	})
	return v
}

func (v *visitor) VisitFunc() bool {
	if !slices.ContainsFunc(v.f.CFG.Loops(), v.isCandidate) {
		v.restore = func() {}
		return v.packsBlocks()
	}
	v.source.MayReassociate, v.source.MayApproximate = v.mayReassociate(), v.mayApproximate()
	if v.restore = v.prepare(); v.transformLoops() {
		v.restore, v.restructuredApproximations = func() {}, v.findVectorApproximations()
	}
	return true
}

func (v *visitor) VisitLoop(loop *cfg.Loop) {
	if v.isCandidate(loop) {
		v.candidates = append(v.candidates, loop)
	}
}

func (*visitor) VisitBlock(*ir.Block) bool { return false }

func (v *visitor) LeaveFunc() {
	hasBlocks := v.packsBlocks() && (v.hasInlinedBlock || MayHaveBlock(v.f.Func))
	if hasBlocks {
		v.recordInputAccesses()
	}
	if v.vectorizeLoops(); hasBlocks {
		v.packBlocks()
	}
	if v.Kinds&Unpredicated != 0 && v.target != nil && v.f.IsChanged() {
		codegen.LeaveVectorCodeBeforeLoops(v.f.Func, v.f.CFG, v.target)
	}
}

func (v *visitor) decideLoops() {
	// Small loops go first: inner before outer, and a remainder before its unrolled copy.
	sizes := map[*cfg.Loop]int{}
	for _, loop := range v.candidates {
		sizes[loop] = ifconvert.CountInstructions(loop)
	}
	for _, loop := range slices.SortedStableFunc(slices.Values(v.candidates), func(a, b *cfg.Loop) int { return sizes[a] - sizes[b] }) {
		if !v.isCovered[loop] {
			v.decide(loop)
		}
	}
}

func (v *visitor) vectorizeLoops() {
	if v.decideLoops(); v.addPrefilters() {
		v.decideLoops()
	}
	var plans []*vplan.Plan
	var blocks []*vplan.BlockPlan
	for _, loop := range v.candidates {
		d := v.decisions[loop]
		if !v.isCovered[loop] {
			if plans = append(plans, v.accept(d)...); d.reason == nil && d.unrolled != nil {
				blocks = append(blocks, d.unrolled.BlockPlan)
				v.printBlockPlan(d.unrolled)
			}
			v.recordLoopOutcome(d)
		}
		v.isVectorized[loop.Header] = v.isCovered[loop] || d.reason == nil || d.hasVectorPlan()
	}
	if len(plans)+len(blocks) == 0 {
		v.restore()
		v.expandMathCalls(nil)
		return
	}
	out := codegen.NewFunction(v.f.Func, v.f.IR)
	for _, p := range plans {
		out.AddPlan(p)
	}
	for _, p := range blocks {
		out.AddBlock(p)
	}
	out.Commit(v.f.CFG)
	v.expandMathCalls(plans)
}

// accept reports a decision, and returns the plans to write for it.
func (v *visitor) accept(d *decision) (plans []*vplan.Plan) {
	if (d.reason == nil || d.widthVersions != nil) && !v.f.ShouldTransform("loop", v.getLocation(d.loop)) {
		d.reason, d.widthVersions = errBisectLimit, nil
	}
	var candidates []*planner.Candidate
	if v.report(d); d.reason == nil {
		candidates = append([]*planner.Candidate{d.best, d.unitStride, d.reloadVersion, d.tableVersion}, d.distanceVersions...)
	}
	// The plan that is written last is tested first.
	for _, version := range slices.Backward(d.widthVersions) {
		candidates = append(candidates, version.Candidate)
	}
	for _, c := range candidates {
		if c == nil {
			continue
		}
		if plans = append(plans, c.Plan); v.f.VerifiesEachPass() {
			if err := c.Verify(); err != nil {
				panic(fmt.Errorf("invalid vplan: %w", err))
			}
		}
		if v.PrintPlans {
			v.f.Dump("vplan for the loop at %"+d.loop.Header.Name(), c.String())
		}
	}
	return plans
}

// isCandidate reports whether the pass looks at the loop at all.
func (v *visitor) isCandidate(loop *cfg.Loop) bool {
	has := v.source.HasProperty
	if has(loop, codegen.Dispatch) {
		return false
	}
	for outer := loop; outer != nil; outer = outer.Parent {
		if has(outer, codegen.Done) && (outer == loop || !has(loop, codegen.ScalarEpilogue)) {
			return false
		}
	}
	if has(loop, prefilteredProperty) {
		return false
	}
	if has(loop, codegen.ScalarEpilogue) {
		return v.Kinds&Epilogues != 0 && v.Masking == vplan.MaskOn
	}
	if v.Kinds != Epilogues {
		return true
	}
	// Without mask registers, checkProfitability rejects every epilogue that the user has not asked for.
	if v.Masking != vplan.MaskOn && (v.target == nil || !v.target.HasMaskRegisters) {
		return false
	}
	// Where an epilogue was unrolled, the loop that stands for both has lost its metadata.
	return has(loop, "isvectorized") || has(loop, "unroll.disable") && v.hasEpilogue()
}
