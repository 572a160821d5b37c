package vectorizer

import (
	"fmt"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/vplan"
	"llopt/pass"
)

// This file tells the multiversion pass what a target has gained.

// chooseFixedOrderVF returns the VF of reassociated arithmetic in a function with versions: that of AVX2, on every target.
func chooseFixedOrderVF(l *canonicalize.Loop) int {
	if slices.ContainsFunc(l.Carried, func(c expr.Carried) bool { return c.Phi.Type == expr.F32 }) {
		return 8
	}
	return 4
}

func (v *visitor) recordLoopOutcome(d *decision) {
	if v.Kinds&Unpredicated == 0 {
		return
	}
	o := pass.Outcome{Name: d.loop.Header.Name(), Speedup: 1, InstructionCount: ifconvert.CountInstructions(d.loop), NeedsMasks: remark.GetName(d.reason) == "NeedsMask"}
	switch {
	case d.unrolled != nil && d.reason == nil:
		o.Speedup = getBlockSpeedup(d.unrolled)
	case d.widthVersions != nil:
		o.Speedup = d.widthVersions[0].ScalarCycles / d.widthVersions[0].Cycles
	case d.legal == nil && !d.isVectorized() && !d.isUnrollable && !d.hasModeledTables:
		return // no target can help it
	case d.best != nil && d.best.Loops != nil:
		o.Speedup, o.NeedsMasks = d.best.GetSpeedup(d.reason == nil), d.best.IsPredicated() || d.best.HasPattern(vplan.Compress) || d.best.HasPattern(vplan.Table)
		for _, c := range append([]*planner.Candidate{d.best, d.unitStride}, d.distanceVersions...) {
			if c != nil && d.reason == nil {
				o.FloatOrder += c.DescribeFloatOrder() + describeApproximations(c.Plan)
			}
		}
	}
	v.f.Outcomes = append(v.f.Outcomes, o)
}

// getBlockSpeedup counts the dispatch, which a block has few cycles to repay.
func getBlockSpeedup(c *planner.BlockCandidate) float64 {
	const dispatchCycles = 4
	cycles := c.Cycles
	if c.Target.OverwritesOperands {
		cycles *= 1.2 // for the copies of registers, which the cost model does not see
	}
	return (c.ScalarCycles + dispatchCycles) / (cycles + dispatchCycles)
}

// recordBlockOutcome takes a nil c for a block with no plan. A rejected plan stands for what LLVM's SLP vectorizer makes of the block.
func (v *visitor) recordBlockOutcome(first ir.Instruction, c *planner.BlockCandidate) {
	o := pass.Outcome{Name: fmt.Sprint("line ", v.f.Line(first)), Speedup: 1}
	if c != nil {
		o.Speedup, o.InstructionCount = getBlockSpeedup(c), len(c.Scalar.Instructions)
	}
	v.f.Outcomes = append(v.f.Outcomes, o)
}
