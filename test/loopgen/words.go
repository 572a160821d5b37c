package loopgen

import (
	"fmt"
	"strings"
)

// writeWordRow writes a loop over n words of four byte channels, which may need the previous result.
// One mask in five lets a carry cross into the next byte.
func (g *imageGenerator) writeWordRow() {
	g.image.width, g.skeleton.least, g.skeleton.most = 4, -1, maxPixelCount
	first, second, output := g.formatPointer(g.allocateArray(u32)), g.formatPointer(g.allocateArray(u32)), g.formatPointer(g.allocateArray(u32))
	previous := g.declareCarried("previous", u32, "0x80ff017f")
	g.addLiveOut(u32, previous)
	g.declareCoefficients()
	carriedOperand := g.choose(previous, previous, output+"[i - 1]", output+"[i - 1]", output+"[i - 2]", first+"[i - 1]", first+"[i - 1]")
	g.nest(fmt.Sprintf("for (%s i = 2; i < n; i++)", g.skeleton.bound), func() {
		word := g.declareLocal(u32, carriedOperand)
		for range g.choose(1, 1, 2, 3) {
			word = g.declareLocal(u32, g.combineWords(word, g.declareLocal(u32, g.choose(first, second)+g.choose("[i]", "[i]", "[i - 1]"))))
		}
		g.emitf("%s[i] = %s;", output, word)
		if carriedOperand == previous {
			g.emitf("%s = %s;", previous, word)
		}
	})
}

// combineWords returns an operation on each byte of the variables x and y.
func (g *imageGenerator) combineWords(x, y string) string {
	mask := func(bits uint32) string {
		if g.chance(20) {
			bits ^= 1 << g.choose(7, 8, 15, 16, 23, 24)
		}
		return fmt.Sprintf("%#xu", bits)
	}
	weight := g.IntN(256)
	mix := func(shift int) string {
		return fmt.Sprintf("((X >> %d & %s) * %d + (Y >> %[1]d & 0xff00ff) * %[4]d + %#x)", shift, mask(0xff00ff), weight, g.choose(256, 255, 258)-weight, g.choose(0, 0x800080))
	}
	if g.chance(55) {
		return strings.NewReplacer("X", x, "Y", y).Replace(g.choose(
			fmt.Sprintf("((X & %s) + (Y & 0xff00ff) & 0xff00ff) | ((X & %s) + (Y & 0xff00ff00) & 0xff00ff00)", mask(0xff00ff), mask(0xff00ff00)),
			fmt.Sprintf("((X | %s) - (Y & 0xff00ff) & 0xff00ff) | ((X | 0xff00ff) - (Y & %s) & 0xff00ff00)", mask(0xff00ff00), mask(0xff00ff00)),
			fmt.Sprintf("((X & %s) + (Y & 0x7f7f7f7f)) ^ ((X ^ Y) & 0x80808080)", mask(0x7f7f7f7f)),
			fmt.Sprintf("(X & Y) + (((X ^ Y) & %s) >> 1)", mask(0xfefefefe)),
			fmt.Sprintf("(X | Y) - ((X ^ Y) >> 1 & %s)", mask(0x7f7f7f7f)),
			fmt.Sprintf("(%s >> 8 & 0xff00ff) | (%s & 0xff00ff00)", mix(0), mix(8)),
		))
	}
	f, channels := g.newFormula(g.choose(1, 1, 2)), make([]string, 4)
	for lane := range channels {
		value := g.bind(g.evaluate(f, lane, func(index int) term {
			return newTerm(u8, fmt.Sprintf("(i32)(%s >> %d & 255)", []string{x, y}[index%2], 8*lane))
		}))
		channels[lane] = fmt.Sprintf("(u32)(u8)%s << %d", value, 8*lane)
	}
	return strings.Join(channels, " | ")
}
