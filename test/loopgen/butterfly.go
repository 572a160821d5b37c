package loopgen

import "fmt"

// writeButterfly updates rows of complex numbers in place, as a pass of an FFT does. The parts differ in their signs and in the
// order of their operands. A row may be read again after it is stored, and at some distances the rows overlap.
func (g *generator) writeButterfly() {
	const maxRowCount, maxDistance = 4, 64
	t, index := pick(g, f32, f32, f64, g.chooseIntType()), pick(g, i32, u32, i64)
	if g.needsExactFloats() {
		t = g.chooseIntType()
	}
	g.skeleton.most = min(g.skeleton.most, max(g.skeleton.least, maxDistance))
	rowCount := pick(g, 1, 2, 2, 3, maxRowCount)
	data, factors := g.newUnstridedArray(t, 2*maxRowCount*maxDistance), g.newUnstridedArray(t, 16)
	distance := g.declareCarried("distance", index, pick(g, "k", "k + 4", fmt.Sprint(maxDistance, " - k"), fmt.Sprint(maxDistance, " - (x & 1)")))
	formatIndex := func(row, part int) string { return fmt.Sprintf("2 * ((i64)i + %d * %s) + %d", row, distance, part) }
	factorStep := pick(g, "2", "2 * (i64)(k & 7)", "0")
	var factor [2]string
	for part := range factor {
		factor[part] = g.declareLocal(t, g.loadAt(factors, fmt.Sprintf("%s * (i64)i + %d", factorStep, part), t))
	}
	combine := func(left, op, right string) string {
		if g.chance(30) {
			left, right = right, left
		}
		return g.combine(t, left, op, right)
	}
	for range pick(g, rowCount, rowCount+1) {
		target, source, swap := g.IntN(rowCount), g.IntN(rowCount), g.IntN(2)
		isProduct, hasDirection := g.chance(50), g.chance(20)
		var results [2]string
		for part := range results {
			own, other := g.loadAt(data, formatIndex(target, part), t), g.loadAt(data, formatIndex(source, part^swap), t)
			if isProduct {
				own, other = combine(own, "*", factor[0]), combine(other, "*", factor[1])
			}
			text := combine(own, pick(g, "+", "-"), other)
			if hasDirection {
				text = fmt.Sprintf("x & 2 ? %s : %s", text, combine(own, "-", other))
			}
			results[part] = g.declareLocal(t, text)
		}
		for _, part := range g.Perm(2) {
			g.emit(g.assign(data, data.sub(formatIndex(target, part)), t, results[part]))
		}
	}
}
