package slp

import (
	"cmp"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/narrow"
)

// listReductionTerms returns the operands of a tree of one associative operation, or nil.
func (l *lowering) listReductionTerms(root *expr.Node) (terms []*expr.Node) {
	if !root.Op.IsReducible() || !isLaneType(root.Type) {
		return nil
	}
	for todo := slices.Clone(root.Args); len(todo) > 0; todo = todo[1:] {
		if n := todo[0]; n.Op == root.Op && l.useCounts.Get(n) <= 1 && !n.IsInvariant() {
			todo = append(todo, n.Args...)
		} else {
			terms = append(terms, n)
		}
	}
	slices.SortFunc(terms, func(x, y *expr.Node) int { return cmp.Compare(x.ID, y.ID) })
	return terms
}

// newSelectionRewriter turns "if (c) last = k", for rising or falling constants, into a maximum or a minimum, which is a reduction.
func newSelectionRewriter(g *expr.Graph) expr.Mapping {
	const maxDepth = 3
	return g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.IsInvariant() || n.Op == expr.Load {
			return n
		}
		if n.Op != expr.Select || !isLaneType(n.Type) {
			return nil
		}
		// The earlier value is the older arm that is a selection itself.
		var previous *expr.Node
		for _, arm := range n.Args[1:] {
			if arm.Op == expr.Select && (previous == nil || arm.ID < previous.ID) {
				previous = arm
			}
		}
		if previous == nil {
			return nil
		}
		r := g.Range(previous)
		for _, form := range []struct {
			op      expr.Op
			neutral int64
		}{{expr.SMax, r.Lo}, {expr.SMin, r.Hi}} {
			var replace func(n *expr.Node, depth int) *expr.Node
			replace = func(n *expr.Node, depth int) *expr.Node {
				switch c, isConstant := n.Int(); {
				case n == previous:
					return g.Const(n.Type, form.neutral)
				case isConstant && (form.op == expr.SMax && c >= r.Hi || form.op == expr.SMin && c <= r.Lo):
					return n
				case n.Op != expr.Select || depth == 0:
					return nil
				}
				if x, y := replace(n.Args[1], depth-1), replace(n.Args[2], depth-1); x != nil && y != nil {
					return g.Select(n.Args[0], x, y)
				}
				return nil
			}
			if term := replace(n, maxDepth); term != nil {
				return g.Binary(form.op, mapped(previous), term)
			}
		}
		return nil
	})
}

// lowerReduction returns the scalar that combines the terms by op. Terms that are alike are combined in vectors.
func (l *lowering) lowerReduction(op expr.Op, t expr.Type, terms []*expr.Node) *expr.Node {
	const minLanes = 4
	g, total := l.g, l.g.Identity(op, t)
	var order []*expr.Node
	classes := map[*expr.Node][]*expr.Node{} // by their first term
	for _, term := range terms {
		i := slices.IndexFunc(order, func(first *expr.Node) bool { return first.Op == term.Op && first.Name == term.Name })
		if i < 0 {
			i, order = len(order), append(order, term)
		}
		classes[order[i]] = append(classes[order[i]], term)
	}
	for _, first := range order {
		class := slices.DeleteFunc(classes[first], func(term *expr.Node) bool {
			isScalar := len(classes[first]) < minLanes || term.IsInvariant() || l.isolate(term).Op == expr.Insert
			if isScalar {
				total = g.Binary(op, total, l.scalarize(term))
			}
			return isScalar
		})
		if len(class) > 0 {
			total = g.Binary(op, total, l.reduceTerms(op, t, expr.MapAll(class, l.isolate)))
		}
	}
	return total
}

func (l *lowering) reduceTerms(op expr.Op, t expr.Type, terms []*expr.Node) *expr.Node {
	g := l.g
	isSorted := l.sortByWeights(terms)
	reduce := func(lanes []*expr.Node, extension expr.Op) *expr.Node {
		if lanes = expr.MapAll(lanes, l.legalize); !isSorted {
			slices.SortStableFunc(lanes, l.compareShapes)
		}
		return g.Resize(extension, g.Make(expr.Node{Op: expr.Reduce, Type: lanes[0].Type, Aux: int64(op), Args: lanes}), t)
	}
	// bounds holds every partial result.
	var bounds expr.Range
	for _, term := range terms {
		r := g.Range(term)
		if op == expr.Add && r.Magnitude() < 1<<32 {
			r = expr.Range{Lo: bounds.Lo + r.Lo, Hi: bounds.Hi + r.Hi}
		}
		bounds = expr.Range{Lo: min(bounds.Lo, r.Lo), Hi: max(bounds.Hi, r.Hi)}
	}
	if op == expr.Add {
		if lanes := l.matchPartialSums(t, terms); lanes != nil {
			return reduce(lanes, expr.ZExt)
		}
		if t == expr.I64 && bounds.Fits(expr.SExt, 32) { // LLVM has widened the sum of an int
			if lanes := l.matchPartialSums(expr.I32, expr.MapAll(terms, func(term *expr.Node) *expr.Node { return g.Cast(expr.Trunc, term, expr.I32) })); lanes != nil {
				return reduce(lanes, expr.SExt)
			}
		}
	}
	bits, extension := t.Bits, expr.ZExt
	for fewer := t.Bits / 2; fewer >= 8; fewer /= 2 {
		if bounds.Fits(expr.SExt, fewer) {
			bits, extension = fewer, expr.SExt
		} else if bounds.Fits(expr.ZExt, fewer) && !op.IsSigned() {
			bits, extension = fewer, expr.ZExt
		}
	}
	return reduce(expr.MapAll(terms, func(term *expr.Node) *expr.Node { return l.narrower.GetLowBits(term, bits) }), extension)
}

// sortByWeights reports whether each term is a computed value times a loaded weight. If so, it puts them in the order of the weights in memory.
func (l *lowering) sortByWeights(terms []*expr.Node) bool {
	positions := map[*expr.Node]position{}
	for _, term := range terms {
		if term.Op != expr.Mul {
			return false
		}
		isWeight := func(n *expr.Node) bool { return n.Op == expr.Load || n.Op.IsExtension() && n.Args[0].Op == expr.Load }
		i := slices.IndexFunc(term.Args, isWeight)
		if i < 0 || isWeight(term.Args[1-i]) {
			return false
		}
		positions[term] = l.getInfo(term.Args[i]).first
	}
	slices.SortStableFunc(terms, func(x, y *expr.Node) int { return positions[x].compare(positions[y]) })
	return true
}

// matchPartialSums returns lanes that each add up several terms, if one instruction does that for all of them.
func (l *lowering) matchPartialSums(t expr.Type, terms []*expr.Node) []*expr.Node {
	if lanes := l.matchByteProducts(t, terms); lanes != nil {
		return lanes
	}
	g := l.g
	for _, form := range []struct {
		which     irbuild.Instruction
		result    expr.Type
		extension expr.Op
		split     func(term *expr.Node) (a, b *expr.Node, ok bool)
	}{
		{irbuild.AbsDiffSums, expr.I64, expr.ZExt, func(term *expr.Node) (a, b *expr.Node, ok bool) {
			if term.Op == expr.ZExt {
				term = term.Args[0]
			}
			return narrow.MatchAbsoluteDifference(g, term)
		}},
		{irbuild.AbsDiffSums, expr.I64, expr.ZExt, func(term *expr.Node) (a, b *expr.Node, ok bool) { return term, g.Zero(t), t.Bits > 8 }},
		{irbuild.PairProducts, expr.I32, expr.SExt, func(term *expr.Node) (a, b *expr.Node, ok bool) {
			if term.Op != expr.Mul || t != expr.I32 {
				return nil, nil, false
			}
			return term.Args[0], term.Args[1], true
		}},
	} {
		groupSize := instructions[form.which].groupSize
		bits := form.result.Bits / groupSize
		if !l.hasInstruction(form.which) || slices.ContainsFunc(terms, func(term *expr.Node) bool {
			a, b, ok := form.split(term)
			return !ok || !g.Range(a).Fits(form.extension, bits) || !g.Range(b).Fits(form.extension, bits)
		}) {
			continue
		}
		var lanes []*expr.Node
		for group := range slices.Chunk(terms, groupSize) {
			args := slices.Repeat([]*expr.Node{g.Zero(expr.Int(bits))}, 2*groupSize)
			for i, term := range group {
				a, b, _ := form.split(term)
				args[i], args[groupSize+i] = l.narrower.Resize(form.extension, a, bits), l.narrower.Resize(form.extension, b, bits)
			}
			lanes = append(lanes, newInstruction(g, form.which, form.result, args...))
		}
		return lanes
	}
	return nil
}
