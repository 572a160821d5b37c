package recurrence

import (
	"maps"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// requireInitBelow adds the precondition that the first value is below limit, as an unsigned number.
func (r *base) requireInitBelow(g *expr.Graph, limit int64) {
	r.preconditions = append(r.preconditions, g.ULt(g.Cast(expr.ZExt, r.carried[0].Init, expr.I64), g.Index(limit)))
}

// guessModulus guesses the m in a next value that ends in "% m", however that is written.
func guessModulus(n *expr.Node) int64 {
	for n.Op == expr.ZExt || n.Op == expr.Trunc {
		n = n.Args[0]
	}
	if _, m, ok := n.ByConst(expr.URem); ok {
		return int64(n.Type.Unsigned(m))
	}
	if _, mask, ok := n.ByConst(expr.And); ok && mask&(mask+1) == 0 {
		return mask + 1
	}
	if n.Op == expr.Select || n.Op == expr.UMin {
		for _, arg := range n.Args {
			if _, c, ok := arg.ByConst(expr.Add); ok && c < 0 {
				return -c
			}
		}
	}
	return 0
}

// rewriteAsRemainders rewrites "s >= m ? s - m : s" as "s % m", where s is below 2 * m.
func rewriteAsRemainders(g *expr.Graph, n *expr.Node, m int64) *expr.Node {
	return g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n = g.Rebuild(n, mapped); n.Op != expr.Select && n.Op != expr.UMin || !n.Type.IsInt() {
			return n
		}
		for _, s := range n.Args[len(n.Args)-2:] {
			less, r := g.Plus(s, -m), g.Range(s)
			forms := []*expr.Node{
				g.Binary(expr.UMin, s, less),
				g.Select(g.ByConst(expr.ULt, s, m), s, less), g.Select(g.ULt(g.Const(s.Type, m-1), s), less, s),
				g.Select(g.ByConst(expr.SLt, s, m), s, less), g.Select(g.SLt(g.Const(s.Type, m-1), s), less, s),
			}
			if r.Lo >= 0 && r.Hi < 2*m && 2*m <= s.Type.Max() && slices.Contains(forms, n) {
				return g.ByConst(expr.URem, s, m)
			}
		}
		return n
	})(n)
}

// findCongruentSum returns a 64-bit sum that equals the unsigned n modulo m, or nil. The
// keys of reduced are the phis that are below m.
func findCongruentSum(g *expr.Graph, n *expr.Node, m int64, reduced map[*expr.Node]*expr.Node) *expr.Node {
	budget, isSum := 32, expr.DependsOn(slices.Collect(maps.Keys(reduced))...)
	var of func(n *expr.Node) *expr.Node
	of = func(n *expr.Node) *expr.Node {
		fits := func(r expr.Range) bool { return r.Fits(expr.ZExt, min(n.Type.Bits, 40)) }
		switch budget--; {
		case budget < 0:
			return nil
		case reduced[n] != nil || !isSum(n) && g.URange(n).Fits(expr.ZExt, 20):
			return g.Cast(expr.ZExt, n, expr.I64)
		case !isSum(n):
			return nil
		case n.Op == expr.ZExt, n.Op == expr.Trunc && fits(g.URange(n.Args[0])), (n.Op == expr.URem || n.Op == expr.And) && guessModulus(n) == m:
			return of(n.Args[0])
		case n.Op == expr.Add:
			a, b := g.URange(n.Args[0]), g.URange(n.Args[1])
			if x, y := of(n.Args[0]), of(n.Args[1]); x != nil && y != nil && fits(a) && fits(b) && fits(expr.Range{Hi: a.Hi + b.Hi}) {
				return g.Add(x, y)
			}
		}
		return nil
	}
	return of(rewriteAsRemainders(g, n, m))
}
