package loopgen

import (
	"fmt"
	"strconv"
)

// A coordinate is a row or column number: a loop variable, if any, plus a constant.
type coordinate struct {
	variable string
	offset   int
}

func (c coordinate) add(offset int) coordinate { return coordinate{c.variable, c.offset + offset} }

func (c coordinate) String() string {
	switch {
	case c.variable == "":
		return strconv.Itoa(c.offset)
	case c.offset == 0:
		return c.variable
	}
	return fmt.Sprintf("(%s + %d)", c.variable, c.offset)
}

// A plane is a 2-D view of an array.
type plane struct {
	element                 scalar
	pointer, stride         string
	rowOffset, columnOffset int
	isTransposed            bool // the stride separates columns, as in a filter across a vertical edge
}

func (p plane) formatElement(row, column coordinate) string {
	row, column = row.add(p.rowOffset), column.add(p.columnOffset)
	if p.isTransposed {
		row, column = column, row
	}
	if row == (coordinate{}) {
		return fmt.Sprintf("%s[%s]", p.pointer, column)
	}
	return fmt.Sprintf("%s[%s * %s + %s]", p.pointer, row, p.stride, column)
}

func (p plane) load(row, column coordinate) term {
	return newTerm(p.element, p.formatElement(row, column))
}

func (p plane) translate(rows, columns int) plane {
	p.rowOffset, p.columnOffset = p.rowOffset+rows, p.columnOffset+columns
	return p
}

// newPlane returns a view of a new array.
func (g *imageGenerator) newPlane(t scalar) plane {
	a := g.allocateArray(t)
	return plane{element: a.element, pointer: g.formatPointer(a), stride: g.chooseStride(g.image.width)}
}

// An unrolling says how one dimension of a block is written.
type unrolling int

const (
	unrolledInSource unrolling = iota
	unrolledByPragma
	leftToLLVM
	keptByPragma
	runtimeCount // the loop ends at the lesser of its count and n
)

var loopPragmas = map[unrolling]string{
	unrolledByPragma: "#pragma clang loop unroll(full)",
	keptByPragma:     "#pragma clang loop unroll(disable)",
}

// repeat emits write's statements for each coordinate in [0, count).
func (g *imageGenerator) repeat(role string, count int, how unrolling, write func(coordinate)) {
	if how == unrolledInSource {
		for i := range count {
			write(coordinate{offset: i})
		}
		return
	}
	if pragma, ok := loopPragmas[how]; ok {
		g.emit(pragma)
	}
	name, limit := g.newName(role), strconv.Itoa(count)
	if how == runtimeCount {
		limit = fmt.Sprintf("(n < %d ? n : %[1]d)", count)
	}
	g.nest(fmt.Sprintf("for (int %s = 0; %[1]s < %[2]s; %[1]s++)", name, limit), func() { write(coordinate{variable: name}) })
}
