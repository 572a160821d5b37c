package cost

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/irbuild"
	"llopt/internal/llfile"
)

// rateShuffle rates the instructions that move lanes.
func (r *rater) rateShuffle(inst ir.Instruction) (Usage, float64) {
	switch inst := inst.(type) {
	case *ir.InstExtractElement:
		lane, isConstant := llfile.IntValue(inst.Index)
		switch t := r.getVectorType(inst.X); {
		case !isConstant:
			return Usage{Loads: 1, Stores: 1.5 * r.countTypeRegisters(t)}, 10
		case lane == 0 && t.isFloat:
			return Usage{}, 0
		case lane == 0:
			return Usage{Vector: 1}, 3
		case t.isFloat:
			return Usage{Shuffles: 1}, 2
		}
		return Usage{Vector: 0.75, Shuffles: 0.75}, 4
	case *ir.InstInsertElement:
		_, isLoaded := inst.Elem.(*ir.InstLoad)
		lane, _ := llfile.IntValue(inst.Index)
		switch {
		case isLoaded && lane == 0:
			return Usage{}, 0
		case isLoaded || lane == 0 || r.getVectorType(inst).isFloat:
			return Usage{Shuffles: 1}, 1
		}
		return Usage{Vector: 0.75, Shuffles: 1}, 2
	}
	slots := r.countShuffleSlots(inst.(*ir.InstShuffleVector))
	return Usage{Shuffles: slots}, min(2*slots, 3)
}

// countShuffleSlots adds up what the target takes for each register of the result.
func (r *rater) countShuffleSlots(inst *ir.InstShuffleVector) (slots float64) {
	mask, isFixed := inst.Mask.(*constant.Vector)
	if !isFixed { // a splat
		return 1
	}
	t := r.getVectorType(inst.X)
	second, isSecondSplat := irbuild.GetConstant(inst.Y)
	isSecondZero := isSecondSplat && second == 0
	_, isFirstLoaded := inst.X.(*ir.InstLoad)
	_, isSecondLoaded := inst.Y.(*ir.InstLoad)
	resultLanes := min(len(mask.Elems), r.Target.RegisterBits/t.laneBits)
	sourceLanes := min(int(inst.X.Type().(*types.VectorType).Len), r.Target.RegisterBits/t.laneBits)
	for elements := range slices.Chunk(mask.Elems, resultLanes) {
		shuffle := irbuild.Shuffle{LaneBits: t.laneBits, Lanes: make([]irbuild.SourceLane, 0, len(elements))}
		var sources []int
		isConcatenation, zeroingSlots := true, 0.0
		for lane, element := range elements {
			index, ok := llfile.IntValue(element)
			if ok && isSecondZero && int(index) >= t.laneCount { // a byte shuffle or an unpack clears lanes as it goes
				ok, zeroingSlots = false, 1
			}
			if !ok {
				shuffle.Lanes = append(shuffle.Lanes, irbuild.AnyLane)
				continue
			}
			register := int(index) / sourceLanes
			if !slices.Contains(sources, register) {
				sources = append(sources, register)
			}
			isConcatenation = isConcatenation && int(index) == lane
			shuffle.Lanes = append(shuffle.Lanes, irbuild.SourceLane{Source: slices.Index(sources, register), Lane: int(index) % sourceLanes})
		}
		if isConcatenation && len(sources) == 2 && isFirstLoaded && isSecondLoaded {
			slots += 0.5 // an insertion from memory needs no shuffle port
		} else {
			slots += max(r.Target.GetShuffleCost(shuffle), zeroingSlots)
		}
	}
	return slots
}
