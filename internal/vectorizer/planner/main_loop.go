package planner

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/recurrence"
	"llopt/internal/vectorizer/vplan"
)

// chooseMainLoop finds the VF and the UF that are fastest in a long run. It stops early where
// the candidate cannot get below baselineCycles, the time for an iteration with the best other plan.
func (c *Candidate) chooseMainLoop(baselineCycles float64) error {
	least, most, err := c.findVFRange()
	if err != nil {
		return err
	}
	maxCycles := c.getMaxUsefulCycles(baselineCycles)
	if c.exceedsInScalarLanes(least, maxCycles) {
		return errScalarLanes
	}
	for laneCount := c.limitVF(least, most, maxCycles); laneCount >= least; laneCount /= 2 {
		l := c.newMainLoop(laneCount)
		if trialErr := c.getTrial(l).err; trialErr != nil {
			err = trialErr
			continue
		}
		l.UF = c.chooseUF(l)
		// A narrower vector leaves less to the epilogues, so it wins a tie.
		cycles := c.getIterationCycles(l, cost.Weighted)
		if c.Cycles > 0 && cycles > c.Cycles/minWideningRatio {
			break
		}
		if c.Cycles == 0 || !c.isSequential() && len(c.Legality.FlowDistances) == 0 || laneCount >= 4 || cycles < c.Cycles {
			c.main, c.Cycles = l, cycles
		}
		if cycles > maxNarrowingGain*maxCycles && !c.isSequential() && len(c.Legality.FlowDistances) == 0 {
			break
		}
	}
	if c.Cycles == 0 {
		return err
	}
	return c.checkGain()
}

func (c *Candidate) newMainLoop(laneCount int) vplan.Loop {
	return vplan.Loop{VF: irbuild.VF{Min: laneCount, IsScalable: c.Target.IsScalable}, UF: 1, Repeats: true}
}

func (c *Candidate) isBoundByShuffles() bool {
	return c.Recurrences.Any(func(t recurrence.Traits) bool { return t.IsBoundByShuffles })
}

// findVFRange goes from the VF that fills a register with the widest data to that which fills one with the narrowest.
func (c *Candidate) findVFRange() (least, most int, err error) {
	registerBits, maxTripCount := c.Target.RegisterBits, c.getMaxTripCount()
	if !c.Target.HasMaskRegisters && c.isBoundByShuffles() {
		registerBits = 128
	}
	isUnsafe := func(laneCount int) bool {
		return irbuild.VF{Min: laneCount, IsScalable: c.Target.IsScalable}.Max() > c.Legality.MaxSafeVFxUF
	}
	widest, narrowestInner := c.LaneBits, 64
	c.Walk(func(n *expr.Node) {
		if n.IsVarying() && !n.IsIndexOnly() {
			widest = max(widest, n.Type.Bits)
		}
		if n.Level() > 0 && n.IsVarying() && n.Type.Bits >= 8 {
			narrowestInner = min(narrowestInner, n.Type.Bits)
		}
	})
	least, most = max(registerBits/64, 2), min(registerBits/c.LaneBits, 64)
	if c.Windows != nil {
		most = max(most, vplan.WindowPeriod)
	}
	if c.IsSerial() && c.ForcedVF == 0 {
		return c.Packing.GetFullVF(), c.Packing.GetFullVF(), nil
	}
	if c.Packing != nil {
		// Twice the VF has fewer loads that must stop short at the end.
		least = c.Packing.GetFullVF()
		most, widest = min(2*least, 64), 0
	}
	if (c.isSequential() || len(c.Legality.FlowDistances) > 0) && !c.Target.IsScalable {
		least = 2 // these take as long at any VF
	}
	// More than four registers for one value leave too few for the rest.
	for most > 2 && (isUnsafe(most) || most/2 >= maxTripCount || c.input.tripCount > 0 && float64(most) > c.input.tripCount) || most > least && most*widest > 4*registerBits {
		most /= 2
	}
	if c.Legality.HasInnerLoop() {
		most = min(most, max(least, registerBits/narrowestInner))
	}
	if c.ForcedVF != 0 {
		least, most = c.ForcedVF, c.ForcedVF
	}
	switch {
	case isUnsafe(most):
		return 0, 0, c.Legality.RejectDistance()
	case maxTripCount < 3 && c.ForcedVF == 0:
		return 0, 0, remark.Reject("Short", "it runs at most %d times", maxTripCount)
	}
	return min(least, most), most, nil
}

// chooseUF returns enough vectors to hide latency and the loop's own cost, and no more than the registers hold.
func (c *Candidate) chooseUF(l vplan.Loop) int {
	if c.Packing != nil {
		return 1
	}
	const usual, most, minRegisterCount = 4, 8, 16
	e := c.getTrial(l).Estimates[cost.Costliest]
	cycles := max(e.Plus(cost.Usage{Scalar: -min(loopControlSlots, e.Scalar)}, 1).GetCycles(), 0.25)
	expected, registerCount := min(usual, 6/cycles), 1+e.CarriedRegisters
	if c.Recurrences.All(func(t recurrence.Traits) bool { return t.IsLanewise }) && e.Latency > 0 {
		expected = max(expected, min(usual, (1+e.Latency)/cycles))
	}
	if c.Legality.HasInnerLoop() {
		expected = max(expected, min(most, 4*e.InnerLatency/cycles))
	}
	if len(c.Scalar.Approximations) > 0 { // a math function is one long chain
		expected = max(expected, 2)
	}
	if c.Legality.IsDivergent() {
		registerCount += 2
	}
	// One branch on the masks serves several vectors.
	if slices.ContainsFunc(c.Stores, func(a *vplan.Access) bool {
		return c.BranchesOnMask(a) && a.Predicate.IsVarying() || a.Pattern == vplan.Compress && c.ChooseCompression(a, l.VF) == irbuild.NoCompression
	}) {
		expected = max(expected, min(usual, 64/float64(l.VF.Min)))
	}
	switch {
	case c.ForcedVF != 0 && c.reassociates():
		expected, registerCount = min(usual, float64(minRegisterCount/2/max(len(c.Scalar.Carried), 1))), 0 // the same on every target
	case c.isBoundByShuffles() && !c.IsEpilogue:
		expected, registerCount = usual, 0 // its vectors share the carry's chain and the loads of the factors
	case c.IsEpilogue || c.isSequential() || c.isScalarizedInPart() || c.ForcedVF != 0:
		return 1
	case len(c.Recurrences) == 0 && slices.ContainsFunc(c.Stores, func(a *vplan.Access) bool { return a.Pattern == vplan.Interleaved }):
		return 1
	}
	maxTripCount := c.getMaxTripCount()
	if c.input.tripCount > 0 {
		maxTripCount = min(maxTripCount, int(c.input.tripCount/2))
	}
	uf := 1
	for float64(uf)*1.2 < expected && 2*uf*registerCount <= c.Target.RegisterCount && 2*uf*l.VF.Max() <= c.Legality.MaxSafeVFxUF && 2*uf*l.VF.Min <= maxTripCount {
		uf *= 2
	}
	return uf
}
