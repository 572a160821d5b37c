package loopgen

import (
	"fmt"
	"slices"
)

const maxArrays = 5 // ARRAYS in c/harness.h

// An array is a pointer parameter, with the stride at which the loop goes through it.
type array struct {
	name     string
	element  scalar
	stride   int  // elements for each step of i; 0 if parts index it in their own ways
	reach    int  // indices are below reach * n, plus a margin
	walked   bool // the pointer itself moves
	restrict bool
	output   bool // only stored to
}

func getArrayName(i int) string { return string(rune('a' + i)) }

func (a *array) formatParameter() string {
	if a.restrict {
		return fmt.Sprintf("%s *restrict %s", a.element, a.name)
	}
	return fmt.Sprintf("%s *%s", a.element, a.name)
}

// index returns the index of the element that is offset places from the current one.
func (a *array) index(offset int) string {
	text := "i"
	switch {
	case a.stride < 0:
		text = "(i64)n - 1 - (i64)i"
	case offset < 0:
		text = fmt.Sprintf("%d * (i64)i", a.stride) // an unsigned i would wrap below zero
	case a.stride != 1:
		text = fmt.Sprintf("%d * i", a.stride)
	}
	if offset == 0 {
		return text
	}
	return fmt.Sprintf("%s + %d", text, offset)
}

func (a *array) at(offset int) string {
	if a.walked {
		return fmt.Sprintf("%s[%d]", a.name, offset)
	}
	return a.sub(a.index(offset))
}

func (a *array) sub(index string) string { return a.name + "[" + index + "]" }

// newArray takes the next pointer parameter. When there is none left it returns an earlier
// array, whatever its type and stride: C converts what is loaded from it and stored to it.
func (g *generator) newArray(t scalar, stride int) *array {
	if len(g.arrays) == maxArrays {
		return g.arrays[maxArrays-1]
	}
	if len(g.arrays) == maxArrays-1 && (t.float && g.needsExactFloats() || stride == 0) {
		// The last array stands in for all later ones, so it has to suit any use.
		t, stride = g.chooseIntType(), 1
	}
	a := &array{
		name: getArrayName(len(g.arrays)), element: t, stride: stride, reach: max(stride, 1),
		walked: g.skeleton.walks && stride != 0 && len(g.arrays) < maxArrays-1, restrict: g.chance(20),
	}
	g.arrays = append(g.arrays, a)
	return a
}

func (g *generator) chooseStride() int {
	if g.plain {
		return 1
	}
	return pick(g, 1, 1, 1, 1, 1, 1, 1, -1, -1, 2, 2, 3, 4, 5)
}

// chooseSource returns an array to load from, which is often one that the loop uses already.
func (g *generator) chooseSource(t scalar) *array {
	known := slices.DeleteFunc(slices.Clone(g.arrays), func(a *array) bool { return a.element != t || a.stride == 0 || a.output })
	if len(known) > 0 && g.chance(35+25*len(known)) {
		return pick(g, known...)
	}
	return g.newArray(t, g.chooseStride())
}

// chooseDestination returns an array to store to, which is sometimes one that the loop also reads.
func (g *generator) chooseDestination(t scalar) *array {
	if t.float && g.needsExactFloats() {
		a := g.newArray(t, g.chooseStride())
		a.output = a.element.float
		return a
	}
	if g.chance(20) {
		return g.chooseSource(t)
	}
	return g.newArray(t, g.chooseStride())
}

// newUnstridedArray returns an array that a part indexes as it likes, below reach * n.
func (g *generator) newUnstridedArray(t scalar, reach int) *array {
	a := g.newArray(t, 0)
	a.reach = max(a.reach, reach)
	return a
}

// chooseElement returns an access to the current element of an array, or to one of its neighbours.
func (g *generator) chooseElement(a *array) string {
	switch {
	case a.stride > 1:
		return a.at(g.IntN(a.stride))
	case g.chance(10):
		return a.at(pick(g, 1, 1, -1, -1, 2, -3, 8))
	}
	return a.at(0)
}

// load returns a value of type t from memory.
func (g *generator) load(t scalar) string {
	a := g.chooseSource(t)
	return g.convert(value{g.chooseElement(a), a.element}, t)
}
