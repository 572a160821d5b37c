package swar

import (
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// This file takes bytes out of arithmetic on words. That covers sums and products of several fields at once, as in
// (x & 0xff00ff) * a + (y & 0xff00ff) * b, and one channel whose arithmetic LLVM has merged with the shift into its position.

// A term is value << shift. A word is the sum of its terms, modulo its size. They have the word's type, and rising shifts.
type term struct {
	shift int
	value *expr.Node
}

func (s *ByteSplitter) isArithmetic(n *expr.Node) bool {
	if n.IsIndexOnly() {
		return false
	}
	if n.Op == expr.Shl {
		_, ok := getShiftAmount(n)
		return ok
	}
	return n.Op == expr.Mul || (n.Op == expr.Add || n.Op == expr.Sub) && s.matchAverages(n) == nil
}

// extractByte returns the 8 bits of n from this offset on, which must lie within n.
func (s *ByteSplitter) extractByte(n *expr.Node, offset int) *expr.Node {
	g := s.g
	terms := slices.DeleteFunc(slices.Clone(s.getTerms(n)), func(t term) bool { return t.shift >= offset+8 })
	// The lowest terms do not matter if their sum stays below both the byte and the other terms.
	first := 0
	var maxSum uint64
	for i, t := range terms {
		r := getBlendRange(g, t.value)
		if !r.Fits(expr.ZExt, max(offset-t.shift, 0)) {
			break
		}
		limit := offset
		if i+1 < len(terms) {
			limit = min(limit, terms[i+1].shift)
		}
		if maxSum += uint64(r.Hi) << t.shift; maxSum>>limit == 0 {
			first, s.HasByteOperation = i+1, true
		}
	}
	sum := s.joinTerms(terms[first:], n.Type)
	if sum.shift > offset {
		return g.Cast(expr.Trunc, g.ByConst(expr.Shl, sum.value, int64(sum.shift-offset)), expr.I8)
	}
	return g.Cast(expr.Trunc, g.ByConst(expr.LShr, sum.value, int64(offset-sum.shift)), expr.I8)
}

// getBlendRange returns the range of n, which is narrower than the graph's if n is x * w + y * (255 - w) for bytes.
// LLVM knows that range too, and drops the masks that it makes redundant.
func getBlendRange(g *expr.Graph, n *expr.Node) expr.Range {
	isByteProduct := func(product *expr.Node) bool {
		return product.Op == expr.Mul && g.Range(product.Args[0]).Fits(expr.ZExt, 8) && g.Range(product.Args[1]).Fits(expr.ZExt, 8)
	}
	if n.Op == expr.Add && n.Type.Bits > 16 && isByteProduct(n.Args[0]) && isByteProduct(n.Args[1]) {
		for _, weight := range n.Args[0].Args {
			complement := g.Not(g.Cast(expr.Trunc, weight, expr.I8))
			if slices.ContainsFunc(n.Args[1].Args, func(factor *expr.Node) bool { return g.Cast(expr.Trunc, factor, expr.I8) == complement }) {
				return expr.Range{Hi: 255 * 255}
			}
		}
	}
	return g.Range(n)
}

// joinTerms returns the sum of the terms as one.
func (s *ByteSplitter) joinTerms(terms []term, t expr.Type) term {
	sum := term{value: s.g.Zero(t)}
	for _, part := range terms {
		sum = term{terms[0].shift, s.g.Add(sum.value, s.g.ByConst(expr.Shl, part.value, int64(part.shift-terms[0].shift)))}
	}
	return sum
}

func (s *ByteSplitter) getTerms(n *expr.Node) []term {
	terms := s.terms.Get(n)
	if terms == nil {
		terms = slices.DeleteFunc(s.deriveTerms(n), func(t term) bool { return t.shift >= n.Type.Bits || t.value.Is(0) })
		s.terms.Set(n, terms)
	}
	return terms
}

func (s *ByteSplitter) deriveTerms(n *expr.Node) []term {
	g, terms := s.g, []term{}
	switch {
	case s.isArithmetic(n):
		return s.combineTerms(n)
	case n.Op != expr.Const && !s.isMadeOfBytes(n):
		return []term{{0, s.Map(n)}}
	}
	for i, b := range s.GetBytes(n) {
		terms = append(terms, s.newTerm(8*i, g.Cast(expr.ZExt, b, n.Type)))
	}
	return terms
}

// newTerm moves the low zeros of a constant into the shift, so that all channels get the same constant.
func (s *ByteSplitter) newTerm(shift int, value *expr.Node) term {
	if c, ok := value.Int(); ok && c != 0 {
		zeros := bits.TrailingZeros64(uint64(c))
		return term{shift + zeros, s.g.Const(value.Type, c>>zeros)}
	}
	return term{shift, value}
}

// isMadeOfBytes reports whether n, which is no arithmetic, is better taken as its bytes than as one number.
func (s *ByteSplitter) isMadeOfBytes(n *expr.Node) bool {
	switch {
	case n.IsIndexOnly() || s.isArithmetic(n):
		return false
	case n.Op == expr.Select:
		return fitsByte(s.g, n)
	case n.Op == expr.LShr || n.Op == expr.Trunc || n.Op == expr.ZExt:
		return HasBytes(n.Args[0].Type) && s.isMadeOfBytes(n.Args[0])
	}
	return slices.Contains([]expr.Op{expr.Load, expr.Phi, expr.And, expr.Or, expr.Xor, expr.Add, expr.Sub}, n.Op)
}

// combineTerms returns the terms of arithmetic from those of its operands.
func (s *ByteSplitter) combineTerms(n *expr.Node) []term {
	g, terms := s.g, slices.Clone(s.getTerms(n.Args[0]))
	switch n.Op {
	case expr.Shl:
		for i := range terms {
			terms[i].shift += int(n.Args[1].Aux)
		}
	case expr.Mul:
		factors := slices.Clone(s.getTerms(n.Args[1]))
		if n.Args[1].Op == expr.Const {
			factors = []term{s.newTerm(0, n.Args[1])}
		} else if len(factors) > len(terms) {
			terms, factors = factors, terms
		}
		factor := s.joinTerms(factors, n.Type)
		for i, t := range terms {
			terms[i] = term{t.shift + factor.shift, g.Mul(t.value, factor.value)}
		}
	default:
		for _, t := range s.getTerms(n.Args[1]) {
			i, isFound := slices.BinarySearchFunc(terms, t.shift, func(other term, shift int) int { return other.shift - shift })
			if !isFound {
				terms = slices.Insert(terms, i, term{t.shift, g.Zero(n.Type)})
			}
			terms[i].value = g.Binary(n.Op, terms[i].value, t.value)
		}
	}
	return terms
}
