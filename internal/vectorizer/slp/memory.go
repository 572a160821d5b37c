package slp

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A window is adjacent bytes of memory. Its size is a power of two, up to a register.
type window struct {
	row          *expr.Node // an address with no constant offset
	column, size int64
}

// A packedStore writes a register to windows of equal size.
type packedStore struct {
	value   *register
	windows []window
	source  ir.Instruction
	// masks has a byte for each window, if those are written under conditions.
	masks *register
}

func floorToPowerOfTwo(x int64) int64 { return 1 << (bits.Len64(uint64(x)) - 1) }

// requestStores joins adjacent stores into windows, and short windows into registers.
func (b *bundler) requestStores(stores []ifconvert.Store) {
	type element struct {
		column int64
		ifconvert.Store
	}
	var order []*expr.Node
	rows := map[*expr.Node][]element{}
	for _, s := range stores {
		row, column := b.g.SplitConstantOffset(s.Address)
		if rows[row] == nil {
			order = append(order, row)
		}
		rows[row] = append(rows[row], element{column, s})
	}
	type class struct {
		base         *expr.Node
		t            expr.Type
		size         int64
		isPredicated bool
	}
	var lanes, masks [][]*expr.Node // for each packed store
	open := map[class]int{}         // the packed store that has room for another window
	for _, row := range order {
		base, _ := b.g.SplitPointer(row)
		for elements := slices.SortedFunc(slices.Values(rows[row]), func(x, y element) int { return cmp.Compare(x.column, y.column) }); len(elements) > 0; {
			first, count := elements[0], 1
			t := first.Value.Type
			for count < min(len(elements), countLanes(t)) && elements[count].Value.Type == t && elements[count].Predicate == first.Predicate && elements[count].column == first.column+int64(count)*t.Bytes() {
				count++
			}
			count = int(floorToPowerOfTwo(int64(count)))
			key := class{base, t, int64(count) * t.Bytes(), !first.Predicate.IsTrue()}
			i, ok := open[key]
			if !ok || len(lanes[i]) == countLanes(t) {
				i, lanes, b.packedStores = len(lanes), append(lanes, nil), append(b.packedStores, packedStore{source: first.Src})
				open[key], masks = i, append(masks, nil)
			}
			if key.isPredicated {
				masks[i] = append(masks[i], first.Predicate)
			}
			b.packedStores[i].windows = append(b.packedStores[i].windows, window{row, first.column, key.size})
			for _, e := range elements[:count] {
				lanes[i] = append(lanes[i], e.Value)
			}
			elements = elements[count:]
		}
	}
	for i := range lanes {
		b.packedStores[i].value, b.packedStores[i].masks = b.request(lanes[i]), b.request(masks[i])
	}
}

// findWindow returns the memory that the loads read, if they have one type and each follows the one before. A load may be nil.
func (a *analysis) findWindow(loads []*expr.Node) (at window, ok bool) {
	if slices.Contains(loads, nil) {
		return window{}, false
	}
	at.row, at.column = a.g.SplitConstantOffset(loads[0].Address())
	for _, load := range loads {
		if row, column := a.g.SplitConstantOffset(load.Address()); load.Type != loads[0].Type || row != at.row || column != at.column+at.size {
			return window{}, false
		}
		at.size += load.Type.Bytes()
	}
	return at, true
}

// maxGap is the most unread bytes within a run. They lie between two reads of one object, and hold no whole page or granule.
const maxGap = 7

// A run is a span of a row that may be read.
type run struct {
	row        *expr.Node
	start, end int64
}

// A loader finds the windows that give shuffles their loaded bytes.
type loader struct {
	g         *expr.Graph
	runs      map[*expr.Node][]run // by row
	registers map[string]*register
}

func (l *loader) locateByte(b laneByte) (row *expr.Node, column int64) {
	row, column = l.g.SplitConstantOffset(b.node.Address())
	return row, column + int64(b.offset)
}

func isLoaded(b laneByte) bool {
	return b.node != nil && b.node.Op == expr.Load && !b.node.IsInvariant()
}

func newLoader(g *expr.Graph, patterns [][]laneByte) *loader {
	l := &loader{g: g, runs: map[*expr.Node][]run{}, registers: map[string]*register{}}
	var seen expr.NodeSet
	for _, pattern := range patterns {
		for _, b := range pattern {
			if isLoaded(b) && seen.Add(b.node) {
				row, column := l.locateByte(laneByte{node: b.node})
				l.runs[row] = append(l.runs[row], run{row, column, column + b.node.Type.Bytes()})
			}
		}
	}
	for row, spans := range l.runs {
		slices.SortFunc(spans, func(x, y run) int { return cmp.Compare(x.start, y.start) })
		runs := spans[:1]
		for _, span := range spans[1:] {
			if last := &runs[len(runs)-1]; span.start <= last.end+maxGap {
				last.end = max(last.end, span.end)
			} else {
				runs = append(runs, span)
			}
		}
		l.runs[row] = runs
	}
	return l
}

// chooseWindows covers the columns, which rise. Windows on the run's grid are shared with other shuffles, so they win a tie.
func (r run) chooseWindows(columns []int64) []window {
	size := min(floorToPowerOfTwo(r.end-r.start), registerBytes)
	cover := func(getStart func(column int64) int64) (windows []window) {
		for _, column := range columns {
			if len(windows) == 0 || column >= windows[len(windows)-1].column+size {
				windows = append(windows, window{r.row, min(getStart(column), r.end-size), size})
			}
		}
		return windows
	}
	onGrid := cover(func(column int64) int64 { return column - (column-r.start)%size })
	if fewest := cover(func(column int64) int64 { return column }); len(fewest) < len(onGrid) {
		return fewest
	}
	return onGrid
}

// resolveLoadedBytes sets the sources of the loaded bytes of a pattern.
func (l *loader) resolveLoadedBytes(pattern []laneByte, sources []sourceByte) {
	type loadedByte struct {
		index  int // in the pattern
		run    run
		column int64
		window window
	}
	loaded := make([]loadedByte, 0, registerBytes)
	for i, b := range pattern {
		if isLoaded(b) {
			row, column := l.locateByte(b)
			runs := l.runs[row]
			loaded = append(loaded, loadedByte{index: i, run: runs[slices.IndexFunc(runs, func(r run) bool { return column < r.end })], column: column})
		}
	}
	var windows []window // in the order of their first use
	for i := range loaded {
		if r := loaded[i].run; loaded[i].window.size == 0 {
			columns := make([]int64, 0, registerBytes)
			for _, b := range loaded {
				if b.run == r {
					columns = append(columns, b.column)
				}
			}
			slices.Sort(columns)
			cover := r.chooseWindows(columns)
			for j, b := range loaded {
				if b.run == r {
					loaded[j].window = cover[slices.IndexFunc(cover, func(w window) bool { return b.column < w.column+w.size })]
				}
			}
		}
		if !slices.Contains(windows, loaded[i].window) {
			windows = append(windows, loaded[i].window)
		}
	}
	slices.SortStableFunc(windows, func(x, y window) int { return cmp.Compare(x.size, y.size) })
	for len(windows) > 0 {
		count := 1
		for count < min(len(windows), int(registerBytes/windows[0].size)) && windows[count].size == windows[0].size {
			count++
		}
		r := l.getRegister(windows[:count:count])
		for _, b := range loaded {
			if i := slices.Index(windows[:count], b.window); i >= 0 {
				sources[b.index] = sourceByte{register: r, index: i*int(b.window.size) + int(b.column-b.window.column)}
			}
		}
		windows = windows[count:]
	}
}

func (l *loader) getRegister(windows []window) *register {
	var key []byte
	for _, w := range windows {
		for _, field := range []int64{int64(w.row.ID), w.column, w.size} {
			key = binary.AppendVarint(key, field)
		}
	}
	if l.registers[string(key)] == nil {
		l.registers[string(key)] = &register{kind: loadedRegister, windows: windows}
	}
	return l.registers[string(key)]
}

// resolveShuffles gives each shuffle its sources, and returns them all.
func (b *bundler) resolveShuffles() (shuffles []*register) {
	var patterns [][]laneByte
	for _, r := range b.registers {
		if r.kind == shuffledRegister {
			shuffles, patterns = append(shuffles, r), append(patterns, slices.Concat(expr.MapAll(r.lanes, func(n *expr.Node) []laneByte {
				if n == nil {
					return make([]laneByte, r.laneType.Bytes())
				}
				return b.getBytes(n)
			})...))
		}
	}
	l := newLoader(b.g, patterns)
	for i, r := range shuffles {
		r.sources = make([]sourceByte, registerBytes)
		for j, from := range patterns[i] {
			if from.node == nil {
				continue
			}
			if at := b.homes.Get(from.node); from.isConstant() {
				r.sources[j] = sourceByte{isConstant: true, value: from.getValue()}
			} else if at.register != nil {
				r.sources[j] = sourceByte{register: at.register, index: at.lane*int(from.node.Type.Bytes()) + from.offset}
			}
		}
		l.resolveLoadedBytes(patterns[i], r.sources)
	}
	return shuffles
}
