package ifconvert

import (
	"maps"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// FindJoinedBlocks returns first and the blocks after it, as far as all their branches join again. Only
// the last has a barrier that is no phi, and only the first is entered from elsewhere. A block that every path
// passes may loop to itself, if mayUnroll says so.
func (f *Function) FindJoinedBlocks(first *ir.Block, mayUnroll func(*ir.Block) bool) []*ir.Block {
	blocks, joinedCount := []*ir.Block{first}, 1
	var frontier []*ir.Block
	for b := first; len(blocks) < maxBlocks; blocks = append(blocks, b) {
		switch b.Term.(type) {
		case *ir.TermBr, *ir.TermCondBr:
		default:
			return blocks[:joinedCount]
		}
		for _, next := range cfg.Succs(b) {
			if !slices.Contains(frontier, next) && (next != b || b == first) {
				frontier = append(frontier, next)
			}
		}
		if len(frontier) == 0 {
			break
		}
		slices.SortFunc(frontier, func(x, y *ir.Block) int { return f.CFG.Order(x) - f.CFG.Order(y) })
		hasBarrier := b != first && slices.ContainsFunc(b.Insts[len(cfg.Phis(b)):], f.IsBarrier)
		b, frontier = frontier[0], frontier[1:]
		isLoop := slices.Contains(cfg.Succs(b), b)
		if hasBarrier || slices.Contains(blocks, b) || isLoop && (len(frontier) > 0 || len(f.CFG.Preds(b)) != 2 || !mayUnroll(b)) ||
			slices.ContainsFunc(f.CFG.Preds(b), func(pred *ir.Block) bool { return pred != b && !slices.Contains(blocks, pred) }) {
			break
		}
		if len(frontier) == 0 && !isLoop {
			joinedCount = len(blocks) + 1
		}
	}
	return blocks[:joinedCount]
}

// ConvertBranches converts what FindJoinedBlocks has found, from the instructions that end the first block to the first barrier of the last.
func (f *Function) ConvertBranches(blocks []*ir.Block, instructions []ir.Instruction) (*Block, error) {
	first, last := blocks[0], blocks[len(blocks)-1]
	s := f.newBlockScope(f.CFG.LoopOf(first), cfg.NewRegion(blocks))
	block := s.memory.Block
	block.From, block.Blocks, s.end = first, blocks, last
	for _, b := range blocks {
		if b != first {
			instructions = b.Insts
		}
		if phiCount := len(cfg.Phis(b)); b == last {
			if count := slices.IndexFunc(instructions[phiCount:], f.IsBarrier); count >= 0 {
				instructions = instructions[:phiCount+count]
			}
			block.LastCount = len(instructions)
		}
		if err := s.convertCondition(b); err != nil {
			return nil, err
		}
		convert := s.convertInstructions
		if slices.Contains(cfg.Succs(b), b) {
			convert = s.convertSelfLoop
		}
		if err := convert(b, instructions); err != nil {
			return nil, err
		}
		if block.Instructions = append(block.Instructions, instructions...); b == first {
			block.FirstCount = len(instructions)
		}
	}
	if len(block.Instructions) > maxBlockInstructions {
		return nil, remark.Reject("TooLarge", "it has more than %d instructions", maxBlockInstructions)
	}
	err := s.finishInstructions()
	if err == nil {
		s.memory.dropLocalStores()
	}
	return block, err
}

func (s *LoopScope) convertInstructions(b *ir.Block, instructions []ir.Instruction) error {
	predicate := s.getPredicate(b, s.Loop.Header)
	for _, inst := range instructions {
		s.Graph.Source = inst
		if err := s.convertInstruction(b, inst, predicate); err != nil {
			return err
		}
	}
	return nil
}

// convertSelfLoop converts every iteration of a block that branches to itself.
func (s *LoopScope) convertSelfLoop(b *ir.Block, instructions []ir.Instruction) error {
	branch, ok := b.Term.(*ir.TermCondBr)
	from := s.preds(b)[0]
	for count := 1; ok && count <= min(maxUnrolledIterations, maxBlockInstructions/4/max(len(instructions), 1)); count, from = count+1, b {
		values, extended, err := s.bindPhis(b, from)
		if err != nil {
			return err
		}
		maps.Copy(s.values, values)
		s.extended = extended
		if err := s.convertInstructions(b, instructions[len(cfg.Phis(b)):]); err != nil {
			return err
		}
		cond := s.Value(branch.Cond)
		if ok = cond.Op == expr.Const; ok && cond.IsTrue() != (branch.TargetTrue == b) {
			s.memory.TripCounts[b] = float64(count)
			return nil
		}
	}
	return errUnknownTripCount
}
