package vplan

import (
	"llopt/internal/irbuild"
	"llopt/internal/vecmath"
	"llopt/internal/vectorizer/expr"
)

// HasOwnLowering reports whether the plan has vector code for an operation that LLVM would do lane by lane.
func (p *Plan) HasOwnLowering() bool {
	hasOwn := false
	expr.Walk(func(n *expr.Node) bool {
		isEmulated := (n.Calls(irbuild.ExtendHalf) || n.Calls(irbuild.RoundToHalf)) && !p.Target.ConvertsHalf || n.Calls(irbuild.RoundToBFloat) && !p.Target.ConvertsBFloat
		hasOwn = hasOwn || n.IsVarying() && (isEmulated || isApproximation(n) || n.Op.IsDivision() && n.Args[1].Op != expr.Const)
		return true
	}, p.Scalar.Roots()...)
	return hasOwn
}

func isApproximation(n *expr.Node) bool { return vecmath.FindInNode(n) != nil }

// accumulatesProduct reports whether n adds a product to a carried value. A guard leaves it out, so that it can take the factors.
func accumulatesProduct(n *expr.Node) bool { return n.Calls("fmuladd") && n.Args[2].Op == expr.Phi }
