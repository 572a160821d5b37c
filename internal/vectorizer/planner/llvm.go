package planner

import (
	"cmp"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/recurrence"
	"llopt/internal/vectorizer/vplan"
)

// This file estimates LLVM's vector loops, which a plan must beat where there are or would be any.

// findLLVMStages returns the vector loops of the input or, in a build, those that would be made of it.
func (c *Candidate) findLLVMStages() (stages []stage) {
	for i, loop := range c.Scalar.VectorLoops {
		// LLVM branches around each lane of a store that it cannot mask.
		cycles := max(c.input.model.RateLoop(loop).Estimates[cost.Weighted].GetCycles(), 1) + float64(len(loop.Blocks)/2)
		stages = append(stages, stage{VF: irbuild.Fixed(c.Scalar.VectorSteps[i]), UF: 1, entryCycles: c.newStage(c.main).entryCycles, iterationCycles: cycles})
	}
	if c.LLVMVectorizerFollows && len(stages) == 0 && c.widened.Cycles > 0 && c.widened.isVectorizableByLLVM() {
		stages = c.widened.withoutGuards().predictLLVMStages()
	}
	if len(stages) == 0 {
		return nil
	}
	slices.SortStableFunc(stages, func(a, b stage) int { return cmp.Compare(b.VFxUF(), a.VFxUF()) })
	return append(stages, stage{Loop: vplan.ScalarLoop, iterationCycles: c.input.shortCycles})
}

// isVectorizableByLLVM is true only of the loops that LLVM's legality checks and cost model are sure to accept.
func (c *Candidate) isVectorizableByLLVM() bool {
	const maxChecks, maxStride = 8, 4
	l, isPlain := c.Scalar, !c.HasOwnLowering()
	// A byte class may have replaced a table look-up or a long test, which LLVM would keep.
	isPlain = isPlain && !slices.ContainsFunc(l.Loads(), func(n *expr.Node) bool { return n.Address().IsVarying() && !c.Graph.IsLinear(n.Address()) })
	c.Walk(func(n *expr.Node) {
		_, isLookUp := n.GetNibbleTable()
		isPlain = isPlain && !isLookUp && n.Op != expr.Call && n.Op != expr.InnerLoop && !n.Calls("fptosi.sat") && !n.Calls("fptoui.sat") && (!n.Op.IsDivision() || n.Args[1].Op == expr.Const)
	})
	isSimple := func(a *vplan.Access) bool {
		if transposer, ok := c.Target.Selector.(irbuild.GroupTransposer); ok && !a.IsStore() && transposer.TransposesGroup(c.Target, c.GetLoadGroup(a, irbuild.Memory{})) {
			return false // LLVM's loop would be slower than the estimate from this plan's code
		}
		hasGaps := a.IsStore() && len(a.Members) < a.Stride
		return (a.Pattern == vplan.Consecutive || a.Pattern == vplan.Interleaved && a.Stride > 0 && a.Stride <= maxStride && !hasGaps) &&
			(a.Predicate.IsTrue() || a.Pattern == vplan.Consecutive && c.Target.CanMask(a.Type.Bits))
	}
	return isPlain && !c.MayStopEarly() && len(l.Exits) == 1 && l.Period == 0 && len(l.Hoisted) == 0 && !l.IsSLPVectorized && l.InactiveFrom == nil &&
		len(c.Legality.OverlapChecks) <= maxChecks && len(c.Legality.FlowDistances) == 0 &&
		c.Recurrences.All(func(t recurrence.Traits) bool { return t.IsKnownToLLVM }) && !slices.ContainsFunc(c.ListAccesses(), func(a *vplan.Access) bool { return !isSimple(a) })
}

// withoutGuards returns the candidate as it would be if it did its predicated work in every vector iteration, as LLVM does.
func (c *Candidate) withoutGuards() *Candidate {
	if len(c.Guards) == 0 {
		return c
	}
	unguarded := new(*c)
	unguarded.Plan, unguarded.trials = new(*c.Plan), map[vplan.Loop]*trial{}
	unguarded.Guards = nil
	return unguarded
}

// predictLLVMStages rates the plan's own code at LLVM's VF, which fills a register with the widest
// type in memory or in a phi. That favors LLVM, which narrows less.
func (c *Candidate) predictLLVMStages() []stage {
	widest := 8
	for _, a := range c.ListAccesses() {
		widest = max(widest, a.Type.Bits)
	}
	for _, carried := range c.Scalar.Carried {
		widest = max(widest, carried.Phi.Type.Bits)
	}
	main := vplan.Loop{VF: irbuild.VF{Min: min(c.Target.PreferredBits/widest, c.main.VF.Min), IsScalable: c.Target.IsScalable}, UF: 1}
	if main.VF.Min < 2 || c.getTrial(main).err != nil {
		return nil
	}
	main.UF = c.chooseUF(main)
	stages := []stage{c.newStage(main)}
	if epilogue := (vplan.Loop{VF: irbuild.Fixed(min(main.VF.Min, main.VFxUF()/4)), UF: 1}); main.VFxUF() >= 16 && !main.VF.IsScalable {
		stages = append(stages, c.newStage(epilogue))
	}
	return stages
}

// BeatsLLVM reports whether the plan is faster than LLVM's vector loops, in a long run or else in short ones.
func (c *Candidate) BeatsLLVM() bool {
	if c.llvmStages == nil || c.ForcedVF != 0 {
		return true
	}
	gain := c.llvmStages[0].iterationCycles / float64(c.llvmStages[0].VFxUF()) / c.Cycles
	hasBranchFreeEpilogue := (c.FoldsTail() || c.HasKind(vplan.Clamped)) && c.MinTripCount <= maxScalarTripCount
	return gain >= 1.15 && c.MinTripCount <= 4*shortTripCount || gain >= 0.95 && hasBranchFreeEpilogue
}
