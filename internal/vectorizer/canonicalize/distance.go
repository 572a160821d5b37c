package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// FindRunTimeDistance returns an invariant that is the number of iterations after which
// the loop computes with what it has stored, as the size of a pixel is in a filter. It is nil if there is none.
func (l *Loop) FindRunTimeDistance() *expr.Node {
	g := l.Graph
	for _, s := range l.LiveStores() {
		base, _ := g.SplitPointer(s.Address)
		if step, _ := g.ConstStep(s.Address, 0); len(l.LiveStores()) > 1 || step != s.Value.Type.Bytes() || !s.Value.Type.IsInt() || s.Value.Op == expr.Load {
			continue
		}
		for _, load := range expr.Find(expr.Load, s.Value) {
			distance, ok := g.Sum(g.Difference(s.Address, load.Address())).Divided(s.Value.Type.Bytes())
			if other, _ := g.SplitPointer(load.Address()); ok && other == base && distance.Const == 0 && len(distance.Terms) == 1 && distance.Terms[0].Factor == 1 && distance.Terms[0].Node.IsInvariant() {
				return distance.Terms[0].Node
			}
		}
	}
	return nil
}

// AssumeValue returns the loop for where an invariant has this value.
func (l *Loop) AssumeValue(n *expr.Node, value int64) *Loop {
	g, assumed := l.Graph, new(*l)
	assumed.Region, assumed.Hoisted = l.Copy(), slices.Clone(l.Hoisted)
	assumed.Map(g.Rewriter(func(x *expr.Node, _ expr.Mapping) *expr.Node {
		switch {
		case x == n:
			return g.Const(n.Type, value)
		case x.Op == expr.Load && x.IsInvariant():
			return x
		}
		return nil
	}))
	return assumed.Assume(Assumptions{Preconditions: []*expr.Node{g.ByConst(expr.Eq, n, value)}})
}
