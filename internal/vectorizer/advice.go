package vectorizer

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
)

// This file adds a remedy to a reason only after the vectorizer has accepted the loop with that remedy applied.

// addOverlapAdvice returns the reason to report for a loop whose arrays may overlap.
// If restrict would not get the loop vectorized, that is the obstacle which would remain.
func (v *visitor) addOverlapAdvice(d *decision) error {
	isParameter := func(object value.Value) bool { _, ok := object.(*ir.Param); return ok }
	isInvariant := func(object value.Value) bool { return v.isInvariantPointer(d.loop, object) }
	reason := d.reason
	for _, remedy := range []struct {
		isRestricted func(value.Value) bool
		text         string
	}{
		{isParameter, "add restrict to the pointer parameters"},
		{isInvariant, "move the loop to a function that takes the pointers as restrict parameters"},
	} {
		switch trial := v.analyzeWith(d.loop, alias.New(v.f.Func).AssumingRestrict(remedy.isRestricted)); {
		case !trial.isVectorized():
			reason = trial.reason
		case v.f.Module.IsFromRustc(): // Rust has no restrict
			return d.reason
		default:
			return remark.Reject("MayOverlap", "%v; %s", d.reason, remedy.text)
		}
	}
	return reason
}

func (v *visitor) analyzeWith(loop *cfg.Loop, analysis *alias.Analysis) *decision {
	analysis, v.source.Alias = v.source.Alias, analysis
	defer func() { v.source.Alias = analysis }()
	return v.analyze(loop, nil)
}

// isInvariantPointer reports whether the source could compute pointer before the loop, as it can a field of a struct.
func (v *visitor) isInvariantPointer(loop *cfg.Loop, pointer value.Value) bool {
	if home := v.f.CFG.BlockOf(pointer); pointer == nil || home == nil || !loop.Contains(home) {
		return pointer != nil
	}
	switch pointer := pointer.(type) {
	case *ir.InstLoad:
		return v.isInvariantPointer(loop, pointer.Src)
	case *ir.InstGetElementPtr:
		for _, index := range pointer.Indices {
			if !v.isInvariantPointer(loop, index) {
				return false
			}
		}
		return v.isInvariantPointer(loop, pointer.Src)
	}
	return false
}
