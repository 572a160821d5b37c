package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A scaledStride is an extension to 64 bits of factor * stride, which are invariant and have 32.
type scaledStride struct {
	extension, stride *expr.Node
	factor            int64
}

// widenStrides shows that the rows at zext(2 * s), zext(3 * s) and so on are multiples of one stride apart, so
// that one overlap check covers them all. It assumes that s is too small for a product to wrap.
func (l *Loop) widenStrides() {
	const minRowCount = 3
	g, all := l.Graph, l.listScaledStrides()
	widened := map[*expr.Node]*expr.Node{}
	for _, first := range all {
		// The sign extension of a multiple is split already where it cannot wrap, and its stride may be negative.
		if first.factor == 1 || first.extension.Op != expr.ZExt || widened[first.extension] != nil {
			continue
		}
		rows := slices.DeleteFunc(slices.Clone(all), func(row scaledStride) bool { return row.stride != first.stride })
		if len(rows) < minRowCount {
			continue
		}
		for _, row := range rows {
			widened[row.extension] = g.ByConst(expr.Mul, g.Cast(expr.ZExt, row.stride, expr.I64), row.factor)
		}
		isSmall := g.ByConst(expr.ULt, first.stride, expr.I32.Max()/maxStrideFactor)
		l.Preconditions = append(l.Preconditions, isSmall)
		l.addStartCondition(isSmall)
	}
	if len(widened) == 0 {
		return
	}
	l.Map(g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		if n.Op == expr.Load && n.IsInvariant() { // Hoisted lists this node
			return n
		}
		return widened[n]
	}))
}

const maxStrideFactor = 16

// listScaledStrides returns those that are terms of an address.
func (l *Loop) listScaledStrides() (all []scaledStride) {
	addresses := expr.MapAll(l.Loads(), (*expr.Node).Address)
	for _, s := range l.LiveStores() {
		addresses = append(addresses, s.Address)
	}
	var seen expr.NodeSet
	for _, address := range addresses {
		_, offset := l.Graph.SplitPointer(address)
		for _, term := range l.Graph.Sum(offset).Terms {
			n := term.Node
			if !n.Op.IsExtension() || !n.IsInvariant() || n.Args[0].Type != expr.I32 || !seen.Add(n) {
				continue
			}
			if sum := l.Graph.Sum(n.Args[0]); sum.Const == 0 && len(sum.Terms) == 1 && sum.Terms[0].Factor > 0 && sum.Terms[0].Factor <= maxStrideFactor {
				all = append(all, scaledStride{n, sum.Terms[0].Node, sum.Terms[0].Factor})
			}
		}
	}
	return all
}
