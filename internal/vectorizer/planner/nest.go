package planner

import (
	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

// This file plans a nest whose inner loop is unrolled for one width. Such a block has few rows, so the plan is
// a short packed loop that leaves the odd row to the original nest.

const (
	minBlockHeight, maxBlockHeight = 4, 16
	// packedRowCount is the VF. Each further row adds a pointer for each array, whose setup so few rows do not repay.
	packedRowCount = 2
	// minNestGain is what a version must gain to be worth its code, since the program may never use its width.
	minNestGain = 1.5
	// maxNestSize is the most issue slots of code in one vector iteration, and maxRareNestSize
	// the same for a width that is no power of two.
	maxNestSize, maxRareNestSize = 160, 28
	// rowOverheadCycles is what the original nest spends on a row outside its inner loop.
	rowOverheadCycles = 2
)

// Reasons against one version of a nest.
var (
	ErrUnprofitableWidth = remark.Reject("Unprofitable", "packed rows would gain too little over its inner loop")
	errNoPackedRows      = remark.Reject("NoVectorForm", "its rows cannot be packed")
)

// GetRowCycles returns the time of one run of an inner loop: with the plan if isApplied, and else as LLVM has it.
func (c *Candidate) GetRowCycles(tripCount int, isApplied bool) float64 {
	if !isApplied || tripCount < c.MinTripCount {
		return rowOverheadCycles + c.getInputCycles(tripCount)
	}
	var stages []stage
	for _, l := range c.Loops {
		if l.IsVector() {
			stages = append(stages, c.newStage(l))
		} else {
			stages = append(stages, stage{Loop: l, iterationCycles: c.input.shortCycles})
		}
	}
	return rowOverheadCycles + c.runStages(stages, tripCount, nil)
}

// GetProfiledTripCount returns the mean trip count that a profile gives, or 0.
func (c *Candidate) GetProfiledTripCount() float64 { return c.input.tripCount }

// ChooseForNest returns the packed plan for a block of this width, or a remark.Reason. rowCycles is the time of a row without it.
func ChooseForNest(legal *legality.Result, model cost.Model, opts vplan.Options, width int, rowCycles float64) (*Candidate, error) {
	var best *Candidate
	in := &input{model: model, costlyShare: 1}
	for plan := range listDistinctPackedPlans(vplan.Widen(legal.RequireForwardRows(), legal.Target.Fixed, opts)) {
		c := &Candidate{Plan: plan, ScalarCycles: rowCycles, input: in, trials: map[vplan.Loop]*trial{}}
		c.main = vplan.Loop{VF: irbuild.Fixed(packedRowCount), UF: 1, Repeats: true}
		if !c.CanResume(legality.PageBoundary) || c.getTrial(c.main).err != nil {
			continue
		}
		if c.Cycles = c.getIterationCycles(c.main, cost.Costliest); best == nil || c.Cycles < best.Cycles {
			best = c
		}
	}
	if best == nil {
		return nil, errNoPackedRows
	}
	// Blocks are about square.
	height, main := float64(min(max(width, minBlockHeight), maxBlockHeight)), best.getTrial(best.main)
	cycles := best.rateChecks(best.Scalar.Preconditions) + main.overheadCycles + height*best.Cycles
	size := main.Estimates[cost.Costliest].Size
	if cycles*minNestGain > height*rowCycles || size > maxNestSize || width&(width-1) != 0 && size > maxRareNestSize {
		return nil, ErrUnprofitableWidth
	}
	s := vplan.Schedule{Loops: []vplan.Loop{best.main}, MinTripCount: best.main.VF.Min, Boundary: legality.PageBoundary}
	rest := vplan.ScalarLoop
	rest.Kind = vplan.Original
	s.Loops = append(s.Loops, rest)
	best.Plan, best.Cycles = best.WithSchedule(s), cycles/height
	return best, nil
}
