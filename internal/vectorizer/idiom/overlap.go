package idiom

import (
	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
)

// An extent holds all bytes that one access touches in the whole loop.
type extent struct {
	start, size *expr.Node // size is not 0
	src         ir.Instruction
	isStore     bool
}

// getExtent returns the extent of an access that advances by step bytes in each iteration.
func (m *matcher) getExtent(address *expr.Node, step int64, src ir.Instruction, isStore bool) extent {
	return extent{m.getFirstValue(address), m.Graph.ByConst(expr.Mul, m.TripCount, step), src, isStore}
}

// assumeDisjoint returns the loop with the preconditions that no store overlaps an extent of another group.
// Each location that canonicalization has moved out of the loop is one more group.
func (m *matcher) assumeDisjoint(groups ...[]extent) *canonicalize.Loop {
	g := m.Graph
	for _, promoted := range m.Promoted {
		groups = append(groups, []extent{{promoted.Address, g.Index(promoted.Phi.Type.Bytes()), promoted.Src, true}})
	}
	for _, load := range m.Hoisted {
		groups = append(groups, []extent{{load.Address(), g.Index(load.Type.Bytes()), load.Src, false}})
	}
	var earlier []extent
	var assumptions canonicalize.Assumptions
	for _, group := range groups {
		for _, a := range earlier {
			for _, b := range group {
				if (a.isStore || b.isStore) && !m.Alias.AreDisjoint(a.src, b.src, m.ScopesHold) {
					lastOffset := g.Plus(g.Add(g.Difference(b.start, a.start), b.size), -1)
					assumptions.Preconditions = append(assumptions.Preconditions, g.Not(g.ULt(lastOffset, g.Plus(g.Add(a.size, b.size), -1))))
				}
			}
		}
		earlier = append(earlier, group...)
	}
	return m.Assume(assumptions)
}
