package ifconvert

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
)

// minFloatAlternations is that of four stores, which fill a register.
const minFloatAlternations = 3

// AlternatesFloatAccesses reports whether most float stores are followed by a float load before the next one.
// LLVM packs the floats of a block itself, but not if such a load may overlap the store.
func AlternatesFloatAccesses(instructions []ir.Instruction) bool {
	storeCount, alternationCount, isAfterStore := 0, 0, false
	for _, inst := range instructions {
		switch inst := inst.(type) {
		case *ir.InstStore:
			if types.IsFloat(inst.Src.Type()) {
				storeCount, isAfterStore = storeCount+1, true
			}
		case *ir.InstLoad:
			if isAfterStore && types.IsFloat(inst.Type()) {
				alternationCount, isAfterStore = alternationCount+1, false
			}
		}
	}
	return alternationCount >= minFloatAlternations && 2*alternationCount > storeCount
}
