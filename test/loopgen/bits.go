package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

// This file has the parts that work on bits, and the copies whose output repeats. Each has near misses.

// A crcModel is the arithmetic of one CRC.
type crcModel struct {
	width       int
	polynomial  uint64
	isReflected bool
}

func (c crcModel) getMask() uint64 { return ^uint64(0) >> (64 - c.width) }

// getTableEntry returns the remainder of a byte that is followed by zeroCount bytes of zeros.
func (c crcModel) getTableEntry(index uint64, zeroCount int) (remainder uint64) {
	for i := range 8 * (1 + zeroCount) {
		if c.isReflected {
			remainder = remainder>>1 ^ (remainder^index>>i)&1*c.polynomial
		} else {
			remainder = (remainder<<1 ^ (remainder>>(c.width-1)^index<<i>>7)&1*c.polynomial) & c.getMask()
		}
	}
	return remainder
}

// declareTable returns the name of a table, in which one entry may be wrong.
func (g *generator) declareTable(c crcModel, qualifier string, t scalar, zeroCount int) string {
	name, wrongIndex, entries := g.newName("table"), -1, []string{}
	if g.chance(10) {
		wrongIndex = g.IntN(256)
	}
	for index := range 256 {
		entry := c.getTableEntry(uint64(index), zeroCount)
		if index == wrongIndex {
			entry ^= 1
		}
		entries = append(entries, fmt.Sprintf("%#x", entry))
	}
	g.part.before = append(g.part.before, fmt.Sprintf("static %s %s %s[256] = {%s};", qualifier, t, name, strings.Join(entries, ",")))
	return name
}

func (g *generator) writeCRC() {
	c := crcModel{width: pick(g, 5, 8, 8, 12, 16, 16, 24, 32, 32, 32, 40, 64, 64), isReflected: g.chance(50)}
	c.polynomial = (g.Uint64() | pick[uint64](g, 0, 1, 1<<(c.width-1)|1)) & c.getMask()
	t := pick(g, slices.DeleteFunc([]scalar{u8, u16, u32, u32, u64}, func(t scalar) bool { return t.bits < c.width })...)
	state, mask := g.declareCarried("crc", t, pick(g, "0", fmt.Sprintf("%#x", c.getMask()), "x", fmt.Sprintf("x & %#x", c.getMask()))), ""
	if g.chance(70) {
		mask = fmt.Sprintf(" & %#x", c.getMask())
	}
	if g.chance(10) {
		if inMemory := g.newUnstridedArray(t, 1); inMemory.element == t {
			state = inMemory.sub("0")
		}
	}
	isInverted := g.chance(10)
	if isInverted {
		g.emit(fmt.Sprintf("%s ^= %#x;", state, c.getMask()))
	}
	if c.width >= 8 && g.chance(55) {
		g.emitTableCRC(c, t, state, mask)
	} else {
		g.emitBitwiseCRC(c, state, mask)
	}
	if isInverted {
		g.emit(fmt.Sprintf("%s ^= %#x;", state, c.getMask()))
	}
	g.addLiveOut(t, state)
}

func (g *generator) emitBitwiseCRC(c crcModel, state, mask string) {
	inputType := pick(g, u8, u8, u8, i8, u16, u32)
	input, feedback := g.declareLocal(inputType, g.load(inputType)), g.newName("feedback")
	inputBit, stateBit, shifted := input+" >> bit", "(u64)"+state, state+" >> 1"
	if !c.isReflected {
		inputBit, stateBit, shifted = fmt.Sprintf("%s >> (%d - bit)", input, inputType.bits-1), fmt.Sprintf("(u64)%s >> %d", state, c.width-1), fmt.Sprintf("((u64)%s << 1%s)", state, mask)
	}
	if !c.isReflected && g.chance(25) { // the input is shifted in
		shifted, inputBit = fmt.Sprintf("(%s | (%s & 1))", shifted, inputBit), "0"
	}
	update := pick(g, "%[1]s = %[2]s ? %[3]s ^ %#[4]x : %[3]s;", "%[1]s = %[3]s ^ (-%[2]s & %#[4]x);", "%[1]s = %[3]s ^ %[2]s * %#[4]x;",
		"%[1]s = %[3]s; if (%[2]s) %[1]s ^= %#[4]x;", "%[1]s = %[3]s; if (%[2]s) %[1]s += %#[4]x;")
	g.emit(formatBlock(fmt.Sprintf("for (int bit = 0; bit < %d; bit++)", inputType.bits-pick(g, 0, 0, 0, 0, 0, 0, 0, 1)),
		fmt.Sprintf("u64 %s = (%s ^ %s) & 1;", feedback, stateBit, inputBit), fmt.Sprintf(update, state, feedback, shifted, c.polynomial))...)
}

// emitTableCRC looks up all bytes of an iteration at once, each in a table of its own.
func (g *generator) emitTableCRC(c crcModel, t scalar, state, mask string) {
	size := pick(g, 1, 1, 1, 2, 3, 4, 8)
	input, terms := g.newArray(u8, size), []string{"0"}
	qualifier := pick(g, "const", "__attribute__((used))") // the second hides the entries
	if 8*size < c.width && c.isReflected {
		terms[0] = fmt.Sprintf("%s >> %d", state, 8*size)
	} else if 8*size < c.width {
		terms[0] = fmt.Sprintf("((u64)%s << %d%s)", state, 8*size, mask)
	}
	for i := range size {
		stateByte := fmt.Sprintf("(u64)%s >> %d", state, 8*i)
		if !c.isReflected {
			stateByte = fmt.Sprintf("(u64)%s << %d >> 56", state, min(64-c.width+8*i, 63))
		}
		if 8*i >= c.width {
			stateByte = "0"
		}
		terms = append(terms, fmt.Sprintf("%s[(u8)(%s ^ %s)]", g.declareTable(c, qualifier, t, size-1-i), stateByte, g.convert(value{input.at(i), input.element}, u8)))
	}
	g.emit(fmt.Sprintf("%s = %s;", state, strings.Join(terms, " ^ ")))
}

// writeMatchCopy copies an array to itself from a run-time distance, or repeats a pattern.
func (g *generator) writeMatchCopy() {
	t := pick(g, u8, u8, g.chooseChainType())
	a, distance := g.newUnstridedArray(t, 8), pick(g, "k", "k", "3", "(k * 5 + 1)", "((u8)x % 32)", "(n / 4)", "(n / 16 + 1)", "m")
	switch g.IntN(5) {
	case 0:
		pattern := pick(g, a, g.newUnstridedArray(t, 8))
		g.emit(g.assign(a, a.sub("i + "+pick(g, "0", distance)), pattern.element, pattern.sub(fmt.Sprintf("%s %% (%s + 1)", pick(g, "i", "(i + k)"), distance))))
	case 1:
		source := g.newUnstridedArray(t, 1)
		g.emit(g.assign(a, a.sub("i"), source.element, source.sub("i")))
	case 2:
		g.emit(fmt.Sprintf("%s = %s;", a.sub("i"), a.sub("i + "+distance)))
	default:
		g.emit(fmt.Sprintf("%s = %s;", a.sub("i + "+distance), a.sub("i")))
	}
}

// chooseFlag returns a value that is 0 or 1, or now and then a byte that may be more.
func (g *generator) chooseFlag() string {
	t := g.chooseType()
	return pick(g, func() string { return "(" + g.load(t) + " > " + g.drawInvariant(t) + ")" }, func() string { return "!!(" + g.drawCondition() + ")" },
		func() string { return "(" + g.load(u8) + " & 1)" }, func() string { return g.load(u8) })()
}

// chooseBitNumber returns the number of a bit in a word of type t, counted from either end.
func (g *generator) chooseBitNumber(t scalar, position string) string {
	return fmt.Sprintf(pick(g, "(%[1]s & %[2]d)", "(%[1]s & %[2]d)", "(%[1]s %% %[3]d)", "(%[2]d - (%[1]s & %[2]d))", "(%[1]s & %[2]d / 2)"), position, t.bits-1, t.bits)
}

// writeBitPacking collects flags in one word.
func (g *generator) writeBitPacking() {
	t := pick(g, u8, u16, u32, u64, u64)
	word, flag, op := g.declareCarried("word", t, pick(g, "0", "x")), g.chooseFlag(), pick(g, "|", "|", "^")
	bit := g.chooseBitNumber(pick(g, t, t, t, u32), pick(g, "i", "i", "(i + k)"))
	g.emit(fmt.Sprintf(pick(g, "%[1]s %[2]s= (u64)%[3]s << %[4]s;", "if (%[3]s) %[1]s %[2]s= (u64)1 << %[4]s;", "%[1]s = (u64)%[1]s << 1 %[2]s %[3]s;",
		"%[1]s = %[1]s >> 1 %[2]s (u64)%[3]s << %[5]d;", "if (%[3]s) %[1]s %[2]s= (u64)1 << %[5]d >> %[4]s;"), word, op, flag, bit, t.bits-1))
	g.addLiveOut(t, word)
}

// writeBitmapUpdate sets or clears one bit of an array of words.
func (g *generator) writeBitmapUpdate() {
	t, position, flag := pick(g, u8, u8, u16, u32, u64), pick(g, "i", "i", "(i + k)"), g.chooseFlag()
	bitmap := g.newUnstridedArray(t, 1)
	if bitmap.element != t { // no parameter was left
		g.writeStore()
		return
	}
	word, bit := bitmap.sub(fmt.Sprintf("%s / %d", position, t.bits)), g.chooseBitNumber(t, position)
	g.emit(fmt.Sprintf(pick(g, "%[1]s |= (u64)%[2]s << %[3]s;", "%[1]s ^= (u64)%[2]s << %[3]s;", "if (%[2]s) %[1]s |= (u64)1 << %[3]s;", "if (%[2]s) %[1]s &= ~((u64)1 << %[3]s);",
		"if (%[2]s) %[1]s |= (u64)1 << %[3]s; else %[1]s &= ~((u64)1 << %[3]s);", "%[1]s = %[1]s & ~((u64)1 << %[3]s) | (u64)%[2]s << %[3]s;", "%[1]s += (u64)%[2]s << %[3]s;"), word, flag, bit))
}

// emitStraddlingField returns a field that may continue in the next word. Its test for that, and its mask, may be off by one.
func (g *generator) emitStraddlingField(index string) string {
	t, width := pick(g, u8, u16, u32, u64), pick(g, "k", "(3 * k + 1)", fmt.Sprint(1+g.IntN(25)), fmt.Sprint(1+g.IntN(8)))
	words, position := g.newUnstridedArray(t, 5), g.declareLocal(pick(g, u64, g.skeleton.bound), index+" * "+width)
	getWord := func(offset int) string {
		return g.convert(value{words.sub(fmt.Sprintf("%s / %d + %d", position, t.bits, offset)), words.element}, t)
	}
	shift := fmt.Sprintf("%s %% %d", position, t.bits)
	joined := g.declareLocal(u64, getWord(0)+" >> "+shift)
	g.emit(fmt.Sprintf("if (%s + %s > %d) %s |= (u64)%s << (%d - %[1]s);", shift, width, t.bits+pick(g, 0, 0, 0, 0, 1), joined, getWord(1), t.bits))
	return fmt.Sprintf("%s & ((u64)%d << %s) - 1", joined, pick(g, 1, 1, 1, 1, 2), width)
}

// writeBitField reads consecutive fields of some width, which later parts may use.
func (g *generator) writeBitField() {
	var field string
	index := pick(g, "i", "i", "(i + k)", "(i + 8)")
	switch {
	case g.chance(30):
		field = g.emitStraddlingField(index)
	case g.chance(50):
		t, width := pick(g, u8, u8, u16, u32, u64), pick(g, 1, 1, 1, 2, 4)
		words, count := g.newUnstridedArray(t, 1), t.bits/width
		word := g.convert(value{words.sub(fmt.Sprintf("%s / %d", index, count)), words.element}, t)
		field = fmt.Sprintf("%s >> %s * %d & %d", word, g.chooseBitNumber(scalar{bits: count}, index), width, 1<<width-1+pick(g, 0, 0, 0, 0, 1<<width))
	default:
		bytes, width := g.newUnstridedArray(u8, 5), pick(g, "k", "(3 * k + 1)", "(4 * k)", fmt.Sprint(1+g.IntN(25)))
		position := g.declareLocal(pick(g, u64, g.skeleton.bound), index+" * "+width)
		start := fmt.Sprintf("((u8 *)%s + (%s >> 3))", bytes.name, position)
		word := pick(g, "*(any64 *)%[1]s", "*(any32 *)%[1]s", "(%[1]s[0] | %[1]s[1] << 8)", "(%[1]s[0] << 8 | %[1]s[1])", "(%[1]s[0] | %[1]s[1] << 8 | %[1]s[2] << 16)", "__builtin_bswap32(*(any32 *)%[1]s)")
		field = fmt.Sprintf(word+" >> (%[2]s & 7) & ((u64)1 << %[3]s) - 1", start, position, width)
	}
	t := g.chooseIntType()
	v := g.declareLocal(t, field)
	if g.visible = append(g.visible, value{v, t}); g.chance(70) {
		g.emit(g.formatStore(t, v))
		return
	}
	total := g.declareCarried("total", u32, "0")
	g.emit(fmt.Sprintf("if (%s) %s += %s;", v, total, g.load(u32)))
	g.addLiveOut(u32, total)
}
