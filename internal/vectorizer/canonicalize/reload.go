package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// forwardReloads gives a load the value that its iteration has stored at that address, across stores that may overlap it.
//
//	x[i] += t;  x[i+m] = x[i] - u;  x[i] += u;   =>   v = x[i] + t;  x[i] = v;  x[i+m] = v - u;  x[i] = v + u;
//
// A store between the two that does overlap fails its own test against the forwarded one.
func (l *Loop) forwardReloads() {
	if len(l.Stores) < 2 {
		return
	}
	l.Map(l.Graph.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.IsInvariant() {
			return n
		}
		s, ok := l.findReloadedStore(n)
		if !ok {
			return nil
		}
		l.Alias.Merge(s.Src, n.Src) // that test must also cover what only the load may alias
		return mapped(s.Value)
	}))
}

// findReloadedStore returns the last store to the address of the load n that precedes it, if n may take its value.
func (l *Loop) findReloadedStore(n *expr.Node) (s ifconvert.Store, ok bool) {
	// Two updates of histograms, whose addresses need data, are not tested against each other.
	if n.Op != expr.Load || n.Level() != 0 || !n.Address().IsIndexOnly() {
		return s, false
	}
	for _, s := range slices.Backward(l.Stores[:n.Position().Stores]) {
		if s.Address == n.Address() {
			// A value that needs no data could reach an address that is read before the tests.
			return s, s.Value.Type == n.Type && !s.IsSunk && !s.Value.IsIndexOnly() && l.Graph.Implies(n.Predicate(), s.Predicate)
		}
	}
	return s, false
}
