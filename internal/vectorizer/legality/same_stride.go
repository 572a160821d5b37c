package legality

import (
	"llopt/internal/vectorizer/expr"
)

// Two arrays whose rows are one stride apart may have overlapping extents, and yet no dependence between rows:
//
//	in place        side by side
//	SSSS....        SSSS....XXXX....
//	SSSS....        SSSS....XXXX....

// A rowShape is the bytes that the accesses of one group touch in each iteration.
type rowShape struct {
	start  *expr.Node // the least address, which varies with the iteration
	stride *expr.Node
	width  int64
}

// maxRowWidth keeps the arithmetic on widths from overflowing.
const maxRowWidth = 1 << 20

// findRowShapes returns the shapes of the stores and of the other accesses, if every iteration makes all of them.
func findRowShapes(g *expr.Graph, pairs []accessPair) (shapes [2]rowShape, ok bool) {
	for side := range shapes {
		first := pairs[0].getSide(side).address
		stride, ok := g.Step(first, 0)
		if !ok || !stride.IsInvariant() || stride.Is(0) || !first.IsIndexOnly() {
			return shapes, false
		}
		var start, end int64
		for _, pair := range pairs {
			ref := pair.getSide(side)
			gap, ok := g.Difference(ref.address, first).Int()
			if !ok || !ref.isPlain() || gap < -maxRowWidth || gap > maxRowWidth {
				return shapes, false
			}
			start, end = min(start, gap), max(end, gap+ref.size)
		}
		shapes[side] = rowShape{g.Plus(first, start), stride, end - start}
	}
	return shapes, true
}

// getFirstDistance returns the distance of two rows in the first iteration.
func (s rowShape) getFirstDistance(g *expr.Graph, other rowShape) *expr.Node {
	return g.At(g.Difference(s.start, other.start), 0, g.Index(0))
}

// getInPlaceCondition returns when each iteration stores to the row that it has loaded, and to no other iteration's.
// An iteration that ran again would load its own results.
func getInPlaceCondition(g *expr.Graph, pairs []accessPair) *expr.Node {
	shapes, ok := findRowShapes(g, pairs)
	if !ok {
		return g.False()
	}
	stored, loaded := shapes[0], shapes[1]
	for _, pair := range pairs {
		gap := g.Difference(pair.store.address, stored.start).Aux - g.Difference(pair.other.address, loaded.start).Aux
		if pair.hasHazardInIteration(gap) {
			return g.False()
		}
	}
	isSameRow := g.And(g.Eq(stored.getFirstDistance(g, loaded), g.Index(0)), g.Eq(stored.stride, loaded.stride))
	return g.And(isSameRow, hasMagnitude(g, stored.stride, max(stored.width, loaded.width)))
}

// getSideBySideCondition returns when two outputs are different columns of one array, and so share no byte.
func getSideBySideCondition(g *expr.Graph, pairs []accessPair) *expr.Node {
	shapes, ok := findRowShapes(g, pairs)
	// Rows of one element are no block, and would only make the check longer.
	if !ok || len(pairs) == 1 || !pairs[0].other.isStore {
		return g.False()
	}
	width := max(shapes[0].width, shapes[1].width)
	if stride, isConstant := shapes[0].stride.Int(); isConstant && max(stride, -stride) < 2*width {
		return g.False()
	}
	distance, stride := getAbsoluteValue(g, shapes[0].getFirstDistance(g, shapes[1])), getAbsoluteValue(g, shapes[0].stride)
	return g.All(g.Eq(shapes[0].stride, shapes[1].stride), g.ULt(g.Index(width-1), distance), g.ULt(g.Plus(distance, width-1), stride))
}

// getAbsoluteValue returns |x| as an unsigned number.
func getAbsoluteValue(g *expr.Graph, x *expr.Node) *expr.Node {
	return g.Binary(expr.SMax, x, g.Neg(x))
}
