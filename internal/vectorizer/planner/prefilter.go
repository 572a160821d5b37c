package planner

import (
	"math"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

const (
	// minPrefilterGain is the speedup that a long run of the fast path must have, since candidates take away much of it.
	minPrefilterGain = 3.25
	// minPrefilterTripCount is the least constant or profiled trip count of a loop with a prefilter.
	minPrefilterTripCount = 128
	// maxPrefilterBreakEven is the most iterations that a search may need to repay its overhead.
	maxPrefilterBreakEven = 128
)

// A Prefilter is a plan for the fast path of a loop. It is entered again after each candidate.
type Prefilter struct {
	*Candidate
	// BreakEven is how many iterations a search must skip to repay its overhead.
	BreakEven int64
}

// ChoosePrefilter returns the best plan for the fast path whose scalar code is instructions, or a remark.Reason.
func ChoosePrefilter(legal *legality.Result, instructions []ir.Instruction, model cost.Model, opts vplan.Options) (best *Prefilter, err error) {
	whole := rateInput(legal.Loop, model)
	if opts.ForcedVF == 0 && (whole.isCold || whole.tripCount > 0 && whole.tripCount < minPrefilterTripCount) {
		return nil, errCold
	}
	cycles := max(model.RateInstructions(instructions).Usage.GetCycles(), 1)
	in := &input{model: model, cycles: cycles, shortCycles: cycles, costlyShare: 1}
	plans := []*vplan.Plan{vplan.Widen(legal, legal.Target.Fixed, opts)}
	if legal.Target.IsScalable && opts.ForcedVF == 0 && opts.Masking != vplan.MaskOff {
		plans = slices.Insert(plans, 0, vplan.Widen(legal, legal.Target, opts))
	}
	for _, plan := range plans {
		c := &Candidate{Plan: plan, ScalarCycles: cycles, input: in, trials: map[vplan.Loop]*trial{}}
		if err = c.chooseMainLoop(math.Inf(1)); err == nil {
			return c.schedulePrefilter()
		}
	}
	return nil, err
}

// schedulePrefilter has no scalar prologue beyond what the speculative loads need, since the original loop has just run.
func (c *Candidate) schedulePrefilter() (*Prefilter, error) {
	s, main := vplan.Schedule{MinTripCount: c.main.VF.Min}, c.main
	switch s.Boundary, _ = c.ChooseBoundary(main.VF); s.Boundary {
	case legality.VectorBoundary:
		if s.Loops, _ = c.listAlignedLoops(); s.HasKind(vplan.Original) { // it would resume before the candidate
			s.Loops[len(s.Loops)-1] = vplan.ScalarLoop
		}
	case legality.FaultBoundary:
		s.Loops = []vplan.Loop{{Kind: vplan.TailFolded, VF: main.VF, UF: 1, Repeats: true}}
	case legality.PageBoundary:
		// To find which of several vectors has the candidate would cost a second misprediction.
		main.UF = 1
		if s.Loops = []vplan.Loop{main, vplan.ScalarLoop}; c.canOverlap() {
			s.Loops = slices.Insert(s.Loops, 1, vplan.Loop{Kind: vplan.Overlapping, VF: main.VF, UF: 1, Repeats: true})
		}
	}
	if slices.ContainsFunc(c.Legality.SpeculativeLoads, func(load legality.SpeculativeLoad) bool { return load.Load != load.Unconditional && load.Lead == 0 }) {
		s.ScalarPrologue = legality.MinScalarPrologue
	} else if c.StopsShort(s.Boundary) {
		s.ScalarPrologue = 1
	}
	c.checkCycles = c.rateChecks(c.Scalar.Preconditions)
	// The time from the start of a search to the candidate's index is not overlapped, and each further scalar loop ends in a misprediction.
	overheadCycles := c.getSearchOverheadCycles(s.Loops) + 2*cost.MispredictCycles
	scalarLoopCount := 0
	if s.HasKind(vplan.AlignmentPeel) {
		scalarLoopCount++
	}
	if !s.HasKind(vplan.Aligned) && !s.HasKind(vplan.Overlapping) && !s.FoldsTail() {
		scalarLoopCount++
	}
	breakEven := (overheadCycles+float64(scalarLoopCount)*cost.MispredictCycles)/(c.ScalarCycles-c.Cycles) + float64(scalarLoopCount*main.VF.Min/2)
	gain := c.GetSpeedup(true)
	if c.ForcedVF == 0 && (gain < minPrefilterGain || breakEven > maxPrefilterBreakEven || c.getMaxTripCount() < minPrefilterTripCount || c.isSequential()) {
		return nil, remark.Reject("Unprofitable", "a prefilter would gain too little")
	}
	if c.ForcedVF != 0 {
		breakEven = 1
	}
	c.Plan = c.WithSchedule(s)
	return &Prefilter{c, int64(math.Ceil(breakEven))}, nil
}
