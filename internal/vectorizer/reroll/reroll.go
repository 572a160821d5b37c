// Package reroll undoes LLVM's unroller and vectorizers.
//
// What LLVM has made of one source loop, unrolled or vectorized beside its remainder, becomes the
// single loop that it once was. Nothing in the IR says which loops belong together, so each file
// here proposes a correspondence and then proves it. The function is not changed.
package reroll

import (
	"sync"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/ifconvert"
)

type reroller struct{ *ifconvert.Converter }

// Options say what BuildRegion takes in.
type Options struct {
	// IncludeVectorLoops makes the region stand for the vector loops of which the loop is the scalar epilogue.
	IncludeVectorLoops bool
	// IgnorePeriod keeps apart the iterations that share a divided index.
	IgnorePeriod bool
	// UnitStrides are parameters that the region requires to be 1.
	UnitStrides []*ir.Param
}

// BuildRegion if-converts a loop, together with its unrolled copy.
func BuildRegion(f *ifconvert.Function, loop *cfg.Loop, opts Options) (*ifconvert.Region, error) {
	l := &reroller{f.NewConverter(loop)}
	preconditions := l.AssumeOnes(opts.UnitStrides)
	s, err := l.Convert(loop, nil)
	if err != nil {
		return nil, err
	}
	l.Graph.Source = nil
	var r *ifconvert.Region
	period := getIndexPeriod(s.Body)
	hasPeriod := period > 1 && period <= maxPeriod && !opts.IgnorePeriod && !readsBitFields(s.Body, period) && len(loop.Children) == 0 && !f.HasProperty(loop, "isvectorized")
	if !hasPeriod {
		r = l.rerollWithRemainder(s)
	}
	if r == nil {
		r = s.NewRegion()
	}
	if s.RecordFacts(r); hasPeriod {
		l.unrollByPeriod(r, period)
	} else {
		l.rerollCopies(r)
	}
	if opts.IncludeVectorLoops {
		l.adoptVectorLoops(r)
	}
	r.Preconditions = append(r.Preconditions, preconditions...)
	r.GetDereferenceable = sync.OnceValue(func() []ifconvert.Location { return l.FindDereferenceable(r.From) })
	return r, nil
}
