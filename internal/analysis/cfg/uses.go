package cfg

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// Use is one operand of an instruction or terminator.
type Use struct {
	User  value.User
	Block *ir.Block    // holds User; for a phi this is not the incoming block
	Slot  *value.Value // assign to it to replace the operand
}

type (
	definitions map[value.Value]*ir.Block
	useLists    map[value.Value][]Use
)

// BlockOf returns the block that defines v, or nil for arguments and constants.
func (g *Graph) BlockOf(v value.Value) *ir.Block {
	if g.defs == nil {
		g.defs = make(definitions, g.size())
		for _, b := range g.body.Blocks {
			for user := range Instructions(b) {
				if def, ok := user.(value.Value); ok {
					g.defs[def] = b
				}
			}
		}
	}
	return g.defs[v]
}

// Users returns the uses of an instruction or argument, in source order.
// Uses of constants and globals are not recorded.
func (g *Graph) Users(v value.Value) []Use {
	if g.uses == nil {
		g.uses = make(useLists, g.size())
		var slots []*value.Value
		for _, b := range g.body.Blocks {
			for user := range Instructions(b) {
				slots = llfile.AppendOperands(slots[:0], user)
				for _, slot := range slots {
					if !isConstant(*slot) {
						g.uses[*slot] = append(g.uses[*slot], Use{User: user, Block: b, Slot: slot})
					}
				}
			}
		}
	}
	return g.uses[v]
}

// size counts the instructions.
func (g *Graph) size() int {
	n := 0
	for _, b := range g.body.Blocks {
		n += len(b.Insts)
	}
	return n
}

func isConstant(v value.Value) bool {
	_, ok := v.(constant.Constant)
	return ok
}
