package vectorizer

import (
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/lookup"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/vplan"
)

// addTableVersion versions a loop for where its tables, which are filled at run time, hold functions that vectors can compute.
func (v *visitor) addTableVersion(d *decision) {
	if !v.mayAddVersion(d) || d.isVectorized() && (d.reason != nil || !d.best.HasPattern(vplan.GatherScatter) && d.best.Packing == nil) {
		return
	}
	legalityOptions, opts, err := v.getLoopOptions(d.loop)
	// The verification reads entries that the program skips.
	if err != nil || legalityOptions.Speculation == legality.SpeculateOff {
		return
	}
	set := lookup.Find(v.f.Func, d.canonical, v.target.Fixed)
	if set == nil {
		return
	}
	// Which version runs depends on the target, so both must give the same bits.
	legalityOptions.Reassociate = false
	legal, err := legality.Analyze(v.f.Func, set.Loop, legalityOptions)
	if err != nil || len(d.canonical.Approximations) > 0 || d.reason == nil && d.best.DescribeFloatOrder() != "" {
		return
	}
	d.hasModeledTables = true
	switch version, err := planner.ChooseForTables(set, legal, v.newCostModel(), opts, d.getVectorCycles()); {
	case err != nil:
	case d.reason != nil:
		d.best, d.reason = version, nil
	default:
		d.tableVersion = version
	}
}
