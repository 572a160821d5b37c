package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// maxVariableStep is the most elements by which an index may advance, for its loop to run over every position.
// The cost model counts each position as an iteration, and scalar code that takes longer steps is the faster.
const maxVariableStep = 6

// visitEveryPosition frees an index whose step depends on the element that it points to, as in a decoder of UTF-8.
// The new loop has an iteration for each position, which does nothing unless the program stops there:
//
//	for (i = 0; i < n; i += size(s[i]))   =>   for (i = 0; i < n; i++)
//	    body(i);                                   if (skip == 0) { body(i); skip = size(s[i]) - 1; } else skip--;
//
// The loads that give the size run at every position. They cannot fault: the loop stops far enough before its bound that each
// position lies between two at which the program makes them.
//
// A loop with stores is left to a prefilter: they would need a mask in which nearly all lanes are set, which is slow to emulate.
func (l *Loop) visitEveryPosition() {
	if l.Resume == nil || l.Copies != 1 || l.Unrolled != nil || len(l.VectorLoops)+len(l.Stores) > 0 {
		return
	}
	for _, c := range l.Carried {
		if step := l.matchVariableStep(c); step != nil {
			if rewritten := l.newPositionLoop(c, step); rewritten != nil {
				l.Region = rewritten
			}
			return
		}
	}
}

// matchVariableStep returns what c gains, if that is computed from loads at c itself and from no other loop-carried value.
func (l *Loop) matchVariableStep(c expr.Carried) *expr.Node {
	g, usesPhi := l.Graph, expr.DependsOn(c.Phi)
	if c.Phi.Type != expr.I64 && c.Phi.Type != expr.I32 || !slices.ContainsFunc(expr.Find(expr.Load, c.Next), func(n *expr.Node) bool { return usesPhi(n.Address()) }) {
		return nil
	}
	budget := 64
	var getStep func(n *expr.Node) *expr.Node
	getStep = func(n *expr.Node) *expr.Node {
		if budget--; n.Op == expr.Select && budget > 0 {
			return g.Select(n.Args[0], getStep(n.Args[1]), getStep(n.Args[2]))
		}
		if x, offset, ok := n.ByConst(expr.Add); ok {
			return g.Plus(getStep(x), offset)
		}
		return g.Difference(n, c.Phi)
	}
	step := getStep(c.Next)
	if len(expr.Find(expr.Phi, step)) != 1 || len(expr.Find(expr.Iter, step))+len(expr.Find(expr.InnerLoop, l.Roots()...)) > 0 {
		return nil
	}
	return step
}

// newPositionLoop returns nil if the step is too long, or one of its loads could fault at a position that the program skips.
func (l *Loop) newPositionLoop(index expr.Carried, step *expr.Node) *ifconvert.Region {
	g, r, t := l.Graph, l.Copy(), index.Phi.Type
	shift, steps := int64(min(g.TrailingZeros(step), 3)), g.Range(step)
	if steps.Lo>>shift != 1 || steps.Hi>>shift > maxVariableStep {
		return nil
	}
	position := g.Induction(index.Init, g.Const(t, 1<<shift), 0)
	skip := r.NewPhi(expr.I8, 0)
	r.Carried = append(r.Carried, expr.Carried{Phi: skip, Init: g.Zero(expr.I8), Next: skip})
	visitCount := r.NewPhi(expr.I64, 0) // the iterations of the original loop
	isVisited := g.Eq(skip, g.Zero(expr.I8))

	bounds := &boundFolder{g: g, lookahead: steps.Hi >> shift}
	moved := g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		switch {
		case n == index.Phi:
			return position
		case n == g.Iter(0):
			return visitCount
		case n == index.Next && n != g.Add(index.Phi, step):
			return g.Add(position, mapped(step))
		case n.Op.IsCompare():
			return bounds.fold(g.Rebuild(n, mapped))
		}
		return nil
	})
	r.Map(moved)
	firstExit := slices.IndexFunc(r.Exits, func(e ifconvert.Exit) bool { return !e.Cond.IsFalse() })
	widened := (&Loop{Region: r}).newIndexWidener() // only to see which addresses are linear
	isAlwaysLoaded := func(n *expr.Node) bool {
		return n.Predicate().IsTrue() && widened(n.Address()).IsIndexOnly() && g.IsLinear(widened(n.Address())) && (firstExit < 0 || n.Position().Exits <= firstExit)
	}
	isConditional := func(n *expr.Node) bool { return !n.IsInvariant() && !isAlwaysLoaded(n) }
	if len(bounds.assumptions) == 0 || slices.ContainsFunc(expr.Find(expr.Load, moved(step)), isConditional) || len(expr.Find(expr.Call, r.Roots()...)) > 0 {
		return nil
	}
	if slices.ContainsFunc(r.Exits, func(e ifconvert.Exit) bool { return testsTerminator(g, e.Cond, isConditional) }) {
		return nil
	}
	r.Map(g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.Op != expr.Load || !isConditional(n) {
			return nil
		}
		predicated := g.WithArgs(n, n.Args[0], g.And(isVisited, mapped(n.Predicate())), mapped(n.Address()))
		l.Alias.Merge(predicated.Src, n.Src)
		return predicated
	}))
	for i := range r.Exits {
		r.Exits[i].Cond = g.And(isVisited, r.Exits[i].Cond)
	}
	for _, assumption := range bounds.assumptions {
		r.Exits = append(r.Exits, ifconvert.Exit{Cond: g.Not(assumption)})
	}
	r.Carried = slices.DeleteFunc(r.Carried, func(c expr.Carried) bool { return c.Phi == index.Phi || c.Phi == skip })
	for i, c := range r.Carried {
		r.Carried[i].Next = g.Select(isVisited, c.Next, c.Phi)
	}
	size := g.Cast(expr.Trunc, g.ByConst(expr.LShr, moved(step), shift), expr.I8)
	r.Carried = append(r.Carried,
		expr.Carried{Phi: skip, Init: g.Zero(expr.I8), Next: g.Plus(g.Select(isVisited, size, skip), -1)},
		expr.Carried{Phi: visitCount, Init: g.Index(0), Next: g.Add(visitCount, g.Cast(expr.ZExt, isVisited, expr.I64))})
	r.Exit, r.SpeculatesFloats = nil, true
	r.MapBindings(g.Replacer(map[*expr.Node]*expr.Node{
		index.Phi: g.Add(position, g.ByConst(expr.Shl, g.Cast(expr.ZExt, skip, t), shift)), g.Iter(0): visitCount,
	}))
	return r
}

// testsTerminator reports whether one value of the element alone is enough for an exit, as a closing quote is.
// Such a loop often ends soon, which a prefilter serves better.
func testsTerminator(g *expr.Graph, exit *expr.Node, isConditional func(load *expr.Node) bool) bool {
	isEquality := func(n *expr.Node) bool {
		return n.Op == expr.Eq && (n.Args[0].Op == expr.Load || n.Args[1].Op == expr.Load)
	}
	return slices.ContainsFunc(g.Disjuncts(exit), func(cond *expr.Node) bool {
		return slices.ContainsFunc(g.Conjuncts(cond), isEquality) && !slices.ContainsFunc(expr.Find(expr.Load, cond), isConditional)
	})
}

// A boundFolder replaces comparisons of an index, which may have a small amount of data added, with their values far from the bound.
type boundFolder struct {
	g *expr.Graph
	// lookahead is for how many more iterations each value is known to stay.
	lookahead   int64
	assumptions []*expr.Node // all are countable
}

// fold returns a constant for "low + a < high + b" if low approaches high, and else test itself.
func (f *boundFolder) fold(test *expr.Node) *expr.Node {
	g := f.g
	if !test.Op.IsCompare() || test.Op == expr.FCmp || test.Args[0].Type.Bits < 32 {
		return test
	}
	var indices, data [2]*expr.Node
	var steps [2]int64
	for side, arg := range test.Args {
		index, rest := g.Sum(arg).Partition((*expr.Node).IsIndexOnly)
		index.Const, rest.Const = index.Const+rest.Const, 0
		var isLinear bool
		indices[side], data[side] = g.FromSum(index), g.FromSum(rest)
		if steps[side], isLinear = g.ConstStep(indices[side], 0); !isLinear {
			return test
		}
	}
	low := 0
	if steps[1] > steps[0] {
		low = 1
	}
	const maxDistance = 1 << 12
	a, b, speed := g.Range(data[low]), g.Range(data[1-low]), steps[low]-steps[1-low]
	if speed <= 0 || speed > maxDistance || a.Lo < 0 || a.Hi > maxDistance || b.Hi > 0 || b.Lo < -maxDistance {
		return test
	}
	assumptions := []*expr.Node{g.ULt(g.Const(indices[0].Type, a.Hi-b.Lo+speed*f.lookahead), g.Sub(indices[1-low], indices[low]))}
	if test.Op != expr.Eq {
		assumptions = append(assumptions, g.Binary(test.Op, indices[low], indices[1-low]))
	}
	for _, assumption := range assumptions {
		if bound, ok := ifconvert.BoundFirstTrue(g, g.Not(assumption), 0, false); !ok || bound.Iteration.Is(0) {
			return test
		}
	}
	if f.assumptions = append(f.assumptions, assumptions...); test.Op != expr.Eq && low == 0 {
		return g.True()
	}
	return g.False()
}
