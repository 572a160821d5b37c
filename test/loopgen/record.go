package loopgen

import "fmt"

// writeRecord computes the fields of a float record alike, or with one field that differs. The output is often apart from the inputs.
func (g *generator) writeRecord() {
	t, fieldCount := pick(g, f32, f64), pick(g, 2, 4, 4, 8, 8)
	if g.needsExactFloats() {
		t = g.chooseIntType()
	}
	input, output := g.newUnstridedArray(t, fieldCount), g.newUnstridedArray(t, fieldCount)
	if output.restrict = output.restrict || g.chance(60); g.chance(25) {
		output = input
	}
	gain, op, oddField := g.declareLocal(t, g.drawLeaf(t)), pick(g, "*", "+", "-"), pick(g, -1, -1, -1, 1)
	offset, hasBias := pick(g, 0, 0, 0, 1, -1), g.chance(40)
	upperOp := pick(g, op, op, op, "+", "-") // of the second half of the fields, which may share a register with the first
	for _, field := range g.Perm(fieldCount) {
		op := []string{op, upperOp}[2*field/fieldCount]
		formatIndex := func(offset int) string { return fmt.Sprintf("%d * (i64)i + %d", fieldCount, field+offset) }
		text := g.combine(t, g.loadAt(input, formatIndex(offset), t), op, gain)
		if field == oddField {
			text = g.combine(t, g.loadAt(input, formatIndex(offset+1), t), op, gain)
		}
		if hasBias {
			text = g.combine(t, text, "+", fmt.Sprint(field+1))
		}
		g.emit(g.assign(output, output.sub(formatIndex(0)), t, text))
	}
	if g.chance(30) { // the loop then stays scalar, and its body is packed as a block
		g.emit(`__asm__ volatile("");`)
	}
}
