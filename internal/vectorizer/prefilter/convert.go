package prefilter

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A pathConverter if-converts a fast path. As in any body, the exits are in program order and predicates do not mention them.
type pathConverter struct {
	*fastPath
	builder *ifconvert.BodyBuilder
	region  *ifconvert.Region

	values map[definition]*expr.Node
	edges  map[[2]*node]*expr.Node // the predicate of each
}

// A definition is a value in one iteration of its inner loop or, if at is set, as a later node sees it.
type definition struct {
	value     value.Value
	iteration int
	at        *node
}

// convertPath returns nil if some instruction has no node. The region resumes in the header's phis.
func convertPath(p *fastPath, states []state) (*ifconvert.Region, *bound) {
	c := &pathConverter{fastPath: p, builder: p.NewBodyBuilder(0), values: map[definition]*expr.Node{}, edges: map[[2]*node]*expr.Node{}}
	g, body := p.Graph, c.builder.Body
	c.region = &ifconvert.Region{
		Body: body, Loop: p.loop, Blocks: p.loop.Blocks, UnrollFactor: 1, Copies: 1, OnEdge: true, Resume: []ifconvert.Binding{},
		GetDereferenceable: func() []ifconvert.Location { return nil },
	}
	for i, s := range states {
		t, _ := expr.TypeOf(s.phi.Type())
		carried := expr.Carried{Phi: g.Phi(t, 0, i), Init: g.LiveIn(t, s.next)}
		body.Carried, c.values[definition{value: s.phi}] = append(body.Carried, carried), carried.Phi
		c.region.Resume = append(c.region.Resume, ifconvert.Binding{Value: s.phi, Node: carried.Phi})
	}
	openEdgeCount := 0
	for _, n := range p.nodes[:len(p.nodes)-1] {
		predicate := g.True()
		if openEdgeCount -= len(n.predecessors); openEdgeCount > 0 { // some edge bypasses n
			predicate = g.False()
			for _, from := range n.predecessors {
				predicate = g.Or(predicate, c.edges[[2]*node{from, n}])
			}
		}
		for _, inst := range n.block.Insts {
			if g.Source = inst; !c.convertInstruction(n, inst, predicate) {
				return nil, nil
			}
		}
		c.convertTerminator(n, predicate)
		openEdgeCount += len(n.successors)
	}
	takesNoExit := g.True()
	for _, e := range body.Exits {
		takesNoExit = g.And(takesNoExit, g.Not(e.Cond))
	}
	assumed := g.Assuming(takesNoExit)
	for i, s := range states {
		body.Carried[i].Next = assumed(c.convertPhi(p.getEnd(), s.phi))
	}
	return c.region, c.findBound()
}

// getValue returns the node of v as the instructions of n see it.
func (c *pathConverter) getValue(n *node, v value.Value) *expr.Node {
	switch home := c.CFG.BlockOf(v); {
	case home == nil || !c.loop.Contains(home):
		return c.Value(v)
	case c.CFG.LoopOf(home) == c.loop:
		return c.values[definition{value: v}]
	case c.CFG.LoopOf(home) == n.inner:
		return c.values[definition{value: v, iteration: n.iteration}]
	}
	key := definition{value: v, at: n}
	if c.values[key] == nil {
		c.values[key] = c.mergeEdges(n, func(from *node) *expr.Node { return c.getValue(from, v) })
	}
	return c.values[key]
}

// mergeEdges selects the value of the edge by which n is reached. The longest predicate needs no test.
func (c *pathConverter) mergeEdges(n *node, getIncoming func(from *node) *expr.Node) *expr.Node {
	last := len(n.predecessors) - 1
	merged := getIncoming(n.predecessors[last])
	for _, from := range slices.Backward(n.predecessors[:last]) {
		merged = c.Graph.Select(c.edges[[2]*node{from, n}], getIncoming(from), merged)
	}
	return merged
}

func (c *pathConverter) convertPhi(n *node, phi *ir.InstPhi) *expr.Node {
	return c.mergeEdges(n, func(from *node) *expr.Node { return c.getValue(from, cfg.Incoming(phi, from.block)) })
}

func (c *pathConverter) addExit(cond *expr.Node) {
	if body := c.builder.Body; !cond.IsFalse() {
		body.Exits = append(body.Exits, ifconvert.Exit{Cond: cond})
	}
}

func (c *pathConverter) load(t expr.Type, predicate, address *expr.Node, src ir.Instruction) *expr.Node {
	return c.builder.Load(t, predicate, address, len(c.builder.Body.Stores), src)
}

func (c *pathConverter) convertInstruction(n *node, inst ir.Instruction, predicate *expr.Node) bool {
	lookup := func(v value.Value) *expr.Node { return c.getValue(n, v) }
	var result *expr.Node
	switch inst := inst.(type) {
	case *ir.InstPhi:
		if n == c.nodes[0] {
			return true
		}
		result = c.convertPhi(n, inst)
	case *ir.InstStore:
		body := c.builder.Body
		body.Stores = append(body.Stores, ifconvert.Store{Address: lookup(inst.Dst), Value: lookup(inst.Src), Predicate: predicate, Src: inst})
		return true
	case *ir.InstLoad:
		t, _ := expr.TypeOf(inst.ElemType)
		result = c.load(t, predicate, lookup(inst.Src), inst)
	default:
		if c.IsIgnorable(inst) {
			return true
		}
		if comparison := c.matchComparison(inst); comparison != nil {
			result = c.convertComparison(comparison, predicate, lookup)
		} else if result = c.convertComputation(inst, predicate, lookup); result == nil {
			return false
		}
	}
	c.values[definition{value: inst.(value.Value), iteration: n.iteration}] = result
	c.region.SpeculatesFloats = c.region.SpeculatesFloats || !predicate.IsTrue() && result.MayRaise()
	return true
}

// convertComputation replaces a condition that has a usual value by that value, behind an exit for the other.
func (c *pathConverter) convertComputation(inst ir.Instruction, predicate *expr.Node, lookup func(value.Value) *expr.Node) *expr.Node {
	isTrue, hasUsual := c.usualConditions[inst]
	if !hasUsual {
		return c.ConvertWithOperands(inst, lookup)
	}
	g, cond := c.Graph, *inst.Operands()[0]
	usual, unusual := g.False(), lookup(cond)
	if isTrue {
		usual, unusual = g.True(), g.Not(unusual)
	}
	c.addExit(g.And(predicate, unusual))
	return c.ConvertWithOperands(inst, func(v value.Value) *expr.Node {
		if v == cond {
			return usual
		}
		return lookup(v)
	})
}

// convertTerminator makes one exit of the edges that leave the fast path, and gives the others their predicates.
func (c *pathConverter) convertTerminator(n *node, predicate *expr.Node) {
	g := c.Graph
	c.addExit(g.And(predicate, c.getBranchCondition(n, func(b *ir.Block) bool { return !n.continuesIn(b) })))
	for _, to := range n.successors {
		taken := g.True()
		if len(n.successors) > 1 {
			taken = c.getBranchCondition(n, func(b *ir.Block) bool { return b == to.block })
		}
		c.edges[[2]*node{n, to}] = g.And(predicate, taken)
	}
}

// getBranchCondition returns when the terminator of n goes to a block that isTarget accepts.
func (c *pathConverter) getBranchCondition(n *node, isTarget func(*ir.Block) bool) *expr.Node {
	g, targets := c.Graph, cfg.Succs(n.block)
	differs := g.False() // from the first target, which is a switch's default
	for i, b := range targets {
		if isTarget(b) == isTarget(targets[0]) {
			continue
		}
		if operand := c.getValue(n, cfg.GetBranchCondition(n.block.Term)); isBranch(n.block) {
			differs = g.Not(operand)
		} else {
			differs = g.Or(differs, g.Eq(operand, c.Value(n.block.Term.(*ir.TermSwitch).Cases[i-1].X)))
		}
	}
	if isTarget(targets[0]) {
		return g.Not(differs)
	}
	return differs
}

func isBranch(b *ir.Block) bool {
	_, ok := b.Term.(*ir.TermCondBr)
	return ok
}
