package canonicalize

import (
	"slices"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// computeTripCount turns every exit that it can into a bound on the iterations.
func (l *Loop) computeTripCount() {
	g := l.Graph
	isOnlyExit := len(l.Exits) == 1 && len(g.Disjuncts(l.Exits[0].Cond)) == 1 && l.AccessesNewAddresses(0)
	var bounds []*expr.Node
	finishes, exact := g.False(), true
	for i, e := range l.Exits {
		tested := g.False()
		for _, cond := range g.Disjuncts(e.Cond) {
			bound, ok := ifconvert.BoundFirstTrue(g, cond, 0, isOnlyExit)
			switch {
			case ok && e.IsAtLatch && l.Exit != nil:
				bounds = append(bounds, g.Plus(bound.Iteration, 1))
				finishes, exact = g.Or(finishes, g.At(cond, 0, g.Plus(g.Iter(0), -1))), exact && bound.IsExact
			case ok:
				bounds, exact = append(bounds, bound.Iteration), false
			case !e.IsCold || !l.excludeFailure(cond):
				tested = g.Or(tested, cond)
			}
		}
		l.Exits[i].Cond = tested
	}
	if len(bounds) == 0 && len(l.UncountableExits()) == 0 {
		l.failure = remark.Reject("NoExit", "it has no exit that can be counted or tested")
		return
	}
	l.exitCount, l.ReachesExit = g.Index(expr.MaxIterations), finishes
	for i, bound := range bounds {
		if i == 0 {
			l.exitCount = bound
		}
		l.exitCount = g.Binary(expr.UMin, l.exitCount, bound)
	}
	l.exitCount = l.dropWideMasks(l.exitCount)
	if exact && len(bounds) > 0 {
		l.ReachesExit = g.True()
	}
	l.TripCount = l.exitCount
	l.limitTripCount(l.limits...)
}

// dropWideMasks takes "(n + 2^62 - 1) & (2^62 - 1)", which is how LLVM divides the bytes of a slice
// by its element size, for n - 1. The mask would delay the first load.
func (l *Loop) dropWideMasks(count *expr.Node) *expr.Node {
	g := l.Graph
	return g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		x, mask, ok := n.ByConst(expr.And)
		if !ok || mask < expr.MaxIterations || mask&(mask+1) != 0 || g.Sum(x).Const <= mask/2 || g.Sum(x).Const > mask {
			return nil
		}
		x = g.Plus(x, -mask-1)
		l.Preconditions = append(l.Preconditions, g.ULt(x, g.Index(mask)))
		return x
	})(count)
}

// isCountable reports whether computeTripCount will turn all of an exit into bounds.
func (l *Loop) isCountable(e ifconvert.Exit) bool {
	return !slices.ContainsFunc(l.Graph.Disjuncts(e.Cond), func(cond *expr.Node) bool {
		_, ok := ifconvert.BoundFirstTrue(l.Graph, cond, 0, false)
		return !ok
	})
}

// excludeFailure limits the count so that a bounds check under a predicate cannot fail, even if
// the predicate always holds.
func (l *Loop) excludeFailure(fails *expr.Node) bool {
	g := l.Graph
	// A count of some of the iterations is never ahead of a count of all.
	fastest := map[*expr.Node]*expr.Node{}
	for _, c := range l.Carried {
		if _, step, ok := l.MatchConditionalInduction(c); ok && step == 1 && c.Phi.Type == expr.I64 {
			fastest[c.Phi] = g.Add(c.Init, g.Iter(0))
		}
	}
	return slices.ContainsFunc(g.Conjuncts(fails), func(part *expr.Node) bool {
		test, negated := part.Negated()
		switch {
		case negated && test.Op == expr.ULt && fastest[test.Args[0]] != nil && test.Args[1].IsInvariant():
			part = g.Not(g.ULt(fastest[test.Args[0]], test.Args[1]))
		case negated && test.Op == expr.ULt && test.Args[1].IsInvariant() && !test.Args[0].IsIndexOnly() && g.URange(test.Args[0]).Fits(expr.ZExt, 8):
			// An index from data is in bounds if its greatest value is.
			l.Preconditions = append(l.Preconditions, g.ULt(g.Const(test.Args[0].Type, g.URange(test.Args[0]).Hi), test.Args[1]))
			return true
		case part.Op == expr.Eq && fastest[part.Args[0]] != nil && part.Args[1].IsInvariant():
			part = g.Eq(fastest[part.Args[0]], part.Args[1])
		case part.Op == expr.Eq && fastest[part.Args[1]] != nil && part.Args[0].IsInvariant():
			part = g.Eq(fastest[part.Args[1]], part.Args[0])
		}
		return !part.IsInvariant() && l.assume(g.Not(part))
	})
}

// MatchConditionalInduction takes apart a carried value that gains a positive constant whenever a condition holds.
func (l *Loop) MatchConditionalInduction(c expr.Carried) (cond *expr.Node, step int64, ok bool) {
	g := l.Graph
	if !c.Phi.Type.IsInt() || c.Phi.Type == expr.Bool {
		return nil, 0, false
	}
	gain := g.Difference(c.Next, c.Phi)
	if sum := g.Sum(gain); sum.Const == 0 && len(sum.Terms) == 1 {
		gain, step = sum.Terms[0].Node, sum.Terms[0].Factor
	} else {
		gain, step = c.Next, 0
	}
	var arms [2]*expr.Node
	switch {
	case step != 0 && gain.Op == expr.ZExt && gain.Args[0].Type == expr.Bool:
		cond = gain.Args[0]
	case step != 0 && gain.Op == expr.Select:
		arms = [2]*expr.Node{g.ByConst(expr.Mul, gain.Args[1], step), g.ByConst(expr.Mul, gain.Args[2], step)}
	case gain.Op == expr.Select:
		arms = [2]*expr.Node{g.Difference(gain.Args[1], c.Phi), g.Difference(gain.Args[2], c.Phi)}
	default:
		return nil, 0, false
	}
	if cond == nil {
		if cond = gain.Args[0]; arms[0].Is(0) {
			cond, arms[0], arms[1] = g.Not(cond), arms[1], arms[0]
		}
		if step, ok = arms[0].Int(); !ok || !arms[1].Is(0) {
			return nil, 0, false
		}
	}
	return cond, step, step > 0 && !expr.DependsOn(c.Phi)(cond)
}

// boundPredicates rewrites each predicate of the form "index < bound" as "Iter < n", which
// is a mask of leading lanes.
func (l *Loop) boundPredicates() {
	g := l.Graph
	predicates := []*expr.Node{}
	for _, n := range l.Loads() {
		predicates = append(predicates, n.Predicate())
	}
	for _, s := range l.Stores {
		predicates = append(predicates, s.Predicate)
	}
	bounded := map[*expr.Node]*expr.Node{}
	// A bound is exact unless its own arithmetic wraps.
	small := func(n *expr.Node) bool { return g.Range(n).Fits(expr.SExt, 60) }
	expr.Walk(func(n *expr.Node) bool {
		if n.Op != expr.ULt && n.Op != expr.SLt || !n.IsIndexOnly() || n.Level() != 0 {
			return n.Type == expr.Bool && !n.Op.IsCompare()
		}
		for i, index := range n.Args {
			step, ok := g.ConstStep(index, 0)
			if !ok || step <= 0 || !n.Args[1-i].IsInvariant() || index.Type.Bits < 32 {
				continue
			}
			// The comparison changes once: to false if the index is on its left.
			changed := n
			if i == 0 {
				changed = g.Not(n)
			}
			if bound, ok := ifconvert.BoundFirstTrue(g, changed, 0, false); ok && (i == 0 && step == 1 || index.Type.Bits < 64 || n.Op == expr.SLt && small(n.Args[1-i]) && small(g.At(index, 0, g.Index(0)))) {
				l.limitTripCount(l.GetWrapLimits(map[expr.Op]expr.Op{expr.ULt: expr.ZExt, expr.SLt: expr.SExt}[n.Op], g.At(index, 0, g.Index(0)), step)...)
				if bounded[n] = g.ULt(g.Iter(0), bound.Iteration); i == 1 {
					bounded[n] = g.Not(bounded[n])
				}
			}
		}
		return false
	}, predicates...)
	l.Map(g.Replacer(bounded))
}

// MatchActiveLaneMask returns n if cond is "Iter < n".
func MatchActiveLaneMask(cond *expr.Node) (*expr.Node, bool) {
	if cond.Op == expr.ULt && cond.Args[0].Op == expr.Iter && cond.Args[0].Depth() == 0 && cond.Args[1].IsInvariant() {
		return cond.Args[1], true
	}
	return nil, false
}

// trimInactiveIterations drops a predicate that ends all work at some iteration, and sets InactiveFrom to that one.
func (l *Loop) trimInactiveIterations() {
	g, stores := l.Graph, l.LiveStores()
	if l.options.KeepPredicates || len(l.Carried) > 0 || len(l.UncountableExits()) > 0 || len(stores) == 0 {
		return
	}
	for _, cond := range g.Conjuncts(stores[0].Predicate) {
		bound, ok := MatchActiveLaneMask(cond)
		if ok && !slices.ContainsFunc(stores, func(s ifconvert.Store) bool { return !g.Implies(s.Predicate, cond) }) {
			l.Map(g.Replacer(map[*expr.Node]*expr.Node{cond: g.True()}))
			l.InactiveFrom = bound
			// If the predicate was the body's only branch, the program computes all that an active iteration does.
			l.SpeculatesFloats = l.SpeculatesFloats && (cond != stores[0].Predicate || !l.hasOneBranch())
			return
		}
	}
}

// hasOneBranch reports whether the body has one two-way branch besides that of its exit.
func (l *Loop) hasOneBranch() bool {
	branchCount := 0
	for _, b := range l.Loop.Blocks {
		branchCount += len(cfg.Succs(b)) - 1
	}
	return branchCount == 2 && len(l.Exits) == 1 && l.Period <= 1
}
