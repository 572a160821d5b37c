package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// maxPixelCount keeps a 16.16 position within int, at three source pixels for each step.
	maxPixelCount = 2200
	// maxStripLength bounds the size of an output that has one row for each iteration.
	maxStripLength = 70
	stripHeight    = 8
)

// A sampling maps the loop's pixel number to a stream's.
type sampling int

const (
	forward sampling = iota
	reversed
	halfRate
	doubleRate
	resampled // by a 16.16 fixed-point position
)

// A stream is a row of pixels with interleaved channels.
type stream struct {
	element  scalar
	pointer  string
	channels int
	used     []int // the channels that are accessed, in order of access
	sampling sampling
	isWalked bool // pointer is a variable that holds the address of the iteration's first pixel
}

// rowGenerator writes one loop over n pixels.
type rowGenerator struct {
	*imageGenerator
	pixelsPerIteration int
	walks              bool
	position, step     string   // the variables of resampled streams
	increments         []string // of the loop, besides that of i
}

// newStream declares a stream over an array, starting pixelOffset pixels into it.
func (g *rowGenerator) newStream(a *array, channels int, how sampling, pixelOffset int) stream {
	s := stream{element: a.element, pointer: g.formatPointer(a), channels: channels, used: g.Perm(channels), sampling: how}
	if g.chance(65) {
		slices.Sort(s.used)
	}
	if channels > 1 && g.chance(25) {
		gap := g.IntN(channels)
		s.used = slices.Delete(s.used, gap, gap+1)
	}
	a.reach = max(a.reach, channels*max(1, map[sampling]int{doubleRate: 2, resampled: 3}[how]))
	if pixelOffset != 0 {
		s.pointer = fmt.Sprintf("(%s + %d)", s.pointer, pixelOffset*channels)
	}
	count := g.pixelsPerIteration
	if advance := map[sampling]int{forward: count, reversed: -count, halfRate: count / 2, doubleRate: 2 * count}[how]; g.walks && advance != 0 {
		start := s.pointer
		if how == reversed {
			start += fmt.Sprintf(" + (n - 1) * %d", channels)
		}
		s.pointer, s.isWalked = g.newName("cursor"), true
		g.emitf("%s *%s = %s;", s.element, s.pointer, start)
		g.increments = append(g.increments, fmt.Sprintf("%s += %d", s.pointer, advance*channels))
	}
	return s
}

// formatElement returns the element at an offset from the first channel of one of the iteration's pixels.
func (g *rowGenerator) formatElement(s stream, pixel, offset int) string {
	if s.isWalked {
		distance := map[sampling]int{forward: pixel, reversed: -pixel, doubleRate: 2 * pixel}[s.sampling]
		return fmt.Sprintf("%s[%d]", s.pointer, distance*s.channels+offset)
	}
	i := coordinate{"i", pixel}.String()
	index := map[sampling]string{
		forward: i, reversed: "(n - 1 - " + i + ")", halfRate: "(" + i + " >> 1)", doubleRate: "2 * " + i, resampled: "(" + g.position + " >> 16)",
	}[s.sampling]
	return fmt.Sprintf("%s[%s * %d + %d]", s.pointer, index, s.channels, offset)
}

// A rowOutput is a stream with the store of each channel.
type rowOutput struct {
	stream
	stores          []*laneStore
	constantChannel int // -1 if there is none
}

// chooseStreams returns one to three inputs and one to three outputs. An output
// may be an input's array, at the same pixel or a neighbouring one.
func (g *rowGenerator) chooseStreams() (inputs []stream, outputs []rowOutput) {
	usualChannels := g.choose(1, 2, 3, 4, 4)
	chooseChannels := func() int { return g.choose(usualChannels, usualChannels, usualChannels, 1, 1, 1+g.IntN(4)) }
	for range g.choose(1, 1, 1, 2, 2, 3) {
		how := g.choose(forward, forward, forward, forward, forward, forward, forward, reversed, halfRate, halfRate, doubleRate, resampled)
		inputs = append(inputs, g.newStream(g.allocateArray(g.chooseElementType()), chooseChannels(), how, 0))
	}
	for range g.choose(1, 1, 1, 1, 2, 2, 3) {
		o, how := rowOutput{constantChannel: g.choose(-1, -1, -1, -1, 0, 3, 3)}, g.choose(forward, forward, forward, forward, forward, forward, forward, reversed)
		if index := g.IntN(len(inputs)); g.chance(20) {
			o.stream = g.newStream(g.arrays[index], inputs[index].channels, how, g.choose(0, 0, 0, 0, 1, -1, 4))
		} else {
			o.stream = g.newStream(g.allocateArray(g.chooseElementType()), chooseChannels(), how, 0)
		}
		store, isUniform := g.newLaneStore(o.element), g.chance(75)
		for range o.used {
			o.stores = append(o.stores, store)
			if !isUniform {
				store = g.newLaneStore(o.element)
			}
		}
		if len(o.used) == 1 {
			o.constantChannel = -1
		}
		outputs = append(outputs, o)
	}
	return inputs, outputs
}

// chooseOperands returns the function that gives the operands of a lane, which is one used channel of one output.
func (g *rowGenerator) chooseOperands(inputs []stream) func(pixel, lane int) func(index int) term {
	// A channel of the output depends on the same channel of each input, or on all of their channels.
	mixesChannels, isPlanar, usesIndex := g.chance(40), g.chance(30), g.chance(12)
	return func(pixel, lane int) func(int) term {
		return func(index int) term {
			if usesIndex && index == 1 {
				return term{fmt.Sprintf("(i32)(i + %d)", pixel), 0, maxPixelCount}
			}
			s, round := inputs[index%len(inputs)], index/len(inputs)
			if isPlanar {
				s = inputs[(index+lane)%len(inputs)]
			}
			if s.sampling == resampled && index == 2 { // the fraction, as a weight of interpolation
				return term{fmt.Sprintf("(%s >> 9 & 127)", g.position), 0, 127}
			}
			offset := s.used[lane%len(s.used)] + round%3*s.channels
			if mixesChannels {
				offset = s.used[(lane+round)%len(s.used)]
			}
			return newTerm(s.element, g.formatElement(s, pixel, offset))
		}
	}
}

// writeRow writes a loop that converts n pixels, one or two in each iteration.
func (g *imageGenerator) writeRow() {
	g.image.width, g.skeleton.least, g.skeleton.most = 4, -1, maxPixelCount
	r := &rowGenerator{imageGenerator: g, pixelsPerIteration: g.choose(1, 1, 2), walks: g.chance(50)}
	inputs, outputs := r.chooseStreams()
	if slices.ContainsFunc(inputs, func(s stream) bool { return s.sampling == resampled }) {
		r.position, r.step = g.declareLocal(i32, "p->position"), g.declareLocal(i32, "p->step")
	}
	g.declareCoefficients()
	writePixel := r.newPixelWriter(r.chooseOperands(inputs), outputs)
	g.emitf("%s i = 0;", g.skeleton.bound)
	increments := strings.Join(append(r.increments, fmt.Sprint("i += ", r.pixelsPerIteration)), ", ")
	g.nest(fmt.Sprintf("for (; i < n - %d; %s)", r.pixelsPerIteration-1, increments), func() {
		for pixel := range r.pixelsPerIteration {
			writePixel(pixel)
		}
	})
	if r.pixelsPerIteration == 2 && g.chance(70) {
		g.nest("if (i < n)", func() { writePixel(0) })
	}
}

// newPixelWriter declares the loop-carried variables, and returns the function that emits one pixel.
func (g *rowGenerator) newPixelWriter(getOperands func(pixel, lane int) func(int) term, outputs []rowOutput) func(pixel int) {
	var accumulators []accumulator // one for each of the first lanes
	if g.chance(15) {
		reduction := g.chooseReduction(false)
		for range 1 + g.IntN(4) {
			a := g.declareAccumulator(reduction)
			g.addLiveOut(a.typ, a.name)
			accumulators = append(accumulators, a)
		}
	}
	isBuffered, constant := g.chance(50), g.choose(255, 255, 0, 128, -32768)
	return func(pixel int) {
		for lane, a := range accumulators {
			g.updateAccumulator(a, lane, getOperands(pixel, lane))
		}
		var pending []string
		lane := 0
		for _, o := range outputs {
			for i, channel := range o.used {
				if element := g.formatElement(o.stream, pixel, channel); channel == o.constantChannel {
					pending = append(pending, fmt.Sprintf("%s = %d;", element, constant))
				} else {
					pending = append(pending, o.stores[i].prepare(element, lane, getOperands(pixel, lane)))
				}
				if lane++; !isBuffered {
					g.emit(pending...)
					pending = nil
				}
			}
		}
		g.emit(pending...)
		if g.position != "" {
			g.emitf("%s += %s;", g.position, g.step)
		}
	}
}

// writeStrip transposes a strip of n pixels in several rows, with one output for each
// channel. With the planes exchanged, it transposes n rows into such a strip.
func (g *imageGenerator) writeStrip() {
	height, channels, isInverse := g.choose(stripHeight, stripHeight, stripHeight, stripHeight, 4, 7, 16), g.choose(1, 1, 1, 2), g.chance(15)
	g.image.width, g.image.rows, g.image.rowsPerIteration = height, height, 1
	g.skeleton.least, g.skeleton.most = -1, maxStripLength
	planes := make([]plane, 1+channels)
	for i := range planes {
		a := g.allocateArray(g.usual)
		a.reach, planes[i] = channels, plane{element: a.element, pointer: g.formatPointer(a), stride: g.chooseRuntimeStride()}
	}
	g.declareCoefficients()
	f, how := g.newFormula(g.choose(0, 0, 0, 1)), g.choose(unrolledInSource, unrolledInSource, leftToLLVM)
	g.nest(fmt.Sprintf("for (%s i = 0; i < n; i++)", g.skeleton.bound), func() {
		g.repeat("row", height, how, func(row coordinate) {
			for channel, transposed := range planes[1:] {
				from := planes[0].load(row, coordinate{fmt.Sprint(channels, " * i"), channel})
				to := transposed.load(coordinate{variable: "i"}, row)
				if isInverse {
					from, to = to, from
				}
				g.emitf("%s = %s;", to, g.bind(g.evaluate(f, row.offset, func(int) term { return from })))
			}
		})
	})
}
