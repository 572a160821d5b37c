package vectorizer

import (
	"math"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/vplan"
)

// This file serves the transformations that write their code, have it rated, and undo it if it does not gain.

// maxRestructuredLoops bounds the attempts in one function, since each costs passes over all of it.
const maxRestructuredLoops = 16

// restructureAt makes the attempts that prepare returns for up to maxAttempts blocks, and reports whether one changed the function.
// prepare returns nil to pass over a block. Each attempt directly follows its preparation. The blocks that it adds are not visited.
// An outer loop's header goes first, since a change to its inner loop would keep it from being vectorized.
func (v *visitor) restructureAt(maxAttempts int, prepare func(*ir.Block) (attempt func() bool)) (isChanged bool) {
	for _, b := range v.f.CFG.RPO() {
		if maxAttempts == 0 || !v.f.CFG.Reachable(b) { // an earlier attempt may have merged b with its predecessor
			continue
		}
		if attempt := prepare(b); attempt != nil {
			maxAttempts, isChanged = maxAttempts-1, attempt() || isChanged
		}
	}
	return isChanged
}

// restructureLoops calls try on each scalar loop that passes the quick test mayApply, and reports whether one was changed.
func (v *visitor) restructureLoops(mayApply, try func(*cfg.Loop) bool) bool {
	return v.restructureAt(maxRestructuredLoops, func(header *ir.Block) func() bool {
		if loop := v.findLoop(header); loop != nil && v.mayRestructure(loop) && mayApply(loop) {
			return func() bool { return try(loop) }
		}
		return nil
	})
}

// takeCheckpoint returns the function that undoes every edit from now on.
func (v *visitor) takeCheckpoint() (undo func()) {
	restore := v.f.Checkpoint()
	return func() {
		restore()
		v.f.CFG.Invalidate()
	}
}

// findLoop returns the loop with this header, or nil if there is none any more.
func (v *visitor) findLoop(header *ir.Block) *cfg.Loop {
	if loop := v.f.CFG.LoopOf(header); loop != nil && loop.Header == header {
		return loop
	}
	return nil
}

// mayRestructure reports whether the loop is scalar code that the user lets llopt vectorize.
func (v *visitor) mayRestructure(loop *cfg.Loop) bool {
	for outer := loop; outer != nil; outer = outer.Parent {
		if v.source.HasProperty(outer, codegen.Restructured) {
			return false
		}
	}
	if !v.isCandidate(loop) || v.source.HasProperty(loop, "isvectorized") || !v.hasNoCall(loop) {
		return false
	}
	_, _, err := v.getLoopOptions(loop)
	return err == nil
}

// previewDecision returns what would become of a loop, and records nothing.
func (v *visitor) previewDecision(loop *cfg.Loop) *decision { return v.newPreview().analyze(loop, nil) }

// newPreview returns a visitor whose decisions leave v as it is.
func (v *visitor) newPreview() *visitor {
	preview := *v
	preview.source = new(*v.source)
	preview.source.Bypassed, preview.decisions, preview.isCovered = nil, map[*cfg.Loop]*decision{}, map[*cfg.Loop]bool{}
	return &preview
}

// scaleCycles returns the time in vector code of one iteration that takes scalarCycles, or infinity if the loop stays scalar.
func (d *decision) scaleCycles(scalarCycles float64) float64 {
	if !d.hasVectorPlan() {
		return math.Inf(1)
	}
	return scalarCycles * d.best.Cycles / d.best.ScalarCycles // the plan's own iterations may be those before LLVM unrolled the loop
}

// getVectorCycles returns the time of an iteration in vector code, or infinity if the loop stays scalar.
func (d *decision) getVectorCycles() float64 {
	if !d.hasVectorPlan() {
		return math.Inf(1)
	}
	return d.best.Cycles
}

// isVectorizedWithoutGathers reports whether the loop gets vector code with no access lane by lane.
func (d *decision) isVectorizedWithoutGathers() bool {
	return d.hasVectorPlan() && !d.best.HasPattern(vplan.GatherScatter)
}

// hasVectorPlan reports whether the loop gets vector code, of which best is the plan or the estimate.
func (d *decision) hasVectorPlan() bool { return d.isVectorized() && d.best != nil }

func (v *visitor) markLoop(header *ir.Block, property string) {
	if loop := v.findLoop(header); loop != nil {
		codegen.MarkLoop(v.f.Func, loop, property)
	}
}
