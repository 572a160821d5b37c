package legality

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/alias"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A block's packed code does all its loads before its stores, and those in any order. That is legal if no
// load reads what an earlier store wrote, and no two stores share a byte. At constant distances the conversion has seen to it.

// maxFootprints bounds the pairs to consider.
const maxFootprints = 48

// A footprint is the accesses at origin + row * stride + column, for constant rows and columns.
type footprint struct {
	origin *expr.Node // nil if the addresses cannot be bounded before the block
	stride *expr.Node // nil while there is one row
	cells  []cell
	// isIndexed says that data decides the column. Such accesses have footprints of their own.
	isIndexed bool
}

// A cell is an access, and the bytes that it may touch.
type cell struct {
	ifconvert.Access
	order, row, start, end int64
}

// BlockResult says when a block's packed code may run.
type BlockResult struct {
	Condition  *expr.Node
	CheckCount int
}

// AnalyzeBlock returns the result for a block, or a remark.Reason.
func AnalyzeBlock(b *ifconvert.Block, analysis *alias.Analysis) (*BlockResult, error) {
	g, r := b.Graph, &BlockResult{Condition: b.Graph.True()}
	footprints, err := findFootprints(b)
	if err != nil {
		return nil, err
	}
	require := func(cond *expr.Node) {
		if !cond.IsTrue() {
			r.Condition, r.CheckCount = g.And(r.Condition, cond), r.CheckCount+1
		}
	}
	for i, written := range footprints {
		if !written.isWritten() {
			continue
		}
		if written.origin == nil || written.isIndexed {
			return nil, remark.Reject("Dependence", "it stores at an index that depends on data")
		}
		require(written.hasDistinctRows(g, written.getWidth()))
		for j, other := range footprints {
			if j == i || j < i && other.isWritten() || !written.mayConflict(other, analysis) {
				continue
			}
			if other.origin == nil {
				return nil, remark.Reject("MayOverlap", "a store may overlap a load at an index that cannot be checked before it")
			}
			require(g.And(g.And(written.isBounded(g), other.isBounded(g)), g.Or(written.getExtent(g).isDisjoint(g, other.getExtent(g)), written.isInPlace(g, other))))
		}
	}
	if r.Condition.IsFalse() {
		return nil, remark.Reject("Dependence", "a load may read what it has just stored")
	}
	return r, nil
}

func findFootprints(b *ifconvert.Block) (footprints []*footprint, err error) {
	g := b.Graph
	for order, a := range b.Accesses {
		base, offset := g.SplitPointer(a.Address)
		data, fixed := g.Sum(offset).Partition(func(term *expr.Node) bool { return !term.IsInvariant() })
		span, column := g.Range(g.FromSum(data)), fixed.Const
		fixed.Const = 0
		own := &footprint{isIndexed: len(data.Terms) > 0}
		if base.IsInvariant() && span.Magnitude() <= maxIndexSpan && max(column, -column) <= 1<<32 {
			own.origin = g.Add(base, g.FromSum(fixed))
		}
		c := cell{Access: a, order: int64(order), start: column + span.Lo, end: column + span.Hi + a.Size}
		if !slices.ContainsFunc(footprints, func(f *footprint) bool { return f.tryAdd(g, own, c) }) {
			if own.cells, footprints = []cell{c}, append(footprints, own); len(footprints) > maxFootprints {
				return nil, remark.Reject("TooLarge", "it accesses more than %d arrays", maxFootprints)
			}
		}
	}
	return footprints, nil
}

func findCommonDivisor(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// tryAdd adds a cell of the footprint other, if that lies a multiple of some stride away like all the rest.
func (f *footprint) tryAdd(g *expr.Graph, other *footprint, c cell) bool {
	if f.origin == other.origin && f.isIndexed == other.isIndexed {
		f.cells = append(f.cells, c)
		return true
	}
	if f.origin == nil || other.origin == nil || f.isIndexed || other.isIndexed {
		return false
	}
	base, _ := g.SplitPointer(f.origin)
	if otherBase, _ := g.SplitPointer(other.origin); base != otherBase {
		return false
	}
	distance := g.Sum(g.Difference(other.origin, f.origin))
	if len(distance.Terms) == 0 { // the terms of an origin have simplified to a sum with a constant
		return false
	}
	stride := distance
	if f.stride != nil {
		stride = g.Sum(f.stride)
	}
	// The new stride is the greatest that divides both.
	const maxFactor = 1 << 20
	a, b := stride.Terms[0].Factor, distance.Terms[0].Factor
	if max(a, -a, b, -b) > maxFactor || a < -maxFactor || b < -maxFactor {
		return false
	}
	scale := max(a, -a) / findCommonDivisor(a, b)
	divided, ok := stride.Divided(scale)
	if c.row = b / divided.Terms[0].Factor; !ok || g.ByConst(expr.Mul, g.FromSum(divided), c.row) != g.FromSum(distance) {
		return false
	}
	for i := range f.cells {
		f.cells[i].row *= scale
	}
	f.stride, f.cells = g.FromSum(divided), append(f.cells, c)
	return true
}

func (f *footprint) isWritten() bool {
	return slices.ContainsFunc(f.cells, func(c cell) bool { return c.IsStore })
}

// getBounds returns the least row and column, the greatest row, and the end of the last column.
func (f *footprint) getBounds() (firstRow, start, lastRow, end int64) {
	firstRow, start, lastRow, end = f.cells[0].row, f.cells[0].start, f.cells[0].row, f.cells[0].end
	for _, c := range f.cells {
		firstRow, start, lastRow, end = min(firstRow, c.row), min(start, c.start), max(lastRow, c.row), max(end, c.end)
	}
	return firstRow, start, lastRow, end
}

func (f *footprint) getWidth() int64 {
	_, start, _, end := f.getBounds()
	return end - start
}

// isBounded returns when no multiple of the stride wraps. Only an access that the program skips can have such an address.
func (f *footprint) isBounded(g *expr.Graph) *expr.Node {
	if f.stride == nil || !slices.ContainsFunc(f.cells, func(c cell) bool { return c.IsPredicated() }) {
		return g.True()
	}
	return g.Not(hasMagnitude(g, f.stride, 1<<32))
}

func (f *footprint) hasDistinctRows(g *expr.Graph, width int64) *expr.Node {
	if f.stride == nil {
		return g.True()
	}
	return g.And(hasMagnitude(g, f.stride, width), f.isBounded(g))
}

// getCorner returns the address of the least row and column.
func (f *footprint) getCorner(g *expr.Graph) *expr.Node {
	firstRow, start, _, _ := f.getBounds()
	corner := g.Plus(g.AsInt(f.origin), start)
	if f.stride == nil {
		return corner
	}
	return g.Add(corner, g.ByConst(expr.Mul, f.stride, firstRow))
}

func (f *footprint) getExtent(g *expr.Graph) extent {
	firstRow, _, lastRow, _ := f.getBounds()
	corner, below, height := f.getCorner(g), g.Index(0), g.Index(0)
	if f.stride != nil {
		height = g.ByConst(expr.Mul, f.stride, lastRow-firstRow)
		below = g.ByConst(expr.SMin, height, 0)
	}
	return extent{g.Add(corner, below), g.Plus(g.Add(corner, g.Sub(height, below)), f.getWidth())}
}

// mayConflict reports whether a store of f must not overlap some access of other, or the reverse, and might.
func (f *footprint) mayConflict(other *footprint, analysis *alias.Analysis) bool {
	return f.precedesAlias(other, analysis) || other.precedesAlias(f, analysis)
}

// precedesAlias reports whether a store of f comes before an access of other that may be to the same bytes.
func (f *footprint) precedesAlias(other *footprint, analysis *alias.Analysis) bool {
	lastOrders, seen := map[ir.Instruction]int64{}, map[ir.Instruction]bool{}
	for _, c := range other.cells {
		lastOrders[c.Src] = c.order
	}
	for _, s := range f.cells {
		if !s.IsStore || seen[s.Src] {
			continue
		}
		seen[s.Src] = true
		for src, order := range lastOrders {
			if order > s.order && !analysis.AreDisjoint(s.Src, src, false) {
				return true
			}
		}
	}
	return false
}

// isInPlace returns when other has the corner and the stride of f, if each of its elements is then read before it is written.
func (f *footprint) isInPlace(g *expr.Graph, other *footprint) *expr.Node {
	if other.isWritten() || other.isIndexed || (f.stride == nil) != (other.stride == nil) {
		return g.False()
	}
	firstRow, start, _, _ := f.getBounds()
	otherFirstRow, otherStart, _, _ := other.getBounds()
	firstStores := map[[2]int64]int64{} // the order of the first store to each byte
	for _, s := range slices.Backward(f.cells) {
		for column := s.start; column < s.end && s.IsStore; column++ {
			firstStores[[2]int64{s.row - firstRow, column - start}] = s.order
		}
	}
	for _, c := range other.cells {
		for column := c.start; column < c.end; column++ {
			if order, ok := firstStores[[2]int64{c.row - otherFirstRow, column - otherStart}]; ok && order < c.order {
				return g.False()
			}
		}
	}
	coincides := g.Eq(f.getCorner(g), other.getCorner(g))
	if f.stride == nil {
		return coincides
	}
	return g.All(coincides, g.Eq(f.stride, other.stride), f.hasDistinctRows(g, max(f.getWidth(), other.getWidth())))
}
