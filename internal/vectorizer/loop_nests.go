package vectorizer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/transform"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/nest"
	"llopt/pass"
)

const (
	// maxNestInstructions bounds the code that a restructured nest duplicates.
	maxNestInstructions = 500
	// maxNestCount bounds the restructured nests of a function, since each costs a pass over it.
	maxNestCount = 32
)

// transformNests gives each nest that has a faster order a version with that order.
func (v *visitor) transformNests() bool {
	var buffer value.Value // all nests share it
	writeNest := func(loop *cfg.Loop, plan *nest.Plan) bool {
		v.reportNest(loop, plan)
		out := codegen.NewFunction(v.f.Func, v.f.IR)
		version := out.NewVersion(v.f.CFG, loop, v.target.Fixed)
		plan.Write(version, func(bytes int64) value.Value {
			if buffer == nil {
				buffer = version.Builder.AllocateBuffer(bytes)
			}
			return buffer
		})
		out.Commit(v.f.CFG)
		transform.SimplifyLoops(v.f.Func, v.f.CFG, v.mayConvert)
		return true
	}
	return v.restructureAt(maxNestCount, func(header *ir.Block) func() bool {
		if plan := v.planNest(v.findLoop(header)); plan != nil {
			return func() bool { return writeNest(v.findLoop(header), plan) }
		}
		return nil
	})
}

// planNest returns the plan to write for loop, or nil. loop may be nil too.
func (v *visitor) planNest(loop *cfg.Loop) *nest.Plan {
	if loop == nil || !v.mayTransformNest(loop) {
		return nil
	}
	plan := nest.Choose(v.source, loop, nest.Options{
		Target: v.target.Fixed, MayUseStack: !v.isRecursive(),
		IsVectorized: func(l *cfg.Loop) bool { return v.previewDecision(l).isVectorized() },
	})
	// The thresholds differ between the versions of a function, and only the original nest would be reassociated.
	if plan == nil || v.f.FixesFloatOrder && (v.source.MayReassociate || plan.Reassociates()) || !v.f.ShouldTransform("loop", v.getLocation(loop)) {
		return nil
	}
	return plan
}

// mayTransformNest is a quick test. A single loop can only be distributed, which needs two stores.
func (v *visitor) mayTransformNest(loop *cfg.Loop) bool {
	if len(loop.Children) == 0 && loop.CountStores() < 2 || ifconvert.CountInstructions(loop) > maxNestInstructions {
		return false
	}
	return v.mayRestructure(loop) && !v.isOrderPinned(loop) && !v.newCostModel().IsCold(loop.Header)
}

// isOrderPinned reports whether loop or one inside it is restructured already, or must be left to its pragma or its function's attributes.
func (v *visitor) isOrderPinned(loop *cfg.Loop) bool {
	_, _, err := v.getLoopOptions(loop)
	return err != nil || v.f.HasAttr("optsize", "minsize") || slices.ContainsFunc(loop.Children, v.isOrderPinned) ||
		slices.ContainsFunc([]string{codegen.Restructured, "isvectorized", "vectorize.enable", "vectorize.width"}, func(name string) bool {
			return v.source.HasProperty(loop, name)
		})
}

// isRecursive reports whether the function calls itself, so that each call would have a buffer of its own.
func (v *visitor) isRecursive() bool {
	for _, call := range v.f.Each[*ir.InstCall]() {
		if v.f.Callee(call) == v.f.Func {
			return true
		}
	}
	return false
}

func (v *visitor) reportNest(loop *cfg.Loop, plan *nest.Plan) {
	// Scalar code takes about this long for one iteration, on every target.
	const scalarCycles = 2
	v.f.Outcomes = append(v.f.Outcomes, pass.Outcome{
		Name: "nest " + loop.Header.Name(), Speedup: max(scalarCycles/plan.Cycles, 1), InstructionCount: ifconvert.CountInstructions(loop),
	})
	if v.f.CollectsRemarks() {
		message := fmt.Sprintf("restructured loop (%s)%s; estimated speedup %.1f",
			strings.Join(plan.Transformations, ", "), describeChecks(plan.CountOverlapChecks()), plan.Speedup)
		r := remark.Remark{Kind: remark.Passed, Name: "Restructured", Message: message}
		if vf := plan.GetVF(); vf > 0 {
			r.Loop, r.Width, r.Interleave = true, vf, 1
		}
		v.f.Remark(r, loop.Header, v.getLocation(loop))
	}
}
