package vectorizer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/vplan"
	"llopt/pass"
)

// findVectorApproximations returns the math functions that restructured loops call on vectors, and may approximate.
func (v *visitor) findVectorApproximations() (names []string) {
	for _, call := range v.f.Each[*ir.InstCall]() {
		if function := v.source.FindApproximation(call); function != nil && types.IsVector(call.Type()) && !slices.Contains(names, function.Name) {
			names = append(names, function.Name)
		}
	}
	if slices.Sort(names); len(names) > 0 { // every version of the function must give these the same bits
		v.f.Outcomes = append(v.f.Outcomes, pass.Outcome{Name: "math functions", Speedup: 1, FloatOrder: fmt.Sprint(names, v.target.FusesMulAdd)})
	}
	return names
}

// expandMathCalls gives inline code to the math functions that restructured loops or the plans, which have been written, approximate.
func (v *visitor) expandMathCalls(plans []*vplan.Plan) {
	names := v.restructuredApproximations
	for _, p := range plans {
		names = append(names, p.Scalar.Approximations...)
	}
	if len(names) > 0 {
		codegen.ExpandMathCalls(v.source, v.target, names)
	}
}

// describeApproximations returns a text that is equal for two plans of a loop if their math functions give the same bits.
func describeApproximations(p *vplan.Plan) string {
	if names := p.Scalar.Approximations; len(names) > 0 {
		return fmt.Sprint(names, p.Target.FusesMulAdd)
	}
	return ""
}

// explainMissingApproximation replaces the reason of a rejected loop if the opt-in for approximate functions would get it vectorized.
func (v *visitor) explainMissingApproximation(d *decision) {
	if d.reason == nil || d.isVectorized() || v.source.MayApproximate || v.HasVectorLibrary || !v.f.CollectsRemarks() {
		return
	}
	var names []string
	for _, b := range d.loop.Blocks {
		for _, inst := range b.Insts {
			if call, ok := inst.(*ir.InstCall); ok && v.source.FindApproximation(call) == nil {
				if function := v.source.FindMathFunction(call); function != nil && !slices.Contains(names, function.Name) {
					names = append(names, function.Name)
				}
			}
		}
	}
	if len(names) == 0 {
		return
	}
	v.source.MayApproximate = true
	defer func() { v.source.MayApproximate = false }()
	if v.analyze(d.loop, nil).reason == nil {
		d.reason = remark.Reject("ExactFunction", "it calls `%s`, whose vector form may differ in the last bits; to allow approximate functions, "+
			"use LLOPT_APPROX_FUNC, approx_func!, -fapprox-func or llopt's -approx-func", strings.Join(names, "` and `"))
	}
}
