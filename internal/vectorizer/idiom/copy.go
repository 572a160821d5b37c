package idiom

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// This file takes loops whose output repeats with a period that is known at run time:
//
//	out[i] = out[i - period]        out[i] = pattern[i % period]
//
// Any bytes of the output can then be copied from the first period and what follows it, once that much is written.

const (
	// minCopySize is the size of the narrowest vector that is stored. Shorter matches cost one test.
	minCopySize = 16
	// minRareCount is a length that few matches in text reach.
	minRareCount = 32
	// chunkSize is what one iteration of the main loop copies, and how much must be written before it starts.
	chunkSize = 128
)

func mayBeCopy(loop *cfg.Loop) bool {
	hasCopy := false
	for inst := range loop.Each[ir.Instruction]() {
		if store, ok := inst.(*ir.InstStore); ok {
			_, isCopy := store.Src.(*ir.InstLoad)
			hasCopy = hasCopy || isCopy
		}
	}
	return hasCopy && len(loop.Children) == 0
}

// findCopy returns the loop's only store, if that writes consecutive elements which it has loaded.
func (m *matcher) findCopy() (store ifconvert.Store, load *expr.Node) {
	stores := m.LiveStores()
	if len(stores) != 1 || len(m.Carried) > 0 || len(m.Loads()) != 1 {
		return store, nil
	}
	store, load = stores[0], stores[0].Value
	if load != m.Loads()[0] || load.Type == expr.Pointer || !load.Predicate().IsTrue() || !store.Predicate.IsTrue() || !m.isConsecutive(store.Address, load.Type.Bytes()) {
		return store, nil
	}
	return store, load
}

// matchCopy takes a copy from a short distance before its destination. A longer distance is left to the vectorizers.
func (m *matcher) matchCopy() *Match {
	g := m.Graph
	store, load := m.findCopy()
	if load == nil || !m.isConsecutive(load.Address(), load.Type.Bytes()) || !m.mayCopyWithinObject(store, load) {
		return nil
	}
	elementSize, distance := load.Type.Bytes(), g.Difference(store.Address, load.Address())
	if c, ok := distance.Int(); ok && c&(c-1) == 0 && c >= minCopySize {
		return nil // a vector of this size forwards its store to the next load
	}
	// From the size of an element on, the loop does what a copy byte by byte would. The vectorizers ask for up to four registers.
	excess, limit := g.Plus(distance, -elementSize), int64(max(4*m.target.RegisterBits/8, chunkSize))-elementSize
	match, minCount := m.newRepetition(elementSize, "copy at a short distance")
	match.Loop = m.assumeDisjoint([]extent{m.getExtent(store.Address, elementSize, store.Src, true), m.getExtent(load.Address(), elementSize, load.Src, false)})
	match.IsPartial = excess.Op != expr.Const
	match.Condition = g.And(m.hasIterations(minCount), g.ByConst(expr.ULt, excess, limit))
	if match.IsPartial && m.Region.Loop.Parent != nil { // most matches of a decoder are short
		match.Prefilter = m.isLengthAtLeast(max(minCount, minRareCount))
	}
	match.Write = func(w *writer) {
		size := w.ByConst(expr.Mul, w.Evaluate(m.TripCount), elementSize)
		r := &repeater{w, w.Evaluate(m.getFirstValue(load.Address())), w.Evaluate(m.getFirstValue(store.Address)), w.Evaluate(distance)}
		r.write(size)
	}
	return match
}

// isLengthAtLeast approximates hasIterations. The trip count of a loop that is unrolled
// by 3 takes a division, but the counter that the loop counts down is in a register.
func (m *matcher) isLengthAtLeast(count int64) *expr.Node {
	g := m.Graph
	for _, binding := range m.Resume {
		first := m.getFirstValue(binding.Node)
		if m.Copies > 1 && first.Type.IsInt() && first.IsInvariant() && g.Difference(first, g.At(binding.Node, 0, g.Index(m.Copies))).Is(m.Copies) {
			return g.Not(g.ByConst(expr.ULt, g.Cast(expr.ZExt, first, expr.I64), count))
		}
	}
	return m.hasIterations(count)
}

// mayCopyWithinObject leaves out unrelated pointers, which seldom overlap, except in what may be a decoder's helper function.
func (m *matcher) mayCopyWithinObject(store ifconvert.Store, load *expr.Node) bool {
	if m.Alias.AreDisjoint(store.Src, load.Src, m.ScopesHold) {
		return false
	}
	destination, _ := m.Graph.SplitPointer(store.Address)
	source, _ := m.Graph.SplitPointer(load.Address())
	objects := m.Alias.GetUnderlyingObjects(store.Src)
	return load.Type == expr.I8 && m.Region.Loop.Parent == nil || destination == source ||
		slices.ContainsFunc(m.Alias.GetUnderlyingObjects(load.Src), func(object value) bool { return object != nil && slices.Contains(objects, object) })
}

// matchPatternFill takes out[i] = pattern[(first + i) % period]. The first period is written one element at a time.
func (m *matcher) matchPatternFill() *Match {
	g := m.Graph
	store, load := m.findCopy()
	if load == nil {
		return nil
	}
	remainders := slices.Concat(expr.Find(expr.URem, load.Address()), expr.Find(expr.SRem, load.Address()))
	remainders = slices.DeleteFunc(remainders, (*expr.Node).IsInvariant)
	if len(remainders) != 1 {
		return nil
	}
	remainder, elementSize := remainders[0], load.Type.Bytes()
	index, divisor, t := remainder.Args[0], remainder.Args[1], remainder.Type
	base, offset := g.SplitPointer(load.Address())
	own, rest := g.Sum(offset).Partition(expr.DependsOn(remainder))
	pattern := g.Add(base, g.FromSum(rest))
	if !m.isConsecutive(index, 1) || !divisor.IsInvariant() || !pattern.IsInvariant() || len(own.Terms) != 1 || own.Terms[0].Factor != elementSize {
		return nil
	}
	if term := own.Terms[0].Node; term != g.Cast(expr.ZExt, remainder, expr.I64) && term != g.Cast(expr.SExt, remainder, expr.I64) {
		return nil
	}
	// If no operand is negative and the index does not wrap, signed and unsigned operations agree.
	first, period := g.Cast(expr.ZExt, m.getFirstValue(index), expr.I64), g.Cast(expr.ZExt, divisor, expr.I64)
	limit := min(t.Max(), expr.MaxIterations)
	isSmall := g.ByConst(expr.ULt, g.Or(g.Or(first, m.TripCount), g.Or(g.Plus(period, -1), g.Add(first, m.TripCount))), limit)

	match, minCount := m.newRepetition(elementSize, "pattern fill")
	match.Condition = g.Not(g.ULt(m.TripCount, g.Plus(period, minCount)))
	match.Loop = m.assumeDisjoint([]extent{m.getExtent(store.Address, elementSize, store.Src, true)}, []extent{{pattern, g.ByConst(expr.Mul, period, elementSize), load.Src, false}})
	match.Loop.Preconditions = append(match.Loop.Preconditions, isSmall)
	match.Write = func(w *writer) {
		w.WriteIterations(irbuild.Index(0), w.Evaluate(period))
		start, periodSize := m.getFirstValue(store.Address), g.ByConst(expr.Mul, period, elementSize)
		r := &repeater{w, w.Evaluate(start), w.Evaluate(g.Add(start, periodSize)), w.Evaluate(periodSize)}
		r.write(w.Evaluate(g.ByConst(expr.Mul, g.Sub(m.TripCount, period), elementSize)))
	}
	return match
}

// newRepetition returns the match for a repeater, and the fewest elements that it should write.
func (m *matcher) newRepetition(elementSize int64, description string) (*Match, int64) {
	// The original loop takes about a cycle for an element of any size. Wide ones gain only in the main loop.
	minCount, registerSize := min(minCopySize*elementSize*elementSize, chunkSize), int64(m.target.RegisterBits/8)
	if !canShuffleBytes(m.target) {
		minCount = max(minCount, 3*minCopySize)
	}
	return &Match{Description: description, Width: int(registerSize / elementSize), Speedup: float64(registerSize / elementSize)}, minCount
}

func canShuffleBytes(target *irbuild.Subtarget) bool {
	return target.GetIntrinsic(irbuild.ShuffleBytes, 128) != ""
}

// A repeater extends the period bytes at source, which end at destination. It reads
// nothing before source, and touches nothing after the last byte that it has to write.
type repeater struct {
	*writer
	source, destination, period value
}

// write writes size bytes, at least minCopySize.
func (r *repeater) write(size value) {
	isShort := r.ByConst(expr.ULt, size, 2*chunkSize)
	prefixSize := r.Select(isShort, size, irbuild.Index(chunkSize))
	r.IfElse(r.ByConst(expr.ULt, r.period, minCopySize), func() {
		if canShuffleBytes(r.Target) {
			r.writeShuffledPrefix(prefixSize)
		} else {
			r.writeExtendedPrefix(prefixSize)
		}
	}, func() { r.writeCopiedPrefix(prefixSize) })
	r.If(r.Not(isShort), func() { r.writeChunks(size) })
}

func (r *repeater) copyBytes(from, to value, count int) {
	r.Store(loadBytes(r.writer, getAddress(r.writer, r.source, from), count), getAddress(r.writer, r.destination, to), nil)
}

// writeCopiedPrefix copies a period of at least 16 bytes again and again, each time with a last vector that starts
// early. Only the last load of all is from bytes that have just been stored, which takes as long as 16 scalar copies.
func (r *repeater) writeCopiedPrefix(size value) {
	last, lastPhase := r.ByConst(expr.Sub, size, minCopySize), r.ByConst(expr.Sub, r.period, minCopySize)
	phase := r.Declare("phase", irbuild.Index(0))
	r.WriteVariableLoop(irbuild.Index(0), last, func(position value) value {
		current := r.Get(phase)
		r.copyBytes(current, position, minCopySize)
		endsPeriod, next := r.Binary(expr.Eq, current, lastPhase), r.Binary(expr.UMin, r.ByConst(expr.Add, current, minCopySize), lastPhase)
		r.Set(phase, r.Select(endsPeriod, irbuild.Index(0), next))
		return r.Select(endsPeriod, irbuild.Index(minCopySize), r.Sub(next, current))
	})
	r.copyBytes(last, last, minCopySize)
}

// writeExtendedPrefix copies single bytes until a multiple of the period fills a vector, and continues with that as the period.
// size must be at least 32.
func (r *repeater) writeExtendedPrefix(size value) {
	extension := r.Sub(irbuild.Index(minCopySize-1), r.Binary(expr.URem, irbuild.Index(minCopySize-1), r.period))
	r.WriteLoop(irbuild.Index(0), irbuild.Index(minCopySize-1), irbuild.Index(1), func(position value) { r.copyBytes(position, position, 1) })
	extended := &repeater{r.writer, r.source, r.Binary(expr.PtrAdd, r.destination, extension), r.Add(r.period, extension)}
	extended.writeCopiedPrefix(r.Sub(size, extension))
}

// writeShuffledPrefix fills a vector with a period of under 16 bytes, and stores that at multiples of the period.
func (r *repeater) writeShuffledPrefix(size value) {
	w := r.writer
	// getIndices returns (first + lane) % period, for a first below 16. Where a subtraction wraps, it gives more.
	getIndices := func(first value) value {
		indices, period := addLaneNumbers(w, first), w.Splat(w.Cast(expr.Trunc, r.period, expr.I8), irbuild.Fixed(minCopySize))
		multiples := []value{period}
		for range 4 {
			multiples = append(multiples, w.Add(multiples[len(multiples)-1], multiples[len(multiples)-1]))
		}
		for _, multiple := range slices.Backward(multiples) {
			indices = w.Binary(expr.UMin, indices, w.Sub(indices, multiple))
		}
		return indices
	}
	// The bytes after the period are those that are about to be written, and may be uninitialized.
	table, indices := w.Freeze(loadBytes(w, irbuild.Memory{Pointer: r.source, Align: 1}, minCopySize)), getIndices(irbuild.Index(0))
	pattern, last := shuffleBytes(w, table, indices), w.ByConst(expr.Sub, size, minCopySize)
	step := w.Sub(irbuild.Index(minCopySize-1), w.Cast(expr.ZExt, w.ExtractLane(indices, minCopySize-1), expr.I64))
	end := w.WriteLoop(irbuild.Index(0), last, step, func(position value) { w.Store(pattern, getAddress(w, r.destination, position), nil) })
	w.Store(shuffleBytes(w, table, getIndices(w.Sub(last, w.Sub(end, step)))), getAddress(w, r.destination, last), nil)
}

// writeChunks writes the bytes from chunkSize to size with aligned stores. Its loads are of bytes
// that were written before the loop, so none waits for a recent store.
func (r *repeater) writeChunks(size value) {
	w, registerSize := r.writer, r.Target.RegisterBits/8
	getPhase := func(position value) value { return w.Binary(expr.URem, position, r.period) }
	copyChunk := func(position, phase value) {
		from, to := getAddress(w, r.source, phase), getAddress(w, r.destination, position)
		registers := irbuild.Generate(chunkSize/registerSize, func(i int) value { return loadBytes(w, from.Plus(int64(i*registerSize)), registerSize) })
		for i, register := range registers {
			w.Store(register, to.Plus(int64(i*registerSize)), nil)
		}
	}
	first := w.Sub(irbuild.Index(chunkSize), w.ByConst(expr.And, w.Cast(expr.PtrToInt, r.destination, expr.I64), int64(registerSize-1)))
	last := w.ByConst(expr.Sub, size, chunkSize)
	phase, phaseStep, lastPhase := w.Declare("phase", getPhase(first)), getPhase(irbuild.Index(chunkSize)), getPhase(last)
	w.WriteLoop(first, last, irbuild.Index(chunkSize), func(position value) {
		copyChunk(position, w.Get(phase))
		next := w.Add(w.Get(phase), phaseStep)
		w.Set(phase, w.Binary(expr.UMin, next, w.Sub(next, r.period)))
	})
	copyChunk(last, lastPhase)
}
