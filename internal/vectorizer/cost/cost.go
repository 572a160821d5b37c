// Package cost is the one cost model. It reads IR, so the same rules rate the scalar input, LLVM's
// vector loops, and the code that codegen writes for a candidate plan.
//
// It models a wide out-of-order core: an iteration takes as long as its busiest execution port or its
// longest loop-carried chain, plus stalls. The rates are those of cores since Skylake, Zen 3 and Neoverse V1.
package cost

import (
	"fmt"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
)

const (
	// MispredictCycles is the penalty of a mispredicted branch.
	MispredictCycles = 14
	// InnerTripCount is assumed of an inner loop with no branch weights.
	InnerTripCount = 12
	// reorderBufferSlots is how much work a core looks ahead, and so overlaps with a chain.
	reorderBufferSlots = 200
)

// Usage is the work for each execution port, in issue slots.
type Usage struct {
	Scalar, Vector, Shuffles, Multiplies, Loads, Stores float64
	// Divider is the cycles for which an unpipelined unit is busy, and Stalls those in which nothing issues.
	Divider, Stalls float64
}

// Plus returns u and this many times v.
func (u Usage) Plus(v Usage, times float64) Usage {
	return Usage{
		u.Scalar + times*v.Scalar, u.Vector + times*v.Vector, u.Shuffles + times*v.Shuffles, u.Multiplies + times*v.Multiplies,
		u.Loads + times*v.Loads, u.Stores + times*v.Stores, u.Divider + times*v.Divider, u.Stalls + times*v.Stalls,
	}
}

// CountSlots returns the issue slots. Half of all loads fuse with their user.
func (u Usage) CountSlots() float64 {
	return u.Scalar + u.Vector + u.Shuffles + u.Multiplies + u.Loads/2 + u.Stores
}

// GetCycles returns the time that the busiest port needs, plus the stalls.
func (u Usage) GetCycles() float64 {
	return u.Stalls + max(u.CountSlots()/5, u.Scalar/4, (u.Vector+u.Shuffles+u.Multiplies)/3.3, u.Shuffles/1.75, u.Multiplies/2, u.Loads/2.5, u.Stores/1.5, u.Divider)
}

// An Estimate rates one iteration of a loop, or one run through other code.
type Estimate struct {
	Usage
	// Latency is that of the longest loop-carried chain. For code that is no loop it is the critical path.
	Latency float64
	// InnerLatency is that of the chains of inner loops, as far as the core cannot overlap them.
	InnerLatency float64
	// Size counts the issue slots of all paths, as a measure of code size.
	Size float64
	// LiveRegisters is the most vector registers that hold values of the code at once. Invariants need more.
	// CarriedRegisters is those of the loop-carried values alone.
	LiveRegisters, InvariantRegisters, CarriedRegisters int
	// UnknownOperation names an operation that has no cost, or is "".
	UnknownOperation string
}

// GetCycles returns the time of one iteration among many.
func (e Estimate) GetCycles() float64 {
	return max(e.Usage.GetCycles(), e.Stalls+max(e.Latency, e.InnerLatency))
}

func (e Estimate) String() string {
	return fmt.Sprintf("%.1f scalar, %.1f vector, %.1f shuffle, %.1f multiply, %.1f load and %.1f store slots, divider %.1f, latency %.1f, %d + %d registers",
		e.Scalar, e.Vector, e.Shuffles, e.Multiplies, e.Loads, e.Stores, e.Divider, max(e.Latency, e.InnerLatency), e.LiveRegisters, e.InvariantRegisters)
}

// A Scenario says which way the branches go that depend on data.
type Scenario int

// The scenarios.
const (
	Weighted Scenario = iota // by their branch weights, and else evenly
	Cheapest
	Costliest
)

// A Model rates the code of one function.
type Model struct {
	Func   *llfile.Func
	CFG    *cfg.Graph
	Target *irbuild.Subtarget
	// TripCounts gives the mean of some inner loops, by header.
	TripCounts map[*ir.Block]float64
	// KnownSuccessors gives the side that some branches always take.
	KnownSuccessors map[ir.Terminator]*ir.Block
}

// A Rating holds an estimate for each scenario.
type Rating struct {
	Estimates [Costliest + 1]Estimate
	// HasWeights says that weights decided some branch, and HasUnweightedBranch that one that depends on data has none.
	HasWeights, HasUnweightedBranch bool
}

// RateLoop rates one iteration that does not leave the loop.
func (m Model) RateLoop(loop *cfg.Loop) Rating { return newRater(m, loop, loop.Blocks).rate() }

// RateBlocks rates one run from the first of the blocks, which are in reverse postorder, until it leaves them.
func (m Model) RateBlocks(blocks []*ir.Block) Rating { return newRater(m, nil, blocks).rate() }

// RateInstructions rates instructions that run once each.
func (m Model) RateInstructions(instructions []ir.Instruction) Estimate {
	return m.RateBlocks([]*ir.Block{{Insts: instructions, Term: &ir.TermUnreachable{}}}).Estimates[Weighted]
}

// GetForwardingCycles returns the least time of a vector iteration that loads what was stored distance
// iterations before. A load that straddles two stores must wait until both have reached the cache.
func GetForwardingCycles(distance, vf, uf int) float64 {
	const forwarded, stalled = 9, 24
	latency := float64(forwarded)
	if distance%vf != 0 {
		latency = stalled
	}
	return latency * float64(uf) / float64(max(distance/vf, 1))
}
