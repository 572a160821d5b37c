package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

// rowsGenerator writes inner loops along the row that an iteration of the loop stands for.
type rowsGenerator struct {
	*generator
	t, index      scalar
	width, stride string
	row           string // its number, which is at most i
	matrices      []*array
	state         string
}

// writeRows has one to three sweeps along a row: ordered sums, recursive filters and updates. At some strides the rows overlap.
func (g *generator) writeRows() {
	const maxStride = 96
	g.skeleton.most = min(g.skeleton.most, max(g.skeleton.least, 100))
	r := &rowsGenerator{generator: g, t: pick(g, g.chooseChainType(), f32, f64), index: pick(g, i32, u32, i64, u64)}
	if g.needsExactFloats() {
		r.t = g.chooseIntType()
	}
	r.width = g.declareCarried("width", r.index, pick(g, "3 * k + 2", "k + 8", "4 * k + 1"))
	r.stride = g.declareCarried("stride", r.index, pick(g, "", "", "", "2 * ")+r.width+pick(g, "", "", " + 1", " + 5", " + (x & 3) - 1"))
	if r.row = "i"; g.chance(35) { // as in a resampler, whose step may be in memory
		step := "k"
		if g.chance(50) {
			step = fmt.Sprintf("(%s & 7)", g.loadAt(g.newUnstridedArray(u32, 1), "0", u32))
		}
		r.row = fmt.Sprintf(pick(g, "((%s)i * (%[1]s)%s / (%[1]s)(k + 8))", "((%s)i * (%[1]s)%s >> 3)", "((%s)i %% (%[1]s)(%s + 1))"), r.index, step)
	}
	for range pick(g, 1, 2, 2) {
		r.matrices = append(r.matrices, g.newUnstridedArray(r.t, maxStride))
	}
	r.state = g.declareLocal(r.t, pick(g, "0", g.drawOperand(r.t), g.loadAt(r.matrices[0], r.formatIndex("0"), r.t)))
	for range pick(g, 1, 1, 2, 3) {
		r.writeSweep()
	}
	g.useOnce(r.t, r.state)
}

func (r *rowsGenerator) formatIndex(column string) string {
	return fmt.Sprintf("(%s)%s * %s + %s", r.index, r.row, r.stride, column)
}

func (r *rowsGenerator) writeSweep() {
	t, output := r.t, pick(r.generator, r.matrices...)
	column := pick(r.generator, "j", "j", "j", "j", "j", "2 * j")
	load := func(a *array, offset string) string { return r.loadAt(a, r.formatIndex(column+offset), t) }
	store := func(text string) string { return r.assign(output, output.sub(r.formatIndex(column)), t, text) }
	step := func(previous, term string) string {
		return r.combine(t, pick(r.generator, previous, r.combine(t, previous, "*", r.drawOperand(t))), "+", term)
	}
	input, first := pick(r.generator, r.matrices...), 0
	update := fmt.Sprintf("%s = %s;", r.state, step(r.state, load(input, "")))
	var body []string
	switch r.IntN(8) {
	case 0:
		body = []string{update}
	case 1:
		body = []string{update, store(r.state)}
	case 2:
		body = []string{store(r.state), update}
	case 3, 4: // a recurrence through memory, or a read ahead
		first = 2
		body = []string{store(step(load(output, pick(r.generator, " - 1", " - 1", " - 2", " + 1")), load(input, "")))}
	case 5:
		body = []string{store(r.combine(t, load(input, ""), "*", r.state))}
	case 6: // all rows add to one vector
		shared := r.newUnstridedArray(t, 1)
		body = []string{r.assign(shared, shared.sub("j"), t, r.combine(t, r.loadAt(shared, "j", t), "+", load(input, ""))), update}
		if r.chance(25) {
			body[1] = fmt.Sprintf("%s = %s;", r.state, step(r.state, r.loadAt(shared, "j", t)))
		}
	case 7: // the sum stays in memory
		sums := r.newUnstridedArray(t, 1)
		body = []string{r.assign(sums, sums.sub("i"), t, step(r.loadAt(sums, "i", t), load(input, "")))}
	}
	if r.chance(15) {
		body = slices.Insert(body, 0, fmt.Sprintf("if ((u64)(%s) >= (u64)m * %s - k) panic(j);", r.formatIndex(column), r.stride))
	}
	head := pick(r.generator, "for (% j = #; j < $; j++)", "for (% j = #; j < $; j++)", "for (% j = $; j-- > #;)")
	r.emit(formatBlock(strings.NewReplacer("%", r.index.String(), "#", fmt.Sprint(first), "$", r.width).Replace(head), body...)...)
}
