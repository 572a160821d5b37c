package planner

import "fmt"

// GetSpeedup estimates a long run against scalar code: with the plan if isApplied, and else as LLVM has it.
func (c *Candidate) GetSpeedup(isApplied bool) float64 {
	const minTripCount = 8 // fewer iterations gain nothing from wider vectors
	switch {
	case c.getMaxTripCount() < minTripCount && c.Packing == nil:
		return 1
	case isApplied && c.Target.IsScalable:
		return c.getPreference() * c.ScalarCycles / c.Cycles
	case isApplied:
		return c.ScalarCycles / c.Cycles
	case c.llvmStages != nil:
		return c.ScalarCycles * float64(c.llvmStages[0].VFxUF()) / c.llvmStages[0].iterationCycles
	}
	return 1
}

// DescribeFloatOrder returns a text that is equal for two plans of a loop if they reassociate alike. It is "" if c keeps the order.
func (c *Candidate) DescribeFloatOrder() string {
	if !c.reassociates() && (c.Packing == nil || !c.Packing.SplitsSums) {
		return ""
	}
	return fmt.Sprint(c.ListFeatures(), c.Schedule, len(c.Legality.OverlapChecks), len(c.Scalar.Preconditions), c.ChecksFloatTraps())
}
