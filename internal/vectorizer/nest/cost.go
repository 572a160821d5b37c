package nest

import (
	"math"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// This file estimates cycles. It only has to rank orders of loops, whose costs differ severalfold, so its core is simple:
// two arithmetic units, two loads and one store in a cycle, and a cache that a long stride always misses.

const (
	cacheLineBytes = 64
	// level1Bytes is the smallest first-level data cache of the supported processors.
	level1Bytes = 32 << 10
	// missCycles is what an access to a new cache line adds. It is a throughput, since misses overlap.
	missCycles = 3
	// forwardingCycles pass between a store and a load of its value.
	forwardingCycles = 5
	// loopEntryCycles cover the setup of a loop and its mispredicted exit.
	loopEntryCycles = 5
)

// getTiming returns the latency of the operation of node, and the issue slots that it takes.
func getTiming(node *expr.Node) (latency, slots float64) {
	switch {
	case node.Op.IsLeaf():
		return 0, 0
	case node.Op == expr.FDiv || node.Calls("sqrt"):
		return 13, 8
	case node.Op == expr.FRem || node.Op.IsDivision() && node.Args[1].Op != expr.Const:
		return 20, 16
	case node.Op == expr.FAdd || node.Op == expr.FSub:
		return 3, 1
	case node.Op == expr.Select:
		return 1, 1
	case node.Type.IsFloat() || node.Op == expr.Mul || node.Op.IsDivision():
		return 4, 1
	}
	return 1, 1
}

// getPathLatency returns the longest latency from the node from to the node to, or a negative number if to does not use from.
func getPathLatency(from, to *expr.Node) float64 {
	return expr.MeasureLongestPath(from, to, func(node *expr.Node) float64 {
		latency, _ := getTiming(node)
		return latency
	})
}

// getTripCount returns the expected trip count of the input's loop with this counter.
func (n *nest) getTripCount(counter symbol) float64 {
	for l := range walk[*loop](n.root) {
		if l.counter != counter {
			continue
		}
		if span, isConstant := l.last.sub(l.first).asConstant(); isConstant {
			return float64(span + 1)
		}
		return nominalSize
	}
	return 1
}

func (n *nest) countIterations(counters ...symbol) float64 {
	count := 1.0
	for _, counter := range counters {
		count *= n.getTripCount(counter)
	}
	return count
}

// getMissCycles returns the cycles that a loses to the cache in each iteration of an innermost loop with this counter.
func (n *nest) getMissCycles(a *access, counter symbol) float64 {
	hasLongStride := func(s symbol) bool {
		stride, isConstant := a.offset.getCoefficient(s).asConstant()
		return !isConstant || abs(stride) >= cacheLineBytes && float64(abs(stride))*n.getTripCount(counter) > level1Bytes
	}
	if a.row != nil && a.row.variesIn(counter) || slices.ContainsFunc(a.listSymbolsOf(counter), hasLongStride) {
		return missCycles
	}
	return 0
}

// listOwnValues returns the nodes that l computes in its own body.
func listOwnValues(l *loop) (roots []*expr.Node) {
	for _, c := range l.carried {
		roots = append(roots, c.next)
	}
	for _, it := range l.body {
		if a, isAccess := it.(*access); isAccess {
			roots = append(roots, a.value)
		}
	}
	return roots
}

// A usage counts issue slots.
type usage struct{ arithmetic, loads, stores float64 }

func (u usage) getCycles() float64 {
	return max(u.arithmetic/2, u.loads/2, u.stores, (u.arithmetic+u.loads+u.stores)/4)
}

func (u *usage) addAccess(a *access, slots float64) {
	if a.isStore {
		u.stores += slots
	} else {
		u.loads += slots
	}
}

// countArithmetic returns the slots of the operations in l's own body, each of which runs getCopyCount times.
func (n *nest) countArithmetic(l *loop, getCopyCount func(*expr.Node) float64) (total float64) {
	expr.Walk(func(node *expr.Node) bool {
		if _, slots := getTiming(node); n.varies(node) {
			total += slots * getCopyCount(node)
		}
		return n.varies(node)
	}, listOwnValues(l)...)
	return total
}

// getScalarUsage returns the slots of one iteration of l, without its inner loops.
func (n *nest) getScalarUsage(l *loop) usage {
	u := usage{arithmetic: n.countArithmetic(l, func(*expr.Node) float64 { return 1 })}
	for _, it := range l.body {
		if a, isAccess := it.(*access); isAccess {
			u.addAccess(a, 1)
		}
	}
	return u
}

// getRecurrence returns the latency of the longest chain from one iteration of the innermost loop l to the next, and whether
// a dependence keeps it from being vectorized.
func (n *nest) getRecurrence(l *loop) (latency float64, isSerial bool) {
	for _, c := range l.carried {
		if chain := getPathLatency(c.phi, c.next); chain >= 0 && !n.isIntegerReduction(c) {
			latency, isSerial = max(latency, chain), true
		}
	}
	for _, d := range n.listDependences(listStores(l), listAccesses(l), nil) {
		others := d.directions
		if others[l.counter] = 0; others != (directionVector{}) || d.directions[l.counter] == 0 || !d.from.isStore || d.to.isStore {
			continue
		}
		isSerial = isSerial || d.from.position > d.to.position
		// At any other distance, few iterations wait.
		if _, isUniform := d.from.offset.sub(d.to.offset).asConstant(); isUniform {
			latency = max(latency, getPathLatency(d.to.value, d.from.value)+forwardingCycles)
		}
	}
	return latency, isSerial
}

// getWidestType returns the widest type that items load, store, carry, or compute as a float.
func (n *nest) getWidestType(items ...item) expr.Type {
	widest := expr.I8
	for l := range walk[*loop](&loop{body: items}) {
		roots := listOwnValues(l)
		expr.Walk(func(node *expr.Node) bool {
			if node.Type.Bits > widest.Bits && (node.Type.IsFloat() || slices.Contains(roots, node)) {
				widest = node.Type
			}
			return n.varies(node)
		}, roots...)
	}
	return widest
}

// estimateIteration returns the cycles of one iteration of l without its inner loops. An innermost loop counts as vectorized
// if it can be. Unless isTiled is set, an access with a long stride misses the cache.
func (s *scheduler) estimateIteration(l *loop, isTiled bool) float64 {
	cycles := s.getScalarUsage(l).getCycles()
	if l.counter == noCounter || hasLoop(l.body...) {
		return cycles
	}
	latency, isSerial := s.getRecurrence(l)
	laneCount, missed := float64(s.Target.RegisterBits/s.getWidestType(l).Bits), 0.0
	for _, a := range listAccesses(l) {
		if stride, isConstant := a.getElementStride(l.counter); !isConstant || abs(stride) > 4 {
			laneCount = 1
		} else if abs(stride) > 1 {
			laneCount = min(laneCount, 2) // an interleaved access
		}
		if !isTiled {
			missed += s.getMissCycles(a, l.counter)
		}
		// A nest of three loops reads a matrix many times, from the outer caches.
		if counters := listCounters(a.loops); len(counters) >= 3 && !a.isStore && a.variesIn(l.counter) && s.countIterations(counters...) > level1Bytes {
			missed += float64(a.value.Type.Bytes()) / cacheLineBytes
		}
	}
	if isSerial {
		return max(cycles+missed, latency, 1)
	}
	return max(cycles, 1)/min(laneCount, s.getTripCount(l.counter)) + missed
}

// estimateTile returns the cycles for one run of items in all lanes of t. It is infinite if the carried values exceed the registers.
func (s *scheduler) estimateTile(t *tile, l *loop) float64 {
	u := usage{arithmetic: s.countArithmetic(l, t.countCopies)}
	innerCycles, isInnermost := 0.0, !hasLoop(l.body...) && l.counter != noCounter
	for _, it := range l.body {
		switch it := it.(type) {
		case *loop:
			innerCycles += loopEntryCycles + s.getTripCount(it.counter)*s.estimateTile(t, it)
		case *access:
			slots := t.countCopiesIn(it.variesIn(t.row), it.variesIn(t.column))
			if it.variesIn(t.column) && !slices.Contains(t.packed, it) {
				if t.isScattered(it) {
					slots *= 2 * float64(t.vf)
				}
				if isInnermost {
					innerCycles += s.getMissCycles(it, l.counter) * slots * float64(s.Target.RegisterBits/8) / cacheLineBytes
				}
			}
			u.addAccess(it, slots)
		}
	}
	latency := 0.0
	for _, c := range l.carried {
		latency = max(latency, getPathLatency(c.phi, c.next))
	}
	// Beside the carried values, registers hold one row of the operands that all rows share, and two temporaries.
	registerCount := len(l.carried)*t.rowCount*t.vectorCount + 2
	if t.rowCount > 1 {
		registerCount += t.vectorCount
	}
	if isInnermost && registerCount > s.Target.RegisterCount {
		return math.Inf(1)
	}
	// Loads and the loop's own instructions are not quite free, which favours the larger of two tiles.
	return max(u.getCycles(), latency) + u.loads/8 + 0.5 + innerCycles
}
