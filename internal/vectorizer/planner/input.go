package planner

import (
	"cmp"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/cost"
)

// input is the rating of the scalar loop. Its cycles are those of one iteration of the canonical loop.
type input struct {
	cost.Rating
	model cost.Model

	cycles float64
	// predictedCycles is the same where each branch always goes one way.
	predictedCycles [cost.Costliest + 1]float64
	// shortCycles is cycles for a loop so short that its chain overlaps other work.
	shortCycles float64
	// costlyShare is how often the branches take their costlier side.
	costlyShare float64
	// tripCount is the mean that a profile gives, or 0.
	tripCount float64
	isCold    bool
}

// branchCycles is the share of a misprediction that a branch on unknown data costs.
const branchCycles = 2

func rateInput(l *canonicalize.Loop, model cost.Model) *input {
	loop := cmp.Or(l.Unrolled, l.Loop)
	in := &input{Rating: model.RateLoop(loop), model: model, costlyShare: 1}
	scale := float64(max(l.Period, 1)) / float64(l.UnrollFactor)
	weighted, cheapest, costliest := in.Estimates[cost.Weighted], in.Estimates[cost.Cheapest], in.Estimates[cost.Costliest]
	for scenario, e := range in.Estimates {
		in.predictedCycles[scenario] = scale * max(e.GetCycles(), 1)
	}
	in.cycles = max(in.predictedCycles[cost.Weighted], float64(l.ForwardedChainLength))
	in.shortCycles = max(scale*max(weighted.Usage.GetCycles(), weighted.InnerLatency/1.5), 0.75)
	if spread := costliest.CountSlots() - cheapest.CountSlots(); spread > 0 {
		in.costlyShare = (weighted.CountSlots() - cheapest.CountSlots()) / spread
	}
	if in.HasUnweightedBranch {
		// An unrolled loop still takes a branch in each iteration that skips its work.
		in.cycles, in.predictedCycles[cost.Cheapest] = in.cycles+branchCycles, max(in.predictedCycles[cost.Cheapest], 0.8)
	} else if in.HasWeights {
		in.cycles += min(in.costlyShare, 1-in.costlyShare) * cost.MispredictCycles / 2
	}
	if count, ok := model.GetTripCount(loop); ok && len(l.VectorLoops) == 0 {
		in.tripCount = count / scale
	}
	in.isCold = len(l.VectorLoops) == 0 && model.IsCold(loop.Header)
	return in
}
