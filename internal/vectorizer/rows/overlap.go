package rows

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
)

// maxArrayChecks is the most pairs of arrays whose checks a group of rows repays.
const maxArrayChecks = 16

// An array is the accesses whose distance from each other is the same in each row. Unless its predicate is false,
// each access is made in each row of a group, so no address wraps.
type array struct {
	start *expr.Node
	// rowStep is what start gains from row to row, or nil if a row pointer gives it.
	rowStep *expr.Node
	// The bytes of a row lie from start + low to start + high. Both are invariants.
	low, high *expr.Node

	accesses []access
	isStored bool
}

// An access is a load or a store of the outer body, or a stream.
type access struct {
	start     *expr.Node
	low, high *expr.Node
	predicate *expr.Node
	sources   []ir.Instruction
	isStored  bool
	sweep     *Sweep // nil in the outer body
}

func (p *Plan) listAccesses() (all []access) {
	g := p.Graph
	for _, n := range slices.Concat(p.hoisted, p.Loads) {
		all = append(all, access{n.Address(), g.Index(0), g.Index(n.Type.Bytes()), n.Predicate(), []ir.Instruction{n.Src}, false, nil})
	}
	for _, s := range p.LiveStores() {
		all = append(all, access{s.Address, g.Index(0), g.Index(s.Value.Type.Bytes()), s.Predicate, []ir.Instruction{s.Src}, true, nil})
	}
	for _, sweep := range p.Sweeps {
		for _, s := range sweep.Streams {
			distance := g.Mul(s.Step, sweep.Last)
			below, above := g.ByConst(expr.SMin, distance, 0), g.ByConst(expr.SMax, distance, 0)
			if step, ok := s.Step.Int(); ok && step < 0 {
				below, above = distance, g.Index(0)
			} else if ok {
				below, above = g.Index(0), distance
			}
			size := s.Type.Bytes()
			all = append(all, access{s.Start, g.Plus(below, slices.Min(s.offsets)*size), g.Plus(above, (slices.Max(s.offsets)+1)*size), sweep.Predicate, s.sources, s.IsStored(), sweep})
		}
	}
	return all
}

// addOverlapChecks reports whether checks can show that no row touches what another writes, and no array another that is written.
func (p *Plan) addOverlapChecks() bool {
	g := p.Graph
	var arrays []*array
	for _, a := range p.listAccesses() {
		p.RowPointers = append(p.RowPointers, findVaryingLoads(a.start)...)
		if !slices.ContainsFunc(arrays, func(other *array) bool { return p.tryAddAccess(other, a) }) {
			created := &array{start: a.start}
			if step, ok := g.Step(a.start, 0); ok && step.IsInvariant() && a.start.IsIndexOnly() {
				created.rowStep = step
			}
			if arrays = append(arrays, created); !isKnownBeforeGroup(a.start) || !p.tryAddAccess(created, a) {
				return false
			}
		}
	}
	checkCount := 0
	for i, a := range arrays {
		if a.isStored && !p.requireDistinctRows(a) {
			return false
		}
		for _, other := range arrays[:i] {
			if (a.isStored || other.isStored) && p.mayOverlap(a, other) {
				start, end := p.getExtent(a)
				otherStart, otherEnd := p.getExtent(other)
				size, otherSize := g.Difference(end, start), g.Difference(otherEnd, otherStart)
				overlaps := g.ULt(g.Plus(g.Difference(end, otherStart), -1), g.Plus(g.Add(size, otherSize), -1))
				p.AreIndependent, checkCount = g.And(p.AreIndependent, g.Not(overlaps)), checkCount+1
			}
		}
	}
	return checkCount <= maxArrayChecks && p.mayPass(g.And(p.Precondition, p.AreIndependent))
}

// isKnownBeforeGroup reports whether an address needs no data but row pointers, which every row reads.
func isKnownBeforeGroup(address *expr.Node) bool {
	return len(expr.Find(expr.Phi, address)) == 0 &&
		!slices.ContainsFunc(findVaryingLoads(address), func(n *expr.Node) bool {
			return !n.Predicate().IsTrue() || !n.Address().IsIndexOnly() || n.Position().Stores > 0
		})
}

// tryAddAccess adds an access to an array, if it belongs there.
func (p *Plan) tryAddAccess(to *array, a access) bool {
	g := p.Graph
	base, _ := g.SplitPointer(a.start)
	distance := g.Difference(a.start, to.start)
	if step, _ := g.Step(a.start, 0); step != nil && step == to.rowStep && a.start.IsIndexOnly() {
		distance = g.At(distance, 0, g.Index(0))
	}
	if ownBase, _ := g.SplitPointer(to.start); base != ownBase || !distance.IsInvariant() {
		return false
	}
	// Two arrays of one struct are further apart than a group of rows is long.
	if gap, ok := distance.Int(); ok && to.rowStep != nil && to.rowStep.Op == expr.Const && max(gap, -gap) > max(to.rowStep.Aux, -to.rowStep.Aux, maxStride*8)*int64(p.RowCount) {
		return false
	}
	low, high := g.Add(distance, a.low), g.Add(distance, a.high)
	if to.low == nil {
		to.low, to.high = g.Select(a.predicate, low, g.Index(0)), g.Select(a.predicate, high, g.Index(1))
	} else {
		to.low, to.high = g.Select(a.predicate, pickExtreme(g, expr.SMin, low, to.low), to.low), g.Select(a.predicate, pickExtreme(g, expr.SMax, high, to.high), to.high)
	}
	to.accesses, to.isStored = append(to.accesses, a), to.isStored || a.isStored
	return true
}

// pickExtreme returns the SMin or SMax of two offsets, which do not wrap.
func pickExtreme(g *expr.Graph, op expr.Op, a, b *expr.Node) *expr.Node {
	if gap, ok := g.Difference(a, b).Int(); ok {
		return g.Add(b, g.Binary(op, g.Index(gap), g.Index(0)))
	}
	return g.Binary(op, a, b)
}

// requireDistinctRows adds the check that the rows of a stored array share no byte, and reports whether its accesses keep their order.
func (p *Plan) requireDistinctRows(a *array) bool {
	g, width := p.Graph, p.Graph.Difference(a.high, a.low)
	for i, x := range a.accesses {
		// The streams of one sweep are reordered against each other.
		if slices.ContainsFunc(a.accesses[:i], func(y access) bool { return x.sweep != nil && x.sweep == y.sweep && (x.isStored || y.isStored) }) {
			return false
		}
	}
	switch {
	case !a.start.IsVarying():
		// Each tile takes the rows in order, which serves one stream alone.
		return len(a.accesses) == 1 && a.accesses[0].sweep != nil
	case a.rowStep == nil: // it is enough that the rows ascend
		p.Precondition = g.And(p.Precondition, g.SLt(g.Index(0), width))
		for row := 1; row < p.RowCount; row++ {
			p.AreIndependent = g.And(p.AreIndependent, g.Not(g.SLt(g.Difference(p.InRow(a.start, row), p.InRow(a.start, row-1)), width)))
		}
	default:
		p.Precondition = g.And(p.Precondition, g.Not(g.ULt(g.Binary(expr.SMax, a.rowStep, g.Neg(a.rowStep)), width)))
	}
	return true
}

func (p *Plan) mayOverlap(a, b *array) bool {
	for _, x := range a.accesses {
		for _, y := range b.accesses {
			for _, first := range x.sources {
				if (x.isStored || y.isStored) && slices.ContainsFunc(y.sources, func(second ir.Instruction) bool { return !p.areDisjoint(first, second) }) {
					return true
				}
			}
		}
	}
	return false
}

// areDisjoint takes two loads as disjoint, since their order has no effect.
func (p *Plan) areDisjoint(a, b ir.Instruction) bool {
	_, isFirstLoad := a.(*ir.InstLoad)
	_, isSecondLoad := b.(*ir.InstLoad)
	return isFirstLoad && isSecondLoad || p.function.Alias.AreDisjoint(a, b, p.ScopesHold)
}

// getExtent returns the addresses between which the rows of a group lie.
func (p *Plan) getExtent(a *array) (start, end *expr.Node) {
	g := p.Graph
	start, end = g.AsInt(a.start), g.AsInt(a.start)
	if a.rowStep != nil {
		height := g.ByConst(expr.Mul, a.rowStep, int64(p.RowCount-1))
		start, end = g.Add(start, g.ByConst(expr.SMin, height, 0)), g.Add(end, g.ByConst(expr.SMax, height, 0))
	}
	for row := 1; row < p.RowCount && a.rowStep == nil; row++ {
		address := g.AsInt(p.InRow(a.start, row))
		start, end = g.Binary(expr.UMin, start, address), g.Binary(expr.UMax, end, address)
	}
	return g.Add(start, a.low), g.Add(end, a.high)
}

// mayPass guesses whether a check ever holds, by trying the first group of a square nest. One that
// compares a row with the row above does not, and would only add code.
func (p *Plan) mayPass(check *expr.Node) bool {
	const sampleSize = 16
	g := p.Graph
	samples := map[*expr.Node]*expr.Node{g.Iter(0): g.Index(0)}
	for _, n := range expr.Find(expr.LiveIn, check) {
		if n.Type.IsInt() && n.Type.Bits >= 32 {
			samples[n] = g.Const(n.Type, sampleSize)
		}
	}
	return !g.Replacer(samples)(check).IsFalse()
}
