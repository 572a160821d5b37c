package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// findInductions replaces the carried values that are functions of the iteration.
func (l *Loop) findInductions() {
	for i := 0; i < len(l.Carried); i++ {
		if c := l.Carried[i]; l.replaceConstantPhi(c) || l.replaceInduction(c) || l.replacePointerPhi(c) {
			i = -1
		}
	}
}

// replaceConstantPhi takes a value that never changes, or lags one iteration behind an index.
func (l *Loop) replaceConstantPhi(c expr.Carried) bool {
	g := l.Graph
	switch {
	case c.Next == c.Phi:
		l.replacePhi(c.Phi, c.Init)
	case c.Next.IsIndexOnly() && g.At(c.Next, 0, g.Index(-1)) == c.Init && (c.Next.IsInvariant() || g.IsLinear(c.Next)):
		l.replacePhi(c.Phi, g.At(c.Next, 0, g.Plus(g.Iter(0), -1)))
	case c.Phi.Type == expr.Bool && c.Init.Op == expr.Const && c.Next.IsIndexOnly() && l.exitsUse(c.Phi):
		// The flag of a Rust range that includes its end is set in the last iteration.
		if !l.assume(g.Eq(c.Next, c.Init)) {
			return false
		}
		l.replacePhi(c.Phi, c.Init)
	default:
		return false
	}
	return true
}

// advanceIndexAtExit frees an index that stands still in the iteration that leaves, as in
// "while (!found) if (a[i] == key) found = 1; else i++". The original loop runs that iteration.
func (l *Loop) advanceIndexAtExit() {
	g := l.Graph
	for i, e := range l.Exits {
		for _, test := range g.Disjuncts(e.Cond) {
			if !slices.ContainsFunc(expr.Find(expr.Load, test), func(n *expr.Node) bool { return !n.Address().IsInvariant() }) {
				continue
			}
			passed := g.Assuming(g.Not(test))
			at := slices.IndexFunc(l.Carried, func(c expr.Carried) bool {
				if c.Phi.Type == expr.Bool || c.Phi.Type.IsFloat() || !expr.DependsOn(c.Phi)(test) {
					return false
				}
				step, fixed := g.Difference(passed(c.Next), c.Phi).Int()
				return fixed && step != 0
			})
			if at >= 0 && len(expr.Find(expr.Load, passed(e.Cond))) == 0 {
				l.Carried[at].Next, l.Exits[i].Cond = passed(l.Carried[at].Next), g.Or(test, passed(e.Cond))
				l.findInductions()
				return
			}
		}
	}
}

func (l *Loop) exitsUse(phi *expr.Node) bool {
	uses := expr.DependsOn(phi)
	return slices.ContainsFunc(l.Exits, func(e ifconvert.Exit) bool { return uses(e.Cond) })
}

// assume limits the count to the iterations for which cond is known to hold.
func (l *Loop) assume(cond *expr.Node) bool {
	var bounds []*expr.Node
	for _, part := range l.Graph.Conjuncts(cond) {
		bound, ok := ifconvert.BoundFirstTrue(l.Graph, l.Graph.Not(part), 0, false)
		if !ok || bound.Iteration.Is(0) {
			return false
		}
		bounds = append(bounds, bound.Iteration)
	}
	l.limits = append(l.limits, bounds...)
	return true
}

// assumedValue is a value that a node has for as long as a condition holds.
type assumedValue struct{ node, value, while *expr.Node }

// listAssumedValues lists the usual value of each node that may keep a step from being fixed:
// the size of a chunk is whole, and a range has not reached its end.
func (l *Loop) listAssumedValues(c expr.Carried) []assumedValue {
	g := l.Graph
	all := []assumedValue{{c.Phi, c.Phi, g.True()}}
	expr.Walk(func(n *expr.Node) bool {
		switch {
		case n.IsInvariant():
			return false
		case n.Op == expr.UMin || n.Op == expr.SMin:
			for i, size := range n.Args {
				if size.IsInvariant() && n.Op == expr.UMin {
					all = append(all, assumedValue{n, size, g.Not(g.ULt(n.Args[1-i], size))})
				} else if size.IsInvariant() {
					all = append(all, assumedValue{n, size, g.Not(g.SLt(n.Args[1-i], size))})
				}
			}
		case n.Op.IsCompare():
			all = append(all, assumedValue{n, g.True(), n}, assumedValue{n, g.False(), g.Not(n)})
		}
		return n.Op != expr.Load
	}, c.Next)
	return all[:min(len(all), 8)]
}

// replaceInduction takes a value that gains a fixed amount, at least while a guess holds.
func (l *Loop) replaceInduction(c expr.Carried) bool {
	g := l.Graph
	if c.Phi.Type.IsFloat() || c.Phi.Type == expr.Bool {
		return false
	}
	for _, candidate := range l.listAssumedValues(c) {
		step := g.Difference(g.Substitute(c.Next, candidate.node, candidate.value), c.Phi)
		isAssumed := !candidate.while.IsTrue()
		if !step.IsInvariant() || isAssumed && (step.Is(0) || !l.exitsUse(c.Phi)) {
			continue
		}
		linear := g.Induction(c.Init, step, 0)
		assumption := g.Substitute(candidate.while, c.Phi, linear)
		if holds, isKnown := GuessFarFromBound(g, assumption); isKnown && !holds || !l.assume(assumption) {
			continue
		}
		if isAssumed && l.controlsLoad(candidate.node) {
			l.addStartCondition(assumption)
		}
		l.Map(g.Replacer(map[*expr.Node]*expr.Node{candidate.node: candidate.value}))
		l.replacePhi(c.Phi, linear)
		return true
	}
	return false
}

// controlsLoad reports whether the address of some load depends on n, or whether an iteration reaches that load.
func (l *Loop) controlsLoad(n *expr.Node) bool {
	uses := expr.DependsOn(n)
	return slices.ContainsFunc(l.Loads(), func(load *expr.Node) bool {
		return uses(load) || load.Level() == 0 && slices.ContainsFunc(l.Exits[:load.Position().Exits], func(e ifconvert.Exit) bool { return uses(e.Cond) })
	})
}

// replacePointerPhi carries the offset of a pointer that stays within one object.
func (l *Loop) replacePointerPhi(c expr.Carried) bool {
	g := l.Graph
	if c.Phi.Type != expr.Pointer {
		return false
	}
	base, first := g.SplitPointer(c.Init)
	offset := l.NewPhi(expr.I64, 0)
	next, nextOffset := g.SplitPointer(g.Substitute(c.Next, c.Phi, g.Add(base, offset)))
	if next != base {
		return false
	}
	l.Carried = append(l.Carried, expr.Carried{Phi: offset, Init: first, Next: nextOffset})
	l.replacePhi(c.Phi, g.Add(base, offset))
	return true
}

// narrowCarried carries only the low bits of a value that is masked down to them.
func (l *Loop) narrowCarried() {
	g := l.Graph
	for i := 0; i < len(l.Carried); i++ {
		c := l.Carried[i]
		for _, t := range []expr.Type{expr.I8, expr.I16, expr.I32} {
			if !c.Phi.Type.IsInt() || t.Bits >= c.Phi.Type.Bits || !g.Range(c.Next).Fits(expr.ZExt, t.Bits) || !g.Range(c.Init).Fits(expr.ZExt, t.Bits) {
				continue
			}
			if expr.DependsOn(c.Phi)(c.Next) && c.Next.Op != expr.And && c.Next.Op != expr.ZExt {
				break
			}
			narrow := l.addCarried(g.Cast(expr.Trunc, c.Init, t))
			l.Carried[narrow].Next = g.Cast(expr.Trunc, c.Next, t)
			l.replacePhi(c.Phi, g.Cast(expr.ZExt, l.Carried[narrow].Phi, c.Phi.Type))
			i--
			break
		}
	}
}
