package loopgen

import "fmt"

// The parts in this file have a usual path and a rare one: they are for prefilters and variable steps.

// writePatternVerification compares a pattern of k elements at each position, as a substring search does.
func (g *generator) writePatternVerification() {
	t := pick(g, u8, u8, g.chooseIntType())
	text, pattern := g.newUnstridedArray(t, 4), g.newUnstridedArray(t, 1)
	equal := fmt.Sprintf("%s %s %s", text.sub("i + j"), pick(g, "==", "==", "==", ">="), pattern.sub("j"))
	g.emit("{", fmt.Sprintf("%s j = 0;", g.skeleton.bound))
	isMatch := "j == k"
	switch g.IntN(4) {
	case 0:
		g.emit(fmt.Sprintf("for (; j < k; j++) if (!(%s)) break;", equal))
	case 1: // the pattern ends at a zero
		g.emit(fmt.Sprintf("while (%s && %s && j < 9) j++;", pattern.sub("j"), equal))
		isMatch = "!" + pattern.sub("j")
	case 2:
		g.emit(fmt.Sprintf("while (j < k && i + j < n && %s) j++;", equal))
	default:
		g.emit(fmt.Sprintf("while (j < k && %s) j++;", equal))
	}
	matchCount := g.declareCarried("matches", u32, "0")
	g.emit(fmt.Sprintf("if (%s) { %s++; %s }", isMatch, matchCount, pick(g, "", "sink(i);", "if ("+matchCount+" > 20) break;", "break;")), "}")
	g.addLiveOut(u32, matchCount)
	g.addLiveOut(i64, "i")
}

// writeRareCall makes a call behind a cheap test. The rare side may change what the test reads next.
func (g *generator) writeRareCall() {
	t := g.chooseChainType()
	a := g.chooseSource(t)
	key := g.declareCarried("key", t, g.drawInvariant(t))
	element := g.convert(value{a.at(0), a.element}, t)
	test := pick(g, element+" == "+key, element+" == "+key, element+" > "+key, element+" == "+key+" || "+element+" == "+g.drawInvariant(t), g.drawCondition())
	rare := []string{"sink(i);", pick(g, "", key+" = "+g.drawLeaf(t)+";", g.assign(a, a.at(pick(g, 1, 2, 20)), t, key))}
	if g.chance(30) { // the usual side copies, and the rare one writes more
		out, length := g.newUnstridedArray(t, 8), g.declareCarried("length", u64, "0")
		rare = append(rare, g.assign(out, out.sub(length+"++"), t, key))
		g.emit(formatBlock("if ("+test+")", rare...)...)
		g.emit(g.assign(out, out.sub(length+"++"), t, element))
		g.addLiveOut(u64, length)
	} else {
		g.emit(formatBlock("if ("+test+")", rare...)...)
	}
	g.addLiveOut(t, key)
}

// writeVariableStep is a loop of its own, whose index advances by an amount that each element gives.
func (g *generator) writeVariableStep() {
	t := pick(g, u8, u8, u8, u16, u32)
	a, index := g.newUnstridedArray(t, 1), pick(g, u64, u64, i32, u32, i64)
	step := pick(g, "lead < 128 ? 1 : lead < 224 ? 2 : lead < 240 ? 3 : 4", "lead == 3 ? 2 : 1", "1 + lead % 6", "1 + (lead & 16)", "2 + (lead & 1)", "1 + (lead >> 7)")
	body := []string{"u8 lead = " + g.convert(value{a.sub("p"), a.element}, u8) + ";", fmt.Sprintf("%s size = %s;", index, step)}
	following := g.convert(value{a.sub(pick(g, "p + 1", "p + 1", "p + size - 1")), a.element}, u8)
	for range g.IntN(3) {
		body = append(body, pick(g,
			"if (n - p < size) break;", "if (lead == 255) break;", "if (lead > 253) break;", "if (p + size > n) break;",
			fmt.Sprintf("if (size > 1 && p + 1 < n && %s == 254) break;", following), fmt.Sprintf("if (size > 1 && %s < 2) break;", following),
			"total += lead;", fmt.Sprintf("if (size > 1) total ^= %s;", following)))
	}
	if g.chance(25) {
		out := g.newUnstridedArray(pick(g, u32, u8), 1)
		body = append(body, g.assign(out, out.sub(pick(g, "count", "p")), u8, "lead"))
	}
	loop := []string{fmt.Sprintf("%s p = %s, count = 0;", index, pick(g, "0", "0", "k")), "u32 total = 0;"}
	loop = append(loop, formatBlock("while ("+pick(g, "p < n", "p < n", "p + 2 < n")+")", append(body, "p += size, count++;")...)...)
	loop = append(loop, g.report(i64, "p"), g.report(u32, "total"), pick(g, "", g.report(i64, "count")))
	g.part.after = append(g.part.after, formatBlock("", loop...)...)
}
