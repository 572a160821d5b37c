package reroll

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// unroll returns a body that does several iterations of b at a time, from the
// iteration numbered first. It has only the exits that depend on data.
func (l *reroller) unroll(b *ifconvert.Body, first *expr.Node, times int) *ifconvert.Body {
	g, m := l.Graph, l.NewBodyBuilder(0)
	m.Body.Carried = slices.Clone(b.Carried)
	values := map[*expr.Node]*expr.Node{}
	var tests []ifconvert.Exit
	loads := b.Loads()
	for iteration := range times {
		values[g.Iter(0)] = g.Plus(g.Add(first, g.ByConst(expr.Mul, g.Iter(0), int64(times))), int64(iteration))
		before := len(m.Body.Stores)
		mapped := g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
			if n.Op == expr.Load && n.Level() == 0 {
				return m.Load(n.Type, mapped(n.Predicate()), mapped(n.Address()), before+n.Position().Stores, n.Src)
			}
			return values[n]
		})
		storeUpTo := func(count int) {
			for len(m.Body.Stores) < before+count {
				s := b.Stores[len(m.Body.Stores)-before]
				s.Address, s.Value, s.Predicate = mapped(s.Address), mapped(s.Value), mapped(s.Predicate)
				m.Body.Stores = append(m.Body.Stores, s)
			}
		}
		// Which load stands for which depends on their order, so it is that of the program.
		for _, n := range loads {
			if n.Level() == 0 {
				storeUpTo(n.Position().Stores)
				mapped(n)
			}
		}
		storeUpTo(len(b.Stores))
		for _, e := range b.Exits {
			if !e.Cond.IsIndexOnly() {
				tests = append(tests, ifconvert.Exit{Cond: mapped(e.Cond)})
			}
		}
		for i, c := range b.Carried {
			m.Body.Carried[i].Next = mapped(c.Next)
		}
		for _, c := range m.Body.Carried {
			values[c.Phi] = c.Next
		}
	}
	m.Body.Exits = tests
	return m.Body
}

// areEquivalent reports whether two bodies store and carry the same values.
// If reassociated is set, a carried float may be summed in another order.
func areEquivalent(a, b *ifconvert.Body, reassociated bool) bool {
	canonical, unordered := a.Graph.Canonicalizer(false), a.Graph.Canonicalizer(reassociated)
	same := func(x, y *expr.Node) bool { return x == y || canonical(x) == canonical(y) }
	return slices.EqualFunc(a.Carried, b.Carried, func(x, y expr.Carried) bool { return x.Next == y.Next || unordered(x.Next) == unordered(y.Next) }) &&
		slices.EqualFunc(a.Exits, b.Exits, func(x, y ifconvert.Exit) bool { return same(x.Cond, y.Cond) }) &&
		slices.EqualFunc(a.Stores, b.Stores, func(x, y ifconvert.Store) bool {
			return same(x.Address, y.Address) && same(x.Value, y.Value) && same(x.Predicate, y.Predicate)
		})
}
