package canonicalize

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A search for the best element has many forms. This file brings them to the
// one in which the best key is carried, and compared directly with each new one.

// conditionalUpdate is a carried value of the form "cond ? taken : phi".
type conditionalUpdate struct {
	expr.Carried
	cond, taken *expr.Node
}

func (l *Loop) findConditionalUpdates() []conditionalUpdate {
	var all []conditionalUpdate
	for _, c := range l.Carried {
		switch next := c.Next; {
		case next.Op != expr.Select:
		case next.Args[2] == c.Phi:
			all = append(all, conditionalUpdate{c, next.Args[0], next.Args[1]})
		case next.Args[1] == c.Phi:
			all = append(all, conditionalUpdate{c, l.Graph.Not(next.Args[0]), next.Args[2]})
		}
	}
	return all
}

// forEachUpdate returns a rewrite that applies rule until it finds nothing more.
func forEachUpdate(rule func(*Loop, conditionalUpdate) bool) func(*Loop) {
	const maxChanges = 8
	return func(l *Loop) {
		for range maxChanges {
			if !slices.ContainsFunc(l.findConditionalUpdates(), func(update conditionalUpdate) bool { return rule(l, update) }) {
				return
			}
		}
	}
}

// carryBeside carries, in place of the node old, a value that follows a choice.
func (l *Loop) carryBeside(c conditionalUpdate, old, first, taken *expr.Node) {
	i := l.addCarried(first)
	l.Carried[i].Next = l.Graph.Select(c.cond, taken, l.Carried[i].Phi)
	l.Map(l.Graph.Replacer(map[*expr.Node]*expr.Node{old: l.Carried[i].Phi}))
}

// variesOnlyWith reports whether n stays the same for as long as phi does. To substitute the first value of phi is
// no test of that, since a constant can absorb the other operands, as 0 does in best * weight[i].
func (l *Loop) variesOnlyWith(n, phi *expr.Node) bool {
	return l.Graph.Substitute(n, phi, l.Graph.LiveIn(phi.Type, &ir.Param{})).IsInvariant()
}

// carryElement carries a[best] beside best:
//
//	if (a[i] < a[best]) best = i;
func (l *Loop) carryElement(index conditionalUpdate) bool {
	g, loads := l.Graph, l.Loads()
	if len(l.LiveStores()) > 0 || len(l.Promoted) > 0 || !index.taken.IsIndexOnly() {
		return false
	}
	for _, n := range loads {
		address := func(at *expr.Node) *expr.Node { return g.Substitute(n.Address(), index.Phi, at) }
		if n.Level() != 0 || !n.Predicate().IsTrue() || n.Address().IsInvariant() || !l.variesOnlyWith(n.Address(), index.Phi) {
			continue
		}
		current := l.newIndexWidener()(address(index.taken))
		i := slices.IndexFunc(loads, func(other *expr.Node) bool {
			return other.Address() == current && other.Type == n.Type && other.Predicate().IsTrue()
		})
		if i < 0 {
			continue
		}
		if first := l.hoistToPreheader(n, address(index.Init)); first != nil {
			l.carryBeside(index, n, first, loads[i])
			return true
		}
	}
	return false
}

// carryKey carries f(best) beside best:
//
//	if (f(x) > f(best)) best = x;
func (l *Loop) carryKey(best conditionalUpdate) bool {
	g, uses := l.Graph, expr.DependsOn(best.Phi)
	for _, part := range g.Conjuncts(best.cond) {
		test, _ := part.Negated()
		for i, key := range test.Args {
			if !test.Op.IsCompare() || key == best.Phi || !uses(key) || uses(best.taken) {
				continue
			}
			if l.variesOnlyWith(key, best.Phi) && g.Substitute(key, best.Phi, best.taken) == test.Args[1-i] {
				l.carryBeside(best, key, g.Substitute(key, best.Phi, best.Init), test.Args[1-i])
				return true
			}
		}
	}
	return false
}

// dropKeyNaNTest tests only the new element for a NaN, as in Rust's partial_cmp(..).unwrap().
// The best one is an earlier element, which passed the same test.
func (l *Loop) dropKeyNaNTest(key conditionalUpdate) bool {
	g := l.Graph
	if !key.Phi.Type.IsFloat() {
		return false
	}
	for i, e := range l.Exits {
		if e.Cond == g.FCmp(expr.Unordered, key.Phi, key.taken) || e.Cond == g.FCmp(expr.Unordered, key.taken, key.Phi) {
			l.Exits[i].Cond = g.FCmp(expr.Unordered, key.taken, key.taken)
			l.Preconditions = append(l.Preconditions, g.FCmp(expr.Ordered, key.Init, key.Init))
			return true
		}
	}
	return false
}

// startFromFirstElement starts from the first element, where the program has a test for
// "none yet". The first iteration then chooses between two equal values.
//
//	if (best < 0 || a[i] < least) best = i, least = a[i];
func (l *Loop) startFromFirstElement(index conditionalUpdate) bool {
	g := l.Graph
	if len(l.Exits) != 1 || !l.isCountable(l.Exits[0]) || len(l.LiveStores())+len(l.Promoted) > 0 || !index.taken.IsIndexOnly() {
		return false
	}
	for _, none := range g.Disjuncts(index.cond) {
		if !g.Substitute(none, index.Phi, index.Init).IsTrue() || !expr.DependsOn(index.Phi)(none) || !l.variesOnlyWith(none, index.Phi) {
			continue
		}
		settled, firsts := l.Clone(), map[*expr.Node]*expr.Node{}
		group := slices.DeleteFunc(l.findConditionalUpdates(), func(c conditionalUpdate) bool { return !slices.Contains(g.Disjuncts(c.cond), none) })
		for _, c := range group {
			firsts[c.Phi] = l.evaluateFirstIteration(c.taken)
		}
		settled.Carried = slices.DeleteFunc(settled.Carried, func(c expr.Carried) bool { return firsts[c.Phi] != nil })
		phis := make([]*expr.Node, len(group))
		for i, c := range group {
			phis[i] = c.Phi
		}
		// Nothing else may see the state that the first iteration starts from.
		if len(settled.Carried)+len(group) != len(l.Carried) || slices.ContainsFunc(settled.Roots(), expr.DependsOn(phis...)) ||
			slices.ContainsFunc(l.Loads(), expr.DependsOn(phis...)) || !l.assume(g.Not(g.Substitute(none, index.Phi, index.taken))) {
			continue
		}
		for i, c := range l.Carried {
			if first := firsts[c.Phi]; first != nil {
				l.Carried[i].Init = first
			}
		}
		l.Map(g.Assuming(g.Not(none)))
		return true
	}
	return false
}

// evaluateFirstIteration returns what n is in the first iteration, computed before the loop, or nil.
func (l *Loop) evaluateFirstIteration(n *expr.Node) *expr.Node {
	g := l.Graph
	first := g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		switch {
		case n.Op == expr.Iter && n.Depth() == 0:
			return g.Index(0)
		case n.Op == expr.Load && n.Level() == 0 && mapped(n.Address()).IsInvariant():
			return l.hoistToPreheader(n, mapped(n.Address()))
		}
		return nil
	})(n)
	if !first.IsInvariant() {
		return nil
	}
	return first
}

// dropFloor undoes what LLVM makes of the maximum of values with a floor, once it knows that the
// maximum starts at that floor or above:
//
//	if (best < x) best = max(x, 0);
func (l *Loop) dropFloor(best conditionalUpdate) bool {
	g := l.Graph
	x, floor, ok := best.taken.ByConst(expr.SMax)
	if !ok || best.cond != g.SLt(best.Phi, x) || g.Range(best.Init).Lo < floor {
		return false
	}
	l.Carried[slices.Index(l.Carried, best.Carried)].Next = g.Binary(expr.SMax, best.Phi, best.taken)
	return true
}

// carryFloatAsBits carries as an integer a float that is only ever replaced, so that it can be scanned.
func (l *Loop) carryFloatAsBits(c conditionalUpdate) bool {
	g, t, uses := l.Graph, expr.Int(c.Phi.Type.Bits), expr.DependsOn(c.Phi)
	if !c.Phi.Type.IsFloat() || uses(c.cond) || uses(c.taken) || !slices.ContainsFunc(l.LiveStores(), func(s ifconvert.Store) bool { return uses(s.Value) }) {
		return false
	}
	i := l.addCarried(g.Cast(expr.Bitcast, c.Init, t))
	l.Carried[i].Next = g.Select(c.cond, g.Cast(expr.Bitcast, c.taken, t), l.Carried[i].Phi)
	l.replacePhi(c.Phi, g.Cast(expr.Bitcast, l.Carried[i].Phi, c.Phi.Type))
	return true
}
