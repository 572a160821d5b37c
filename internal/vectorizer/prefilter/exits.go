package prefilter

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// weakenExits replaces each exit with a cheaper one that is taken at least as often, and drops those that an earlier one implies.
func weakenExits(body *ifconvert.Body) {
	g := body.Graph
	var earlier []*expr.Node
	for i, e := range body.Exits {
		weakened := g.False()
		for _, cond := range listAlternatives(g, e.Cond) {
			if cond = weakenConjunction(g, cond); !slices.ContainsFunc(earlier, func(other *expr.Node) bool { return g.Implies(cond, other) }) {
				weakened, earlier = g.Or(weakened, cond), append(earlier, cond)
			}
		}
		body.Exits[i].Cond = weakened
	}
}

// listAlternatives returns the disjuncts of cond. It splits a test of the index at which an inner loop has ended, as in
// "(c ? 1 : 0) == length", which would need lanes as wide as the index.
func listAlternatives(g *expr.Graph, cond *expr.Node) (alternatives []*expr.Node) {
	for _, part := range g.Disjuncts(cond) {
		var choice *expr.Node
		expr.Walk(func(n *expr.Node) bool {
			isExtension := n.Op.IsExtension() && n.Args[0].Type == expr.Bool
			if choice == nil && !n.IsIndexOnly() && n.Type != expr.Bool && (isExtension || n.Op == expr.Select && n.Args[1].IsIndexOnly() && n.Args[2].IsIndexOnly()) {
				choice = n
			}
			return n.Op != expr.Load
		}, part)
		if choice == nil {
			alternatives = append(alternatives, part)
			continue
		}
		test := choice.Args[0]
		for _, side := range [][2]*expr.Node{{test, g.True()}, {g.Not(test), g.False()}} {
			chosen := g.WithArgs(choice, append([]*expr.Node{side[1]}, choice.Args[1:]...)...)
			alternatives = append(alternatives, g.And(side[0], g.Substitute(part, choice, chosen)))
		}
	}
	return alternatives
}

// weakenConjunction keeps only a conjunct that needs no data, if the others would seldom prevent the exit or it holds only near a bound.
func weakenConjunction(g *expr.Graph, cond *expr.Node) *expr.Node {
	var invariant, selective []*expr.Node
	parts := slices.DeleteFunc(g.Conjuncts(cond), func(part *expr.Node) bool {
		holds, isKnown := canonicalize.GuessFarFromBound(g, part)
		return isKnown && holds && part != cond
	})
	for _, part := range parts {
		test, isNegated := part.Negated()
		switch _, isBound := canonicalize.GuessFarFromBound(g, part); {
		case isBound:
			return part
		case part.IsInvariant():
			invariant = append(invariant, part)
		case !isNegated || test.Op != expr.Eq:
			selective = append(selective, part)
		}
	}
	if len(selective) == 0 && slices.ContainsFunc(invariant, func(part *expr.Node) bool { return part.Op == expr.Eq }) {
		return g.All(invariant...)
	}
	return g.All(parts...)
}

// hoistPatternLoads moves before the search each load from a fixed address that the program makes only after a partial
// match, as of word[1]. It cannot fault if it shares an aligned block of boundaryBytes with an element that the program
// does read, which becomes a precondition. The returned instructions hide its pointer, since it may lie past its object.
func hoistPatternLoads(p *fastPath, r *ifconvert.Region, boundaryBytes int64) (setup []ir.Instruction) {
	const maxDistance = 8
	g := r.Graph
	if len(r.Stores) > 0 || boundaryBytes == 0 {
		return nil
	}
	anchors, hoisted := listAnchors(p, r.Body), map[*expr.Node]*expr.Node{}
	for _, n := range r.Loads() {
		base, offset := g.SplitPointer(n.Address())
		if !n.Address().IsInvariant() || n.Predicate().IsInvariant() || base.Op != expr.LiveIn || p.Func.Module.Global(base.Value) != nil && offset.Op == expr.Const {
			continue
		}
		for _, anchor := range anchors {
			if distance, ok := g.Difference(n.Address(), anchor.address).Int(); ok && max(distance, -distance) <= maxDistance {
				first, last := g.Plus(anchor.address, min(distance, 0)), g.Plus(anchor.address, max(distance+n.Type.Bytes()-1, 0))
				isSameBlock := g.ByConst(expr.ULt, g.Binary(expr.Xor, g.AsInt(first), g.AsInt(last)), boundaryBytes)
				hidden := p.Func.Asm("", "=r,0", false, llfile.Ptr, base.Value)
				hoisted[n] = g.Load(n.Type, expr.Preheader, g.And(anchor.isRead, isSameBlock), g.Add(g.LiveIn(expr.Pointer, hidden), offset), expr.Position{}, n.Src)
				r.Preconditions, setup = append(r.Preconditions, anchor.isRead, isSameBlock), append(setup, hidden)
				break
			}
		}
	}
	r.Map(g.Replacer(hoisted))
	return setup
}

// An anchor is a fixed address that is readable when the search starts, if the invariant isRead holds.
type anchor struct{ address, isRead *expr.Node }

// listAnchors finds what the first iteration is sure to read, and what was read before a loop that frees nothing.
func listAnchors(p *fastPath, body *ifconvert.Body) (anchors []anchor) {
	g := body.Graph
	for _, n := range body.Loads() {
		isRead := n.Predicate()
		for _, e := range body.Exits[:n.Position().Exits] {
			isRead = g.And(isRead, g.Not(g.At(e.Cond, 0, g.Index(0))))
		}
		if n.Address().IsInvariant() && isRead.IsInvariant() {
			anchors = append(anchors, anchor{n.Address(), isRead})
		}
	}
	entries := p.CFG.ListEntries(p.loop)
	mayFree := func(inst ir.Instruction) bool {
		_, isStore := inst.(*ir.InstStore)
		return !isStore && !p.IsIgnorable(inst) && p.Func.Effects(inst).Writes
	}
	if len(entries) == 1 && !slices.ContainsFunc(p.loop.Blocks, func(b *ir.Block) bool { return p.Func.Effects(b.Term).Writes || slices.ContainsFunc(b.Insts, mayFree) }) {
		for _, location := range p.FindDereferenceable(entries[0]) {
			anchors = append(anchors, anchor{location.Address, g.True()})
		}
	}
	return anchors
}
