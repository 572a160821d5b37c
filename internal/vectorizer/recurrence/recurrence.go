// Package recurrence classifies the values that one iteration hands to the next, and generates
// their vector code. Each kind is one file, with a matcher that has one row in match.go.
//
// In the comments, s is the loop-carried value and x is what one iteration takes in.
package recurrence

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/narrow"
)

// A Recurrence is one or more loop-carried values that are computed together. It is immutable.
type Recurrence interface {
	// Name is the kind, for remarks.
	Name() string
	Carried() []expr.Carried
	// Next returns the phi that stands for the value after each iteration, where the loop may read that, or nil.
	Next() *expr.Node
	Traits() Traits
	// Lower returns a copy whose operands are in the widened graph.
	Lower(l *Lowering) Recurrence
	// Operands returns the nodes that a vector iteration evaluates for a lowered recurrence.
	Operands() []*expr.Node
	// GetPreconditions returns what must hold for a main loop of this VF and UF.
	GetPreconditions(g *expr.Graph, vf, uf int) []*expr.Node
	// FallbackCondition holds in the iterations that only scalar code can run. It may be nil.
	FallbackCondition() *expr.Node
	NewGenerator(l *VectorLoop) Generator
}

// Traits say what a kind supports. The zero value supports nothing.
type Traits struct {
	SupportsScalable bool
	// FullRegisterBits is a set of lane sizes, each of which must fill a scalable vector exactly.
	FullRegisterBits int
	// SupportsMasking says that the last lanes of a vector may be inactive, and
	// SupportsMaskedInterleaving that they may be spread over several vectors.
	SupportsMasking, SupportsMaskedInterleaving bool
	// SupportsOverlap says that the first lanes may be inactive, as in an overlapping epilogue.
	SupportsOverlap bool
	// IsLanewise says that no lane reads another until the loop ends.
	IsLanewise bool
	// IsKnownToLLVM says that LLVM's loop vectorizer takes it too.
	IsKnownToLLVM bool
	// HasSelectChain says that the scalar loop's chain runs through comparisons and selects.
	HasSelectChain bool
	// Reassociates says that the result depends on VF and UF.
	Reassociates bool
	// IsSequential says that the lanes are computed one after another, and IsScalarized that scalar code does so.
	IsSequential, IsScalarized bool
	// IsBoundByShuffles says that shuffles across 128 bits would take most of its time, and they are slow on early AVX2 processors.
	IsBoundByShuffles bool
	// MinTripCount is the least trip count that repays what the cost model does not see.
	MinTripCount int
}

// lanewiseTraits are those of a kind that keeps an independent accumulator in each lane.
var lanewiseTraits = Traits{SupportsScalable: true, SupportsMasking: true, SupportsMaskedInterleaving: true, SupportsOverlap: true, IsLanewise: true}

// base holds what every kind has.
type base struct {
	carried       []expr.Carried
	next          *expr.Node
	preconditions []*expr.Node
	fallback      *expr.Node
}

func newBase(carried ...expr.Carried) base { return base{carried: carried} }

func (r *base) Carried() []expr.Carried       { return r.carried }
func (r *base) Next() *expr.Node              { return r.next }
func (r *base) FallbackCondition() *expr.Node { return r.fallback }
func (r *base) phi() *expr.Node               { return r.carried[0].Phi }

func (r *base) GetPreconditions(*expr.Graph, int, int) []*expr.Node { return r.preconditions }

// A Set holds a loop's recurrences, each after those whose final values it needs.
type Set []Recurrence

// Find returns the recurrence that computes a phi, or nil.
func (s Set) Find(phi *expr.Node) Recurrence {
	for _, r := range s {
		if r.Next() == phi || slices.ContainsFunc(r.Carried(), func(c expr.Carried) bool { return c.Phi == phi }) {
			return r
		}
	}
	return nil
}

// All reports whether every recurrence has a trait.
func (s Set) All(hasTrait func(Traits) bool) bool {
	return !s.Any(func(t Traits) bool { return !hasTrait(t) })
}

// Any reports whether some recurrence has a trait.
func (s Set) Any(hasTrait func(Traits) bool) bool {
	return slices.ContainsFunc(s, func(r Recurrence) bool { return hasTrait(r.Traits()) })
}

// A Lowering moves nodes to the widened graph of one subtarget.
type Lowering struct {
	Graph    *expr.Graph
	Target   *irbuild.Subtarget
	Narrower *narrow.Narrower
	// Idioms replaces what the subtarget computes in another way.
	Idioms   expr.Mapping
	LaneBits int // of the narrowest data
	// MayStopEarly says that an exit or a fallback may leave a vector iteration with no active lane.
	MayStopEarly bool
}

// Lower returns n in the widened graph. A nil node stays nil.
func (l *Lowering) Lower(n *expr.Node) *expr.Node { return l.Narrower.KeepingType(l.Idioms(n)) }

func getPhis(carried []expr.Carried) []*expr.Node {
	var phis []*expr.Node
	for _, c := range carried {
		phis = append(phis, c.Phi)
	}
	return phis
}

func dropNil(nodes ...*expr.Node) []*expr.Node {
	return slices.DeleteFunc(nodes, func(n *expr.Node) bool { return n == nil })
}
