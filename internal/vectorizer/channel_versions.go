package vectorizer

import (
	"slices"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/vplan"
)

// This file versions a nest that moves samples between interleaved and planar arrays for the usual numbers of channels.
// With its inner loop unrolled, the outer loop is an ordinary loop over an interleave group.
//
//	for (i = 0; i < n; i++)
//	    for (c = 0; c < channels; c++) planes[c][i] = frames[i * channels + c];

// The channel counts of sound, and the further ones of pixels of bytes, the commonest first.
var soundChannelCounts, pixelChannelCounts = []int64{2, 1}, []int64{3, 4}

// maxChannelInstructions bounds the nest, since each version repeats it for every channel.
const maxChannelInstructions = 64

// addChannelVersions gives a rejected outer loop a plan for each usual trip count of its inner loop.
func (v *visitor) addChannelVersions(d *decision) {
	if len(d.loop.Children) != 1 || ifconvert.CountInstructions(d.loop) > maxChannelInstructions {
		return
	}
	inner := v.decisions[d.loop.Children[0]]
	if inner == nil || inner.canonical == nil || len(inner.loop.Children) > 0 || len(inner.canonical.Carried) > 0 || inner.canonical.ScalarPath != nil {
		return
	}
	bound := v.findWidth(d.loop, inner)
	if bound == nil || !mayAccessPlanes(inner.canonical) {
		return
	}
	counts := soundChannelCounts
	if loads := slices.DeleteFunc(inner.canonical.Loads(), func(load *expr.Node) bool { return load.Type == expr.Pointer }); len(loads) == 1 && loads[0].Type == expr.I8 {
		counts = slices.Concat(counts, pixelChannelCounts)
	}
	for i, count := range counts {
		c := v.planChannelVersion(d.loop, bound, count)
		if c == nil && i == 0 {
			return // the other counts would fail alike
		}
		if c != nil {
			d.widthVersions = append(d.widthVersions, widthVersion{c, count})
		}
	}
}

// mayAccessPlanes reports whether a store of the loop, or a load for it, takes each element from a row of its own.
func mayAccessPlanes(l *canonicalize.Loop) bool {
	isPlanar := func(address *expr.Node) bool {
		_, hasConstantStep := l.Graph.ConstStep(address, 0)
		return !hasConstantStep
	}
	return slices.ContainsFunc(l.LiveStores(), func(s ifconvert.Store) bool {
		return isPlanar(s.Address) || slices.ContainsFunc(expr.Find(expr.Load, s.Value), func(load *expr.Node) bool { return isPlanar(load.Address()) })
	})
}

// planChannelVersion returns nil unless every access of the nest is a whole vector where bound equals count.
func (v *visitor) planChannelVersion(loop *cfg.Loop, bound *expr.Node, count int64) *planner.Candidate {
	legalityOptions, opts, err := v.getLoopOptions(loop)
	if err != nil {
		return nil
	}
	region, err := v.source.ConvertNest(loop, bound.Value, count, nil)
	if err != nil || len(region.Approximations) > 0 {
		return nil
	}
	canonical, err := canonicalize.Run(region, v.source.Alias, canonicalize.Options{KeepPredicates: opts.Masking == vplan.MaskOn})
	if err != nil || len(canonical.Carried) > 0 {
		return nil
	}
	legal, err := legality.Analyze(v.f.Func, canonical, legalityOptions)
	if err != nil {
		return nil
	}
	c, err := planner.ChooseForChannels(legal, v.newCostModel(), opts, count)
	if err != nil {
		return nil
	}
	return c
}
