package vectorizer

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
)

// minReloadGain is what a version must gain over the plan that carries the values, which stays for calls in place.
const minReloadGain = 1.3

// addReloadVersion versions a sliding window over narrow data. Without its carried values it can be packed.
func (v *visitor) addReloadVersion(d *decision) {
	isNarrow := func(n *expr.Node) bool { return n.Type.Bits <= 16 }
	if !v.mayAddVersion(d) || d.legal == nil || d.distanceVersions != nil || len(d.canonical.LiveStores()) == 0 || !slices.ContainsFunc(d.canonical.Loads(), isNarrow) {
		return
	}
	legalityOptions, opts, err := v.getLoopOptions(d.loop)
	reloaded, distance := d.canonical.ReloadCarried()
	if err != nil || reloaded == nil {
		return
	}
	// Types alone do not rule out a store between a load and its repetition.
	legal, err := legality.Analyze(v.f.Func, reloaded, legalityOptions)
	if err != nil || legal.ReusesMemory || len(legal.FlowDistances)+len(legal.Histograms) > 0 || legal.HasInnerLoop() {
		return
	}
	// The checks for overlap still cover the first iterations, which run with their carried values.
	rest := new(*legal)
	rest.Loop = legal.Loop.SkipIterations(int64(distance))
	version, err := planner.Choose(rest, v.newCostModel(), opts)
	if err != nil || version.Packing == nil {
		return
	}
	switch version.Plan = version.WithPeeledIterations(d.canonical, distance); {
	case version.Cycles*minReloadGain > d.getVectorCycles() && opts.ForcedVF == 0:
	case d.reason == nil:
		d.reloadVersion = version
	default:
		version.KeepsLLVMLoops = version.KeepsLLVMLoops || d.isVectorized() // LLVM's vector loop serves the calls in place
		d.best, d.reason = version, nil
	}
}
