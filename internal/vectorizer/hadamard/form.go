package hadamard

import (
	"iter"
	"maps"

	"llopt/internal/vectorizer/expr"
)

// A form is a sum that does not wrap. It holds the factor, never 0, of each load's extension to 64 bits.
type form map[*expr.Node]int64

// The limits keep the range of a form from overflowing.
const (
	maxFactor   = 1 << 10
	maxLoadBits = 16
)

// expandForm returns the form that equals the extension of n, or nil if there is none.
func expandForm(g *expr.Graph, n *expr.Node, extension expr.Op) form {
	if n.Op == expr.Load {
		if n.Type.Bits < 8 || n.Type.Bits > maxLoadBits || n.IsInvariant() || !n.Predicate().IsTrue() || !n.Address().IsIndexOnly() {
			return nil
		}
		return form{g.Cast(extension, n, expr.I64): 1}
	}
	sum, f := g.Sum(n), form{}
	for _, term := range sum.Terms {
		if !term.Node.Op.IsExtension() || max(term.Factor, -term.Factor) > maxFactor || term.Factor == expr.I64.Min() {
			return nil
		}
		part := expandForm(g, term.Node.Args[0], term.Node.Op)
		if part == nil {
			return nil
		}
		for load, factor := range part {
			if f[load] += factor * term.Factor; max(f[load], -f[load]) > maxFactor {
				return nil
			}
		}
	}
	maps.DeleteFunc(f, func(_ *expr.Node, factor int64) bool { return factor == 0 })
	if sum.Const != 0 || !getRange(g, f.listTerms()).Fits(extension, n.Type.Bits) {
		return nil
	}
	return f
}

// listTerms has no fixed order.
func (f form) listTerms() iter.Seq[expr.Term] {
	return func(yield func(expr.Term) bool) {
		for load, factor := range f {
			if !yield(expr.Term{Node: load, Factor: factor}) {
				return
			}
		}
	}
}

func getRange(g *expr.Graph, terms iter.Seq[expr.Term]) (total expr.Range) {
	for term := range terms {
		r := g.Range(term.Node)
		total.Lo += min(r.Lo*term.Factor, r.Hi*term.Factor)
		total.Hi += max(r.Lo*term.Factor, r.Hi*term.Factor)
	}
	return total
}
