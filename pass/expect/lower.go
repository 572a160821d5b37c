package expect

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
	"llopt/pass"
)

// lower replaces each hint that has no side effect by what it computes, so that it costs nothing.
func (p *Pass) lower(f *pass.Func, hints []*hint) {
	with := map[value.Value]value.Value{}
	before := map[value.User][]ir.Instruction{}
	jumps := map[*ir.Block]*ir.Block{}
	for _, h := range hints {
		code, result := p.buildReplacement(f.Func, h)
		if result == nil {
			continue
		}
		for _, inst := range code {
			inst.(value.Named).SetName("hint")
			f.CopyLocation(inst, h.site)
		}
		with[h.site.(value.Value)], before[h.site] = result, code
		if _, ok := h.site.(*ir.TermInvoke); ok {
			jumps[h.block] = cfg.Succs(h.block)[0]
		}
	}
	if len(with) == 0 {
		return
	}
	f.MarkChanged()
	for _, b := range f.IR.Blocks {
		insts := make([]ir.Instruction, 0, len(b.Insts))
		for _, inst := range b.Insts {
			insts = append(append(insts, before[inst]...), inst)
		}
		b.Insts = slices.Concat(insts, before[b.Term])
	}
	f.CFG.Substitute(with)
	f.CFG.JumpAll(jumps)
	if len(jumps) > 0 {
		f.CFG.RemoveUnreachable() // landing pads
	}
}

// buildReplacement returns what stands for h's call, or a nil result after it has noted why the call stays.
func (p *Pass) buildReplacement(f *llfile.Func, h *hint) (code []ir.Instruction, result value.Value) {
	switch {
	case isIntrinsic(h.site):
		return nil, h.args[0]
	case h.callee == nil || !h.callee.IsDefined():
		h.keptBecause = "the function's body is not in this module"
	case h.callee.IsInstrumented():
		h.keptBecause = "the function is instrumented"
	case h.callee.IsInterposable() && !p.isPlainHint(h.callee):
		h.keptBecause = "the function may be replaced at link time"
	default:
		if code, result = fold.Call(f, h.site, fold.LookUpNothing, p.canInline); result == nil {
			h.keptBecause = "the function does more than compare its arguments"
		}
	}
	return code, result
}

func (p *Pass) canInline(f *llfile.Func) bool {
	return f.IsSmall() && !f.IsInstrumented() && (!f.IsInterposable() || p.isPlainHint(f))
}

// isPlainHint reports whether f is a hint function that gives true, or its
// argument, for two equal arguments. Such a definition is weak only to keep
// LLVM from inlining it: by the contract, any other one computes the same.
func (p *Pass) isPlainHint(f *llfile.Func) bool {
	if !isHintFunc(f) {
		return false
	}
	result := p.evaluateCall(f, 1, 0)
	if x, ok := fold.Float(result); ok {
		return x == 1
	}
	_, isNull := result.(*constant.Null)
	truth, _ := fold.GetTruthValue(result)
	return truth || isNull
}
