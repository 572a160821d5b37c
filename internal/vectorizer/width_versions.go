package vectorizer

import (
	"errors"
	"slices"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/vplan"
)

// This file versions a two-deep nest over narrow data for the widths that blocks of pixels have.
//
//	width == 8? ──▶ width == 16? ──▶ ... ──▶ the original nest, with its inner loop's plan
//	    │               │                        ▲
//	 packed rows     packed rows ── odd row ─────┘

// blockWidths are in the order in which they are tested, the commonest first.
var blockWidths = []int64{8, 16, 4, 2, 12, 20}

const (
	// maxNestLaneBits is the widest element of a nest. A short row of wider ones already fills a register.
	maxNestLaneBits = 16
	// maxNestChecks is the most checks for overlap that a few rows repay.
	maxNestChecks = 6
)

var errNoBlock = remark.Reject("Unprofitable", "it does not work on a block within larger arrays")

// A widthVersion is a nest's plan for one value of the bound of its inner loop.
type widthVersion struct {
	*planner.Candidate
	width int64
}

// addWidthVersions gives an outer loop that was rejected a plan for each width that gains from one.
func (v *visitor) addWidthVersions(d *decision) {
	if d.reason == nil || len(d.loop.Children) == 0 || !v.packsBlocks() {
		return
	}
	inner := v.findRowLoop(d.loop)
	if inner == nil {
		v.addChannelVersions(d)
		return
	}
	bound := v.findWidth(d.loop, inner)
	if bound == nil {
		return
	}
	g := inner.canonical.Graph
	for _, width := range blockWidths {
		atWidth := g.Replacer(map[*expr.Node]*expr.Node{bound: g.Const(bound.Type, width)})
		tripCount, ok := atWidth(inner.canonical.TripCount).Int()
		if !ok || tripCount < 2 || tripCount > ifconvert.MaxUnrolledColumns {
			continue
		}
		// The version follows the path past LLVM's vector loops, so the proof that both agree must hold for its width.
		if inner.canonical.ScalarPath != nil && !atWidth(g.All(inner.canonical.Preconditions...)).IsTrue() {
			continue
		}
		c, err := v.planWidthVersion(d.loop, inner, bound, width, int(tripCount))
		if err == nil {
			d.widthVersions = append(d.widthVersions, widthVersion{c, width})
		} else if len(d.widthVersions) == 0 && !errors.Is(err, planner.ErrUnprofitableWidth) {
			return // the other widths would fail alike
		}
	}
}

// findWidth returns the one value that decides the trip count of inner, if outer does not change it, or else nil.
func (v *visitor) findWidth(outer *cfg.Loop, inner *decision) *expr.Node {
	bounds := slices.DeleteFunc(expr.Find(expr.LiveIn, inner.canonical.TripCount), func(n *expr.Node) bool {
		home := v.f.CFG.BlockOf(n.Value)
		return !n.Type.IsInt() || n.Type.Bits < 8 || n.Aux != 0 || home != nil && outer.Contains(home)
	})
	if len(bounds) != 1 {
		return nil
	}
	return bounds[0]
}

// findRowLoop returns the decision for the one source loop within outer, if that is vectorized and stores narrow integers.
func (v *visitor) findRowLoop(outer *cfg.Loop) (inner *decision) {
	for _, child := range outer.Children {
		d := v.decisions[child]
		if len(child.Children) > 0 {
			return nil
		}
		if d == nil || d.best == nil || v.isCovered[child] || !d.isVectorized() {
			continue
		}
		if inner != nil {
			return nil
		}
		inner = d
	}
	if inner == nil || inner.best.ForcedVF != 0 || len(inner.best.Recurrences) > 0 || inner.best.GetProfiledTripCount() > ifconvert.MaxUnrolledColumns {
		return nil
	}
	stores := inner.canonical.LiveStores()
	if len(stores) == 0 || slices.ContainsFunc(stores, func(s ifconvert.Store) bool {
		return !s.Value.Type.IsInt() || s.Value.Type.Bits > maxNestLaneBits || !s.Predicate.IsTrue()
	}) {
		return nil
	}
	return inner
}

func (v *visitor) planWidthVersion(loop *cfg.Loop, inner *decision, bound *expr.Node, width int64, tripCount int) (*planner.Candidate, error) {
	legalityOptions, opts, err := v.getLoopOptions(loop)
	if err != nil {
		return nil, err
	}
	region, err := v.source.ConvertNest(loop, bound.Value, width, inner.canonical.ScalarPath)
	if err != nil {
		return nil, err
	}
	canonical, err := canonicalize.Run(region, v.source.Alias, canonicalize.Options{KeepPredicates: opts.Masking == vplan.MaskOn})
	if err != nil {
		return nil, err
	}
	if !hasVariableStride(canonical) {
		return nil, errNoBlock
	}
	legal, err := legality.Analyze(v.f.Func, canonical, legalityOptions)
	if err != nil {
		return nil, err
	}
	if len(legal.OverlapChecks) > maxNestChecks {
		return nil, errNoBlock
	}
	return planner.ChooseForNest(legal, v.newCostModel(), opts, tripCount, inner.best.GetRowCycles(tripCount, inner.reason == nil))
}

// hasVariableStride reports whether some array has a stride of its own. If the width is every stride, the nest is over a whole image.
func hasVariableStride(l *canonicalize.Loop) bool {
	isVariable := func(address *expr.Node) bool {
		step, ok := l.Graph.Step(address, 0)
		return ok && step.Op != expr.Const
	}
	return slices.ContainsFunc(l.LiveStores(), func(s ifconvert.Store) bool { return isVariable(s.Address) }) ||
		slices.ContainsFunc(l.Loads(), func(n *expr.Node) bool { return isVariable(n.Address()) })
}
