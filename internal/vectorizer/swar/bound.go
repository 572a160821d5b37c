package swar

import (
	"math"

	"llopt/internal/vectorizer/expr"
)

// The limits keep dot products from overflowing, and bound the time of comparing all pairs of forms.
const (
	maxFormCount = 64
	maxFactor    = 1 << 16
)

// boundAbsoluteSum returns an upper bound of n, if that adds the absolute values of orthogonal linear forms, and else infinity.
//
// The coefficients of a transform cannot all be greatest at once, which their ranges do not show. Write the inputs as
// m + d, where m is the middle of their ranges. For forms a[i], by the inequalities of Cauchy-Schwarz and Bessel,
//
//	sum |a[i] . (m + d)|  <=  sum |a[i] . m|  +  sqrt(sum |a[i]|^2) * |d|
func boundAbsoluteSum(g *expr.Graph, n *expr.Node) float64 {
	sum := g.Sum(n)
	if sum.Const != 0 || len(sum.Terms) > maxFormCount {
		return math.Inf(1)
	}
	var forms []expr.Sum
	var isInput expr.NodeSet
	var middleSum, squaredNorms, squaredRadius float64
	for _, term := range sum.Terms {
		if term.Factor != 1 || !term.Node.Calls("abs") {
			return math.Inf(1)
		}
		form := g.Sum(term.Node.Args[0])
		middle, factors := float64(form.Const), map[*expr.Node]int64{}
		for _, input := range form.Terms {
			r, factor := g.Range(input.Node), float64(input.Factor)
			if math.Abs(factor) > maxFactor {
				return math.Inf(1)
			}
			radius := (float64(r.Hi) - float64(r.Lo)) / 2
			if isInput.Add(input.Node) {
				squaredRadius += radius * radius
			}
			middle, squaredNorms, factors[input.Node] = middle+factor*(float64(r.Lo)+radius), squaredNorms+factor*factor, input.Factor
		}
		for _, other := range forms {
			var dotProduct int64
			for _, input := range other.Terms {
				dotProduct += input.Factor * factors[input.Node]
			}
			if dotProduct != 0 {
				return math.Inf(1)
			}
		}
		forms, middleSum = append(forms, form), middleSum+math.Abs(middle)
	}
	return middleSum + math.Sqrt(squaredNorms*squaredRadius)
}
