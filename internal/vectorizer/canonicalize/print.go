package canonicalize

import (
	"strings"

	"llopt/internal/vectorizer/expr"
)

// Print writes the loop as text.
func (l *Loop) Print(out *expr.Printer) {
	out.Printf("scalar loop, after %s:", strings.Join(l.Rewrites, ", "))
	out.Printf("  trip count %s", l.TripCount)
	if l.WidthTest != nil {
		out.Printf("  width test %s", l.WidthTest)
	}
	for _, n := range l.Preconditions {
		out.Printf("  precondition %s", n)
	}
	for _, n := range l.UncountableExits() {
		out.Printf("  exit if %s", n)
	}
	for _, s := range l.LiveStores() {
		out.Printf("  store %s at %s if %s", s.Value, s.Address, s.Predicate)
	}
	for _, c := range l.Carried {
		out.Printf("  %s starts as %s, then %s", c.Phi, c.Init, c.Next)
	}
}
