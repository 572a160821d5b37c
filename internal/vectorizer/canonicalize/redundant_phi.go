package canonicalize

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
)

// Where a store might change a memory location, LLVM carries what it last read there, and reads
// it again after the store. The checks for overlap rule that change out, and so the carried value
// is only a copy of another.

// dropRedundantPhi replaces one such value, and reports whether it found any.
func (l *Loop) dropRedundantPhi() bool {
	g := l.Graph
	for _, c := range l.Carried {
		if _, loaded := c.Init.Value.(*ir.InstLoad); loaded {
			for _, load := range l.Hoisted {
				if load.Type == c.Phi.Type && c.Next != c.Phi && g.Substitute(c.Next, c.Phi, load) == load {
					l.Preconditions = append(l.Preconditions, l.haveSameBits(c.Init, load))
					l.replacePhi(c.Phi, c.Init)
					return true
				}
			}
		}
		for i, held := range l.Carried {
			if held == c || held.Phi.Type != c.Phi.Type || !l.isPromoted(held.Phi) && held.Init != c.Init {
				continue
			}
			if same := g.Replacer(map[*expr.Node]*expr.Node{c.Phi: held.Phi}); !l.isPromoted(c.Phi) && same(c.Next) == same(held.Next) {
				if j := slices.IndexFunc(l.Promoted, func(r PromotedLocation) bool { return r.Phi == held.Phi && r.isWriteOnly }); j >= 0 {
					l.Carried[i].Init, l.Promoted[j].isWriteOnly = c.Init, false
				} else {
					l.Preconditions = append(l.Preconditions, l.haveSameBits(c.Init, held.Init))
				}
				l.replacePhi(c.Phi, held.Phi)
				return true
			}
		}
	}
	return false
}

func (l *Loop) isPromoted(phi *expr.Node) bool {
	return slices.ContainsFunc(l.Promoted, func(r PromotedLocation) bool { return r.Phi == phi })
}

func (l *Loop) haveSameBits(a, b *expr.Node) *expr.Node {
	g := l.Graph
	if a.Type.IsFloat() {
		a, b = g.Cast(expr.Bitcast, a, expr.Int(a.Type.Bits)), g.Cast(expr.Bitcast, b, expr.Int(b.Type.Bits))
	}
	return g.Eq(a, b)
}

// skipDeadStores moves each load before the stores that no longer run, which makes it one
// node with the same load from before them.
func (l *Loop) skipDeadStores() {
	g := l.Graph
	var movedLoads []*expr.Node
	l.Map(g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.Op != expr.Load || n.Level() != 0 {
			return nil
		}
		at := n.Position()
		for at.Stores > 0 && l.Stores[at.Stores-1].Predicate.IsFalse() {
			at.Stores--
		}
		moved := g.Load(n.Type, 0, mapped(n.Predicate()), mapped(n.Address()), at, n.Src)
		if l.Alias.Merge(moved.Src, n.Src); at != n.Position() {
			movedLoads = append(movedLoads, moved)
		}
		return moved
	}))
	l.MovedLoads = slices.Concat(l.MovedLoads, movedLoads)
}

func (l *Loop) dropRedundantPhis() {
	for isChanged := true; isChanged; {
		isChanged = l.dropRedundantPhi()
	}
}
