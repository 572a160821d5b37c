package legality

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// Speculation says how far a load may read past the bytes that the source reads.
type Speculation int

// The settings of -speculative-loads.
const (
	// SpeculateAuto stays within an aligned vector of which the source reads a byte. Only a search
	// through several arrays goes further: to the end of the page, where memory has no tags.
	SpeculateAuto Speculation = iota
	SpeculatePage             // anywhere within a page of which the source reads a byte
	SpeculateOff
)

const (
	// MinScalarPrologue is how many iterations of a search always run in scalar code first.
	MinScalarPrologue = 4
	// MaxStride is the greatest stride, in elements, of an access that is loaded as whole vectors.
	MaxStride = 8
)

// A SpeculativeLoad must run before it is known whether the program reaches it.
type SpeculativeLoad struct {
	Load *expr.Node
	// Unconditional is a load that runs in every iteration, so that its page is mapped.
	// It is Load itself unless that has a predicate, as in s[i] == '\r' && s[i+1] == '\n'.
	Unconditional *expr.Node
	// Lead is how many bytes further along than Unconditional the load reaches.
	Lead int64
	// IsMasked says that the load keeps its predicate instead. Every exit needs that predicate and follows
	// the load, so the program does make the first load of a vector iteration that passes it.
	IsMasked bool
}

// findSpeculativeLoads finds the loads that the exits depend on, and how each is kept from faulting.
func (r *Result) findSpeculativeLoads() error {
	l := r.Loop
	if !slices.ContainsFunc(l.Exits, func(e ifconvert.Exit) bool { return !e.Cond.IsFalse() && !e.IsFallback }) && len(r.FallbackConditions) == 0 {
		return nil // the program runs every iteration
	}
	reached := l.FindReachable(l.UncountableExits()...)
	for _, n := range reached {
		switch {
		case n.Op == expr.Call || n.Op == expr.InnerLoop:
			return remark.Reject("EarlyExit", "an exit depends on a call or on an inner loop, which cannot run speculatively")
		case n.Op != expr.Load || l.IsDereferenceable(n.Address(), n.Type):
			continue
		}
		if _, isTable := r.FindTable(n); isTable {
			continue // CanGather keeps it a table
		}
		step, isLinear := l.Graph.ConstStep(n.Address(), 0)
		load, isSafe := r.newSpeculativeLoad(n, step, reached)
		switch {
		case !isLinear || !n.Address().IsIndexOnly() || max(step, -step) > MaxStride*n.Type.Bytes() || step%n.Type.Bytes() != 0:
			return remark.Reject("EarlyExit", "an exit depends on a load that is not consecutive, so a speculative load could fault")
		case !isSafe:
			return remark.Reject("EarlyExit", "an exit depends on a conditional load, so a speculative load could fault")
		case step != 0 && r.Speculation == SpeculateOff && r.Func.HasAttr("sanitize_address", "sanitize_hwaddress"):
			return remark.Reject("Sanitizer", "it has an early exit, and a sanitizer would report its speculative loads")
		case step != 0 && r.Speculation == SpeculateOff:
			return remark.Reject("EarlyExit", "an exit depends on a load that would be speculative, and -speculative-loads=off rules that out")
		case step != 0:
			r.SpeculativeLoads = append(r.SpeculativeLoads, load)
		}
		r.LeadingExitCount = max(r.LeadingExitCount, load.Unconditional.Position().Exits)
	}
	// Fallback conditions are tested with the exits, so their loads would be speculative too.
	if len(l.UncountableExits()) > 0 && len(r.FallbackConditions) > 0 {
		return remark.Reject("EarlyExit", "it has an early exit, and a minimum or maximum that a NaN restarts")
	}
	return nil
}

// newSpeculativeLoad finds a load among the nodes that proves n's page mapped. One that n
// trails by a few iterations has accessed that page already, in the scalar prologue.
func (r *Result) newSpeculativeLoad(n *expr.Node, step int64, nodes []*expr.Node) (SpeculativeLoad, bool) {
	g := r.Loop.Graph
	if n.Predicate().IsTrue() {
		return SpeculativeLoad{Load: n, Unconditional: n}, true
	}
	for _, other := range nodes {
		if other.Op != expr.Load || !other.Predicate().IsTrue() || step == 0 {
			continue
		}
		if gap, ok := g.Difference(n.Address(), other.Address()).Int(); ok && n.Type == other.Type && max(gap, -gap) <= MinScalarPrologue*max(step, -step) {
			if step < 0 {
				gap = -gap
			}
			return SpeculativeLoad{Load: n, Unconditional: other, Lead: max(gap, 0)}, true
		}
	}
	exitsWithout := func(exit *expr.Node) bool { return !g.Implies(exit, n.Predicate()) }
	return SpeculativeLoad{Load: n, Unconditional: n, IsMasked: true},
		max(step, -step) == n.Type.Bytes() && n.Predicate().IsVarying() && r.precedesExits(n) && !slices.ContainsFunc(r.Loop.UncountableExits(), exitsWithout)
}

// CanGather reports whether the load n may read its address in every lane, also those past an exit.
func (r *Result) CanGather(n *expr.Node, exits []*expr.Node) bool {
	return r.Loop.IsDereferenceable(n.Address(), n.Type) || !slices.Contains(r.Loop.FindReachable(exits...), n)
}

// Boundary is what keeps speculative loads from faulting.
type Boundary int

// The boundaries.
const (
	PageBoundary Boundary = iota // they stay in a page of which the program reads a byte
	// VectorBoundary means that each is one aligned vector of which the program reads a byte.
	// That is also within a granule of tagged memory, and Valgrind accepts it.
	VectorBoundary
	FaultBoundary // the processor reports the lanes that it could not load
)

// ChooseBoundary returns how the speculative loads are made safe at a VF, if they can be.
func (r *Result) ChooseBoundary(target *irbuild.Subtarget, vf irbuild.VF, isVFForced bool) (Boundary, bool) {
	if len(r.SpeculativeLoads) == 0 || r.Speculation == SpeculatePage {
		return PageBoundary, true
	}
	if _, ok := target.Selector.(irbuild.NonFaultingLoader); ok {
		return FaultBoundary, !slices.ContainsFunc(r.SpeculativeLoads, func(load SpeculativeLoad) bool {
			step, _ := r.Loop.Graph.ConstStep(load.Load.Address(), 0)
			return step < 0
		})
	}
	if r.searchesOneArray() {
		// A VF that the user has asked for may need the page.
		if fits := int64(vf.Min)*r.SpeculativeLoads[0].Load.Type.Bytes() <= target.GetGranuleBytes(); fits || !isVFForced {
			return VectorBoundary, fits
		}
	}
	return PageBoundary, !target.MayTagMemory
}

// searchesOneArray reports whether the only speculative load is of the next element of an
// array, and the program makes it in each iteration that it starts.
func (r *Result) searchesOneArray() bool {
	first := r.SpeculativeLoads[0].Load
	step, _ := r.Loop.Graph.ConstStep(first.Address(), 0)
	precedesExits := func(load SpeculativeLoad) bool { return !load.IsMasked && r.precedesExits(load.Unconditional) }
	isOther := func(load SpeculativeLoad) bool {
		return load.Load.Address() != first.Address() || load.Load.Type != first.Type
	}
	return max(step, -step) == first.Type.Bytes() && slices.ContainsFunc(r.SpeculativeLoads, precedesExits) && !slices.ContainsFunc(r.SpeculativeLoads, isOther)
}

// precedesExits reports whether a load comes before every uncountable exit.
func (r *Result) precedesExits(load *expr.Node) bool {
	return !slices.ContainsFunc(r.Loop.Exits[:load.Position().Exits], func(e ifconvert.Exit) bool { return !e.Cond.IsFalse() })
}
