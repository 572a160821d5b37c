package idiom

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// This file serves the kinds that compute a function of consecutive elements in vectors, without a plan.

// isElementwise reports whether evaluateLanes can compute n.
func (m *matcher) isElementwise(root *expr.Node) bool {
	isElementwise := true
	expr.Walk(func(n *expr.Node) bool {
		switch {
		case n.IsInvariant():
			return false
		case n.Op == expr.Load:
			isElementwise = isElementwise && n.Predicate().IsTrue() && n.Type != expr.Pointer && m.isConsecutive(n.Address(), n.Type.Bytes())
			return false
		}
		isElementwise = isElementwise && !n.IsIndexOnly() && !n.Op.IsLeaf() && n.Op != expr.Call && n.Op != expr.LiveOut && !n.Op.IsDivision() &&
			!n.Calls("fshl") && !n.Calls("fshr") && (n.Op != expr.Shl || n.Args[1].IsInvariant()) // see Subtarget.ShiftsThroughFloats
		return isElementwise
	}, root)
	return isElementwise
}

// evaluateLanes returns an element-wise node in vf iterations from index on.
func (*matcher) evaluateLanes(w *writer, root *expr.Node, index value, vf irbuild.VF) value {
	vectors := map[*expr.Node]value{}
	var evaluate func(n *expr.Node) value
	evaluate = func(n *expr.Node) value {
		switch {
		case vectors[n] != nil:
		case n.IsInvariant():
			vectors[n] = w.Splat(w.Evaluate(n), vf)
		case n.Op == expr.Load:
			vectors[n] = w.Load(n.Type, vf, irbuild.Memory{Pointer: w.EvaluateAt(index, n.Address())[0], Align: irbuild.GetAlignment(n.Src, n.Type)}, nil)
		default:
			vectors[n] = w.Apply(n, expr.MapAll(n.Args, evaluate)...)
		}
		return vectors[n]
	}
	return evaluate(root)
}
