package legality

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A Table is a small array that holds all that a load can read.
type Table struct {
	Start, Index *expr.Node
	EntryCount   int
	// IsSpeculative says that the array is known to be mapped only if it lies within one page.
	IsSpeculative bool
}

// SplitTableAddress returns the address of the load n as an invariant, and an index in elements from there.
func SplitTableAddress(g *expr.Graph, n *expr.Node) (start, index *expr.Node, ok bool) {
	start, varying := g.SplitVaryingOffset(n.Address())
	scaled, ok := varying.Divided(n.Type.Bytes())
	if !ok || !start.IsInvariant() || n.Type == expr.Pointer || g.IsLinear(n.Address()) {
		return nil, nil, false
	}
	return start, g.FromSum(scaled), true
}

// FindTable returns the table of the load n, if all of it may be read before the loop.
func (r *Result) FindTable(n *expr.Node) (Table, bool) {
	g, size := r.Loop.Graph, n.Type.Bytes()
	start, index, ok := SplitTableAddress(g, n)
	if !ok {
		return Table{}, false
	}
	base, offset := g.SplitPointer(start)
	invariant, bounds := g.Sum(offset), g.Range(index)
	// To read outside a constant is undefined, so no index that matters does.
	if global := r.Func.Module.Global(base.Value); base.Op == expr.LiveIn && global != nil && global.IsConstant() && len(invariant.Terms) == 0 {
		bounds = expr.Range{Lo: max(bounds.Lo, -invariant.Const/size), Hi: min(bounds.Hi, (global.Size()-invariant.Const)/size-1)}
	}
	if bounds.Magnitude() > 1<<30 || bounds.Hi <= bounds.Lo || bounds.Hi-bounds.Lo >= irbuild.MaxTableEntries {
		return Table{}, false
	}
	t := Table{Start: g.Plus(start, bounds.Lo*size), Index: g.Plus(index, -bounds.Lo), EntryCount: int(bounds.Hi - bounds.Lo + 1)}
	if r.Loop.IsDereferenceable(t.Start, n.Type) && r.Loop.IsDereferenceable(g.Plus(t.Start, int64(t.EntryCount-1)*size), n.Type) {
		return t, true
	}
	// One entry is read for certain, so the page that holds them all is mapped.
	t.IsSpeculative = true
	return t, n.Level() == 0 && n.Predicate().IsTrue() && r.precedesExits(n) && r.Speculation == SpeculatePage && int64(t.EntryCount)*size <= 256
}
