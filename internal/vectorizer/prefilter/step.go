package prefilter

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// This file extends the fast path to the branches that LLVM has made selects of, as in "p += *p == '\\' ? 2 : 1".

// listAddends returns the operands of inst that pass into its result by addition or by choice.
func listAddends(inst ir.Instruction) []*value.Value {
	switch inst := inst.(type) {
	case *ir.InstSelect:
		return []*value.Value{&inst.ValueTrue, &inst.ValueFalse}
	case *ir.InstAdd, *ir.InstSub, *ir.InstGetElementPtr, *ir.InstPhi, *ir.InstBitCast, *ir.InstTrunc, *ir.InstZExt, *ir.InstSExt:
		if getExtendedCondition(inst) == nil {
			return llfile.Operands(inst)
		}
	}
	return nil
}

// getExtendedCondition returns the condition that inst turns into a number, or nil.
func getExtendedCondition(inst ir.Instruction) value.Value {
	switch inst.(type) {
	case *ir.InstZExt, *ir.InstSExt:
		if operand := *inst.Operands()[0]; llfile.SameType(operand.Type(), types.I1) {
			return operand
		}
	}
	return nil
}

// getBodyInstruction returns v if the loop computes it within one iteration, and else nil.
func (p *fastPath) getBodyInstruction(v value.Value) ir.Instruction {
	inst, ok := v.(ir.Instruction)
	if _, isPhi := v.(*ir.InstPhi); !ok || !p.loop.Contains(p.CFG.BlockOf(v)) || isPhi && p.CFG.BlockOf(v) == p.loop.Header {
		return nil
	}
	return inst
}

// findUpdates returns the instructions that add up the next values of some of the header's phis.
func (p *fastPath) findUpdates(phis []*ir.InstPhi) map[ir.Instruction]bool {
	updates := map[ir.Instruction]bool{}
	var visit func(inst ir.Instruction)
	visit = func(inst ir.Instruction) {
		for _, slot := range listAddends(inst) {
			if operand := p.getBodyInstruction(*slot); operand != nil && !updates[operand] {
				updates[operand] = true
				visit(operand)
			}
		}
	}
	for _, phi := range phis {
		visit(phi)
	}
	return updates
}

// chooseUsualConditions picks the side that changes least, in the updates of the phis that addresses or branches need.
// Any other phi may stay a reduction.
func (p *fastPath) chooseUsualConditions() {
	isNeeded := map[value.Value]bool{}
	var visit func(v value.Value)
	visit = func(v value.Value) {
		if inst := p.getBodyInstruction(v); inst != nil && !isNeeded[v] {
			isNeeded[v] = true
			for _, slot := range llfile.Operands(inst) {
				visit(*slot)
			}
		}
		isNeeded[v] = true
	}
	for _, n := range p.nodes {
		visit(cfg.GetBranchCondition(n.block.Term))
		for _, inst := range n.block.Insts {
			switch inst := inst.(type) {
			case *ir.InstLoad:
				visit(inst.Src)
			case *ir.InstStore:
				visit(inst.Dst)
			}
		}
	}
	updates := p.findUpdates(slices.DeleteFunc(cfg.Phis(p.loop.Header), func(phi *ir.InstPhi) bool { return !isNeeded[phi] }))
	for _, n := range p.nodes {
		for _, inst := range n.block.Insts {
			if updates[inst] {
				p.chooseUsualCondition(inst)
			}
		}
	}
}

// chooseUsualCondition takes the greater change for a test of an index: Rust's inclusive range stops advancing at its end.
func (p *fastPath) chooseUsualCondition(inst ir.Instruction) {
	cond, isTrueLess := getExtendedCondition(inst), false
	if choice, ok := inst.(*ir.InstSelect); ok {
		cond, isTrueLess = choice.Cond, p.measureChange(choice.ValueTrue, maxChangeDepth) < p.measureChange(choice.ValueFalse, maxChangeDepth)
	}
	if p.getBodyInstruction(cond) != nil {
		p.usualConditions[inst] = isTrueLess == p.dependsOnData(cond)
	}
}

const maxChangeDepth = 6

// measureChange returns the least magnitude that v adds to the header's phis.
func (p *fastPath) measureChange(v value.Value, depth int) (change int64) {
	const unknownChange = 1 << 20
	if constant, ok := llfile.IntValue(v); ok {
		return min(max(constant, -constant, 0), unknownChange)
	}
	inst := p.getBodyInstruction(v)
	switch {
	case inst == nil && p.CFG.BlockOf(v) == p.loop.Header, inst != nil && getExtendedCondition(inst) != nil:
		return 0
	case inst == nil || depth == 0 || listAddends(inst) == nil:
		return unknownChange
	}
	if choice, ok := inst.(*ir.InstSelect); ok {
		return min(p.measureChange(choice.ValueTrue, depth-1), p.measureChange(choice.ValueFalse, depth-1))
	}
	if _, isPhi := inst.(*ir.InstPhi); isPhi {
		return unknownChange
	}
	for _, slot := range listAddends(inst) {
		change += p.measureChange(*slot, depth-1)
	}
	return change
}
