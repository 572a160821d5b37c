package cost

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
)

// A rater holds what is known of one loop or list of blocks. Its slices have an element for each block.
type rater struct {
	Model
	loop      *cfg.Loop // nil for other code
	blocks    []*ir.Block
	index     map[*ir.Block]int
	usages    []Usage
	values    map[value.Value]*valueInfo // of those that the blocks define
	unknown   string
	weighted  bool
	unweighed bool
}

// valueInfo is what the rater knows of one instruction.
type valueInfo struct {
	latency  float64
	maskBits int // the lane size of a vector of conditions
	// isAffine says that strength reduction makes it part of an induction or an address.
	isAffine bool
	ready    float64 // the cycle in which findLatency has it computed
	isLive   bool    // at the position that countRegisters has reached
}

func newRater(m Model, loop *cfg.Loop, blocks []*ir.Block) *rater {
	r := &rater{Model: m, loop: loop, blocks: blocks, index: map[*ir.Block]int{}}
	instructionCount := 0
	for _, b := range blocks {
		instructionCount += len(b.Insts)
	}
	r.values = make(map[value.Value]*valueInfo, instructionCount)
	for i, b := range blocks {
		r.index[b] = i
		infos := make([]valueInfo, len(b.Insts))
		for j, inst := range b.Insts {
			if v, ok := inst.(value.Value); ok {
				r.values[v] = &infos[j]
			}
		}
	}
	for _, b := range blocks {
		r.usages = append(r.usages, r.rateBlock(b))
	}
	return r
}

func (r *rater) rate() (rating Rating) {
	shared := Estimate{UnknownOperation: r.unknown}
	for _, u := range r.usages {
		shared.Size += u.CountSlots()
	}
	shared.LiveRegisters, shared.InvariantRegisters = r.countRegisters()
	shared.CarriedRegisters = r.countCarriedRegisters()
	for scenario := range rating.Estimates {
		if scenario > 0 && !r.weighted && !r.unweighed {
			rating.Estimates[scenario] = rating.Estimates[Weighted]
			continue
		}
		e, frequencies := shared, r.findFrequencies(Scenario(scenario))
		for i, u := range r.usages {
			e.Usage = e.Plus(u, frequencies[i])
		}
		e.Usage = e.Plus(r.rateSpills(e), slices.Max(frequencies))
		e.Latency, e.InnerLatency = r.findLatency(r.loop, r.blocks, frequencies), r.findInnerLatency(frequencies, e.CountSlots())
		rating.Estimates[scenario] = e
	}
	rating.HasWeights, rating.HasUnweightedBranch = r.weighted, r.unweighed
	return rating
}

// getInnerLoop returns the loop within the rated code that b is the header of, or nil.
func (r *rater) getInnerLoop(b *ir.Block) *cfg.Loop {
	if len(r.blocks) > 1 {
		if loop := r.CFG.LoopOf(b); loop != nil && loop != r.loop && loop.Header == b && b != r.blocks[0] {
			return loop
		}
	}
	return nil
}

// GetTripCount returns the mean trip count that a profile gives a loop.
func (m Model) GetTripCount(loop *cfg.Loop) (float64, bool) {
	var stays, leaves float64
	for _, b := range loop.Blocks {
		weights, isHint := m.Func.Weights(b.Term)
		if succs := cfg.Succs(b); len(weights) == len(succs) && !isHint && m.CFG.LoopOf(b) == loop {
			for i, next := range succs {
				if !loop.Contains(next) {
					leaves += float64(weights[i])
				} else if next == loop.Header {
					stays += float64(weights[i])
				}
			}
		}
	}
	return 1 + stays/max(leaves, 1), stays > 0 && m.Func.HasProfile()
}

// IsCold reports whether a profile shows that b never runs. clang adds 1 to the counts of its own
// instrumentation, and leaves a branch that never ran without weights.
func (m Model) IsCold(b *ir.Block) bool {
	if !m.Func.HasProfile() {
		return false
	}
	for ; b != nil; b = m.CFG.Idom(b) {
		if loop := m.CFG.LoopOf(b); loop != nil && loop.Header == b {
			weights, _ := m.Func.Weights(loop.Latches[0].Term)
			if len(cfg.Succs(loop.Latches[0])) == 2 {
				return len(weights) == 0 || slices.Max(weights) <= 1
			}
		}
		if weights, _ := m.Func.Weights(b.Term); len(weights) > 0 {
			return slices.Max(weights) == 0
		}
	}
	return m.Func.GetEntryCount() == 0
}

func (r *rater) getInnerTripCount(loop *cfg.Loop) float64 {
	if count, ok := r.GetTripCount(loop); ok {
		return count
	}
	return cmp.Or(r.TripCounts[loop.Header], InnerTripCount)
}

// findFrequencies returns how often each block runs.
func (r *rater) findFrequencies(scenario Scenario) []float64 {
	// Backward: the usage from each block to the end decides which side of a branch is the cheaper.
	rest, probabilities := make([]Usage, len(r.blocks)), make([][]float64, len(r.blocks))
	for i, b := range slices.Backward(r.blocks) {
		probabilities[i] = r.findProbabilities(b, scenario, rest)
		rest[i] = r.usages[i]
		if inner := r.getInnerLoop(b); inner != nil {
			rest[i] = rest[i].Plus(rest[i], r.getInnerTripCount(inner)-1)
		}
		for k, next := range cfg.Succs(b) {
			if j, ok := r.index[next]; ok && j > i {
				rest[i] = rest[i].Plus(rest[j], probabilities[i][k])
			}
		}
	}
	frequencies := make([]float64, len(r.blocks))
	frequencies[0] = 1
	for i, b := range r.blocks {
		for k, next := range cfg.Succs(b) {
			if j, ok := r.index[next]; ok && j > i {
				frequencies[j] += frequencies[i] * probabilities[i][k]
			}
		}
	}
	for _, b := range r.blocks {
		if inner := r.getInnerLoop(b); inner != nil {
			for _, member := range inner.Blocks {
				if j, ok := r.index[member]; ok {
					frequencies[j] *= r.getInnerTripCount(inner)
				}
			}
		}
	}
	return frequencies
}

// findProbabilities returns the probability of each edge from b. Each inner loop counts as running once,
// up to its latch, and an edge that leaves the rated code is taken only if there is no other.
func (r *rater) findProbabilities(b *ir.Block, scenario Scenario, rest []Usage) []float64 {
	succs := cfg.Succs(b)
	probabilities, getCycles := make([]float64, len(succs)), func(k int) float64 {
		return rest[r.index[succs[k]]].GetCycles() + rest[r.index[succs[k]]].CountSlots()/100
	}
	var forward, staying []int
	for k, next := range succs {
		if j, ok := r.index[next]; ok && j > r.index[b] && cmp.Or(r.KnownSuccessors[b.Term], next) == next {
			if forward = append(forward, k); len(r.blocks) == 1 || r.CFG.LoopOf(b) == nil || r.CFG.LoopOf(b).Contains(next) {
				staying = append(staying, k)
			}
		}
	}
	if len(staying) > 0 {
		forward = staying
	}
	if len(forward) == 0 {
		return probabilities
	}
	byCycles := func(k, l int) int { return int(1000 * (getCycles(k) - getCycles(l))) }
	weights, _ := r.Func.Weights(b.Term)
	isOnData := len(forward) > 1 && !r.isInvariant(cfg.GetBranchCondition(b.Term))
	hasWeights := isOnData && len(weights) == len(succs)
	r.weighted, r.unweighed = r.weighted || hasWeights, r.unweighed || isOnData && !hasWeights
	switch {
	case !isOnData || scenario == Costliest:
		probabilities[slices.MaxFunc(forward, byCycles)] = 1
	case scenario == Cheapest:
		probabilities[slices.MinFunc(forward, byCycles)] = 1
	default:
		total := 0.0
		for _, k := range forward {
			if probabilities[k] = 1; hasWeights {
				probabilities[k] = float64(weights[k]) + 1e-9
			}
			total += probabilities[k]
		}
		for _, k := range forward {
			probabilities[k] /= total
		}
	}
	return probabilities
}

func (r *rater) isInvariant(v value.Value) bool { return r.loop != nil && r.values[v] == nil }
