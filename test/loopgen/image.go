package loopgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	kindPixel       = "pixel"
	kindWords       = "words"
	kindBlock       = "block"
	kindHadamard    = "hadamard" // a block program with just a Hadamard sum
	kindMaskedBlock = "masked-block"
)

var elementTypes = []scalar{u8, u8, u8, u8, u8, i8, u16, i16, i16, i32}

// geometry is struct image in c/harness.h, with the type of the stride parameters.
type geometry struct {
	width, rows, rowsPerIteration, margin int
	strideType                            scalar
}

// formatParameters returns the parameters that only image programs declare.
func (m geometry) formatParameters() string {
	if m.width == 0 {
		return ""
	}
	return fmt.Sprintf(",\n        const struct context *p, %s u, %[1]s v, %[1]s w", m.strideType)
}

// imageGenerator holds the state of the image program being written.
type imageGenerator struct {
	*generator
	usesContext  bool            // pointers and strides are loaded from struct context at each use
	coefficients []term          // run-time values that are the same in every lane
	tables       map[string]bool // the constant tables that are declared
	// The state of the formula being evaluated.
	readOperand func(index int) term
	variant     int
}

func newImageProgram(seed uint64, kind string) *Loop {
	g := &imageGenerator{generator: newGenerator(seed), tables: map[string]bool{}}
	g.usual, g.usesContext, g.image.strideType = g.choose(elementTypes...), g.chance(15), g.choose(i32, i64)
	g.skeleton = skeleton{form: straight, bound: g.choose(i32, i32, i64)}
	switch kind {
	case kindPixel:
		g.addPart(kind, g.choose(g.writeRow, g.writeRow, g.writeRow, g.writeRow, g.writeRow, g.writeRow, g.writeStrip))
	case kindWords:
		g.addPart(kind, g.writeWordRow)
	case kindHadamard:
		g.addPart(kind, g.newBlockGenerator().writeHadamardSum)
	case kindMaskedBlock:
		g.addPart(kind, g.newBlockGenerator().writeConditionalLoads)
	default:
		g.newBlockGenerator().addParts()
	}
	return g.Loop
}

func (g *imageGenerator) choose[T any](choices ...T) T { return pick(g.generator, choices...) }

// addPart adds a part that declares its own variables, so that it compiles without the others.
func (g *imageGenerator) addPart(kind string, write func()) {
	g.coefficients = nil
	g.add(partRow{kind: kind, write: func(*generator) { write() }})
}

// nest emits `head { ... }` around the statements that write emits.
func (g *imageGenerator) nest(head string, write func()) {
	outer := g.part.body
	g.part.body = nil
	write()
	inner := g.part.body
	g.part.body = outer
	g.emit(formatBlock(head, inner...)...)
}

func (g *imageGenerator) emitf(format string, args ...any) { g.emit(fmt.Sprintf(format, args...)) }

// bind evaluates t here, into a variable.
func (g *imageGenerator) bind(t term) term { return term{g.declareLocal(i32, t.text), t.low, t.high} }

func (g *imageGenerator) chooseElementType() scalar {
	if g.chance(65) {
		return g.usual
	}
	return g.choose(elementTypes...)
}

// allocateArray takes the next pointer parameter, or an earlier one of any type if none is left.
func (g *imageGenerator) allocateArray(t scalar) *array {
	if len(g.arrays) == maxArrays {
		return g.choose(g.arrays...)
	}
	a := &array{name: getArrayName(len(g.arrays)), element: t, reach: 1, restrict: !g.usesContext && g.chance(20)}
	g.arrays = append(g.arrays, a)
	return a
}

// formatPointer returns the address of element 0 of an array.
func (g *imageGenerator) formatPointer(a *array) string {
	if g.usesContext {
		return fmt.Sprintf("((%s *)p->arrays[%d])", a.element, slices.Index(g.arrays, a))
	}
	return a.name
}

// chooseStride returns a row stride, which may be multiplied by up to g.image.rows.
func (g *imageGenerator) chooseStride(width int) string {
	if g.chance(65) {
		return g.chooseRuntimeStride()
	}
	stride := g.choose(width, width, width, width, 16, 32, 2*width, width+1, width-1, -width, -32, 0)
	g.image.margin = max(g.image.margin, g.image.rows*max(stride, -stride))
	return newConstant(int64(stride)).text
}

func (g *imageGenerator) chooseRuntimeStride() string {
	index := g.IntN(3)
	switch {
	case !g.usesContext:
		return g.choose("", "", "", "", "", "-") + "uvw"[index:index+1]
	case g.image.strideType == i32:
		return fmt.Sprintf("p->strides[%d]", index)
	}
	return fmt.Sprintf("p->wide_strides[%d]", index)
}

// declareCoefficients provides the run-time coefficients of a part. Those in an array are
// overwritten in the trials where an output overlaps it.
func (g *imageGenerator) declareCoefficients() {
	t, source := g.choose(u8, i8, i16, i16, u16), "p->coefficients"
	if len(g.arrays) < maxArrays && g.chance(40) {
		source = g.formatPointer(g.allocateArray(t))
	}
	isHoisted := g.chance(40)
	for i := range 4 {
		c := newTerm(t, fmt.Sprintf("(%s)%s[%d]", t, source, i))
		if isHoisted {
			c.text = g.declareCarried("weight", i32, c.text)
		}
		g.coefficients = append(g.coefficients, c)
	}
}

// declareTable declares a constant array once, and returns its name.
func (g *imageGenerator) declareTable(id uint32, t scalar, length int, getEntry func(random *rand.Rand, index int) int64) string {
	name := fmt.Sprintf("table%x", id)
	if !g.tables[name] {
		g.tables[name] = true
		random, entries := rand.New(rand.NewPCG(uint64(id), 0)), []byte{}
		for i := range length {
			entries = fmt.Appendf(entries, "%d,", getEntry(random, i))
		}
		g.part.before = append(g.part.before, fmt.Sprintf("static const %s %s[%d] = {%s};", t, name, length, entries))
	}
	return name
}

// newLiveOut returns a function that is given each lane's value, and in one part
// of five keeps one of them for a use after the part.
func (g *imageGenerator) newLiveOut() func(t term) {
	if !g.chance(20) {
		return func(term) {}
	}
	name, remaining := g.declareCarried("live", i32, "0"), g.IntN(6)
	g.addLiveOut(i32, name)
	return func(t term) {
		if remaining >= 0 {
			g.emitf("%s = %s;", name, t)
		}
		remaining--
	}
}
