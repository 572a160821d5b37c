package vectorizer

import (
	"fmt"
	"math"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/transform"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/rows"
	"llopt/pass"
)

const (
	// minRowsGain allows for the processor's overlapping the chains of short rows in scalar code, which the cost model does not count.
	minRowsGain = 1.6
	// maxSerialGain is the speedup up to which an inner loop's own plan may be beaten by transposes.
	maxSerialGain = 4
)

// vectorizeAcrossOutermostRows gives each lane a row of the two-deep nests whose inner loops are serial.
func (v *visitor) vectorizeAcrossOutermostRows() bool {
	return v.restructureLoops(func(loop *cfg.Loop) bool { return loop.Parent == nil && v.mayHaveSerialRows(loop) }, v.tryAcrossRows)
}

// vectorizeAcrossInnerRows does the same for the two innermost levels of deeper nests.
func (v *visitor) vectorizeAcrossInnerRows() bool {
	return v.restructureLoops(func(loop *cfg.Loop) bool { return loop.Parent != nil && v.mayHaveSerialRows(loop) }, v.tryAcrossRows)
}

// mayHaveSerialRows is a quick test for a two-deep nest with a recurrence in an inner loop, in a register or in memory.
func (v *visitor) mayHaveSerialRows(loop *cfg.Loop) bool {
	if slices.ContainsFunc(loop.Children, func(child *cfg.Loop) bool { return len(child.Children) > 0 || !v.mayRestructure(child) }) {
		return false
	}
	return slices.ContainsFunc(loop.Children, func(child *cfg.Loop) bool {
		phis := cfg.Phis(child.Header)
		return len(phis) > 1 || len(phis) == 1 && types.IsFloat(phis[0].Type()) || alias.StoresToLoadedObject(child)
	})
}

// An innerRating is the time of one iteration of an inner loop without transposes.
type innerRating struct {
	header                     *ir.Block
	scalarCycles, vectorCycles float64
}

func (v *visitor) rateInnerLoops(plan *rows.Plan) (ratings []innerRating) {
	for _, sweep := range plan.Sweeps {
		scalarCycles := v.newCostModel().RateLoop(sweep.Loop).Estimates[cost.Weighted].GetCycles()
		ratings = append(ratings, innerRating{sweep.Loop.Header, scalarCycles, v.previewDecision(sweep.Loop).scaleCycles(scalarCycles)})
	}
	return ratings
}

func (r innerRating) isSerial() bool { return r.vectorCycles*maxSerialGain > r.scalarCycles }

// tryAcrossRows writes a plan for each size of group that beats what the inner loops get by themselves.
func (v *visitor) tryAcrossRows(loop *cfg.Loop) (isChanged bool) {
	var inner []innerRating
	header, location, instructionCount := loop.Header, v.getLocation(loop), ifconvert.CountInstructions(loop)
	for _, rowCount := range rows.RowCounts {
		plan := rows.NewPlan(v.source, v.findLoop(header), v.target.Fixed, rowCount)
		if plan == nil || inner != nil && len(inner) != len(plan.Sweeps) {
			break
		}
		if inner == nil {
			if inner = v.rateInnerLoops(plan); !slices.ContainsFunc(inner, innerRating.isSerial) || v.newCostModel().IsCold(header) || v.previewDecision(plan.Loop).isVectorizedWithoutGathers() {
				break
			}
		}
		undo, out := v.takeCheckpoint(), codegen.NewFunction(v.f.Func, v.f.IR)
		tileHeaders := out.AddRows(plan, v.target.Fixed)
		out.Commit(v.f.CFG)
		transform.SimplifyLoops(v.f.Func, v.f.CFG, v.mayConvert)
		speedup, gain := v.rateSweeps(plan, tileHeaders, inner)
		if gain == 0 || gain < minRowsGain && v.ForcedVF == 0 || !isChanged && !v.f.ShouldTransform("loop", location) {
			undo()
			continue
		}
		if !isChanged {
			v.f.Outcomes = append(v.f.Outcomes, pass.Outcome{Name: "rows of " + header.Name(), Speedup: speedup, InstructionCount: instructionCount})
			message := fmt.Sprintf("vectorized loop (across rows): VF %d; estimated speedup %.1f", rowCount, speedup)
			v.f.Remark(remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: message, Loop: true, Width: rowCount, Interleave: 1}, header, location)
		}
		if isChanged = true; v.findLoop(header) == nil {
			break
		}
	}
	if isChanged {
		// The original nest runs the last rows. Its loops that stay scalar need no remark of their own.
		v.markLoop(header, codegen.Restructured)
		v.markLoop(header, codegen.Dispatch)
		for _, rating := range inner {
			if math.IsInf(rating.vectorCycles, 1) {
				v.markLoop(rating.header, codegen.Done)
				// On AArch64, LLVM's ordered reductions unfuse llvm.fmuladd, so the last rows would round differently from the others.
				v.markLoop(rating.header, "isvectorized")
			}
		}
	}
	return isChanged
}

// rateSweeps returns the speedup of the loops over tiles against scalar code, and against the inner loops' own plans. Both are 0 if an operation has no cost.
func (v *visitor) rateSweeps(plan *rows.Plan, tileHeaders []*ir.Block, inner []innerRating) (speedup, gain float64) {
	var cycles, scalarCycles, innerCycles float64
	for i, sweep := range plan.Sweeps {
		loop := v.findLoop(tileHeaders[i])
		if loop == nil || rows.IsShort(sweep.Sweep) { // it runs few iterations
			continue
		}
		estimate := v.newCostModel().RateLoop(loop).Estimates[cost.Costliest]
		if estimate.UnknownOperation != "" {
			return 0, 0
		}
		// Scalar code has the same chain, also where that passes through memory and its own estimate misses it.
		scalar := max(inner[i].scalarCycles, estimate.Latency/float64(sweep.Unroll))
		cycles += estimate.GetCycles() / float64(plan.RowCount*sweep.Unroll)
		scalarCycles, innerCycles = scalarCycles+scalar, innerCycles+min(scalar, inner[i].vectorCycles)
	}
	if cycles == 0 {
		return 0, 0
	}
	return scalarCycles / cycles, innerCycles / cycles
}
