package vplan

import (
	"errors"
	"fmt"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// Verify checks the invariants of a scheduled plan:
//
//   - the scalar and the widened graph are well formed;
//   - the trip count and the preconditions can be computed before the loop;
//   - each load of the widened graph has an access, and each phi a recurrence;
//   - each loop is feasible, and runs no more iterations at once than the dependences allow;
//   - the scalar prologue stays within the trip count, and ends where the aligned loads can start;
//   - the last loop can finish any trip count, unless that is a known multiple.
func (p *Plan) Verify() error {
	findings := []error{expr.Verify(slices.Concat(p.Scalar.Roots(), p.GetRoots(), p.Scalar.Preconditions)...)}
	require := func(holds bool, format string, args ...any) {
		if !holds {
			findings = append(findings, fmt.Errorf(format, args...))
		}
	}
	for _, n := range append(slices.Clip(p.Scalar.Preconditions), p.Scalar.TripCount) {
		require(n.IsInvariant(), "node %d is needed before the loop, but is not invariant", n.ID)
	}
	p.Walk(func(n *expr.Node) {
		require(n.Op != expr.Load || p.Loads[n] != nil, "load %d has no access", n.ID)
		require(n.Op != expr.Phi || n.Depth() > 0 || p.Recurrences.Find(n) != nil, "phi %d has no recurrence", n.ID)
	})
	for _, l := range p.Loops {
		if require(l.Kind != Original || p.CanResume(p.Boundary), "the original loop cannot take over"); !l.IsVector() {
			continue
		}
		err := p.CheckVF(l.VF, l.Kind == TailFolded)
		require(err == nil, "loop (%s) is not feasible: %v", l, err)
		require(l.MaxVFxUF() <= p.Legality.MaxSafeVFxUF, "loop (%s) runs more iterations at once than the dependences allow", l)
		require(l.UF == 1 || p.Packing == nil, "loop (%s) interleaves packed code", l)
		require(l.Kind != Clamped || p.CanClamp(), "loop (%s) cannot repeat iterations", l)
		require(l.Kind != Overlapping && l.Kind != Aligned || p.CanRepeatIterations(), "loop (%s) repeats iterations, which is not safe", l)
		require(l.Kind != TailFolded || l.UF == 1 || p.CanInterleaveTail(l.VF, l.UF), "loop (%s) cannot mask several vectors", l)
	}
	require(p.PrologueUnroll <= 1 || p.PrologueUnroll <= min(p.MinTripCount, p.ScalarPrologue) && !p.StopsShort(p.Boundary), "the prologue cannot be unrolled %d times", p.PrologueUnroll)
	require(!p.HasKind(AlignmentPeel) || p.ScalarPrologue%p.Loops[0].VF.Min == 0, "a prologue of %d iterations does not keep the alignment", p.ScalarPrologue)
	last := p.Loops[len(p.Loops)-1]
	count, isConstant := p.Scalar.TripCount.Int()
	require(last.Kind != Unmasked || isConstant && count%int64(last.VFxUF()) == 0, "the last loop (%s) may leave iterations undone", last)
	require(last.Kind != Clamped || p.MinTripCount >= last.VF.Min && p.Scalar.InactiveFrom == nil, "the last loop (%s) needs more than %d iterations", last, p.MinTripCount)
	return errors.Join(findings...)
}
