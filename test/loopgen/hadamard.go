package loopgen

import "fmt"

// writeHadamardSum adds the absolute values of Hadamard coefficients, often with two 16-bit fields in each word.
// Elements of 16 bits overflow those fields, and a few programs have one wrong sign, factor, mask or term.
func (g *blockGenerator) writeHadamardSum() {
	width, height, isPacked := g.choose(4, 8, 8), g.choose(2, 4, 4, 8), g.chance(50)
	how, fault := g.choose(unrolledInSource, leftToLLVM, leftToLLVM), g.choose("", "", "", "", "", "", "", "sign", "factor", "mask", "term")
	isNearLimit := g.chance(15) // the coefficients of bytes just fit 16 bits, and their sum does not
	if isNearLimit {
		width, height, isPacked, fault, g.usual = 8, 8, false, "", u8
	}
	input, prediction := g.choosePlane(10), g.choosePlane(10)
	g.image.width, g.image.margin = max(g.image.width, width), g.image.margin+width
	wordCount, packsFirstStage := width, g.chance(50)
	if isPacked {
		wordCount /= 2
	}
	local := plane{element: u32, pointer: g.newName("stage"), stride: fmt.Sprint(wordCount)}
	if !isPacked {
		local.element = g.choose(i16, i16, i32, u32)
	}
	g.emitf("%s %s[%d];", local.element, local.pointer, wordCount*height)
	writeStages := func(words []string, size int, hasFault bool) {
		for _, bit := range g.Perm(3) {
			for i := range words {
				if j := i | 1<<bit; i < j && 1<<bit < size {
					op := "-"
					if hasFault {
						op, hasFault = "+", false
					}
					words[i], words[j] = g.declareLocal(u32, words[i]+" + "+words[j]), g.declareLocal(u32, words[i]+" "+op+" "+words[j])
				}
			}
		}
	}
	order, rowSize, columnSize := g.newFormula(0), g.choose(wordCount, min(wordCount, 4)), g.choose(height, min(height, 4))
	weight := g.choose(0, -1, -1, -1, 1, -2, 100, 100) // at 100, the first stages overflow 16 bits
	if isNearLimit {
		weight = 128/(rowSize*columnSize) - 1
	}
	g.repeat("row", height, how, func(row coordinate) {
		load := func(column int) string {
			at := coordinate{offset: column}
			return g.declareLocal(u32, fmt.Sprintf("(u32)%s + %d * (u32)%s", input.load(row, at), weight, prediction.load(row, at)))
		}
		words := make([]string, wordCount)
		for i := range words {
			switch {
			case !isPacked:
				words[i] = load(i)
			case packsFirstStage:
				words[i] = g.declareLocal(u32, fmt.Sprintf("%s + %s + ((%[1]s - %[2]s) << 16)", load(2*i), load(2*i+1)))
			default:
				words[i] = g.declareLocal(u32, fmt.Sprintf("%s + (%s << 16)", load(i), load(i+wordCount)))
			}
		}
		g.replay(order, 0, nil, func() { writeStages(words, rowSize, fault == "sign") })
		for i, word := range words {
			g.emitf("%s = %s;", local.formatElement(row, coordinate{offset: i}), word)
		}
	})
	sum := g.declareLocal(u32, "0")
	g.repeat("column", wordCount, how, func(column coordinate) {
		words := make([]string, height)
		for i := range words {
			words[i] = g.declareLocal(u32, local.formatElement(coordinate{offset: i}, column))
		}
		if g.replay(order, 0, nil, func() { writeStages(words, columnSize, false) }); fault == "term" {
			words[0] = words[1]
		} else if fault == "factor" {
			words[1] = g.declareLocal(u32, fmt.Sprintf("%s - (%s == 0) * 2 * (u32)%s", words[1], column, input.load(coordinate{offset: 1}, coordinate{})))
		}
		for _, word := range words {
			if !isPacked {
				g.emitf("%s += (i32)%s < 0 ? -%[2]s : %[2]s;", sum, word)
				continue
			}
			signMasks := g.declareLocal(u32, fmt.Sprintf("(%s >> 15 & %s) * 0xffff", word, map[bool]string{false: "0x10001", true: "0x10000"}[fault == "mask"]))
			g.emitf("%s += (%s + %s) ^ %[3]s;", sum, word, signMasks)
		}
	})
	if isPacked {
		g.emitf("%s = (%[1]s & 0xffff) + (%[1]s >> 16);", sum)
	}
	g.emit(g.report(u32, sum))
}
