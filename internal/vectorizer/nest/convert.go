package nest

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A converter builds the tree of a nest by following its control flow once. Each method reports whether it could.
type converter struct {
	*nest
	outside *ifconvert.Converter
	source  *cfg.Loop
	open    []*loop // around the current instruction

	definitions  map[value.Value]definition
	loads        map[*expr.Node]*access
	counterNodes map[symbol]*expr.Node
	accessCount  int
	// mayHaveExited says that a side exit which depends on a counter precedes the current instruction.
	mayHaveExited bool
	// allowsIrregularIndices is set while the offset of a load is converted.
	allowsIrregularIndices bool
}

// A definition is the node of an instruction, which is valid inside loops.
type definition struct {
	node  *expr.Node
	loops []*loop
}

// convert returns the nest of source, or nil.
func convert(f *ifconvert.Function, source *cfg.Loop) *nest {
	outside := f.NewConverter(source)
	c := &converter{
		nest: &nest{
			Function: f, graph: outside.Graph, counters: map[*expr.Node]symbol{}, isVarying: map[*expr.Node]bool{},
			dependences: map[[2]*access][]directionVector{},
		},
		outside: outside, source: source,
		definitions: map[value.Value]definition{}, loads: map[*expr.Node]*access{}, counterNodes: map[symbol]*expr.Node{},
	}
	entries := f.CFG.ListEntries(source)
	if len(entries) != 1 || !cfg.IsRedirectable(entries[0]) {
		return nil
	}
	if c.root = c.convertLoop(source, entries[0]); c.root == nil || !c.convertLiveOuts() || !c.resolveIrregularIndices() {
		return nil
	}
	if c.root = sliceLoop(c.root, listStores(c.root), c.listResults()); c.root == nil {
		return nil
	}
	return c.nest
}

// getExit returns the block that the latch of l leaves to, or nil.
func getExit(l *cfg.Loop) *ir.Block {
	if _, isConditional := l.Latches[0].Term.(*ir.TermCondBr); isConditional && len(l.Latches) == 1 {
		for _, next := range cfg.Succs(l.Latches[0]) {
			if !l.Contains(next) {
				return next
			}
		}
	}
	return nil
}

func (c *converter) enter(l *loop) { c.open = append(slices.Clip(c.open), l) }
func (c *converter) leave()        { c.open = c.open[:len(c.open)-1] }

func (c *converter) emit(it item) {
	l := c.open[len(c.open)-1]
	l.body = append(l.body, it)
}

func (c *converter) define(v value.Value, node *expr.Node) {
	c.definitions[v] = definition{node, c.open}
}

func (c *converter) isInside(v value.Value) bool {
	home := c.CFG.BlockOf(v)
	return home != nil && c.source.Contains(home)
}

// getValue returns the node of v at the current instruction, or nil.
func (c *converter) getValue(v value.Value) *expr.Node {
	if _, isScalar := expr.TypeOf(v.Type()); !isScalar {
		return nil
	}
	if !c.isInside(v) {
		return c.outside.Value(v)
	}
	d := c.definitions[v]
	for _, l := range slices.Backward(d.loops) {
		if slices.Contains(c.open, l) || !c.varies(d.node) {
			break
		}
		d.node = c.getResult(l, d.node)
	}
	return d.node
}

// getResult returns the value that node had in the last iteration of l.
func (c *converter) getResult(l *loop, node *expr.Node) *expr.Node {
	index := slices.IndexFunc(l.carried, func(k carried) bool { return k.next == node })
	if index < 0 {
		index = len(l.carried)
		l.carried = append(l.carried, carried{c.newLeaf(node.Type), c.graph.Zero(node.Type), node, c.newLeaf(node.Type)})
	}
	return l.carried[index].result
}

// convertPure returns the node of an instruction that only computes, with getOperand for its operands in the nest, or nil.
func (c *converter) convertPure(inst ir.Instruction, getOperand func(value.Value) *expr.Node) *expr.Node {
	if _, isScalar := ifconvert.GetScalarType(inst); !isScalar {
		return nil
	}
	c.graph.Source = inst
	node := c.outside.ConvertPure(inst)
	if node == nil {
		return nil
	}
	operands := map[*expr.Node]*expr.Node{}
	for _, slot := range llfile.Operands(inst) {
		if c.isInside(*slot) {
			operand := getOperand(*slot)
			if operand == nil {
				return nil
			}
			operands[c.outside.Value(*slot)] = operand
		}
	}
	c.graph.Source = inst
	return c.graph.Replacer(operands)(node)
}

func (c *converter) convertLoop(source *cfg.Loop, entry *ir.Block) *loop {
	if getExit(source) == nil || !c.hasFreeSymbol() {
		return nil
	}
	l := &loop{counter: symbol(len(c.counters) + 1), step: 1, source: source}
	counter := c.newLeaf(expr.I64)
	c.counters[counter], c.counterNodes[l.counter] = l.counter, counter
	phis, ok := c.convertPhis(l, entry)
	if !ok {
		return nil
	}
	latch := source.Latches[0]
	if last := c.convertPath(source.Header, nil, nil, source); last != latch {
		return nil
	}
	for i, phi := range phis {
		if l.carried[i].next = c.getValue(cfg.Incoming(phi, latch)); l.carried[i].next == nil {
			return nil
		}
	}
	repeats := c.getEdgeCondition(latch, source.Header)
	if repeats == nil {
		return nil
	}
	if l.last, ok = c.findLastIteration(l, repeats); !ok {
		return nil
	}
	l.constraints = newInterval(l.counter, l.first, l.last)
	c.leave()
	c.assume(l.last.sub(l.first), 0, unbounded) // the loop tests at its latch
	c.assume(l.first, -unbounded, unbounded)
	return l
}

// getEdgeCondition returns the condition under which the conditional branch of from goes to the block to, or nil.
func (c *converter) getEdgeCondition(from, to *ir.Block) *expr.Node {
	branch := from.Term.(*ir.TermCondBr)
	cond := c.getValue(branch.Cond)
	if cond != nil && branch.TargetTrue != to {
		return c.graph.Not(cond)
	}
	return cond
}

// convertPath converts the blocks of within from b on, and returns the last: the latch, or the predecessor of end.
// The phis of b take their values from previous, or are already defined if that is nil. It returns nil on failure.
func (c *converter) convertPath(b, previous, end *ir.Block, within *cfg.Loop) *ir.Block {
	for b != end || previous == nil {
		if inner := c.CFG.LoopOf(b); inner != within {
			if inner == nil || inner.Parent != within || inner.Header != b || previous == nil {
				return nil
			}
			l := c.convertLoop(inner, previous)
			if l == nil {
				return nil
			}
			c.emit(l)
			previous, b = inner.Latches[0], getExit(inner)
			continue
		}
		// A cycle that is no natural loop has an edge against the order.
		if previous != nil && c.CFG.Order(b) <= c.CFG.Order(previous) || !c.convertBlock(b, previous) {
			return nil
		}
		if b == within.Latches[0] {
			if end != nil {
				return nil
			}
			return b
		}
		if b, previous = c.convertBranch(b, within); b == nil || b == end && previous == nil {
			return nil
		}
	}
	return previous
}

// convertBranch returns the block that runs after b, and the predecessor that gives its phis, which is nil if they are defined.
func (c *converter) convertBranch(b *ir.Block, within *cfg.Loop) (next, previous *ir.Block) {
	successors := cfg.Succs(b)
	if _, isJump := b.Term.(*ir.TermBr); isJump {
		return successors[0], b
	}
	if _, isConditional := b.Term.(*ir.TermCondBr); !isConditional || successors[0] == successors[1] {
		return nil, nil
	}
	taken, other := successors[0], successors[1]
	if !within.Contains(taken) || within.Contains(other) && c.countDominatedWork(other, within) > c.countDominatedWork(taken, within) {
		taken, other = other, taken
	}
	cond := c.getEdgeCondition(b, taken)
	switch {
	case cond == nil:
		return nil, nil
	case !c.varies(cond) && (!within.Contains(other) || c.countDominatedWork(taken, within) >= loopWork):
		c.conditions = append(c.conditions, cond)
		return taken, b
	case !within.Contains(other):
		if !c.assumeNoExit(cond) {
			return nil, nil
		}
		return taken, b
	}
	return c.convertIf(b, taken, other, cond, within), nil
}

// loopWork is the weight of a block in an inner loop, against 1 for an access.
const loopWork = 1000

// countDominatedWork rates the code that runs only after the edge into b.
func (c *converter) countDominatedWork(b *ir.Block, within *cfg.Loop) (work int) {
	if len(c.CFG.Preds(b)) > 1 && c.CFG.LoopOf(b) == within {
		return 0
	}
	for _, block := range within.Blocks {
		if !c.CFG.Dominates(b, block) {
			continue
		}
		if c.CFG.LoopOf(block) != within {
			work += loopWork
		}
		for _, inst := range block.Insts {
			if _, isLoad := inst.(*ir.InstLoad); isLoad || cfg.HasSideEffects(c.Func, inst) {
				work++
			}
		}
	}
	return work
}

// assumeNoExit assumes that cond, such as a bounds check, holds in every iteration.
func (c *converter) assumeNoExit(cond *expr.Node) bool {
	c.mayHaveExited = true
	for _, part := range c.graph.Conjuncts(cond) {
		if !c.varies(part) {
			c.conditions = append(c.conditions, part)
			continue
		}
		p, ok := c.toConstraint(part)
		if !ok {
			return false
		}
		c.assume(p, 0, unbounded)
	}
	return true
}

// convertIf converts the two sides of the branch of b, defines the phis where they join, and returns that block.
// A side becomes a guard unless it only computes. If both do, the phis become selects.
func (c *converter) convertIf(b, taken, other *ir.Block, cond *expr.Node, within *cfg.Loop) *ir.Block {
	join := other
	if len(slices.DeleteFunc(slices.Clone(c.CFG.Preds(other)), func(p *ir.Block) bool { return c.CFG.Dominates(other, p) })) == 1 {
		frontier := slices.DeleteFunc(slices.Clone(c.CFG.Frontier(other)), func(f *ir.Block) bool { return f == other || !within.Contains(f) })
		if len(frontier) != 1 {
			return nil
		}
		join = frontier[0]
	}
	if c.CFG.LoopOf(join) != within || c.CFG.Order(join) <= c.CFG.Order(b) {
		return nil
	}
	phis := cfg.Phis(join)
	otherValues, otherGuard, ok := c.convertSide(b, other, join, c.graph.Not(cond), within)
	if !ok {
		return nil
	}
	takenValues, takenGuard, ok := c.convertSide(b, taken, join, cond, within)
	if !ok {
		return nil
	}
	for i, phi := range phis {
		switch t := takenValues[i].Type; {
		case takenGuard == nil && otherGuard == nil:
			c.define(phi, c.graph.Select(cond, takenValues[i], otherValues[i]))
		case takenGuard == nil:
			c.define(phi, c.addGuardResult(otherGuard, otherValues[i], takenValues[i]))
		case otherGuard == nil:
			c.define(phi, c.addGuardResult(takenGuard, takenValues[i], otherValues[i]))
		default:
			c.define(phi, c.addGuardResult(takenGuard, takenValues[i], c.addGuardResult(otherGuard, otherValues[i], c.graph.Zero(t))))
		}
	}
	return join
}

// convertSide converts the path from the edge between b and side to join, which runs if cond holds. It returns what
// the path gives the phis of join, and its guard, which is nil if it only computes.
func (c *converter) convertSide(b, side, join *ir.Block, cond *expr.Node, within *cfg.Loop) (values []*expr.Node, guard *loop, ok bool) {
	if side != join && (!slices.Equal(cfg.Succs(side), []*ir.Block{join}) || !c.isSpeculatable(side)) {
		guard = &loop{source: within}
		for _, part := range c.graph.Conjuncts(cond) {
			p, ok := c.toConstraint(part)
			if !ok || !p.hasConstantCoefficients() {
				return nil, nil, false
			}
			guard.constraints.insert(p)
		}
		c.emit(guard)
		c.enter(guard)
		defer c.leave()
	}
	last := c.convertPath(side, b, join, within)
	if last == nil {
		return nil, nil, false
	}
	for _, phi := range cfg.Phis(join) {
		values = append(values, c.getValue(cfg.Incoming(phi, last)))
	}
	return values, guard, !slices.Contains(values, nil)
}

// addGuardResult returns a value that is inside if guard runs, and else otherwise.
func (c *converter) addGuardResult(guard *loop, inside, otherwise *expr.Node) *expr.Node {
	k := carried{c.newLeaf(inside.Type), otherwise, inside, c.newLeaf(inside.Type)}
	guard.carried = append(guard.carried, k)
	return k.result
}

// isSpeculatable reports whether b only computes, and raises no floating-point exception.
func (c *converter) isSpeculatable(b *ir.Block) bool {
	return !slices.ContainsFunc(b.Insts, func(inst ir.Instruction) bool {
		node := c.convertPure(inst, c.outside.Value)
		return node == nil || slices.ContainsFunc(slices.Concat(node.Args, []*expr.Node{node}), (*expr.Node).MayRaise)
	})
}

// convertLiveOuts finds the values that are used on a path from the exit of the nest. Other uses follow its side exits.
func (c *converter) convertLiveOuts() bool {
	exit, latch := getExit(c.source), c.source.Latches[0]
	for _, phi := range cfg.Phis(exit) {
		c.exitPhis = append(c.exitPhis, ifconvert.Binding{Value: phi, Node: c.getValue(cfg.Incoming(phi, latch))})
	}
	addUse := func(v value.Value) {
		if c.isInside(v) && !slices.ContainsFunc(c.liveOuts, func(b ifconvert.Binding) bool { return b.Value == v }) {
			c.liveOuts = append(c.liveOuts, ifconvert.Binding{Value: v, Node: c.getValue(v)})
		}
	}
	isReached := map[*ir.Block]bool{exit: true, c.source.Header: true}
	for queue := []*ir.Block{exit}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		if !c.CFG.Dominates(c.source.Header, b) {
			continue
		}
		for user := range cfg.Instructions(b) {
			if _, isPhi := user.(*ir.InstPhi); !isPhi {
				for _, slot := range llfile.Operands(user) {
					addUse(*slot)
				}
			}
		}
		for _, next := range cfg.Succs(b) {
			for _, phi := range cfg.Phis(next) {
				addUse(cfg.Incoming(phi, b))
			}
			if !isReached[next] {
				isReached[next], queue = true, append(queue, next)
			}
		}
	}
	return !slices.ContainsFunc(slices.Concat(c.liveOuts, c.exitPhis), func(b ifconvert.Binding) bool { return b.Node == nil })
}
