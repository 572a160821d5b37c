// Package vplan describes one candidate for the vector form of a loop: the widened graph, after
// narrowing and instruction selection for one subtarget, and the loops that run it. It changes no IR.
package vplan

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/narrow"
	"llopt/internal/vectorizer/recurrence"
)

// Masking says when masked loads and stores are used.
type Masking int

// The settings of -predicate.
const (
	MaskAuto Masking = iota // where they are native and profitable
	MaskOn                  // wherever they are possible
	MaskOff                 // never
)

// Options are the user's requests for one loop.
type Options struct {
	ForcedVF int // 0 lets the cost model choose
	Masking  Masking
	// IsEpilogue says that the loop finishes the work of a vector loop.
	IsEpilogue bool
	// LLVMVectorizerFollows says that the plan is part of a build, in which no later run of llopt sees its code.
	LLVMVectorizerFollows bool
}

// A Plan is immutable. Its methods that start with With return a changed copy.
type Plan struct {
	Options
	Legality *legality.Result
	// Scalar is the loop of Legality, under the assumptions that this plan adds.
	Scalar *canonicalize.Loop
	Graph  *expr.Graph
	Target *irbuild.Subtarget

	LaneBits    int // of the narrowest data, and so of most masks
	Recurrences recurrence.Set
	// ExitTests are the uncountable exits. Where one of FallbackTests holds, scalar code must take over.
	ExitTests, FallbackTests []*expr.Node
	Loads                    map[*expr.Node]*Access // of each load
	Stores                   []*Access
	// Windows gives the gathers that some loops replace with consecutive loads.
	Windows map[*expr.Node]*Window
	// Guards gives the nodes that are computed only if some lane needs them.
	Guards map[*expr.Node]*Guard
	// Packing, unless it is nil, does all the work of a vector iteration. The plan then has no accesses.
	Packing *Packing
	// Peeled, unless it is nil, is a loop of which PeeledCount iterations run after the checks and before those of Scalar.
	Peeled      *canonicalize.Loop
	PeeledCount int
	// TableChecks define the parameters with which Scalar computes the entries of tables.
	TableChecks []TableCheck
	// IsolatesShortRuns says that runs below MinTripCount may be the common case, and must pay for none of the new code.
	IsolatesShortRuns bool

	Schedule
}

// Widen returns a plan with no schedule yet.
func Widen(legal *legality.Result, target *irbuild.Subtarget, opts Options) *Plan {
	l, g := legal.Loop, legal.Loop.Graph
	p := &Plan{Options: opts, Legality: legal, Scalar: l, Graph: g, Target: target, LaneBits: findNarrowestData(l)}
	nexts := map[*expr.Node]*expr.Node{}
	for _, r := range legal.Recurrences {
		if r.Next() != nil {
			nexts[r.Carried()[0].Next] = r.Next()
		}
	}
	lowering := &recurrence.Lowering{
		Graph: g, Target: target, Narrower: narrow.New(g), LaneBits: p.LaneBits,
		MayStopEarly: len(l.UncountableExits())+len(legal.FallbackConditions) > 0,
		Idioms: g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
			if nexts[n] != nil {
				return nexts[n]
			}
			if field := p.narrowField(n); field != nil {
				return field
			}
			return p.applyIdioms(n, mapped)
		}),
	}
	for _, r := range legal.Recurrences {
		p.Recurrences = append(p.Recurrences, r.Lower(lowering))
	}
	p.ExitTests, p.FallbackTests = expr.MapAll(l.UncountableExits(), lowering.Lower), expr.MapAll(legal.FallbackConditions, lowering.Lower)
	w := &accessWidener{p, lowering}
	w.widenStores()
	w.widenLoads()
	p.findWindows()
	p.Guards = p.findGuards()
	return p
}

// WithAssumptions returns the plan under more assumptions.
func (p *Plan) WithAssumptions(a canonicalize.Assumptions) *Plan {
	copied := new(*p)
	copied.Scalar = p.Scalar.Assume(a)
	return copied
}

// WithPeeledIterations returns the plan preceded by count iterations of first, from which Scalar takes no carried value.
func (p *Plan) WithPeeledIterations(first *canonicalize.Loop, count int) *Plan {
	copied := new(*p)
	copied.Peeled, copied.PeeledCount = first, count
	return copied
}

func findNarrowestData(l *canonicalize.Loop) int {
	bits := 64
	for _, n := range l.Loads() {
		if n.IsVarying() {
			bits = min(bits, n.Type.Bits)
		}
	}
	for _, s := range l.LiveStores() {
		bits = min(bits, s.Value.Type.Bits)
	}
	return bits
}

// MayStopEarly reports whether a vector iteration tests for an exit or a fallback.
func (p *Plan) MayStopEarly() bool { return len(p.ExitTests)+len(p.FallbackTests) > 0 }

// GetOperands returns the nodes that the vector form of n is made from.
func (p *Plan) GetOperands(n *expr.Node) []*expr.Node {
	if a := p.Loads[n]; a != nil {
		return a.getOperands()
	}
	if _, ok := canonicalize.MatchActiveLaneMask(n); ok || p.Graph.IsInduction(n) {
		return nil
	}
	return n.Args
}

// GetRoots returns the nodes from which all that a vector iteration computes is reached.
func (p *Plan) GetRoots() []*expr.Node {
	roots := slices.Concat(p.ExitTests, p.FallbackTests)
	for _, r := range p.Recurrences {
		roots = append(roots, r.Operands()...)
	}
	for _, a := range p.Stores {
		roots = append(roots, a.getOperands()...)
	}
	return roots
}

// Walk visits each node that a vector iteration evaluates inside the loop, before its operands.
func (p *Plan) Walk(visit func(*expr.Node)) {
	var seen expr.NodeSet
	var walk func(nodes []*expr.Node)
	walk = func(nodes []*expr.Node) {
		for _, n := range nodes {
			if !n.IsInvariant() && seen.Add(n) {
				visit(n)
				walk(p.GetOperands(n))
			}
		}
	}
	walk(p.GetRoots())
}

// ListAccesses returns the loads, each group once, and then the stores.
func (p *Plan) ListAccesses() []*Access {
	var all []*Access
	p.Walk(func(n *expr.Node) {
		if a := p.Loads[n]; a != nil && !slices.Contains(all, a) {
			all = append(all, a)
		}
	})
	return append(all, p.Stores...)
}

// IsPredicated reports whether the loop loads or stores under a condition that differs between lanes.
func (p *Plan) IsPredicated() bool {
	return p.Scalar.InactiveFrom != nil || slices.ContainsFunc(p.ListAccesses(), func(a *Access) bool { return a.Predicate.IsVarying() })
}

// HasPattern reports whether some access has the pattern.
func (p *Plan) HasPattern(pattern Pattern) bool {
	return slices.ContainsFunc(p.ListAccesses(), func(a *Access) bool { return a.Pattern == pattern })
}

// ChecksFloatTraps reports whether the vector code must not run while the program traps float exceptions.
// That is so if lanes run past an exit, a predicate or the end of an inner loop. Lanes past the trip
// count need no check: they repeat the first lane.
func (p *Plan) ChecksFloatTraps() bool {
	checks := p.Scalar.SpeculatesFloats
	speculates := len(p.ExitTests) > 0 || p.Legality.IsDivergent()
	p.Walk(func(n *expr.Node) {
		shiftsLeft := n.Op == expr.Shl || n.Calls("fshl") || n.Calls("fshr")
		checks = checks || speculates && n.IsVarying() && n.MayRaise() || p.Target.ShiftsThroughFloats && shiftsLeft && n.Args[len(n.Args)-1].IsVarying()
	})
	return checks
}
