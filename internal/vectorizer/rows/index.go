package rows

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// maxIndexCount bounds the rows and the columns, so that no product with a 32-bit step wraps.
const maxIndexCount = 1 << 30

// findInductions replaces the carried values that gain the same in each row, as a pointer that the sweeps advance does.
func (p *Plan) findInductions() {
	g := p.Graph
	for i := 0; i < len(p.Carried); i++ {
		c := p.Carried[i]
		if c.Phi.Type.IsFloat() || c.Phi.Type == expr.Bool || !g.Difference(c.Next, c.Phi).IsInvariant() {
			continue
		}
		mapped := g.Replacer(map[*expr.Node]*expr.Node{c.Phi: g.Induction(c.Init, g.Difference(c.Next, c.Phi), 0)})
		p.Carried, i = slices.Delete(p.Carried, i, i+1), -1
		p.mapNodes(mapped)
		p.MapBindings(mapped)
	}
}

// widenIndices moves each extension of a 32-bit index inside its arithmetic, and checks that the index does not wrap in the group.
func (p *Plan) widenIndices() {
	g := p.Graph
	widenOuter := p.newIndexWidener(g.True(), g.Index(0), nil)
	p.Map(widenOuter)
	for _, s := range p.Sweeps {
		s.mapNodes(p.newIndexWidener(s.Predicate, s.Last, widenOuter))
	}
}

// newIndexWidener returns the mapping for the addresses of a sweep with this predicate and last iteration. widenOuter is nil for the outer body.
func (p *Plan) newIndexWidener(predicate, last *expr.Node, widenOuter expr.Mapping) expr.Mapping {
	g := p.Graph
	var addresses expr.NodeSet
	for _, n := range expr.Find(expr.Load, p.listRoots()...) {
		expr.Walk(addresses.Add, n.Address())
	}
	for _, s := range p.Stores {
		expr.Walk(addresses.Add, s.Address)
	}
	for _, sweep := range p.Sweeps {
		for _, s := range sweep.Stores {
			expr.Walk(addresses.Add, s.Address)
		}
	}
	return g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		switch {
		case n.IsInvariant() || widenOuter == nil && n.Level() > 0:
			return n
		case widenOuter != nil && n.Level() == 0 && !n.IsIndexOnly():
			return widenOuter(n) // a load of the outer body must stay one node
		case !n.IsIndexOnly() || n.Type != expr.I64 || !addresses.Has(n):
			return nil
		}
		least := int64(0)
		if n.Op == expr.SExt && n.Args[0].Type == expr.I32 {
			least = expr.I32.Min()
		} else if _, ok := g.LowHalf(n); !ok {
			return nil
		}
		wide, fits := p.widenIndex(mapped(n.Args[0]), least, last)
		if wide != nil {
			p.HasRows = g.And(p.HasRows, g.Or(g.Not(predicate), fits))
		}
		return wide
	})
}

// widenIndex returns a 64-bit value, affine in the column, with the low 32 bits of index, and when that stays from least to least + 2^32. Both may be nil.
func (p *Plan) widenIndex(index *expr.Node, least int64, last *expr.Node) (wide, fits *expr.Node) {
	g, extension := p.Graph, expr.ZExt
	if least < 0 {
		extension = expr.SExt
	}
	// An affine function is within a range if its corners are.
	start, depths, checkedRowDistance := g.At(index, 1, g.Index(0)), []int{0, 1}, p.RowCount-1
	if step, ok := g.Step(index, 0); ok && step.IsInvariant() {
		start = g.At(start, 0, g.Index(0))
	} else if index.VariesIn(1) { // each row starts anywhere, as the phases of a resampler's filter do
		depths, checkedRowDistance = depths[1:], 1
	}
	wide = g.Cast(extension, start, expr.I64)
	fits = g.All(g.ULt(g.Or(last, g.Iter(0)), g.Index(maxIndexCount)), g.ULt(g.Plus(wide, -least), g.Index(1<<32)))
	for _, depth := range depths {
		step, ok := g.Step(index, depth)
		if !ok || !step.IsInvariant() {
			return nil, nil
		}
		step = g.Cast(expr.SExt, step, expr.I64)
		wide, fits = g.Add(wide, g.Mul(step, g.Iter(depth))), g.And(fits, g.ULt(g.Plus(step, 1<<31), g.Index(1<<32)))
	}
	offsets := g.Index(0)
	for _, column := range []*expr.Node{g.Index(0), last} {
		for row := 0; row < p.RowCount; row += checkedRowDistance {
			offsets = g.Or(offsets, g.Plus(p.InRow(g.At(wide, 1, column), row), -least))
		}
	}
	return wide, g.And(fits, g.ULt(offsets, g.Index(1<<32)))
}
