package loopgen

import (
	"fmt"
	"strings"
)

// writeRecursiveFilter is an integer filter whose taps read its earlier outputs, from memory or from variables.
func (g *generator) writeRecursiveFilter() {
	t, sumType, stride := pick(g, i32, i32, i16, u8, u16), pick(g, u32, u32, u64), pick(g, 1, 1, 1, 2)
	output, order := g.newUnstridedArray(t, 8), pick(g, 3, 4, 5, 7, 8, 10, 12, 16)
	getOutput := func(distance int) string {
		return output.sub(fmt.Sprintf("%d * ((i64)i + %d)", stride, order-distance))
	}
	var terms, variables []string
	for range pick(g, 0, 0, 0, 1, 2, order) {
		variables = append(variables, g.declareCarried("delayed", t, pick(g, getInitialOutput(output, stride, order-1-len(variables)), g.drawInvariant(t))))
	}
	coefficients := g.newUnstridedArray(i16, 1)
	for distance := 1; distance <= order; distance++ {
		sample := getOutput(distance)
		if distance <= len(variables) {
			sample = variables[distance-1]
		}
		if stride > 1 && g.chance(5) { // a sample of the other channel
			sample = output.sub(fmt.Sprintf("%d * ((i64)i + %d) - 1", stride, order-distance))
		}
		if !g.chance(10) {
			coefficient := pick(g, coefficients.sub(fmt.Sprint(distance)), coefficients.sub(fmt.Sprint(distance)), fmt.Sprint(11+2*distance))
			terms = append(terms, fmt.Sprintf("%s (%s)%s * %s", pick(g, "+", "+", "-"), sumType, coefficient, sample))
		}
	}
	sum := g.declareLocal(sumType, "64 "+strings.Join(terms, " "))
	result := g.declareLocal(t, t.cast(fmt.Sprintf("%s + (%s >> 7)", pick(g, g.load(t), getOutput(0)), sum)))
	g.emit(g.assign(output, getOutput(0), t, result))
	for i := len(variables) - 1; i > 0; i-- {
		g.emit(variables[i] + " = " + variables[i-1] + ";")
	}
	if variables != nil {
		g.emit(variables[0] + " = " + result + ";")
		g.addLiveOut(t, variables[len(variables)-1])
	}
}

func getInitialOutput(output *array, stride, index int) string {
	return output.sub(fmt.Sprint(stride * index))
}

// writeGreatestRatio searches by cross-multiplication. Its denominators may be 0 or negative, its ratios may tie, and its products may wrap.
func (g *generator) writeGreatestRatio() {
	t := pick(g, f32, f32, f64, i16, i32)
	if g.needsExactFloats() {
		t = i16
	}
	numerator := g.declareLocal(t, pick(g, g.load(t), t.cast(g.load(i16)), t.cast(g.load(u8)+" & 7")))
	denominator := g.declareLocal(t, pick(g, g.load(t), t.cast(g.load(i8)), t.cast(g.load(u8)), t.cast(g.load(u8)+" + 1"), t.cast(g.load(u8)+" + 1")))
	bestNumerator, bestDenominator := g.declareCarried("numerator", t, pick(g, "-1", "0", g.drawInvariant(t))), g.declareCarried("denominator", t, pick(g, "0", "1", g.drawInvariant(t)))
	index := g.declareCarried("best", i64, "-1")
	product := "%s * %s"
	if t == i32 {
		product = "(i32)((u32)%s * %s)"
	}
	test := fmt.Sprintf(product+" %s "+product, numerator, bestDenominator, pick(g, ">", ">", ">=", "<"), denominator, pick(g, bestNumerator, bestNumerator, bestNumerator, bestDenominator))
	g.emit(formatBlock("if ("+test+")", bestNumerator+" = "+numerator+";", bestDenominator+" = "+denominator+";", index+" = i;")...)
	g.addLiveOut(i64, index)
	g.addLiveOut(t, bestDenominator)
}

// writeConvertedWindow is a filter of floats that converts each element of another type for several taps.
func (g *generator) writeConvertedWindow() {
	t, element := pick(g, f32, f64), pick(g, i16, u8, i32, f32)
	if g.needsExactFloats() {
		t, element = i32, i16
	}
	input, sum, spacing := g.newUnstridedArray(element, 1), g.drawInvariant(t), pick(g, 1, 1, 2)
	for tap := range pick(g, 6, 7, 8) {
		sum = g.declareLocal(t, g.combine(t, sum, "+", g.combine(t, g.loadAt(input, fmt.Sprintf("(i64)i + %d", spacing*tap), t), "*", fmt.Sprint(tap+3))))
	}
	g.emit(g.formatStore(t, sum))
}

// writeChannels moves samples between an interleaved array and the rows of a planar one, for a number of channels that is known at run time.
func (g *generator) writeChannels() {
	frames, planes := g.newUnstridedArray(g.chooseIntType(), 9), g.newUnstridedArray(g.chooseIntType(), 9)
	from, to := value{frames.sub("(i64)i * k + j"), frames.element}, value{planes.sub("(i64)j * n + i"), planes.element}
	destination := planes
	if g.chance(50) {
		from, to, destination = to, from, frames
	}
	g.emit(formatBlock(fmt.Sprintf("for (%s j = 0; j < k; j++)", g.skeleton.bound), g.assign(destination, to.text, destination.element, g.convert(from, destination.element)))...)
}
