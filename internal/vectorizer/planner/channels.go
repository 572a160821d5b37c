package planner

import (
	"math"
	"slices"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

var errNoChannelPlan = remark.Reject("Unprofitable", "its channels cannot be accessed in whole vectors")

// ChooseForChannels returns the plan for a long nest whose inner loop is unrolled channelCount times, or a remark.Reason.
func ChooseForChannels(legal *legality.Result, model cost.Model, opts vplan.Options, channelCount int64) (*Candidate, error) {
	plan := vplan.Widen(legal, legal.Target.Fixed, opts)
	if plan.HasPattern(vplan.GatherScatter) || slices.ContainsFunc(legal.Loop.Preconditions, (*expr.Node).IsFalse) || model.IsCold(legal.Loop.Loop.Header) {
		return nil, errNoChannelPlan
	}
	// The rating of the whole nest would assume a long inner loop.
	cycles := rowOverheadCycles + float64(channelCount)*model.RateLoop(legal.Loop.Loop.Children[0]).Estimates[cost.Weighted].GetCycles()
	in := &input{model: model, cycles: cycles, shortCycles: cycles, costlyShare: 1}
	for scenario := range in.predictedCycles {
		in.predictedCycles[scenario] = cycles
	}
	c := &Candidate{Plan: plan, ScalarCycles: cycles, input: in, trials: map[vplan.Loop]*trial{}}
	c.widened = c
	if err := c.chooseMainLoop(math.Inf(1)); err != nil {
		return nil, err
	}
	if c.Cycles*minNestGain > cycles {
		return nil, ErrUnprofitableWidth
	}
	return c, c.chooseSchedule()
}
