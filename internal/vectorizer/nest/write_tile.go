package nest

import (
	"slices"

	"github.com/llir/llvm/ir/value"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A tileWriter writes a tile. It needs no remainder loops: a row or a vector that would pass the end starts early, and repeats
// lanes of its own block. That is harmless, since all lanes of a block load before any of them stores.
type tileWriter struct {
	*writer
	*tile
	columns []value.Value // the first of each vector
	// isFull says that every lane of the block is active. It is nil without a mask.
	isFull value.Value
	// buffer holds the packed loads for the iterations of depthLoop from partFirst on, and then the saved carried values.
	buffer, partFirst value.Value
}

func (w *tileWriter) write() {
	defer func(wasFinal bool) { w.isFinal = wasFinal }(w.isFinal)
	w.isFinal = true
	first, last, holds := w.evaluateBounds(w.columnBounds, w.column, nil)
	w.writeIf(holds, func() {
		if w.narrow == nil {
			w.writeStrips(first, last)
			return
		}
		w.writeIf(w.isAtMost(w.plus(first, int64(w.vf-1)), last), func() { w.writeStrips(first, last) }, func() { w.writeLoop(w.narrow) })
	}, nil)
}

// writeStrips runs the columns from first to last, which are at least one vector.
func (w *tileWriter) writeStrips(first, last value.Value) {
	scalar, vf, end := w.lanes[0], int64(w.vf), w.plus(last, 1)
	w.writer.tile = w
	w.writeRepeat(first, func(start value.Value) (next, repeats value.Value) {
		// A strip leaves either no column or a whole vector to the next.
		next = w.compute(expr.SMin, w.plus(start, w.getStripWidth()), end)
		isRestPartial := w.compute(expr.ULt, w.plus(w.compute(expr.Sub, end, next), -1), w.getConstant(vf-1))
		next = w.define(w.b.Select(isRestPartial, w.plus(next, -vf), next))
		w.columns = []value.Value{start}
		for i := int64(1); i < int64(w.vectorCount); i++ {
			w.columns = append(w.columns, w.compute(expr.SMin, w.plus(start, i*vf), w.plus(next, -vf)))
		}
		w.counters[w.column+firstOffset], w.counters[w.column+lastOffset] = start, w.plus(next, -1)
		switch {
		case w.row == noCounter:
			w.setLanes(scalar, nil)
			w.writeItems(w.body)
		case w.depthLoop == nil:
			w.writeBlocks(scalar, func(value.Value) { w.writeItems(w.body) })
		default:
			w.writeParts(scalar)
		}
		return next, w.compute(expr.SLt, next, end)
	})
	w.lanes, w.writer.tile = []*laneGroup{scalar}, nil
}

func (w *tileWriter) setLanes(scalar *laneGroup, rows ...value.Value) {
	w.lanes = nil
	for i := range w.rowCount {
		for _, column := range w.columns {
			w.lanes = append(w.lanes, &laneGroup{rows[i], column, map[*expr.Node]value.Value{}, scalar})
		}
	}
}

// writeBlocks calls body for each block of rows in the strip, with the number of rows before it. There is at least one.
func (w *tileWriter) writeBlocks(scalar *laneGroup, body func(rowsBefore value.Value)) {
	first, last, _ := w.evaluateBounds(w.rowBounds, w.row, nil)
	w.writeRange(first, last, int64(w.rowCount), func(start value.Value) {
		rows := []value.Value{start}
		for i := 1; i < w.rowCount; i++ {
			rows = append(rows, w.compute(expr.SMin, w.plus(start, int64(i)), last))
		}
		w.setLanes(scalar, rows...)
		// A linear constraint holds in the whole block if it does in the worst corner.
		w.isFull = nil
		for _, p := range w.mask {
			corner := &laneGroup{row: start, column: w.columns[0]}
			if p.getCounterFactor(w.row) < 0 {
				corner.row = rows[len(rows)-1]
			}
			if p.getCounterFactor(w.column) < 0 {
				corner.column = w.counters[w.column+lastOffset]
			}
			w.isFull = w.compute(expr.And, w.isFull, w.compute(expr.SLt, w.getConstant(-1), w.evaluatePolynomial(p, corner)))
		}
		body(w.compute(expr.Sub, start, first))
	})
}

// writeParts runs depthLoop, which is never empty, in parts whose packed loads fit the buffer.
// The loads before it are repeated for each part, since nothing is stored until the last.
func (w *tileWriter) writeParts(scalar *laneGroup) {
	l, index := w.depthLoop, slices.Index(w.body, item(w.depthLoop))
	// No vector crosses a cache line. An aligned alloca would make every call of the function realign its stack.
	w.buffer = w.hoist(operation{op: expr.PtrToInt}, func(b *irbuild.Builder) value.Value {
		buffer := w.getBuffer(2*bufferBytes + cacheLineBytes)
		return b.Binary(expr.PtrAdd, buffer, b.ByConst(expr.And, b.Sub(irbuild.Index(0), b.Cast(expr.PtrToInt, buffer, expr.I64)), cacheLineBytes-1))
	})
	first, last, _ := w.evaluateBounds(w.getDepthBounds(), l.counter, nil)
	w.writeRange(first, last, w.getPartLength(), func(partFirst value.Value) {
		partLast := w.compute(expr.SMin, w.plus(partFirst, w.getPartLength()-1), last)
		w.partFirst = partFirst
		w.writeRange(partFirst, partLast, 1, func(depth value.Value) {
			w.counters[l.counter] = depth
			for _, load := range w.packed {
				for i, column := range w.columns {
					w.b.Store(w.loadVector(load, &laneGroup{column: column}, nil), w.getPackedAddress(load, i), nil)
				}
			}
		})
		w.writeBlocks(scalar, func(rowsBefore value.Value) {
			w.writeItems(w.body[:index])
			state := w.declareCarried(l)
			w.writeIf(w.compute(expr.Eq, partFirst, first), func() { w.initializeCarried(l, state) }, func() {
				w.forEachSaved(state, rowsBefore, func(v irbuild.Variable, t expr.Type, saved irbuild.Memory) {
					w.b.Set(v, w.b.Load(t, irbuild.Fixed(w.vf), saved, nil))
				})
			})
			w.writeDepth(state, partFirst, partLast)
			w.writeIf(w.compute(expr.Eq, partLast, last), func() {
				w.defineResults(l, state)
				w.writeItems(w.body[index+1:])
			}, func() {
				w.forEachSaved(state, rowsBefore, func(v irbuild.Variable, _ expr.Type, saved irbuild.Memory) { w.b.Store(w.b.Get(v), saved, nil) })
			})
		})
	})
}

// writeDepth runs the iterations of depthLoop from partFirst to partLast. If its bounds differ between rows, the iterations
// that all rows have run together, and those before and after them row by row.
func (w *tileWriter) writeDepth(state []irbuild.Variables, partFirst, partLast value.Value) {
	l, lanes := w.depthLoop, w.lanes
	if !l.constraints.has(w.row) {
		w.writeIterations(l, state, partFirst, partLast)
		return
	}
	firsts, lasts := make([]value.Value, w.rowCount), make([]value.Value, w.rowCount)
	var commonFirst, commonLast value.Value
	for row := range w.rowCount {
		first, last, _ := w.evaluateBounds(l.constraints, l.counter, lanes[row*w.vectorCount])
		firsts[row], lasts[row] = w.compute(expr.SMax, first, partFirst), w.compute(expr.SMin, last, partLast)
		commonFirst, commonLast = w.compute(expr.SMax, commonFirst, firsts[row]), w.compute(expr.SMin, commonLast, lasts[row])
	}
	writeRows := func(firstRow, endRow int, first, last value.Value) {
		var own []irbuild.Variables
		for _, variables := range state {
			own = append(own, variables[firstRow*w.vectorCount:endRow*w.vectorCount])
		}
		w.lanes = lanes[firstRow*w.vectorCount : endRow*w.vectorCount]
		w.writeIf(w.isAtMost(first, last), func() { w.writeIterations(l, own, first, last) }, nil)
		w.lanes = lanes
	}
	isRagged := func(sign int64) bool {
		return slices.ContainsFunc(l.constraints.filter(w.row), func(p polynomial) bool { return p.getCounterFactor(l.counter) == sign })
	}
	for row := 0; row < w.rowCount && isRagged(1); row++ {
		writeRows(row, row+1, firsts[row], w.compute(expr.SMin, lasts[row], w.plus(commonFirst, -1)))
	}
	writeRows(0, w.rowCount, commonFirst, commonLast)
	for row := 0; row < w.rowCount && isRagged(-1); row++ {
		writeRows(row, row+1, w.compute(expr.SMax, commonFirst, w.plus(commonLast, 1)), lasts[row])
	}
}

// forEachSaved visits the variables of the carried values of depthLoop, with their addresses in the second half of the buffer.
func (w *tileWriter) forEachSaved(state []irbuild.Variables, rowsBefore value.Value, visit func(irbuild.Variable, expr.Type, irbuild.Memory)) {
	block := w.compute(expr.PtrAdd, w.buffer, w.compute(expr.Mul, rowsBefore, w.getConstant(w.getSavedRowBytes())))
	saved := irbuild.Memory{Pointer: block, Offset: bufferBytes, Align: 1}
	for i, c := range w.depthLoop.carried {
		for _, variable := range state[i] {
			visit(variable, c.phi.Type, saved)
			saved = saved.Plus(c.phi.Type.Bytes() * int64(w.vf))
		}
	}
}

// getPackedAddress returns where the copy of one vector of load is, in the current iteration of depthLoop.
func (w *tileWriter) getPackedAddress(load *access, vector int) irbuild.Memory {
	var offset, stepBytes int64
	for _, other := range w.packed {
		if other == load {
			offset = stepBytes + int64(vector*w.vf)*load.value.Type.Bytes()
		}
		stepBytes += other.value.Type.Bytes() * w.getStripWidth()
	}
	step := w.compute(expr.Sub, w.counters[w.depthLoop.counter], w.partFirst)
	return irbuild.Memory{Pointer: w.compute(expr.PtrAdd, w.buffer, w.compute(expr.Mul, step, w.getConstant(stepBytes))), Offset: offset, Align: 1}
}

// spread returns the vector whose lanes start at first, and rise by step.
func (w *tileWriter) spread(first value.Value, step int64) value.Value {
	return w.compute(expr.Add, w.widen(first), irbuild.ConstVector(expr.I64, w.vf, func(lane int) int64 { return int64(lane) * step }))
}

func (w *tileWriter) getMask(group *laneGroup) (mask value.Value) {
	for _, p := range w.mask {
		lanes := w.spread(w.evaluatePolynomial(p, group), p.getCounterFactor(w.column))
		mask = w.b.And(mask, w.b.Binary(expr.SLt, irbuild.ConstLike(lanes, -1), lanes))
	}
	return mask
}

func (w *tileWriter) writeAccess(a *access) {
	var stored []value.Value
	if a.isStore {
		stored = w.evaluateAll(a.value)
	}
	if !w.needsMask(a) {
		if a.isStore {
			w.storeAll(a, stored, false)
			return
		}
		for i, v := range w.loadAll(a, false) {
			w.lanes[i].leaves[a.value] = v
		}
		return
	}
	if a.isStore {
		w.writeIf(w.isFull, func() { w.storeAll(a, stored, false) }, func() { w.storeAll(a, stored, true) })
		return
	}
	loaded := w.b.NewVariables("nest.loaded", irbuild.Type(a.value.Type, irbuild.Fixed(w.vf)), len(w.lanes))
	w.writeIf(w.isFull, func() { w.b.SetAll(loaded, w.loadAll(a, false)) }, func() { w.b.SetAll(loaded, w.loadAll(a, true)) })
	w.defineLeaf(a.value, loaded)
}

// loadAll returns what load reads for each lane group. Groups with one address share a value.
func (w *tileWriter) loadAll(load *access, isMasked bool) []value.Value {
	loaded := make([]value.Value, len(w.lanes))
	for i, group := range w.lanes {
		vector := i % w.vectorCount
		switch {
		case i >= w.vectorCount && !load.variesIn(w.row):
			loaded[i] = loaded[vector]
		case vector > 0 && !load.variesIn(w.column):
			loaded[i] = loaded[i-vector]
		case !load.variesIn(w.column):
			loaded[i] = w.widen(w.define(w.b.Load(load.value.Type, irbuild.Scalar, w.getAddress(load, group), nil)))
		case slices.Contains(w.packed, load):
			loaded[i] = w.define(w.b.Load(load.value.Type, irbuild.Fixed(w.vf), w.getPackedAddress(load, vector), nil))
		case isMasked:
			loaded[i] = w.define(w.loadVector(load, group, w.getMask(group)))
		default:
			loaded[i] = w.define(w.loadVector(load, group, nil))
		}
	}
	return loaded
}

func (w *tileWriter) loadVector(load *access, group *laneGroup, mask value.Value) value.Value {
	t, vf := load.value.Type, irbuild.Fixed(w.vf)
	if load.isConsecutive(w.column) {
		return w.b.Load(t, vf, w.getAddress(load, group), mask)
	}
	return w.b.BuildVector(t, vf, func(lane int) value.Value {
		return w.b.Load(t, irbuild.Scalar, w.getLaneAddress(load, group, lane), w.b.ExtractLane(mask, lane))
	})
}

func (w *tileWriter) storeAll(store *access, stored []value.Value, isMasked bool) {
	for i, group := range w.lanes {
		var mask value.Value
		if isMasked {
			mask = w.getMask(group)
		}
		if store.isConsecutive(w.column) {
			w.b.Store(stored[i], w.getAddress(store, group), mask)
			continue
		}
		for lane := range w.vf {
			w.b.Store(w.b.ExtractLane(stored[i], lane), w.getLaneAddress(store, group, lane), w.b.ExtractLane(mask, lane))
		}
	}
}

func (w *tileWriter) getLaneAddress(a *access, group *laneGroup, lane int) irbuild.Memory {
	return w.getAddress(a, &laneGroup{row: group.row, column: w.plus(group.column, int64(lane))})
}
