package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/slp"
	"llopt/internal/vectorizer/vplan"
)

// writeBlock writes the checks and the packed code, and returns its results.
func writeBlock(b *irbuild.Builder, p *vplan.BlockPlan, original *ir.Block) values {
	preheader := NewPreheader(b)
	if cond := p.Legality.Condition; !cond.IsTrue() {
		b.BranchIfUnlikely(preheader.Evaluate(p.Scalar.Graph.Not(cond)), original, "vec.block")
	}
	preheader.Builder = b
	results, writeStores := p.Program.Write(slp.Context{Builder: b, Setup: b, Evaluate: preheader.Evaluate, Fallback: original})
	writeStores()
	return results
}

// WriteBlockTrial writes a block's plan for the cost model.
func WriteBlockTrial(f *llfile.Func, p *vplan.BlockPlan) Trial {
	fn, original := NewFunction(f.NewScratch(), &ir.Func{}), ir.NewBlock("scalar.block")
	b := &irbuild.Builder{Function: fn.out, Target: p.Target}
	b.Block = b.NewBlock("vec.check")
	for _, result := range writeBlock(b, p, original) { // the results must have a use
		b.Store(result, irbuild.Memory{Pointer: constant.NewNull(llfile.Ptr)}, nil)
	}
	fn.body.Blocks = append(slices.Clip(fn.out.Blocks), original)
	b.Block.Term, original.Term = &ir.TermRet{}, &ir.TermRet{}
	return fn.finishTrial()
}

// AddBlock writes a plan beside the code that it replaces. Plans that share a basic block must come last to first.
func (fn *Function) AddBlock(p *vplan.BlockPlan) {
	s, b := p.Scalar, &irbuild.Builder{Function: fn.out, Target: p.Target}
	fn.out.Blocks, fn.alwaysLive = nil, append(fn.alwaysLive, s.Locals...)
	b.Block = b.NewBlock("vec.check")
	original, exit := ir.NewBlock("scalar.block"), s.Exit
	switch last := len(s.Blocks) - 1; {
	case s.Loop != nil:
		latch := s.Loop.Latches[0].Term
		b.Source, original.Term = latch, &ir.TermBr{Target: s.Loop.Header}
		cfg.Retarget(s.From.Term, s.Loop.Header, b.Block)
		cfg.RenamePred(s.Loop.Header, s.From, original)
		fn.f.SetLoopProperties(latch, latch, listFinalProperties(Done)...)
		fn.after[s.From] = slices.Insert(fn.after[s.From], 0, original)
	case last == 0:
		first := slices.Index(s.From.Insts, s.Instructions[0])
		exit = fn.split(s.From, first+len(s.Instructions), "block.end")
		original = fn.split(s.From, first, "scalar.block")
	default:
		exit = fn.split(s.Blocks[last], s.LastCount, "block.end")
		original = fn.split(s.From, len(s.From.Insts)-s.FirstCount, "scalar.block")
	}
	if s.Loop == nil {
		b.Source, s.From.Term = s.Instructions[0], &ir.TermBr{Target: b.Block}
	}
	results := writeBlock(b, p, original)
	for i, binding := range s.Values {
		b.Set(fn.getRedefinition(binding.Value), results[i])
	}
	for i, binding := range s.Phis {
		phi := binding.Value.(*ir.InstPhi)
		phi.Incs = append(phi.Incs, &ir.Incoming{X: results[len(s.Values)+i], Pred: b.Block})
	}
	b.Jump(exit)
	fn.after[s.From] = slices.Concat(fn.out.Blocks, fn.after[s.From])
}

// split moves the instructions of b from this index on to a new block, to which b then jumps.
func (fn *Function) split(b *ir.Block, index int, name string) *ir.Block {
	rest := ir.NewBlock(name)
	rest.Insts, rest.Term = slices.Clone(b.Insts[index:]), b.Term
	b.Insts, b.Term = b.Insts[:index], &ir.TermBr{Target: rest}
	for _, next := range cfg.Succs(rest) {
		cfg.RenamePred(next, b, rest)
	}
	fn.after[b] = slices.Insert(fn.after[b], 0, rest)
	return rest
}
