package loopgen

import "fmt"

// writeSmallHistogram has few bins and cheap indices, so that it can count in private copies.
func (g *generator) writeSmallHistogram() {
	t := g.chooseIntType()
	bins, source := g.newUnstridedArray(t, 1), pick(g, u8, u8, t, g.chooseIntType())
	for range pick(g, 1, 1, 1, 2, 3) {
		if g.chance(30) {
			bins = g.newUnstridedArray(pick(g, t, t, g.chooseIntType()), 1)
		}
		x, guard := g.declareLocal(source, g.load(source)), ""
		index := fmt.Sprintf(pick(g, "%s & 7", "%s & 63", "(u8)%s >> 3", "(u8)%s", "((i8)%s >> 4) + 8", "(u32)%s %% 10"), x)
		switch limit := pick(g, "20", "m", "(k * 9)", "(u8)x"); g.IntN(8) {
		case 0:
			index, guard = x, fmt.Sprintf(pick(g, "%[1]s >= 0 && %[1]s < %[2]s", "(u64)%[1]s <= (u64)%[2]s", "%[1]s > -3 && %[1]s < %[2]s"), x, limit)
		case 1:
			index = x
			g.emit(fmt.Sprintf("if ((u64)%s >= (u64)%s) panic(i);", x, limit))
		case 2:
			guard = pick(g, x, g.load(u8)+" & 1", g.drawCondition())
		}
		bin := bins.sub(index)
		if guard == "" && g.chance(15) { // a near miss: the count saturates
			guard = bin + " < 100"
		}
		weight := pick(g, "1", "1", "1", g.load(t), g.convert(value{bins.sub("1"), bins.element}, t))
		// A product is a near miss.
		update := []string{g.assign(bins, bin, t, g.combine(t, g.convert(value{bin, bins.element}, t), pick(g, "+", "+", "+", "+", "-", "*"), weight))}
		if guard != "" {
			update = formatBlock("if ("+guard+")", update...)
		}
		g.emit(update...)
	}
}
