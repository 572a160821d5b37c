package vectorizer

import (
	"fmt"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/slp"
	"llopt/pass"
)

// minRecordGain is what a packed record must gain over scalar code, and over a plan that separates the fields.
const minRecordGain = 1.3

// packRecords gives a vector to each float record that an iteration stores.
func (v *visitor) packRecords() bool {
	return v.restructureLoops(mayStoreRecord, v.tryPackingRecord)
}

// mayStoreRecord is a quick test for a loop of one block that stores floats alone, and a power of two of them.
func mayStoreRecord(loop *cfg.Loop) bool {
	storeCount := 0
	for _, inst := range loop.Header.Insts {
		if store, ok := inst.(*ir.InstStore); ok && !types.IsFloat(store.Src.Type()) {
			return false
		} else if ok {
			storeCount++
		}
	}
	return len(loop.Blocks) == 1 && storeCount > 1 && storeCount&(storeCount-1) == 0
}

// findRecord returns nil unless the stores of the loop are a record, and can move behind all its other instructions.
func findRecord(s *ifconvert.LoopScope) *slp.Record {
	scalars := map[*expr.Node]irbuild.Value{}
	for _, inst := range slices.Backward(s.Loop.Header.Insts) {
		n := s.GetNode(inst)
		if result, _ := inst.(irbuild.Value); n != nil && !llfile.IsShortFloat(result.Type()) { // the node of a half is an integer
			scalars[n] = result
		}
		switch inst := inst.(type) {
		case *ir.InstLoad:
			if n.Op != expr.Load || n.Position().Stores > 0 || n.Address() != s.Value(inst.Src) {
				return nil
			}
		case *ir.InstCall:
			if cfg.HasSideEffects(s.Func, inst) || s.Func.Effects(inst).Reads {
				return nil
			}
		}
	}
	return slp.PackRecord(s.Graph, s.Body.Stores, scalars)
}

// writeRecord replaces the stores of the loop with one, and deletes the scalar code that this makes unused.
func (v *visitor) writeRecord(s *ifconvert.LoopScope, record *slp.Record) {
	b := &irbuild.Builder{Function: irbuild.NewFunction(s.Func), Target: v.target.Fixed, Block: s.Preheader}
	preheader := codegen.NewPreheader(b)
	b.Block = s.Loop.Header
	b.Block.Insts = slices.DeleteFunc(b.Block.Insts, func(inst ir.Instruction) bool {
		_, isStore := inst.(*ir.InstStore)
		return isStore
	})
	record.Write(slp.Context{Builder: b, Setup: preheader.Builder, Evaluate: preheader.Evaluate})
	s.CFG.Invalidate()
	s.CFG.RemoveDeadInsts()
	s.Func.MarkChanged()
}

func (v *visitor) tryPackingRecord(loop *cfg.Loop) bool {
	scope, err := v.source.NewConverter(loop).Convert(loop, nil)
	if err != nil || ifconvert.GetMaxLanes(loop) > 0 || v.ForcedVF != 0 {
		return false
	}
	record, fieldCount := findRecord(scope), len(scope.Body.Stores)
	if record == nil {
		return false
	}
	rateLoop := func() cost.Estimate {
		return v.newCostModel().RateLoop(v.findLoop(loop.Header)).Estimates[cost.Weighted]
	}
	scalarCycles, instructionCount, location := rateLoop().GetCycles(), ifconvert.CountInstructions(loop), v.getLocation(loop)
	baseline := v.previewDecision(loop)
	baselineCycles := baseline.scaleCycles(scalarCycles)
	if baseline.hasVectorPlan() && baseline.best.Packing != nil {
		baselineCycles *= minRecordGain // it keeps the fields together too, but needs checks and an epilogue
	}
	cycles, undo := min(scalarCycles, baselineCycles), v.takeCheckpoint()
	v.writeRecord(scope, record)
	packed := rateLoop()
	if packed.UnknownOperation != "" || packed.GetCycles()*minRecordGain > cycles || !v.f.ShouldTransform("loop", location) {
		undo()
		return false
	}
	v.markLoop(loop.Header, codegen.Done)
	speedup := scalarCycles / packed.GetCycles()
	v.f.Outcomes = append(v.f.Outcomes, pass.Outcome{Name: loop.Header.Name(), Speedup: speedup, InstructionCount: instructionCount})
	message := fmt.Sprintf("vectorized loop (packed record): VF %d; estimated speedup %.1f", fieldCount, speedup)
	v.f.Remark(remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: message, Loop: true, Width: fieldCount, Interleave: 1}, loop.Header, location)
	return true
}
