package planner

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/slp"
	"llopt/internal/vectorizer/vplan"
)

// A BlockCandidate is a block's plan with its cost.
type BlockCandidate struct {
	*vplan.BlockPlan
	// Cycles and ScalarCycles estimate one run, with and without the plan.
	Cycles, ScalarCycles float64
}

const (
	// The gain that a block must show. A vector load of what scalar code has just stored waits for it, which the model cannot see.
	minBlockSpeedup     = 1.2
	minBlockSavedCycles = 4
	// minPairedSpeedup makes up for the latency of moves between the halves of a register.
	minPairedSpeedup = 1.1
	// unrolledSlowdown is how much longer a large scalar block takes than its ports need: it spills, and each instruction is fetched for one use.
	unrolledSlowdown, minUnrolledSlots = 1.25, 64
	// hopelessSlowdown is more than another strategy makes up for.
	hopelessSlowdown = 2
)

// ChooseForBlock returns the best plan, if there is one, and any remark.Reason against it. If isForced, it need not be faster than the input.
func ChooseForBlock(b *ifconvert.Block, legal *legality.BlockResult, model cost.Model, isForced bool) (best *BlockCandidate, err error) {
	if model.IsCold(b.From) && !isForced {
		return nil, errCold
	}
	if !isForced && isDominatedByLookUps(b) {
		return nil, errLookUps
	}
	scalarCycles := rateBlockInput(b, model)
	widths := slp.Widths
	if packsFloats(b, legal) {
		widths = append(slices.Clip(widths), slp.Floats)
	}
	for _, width := range widths {
		source := slp.LowerBlock(b, model.Target, width)
		for _, strategy := range slp.BlockStrategies {
			if source == nil {
				break
			}
			c := &BlockCandidate{BlockPlan: &vplan.BlockPlan{Scalar: b, Legality: legal, Target: model.Target}, ScalarCycles: scalarCycles}
			if own := c.pack(source, strategy, model.Func); own != nil {
				err = cmp.Or(err, own)
			} else if best == nil || c.Cycles < best.Cycles {
				best = c
			}
			// Another strategy can differ only where this one has mixed unlike lanes.
			if strategy == slp.Interleaved && c.Program != nil && (!c.Program.MixesShapes || c.Cycles > hopelessSlowdown*scalarCycles) {
				break
			}
		}
	}
	if best == nil {
		return nil, err
	}
	if best.Cycles < hopelessSlowdown*scalarCycles {
		maxCycles := best.Cycles / minPairedSpeedup
		for _, program := range best.Program.ListPairedPrograms() {
			paired := &BlockCandidate{BlockPlan: new(*best.BlockPlan), ScalarCycles: scalarCycles}
			if paired.Program = program; paired.rate(model.Func) == nil && paired.Cycles < maxCycles {
				best, maxCycles = paired, paired.Cycles
			}
		}
	}
	if !best.Program.HasVectors() || !isForced && (best.Cycles*minBlockSpeedup > scalarCycles || best.Cycles+minBlockSavedCycles > scalarCycles) {
		return best, remark.Reject("Unprofitable", "vectors would be no faster (estimated cycles: %.1f, against %.1f)", best.Cycles, scalarCycles)
	}
	return best, nil
}

// packsFloats reports whether the floats of a block get lanes, which is where they need a check that LLVM does not make.
func packsFloats(b *ifconvert.Block, legal *legality.BlockResult) bool {
	return b.Loop == nil && len(b.Blocks) == 1 && legal.CheckCount > 0 && ifconvert.AlternatesFloatAccesses(b.Instructions)
}

// pack gives the candidate its program and its cycles.
func (c *BlockCandidate) pack(source *slp.Source, strategy slp.Strategy, f *llfile.Func) (err error) {
	if c.Program, err = source.PackBlock(strategy); err != nil {
		return err
	}
	return c.rate(f)
}

func (c *BlockCandidate) rate(f *llfile.Func) error {
	code := codegen.WriteBlockTrial(f, c.BlockPlan)
	var instructions []ir.Instruction
	for _, b := range code.CFG.RPO() {
		instructions = append(instructions, b.Insts...)
	}
	e := cost.Model{Func: code.Func, CFG: code.CFG, Target: c.Target}.RateInstructions(instructions)
	if c.Cycles = getBlockCycles(e); e.UnknownOperation != "" {
		return rejectOperation(e.UnknownOperation)
	}
	return nil
}

// getBlockCycles counts little of the critical path, since a block overlaps with the code around it.
func getBlockCycles(e cost.Estimate) float64 { return e.Usage.GetCycles() + e.Latency/8 }

func rateBlockInput(b *ifconvert.Block, model cost.Model) float64 {
	if len(b.Blocks) > 1 {
		first, last := b.From, b.Blocks[len(b.Blocks)-1]
		outside := model.RateInstructions(slices.Concat(first.Insts[:len(first.Insts)-b.FirstCount], last.Insts[b.LastCount:]))
		// The vector code must also keep up where every branch takes its cheaper side.
		model.TripCounts = b.TripCounts
		rating := model.RateBlocks(b.Blocks)
		const jumpCycles = 0.5 // for each block, since about half of them are jumped over
		return jumpCycles*float64(len(b.Blocks)) + min(rating.Estimates[cost.Weighted].Plus(outside.Usage, -1).GetCycles(), minBlockSpeedup*rating.Estimates[cost.Cheapest].Plus(outside.Usage, -1).GetCycles())
	}
	if b.Loop == nil {
		e := model.RateInstructions(b.Instructions)
		if e.CountSlots() >= minUnrolledSlots {
			return unrolledSlowdown * getBlockCycles(e)
		}
		return getBlockCycles(e)
	}
	return float64(b.TripCount) * max(model.RateLoop(b.Loop).Estimates[cost.Weighted].GetCycles(), 1)
}

// GetRunCycles returns the time of a whole run, if the trip count is a constant.
func (c *Candidate) GetRunCycles() (float64, bool) {
	count, ok := c.Scalar.TripCount.Int()
	cycles := float64(count)*c.Cycles + c.getTrial(c.main).overheadCycles + c.checkCycles
	if c.Target.IsScalable {
		cycles /= c.getPreference()
	}
	return cycles, ok
}
