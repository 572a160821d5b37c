package transform

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// splitHeaderEdges splits the edges into a loop's header into those that enter and the back edges.
func splitHeaderEdges(g *cfg.Graph, loop *cfg.Loop) (entries, latches []*ir.Block) {
	for _, pred := range g.Preds(loop.Header) {
		if loop.Contains(pred) {
			latches = append(latches, pred)
		} else {
			entries = append(entries, pred)
		}
	}
	return entries, latches
}

// hasOwnEntry reports whether the loop has one entering edge, which comes from neither another loop nor an invoke.
func hasOwnEntry(g *cfg.Graph, loop *cfg.Loop, entries []*ir.Block) bool {
	return len(entries) == 1 && g.LoopOf(entries[0]) == loop.Parent && !returnsTo(entries[0], loop.Header)
}

// returnsTo reports whether b ends in an invoke whose normal destination is header. Unlike its unwind edge, that edge can be split.
func returnsTo(b, header *ir.Block) bool {
	invoke, ok := b.Term.(*ir.TermInvoke)
	return ok && invoke.NormalRetTarget == value.Value(header)
}

// IsSimplified reports whether SimplifyLoops has nothing to do for the loop.
func IsSimplified(g *cfg.Graph, loop *cfg.Loop) bool {
	entries, latches := splitHeaderEdges(g, loop)
	return len(latches) == 1 && hasOwnEntry(g, loop, entries)
}

// SimplifyLoops gives each loop one entering edge, and one latch if needsOneLatch says so.
func SimplifyLoops(f *llfile.Func, g *cfg.Graph, needsOneLatch func(*cfg.Loop) bool) {
	before := map[*ir.Block][]*ir.Block{}
	var edits []func()
	for _, loop := range g.Loops() {
		entries, latches := splitHeaderEdges(g, loop)
		add := func(preds []*ir.Block, name string) {
			if len(preds) > 0 && areRedirectable(preds, loop.Header) {
				edits = append(edits, func() { before[loop.Header] = append(before[loop.Header], mergeEdges(f, preds, loop.Header, name)) })
			}
		}
		if len(latches) > 1 && needsOneLatch(loop) {
			add(latches, "latch")
		}
		if !hasOwnEntry(g, loop, entries) {
			add(entries, "preheader")
		}
	}
	for _, edit := range edits {
		edit()
	}
	var blocks []*ir.Block
	for _, b := range g.Body().Blocks {
		blocks = append(append(blocks, before[b]...), b)
	}
	g.Body().Blocks = blocks
	g.Invalidate()
}

func areRedirectable(preds []*ir.Block, header *ir.Block) bool {
	return !slices.ContainsFunc(preds, func(b *ir.Block) bool { return !cfg.IsRedirectable(b) && !returnsTo(b, header) })
}

// mergeEdges returns a new block through which the edges from preds reach the header.
func mergeEdges(f *llfile.Func, preds []*ir.Block, header *ir.Block, name string) *ir.Block {
	b := &ir.Block{Parent: header.Parent, Term: &ir.TermBr{Target: header}}
	b.SetName(name)
	for _, phi := range cfg.Phis(header) {
		merged, rest := &ir.InstPhi{Typ: phi.Type()}, []*ir.Incoming{}
		for _, inc := range phi.Incs {
			if slices.Contains(preds, inc.Pred.(*ir.Block)) {
				merged.Incs = append(merged.Incs, inc)
			} else {
				rest = append(rest, inc)
			}
		}
		x := merged.Incs[0].X
		if slices.ContainsFunc(merged.Incs, func(inc *ir.Incoming) bool { return inc.X != x }) {
			b.Insts, x = append(b.Insts, merged), merged
		}
		phi.Incs = slices.Concat(rest, []*ir.Incoming{{X: x, Pred: b}})
	}
	for _, pred := range preds {
		if cfg.Retarget(pred.Term, header, b); name == "latch" && f.HasMetadata(pred.Term, "llvm.loop") {
			f.SetLoopProperties(b.Term, pred.Term)
		}
	}
	return b
}

// IsSeparatedLoop reports whether a loop and its only child are one loop with two back
// edges, which LLVM's LoopSimplify has made a nest. Rust's filter gives this:
//
//	outer: p = phi(first, next); br inner
//	inner: q = phi(p, next); ...; br keep, body, inner
//	body:  ...; br outer
func IsSeparatedLoop(g *cfg.Graph, outer *cfg.Loop) bool {
	header := outer.Header
	if len(outer.Children) != 1 || len(cfg.Phis(header)) != len(header.Insts) {
		return false
	}
	inner := outer.Children[0]
	entries, _ := splitHeaderEdges(g, inner)
	if len(inner.Children) > 0 || len(entries) != 1 || len(cfg.Succs(header)) != 1 || entries[0] != header {
		return false
	}
	return areRedirectable(g.Preds(header), header) && !slices.ContainsFunc(cfg.Phis(inner.Header), func(phi *ir.InstPhi) bool {
		first := cfg.Incoming(phi, header)
		return g.BlockOf(first) != header || len(g.Users(first)) != 1
	})
}

// MergeSeparatedLoops sends each inner loop's back edges to the outer header, whose phis then serve both.
func MergeSeparatedLoops(g *cfg.Graph, outerLoops []*cfg.Loop) {
	merged := map[value.Value]value.Value{}
	for _, outer := range outerLoops {
		header, inner := outer.Header, outer.Children[0].Header
		innerPhiOf := map[value.Value]*ir.InstPhi{}
		for _, phi := range cfg.Phis(inner) {
			merged[phi], innerPhiOf[cfg.Incoming(phi, header)] = cfg.Incoming(phi, header), phi
		}
		_, latches := splitHeaderEdges(g, outer.Children[0])
		for _, latch := range latches {
			for _, phi := range cfg.Phis(header) {
				inc := &ir.Incoming{X: phi, Pred: latch}
				if innerPhiOf[phi] != nil {
					inc.X = cfg.Incoming(innerPhiOf[phi], latch)
				}
				phi.Incs = append(phi.Incs, inc)
			}
			cfg.Retarget(latch.Term, inner, header)
		}
	}
	if len(merged) > 0 {
		g.Invalidate()
		g.ReplaceAll(merged)
		g.RemoveInsts(func(inst ir.Instruction) bool {
			phi, ok := inst.(*ir.InstPhi)
			return ok && merged[phi] != nil
		})
	}
}
