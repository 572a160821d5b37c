package cost

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// findLatency returns the cycles that each iteration of the loop adds to its longest chain or, for a
// nil loop, the critical path of the blocks.
func (r *rater) findLatency(loop *cfg.Loop, blocks []*ir.Block, frequencies []float64) float64 {
	if loop != nil && !slices.ContainsFunc(cfg.Phis(loop.Header), func(phi *ir.InstPhi) bool { return !r.values[phi].isAffine }) {
		return 0 // it carries only inductions
	}
	for _, info := range r.values {
		info.ready = 0
	}
	if loop == nil {
		return r.propagateReadyTimes(nil, blocks, frequencies)
	}
	// A chain may pass through several phis, so its mean over two iterations counts.
	const warmUpRounds, measuredRounds = 2, 2
	phis := cfg.Phis(loop.Header)
	before, next := make([]float64, len(phis)), make([]float64, len(phis))
	for round := range warmUpRounds + measuredRounds {
		if round == warmUpRounds {
			copy(before, next)
		}
		r.propagateReadyTimes(loop.Header, blocks, frequencies)
		for i, phi := range phis {
			next[i] = r.getReadyTime(cfg.Incoming(phi, loop.Latches[0]))
		}
		for i, phi := range phis {
			r.values[phi].ready = next[i]
		}
	}
	latency := 0.0
	for i, phi := range phis {
		if !r.values[phi].isAffine {
			latency = max(latency, (next[i]-before[i])/measuredRounds)
		}
	}
	return latency
}

func (r *rater) getReadyTime(v value.Value) float64 {
	if info := r.values[v]; info != nil {
		return info.ready
	}
	return 0
}

// propagateReadyTimes returns the latest time at which an instruction is done. Branches are predicted, so
// a phi waits only for the value of the edge that is taken.
func (r *rater) propagateReadyTimes(header *ir.Block, blocks []*ir.Block, frequencies []float64) (latest float64) {
	var slots []*value.Value
	for _, b := range blocks {
		for _, inst := range b.Insts {
			v, ok := inst.(value.Value)
			phi, isPhi := inst.(*ir.InstPhi)
			if !ok || isPhi && b == header {
				continue
			}
			ready := 0.0
			if isPhi {
				ready = r.getMeanReadyTime(b, phi, frequencies)
			} else {
				slots = llfile.AppendOperands(slots[:0], inst)
				for _, slot := range slots {
					ready = max(ready, r.getReadyTime(*slot))
				}
			}
			info := r.values[v]
			info.ready = ready + info.latency
			latest = max(latest, info.ready)
		}
	}
	return latest
}

func (r *rater) getMeanReadyTime(b *ir.Block, phi *ir.InstPhi, frequencies []float64) float64 {
	var sum, total float64
	for _, inc := range phi.Incs {
		if i, ok := r.index[inc.Pred.(*ir.Block)]; ok && i < r.index[b] {
			sum, total = sum+frequencies[i]*r.getReadyTime(inc.X), total+frequencies[i]
		}
	}
	return sum / max(total, 1e-9)
}

// findInnerLatency returns the time of the inner loops' chains. The core overlaps those of successive
// outer iterations, if it can look that far ahead.
func (r *rater) findInnerLatency(frequencies []float64, slotCount float64) (latency float64) {
	for i, b := range r.blocks {
		if inner := r.getInnerLoop(b); inner != nil && len(inner.Children) == 0 && r.holdsAll(inner) {
			latency += frequencies[i] * r.findLatency(inner, inner.Blocks, frequencies)
		}
	}
	return latency * min(max(slotCount/reorderBufferSlots, 0.5), 1)
}

func (r *rater) holdsAll(loop *cfg.Loop) bool {
	_, ok := r.index[loop.Blocks[len(loop.Blocks)-1]]
	return ok
}
