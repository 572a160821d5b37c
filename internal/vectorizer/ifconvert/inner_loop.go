package ifconvert

import (
	"cmp"
	"maps"
	"slices"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// convertInnerLoop if-converts a child loop as one node, which every lane runs in step.
func (s *LoopScope) convertInnerLoop(loop *cfg.Loop) error {
	for _, b := range loop.Blocks {
		for _, next := range cfg.Succs(b) {
			if !loop.Contains(next) && !endsProgram(next) && (next == s.Loop.Header || !s.Loop.Contains(next)) {
				return remark.Reject("InnerExit", "an inner loop jumps out of it")
			}
		}
	}
	if err := s.convertCondition(loop.Header); err != nil {
		return err
	}
	predicate := s.getPredicate(loop.Header, s.Loop.Header)
	inner, err := s.Convert(loop, s)
	if err != nil {
		return err
	}
	if s.inner[loop] = inner; s.unrollsInnerLoops {
		return s.unrollInnerLoop(inner, predicate)
	}
	if inner.exitCondition.IsFalse() {
		return remark.Reject("InnerExit", "an inner loop never ends")
	}
	if bound, ok := BoundFirstTrue(s.Graph, inner.exitCondition, inner.depth, inner.Body.AccessesNewAddresses(inner.depth) && len(inner.panics) == 0); ok && bound.IsExact {
		inner.last = bound.Iteration
	}
	if err := s.hoistPanics(inner, predicate); err != nil {
		return err
	}
	if s.sweeps != nil {
		return s.addSweep(inner, predicate)
	}
	return s.finishInnerLoop(inner, predicate)
}

// getLiveOut returns what n, a node of this inner loop, was in the last iteration.
func (s *LoopScope) getLiveOut(n *expr.Node) *expr.Node {
	if s.unrollsInnerLoops {
		return s.final(n)
	}
	if n.IsIndexOnly() && s.last != nil {
		return s.Graph.At(n, s.depth, s.last)
	}
	if s.sweep != nil {
		return s.getSweepResult(n)
	}
	return s.Graph.LiveOut(s.node, s.final(n))
}

// hoistPanics tests an inner loop's bounds checks before it starts. The test may
// fail when no check would, which only hands the rest to the original loop.
func (s *LoopScope) hoistPanics(inner *LoopScope, predicate *expr.Node) error {
	g := s.Graph
	for _, cond := range inner.panics {
		var fails *expr.Node
		for _, part := range g.Conjuncts(cond) {
			if inner.last != nil && part.IsIndexOnly() && !g.Implies(g.Not(inner.exitCondition), part) {
				fails = getHoldsByIteration(g, part, inner.depth, inner.last)
			}
		}
		if fails == nil {
			return remark.Reject("InnerExit", "an inner loop may call a function that does not return, at an element that cannot be computed before the loop")
		}
		s.addExit(Exit{Cond: g.And(predicate, fails), IsCold: true})
	}
	return nil
}

// getHoldsByIteration returns a condition that is true if cond holds in any iteration up to last.
func getHoldsByIteration(g *expr.Graph, cond *expr.Node, depth int, last *expr.Node) *expr.Node {
	if inBounds, ok := cond.Negated(); ok && inBounds.Op == expr.ULt && !inBounds.Args[1].VariesIn(depth) && inBounds.Args[0].Type == expr.I64 {
		if step, ok := g.Step(inBounds.Args[0], depth); ok && step.Op != expr.Const {
			// With all three below 2^31 the index does not wrap, so the last is the greatest.
			first := g.At(inBounds.Args[0], depth, g.Index(0))
			small := g.ULt(g.Or(g.Or(step, last), first), g.Index(1<<31))
			return g.Or(g.Not(small), g.At(cond, depth, last))
		}
	}
	if bound, ok := BoundFirstTrue(g, cond, depth, false); ok {
		return g.Not(g.ULt(last, bound.Iteration))
	}
	return nil
}

// indexWidener returns a mapping that moves the extension of an unsigned 32-bit
// index inside it, and tests before the inner loop that it does not wrap there.
func (s *LoopScope) indexWidener(inner *LoopScope, predicate *expr.Node) expr.Mapping {
	g := s.Graph
	if inner.last == nil {
		return g.Replacer(nil)
	}
	entered := g.All(slices.DeleteFunc(g.Conjuncts(predicate), func(part *expr.Node) bool { return !part.IsInvariant() })...)
	last := g.Select(entered, inner.last, g.Index(0))
	return g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		if !n.VariesIn(inner.depth) {
			return n
		}
		index, ok := g.LowHalf(n)
		if !n.IsIndexOnly() || !ok {
			return nil
		}
		step, ok := g.Step(index, inner.depth)
		if !ok || !step.IsInvariant() || !last.IsInvariant() {
			return nil
		}
		// With the count and the step below 2^31, 64 bits hold every value.
		wide := g.Add(g.Cast(expr.ZExt, g.At(index, inner.depth, g.Index(0)), expr.I64), g.Mul(g.Cast(expr.SExt, step, expr.I64), g.Iter(inner.depth)))
		fits := g.And(g.ULt(last, g.Index(1<<31)), g.ULt(g.At(wide, inner.depth, last), g.Index(1<<32)))
		s.addExit(Exit{Cond: g.Not(fits), IsCold: true})
		return wide
	})
}

// finishInnerLoop completes the inner loop's node. Its stores must all go to one
// address, so that one store after the loop can stand for them.
func (s *LoopScope) finishInnerLoop(inner *LoopScope, predicate *expr.Node) error {
	g, body := s.Graph, inner.Body
	var store Store
	if len(body.Stores) > 0 {
		store = body.Stores[0]
		runsFirst := store.Predicate.IsTrue() || store.Predicate == g.Not(inner.exitCondition) && store.Predicate.IsIndexOnly()
		readsWithout := func(n *expr.Node) bool {
			return n.Address() == store.Address && !g.Implies(n.Predicate(), store.Predicate)
		}
		if slices.ContainsFunc(expr.Find(expr.Load, slices.Collect(maps.Values(inner.values))...), readsWithout) || !runsFirst || store.Address.VariesIn(inner.depth) || slices.ContainsFunc(body.Stores, func(other Store) bool { return other.Address != store.Address }) {
			return remark.Reject("InnerStore", "an inner loop stores to more than one address, or under a condition")
		}
		for _, other := range body.Stores {
			s.Alias.Merge(store.Src, other.Src)
		}
		store.Predicate, store.IsSunk = g.And(predicate, g.At(store.Predicate, inner.depth, g.Index(0))), true
		first := s.Load(store.Value.Type, store.Predicate, store.Address, len(s.Body.Stores), store.Src)
		mapped, err := body.PromoteLocation(inner.depth, store.Address, first)
		if err != nil {
			return err
		}
		inner.final = mapped
	} else {
		hoisted, widened := s.loadHoister(inner, predicate), s.indexWidener(inner, predicate)
		inner.final = func(n *expr.Node) *expr.Node { return widened(hoisted(n)) }
		body.Map(inner.final)
	}
	inner.node = g.InnerLoop(inner.depth, predicate, inner.final(inner.exitCondition), body.Carried)
	if store.IsSunk {
		store.Value = g.LiveOut(inner.node, body.Carried[len(body.Carried)-1].Next)
		s.Body.Stores = append(s.Body.Stores, store)
	}
	return nil
}

// loadHoister returns a mapping that moves out of an inner loop the loads from a
// fixed address that only its exits predicate. If the first iteration does not reach
// such a load, none does.
func (s *LoopScope) loadHoister(inner *LoopScope, predicate *expr.Node) expr.Mapping {
	g := s.Graph
	start := map[*expr.Node]*expr.Node{g.Iter(inner.depth): g.Index(0)}
	for _, c := range inner.Body.Carried {
		start[c.Phi] = c.Init
	}
	within := func(table map[*expr.Node]*expr.Node, rule func(*expr.Node) *expr.Node) expr.Mapping {
		return g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
			if !n.VariesIn(inner.depth) {
				return n
			}
			return cmp.Or(table[n], rule(n))
		})
	}
	atStart := within(start, func(*expr.Node) *expr.Node { return nil })
	exits := g.Disjuncts(inner.exitCondition)
	return within(nil, func(n *expr.Node) *expr.Node {
		if n.Op != expr.Load || n.Level() != inner.depth || n.Address().VariesIn(inner.depth) || atStart(n.Predicate()).VariesIn(inner.depth) {
			return nil
		}
		if slices.ContainsFunc(g.Conjuncts(n.Predicate()), func(part *expr.Node) bool { return !slices.Contains(exits, g.Not(part)) }) {
			return nil
		}
		return s.Load(n.Type, g.And(predicate, atStart(n.Predicate())), n.Address(), len(s.Body.Stores), n.Src)
	})
}
