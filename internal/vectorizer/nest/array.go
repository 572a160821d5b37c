package nest

import (
	"cmp"
	"math"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// An array is the memory that a nest reaches from one pointer, or from the row pointers in one table.
// Run-time checks ensure that an array which is written overlaps no other, and that its rows do not overlap.
type array struct {
	base *expr.Node
	// The row pointers are at fieldOffset in the entries of table.
	table                   *array
	entryBytes, fieldOffset int64

	accesses []*access // as in the input
	// isReadEarly says that it holds parameters or row pointers, which are loaded before the nest. It must not be written.
	isReadEarly bool
	// strides are the distances in bytes that separate its dimensions, the greatest first. They are found on first use.
	strides        []polynomial
	isDelinearized bool
}

func (a *array) isWritten() bool {
	return slices.ContainsFunc(a.accesses, func(x *access) bool { return x.isStore })
}

// minDimensionRatio is the fewest elements in a dimension of constant size. Smaller strides are factors of a subscript.
const minDimensionRatio = 8

// findStrides guesses the dimensions of a from the coefficients of the counters. A wrong guess only fails the run-time checks.
func (a *array) findStrides() {
	var candidates []polynomial
	elementBytes := 1.0
	for _, x := range a.accesses {
		elementBytes = max(elementBytes, float64(x.value.Type.Bytes()))
		for _, counter := range listCounters(x.loops) {
			if stride := x.offset.getCoefficient(counter); stride.estimate() < 0 {
				candidates = append(candidates, stride.scale(-1))
			} else if len(stride) > 0 {
				candidates = append(candidates, stride)
			}
		}
	}
	slices.SortStableFunc(candidates, func(p, q polynomial) int { return cmp.Compare(p.estimate(), q.estimate()) })
	previous := elementBytes
	for i, stride := range candidates {
		// The least stride starts the first dimension, even if its elements are structs.
		if _, isConstant := stride.asConstant(); i == 0 && isConstant && stride.estimate() < minDimensionRatio*previous {
			previous = max(previous, stride.estimate()/2)
		}
		if stride.estimate() >= minDimensionRatio*previous {
			a.strides, previous = slices.Insert(a.strides, 0, stride), stride.estimate()
		}
	}
	a.isDelinearized = true
}

// delinearize returns the subscript of x for each stride of its array, and the offset that remains after each.
//
//	offset = subscripts[0] * strides[0] + remainders[0],  remainders[0] = subscripts[1] * strides[1] + remainders[1], ...
func (n *nest) delinearize(x *access) (subscripts, remainders []polynomial) {
	if !x.array.isDelinearized {
		x.array.findStrides()
	}
	rest := x.offset
	for _, stride := range x.array.strides {
		var subscript polynomial
		subscript, rest = rest.divide(stride)
		// a[i*n + n-1-j] is in row i, and a[i*64 + j + 63] for j >= 1 in row i + 1: the remainder should start near 0.
		carry := int64(math.Floor(n.getExtreme(rest, x.loops, false).estimate()/stride.estimate() + 0.25))
		if terms, _ := n.getExtreme(rest, x.loops, false).splitConstant(); len(terms) > 0 && carry > 0 {
			carry = 0 // the size of a parameter is unknown
		}
		subscript, rest = subscript.plus(carry), rest.sub(stride.scale(carry))
		subscripts, remainders = append(subscripts, subscript), append(remainders, rest)
	}
	return subscripts, remainders
}

// getSeparation returns constraints on the parameters under which x and y overlap only if all their subscripts are equal:
// in each dimension, their remainders lie within one stride.
func (n *nest) getSeparation(x, y *access) (constraints []polynomial) {
	_, xRemainders := n.delinearize(x)
	_, yRemainders := n.delinearize(y)
	for i, stride := range x.array.strides {
		xEnd, yEnd := n.getExtreme(xRemainders[i].add(x.size), x.loops, true), n.getExtreme(yRemainders[i].add(y.size), y.loops, true)
		xStart, yStart := n.getExtreme(xRemainders[i], x.loops, false), n.getExtreme(yRemainders[i], y.loops, false)
		constraints = append(constraints, stride.sub(xEnd.sub(yStart)), stride.sub(yEnd.sub(xStart)))
	}
	return constraints
}
