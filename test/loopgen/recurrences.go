package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

// The parts in this file carry a value from one iteration to the next.

// accumulate declares an accumulator, and returns it with the statement that updates it.
func (g *generator) accumulate(t scalar) (name, update string) {
	op := pick(g, "+", "+", "+", "+", "-", "*", "^", "|", "&")
	if t.float {
		op = pick(g, "+", "+", "+", "-", "*")
	}
	term := g.drawExpression(t)
	if op == "*" && t.float && g.needsExactFloats() {
		term = fmt.Sprintf("(%s ? %s : %s)", g.drawComparison(), t.formatLiteral("-1.0"), t.formatLiteral("1.0"))
	} else if op == "*" && !t.float {
		term = t.cast(term + " | 1") // even factors would soon make it zero
	}
	name = g.declareCarried("total", t, pick(g, "0", g.drawInvariant(t)))
	switch {
	case t.float && op == "+" && g.chance(40): // becomes llvm.fmuladd
		return name, fmt.Sprintf("%s += %s * %s;", name, g.drawLeaf(t), g.drawOperand(t))
	case g.chance(8): // subtraction from the term is no sum
		g.allowRounding(t)
		return name, fmt.Sprintf("%s = %s;", name, g.combine(t, term, op, name))
	}
	return name, fmt.Sprintf("%s = %s;", name, g.combine(t, name, op, term))
}

func (g *generator) writeLoopReduction() {
	t := g.chooseType()
	total, update := g.accumulate(t)
	// The value before the last update may be the one that is used afterwards.
	if g.chance(5) {
		earlier := g.declareCarried("earlier", t, "0")
		g.emit(earlier + " = " + total + ";")
		g.addLiveOut(t, earlier)
	}
	g.emitMaybeGuarded(update)
	if g.chance(12) {
		g.emitMaybeGuarded(fmt.Sprintf("%s = %s;", total, g.combine(t, total, pick(g, "+", "-"), g.drawLeaf(t))))
		g.allowRounding(t)
	}
	g.addLiveOut(t, total)
}

func (g *generator) writeTotalInMemory() {
	t := g.chooseChainType()
	a := g.newUnstridedArray(t, 1)
	total := a.sub(pick(g, "0", "0", "k"))
	g.emitMaybeGuarded(g.assign(a, total, t, g.combine(t, g.convert(value{total, a.element}, t), "+", g.drawExpression(t))))
}

// writeNarrowSum adds bytes or shorts into a wider total.
func (g *generator) writeNarrowSum() {
	narrow := pick(g, u8, u8, i8, i16, u16)
	wide := g.chooseWiderType(narrow)
	left, right := g.load(narrow), g.load(pick(g, narrow, narrow, narrow, i8, u8))
	total := g.declareCarried("total", wide, pick(g, "0", g.drawInvariant(wide)))
	if g.chance(15) {
		saturating := "%[1]s = %[2]s < %[1]s ? %[3]s : %[2]s;"
		g.emitMaybeGuarded(fmt.Sprintf(saturating, total, wide.cast(wide.wrapping().cast(total)+" + "+left), wide.highest()))
	} else {
		term := pick(g, left, left, fmt.Sprintf("__builtin_abs(%s - %s)", left, right), left+" * "+right,
			fmt.Sprintf("(%s - %s) * (%[1]s - %[2]s)", left, right))
		g.emitMaybeGuarded(fmt.Sprintf("%s = %s;", total, g.combine(wide, total, pick(g, "+", "+", "+", "-"), term)))
	}
	g.addLiveOut(wide, total)
}

func (g *generator) writeCount() {
	t := pick(g, u64, u64, i32, u32, u16, u8)
	count := g.declareCarried("count", t, pick(g, "0", "0", "1"))
	form := pick(g, "if ($p) $n++;", "$n += !!($p);", "$n += ($p) ? 3 : 0;", "if ($p) $n++; else $n--;",
		"$n |= !!($p);", "if ($p) $n = 1;", "$n = $n && ($p);", "$n = ($p) ? $n + 1 : 0;")
	g.emit(strings.NewReplacer("$n", count, "$p", g.drawCondition()).Replace(form))
	g.addLiveOut(t, count)
}

// declareExtreme declares a running minimum or maximum, and returns it with a candidate and their comparison.
func (g *generator) declareExtreme(t scalar) (best, candidate, better string) {
	op, start := pick(g, "<", "<", "<="), t.highest()
	if g.chance(50) {
		op, start = pick(g, ">", ">", ">="), t.lowest()
	}
	best, candidate = g.declareCarried("best", t, pick(g, start, start, g.drawInvariant(t))), g.declareLocal(t, g.drawExpression(t))
	// The negated form differs for NaN.
	return best, candidate, fmt.Sprintf(pick(g, "%s %s %s", "%s %s %s", "%[3]s %[2]s %[1]s", "!(%s %s %s)"), candidate, op, best)
}

func (g *generator) writeMinMax() {
	t := g.chooseType()
	best, candidate, better := g.declareExtreme(t)
	if t.float && g.chance(25) {
		g.emitMaybeGuarded(fmt.Sprintf("%s = %s;", best, t.formatBuiltin(pick(g, "fmin", "fmax"), best+", "+candidate)))
		g.addLiveOut(t, best+" + 0") // either zero may be the result
		return
	}
	g.emitMaybeGuarded(fmt.Sprintf(pick(g, "if (%s) %s = %s;", "%[2]s = %[1]s ? %[3]s : %[2]s;"), better, best, candidate))
	g.addLiveOut(t, best)
}

func (g *generator) writeArgMin() {
	t, indexType := g.chooseType(), pick(g, g.skeleton.index, g.skeleton.index, i32, i64, u8)
	best, candidate, better := g.declareExtreme(t)
	where := g.declareCarried("where", indexType, pick(g, "0", "-1", "m"))
	updates := []string{best + " = " + candidate + ";", where + " = " + pick(g, "i", "i", "i", "i + 1", g.drawLeaf(indexType)) + ";"}
	if g.chance(8) { // a near miss: the best element expires
		better = fmt.Sprintf("(i64)%s < (i64)i - %d || %s", where, pick(g, 0, 10), better)
	}
	g.emitMaybeGuarded(formatBlock("if ("+better+")", updates...)...)
	g.addLiveOut(indexType, where)
	if g.chance(50) {
		g.addLiveOut(t, best)
	}
}

// writeBestIndex carries only the index of the best element, and loads that element again each time.
func (g *generator) writeBestIndex() {
	a := g.newUnstridedArray(g.chooseType(), 1)
	best := g.declareCarried("best", g.skeleton.index, pick(g, "0", "0", "k"))
	candidate, incumbent := a.sub("i"), a.sub(best)
	// Near misses, in which a first value of 0 absorbs an operand that varies.
	if g.chance(10) {
		incumbent = a.sub("(" + best + " & i)")
	} else if g.chance(10) {
		weight := g.drawLeaf(a.element)
		candidate, incumbent = g.combine(a.element, candidate, "*", weight), g.combine(a.element, incumbent, "*", weight)
	}
	g.emitMaybeGuarded(fmt.Sprintf("if (%s %s %s) %s = i;", candidate, pick(g, "<", "<=", ">", ">="), incumbent, best))
	g.addLiveOut(g.skeleton.index, best)
}

// writeBestPointer carries a pointer to the best element, which is only read.
func (g *generator) writeBestPointer() {
	a := g.newUnstridedArray(g.chooseType(), 1)
	if a.walked {
		return
	}
	best := g.newName("best")
	g.part.before = append(g.part.before, fmt.Sprintf("%s *%s = %s;", a.element, best, a.name))
	g.emit(fmt.Sprintf("if (%s %s *%s) %[3]s = &%[1]s;", a.sub("i"), pick(g, "<", "<=", ">", ">="), best))
	g.addLiveOut(a.element, "*"+best)
}

func (g *generator) writeExtremesInMemory() {
	t := g.chooseChainType()
	a, b, v := g.newUnstridedArray(t, 1), g.newUnstridedArray(t, 1), g.load(t)
	for _, update := range []string{"if (%s < %s) %[2]s = %[1]s;", "if (%s > %s) %[2]s = %[1]s;"} {
		if a.element == t {
			g.part.before = append(g.part.before, pick(g, "", a.sub("0")+" = 1;"))
			g.emit(fmt.Sprintf(update, v, a.sub("0")))
		}
		a = b
	}
}

// writeClamp is a sum that stops or starts over at a bound.
func (g *generator) writeClamp() {
	t := pick(g, i32, i32, i32, i64, i16, u16, u8, i8)
	wide := pick(g, i32, i32, i32, i64)
	if t == i64 {
		wide = i64
	}
	level, sum := g.declareCarried("level", t, pick(g, "0", "0", g.drawInvariant(t))), g.newName("sum")
	low, high := pick(g, "0", t.lowest(), "-100", g.drawInvariant(t)), pick(g, t.highest(), "100", g.drawInvariant(t))
	steps := []string{fmt.Sprintf("if (%s < %s) %[1]s = %[2]s;", sum, low), fmt.Sprintf("if (%s > %s) %[1]s = %[2]s;", sum, high)}[g.IntN(2):]
	steps = append(steps[:1+g.IntN(len(steps))], fmt.Sprintf("%s = %s;", sum, g.combine(wide, sum, pick(g, "+", "+", "-"), g.drawLeaf(pick(g, i8, u8, i16, t)))))
	g.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	g.emitMaybeGuarded(slices.Concat([]string{fmt.Sprintf("%s %s = %s;", wide, sum, level)}, steps, []string{level + " = " + sum + ";"})...)
	if g.chance(50) {
		g.emit(g.formatStore(t, level))
	}
	g.visible = append(g.visible, value{level, t})
	g.addLiveOut(t, level)
}

// writeFindLast keeps a value from the last iteration in which a condition held, or from the first.
func (g *generator) writeFindLast() {
	t := g.chooseChainType()
	last := g.declareCarried("last", t, g.drawInvariant(t))
	test := g.drawCondition()
	if g.chance(10) {
		test = fmt.Sprintf("%s == 0 && (%s)", last, test)
	}
	g.emit(fmt.Sprintf(pick(g, "if (%s) %s = %s;", "%[2]s = (%[1]s) ? %[3]s : %[2]s;"), test, last, pick(g, t.cast("i"), g.drawExpression(t))))
	if g.chance(35) {
		g.emit(g.formatStore(t, last))
	}
	g.addLiveOut(t, last)
}

// writeLinearRecurrence is a hash or a checksum. The last forms are not linear, and must stay in order.
func (g *generator) writeLinearRecurrence() {
	t := pick(g, u32, u32, u32, u64, u64, u16, u8)
	h, term := g.declareCarried("hash", t, g.drawInvariant(t)), g.drawExpression(pick(g, u8, u8, g.chooseIntType()))
	form := pick(g, "$h * 31 + $v", "$h * 16777619 + $v", "($h << 5) + $h + $v", "($h << 5) - $h + $v", "$v + ($h << 6) + ($h << 16) - $h",
		"$h * (u32)x + $v", "($h + $v) * 33", "$h * 10 - $v", "$v - $h", "$h * 2 + $v", "$h + $v", "$h + $v", "$h + $v",
		"$h * 33 ^ $v", "($h ^ $v) * 16777619", "($h >> 1) + $v", "$h * $v + 1")
	update := []string{h + " = " + strings.NewReplacer("$h", t.wrapping().cast(h), "$v", term).Replace(form) + ";"}
	if form == "$h + $v" || g.chance(10) { // a sum of sums, as in Adler-32
		wide := pick(g, t, t, t, u64, u16)
		outer := g.declareCarried("outer", wide, g.drawInvariant(wide))
		update = append(update, outer+" += "+h+";")
		g.Shuffle(2, func(i, j int) { update[i], update[j] = update[j], update[i] })
		g.addLiveOut(wide, outer)
	}
	g.emitMaybeGuarded(update...)
	g.addLiveOut(t, h)
}

// writeModularRecurrence is a checksum that takes a remainder at each step. Its start may be above the modulus.
func (g *generator) writeModularRecurrence() {
	t, modulus := pick(g, u32, u32, u64, u16, i32), pick(g, 65521, 65521, 65535, 255, 1000000007, 7)
	low, term := g.declareCarried("low", t, pick(g, "1", "0", g.drawInvariant(t))), g.drawExpression(pick(g, u8, u8, u16, g.chooseIntType()))
	update := []string{fmt.Sprintf("%s = (%[1]s + %s) %% %d;", low, term, modulus)}
	if g.chance(35) { // a rolling hash
		update[0] = fmt.Sprintf("%s = ((%s)%[1]s * %[3]d + %s) %% %d;", low, pick(g, t, u64, i64), pick(g, 31, 131, 256, 65599), term, modulus)
	} else if g.chance(60) {
		high := g.declareCarried("high", t, pick(g, "0", g.drawInvariant(t)))
		update = append(update, fmt.Sprintf("%s = (%[1]s + %s) %% %d;", high, low, modulus))
		g.addLiveOut(t, high)
	}
	g.emitMaybeGuarded(update...)
	g.addLiveOut(t, low)
}

// writeScan stores a running value, before or after its update.
func (g *generator) writeScan() {
	t := g.chooseType()
	var running, update string
	switch {
	case t.float && g.chance(35): // a first-order filter
		running = g.declareCarried("level", t, g.drawInvariant(t))
		update = fmt.Sprintf("%s = %s * %[1]s + %[3]s;", running, t.formatLiteral(pick(g, "0.5", "-0.75", "0.9")), g.drawExpression(t))
		g.allowRounding(t)
	case g.chance(25):
		best, candidate, better := g.declareExtreme(t)
		running, update = best, fmt.Sprintf("if (%s) %s = %s;", better, best, candidate)
	default:
		running, update = g.accumulate(t)
	}
	exclusive := g.chance(30)
	if exclusive {
		g.emit(g.scanStore(t, running))
	}
	g.emitMaybeGuarded(update)
	if !exclusive {
		g.emitMaybeGuarded(g.scanStore(t, running))
	}
	if !t.float || !g.needsExactFloats() {
		g.visible = append(g.visible, value{running, t})
	}
	if g.chance(50) {
		g.addLiveOut(t, running)
	}
}

// scanStore stores a running value, unless it is rounded freely and would have to become an integer.
func (g *generator) scanStore(t scalar, running string) string {
	a := g.chooseDestination(t)
	if t.float && g.loose && !a.element.float {
		return g.report(t, running)
	}
	return g.assign(a, g.chooseElement(a), t, running)
}

// writeFirstOrder uses a value from the iteration before, or from two before.
func (g *generator) writeFirstOrder() {
	t := g.chooseChainType()
	before := g.declareCarried("before", t, g.drawInvariant(t))
	now := g.declareLocal(t, g.drawExpression(t))
	used, shift := before, []string{before + " = " + now + ";"}
	if g.chance(25) {
		used = g.declareCarried("older", t, g.drawInvariant(t))
		shift = append([]string{used + " = " + before + ";"}, shift...)
	}
	if g.chance(50) {
		g.emitMaybeGuarded(g.formatStore(t, g.combine(t, now, "-", used)))
	} else {
		changes := g.declareCarried("changes", u64, "0")
		g.emit(fmt.Sprintf("%s += %s %s %s;", changes, now, pick(g, "!=", ">", "&& !"), used))
		g.addLiveOut(u64, changes)
	}
	g.emit(shift...)
	if g.chance(40) {
		g.addLiveOut(t, used)
	}
}

// writeEdges carries a condition from the iteration before, as a count of words does.
func (g *generator) writeEdges() {
	was, count := g.declareCarried("was", i32, pick(g, "0", "1")), g.declareCarried("edges", pick(g, u64, u32, u8), "0")
	is := g.declareLocal(i32, "!!("+g.drawCondition()+")")
	g.emit(fmt.Sprintf(pick(g, "%s += %s && !%s;", "%s += %s != %s;", "if (!%[2]s && %[3]s) %[1]s++;"), count, is, was), was+" = "+is+";")
	g.addLiveOut(u64, count)
	if g.chance(40) {
		g.addLiveOut(i32, was)
	}
}

// writeInduction is a second counter, used as data.
func (g *generator) writeInduction() {
	t := g.chooseChainType()
	j := g.declareCarried("j", t, g.drawInvariant(t))
	g.emit(g.formatStore(t, g.combine(t, j, "+", g.drawLeaf(t))), fmt.Sprintf("%s = %s;", j, g.combine(t, j, "+", g.drawInvariant(t))))
	g.visible = append(g.visible, value{j, t})
	g.addLiveOut(t, j)
}

// allowRounding is for a float recurrence that mixes products and sums. Reordering one
// multiplies it out, which may change its rounding and the sign of a zero.
func (g *generator) allowRounding(t scalar) { g.loose = g.loose || t.float && g.needsExactFloats() }
