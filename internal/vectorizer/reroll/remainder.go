package reroll

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// LLVM unrolls a loop into a copy that does several iterations at a time and a
// remainder, which runs after that copy or before it:
//
//	head ──▶ unrolled ──▶ remainder ──▶ join
//	  └────────────────────▲    └ or straight to join
//
// Nothing in the IR says that the two belong together, so this file proves it.
// It follows every path from head to join, checks that each loop on it goes on
// where the last one stopped, and that the unrolled body is the remainder's
// body several times over. The region then counts what the path taken would.

// Limits on the search; LLVM's own shapes stay well below them.
const (
	maxUnrolledPathBlocks = 12 // blocks on one path
	maxUnrolledPaths      = 12
	maxUnrollFactor       = 64
)

// countedLoop is the unrolled loop or the remainder.
type countedLoop struct {
	*ifconvert.LoopScope
	count   *expr.Node // of its own iterations
	exactIf *expr.Node // nil, or what that count needs
	factor  int
}

// unrolledPath is one path from head to join.
type unrolledPath struct {
	pathState
	cond          *expr.Node
	done          *expr.Node   // iterations so far
	state         []*expr.Node // the carried values so far; nil before the first loop
	visits        []loopVisit
	preconditions []*expr.Node
	outputs       []*expr.Node // for the join's phis
}

type loopVisit struct {
	*countedLoop
	body *ifconvert.Body // with the path's values
	done *expr.Node      // iterations before it
}

type unrollProof struct {
	*reroller
	remainder, unrolled *countedLoop
	join                *ir.Block
	paths               []*unrolledPath
}

// rerollWithRemainder returns the region of which s is the remainder loop, or nil.
func (l *reroller) rerollWithRemainder(s *ifconvert.LoopScope) *ifconvert.Region {
	single := asCountedLoop(s)
	if single == nil {
		return nil
	}
	for _, other := range l.findNeighbors(s) {
		ratio := float64(ifconvert.CountInstructions(other)) / float64(ifconvert.CountInstructions(s.Loop))
		if ratio <= 1 || len(other.Latches) != 1 || !mayBeUnrolledCopy(other, s.Loop) {
			continue
		}
		big, err := l.Convert(other, nil)
		if l.Graph.Source = nil; err != nil || len(big.Body.Carried) != len(s.Body.Carried) {
			continue
		}
		unrolled := asCountedLoop(big)
		if unrolled == nil {
			continue
		}
		if unrolled.factor = guessUnrollFactor(s, big); unrolled.factor < 2 {
			continue
		}
		if r := (&unrollProof{reroller: l, remainder: single, unrolled: unrolled}).prove(); r != nil {
			return r
		}
	}
	return nil
}

// mayBeUnrolledCopy spares most neighbours from being if-converted: copies of a body have a multiple of its stores.
func mayBeUnrolledCopy(big, small *cfg.Loop) bool {
	many, few := big.CountStores(), small.CountStores()
	return many == 0 && few == 0 || few > 0 && many > few && many%few == 0
}

// asCountedLoop returns the loop with its count, if it has one exit and that is known.
func asCountedLoop(s *ifconvert.LoopScope) *countedLoop {
	if len(s.Body.Exits) != 1 || !s.Body.Exits[0].IsAtLatch || s.GetLatchExit() == nil {
		return nil
	}
	bound, ok := ifconvert.BoundFirstTrue(s.Graph, s.Body.Exits[0].Cond, 0, s.Body.AccessesNewAddresses(0) || s.HasProperty(s.Loop, "mustprogress"))
	if !ok {
		return nil
	}
	m := &countedLoop{LoopScope: s, count: s.Graph.Plus(bound.Iteration, 1), factor: 1}
	if !bound.IsExact {
		m.exactIf = s.Graph.At(s.Body.Exits[0].Cond, 0, bound.Iteration)
	}
	return m
}

// findNeighbors returns the sibling loops a few blocks before or after s.
func (l *reroller) findNeighbors(s *ifconvert.LoopScope) []*cfg.Loop {
	var found []*cfg.Loop
	var search func(b *ir.Block, next func(*ir.Block) []*ir.Block, steps int)
	search = func(b *ir.Block, next func(*ir.Block) []*ir.Block, steps int) {
		switch loop := l.CFG.LoopOf(b); {
		case loop != l.Parent && loop != nil:
			if loop != s.Loop && loop.Parent == l.Parent && !slices.Contains(found, loop) {
				found = append(found, loop)
			}
		case steps > 0 && len(next(b)) <= 3:
			for _, other := range next(b) {
				search(other, next, steps-1)
			}
		}
	}
	search(s.Preheader, l.CFG.Preds, 3)
	search(s.GetLatchExit(), cfg.Succs, 3)
	return found
}

// guessUnrollFactor guesses how often big repeats small, from an induction that both have.
func guessUnrollFactor(small, big *ifconvert.LoopScope) int {
	least := func(s *ifconvert.LoopScope) int64 {
		steps := []int64{1 << 32}
		for _, n := range s.Body.Loads() {
			steps = append(steps, getAbsoluteStep(s.Graph, n.Address()))
		}
		for _, store := range s.Body.Stores {
			steps = append(steps, getAbsoluteStep(s.Graph, store.Address))
		}
		return slices.Min(steps)
	}
	if a, b := least(small), least(big); b > a {
		return int(min(b/a, maxUnrollFactor))
	}
	factor := int64(maxUnrollFactor)
	for _, operand := range big.Body.Exits[0].Cond.Args {
		factor = min(factor, getAbsoluteStep(big.Graph, operand))
	}
	return int(factor)
}

// getAbsoluteStep is very large for a node that does not move by a constant.
func getAbsoluteStep(g *expr.Graph, n *expr.Node) int64 {
	if step, ok := g.ConstStep(n, 0); ok && step != 0 {
		return max(step, -step, 1)
	}
	return 1 << 32
}

func (f *unrollProof) prove() *ifconvert.Region {
	head := f.CFG.Idom(f.remainder.Loop.Header)
	for !f.CFG.Dominates(head, f.unrolled.Loop.Header) || f.CFG.LoopOf(head) != f.Parent {
		if head = f.CFG.Idom(head); head == nil {
			return nil
		}
	}
	if _, isSwitch := head.Term.(*ir.TermSwitch); isSwitch || !cfg.IsRedirectable(head) {
		return nil
	}
	// The join is at or soon after the exit of whichever loop runs last.
	for _, last := range []*countedLoop{f.remainder, f.unrolled} {
		f.join = last.GetLatchExit()
		for range 3 {
			f.paths = nil
			if f.followSuccessors(&unrolledPath{pathState: f.newPathState(), cond: f.Graph.True(), done: f.Graph.Index(0)}, head) {
				if r := f.buildRegion(head); r != nil {
					return r
				}
			}
			if next := cfg.Succs(f.join); len(next) == 1 {
				f.join = next[0]
			}
		}
	}
	return nil
}

// followSuccessors follows each edge out of b, and reports whether all paths reach the join.
func (f *unrollProof) followSuccessors(w *unrolledPath, b *ir.Block) bool {
	branch, ok := b.Term.(*ir.TermCondBr)
	if !ok {
		return f.followEdge(w, b, cfg.Succs(b)[0])
	}
	cond := w.resolve(f.Value(branch.Cond))
	other := *w
	other.pathState, other.visits = w.fork(), slices.Clone(w.visits)
	w.cond, other.cond = f.Graph.And(w.cond, cond), f.Graph.And(w.cond, f.Graph.Not(cond))
	return cond.IsInvariant() && f.followEdge(w, b, cfg.Succs(b)[0]) && f.followEdge(&other, b, cfg.Succs(b)[1])
}

func (f *unrollProof) followEdge(w *unrolledPath, pred, b *ir.Block) bool {
	switch {
	case w.cond.IsFalse():
		return true
	case b == f.join:
		for _, phi := range cfg.Phis(b) {
			if !ifconvert.IsConvertible(phi) {
				return false
			}
			w.outputs = append(w.outputs, w.resolve(f.Value(cfg.Incoming(phi, pred))))
		}
		f.paths = append(f.paths, w)
		return len(f.paths) <= maxUnrolledPaths
	case b == f.remainder.Loop.Header:
		return f.followLoop(w, f.remainder)
	case b == f.unrolled.Loop.Header:
		return f.followLoop(w, f.unrolled)
	}
	return len(w.blocks) < maxUnrolledPathBlocks && f.CFG.LoopOf(b) == f.Parent && (f.Parent == nil || b != f.Parent.Header) &&
		w.crossBlock(pred, b, nil) && f.followSuccessors(w, b)
}

// followLoop passes through a loop. The carried values after it are new unknowns.
func (f *unrollProof) followLoop(w *unrolledPath, m *countedLoop) bool {
	g := f.Graph
	if slices.ContainsFunc(w.visits, func(v loopVisit) bool { return v.countedLoop == m }) {
		return false
	}
	body := m.Body.Clone()
	body.Map(g.Replacer(w.known))
	after := map[*expr.Node]*expr.Node{}
	var state []*expr.Node
	for i, c := range body.Carried {
		if w.state != nil && c.Init != w.state[i] || c.Phi != f.remainder.Body.Carried[i].Phi {
			return false
		}
		after[c.Phi] = g.Phi(c.Phi.Type, 0, (1+len(w.visits))<<12|i)
		state = append(state, after[c.Phi])
	}
	count := w.resolve(m.count)
	if m.exactIf != nil {
		w.preconditions = append(slices.Clone(w.preconditions), g.Or(g.Not(w.cond), w.resolve(m.exactIf)))
	}
	if !w.bindLiveOuts(m, g.Replacer(after)) {
		return false
	}
	w.visits = append(w.visits, loopVisit{m, body, w.done})
	w.state, w.done = state, g.Add(w.done, g.ByConst(expr.Mul, count, int64(m.factor)))
	return count.IsInvariant() && f.followEdge(w, m.Latch, m.GetLatchExit())
}

// getRolledBody returns the remainder's body as it would be if it ran from the start.
func (f *unrollProof) getRolledBody() *ifconvert.Body {
	var best *unrolledPath
	var at int
	for _, w := range f.paths {
		if i := slices.IndexFunc(w.visits, func(v loopVisit) bool { return v.countedLoop == f.remainder }); i >= 0 && (best == nil || i < at) {
			best, at = w, i
		}
	}
	if best == nil || !slices.ContainsFunc(f.paths, func(w *unrolledPath) bool { return len(w.visits) == 2 }) {
		return nil
	}
	body := f.unroll(best.visits[at].body, f.Graph.Neg(best.visits[at].done), 1)
	for i := range body.Carried {
		body.Carried[i].Init = best.visits[0].body.Carried[i].Init
	}
	return body
}

// buildRegion checks the paths that were found, and joins them.
func (f *unrollProof) buildRegion(head *ir.Block) *ifconvert.Region {
	g, body := f.Graph, f.getRolledBody()
	if body == nil {
		return nil
	}
	for _, w := range f.paths {
		for i, v := range w.visits {
			startsAlike := i > 0 || slices.EqualFunc(v.body.Carried, body.Carried, func(a, b expr.Carried) bool { return a.Init == b.Init })
			if !startsAlike || !areEquivalent(f.unroll(v.body, g.Index(0), 1), f.unroll(body, v.done, v.factor), false) {
				return nil
			}
		}
	}
	count := f.selectByPath(f.paths, func(w *unrolledPath) *expr.Node { return w.done })
	body.Exits = []ifconvert.Exit{{Cond: g.Eq(g.Plus(g.Iter(0), 1), count), IsAtLatch: true}}
	r := &ifconvert.Region{Body: body, Loop: f.remainder.Loop, Unrolled: f.unrolled.Loop, UnrollFactor: f.unrolled.factor, From: head, Blocks: f.getBlocks(), Exit: f.buildExit()}
	for _, w := range f.paths {
		r.Preconditions = append(r.Preconditions, w.preconditions...)
	}
	r.MayBeEmpty = slices.ContainsFunc(f.paths, func(w *unrolledPath) bool { return len(w.visits) == 0 })
	if r.Exit == nil || !f.areLiveInsAvailable(r, head) {
		return nil
	}
	return r
}

// buildExit returns the values at the join. A path with no loop on it counts no
// iterations, and the new code never runs for none.
func (f *unrollProof) buildExit() *ifconvert.RegionExit {
	g, complete := f.Graph, true
	paths := slices.DeleteFunc(slices.Clone(f.paths), func(w *unrolledPath) bool { return len(w.visits) == 0 })
	bind := func(name value.Value, of func(*unrolledPath) *expr.Node) ifconvert.Binding {
		return ifconvert.Binding{Value: name, Node: f.selectByPath(paths, func(w *unrolledPath) *expr.Node {
			return g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
				if n.Op != expr.Phi {
					return nil
				}
				i := slices.Index(w.state, n)
				if complete = complete && i >= 0; i < 0 {
					return n
				}
				return f.remainder.Body.Carried[i].Phi
			})(of(w))
		})}
	}
	regionExit := &ifconvert.RegionExit{Block: f.join}
	for i, phi := range cfg.Phis(f.join) {
		regionExit.Phis = append(regionExit.Phis, bind(phi, func(w *unrolledPath) *expr.Node { return w.outputs[i] }))
	}
	area := f.getBlocks()
	for _, v := range f.findLiveOuts(area, func(b *ir.Block) bool { return slices.Contains(area, b) }) {
		// Such a value is on every path. One inside a loop is used through its leaf alone.
		if b := f.CFG.BlockOf(v); f.CFG.LoopOf(b) == f.Parent || ifconvert.IsConvertible(v) && paths[0].known[f.Value(v).Lanes()[0]] != nil {
			regionExit.Values = append(regionExit.Values, bind(v, func(w *unrolledPath) *expr.Node { return w.resolve(f.Value(v)) }))
		}
	}
	if !complete {
		return nil
	}
	return regionExit
}

// getBlocks returns the blocks after the head and before the join.
func (f *unrollProof) getBlocks() []*ir.Block {
	blocks := slices.Concat(f.remainder.Loop.Blocks, f.unrolled.Loop.Blocks)
	for _, w := range f.paths {
		blocks = append(blocks, slices.DeleteFunc(slices.Clone(w.blocks), func(b *ir.Block) bool { return slices.Contains(blocks, b) })...)
	}
	return blocks
}

// selectByPath returns the value that the path taken gives. The paths are the leaves of
// a tree of tests, in order, so the tree is built again from their conditions.
func (f *unrollProof) selectByPath(paths []*unrolledPath, of func(*unrolledPath) *expr.Node) *expr.Node {
	g := f.Graph
	for _, test := range g.Conjuncts(paths[0].cond) {
		var passed, failed []*unrolledPath
		for _, w := range paths {
			switch {
			case g.Implies(w.cond, test):
				passed = append(passed, w)
			case g.Implies(w.cond, g.Not(test)):
				failed = append(failed, w)
			}
		}
		if len(failed) > 0 && len(passed)+len(failed) == len(paths) {
			return g.Select(test, f.selectByPath(passed, of), f.selectByPath(failed, of))
		}
	}
	if len(paths) == 1 {
		return of(paths[0])
	}
	return g.Select(paths[0].cond, of(paths[0]), f.selectByPath(paths[1:], of))
}
