package vectorizer

import (
	"fmt"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/transform"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/pass"
)

// This file inlines the calls that keep code scalar, such as that of a one-dimensional transform for each row of a block.
// LLVM's inliner has found the callee too large, but it cannot know that the rows would then share vectors.

const (
	// minRepeatedCalls of one function in a basic block are taken for an unrolled loop.
	minRepeatedCalls = 4
	maxInlinedCalls  = 16
	// maxInlinedSize bounds the instructions that one loop or block gains.
	maxInlinedSize = 3000
	// maxInliningDepth allows a callee that calls a second function, which calls a third.
	maxInliningDepth = 3
	// minInliningGain repays the larger code.
	minInliningGain = 1.5
)

// An inliningSite is an innermost loop, or a basic block that repeats a call.
type inliningSite struct {
	header *ir.Block
	isLoop bool
}

// inlineCalls inlines the calls of each site that gains from vectors without them.
func (v *visitor) inlineCalls() bool {
	if v.f.HasAttr("optsize", "minsize", "optnone") {
		return false
	}
	return v.restructureAt(maxRestructuredLoops, func(b *ir.Block) func() bool {
		if site := (inliningSite{b, v.findLoop(b) != nil && len(v.findLoop(b).Children) == 0}); v.mayInlineAt(site) {
			return func() bool { return v.tryInlining(site) }
		}
		return nil
	})
}

// listCalls returns the calls of functions that the module defines.
func (v *visitor) listCalls(site inliningSite) (calls []*ir.InstCall) {
	blocks := []*ir.Block{site.header}
	if loop := v.findLoop(site.header); site.isLoop && loop != nil {
		blocks = loop.Blocks
	}
	for _, b := range blocks {
		for _, inst := range b.Insts {
			if call, ok := inst.(*ir.InstCall); ok && v.f.Callee(call) != nil && v.f.Callee(call).IsDefined() {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// mayInlineAt is a quick test that parses no callee.
func (v *visitor) mayInlineAt(site inliningSite) bool {
	calls := v.listCalls(site)
	if len(calls) == 0 || len(calls) > maxInlinedCalls {
		return false
	}
	if site.isLoop {
		loop := v.findLoop(site.header)
		if _, _, err := v.getLoopOptions(loop); err != nil || !v.isCandidate(loop) {
			return false
		}
	} else if first := v.f.Callee(calls[0]); len(calls) < minRepeatedCalls || !v.packsBlocks() || v.isOffLimits(site.header) || first.CountJoinedAccesses(vectorWeight) < minBlockAccesses ||
		slices.ContainsFunc(calls, func(call *ir.InstCall) bool { return v.f.Callee(call) != first }) {
		return false
	}
	size := 0
	for _, call := range calls {
		if size += v.measureCallee(v.f.Callee(call), maxInliningDepth); size > maxInlinedSize {
			return false
		}
	}
	return !v.newCostModel().IsCold(site.header)
}

// measureCallee returns the size of callee with the functions that it calls, or more than maxInlinedSize if one cannot be inlined.
func (v *visitor) measureCallee(callee *llfile.Func, depth int) (size int) {
	// A version for a later processor would fuse the callee's multiplications and additions.
	isVersioned := v.f.FixesFloatOrder || v.f.GetSource() != v.f.Func
	if depth == 0 || !callee.IsInlinable() || callee.GetInlinedSize() > maxInlinedSize || isVersioned && !callee.HasStableRounding() {
		return maxInlinedSize + 1
	}
	size = callee.GetInlinedSize()
	for _, inner := range callee.ListNamedFuncs() {
		if size += v.measureCallee(inner, depth-1); size > maxInlinedSize {
			break
		}
	}
	return size
}

func (v *visitor) tryInlining(site inliningSite) bool {
	calls := v.listCalls(site)
	if len(calls) == 0 {
		return false
	}
	name, location, undo := v.f.Callee(calls[0]).SourceName(), v.f.Location(calls[0]), v.takeCheckpoint()
	hasUnstableCallee := slices.ContainsFunc(calls, func(call *ir.InstCall) bool { return !v.f.Callee(call).HasStableRounding() })
	if v.inlineAll(site) && v.estimateGain(site) >= minInliningGain && v.f.ShouldTransform("call", location) {
		v.hasInlinedBlock = v.hasInlinedBlock || !site.isLoop
		if hasUnstableCallee { // A version keeps the call, so it would be slower and might round differently.
			v.f.Outcomes = append(v.f.Outcomes, pass.Outcome{Name: "call of " + name, Speedup: 1, FloatOrder: "inlined"})
		}
		v.f.Remark(remark.Remark{Kind: remark.Passed, Name: "Inlined", Message: fmt.Sprintf("inlined `%s`, so that its calls can share vectors", name)}, site.header, location)
		return true
	}
	undo()
	v.source.Alias = alias.New(v.f.Func)
	return false
}

// inlineAll reports whether it could inline every call at site, and every call that this brings in.
func (v *visitor) inlineAll(site inliningSite) bool {
	g := v.f.CFG
	for calls, count := v.listCalls(site), 0; len(calls) > 0; count++ {
		inner, ok := transform.InlineCall(v.f.Func, g, calls[0], ifconvert.IsElementwise)
		if !ok || count == maxInlinedCalls {
			return false
		}
		calls = append(calls[1:], inner...)
	}
	// The arrays through which the callee took its operands no longer escape.
	transform.Simplify(v.f.Func, g)
	if transform.PromoteAllocas(v.f.Func, g) {
		transform.Simplify(v.f.Func, g)
	}
	v.source.Alias = alias.New(v.f.Func)
	v.prepare()
	return g.Reachable(site.header)
}

// estimateGain returns the speedup of site in vector code, or 0 if it stays scalar.
func (v *visitor) estimateGain(site inliningSite) float64 {
	if !site.isLoop {
		return v.estimateBlockGain(site.header)
	}
	if loop := v.findLoop(site.header); loop != nil {
		return v.estimateLoopGain(loop)
	}
	return 0
}

func (v *visitor) estimateLoopGain(loop *cfg.Loop) float64 {
	preview := v.newPreview()
	d := preview.analyze(loop, nil)
	switch preview.tryUnrolling(d); {
	case d.unrolled != nil:
		return d.unrolled.ScalarCycles / d.unrolled.Cycles
	case d.isVectorizedWithoutGathers():
		return d.best.ScalarCycles / d.best.Cycles
	}
	return 0
}

// estimateBlockGain rates the longest part of b that has no barrier.
func (v *visitor) estimateBlockGain(b *ir.Block) float64 {
	var longest []ir.Instruction
	start := 0
	for i, inst := range b.Insts {
		if v.source.IsBarrier(inst) {
			start = i + 1
		} else if i+1-start > len(longest) {
			longest = b.Insts[start : i+1]
		}
	}
	block, count, err := v.source.ConvertInstructions(b, longest)
	if err != nil || count < len(b.Insts)/2 {
		return 0
	}
	c, err := v.planBlock(block)
	if err != nil {
		return 0
	}
	return c.ScalarCycles / c.Cycles
}
