package loopgen

import (
	"fmt"
	"math/rand/v2"
)

// buildClamp returns a saturating addition, subtraction or conversion, or a near miss of one.
func (t *tree) buildClamp() term {
	operand := t.buildOperand()
	if t.chance(60) {
		operand = operand.apply(t.vary("+", "-"), t.buildConverted())
	}
	limits := newTerm(t.choose(u8, u8, i8, i16, u16, scalar{bits: 10}), "")
	return t.clampNear(operand, limits.low, limits.high)
}

// clampNear clamps operand to [low, high], or to bounds of which one is off by one.
// high must be one less than a power of two, and low must be 0 or -high-1.
func (g *imageGenerator) clampNear(operand term, low, high int64) term {
	x, form, tableID := g.bind(operand.scaleTo(30)), g.IntN(12), g.Uint32() // the forms negate x, or add to it
	lowError, highError := g.vary[int64](0, 0, 0, 0, 0, 0, 0, 0, 1, -1), g.vary[int64](0, 0, 0, 0, 0, 0, 0, 0, 1, -1)
	l, h := newConstant(low+lowError), newConstant(high+highError)
	clamped := term{low: min(l.low, low), high: max(h.high, high)}
	switch {
	case form <= 1 && low == 0: // yields -1 for high, which is exact only after truncation
		clamped.text, clamped.low = fmt.Sprintf("((%s & ~%s) ? (-%[1]s) >> 31%[3]s : %[1]s)", x, h, g.choose("", " & "+h.text)), -1
	case form == 2 && low == 0:
		count := g.choose[int64](6, 6, 6, 5, 8)
		mask := (high+1)<<g.vary(count, count, count, count+1, count-1) - 1
		clamped.text, clamped.high = fmt.Sprintf("((%s & ~%#x) == 0 ? %[1]s >> %[3]d : %[1]s < 0 ? 0 : %[4]s)", x, mask, count, h), 2*high+1
	case form <= 3:
		clamped.text = fmt.Sprintf("((u32)(%s - %s) > %d ? (%[1]s >> 31 ? %[2]s : %[4]s) : %[1]s)", x, l, h.high-l.low, h)
	case form == 4: // the limits in the comparisons differ from the results
		clamped.text = fmt.Sprintf("(%s < %s ? %d : %[1]s > %[4]s ? %[5]d : %[1]s)", x, l, low, h, high)
	case form == 5:
		return selectTerm(fmt.Sprint(x, " > ", h), h, x)
	case form == 6:
		clamped.text = g.declareLocal(i32, x.text)
		g.emitf("if (%s > %s) %[1]s = %[2]s;", clamped, h)
		g.emitf("if (%s <= %s) %[1]s = %[2]s;", clamped, l)
	case form == 7:
		lower := g.bind(selectTerm(fmt.Sprint(x, " > ", l), x, l))
		clamped.text = selectTerm(fmt.Sprint(lower, " < ", h), lower, h).text
	case form == 8:
		clamped.text = fmt.Sprintf("__builtin_elementwise_max(__builtin_elementwise_min(%s, %s), %s)", x, h, l)
	case form == 9 && high <= 255:
		return g.clampByTable(x, tableID, low, high)
	default:
		clamped.text = fmt.Sprintf("(%s < %s ? %[2]s : %[1]s > %[3]s ? %[3]s : %[1]s)", x, l, h)
	}
	return clamped
}

// clampByTable looks x up in a table of clamped bytes. One table in four has one wrong entry.
func (g *imageGenerator) clampByTable(x term, id uint32, low, high int64) term {
	const bias = 512
	element, wrongIndex := u8, g.IntN(4*2*bias)
	if low < 0 {
		element = i8
	}
	table := g.declareTable(id, element, 2*bias, func(_ *rand.Rand, index int) int64 {
		entry := min(max(int64(index-bias), low), high)
		if index == wrongIndex {
			entry ^= 1
		}
		return entry
	})
	return term{fmt.Sprintf("(%s + %d)[%s]", table, bias, x.scaleTo(9)), low, high}
}
