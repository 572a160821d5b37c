package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// Assumptions are what the answer to a query needs in order to hold. A query returns them, and
// only the caller that uses its answer passes them to Assume.
type Assumptions struct {
	Preconditions   []*expr.Node // checked before the vectorized code runs
	TripCountLimits []*expr.Node
}

// Add includes other in a.
func (a *Assumptions) Add(other Assumptions) {
	a.Preconditions = slices.Concat(a.Preconditions, other.Preconditions)
	a.TripCountLimits = slices.Concat(a.TripCountLimits, other.TripCountLimits)
}

// Assume returns the loop under more assumptions. It does not change l.
func (l *Loop) Assume(a Assumptions) *Loop {
	assumed := new(*l)
	assumed.Region = new(*l.Region)
	assumed.Preconditions = slices.Concat(l.Preconditions, a.Preconditions)
	assumed.limitTripCount(a.TripCountLimits...)
	return assumed
}

// addStartCondition keeps the loads that are hoisted from now on from running unless assumption holds in the first iteration.
func (l *Loop) addStartCondition(assumption *expr.Node) {
	l.startConditions = append(l.startConditions, l.Graph.At(assumption, 0, l.Graph.Index(0)))
}

// limitTripCount lowers TripCount to at most each of the limits.
func (l *Loop) limitTripCount(limits ...*expr.Node) {
	g := l.Graph
	for _, n := range limits {
		switch {
		case l.TripCount == nil:
			l.limits = append(l.limits, n)
		case g.Binary(expr.UMin, l.TripCount, n) == l.TripCount:
		case l.Resume == nil: // the original code can run all of the loop or none of it
			l.Preconditions = append(l.Preconditions, g.Not(g.ULt(n, l.TripCount)))
		default:
			if l.ReachesExit.IsTrue() {
				l.ReachesExit = g.Eq(g.Iter(0), l.exitCount)
			}
			l.TripCount = g.Binary(expr.UMin, l.TripCount, g.Sub(n, g.ByConst(expr.URem, n, l.Copies)))
		}
	}
}
