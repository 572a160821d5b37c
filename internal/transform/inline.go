package transform

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// InlineCall replaces call with the body of its callee, and reports whether it could. That body may hold only the intrinsics that
// isAllowed names, since others may depend on the stack frame. Its other calls are returned, and must be inlined too: a tail
// call promises that no argument points into its function's frame. The function needs Simplify afterwards.
//
//	b: before; %r = call @g(%x); after   =>   b: before ─▶ the blocks of @g ─▶ rest: %r = phi; after
func InlineCall(f *llfile.Func, g *cfg.Graph, call *ir.InstCall, isAllowed func(intrinsic string) bool) (innerCalls []*ir.InstCall, ok bool) {
	callee := f.ImportCallee(call)
	if callee == nil {
		return nil, false
	}
	for _, b := range callee.Blocks {
		if b.Insts = slices.DeleteFunc(b.Insts, func(inst ir.Instruction) bool { return isDebugIntrinsic(inst) || f.DeclaresAliasScope(inst) }); !canMoveBlock(f, b, isAllowed) {
			return nil, false
		}
	}
	if !slices.ContainsFunc(callee.Blocks, isReturning) {
		return nil, false
	}

	from, rest := g.BlockOf(call), ir.NewBlock("inlined.end")
	index := slices.Index(from.Insts, ir.Instruction(call))
	rest.Insts, rest.Term = slices.Clone(from.Insts[index+1:]), from.Term
	from.Insts, from.Term = from.Insts[:index:index], &ir.TermBr{Target: callee.Blocks[0]}
	for _, next := range cfg.Succs(rest) {
		cfg.RenamePred(next, from, rest)
	}

	result := &ir.InstPhi{Typ: call.Type()}
	for _, b := range callee.Blocks {
		b.SetName("inlined")
		for _, inst := range b.Insts {
			if named, ok := inst.(value.Named); ok {
				named.SetName("")
			}
			if inner, ok := inst.(*ir.InstCall); ok && llfile.IntrinsicName(inner) == "" {
				innerCalls = append(innerCalls, inner)
			}
		}
		if ret, ok := b.Term.(*ir.TermRet); ok {
			if b.Term = (&ir.TermBr{Target: rest}); ret.X != nil {
				result.Incs = append(result.Incs, ir.NewIncoming(ret.X, b))
			}
		}
	}
	replacements := map[value.Value]value.Value{}
	for i, arg := range llfile.Args(call) {
		replacements[callee.Params[i]] = arg
	}
	if len(result.Incs) > 0 {
		rest.Insts, replacements[call] = slices.Insert(rest.Insts, 0, ir.Instruction(result)), result
	}
	body := g.Body()
	body.Blocks = slices.Insert(body.Blocks, slices.Index(body.Blocks, from)+1, append(callee.Blocks, rest)...)
	g.Invalidate()
	g.ReplaceAll(replacements)
	f.MarkChanged()
	return innerCalls, true
}

func isReturning(b *ir.Block) bool {
	_, ok := b.Term.(*ir.TermRet)
	return ok
}

func isDebugIntrinsic(inst ir.Instruction) bool {
	call, ok := inst.(*ir.InstCall)
	return ok && strings.HasPrefix(llfile.IntrinsicName(call), "dbg.")
}

// canMoveBlock reports whether b means the same in another function.
func canMoveBlock(f *llfile.Func, b *ir.Block, isAllowed func(intrinsic string) bool) bool {
	switch b.Term.(type) {
	case *ir.TermBr, *ir.TermCondBr, *ir.TermSwitch, *ir.TermRet, *ir.TermUnreachable:
	default:
		return false
	}
	return !slices.ContainsFunc(b.Insts, func(inst ir.Instruction) bool {
		switch inst := inst.(type) {
		case *ir.InstAlloca:
			return true
		case *ir.InstCall:
			if name := llfile.IntrinsicName(inst); name != "" {
				return !isAllowed(name)
			}
			return f.Callee(inst) == nil || !f.Callee(inst).IsInlinable()
		}
		return false
	})
}
