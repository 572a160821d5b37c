// Package bitfield matches the expressions with which a loop reads or writes one bit, or one field of bits, in each iteration.
package bitfield

import (
	"math/bits"

	"llopt/internal/vectorizer/expr"
)

// A Flag is a value with one bit set if Cond holds, and with none otherwise.
type Flag struct {
	Cond *expr.Node
	// Overflow, unless it is nil, holds where a value that should be 0 or 1 is neither. The rest is wrong there.
	Overflow *expr.Node
	// The bit is Position modulo the width of Type, before a truncation or an Extension to the value's type.
	// Position gains 1 in each iteration, or loses 1 if it IsDescending. It is nil for a bit that does not move.
	Position     *expr.Node
	IsDescending bool
	Type         expr.Type
	Extension    expr.Op
}

// MatchBit takes a value that is 0 or unit, a power of two.
func MatchBit(g *expr.Graph, n *expr.Node, unit int64) (Flag, bool) {
	flag := Flag{Type: n.Type}
	cond, x := splitCondition(g, n)
	if shifted, amount, ok := x.ByConst(expr.Shl); ok && amount == int64(bits.TrailingZeros64(uint64(unit))) {
		x, unit = shifted, 1
		if amount == int64(n.Type.Bits-1) {
			x = g.ByConst(expr.And, x, 1)
		}
	}
	_, mask, isMasked := x.ByConst(expr.And)
	switch source := stripExtensions(x); {
	case isMasked && mask == unit, x.Is(unit), unit == 1 && g.Range(x).Fits(expr.ZExt, 1):
	case unit == 1 && source.Op == expr.Load && source.Type == expr.I8: // an array of bool
		flag.Overflow = g.And(cond, g.ULt(g.Const(expr.I8, 1), source))
	default:
		return flag, false
	}
	flag.Cond = g.And(cond, g.Not(g.ByConst(expr.Eq, x, 0)))
	return flag, true
}

// MatchFlag takes a value whose bit moves by one position in each iteration.
func MatchFlag(g *expr.Graph, n *expr.Node) (Flag, bool) {
	cond, x := splitCondition(g, n)
	extension := expr.ZExt
	if x.Op.IsExtension() || x.Op == expr.Trunc {
		if x.Op == expr.SExt {
			extension = expr.SExt
		}
		inner, shifted := splitCondition(g, x.Args[0])
		cond, x = g.And(cond, inner), shifted
	}
	if x.Op != expr.Shl && x.Op != expr.LShr || x.Type.Bits < 8 || x.Type.Bits&(x.Type.Bits-1) != 0 {
		return Flag{}, false
	}
	// C promotes 0x80 >> (i & 7) to an int, but its bit stays within the byte.
	if narrow := expr.Int(g.TrailingZeros(x.Args[0]) + 1); x.Op == expr.LShr && (narrow == expr.I8 || narrow == expr.I16) && narrow.Bits < x.Type.Bits &&
		g.Range(x.Args[0]).Fits(expr.ZExt, narrow.Bits) && g.Range(x.Args[1]).Fits(expr.ZExt, bits.Len(uint(narrow.Bits-1))) {
		x, extension = g.Binary(expr.LShr, g.Cast(expr.Trunc, x.Args[0], narrow), g.Cast(expr.Trunc, x.Args[1], narrow)), expr.ZExt
	}
	unit, position := int64(1), reduceModulo(g, x.Args[1], int64(x.Type.Bits))
	if x.Op == expr.LShr {
		unit, position = x.Type.Min(), g.Plus(g.Neg(position), -1)
	}
	step, _ := g.ConstStep(position, 0)
	flag, ok := MatchBit(g, x.Args[0], unit)
	if !ok || step != 1 && step != -1 || !position.IsIndexOnly() || position.Level() != 0 {
		return Flag{}, false
	}
	if flag.Overflow != nil {
		flag.Overflow = g.And(cond, flag.Overflow)
	}
	flag.Cond, flag.Position, flag.IsDescending, flag.Extension = g.And(cond, flag.Cond), position, step < 0, extension
	return flag, true
}

// splitCondition returns cond and x such that n is x where cond holds, and 0 elsewhere.
func splitCondition(g *expr.Graph, n *expr.Node) (cond, x *expr.Node) {
	switch {
	case n.Op == expr.Select && n.Args[2].Is(0):
		cond, x = splitCondition(g, n.Args[1])
		return g.And(n.Args[0], cond), x
	case n.Op == expr.Select && n.Args[1].Is(0):
		cond, x = splitCondition(g, n.Args[2])
		return g.And(g.Not(n.Args[0]), cond), x
	}
	return g.True(), n
}

func stripExtensions(n *expr.Node) *expr.Node {
	for n.Op.IsExtension() {
		n = n.Args[0]
	}
	return n
}

// reduceModulo returns an 8-bit node that is congruent to n, without the masks and casts that the modulus makes irrelevant.
// The modulus is a power of two up to 256.
func reduceModulo(g *expr.Graph, n *expr.Node, modulus int64) *expr.Node {
	low := modulus - 1
	reduce := func(i int) *expr.Node { return reduceModulo(g, n.Args[i], modulus) }
	switch {
	case !n.IsIndexOnly() || n.Type.Bits < 8:
	case (n.Op.IsExtension() || n.Op == expr.Trunc) && n.Args[0].Type.Bits >= 8, n.Op == expr.And && n.Args[1].Op == expr.Const && n.Args[1].Aux&low == low:
		return reduce(0)
	case n.Op == expr.Xor && n.Args[1].Op == expr.Const && n.Args[1].Aux&low == low:
		return g.Plus(g.Neg(reduce(0)), -1)
	case n.Op == expr.Add || n.Op == expr.Sub || n.Op == expr.Mul:
		return g.Binary(n.Op, reduce(0), reduce(1))
	}
	return g.Resize(expr.ZExt, n, expr.I8)
}
