package slp

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// The real and imaginary parts of complex arithmetic differ only in signs, so they share a register:
//
//	a.re - b.im,  a.im + b.re   =>   [a.re, a.im] + ([b.im, b.re] xor [sign bit, 0])
//
// x - y and x + -y are one operation in IEEE 754, with the same result and the same exceptions.

// getUnsignedOp returns the operation of a node, with a float subtraction as the addition that it can become.
func getUnsignedOp(n *expr.Node) expr.Op {
	if n.Op == expr.FSub {
		return expr.FAdd
	}
	return n.Op
}

func isNegation(n *expr.Node) bool { return n != nil && n.Op == expr.FNeg && !n.IsInvariant() }

// requestNegated gives its kind to a request in which some lane is a negation. So no negation has a home.
func (b *bundler) requestNegated(r *register) {
	r.kind = negatedRegister
	r.operands = []*register{b.request(expr.MapAll(r.lanes, func(n *expr.Node) *expr.Node {
		if isNegation(n) {
			return n.Args[0]
		}
		return n
	}))}
}

// convertSubtractions makes additions of the float subtractions that share their register with an addition.
func (b *bundler) convertSubtractions(r *register) {
	if !slices.ContainsFunc(dropHoles(r.lanes), func(n *expr.Node) bool { return n.Op == expr.FAdd }) {
		return
	}
	for lane, n := range r.lanes {
		if n != nil && n.Op == expr.FSub {
			negated := b.g.Make(expr.Node{Op: expr.FNeg, Type: n.Type, Args: n.Args[1:]})
			r.lanes[lane] = new(*n) // the graph could simplify the sum to another operation
			r.lanes[lane].Op, r.lanes[lane].Args = expr.FAdd, []*expr.Node{n.Args[0], negated}
		}
	}
}

func isMultiplyAdd(n *expr.Node) bool { return n.Calls("fmuladd") || n.Calls("fma") }

// orderFactors gives each multiply-add of a register its factors in the order that is most like the first one's.
func (b *bundler) orderFactors(r *register) {
	first := dropHoles(r.lanes)[0]
	if !isMultiplyAdd(first) {
		return
	}
	orderFactors := func(n *expr.Node, reference []*expr.Node) []*expr.Node {
		return b.orderOperands(&expr.Node{Op: expr.FMul, Type: n.Type, Args: n.Args[:2]}, reference)
	}
	reference := orderFactors(first, first.Args)
	for lane, n := range r.lanes {
		if n != nil {
			r.lanes[lane] = new(*n) // the graph has its own order
			r.lanes[lane].Args = slices.Concat(orderFactors(n, reference), n.Args[2:])
		}
	}
}

func (w *writer) writeNegated(parts []part) irbuild.Value {
	lanes, t := parts[0].lanes, parts[0].laneType
	operand, bits := getInputs(parts, 0), expr.Int(t.Bits)
	hasFirstFlags := func(n *expr.Node) bool { return n.Aux == dropHoles(lanes)[0].Aux }
	if all(dropHoles(lanes), isNegation) && all(dropHoles(lanes), hasFirstFlags) { // llc folds this form into a multiply-add
		return w.b.Apply(dropHoles(lanes)[0], w.getLanes(operand, t))
	}
	return w.b.Binary(expr.Xor, w.getLanes(operand, bits), irbuild.ConstVector(bits, getVF(parts, t).Min, func(lane int) int64 {
		if isNegation(lanes[lane%len(lanes)]) {
			return bits.Min()
		}
		return 0
	}))
}
