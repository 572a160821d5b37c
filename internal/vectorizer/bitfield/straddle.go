package bitfield

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A straddlingField is a value whose low bits are a field that may continue in the next words:
//
//	x = words[p / 64] >> p % 64
//	if (p % 64 + width > 64) x |= words[p / 64 + 1] << (64 - p % 64)
//
// That is proved for each width and each position within a word, by following every bit from its load.
type straddlingField struct {
	DividedAddress
	g           *expr.Graph
	value, word *expr.Node // word is the load that holds the field's first bit
	// isBigEndian says that the first bit of a byte, and of a field, is its highest.
	isBigEndian bool
}

// maxFieldBits fit in four bytes, wherever in the first of them they start.
const maxFieldBits = 25

// mergeWords returns x & mask from one load of four bytes, if x is a straddlingField.
func (w *Narrower) mergeWords(x, mask *expr.Node) *expr.Node {
	g, loads := w.Graph, slices.DeleteFunc(expr.Find(expr.Load, x), (*expr.Node).IsInvariant)
	if len(loads) == 0 || len(loads) > 4 || !w.CanLimitTripCount || x.Type.Bits < 8 {
		return nil
	}
	word := loads[0]
	for _, load := range loads {
		if offset, isConstant := g.Difference(load.Address(), word.Address()).Int(); !isConstant {
			return nil
		} else if offset < 0 {
			word = load
		}
	}
	a, ok := w.matchLoad(word)
	// Unconditional loads at any byte need no proof, and neither does one whole word.
	isPlain := a.Scale == 1 && !slices.ContainsFunc(loads, func(n *expr.Node) bool { return !n.Predicate().IsTrue() }) || len(loads) == 1 && word.Type.Bytes() == a.Scale
	if !ok || 8*a.Scale != 1<<a.Shift || isPlain {
		return nil
	}
	f := &straddlingField{DividedAddress: a, g: g, value: x, word: word}
	isCovered := f.proveAllWidths()
	if isCovered == nil {
		f.isBigEndian = true
		if isCovered = f.proveAllWidths(); isCovered == nil {
			return nil
		}
	}
	fitsWidth := g.ByConst(expr.Eq, g.Binary(expr.LShr, g.Resize(expr.ZExt, mask, expr.I64), a.Step), 0)
	w.Preconditions = append(w.Preconditions, isCovered, fitsWidth, a.GetPrecondition(g, w.TripCount))
	// The load may end three bytes after the field's first, which later iterations must then read.
	a.Shift, a.Scale = 3, 1
	w.TripCountLimits = append(w.TripCountLimits, LeaveIterations(g, w.TripCount, a.CountIterations(g, 3)))
	bytes, amount := w.reload(word, expr.I32, a.GetAddress(g)), g.ByConst(expr.And, g.Cast(expr.Trunc, a.Position, expr.I32), 7)
	if f.isBigEndian {
		bytes, amount = g.Intrinsic("bswap", expr.I32, bytes), g.Sub(g.Sub(g.Const(expr.I32, 32), g.Cast(expr.Trunc, a.Step, expr.I32)), amount)
	}
	return g.And(g.Resize(expr.ZExt, g.Binary(expr.LShr, bytes, amount), mask.Type), mask)
}

// proveAllWidths returns the condition that the width is one for which value is the field. It is nil if there is none.
func (f *straddlingField) proveAllWidths() *expr.Node {
	g := f.g
	if f.Step.Op == expr.Const {
		if !f.proveWidth(func(n *expr.Node) *expr.Node { return n }) {
			return nil
		}
		return g.True()
	}
	var inputs []*expr.Node
	expr.Walk(func(n *expr.Node) bool {
		if n.Op == expr.LiveIn || n.Op == expr.Load {
			inputs = append(inputs, n)
		}
		return n.Op != expr.Load
	}, f.Step)
	if len(inputs) != 1 || !inputs[0].Type.IsInt() || inputs[0].Type.Bits < 8 {
		return nil
	}
	var count int64
	for count < maxFieldBits && f.proveWidth(g.Replacer(map[*expr.Node]*expr.Node{inputs[0]: g.Const(inputs[0].Type, count+1)})) {
		count++
	}
	const minCount = 8 // bytes hold no more
	if count < minCount {
		return nil
	}
	return g.ByConst(expr.ULt, g.Plus(inputs[0], -1), count)
}

// proveWidth reports whether value is the field at each position, for the width that withInput makes of the step.
func (f *straddlingField) proveWidth(withInput expr.Mapping) bool {
	g := f.g
	width, isConstant := withInput(f.Step).Int()
	if !isConstant || width < 1 || width > min(maxFieldBits, int64(f.value.Type.Bits)) {
		return false
	}
	for phase := range int64(1) << f.Shift {
		origins := f.trace(f.value, g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
			if n.IsInvariant() {
				return withInput(n)
			}
			return f.evaluateLowBits(n, phase, mapped)
		}))
		for i := range width {
			expected := phase + i
			if f.isBigEndian {
				expected = (phase + width - 1 - i) ^ 7
			}
			if int64(origins[i]) != expected {
				return false
			}
		}
	}
	return true
}

// evaluateLowBits returns n where the position within the word is phase, if n masks the position or its negation. Otherwise it is nil.
func (f *straddlingField) evaluateLowBits(n *expr.Node, phase int64, mapped expr.Mapping) *expr.Node {
	g := f.g
	x, mask, isMasked := n.ByConst(expr.And)
	if dividend, divisor, ok := n.ByConst(expr.SRem); ok && divisor == 1<<f.Shift && dividend.Type.Max() >= f.maxPosition &&
		dividend == g.Resize(expr.ZExt, f.Position, dividend.Type) { // the precondition keeps it from being negative
		x, mask, isMasked = dividend, divisor-1, true
	}
	if !isMasked || mask < 0 || mask >= 1<<f.Shift || !x.IsIndexOnly() || x.Type.Bits < 8 {
		return nil
	}
	toByte := func(n *expr.Node) *expr.Node { return reduceModulo(g, n, 1<<f.Shift) }
	toFirstByte := func(n *expr.Node) *expr.Node { return g.Resize(expr.ZExt, g.At(n, 0, g.Index(0)), expr.I8) }
	step, isLinear := g.Step(toByte(x), 0)
	for _, sign := range []int64{1, -1} {
		if isLinear && step.IsInvariant() && mapped(step) == mapped(g.ByConst(expr.Mul, g.Cast(expr.Trunc, f.Step, expr.I8), sign)) {
			excess := g.Difference(toFirstByte(toByte(x)), g.ByConst(expr.Mul, toFirstByte(f.Position), sign))
			return g.Resize(expr.ZExt, g.ByConst(expr.And, g.Plus(mapped(excess), sign*phase), mask), n.Type)
		}
	}
	return nil
}

// bitOrigins holds, for each bit of a value, which bit of memory it is, counted from the first word.
type bitOrigins [64]int16

const (
	zeroBit    = -1
	unknownBit = -2
)

// trace returns the origins of n. evaluate gives the constant value of a node that does not depend on data.
func (f *straddlingField) trace(n *expr.Node, evaluate expr.Mapping) (origins bitOrigins) {
	width, getOrigin := n.Type.Bits, func(int) int16 { return unknownBit }
	getArgument := func(i int) bitOrigins { return f.trace(n.Args[i], evaluate) }
	// getConstant returns an operand as a number below limit, or else -1.
	getConstant := func(operand *expr.Node, limit int) int {
		if operand.IsIndexOnly() || operand.IsInvariant() {
			if c, ok := evaluate(operand).Int(); ok && operand.Type.Unsigned(c) < uint64(limit) {
				return int(operand.Type.Unsigned(c))
			}
		}
		return -1
	}
	// join takes the bits from first on of a value of twice the width.
	join := func(low, high bitOrigins, first int) {
		getOrigin = func(i int) int16 {
			if i+first < width {
				return low[i+first]
			}
			return high[i+first-width]
		}
	}
	zeros := bitOrigins(slices.Repeat([]int16{zeroBit}, len(origins)))
	switch {
	case n.Is(0):
		return zeros
	case n.Op == expr.Load && !n.IsInvariant() && getConstant(n.Predicate(), 2) == 1:
		if offset := f.g.Difference(n.Address(), f.word.Address()).Aux; offset < 64 {
			getOrigin = func(i int) int16 { return int16(8*int(offset) + i) } // every target is little-endian
		}
	case n.Op == expr.ZExt, n.Op == expr.Trunc:
		join(getArgument(0), zeros, 0)
	case n.Op == expr.Select && getConstant(n.Args[0], 2) >= 0:
		return getArgument(2 - getConstant(n.Args[0], 2))
	case n.Op == expr.LShr && getConstant(n.Args[1], width) >= 0:
		join(getArgument(0), zeros, getConstant(n.Args[1], width))
	case n.Op == expr.Shl && getConstant(n.Args[1], width) >= 0:
		join(zeros, getArgument(0), width-getConstant(n.Args[1], width))
	case n.Calls("fshr") && getConstant(n.Args[2], width) >= 0:
		join(getArgument(1), getArgument(0), getConstant(n.Args[2], width))
	case n.Op == expr.Or:
		x, y := getArgument(0), getArgument(1)
		getOrigin = func(i int) int16 {
			if x[i] == zeroBit {
				return y[i]
			} else if y[i] == zeroBit {
				return x[i]
			}
			return unknownBit
		}
	}
	origins = zeros
	for i := range width {
		origins[i] = getOrigin(i)
	}
	return origins
}
