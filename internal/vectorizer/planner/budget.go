package planner

import (
	"llopt/internal/remark"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/vplan"
)

// This file bounds the code that a function gains, and so the time that LLVM spends on it. Sizes are in issue slots.

const (
	// maxCarriedValues is twice the largest register file. More would live in memory, and each needs its own final reduction.
	maxCarriedValues = 64
	// A loop may take its part of functionAllowance, or else maxGrowth times its own size.
	functionAllowance, maxGrowth = 4096, 6
	// baseSlotPenalty weighs code size against time, in cycles for each issue slot.
	baseSlotPenalty = 0.03
)

var (
	errTooManyCarried = remark.Reject("TooLarge", "it carries more than %d values from one iteration to the next", maxCarriedValues)
	errOverBudget     = remark.Reject("TooLarge", "its vector code would exceed the size budget of its function")
)

// getBudgetDivisor returns into how many parts the function's budget is split. The more loops it has, the less likely is each to be the hot one.
func (c *Candidate) getBudgetDivisor() float64 {
	const usualLoopCount, maxDivisor = 8, 4
	return min(max(float64(len(c.input.model.CFG.Loops()))/usualLoopCount, 1), maxDivisor)
}

func (c *Candidate) getSlotPenalty() float64 { return baseSlotPenalty * c.getBudgetDivisor() }

// isWithinBudget reports whether the loops, with the code before and after each, are small enough.
func (c *Candidate) isWithinBudget(loops []vplan.Loop) bool {
	size := 0.0
	for _, l := range loops {
		if l.IsVector() {
			size += c.getBodySize(l) + c.getTrial(c.getRatedLoop(l)).overheadSize
		}
	}
	return c.isForced() || size <= max(functionAllowance/c.getBudgetDivisor(), maxGrowth*c.input.Estimates[cost.Costliest].Size)
}

// getBodySize returns the size of one vector loop of a schedule.
func (c *Candidate) getBodySize(l vplan.Loop) float64 {
	return c.getTrial(c.getRatedLoop(l)).Estimates[cost.Costliest].Size * float64(l.UF*max(l.Unroll, 1))
}

// getKeptLLVMSize returns the size of the vector loops that LLVM will add, without interleaving, for the trip counts below minTripCount.
func (c *Candidate) getKeptLLVMSize(minTripCount int) (size float64) {
	for _, s := range c.llvmStages {
		if s.IsVector() && minTripCount > maxScalarTripCount && len(c.Scalar.VectorLoops) == 0 {
			size += c.widened.getBodySize(vplan.Loop{VF: s.VF, UF: 1})
		}
	}
	return size
}
