package canonicalize

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/alias"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// Loop is a region in canonical form. The exits that TripCount accounts for, and
// the stores that were merged or kept in registers, have the condition false.
type Loop struct {
	*ifconvert.Region
	Alias *alias.Analysis

	// TripCount is how many iterations the new code may run, unless an exit is taken.
	TripCount *expr.Node
	// InactiveFrom is the iteration from which on none does anything, or nil.
	InactiveFrom *expr.Node
	// ReachesExit says, with Iter as TripCount, that the last of them left the loop.
	ReachesExit *expr.Node

	Promoted []PromotedLocation
	// Hoisted lists loads that now run before the loop, so no store may change their bytes.
	Hoisted []*expr.Node
	// MovedLoads passed a store to a promoted location. Each needs its overlap check even if it has since cancelled, as in x - x.
	MovedLoads []*expr.Node
	// ForwardedChainLength, in a result of SplitWords, is the most operations from a word's load to the store that
	// the next iteration's load reads. No phi of the input shows that chain.
	ForwardedChainLength int

	// Rewrites names those that changed the loop, in order.
	Rewrites []string

	options   Options
	failure   error
	exitCount *expr.Node   // the count that the exits give
	limits    []*expr.Node // the counts that assumptions give
	stale     []*expr.Node // hoisted loads that follow a store which may overlap them
	// startConditions are what the addresses and predicates of the first iteration need in order to be the program's.
	// The vectorized code does not run if one is false, but the loads that decide whether it runs come before that test.
	startConditions []*expr.Node
}

// PromotedLocation is a memory location that the new code holds in a carried value.
type PromotedLocation struct {
	Address, Phi *expr.Node
	Written      *expr.Node // with Iter as the iterations done: that it must be stored
	Src          ir.Instruction
	// isWriteOnly says that nothing reads Phi before a store has set it, so that its first value is arbitrary.
	isWriteOnly bool
}

// Map replaces every node of the loop. A moved load that becomes another kind of node is that node's to check.
func (l *Loop) Map(mapped expr.Mapping) {
	l.Region.Map(mapped)
	var movedLoads []*expr.Node
	for _, n := range l.MovedLoads {
		if n = mapped(n); n.Op == expr.Load && !n.IsInvariant() {
			movedLoads = append(movedLoads, n)
		}
	}
	l.MovedLoads = movedLoads
}

// LiveStores returns the stores that still run.
func (l *Loop) LiveStores() []ifconvert.Store {
	return slices.DeleteFunc(slices.Clone(l.Stores), func(s ifconvert.Store) bool { return s.Predicate.IsFalse() })
}

// UncountableExits returns the conditions of the exits that must be tested in each iteration.
func (l *Loop) UncountableExits() []*expr.Node {
	var tests []*expr.Node
	for _, e := range l.Exits {
		if !e.Cond.IsFalse() {
			tests = append(tests, e.Cond)
		}
	}
	return tests
}

// replacePhi substitutes by for phi, and removes phi from the carried values.
func (l *Loop) replacePhi(phi, by *expr.Node) {
	l.Carried = slices.DeleteFunc(l.Carried, func(c expr.Carried) bool { return c.Phi == phi })
	mapped := l.Graph.Replacer(map[*expr.Node]*expr.Node{phi: by})
	l.Map(mapped)
	l.MapBindings(mapped)
	for i := range l.Promoted {
		r := &l.Promoted[i]
		r.Phi, r.Written = mapped(r.Phi), mapped(r.Written)
	}
}

// addCarried adds a carried value, and returns its index.
func (l *Loop) addCarried(init *expr.Node) int {
	phi := l.NewPhi(init.Type, 0)
	l.Carried = append(l.Carried, expr.Carried{Phi: phi, Init: init, Next: phi})
	return len(l.Carried) - 1
}

// dropDeadCarried removes the carried values that nothing reads.
func (l *Loop) dropDeadCarried() {
	work := l.Clone()
	work.Carried = nil
	roots := work.Roots()
	l.MapBindings(func(n *expr.Node) *expr.Node {
		roots = append(roots, n)
		return n
	})
	for _, r := range l.Promoted {
		roots = append(roots, r.Phi, r.Written)
	}
	live := l.FindReachable(roots...)
	l.Carried = slices.DeleteFunc(l.Carried, func(c expr.Carried) bool { return !slices.Contains(live, c.Phi) })
}

// FindReachable returns every node that the roots are computed from, in this iteration or an earlier one.
func (l *Loop) FindReachable(roots ...*expr.Node) []*expr.Node {
	var reached []*expr.Node
	seen := map[*expr.Node]bool{}
	var visit func(*expr.Node) bool
	visit = func(n *expr.Node) bool {
		if seen[n] || n.IsInvariant() {
			return false
		}
		seen[n], reached = true, append(reached, n)
		if i := slices.IndexFunc(l.Carried, func(c expr.Carried) bool { return c.Phi == n }); i >= 0 {
			expr.Walk(visit, l.Carried[i].Next)
		}
		return true
	}
	expr.Walk(visit, roots...)
	return reached
}
