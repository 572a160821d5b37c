package slp

import (
	"math"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// Transforms compute in 64 bits so that no input can overflow them, though real inputs are far smaller.
// A block may assume that its loads are, and test that before it computes anything else.

// The signed sizes that a load may be assumed to fit. Real data exceeds a smaller one too often.
const (
	minAssumedBits = 12
	maxAssumedBits = 24
)

// speculateRanges returns a mapping under which the roots need no more than 32 bits, and the nodes that
// are all less than 2^bits, unsigned, when it applies. The mapping is nil if there is none, or no need.
func speculateRanges(g *expr.Graph, roots []*expr.Node) (mapped expr.Mapping, biased []*expr.Node, bits int) {
	// Wide products of data are the mark of long arithmetic, whose limbs are never small.
	isWideProduct := func(n *expr.Node) bool { return n.Type == expr.I64 && isProductOfData(n) }
	if !needsWideLanes(g, roots) || slices.ContainsFunc(expr.Find(expr.Mul, roots...), isWideProduct) {
		return nil, nil, 0
	}
	inputs := findWidenedInputs(roots)
	if len(inputs) == 0 {
		return nil, nil, 0
	}
	assume := func(bits int) expr.Mapping {
		bounded := map[*expr.Node]*expr.Node{}
		for _, n := range inputs {
			if n.Type.Bits > bits {
				copied := *n
				copied.Aux = int64(bits) // a node of its own, of which nothing has been derived
				bounded[n] = g.Make(copied)
				g.SetRange(bounded[n], getBounds(expr.SExt, bits))
			}
		}
		return g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
			if n.Op == expr.Trunc && n.Args[0].Type == expr.I64 {
				return narrowShift(g, mapped(n.Args[0]), n.Type)
			}
			return bounded[n]
		})
	}
	if needsWideLanes(g, expr.MapAll(roots, assume(minAssumedBits))) {
		return nil, nil, 0
	}
	for bits = minAssumedBits; bits < maxAssumedBits && !needsWideLanes(g, expr.MapAll(roots, assume(bits+1))); {
		bits++
	}
	if bits == 16 { // with one bit less, the sum of two inputs is a factor of a short product
		bits--
	}
	for _, n := range inputs {
		if n.Type.Bits > bits {
			biased = append(biased, g.Plus(n, 1<<(bits-1)))
		}
	}
	return assume(bits), biased, bits
}

func isProductOfData(n *expr.Node) bool {
	return n.Op == expr.Mul && !n.Args[0].IsInvariant() && !n.Args[1].IsInvariant()
}

// isAssumedSmall reports whether n is a product to which speculateRanges has given a range.
func isAssumedSmall(n *expr.Node) bool { return n.Op == expr.Mul && n.Aux != 0 }

// findWidenedInputs returns what the 64-bit arithmetic starts from: loads, and products of data, such as dequantized coefficients.
// It returns nil if those are unlikely to be small.
func findWidenedInputs(roots []*expr.Node) (inputs []*expr.Node) {
	var widened []*expr.Node
	scalingCount := 0
	expr.Walk(func(n *expr.Node) bool {
		switch {
		case n.Type != expr.I64 || n.IsInvariant():
		case n.Op.IsExtension():
			widened = append(widened, n.Args[0])
		case n.Op == expr.Mul || n.Op == expr.Shl:
			scalingCount++
		}
		return n.Op != expr.Load
	}, roots...)
	expr.Walk(func(n *expr.Node) bool {
		isInput := isProductOfData(n) || n.Op == expr.Load && n.Predicate().IsTrue() && n.Address().IsInvariant()
		if isInput && !n.IsInvariant() && (n.Type == expr.I32 || n.Type == expr.I16) {
			inputs = append(inputs, n)
		}
		return !isInput && n.Op != expr.Load
	}, widened...)
	// A transform scales its inputs more than once. Other products, such as a sample times a gain, use all their bits.
	if slices.ContainsFunc(inputs, isProductOfData) && scalingCount <= len(inputs) {
		return nil
	}
	return inputs
}

// narrowShift truncates n to t. If n is a shifted sum that fits 32 bits, it shifts in those. LLVM clears the high bits of a
// factor that the truncation drops, so the range is taken modulo those that remain.
func narrowShift(g *expr.Graph, n *expr.Node, t expr.Type) *expr.Node {
	x, amount, ok := matchRightShift(n)
	if !ok || amount >= 32 || t.Bits > 32 {
		return g.Cast(expr.Trunc, n, t)
	}
	sum, demanded := g.Sum(x), expr.Int(int(amount)+t.Bits)
	magnitude := math.Abs(float64(demanded.Wrap(sum.Const)))
	for _, term := range sum.Terms {
		magnitude += math.Abs(float64(demanded.Wrap(term.Factor))) * float64(g.Range(term.Node).Magnitude())
	}
	if magnitude < math.MaxInt32 {
		n = g.ByConst(expr.AShr, g.Cast(expr.Trunc, x, expr.I32), amount)
	}
	return g.Cast(expr.Trunc, n, t)
}

// needsWideLanes reports whether some operation looks at more than the low 32 bits of data.
func needsWideLanes(g *expr.Graph, roots []*expr.Node) bool {
	isWide := func(n *expr.Node) bool {
		return n.Type == expr.I64 && !n.IsInvariant() && !g.Range(n).Fits(expr.SExt, 32) && !g.Range(n).Fits(expr.ZExt, 32)
	}
	needs := slices.ContainsFunc(roots, isWide)
	expr.Walk(func(n *expr.Node) bool {
		if n.Op == expr.LShr || n.Op == expr.AShr || n.Op.IsCompare() || n.Op.IsMinMax() {
			needs = needs || slices.ContainsFunc(n.Args, isWide)
		}
		return !needs && n.Op != expr.Load
	}, roots...)
	return needs
}
