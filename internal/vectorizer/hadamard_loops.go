package vectorizer

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/slp"
)

// packHadamardLoops makes one block of short loops that pass the stages of a Hadamard transform to each other through a local array.
// It comes before their own plans, which would keep the array and the order of the stages.
func (v *visitor) packHadamardLoops() bool {
	isTried := map[*ir.Block]bool{}
	return v.packsBlocks() && v.restructureLoops(v.isShortLoopOverLocal, func(loop *cfg.Loop) bool {
		i := slices.IndexFunc(v.f.CFG.Preds(loop.Header), func(pred *ir.Block) bool { return pred != loop.Header })
		if isTried[loop.Header] || i < 0 {
			return false
		}
		blocks := v.source.FindJoinedBlocks(v.f.CFG.Preds(loop.Header)[i], v.mayUnroll)
		for _, b := range blocks {
			isTried[b] = true
		}
		return slices.Contains(blocks, loop.Header) && slices.ContainsFunc(blocks, mayTakeAbsoluteValue) && !slices.ContainsFunc(blocks, v.isOffLimits) && v.tryPackingHadamard(blocks)
	})
}

func (v *visitor) isShortLoopOverLocal(loop *cfg.Loop) bool {
	return len(loop.Blocks) == 1 && hasConstantBound(loop) && slices.ContainsFunc(loop.Header.Insts, func(inst ir.Instruction) bool {
		switch inst.(type) {
		case *ir.InstLoad, *ir.InstStore:
			_, isLocal := v.source.Alias.GetUnderlyingObjects(inst)[0].(*ir.InstAlloca)
			return isLocal
		}
		return false
	})
}

// mayTakeAbsoluteValue is a quick test for the intrinsic, or for (x + s) ^ s.
func mayTakeAbsoluteValue(b *ir.Block) bool {
	return slices.ContainsFunc(b.Insts, func(inst ir.Instruction) bool {
		switch inst := inst.(type) {
		case *ir.InstCall:
			return llfile.IntrinsicName(inst) == "abs"
		case *ir.InstXor:
			_, isSumFirst := inst.X.(*ir.InstAdd)
			_, isSumSecond := inst.Y.(*ir.InstAdd)
			return isSumFirst || isSumSecond
		}
		return false
	})
}

func (v *visitor) tryPackingHadamard(blocks []*ir.Block) bool {
	instructions := blocks[0].Insts
	for i, inst := range blocks[0].Insts {
		if v.source.IsBarrier(inst) {
			instructions = blocks[0].Insts[i+1:]
		}
	}
	block, err := v.source.ConvertBranches(blocks, instructions)
	if err != nil || !slp.HasHadamardSum(block, v.target.Fixed) {
		return false
	}
	// The plan is written at once, so no later one needs to know which instructions it has replaced.
	v.source.Replaced = map[ir.Instruction]bool{}
	c := v.decideJoinedBlock(block)
	if v.source.Replaced = nil; c == nil {
		return false
	}
	out := codegen.NewFunction(v.f.Func, v.f.IR)
	out.AddBlock(c.BlockPlan)
	out.Commit(v.f.CFG)
	return true
}
