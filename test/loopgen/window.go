package loopgen

import "fmt"

// writeSlidingWindow keeps up to three earlier narrow values in variables, and stores weighted means of them to interleaved elements.
func (g *generator) writeSlidingWindow() {
	t := pick(g, u8, u8, i16)
	current := g.load(t)
	if g.chance(40) {
		current = fmt.Sprintf("3 * %s + %s", current, g.load(t))
	}
	window := []string{g.declareLocal(i32, current)}
	for range pick(g, 1, 1, 2, 3) {
		window = append(window, g.declareCarried("earlier", i32, pick(g, "(u8)x", "(u8)k", "0")))
	}
	out := g.newArray(t, pick(g, 1, 2, 2, 3, 4))
	for field := range max(out.stride, 1) {
		mean := fmt.Sprintf("((%d * %s + %s + %s + 2) >> 2)", 1+field, pick(g, window...), window[0], window[len(window)-1])
		g.emit(g.assign(out, out.at(field), i32, mean))
	}
	for i := len(window) - 1; i > 0; i-- {
		g.emit(fmt.Sprintf("%s = %s;", window[i], window[i-1]))
	}
	if g.chance(50) {
		g.addLiveOut(i32, window[len(window)-1])
	}
	if g.chance(30) { // a second window, which only a live-out uses
		newer, older := g.declareCarried("newer", t, "0"), g.declareCarried("older", t, "0")
		g.part.body = append([]string{older + " = " + newer + ";", newer + " = " + g.load(t) + ";"}, g.part.body...)
		g.addLiveOut(t, older)
	}
}

// writeStoredReload loads an element that its iteration may have stored, after a store at a run-time distance.
func (g *generator) writeStoredReload() {
	t := g.chooseIntType()
	data := g.newUnstridedArray(t, 8)
	first := g.assign(data, data.sub("i"), t, g.load(t))
	if g.chance(60) {
		first = fmt.Sprintf("if (%s) %s", g.drawCondition(), first)
	}
	g.emit(first, g.assign(data, data.sub("(i64)i + 12 * (i64)k"), t, g.drawExpression(t)))
	g.emit(g.formatStore(t, g.loadAt(data, "i", t)))
}
