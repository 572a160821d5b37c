package vplan

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
)

// A Schedule says which loops run a plan's iterations.
type Schedule struct {
	// Loops holds the main loop and its epilogues. Each takes over where the one before stopped, and the last can finish.
	Loops []Loop
	// ScalarPrologue is how many iterations run one by one first, so that a search that ends early stays cheap.
	ScalarPrologue int
	// PrologueUnroll is how many of those share one test of the trip count. It is at most MinTripCount.
	PrologueUnroll int
	// PrologueReserve is how many iterations the prologue leaves to the vector loops, at least. It runs fewer itself.
	PrologueReserve int
	MinTripCount    int // fewer iterations are left to the original loop
	// KeepsLLVMLoops says that those are so many that LLVM's vector loops should serve them.
	KeepsLLVMLoops bool
	Boundary       legality.Boundary
}

// LoopKind is how a loop deals with the end of the iterations.
type LoopKind int

// The kinds of loops.
const (
	Unmasked    LoopKind = iota // it runs only the vector iterations that fit
	TailFolded                  // its last vector iteration masks the lanes past the end
	Overlapping                 // its last vector iteration starts early, and repeats some iterations
	Scalar                      // it runs one iteration at a time
	// Aligned loads the aligned vector that holds the next element, and masks the lanes before it and past the end.
	Aligned
	// Clamped is Unroll vector iterations, of which those that would pass the end start early instead. All load before
	// any stores, so that a repeated iteration stores the same again. It takes from VF to Unroll * VF iterations with no branch.
	Clamped
	Original      // the original scalar loop takes over
	AlignmentPeel // it runs one iteration at a time, until the next element starts an aligned vector
)

func (k LoopKind) String() string {
	return [...]string{"unmasked", "tail-folded", "overlapping", "scalar", "aligned", "clamped", "original", "alignment peel"}[k]
}

// A Loop is one loop of the vectorized code, or a single vector iteration.
type Loop struct {
	Kind LoopKind
	VF   irbuild.VF
	UF   int // the interleave count: vectors in one vector iteration
	// Unroll is the number of vector iterations, each with its own exit tests, in the body of an Unmasked loop. 0 stands for 1.
	Unroll  int
	Repeats bool
	// ExtraIterations is how many more vector iterations than one must fit, for an Unmasked loop to be worth entering.
	ExtraIterations int
	// Reserve is how many iterations an Unmasked loop leaves to a Clamped one, at least.
	Reserve int
}

// ScalarLoop runs any number of iterations.
var ScalarLoop = Loop{Kind: Scalar, VF: irbuild.Scalar, UF: 1, Repeats: true}

// VFxUF is the number of iterations in one vector iteration, for a vscale of 1.
func (l Loop) VFxUF() int { return l.VF.Min * l.UF }

// MaxVFxUF is the same for the greatest vscale.
func (l Loop) MaxVFxUF() int {
	if l.Kind == Clamped {
		return l.VF.Min * l.Unroll
	}
	return l.VF.Max() * l.UF
}

// IsVector reports whether the loop runs vector iterations.
func (l Loop) IsVector() bool {
	return l.Kind != Scalar && l.Kind != Original && l.Kind != AlignmentPeel
}

// GetWidestLoop returns the loop that runs the most iterations at once.
func (s Schedule) GetWidestLoop() Loop {
	return slices.MaxFunc(s.Loops, func(a, b Loop) int { return a.MaxVFxUF() - b.MaxVFxUF() })
}

// HasKind reports whether some loop is of this kind.
func (s Schedule) HasKind(kind LoopKind) bool {
	return slices.ContainsFunc(s.Loops, func(l Loop) bool { return l.Kind == kind })
}

// WithSchedule returns the plan with its loops, and the preconditions that those need.
func (p *Plan) WithSchedule(s Schedule) *Plan {
	var preconditions []*expr.Node
	g, main := p.Graph, s.Loops[0]
	for _, r := range p.Recurrences {
		preconditions = append(preconditions, r.GetPreconditions(g, main.VF.Min, main.UF)...)
		if p.ForcedVF == 0 {
			s.MinTripCount = max(s.MinTripCount, r.Traits().MinTripCount)
		}
	}
	if s.Boundary == legality.VectorBoundary { // no element may straddle two aligned vectors
		load := p.Legality.SpeculativeLoads[0].Load
		first := g.AsInt(g.At(load.Address(), 0, g.Index(0)))
		preconditions = append(preconditions, g.Eq(g.ByConst(expr.And, first, load.Type.Bytes()-1), g.Index(0)))
	}
	scheduled := p.WithAssumptions(canonicalize.Assumptions{Preconditions: preconditions})
	scheduled.Schedule = s
	return scheduled
}

// FoldsTail reports whether the last iterations are one masked vector iteration.
func (s Schedule) FoldsTail() bool { return s.HasKind(TailFolded) }
