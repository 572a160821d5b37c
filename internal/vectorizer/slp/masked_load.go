package slp

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A block's load under a condition is lowered to both a mask and a scalar load. Lanes that are adjacent in memory
// take the mask, and any others the scalars.

// canMask reports whether the load n may become a lane of a masked load.
func (l *lowering) canMask(n *expr.Node) bool {
	return isLaneType(n.Type) && l.target.CanMask(n.Type.Bits) && n.Address().IsInvariant() && !n.Predicate().IsInvariant() && l.isolate(n.Predicate()).Op != expr.Insert
}

// matchMaskedLoad returns the scalar load that n stands for, or nil.
func matchMaskedLoad(n *expr.Node) *expr.Node {
	if !n.Calls(maskedLoadName) || n.Args[1].Op != expr.Insert || n.Args[1].Args[0].Op != expr.Load {
		return nil
	}
	return n.Args[1].Args[0]
}

// requestMaskedLoad gives a register of masked loads its kind and its operand.
func (b *bundler) requestMaskedLoad(r *register) {
	if at, ok := b.findWindow(mapLanes(r.lanes, matchMaskedLoad)); ok {
		r.kind, r.windows = maskedRegister, []window{at}
		r.operands = []*register{b.request(mapLanes(r.lanes, func(n *expr.Node) *expr.Node { return n.Args[0] }))}
		return
	}
	r.kind, r.operands = operationRegister, []*register{b.request(mapLanes(r.lanes, func(n *expr.Node) *expr.Node { return n.Args[1] }))}
}

func (w *writer) writeMaskedLoad(parts []part) irbuild.Value {
	b, t := w.b, parts[0].laneType
	mask := b.GetMaskCondition(b.Freeze(w.getLanes(getInputs(parts, 0), t)))
	return b.Load(t, getVF(parts, t), w.getMemory(parts[0].windows[0]), mask)
}
