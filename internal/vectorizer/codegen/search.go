package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/transform"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

// skipEmptySearch goes to the original loop if that would leave from its header in the first iteration, as a parser's loop over
// white space mostly does. The test is a copy of the header, so it can precede the checks and the setup of the prologue.
func (w *planWriter) skipEmptySearch() {
	f, b, loop := w.fn.f, w.b, w.Scalar.Loop
	header := loop.Header
	hasSideEffects := func(inst ir.Instruction) bool { return cfg.HasSideEffects(f, inst) && !f.DeclaresAliasScope(inst) }
	isLoad := func(inst ir.Instruction) bool { _, ok := inst.(*ir.InstLoad); return ok }
	if w.ScalarPrologue == 0 || !w.Scalar.OnEdge || cfg.Succs(w.original)[0] != header || len(slices.DeleteFunc(cfg.Succs(header), loop.Contains)) == 0 ||
		slices.ContainsFunc(header.Insts, hasSideEffects) || !slices.ContainsFunc(header.Insts, isLoad) {
		return
	}
	next := b.NewBlock("vec.check")
	first := transform.CloneLoop(f, &cfg.Loop{Header: header, Blocks: []*ir.Block{header}}, "first.")
	initial, copied := map[value.Value]value.Value{}, first.GetBlock(header)
	for _, phi := range cfg.Phis(header) {
		initial[phi] = cfg.Incoming(phi, w.original)
	}
	first.Replace(initial)
	for _, target := range cfg.Succs(copied) {
		if target == copied || loop.Contains(target) {
			cfg.Retarget(copied.Term, target, next)
		} else {
			cfg.Retarget(copied.Term, target, w.original)
		}
	}
	// Both ways on compute the same, so no result depends on the alias scopes of the copy.
	b.Block.Insts, b.Block.Term = slices.DeleteFunc(copied.Insts[len(initial):], f.DeclaresAliasScope), copied.Term
	b.Block, w.preheader.Builder.Block = next, next
}

// writeSearch runs a loop with speculative loads.
func (w *planWriter) writeSearch(count irbuild.Value) {
	b := w.b
	page, end := ir.NewBlock("vec.page"), ir.NewBlock("vec.end")
	stopsShort := w.StopsShort(w.Boundary)
	if b.Blocks = append(b.Blocks, page); stopsShort {
		b.Enter(page)
	}
	if w.ScalarPrologue > 0 || w.HasKind(vplan.AlignmentPeel) {
		w.writePrologue(count)
		b.BranchIf(b.Binary(expr.Eq, b.Get(w.index), count), end, "vec.pages")
	}
	if w.ChecksFloatTraps() && w.checksTrapsAfterPrologue() {
		b.BranchIfUnlikely(b.TrapsFloatExceptions(), w.resume, "vec.untrapped")
	}
	if !stopsShort {
		b.Enter(page)
	}
	limit, mapped := count, count
	if w.Boundary == legality.PageBoundary {
		mapped = w.getMappedLimit()
		limit = b.Binary(expr.UMin, count, mapped)
	}
	if w.writeLoops(limit, mapped); w.Boundary == legality.VectorBoundary {
		b.Enter(end)
	} else {
		w.writeLatch(b, b.Binary(expr.ULt, b.Get(w.index), count), page, end, Done)
	}
	b.Blocks = append(b.Blocks, end)
}

// writePrologue runs the first iterations in scalar code.
func (w *planWriter) writePrologue(count irbuild.Value) {
	b := w.b
	start, isAligning := b.Get(w.index), w.HasKind(vplan.AlignmentPeel)
	if isAligning { // ScalarPrologue is a multiple of the VF, so the peel's iterations may come first
		start = w.getAlignedEnd(w.Loops[0].VF)
	}
	limit := b.ByConst(expr.Add, start, int64(w.ScalarPrologue))
	if w.PrologueReserve == 0 {
		limit = b.Binary(expr.UMin, count, limit)
	} else {
		limit = b.Select(b.Binary(expr.ULt, count, b.ByConst(expr.Add, limit, int64(w.PrologueReserve))), count, limit)
	}
	if w.PrologueUnroll <= 1 {
		w.writeScalarLoopUpTo(limit)
		return
	}
	w.writeUnrolledScalarLoop(limit)
	b.If(b.Binary(expr.ULt, b.Get(w.index), limit), func() { w.writeScalarLoopUpTo(limit) })
}

// getMappedLimit returns the first iteration in which a load may leave the page that the program touches now.
func (w *planWriter) getMappedLimit() irbuild.Value {
	it := w.newNextIteration()
	it.writeExitTests(w.Scalar.Exits[:w.Legality.LeadingExitCount])
	count := irbuild.Index(expr.MaxIterations)
	for i, p := range w.Legality.SpeculativeLoads {
		if own := it.countIterationsInBlock(p, irbuild.PageBytes); i == 0 {
			count = own
		} else {
			count = w.b.Binary(expr.UMin, count, own)
		}
	}
	return w.b.Add(it.first, count)
}

// getAlignedEnd returns the iteration after the last that reads the aligned vector which the next one reads.
func (w *planWriter) getAlignedEnd(vf irbuild.VF) irbuild.Value {
	it, load := w.newNextIteration(), w.Legality.SpeculativeLoads[0]
	return w.b.Add(it.first, it.countIterationsInBlock(load, int64(vf.Min)*load.Load.Type.Bytes()))
}

// countIterationsInBlock returns for how many iterations, from this one on, a load stays
// within the aligned block of blockBytes that its unconditional load reads now.
func (it *iteration) countIterationsInBlock(p legality.SpeculativeLoad, blockBytes int64) irbuild.Value {
	b := it.b
	step, _ := it.Graph.ConstStep(p.Unconditional.Address(), 0)
	edge := b.Cast(expr.PtrToInt, it.Scalar(p.Unconditional.Address()), expr.I64)
	if step > 0 {
		edge = b.Not(b.ByConst(expr.Add, edge, p.Unconditional.Type.Bytes()-1))
	}
	step = max(step, -step)
	bytes := b.ByConst(expr.Add, b.ByConst(expr.And, edge, blockBytes-1), step)
	if p.Lead > 0 {
		bytes = b.Call("usub.sat", expr.I64, bytes, irbuild.Index(p.Lead))
	}
	return b.ByConst(expr.UDiv, bytes, step)
}
