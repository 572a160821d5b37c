package planner

import (
	"math"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

// chooseSchedule gives the main loop the epilogues that are fastest over the expected trip counts.
func (c *Candidate) chooseSchedule() error {
	c.checkCycles = c.rateChecks(c.Scalar.Preconditions)
	if c.llvmStages, c.llvmCheckCycles = c.findLLVMStages(), c.checkCycles; c.llvmStages != nil && len(c.Scalar.Preconditions) > 0 {
		c.llvmCheckCycles = c.rateChecks(nil)
	}
	var s vplan.Schedule
	switch s.Boundary, _ = c.ChooseBoundary(c.main.VF); s.Boundary {
	case legality.VectorBoundary:
		s.Loops, s.MinTripCount = c.listAlignedLoops()
	case legality.FaultBoundary:
		s.Loops, s.MinTripCount = []vplan.Loop{{Kind: vplan.TailFolded, VF: c.main.VF, UF: 1, Repeats: true}}, 1
	case legality.PageBoundary:
		best, schedules := simulation{cycles: math.Inf(1)}, c.listSchedules()
		if len(schedules) > 0 && !slices.ContainsFunc(schedules, c.isWithinBudget) {
			return errOverBudget
		}
		for _, loops := range schedules {
			if run := c.simulate(loops); run.cycles < best.cycles && c.isWithinBudget(loops) && c.canPackAll(loops) {
				best, s.Loops, s.MinTripCount = run, loops, run.minTripCount
			}
		}
		if len(s.Loops) == 0 || !best.isFaster && !c.isForced() && !c.IsEpilogue && c.llvmStages == nil {
			return remark.Reject("Short", "it runs too few times to repay the setup of a vector loop")
		}
	}
	if len(c.Legality.SpeculativeLoads) > 0 {
		c.choosePrologue(&s)
	}
	// In a build, LLVM may vectorize a loop even if that is not sure.
	// Windows leave the original loop some iterations of each run, whose branches on the bits would be mispredicted.
	// A version for a function without masked accesses keeps those branches, as its input does: LLVM's vector loop loses where they are predicted.
	addsMaskedAccesses := c.Legality.Func.GetSource() != c.Legality.Func && !c.Target.HasMaskRegisters
	leavesBranches := c.Windows != nil && !addsMaskedAccesses && slices.ContainsFunc(c.ListAccesses(), func(a *vplan.Access) bool { return a.Predicate.IsVarying() })
	s.KeepsLLVMLoops = (s.MinTripCount > maxScalarTripCount || leavesBranches) && (c.llvmStages != nil || c.LLVMVectorizerFollows && !c.MayStopEarly())
	c.Plan = c.WithSchedule(s)
	return nil
}

func (c *Candidate) canOverlap() bool {
	return c.ForcedVF == 0 && (!c.Legality.HasInnerLoop() || len(c.Stores) > 0) && c.CanRepeatIterations()
}

// canFoldTail reports whether a vector iteration may have lanes past the end.
func (c *Candidate) canFoldTail(vf irbuild.VF) bool {
	// A forced order of a float sum must not depend on the target.
	hasFixedOrder := c.ForcedVF != 0 && c.reassociates() && c.Masking != vplan.MaskOn
	return c.Masking != vplan.MaskOff && !hasFixedOrder && c.CheckVF(vf, true) == nil && (!c.isSequential() || c.mustFoldTail())
}

func (c *Candidate) mustFoldTail() bool {
	return c.Masking == vplan.MaskOn || c.Target.IsScalable || c.IsEpilogue
}

// listAlignedLoops returns the loops of a search through one array.
func (c *Candidate) listAlignedLoops() (loops []vplan.Loop, minTripCount int) {
	vf := c.main.VF
	main := vplan.Loop{Kind: vplan.Unmasked, VF: vf, UF: 1, Unroll: c.main.UF, Repeats: true}
	if c.canOverlap() {
		return []vplan.Loop{{Kind: vplan.Aligned, VF: vf, UF: 1}, main, {Kind: vplan.Aligned, VF: vf, UF: 1, Repeats: true}}, 2
	}
	main.Unroll = 1
	last := vplan.ScalarLoop
	if c.canFoldTail(vf) && (c.Masking == vplan.MaskOn || c.Target.HasMaskRegisters) {
		last = vplan.Loop{Kind: vplan.TailFolded, VF: vf, UF: 1}
	} else if c.CanResume(legality.VectorBoundary) { // it has one test less in each iteration
		last.Kind = vplan.Original
	}
	return []vplan.Loop{{Kind: vplan.AlignmentPeel, VF: vf, UF: 1}, main, last}, 2 * vf.Min
}

// A loopList builds a schedule, and knows the most iterations that its loops leave.
type loopList struct {
	loops     []vplan.Loop
	remaining int
	stopCount int // 1 if a vector iteration that finds an exit is left to the next loop
}

func (list loopList) with(l vplan.Loop) loopList {
	l.Repeats = l.Kind != vplan.Clamped && (list.remaining-l.Reserve >= 2*l.VFxUF() || l.Kind != vplan.Unmasked && list.remaining > l.VFxUF())
	if l.Kind == vplan.Unmasked {
		if list.remaining < l.VFxUF()+l.Reserve {
			return list
		}
		list.remaining = min(list.remaining, (1+l.ExtraIterations)*l.VFxUF()+l.Reserve-1+list.stopCount)
	}
	list.loops = append(slices.Clip(list.loops), l)
	return list
}

// listSchedules returns the ways to run any number of iterations with the main loop.
func (c *Candidate) listSchedules() (all [][]vplan.Loop) {
	main, start := c.main, loopList{remaining: c.getMaxTripCount()}
	if c.ForcedVF != 0 {
		start.remaining = max(start.remaining, main.VFxUF())
	}
	if c.MayStopEarly() {
		start.stopCount = 1
	}
	if count, ok := c.Scalar.TripCount.Int(); ok && !c.MayStopEarly() && c.Scalar.InactiveFrom == nil && count%int64(main.VFxUF()) == 0 && !main.VF.IsScalable {
		return [][]vplan.Loop{start.with(main).loops}
	}
	if c.waitsForAccumulators() {
		start = start.with(vplan.Loop{VF: main.VF, UF: 2 * main.UF, ExtraIterations: 3})
	}
	if c.canFoldTail(main.VF) {
		if all = c.listTailFolded(start); c.mustFoldTail() {
			return all
		}
	}
	if c.CanClamp() && c.ForcedVF == 0 && start.remaining >= main.VF.Min && main.VFxUF()+main.VF.Min <= c.Legality.MaxSafeVFxUF {
		all = append(all, c.listClamped(start)...)
	}
	return append(all, c.listUnmasked(start)...)
}

// waitsForAccumulators reports whether a long run of a float reduction gains from twice the accumulators.
// They get a loop of their own, since a short run would only have more to add up at its end.
func (c *Candidate) waitsForAccumulators() bool {
	e := c.getTrial(c.main).Estimates[cost.Costliest]
	return c.ForcedVF == 0 && c.main.UF == 4 && c.reassociates() && len(c.Recurrences) == 1 && c.Recurrences[0].Traits().IsLanewise && len(c.ExitTests)+len(c.Stores) == 0 &&
		!c.Legality.HasInnerLoop() && e.CarriedRegisters == 1 && 1+e.Latency > 4*e.Plus(cost.Usage{Scalar: -min(loopControlSlots, e.Scalar)}, 1).GetCycles()
}

// listTailFolded varies the size of the masked iteration. A large one wastes work on a short
// array, and a small one needs a loop, whose end is hard to predict.
func (c *Candidate) listTailFolded(list loopList) (all [][]vplan.Loop) {
	main := c.main
	if main.UF > 1 || !c.mustFoldTail() {
		list = list.with(main)
		// Inner loops make one vector as slow as several, and repeat each masked access.
		if c.Legality.HasInnerLoop() && !c.mustFoldTail() && c.canOverlap() && !c.Legality.IsDivergent() {
			list = list.with(vplan.Loop{Kind: vplan.Overlapping, VF: main.VF, UF: main.UF})
		}
	}
	add := func(vf irbuild.VF, uf int) {
		tail := list.with(vplan.Loop{Kind: vplan.TailFolded, VF: vf, UF: uf})
		if len(c.FallbackTests) > 0 {
			tail.loops = append(tail.loops, vplan.ScalarLoop)
		}
		if c.getTrial(vplan.Loop{Kind: vplan.TailFolded, VF: vf}).err == nil {
			all = append(all, tail.loops)
		}
	}
	for uf := 1; uf <= main.UF && (uf == 1 || c.CanInterleaveTail(main.VF, uf)); uf *= 2 {
		add(main.VF, uf)
	}
	if len(list.loops) > 0 && !main.VF.IsScalable && c.ForcedVF == 0 && !c.Legality.HasInnerLoop() && main.VF.Min >= 16 && c.Target.CanMask(c.LaneBits) {
		add(irbuild.Fixed(main.VF.Min/2), 1)
	}
	return all
}

// listNarrowerVFs returns the VFs for epilogues, below that of the main loop.
func (c *Candidate) listNarrowerVFs() (all []irbuild.VF) {
	const maxHalvings, minLaneCount = 3, 4
	// To check a packed loop is to pack it, so canPackAll does that only for a schedule that wins.
	isFeasible := func(vf irbuild.VF) bool { return c.Packing != nil && !c.IsSerial() || c.CheckVF(vf, false) == nil }
	for vf := irbuild.Fixed(c.main.VF.Min / 2); vf.Min >= minLaneCount && len(all) < maxHalvings && c.ForcedVF == 0 && isFeasible(vf); vf.Min /= 2 {
		all = append(all, vf)
	}
	return all
}

// canPackAll reports whether a packed plan has a program for each of the loops.
func (c *Candidate) canPackAll(loops []vplan.Loop) bool {
	return c.Packing == nil || !slices.ContainsFunc(loops, func(l vplan.Loop) bool { return l.IsVector() && c.CheckVF(l.VF, false) != nil })
}

func (c *Candidate) listClamped(list loopList) (all [][]vplan.Loop) {
	main := c.main
	main.Reserve = main.VF.Min
	list = list.with(main)
	list = list.with(vplan.Loop{Kind: vplan.Clamped, VF: main.VF, UF: 1, Unroll: max((list.remaining+main.VF.Min-1)/main.VF.Min, 2)})
	all = append(all, list.loops)
	for _, vf := range c.listNarrowerVFs() {
		list = list.with(vplan.Loop{Kind: vplan.Clamped, VF: vf, UF: 1, Unroll: 2})
		all = append(all, list.loops)
	}
	if c.Scalar.InactiveFrom != nil { // the least trip count says nothing of the active iterations
		for i, loops := range all {
			all[i] = append(slices.Clip(loops), vplan.ScalarLoop)
		}
	}
	return all
}

// listUnmasked returns cascades of narrower and narrower loops, which end in scalar code.
func (c *Candidate) listUnmasked(list loopList) (all [][]vplan.Loop) {
	main := c.main
	if c.canOverlap() && len(c.Legality.SpeculativeLoads) > 0 {
		overlapping := vplan.Loop{Kind: vplan.Overlapping, VF: main.VF, UF: 1, Repeats: true}
		return [][]vplan.Loop{append(list.with(main).loops, overlapping, vplan.ScalarLoop)}
	}
	// A scalar loop of its own can be masked by a later run of the predicate pass.
	last := vplan.ScalarLoop
	if c.CanResume(legality.PageBoundary) && (c.LLVMVectorizerFollows || c.input.Estimates[cost.Costliest].Size > 40) {
		last.Kind = vplan.Original
	}
	finish := func(list loopList) {
		if len(list.loops) > 0 {
			all = append(all, append(slices.Clip(list.loops), last))
		}
	}
	if c.canOverlap() && main.UF == 1 && len(c.Recurrences) == 0 && !c.MayStopEarly() {
		finish(list.with(vplan.Loop{Kind: vplan.Overlapping, VF: main.VF, UF: 1}))
	}
	if main.UF > 1 {
		list = list.with(main)
	}
	for _, vf := range slices.Insert(c.listNarrowerVFs(), 0, main.VF) {
		previous := len(list.loops)
		if list = list.with(vplan.Loop{VF: vf, UF: 1}); c.canOverlap() && len(list.loops) > previous {
			list = list.with(vplan.Loop{Kind: vplan.Overlapping, VF: vf, UF: 1})
		}
		finish(list)
	}
	return all
}
