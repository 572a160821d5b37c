package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// maxReloadedValues bounds the distance of a reload too, since a chain of that many values passes an element on.
const maxReloadedValues = 8

// ReloadCarried returns the loop with each carried value computed again from the elements that it came from, or nil.
//
//	for (...) { use(left, a[i]); left = a[i]; }   =>   for (...) use(a[i - 1], a[i]);
//
// The result equals l from the iteration numbered distance on, provided that no store comes between a load and its
// repetition. In the result, such a store is a flow dependence at no more than that distance.
func (l *Loop) ReloadCarried() (reloaded *Loop, distance int) {
	if len(l.Carried) == 0 || len(l.Carried) > maxReloadedValues || len(l.UncountableExits())+len(l.Promoted)+len(l.VectorLoops) > 0 || l.InactiveFrom != nil || l.Copies != 1 {
		return nil, 0
	}
	reloaded = new(*l)
	reloaded.Region, reloaded.Rewrites = l.Copy(), append(slices.Clip(l.Rewrites), "reload-carried")
	var sources []*expr.Node
	// Each round takes the values that need only those of earlier rounds.
	for ; len(reloaded.Carried) > 0; distance++ {
		ready := slices.DeleteFunc(slices.Clone(reloaded.Carried), func(c expr.Carried) bool { return !isFunctionOfElements(l.Graph, c.Next) })
		if len(ready) == 0 {
			return nil, 0
		}
		for _, c := range ready {
			previous := l.recomputePrevious(c.Next)
			sources = append(sources, expr.Find(expr.Load, c.Next, previous)...)
			reloaded.replacePhi(c.Phi, previous)
		}
	}
	// The live-outs load the elements of the last iteration again. The checks for overlap cover those addresses only if
	// the body has each load, and rule out a store between a load and its repetition only if it has the repetition too.
	loads := reloaded.Loads()
	if slices.ContainsFunc(sources, func(n *expr.Node) bool { return !n.IsInvariant() && !slices.Contains(loads, n) }) {
		return nil, 0
	}
	return reloaded, distance
}

// isFunctionOfElements reports whether n is integer arithmetic on unconditional loads at constant strides.
func isFunctionOfElements(g *expr.Graph, n *expr.Node) bool {
	isFunction := n.Type.IsInt()
	expr.Walk(func(n *expr.Node) bool {
		switch {
		case n.IsInvariant():
			return false
		case n.Op == expr.Load:
			step, _ := g.ConstStep(n.Address(), 0)
			isFunction = isFunction && n.Type.IsInt() && n.Predicate().IsTrue() && n.Address().IsIndexOnly() && step != 0
			return false
		}
		isFunction = isFunction && n.Type.IsInt() && n.Op != expr.Phi && n.Op != expr.Call && n.Op != expr.LiveOut
		return isFunction
	}, n)
	return isFunction
}

// recomputePrevious returns what n was in the previous iteration, from loads at the start of the current one.
func (l *Loop) recomputePrevious(n *expr.Node) *expr.Node {
	g := l.Graph
	return g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		switch {
		case n.IsInvariant():
			return n
		case n.Op == expr.Iter:
			return g.Plus(n, -1)
		case n.Op == expr.Load:
			moved := g.Load(n.Type, 0, g.True(), mapped(n.Address()), expr.Position{}, n.Src)
			l.Alias.Merge(moved.Src, n.Src)
			return moved
		}
		return nil
	})(n)
}

// SkipIterations returns the loop without its first iterations. It takes a result of ReloadCarried.
func (l *Loop) SkipIterations(count int64) *Loop {
	g, rest := l.Graph, new(*l)
	rest.Region = l.Copy()
	shift := g.Replacer(map[*expr.Node]*expr.Node{g.Iter(0): g.Plus(g.Iter(0), count)})
	rest.Map(shift)
	rest.MapBindings(shift)
	rest.TripCount, rest.ReachesExit, rest.MayBeEmpty = g.Plus(g.ByConst(expr.UMax, l.TripCount, count), -count), shift(l.ReachesExit), true
	if l.exitCount != nil {
		rest.exitCount = g.Plus(l.exitCount, -count)
	}
	return rest
}
