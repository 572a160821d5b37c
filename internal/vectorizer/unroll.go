package vectorizer

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// minSpeedupOverLLVM is the gain that a block must show over a loop that is left to LLVM, whose code is only estimated.
const minSpeedupOverLLVM = 1.15

// tryUnrolling makes a loop one block, if that is faster than the plan that it has.
func (v *visitor) tryUnrolling(d *decision) {
	loop := d.loop
	if _, _, err := v.getLoopOptions(loop); err != nil || !v.packsBlocks() || len(loop.Children) > 0 || !hasConstantBound(loop) || v.isOffLimits(loop.Header) {
		return
	}
	limit := 0.0
	if d.isVectorized() {
		isConstant := false
		if d.best != nil && v.ForcedVF == 0 {
			limit, isConstant = d.best.GetRunCycles()
		}
		if !isConstant {
			return
		}
		if d.reason != nil {
			limit /= minSpeedupOverLLVM
		}
	}
	b, err := v.source.ConvertIterations(loop)
	if err != nil || len(b.Accesses) < minBlockAccesses {
		return
	}
	d.isUnrollable = true
	if c, err := v.planBlock(b); err == nil && (limit == 0 || c.Cycles < limit) {
		*d = decision{loop: loop, unrolled: c}
	}
}

// hasConstantBound is a quick test that spares most loops a second conversion.
func hasConstantBound(loop *cfg.Loop) bool {
	branch, ok := loop.Latches[0].Term.(*ir.TermCondBr)
	if !ok {
		return false
	}
	test, ok := branch.Cond.(*ir.InstICmp)
	if ok {
		_, ok = llfile.IntValue(test.Y)
	}
	return ok || isPhi(branch.Cond) // as LLVM writes a loop that runs twice
}

func isPhi(v value.Value) bool {
	_, ok := v.(*ir.InstPhi)
	return ok
}

// mayUnroll reports whether a loop of one block may be packed together with the code around it.
func (v *visitor) mayUnroll(b *ir.Block) bool {
	return hasConstantBound(v.f.CFG.LoopOf(b)) && !v.isOffLimits(b)
}
