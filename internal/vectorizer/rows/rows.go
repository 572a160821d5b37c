// Package rows plans the vectorization of a two-deep nest across its rows. Each lane runs one iteration of the outer
// loop, so a recurrence along a row keeps its order, and float results keep their bits.
//
//	a0 a1 a2 a3            a0 b0 c0 d0    sums += column 0
//	b0 b1 b2 b3     =>     a1 b1 c1 d1    sums += column 1
//	c0 c1 c2 c3            a2 b2 c2 d2    ...
//	d0 d1 d2 d3            a3 b3 c3 d3
//
// The outer body may have several inner loops, called sweeps, and those may store. Within a row every access keeps its
// order against the others to its array. That the rows of a group are independent is checked before each group.
// The function is not changed.
package rows

import (
	"slices"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// minColumns is the shortest row that repays the checks and the transposes.
const minColumns = 8

// RowCounts are the sizes of groups. Each takes the rows that the one before it leaves.
var RowCounts = []int{8, 4}

// A Plan runs the nest in groups of RowCount rows. In its conditions, Iter(0) is the group's first row.
type Plan struct {
	*ifconvert.Region
	RowCount int
	Sweeps   []*Sweep
	// Loads are those of the outer body.
	Loads []*expr.Node
	// RowPointers are those of them that addresses need. A group reads them before it stores anything.
	RowPointers []*expr.Node

	// IsLongEnough is a quick test before the first group, and Precondition the other invariant one.
	IsLongEnough, Precondition *expr.Node
	// HasRows says that no exit is taken within the group. Only then may AreIndependent, which reads row pointers, be evaluated.
	HasRows, AreIndependent *expr.Node
	// Fallback holds in a row that only the original loop can run. It needs the sweeps before the first store.
	Fallback *expr.Node
	// ReachesExit says, with Iter(0) as the rows done, that the last of them left the loop.
	ReachesExit *expr.Node

	function *ifconvert.Function
	hoisted  []*expr.Node // the loads of the outer body that now run before the nest, as they were
}

// NewPlan returns the plan for a nest, or nil if it has no recurrence along a row, or none that is legal.
func NewPlan(f *ifconvert.Function, loop *cfg.Loop, target *irbuild.Subtarget, rowCount int) *Plan {
	region, sweeps, err := f.ConvertRows(loop)
	if err != nil || region.IsSLPVectorized || len(region.Locals) > 0 {
		return nil
	}
	g := region.Graph
	p := &Plan{Region: region, RowCount: rowCount, function: f, Precondition: g.True(), HasRows: g.True(), AreIndependent: g.True(), Fallback: g.False(), ReachesExit: g.False()}
	// The first sweep that may be long is sure to run. Any other may be a remainder, or as long.
	first := slices.IndexFunc(sweeps, func(s *ifconvert.Sweep) bool { return !IsShort(s) })
	if first < 0 {
		return nil
	}
	p.IsLongEnough = sweeps[first].Predicate
	for _, s := range sweeps {
		p.Sweeps = append(p.Sweeps, newSweep(s))
	}
	p.mapNodes(g.Assuming(p.IsLongEnough))
	p.hoistLoads()
	p.findInductions()
	p.widenIndices()
	if !p.checkOuterBody() || slices.ContainsFunc(p.Sweeps, func(s *Sweep) bool { return !s.analyzeAccesses(target) }) || !slices.ContainsFunc(p.Sweeps, (*Sweep).isSerialAlongRows) {
		return nil
	}
	p.avoidCacheConflicts()
	main := p.Sweeps[first]
	p.IsLongEnough = g.And(p.IsLongEnough, g.Not(g.ULt(main.Last, g.Index(max(minColumns*int64(main.Unroll)/int64(max(main.Unroll, maxTileColumns)), 1)-1))))
	if !p.addExitTests() || !p.addOverlapChecks() || !p.mayReadRowPointers() || g.All(p.IsLongEnough, p.Precondition, p.HasRows, p.AreIndependent).IsFalse() {
		return nil
	}
	return p
}

// avoidCacheConflicts leaves the rows to smaller groups where many of them would be written in one set of the first-level cache.
func (p *Plan) avoidCacheConflicts() {
	const setBytes, wayCount = 4096, 8
	g := p.Graph
	for _, sweep := range p.Sweeps {
		streams := slices.DeleteFunc(slices.Clone(sweep.Streams), func(s *Stream) bool { return !s.IsTransposed() || !s.IsStored() || s.IsAlongRows })
		if len(streams)*p.RowCount <= wayCount || p.RowCount == slices.Min(RowCounts) {
			continue
		}
		if step, ok := g.Step(streams[0].Start, 0); ok && step.IsInvariant() {
			p.Precondition = g.And(p.Precondition, g.Not(g.ByConst(expr.Eq, g.ByConst(expr.And, step, setBytes/2-1), 0)))
		}
	}
}

// IsShort reports whether a sweep is known to have few iterations, as the remainder of an unrolled loop has.
func IsShort(s *ifconvert.Sweep) bool {
	r := s.Graph.Range(s.Last)
	return r.Lo >= -1 && r.Hi < minColumns-1
}

// mapNodes replaces the nodes of the outer body and of each sweep.
func (p *Plan) mapNodes(mapped expr.Mapping) {
	p.Map(mapped)
	for _, s := range p.Sweeps {
		s.mapNodes(mapped)
		s.Predicate = mapped(s.Predicate)
	}
}

// LiveStores returns the stores of the outer body, without those that stand for a sweep's.
func (p *Plan) LiveStores() []ifconvert.Store {
	return slices.DeleteFunc(slices.Clone(p.Stores), func(s ifconvert.Store) bool { return s.Predicate.IsFalse() })
}

// listRoots returns the nodes from which all that a row computes is reached, apart from the outer carried values.
func (p *Plan) listRoots() []*expr.Node {
	roots := (&ifconvert.Body{Stores: p.LiveStores(), Exits: p.Exits}).Roots()
	for _, s := range p.Sweeps {
		roots = append(roots, s.listRoots()...)
		for _, c := range s.Carried {
			roots = append(roots, c.Init)
		}
	}
	return roots
}

// listOuterLoads returns the loads that the outer body makes in each row.
func (p *Plan) listOuterLoads() []*expr.Node {
	roots := append(p.listRoots(), (&ifconvert.Body{Carried: p.Carried}).Roots()...)
	return slices.DeleteFunc(findVaryingLoads(roots...), func(n *expr.Node) bool { return n.Level() > 0 })
}

// checkOuterBody reports whether the rows need nothing of each other in registers, and access memory under no condition of their own.
func (p *Plan) checkOuterBody() bool {
	roots := p.listRoots()
	var phis []*expr.Node
	for _, c := range p.Carried {
		phis = append(phis, c.Phi)
	}
	if slices.ContainsFunc(roots, expr.DependsOn(phis...)) {
		return false
	}
	for _, c := range p.Carried {
		roots = append(roots, c.Next)
	}
	p.Loads = p.listOuterLoads()
	return len(expr.Find(expr.Call, roots...)) == 0 &&
		!slices.ContainsFunc(p.Loads, func(n *expr.Node) bool { return !n.Predicate().IsInvariant() }) &&
		!slices.ContainsFunc(p.LiveStores(), func(s ifconvert.Store) bool { return !s.Predicate.IsInvariant() })
}

// InRow returns a node of the group's first row as it is in another.
func (p *Plan) InRow(n *expr.Node, row int) *expr.Node {
	return p.Graph.At(n, 0, p.Graph.Plus(p.Graph.Iter(0), int64(row)))
}

// addExitTests reports whether each exit can be tested before a group stores anything.
func (p *Plan) addExitTests() bool {
	g := p.Graph
	for _, e := range p.Exits {
		if e.IsFallback {
			p.Fallback = g.Or(p.Fallback, e.Cond)
			continue
		}
		if !e.Cond.IsIndexOnly() {
			return false
		}
		testedRows := p.RowCount
		if e.IsAtLatch && p.Exit != nil {
			testedRows, p.ReachesExit = p.RowCount-1, g.Or(p.ReachesExit, p.InRow(e.Cond, -1))
		}
		for _, cond := range g.Disjuncts(e.Cond) {
			passes := g.True()
			if bound, ok := ifconvert.BoundFirstTrue(g, cond, 0, false); ok {
				passes = g.Not(g.ULt(bound.Iteration, g.Plus(g.Iter(0), int64(testedRows))))
			} else {
				for row := range testedRows {
					passes = g.And(passes, g.Not(p.InRow(cond, row)))
				}
			}
			if p.HasRows = g.And(p.HasRows, passes); e.IsAtLatch {
				p.IsLongEnough = g.And(p.IsLongEnough, g.At(passes, 0, g.Index(0)))
			}
		}
	}
	var lateResults []*expr.Node
	for _, s := range p.Sweeps {
		if s.StoresBefore > 0 || len(s.Stores) > 0 {
			for _, out := range s.LiveOuts {
				lateResults = append(lateResults, out.Phi)
			}
		}
	}
	return !expr.DependsOn(lateResults...)(p.Fallback) && !slices.ContainsFunc(expr.Find(expr.Load, p.Fallback), func(n *expr.Node) bool { return n.Position().Stores > 0 })
}
