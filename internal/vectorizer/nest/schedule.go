package nest

import (
	"math"
	"slices"
)

// minSpeedup is the margin that a transformation needs, for the error of the estimates.
const minSpeedup = 1.3

// Run-time thresholds. A smaller nest runs as in the input, since it would not repay the checks.
const (
	minIterationCount = 512
	// minWorkCycles of scalar code repay the checks too, however few iterations they take.
	minWorkCycles     = 1024
	minInnerTripCount = 8
	// minTiledIterationCount is about where two arrays leave the second-level cache.
	minTiledIterationCount = 1 << 16
)

// A schedule is code that does the work of a loop.
type schedule struct {
	items           []item
	cycles          float64
	transformations []string // empty if the loop is as in the input
	// minimums are constraints on the parameters for the schedule to pay, and so is one of workloads.
	minimums  system
	workloads []workload
}

// A workload asks for a number of iterations.
type workload struct {
	extents           []polynomial // their product is the number
	minIterationCount int64
}

func (s schedule) isChanged() bool { return len(s.transformations) > 0 }

// join returns s followed by next.
func (s schedule) join(next schedule) schedule {
	transformations := slices.Clone(s.transformations)
	for _, name := range next.transformations {
		if !slices.Contains(transformations, name) {
			transformations = append(transformations, name)
		}
	}
	return schedule{
		slices.Concat(s.items, next.items), s.cycles + next.cycles, transformations,
		s.minimums.with(next.minimums...), slices.Concat(s.workloads, next.workloads),
	}
}

// A scheduler chooses the transformations of a nest.
type scheduler struct {
	*nest
	Options
	// remainingAttempts bounds the search, which is exponential in the depth of a nest with many statements.
	remainingAttempts int
}

// scheduleLoop returns the fastest schedule of l, which lies within outer.
func (s *scheduler) scheduleLoop(l *loop, outer []*loop) schedule {
	whole := s.scheduleUndistributed(l, outer)
	if l.counter == noCounter || s.remainingAttempts <= 0 || !whole.isChanged() && !s.mayGainFromDistribution(l) {
		return whole
	}
	// Neighbours stay in one loop unless they gain from being apart.
	var partitions []partition
	var parts []schedule
	for _, p := range s.distribute(l, listCounters(outer)) {
		part := s.scheduleUndistributed(p.sliceLoop(l), outer)
		if last := len(parts) - 1; last >= 0 {
			joined := partitions[last].join(p)
			if fused := s.scheduleUndistributed(joined.sliceLoop(l), outer); fused.cycles <= (parts[last].cycles+part.cycles)*1.1 {
				p, part, partitions, parts = joined, fused, partitions[:last], parts[:last]
			}
		}
		partitions, parts = append(partitions, p), append(parts, part)
	}
	distributed := schedule{transformations: []string{"distribution"}}
	for _, part := range parts {
		distributed = distributed.join(part)
	}
	if len(parts) < 2 || distributed.cycles*minSpeedup > whole.cycles || !hasLoop(l.body...) && s.IsVectorized(l.source) {
		return whole
	}
	if len(distributed.workloads) == 0 {
		extent := s.getExtreme(l.last.sub(l.first), outer, true).plus(1)
		distributed.workloads = []workload{{[]polynomial{extent}, 4 * minInnerTripCount}}
	}
	return distributed
}

// mayGainFromDistribution spares a loop that is fast as it is the analysis of its dependences.
func (s *scheduler) mayGainFromDistribution(l *loop) bool {
	if hasLoop(l.body...) {
		return true
	}
	_, isSerial := s.getRecurrence(l)
	return isSerial
}

// scheduleUndistributed returns the faster of l with a schedule for each inner loop, and a new order of the band that starts at l.
func (s *scheduler) scheduleUndistributed(l *loop, outer []*loop) schedule {
	s.remainingAttempts--
	best := s.keepLoop(l, func(inner *loop) schedule { return s.scheduleLoop(inner, append(slices.Clip(outer), l)) })
	if l.counter == noCounter || !hasLoop(l.body...) || s.remainingAttempts <= 0 {
		return best
	}
	b := s.findBand(l, outer)
	if b == nil {
		return best
	}
	limit := best.cycles / minSpeedup
	if best.isChanged() {
		limit = best.cycles
	}
	for _, try := range []func(*band, float64) (schedule, bool){s.tryInterchange, s.tryRegisterTiling, s.trySkewing} {
		if candidate, ok := try(b, limit); ok {
			best, limit = candidate, candidate.cycles
		}
	}
	return best
}

// keepLoop returns l with each inner loop replaced by its schedule.
func (s *scheduler) keepLoop(l *loop, scheduleInner func(*loop) schedule) schedule {
	body := schedule{cycles: s.estimateIteration(l, false)}
	for _, it := range l.body {
		if inner, isLoop := it.(*loop); isLoop {
			body = body.join(scheduleInner(inner))
		} else {
			body.items = append(body.items, it)
		}
	}
	kept := *l
	kept.body = body.items
	if body.items = []item{&kept}; l.counter != noCounter {
		body.cycles = loopEntryCycles + body.cycles*s.getTripCount(l.counter)
	}
	return body
}

// keepNest returns l as it is.
func (s *scheduler) keepNest(l *loop) schedule { return s.keepLoop(l, s.keepNest) }

// newSchedule returns a schedule of b whose innermost loop, over the counter inner, needs a trip count of minTripCount.
func (s *scheduler) newSchedule(b *band, root item, cycles float64, inner symbol, minTripCount int64, transformations ...string) schedule {
	w := workload{minIterationCount: int64(min(minIterationCount, minWorkCycles/s.getScalarUsage(&loop{body: b.body}).getCycles()))}
	deepest := slices.MaxFunc(listAccesses(b.body...), func(x, y *access) int { return len(x.loops) - len(y.loops) })
	for i, l := range deepest.loops {
		if l.counter != noCounter && i >= len(b.outer) {
			w.extents = append(w.extents, s.getExtreme(l.last.sub(l.first), deepest.loops[:i], true).plus(1))
		}
	}
	return schedule{[]item{root}, cycles, transformations, system{}.with(b.getExtent(s.nest, inner).plus(-minTripCount)), []workload{w}}
}

// removeCounters returns counters without the removed ones.
func removeCounters(counters []symbol, removed ...symbol) []symbol {
	return slices.DeleteFunc(slices.Clone(counters), func(counter symbol) bool { return slices.Contains(removed, counter) })
}

// isStreaming reports whether the innermost loop l has consecutive accesses and no recurrence. No other loop is better there,
// however short it is.
func (s *scheduler) isStreaming(l *loop) bool {
	if slices.ContainsFunc(listAccesses(l), func(a *access) bool {
		stride, isConstant := a.getElementStride(l.counter)
		return !isConstant || abs(stride) > 1
	}) {
		return false
	}
	_, isSerial := s.getRecurrence(l)
	return !isSerial
}

// transposeTileSize is the side of a cache tile. The lines of one tile of two arrays fit the first-level cache.
const transposeTileSize = 32

// tryInterchange makes the best loop of b the innermost. If that still has a long stride, as in a transpose, it tiles two loops.
// The loop vectorizer takes the result.
func (s *scheduler) tryInterchange(b *band, limit float64) (best schedule, ok bool) {
	if len(b.counters) < 2 || hasLoop(b.body...) || len(listAccesses(b.body...)) == 0 || s.isStreaming(&loop{counter: b.counters[len(b.counters)-1], body: b.body}) {
		return best, false
	}
	for _, inner := range slices.Backward(b.counters) {
		order := append(removeCounters(b.counters, inner), inner)
		innermost := &loop{counter: inner, carried: b.reductions, body: b.body}
		estimate := func(isTiled bool) float64 {
			return s.countIterations(order[:len(order)-1]...) * (loopEntryCycles + s.getTripCount(inner)*s.estimateIteration(innermost, isTiled))
		}
		cycles, levels, names := estimate(false), toLevels(order...), []string{"interchange"}
		if slices.Equal(order, b.counters) {
			cycles, names = math.Inf(1), nil
		}
		// Tiles pay if the accesses with a long stride are consecutive in the next loop, and the stores in this one.
		next, isTiled := order[len(order)-2], false
		if tiled := estimate(true) * 1.5; tiled < min(cycles, estimate(false)) && !slices.ContainsFunc(listAccesses(b.body...), func(a *access) bool {
			return s.getMissCycles(a, inner) > 0 && (a.isStore || !a.isConsecutive(next))
		}) {
			cycles, names, isTiled = tiled, append(names, "cache tiling"), true
			levels = slices.Insert(levels, len(levels)-2, level{next, transposeTileSize}, level{inner, transposeTileSize})
		}
		if cycles >= limit || slices.ContainsFunc(b.listDependences(s.nest), func(d dependence) bool {
			return d.directions.getSign(order) < 0 || isTiled && d.directions.getSign(order[:len(order)-2]) == 0 && d.directions[inner] < 0
		}) {
			continue
		}
		if loops, _ := b.scanDomain(b.domain, levels); loops != nil {
			best, ok, limit = s.newSchedule(b, b.fillLoops(s.nest, loops), cycles, inner, minInnerTripCount, names...), true, cycles
			if isTiled && len(names) == 1 {
				best.workloads[0].minIterationCount = minTiledIterationCount
			}
		}
	}
	return best, ok
}
