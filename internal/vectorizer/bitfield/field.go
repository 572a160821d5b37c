package bitfield

import (
	"math/bits"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
)

// A Narrower rewrites the extraction of a field so that it has one load, of the narrowest type that holds the field.
// Each new load reads only bytes that the old ones read in TripCount iterations.
type Narrower struct {
	Graph     *expr.Graph
	TripCount *expr.Node
	// CanLimitTripCount says that the original loop can run the last iterations.
	CanLimitTripCount bool
	// The replacements are right only if Preconditions hold, and only in the iterations before each of TripCountLimits.
	Preconditions, TripCountLimits []*expr.Node
}

// Rewrite returns the replacement of n, or nil.
func (w *Narrower) Rewrite(n *expr.Node) *expr.Node {
	if !n.IsVarying() || n.IsIndexOnly() || n.Level() != 0 {
		return nil
	}
	g := w.Graph
	switch {
	case n.Op == expr.Or:
		return w.mergeBytes(n)
	case n.Op == expr.Trunc && n.Type == expr.Bool:
		if field := w.narrowField(n.Args[0], g.Const(n.Args[0].Type, 1)); field != nil {
			return g.Not(g.ByConst(expr.Eq, field, 0))
		}
	case n.Op == expr.Eq && n.Args[1].Is(0) && n.Args[0].Op == expr.And:
		for i, mask := range n.Args[0].Args {
			if word := n.Args[0].Args[1-i]; mask.Op == expr.Shl && mask.Args[0].Is(1) && word.Op == expr.Load {
				if field := w.narrowToByte(word, mask.Args[1], 1); field != nil {
					return g.ByConst(expr.Eq, field, 0)
				}
			}
		}
	case n.Op == expr.And:
		for i, mask := range n.Args {
			if mask.IsInvariant() {
				if field := w.narrowField(n.Args[1-i], mask); field != nil {
					return field
				}
				return w.mergeWords(n.Args[1-i], mask)
			}
		}
	}
	return nil
}

// matchLoad takes a load that every iteration makes at a divided address.
func (w *Narrower) matchLoad(n *expr.Node) (DividedAddress, bool) {
	if n.Op != expr.Load || !n.Predicate().IsTrue() {
		return DividedAddress{}, false
	}
	return MatchDividedAddress(w.Graph, n.Address())
}

// reload returns a load of another type or address, at the position of the load n and with no alignment.
func (w *Narrower) reload(n *expr.Node, t expr.Type, address *expr.Node) *expr.Node {
	return w.Graph.Load(t, 0, n.Predicate(), address, n.Position(), &ir.InstLoad{Align: 1})
}

// narrowField returns shifted & mask, for a word that is shifted right by a varying amount.
func (w *Narrower) narrowField(shifted, mask *expr.Node) *expr.Node {
	g := w.Graph
	if shifted.Op == expr.Trunc || shifted.Op == expr.ZExt {
		shifted = shifted.Args[0]
	}
	if shifted.Op != expr.LShr || !shifted.Args[1].IsIndexOnly() || shifted.Type.Bits < 8 || mask.Type.Bits < 8 {
		return nil
	}
	word, amount := shifted.Args[0], shifted.Args[1]
	if word.Op == expr.ZExt {
		word = word.Args[0]
	}
	if _, ok := w.matchLoad(word); !ok {
		return nil
	}
	if c, ok := mask.Int(); ok {
		if field := w.narrowToByte(word, amount, c); field != nil {
			return g.Cast(expr.ZExt, field, mask.Type)
		}
	}
	fits := g.ByConst(expr.ULt, g.Cast(expr.ZExt, mask, expr.I64), 1<<maxFieldBits)
	if word.Type != expr.I64 || !g.Range(amount).Fits(expr.ZExt, 3) || fits.IsFalse() {
		return nil
	}
	w.Preconditions = append(w.Preconditions, fits)
	return g.And(g.Resize(expr.ZExt, g.Binary(expr.LShr, w.reload(word, expr.I32, word.Address()), g.Cast(expr.Trunc, amount, expr.I32)), mask.Type), mask)
}

// narrowToByte returns (word >> amount) & mask as a byte, if the words hold consecutive fields of 1, 2 or 4 bits from their low end.
func (w *Narrower) narrowToByte(word, amount *expr.Node, mask int64) *expr.Node {
	g := w.Graph
	a, ok := w.matchLoad(word)
	width := int64(word.Type.Bits) >> a.Shift
	if !ok || a.Scale != word.Type.Bytes() || width < 1 || width > 4 || mask < 1 || mask >= 1<<width || word.Type == expr.I8 && width > 1 {
		return nil
	}
	index, offset, wordBits := g.Cast(expr.Trunc, a.Position, expr.I8), g.Cast(expr.Trunc, amount, expr.I8), int64(word.Type.Bits)
	scaled := g.ByConst(expr.Mul, index, width)
	forms := []*expr.Node{g.ByConst(expr.And, scaled, wordBits-width), g.ByConst(expr.And, scaled, wordBits-1), g.ByConst(expr.Mul, g.ByConst(expr.And, index, 1<<a.Shift-1), width)}
	if !g.Range(amount).Fits(expr.ZExt, 7) || !slices.Contains(forms, offset) {
		return nil
	}
	// Every target is little-endian.
	w.Preconditions = append(w.Preconditions, a.GetPrecondition(g, w.TripCount))
	a.Shift, a.Scale = 3-bits.TrailingZeros64(uint64(width)), 1
	byteValue, offset := w.reload(word, expr.I8, a.GetAddress(g)), g.ByConst(expr.And, scaled, 7)
	if width == 1 { // few targets shift bytes by different amounts, and this shift moves out of the loop
		return g.Cast(expr.ZExt, g.Not(g.ByConst(expr.Eq, g.And(byteValue, g.Binary(expr.Shl, g.Const(expr.I8, 1), offset)), 0)), expr.I8)
	}
	return g.ByConst(expr.And, g.Binary(expr.LShr, byteValue, offset), mask)
}

// mergeBytes takes a word of 2, 4 or 8 consecutive bytes in either order.
func (w *Narrower) mergeBytes(n *expr.Node) *expr.Node {
	g, loads := w.Graph, map[int64]*expr.Node{} // by their byte in the word
	for todo := []*expr.Node{n}; len(todo) > 0; todo = todo[1:] {
		part, shift := todo[0], int64(0)
		if part.Op == expr.Or && len(todo) < 8 {
			todo = append(todo, part.Args...)
			continue
		}
		if x, amount, ok := part.ByConst(expr.Shl); ok {
			part, shift = x, amount
		}
		if part.Op != expr.ZExt || part.Args[0].Type != expr.I8 || shift%8 != 0 || loads[shift/8] != nil {
			return nil
		}
		if _, ok := w.matchLoad(part.Args[0]); !ok {
			return nil
		}
		loads[shift/8] = part.Args[0]
	}
	count := int64(len(loads))
	if count&(count-1) != 0 || count > n.Type.Bytes() || loads[0] == nil || loads[count-1] == nil {
		return nil
	}
	direction := g.Difference(loads[count-1].Address(), loads[0].Address()).Aux / (count - 1)
	for i := range count {
		if loads[i] == nil || direction*direction != 1 || !g.Difference(loads[i].Address(), loads[0].Address()).Is(i*direction) {
			return nil
		}
	}
	t := expr.Int(8 * int(count))
	if direction > 0 {
		return g.Cast(expr.ZExt, w.reload(loads[0], t, loads[0].Address()), n.Type)
	}
	return g.Cast(expr.ZExt, g.Intrinsic("bswap", t, w.reload(loads[0], t, loads[count-1].Address())), n.Type)
}
