package codegen

import (
	"maps"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/transform"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/split"
)

// Restructured marks the loops that were split, reordered or vectorized across rows, and their copies, so that none of that is done again.
// They may still be vectorized.
const Restructured = "llopt.restructured"

// Segment marks the loop over a segment. It is never left to LLVM's vectorizer, whose masked stores may be slower than the input's branches.
const Segment = "llopt.segment"

// Dispatch marks a loop that only runs its inner loops: the one around segments, or a nest's for its last rows.
// It is not vectorized and gets no remark.
const Dispatch = "llopt.dispatch"

const (
	// Each failed attempt to start a segment adds a penalty: the iterations that it covers, up to maxSplitPenalty.
	// The original loop takes over when the attempts since the last segment reach splitPenaltyLimit, as in a small ring.
	maxSplitPenalty   = 4
	splitPenaltyLimit = 8
)

// A splitWriter writes two copies of a loop, which run a given number of its iterations.
//
//	        ┌─────────────────────────────┐
//	entry ──┴▶ dispatch ──┬▶ segment ──┬──┴──▶ exit
//	              │       └▶ border ───┘
//	              └──▶ the original loop, for a short rest
type splitWriter struct {
	*split.Plan
	fn   *Function
	b    *irbuild.Builder
	loop *cfg.Loop

	state         map[*ir.InstPhi]irbuild.Variable
	done, penalty irbuild.Variable
	repeat        *ir.Block // the latch of the loop around the copies
	// liveOuts are the values of the loop that are used after it.
	liveOuts map[value.Value]bool
}

// AddSplit writes a plan before its loop, and returns the headers of the segments' loops, which are scalar code.
func (fn *Function) AddSplit(p *split.Plan, target *irbuild.Subtarget) (segmentHeaders []*ir.Block) {
	s := p.Scope
	b := &irbuild.Builder{Function: fn.out, Target: target, Source: s.Latch.Term}
	w := &splitWriter{Plan: p, fn: fn, b: b, loop: s.Loop, state: map[*ir.InstPhi]irbuild.Variable{}, repeat: ir.NewBlock("split.repeat"), liveOuts: map[value.Value]bool{}}
	w.findLiveOuts()
	b.Block = b.NewBlock("split.entry")
	entry, original, short := b.Block, ir.NewBlock("split.original"), ir.NewBlock("split.short")
	for _, phi := range cfg.Phis(w.loop.Header) {
		w.state[phi] = b.Declare("split.state", cfg.Incoming(phi, s.Preheader))
	}
	w.done, w.penalty = b.Declare("split.done", irbuild.Index(0)), b.Declare("split.penalty", irbuild.Index(0))
	invariants := NewPreheader(b)
	tripCount := invariants.Evaluate(p.TripCount)
	b.BranchIf(b.Not(b.ByConst(expr.ULt, b.ByConst(expr.Sub, tripCount, split.MinSegment), split.MaxTripCount-split.MinSegment)), original, "split.ph")

	dispatch := b.NewBlock("split.dispatch")
	b.Enter(dispatch)
	start := &Preheader{Builder: b, values: maps.Clone(invariants.values)}
	start.values[p.Done] = b.Get(w.done)
	for _, phi := range cfg.Phis(w.loop.Header) {
		if n := p.State[phi]; n != nil {
			start.values[n] = b.Freeze(b.Get(w.state[phi]))
		}
	}
	length := b.Declare("split.length", start.Evaluate(p.Length))
	atBorder := forkPreheader(start)
	b.BranchIf(isShortSegment(b, b.Get(length)), short, "split.segment")
	if p.HasPivot {
		w.limitToPivots(length, start)
		b.BranchIf(isShortSegment(b, b.Get(length)), short, "split.segment")
	}
	b.Set(w.penalty, irbuild.Index(0))
	segmentHeaders = w.writeSegments(b.Get(length), start)

	b.Blocks, b.Block = append(b.Blocks, short), short
	w.writeBorder(b.Get(length), atBorder, original)

	b.Blocks, b.Block = append(b.Blocks, w.repeat), w.repeat
	if b.Jump(dispatch); w.resumesOriginal() {
		b.Branch(isShortSegment(b, b.Sub(tripCount, b.Get(w.done))), original, dispatch)
	}
	fn.f.SetLoopProperties(w.repeat.Term, s.Latch.Term, llfile.LoopProperty{Name: "unroll.disable"}, newProperty(Restructured), newProperty(Dispatch))

	b.Blocks, b.Block = append(b.Blocks, original), original
	for _, phi := range cfg.Phis(w.loop.Header) {
		i := slices.IndexFunc(phi.Incs, func(inc *ir.Incoming) bool { return inc.Pred == s.Preheader })
		phi.Incs[i] = &ir.Incoming{X: b.Get(w.state[phi]), Pred: original}
	}
	b.Jump(w.loop.Header)
	cfg.Retarget(s.Preheader.Term, w.loop.Header, entry)
	MarkLoop(fn.f, w.loop, Restructured)
	fn.after[s.Preheader] = fn.out.Blocks
	return segmentHeaders
}

// forkPreheader returns a preheader for code that does not dominate what follows it.
func forkPreheader(p *Preheader) *Preheader {
	forked := *p
	forked.values = maps.Clone(p.values)
	return &forked
}

// resumesOriginal reports whether the original loop may take over from the copies. If not, it keeps its constant start, for short loops.
func (w *splitWriter) resumesOriginal() bool { return w.MayFail || !w.IsExact }

// limitToPivots ends the segment where a pivot changes.
func (w *splitWriter) limitToPivots(length irbuild.Variable, start *Preheader) {
	b := w.b
	keepsPivots := b.Declare("split.keeps", start.Evaluate(w.Graph.False()))
	if !w.MayLookAhead.IsFalse() {
		b.If(start.Evaluate(w.MayLookAhead), func() { b.Set(keepsPivots, forkPreheader(start).Evaluate(w.KeepsPivots)) })
	}
	b.If(b.Not(b.Get(keepsPivots)), func() { b.Set(length, forkPreheader(start).Evaluate(w.PivotLength)) })
}

// writeSegments writes a loop for each outcome of the unswitched condition, or the only one.
func (w *splitWriter) writeSegments(length irbuild.Value, start *Preheader) (headers []*ir.Block) {
	b, g := w.b, w.Graph
	write := func(assumed *expr.Node) {
		header, latch := w.writeCopy("segment", length, forkPreheader(start), g.Assuming(assumed))
		w.fn.f.SetLoopProperties(latch, latch, newProperty(Segment))
		headers = append(headers, header)
	}
	if w.Unswitched == nil {
		write(g.True())
		return headers
	}
	whenTrue := b.NewBlock("split.segment")
	b.BranchIf(start.Evaluate(w.Unswitched), whenTrue, "split.segment")
	write(g.Not(w.Unswitched))
	b.Block = whenTrue
	write(w.Unswitched)
	return headers
}

// writeBorder runs at least one iteration, and those of a segment of this length that is too short, as scalar code.
func (w *splitWriter) writeBorder(length irbuild.Value, start *Preheader, original *ir.Block) {
	b := w.b
	b.Set(w.penalty, b.Add(b.Get(w.penalty), b.ByConst(expr.UMin, b.ByConst(expr.UMax, length, 1), maxSplitPenalty)))
	remaining, hasFailed := start.Evaluate(w.Graph.Sub(w.TripCount, w.Done)), b.Not(b.ByConst(expr.ULt, b.Get(w.penalty), splitPenaltyLimit))
	count := b.Binary(expr.UMin, b.Binary(expr.UMax, length, start.Evaluate(w.BorderLength)), remaining)
	if w.resumesOriginal() {
		b.BranchIf(hasFailed, original, "split.border")
	} else {
		count = b.Select(b.Binary(expr.Or, hasFailed, isShortSegment(b, remaining)), remaining, count)
	}
	_, latch := w.writeCopy("border", count, nil, nil)
	w.fn.f.SetLoopProperties(latch, w.Scope.Latch.Term, listFinalProperties(Done)...)
}

// MarkLoop gives a loop a property.
func MarkLoop(f *llfile.Func, loop *cfg.Loop, property string) {
	latch := loop.Latches[0].Term
	f.SetLoopProperties(latch, latch, newProperty(property))
}

func isShortSegment(b *irbuild.Builder, length irbuild.Value) irbuild.Value {
	return b.ByConst(expr.ULt, length, split.MinSegment)
}

func (w *splitWriter) findLiveOuts() {
	for _, block := range w.loop.Blocks {
		for _, inst := range block.Insts {
			if v, ok := inst.(value.Value); ok && slices.ContainsFunc(w.Scope.GetUsingBlocks(v), func(user *ir.Block) bool { return !w.loop.Contains(user) }) {
				w.liveOuts[v] = true
			}
		}
	}
}

// writeCopy runs count iterations in a copy of the loop. With the invariants of a segment, which may be nil, the copy gets
// the plan's replacements, through mapped.
func (w *splitWriter) writeCopy(name string, count irbuild.Value, invariants *Preheader, mapped expr.Mapping) (header *ir.Block, latch ir.Terminator) {
	b, s := w.b, w.Scope
	preheader, after := b.Block, ir.NewBlock("split.after")
	c := transform.CloneLoop(w.fn.f, w.loop, name+".")
	header, latchBlock := c.GetBlock(w.loop.Header), c.GetBlock(s.Latch)
	for _, phi := range cfg.Phis(w.loop.Header) {
		incs := c.Get(phi).(*ir.InstPhi).Incs
		incs[slices.IndexFunc(incs, func(inc *ir.Incoming) bool { return inc.Pred == s.Preheader })] = &ir.Incoming{X: b.Get(w.state[phi]), Pred: preheader}
	}
	counters := map[*cfg.Loop]*ir.InstPhi{}
	next := w.addCounter(c, w.loop, counters)
	if invariants != nil {
		w.applyReplacements(c, &Preheader{Builder: new(*b), values: invariants.values}, mapped, counters)
	}
	for _, block := range w.loop.Blocks {
		for _, inst := range block.Insts {
			if v, ok := inst.(value.Value); ok && w.liveOuts[v] {
				c.GetBlock(block).Insts = append(c.GetBlock(block).Insts, w.fn.getRedefinition(v).Write(c.Get(v)))
			}
		}
	}
	c.AddExitEdges()
	b.Jump(header)
	b.Blocks = append(append(b.Blocks, c.Blocks...), after)

	// The latch's own test moves behind the loop, since only the last iteration can take that exit.
	after.Term, b.Block = latchBlock.Term, latchBlock
	b.Branch(b.Binary(expr.Eq, next, count), after, header)
	w.fn.f.SetLoopProperties(latchBlock.Term, s.Latch.Term, newProperty(Restructured))
	w.fn.f.CopyLoopMetadata(after.Term, &ir.TermBr{})
	cfg.Retarget(after.Term, header, w.repeat)
	for _, exit := range cfg.Succs(after) {
		cfg.RenamePred(exit, latchBlock, after)
	}
	b.Block = after
	for _, phi := range cfg.Phis(w.loop.Header) {
		b.Set(w.state[phi], c.Get(cfg.Incoming(phi, s.Latch)))
	}
	b.Set(w.done, b.Add(b.Get(w.done), count))
	return header, latchBlock.Term
}

// addCounter gives the copy of a loop a phi that counts its iterations, and returns its next value.
func (w *splitWriter) addCounter(c *transform.LoopCopy, loop *cfg.Loop, counters map[*cfg.Loop]*ir.InstPhi) irbuild.Value {
	header, latch := c.GetBlock(loop.Header), *w.b
	counter := &ir.InstPhi{Typ: irbuild.Index(0).Type()}
	latch.Block, counters[loop] = c.GetBlock(loop.Latches[0]), counter
	next := latch.ByConst(expr.Add, counter, 1)
	preheader := w.b.Block
	if loop != w.loop {
		preheader = c.GetBlock(w.Scope.GetScope(loop.Header).Preheader)
	}
	counter.Incs = []*ir.Incoming{{X: irbuild.Index(0), Pred: preheader}, {X: next, Pred: latch.Block}}
	header.Insts = slices.Insert(header.Insts, 0, ir.Instruction(counter))
	return next
}

// applyReplacements computes each replacement from the counters, at the top of its instruction's block.
func (w *splitWriter) applyReplacements(c *transform.LoopCopy, invariants *Preheader, mapped expr.Mapping, counters map[*cfg.Loop]*ir.InstPhi) {
	replaced := map[value.Value]value.Value{}
	for _, block := range w.loop.Blocks {
		top := *w.b
		top.Block = ir.NewBlock("")
		values := map[*expr.Node]irbuild.Value{}
		var evaluate func(n *expr.Node) irbuild.Value
		evaluate = func(n *expr.Node) irbuild.Value {
			switch {
			case n.IsInvariant():
				return invariants.Evaluate(n)
			case n.Op == expr.Iter:
				s := w.Scope.GetScope(block)
				for s.Depth() > n.Depth() {
					s = s.GetOuter()
				}
				if counters[s.Loop] == nil {
					w.addCounter(c, s.Loop, counters)
				}
				return counters[s.Loop]
			case values[n] == nil:
				values[n] = top.Apply(n, expr.MapAll(n.Args, evaluate)...)
			}
			return values[n]
		}
		for _, inst := range block.Insts {
			if n := w.Replacements[inst]; n != nil {
				replaced[inst.(value.Value)] = evaluate(mapped(n))
			}
		}
		copied := c.GetBlock(block)
		copied.Insts = slices.Insert(copied.Insts, len(cfg.Phis(copied)), top.Block.Insts...)
	}
	c.Replace(replaced)
}
