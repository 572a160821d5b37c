package planner

import (
	"math"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/recurrence"
	"llopt/internal/vectorizer/vplan"
)

// A trial is the rating of one vector loop with a UF of 1.
type trial struct {
	cost.Rating
	// overheadCycles is the time of the code before and after the loop, and overheadSize its issue slots.
	overheadCycles, overheadSize float64
	err                          error
}

// getTrial returns the trial that stands for a loop. Those that mask no lane have the same body.
func (c *Candidate) getTrial(l vplan.Loop) *trial {
	key := vplan.Loop{Kind: vplan.Unmasked, VF: l.VF, UF: 1}
	if l.Kind == vplan.TailFolded || c.AlwaysMasks(l.VF) {
		key.Kind = vplan.TailFolded
	}
	if c.trials[key] == nil {
		c.trials[key] = c.runTrial(key)
	}
	return c.trials[key]
}

func (c *Candidate) runTrial(l vplan.Loop) *trial {
	if err := c.CheckVF(l.VF, l.Kind == vplan.TailFolded); err != nil {
		return &trial{err: err}
	}
	plan := new(*c.Plan)
	plan.Boundary, _ = c.ChooseBoundary(l.VF)
	code := codegen.WriteTrial(plan, l)
	model := cost.Model{Func: code.Func, CFG: code.CFG, Target: c.Target, TripCounts: code.TripCounts}
	t := &trial{Rating: model.RateLoop(code.Loop)}
	var around []ir.Instruction
	for _, b := range slices.DeleteFunc(slices.Clone(code.CFG.RPO()), code.Loop.Contains) {
		around = append(around, b.Insts...)
	}
	overhead := model.RateInstructions(around)
	t.overheadCycles, t.overheadSize = getStraightLineCycles(overhead), overhead.Size
	if name := t.Estimates[cost.Weighted].UnknownOperation; name != "" {
		t.err = rejectOperation(name)
	}
	return t
}

func rejectOperation(name string) error {
	return remark.Reject("NoVectorForm", "the cost model does not know the operation %s", name)
}

// getStraightLineCycles counts a part of the critical path, since other work overlaps most of it.
func getStraightLineCycles(e cost.Estimate) float64 {
	return e.Usage.GetCycles() + e.Latency/4
}

func (c *Candidate) rateChecks(preconditions []*expr.Node) float64 {
	code := codegen.WriteTrialChecks(c.Plan, c.main, preconditions)
	model := cost.Model{Func: code.Func, CFG: code.CFG, Target: c.Target}
	return model.RateBlocks(code.CFG.RPO()).Estimates[cost.Costliest].Usage.GetCycles()
}

// loopControlSlots is the part of a trial's usage that does not grow with UF.
const loopControlSlots = 2

// getVectorIterationCycles returns the time of one vector iteration among many. In the scenario
// Weighted, the costly side runs whenever one of the lanes needs it.
func (c *Candidate) getVectorIterationCycles(l vplan.Loop, scenario cost.Scenario) float64 {
	if scenario == cost.Weighted {
		share := 1 - math.Pow(1-c.input.costlyShare, float64(l.VFxUF()))
		return share*c.getVectorIterationCycles(l, cost.Costliest) + (1-share)*c.getVectorIterationCycles(l, cost.Cheapest)
	}
	e, uf := c.getTrial(l).Estimates[scenario], float64(l.UF)
	e.Usage = cost.Usage{Scalar: -min(loopControlSlots, e.Scalar) * (uf - 1)}.Plus(e.Usage, uf)
	if !c.Recurrences.All(func(t recurrence.Traits) bool { return t.IsLanewise }) {
		e.Latency *= uf
	}
	cycles := max(e.GetCycles(), 1)
	for _, distance := range c.Legality.FlowDistances {
		if !c.IsSerial() || distance != l.VF.Min {
			// The next vector's arithmetic cannot overlap this one's if it waits for its store.
			waitCycles := cost.GetForwardingCycles(distance, l.VF.Min, l.UF)
			if distance < 2*l.VF.Min {
				waitCycles += e.Usage.GetCycles() / 2
			}
			cycles = max(cycles, waitCycles)
		}
	}
	if c.leavesUnevenly() {
		cycles = 1.75*cycles + cost.MispredictCycles // a vector stays in its inner loops until the slowest lane leaves
	}
	return cycles
}

// getIterationCycles returns the time for one lane.
func (c *Candidate) getIterationCycles(l vplan.Loop, scenario cost.Scenario) float64 {
	return c.getVectorIterationCycles(l, scenario) / float64(l.VFxUF())
}
