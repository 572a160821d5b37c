package loopgen

import (
	"fmt"
	"math/rand/v2"
)

// chooseIdiom returns the builder of an operation that targets have an instruction for.
// Each builder also writes near misses, for which that instruction would be wrong.
func (t *tree) chooseIdiom() func() term {
	return t.choose(
		t.buildAverage, t.buildAverage, t.buildMultiplyHigh, t.buildMultiplyHigh, t.buildWeightedSum, t.buildWeightedSum, t.buildWeightedSum,
		t.buildBinary, t.buildBinary, t.buildClamp, t.buildClamp, t.buildAbs, t.buildSelect, t.buildBlend, t.buildReplicate,
		t.buildPack, t.buildUnpack, t.buildVariableShift, t.buildLookup,
	)
}

// buildConverted returns an operand, sometimes reinterpreted with another width or signedness.
func (t *tree) buildConverted() term {
	operand := t.buildOperand()
	if t.chance(25) {
		return operand.truncate(t.vary(u8, i8, u16, i16))
	}
	return operand
}

// shiftRounded returns (sum + 2^(count-1)) >> count, or that with a missing or inexact bias.
func (t *tree) shiftRounded(sum term, count int64) term {
	half := int64(1) << count >> 1
	if bias := t.vary(half, half, half, half, 0, 0, half-1, half+1); bias != 0 {
		sum = sum.applyConstant("+", bias)
	}
	if t.chance(8) { // the carry out of the narrow type is lost
		sum = sum.truncate(t.choose(u8, u16, i16))
	}
	return sum.shiftRight(newConstant(count))
}

func (t *tree) buildAverage() term {
	a, b := t.buildOperand(), t.buildOperand()
	switch t.IntN(8) {
	case 0:
		return t.shiftRounded(a.apply("+", b).apply("+", t.buildOperand()).apply("+", t.buildOperand()), 2)
	case 1:
		return t.shiftRounded(a.apply("+", b.applyConstant("*", 2)).apply("+", t.buildOperand()), 2)
	case 2: // rounds toward zero
		sum := a.apply("+", b)
		return term{fmt.Sprintf("(%s / 2)", sum), sum.low / 2, sum.high / 2}
	}
	return t.shiftRounded(a.apply(t.vary("+", "+", "+", "+", "+", "-"), b), 1)
}

func (t *tree) chooseCoefficient(isRuntime bool) term {
	if isRuntime {
		return t.vary(t.coefficients...)
	}
	if t.chance(35) {
		return newConstant(t.vary[int64](32767, -32768, 32768, -32769, -32767, 16384, 65535, 255, 256, 20091))
	}
	return newConstant(t.vary[int64](127, 128, 129, -128, -129, -127, 64, 1, -1, 2, -5, 20, 66, 0))
}

func (t *tree) buildMultiplyHigh() term {
	a, b := t.buildConverted(), t.chooseCoefficient(t.chance(50))
	if t.chance(55) {
		b = t.buildConverted()
	}
	count := t.vary(16, 16, 15, 8, 1+t.Int64N(24), 1+t.Int64N(24), 1+t.Int64N(24))
	switch t.IntN(7) {
	case 0, 1:
		return term{fmt.Sprintf("(i32)((u32)%s * (u32)%s >> %d)", a, b, count), 0, 1<<(32-count) - 1}
	case 2:
		return newTerm(i32, fmt.Sprintf("(i32)((i64)%s * %s >> %d)", a, b, count))
	case 3, 4:
		return t.shiftRounded(a.apply("*", b), count)
	}
	return a.apply("*", b).shiftRight(newConstant(count))
}

func (t *tree) buildWeightedSum() term {
	isRuntime := t.chance(35)
	sum := t.buildOperand().apply("*", t.chooseCoefficient(isRuntime))
	for range t.choose(1, 1, 1, 2, 2, 3, 5) {
		sum = sum.apply(t.vary("+", "+", "+", "-"), t.buildOperand().apply("*", t.chooseCoefficient(isRuntime)))
	}
	if t.chance(25) {
		return sum
	}
	return t.shiftRounded(sum, t.choose[int64](1, 5, 6, 7, 8, 8, 14, 15, 16))
}

func (t *tree) buildBinary() term {
	a, b := t.buildConverted(), t.buildConverted()
	if t.chance(25) {
		b = t.chooseCoefficient(t.chance(40))
	}
	if t.chance(25) { // operands in the other order in some lanes
		pair := t.vary([2]term{a, b}, [2]term{b, a})
		a, b = pair[0], pair[1]
	}
	return a.apply(t.vary("+", "-", "+", "-", "*", "&", "|", "^"), b)
}

func (t *tree) buildAbs() term {
	operand := t.buildOperand()
	if t.chance(70) {
		operand = operand.apply("-", t.buildOperand())
	}
	if t.chance(15) {
		operand = operand.truncate(t.choose(i8, i16))
	}
	return t.takeAbs(operand)
}

func (g *imageGenerator) takeAbs(operand term) term {
	x := g.bind(operand.scaleTo(30)) // negating INT_MIN is undefined
	form := g.choose("__builtin_abs(%s)", "(%s < 0 ? -%[1]s : %[1]s)", "(%s > 0 ? %[1]s : -%[1]s)", "((%s ^ %[1]s >> 31) - (%[1]s >> 31))")
	return term{fmt.Sprintf(form, x), 0, max(x.high, -x.low)}
}

func (t *tree) buildComparison() string {
	a, b := t.buildConverted(), t.buildConverted()
	switch t.IntN(6) {
	case 0, 1:
		b = newConstant(t.vary[int64](0, 0, 1, -1, 127, 128, 255, 256, -128, 32767))
	case 2:
		a, b = t.takeAbs(a.apply("-", b)), t.vary(t.coefficients...)
	}
	cast := t.choose("", "", "", "", "(u32)")
	return fmt.Sprintf("%s%s %s %[1]s%[4]s", cast, a, t.vary("<", ">", "<=", ">=", "==", "!="), b)
}

func (t *tree) buildSelect() term {
	switch t.IntN(5) {
	case 0: // min or max, unless the comparison is in a narrower type
		a, b, cast := t.buildOperand(), t.buildOperand(), t.choose("", "", "", "(u8)", "(i8)", "(i16)", "(u32)")
		return selectTerm(fmt.Sprintf("%s%s %s %[1]s%[4]s", cast, a, t.vary("<", ">"), b), a, b)
	case 1:
		return selectTerm(t.buildComparison(), newConstant(t.vary[int64](1, -1, 255)), newConstant(0))
	}
	return selectTerm(t.buildComparison(), t.buildOperand(), t.buildOperand())
}

func (t *tree) buildBlend() term {
	a, b, alpha := t.buildOperand(), t.buildOperand(), t.buildOperand().truncate(u8)
	sum := a.apply("*", alpha).apply("+", b.apply("*", newConstant(t.vary[int64](255, 256)).apply("-", alpha)))
	if t.chance(30) {
		return term{fmt.Sprintf("(%s / 255)", sum), sum.low / 255, sum.high / 255}
	}
	return t.shiftRounded(sum, 8)
}

func (t *tree) buildReplicate() term {
	product := t.buildConverted().applyConstant("*", t.vary[int64](0x0101, 0x0101, 0x0101, 0x0100, 0x0102, 0x010101, 0x01010101))
	if t.chance(50) {
		return term{fmt.Sprintf("(i32)((u32)%s * (u32)%s >> 16)", product, t.chooseCoefficient(t.chance(50))), 0, 0xffff}
	}
	return product
}

// buildPack joins fields into a word. Fields that are not truncated, or are 7 bits apart, overlap.
func (t *tree) buildPack() term {
	distance, op, isTruncated := t.choose[int64](8, 8, 8, 5, 7), t.choose("|", "|", "+", "^"), t.chance(75)
	word := newConstant(0)
	for i := range t.choose[int64](2, 2, 3, 4) {
		field := t.buildOperand()
		if isTruncated {
			field = field.truncate(u8)
		}
		word = word.apply(op, field.shiftLeft(newConstant(i*distance)))
	}
	return word
}

func (t *tree) buildUnpack() term {
	field := t.buildOperand().shiftRight(newConstant(t.vary[int64](0, 8, 16, 24, 4, 5, 7, 11)))
	if t.chance(25) {
		return field.truncate(i8)
	}
	return field.applyConstant("&", t.vary[int64](255, 255, 15, 31, 63, 511))
}

// buildVariableShift has counts that may reach or exceed the width of a narrowed lane.
func (t *tree) buildVariableShift() term {
	operand, count := t.buildConverted(), t.vary(t.coefficients...)
	if t.chance(60) {
		count = t.buildOperand()
	}
	count = count.applyConstant("&", t.choose[int64](3, 7, 15, 31))
	return t.vary(operand.shiftRight(count), operand.shiftLeft(count), newTerm(i32, fmt.Sprintf("(i32)((u32)%s >> %s)", operand, count)))
}

func (t *tree) buildLookup() term {
	element, length := t.choose(u8, u8, i8, i16), t.choose(4, 8, 16, 16, 32, 64, 256)
	entry := newTerm(element, "")
	table := t.declareTable(t.Uint32(), element, length, func(random *rand.Rand, _ int) int64 {
		return entry.low + random.Int64N(entry.high-entry.low+1)
	})
	if t.chance(30) { // the table is an argument, which the program may store to
		a := t.arrays[0]
		table, element = t.formatPointer(a), a.element
	}
	return newTerm(element, fmt.Sprintf("%s[%s]", table, t.buildOperand().applyConstant("&", int64(length-1))))
}
