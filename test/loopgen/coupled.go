package loopgen

import "fmt"

// writeAlignmentRow is a row of an edit distance or of an alignment with affine gap costs, in several groupings.
func (g *generator) writeAlignmentRow() {
	t := pick(g, i32, i32, u32, i16, u16, u8, g.chooseIntType())
	relation := pick(g, "<", ">")
	best := func(a, b string) string {
		x, y := g.declareLocal(t, a), g.declareLocal(t, b)
		return fmt.Sprintf("%s %s %s ? %[1]s : %[3]s", x, relation, y)
	}
	worsen := func(text string) string {
		return g.combine(t, "("+text+")", map[string]string{"<": "+", ">": "-"}[relation], pick(g, "1", "3", t.cast("k"), t.cast(g.drawLeaf(t)+" & 7")))
	}
	score := g.declareCarried("score", t, g.drawInvariant(t))
	switch g.IntN(3) {
	case 0:
		g.emit(score + " = " + best(g.drawLeaf(t), worsen(best(g.drawLeaf(t), score))) + ";")
	case 1:
		g.emit(score + " = " + best(worsen(score), worsen(best(score, g.drawLeaf(t)))) + ";")
	default:
		gap := g.declareCarried("gap", t, g.drawInvariant(t))
		g.emit(gap + " = " + best(worsen(gap), worsen(score)) + ";")
		g.emit(score + " = " + best(best(g.drawLeaf(t), gap), g.drawOperand(t)) + ";")
		g.addLiveOut(t, gap)
	}
	g.emit(g.formatStore(t, score))
	g.addLiveOut(t, score)
}

// writeSecondOrder is a stable filter with two values of state. Without permission to reassociate it must keep every bit.
func (g *generator) writeSecondOrder() {
	t := pick(g, f32, f32, f64)
	if g.mark == "" && len(g.parts)+len(g.arrays) == 0 && g.chance(80) {
		g.mark = pick(g, annotation, pragma)
	}
	g.allowRounding(t)
	input := g.declareLocal(t, g.load(t))
	first, second := g.declareCarried("state", t, g.drawInvariant(t)), g.declareCarried("state", t, g.drawInvariant(t))
	a, b := t.formatLiteral(pick(g, "0.5", "-0.75", "1.1")), t.formatLiteral(pick(g, "0.25", "0.4"))
	var output string
	switch g.IntN(3) {
	case 0: // direct form
		output = g.declareLocal(t, fmt.Sprintf("%s + %s * %s - %s * %s", input, a, first, b, second))
		g.emit(fmt.Sprintf("%s = %s, %[2]s = %s;", second, first, output))
	case 1: // transposed
		output = g.declareLocal(t, input+" + "+first)
		g.emit(fmt.Sprintf("%s = %s + %s * %s + %s;", first, input, a, output, second), fmt.Sprintf("%s = 2 * %s - %s * %s;", second, input, b, output))
	default: // state-variable
		g.emit(fmt.Sprintf("%s += %s * %s;", first, b, second), fmt.Sprintf("%s += %s * (%s - %s - %[1]s);", second, b, input, first))
		output = pick(g, first, second)
	}
	if g.chance(85) {
		g.emit(g.scanStore(t, output))
	}
	g.addLiveOut(t, first)
	g.addLiveOut(t, second)
}

// writeHistogram updates one or two bins that the data chooses. Two updates may meet in one bin.
func (g *generator) writeHistogram() {
	t, index := g.chooseChainType(), g.chooseIntType()
	bins := g.newUnstridedArray(t, 1)
	var reads, writes []string
	for range pick(g, 1, 1, 2) {
		bin := bins.sub(g.declareLocal(u32, "(u32)("+g.drawExpression(index)+")"+pick(g, " & 63", " & 3", " >> 25")))
		held := g.newName("held")
		reads = append(reads, fmt.Sprintf("%s %s = %s;", t, held, g.convert(value{bin, bins.element}, t)))
		writes = append(writes, g.assign(bins, bin, t, g.combine(t, held, pick(g, "+", "+", "-"), pick(g, "1", g.drawOperand(t)))))
	}
	if g.chance(15) { // a near miss: the second update does not see the first
		g.emit(append(reads, writes...)...)
		return
	}
	for i := range reads {
		g.emit(reads[i], writes[i])
	}
}
