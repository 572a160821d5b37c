package vplan

import (
	"math"

	"llopt/internal/vectorizer/expr"
)

// idioms replace operations that a subtarget computes better in another form. Each returns nil
// for a node that it does not match, and passes the operands of one that it does through mapped.
var idioms = []func(p *Plan, n *expr.Node, mapped expr.Mapping) *expr.Node{
	(*Plan).expandSaturatingConversion,
	(*Plan).expandInvariantDivision,
	(*Plan).replaceByteClass,
}

func (p *Plan) applyIdioms(n *expr.Node, mapped expr.Mapping) *expr.Node {
	for _, idiom := range idioms {
		if replacement := idiom(p, n, mapped); replacement != nil {
			return replacement
		}
	}
	return nil
}

// expandSaturatingConversion expands Rust's "as" from a float, which llc scalarizes
// where it has no instruction.
func (p *Plan) expandSaturatingConversion(n *expr.Node, mapped expr.Mapping) *expr.Node {
	signed := n.Calls("fptosi.sat")
	if !signed && !n.Calls("fptoui.sat") || !n.IsVarying() || p.Target.HasSaturatingConversion && n.Type.Bits == n.Args[0].Type.Bits {
		return nil
	}
	g, x, t := p.Graph, mapped(n.Args[0]), n.Type
	low, high, least, convert := 0.0, math.Ldexp(1, t.Bits), int64(0), expr.FPToUI
	if signed {
		low, high, least, convert = -high/2, high/2, t.Min(), expr.FPToSI
	}
	less := func(a, b *expr.Node) *expr.Node { return g.FCmp(expr.Less, a, b) }
	if signed {
		x = g.Select(g.FCmp(expr.Ordered, x, x), x, g.Zero(x.Type))
	}
	// This takes the bound for a NaN, which is right for an unsigned result.
	x = g.Select(less(g.Float(x.Type, low), x), x, g.Float(x.Type, low))
	if t.Bits <= 16 {
		x = g.Select(less(x, g.Float(x.Type, high-1)), x, g.Float(x.Type, high-1))
		return g.Cast(expr.Trunc, g.Cast(expr.FPToSI, x, expr.I32), t)
	}
	return g.Select(less(x, g.Float(x.Type, high)), g.Cast(convert, x, t), g.Const(t, least-1))
}
