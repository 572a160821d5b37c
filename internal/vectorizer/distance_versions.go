package vectorizer

import (
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
)

// channelCounts are the usual distances of a filter that needs the previous pixel.
var channelCounts = []int64{3, 4}

// mayAddVersion reports whether d is for an innermost scalar loop in canonical form, which has no version for its strides.
func (v *visitor) mayAddVersion(d *decision) bool {
	return d.canonical != nil && d.unitStride == nil && v.Kinds&Unpredicated != 0 && len(d.loop.Children) == 0 && !v.source.HasProperty(d.loop, "isvectorized")
}

// addDistanceVersions versions a loop that reads its own results at a run-time distance. Its general plan runs only if that is long.
func (v *visitor) addDistanceVersions(d *decision) {
	if !v.mayAddVersion(d) || len(d.canonical.VectorLoops) > 0 {
		return
	}
	distance := d.canonical.FindRunTimeDistance()
	legalityOptions, opts, err := v.getLoopOptions(d.loop)
	if distance == nil || err != nil {
		return
	}
	for _, count := range channelCounts {
		legal, err := legality.Analyze(v.f.Func, d.canonical.AssumeValue(distance, count), legalityOptions)
		if err != nil {
			continue
		}
		switch version, err := planner.Choose(legal, v.newCostModel(), opts); {
		case err != nil:
		case d.reason != nil:
			d.best, d.reason = version, nil
		default:
			d.distanceVersions = append(d.distanceVersions, version)
		}
	}
}
