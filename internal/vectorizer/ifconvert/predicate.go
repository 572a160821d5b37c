package ifconvert

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// succs returns where b goes, if every inner loop takes its scalar form.
func (s *LoopScope) succs(b *ir.Block) []*ir.Block {
	if merge := s.Bypassed[b.Term]; merge != nil {
		return []*ir.Block{merge}
	}
	return cfg.Succs(b)
}

// preds is the reverse of succs, without back edges, for a block whose predecessors are converted.
func (s *LoopScope) preds(b *ir.Block) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(s.CFG.Preds(b)), func(pred *ir.Block) bool {
		return s.skipped[pred] || s.CFG.Dominates(b, pred) || s.Bypassed[pred.Term] != nil && s.Bypassed[pred.Term] != b
	})
}

// dominator is b's immediate dominator, with an inner loop standing as its header.
func (s *LoopScope) dominator(b *ir.Block) *ir.Block {
	return s.getRepresentative(s.CFG.Idom(b))
}

func (s *LoopScope) getRepresentative(b *ir.Block) *ir.Block {
	if inner := s.findInnerLoop(b); inner != nil {
		return inner.Loop.Header
	}
	return b
}

// getPredicate returns the condition under which b runs, given that its dominator top does.
func (s *LoopScope) getPredicate(b, top *ir.Block) *expr.Node {
	if b == top {
		return s.Graph.True()
	}
	return s.Graph.And(s.getPredicate(s.dominator(b), top), s.conditions[b])
}

// convertCondition finds when b runs, given that its dominator does.
func (s *LoopScope) convertCondition(b *ir.Block) error {
	if b == s.Loop.Header {
		return nil
	}
	top, cond := s.dominator(b), s.Graph.False()
	for _, pred := range s.preds(b) {
		if pred != s.Loop.Header && s.conditions[s.getRepresentative(pred)] == nil {
			return remark.Reject("ControlFlow", "its body has a cycle with more than one entry")
		}
		cond = s.Graph.Or(cond, s.getEdgePredicate(pred, b, top))
	}
	if s.alwaysReaches(top, b, map[*ir.Block]bool{}) {
		cond = s.Graph.True()
	}
	s.conditions[b] = cond
	return nil
}

// alwaysReaches reports whether each path on from a block passes goal before the
// iteration ends, leaving aside the exits that predicates do not mention.
func (s *LoopScope) alwaysReaches(from, goal *ir.Block, seen map[*ir.Block]bool) bool {
	for _, next := range s.succs(from) {
		switch {
		case next == goal || seen[next] || s.isUnpredicatedExit(next):
		case next == s.Loop.Header || next == s.end || !s.Loop.Contains(next):
			return false
		default:
			if seen[next] = true; !s.alwaysReaches(next, goal, seen) {
				return false
			}
		}
	}
	return true
}

// isUnpredicatedExit reports whether an edge to b is an exit that the vector code never
// takes: it stops short and lets the original loop take it. An inner loop does
// take its own exits, unless they end the program.
func (s *LoopScope) isUnpredicatedExit(b *ir.Block) bool {
	return !s.Loop.Contains(b) && (s.depth == 0 || endsProgram(b))
}

// endsProgram reports whether b leads straight to a panic, a throw or an abort.
func endsProgram(b *ir.Block) bool {
	for range 4 {
		switch b.Term.(type) {
		case *ir.TermUnreachable:
			return true
		case *ir.TermBr, *ir.TermInvoke:
			b = cfg.Succs(b)[0]
		}
	}
	return false
}

// getEdgePredicate returns when control takes the edge from pred to b, given that top runs.
func (s *LoopScope) getEdgePredicate(pred, b, top *ir.Block) *expr.Node {
	return s.Graph.And(s.getPredicate(s.getRepresentative(pred), top), s.getBranchCondition(pred, b))
}

// getBranchCondition returns when control goes from pred to b, given that pred, or the
// inner loop that holds it, runs.
func (s *LoopScope) getBranchCondition(pred, b *ir.Block) *expr.Node {
	g := s.Graph
	if inner := s.findInnerLoop(pred); inner != nil {
		taken := inner.getEdgePredicate(pred, b, inner.Loop.Header)
		if taken == inner.exitCondition {
			return g.True()
		}
		return inner.getLiveOut(taken)
	}
	switch term := pred.Term.(type) {
	case *ir.TermCondBr:
		onTrue, onFalse := cfg.Succs(pred)[0], cfg.Succs(pred)[1]
		switch {
		case onTrue == onFalse, s.Bypassed[term] != nil, !s.isUnpredicatedExit(b) && (s.isUnpredicatedExit(onTrue) || s.isUnpredicatedExit(onFalse)):
		case b == onTrue:
			return s.Value(term.Cond)
		default:
			return g.Not(s.Value(term.Cond))
		}
	case *ir.TermSwitch:
		// The default is taken when no case that goes elsewhere matches.
		isDefault, matches := term.TargetDefault == b, g.False()
		for _, c := range term.Cases {
			if (c.Target == b) != isDefault {
				matches = g.Or(matches, g.Eq(s.Value(term.X), s.Value(c.X)))
			}
		}
		if isDefault {
			return g.Not(matches)
		}
		return matches
	}
	return g.True()
}

// convertPhi turns a phi into selects. Edges with one value make one arm, and the
// value with the most edges, or else the longest condition, needs no test.
func (s *LoopScope) convertPhi(b *ir.Block, phi *ir.InstPhi) *expr.Node {
	type arm struct {
		value, cond *expr.Node
		edges       int
	}
	var arms []*arm
	preds := s.preds(b)
	for _, pred := range s.Loop.Blocks {
		if !slices.Contains(preds, pred) {
			continue
		}
		v := s.Value(cfg.Incoming(phi, pred))
		i := slices.IndexFunc(arms, func(a *arm) bool { return a.value == v })
		if i < 0 {
			i, arms = len(arms), append(arms, &arm{value: v, cond: s.Graph.False()})
		}
		arms[i].cond = s.Graph.Or(arms[i].cond, s.getEdgePredicate(pred, b, s.dominator(b)))
		arms[i].edges++
	}
	parts := func(a *arm) int { return len(s.Graph.Conjuncts(a.cond)) }
	slices.SortStableFunc(arms, func(x, y *arm) int { return cmp.Or(x.edges-y.edges, parts(x)-parts(y)) })
	// In a chain of else-ifs, an arm need not repeat that the earlier tests failed.
	failed := s.Graph.True()
	for _, a := range arms {
		a.cond = s.Graph.All(slices.DeleteFunc(s.Graph.Conjuncts(a.cond), func(part *expr.Node) bool { return s.Graph.Implies(failed, part) })...)
		failed = s.Graph.And(failed, s.Graph.Not(a.cond))
	}
	result := arms[len(arms)-1].value
	for _, a := range slices.Backward(arms[:len(arms)-1]) {
		result = s.Graph.Select(a.cond, a.value, result)
	}
	return result
}

func (s *LoopScope) convertExits(b *ir.Block, predicate *expr.Node) {
	succs := cfg.Succs(b)
	for i, next := range succs {
		_, impossible := next.Term.(*ir.TermUnreachable)
		if s.Loop.Contains(next) || slices.Index(succs, next) < i || impossible && len(next.Insts) == 0 {
			continue
		}
		s.addExit(Exit{Cond: s.Graph.And(predicate, s.getBranchCondition(b, next)), IsAtLatch: b == s.Latch, IsCold: endsProgram(next)})
	}
}

func (s *LoopScope) addExit(e Exit) {
	switch {
	case s.depth == 0:
		s.Body.Exits = append(s.Body.Exits, e)
	case e.IsCold:
		s.panics = append(s.panics, e.Cond)
	default:
		s.exitCondition = s.Graph.Or(s.exitCondition, e.Cond)
	}
}
