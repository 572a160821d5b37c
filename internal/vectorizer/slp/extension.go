package slp

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A sign extension is lowered to a shuffle and a shift. Where its lanes are adjacent in memory, one load does both.

// matchExtendedLoad returns the load that n sign-extends, or nil.
func matchExtendedLoad(n *expr.Node) *expr.Node {
	x, amount, ok := n.ByConst(expr.AShr)
	if !ok || !x.Calls(repeatName) || !isLoaded(laneByte{node: x.Args[0]}) || amount != int64(n.Type.Bits-x.Args[0].Type.Bits) {
		return nil
	}
	return x.Args[0]
}

// tryExtendedLoad returns the vector of the parts, or nil unless it is the sign extension of adjacent elements. The two groups
// of iterations of a loop need not be adjacent. Lanes of 64 bits are left out, since SSE2 must emulate their signed products.
func (w *writer) tryExtendedLoad(parts []part) irbuild.Value {
	t := parts[0].laneType
	if w.advance != nil || t == expr.I64 {
		return nil
	}
	var loads []*expr.Node
	for _, p := range parts {
		loads = append(loads, mapLanes(p.lanes, matchExtendedLoad)...)
	}
	at, ok := w.findWindow(loads)
	if !ok {
		return nil
	}
	return w.b.Cast(expr.SExt, w.b.Load(loads[0].Type, getVF(parts, t), w.getMemory(at), nil), t)
}
