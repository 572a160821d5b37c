package loopgen

import "fmt"

// The parts in this file are inner loops, for which llopt may widen the outer one.

// writeInnerSum is a filter, a column sum or Horner's rule. Its count may differ from lane to lane.
func (g *generator) writeInnerSum() {
	t := g.chooseChainType()
	g.skeleton.most = min(g.skeleton.most, max(g.skeleton.least, 600))
	count := pick(g, "k", "k", "k", "3", "8", "(i & 7)", "("+g.drawLeaf(g.chooseIntType())+" & 7)")
	data := g.newUnstridedArray(t, 9)
	term := g.convert(value{data.sub(pick(g, "i + j", "j * n + i", "j * n + i", "i * k + j", "i + 2 * j", "j")), data.element}, t)
	if g.chance(50) {
		weights := g.newUnstridedArray(t, 1)
		term = g.combine(t, term, "*", g.convert(value{weights.sub("j"), weights.element}, t))
	}
	sum := g.declareLocal(t, g.drawOperand(t))
	scaled := pick(g, sum, sum, g.combine(t, sum, "*", g.drawOperand(t)))
	body := []string{fmt.Sprintf("%s = %s;", sum, g.combine(t, scaled, "+", term))}
	switch g.IntN(8) {
	case 0:
		body = append(body, fmt.Sprintf("if (%s > %s) break;", sum, g.drawInvariant(t)))
	case 1:
		body = []string{fmt.Sprintf("if (%s > %s) %[2]s = %[1]s;", term, sum)}
	case 2:
		body = append(body, g.assign(data, data.sub(pick(g, "j * n + i", "i + j")), t, sum))
	}
	g.emit(formatBlock(fmt.Sprintf("for (%s j = 0; j < %s; j++)", g.skeleton.bound, count), body...)...)
	g.useOnce(t, sum)
}

// writeInnerWhile repeats until a value escapes, which takes each lane its own number of steps.
func (g *generator) writeInnerWhile() {
	t := g.chooseChainType()
	g.skeleton.most = min(g.skeleton.most, max(g.skeleton.least, 600))
	z, steps := g.declareLocal(t, g.drawLeaf(t)), g.declareLocal(i32, "0")
	test, next := z+" * "+z+" <= 4", fmt.Sprintf("%s * %[1]s + %s", z, g.drawOperand(t))
	if !t.float {
		test = z + pick(g, " > 1", " != 0", " & 3")
		next = fmt.Sprintf(pick(g, "(%[2]s)%[1]s / 3", "%s & 1 ? 3 * (%s)%[1]s + 1 : %[1]s >> 1", "%s & ((%s)%[1]s - 1)"), z, t.wrapping())
	}
	g.emit(formatBlock(fmt.Sprintf("while (%s < %s && (%s))", steps, pick(g, "12", "2 * k"), test), z+" = "+next+";", steps+"++;")...)
	if g.chance(70) {
		g.useOnce(i32, steps)
	} else {
		g.useOnce(t, z)
	}
}

// useOnce stores an inner loop's result, or sums it.
func (g *generator) useOnce(t scalar, name string) {
	if g.chance(80) {
		g.emit(g.formatStore(t, name))
		return
	}
	total := g.declareCarried("total", t, "0")
	g.emit(fmt.Sprintf("%s = %s;", total, g.combine(t, total, "+", name)))
	g.addLiveOut(t, total)
}
