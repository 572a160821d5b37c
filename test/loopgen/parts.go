package loopgen

import (
	"fmt"
	"slices"
)

type partRow struct {
	kind   string
	weight int
	write  func(*generator)
}

const (
	kindExit = "exit"
	kindSkip = "continue"
)

// partRows has a row for each kind of work that llopt's engine knows, and for some that it must reject.
var partRows = []partRow{
	{"store", 18, (*generator).writeStore},
	{"branches", 5, (*generator).writeIfElse},
	{"switch", 3, (*generator).writeSwitch},
	{"group", 5, (*generator).writeInterleaveGroup},
	{"dependence", 6, (*generator).writeDependence},
	{"scatter", 2, (*generator).writeScatter},
	{"divided-index", 3, (*generator).writeDividedIndex},
	{"compress-store", 5, (*generator).writeCompressStore},
	{"division", 3, (*generator).writeDivision},
	{"invariant-division", 2, (*generator).writeInvariantDivision},
	{"rounding", 2, (*generator).writeRounding},
	{"half-float", 1, (*generator).writeHalfFloat},
	{"complex-product", 1, (*generator).writeComplexProduct},
	{"math-function", 2, (*generator).writeMathFunction},
	{kindExit, 16, (*generator).writeExit},
	{"bounds-check", 5, (*generator).writeBoundsCheck},
	{kindSkip, 2, (*generator).writeContinue},
	{"call", 2, (*generator).writeCall},
	{"temporary", 4, (*generator).writeTemporary},
	{"reduction", 14, (*generator).writeLoopReduction},
	{"total-in-memory", 2, (*generator).writeTotalInMemory},
	{"extremes-in-memory", 2, (*generator).writeExtremesInMemory},
	{"reloaded", 2, (*generator).writeReloadedOffset},
	{"narrow-sum", 7, (*generator).writeNarrowSum},
	{"count", 5, (*generator).writeCount},
	{"min-max", 6, (*generator).writeMinMax},
	{"arg-min", 7, (*generator).writeArgMin},
	{"best-index", 2, (*generator).writeBestIndex},
	{"best-pointer", 3, (*generator).writeBestPointer},
	{"clamp", 5, (*generator).writeClamp},
	{"last", 5, (*generator).writeFindLast},
	{"linear", 7, (*generator).writeLinearRecurrence},
	{"modular", 2, (*generator).writeModularRecurrence},
	{"scan", 8, (*generator).writeScan},
	{"previous", 5, (*generator).writeFirstOrder},
	{"sliding-window", 2, (*generator).writeSlidingWindow},
	{"stored-reload", 1, (*generator).writeStoredReload},
	{"edges", 3, (*generator).writeEdges},
	{"induction", 3, (*generator).writeInduction},
	{"inlining", 2, (*generator).writeInlinableCall},
	{"byte-class", 2, (*generator).writeByteClass},
	{"table", 4, (*generator).writeTable},
	{"computed-table", 2, (*generator).writeComputedTable},
	{"crc", 2, (*generator).writeCRC},
	{"match-copy", 2, (*generator).writeMatchCopy},
	{"bit-packing", 2, (*generator).writeBitPacking},
	{"bitmap-update", 2, (*generator).writeBitmapUpdate},
	{"bit-field", 3, (*generator).writeBitField},
	{"inner-sum", 5, (*generator).writeInnerSum},
	{"inner-while", 4, (*generator).writeInnerWhile},
	{"verify-pattern", 2, (*generator).writePatternVerification},
	{"rare-call", 2, (*generator).writeRareCall},
	{"variable-step", 2, (*generator).writeVariableStep},
	{"alignment-row", 2, (*generator).writeAlignmentRow},
	{"second-order", 2, (*generator).writeSecondOrder},
	{"recursive-filter", 2, (*generator).writeRecursiveFilter},
	{"greatest-ratio", 2, (*generator).writeGreatestRatio},
	{"converted-window", 1, (*generator).writeConvertedWindow},
	{"channels", 1, (*generator).writeChannels},
	{"histogram", 2, (*generator).writeHistogram},
	{"small-histogram", 2, (*generator).writeSmallHistogram},
	{"border", 4, (*generator).writeBorder},
	{"ring", 3, (*generator).writeRing},
	{"pivot", 2, (*generator).writePivot},
	{"rows", 4, (*generator).writeRows},
	{"record", 2, (*generator).writeRecord},
	{"butterfly", 3, (*generator).writeButterfly},
}

// Kinds returns the kinds of part that loops are made of, and the other kinds of program.
func Kinds() []string {
	var kinds []string
	for _, row := range partRows {
		kinds = append(kinds, row.kind)
	}
	for _, row := range programRows {
		kinds = append(kinds, row.kind)
	}
	return kinds
}

func (g *generator) choosePart() partRow {
	return weighted(g, partRows, func(row partRow) int { return row.weight })
}

// emitMaybeGuarded emits statements, in one case of four under a condition.
func (g *generator) emitMaybeGuarded(statements ...string) {
	if g.chance(25) {
		statements = formatBlock("if ("+g.drawCondition()+")", statements...)
	}
	g.emit(statements...)
}

// assign returns the statement that stores a value of type t to an element of an array.
func (g *generator) assign(a *array, element string, t scalar, text string) string {
	return fmt.Sprintf("%s = %s;", element, g.convert(value{text, t}, a.element))
}

// formatStore returns a statement that stores a value to the current element of some array.
func (g *generator) formatStore(t scalar, text string) string {
	a := g.chooseDestination(t)
	return g.assign(a, g.chooseElement(a), t, text)
}

// combine returns `left op right` in type t. It mostly wraps, but a signed type may be left free
// to overflow, which gives the operation its nsw flag.
func (g *generator) combine(t scalar, left, op, right string) string {
	if !t.float && (op == "*" || g.chance(60)) {
		left = fmt.Sprintf("(%s)%s", t.wrapping(), left)
	}
	return t.cast(fmt.Sprintf("%s %s %s", left, op, right))
}

func (g *generator) writeStore() {
	t := g.chooseType()
	text := g.drawExpression(t)
	a := g.chooseDestination(t)
	element := g.chooseElement(a)
	if a.element == t && g.chance(25) {
		text = g.combine(t, element, pick(g, "+", "-"), text)
	}
	g.emitMaybeGuarded(g.assign(a, element, t, text))
}

// writeIfElse stores in the arms of an if, to one element or to several.
func (g *generator) writeIfElse() {
	t := g.chooseType()
	a := g.chooseDestination(t)
	arm := func() string {
		if g.chance(70) {
			return g.assign(a, a.at(0), t, g.drawExpression(t))
		}
		return g.formatStore(t, g.drawExpression(t))
	}
	g.emit(formatBlock("if ("+g.drawCondition()+")", arm())...)
	if g.chance(40) {
		g.emit(formatBlock("else if ("+g.drawCondition()+")", arm())...)
	}
	if g.chance(75) {
		g.emit(formatBlock("else", arm())...)
	}
}

func (g *generator) writeSwitch() {
	t := g.chooseType()
	v := g.declareLocal(t, g.drawInvariant(t))
	var arms []string
	for _, label := range g.Perm(8)[:2+g.IntN(3)] {
		arms = append(arms, fmt.Sprintf("case %d:", label))
		if g.chance(80) {
			arms = append(arms, fmt.Sprintf("    %s = %s;%s", v, g.drawExpression(t), pick(g, " break;", " break;", " break;", "", " continue;")))
		}
	}
	arms = append(arms, "default:", "    "+pick(g, "break;", fmt.Sprintf("%s = %s;", v, g.drawLeaf(t))))
	g.emit(formatBlock(fmt.Sprintf("switch (%s%s)", g.drawLeaf(g.chooseIntType()), pick(g, " & 7", " & 7", "")), arms...)...)
	g.emit(g.formatStore(t, v))
}

// writeInterleaveGroup stores to the fields of a record, such as a pixel. It may leave gaps.
func (g *generator) writeInterleaveGroup() {
	t := g.chooseChainType()
	fields := pick(g, 2, 2, 3, 3, 4, 4, 5)
	from, to := g.newArray(t, pick(g, 1, fields, fields)), g.newArray(t, fields)
	if g.chance(20) {
		to = from
	}
	var stores []string
	for _, field := range g.Perm(fields)[:fields-pick(g, 0, 0, 0, 1)] {
		loaded := g.convert(value{g.chooseElement(from), from.element}, t)
		stores = append(stores, g.assign(to, to.at(field), t, g.combine(t, loaded, pick(g, "+", "-", "*"), g.drawOperand(t))))
	}
	g.emitMaybeGuarded(stores...)
}

// writeDependence loads what another iteration stores, at a constant distance or at k.
func (g *generator) writeDependence() {
	t := g.chooseChainType()
	a := g.newArray(t, pick(g, 1, 1, 1, 1, -1, 2))
	other := a.at(pick(g, -1, -1, -1, -2, -3, -4, -7, -8, -16, -17, -33, 1, 1, 2, 5, 16))
	if !a.walked && g.chance(25) {
		other = a.sub(pick(g, "(i64)i - (i64)k", "i + k", "m", "0", "i / 2", "i % 16"))
	}
	other = g.convert(value{other, a.element}, t)
	if g.chance(25) { // the store comes first
		g.emit(g.assign(a, a.at(0), t, g.drawExpression(t)), g.formatStore(t, other))
		return
	}
	g.emitMaybeGuarded(g.assign(a, a.at(0), t, g.combine(t, other, pick(g, "+", "+", "-"), pick(g, g.drawOperand(t), g.convert(value{a.at(0), a.element}, t)))))
}

// writeScatter stores where the data says, or at a stride known only at run time.
func (g *generator) writeScatter() {
	t := g.chooseChainType()
	a := g.newUnstridedArray(t, 8)
	element := a.sub(pick(g, g.drawLeaf(g.chooseIntType())+" & 63", "i % 16", "i * k", "(u8)i", "k"))
	if g.chance(30) {
		g.emitMaybeGuarded(g.formatStore(t, g.convert(value{element, a.element}, t)))
		return
	}
	text := g.drawExpression(t)
	if a.element == t && g.chance(50) {
		text = g.combine(t, element, "+", text)
	}
	g.emitMaybeGuarded(g.assign(a, element, t, text))
}

// writeDividedIndex reads an array that is shared by several iterations, such as a bitmap.
func (g *generator) writeDividedIndex() {
	t := g.chooseIntType()
	a, shift := g.newUnstridedArray(t, 1), 1+g.IntN(3)
	shared := g.convert(value{a.sub(fmt.Sprintf(pick(g, "i >> %d", "i / (1 << %d)", "(i + 1) >> %d"), shift)), a.element}, t)
	g.emitMaybeGuarded(g.formatStore(t, t.cast(pick(g, shared, fmt.Sprintf("%s >> (i & %d)", shared, 1<<shift-1)))))
}

// writeReloadedOffset stores bytes at an offset that it must read again each time, since they might change it.
func (g *generator) writeReloadedOffset() {
	header, out := g.newUnstridedArray(u64, 1), g.newUnstridedArray(u8, 2)
	offset := g.declareCarried("offset", u64, header.sub("0"))
	g.emitMaybeGuarded(g.assign(out, out.sub("i + ("+offset+" & 7)"), u8, g.drawExpression(u8)), offset+" = "+header.sub("0")+";")
}

func (g *generator) writeCompressStore() {
	t := g.chooseType()
	v := g.declareLocal(t, g.drawExpression(t))
	out := g.newUnstridedArray(t, 8)
	kept := g.declareCarried("kept", g.skeleton.bound, pick(g, "0", "0", "0", "k"))
	test := pick(g, g.drawCondition(), fmt.Sprintf("%s %s %s", v, pick(g, ">", "!=", "<="), g.drawInvariant(t)))
	if g.chance(25) { // without a branch
		if !t.float && g.chance(50) {
			v = g.declareLocal(t, t.cast(g.formatSafeQuotient()))
		}
		g.emit(g.assign(out, out.sub(kept), t, v), fmt.Sprintf("%s += !!(%s);", kept, test))
	} else {
		g.emit(formatBlock("if ("+test+")", g.assign(out, out.sub(kept+"++"), t, v))...)
	}
	g.addLiveOut(g.skeleton.bound, kept)
}

// formatSafeQuotient returns a costly u32 value that is defined for all inputs.
func (g *generator) formatSafeQuotient() string {
	return fmt.Sprintf("%s / (%s | 1u)", g.load(u32), g.load(u32))
}

// writeDivision divides only where a guard, or an exit, has shown it to be safe.
func (g *generator) writeDivision() {
	if g.chance(20) { // one quotient with uses under two conditions
		quotient := g.declareLocal(u32, g.formatSafeQuotient())
		for range 2 {
			g.emit(formatBlock("if ("+g.drawCondition()+")", g.formatStore(u32, quotient))...)
		}
		return
	}
	t := g.chooseIntType()
	top, bottom := g.declareLocal(t, g.drawLeaf(t)), g.declareLocal(t, pick(g, g.drawLeaf(t), g.drawLeaf(t), t.cast("x")))
	safe := pick(g, bottom+" > 0", bottom+" != 0", fmt.Sprintf("%s != 0 && !(%[1]s == -1 && %s == %s)", bottom, top, t.lowest()))
	quotient := g.formatStore(t, t.cast(top+pick(g, " / ", " % ")+bottom))
	if g.chance(25) {
		g.emit("if (!("+safe+")) break;", quotient)
		return
	}
	g.emit(formatBlock("if ("+safe+")", quotient)...)
}

func (g *generator) writeExit() {
	for range pick(g, 1, 1, 1, 2) {
		t := g.chooseType()
		// Equality with a key is rare enough for the loop to get far.
		test := pick(g, g.drawCondition, g.drawCondition, func() string { return g.drawExpression(t) + " == " + g.drawInvariant(t) },
			func() string { return g.drawLeaf(t) + pick(g, " != ", " > ") + g.drawLeaf(t) })()
		var leave []string
		if g.chance(30) {
			leave = append(leave, g.report(t, g.drawLeaf(t)))
		}
		if g.chance(30) {
			leave = append(leave, g.report(i64, "i + 1"), "return;")
		} else {
			leave = append(leave, "break;")
		}
		g.emit(formatBlock("if ("+test+")", leave...)...)
	}
}

// writeBoundsCheck is an exit as Rust's indexing makes it. What was stored before it must be there.
func (g *generator) writeBoundsCheck() {
	index := pick(g, "i", "i", "i", "i + 1", "2 * i + 1", "i + k", "n - i")
	check := fmt.Sprintf("if (%s %s) panic(%[1]s);", index, pick(g, ">= m", ">= m", "== m"))
	g.emitMaybeGuarded(check)
	g.writeStore()
}

func (g *generator) writeContinue() { g.emit("if (" + g.drawCondition() + ") continue;") }

func (g *generator) writeCall() {
	g.emitMaybeGuarded("sink(" + g.drawExpression(g.chooseIntType()) + ");")
}

// writeTemporary is a value that later parts may share, and whose last value outlives the loop.
func (g *generator) writeTemporary() {
	t := g.chooseChainType()
	v := g.declareCarried("latest", t, g.drawInvariant(t))
	g.emit(fmt.Sprintf("%s = %s;", v, g.drawExpression(t)))
	g.visible = append(g.visible, value{v, t})
	g.addLiveOut(t, v)
}

// writePosition reports where the loop ended.
func (g *generator) writePosition() {
	if i := slices.IndexFunc(g.arrays, func(a *array) bool { return a.walked }); i >= 0 && g.chance(70) {
		a := g.arrays[i]
		origin := g.newName("origin")
		g.part.before = append(g.part.before, fmt.Sprintf("%s *%s = %s;", a.element, origin, a.name))
		g.addLiveOut(i64, a.name+" - "+origin)
		return
	}
	g.addLiveOut(i64, "i")
}

func (g *generator) writeTable() {
	t := pick(g, u8, u8, g.chooseIntType())
	if g.chance(50) {
		g.emitMaybeGuarded(g.formatStore(t, g.lookup(t)))
		return
	}
	out := g.newArray(t, 2)
	g.emit(g.assign(out, out.at(0), t, g.lookup(t)), g.assign(out, out.at(1), t, g.lookup(t)))
}
