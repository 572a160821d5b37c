package planner

import (
	"iter"
	"math"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/vplan"
)

// This file skips the trials that cannot win. A trial takes time in proportion to its code, and scalarized
// or packed code grows with the VF, so a trial at a low VF decides whether a higher one is needed.

const (
	// minWideningRatio is the share of its time that an iteration must fall below to justify twice the VF.
	minWideningRatio = 0.92
	// maxNarrowingGain bounds the speedup of a lower VF, which at best avoids spills.
	maxNarrowingGain = 1.5
	// probeVF is the VF of the first trial of scalarized code, and maxScalarizedGain bounds the speedup of any higher one.
	probeVF, maxScalarizedGain = 4, 2
	// maxDoubledSlots is the largest packed loop that gains from twice its VF, which saves only the loop control and some partial loads.
	maxDoubledSlots = 180
)

var (
	errScalarLanes = remark.Reject("Unprofitable", "its scalar lanes alone take too long")
	errLookUps     = remark.Reject("Unprofitable", "vectors would be no faster, since its table look-ups must go lane by lane")
)

// findShiftLimit returns the most iterations of a loop whose shift amount soon passes the width of its operand,
// as in the refill of a bit buffer. Such a shift is poison, so a program stops before it, but that is no proof.
func findShiftLimit(l *canonicalize.Loop) (count int64, ok bool) {
	const maxCount = 8
	if l.TripCount.Op == expr.Const {
		return 0, false
	}
	for _, n := range expr.Find(expr.Shl, l.Roots()...) {
		if step, isLinear := l.Graph.ConstStep(n.Args[1], 0); isLinear && step > 0 && n.Type.Bits >= 32 && int64(n.Type.Bits)/step <= maxCount {
			return (int64(n.Type.Bits)-1)/step + 1, true
		}
	}
	return 0, false
}

// isDominatedByLookUps reports whether most values that a large block stores come through a load at a computed index.
// Each of those leaves its vector and comes back, which takes longer than the scalar code.
func isDominatedByLookUps(b *ifconvert.Block) bool {
	const minLookUps, minHeight = 32, 6
	var heights expr.NodeMap[int32] // the longest chain of operations on loaded data, plus 1
	var getHeight func(n *expr.Node) int32
	getHeight = func(n *expr.Node) int32 {
		height := heights.Get(n)
		if height == 0 && !n.IsIndexOnly() {
			for _, arg := range n.Args {
				height = max(height, getHeight(arg))
			}
			height++
			heights.Set(n, height)
		}
		return height
	}
	count := 0
	for _, n := range expr.Find(expr.Load, (&ifconvert.Body{Stores: b.Stores}).Roots()...) {
		if getHeight(n.Address()) > minHeight {
			count++
		}
	}
	return count >= max(minLookUps, len(b.Stores))
}

// getMaxUsefulCycles returns the time for an iteration above which the candidate loses to the input or to baselineCycles.
func (c *Candidate) getMaxUsefulCycles(baselineCycles float64) float64 {
	// A forced plan is written at any cost, and the trials of a widened one may stand for LLVM's loops beside a packed plan.
	if c.isForced() || c.Packing == nil && !math.IsInf(baselineCycles, 1) && c.LLVMVectorizerFollows && c.isVectorizableByLLVM() {
		return math.Inf(1)
	}
	return min(baselineCycles, c.ScalarCycles/c.getMargin())
}

// exceedsInScalarLanes reports whether the scalar work of a packed plan takes more than maxCycles for an iteration.
func (c *Candidate) exceedsInScalarLanes(fullVF int, maxCycles float64) bool {
	const scalarShare = 0.8 // of the probe's scalar work and loads; the rest serves its partial vectors
	if c.Packing == nil || c.IsSerial() || fullVF <= 2*probeVF || math.IsInf(maxCycles, 1) || !c.Packing.HasScalarLanes() {
		return false
	}
	// The probe stays out of c.trials, where it would stand for the epilogues.
	probe := c.runTrial(vplan.Loop{VF: c.newMainLoop(probeVF).VF, UF: 1})
	e := probe.Estimates[cost.Cheapest]
	return probe.err == nil && scalarShare*cost.Usage{Scalar: e.Scalar - loopControlSlots, Loads: e.Loads}.GetCycles()/probeVF > maxCycles
}

// limitVF returns the highest VF from least to most that is worth a trial, if an iteration may take maxCycles.
func (c *Candidate) limitVF(least, most int, maxCycles float64) int {
	rate := func(laneCount int) (cycles float64, ok bool) {
		l := c.newMainLoop(laneCount)
		return c.getIterationCycles(l, cost.Weighted), c.getTrial(l).err == nil
	}
	switch {
	case least == most:
	case c.Packing != nil:
		if t := c.getTrial(c.newMainLoop(least)); t.err == nil && t.Estimates[cost.Costliest].Size > maxDoubledSlots {
			return least
		}
	case c.isScalarizedInPart() && !c.Target.IsScalable && !c.Legality.HasInnerLoop() && c.Windows == nil: // windows start at a higher VF
		// An iteration takes a + b / VF cycles, so two trials give the limit a.
		laneCount := min(max(least, probeVF), most)
		cycles, ok := rate(laneCount)
		if ok && cycles > maxScalarizedGain*maxCycles {
			return laneCount
		}
		for ; ok && laneCount < most; laneCount *= 2 {
			previous := cycles
			if cycles, ok = rate(2 * laneCount); ok && (cycles > minWideningRatio*previous || minWideningRatio*(2*cycles-previous) > maxCycles) {
				return 2 * laneCount
			}
		}
	}
	return most
}

// listDistinctPackedPlans yields the packed forms of a plan, less those that give the code of the one before.
// Another strategy can differ only where one has mixed unlike lanes, or in its VF.
func listDistinctPackedPlans(widened *vplan.Plan) iter.Seq[*vplan.Plan] {
	return func(yield func(*vplan.Plan) bool) {
		var previous *vplan.Packing
		for _, plan := range widened.ListPackedPlans() {
			if previous != nil && previous.GetFullVF() == plan.Packing.GetFullVF() && !previous.MixesShapes() {
				continue
			}
			if previous = plan.Packing; !yield(plan) {
				return
			}
		}
	}
}
