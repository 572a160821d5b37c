package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// maxBackwardScan is how many instructions before a loop are searched for accesses.
const maxBackwardScan = 48

// Location is memory that holds a value of some type.
type Location struct {
	Address *expr.Node
	Type    expr.Type
}

// FindDereferenceable returns what the program has accessed on its one path to the end of b, since
// the last call that could have freed it.
func (conv *Converter) FindDereferenceable(b *ir.Block) (locations []Location) {
	for budget := maxBackwardScan; ; b = conv.CFG.Preds(b)[0] {
		for _, inst := range slices.Backward(b.Insts) {
			if budget--; budget < 0 {
				return locations
			}
			switch inst := inst.(type) {
			case *ir.InstLoad:
				if t, ok := expr.TypeOf(inst.ElemType); ok && checkAccess(inst.ElemType, inst.Src, inst.Volatile || inst.Atomic) == nil {
					locations = append(locations, Location{conv.Value(inst.Src), t})
					continue
				}
			case *ir.InstStore:
				if t, ok := expr.TypeOf(inst.Src.Type()); ok && checkAccess(inst.Src.Type(), inst.Dst, inst.Volatile || inst.Atomic) == nil {
					locations = append(locations, Location{conv.Value(inst.Dst), t})
					continue
				}
			}
			if conv.Func.Effects(inst) != (llfile.Effects{}) && !conv.IsIgnorable(inst) {
				return locations
			}
		}
		if preds := conv.CFG.Preds(b); len(preds) != 1 || !cfg.IsRedirectable(preds[0]) || conv.CFG.LoopOf(preds[0]) != conv.CFG.LoopOf(b) || len(cfg.Phis(b)) > 0 {
			return locations
		}
	}
}
