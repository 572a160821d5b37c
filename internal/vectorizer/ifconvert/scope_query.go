package ifconvert

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/vectorizer/expr"
)

// GetScope returns the scope of the innermost loop that holds b, which is in this loop. It is nil if b was not converted.
func (s *LoopScope) GetScope(b *ir.Block) *LoopScope {
	if s.skipped[b] {
		return nil
	}
	if inner := s.findInnerLoop(b); inner != nil {
		return inner.GetScope(b)
	}
	return s
}

// Depth is 0 for the loop to vectorize, and 1 more for each loop within.
func (s *LoopScope) Depth() int { return s.depth }

// GetOuter returns the scope of the loop around an inner loop.
func (s *LoopScope) GetOuter() *LoopScope { return s.outer }

// GetLastIteration returns the number of an inner loop's last iteration, or nil if that is unknown.
func (s *LoopScope) GetLastIteration() *expr.Node { return s.last }

// GetNode returns the node of an instruction of this very loop, or nil if it has none.
func (s *LoopScope) GetNode(inst ir.Instruction) *expr.Node {
	v, _ := inst.(value.Value)
	return s.values[v]
}
