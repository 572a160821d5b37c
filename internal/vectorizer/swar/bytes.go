package swar

import (
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A ByteSplitter gives the bytes of integers, lowest first, as nodes of 8 bits. Memory is little-endian.
type ByteSplitter struct {
	g *expr.Graph
	// Map returns a node of the same type and value, in which a byte that is extracted from a word is computed by itself.
	Map expr.Mapping
	// HasByteOperation says that some byte has been extracted from a word, or computed without its neighbors.
	HasByteOperation bool

	bytes        expr.NodeMap[[]*expr.Node]
	terms        expr.NodeMap[[]term]
	movePosition func(expr.Position) expr.Position
}

// NewByteSplitter returns a splitter for the body of an innermost loop. movePosition gives a load its position among the new stores.
func NewByteSplitter(g *expr.Graph, movePosition func(expr.Position) expr.Position) *ByteSplitter {
	s := &ByteSplitter{g: g, movePosition: movePosition}
	s.Map = g.Rewriter(s.rewriteExtraction)
	return s
}

// HasBytes reports whether t is an integer of whole bytes.
func HasBytes(t expr.Type) bool { return t.IsInt() && t.Bits%8 == 0 }

// SetBytes gives a phi its bytes, before any node that uses it is split.
func (s *ByteSplitter) SetBytes(phi *expr.Node, bytes []*expr.Node) { s.bytes.Set(phi, bytes) }

// JoinBytes returns the integer that has these bytes.
func JoinBytes(g *expr.Graph, bytes []*expr.Node) *expr.Node {
	word := g.Zero(expr.Int(8 * len(bytes)))
	for i, b := range bytes {
		word = g.Or(word, g.ByConst(expr.Shl, g.Cast(expr.ZExt, b, word.Type), int64(8*i)))
	}
	return word
}

func (s *ByteSplitter) rewriteExtraction(n *expr.Node, _ expr.Mapping) *expr.Node {
	switch {
	case n.IsInvariant():
		return n
	case n.Op == expr.Load:
		return s.newLoad(n, n.Type, 0)
	case n.IsIndexOnly():
		return n
	case n.Op == expr.SDiv:
		return s.expandDivision(n)
	case (n.Op == expr.And || n.Op == expr.LShr || n.Op == expr.Trunc) && HasBytes(n.Type) && HasBytes(n.Args[0].Type):
		if bytes := s.GetBytes(n); !slices.ContainsFunc(bytes[1:], func(b *expr.Node) bool { return !b.Is(0) }) {
			s.HasByteOperation = true
			return s.g.Cast(expr.ZExt, bytes[0], n.Type)
		}
	}
	return nil
}

// expandDivision writes a signed division by a power of two as shifts, since the packer has no division. It returns nil for another divisor.
func (s *ByteSplitter) expandDivision(n *expr.Node) *expr.Node {
	g := s.g
	dividend, divisor, ok := n.ByConst(expr.SDiv)
	if !ok || divisor < 2 || divisor&(divisor-1) != 0 {
		return nil
	}
	x, amount := s.Map(dividend), int64(bits.TrailingZeros64(uint64(divisor)))
	if n.Type.Bits > 16 && amount < 15 && g.Range(x).Fits(expr.SExt, 16) {
		x = g.Cast(expr.Trunc, x, expr.I16)
	}
	// A negative dividend gets a bias of divisor - 1, so that the shift rounds toward zero.
	bias := g.ByConst(expr.LShr, g.ByConst(expr.AShr, x, amount-1), int64(x.Type.Bits)-amount)
	return g.Cast(expr.SExt, g.ByConst(expr.AShr, g.Add(x, bias), amount), n.Type)
}

func (s *ByteSplitter) newLoad(load *expr.Node, t expr.Type, offset int) *expr.Node {
	return s.g.Load(t, 0, s.Map(load.Predicate()), s.g.Plus(s.Map(load.Address()), int64(offset)), s.movePosition(load.Position()), load.Src)
}

// GetBytes takes a node for whose type HasBytes holds.
func (s *ByteSplitter) GetBytes(n *expr.Node) []*expr.Node {
	bytes := s.bytes.Get(n)
	if bytes != nil {
		return bytes
	}
	g := s.g
	bytes = make([]*expr.Node, n.Type.Bytes())
	isChannel := fitsByte(g, n)
	for i := range bytes {
		if i > 0 && isChannel {
			bytes[i] = g.Zero(expr.I8)
			continue
		}
		// A clamp stays whole, so that the packer finds it.
		if !n.IsIndexOnly() && (!isChannel || n.Op != expr.Select) {
			bytes[i] = s.deriveByte(n, i)
		}
		if bytes[i] == nil {
			bytes[i] = g.Cast(expr.Trunc, g.ByConst(expr.LShr, s.rebuildOperands(n), int64(8*i)), expr.I8)
		}
	}
	s.bytes.Set(n, bytes)
	return bytes
}

// rebuildOperands is Map for the operands of n alone.
func (s *ByteSplitter) rebuildOperands(n *expr.Node) *expr.Node {
	if n.IsIndexOnly() || n.Op == expr.SDiv {
		return s.Map(n)
	}
	return s.g.Rebuild(n, s.Map)
}

// fitsByte reports whether n is from 0 to 255, also where a comparison shows that.
func fitsByte(g *expr.Graph, n *expr.Node) bool {
	if n.Op == expr.Select {
		if x, limit, ok := n.Args[0].ByConst(expr.ULt); ok && x == n.Args[1] && 0 <= limit && limit <= 256 {
			return fitsByte(g, n.Args[2])
		}
		if test := n.Args[0]; test.Op == expr.ULt && test.Args[1] == n.Args[2] && g.Range(test.Args[0]).Fits(expr.ZExt, 8) {
			return fitsByte(g, n.Args[1])
		}
	}
	return g.Range(n).Fits(expr.ZExt, 8)
}

// deriveByte returns a byte of n from parts of its operands, or nil if it needs them whole.
func (s *ByteSplitter) deriveByte(n *expr.Node, index int) *expr.Node {
	g := s.g
	if n.Op == expr.Load {
		return s.newLoad(n, expr.I8, index)
	}
	if len(n.Args) == 0 || !HasBytes(n.Args[len(n.Args)-1].Type) {
		return nil
	}
	getByte := func(operand, index int) *expr.Node {
		if bytes := s.GetBytes(n.Args[operand]); index < len(bytes) {
			return bytes[index]
		}
		return g.Zero(expr.I8)
	}
	switch n.Op {
	case expr.Trunc, expr.ZExt:
		return getByte(0, index)
	case expr.And:
		return maskByte(g, getByte(0, index), getByte(1, index))
	case expr.Or, expr.Xor:
		return g.Binary(n.Op, getByte(0, index), getByte(1, index))
	case expr.Select:
		return g.Select(s.Map(n.Args[0]), getByte(1, index), getByte(2, index))
	case expr.LShr:
		amount, ok := getShiftAmount(n)
		switch offset := 8*index + amount; {
		case !ok:
			return nil
		case offset%8 == 0:
			return getByte(0, offset/8)
		case s.isArithmetic(n.Args[0]) && offset+8 <= n.Type.Bits:
			return s.extractByte(n.Args[0], offset)
		default:
			return g.Or(g.ByConst(expr.LShr, getByte(0, offset/8), int64(offset%8)), g.ByConst(expr.Shl, getByte(0, offset/8+1), int64(8-offset%8)))
		}
	default:
		if s.isArithmetic(n) {
			return s.extractByte(n, 8*index)
		}
		if averages := s.matchAverages(n); averages != nil {
			s.HasByteOperation = true
			return averages[index]
		}
		return nil
	}
}

func getShiftAmount(n *expr.Node) (int, bool) {
	amount, ok := n.Args[1].Int()
	return int(amount), ok && 0 < amount && amount < int64(n.Type.Bits)
}

// maskByte returns x & mask, without the bits that a shift has brought in from a neighbor only for the mask to clear them.
func maskByte(g *expr.Graph, x, mask *expr.Node) *expr.Node {
	for i, part := range x.Args {
		if x.Op == expr.Or && mask.Op == expr.Const && g.And(part, mask).Is(0) {
			return g.And(x.Args[1-i], mask)
		}
	}
	return g.And(x, mask)
}

// matchAverages returns the bytes of n if each is an average, so that none carries into the next, and else nil.
func (s *ByteSplitter) matchAverages(n *expr.Node) (averages []*expr.Node) {
	if n.Op != expr.Add && n.Op != expr.Sub || !slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return arg.Op == expr.And }) {
		return nil
	}
	for i, x := range s.GetBytes(n.Args[0]) {
		average := matchAverage(s.g, n.Op, x, s.GetBytes(n.Args[1])[i])
		if average == nil {
			return nil
		}
		averages = append(averages, average)
	}
	return averages
}

// matchAverage takes "x op y" if that is (a & b) + ((a ^ b) >> 1) or (a | b) - ((a ^ b) >> 1), which lie between a and b.
// It returns them in terms of (a + b + 1) >> 1, for which targets have an instruction, and else nil.
func matchAverage(g *expr.Graph, op expr.Op, x, y *expr.Node) *expr.Node {
	if op == expr.Add && y.Op == expr.And {
		x, y = y, x
	}
	if (op != expr.Add || x.Op != expr.And) && (op != expr.Sub || x.Op != expr.Or) || y != g.ByConst(expr.LShr, g.Binary(expr.Xor, x.Args[0], x.Args[1]), 1) {
		return nil
	}
	roundUp := func(a, b *expr.Node) *expr.Node {
		sum := g.Add(g.Cast(expr.ZExt, a, expr.I16), g.Cast(expr.ZExt, b, expr.I16))
		return g.Cast(expr.Trunc, g.ByConst(expr.LShr, g.Plus(sum, 1), 1), expr.I8)
	}
	if op == expr.Sub {
		return roundUp(x.Args[0], x.Args[1])
	}
	// The complements cancel between nested averages.
	return g.Not(roundUp(g.Not(x.Args[0]), g.Not(x.Args[1])))
}
