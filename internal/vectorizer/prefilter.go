package vectorizer

import (
	"fmt"
	"slices"
	"strings"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/prefilter"
	"llopt/pass"
)

const prefilteredProperty = prefilter.Property

var errMerge = remark.Reject("Merge", "it merges two sequences, so each comparison decides what the next one loads")

// A prefilterPlan is a search that is yet to be written.
type prefilterPlan struct {
	*planner.Prefilter
	filter *prefilter.Filter
	loop   *cfg.Loop
}

// addPrefilters gives the loops that stay scalar a search for the next iteration that leaves their fast path.
// If it reports a change, all loops must be decided again.
func (v *visitor) addPrefilters() bool {
	if v.Kinds&Unpredicated == 0 || v.checkFunction() != nil || v.getSpeculation() == legality.SpeculateOff {
		return false
	}
	var plans []*prefilterPlan
	for _, loop := range slices.Backward(v.candidates) { // inner loops first
		if !v.staysScalar(loop) || slices.ContainsFunc(plans, func(p *prefilterPlan) bool { return loop.Contains(p.loop.Header) }) {
			continue
		}
		if plan := v.planPrefilter(loop); plan != nil && v.f.ShouldTransform("prefilter", v.getLocation(loop)) {
			v.recordLoopOutcome(v.decisions[loop]) // another version of the function may vectorize all of it
			v.reportPrefilter(plan)
			plans = append(plans, plan)
		}
	}
	if len(plans) == 0 {
		return false
	}
	v.writePrefilters(plans)
	v.restore, v.source.Alias, v.source.Bypassed = func() {}, alias.New(v.f.Func), nil
	v.candidates = slices.DeleteFunc(slices.Clone(v.f.CFG.Loops()), func(loop *cfg.Loop) bool { return !v.isCandidate(loop) })
	clear(v.decisions)
	clear(v.isCovered)
	return true
}

// staysScalar reports whether no plan covers the loop, for a reason that a prefilter may not share.
func (v *visitor) staysScalar(loop *cfg.Loop) bool {
	d := v.decisions[loop]
	if d == nil || v.isCovered[loop] || d.isVectorized() || v.source.HasProperty(loop, "isvectorized") {
		return false
	}
	for outer := loop; outer != nil; outer = outer.Parent {
		if d := v.decisions[outer]; d != nil && d.widthVersions != nil {
			return false
		}
	}
	return !slices.Contains([]string{unpredicated, "Cold", "Short", "ShortSearch"}, remark.GetName(d.reason))
}

// planPrefilter returns nil if the loop has no fast path that gains from vectors.
func (v *visitor) planPrefilter(loop *cfg.Loop) *prefilterPlan {
	legalityOptions, opts, err := v.getLoopOptions(loop)
	if err != nil {
		return nil
	}
	// The order of float arithmetic would depend on where the candidates are, and on the version of the function.
	legalityOptions.Reassociate = false
	boundaryBytes := int64(irbuild.PageBytes)
	if v.target.MayTagMemory && legalityOptions.Speculation != legality.SpeculatePage {
		boundaryBytes = v.target.GetGranuleBytes()
	}
	for _, scope := range []prefilter.Scope{prefilter.WideScope, prefilter.NarrowScope} {
		filter := prefilter.New(v.source, loop, scope, boundaryBytes)
		if filter == nil {
			return nil
		}
		if filter.IsMerge {
			v.decisions[loop].reason = errMerge
			return nil
		}
		legal := v.analyzeFastPath(filter.Region, legalityOptions)
		if legal == nil {
			continue
		}
		if rarity := prefilter.RateRarity(legal.Loop); opts.ForcedVF == 0 && (rarity == prefilter.Frequent || rarity == prefilter.Unknown && !v.hasCostlySlowPath(loop, filter)) {
			return nil
		}
		if plan, err := planner.ChoosePrefilter(legal, filter.Instructions, v.newCostModel(), opts); err == nil && plan.DescribeFloatOrder() == "" {
			return &prefilterPlan{plan, filter, loop}
		}
	}
	return nil
}

// hasCostlySlowPath reports whether the loop's test guards so much work that it seldom passes, presumably.
func (v *visitor) hasCostlySlowPath(loop *cfg.Loop, filter *prefilter.Filter) bool {
	return v.decisions[loop].legal == nil && (len(loop.Children) > 0 || !v.hasNoCall(loop) || ifconvert.CountInstructions(loop) >= 2*len(filter.Instructions))
}

// analyzeFastPath returns nil unless the region is a legal search through memory.
func (v *visitor) analyzeFastPath(region *ifconvert.Region, opts legality.Options) *legality.Result {
	canonical, err := canonicalize.Run(region, v.source.Alias, canonicalize.Options{})
	if err != nil || canonical.TripCount.Is(0) || slices.ContainsFunc(canonical.Preconditions, (*expr.Node).IsFalse) {
		return nil
	}
	legal, err := legality.Analyze(v.f.Func, canonical, opts)
	if err != nil || len(legal.SpeculativeLoads) == 0 || len(legal.FallbackConditions) > 0 {
		return nil
	}
	return legal
}

func (v *visitor) reportPrefilter(p *prefilterPlan) {
	// The time between candidates is what a wider vector shortens, and they may well be this far apart.
	const assumedDistance = 512
	main, gain := p.Loops[0], p.GetSpeedup(true)
	v.f.Outcomes = append(v.f.Outcomes, pass.Outcome{
		Name: "prefilter " + p.loop.Header.Name(), Speedup: assumedDistance / (assumedDistance/gain + float64(p.BreakEven)), InstructionCount: 2 * len(p.filter.Instructions),
	})
	if v.f.VerifiesEachPass() {
		if err := p.Verify(); err != nil {
			panic(fmt.Errorf("invalid vplan: %w", err))
		}
	}
	if v.PrintPlans {
		v.f.Dump("vplan for the prefilter of the loop at %"+p.loop.Header.Name(), p.String())
	}
	if v.f.CollectsRemarks() {
		message := fmt.Sprintf("%s; only for the iterations that take the fast path; estimated speedup %.1f",
			strings.Replace(describePlan(p.Plan), "(", "(prefilter, ", 1), p.ScalarCycles/p.Cycles)
		r := remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: message, Width: main.VF.Min, Interleave: main.UF, Scalable: main.VF.IsScalable, Loop: true}
		v.f.Remark(r, p.loop.Header, v.getLocation(p.loop))
	}
}

func (v *visitor) writePrefilters(plans []*prefilterPlan) {
	var finishers []func()
	for _, p := range plans {
		finishers = append(finishers, p.filter.Insert(p.Plan, p.BreakEven))
	}
	out := codegen.NewFunction(v.f.Func, v.f.IR)
	for i, p := range plans {
		out.AddPlan(p.Plan)
		finishers[i]()
	}
	out.Commit(v.f.CFG)
}
