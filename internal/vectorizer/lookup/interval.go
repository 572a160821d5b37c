package lookup

import "llopt/internal/vectorizer/expr"

// An Interval holds two 64-bit invariants between which the signed value of a node lies in every iteration.
type Interval struct{ Lo, Hi *expr.Node }

// EstimateRanges returns an interval for the indices of each table of a stage, in terms of the parameters and ranges of
// the earlier stages. It is nil if some index has no narrow interval, or if none needs an earlier table: a scan is cheap then.
func (s *Set) EstimateRanges(tables []*Table) (ranges []Interval) {
	e := &estimator{g: s.Loop.Graph, entries: map[*expr.Node]Interval{}}
	for _, t := range s.Stages[0] {
		for _, a := range t.Accesses {
			if t.Model != Clamp && t.Type.Bits >= 32 || t.Model == Rounded && t.Type == expr.I16 { // no entry wraps
				e.entries[a.Load] = t.boundEntries(e.g)
			}
		}
	}
	needsEarlierTable := false
	for _, t := range tables {
		all := e.getInterval(t.Accesses[0].Index)
		for _, a := range t.Accesses {
			own := e.getInterval(a.Index)
			all = Interval{e.g.Binary(expr.SMin, all.Lo, own.Lo), e.g.Binary(expr.SMax, all.Hi, own.Hi)}
			needsEarlierTable = needsEarlierTable || a.Index != a.ModeledIndex
		}
		ranges = append(ranges, all)
	}
	if e.isTooWide || !needsEarlierTable {
		return nil
	}
	return ranges
}

// boundEntries uses that a line is monotonic.
func (t *Table) boundEntries(g *expr.Graph) Interval {
	getEntry := func(index *expr.Node) *expr.Node {
		return g.Resize(expr.SExt, t.ApplyModel(g, g.Add(g.Mul(g.Cast(expr.Trunc, index, expr.I32), t.Slope), t.Intercept)), expr.I64)
	}
	first, last := getEntry(t.First), getEntry(t.Last)
	return Interval{g.Binary(expr.SMin, first, last), g.Binary(expr.SMax, first, last)}
}

// An estimator does interval arithmetic.
type estimator struct {
	g *expr.Graph
	// entries starts with the loads from tables, and gains each node that is bounded.
	entries   map[*expr.Node]Interval
	isTooWide bool
}

func (e *estimator) getInterval(n *expr.Node) Interval {
	g := e.g
	result, ok := e.entries[n]
	if ok {
		return result
	}
	if result, ok = e.deriveInterval(n); !ok || !e.fitsType(result, n.Type) {
		r := g.Range(n)
		result, e.isTooWide = Interval{g.Index(r.Lo), g.Index(r.Hi)}, e.isTooWide || r.Magnitude() > MaxBytes
	}
	e.entries[n] = result
	return result
}

// fitsType reports whether no value of the interval wraps in the type t. Two such intervals add up without wrapping in 64 bits.
func (e *estimator) fitsType(i Interval, t expr.Type) bool {
	const maxBits = 60
	return e.g.Range(i.Lo).Fits(expr.SExt, min(t.Bits, maxBits)) && e.g.Range(i.Hi).Fits(expr.SExt, min(t.Bits, maxBits))
}

// deriveInterval returns the interval of an operation that is monotonic in its operands, as if it did not wrap.
func (e *estimator) deriveInterval(n *expr.Node) (Interval, bool) {
	g := e.g
	applyConst := func(op expr.Op, x *expr.Node, c int64) Interval {
		return Interval{g.ByConst(op, e.getInterval(x).Lo, c), g.ByConst(op, e.getInterval(x).Hi, c)}
	}
	isNonNegative := func(x *expr.Node) bool { return g.Range(e.getInterval(x).Lo).Lo >= 0 }
	hasShiftCount := func(x *expr.Node) bool {
		return x.Args[1].Op == expr.Const && x.Args[1].Aux >= 0 && x.Args[1].Aux < int64(min(x.Type.Bits, 60))
	}
	switch {
	case n.IsInvariant():
		value := g.Resize(expr.SExt, n, expr.I64)
		return Interval{value, value}, true
	case g.Range(n).Magnitude() < 1<<8:
	case n.Op == expr.Add:
		a, b := e.getInterval(n.Args[0]), e.getInterval(n.Args[1])
		return Interval{g.Add(a.Lo, b.Lo), g.Add(a.Hi, b.Hi)}, true
	case n.Op == expr.Sub:
		a, b := e.getInterval(n.Args[0]), e.getInterval(n.Args[1])
		return Interval{g.Sub(a.Lo, b.Hi), g.Sub(a.Hi, b.Lo)}, true
	case n.Op == expr.Shl && hasShiftCount(n) && e.fitsType(e.getInterval(n.Args[0]), expr.Int(61-int(n.Args[1].Aux))):
		return applyConst(expr.Shl, n.Args[0], n.Args[1].Aux), true
	case isRightShift(n) && hasShiftCount(n) && (n.Op == expr.AShr || isNonNegative(n.Args[0])):
		return applyConst(expr.AShr, n.Args[0], n.Args[1].Aux), true
	case n.Op == expr.Trunc:
		// LLVM makes a logical shift of an arithmetic one whose high bits are dropped.
		if x, count, ok := n.Args[0].ByConst(expr.LShr); ok && hasShiftCount(n.Args[0]) && int(count)+n.Type.Bits <= x.Type.Bits {
			return applyConst(expr.AShr, x, count), true
		}
		return e.getInterval(n.Args[0]), true
	case n.Op == expr.SExt, n.Op == expr.ZExt && isNonNegative(n.Args[0]):
		return e.getInterval(n.Args[0]), true
	}
	return Interval{}, false
}
