package swar

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A fieldSplitter writes each word as the sum of field[i] << (i * fieldBits), modulo the word's size.
// The fields have the word's type and any value, so that sums and differences hold field by field.
type fieldSplitter struct {
	g         *expr.Graph
	wordType  expr.Type
	fieldBits int
	fields    expr.NodeMap[[]*expr.Node]
	mapped    expr.Mapping
}

// SplitSignedFields returns a mapping that computes each field which is extracted from a word by itself.
// It is nil unless the roots take the absolute values of a word's fields.
func SplitSignedFields(g *expr.Graph, roots []*expr.Node) expr.Mapping {
	for _, n := range expr.Find(expr.Xor, roots...) {
		if _, fieldBits, ok := matchFieldwiseAbs(g, n); ok {
			s := &fieldSplitter{g: g, wordType: n.Type, fieldBits: fieldBits}
			s.mapped = g.Rewriter(s.rewriteExtraction)
			return s.mapped
		}
	}
	return nil
}

// matchFieldwiseAbs matches (x + s) ^ s, where s has all bits set in each field of x whose top bit is set.
//
// A negative field has borrowed 1 from the next. Adding s carries out of exactly those fields, which repays that.
// So the result's fields are the absolute values of those of x, if these are below 1 << (fieldBits - 1).
func matchFieldwiseAbs(g *expr.Graph, n *expr.Node) (x *expr.Node, fieldBits int, ok bool) {
	if n.Op != expr.Xor || n.IsIndexOnly() {
		return nil, 0, false
	}
	for i, signMasks := range n.Args {
		if signMasks.Op != expr.Mul && signMasks.Op != expr.Sub {
			continue
		}
		product := g.Sum(signMasks)
		if product.Const != 0 || len(product.Terms) != 1 {
			continue
		}
		shifted, lowBits, ok := product.Terms[0].Node.ByConst(expr.And)
		if !ok {
			continue
		}
		x, amount, ok := shifted.ByConst(expr.LShr)
		if fieldBits = int(amount) + 1; !ok || fieldBits < 8 || fieldBits >= n.Type.Bits || n.Type.Bits%fieldBits != 0 {
			continue
		}
		fieldMask := int64(1)<<fieldBits - 1
		if product.Terms[0].Factor == fieldMask && uint64(lowBits) == n.Type.Unsigned(-1)/uint64(fieldMask) && g.Difference(g.Sub(n.Args[1-i], signMasks), x).Is(0) {
			return x, fieldBits, true
		}
	}
	return nil, 0, false
}

// rewriteExtraction replaces a mask of the lowest field, and a shift by whole fields.
func (s *fieldSplitter) rewriteExtraction(n *expr.Node, _ expr.Mapping) *expr.Node {
	g := s.g
	if n.IsIndexOnly() || n.Op == expr.Load {
		return n
	}
	if n.Type != s.wordType {
		return nil
	}
	if word, mask, ok := n.ByConst(expr.And); ok && mask == 1<<s.fieldBits-1 {
		lowest := s.getFields(word)[0]
		if s.fitsField(lowest) {
			return lowest
		}
		return g.ByConst(expr.And, lowest, mask)
	}
	word, amount, ok := n.ByConst(expr.LShr)
	if !ok || !s.isWholeFields(amount) || slices.ContainsFunc(s.getFields(word), func(field *expr.Node) bool { return !s.fitsField(field) }) {
		return nil
	}
	shifted := g.Zero(n.Type)
	for i, field := range s.getFields(word)[int(amount)/s.fieldBits:] {
		if !field.Is(0) {
			shifted = g.Add(shifted, g.ByConst(expr.Shl, field, int64(i*s.fieldBits)))
		}
	}
	return shifted
}

func (s *fieldSplitter) isWholeFields(amount int64) bool {
	return amount > 0 && amount < int64(s.wordType.Bits) && amount%int64(s.fieldBits) == 0
}

// fitsField reports whether a field neither borrows from the next nor carries into it.
func (s *fieldSplitter) fitsField(field *expr.Node) bool {
	return s.g.Range(field).Fits(expr.ZExt, s.fieldBits) || boundAbsoluteSum(s.g, field) < float64(int64(1)<<s.fieldBits-1)
}

func (s *fieldSplitter) getFields(word *expr.Node) []*expr.Node {
	fields := s.fields.Get(word)
	if fields == nil {
		fields = s.deriveFields(word)
		s.fields.Set(word, fields)
	}
	return fields
}

func (s *fieldSplitter) deriveFields(word *expr.Node) []*expr.Node {
	g := s.g
	fields := slices.Repeat([]*expr.Node{g.Zero(word.Type)}, word.Type.Bits/s.fieldBits)
	if x, fieldBits, ok := matchFieldwiseAbs(g, word); ok && fieldBits == s.fieldBits &&
		!slices.ContainsFunc(s.getFields(x), func(field *expr.Node) bool { return g.Range(field).Magnitude() >= 1<<(fieldBits-1) }) {
		return expr.MapAll(s.getFields(x), func(field *expr.Node) *expr.Node { return g.Intrinsic("abs", word.Type, field) })
	}
	switch x, amount, isShift := word.ByConst(expr.Shl); {
	case isShift && s.isWholeFields(amount):
		copy(fields[int(amount)/s.fieldBits:], s.getFields(x))
	case isSum(g, word), word.Op == expr.Sub:
		op := expr.Add
		if word.Op == expr.Sub {
			op = expr.Sub
		}
		for i := range fields {
			fields[i] = g.Binary(op, s.getFields(word.Args[0])[i], s.getFields(word.Args[1])[i])
		}
	default:
		fields[0] = s.mapped(word)
	}
	return fields
}
