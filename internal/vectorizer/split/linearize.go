package split

import (
	"cmp"
	"maps"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A linearizer rewrites the nodes of the loop as they are within a segment, and collects the constraints under which that is exact.
type linearizer struct {
	*Plan
	constraints
	phis map[*expr.Node]*expr.Node // the carried values that are affine within a segment
	// mappings has one for each loop, since the loops of one depth share their Iter.
	mappings map[*ifconvert.LoopScope]expr.Mapping
	results  map[scopedNode]*expr.Node
	// exitTests are the comparisons that stay, for the vectorizer to count.
	exitTests map[*expr.Node]bool
	// predicates are those of all loads and stores.
	predicates []*expr.Node
}

type scopedNode struct {
	scope *ifconvert.LoopScope
	node  *expr.Node
}

func newLinearizer(p *Plan, phis map[*expr.Node]*expr.Node) *linearizer {
	return &linearizer{
		Plan: p, g: p.Graph, scope: p.Scope, phis: phis,
		mappings: map[*ifconvert.LoopScope]expr.Mapping{}, results: map[scopedNode]*expr.Node{}, exitTests: map[*expr.Node]bool{},
	}
}

// linearize rewrites a node of the loop with the scope s.
func (l *linearizer) linearize(s *ifconvert.LoopScope, n *expr.Node) *expr.Node {
	if l.scope = s; l.mappings[s] == nil {
		l.mappings[s] = l.g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
			result := l.rewrite(n, mapped)
			l.results[scopedNode{s, n}] = result
			return result
		})
	}
	return l.mappings[s](n)
}

func (l *linearizer) rewrite(n *expr.Node, mapped expr.Mapping) *expr.Node {
	g := l.g
	switch {
	case l.phis[n] != nil:
		return l.phis[n]
	case n == g.Iter(0):
		return g.Add(l.Done, n)
	case n.IsInvariant() || n.Op.IsLeaf() || n.Op == expr.Load || n.Op == expr.Call || n.Op == expr.LiveOut:
		return n
	case n.Op == expr.Select:
		if arm := l.chooseArm(n, mapped); arm != nil {
			return arm
		}
	}
	rebuilt := g.Rebuild(n, mapped)
	if !rebuilt.IsIndexOnly() || rebuilt.IsInvariant() || l.exitTests[n] {
		return rebuilt
	}
	features := l.Features
	piece := l.choosePiece(rebuilt, n)
	if !rebuilt.VariesIn(0) && piece != nil {
		// A piece of an inner loop alone, as a clamped row is, holds for all segments or for none. It is no reason to split.
		l.Features, l.MayFail = features, l.MayFail || !rebuilt.Op.IsExtension()
	}
	return cmp.Or(piece, rebuilt)
}

// linearizeBody rewrites the addresses, the predicates and the operands of exit tests, and records the instructions that change.
func (l *linearizer) linearizeBody() {
	g, root := l.g, l.Scope
	var scopes []*ifconvert.LoopScope
	var roots []scopedNode
	l.forEachInstruction(func(s *ifconvert.LoopScope, inst ir.Instruction) {
		if !slices.Contains(scopes, s) {
			scopes = append(scopes, s)
			for _, store := range s.Body.Stores {
				l.predicates, roots = append(l.predicates, store.Predicate), append(roots, scopedNode{s, store.Predicate})
			}
		}
		switch inst := inst.(type) {
		case *ir.InstStore:
			roots = append(roots, scopedNode{s, s.Value(inst.Dst)})
		case *ir.InstLoad:
			if n := s.GetNode(inst); n.Op == expr.Load {
				l.predicates, roots = append(l.predicates, n.Predicate()), append(roots, scopedNode{s, n.Predicate()})
			}
			roots = append(roots, scopedNode{s, s.Value(inst.Src)})
		}
	})
	for _, r := range roots {
		l.linearize(r.scope, r.node)
	}
	for _, e := range root.Body.Exits {
		for _, cond := range g.Disjuncts(e.Cond) {
			for _, part := range g.Conjuncts(cond) {
				if test, _ := part.Negated(); test.Op.IsCompare() && e.IsCold {
					l.exitTests[test] = true
					l.linearize(root, test)
				}
			}
		}
	}
	l.forEachInstruction(l.recordReplacement)
}

// recordReplacement gives an instruction the node that linearize has made of it, if that needs no data.
func (l *linearizer) recordReplacement(s *ifconvert.LoopScope, inst ir.Instruction) {
	n := s.GetNode(inst)
	if n == nil || n.IsInvariant() {
		return
	}
	test, isNegated := n.Negated()
	result := l.results[scopedNode{s, test}]
	if result == nil {
		result = l.phis[test]
	}
	if result == nil || !result.IsIndexOnly() {
		return
	}
	if isNegated {
		result = l.g.Not(result)
	}
	l.Replacements[inst] = result
}

// linearizeCarried makes inductions of the carried values that index memory: those that lag behind
// an index, and those that advance by a constant until they wrap.
func (l *linearizer) linearizeCarried() {
	g, s := l.g, l.Scope
	var addresses []*expr.Node
	l.forEachInstruction(func(s *ifconvert.LoopScope, inst ir.Instruction) {
		switch inst := inst.(type) {
		case *ir.InstLoad:
			addresses = append(addresses, s.Value(inst.Src))
		case *ir.InstStore:
			addresses = append(addresses, s.Value(inst.Dst))
		}
	})
	indices := expr.Find(expr.Phi, addresses...)
	// One index may lag behind another, which must be rewritten first.
	for count := -1; count != len(l.phis); {
		count = len(l.phis)
		for _, phi := range cfg.Phis(s.Loop.Header) {
			if n := s.Value(phi); l.phis[n] == nil && slices.Contains(indices, n) && !n.Type.IsFloat() && n.Type != expr.Bool {
				l.linearizePhi(phi, n, s.Value(cfg.Incoming(phi, s.Latch)), newPlaceholder(g, n.Type))
			}
		}
	}
}

// linearizePhi proves by induction that the node n of a phi, which is state at the segment's start, is affine.
func (l *linearizer) linearizePhi(phi *ir.InstPhi, n, next, state *expr.Node) {
	g, features := l.g, l.Features
	proof := newLinearizer(l.Plan, maps.Clone(l.phis))
	wraps := expr.DependsOn(n)(next)
	if wraps {
		proof.phis[n] = g.Induction(state, g.Const(expr.Int(n.Type.Bits), guessStep(g, n, next)), 0)
	}
	affineNext := proof.linearize(l.Scope, next)
	l.Features = features
	step, isAffine := g.ConstStep(affineNext, 0)
	if !isAffine || !affineNext.IsIndexOnly() || step == 0 {
		return
	}
	affine := g.Plus(affineNext, -step)
	if wraps {
		if !g.Difference(affine, proof.phis[n]).IsInvariant() {
			return
		}
		proof.require(g.Eq(g.At(affine, 0, g.Index(0)), state))
		affine = proof.phis[n]
		l.addFeature("wrap-around index")
		l.MayFail = true
	} else {
		l.require(g.Eq(g.At(affine, 0, g.Index(0)), state))
		l.addFeature("lagging index")
	}
	// The last iteration of a segment may wrap, since the original instructions compute its next value.
	l.bounds = append(l.bounds, g.Plus(proof.getLength(g.Index(MaxTripCount)), 1))
	l.phis[n], l.State[phi] = affine, state
}

// guessStep returns a constant that next adds to the phi n, or 0.
func guessStep(g *expr.Graph, n, next *expr.Node) (step int64) {
	expr.Walk(func(x *expr.Node) bool {
		if x.Type == n.Type && step == 0 {
			if c, ok := g.Difference(x, n).Int(); ok {
				step = c
			}
		}
		return step == 0 && x.Op != expr.Load
	}, next)
	return cmp.Or(step, g.Sum(g.AsInt(next)).Const)
}
