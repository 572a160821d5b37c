package reroll

import (
	"cmp"
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A body may itself be several copies of a smaller one, with no remainder loop to
// show what that is: LLVM has unrolled a constant count or a short inner loop, or
// the author has. This file guesses the first copy and proves the guess.

// maxCopies bounds the copies that are looked for.
const maxCopies = 32

// rerollCopies makes each copy in the region's body an iteration of its own, if it can.
func (l *reroller) rerollCopies(r *ifconvert.Region) {
	var sizes []int64
	for _, n := range r.Loads() {
		sizes = append(sizes, getAbsoluteStep(l.Graph, n.Address())/n.Type.Bytes())
	}
	for _, s := range r.Stores {
		sizes = append(sizes, getAbsoluteStep(l.Graph, s.Address)/s.Value.Type.Bytes())
	}
	if len(sizes) == 0 {
		return
	}
	for copies := min(slices.Min(sizes), maxCopies, int64(len(sizes))); copies >= 2; copies-- {
		if slices.Min(sizes)%copies != 0 {
			continue
		}
		first := l.guessFirstCopy(r.Body, int(copies))
		if first != nil && areEquivalent(l.unroll(r.Body, l.Graph.Index(0), 1), l.unroll(first, l.Graph.Index(0), int(copies)), l.MayReassociate) && l.scaleExits(r, first, copies) {
			l.mergeCopyAccesses(r.Body, first)
			r.Body, r.UnrollFactor, r.Copies = first, r.UnrollFactor*int(copies), copies
			r.MapBindings(l.Graph.Replacer(map[*expr.Node]*expr.Node{l.Graph.Iter(0): l.Graph.ByConst(expr.UDiv, l.Graph.Iter(0), copies)}))
			return
		}
	}
}

// mergeCopyAccesses makes each access of the first copy answer for the later copies'
// accesses to its array. They may be to other fields, with other types.
func (l *reroller) mergeCopyAccesses(whole, first *ifconvert.Body) {
	sameBase := func(a, b *expr.Node) bool {
		p, _ := l.Graph.SplitPointer(a)
		q, _ := l.Graph.SplitPointer(b)
		return p == q || !p.IsInvariant() || !q.IsInvariant()
	}
	for _, kept := range first.Stores {
		for _, s := range whole.Stores {
			if sameBase(kept.Address, s.Address) {
				l.Alias.Merge(kept.Src, s.Src)
			}
		}
	}
	loads := whole.Loads()
	for _, kept := range first.Loads() {
		for _, n := range loads {
			if sameBase(kept.Address(), n.Address()) {
				l.Alias.Merge(kept.Src, n.Src)
			}
		}
	}
}

// guessFirstCopy guesses the body of which b is this many copies. The exits that
// depend on the iteration alone stay as they are.
func (l *reroller) guessFirstCopy(b *ifconvert.Body, copies int) *ifconvert.Body {
	g, first := l.Graph, b.Clone()
	var tests []int
	for i, e := range b.Exits {
		if e.IsFallback {
			return nil
		}
		if !e.Cond.IsIndexOnly() {
			tests = append(tests, i)
		}
	}
	// After an exit is taken, the original loop starts its iteration again, so no copy may have had an effect.
	if len(b.Stores)%copies != 0 || len(tests)%copies != 0 || len(tests) > 0 && len(b.Stores)+len(b.Carried) > 0 {
		return nil
	}
	first.Stores = first.Stores[:len(b.Stores)/copies]
	for _, i := range tests[len(tests)/copies:] {
		first.Exits[i].Cond = g.False()
	}
	for i, c := range b.Carried {
		uses := expr.DependsOn(c.Phi)
		links := slices.DeleteFunc(expr.Find(c.Next.Op, c.Next), func(n *expr.Node) bool { return !uses(n) || n.Type != c.Next.Type || n.Name != c.Next.Name })
		if len(links) > 0 && len(links)%copies == 0 {
			first.Carried[i].Next = links[len(links)/copies-1]
		} else if first.Carried[i].Next = l.guessFirstAddends(c, copies); first.Carried[i].Next == nil {
			return nil
		}
	}
	divisible := true
	slower := g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		step, ok := g.ConstStep(n, 0)
		if !ok || !n.IsIndexOnly() || step == 0 {
			return nil
		}
		divisible = divisible && step%int64(copies) == 0
		return g.Add(g.At(n, 0, g.Index(0)), g.ByConst(expr.Mul, g.Cast(expr.Trunc, g.Iter(0), expr.Int(n.Type.Bits)), step/int64(copies)))
	})
	counted := slices.Clone(first.Exits)
	for i, e := range counted {
		if e.Cond.IsIndexOnly() {
			first.Exits[i].Cond = g.False()
		}
	}
	first.Map(slower)
	for i, e := range counted {
		if e.Cond.IsIndexOnly() {
			first.Exits[i] = e
		}
	}
	outlives := func(n *expr.Node) bool { return n.Position().Stores > len(first.Stores) }
	if !divisible || slices.ContainsFunc(first.Loads(), outlives) {
		return nil
	}
	return first
}

// guessFirstAddends guesses the first copy's share of a sum whose copies are added up
// among themselves first, as in std::reduce. It returns nil for anything else.
func (l *reroller) guessFirstAddends(c expr.Carried, copies int) *expr.Node {
	g := l.Graph
	addends := slices.DeleteFunc(g.Addends(c.Next), func(n *expr.Node) bool { return n == c.Phi })
	if len(addends) == 0 || len(addends)%copies != 0 || slices.ContainsFunc(addends, expr.DependsOn(c.Phi)) {
		return nil
	}
	// getDistance grows with the distance that the addend's loads have come.
	getDistance := func(addend *expr.Node) (distance int64) {
		for _, n := range expr.Find(expr.Load, addend) {
			step, _ := g.ConstStep(n.Address(), 0)
			distance += g.Sum(g.AsInt(n.Address())).Const * int64(cmp.Compare(step, 0))
		}
		return distance
	}
	slices.SortStableFunc(addends, func(a, b *expr.Node) int { return cmp.Compare(getDistance(a), getDistance(b)) })
	next, add := c.Phi, expr.Add
	if next.Type.IsFloat() {
		add = expr.FAdd
	}
	for _, addend := range addends[:len(addends)/copies] {
		next = g.Binary(add, next, addend)
	}
	return next
}

// scaleExits restates the counted exits in copies.
func (l *reroller) scaleExits(r *ifconvert.Region, first *ifconvert.Body, copies int64) bool {
	g, walks := l.Graph, r.AccessesNewAddresses(0)
	if r.MayBeEmpty && !walks {
		return false // its last iteration may be number -1
	}
	for i, e := range first.Exits {
		if !e.Cond.IsIndexOnly() || e.Cond.IsFalse() {
			continue
		}
		bound, ok := ifconvert.BoundFirstTrue(g, e.Cond, 0, walks && len(r.Exits) == 1)
		if !ok {
			return false
		}
		iterations := bound.Iteration
		if !walks || len(r.Exits) > 1 {
			iterations = g.ByConst(expr.UMin, iterations, expr.MaxIterations/maxCopies-1)
		}
		if e.IsAtLatch && bound.IsExact && r.Exit != nil {
			first.Exits[i].Cond = g.Eq(g.Plus(g.Iter(0), 1), g.ByConst(expr.Mul, g.Plus(iterations, 1), copies))
		} else {
			first.Exits[i] = ifconvert.Exit{Cond: g.Eq(g.Iter(0), g.ByConst(expr.Mul, iterations, copies))}
		}
	}
	return true
}
