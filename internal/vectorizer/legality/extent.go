package legality

import (
	"slices"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

const (
	// maxIndexSpan is the most bytes that an index from data may span. Beyond it, a check would find overlap with everything.
	maxIndexSpan = 1 << 20
	// maxUnprovenCount keeps extents from wrapping in a loop whose trip count says little about how far it gets.
	maxUnprovenCount = 1 << 32
	// maxUnprovenStep does the same for an access that the program may skip.
	maxUnprovenStep = 1 << 20
)

// An extent holds every byte that an access touches while the vectorized code runs.
type extent struct{ start, end *expr.Node }

func (e extent) union(g *expr.Graph, other extent) extent {
	before, ok := g.Difference(other.start, e.start).Int()
	after, also := g.Difference(other.end, e.end).Int()
	if ok && also {
		return extent{g.Plus(e.start, min(before, 0)), g.Plus(e.end, max(after, 0))}
	}
	return extent{g.Binary(expr.SMin, e.start, other.start), g.Binary(expr.SMax, e.end, other.end)}
}

// isDisjoint returns when the two share no byte.
func (e extent) isDisjoint(g *expr.Graph, other extent) *expr.Node {
	size, otherSize := g.Difference(e.end, e.start), g.Difference(other.end, other.start)
	return g.Not(g.ULt(g.Plus(g.Add(g.Difference(e.start, other.start), size), -1), g.Plus(g.Add(size, otherSize), -1)))
}

// An extentQuery bounds accesses, and collects the assumptions that its answers need.
type extentQuery struct {
	loop        *canonicalize.Loop
	assumptions canonicalize.Assumptions
}

func (q *extentQuery) getExtent(ref *reference) (extent, bool) {
	g := q.loop.Graph
	data, index := g.Sum(g.AsInt(ref.address)).Partition(func(term *expr.Node) bool {
		return !term.IsInvariant() && (!term.IsIndexOnly() || !g.IsLinear(term))
	})
	span := g.Range(g.FromSum(data))
	if span.Magnitude() > maxIndexSpan {
		return q.getDividedExtent(ref)
	}
	first := g.FromSum(index)
	below, above := g.Index(span.Lo), g.Index(span.Hi+ref.size)
	for depth := len(ref.loops); depth >= 0; depth-- {
		if !first.VariesIn(depth) {
			continue
		}
		step, ok := g.Step(first, depth)
		last := q.boundLastIteration(ref, depth)
		if !ok || !step.IsInvariant() || last == nil {
			return extent{}, false
		}
		// An address that the program computes does not wrap. One that it skips might.
		if (ref.isPredicated || isHoisted(step)) && depth == 0 && g.Range(step).Magnitude() > maxUnprovenStep {
			if step.Op == expr.Const {
				return extent{}, false
			}
			q.require(g.Not(hasMagnitude(g, step, maxUnprovenStep)))
		}
		distance := g.Mul(step, last)
		switch c, isConst := step.Int(); {
		case !isConst:
			below, above = g.Add(below, g.ByConst(expr.SMin, distance, 0)), g.Add(above, g.ByConst(expr.SMax, distance, 0))
		case c < 0:
			below = g.Add(below, distance)
		default:
			above = g.Add(above, distance)
		}
		first = g.At(first, depth, g.Index(0))
	}
	return extent{g.Add(first, below), g.Add(first, above)}, first.IsInvariant()
}

// boundLastIteration bounds the index of the last iteration of the loop at this depth around an access, or returns nil.
func (q *extentQuery) boundLastIteration(ref *reference, depth int) *expr.Node {
	l, g := q.loop, q.loop.Graph
	hasExits := len(l.UncountableExits()) > 0
	if depth == 0 {
		if hasExits || !l.AccessesNewAddresses(0) || isHoisted(l.TripCount) {
			limit := canonicalize.Assumptions{TripCountLimits: []*expr.Node{g.Index(maxUnprovenCount)}}
			q.assumptions.Add(limit)
			l = l.Assume(limit)
		}
		return g.Plus(l.TripCount, -1)
	}
	exits := g.Disjuncts(ref.loops[depth-1].ExitCondition())
	for _, exit := range exits {
		bound, ok := ifconvert.BoundFirstTrue(g, exit, depth, len(exits) == 1 && !ref.isPredicated && !hasExits && len(l.Exits) == 1)
		if ok && bound.IsExact && !bound.Iteration.IsInvariant() {
			bound.Iteration = q.boundTriangularCount(bound.Iteration)
		}
		if !ok || !bound.IsExact || bound.Iteration == nil {
			continue
		}
		last := g.Select(getEntryCondition(g, ref.loops[:depth]), bound.Iteration, g.Index(0))
		if ref.isPredicated || len(exits) > 1 || isHoisted(bound.Iteration) || isHoisted(ref.address) {
			q.require(g.ULt(last, g.Index(maxUnprovenCount/4)))
			if step, _ := g.Step(ref.address, depth); step != nil && step.Op != expr.Const {
				q.require(g.ULt(g.Plus(step, maxUnprovenCount/4), g.Index(maxUnprovenCount/2)))
			}
		}
		return last
	}
	return nil
}

func (q *extentQuery) require(cond *expr.Node) {
	q.assumptions.Preconditions = append(q.assumptions.Preconditions, cond)
}

// boundTriangularCount bounds a count that grows or shrinks with the outer loop, or returns nil.
func (q *extentQuery) boundTriangularCount(count *expr.Node) *expr.Node {
	g := q.loop.Graph
	step, ok := g.ConstStep(count, 0)
	if !ok || count.Level() != 0 || !count.IsIndexOnly() || max(step, -step) > 1<<10 {
		return nil
	}
	first, last := g.At(count, 0, g.Index(0)), g.At(count, 0, q.boundLastIteration(nil, 0))
	return g.ByConst(expr.SMax, g.Binary(expr.SMax, first, last), 0)
}

// isHoisted reports whether n is computed from a hoisted load, whose memory the loop may yet turn out to write.
func isHoisted(n *expr.Node) bool {
	return slices.ContainsFunc(expr.Find(expr.Load, n), (*expr.Node).IsInvariant)
}

// getEntryCondition returns a condition without which the innermost of the loops never runs. Its trip count is meaningless then.
func getEntryCondition(g *expr.Graph, loops []*expr.Node) *expr.Node {
	var parts []*expr.Node
	for _, loop := range loops {
		parts = append(parts, g.Conjuncts(loop.Predicate())...)
	}
	return g.All(slices.DeleteFunc(parts, func(part *expr.Node) bool { return !part.IsInvariant() })...)
}

// LimitInnerLoads returns the assumptions under which each inner loop makes fewer than maxLoads loads, if its trip count is known.
func (r *Result) LimitInnerLoads(maxLoads int64) (canonicalize.Assumptions, bool) {
	g, q, loadCounts := r.Loop.Graph, &extentQuery{loop: r.Loop}, map[*expr.Node]int64{}
	for _, ref := range r.listReferences() {
		if len(ref.loops) > 0 {
			loadCounts[ref.loops[0]]++
		}
	}
	for _, loop := range r.GetInnerLoops() {
		if loadCounts[loop] == 0 {
			continue
		}
		last := q.boundLastIteration(&reference{address: g.Index(0), loops: []*expr.Node{loop}}, 1)
		if last == nil {
			return canonicalize.Assumptions{}, false
		}
		q.require(g.ULt(last, g.Index(maxLoads/loadCounts[loop])))
	}
	return q.assumptions, true
}
