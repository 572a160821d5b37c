package vplan

import (
	"math"

	"llopt/internal/vectorizer/expr"
)

func (p *Plan) expandInvariantDivision(n *expr.Node, mapped expr.Mapping) *expr.Node {
	return ExpandInvariantDivision(p.Graph, n, mapped)
}

// ExpandInvariantDivision divides the magnitudes with a multiplier that is computed once before the loop. It is nil for any other node.
func ExpandInvariantDivision(g *expr.Graph, n *expr.Node, mapped expr.Mapping) *expr.Node {
	if !n.Op.IsDivision() || !n.IsVarying() || !n.Args[1].IsInvariant() || n.Args[1].Op == expr.Const {
		return nil
	}
	isSigned := n.Op.IsSigned()
	ext := expr.ZExt
	if isSigned {
		ext = expr.SExt
	}
	fits := func(bits int) bool {
		return n.Type.Bits <= bits || g.Range(n.Args[0]).Fits(ext, bits) && g.Range(n.Args[1]).Fits(ext, bits)
	}
	if fits(16) {
		return nil // one division of floats is faster
	}
	t := expr.I64
	if fits(32) {
		t = expr.I32
	}
	dividend, divisor := mapped(n.Args[0]), n.Args[1]
	getMagnitude := func(x *expr.Node) *expr.Node {
		if x = g.Resize(ext, x, t); isSigned && g.Range(x).Lo < 0 {
			return g.Intrinsic("abs", t, x) // right for the least integer too, as an unsigned number
		}
		return x
	}
	x, d := getMagnitude(dividend), getMagnitude(divisor)
	result, signed := divideByMultiplying(g, x, d), g.Binary(expr.Xor, dividend, divisor)
	if n.Op.Unsigned() == expr.URem {
		result, signed = g.Sub(x, g.Mul(result, d)), dividend
	}
	if result = g.Resize(expr.ZExt, result, n.Type); !isSigned {
		return result
	}
	sign := g.ByConst(expr.AShr, signed, int64(n.Type.Bits-1))
	return g.Sub(g.Binary(expr.Xor, result, sign), sign)
}

// divideByMultiplying returns x / d for unsigned integers of w bits (Granlund and Montgomery). With l = ceil(log2(d)),
//
//	m = floor(2^w * (2^l - d) / d) + 1;   h = high half of x * m;   x / d = (x + h) >> l
func divideByMultiplying(g *expr.Graph, x, d *expr.Node) *expr.Node {
	t := x.Type
	l := g.Sub(g.Const(t, int64(t.Bits)), g.Intrinsic("ctlz", t, g.Plus(d, -1)))
	// Both operands of the fraction are scaled, until the divisor has its top bit set.
	scaled := g.Binary(expr.Shl, d, g.Intrinsic("ctlz", t, g.ByConst(expr.Or, d, 1)))
	excess := g.ByConst(expr.And, g.Neg(scaled), t.Max())
	high := multiplyHigh(g, x, g.Plus(divideFraction(g, excess, scaled), 1))
	// The sum would overflow, so the first bit is shifted out of the difference.
	firstShift := g.Binary(expr.UMin, l, g.Const(t, 1))
	return g.Binary(expr.LShr, g.Add(g.Binary(expr.LShr, g.Sub(x, high), firstShift), high), g.Sub(l, firstShift))
}

// divideFraction returns floor(2^w * x / d), for an x less than d, and a d with its top bit set.
func divideFraction(g *expr.Graph, x, d *expr.Node) *expr.Node {
	shiftLeft := func(v *expr.Node) *expr.Node { return g.ByConst(expr.Shl, v, 32) }
	if x.Type == expr.I32 {
		return g.Cast(expr.Trunc, g.Binary(expr.UDiv, shiftLeft(g.Cast(expr.ZExt, x, expr.I64)), g.Cast(expr.ZExt, d, expr.I64)), expr.I32)
	}
	// Long division in two digits of 32 bits. An estimate from the divisor's high digit is too large by at most 2 (Knuth's algorithm D).
	quotient := g.Index(0)
	for range 2 {
		digit := g.Binary(expr.UDiv, x, getHighHalf(g, d))
		needed, available := g.Mul(digit, getLowHalf(g, d)), shiftLeft(g.Sub(x, g.Mul(digit, getHighHalf(g, d))))
		surplus := g.Select(g.ULt(d, g.Sub(needed, available)), g.Index(2), g.Index(1))
		digit = g.Sub(digit, g.Select(g.ULt(available, needed), surplus, g.Index(0)))
		quotient, x = g.Add(shiftLeft(quotient), digit), g.Sub(shiftLeft(x), g.Mul(digit, d))
	}
	return quotient
}

func getHighHalf(g *expr.Graph, x *expr.Node) *expr.Node { return g.ByConst(expr.LShr, x, 32) }
func getLowHalf(g *expr.Graph, x *expr.Node) *expr.Node {
	return g.ByConst(expr.And, x, math.MaxUint32)
}

// multiplyHigh returns the high half of an unsigned product, from the products of 32 bits that every target has.
func multiplyHigh(g *expr.Graph, x, y *expr.Node) *expr.Node {
	if x.Type == expr.I32 {
		return g.Cast(expr.Trunc, getHighHalf(g, g.Mul(g.Cast(expr.ZExt, x, expr.I64), g.Cast(expr.ZExt, y, expr.I64))), expr.I32)
	}
	xHigh, xLow, yHigh, yLow := getHighHalf(g, x), getLowHalf(g, x), getHighHalf(g, y), getLowHalf(g, y)
	a, b := g.Add(g.Mul(xHigh, yLow), getHighHalf(g, g.Mul(xLow, yLow))), g.Mul(xLow, yHigh)
	mean := g.Add(g.And(a, b), g.ByConst(expr.LShr, g.Binary(expr.Xor, a, b), 1)) // a + b could overflow
	return g.Add(g.Mul(xHigh, yHigh), g.ByConst(expr.LShr, mean, 31))
}
