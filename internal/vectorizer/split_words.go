package vectorizer

import (
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
)

// minSplitWordsGain is what lanes of bytes must gain over a plan with lanes of words.
const minSplitWordsGain = 1.2

// trySplittingWords gives a loop over words of byte channels a packed plan for those channels, if that is faster than the plan that it has.
func (v *visitor) trySplittingWords(d *decision) {
	if d.legal == nil || d.unitStride != nil || v.Kinds&Unpredicated == 0 || len(d.canonical.VectorLoops) == 0 && v.source.HasProperty(d.loop, "isvectorized") {
		return
	}
	canonical := d.canonical.SplitWords()
	legalityOptions, opts, err := v.getLoopOptions(d.loop)
	if canonical == nil || err != nil {
		return
	}
	legal, err := legality.Analyze(v.f.Func, canonical, legalityOptions)
	if err != nil {
		return
	}
	c, err := planner.Choose(legal, v.newCostModel(), opts)
	if err == nil && c.Packing != nil && c.Cycles*minSplitWordsGain < d.getVectorCycles() && v.checkProfitability(c, false) == nil {
		*d = decision{loop: d.loop, canonical: canonical, legal: legal, best: c}
	}
}
