package expect

import (
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
)

// hintName is in the name of every hint function, mangled or not.
const hintName = "__builtin_expect_"

// A hint is one call of llvm.expect, of a hint function, or of a wrapper.
type hint struct {
	site   value.User
	block  *ir.Block
	callee *llfile.Func // nil for llvm.expect, and for a hint function called through an alias
	args   []value.Value
	result *distribution // nil if the call does not say what to expect

	effect      effect
	keptBecause string
}

func isHintFunc(f *llfile.Func) bool { return strings.Contains(f.Name, hintName) }

func isIntrinsic(site value.User) bool {
	call, ok := site.(*ir.InstCall)
	return ok && fold.IsExpect(call)
}

// getCalleeName also sees an alias, which is what rustc leaves when it merges two equal functions.
func getCalleeName(site value.User) string {
	if callee, ok := (*site.Operands()[0]).(constant.Constant); ok {
		return callee.Ident()
	}
	return ""
}

// matchHint returns site as a hint, or nil if it is none.
func (fl *flow) matchHint(site value.User, b *ir.Block) *hint {
	args, ok := fold.Arguments(site)
	if !ok {
		return nil
	}
	h := &hint{site: site, block: b, args: args}
	known := fold.Literals(fl.f.Module, args, fl.getConstant)
	switch callee := fl.f.Callee(site); {
	case isIntrinsic(site):
		if known[1] != nil {
			h.result = newHintDistribution(known[1], fl.getHintProbability(known))
		}
	case strings.Contains(getCalleeName(site), hintName):
		h.callee = callee
		h.result = fl.getHintResult(callee, known, site.(value.Value).Type())
	case fl.wrappers[callee]:
		summary := fl.summarize(callee, known, fl.depth+1)
		if summary == nil || !summary.hinted {
			return nil
		}
		h.callee, h.result = callee, &distribution{outcomes: summary.outcomes, hinted: true}
	default:
		return nil
	}
	if h.result != nil {
		h.result.hint = h
	}
	return h
}

// getHintProbability reads the third argument of llvm.expect.with.probability, and of a hint function that has one.
func (p *Pass) getHintProbability(args []value.Value) float64 {
	if len(args) == 3 {
		if given, ok := fold.Float(args[2]); ok && given >= 0 && given <= 1 {
			return given
		}
	}
	return p.getConfidence()
}

// getHintResult returns the distribution of a hint function's result. By contract
// that is `actual == expected`, so true. A visible body may say otherwise: gcc's
// form returns actual. Running it on two zeros tells the forms apart.
func (fl *flow) getHintResult(callee *llfile.Func, args []value.Value, returns types.Type) *distribution {
	p := fl.getHintProbability(args)
	onZeros := fl.evaluateCall(callee, 0, fl.depth+1)
	if truth, _ := fold.GetTruthValue(onZeros); onZeros != nil && !truth && len(args) >= 2 {
		if args[1] == nil {
			return nil
		}
		if v := fl.summarize(callee, []value.Value{args[1], args[1]}, fl.depth+1).getConstant(); v != nil {
			return newHintDistribution(v, p)
		}
		return nil
	}
	if !types.IsInt(returns) {
		return nil
	}
	// LLVM drops an argument that is the same in all calls. A comparison with it
	// is still likely true, but gcc's form no longer says what was expected.
	if len(args) == 1 && !returns.Equal(types.I1) && fold.Equal(fl.evaluateCall(callee, 2, fl.depth+1), llfile.Int(returns, 2)) {
		return nil
	}
	l := &distribution{hinted: true}
	l.add(outcome{value: llfile.Int(returns, 1), p: p})
	l.add(outcome{value: llfile.Int(returns, 0), p: 1 - p})
	return l
}

// evaluateCall returns what f returns when each argument is n, or null; nil if that is not certain.
func (p *Pass) evaluateCall(f *llfile.Func, n int64, depth int) value.Value {
	body := getVisibleBody(f)
	if body == nil {
		return nil
	}
	args := make([]value.Value, len(body.Params))
	for i, param := range body.Params {
		switch t := param.Typ.(type) {
		case *types.IntType:
			args[i] = llfile.Int(t, n)
		case *types.FloatType:
			if t.Equal(types.Float) || t.Equal(types.Double) {
				args[i] = llfile.Float(t, float64(n))
			}
		case *types.PointerType:
			args[i] = constant.NewNull(t)
		}
	}
	return p.summarize(f, args, depth).getConstant()
}

// getVisibleBody returns the input's body of f, or nil if it has none that is small enough to study.
func getVisibleBody(f *llfile.Func) *ir.Func {
	if f == nil || !f.IsSmall() {
		return nil
	}
	body, err := f.Original()
	if err != nil {
		return nil
	}
	return body
}
