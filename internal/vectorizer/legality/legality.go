// Package legality proves that a canonical loop may run in vectors, or finds the run-time checks under which it may.
//
// A vector iteration tests its exits first, then does all its loads, and then all its stores.
// The result is immutable, and holds for every candidate plan. A query returns the assumptions
// that its answer needs, and adds none.
package legality

import (
	"maps"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/recurrence"
)

// Options say what the user and the function allow.
type Options struct {
	Reassociate bool
	Speculation Speculation
	Target      *irbuild.Subtarget
}

// Result is what every plan for a loop must respect.
type Result struct {
	Options
	Func *llfile.Func
	// Loop includes the assumptions that the rest needs.
	Loop *canonicalize.Loop

	Recurrences recurrence.Set
	// FallbackConditions hold in the iterations that scalar code must take over.
	FallbackConditions []*expr.Node
	CompressStores     map[*expr.Node]recurrence.CompressStore // by the store's address
	Histograms         map[ir.Instruction]Histogram            // by the store

	SpeculativeLoads []SpeculativeLoad
	// LeadingExitCount is how many of the exits must be tested on an iteration before the
	// pages of the speculative loads are known to be mapped.
	LeadingExitCount int

	Dependences
}

// Analyze returns the result for a loop, or a remark.Reason.
func Analyze(f *llfile.Func, l *canonicalize.Loop, opts Options) (*Result, error) {
	if len(l.Carried) == 0 && len(l.LiveStores()) == 0 && len(l.UncountableExits()) == 0 {
		return nil, remark.Reject("NoWork", "it only counts")
	}
	r := &Result{Options: opts, Func: f, Loop: l, CompressStores: map[*expr.Node]recurrence.CompressStore{}}
	if err := r.classifyRecurrences(); err != nil {
		return nil, err
	}
	if err := r.findSpeculativeLoads(); err != nil {
		return nil, err
	}
	r.findHistograms()
	if err := r.findDependences(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Result) getRecurrenceOptions() recurrence.Options {
	return recurrence.Options{Reassociate: r.Reassociate, Target: r.Target}
}

func (r *Result) classifyRecurrences() (err error) {
	if r.Recurrences, err = recurrence.Find(r.Loop, r.getRecurrenceOptions()); err != nil {
		return err
	}
	if len(r.Loop.UncountableExits()) > 0 && r.Recurrences.HasDependentAccess() {
		return remark.Reject("EarlyExit", "it has an early exit, and a load that depends on the previous iteration")
	}
	for _, found := range r.Recurrences {
		if cond := found.FallbackCondition(); cond != nil && !cond.IsFalse() {
			r.FallbackConditions = append(r.FallbackConditions, cond)
		}
		if len(found.Carried()) == 1 {
			stores, assumptions := recurrence.FindCompressStores(r.Loop, found.Carried()[0])
			maps.Copy(r.CompressStores, stores)
			r.Loop = r.Loop.Assume(assumptions)
		}
	}
	return nil
}

// OnlyLacksReassociation reports whether permission to reassociate would remove the loop's only obstacle.
func (r *Result) OnlyLacksReassociation() bool {
	return !r.HasInnerLoop() && len(expr.Find(expr.Call, r.Loop.Roots()...)) == 0 &&
		recurrence.NeedsReassociation(r.Loop, r.Recurrences, r.getRecurrenceOptions())
}

// GetInnerLoops returns the loops within the loop, at any depth.
func (r *Result) GetInnerLoops() []*expr.Node { return expr.Find(expr.InnerLoop, r.Loop.Roots()...) }

// HasInnerLoop reports whether this is an outer loop.
func (r *Result) HasInnerLoop() bool { return len(r.GetInnerLoops()) > 0 }

// IsDivergent reports whether lanes may enter or leave an inner loop at different times.
func (r *Result) IsDivergent() bool {
	return slices.ContainsFunc(r.GetInnerLoops(), func(n *expr.Node) bool { return n.ExitCondition().IsVarying() || n.Predicate().IsVarying() })
}
