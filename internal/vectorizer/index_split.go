package vectorizer

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/split"
)

// minSplitGain is what a segment's plan must gain over that of the whole loop.
const minSplitGain = 1.3

// splitIndexSets splits the loops whose segments can be vectorized.
func (v *visitor) splitIndexSets() bool {
	return v.restructureLoops(func(loop *cfg.Loop) bool { return split.MayApply(v.source, loop) }, v.trySplit)
}

// trySplit splits a loop, and undoes that unless the segments gain from it.
func (v *visitor) trySplit(loop *cfg.Loop) bool {
	plan := split.NewPlan(v.source, loop)
	if plan == nil || loop.Parent != nil && v.previewDecision(loop.Parent).isVectorizedWithoutGathers() {
		return false
	}
	whole, location, undo := v.previewDecision(loop), v.getLocation(loop), v.takeCheckpoint()
	out := codegen.NewFunction(v.f.Func, v.f.IR)
	segmentHeaders := out.AddSplit(plan, v.target.Fixed)
	if whole.reason != nil || !plan.MayFail {
		codegen.MarkLoop(v.f.Func, loop, codegen.Done) // a segment's remark stands for it
	}
	out.Commit(v.f.CFG)
	gains := func(header *ir.Block) bool {
		if v.findLoop(header) == nil {
			return false
		}
		segment := v.previewDecision(v.findLoop(header))
		if !segment.isVectorizedWithoutGathers() && (segment.reason != nil || len(loop.Children) > 0) {
			return false
		}
		// The whole loop's plan fails its check for overlap at a pivot, and ends where a carried index first wraps.
		return segment.getVectorCycles()*minSplitGain < whole.getVectorCycles() || plan.HasPivot || len(plan.State) > 0
	}
	if !slices.ContainsFunc(segmentHeaders, gains) || !v.f.ShouldTransform("loop", location) {
		undo()
		return false
	}
	message := "split the loop's iterations (" + strings.Join(slices.Sorted(slices.Values(plan.Features)), ", ") + "), so that its long segments can be vectorized"
	v.f.Remark(remark.Remark{Kind: remark.Passed, Name: "IndexSplit", Message: message}, loop.Header, location)
	return true
}
