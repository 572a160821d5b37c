package cost

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// countRegisters scans the blocks backward, as a linear-scan allocator would.
func (r *rater) countRegisters() (peak, invariants int) {
	isInvariantSeen, liveCount := map[value.Value]bool{}, 0
	use := func(v value.Value) {
		// llc folds a constant into its user if registers are short.
		if _, isConstant := v.(constant.Constant); isConstant || !types.IsVector(v.Type()) {
			return
		}
		switch info := r.values[v]; {
		case info == nil && !isInvariantSeen[v]:
			isInvariantSeen[v] = true
			invariants++ // nearly always a splat, of which all parts are one register
		case info != nil && !info.isLive:
			info.isLive = true
			liveCount += r.countValueRegisters(v)
		}
	}
	for _, inst := range r.blocks[0].Insts {
		if phi, ok := inst.(*ir.InstPhi); ok && r.loop != nil {
			for _, inc := range phi.Incs {
				if r.values[inc.X] != nil {
					use(inc.X)
				}
			}
		}
	}
	var slots []*value.Value
	for _, b := range slices.Backward(r.blocks) {
		for _, inst := range slices.Backward(b.Insts) {
			if v, ok := inst.(value.Value); ok && types.IsVector(v.Type()) && r.values[v].isLive {
				liveCount -= r.countValueRegisters(v)
			}
			if _, isPhi := inst.(*ir.InstPhi); !isPhi || b != r.blocks[0] {
				slots = llfile.AppendOperands(slots[:0], inst)
				for _, slot := range slots {
					use(*slot)
				}
			}
			peak = max(peak, liveCount)
		}
	}
	return peak, invariants
}

func (r *rater) countCarriedRegisters() (most int) {
	for i, b := range r.blocks {
		if i > 0 && r.getInnerLoop(b) == nil {
			continue
		}
		count := 0
		for _, phi := range cfg.Phis(b) {
			if types.IsVector(phi.Type()) {
				count += r.countValueRegisters(phi)
			}
		}
		most = max(most, count)
	}
	return most
}

func (r *rater) countValueRegisters(v value.Value) int {
	if t := r.getVectorType(v); !t.isMask || !r.Target.HasMaskRegisters {
		return int(r.countTypeRegisters(t))
	}
	return 0
}

// rateSpills reloads the invariants that find no register, and spills other values only after those.
func (r *rater) rateSpills(e Estimate) Usage {
	spilled := float64(max(e.LiveRegisters-r.Target.RegisterCount, 0))
	reloaded := float64(min(max(e.LiveRegisters+e.InvariantRegisters-r.Target.RegisterCount, 0), e.InvariantRegisters))
	return Usage{Loads: reloaded + 2*spilled, Stores: 2 * spilled}
}
