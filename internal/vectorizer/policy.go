package vectorizer

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/reroll"
	"llopt/internal/vectorizer/vplan"
)

// Names of the reasons that are no loss to the user.
const (
	alreadyVector = "AlreadyVector"
	unpredicated  = "Unguarded" // the loop is not one for the predicate pass
)

var errBisectLimit = remark.Reject("BisectLimit", "-bisect-limit skips it")

// A decision is what became of one loop. A rejected loop has the results of the phases that it passed.
type decision struct {
	loop      *cfg.Loop
	canonical *canonicalize.Loop
	legal     *legality.Result
	best      *planner.Candidate
	reason    error
	// unitStride is the loop's version for strides of 1, which runs instead of best when it applies. It may be nil.
	unitStride *planner.Candidate
	// distanceVersions likewise run when a dependence has a short distance.
	distanceVersions []*planner.Candidate
	// tableVersion likewise runs when the loop's tables hold their models. It may be nil.
	tableVersion *planner.Candidate
	// reloadVersion likewise runs when no store changes the elements that the loop carries. It may be nil.
	reloadVersion *planner.Candidate
	// hasModeledTables says that such a version is legal, whether or not it pays on this target.
	hasModeledTables bool
	// unrolled, if it is not nil, runs all iterations as one block. No other plan is set then.
	unrolled *planner.BlockCandidate
	// isUnrollable says that such a block exists, whether or not it pays on this target.
	isUnrollable bool
	// widthVersions are the plans of an outer loop that has no other. Its inner loop keeps its own, for any other width.
	widthVersions []widthVersion
}

func (v *visitor) decide(loop *cfg.Loop) {
	d := v.analyze(loop, nil)
	v.decisions[loop] = d
	v.addUnitStrideVersion(d)
	v.trySplittingWords(d)
	v.addDistanceVersions(d)
	v.addReloadVersion(d)
	v.addTableVersion(d)
	v.addWidthVersions(d)
	v.tryUnrolling(d)
	if v.explainMissingApproximation(d); d.reason != nil || d.unrolled != nil {
		return
	}
	for _, member := range slices.Concat(d.best.Scalar.Members(), d.best.Scalar.VectorLoops) {
		v.isCovered[member] = member != loop
		v.coverInnerLoops(member)
	}
}

func (v *visitor) coverInnerLoops(loop *cfg.Loop) {
	for _, child := range loop.Children {
		v.isCovered[child] = true
		v.coverInnerLoops(child)
	}
}

// addUnitStrideVersion versions a loop for strides of 1. In a nest a variable stride is more likely the length of a row.
func (v *visitor) addUnitStrideVersion(d *decision) {
	if d.canonical == nil || d.loop.Parent != nil || len(d.loop.Children) > 0 || v.source.HasProperty(d.loop, "isvectorized") {
		return
	}
	strides := d.canonical.FindStrideParameters()
	if len(strides) == 0 {
		return
	}
	switch version := v.analyze(d.loop, strides); {
	case version.reason != nil || version.canonical.Unrolled != d.canonical.Unrolled:
	case d.reason != nil:
		*d = *version
	default:
		d.unitStride = version.best
	}
}

func (v *visitor) analyze(loop *cfg.Loop, unitStrides []*ir.Param) *decision {
	d := &decision{loop: loop}
	d.reason = v.runPhases(d, unitStrides)
	return d
}

func (v *visitor) runPhases(d *decision, unitStrides []*ir.Param) error {
	legalityOptions, opts, err := v.getLoopOptions(d.loop)
	if err != nil {
		return err
	}
	region, err := reroll.BuildRegion(v.source, d.loop, reroll.Options{IncludeVectorLoops: v.Kinds&Unpredicated != 0, UnitStrides: unitStrides})
	if err != nil {
		return err
	}
	if region.Unrolled != nil {
		if earlier := v.decisions[region.Unrolled]; earlier != nil && earlier.reason == nil {
			return remark.Reject(alreadyVector, "it is the remainder of a loop that was vectorized")
		}
		v.isCovered[region.Unrolled] = true
	}
	isEpilogue := len(region.VectorLoops) == 0 && slices.ContainsFunc(region.Members(), func(loop *cfg.Loop) bool { return v.source.HasProperty(loop, "isvectorized") })
	if !isEpilogue && v.Kinds == Epilogues {
		return remark.Reject(unpredicated, "it is no epilogue")
	}
	opts.IsEpilogue = isEpilogue && v.Kinds&Epilogues != 0
	if err := v.choosePlan(d, region, legalityOptions, opts); err != nil {
		if isEpilogue || len(region.VectorLoops) > 0 {
			return remark.Reject(alreadyVector, "LLVM has vectorized it, and llopt's own plan fails because %v", err)
		}
		return err
	}
	return v.checkProfitability(d.best, isEpilogue)
}

func (v *visitor) choosePlan(d *decision, region *ifconvert.Region, legalityOptions legality.Options, opts vplan.Options) (err error) {
	if d.canonical, err = canonicalize.Run(region, v.source.Alias, canonicalize.Options{KeepPredicates: opts.Masking == vplan.MaskOn}); err != nil {
		return err
	}
	if d.legal, err = legality.Analyze(v.f.Func, d.canonical, legalityOptions); err != nil {
		return err
	}
	d.best, err = planner.Choose(d.legal, v.newCostModel(), opts)
	reassociates := err == nil && d.best.DescribeFloatOrder() != "" && d.best.Packing == nil || slices.Contains(v.f.ReassociatedLoops, d.loop.Header.Name())
	if v.f.FixesFloatOrder && opts.ForcedVF == 0 && reassociates {
		opts.ForcedVF = chooseFixedOrderVF(d.canonical)
		d.best, err = planner.Choose(d.legal, v.newCostModel(), opts)
	}
	return err
}

func (v *visitor) newCostModel() cost.Model {
	return cost.Model{Func: v.f.Func, CFG: v.f.CFG, Target: v.target.Fixed, KnownSuccessors: v.source.Bypassed}
}

// maxInnerLoads is a few vectors' worth.
const maxInnerLoads = 192

// checkProfitability returns an error if LLVM's vector loop or an inner loop's plan is preferable to p.
func (v *visitor) checkProfitability(p *planner.Candidate, isEpilogue bool) error {
	loop := p.Scalar.Loop
	switch {
	case isEpilogue && p.IsEpilogue:
		if !p.FoldsTail() || v.Masking != vplan.MaskOn && !p.Target.HasMaskRegisters {
			return remark.Reject(alreadyVector, "it is the epilogue of a vector loop, and a masked iteration would be no faster")
		}
	case isEpilogue && !p.HasPattern(vplan.Table): // with a table, LLVM's loop is often never entered
		return remark.Reject(alreadyVector, "LLVM has vectorized it")
	case len(p.Legality.SpeculativeLoads) > 0 && p.ForcedVF == 0 && loop.Parent != nil && v.hasNoCall(loop.Parent):
		return remark.Reject("ShortSearch", "the loop around it repeats this search and does little else, so it would lose if the search is short; -vector-width or a pragma with a width overrides this")
	case v.Kinds&Unpredicated == 0 && !p.IsPredicated():
		return remark.Reject(unpredicated, "it makes no access under a condition")
	case len(p.Scalar.VectorLoops) > 0 && !p.BeatsLLVM():
		return remark.Reject(alreadyVector, "LLVM has vectorized it as well as llopt would")
	case !p.BeatsLLVM():
		return remark.Reject(alreadyVector, remark.LeftToLLVMReason)
	}
	gain := p.ScalarCycles / p.Cycles
	short, long := v.getInnerGain(loop)
	if short <= gain && long <= gain {
		return nil
	}
	// Where the inner loop is better only if it is long, its length decides at run time.
	if assumptions, ok := p.Legality.LimitInnerLoads(maxInnerLoads); ok && short <= gain {
		p.Plan = p.WithAssumptions(assumptions)
		return nil
	}
	return remark.Reject(alreadyVector, "vectorizing its inner loop gains more")
}

// getInnerGain returns the best speedup that the plans for a loop's inner loops give
// it if those are short, and the best that the input already has if they are long.
func (v *visitor) getInnerGain(loop *cfg.Loop) (short, long float64) {
	for _, child := range loop.Children {
		if d := v.decisions[child]; d != nil && d.best != nil && !v.isCovered[child] && d.isVectorized() {
			if short = max(short, d.best.GetGainAsInnerLoop()); len(d.best.Scalar.VectorLoops) > 0 {
				long = max(long, d.best.ScalarCycles/d.best.Cycles)
			}
		}
		deepShort, deepLong := v.getInnerGain(child)
		short, long = max(short, deepShort), max(long, deepLong)
	}
	return short, long
}

// isVectorized reports whether llopt or LLVM vectorizes the loop.
func (d *decision) isVectorized() bool {
	return d.reason == nil || remark.GetName(d.reason) == alreadyVector
}
