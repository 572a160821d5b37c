package prefilter

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/ifconvert"
)

// This file chooses the fast path. It only reads IR, so a loop that has none costs little.

const (
	// maxBlocks bounds the loop, and maxPathLength the instructions of its shortest path.
	maxBlocks, maxPathLength = 128, 64
	// maxSideLength bounds the instructions of a block beside the shortest path, unless it is a later iteration of one on it.
	maxSideLength = 8
	// unlikelyLength is added to a path for each edge that is taken only if two values are equal, or that has a low weight.
	unlikelyLength = 24
	// storeLength is the length of a store, which is likelier in the rare case than in the usual one.
	storeLength = 4
)

// A node is one execution of a block: the blocks of an inner loop have one for each iteration that is considered.
type node struct {
	block     *ir.Block
	iteration int
	inner     *cfg.Loop // nil outside inner loops
	// successors and predecessors are those of the fast path, once that is chosen.
	successors, predecessors []*node

	next       *node // on the shortest path to the back edge; nil if no path leads there
	length     int   // of that path
	testsData  bool  // that path has a branch on loaded data
	isShortest bool  // it lies on the shortest path from the header
}

// A fastPath is an acyclic graph from the loop's header to its back edges.
type fastPath struct {
	*ifconvert.Converter
	loop  *cfg.Loop
	scope Scope
	// nodes are in topological order. The last stands for the header in the next iteration.
	nodes []*node
	// usualConditions gives the value that the condition of a select, or the operand of an extension, has on the path.
	usualConditions map[ir.Instruction]bool

	isData map[value.Value]bool
}

func (p *fastPath) getEnd() *node { return p.nodes[len(p.nodes)-1] }

// findFastPath returns nil if the loop has no short path, or no other.
func findFastPath(conv *ifconvert.Converter, loop *cfg.Loop, scope Scope) *fastPath {
	p := &fastPath{Converter: conv, loop: loop, scope: scope, usualConditions: map[ir.Instruction]bool{}, isData: map[value.Value]bool{}}
	if len(loop.Blocks) > maxBlocks || p.measureBlock(loop.Header) > maxPathLength {
		return nil
	}
	p.buildNodes()
	p.findShortestPaths()
	if header := p.nodes[0]; header.next == nil || header.length > maxPathLength+2*unlikelyLength {
		return nil
	}
	for _, n := range p.listShortestPath() {
		n.isShortest = true
	}
	p.getEnd().isShortest = true
	p.pruneEdges()
	p.chooseUsualConditions()
	if !p.hasSlowPath() || p.hasFrequentSlowPath() {
		return nil
	}
	return p
}

// buildNodes links every block by the edges of the loop, with the first iterations of each innermost child unrolled.
func (p *fastPath) buildNodes() {
	type key struct {
		block     *ir.Block
		iteration int
	}
	indices := map[key]int{}
	add := func(b *ir.Block, iteration int, inner *cfg.Loop) {
		indices[key{b, iteration}], p.nodes = len(p.nodes), append(p.nodes, &node{block: b, iteration: iteration, inner: inner})
	}
	for _, b := range p.loop.Blocks {
		if home := p.CFG.LoopOf(b); home == p.loop {
			add(b, 0, nil)
		} else if home.Header == b && home.Parent == p.loop && len(home.Children) == 0 {
			for iteration := range p.scope.countCompared() {
				for _, member := range home.Blocks {
					add(member, iteration, home)
				}
			}
		}
	}
	add(p.loop.Header, 0, nil)
	for index, n := range p.nodes[:len(p.nodes)-1] {
		for _, b := range cfg.Succs(n.block) {
			target := key{b, 0}
			switch {
			case n.inner == nil:
			case b == n.inner.Header:
				target.iteration = n.iteration + 1
			case n.inner.Contains(b):
				target.iteration = n.iteration
			case !p.branchesOnData(n.block): // an inner loop that runs to its end is no fast path
				continue
			}
			if to, ok := indices[target]; ok && to > index && !slices.Contains(n.successors, p.nodes[to]) {
				n.successors = append(n.successors, p.nodes[to])
			}
		}
	}
}

// findShortestPaths gives each node its next one. A branch on no data only skips the test of the data, as
// "i + 1 < n && s[i] == c" does, so it goes where that test is.
func (p *fastPath) findShortestPaths() {
	for _, n := range slices.Backward(p.nodes[:len(p.nodes)-1]) {
		isDataBranch, ownLength := p.branchesOnData(n.block), p.measureBlock(n.block)
		for _, to := range n.successors {
			if ownLength > maxPathLength || to.next == nil && to != p.getEnd() {
				continue
			}
			length := ownLength + to.length
			if isDataBranch && p.isUnlikely(n.block, to.block) {
				length += unlikelyLength
			}
			isBetter := n.next == nil || length < n.length
			if n.next != nil && !isDataBranch && to.testsData != n.next.testsData {
				isBetter = to.testsData
			}
			if isBetter {
				n.next, n.length, n.testsData = to, length, isDataBranch || to.testsData
			}
		}
	}
}

func (p *fastPath) listShortestPath() (nodes []*node) {
	for n := p.nodes[0]; n != p.getEnd(); n = n.next {
		nodes = append(nodes, n)
	}
	return nodes
}

// measureBlock returns the length of a block, which exceeds maxPathLength if it has no vector form.
func (p *fastPath) measureBlock(b *ir.Block) (length int) {
	if choice, ok := b.Term.(*ir.TermSwitch); !cfg.IsRedirectable(b) || ok && !ifconvert.IsConvertible(choice.X) {
		return maxPathLength + 1
	}
	for _, inst := range b.Insts {
		_, isScalar := ifconvert.GetScalarType(inst)
		switch inst := inst.(type) {
		case *ir.InstPhi:
			length--
		case *ir.InstLoad:
			isScalar = p.IsPlainScalarAccess(inst)
		case *ir.InstStore:
			isScalar, length = p.IsPlainScalarAccess(inst), length+storeLength-1
		case *ir.InstCall:
			isIntrinsic := llfile.IntrinsicName(inst) != "" && p.Func.Effects(inst) == llfile.Effects{}
			isScalar = p.IsIgnorable(inst) || isScalar && (isIntrinsic || p.matchComparison(inst) != nil)
		default:
			_, isField := inst.(*ir.InstExtractValue) // of checked arithmetic, or else the conversion fails
			isScalar = isField || isScalar && p.Func.Effects(inst) == llfile.Effects{}
		}
		if length++; !isScalar {
			return maxPathLength + 1
		}
	}
	return length
}

func (p *fastPath) branchesOnData(b *ir.Block) bool {
	return p.dependsOnData(cfg.GetBranchCondition(b.Term))
}

// dependsOnData reports whether v is computed from what the loop loads.
func (p *fastPath) dependsOnData(v value.Value) bool {
	inst, ok := v.(ir.Instruction)
	if !ok || !p.loop.Contains(p.CFG.BlockOf(v)) {
		return false
	}
	isData, isKnown := p.isData[v]
	if !isKnown {
		p.isData[v] = false // a cycle of phis adds nothing
		isData = p.Func.Effects(inst).Reads || slices.ContainsFunc(llfile.Operands(inst), func(slot *value.Value) bool {
			_, isLoaded := (*slot).(*ir.InstLoad)
			_, isPhi := inst.(*ir.InstPhi)
			// An index that data has advanced is no data itself.
			return isLoaded && isPhi && p.loop.Contains(p.CFG.BlockOf(*slot)) || (!isPhi || p.CFG.BlockOf(v) != p.loop.Header) && p.dependsOnData(*slot)
		})
		p.isData[v] = isData
	}
	return isData
}

// getProbability returns the share of the branch weights of from that the edges to to have.
func (p *fastPath) getProbability(from, to *ir.Block) (probability float64, hasWeights bool) {
	weights, _ := p.Func.Weights(from.Term)
	var own, total float64
	for i, b := range cfg.Succs(from) {
		if i >= len(weights) {
			return 0, false
		}
		if total += float64(weights[i]); b == to {
			own += float64(weights[i])
		}
	}
	return own / max(total, 1), total > 0
}

func (p *fastPath) isUnlikely(from, to *ir.Block) bool {
	if probability, ok := p.getProbability(from, to); ok {
		return probability < 0.25
	}
	switch term := from.Term.(type) {
	case *ir.TermSwitch:
		return term.TargetDefault != to
	case *ir.TermCondBr:
		// A comparison with 0 tests a flag or a class, which is as often clear as set.
		if test, ok := term.Cond.(*ir.InstICmp); ok && (!isZero(test.Y) || p.isComparisonResult(test.X)) {
			return test.Pred == enum.IPredEQ && term.TargetTrue == to || test.Pred == enum.IPredNE && term.TargetFalse == to
		}
	}
	return false
}

func isZero(v value.Value) bool {
	constant, ok := llfile.IntValue(v)
	return ok && constant == 0
}

// pruneEdges keeps the shortest path, and the edges that lead back to it with no other effect on the loop's state.
func (p *fastPath) pruneEdges() {
	usualPredecessors, updates := map[*node]*ir.Block{}, p.findUpdates(cfg.Phis(p.loop.Header))
	shortest := p.listShortestPath()
	for _, n := range shortest {
		usualPredecessors[n.next] = n.block
	}
	for _, n := range slices.Backward(p.nodes[:len(p.nodes)-1]) {
		isShort := p.measureBlock(n.block) <= maxSideLength || slices.ContainsFunc(shortest, func(other *node) bool { return other.block == n.block })
		isAllowed := n.isShortest || n.next != nil && p.scope == WideScope && isShort && !hasStore(n.block)
		n.successors = slices.DeleteFunc(n.successors, func(to *node) bool {
			switch {
			case !isAllowed || len(to.successors) == 0 && to != p.getEnd():
				return true
			case to == n.next && n.isShortest:
				return false
			case to != n.next && !p.branchesOnData(n.block), p.scope == NarrowScope:
				return true
			}
			return to.isShortest && slices.ContainsFunc(cfg.Phis(to.block), func(phi *ir.InstPhi) bool {
				return (to == p.getEnd() || updates[phi]) && cfg.Incoming(phi, n.block) != cfg.Incoming(phi, usualPredecessors[to])
			})
		})
	}
	header := p.nodes[0]
	p.nodes = slices.DeleteFunc(p.nodes, func(n *node) bool {
		if n != header && len(n.predecessors) == 0 {
			return true
		}
		for _, to := range n.successors {
			to.predecessors = append(to.predecessors, n)
		}
		return false
	})
}

func hasStore(b *ir.Block) bool {
	return slices.ContainsFunc(b.Insts, func(inst ir.Instruction) bool { _, ok := inst.(*ir.InstStore); return ok })
}

// hasSlowPath reports whether the fast path leaves out some work of the loop.
func (p *fastPath) hasSlowPath() bool {
	return len(p.usualConditions) > 0 || slices.ContainsFunc(p.nodes[:len(p.nodes)-1], func(n *node) bool {
		return slices.ContainsFunc(cfg.Succs(n.block), func(b *ir.Block) bool { return p.loop.Contains(b) && !n.continuesIn(b) }) ||
			slices.ContainsFunc(n.block.Insts, func(inst ir.Instruction) bool { return p.matchComparison(inst) != nil })
	})
}

// hasFrequentSlowPath reports whether branch weights say that candidates are too dense for a search.
func (p *fastPath) hasFrequentSlowPath() bool {
	const maxProbability = 1.0 / 8
	return slices.ContainsFunc(p.listShortestPath(), func(n *node) bool {
		return slices.ContainsFunc(cfg.Succs(n.block), func(b *ir.Block) bool {
			probability, _ := p.getProbability(n.block, b)
			return !n.continuesIn(b) && probability > maxProbability
		})
	})
}

// continuesIn reports whether the edge from n to b belongs to the fast path.
func (n *node) continuesIn(b *ir.Block) bool {
	return slices.ContainsFunc(n.successors, func(to *node) bool { return to.block == b })
}
