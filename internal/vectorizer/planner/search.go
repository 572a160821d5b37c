package planner

import (
	"math"

	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

const (
	// maxQuickBreakEven is the most iterations in which the vector loops of a search with a short prologue must repay their overhead.
	maxQuickBreakEven = 20
	// minLongPrologue is the least length of any other prologue.
	minLongPrologue = 2 * maxScalarTripCount
	// A prologue of up to maxUnrolledSlots issue slots is unrolled. In a larger one the test of the trip count hardly shows.
	prologueUnroll, maxUnrolledSlots = 4, 16
)

// choosePrologue sets how many iterations of a search run in scalar code first. A search that ends just
// after those pays for the vector loops and gains nothing. So either that overhead is soon repaid, or the
// prologue is so long that the overhead is a small share of the time.
func (c *Candidate) choosePrologue(s *vplan.Schedule) {
	// A search inside another loop is the likelier to end at once.
	if s.ScalarPrologue = legality.MinScalarPrologue; c.Scalar.Loop.Parent != nil {
		s.ScalarPrologue *= 2
	}
	overheadCycles, scalarCycles := c.getSearchOverheadCycles(s.Loops), c.input.shortCycles
	breakEven := overheadCycles / max(scalarCycles-c.Cycles, scalarCycles/8)
	if !s.HasKind(vplan.AlignmentPeel) && (c.isForced() || c.StopsShort(s.Boundary) || breakEven <= maxQuickBreakEven) {
		return
	}
	vf := c.main.VF.Min
	if s.ScalarPrologue = roundUp(minLongPrologue, vf); c.isForced() {
		return
	}
	s.ScalarPrologue = max(s.ScalarPrologue, roundUp(int(min(2*overheadCycles/scalarCycles, shortTripCount)), vf))
	// A trip count that leaves fewer iterations than reserve to the vector loops is run in scalar code alone.
	if reserve := vf + int(math.Ceil(min(breakEven, shortTripCount))); c.gainsFromUnrolledPrologue() && !c.StopsShort(s.Boundary) {
		s.PrologueUnroll, s.PrologueReserve, s.MinTripCount = prologueUnroll, reserve, prologueUnroll
	} else {
		s.MinTripCount = s.ScalarPrologue + reserve
	}
}

func roundUp(count, step int) int { return (count + step - 1) / step * step }

// hasCostlyEarlyExit reports whether the loop may exit on a long computation that loads nothing. It gets no prologue,
// so it pays for the setup of all that computation even if it ends in the first iteration.
func (c *Candidate) hasCostlyEarlyExit() bool {
	const minScalarCycles = 3
	return len(c.ExitTests) > 0 && len(c.Loads) == 0 && c.ScalarCycles >= minScalarCycles
}

// gainsFromUnrolledPrologue is false for a body with a select, since llc turns a chain of those into branches.
func (c *Candidate) gainsFromUnrolledPrologue() bool {
	return c.input.Estimates[cost.Costliest].Size/float64(c.Scalar.UnrollFactor) <= maxUnrolledSlots && len(expr.Find(expr.Select, c.Scalar.Roots()...)) == 0
}

// getSearchOverheadCycles returns the time that a search takes besides its useful iterations: the checks,
// one vector of each loop, and the iteration that the original loop repeats to take the exit.
func (c *Candidate) getSearchOverheadCycles(loops []vplan.Loop) float64 {
	const boundaryCycles = 6 // to find the end of the page or of the aligned vector
	cycles := c.checkCycles + boundaryCycles + c.input.shortCycles
	for _, l := range loops {
		if l.UF = 1; l.IsVector() {
			s := c.newStage(l)
			cycles += s.entryCycles + s.iterationCycles
		}
	}
	return cycles
}
