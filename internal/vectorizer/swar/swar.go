// Package swar separates the fields of words on which the source does SIMD within a register (SWAR).
// The packer can then give each field a lane, and needs none of the masks that keep the fields apart.
//
//	signed_fields.go     x + (y << 16), with borrows between the fields and an absolute value by sign masks
//	bytes.go, terms.go   the bytes of a word, with masked sums and products, and carry-free averages
//
// Every rewrite holds for all inputs. Where ranges do not prove that no carry crosses a field, the word stays whole.
package swar

import "llopt/internal/vectorizer/expr"

// isSum reports whether n is an addition, or an Or of operands that share no bit.
func isSum(g *expr.Graph, n *expr.Node) bool {
	isBelow := func(low, high *expr.Node) bool { return g.Range(low).Fits(expr.ZExt, g.TrailingZeros(high)) }
	return n.Op == expr.Add || n.Op == expr.Or && (isBelow(n.Args[0], n.Args[1]) || isBelow(n.Args[1], n.Args[0]))
}
