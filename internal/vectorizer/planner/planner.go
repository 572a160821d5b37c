// Package planner chooses among the plans for a loop. It has codegen write each candidate as a
// trial, and compares what the cost model says of that with what it says of the input.
package planner

import (
	"fmt"
	"math"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/recurrence"
	"llopt/internal/vectorizer/vplan"
)

// A Candidate is a plan with its cost.
type Candidate struct {
	*vplan.Plan
	// Cycles and ScalarCycles estimate one iteration of a long run, with and without the plan.
	Cycles, ScalarCycles float64

	input  *input
	trials map[vplan.Loop]*trial
	main   vplan.Loop
	// widened is the candidate itself or, if that is packed, the one with a vector for each node.
	widened *Candidate
	// llvmStages are the loops that LLVM has made of the input, or would make; nil if there are none.
	llvmStages []stage
	// checkCycles is the time of the run-time checks, and llvmCheckCycles that of those which LLVM's loops need too.
	checkCycles, llvmCheckCycles float64
	// These hold answers that take a walk over the graph, once they are known.
	hasScalarizedWork, hasUnevenExit *bool
}

// getPreference returns how much better than c a later candidate must be.
func (c *Candidate) getPreference() float64 {
	switch {
	case c.Target.IsScalable:
		return 2 // costs assume 128 bits, and many processors have more
	case c.Packing == nil:
		return 1.1 // it has more kinds of epilogues
	}
	return 1
}

// isPreferableTo reports whether c replaces best, an earlier candidate or nil.
func (c *Candidate) isPreferableTo(best *Candidate) bool {
	return best == nil || c.Cycles*best.getPreference() < best.Cycles
}

var (
	errCold      = remark.Reject("Cold", "the profile says that it never runs")
	errNeverRuns = remark.Reject("Unprofitable", "vector code would never run, since one of its preconditions is always false")
)

// Choose returns the best plan, or a remark.Reason. The model is that of the loop's function.
func Choose(legal *legality.Result, model cost.Model, opts vplan.Options) (best *Candidate, err error) {
	in := rateInput(legal.Loop, model)
	if in.isCold && opts.ForcedVF == 0 {
		return nil, errCold
	}
	if slices.ContainsFunc(legal.Loop.Preconditions, (*expr.Node).IsFalse) {
		return nil, errNeverRuns
	}
	if len(legal.Loop.Carried) > maxCarriedValues && opts.ForcedVF == 0 {
		return nil, errTooManyCarried
	}
	if count, ok := findShiftLimit(legal.Loop); ok && opts.ForcedVF == 0 {
		return nil, remark.Reject("Short", "it shifts by more in each iteration, so it runs at most %d times", count)
	}
	plans := []*vplan.Plan{vplan.Widen(legal, legal.Target.Fixed, opts)}
	if legal.Target.IsScalable && opts.ForcedVF == 0 && opts.Masking != vplan.MaskOff {
		plans = slices.Insert(plans, 0, vplan.Widen(legal, legal.Target, opts))
	}
	newCandidate := func(plan *vplan.Plan) *Candidate {
		c := &Candidate{Plan: plan, ScalarCycles: in.cycles, input: in, trials: map[vplan.Loop]*trial{}}
		if c.leavesUnevenly() {
			c.ScalarCycles += cost.MispredictCycles
		}
		return c
	}
	// Packed plans are rated first: where one is far ahead, the widened plans need few trials.
	var packed, widened *Candidate
	baselineCycles := math.Inf(1)
	for plan := range listDistinctPackedPlans(plans[len(plans)-1]) {
		if c := newCandidate(plan); c.chooseMainLoop(baselineCycles) == nil && c.Cycles < baselineCycles {
			packed, baselineCycles = c, c.Cycles
		}
	}
	for _, plan := range plans {
		widened = newCandidate(plan)
		widened.widened = widened
		// The last plan has the fewest restrictions, so its error counts.
		if err = widened.chooseMainLoop(baselineCycles * widened.getPreference()); err == nil && widened.isPreferableTo(best) {
			best = widened
		}
	}
	if packed != nil && packed.isPreferableTo(best) {
		best, packed.widened = packed, widened
	}
	if best == nil {
		return nil, err
	}
	return best, best.chooseSchedule()
}

// String returns the text of -print-vplan.
func (c *Candidate) String() string {
	e := c.getTrial(c.main).Estimates[cost.Costliest]
	return fmt.Sprintf("%scost:\n  %.2f cycles for an iteration, against %.2f\n  one vector: %s\n", c.Plan, c.Cycles, c.ScalarCycles, e)
}

// isForced reports whether the user has asked for vector code whatever it costs.
func (c *Candidate) isForced() bool {
	return c.ForcedVF != 0 || c.Masking == vplan.MaskOn && !c.isSequential()
}

func (c *Candidate) isSequential() bool {
	return c.Recurrences.Any(func(t recurrence.Traits) bool { return t.IsSequential })
}

// isOrdered reports whether the only sequential work is an ordered sum.
func (c *Candidate) isOrdered() bool { return c.isSequential() && !c.isScalarizedInPart() }

func (c *Candidate) reassociates() bool {
	return c.Recurrences.Any(func(t recurrence.Traits) bool { return t.Reassociates })
}

// isScalarizedInPart reports whether some of the work is done lane by lane.
func (c *Candidate) isScalarizedInPart() bool {
	if c.hasScalarizedWork == nil {
		c.hasScalarizedWork = new(c.findScalarizedWork())
	}
	return *c.hasScalarizedWork
}

func (c *Candidate) findScalarizedWork() bool {
	return c.Packing != nil && c.Packing.HasScalarLanes() || len(expr.Find(expr.Call, c.GetRoots()...)) > 0 || c.Recurrences.Any(func(t recurrence.Traits) bool { return t.IsScalarized }) ||
		slices.ContainsFunc(c.ListAccesses(), func(a *vplan.Access) bool {
			return a.Pattern == vplan.GatherScatter && !c.UsesNativeGather(a, c.NeedsMask(a, false))
		})
}

// branchesOnMasks reports whether some access has short paths for no active lane and for all.
func (c *Candidate) branchesOnMasks() bool {
	return slices.ContainsFunc(c.ListAccesses(), func(a *vplan.Access) bool {
		return a.Predicate.IsVarying() && (c.BranchesOnMask(a) || c.EmulatesMask(a) || a.Pattern == vplan.Compress && c.ChooseCompression(a, c.main.VF) == irbuild.NoCompression)
	})
}

// leavesUnevenly reports whether data decides when each lane leaves an inner loop.
func (c *Candidate) leavesUnevenly() bool {
	if c.hasUnevenExit == nil {
		isUneven := func(n *expr.Node) bool { return n.ExitCondition().IsVarying() && !n.ExitCondition().IsIndexOnly() }
		c.hasUnevenExit = new(slices.ContainsFunc(c.Legality.GetInnerLoops(), isUneven))
	}
	return *c.hasUnevenExit
}

// getMaxTripCount returns the most iterations that can run.
func (c *Candidate) getMaxTripCount() int {
	if r := c.Graph.URange(c.Scalar.TripCount); r.Lo >= 0 {
		return int(r.Hi)
	}
	return math.MaxInt
}

// getMargin returns the least speedup that the main loop must show.
func (c *Candidate) getMargin() float64 {
	margin := 1.2 // an estimate is no more exact than this
	switch {
	case c.isOrdered():
		margin = 0.99 // it waits for the same chain, and a tie goes to the vector form
	case c.hasCostlyEarlyExit():
		margin = 3
	case c.Target.IsScalable && !c.isScalarizedInPart():
		margin = 0.9 // the estimate is for the shortest vectors
	case c.leavesUnevenly():
		margin = 1.4
	case len(c.Legality.Histograms) > 0:
		margin = 1.8 // updates of one bin wait for each other, in either loop
	case c.Packing != nil && c.isScalarizedInPart():
		margin = 2
	case c.IsSerial(): // the input waits for its stores, which its rating leaves out
	case c.isScalarizedInPart() || c.Scalar.IsSLPVectorized || c.Packing != nil || len(c.Legality.FlowDistances) > 0:
		margin = 1.5
	}
	return margin
}

// checkGain returns the reason why the main loop would be no faster than the input.
func (c *Candidate) checkGain() error {
	cycles, scalarCycles, isSlowerIfPredicted := c.Cycles, c.ScalarCycles, false
	// With no weights to go by, the vector code must also keep up where the input's branches always go one way.
	// A store that branches on its mask has a short path for that. A search must not fall behind at all,
	// since it has more overhead, and scalarized work must be ahead, since its estimate is the least exact.
	tolerance, isSearch := 1.1, len(c.Legality.SpeculativeLoads) > 0
	if c.isScalarizedInPart() {
		tolerance = 0.85
	} else if isSearch {
		tolerance = 1
	}
	for _, scenario := range []cost.Scenario{cost.Costliest, cost.Cheapest} {
		own, other := c.getIterationCycles(c.main, scenario), c.input.predictedCycles[scenario]
		if c.input.HasUnweightedBranch && own > tolerance*other && (scenario == cost.Cheapest || !c.branchesOnMasks() || isSearch) {
			cycles, scalarCycles, isSlowerIfPredicted = own, other, true
		}
	}
	// The same goes for the branches that llc makes of selects, which leave no chain where they are predicted,
	// unless a second recurrence has one. Such a branch takes one issue slot where the select takes two.
	const branchyShare = 0.7
	hasBranches := c.Target.TurnsSelectsIntoBranches && len(c.Recurrences) == 1 && c.Recurrences[0].Traits().HasSelectChain
	if other := branchyShare * c.input.shortCycles; hasBranches && c.Cycles > other {
		cycles, scalarCycles, isSlowerIfPredicted = c.Cycles, other, true
	}
	switch {
	case c.isForced() || c.Cycles*c.getMargin() <= c.ScalarCycles && !isSlowerIfPredicted:
		return nil
	case c.Recurrences.Any(func(t recurrence.Traits) bool { return t.IsScalarized }):
		return remark.Reject("Recurrence", "each iteration needs the result of the one before, and too little else is left to gain from")
	case len(c.Legality.FlowDistances) > 0:
		return remark.Reject("Dependence", "an iteration needs what was written %d iterations before, so each vector load would wait for a store", slices.Min(c.Legality.FlowDistances))
	}
	cause := ""
	switch {
	case len(expr.Find(expr.Call, c.Scalar.Roots()...)) > 0:
		cause = ", since its calls must be made one by one"
	case c.hasCostlyEarlyExit():
		cause = " if it ends early"
	case c.isScalarizedInPart():
		cause = ", since its scattered accesses must go lane by lane"
	case isSlowerIfPredicted || c.input.HasWeights:
		cause = " where its branches are predictable"
	}
	return remark.Reject("Unprofitable", "vectors would be no faster%s (estimated cycles for an iteration: %.1f, against %.1f)", cause, cycles, scalarCycles)
}

// GetGainAsInnerLoop returns the plan's speedup for a loop that is entered again and again.
func (c *Candidate) GetGainAsInnerLoop() float64 {
	const tripCount = 2 * cost.InnerTripCount
	if len(c.TableChecks) > 0 { // it leaves such counts to the original loop
		return 1
	}
	return tripCount * c.ScalarCycles / (tripCount*c.Cycles + 2*c.getTrial(c.main).overheadCycles + c.checkCycles)
}
