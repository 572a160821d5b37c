package nest

import (
	"fmt"
	"math"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A tile runs two loops whose iterations are independent in blocks that fit the registers: rowCount rows of vectorCount
// vectors. All lanes of a block run body together, so that they share its loads, and its sums stay in registers.
// With packing, this is the scheme of Goto and van de Geijn, "Anatomy of High-Performance Matrix Multiplication".
//
//	for each strip of columns { for each part of depthLoop { pack; for each rowCount rows { body } } }
type tile struct {
	row, column               symbol // row is noCounter if rowCount is 1
	rowCount, vectorCount, vf int
	body                      []item

	// columnBounds limit column. rowBounds limit row to those that have a column in the strip.
	columnBounds, rowBounds system
	// mask holds the constraints on both, as in a triangular nest.
	mask system
	// narrow runs instead if there are fewer than vf columns. It is nil if there never are.
	narrow *loop

	// depthLoop is the one loop in body, if its packed loads read a copy in which the strip is contiguous.
	depthLoop *loop // its bounds may differ between rows
	packed    []*access

	variesInRow, variesInColumn func(*expr.Node) bool
}

const (
	// bufferBytes of the stack hold the packed operands, and as many the sums between two parts of depthLoop.
	// The former stay in the first-level cache.
	bufferBytes = 24 << 10
	// maxBlockRows rows of the operand that is not packed stay in the outer caches, while one strip after another passes them.
	maxBlockRows  = 192
	maxPartLength = 256
)

// tileShapes are the candidates for rowCount and vectorCount. A strip needs two vectors, to end at any column.
var tileShapes = [][2]int{{1, 2}, {1, 4}, {1, 8}, {2, 2}, {2, 4}, {4, 2}, {6, 2}, {4, 4}, {6, 4}}

func (t *tile) countCopiesIn(isInRows, isInColumns bool) float64 {
	count := 1
	if isInRows {
		count *= t.rowCount
	}
	if isInColumns {
		count *= t.vectorCount
	}
	return float64(count)
}

// countCopies returns how many instructions compute node for one block.
func (t *tile) countCopies(node *expr.Node) float64 {
	return t.countCopiesIn(t.variesInRow(node), t.variesInColumn(node))
}

func (t *tile) getStripWidth() int64 { return int64(t.vectorCount * t.vf) }

// getDepthBounds limits the counter of depthLoop to the values that it takes in some row.
func (t *tile) getDepthBounds() system {
	return t.depthLoop.constraints.with(t.rowBounds...).project(t.row).filter(t.depthLoop.counter)
}

// getPartLength returns how many iterations of depthLoop fit the buffer.
func (t *tile) getPartLength() int64 {
	var bytes int64
	for _, load := range t.packed {
		bytes += load.value.Type.Bytes() * t.getStripWidth()
	}
	return min(bufferBytes/bytes, maxPartLength)
}

// getBlockRows returns for how many rows the carried values of depthLoop fit the buffer.
func (t *tile) getBlockRows() int64 {
	rows := int64(maxBlockRows)
	if t.depthLoop != nil {
		rows = min(rows, bufferBytes/t.getSavedRowBytes())
	}
	return rows - rows%int64(t.rowCount)
}

func (t *tile) getSavedRowBytes() (bytes int64) {
	for _, c := range t.depthLoop.carried {
		bytes += c.phi.Type.Bytes() * t.getStripWidth()
	}
	return bytes
}

// A tiling says where the loops of a band go: outside the tile, in their order, or inside it.
type tiling struct {
	outside, inside []symbol
	row, column     symbol
}

func listTilings(counters []symbol) (tilings []tiling) {
	for _, column := range slices.Backward(counters) {
		for _, row := range append(removeCounters(counters, column), noCounter) {
			others := removeCounters(counters, row, column)
			for split := range len(others) + 1 {
				tilings = append(tilings, tiling{others[:split], others[split:], row, column})
			}
		}
	}
	return tilings
}

// tryRegisterTiling returns the fastest legal tile of b.
func (s *scheduler) tryRegisterTiling(b *band, limit float64) (best schedule, ok bool) {
	if len(b.reductions) > 0 || slices.ContainsFunc(listAccesses(b.body...), func(a *access) bool { return a.isFill() || a.isIrregular() }) {
		return best, false
	}
	for _, choice := range listTilings(b.counters) {
		if !s.isPromising(b, choice) || !s.isLegalTiling(b, choice) {
			continue
		}
		t := s.newTile(b, choice)
		if t == nil {
			continue
		}
		cycles := s.chooseShape(t) * s.countIterations(choice.outside...)
		if cycles >= limit {
			continue
		}
		// The loop vectorizer does as well with one row around innermost loops, and has scalable vectors and masks.
		if len(choice.inside) == 0 && t.row == noCounter && !hasNestedLoops(b.body) && s.IsVectorized(b.getLoop(t.column).source) {
			best, ok, limit = schedule{items: []item{b.loops[0]}, cycles: cycles}, true, cycles
			continue
		}
		if root := s.addTileLoops(b, choice, t); root != nil {
			best, ok, limit = s.newSchedule(b, root, cycles, t.column, int64(max(t.vf, minInnerTripCount)), t.describe(b, choice)...), true, cycles
			if t.row != noCounter {
				// A block takes as long with one row as with all.
				minRowCount := min(t.rowCount, int(math.Ceil(float64(t.rowCount)*minSpeedup*cycles/s.keepNest(b.loops[0]).cycles)))
				best.minimums.insert(b.getExtent(s.nest, t.row).plus(-int64(minRowCount)))
			}
		}
	}
	return best, ok
}

func hasNestedLoops(items []item) bool {
	return slices.ContainsFunc(slices.Collect(walk[*loop](items...)), func(l *loop) bool { return l.counter != noCounter && hasLoop(l.body...) })
}

func (t *tile) describe(b *band, choice tiling) (transformations []string) {
	if !slices.IsSorted(removeCounters(slices.Concat(choice.outside, []symbol{t.row, t.column}, choice.inside), noCounter)) && len(b.counters) > 1 {
		transformations = append(transformations, "interchange")
	}
	transformations = append(transformations, fmt.Sprintf("unroll-and-jam of %d x %d elements", t.rowCount, t.getStripWidth()))
	if t.packed != nil {
		transformations = append(transformations, "cache tiling", "packing")
	}
	return transformations
}

// isPromising is a quick test: a loop remains inside the tile, each loop moved there updates a sum, and rows share a load.
func (s *scheduler) isPromising(b *band, choice tiling) bool {
	stores, accesses := listStores(b.body...), listAccesses(b.body...)
	for _, counter := range choice.inside {
		if !slices.ContainsFunc(stores, func(a *access) bool { return !a.variesIn(counter) }) {
			return false
		}
	}
	return len(stores) > 0 && (len(choice.inside) > 0 || hasLoop(b.body...)) && (choice.row == noCounter ||
		slices.ContainsFunc(accesses, func(a *access) bool { return a.variesIn(choice.column) && !a.variesIn(choice.row) }))
}

// isLegalTiling reports whether the loops outside the tile keep the order of each dependence that they carry, and every other
// dependence stays within one lane. It also asks that all lanes of a row run the same inner iterations.
func (s *scheduler) isLegalTiling(b *band, choice tiling) bool {
	for l := range walk[*loop](b.body...) {
		if l.constraints.has(choice.column) {
			return false
		}
	}
	if slices.ContainsFunc(b.domain, func(p polynomial) bool { return p.has(choice.inside...) && p.has(choice.column) }) ||
		!hasUnitFactors(b.domain, b.counters...) {
		return false
	}
	return !slices.ContainsFunc(b.listDependences(s.nest), func(d dependence) bool {
		sign := d.directions.getSign(choice.outside)
		return sign < 0 || sign == 0 && (d.directions[choice.row] != 0 || d.directions[choice.column] != 0)
	})
}

// newTile returns a tile with its body, but no shape and no bounds. It is nil if an inner loop would need masks or
// scattered stores, which thrash the cache, or if it differs between rows and is not depthLoop.
func (s *scheduler) newTile(b *band, choice tiling) *tile {
	t := &tile{row: choice.row, column: choice.column, body: b.body, vf: s.Target.RegisterBits / s.getWidestType(b.body...).Bits}
	t.mask = b.domain.filter(t.column).filter(t.row)
	// The lanes of a tile are one iteration of these loops.
	context := slices.Clone(b.outer)
	for _, counter := range removeCounters(b.counters, choice.inside...) {
		context = append(context, &loop{counter: counter, constraints: b.domain.project(choice.inside...)})
	}
	if len(choice.inside) > 0 {
		loops, _ := b.scanDomain(slices.DeleteFunc(slices.Clone(b.domain), func(p polynomial) bool { return !p.has(choice.inside...) }), toLevels(choice.inside...))
		if loops == nil {
			return nil
		}
		t.body = []item{b.fillLoops(s.nest, loops)}
	}
	t.body = s.promoteLocations(t.body, context)
	t.variesInRow, t.variesInColumn = s.findVariance(t.body, t.row), s.findVariance(t.body, t.column)
	if t.row != noCounter && s.MayUseStack {
		s.choosePacking(t, slices.Concat(listCounters(b.outer), choice.outside))
	}
	for l := range walk[*loop](t.body...) {
		if l.counter != noCounter && slices.ContainsFunc(listAccesses(l), func(a *access) bool { return t.needsMask(a) || a.isStore && t.isScattered(a) }) ||
			l.constraints.has(t.row) && (l != t.depthLoop || len(t.mask) > 0 || !hasUnitFactors(l.constraints, t.row, l.counter)) {
			return nil
		}
	}
	return t
}

// needsMask reports whether a could touch a byte in an inactive lane that no active lane touches.
func (t *tile) needsMask(a *access) bool {
	return len(t.mask) > 0 && (a.isStore || a.variesIn(t.row) && a.variesIn(t.column))
}

// isScattered reports whether a goes lane by lane.
func (t *tile) isScattered(a *access) bool {
	return a.variesIn(t.column) && !a.isConsecutive(t.column) && !slices.Contains(t.packed, a)
}

// findVariance returns a test of whether a value in items differs between iterations of counter. Each lane has its own carried values.
func (n *nest) findVariance(items []item, counter symbol) func(*expr.Node) bool {
	var sources []*expr.Node
	for node, s := range n.counters {
		if s == counter {
			sources = append(sources, node)
		}
	}
	for _, a := range listAccesses(items...) {
		if !a.isStore && a.variesIn(counter) {
			sources = append(sources, a.value)
		}
	}
	for l := range walk[*loop](items...) {
		for _, c := range l.carried {
			sources = append(sources, c.phi, c.result)
		}
	}
	return expr.DependsOn(sources...)
}

// choosePacking packs the loads that all rows share, if the body is loads, one loop that only loads, and then no further loop.
func (s *scheduler) choosePacking(t *tile, outside []symbol) {
	loops := slices.Collect(walk[*loop](t.body...))
	if len(loops) != 1 || loops[0].counter == noCounter || len(loops[0].carried) == 0 || len(listStores(t.body[:slices.Index(t.body, item(loops[0]))+1]...)) > 0 {
		return
	}
	for _, load := range listAccesses(loops[0]) {
		if load.variesIn(t.column) && !load.variesIn(t.row) &&
			!slices.ContainsFunc(listStores(t.body...), func(store *access) bool { return s.mayOverlap(load, store, outside) }) {
			t.depthLoop, t.packed = loops[0], append(t.packed, load)
		}
	}
}

// chooseShape sets the numbers of rows and vectors, and returns the cycles for all iterations of the two loops.
func (s *scheduler) chooseShape(t *tile) float64 {
	estimate := func(shape [2]int) float64 {
		t.rowCount, t.vectorCount = shape[0], shape[1]
		countBlocks := func(counter symbol, size int64) float64 {
			if count := int64(s.getTripCount(counter)); count != nominalSize {
				return float64((count + size - 1) / size)
			}
			return (nominalSize + float64(size-1)/2) / float64(size) // on average, the last block is half empty
		}
		stripCount := countBlocks(t.column, t.getStripWidth())
		cycles := stripCount * countBlocks(t.row, int64(t.rowCount)) * s.estimateTile(t, &loop{body: t.body})
		for _, load := range t.packed {
			copyCycles := float64(t.getStripWidth())
			if load.isConsecutive(t.column) {
				copyCycles = float64(t.vectorCount * missCycles)
			}
			cycles += stripCount * s.getTripCount(t.depthLoop.counter) * copyCycles
		}
		return cycles
	}
	shapes := slices.DeleteFunc(slices.Clone(tileShapes), func(shape [2]int) bool { return (shape[0] == 1) != (t.row == noCounter) })
	best := shapes[0]
	for _, shape := range shapes[1:] {
		if estimate(shape) < estimate(best) {
			best = shape
		}
	}
	return estimate(best)
}

// addTileLoops gives t its bounds, and returns it within the loops outside it. It returns nil if some bound cannot be computed.
func (s *scheduler) addTileLoops(b *band, choice tiling, t *tile) item {
	levels, hidden := toLevels(choice.outside...), removeCounters(b.counters, choice.outside...)
	if t.row != noCounter {
		levels = append(levels, level{t.row, t.getBlockRows()})
	}
	loops, domain := b.scanDomain(b.domain, levels, hidden...)
	if domain == nil || t.packed != nil && t.getPartLength() == 0 {
		return nil
	}
	// These projections are exact, so every row and every column of a block has an active lane, whose loads are safe.
	lanes := domain.project(choice.inside...)
	context := getDomain(slices.Concat(b.outer, loops))
	t.columnBounds = removeRedundant(lanes.project(t.row), context, t.column)
	t.rowBounds = lanes.with(newInterval(t.column, newVariable(t.column+firstOffset), newVariable(t.column+lastOffset))...).project(t.column).filter(t.row)
	if !hasUnitFactors(t.columnBounds, t.column) || !hasUnitFactors(t.rowBounds, t.row) || t.depthLoop != nil && !isScannable(t.getDepthBounds(), t.depthLoop.counter) {
		return nil
	}
	if bounds := t.columnBounds.filter(t.column); len(bounds) != 2 || !bounds[0].add(bounds[1]).plus(1).equals(b.getExtent(s.nest, t.column)) {
		narrow, _ := b.scanDomain(domain, toLevels(hidden...))
		if narrow == nil {
			return nil
		}
		t.narrow = b.fillLoops(s.nest, narrow)
	}
	if len(loops) == 0 {
		return t
	}
	loops[0].isFinal, loops[len(loops)-1].body = true, []item{t}
	return loops[0]
}
