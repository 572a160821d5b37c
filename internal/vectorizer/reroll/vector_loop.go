package reroll

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// LLVM leaves a scalar epilogue beside the vector loops that it makes:
//
//	head ──▶ checks ──▶ vector loops ──▶ scalar epilogue ──▶ exit
//	  └────────┴──── bypass ─────│────────▲                   ▲
//	                             └────────────────────────────┘
//
// With the values of a bypass, the epilogue should be the whole loop. Metadata only says where to
// look, since later passes merge blocks and use the fact that an epilogue runs few iterations. So
// this file follows every path from head, and proves that each does the iterations of that whole
// loop and nothing else. An equation between trip counts that it cannot prove is checked at run time.

// Limits on the search; LLVM's own output stays well below them.
const (
	maxVectorLoopPaths      = 24
	maxVectorLoopPathBlocks = 24
	maxVectorAreaBlocks     = 512
)

// A vectorLoopProof shows that the code from head on is one scalar loop.
type vectorLoopProof struct {
	*reroller
	epilogue *ifconvert.Region
	head     *ir.Block
	loops    []*cfg.Loop // the main loop first
	members  map[*cfg.Loop]*countedLoop
	// exitValues has the phis of each block to which the epilogue's exit leads without any effect.
	exitValues    map[*ir.Block][]*expr.Node
	paths         []*vectorLoopPath
	preconditions []*expr.Node
}

// A vectorLoopPath leads from head to the epilogue, or past it to a block of exitValues.
type vectorLoopPath struct {
	pathState
	cond    *expr.Node // of the branches since the last vector loop
	done    *expr.Node // iterations so far
	visits  []vectorLoopVisit
	exit    *ir.Block // nil if it ends in the epilogue
	outputs []*expr.Node
}

// adoptVectorLoops makes the region stand for LLVM's vector loops too, if it is their epilogue.
func (l *reroller) adoptVectorLoops(r *ifconvert.Region) {
	if !slices.ContainsFunc(r.Members(), func(loop *cfg.Loop) bool { return l.HasProperty(loop, "isvectorized") }) ||
		r.OnEdge && len(cfg.Succs(r.From)) != 1 {
		return
	}
	p := &vectorLoopProof{reroller: l, epilogue: r, members: map[*cfg.Loop]*countedLoop{}}
	if p.head, p.loops = l.findVectorLoops(r.From); p.head == nil {
		return
	}
	p.findExitValues()
	if !p.followSuccessors(&vectorLoopPath{pathState: l.newPathState(), cond: l.Graph.True(), done: l.Graph.Index(0)}, p.head) {
		return
	}
	i := slices.IndexFunc(p.paths, func(path *vectorLoopPath) bool { return path.exit == nil && len(path.visits) == 0 })
	if i < 0 {
		return
	}
	whole := p.getWholeLoop(p.paths[i])
	if slices.ContainsFunc(p.paths, func(path *vectorLoopPath) bool { return !p.provePath(path, whole, p.paths[i]) }) {
		return
	}
	if whole.Preconditions = append(whole.Preconditions, p.preconditions...); !l.areLiveInsAvailable(whole, p.head) {
		return
	}
	if branch, ok := p.head.Term.(*ir.TermCondBr); ok {
		p.recordBypass(whole, branch)
	}
	*r = *whole
}

// recordBypass records the side of the branch from which no vector loop is reached.
func (p *vectorLoopProof) recordBypass(whole *ifconvert.Region, branch *ir.TermCondBr) {
	for side, next := range cfg.Succs(p.head) {
		if slices.ContainsFunc(p.paths, func(path *vectorLoopPath) bool { return len(path.visits) > 0 && path.blocks[0] == next }) {
			continue
		}
		if whole.ScalarPath = (&ifconvert.Bypass{Branch: branch, When: side == 0}); len(p.preconditions) > 0 {
			continue
		}
		whole.Bypass = whole.ScalarPath
		if len(whole.Stores) == 0 { // With stores, the two forms agree only where a plan's checks for overlap hold.
			p.RecordBypass(branch, next)
		}
	}
}

// findVectorLoops returns the vector loops before an epilogue, and the nearest block that precedes them all.
func (l *reroller) findVectorLoops(from *ir.Block) (head *ir.Block, loops []*cfg.Loop) {
	for merge, distance := from, 0; distance < 4; merge, distance = head, distance+1 {
		head = l.CFG.Idom(merge)
		if head == nil || l.CFG.LoopOf(head) != l.Parent || l.CFG.LoopOf(merge) != l.Parent {
			return nil, nil
		}
		if loops = l.findLoopsBetween(head, merge); len(loops) > 0 {
			slices.SortFunc(loops, func(a, b *cfg.Loop) int { return l.CFG.Order(a.Header) - l.CFG.Order(b.Header) })
			return head, loops
		}
	}
	return nil, nil
}

func (l *reroller) findLoopsBetween(head, last *ir.Block) (loops []*cfg.Loop) {
	area := []*ir.Block{last}
	for i := 0; i < len(area); i++ {
		b := area[i]
		if loop := l.CFG.LoopOf(b); loop != l.Parent && !slices.Contains(loops, loop) {
			if loop == nil || loop.Parent != l.Parent || !l.HasProperty(loop, "isvectorized") {
				return nil
			}
			loops = append(loops, loop)
		}
		for _, pred := range l.CFG.Preds(b) {
			if pred != head && !slices.Contains(area, pred) {
				area = append(area, pred)
			}
		}
		if len(area) > maxVectorAreaBlocks || !l.CFG.Dominates(head, b) {
			return nil
		}
	}
	return loops
}

func (p *vectorLoopProof) findExitValues() {
	p.exitValues = map[*ir.Block][]*expr.Node{}
	regionExit, onward := p.epilogue.Exit, p.newPathState()
	if regionExit == nil {
		return
	}
	for _, binding := range slices.Concat(regionExit.Phis, regionExit.Values) {
		if liveIn := p.Value(binding.Value); liveIn.Lanes()[0].Value == binding.Value {
			onward.bind(liveIn, binding.Node)
		}
	}
	for b := regionExit.Block; len(p.exitValues) < 4; b = cfg.Succs(b)[0] {
		p.exitValues[b] = []*expr.Node{}
		for _, phi := range cfg.Phis(b) {
			if !ifconvert.IsConvertible(phi) {
				delete(p.exitValues, b)
				return
			}
			p.exitValues[b] = append(p.exitValues[b], onward.resolve(p.Value(phi)))
		}
		if len(cfg.Succs(b)) != 1 || p.exitValues[cfg.Succs(b)[0]] != nil || !onward.evaluate(b, nil) {
			return
		}
		onward.enterBlock(b, cfg.Succs(b)[0])
	}
}

// followSuccessors reports whether every path on from b reaches the epilogue or its exit.
func (p *vectorLoopProof) followSuccessors(path *vectorLoopPath, b *ir.Block) bool {
	if b == p.epilogue.From {
		p.paths = append(p.paths, path)
		return len(p.paths) <= maxVectorLoopPaths
	}
	switch term := b.Term.(type) {
	case *ir.TermBr:
		return p.followEdge(path, b, cfg.Succs(b)[0])
	case *ir.TermCondBr:
		cond, other := path.resolve(p.Value(term.Cond)), *path
		other.pathState, other.visits = path.fork(), slices.Clone(path.visits)
		path.cond, other.cond = p.Graph.And(path.cond, cond), p.Graph.And(path.cond, p.Graph.Not(cond))
		return cond.IsInvariant() && p.followEdge(path, b, cfg.Succs(b)[0]) && p.followEdge(&other, b, cfg.Succs(b)[1])
	}
	return false
}

func (p *vectorLoopProof) followEdge(path *vectorLoopPath, pred, b *ir.Block) bool {
	switch loop := p.CFG.LoopOf(b); {
	case path.cond.IsFalse():
		return true
	case p.exitValues[b] != nil:
		path.exit = b
		for _, phi := range cfg.Phis(b) {
			path.outputs = append(path.outputs, path.resolve(p.Value(cfg.Incoming(phi, pred))))
		}
		p.paths = append(p.paths, path)
		return len(p.paths) <= maxVectorLoopPaths
	case slices.Contains(p.loops, loop):
		return p.followVectorLoop(path, loop)
	case loop != p.Parent || loop != nil && b == loop.Header || len(path.blocks) >= maxVectorLoopPathBlocks:
		return false
	}
	// A load will run at head, so no store of the loop may change what it reads.
	isStable := func(load *ir.InstLoad) bool {
		return !slices.ContainsFunc(path.visits, func(v vectorLoopVisit) bool {
			return slices.ContainsFunc(v.body.Stores, func(s ifconvert.Store) bool { return !p.Alias.AreDisjoint(s.Src, load, true) })
		})
	}
	return path.crossBlock(pred, b, isStable) && p.followSuccessors(path, b)
}

func (p *vectorLoopProof) followVectorLoop(path *vectorLoopPath, loop *cfg.Loop) bool {
	g, m := p.Graph, p.getCountedLoop(loop)
	if m == nil || m.exactIf != nil || slices.ContainsFunc(path.visits, func(v vectorLoopVisit) bool { return v.countedLoop == m }) {
		return false
	}
	visit := vectorLoopVisit{countedLoop: m, body: m.Body.Clone(), done: path.done, results: map[*expr.Node]*expr.Node{}}
	visit.body.Map(g.Replacer(path.known))
	for i, c := range visit.body.Carried {
		visit.results[c.Phi] = g.Phi(c.Phi.Type, 0, (1+len(path.visits))<<12|i)
	}
	if !path.bindLiveOuts(m, g.Replacer(visit.results)) {
		return false
	}
	path.visits, path.blocks, path.cond = append(path.visits, visit), append(path.blocks, loop.Blocks...), g.True()
	path.done = g.Add(path.done, g.ByConst(expr.Mul, path.resolve(m.count), int64(m.factor)))
	return path.done.IsInvariant() && p.followEdge(path, m.Latch, m.GetLatchExit())
}

// getCountedLoop if-converts a vector loop as scalars, or returns nil.
func (p *vectorLoopProof) getCountedLoop(loop *cfg.Loop) *countedLoop {
	if _, known := p.members[loop]; !known {
		p.members[loop], p.InVectorLoop = nil, true
		s, err := p.Convert(loop, nil)
		p.Graph.Source, p.InVectorLoop = nil, false
		if step, ok := llfile.IntValue(p.GetVectorStep(loop)); ok && err == nil && step > 0 && step*p.epilogue.Copies <= maxVectorStep {
			if m := asCountedLoop(s); m != nil && len(m.Body.Carried) < 1<<12 {
				m.factor, p.members[loop] = int(step*p.epilogue.Copies), m
			}
		}
	}
	return p.members[loop]
}

// getWholeLoop returns the epilogue with the values of a bypass, starting at head.
func (p *vectorLoopProof) getWholeLoop(bypass *vectorLoopPath) *ifconvert.Region {
	r, whole := p.epilogue, p.epilogue.Copy()
	area := map[*ir.Block]bool{}
	for _, path := range p.paths {
		for _, b := range path.blocks {
			area[b] = true
		}
		for _, visit := range path.visits {
			whole.VectorStep = max(whole.VectorStep, visit.factor)
		}
	}
	for _, v := range p.findLiveOuts(bypass.blocks, func(b *ir.Block) bool { return area[b] }) {
		whole.Skipped = append(whole.Skipped, ifconvert.Binding{Value: v, Node: p.Value(v)})
	}
	whole.Map(p.Graph.Replacer(bypass.known))
	whole.MapBindings(p.Graph.Replacer(bypass.known))
	whole.Preconditions = []*expr.Node{bypass.resolve(p.Graph.All(r.Preconditions...))}
	whole.From, whole.OnEdge, whole.VectorLoops = p.head, false, p.loops
	for _, loop := range p.loops {
		whole.VectorSteps = append(whole.VectorSteps, p.members[loop].factor)
	}
	return whole
}
