package codegen

import (
	"maps"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/rows"
)

// A sweepWriter writes one inner loop for a group of rows: a loop over whole tiles, and one over the columns that are left.
type sweepWriter struct {
	*rowsWriter
	sweep  *rows.Sweep
	starts map[*rows.Stream]column
	column irbuild.Variable                // the number of iterations done
	lanes  map[*expr.Node]irbuild.Variable // the carried values and the results, by Phi
}

// writeSweep defines the sweep's results, and returns the header of its loop over whole tiles.
func (w *rowsWriter) writeSweep(sweep *rows.Sweep) (tileHeader *ir.Block) {
	b, g := w.b, w.Graph
	s := &sweepWriter{rowsWriter: w, sweep: sweep, starts: map[*rows.Stream]column{}, lanes: map[*expr.Node]irbuild.Variable{}}
	w.group.b.Block = b.Block
	for _, stream := range sweep.Streams {
		s.starts[stream] = w.newColumn(stream.Start, stream.Type, stream.Align)
	}
	for _, c := range sweep.Carried {
		s.lanes[c.Phi] = b.Declare("carried", w.group.evaluate(c.Init))
	}
	for _, out := range sweep.LiveOuts {
		s.lanes[out.Phi] = b.Declare("result", w.group.evaluate(g.Zero(out.Phi.Type)))
	}
	s.column = b.Declare("rows.column", irbuild.Index(0))
	count := g.Select(sweep.Predicate, g.Plus(sweep.Last, 1), g.Index(0))
	if tileHeader = s.writeLoop(sweep.Unroll, g.ByConst(expr.And, count, int64(-sweep.Unroll))); sweep.Unroll > 1 {
		s.writeLoop(1, count)
	}
	for _, out := range sweep.LiveOuts {
		w.group.values[out.Phi] = b.Get(s.lanes[out.Phi])
	}
	return tileHeader
}

// writeLoop runs the iterations before end, unroll at a time, and returns the loop's header.
func (s *sweepWriter) writeLoop(unroll int, end *expr.Node) (header *ir.Block) {
	b, limit := s.b, s.preheader.Evaluate(end)
	b.If(b.Binary(expr.ULt, b.Get(s.column), limit), func() {
		caches := map[*rows.Stream]*streamCache{}
		for _, stream := range s.sweep.Streams {
			caches[stream] = newStreamCache(s.sweep, stream, unroll)
			caches[stream].loadWindow(b, s.locate(stream))
		}
		header = b.NewBlock("rows.sweep")
		b.Enter(header)
		for _, stream := range s.sweep.Streams {
			caches[stream].beginBlock(b, s.locate(stream), s.preheader.Evaluate(stream.Step))
		}
		for iteration := range unroll {
			s.writeAcrossRows(caches, iteration)
		}
		s.writeAlongRows(caches, irbuild.Fixed(unroll))
		for _, stream := range s.sweep.Streams {
			caches[stream].endBlock(b)
		}
		b.Set(s.column, b.ByConst(expr.Add, b.Get(s.column), int64(unroll)))
		s.writeLatch(b.Not(b.Binary(expr.Eq, b.Get(s.column), limit)), header, ir.NewBlock("rows.sweep.end"))
		for _, stream := range s.sweep.Streams {
			caches[stream].storeFixedElements(b, s.starts[stream])
		}
	})
	return header
}

// locate returns the elements of a stream with offset 0 in the current iteration.
func (s *sweepWriter) locate(stream *rows.Stream) column {
	return s.starts[stream].advance(s.b, s.b.Mul(s.b.Get(s.column), s.preheader.Evaluate(stream.Step)))
}

// writeAcrossRows writes one iteration of a block, with a lane for each row.
func (s *sweepWriter) writeAcrossRows(caches map[*rows.Stream]*streamCache, iteration int) {
	b, sweep := s.b, s.sweep
	e := s.newEvaluator(b, s.vf, func(n *expr.Node) irbuild.Value {
		switch {
		case !n.VariesIn(1):
			return s.group.evaluate(n)
		case n.Op == expr.Iter:
			return b.Splat(b.ByConst(expr.Add, b.Get(s.column), int64(iteration)), s.vf)
		case n.Op == expr.Phi:
			return b.Get(s.lanes[n])
		case n.Op == expr.Load:
			return caches[sweep.Elements[n].Stream].load(b, sweep.Elements[n].Offset, iteration)
		}
		return nil
	})
	for i, stored := range sweep.StoreElements {
		if stored.IsAlongRows {
			continue
		}
		// A load must read its stream before the stores that follow it.
		for _, n := range sweep.Loads {
			if n.Position().Stores <= i && sweep.Elements[n].Stream == stored.Stream {
				e.evaluate(n)
			}
		}
		caches[stored.Stream].store(stored.Offset, iteration, e.evaluate(sweep.Stores[i].Value))
	}
	updated := slices.Concat(sweep.Carried, sweep.LiveOuts)
	nexts := irbuild.Generate(len(updated), func(i int) irbuild.Value { return e.evaluate(updated[i].Next) })
	for i, c := range updated {
		b.Set(s.lanes[c.Phi], nexts[i])
	}
	for _, stream := range sweep.Streams {
		caches[stream].flush(b, iteration)
	}
}

// writeAlongRows writes the stores that need no transpose, row by row, with a lane for each column.
func (s *sweepWriter) writeAlongRows(caches map[*rows.Stream]*streamCache, vf irbuild.VF) {
	b, sweep := s.b, s.sweep
	shared := map[*rows.Stream]irbuild.Value{} // what the row before has stored for all rows
	for row := range s.RowCount {
		e := s.newEvaluator(b, vf, func(n *expr.Node) irbuild.Value {
			switch loaded := sweep.Elements[n]; {
			case !n.VariesIn(1):
				return s.group.b.Splat(s.group.b.ExtractLane(s.group.evaluate(n), row), vf)
			case n.Op == expr.Iter:
				return b.Add(b.Splat(b.Get(s.column), vf), b.StepVector(expr.I64, vf, 0))
			case n.Op != expr.Load:
				return nil
			case shared[loaded.Stream] != nil:
				return shared[loaded.Stream]
			case loaded.Stride == 0:
				return b.Splat(b.Load(n.Type, irbuild.Scalar, caches[loaded.Stream].at.plus(loaded.Offset).rows[row], nil), vf)
			default:
				return b.Load(n.Type, vf, caches[loaded.Stream].at.plus(loaded.Offset).rows[row], nil)
			}
		})
		results := make(values, len(sweep.Stores))
		for i, stored := range sweep.StoreElements {
			if stored.IsAlongRows {
				results[i] = e.evaluate(sweep.Stores[i].Value)
			}
		}
		for i, stored := range sweep.StoreElements {
			if stored.IsAlongRows && stored.IsShared() && row < s.RowCount-1 {
				shared[stored.Stream] = results[i]
			} else if stored.IsAlongRows {
				b.Store(results[i], caches[stored.Stream].at.plus(stored.Offset).rows[row], nil)
			}
		}
	}
}

// A streamCache holds in registers the columns of a stream that one block of iterations accesses across the rows.
// It is keyed by their offsets, in elements, from the block's first.
type streamCache struct {
	*rows.Stream
	blockStride int64 // by which the offsets advance from one block to the next

	// loadTiles and storeTiles give the first offset of the tile that an offset belongs to, if any.
	loadTiles, storeTiles map[int64]int64
	// lastStores gives the last iteration that stores an offset.
	lastStores map[int64]int
	// window holds the columns that a block takes over from the one before, such as x[j-1].
	window map[int64]irbuild.Variable

	at      column
	step    irbuild.Value
	columns map[int64]irbuild.Value
}

func newStreamCache(sweep *rows.Sweep, stream *rows.Stream, unroll int) *streamCache {
	c := &streamCache{Stream: stream, blockStride: stream.Stride * int64(unroll), lastStores: map[int64]int{}, window: map[int64]irbuild.Variable{}}
	isExposed := map[int64]bool{} // the block loads it before it stores it
	for iteration := range unroll {
		for position := range len(sweep.Stores) + 1 {
			for _, n := range sweep.Loads {
				offset := c.getOffset(sweep.Elements[n].Offset, iteration)
				if _, isStored := c.lastStores[offset]; sweep.Elements[n].Stream == stream && n.Position().Stores == position && !isStored {
					isExposed[offset] = true
				}
			}
			if position < len(sweep.Stores) && sweep.StoreElements[position].Stream == stream && !stream.IsAlongRows {
				c.lastStores[c.getOffset(sweep.StoreElements[position].Offset, iteration)] = iteration
			}
		}
	}
	var loaded []int64
	for _, offset := range slices.Sorted(maps.Keys(isExposed)) {
		if _, isStored := c.lastStores[offset+c.blockStride]; isStored || isExposed[offset+c.blockStride] && !stream.IsShared() {
			c.window[offset] = irbuild.Variable{}
		} else {
			loaded = append(loaded, offset)
		}
	}
	c.loadTiles, c.storeTiles = c.findTiles(loaded), c.findTiles(slices.Sorted(maps.Keys(c.lastStores)))
	return c
}

func (c *streamCache) getOffset(first int64, iteration int) int64 {
	return first + c.Stride*int64(iteration)
}

// findTiles groups sorted offsets into tiles. A tile has no gap, so it touches no byte that the program does not.
func (c *streamCache) findTiles(offsets []int64) map[int64]int64 {
	tiles, count := map[int64]int64{}, c.GetTileColumns()
	for c.IsTransposed() && len(offsets) >= count {
		if offsets[count-1] != offsets[0]+int64(count-1) {
			offsets = offsets[1:]
			continue
		}
		for _, offset := range offsets[:count] {
			tiles[offset] = offsets[0]
		}
		offsets = offsets[count:]
	}
	return tiles
}

// loadWindow reads, before the loop, the columns that its first block takes over.
func (c *streamCache) loadWindow(b *irbuild.Builder, at column) {
	for _, offset := range slices.Sorted(maps.Keys(c.window)) {
		c.window[offset] = b.Declare("window", at.plus(offset).load(b))
	}
}

func (c *streamCache) beginBlock(b *irbuild.Builder, at column, step irbuild.Value) {
	c.at, c.step, c.columns = at, step, map[int64]irbuild.Value{}
	for _, offset := range slices.Sorted(maps.Keys(c.window)) {
		c.columns[offset] = b.Get(c.window[offset])
	}
}

func (c *streamCache) endBlock(b *irbuild.Builder) {
	for _, offset := range slices.Sorted(maps.Keys(c.window)) {
		b.Set(c.window[offset], c.columns[offset+c.blockStride])
	}
}

func (c *streamCache) load(b *irbuild.Builder, first int64, iteration int) irbuild.Value {
	offset := c.getOffset(first, iteration)
	switch tile, isInTile := c.loadTiles[offset]; {
	case c.columns[offset] != nil:
	case c.HasVariableStep:
		c.columns[offset] = c.at.advance(b, b.ByConst(expr.Mul, c.step, offset)).load(b)
	case isInTile:
		// No column of the tile has been stored yet: its load would have come first, and read the tile.
		for i, loaded := range c.at.plus(tile).loadTile(b, c.GetTileColumns()) {
			c.columns[tile+int64(i)] = loaded
		}
	default:
		c.columns[offset] = c.at.plus(offset).load(b)
	}
	return c.columns[offset]
}

func (c *streamCache) store(first int64, iteration int, v irbuild.Value) {
	c.columns[c.getOffset(first, iteration)] = v
}

// flush stores the columns and tiles that no iteration after this one changes.
func (c *streamCache) flush(b *irbuild.Builder, iteration int) {
	for _, offset := range slices.Sorted(maps.Keys(c.lastStores)) {
		switch tile, isInTile := c.storeTiles[offset]; {
		case c.Stride == 0:
		case !isInTile && c.lastStores[offset] == iteration:
			c.at.plus(offset).store(b, c.columns[offset])
		case isInTile && tile == offset:
			last := 0
			columns := irbuild.Generate(c.GetTileColumns(), func(i int) irbuild.Value {
				last = max(last, c.lastStores[tile+int64(i)])
				return c.columns[tile+int64(i)]
			})
			if last == iteration {
				c.at.plus(tile).storeTile(b, columns)
			}
		}
	}
}

// storeFixedElements stores, after the loop, the elements of a stream that does not advance.
func (c *streamCache) storeFixedElements(b *irbuild.Builder, start column) {
	for _, offset := range slices.Sorted(maps.Keys(c.lastStores)) {
		if c.Stride == 0 {
			start.plus(offset).store(b, c.columns[offset])
		}
	}
}
