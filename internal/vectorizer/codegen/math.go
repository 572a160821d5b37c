package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/transform"
	"llopt/internal/vecmath"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// applyToAllParts makes one call for the UF vectors. Its expansion then has one branch, loads each constant once,
// and interleaves chains that are too long for a core to overlap.
func (it *iteration) applyToAllParts(n *expr.Node, args []values) values {
	joined := it.b.Apply(n, irbuild.Generate(len(args), func(i int) irbuild.Value { return it.b.Concat(args[i]...) })...)
	return it.forEachPart(func(part int) irbuild.Value { return it.b.Slice(joined, part*it.vf.Min, it.vf.Min) })
}

// ExpandMathCalls replaces every call of the named functions that may be approximated with inline code: the vector
// calls that plans have written, and the scalar ones too, so that a result does not depend on which loop computes it.
func ExpandMathCalls(source *ifconvert.Function, target *irbuild.Subtarget, names []string) {
	f, g := source.Func, source.CFG
	e := &mathExpander{source: source, target: target, out: irbuild.NewFunction(f), results: map[value.Value]value.Value{}}
	functions := map[ir.Instruction]*vecmath.Function{}
	for _, b := range g.Body().Blocks {
		for _, inst := range b.Insts {
			// A call with no user only sets errno.
			if call, ok := inst.(*ir.InstCall); ok && len(g.Users(call)) > 0 {
				if function := source.FindApproximation(call); function != nil && slices.Contains(names, function.Name) {
					functions[call] = function
				}
			}
		}
	}
	var blocks []*ir.Block
	for _, b := range g.Body().Blocks {
		e.out.Blocks = nil
		e.expandBlock(b, functions)
		blocks = append(append(blocks, b), e.out.Blocks...)
	}
	for _, b := range blocks {
		b.Parent = g.Body()
	}
	g.Body().Blocks, blocks[0].Insts = blocks, slices.Concat(e.out.Allocas, blocks[0].Insts)
	g.Invalidate()
	g.ReplaceAll(e.results)
	transform.PromoteAllocas(f, g)
	// With this attribute llc would reassociate instructions that have no flags. The others keep theirs.
	if _, ok := f.Attr("unsafe-fp-math"); ok {
		f.SetAttr("unsafe-fp-math", "false")
	}
}

type mathExpander struct {
	source  *ifconvert.Function
	target  *irbuild.Subtarget
	out     *irbuild.Function
	results map[value.Value]value.Value
}

func (e *mathExpander) expandBlock(block *ir.Block, functions map[ir.Instruction]*vecmath.Function) {
	instructions, term := block.Insts, block.Term
	b := &irbuild.Builder{Function: e.out, Block: block}
	block.Insts = nil
	for _, inst := range instructions {
		if function := functions[inst]; function != nil {
			e.expandCall(b, inst.(*ir.InstCall), function)
		} else {
			b.Block.Insts = append(b.Block.Insts, inst)
		}
	}
	if b.Block.Term = term; b.Block != block {
		for _, next := range cfg.Succs(b.Block) {
			cfg.RenamePred(next, block, b.Block)
		}
	}
}

func (e *mathExpander) expandCall(b *irbuild.Builder, call *ir.InstCall, function *vecmath.Function) {
	t, vf := irbuild.GetElementAndVF(call)
	if b.Source, b.Target = call, e.target; !vf.IsScalable {
		b.Target = e.target.Fixed
	}
	args := llfile.Args(call)
	result := function.Write(b, args, func(cond irbuild.Value, header, exit *ir.Block) {
		b.Branch(cond, header, exit)
		e.source.Func.SetLoopProperties(b.Block.Term, b.Block.Term, listFinalProperties(Done)...)
		b.Block = exit
	})
	e.results[call] = result
	if !e.source.MaySetErrno(call, function) {
		return
	}
	g, sets, end := expr.NewGraph(), b.NewBlock("math.errno"), ir.NewBlock("math.next")
	fails := NewPreheader(b).Evaluate(function.MaySetErrno(g, g.LiveIn(t, args[0]), g.LiveIn(t, result)))
	b.BranchIfUnlikely(fails, sets, "math.valid")
	b.Jump(end)
	b.Block = sets
	b.CloneCall(call, args)
	b.Blocks = append(b.Blocks, end)
	b.Enter(end)
}
