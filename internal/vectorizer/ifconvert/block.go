package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// Limits on a block. They keep the work on it bounded.
const (
	maxUnrolledIterations = 64
	maxBlockInstructions  = 6000
)

// A Block is straight-line code as a graph: some instructions of a basic block, branches that join again, or all iterations of a loop with a constant trip count.
//
// Its loads take from its stores what those have written at the same address. Addresses
// whose distance is no constant are assumed to differ, which Accesses lets legality check.
type Block struct {
	Graph *expr.Graph
	// Stores share no byte, under that assumption.
	Stores   []Store
	Accesses []Access // in program order
	// Values are used by later code, and Phis are those of Exit.
	Values, Phis []Binding
	Locals       []*ir.InstAlloca // as in a Region

	// From is the first of the Blocks that hold the Instructions, or enters the Loop.
	From         *ir.Block
	Blocks       []*ir.Block
	Instructions []ir.Instruction
	// If there are several Blocks, the Instructions are the last FirstCount of the first, the first LastCount of the last, and all between.
	FirstCount, LastCount int
	TripCounts            map[*ir.Block]float64 // of those Blocks that loop to themselves
	Loop                  *cfg.Loop
	Exit                  *ir.Block
	TripCount             int
}

// GetResults returns the nodes of Values, and then those of Phis.
func (b *Block) GetResults() (nodes []*expr.Node) {
	for _, binding := range slices.Concat(b.Values, b.Phis) {
		nodes = append(nodes, binding.Node)
	}
	return nodes
}

// Map replaces every node of the stores and the bindings.
func (b *Block) Map(mapped expr.Mapping) {
	(&Body{Stores: b.Stores}).Map(mapped)
	for _, bindings := range [][]Binding{b.Values, b.Phis} {
		for i := range bindings {
			bindings[i].Node = mapped(bindings[i].Node)
		}
	}
}

func (f *Function) newBlockScope(parent, loop *cfg.Loop) *LoopScope {
	conv := f.NewConverter(&cfg.Loop{Parent: parent})
	conv.memory = &blockMemory{Converter: conv, Block: &Block{Graph: conv.Graph, TripCounts: map[*ir.Block]float64{}}, writers: map[location]int{}}
	return conv.newLoopScope(loop, nil)
}

// ConvertInstructions converts as many of the instructions of b as it can, and returns their number.
func (f *Function) ConvertInstructions(b *ir.Block, instructions []ir.Instruction) (*Block, int, error) {
	s, count := f.newBlockScope(f.CFG.LoopOf(b), nil), 0
	for _, inst := range instructions[:min(len(instructions), maxBlockInstructions)] {
		if s.Graph.Source = inst; f.IsBarrier(inst) || s.convertInstruction(b, inst, s.Graph.True()) != nil {
			break
		}
		count++
	}
	block := s.memory.Block
	block.From, block.Blocks, block.Instructions = b, []*ir.Block{b}, slices.Clone(instructions[:count])
	return block, count, s.finishInstructions()
}

// finishInstructions binds the values that other code uses.
func (s *LoopScope) finishInstructions() error {
	block, members := s.memory.Block, map[value.User]bool{}
	for _, inst := range block.Instructions {
		members[inst] = true
	}
	for _, b := range block.Blocks[:len(block.Blocks)-1] {
		members[b.Term] = true
	}
	for _, inst := range block.Instructions {
		if v, ok := inst.(value.Value); ok && slices.ContainsFunc(s.CFG.Users(v), func(use cfg.Use) bool { return !members[use.User] }) {
			if s.values[v] == nil {
				return rejectType(v.Type())
			}
			block.Values = append(block.Values, Binding{v, s.values[v]})
		}
	}
	return s.finishBlock()
}

// IsBarrier reports whether inst must stay outside of any Block.
func (f *Function) IsBarrier(inst ir.Instruction) bool {
	switch inst := inst.(type) {
	case *ir.InstPhi, *ir.InstAlloca, *ir.InstLandingPad:
		return true
	case *ir.InstCall:
		name := llfile.IntrinsicName(inst)
		return name == "" || name == "prefetch" || f.Func.DeclaresAliasScope(inst)
	}
	return false
}

var errUnknownTripCount = remark.Reject("TooLarge", "its trip count is no constant up to %d", maxUnrolledIterations)

// ConvertIterations converts every iteration of an innermost loop.
func (f *Function) ConvertIterations(loop *cfg.Loop) (*Block, error) {
	s := f.newBlockScope(loop.Parent, loop)
	if err := s.checkCanonicalForm(); err != nil {
		return nil, err
	}
	block, from := s.memory.Block, s.Preheader
	block.From, block.Loop, block.Exit = s.Preheader, loop, s.GetLatchExit()
	for isLast := false; !isLast; from = s.Latch {
		if block.TripCount++; block.Exit == nil || block.TripCount > min(maxUnrolledIterations, maxBlockInstructions/CountInstructions(loop)) {
			return nil, errUnknownTripCount
		}
		if err := s.convertIteration(from); err != nil {
			return nil, err
		}
		for _, e := range s.Body.Exits {
			if isLast = isLast || e.IsAtLatch && e.Cond.IsTrue(); !e.Cond.IsFalse() && (!e.IsAtLatch || !e.Cond.IsTrue()) {
				return nil, errUnknownTripCount
			}
		}
	}
	exit := s.newRegionExit(block.Exit, func(v value.Value) *expr.Node {
		if !IsConvertible(v) {
			return nil
		}
		return s.Value(v)
	})
	if exit == nil {
		return nil, remark.Reject("UnsupportedType", "a value that is used after it has no vector form")
	}
	block.Values, block.Phis = exit.Values, exit.Phis
	return block, s.finishBlock()
}

// bindPhis returns the values of b's phis when it is entered from a block, and their sign extensions.
func (s *LoopScope) bindPhis(b, from *ir.Block) (map[value.Value]*expr.Node, map[extension]*expr.Node, error) {
	values, extended := map[value.Value]*expr.Node{}, map[extension]*expr.Node{}
	for _, phi := range cfg.Phis(b) {
		if !IsConvertible(phi) {
			return nil, nil, rejectType(phi.Type())
		}
		incoming := cfg.Incoming(phi, from)
		if values[phi] = s.Value(incoming); values[phi].Type == expr.I32 && values[phi].IsInvariant() {
			extended[extension{expr.SExt, phi, expr.I64}] = s.extend(expr.SExt, incoming, expr.I64)
		}
	}
	return values, extended, nil
}

// convertIteration converts the iteration that is entered from this block.
func (s *LoopScope) convertIteration(from *ir.Block) error {
	values, extended, err := s.bindPhis(s.Loop.Header, from)
	if err != nil {
		return err
	}
	s.values, s.extended, s.conditions, s.Body.Exits = values, extended, map[*ir.Block]*expr.Node{}, nil
	for _, b := range s.Loop.Blocks {
		if err := s.convertBlock(b); err != nil {
			return err
		}
	}
	return nil
}

func (s *LoopScope) finishBlock() error {
	m := s.memory
	m.addStores(s.Body.Stores)
	m.Locals = s.locals
	if m.unpredicateLoads(); slices.ContainsFunc(m.Accesses, Access.IsPredicated) {
		m.Map(newConditionNormalizer(m.Block.Graph))
	}
	switch {
	case m.failure != nil:
		return m.failure
	case s.speculatesFloats:
		return remark.Reject("NoVectorForm", "it computes with floats under a condition")
	case len(expr.Find(expr.Call, append(s.Body.Roots(), m.GetResults()...)...)) > 0:
		return remark.Reject("Call", "it holds a call")
	}
	return nil
}
