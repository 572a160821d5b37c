// Package narrow does integer arithmetic in the fewest bits that give the same result.
// C promotes every byte to an int, which would waste three lanes in four.
package narrow

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A Narrower rewrites the nodes of one graph.
type Narrower struct {
	g *expr.Graph
	// KeepingType returns a node of the same type and value. Loads stay as they are.
	KeepingType expr.Mapping
	// MatchIdiom may give the low bits of a node in another form, or nil. It may be nil itself.
	MatchIdiom func(n *expr.Node, bits int) *expr.Node
	// MinBits is the narrowest size to which a range may bring a value whose user needs more.
	MinBits int
	// HasDeclined says that MinBits has kept some value wider than its range needs.
	HasDeclined bool

	lows       map[lowKey]*expr.Node
	sourceBits map[*expr.Node]int
}

type lowKey struct {
	n    *expr.Node
	bits int
}

// New returns a Narrower for the nodes of g that vary between lanes.
func New(g *expr.Graph) *Narrower {
	w := &Narrower{g: g, lows: map[lowKey]*expr.Node{}, sourceBits: map[*expr.Node]int{}}
	w.KeepingType = g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		switch {
		case !n.IsVarying() || n.Op == expr.Load || n.Op == expr.Insert:
			return n
		case n.Op == expr.Eq || n.Op == expr.ULt || n.Op == expr.SLt:
			return w.narrowCompare(n)
		case n.Op == expr.SIToFP || n.Op == expr.UIToFP:
			return w.narrowConversion(n)
		case n.Type.IsInt() && n.Type.Bits >= 8:
			return w.GetLowBits(n, n.Type.Bits)
		}
		return nil
	})
	return w
}

// findLaneBits returns the least lane size, from least up to but not including limit,
// from which one extension restores all the nodes.
func (w *Narrower) findLaneBits(least, limit int, exts []expr.Op, nodes ...*expr.Node) (int, expr.Op, bool) {
	for bits := least; bits < limit; bits *= 2 {
		for _, ext := range exts {
			fits := true
			for _, n := range nodes {
				fits = fits && w.g.Range(n).Fits(ext, bits)
			}
			if fits {
				return bits, ext, true
			}
		}
	}
	return 0, 0, false
}

// Extensions are the two ways to restore a narrowed value.
var (
	Extensions = []expr.Op{expr.ZExt, expr.SExt}
	onlyZero   = Extensions[:1]
	onlySign   = Extensions[1:]
)

// Resize returns n in lanes of this size, widened by ext if they are larger.
func (w *Narrower) Resize(ext expr.Op, n *expr.Node, bits int) *expr.Node {
	if bits > n.Type.Bits {
		return w.g.Cast(ext, w.KeepingType(n), expr.Int(bits))
	}
	return w.GetLowBits(n, bits)
}

// GetLowBits returns the low bits of n.
func (w *Narrower) GetLowBits(n *expr.Node, bits int) *expr.Node {
	key := lowKey{n, bits}
	if w.lows[key] == nil {
		w.lows[key] = w.deriveLow(n, bits)
	}
	return w.lows[key]
}

func (w *Narrower) deriveLow(n *expr.Node, bits int) *expr.Node {
	g, t := w.g, expr.Int(bits)
	low := func(i int) *expr.Node { return w.GetLowBits(n.Args[i], bits) }
	switch {
	case !n.IsVarying() || n.Op == expr.Load || n.Op == expr.Insert || n.Op == expr.Phi || n.Op == expr.Iter:
		return g.Cast(expr.Trunc, n, t)
	case n.Op.IsExtension() && n.Args[0].Type.Bits <= bits:
		return g.Cast(n.Op, w.KeepingType(n.Args[0]), t)
	case n.Op.IsExtension() || n.Op == expr.Trunc:
		return low(0)
	}
	// Narrowing pays only down to the size of the operands: below, it adds a cast each way.
	if fewer, ext, ok := w.findFewerBits(n, bits); ok {
		return g.Cast(ext, w.GetLowBits(n, fewer), t)
	}
	if w.MatchIdiom != nil {
		if idiom := w.MatchIdiom(n, bits); idiom != nil {
			return idiom
		}
	}
	switch n.Op {
	case expr.Add, expr.Sub, expr.Mul, expr.And, expr.Or, expr.Xor:
		return g.Binary(n.Op, low(0), low(1))
	case expr.Select:
		return g.Select(w.KeepingType(n.Args[0]), low(1), low(2))
	case expr.Shl:
		if r := g.Range(n.Args[1]); r.Lo >= 0 && r.Hi < int64(bits) {
			return g.Binary(expr.Shl, low(0), low(1))
		}
	default:
	}
	if narrow := w.narrowOperands(n, bits); narrow != nil {
		return g.Cast(expr.Trunc, narrow, t)
	}
	return g.Cast(expr.Trunc, g.Rebuild(n, w.KeepingType), t)
}

// getSourceBits returns the size of the widest value that n starts from.
func (w *Narrower) getSourceBits(n *expr.Node) int {
	switch {
	case !n.IsVarying() || n.Op == expr.Iter:
		return 8
	case n.Op == expr.Load || n.Op == expr.Insert || n.Op == expr.Phi || n.Op == expr.LiveOut || n.Type.IsFloat():
		return min(max(n.Type.Bits, 8), 32)
	case w.sourceBits[n] == 0:
		w.sourceBits[n] = slices.Max(append(expr.MapAll(n.Args, w.getSourceBits), 8))
	}
	return w.sourceBits[n]
}

// FitsFewerBits reports whether GetLowBits computes n in narrower lanes, and extends the result.
func (w *Narrower) FitsFewerBits(n *expr.Node, bits int) bool {
	_, _, ok := w.findFewerBits(n, bits)
	return ok
}

func (w *Narrower) findFewerBits(n *expr.Node, limit int) (int, expr.Op, bool) {
	bits, ext, ok := w.findLaneBits(w.getSourceBits(n), limit, Extensions, n)
	if ok && bits < w.MinBits {
		w.HasDeclined = true
		return w.findLaneBits(w.MinBits, limit, Extensions, n)
	}
	return bits, ext, ok
}

// narrowOperands narrows an operation that needs the high bits of its operands, to
// no fewer than least bits. It returns nil if they do not fit.
func (w *Narrower) narrowOperands(n *expr.Node, least int) *expr.Node {
	g, op, exts, operands := w.g, n.Op, Extensions, n.Args
	if a, b, ok := MatchAbsoluteDifference(g, n); ok {
		a, b = w.GetLowBits(a, 8), w.GetLowBits(b, 8)
		return g.Cast(expr.ZExt, g.Sub(g.Binary(expr.UMax, a, b), g.Binary(expr.UMin, a, b)), expr.Int(least))
	}
	switch {
	case op == expr.LShr || op == expr.AShr:
		return w.narrowRightShift(n, least)
	case op == expr.UDiv || op == expr.URem:
		exts = onlyZero
	case op == expr.SDiv || op == expr.SRem || n.Calls("abs"):
		exts, operands = onlySign, append([]*expr.Node{n}, operands...)
	case !op.IsMinMax():
		return nil
	}
	bits, ext, ok := w.findLaneBits(least, n.Type.Bits, exts, operands...)
	switch {
	case !ok:
		return nil
	case op == expr.Intrinsic:
		return g.Intrinsic(n.Name, expr.Int(bits), w.GetLowBits(n.Args[0], bits))
	case ext == expr.ZExt && (op == expr.SMin || op == expr.SMax):
		op = op.Unsigned()
	}
	return g.Binary(op, w.GetLowBits(n.Args[0], bits), w.GetLowBits(n.Args[1], bits))
}

func (w *Narrower) narrowRightShift(n *expr.Node, least int) *expr.Node {
	x, by := n.Args[0], w.g.Range(n.Args[1])
	for bits := least; bits < n.Type.Bits && by.Lo >= 0; bits *= 2 {
		op := expr.LShr
		switch r := w.g.Range(x); {
		case by.Hi >= int64(bits):
			continue
		case by.Hi+int64(least) <= int64(bits), r.Fits(expr.ZExt, bits):
		case (n.Op == expr.AShr || by.Hi+int64(least) <= int64(n.Type.Bits)) && r.Fits(expr.SExt, bits): // the fill of either shift is dropped
			op = expr.AShr
		default:
			continue
		}
		if op == expr.AShr && bits < w.MinBits {
			w.HasDeclined = true
			continue
		}
		return w.g.Binary(op, w.GetLowBits(x, bits), w.GetLowBits(n.Args[1], bits))
	}
	return nil
}

func (w *Narrower) narrowCompare(n *expr.Node) *expr.Node {
	a, b, op := n.Args[0], n.Args[1], n.Op
	if a.Type == expr.Bool {
		return nil
	}
	if x, ok := matchConditionalNegation(a); ok && op == expr.Eq && b.Is(0) {
		return w.KeepingType(w.g.Eq(x, b))
	}
	least := max(w.getSourceBits(n), w.MinBits)
	if b.Op == expr.Const && least > 16 && w.lows[lowKey{a, 16}] != nil { // another user has paid for the cast
		least = 16
	}
	bits, ext, ok := w.findLaneBits(least, a.Type.Bits, Extensions, a, b)
	if !ok {
		return nil
	}
	if op == expr.SLt && ext == expr.ZExt {
		op = expr.ULt
	}
	return w.g.Binary(op, w.GetLowBits(a, bits), w.GetLowBits(b, bits))
}

// matchConditionalNegation takes apart "c ? -x : x", in either order.
func matchConditionalNegation(n *expr.Node) (x *expr.Node, ok bool) {
	for i := 1; i <= 2 && n.Op == expr.Select; i++ {
		if negation, x := n.Args[i], n.Args[3-i]; negation.Op == expr.Sub && negation.Args[0].Is(0) && negation.Args[1] == x {
			return x, true
		}
	}
	return nil, false
}

// narrowConversion starts from 32 signed bits where it can: only those have an instruction everywhere.
func (w *Narrower) narrowConversion(n *expr.Node) *expr.Node {
	x, ext := n.Args[0], expr.SExt
	r := w.g.Range(x)
	if n.Op == expr.UIToFP {
		r, ext = w.g.URange(x), expr.ZExt
	}
	if !r.Fits(expr.SExt, 32) {
		return nil
	}
	return w.g.Cast(expr.SIToFP, w.Resize(ext, x, 32), n.Type)
}

// MatchAbsoluteDifference takes apart |a - b|, where the difference does not wrap.
func MatchAbsoluteDifference(g *expr.Graph, n *expr.Node) (a, b *expr.Node, ok bool) {
	switch {
	case n.Calls("abs") && n.Args[0].Op == expr.Sub:
		a, b = n.Args[0].Args[0], n.Args[0].Args[1]
	case n.Op == expr.Select && n.Args[1].Op == expr.Sub:
		a, b = n.Args[1].Args[0], n.Args[1].Args[1]
		if n.Args[2] != g.Sub(b, a) && n.Args[2] != g.Neg(n.Args[1]) || n.Args[0] != g.SLt(b, a) && n.Args[0] != g.ULt(b, a) {
			return nil, nil, false
		}
	default:
		return nil, nil, false
	}
	return a, b, n.Type.Bits > 8 && g.Range(a).Fits(expr.ZExt, 8) && g.Range(b).Fits(expr.ZExt, 8)
}
