package nest

import "slices"

const (
	// wavefrontRowCount rows give enough independent chains to hide a division, and few enough streams for the cache.
	wavefrontRowCount = 8
	// maxLag is enough for a stencil that reads its diagonal neighbours.
	maxLag = 2
)

// A wavefront describes the innermost loop of a skewed nest, which runs over the rows of one wave.
type wavefront struct {
	column      symbol
	columnValue polynomial
}

// trySkewing runs the last two loops of b as a wavefront (Lamport, "The Parallel Execution of DO Loops"), if each of their
// iterations waits for the one before. Each row lags behind the row above, so consecutive iterations are independent.
//
//	for y { for x { S(y, x) } }   =>   for each 8 rows { for t { for y { S(y, t - lag*y) } } }
func (s *scheduler) trySkewing(b *band, limit float64) (schedule, bool) {
	depth := len(b.counters)
	if depth < 2 || hasLoop(b.body...) || len(b.reductions) > 0 {
		return schedule{}, false
	}
	outer, row, column := b.counters[:depth-2], b.counters[depth-2], b.counters[depth-1]
	innermost := &loop{counter: column, body: b.body}
	latency, isSerial := s.getRecurrence(innermost)
	// The short inner loop has its own bounds and pointers to update, which makes it about twice as slow as its slots say.
	cycles := s.countIterations(b.counters...) * max(2*s.getScalarUsage(innermost).getCycles()+1, latency/wavefrontRowCount)
	if !isSerial || cycles >= min(limit, s.countIterations(b.counters...)*latency/minSpeedup) {
		return schedule{}, false
	}
	betweenRows := slices.DeleteFunc(b.listDependences(s.nest), func(d dependence) bool {
		return d.directions.getSign(outer) != 0 || d.directions[row] == 0
	})
	// Independent rows are left to the vectorizer.
	for lag := int64(1); lag <= maxLag && len(betweenRows) > 0; lag++ {
		if slices.ContainsFunc(betweenRows, func(d dependence) bool { return !s.isWaveLater(d, row, column, lag) }) {
			continue
		}
		wave := column + lastOffset
		derived := newVariable(wave).sub(newVariable(row).scale(lag))
		loops, _ := b.scanDomain(b.domain.substitute(column, derived), append(toLevels(outer...), level{row, wavefrontRowCount}, level{counter: wave}, level{counter: row}))
		if loops == nil {
			break
		}
		last := loops[len(loops)-1]
		last.wavefront = &wavefront{column, derived}
		loops[len(outer)].isFinal = true
		result := s.newSchedule(b, b.fillLoops(s.nest, loops), cycles, column, 2*wavefrontRowCount, "skewing")
		result.minimums.insert(b.getExtent(s.nest, row).plus(-wavefrontRowCount / 2))
		return result, true
	}
	return schedule{}, false
}

// isWaveLater reports whether the target of d, which row carries, is always in a later wave than its source.
func (n *nest) isWaveLater(d dependence, row, column symbol, lag int64) bool {
	s := n.getConflict(d.from, d.to)
	for _, counter := range listCounters(d.from.loops) {
		if counter == row {
			break
		}
		s = s.with(getDistance(counter), getDistance(counter).scale(-1))
	}
	return s.with(getDistance(row).plus(-1)).implies(getDistance(column).add(getDistance(row).scale(lag)).plus(-1))
}
