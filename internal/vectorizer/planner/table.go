package planner

import (
	"errors"
	"math"
	"slices"

	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/lookup"
	"llopt/internal/vectorizer/vplan"
)

const (
	// minTableGain is the least speedup of a long run that justifies the code of the checks.
	minTableGain = 1.3
	// maxProbeShare is the part of the original loop's time that a failed probe may add.
	maxProbeShare = 0.04
)

var errNoTableGain = errors.New("the models of the tables do not repay their checks")

// ChooseForTables returns the best plan for set.Loop, with the checks of its tables. baselineCycles is
// the time of an iteration with the plan that keeps the loads, or infinity if there is none.
func ChooseForTables(set *lookup.Set, legal *legality.Result, model cost.Model, opts vplan.Options, baselineCycles float64) (*Candidate, error) {
	c, err := Choose(legal, model, opts)
	if err != nil {
		return nil, err
	}
	if c.MayStopEarly() || set.DependsOnParameters(c.Scalar.Preconditions) {
		return nil, errNoTableGain
	}
	c.Plan = new(*c.Plan)
	c.MinTripCount = max(c.MinTripCount, 2) // so that the trip count is always tested: the probe needs an iteration
	setupCycles := c.checkCycles
	for _, tables := range set.Stages {
		scan := set.NewScan(tables)
		scanner, err := c.planScan(scan)
		if err != nil {
			return nil, err
		}
		check := vplan.TableCheck{Scan: scan, Plan: scanner.Plan}
		if legal.Speculation == legality.SpeculatePage || !legal.Target.MayTagMemory {
			check.Estimates = set.EstimateRanges(tables)
		}
		if c.TableChecks = append(c.TableChecks, check); check.Estimates == nil {
			c.Cycles += scanner.Cycles
		}
		setupCycles += scanner.getTrial(scanner.main).overheadCycles
		for _, t := range tables {
			setupCycles += c.estimateFitCycles(t)
		}
	}
	if c.ForcedVF != 0 {
		return c, nil
	}
	baselineCycles = min(baselineCycles, c.ScalarCycles)
	if c.Cycles*minTableGain > baselineCycles {
		return nil, errNoTableGain
	}
	probeCycles := c.checkCycles + lookup.SampleCount*c.ScalarCycles + 2*cost.MispredictCycles
	c.MinTripCount = max(c.MinTripCount, int(max((setupCycles+probeCycles)/(baselineCycles-c.Cycles), probeCycles/(maxProbeShare*baselineCycles))))
	if c.getMaxTripCount() < c.MinTripCount || c.input.tripCount > 0 && c.input.tripCount < float64(c.MinTripCount) {
		return nil, errNoTableGain
	}
	// After the checks of the tables, no epilogue saves enough time to be worth its code.
	if schedules := c.listUnmasked(loopList{remaining: c.getMaxTripCount()}); !c.mustFoldTail() && len(schedules) > 0 {
		c.Loops = schedules[0]
	}
	c.KeepsLLVMLoops, c.IsolatesShortRuns = c.LLVMVectorizerFollows, c.input.tripCount == 0 // a profile has shown that the runs are long
	return c, nil
}

// planScan returns a plan with one vector loop and a scalar epilogue, which suits the long runs that c is left with.
func (c *Candidate) planScan(scan *lookup.Scan) (*Candidate, error) {
	legal, err := legality.Analyze(c.Legality.Func, scan.Loop, c.Legality.Options)
	if err != nil {
		return nil, err
	}
	opts := vplan.Options{Masking: c.Masking, LLVMVectorizerFollows: c.LLVMVectorizerFollows}
	s := &Candidate{Plan: vplan.Widen(legal, legal.Target.Fixed, opts), ScalarCycles: c.ScalarCycles, input: c.input, trials: map[vplan.Loop]*trial{}}
	if err := s.chooseMainLoop(math.Inf(1)); err != nil && (c.ForcedVF == 0 || s.Cycles == 0) {
		return nil, err
	}
	s.main.UF = 1
	schedule := vplan.Schedule{Loops: []vplan.Loop{s.main, vplan.ScalarLoop}}
	schedule.Boundary, _ = s.ChooseBoundary(s.main.VF)
	s.Plan, s.Cycles = s.WithSchedule(schedule), s.getIterationCycles(s.main, cost.Weighted)
	if len(s.Scalar.Preconditions) > 0 || s.Scalar.TripCount != scan.Loop.TripCount || s.MayStopEarly() || s.ChecksFloatTraps() ||
		slices.ContainsFunc(s.ListAccesses(), func(a *vplan.Access) bool { return a.IsSpeculative }) {
		return nil, errNoTableGain
	}
	return s, nil
}

// estimateFitCycles returns the time to fit and verify a table, of which the loop uses every entry.
func (c *Candidate) estimateFitCycles(t *lookup.Table) float64 {
	const entryCount, cyclesPerRegister = 256, 2
	laneBits := max(t.Type.Bits, t.GetLineType().Bits)
	passCycles := 3*cost.MispredictCycles + float64(cyclesPerRegister*entryCount*laneBits/c.Target.RegisterBits)
	if t.Model == lookup.Affine {
		return 2 * passCycles // one pass, but with the estimate for one, runs just above the minimum lose 15% on Zen 1
	}
	return 4 * passCycles // a rounded line usually takes three passes to fit; a clamp has more entries, and two binary searches
}
