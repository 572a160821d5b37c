package vplan

import (
	"math/bits"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/bitfield"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
)

// WindowPeriod is the number of iterations after which fields of any width start at the same bit of a byte again.
const WindowPeriod = 8

// MaxWindowSize is the number of bytes within which every target shuffles freely.
const MaxWindowSize = 16

// A Window replaces the gather of a load whose lanes read consecutive bit fields: one load holds the bytes of several lanes,
// and a shuffle distributes them. That shuffle is the same in each vector iteration that starts at a multiple of WindowPeriod.
type Window struct {
	bitfield.DividedAddress
	// LaneSize is the bytes in a lane of the shuffle: those of the load, or more if MaxWindowSize bytes would not hold so many lanes.
	LaneSize int
	loadSize int64
}

// GetOffset returns the invariant distance in bytes from the first lane of a vector iteration to another.
func (w *Window) GetOffset(g *expr.Graph, lane int) *expr.Node {
	return g.ByConst(expr.Mul, g.ByConst(expr.LShr, w.GetPosition(g, lane), int64(w.Shift)), w.Scale)
}

// GetPosition returns the position of a lane, counted from the word of the first.
func (w *Window) GetPosition(g *expr.Graph, lane int) *expr.Node {
	return g.Add(g.ByConst(expr.And, g.At(w.Position, 0, g.Index(0)), 1<<w.Shift-1), g.ByConst(expr.Mul, w.Step, int64(lane)))
}

// getSpan returns the most bytes that laneCount consecutive lanes touch, if the first is a multiple of laneCount.
func (w *Window) getSpan(g *expr.Graph, laneCount int) *expr.Node {
	if offset := w.GetOffset(g, laneCount-1); offset.Op == expr.Const && laneCount >= WindowPeriod {
		return g.Plus(offset, w.loadSize)
	}
	position := g.Plus(g.ByConst(expr.Mul, w.Step, int64(laneCount-1)), 1<<w.Shift-1)
	return g.Plus(g.ByConst(expr.Mul, g.ByConst(expr.LShr, position, int64(w.Shift)), w.Scale), w.loadSize)
}

// GetSize returns the bytes to load for laneCount lanes.
func (w *Window) GetSize(g *expr.Graph, laneCount int) int {
	if span, ok := w.getSpan(g, laneCount).Int(); ok {
		return 1 << bits.Len64(uint64(span-1))
	}
	return MaxWindowSize
}

// mayUseWindows reports whether the loop makes each unpredicated load in all of its TripCount iterations.
func (p *Plan) mayUseWindows() bool {
	return len(p.Scalar.UncountableExits())+len(p.Legality.FallbackConditions) == 0 && p.Scalar.InactiveFrom == nil && !p.Target.IsScalable
}

// narrowField is the idiom that gives a bit field its narrowest load.
func (p *Plan) narrowField(n *expr.Node) *expr.Node {
	if n.Op != expr.And && n.Op != expr.Or && n.Type != expr.Bool || !p.mayUseWindows() {
		return nil
	}
	narrower := bitfield.Narrower{Graph: p.Graph, TripCount: p.Legality.Loop.TripCount, CanLimitTripCount: p.Scalar.Resume != nil}
	replacement := narrower.Rewrite(n)
	if narrower.Preconditions != nil {
		p.Scalar = p.Scalar.Assume(canonicalize.Assumptions{Preconditions: narrower.Preconditions, TripCountLimits: narrower.TripCountLimits})
	}
	return replacement
}

// findWindows gives a window to each gather that can have one.
func (p *Plan) findWindows() {
	var assumptions canonicalize.Assumptions
	for _, a := range p.ListAccesses() {
		if a.Pattern != GatherScatter || a.IsStore() || !a.Predicate.IsTrue() || a.IsSpeculative || a.Type == expr.Pointer || !p.mayUseWindows() {
			continue
		}
		if w, own := p.newWindow(a.Loads[0]); w != nil {
			if p.Windows == nil {
				p.Windows = map[*expr.Node]*Window{}
			}
			p.Windows[a.Loads[0]] = w
			assumptions.Add(own)
		}
	}
	if p.Windows != nil {
		p.Scalar = p.Scalar.Assume(assumptions)
	}
}

func (p *Plan) newWindow(load *expr.Node) (_ *Window, assumptions canonicalize.Assumptions) {
	g, tripCount := p.Graph, p.Scalar.TripCount // a narrowed load may be readable in no later iteration
	address, ok := bitfield.MatchDividedAddress(g, load.Address())
	if !ok || 1<<address.Shift > WindowPeriod || load.Level() != 0 {
		return nil, assumptions
	}
	w := &Window{DividedAddress: address, LaneSize: int(load.Type.Bytes()), loadSize: load.Type.Bytes()}
	fits := func() *expr.Node { return g.ByConst(expr.ULt, w.getSpan(g, MaxWindowSize/w.LaneSize), MaxWindowSize+1) }
	for w.LaneSize < 4 && !fits().IsTrue() {
		w.LaneSize *= 2
	}
	isConstant, laneCount := w.GetPosition(g, 1).Op == expr.Const, MaxWindowSize/w.LaneSize
	precondition := g.And(w.GetPrecondition(g, tripCount), fits())
	if precondition.IsFalse() || !isConstant && p.Target.GetIntrinsic(irbuild.ShuffleBytes, 128) == "" {
		return nil, assumptions
	}
	assumptions.Preconditions = []*expr.Node{precondition}
	isExact := func(laneCount int) bool { return w.getSpan(g, laneCount).Is(int64(w.GetSize(g, laneCount))) }
	if isConstant && laneCount >= WindowPeriod && isExact(laneCount) && isExact(WindowPeriod) {
		return w, assumptions
	}
	if p.Scalar.Resume == nil {
		return nil, assumptions
	}
	// A window may end past its last lane. So leave to the original loop enough iterations to read that far.
	reserve := g.Index(0)
	for _, count := range []int{min(laneCount, WindowPeriod), laneCount} {
		// The window's last byte is read by an iteration at most distance after its first lane.
		distance := w.CountIterations(g, int64(w.GetSize(g, count))-w.loadSize)
		reserve = g.Binary(expr.SMax, reserve, g.Plus(distance, int64(1-count)))
	}
	assumptions.TripCountLimits = []*expr.Node{bitfield.LeaveIterations(g, tripCount, reserve)}
	return w, assumptions
}

// UsesWindows reports whether every vector iteration of l is whole, and starts at a multiple of WindowPeriod.
func (p *Plan) UsesWindows(l Loop) bool {
	isAligned := func(l Loop) bool { return l.Kind == Unmasked && !l.VF.IsScalable && l.VF.Min%WindowPeriod == 0 }
	for _, earlier := range p.Loops {
		if earlier == l || !isAligned(earlier) {
			return p.Windows != nil && isAligned(earlier) && p.ScalarPrologue == 0
		}
	}
	return p.Windows != nil && isAligned(l) && p.Loops == nil
}
