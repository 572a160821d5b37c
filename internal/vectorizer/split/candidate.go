package split

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// traits say what a value of a loop is computed from.
type traits uint8

const (
	usesIndex traits = 1 << iota
	usesData
	usesPiece // an operation that is piecewise affine
)

type scanner struct {
	*ifconvert.Function
	loop   *cfg.Loop
	traits map[value.Value]traits
}

// MayApply is a quick test that spares most loops the conversion in NewPlan.
func MayApply(f *ifconvert.Function, loop *cfg.Loop) bool {
	s := scanner{f, loop, map[value.Value]traits{}}
	var stores, fixedLoads []ir.Instruction
	for _, b := range loop.Blocks {
		for _, inst := range b.Insts {
			var found traits
			switch inst := inst.(type) {
			case *ir.InstStore:
				found, stores = s.getTraits(inst.Dst), append(stores, inst)
			case *ir.InstLoad:
				if found = s.getTraits(inst.Src); found == 0 {
					fixedLoads = append(fixedLoads, inst)
				}
			}
			if found == usesIndex|usesPiece {
				return true
			}
		}
		branch, ok := b.Term.(*ir.TermCondBr)
		if ok && !slices.ContainsFunc(cfg.Succs(b), func(next *ir.Block) bool { return f.CFG.LoopOf(next) != f.CFG.LoopOf(b) }) && s.getTraits(branch.Cond)&^usesPiece == usesIndex {
			return true
		}
	}
	return len(loop.Children) == 0 && slices.ContainsFunc(fixedLoads, func(load ir.Instruction) bool {
		return slices.ContainsFunc(stores, func(store ir.Instruction) bool {
			return f.Alias.GetUnderlyingObjects(load)[0] == f.Alias.GetUnderlyingObjects(store)[0] && !f.Alias.AreDisjoint(store, load, true)
		})
	})
}

func (s scanner) getTraits(v value.Value) traits {
	b := s.CFG.BlockOf(v)
	if b == nil || !s.loop.Contains(b) {
		return 0
	}
	found, isKnown := s.traits[v]
	if isKnown {
		return found
	}
	s.traits[v] = 0 // it ends the cycle through a phi
	inst, _ := v.(ir.Instruction)
	switch inst := inst.(type) {
	case *ir.InstLoad, nil:
		s.traits[v] = usesData
		return usesData
	case *ir.InstPhi:
		if b == s.loop.Header {
			found = usesIndex
		}
		if s.traits[v] = found; b != s.CFG.LoopOf(b).Header || slices.ContainsFunc(inst.Incs, func(inc *ir.Incoming) bool { return s.isHeaderPhi(inc.X, b) }) {
			found |= usesPiece
		}
	case *ir.InstSelect, *ir.InstURem, *ir.InstSRem, *ir.InstUDiv, *ir.InstSDiv, *ir.InstCall:
		found = usesPiece
	case *ir.InstAnd:
		if mask, ok := llfile.IntValue(inst.Y); !ok || mask >= minPeriod-1 && mask < 1<<31-1 {
			found = usesPiece
		}
	case *ir.InstZExt:
		if t, _ := expr.TypeOf(inst.From.Type()); t.Bits < 32 {
			found = usesPiece
		}
	}
	for _, slot := range llfile.Operands(inst) {
		found |= s.getTraits(*slot)
	}
	s.traits[v] = found
	return found
}

func (s scanner) isHeaderPhi(v value.Value, header *ir.Block) bool {
	_, isPhi := v.(*ir.InstPhi)
	return isPhi && s.CFG.BlockOf(v) == header
}
