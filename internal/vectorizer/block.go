package vectorizer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/vplan"
)

// This file finds the straight-line code to pack: parts of basic blocks, and branches that join again.

const (
	// minBlockAccesses is the fewest accesses of one type to one object that make a block worth converting.
	minBlockAccesses = 8
	// vectorWeight is how many accesses that of a vector counts for.
	vectorWeight = 4
)

// MayHaveBlock reports whether f may have straight-line code to pack.
func MayHaveBlock(f *llfile.Func) bool {
	return f.CountJoinedAccesses(vectorWeight) >= minBlockAccesses
}

func (v *visitor) packsBlocks() bool {
	return v.Kinds&Unpredicated != 0 && v.Masking != vplan.MaskOn && v.checkFunction() == nil && (!v.f.HasAttr("optsize", "minsize") || v.ForcedVF != 0)
}

func (v *visitor) planBlock(b *ifconvert.Block) (*planner.BlockCandidate, error) {
	legal, err := legality.AnalyzeBlock(b, v.source.Alias)
	if err != nil {
		return nil, err
	}
	return planner.ChooseForBlock(b, legal, v.newCostModel(), v.ForcedVF != 0)
}

// isOffLimits reports whether b is vector code or its fallback, or has vectors that the user wrote.
func (v *visitor) isOffLimits(b *ir.Block) bool {
	if strings.HasPrefix(b.LocalName, "vec.") || strings.HasPrefix(b.LocalName, "scalar.block") {
		return true
	}
	for loop := v.f.CFG.LoopOf(b); loop != nil; loop = loop.Parent {
		_, _, err := v.getLoopOptions(loop)
		if err != nil || v.isVectorized[loop.Header] || v.source.HasProperty(loop, "isvectorized") || v.source.HasProperty(loop, codegen.Done) {
			return true
		}
	}
	return v.LLVMVectorizerFollows && hasVectors(b)
}

func hasVectors(b *ir.Block) bool {
	return ifconvert.GetMaxLanes(&cfg.Loop{Blocks: []*ir.Block{b}}) > 0
}

// hasEnoughAccesses is a quick test for instructions that work on an array.
func (v *visitor) hasEnoughAccesses(instructions []ir.Instruction) bool {
	type class struct {
		object value.Value
		bits   int
	}
	counts := map[class]int{}
	return len(instructions) >= minBlockAccesses && slices.ContainsFunc(instructions, func(inst ir.Instruction) bool {
		var accessed value.Value
		switch inst := inst.(type) {
		case *ir.InstLoad:
			accessed = inst
		case *ir.InstStore:
			accessed = inst.Src
		default:
			return false
		}
		t, _ := irbuild.GetElementAndVF(accessed)
		if !t.IsInt() || !v.isInputAccess[inst] {
			return false
		}
		key := class{v.source.Alias.GetUnderlyingObjects(inst)[0], t.Bits}
		if counts[key]++; types.IsVector(accessed.Type()) {
			counts[key] += vectorWeight - 1
		}
		return counts[key] >= minBlockAccesses
	})
}

// hasFloatsToPack is a quick test for float code of the input that LLVM may leave scalar.
func (v *visitor) hasFloatsToPack(instructions []ir.Instruction) bool {
	isNewStore := func(inst ir.Instruction) bool {
		_, isStore := inst.(*ir.InstStore)
		return isStore && !v.isInputAccess[inst]
	}
	return ifconvert.AlternatesFloatAccesses(instructions) && !slices.ContainsFunc(instructions, isNewStore)
}

// recordInputAccesses must run before any code is written, so that new code is not packed again.
func (v *visitor) recordInputAccesses() {
	v.isInputAccess = map[ir.Instruction]bool{}
	for _, load := range v.f.Each[*ir.InstLoad]() {
		v.isInputAccess[load] = true
	}
	for _, store := range v.f.Each[*ir.InstStore]() {
		v.isInputAccess[store] = true
	}
}

// packBlocks comes after the loops are written, since their plans may recompute what a block computes.
func (v *visitor) packBlocks() {
	v.source = &ifconvert.Function{Func: v.f.Func, CFG: v.f.CFG, Alias: alias.New(v.f.Func), Replaced: map[ir.Instruction]bool{}}
	var plans []*planner.BlockCandidate
	isJoined := map[*ir.Block]bool{} // its branch has been tried with those before it
	isPacked := map[*ir.Block]bool{}
	for _, b := range v.f.CFG.RPO() {
		// A local that left the entry block would be allocated anew each time.
		rest := b.Insts
		for i, inst := range b.Insts {
			if _, isLocal := inst.(*ir.InstAlloca); isLocal || v.source.Replaced[inst] {
				rest = b.Insts[i+1:]
			}
		}
		for isDone := v.isOffLimits(b) || isPacked[b]; !isDone; {
			var c *planner.BlockCandidate
			count := slices.IndexFunc(rest, v.source.IsBarrier)
			if isDone = count < 0; isDone {
				if count = len(rest); !isJoined[b] {
					c = v.decideBranches(b, rest, isJoined)
				}
			}
			if c != nil {
				plans = append(plans, c)
				for _, inner := range c.Scalar.Blocks[:len(c.Scalar.Blocks)-1] {
					isPacked[inner] = true
				}
			} else {
				plans = append(plans, v.decideBlocks(b, rest[:count])...)
			}
			rest = rest[min(max(count, 1), len(rest)):]
		}
	}
	if len(plans) == 0 {
		return
	}
	out := codegen.NewFunction(v.f.Func, v.f.IR)
	for _, c := range slices.Backward(plans) {
		out.AddBlock(c.BlockPlan)
	}
	out.Commit(v.f.CFG)
}

// decideBranches returns the plan, if any, for the instructions that end b and the branches after them.
func (v *visitor) decideBranches(b *ir.Block, instructions []ir.Instruction, isJoined map[*ir.Block]bool) *planner.BlockCandidate {
	blocks, all := v.source.FindJoinedBlocks(b, v.mayUnroll), slices.Clone(instructions)
	for i, joined := range blocks[1:] {
		isJoined[blocks[i]], all = true, append(all, joined.Insts...)
	}
	if len(blocks) == 1 || !v.hasEnoughAccesses(all) || slices.ContainsFunc(blocks, v.isOffLimits) {
		return nil
	}
	block, err := v.source.ConvertBranches(blocks, instructions)
	if err != nil {
		return nil
	}
	return v.decideJoinedBlock(block)
}

// decideJoinedBlock returns the plan, if any, for the result of ConvertBranches. Without one, its parts get their own remarks.
func (v *visitor) decideJoinedBlock(block *ifconvert.Block) *planner.BlockCandidate {
	c, err := v.planBlock(block)
	if err != nil || v.acceptBlock(block.From, block.Instructions[0], c, nil) == nil {
		return nil
	}
	for _, joined := range block.Blocks {
		if count, ok := block.TripCounts[joined]; ok {
			r := remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: "vectorized loop (unrolled) as part of a block", Loop: true, Width: int(count), Interleave: 1}
			v.f.RetractLoopRemarks(joined)
			v.f.Remark(r, joined, v.f.LoopLocation(joined.Term))
		}
	}
	return c
}

// decideBlocks returns the plans for instructions with no barrier among them. It scans them only once, however many cannot be converted.
func (v *visitor) decideBlocks(b *ir.Block, instructions []ir.Instruction) (plans []*planner.BlockCandidate) {
	if !v.hasEnoughAccesses(instructions) && !v.hasFloatsToPack(instructions) {
		return nil
	}
	for len(instructions) >= minBlockAccesses {
		c, count := v.decideBlock(b, instructions)
		if c != nil {
			plans = append(plans, c)
		}
		instructions = instructions[max(count, 1):]
	}
	return plans
}

// decideBlock reports on as many of the instructions as can be converted, and returns their plan, if any, and their number.
func (v *visitor) decideBlock(b *ir.Block, instructions []ir.Instruction) (c *planner.BlockCandidate, count int) {
	block, count, err := v.source.ConvertInstructions(b, instructions)
	hasIntegers := v.hasEnoughAccesses(instructions[:count])
	if !hasIntegers && !v.hasFloatsToPack(instructions[:count]) {
		return nil, count
	}
	if err == nil {
		c, err = v.planBlock(block)
	}
	if err != nil && !hasIntegers { // LLVM may yet pack it, so there is no loss to report
		return nil, count
	}
	return v.acceptBlock(b, instructions[0], c, err), count
}

// acceptBlock reports a decision, and returns the plan to write for it, if any.
func (v *visitor) acceptBlock(b *ir.Block, first ir.Instruction, c *planner.BlockCandidate, err error) *planner.BlockCandidate {
	location := v.findLocation(b.Insts[max(slices.Index(b.Insts, first), 0):])
	if err == nil && !v.f.ShouldTransform("block", location) {
		err = errBisectLimit
	}
	if err != nil {
		r := remark.Remark{Kind: remark.Missed, Name: remark.GetName(err), Message: "block not vectorized: " + err.Error()}
		if hasVectors(b) {
			r = remark.Remark{Kind: remark.Analysis, Name: alreadyVector, Message: "block left as it is: it already works on vectors, and " + err.Error()}
		}
		v.f.Remark(r, b, location)
		v.recordBlockOutcome(first, c)
		return nil
	}
	v.recordBlockOutcome(first, c)
	v.f.Remark(remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: describeBlockPlan(c)}, b, location)
	v.printBlockPlan(c)
	for _, inst := range c.Scalar.Instructions {
		v.source.Replaced[inst] = true
	}
	return c
}

func (v *visitor) printBlockPlan(c *planner.BlockCandidate) {
	if v.PrintPlans {
		v.f.Dump("vplan for the block at %"+c.Scalar.From.Name(), fmt.Sprintf("%scost:\n  %.2f cycles, against %.2f\n", c.BlockPlan, c.Cycles, c.ScalarCycles))
	}
}
