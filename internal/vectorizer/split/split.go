// Package split plans index-set splitting. It finds the segments of a loop's iterations in which each piecewise
// affine index is affine, each condition on the index is constant, and no store changes a pivot.
//
//	for i := range n {                 border:  i = 0
//		out[i] = in[max(i-1, 0)]  =>   segment: out[i] = in[i-1], for i from 1
//	}
//
// Which piece a segment takes is a guess. How long the guess holds is computed at run time, at the start of each
// segment, so a wrong guess costs only time. The iterations keep their order. The function is not changed.
package split

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// MinSegment is the fewest iterations that repay a segment's setup.
const MinSegment = 16

// MaxTripCount is more iterations than a loop with segments has.
const MaxTripCount = 1 << 40

// A Plan describes one segment in terms of the state at its start. Iter counts from there.
type Plan struct {
	Graph *expr.Graph
	Scope *ifconvert.LoopScope

	// Done stands for the number of iterations before the segment, and State for the values of some header phis after those.
	Done  *expr.Node
	State map[*ir.InstPhi]*expr.Node

	// TripCount is a number of iterations of which only the last may take the latch's exit. If it
	// IsExact, that one does. Segments need it to be less than MaxTripCount.
	TripCount *expr.Node
	IsExact   bool
	// Length is how many of them the guesses about indices hold for.
	Length *expr.Node
	// PivotLength, which is at most Length, also keeps each pivot unchanged. It reads memory, so Length must not be 0.
	PivotLength *expr.Node
	// KeepsPivots says that no iteration within Length changes a pivot, so that PivotLength is not needed. It computes
	// a part of a later iteration, which could fault or raise a float exception unless MayLookAhead holds.
	KeepsPivots, MayLookAhead *expr.Node
	// BorderLength estimates how many iterations pass until the guesses hold. Any value is correct.
	BorderLength *expr.Node

	// Replacements gives the value that an instruction has within the segment.
	Replacements map[ir.Instruction]*expr.Node
	// Unswitched, if it is not nil, is an invariant of the segment that selects between its branches. Each outcome gets a loop.
	Unswitched *expr.Node
	// Features names the kinds of pieces, for the remark.
	Features []string
	// HasPivot says that a run-time check for overlap would fail without the split.
	HasPivot bool
	// MayFail says that a long loop may well have no long segment, as one over a small ring has none.
	MayFail bool
}

// NewPlan returns the plan for a loop, or nil if splitting would simplify nothing.
func NewPlan(f *ifconvert.Function, loop *cfg.Loop) *Plan {
	s, err := f.NewConverter(loop).Convert(loop, nil)
	if err != nil || ifconvert.GetMaxLanes(loop) > 0 || f.CFG.LoopOf(s.Latch) != loop {
		return nil
	}
	g, region := s.Graph, s.NewRegion()
	g.Source = nil
	if s.RecordFacts(region); !region.ScopesHold { // the copies would share an alias scope
		return nil
	}
	p := &Plan{Graph: g, Scope: s, Done: newPlaceholder(g, expr.I64), State: map[*ir.InstPhi]*expr.Node{}, Replacements: map[ir.Instruction]*expr.Node{}}
	g.SetRange(p.Done, expr.Range{Lo: 0, Hi: MaxTripCount})
	areExitsCounted, ok := p.computeTripCount()
	if !ok || isShort(g, p.TripCount) {
		return nil
	}
	l := newLinearizer(p, map[*expr.Node]*expr.Node{})
	l.linearizeCarried()
	l.linearizeBody()
	p.Length, p.BorderLength = l.getLength(g.Sub(p.TripCount, p.Done)), l.getBorderLength()
	if p.PivotLength, p.KeepsPivots, p.MayLookAhead = p.Length, g.True(), g.True(); areExitsCounted && len(loop.Children) == 0 {
		l.hoistPivots(region.SpeculatesFloats)
	}
	if len(p.Features) == 0 || isShort(g, p.Length) {
		return nil
	}
	return p
}

func isShort(g *expr.Graph, length *expr.Node) bool {
	return g.Range(length).Lo >= 0 && g.Range(length).Hi < MinSegment
}

// newPlaceholder returns an invariant whose value codegen supplies.
func newPlaceholder(g *expr.Graph, t expr.Type) *expr.Node { return g.LiveIn(t, &ir.Param{}) }

// computeTripCount reports whether TripCount accounts for all exits, and whether it does for that of the latch.
func (p *Plan) computeTripCount() (areAllCounted, ok bool) {
	g, body := p.Graph, p.Scope.Body
	var bounds []*expr.Node
	areAllCounted = true
	for _, e := range body.Exits {
		for _, cond := range g.Disjuncts(e.Cond) {
			bound, isCounted := ifconvert.BoundFirstTrue(g, cond, 0, false)
			switch {
			case isCounted && e.IsAtLatch:
				bounds, p.IsExact = append(bounds, g.Plus(bound.Iteration, 1)), bound.IsExact
			case isCounted:
				bounds = append(bounds, bound.Iteration)
			case e.IsAtLatch:
				return false, false
			default:
				areAllCounted = false
			}
		}
	}
	if _, isSwitch := p.Scope.Latch.Term.(*ir.TermSwitch); isSwitch || len(bounds) == 0 {
		return false, false
	}
	p.TripCount, p.IsExact = bounds[0], p.IsExact && len(bounds) == 1
	for _, bound := range bounds[1:] {
		p.TripCount = g.Binary(expr.UMin, p.TripCount, bound)
	}
	return areAllCounted, true
}

func (p *Plan) addFeature(name string) {
	if !slices.Contains(p.Features, name) {
		p.Features = append(p.Features, name)
	}
}

// forEachInstruction visits the converted instructions, each with the scope of its innermost loop.
func (p *Plan) forEachInstruction(visit func(s *ifconvert.LoopScope, inst ir.Instruction)) {
	for _, b := range p.Scope.Loop.Blocks {
		if s := p.Scope.GetScope(b); s != nil {
			for _, inst := range b.Insts {
				visit(s, inst)
			}
		}
	}
}
