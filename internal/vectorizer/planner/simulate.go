package planner

import (
	"math"
	"slices"

	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/vplan"
)

// A simulation is what a schedule comes to over the expected trip counts.
type simulation struct {
	cycles       float64 // the mean, with mispredictions and a penalty for code size
	minTripCount int
	isFaster     bool // than the input, at some of those counts
}

const (
	// shortTripCount is the count up to which setup and epilogues decide the speed.
	shortTripCount = 64
	// maxScalarTripCount is the count below which scalar code is about as fast as any.
	maxScalarTripCount = 16
)

// listTripCounts returns counts that are taken to be equally likely.
func (c *Candidate) listTripCounts() (counts []int) {
	if count, ok := c.Scalar.TripCount.Int(); ok && !c.MayStopEarly() {
		return []int{int(min(count, 1<<20))}
	}
	if mean := min(c.input.tripCount, 1<<20); mean > 0 {
		for i := range 9 {
			counts = append(counts, int(math.Ceil(mean*float64(4+i)/8)))
		}
		return counts
	}
	for count := 1; count <= min(c.getMaxTripCount(), 4*shortTripCount); count += 1 + count/shortTripCount*6 {
		counts = append(counts, count)
	}
	return counts
}

// A histogram has few bins, and its values mostly rise, so a search from the end is quicker than a map.
type histogram []bin

type bin struct{ value, frequency int }

func (h *histogram) add(value int) {
	for i, b := range slices.Backward(*h) {
		if b.value == value {
			(*h)[i].frequency++
			return
		}
	}
	*h = append(*h, bin{value, 1})
}

// A stage holds the times of one loop of a schedule.
type stage struct {
	vplan.Loop
	entryCycles, iterationCycles float64
}

func (c *Candidate) simulate(loops []vplan.Loop) simulation {
	stages, size := make([]stage, len(loops)), 0.0
	for i, l := range loops {
		stages[i] = stage{Loop: l, iterationCycles: c.input.shortCycles}
		if l.Kind == vplan.Scalar {
			size += c.input.Estimates[cost.Costliest].Size / float64(c.Scalar.UnrollFactor)
		} else if l.IsVector() {
			stages[i] = c.newStage(l)
			size += c.getBodySize(l)
		}
	}
	if c.Packing != nil { // its instructions are longer, and many have a constant of their own
		size *= 2
	}
	best := simulation{cycles: math.Inf(1)}
	for _, minTripCount := range c.listMinTripCounts(stages) {
		run := c.simulateFrom(stages, minTripCount)
		if run.cycles += c.getSlotPenalty() * (size + c.getKeptLLVMSize(minTripCount)); run.cycles < best.cycles {
			best = run
		}
	}
	return best
}

func (c *Candidate) simulateFrom(stages []stage, minTripCount int) simulation {
	// A loop inside another tends to have the same trip count each time.
	mispredictCycles := float64(cost.MispredictCycles)
	if c.Scalar.Loop.Parent != nil {
		mispredictCycles /= 4
	}
	run, counts := simulation{minTripCount: minTripCount}, c.listTripCounts()
	outcomes := make([]histogram, len(stages)+1) // how often each loop runs for so many iterations
	for _, count := range counts {
		scalarCycles := c.getInputCycles(count)
		if count < run.minTripCount {
			run.cycles += scalarCycles + mispredictCycles*min(float64(count-1), 0.75) // at the end of its loop
			outcomes[len(stages)].add(count)
			continue
		}
		cycles := c.runStages(stages, count, outcomes)
		run.cycles, run.isFaster = run.cycles+cycles, run.isFaster || c.isOrdered() || cycles < max(scalarCycles, float64(count)*c.ScalarCycles)
		outcomes[len(stages)].add(0)
	}
	// The predictor guesses the commonest outcome.
	for _, bins := range outcomes {
		total, commonest := 0, 0
		for _, b := range bins {
			total, commonest = total+b.frequency, max(commonest, b.frequency)
		}
		run.cycles += mispredictCycles * float64(total-commonest)
	}
	run.cycles /= float64(len(counts))
	return run
}

// getRatedLoop returns the loop whose trial stands for l. One vector of an epilogue takes as long as
// one of any wider loop that has a trial, which saves writing more.
func (c *Candidate) getRatedLoop(l vplan.Loop) vplan.Loop {
	for l.Kind != vplan.TailFolded && l.VF.Min < c.main.VF.Min && (c.trials[vplan.Loop{VF: l.VF, UF: 1}] == nil || c.getTrial(l).err != nil) {
		l.VF.Min *= 2
	}
	return l
}

func (c *Candidate) newStage(l vplan.Loop) stage {
	rated := c.getRatedLoop(l)
	s := stage{Loop: l, entryCycles: c.getTrial(rated).overheadCycles * (1 + float64(l.UF-1)/4), iterationCycles: c.getVectorIterationCycles(rated, cost.Weighted)}
	if c.isScalarizedInPart() || c.isSequential() {
		s.iterationCycles *= float64(l.VF.Min) / float64(rated.VF.Min)
	}
	// An in-place loop that has just run waits for its masked stores, which do not forward to loads.
	if l.Kind == vplan.TailFolded && c.Legality.IsInPlace && c.HasPattern(vplan.Interleaved) {
		s.entryCycles += 32
	}
	return s
}

// runStages returns the time for a trip count, and adds each loop's iterations to its histogram, if there are any.
func (c *Candidate) runStages(stages []stage, count int, outcomes []histogram) float64 {
	const testCycles = 0.5
	cycles, remaining := c.checkCycles, count
	for i, s := range stages {
		step, iterationCount, isComplete := s.VFxUF(), 0, false
		switch s.Kind {
		case vplan.Unmasked:
			if remaining-s.Reserve >= step*(1+s.ExtraIterations) {
				iterationCount = (remaining - s.Reserve) / step
			}
		case vplan.Clamped:
			if isComplete = remaining >= step; isComplete {
				iterationCount = s.Unroll
			}
		case vplan.Overlapping:
			if isComplete = count >= step || remaining == 0 || len(c.Legality.SpeculativeLoads) > 0; !isComplete {
				break
			}
			fallthrough
		default:
			iterationCount = (remaining + step - 1) / step
		}
		if cycles += testCycles; iterationCount > 0 {
			cycles += s.entryCycles + float64(iterationCount)*s.iterationCycles
		}
		if remaining = max(remaining-iterationCount*step, 0); outcomes != nil {
			outcomes[i].add(iterationCount)
		}
		if isComplete {
			break
		}
	}
	return cycles
}

// listMinTripCounts returns the counts from which the schedule could run. Under the first, it keeps up with
// the input at every count. The second gives up a little on the shortest runs, to spare the test's mispredictions.
func (c *Candidate) listMinTripCounts(stages []stage) []int {
	least := 1
	switch last := stages[len(stages)-1]; {
	case len(c.Legality.SpeculativeLoads) > 0:
		return []int{2} // the scalar prologue serves short searches
	case last.Kind == vplan.Unmasked:
		return []int{1}
	case !slices.ContainsFunc(stages, func(s stage) bool { return s.Kind == vplan.TailFolded }):
		for _, s := range stages {
			if s.IsVector() {
				least = s.VF.Min
			}
		}
	}
	if c.isForced() || c.Target.IsScalable {
		return []int{least}
	}
	if c.isOrdered() && c.ScalarCycles < 1.2*c.Cycles { // a short chain overlaps other work
		return []int{2 * shortTripCount}
	}
	for count := min(4*shortTripCount, c.getMaxTripCount()); count >= least; count-- {
		const tolerance, shortestRunTolerance = 1.12, 1.3
		if c.getSlowdown(stages, count) <= tolerance {
			continue
		}
		if count < maxScalarTripCount+4 && c.Scalar.Loop.Parent == nil && c.getSlowdown(stages, least) <= shortestRunTolerance {
			return []int{count + 1, least}
		}
		return []int{count + 1}
	}
	return []int{least}
}

// getSlowdown returns the time of the schedule for a trip count, divided by the input's.
func (c *Candidate) getSlowdown(stages []stage, count int) float64 {
	const surroundingCycles = 20 // of what comes before and after the loop, with or without llopt
	return (c.runStages(stages, count, nil) + surroundingCycles) / (c.getInputCycles(count) + surroundingCycles)
}

// getInputCycles returns the time for a trip count without llopt.
func (c *Candidate) getInputCycles(count int) float64 {
	if c.llvmStages != nil {
		return c.runStages(c.llvmStages, count, nil) - c.checkCycles + c.llvmCheckCycles
	}
	// The chain of a long scalar loop no longer overlaps other work.
	return max(float64(count)*c.input.shortCycles, float64(count-shortTripCount/2)*c.ScalarCycles)
}
