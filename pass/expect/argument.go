package expect

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
)

// maxArgumentDepth bounds the walk back from a hint's argument.
const maxArgumentDepth = 32

// applyArgumentWeights weights the branches inside a hint's argument. In
// likely(a && b), the branch on a comes before the hint, and its false edge
// would make the hint wrong:
//
//	entry: br i1 %a, label %rhs, label %join            ; gets 2000:1
//	join:  %both = phi i1 [false, %entry], [%b, %rhs]
//	       call @likely(i1 %both)
func (fl *flow) applyArgumentWeights(h *hint) {
	if h.result == nil || len(h.args) == 0 {
		return
	}
	fl.walkBack(h, h.args[0], h.block, 0, func(actual value.Value) value.Value {
		if isIntrinsic(h.site) {
			return actual
		}
		lookup := func(v value.Value) value.Value {
			if v == h.args[0] {
				return actual
			}
			return fl.getConstant(v)
		}
		if _, result := fold.Call(fl.f, h.site, lookup, (*llfile.Func).IsSmall); fold.IsLiteral(result) {
			return result
		}
		if known := fold.Literals(fl.f.Module, h.args, lookup); !fl.wrappers[h.callee] && len(known) >= 2 && known[1] != nil {
			if summary := fl.summarize(h.callee, known, 1).getConstant(); summary != nil || fold.Equal(actual, known[1]) {
				return summary
			}
			return llfile.Int(h.site.(value.Value).Type(), 0) // by the contract
		}
		return nil
	})
}

// walkBack looks for a phi of block b behind v. Given a literal for v, resultFor
// returns the hint's result, or nil. Phis of other blocks do not count: the hint
// says nothing about the runs that do not reach it.
func (fl *flow) walkBack(h *hint, v value.Value, b *ir.Block, depth int, resultFor func(value.Value) value.Value) {
	if depth == maxArgumentDepth {
		return
	}
	switch inst := v.(type) {
	case *ir.InstPhi:
		if l := fl.g.LoopOf(b); l != nil && l.Header == b || !slices.Contains(fl.mem.Phis(b), inst) {
			return
		}
		for _, inc := range inst.Incs {
			pred := inc.Pred.(*ir.Block)
			if fold.IsLiteral(inc.X) {
				fl.applyEdgeWeights(h, pred, b, resultFor(inc.X))
			} else if _, direct := pred.Term.(*ir.TermBr); direct {
				fl.walkBack(h, inc.X, pred, depth+1, resultFor)
			}
		}
	case *ir.InstLoad:
		fl.walkBack(h, fl.mem.Read(inst), b, depth+1, resultFor)
	case ir.Instruction:
		fl.walkBack(h, findOnlyVariable(inst), b, depth+1, func(operand value.Value) value.Value {
			if folded := fold.Inst(fl.f.Module, inst, func(value.Value) value.Value { return operand }); fold.IsLiteral(folded) {
				return resultFor(folded)
			}
			return nil
		})
	}
}

// applyEdgeWeights marks an edge as rare if the hint's result, once it is taken, is an unlikely one.
func (fl *flow) applyEdgeWeights(h *hint, from, to *ir.Block, result value.Value) {
	p := 0.0 // of the likely result
	for _, o := range h.result.outcomes {
		if !o.except {
			p = max(p, o.p)
		}
	}
	if result == nil || p <= 0.5 || h.result.getProbability(result) == p {
		return
	}
	if _, direct := from.Term.(*ir.TermBr); direct && len(fl.g.Preds(from)) == 1 {
		from, to = fl.g.Preds(from)[0], from
	}
	br, ok := from.Term.(*ir.TermCondBr)
	if !ok || br.TargetTrue == br.TargetFalse || fl.likely[br.Cond].getBranchProbabilities(br) != nil { // its own hint is nearer
		return
	}
	probabilities := []float64{p, p}
	probabilities[slices.Index(cfg.Succs(from), to)] = 1 - p
	h.effect = max(h.effect, fl.setWeights(br, probabilities))
}

// findOnlyVariable returns inst's operand that is no constant, or nil unless there is exactly one.
func findOnlyVariable(inst ir.Instruction) (sole value.Value) {
	for _, slot := range llfile.Operands(inst) {
		if _, ok := (*slot).(constant.Constant); ok {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = *slot
	}
	return sole
}
