package vectorizer

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/transform"
)

// maxForwardedLoops bounds the loops that transform.ForwardSelectedLoads gets, since each costs a pass over the function.
const maxForwardedLoops = 32

// prepare gives the loops the form that if-conversion expects: variables in SSA form,
// a preheader and one latch. It returns what undoes that.
func (v *visitor) prepare() (restore func()) {
	g := v.f.CFG
	hasLocals, needsSimplifying := false, slices.ContainsFunc(g.Loops(), v.isSeparated)
	var selecting []*ir.Block
	for _, loop := range g.Loops() {
		if v.target != nil && v.isCandidate(loop) && v.mayConvert(loop) {
			hasLocals, needsSimplifying = hasLocals || readsLocal(loop), needsSimplifying || !transform.IsSimplified(g, loop)
			if len(selecting) < maxForwardedLoops && transform.HasSelectedPointer(g, loop) {
				selecting = append(selecting, loop.Header)
			}
		}
	}
	if !hasLocals && !needsSimplifying && len(selecting) == 0 {
		return func() {}
	}
	undo := v.takeCheckpoint()
	for _, header := range selecting {
		transform.ForwardSelectedLoads(v.f.Func, g, g.LoopOf(header))
	}
	if hasLocals && transform.PromoteAllocas(v.f.Func, g) {
		transform.Simplify(v.f.Func, g)
	}
	transform.MergeSeparatedLoops(g, slices.DeleteFunc(slices.Clone(g.Loops()), func(loop *cfg.Loop) bool { return !v.isSeparated(loop) }))
	transform.SimplifyLoops(v.f.Func, g, v.mayConvert)
	return undo
}

// mayConvert is a quick test that spares most functions the cost of preparing.
func (v *visitor) mayConvert(loop *cfg.Loop) bool {
	return len(loop.Children) == 0 && v.hasNoCall(loop)
}

func (v *visitor) hasNoCall(loop *cfg.Loop) bool { return v.source.CheckCalls(loop) == nil }

func (v *visitor) isSeparated(loop *cfg.Loop) bool {
	return v.target != nil && transform.IsSeparatedLoop(v.f.CFG, loop) && v.isCandidate(loop) && v.hasNoCall(loop)
}

func readsLocal(loop *cfg.Loop) bool {
	for load := range loop.Each[*ir.InstLoad]() {
		if _, isLocal := load.Src.(*ir.InstAlloca); isLocal {
			return true
		}
	}
	return false
}
