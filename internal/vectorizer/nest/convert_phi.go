package nest

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
)

// convertPhis enters l, and defines the phis of its header. It returns those that are no inductions, in the order of l.carried.
func (c *converter) convertPhis(l *loop, entry *ir.Block) (others []*ir.InstPhi, ok bool) {
	g, phis := c.graph, cfg.Phis(l.source.Header)
	inits, steps := map[*ir.InstPhi]*expr.Node{}, map[*ir.InstPhi]*expr.Node{}
	first := g.Index(0)
	for _, phi := range phis {
		if inits[phi] = c.getValue(cfg.Incoming(phi, entry)); inits[phi] == nil {
			return nil, false
		}
		if steps[phi] = c.findStep(phi, l.source); steps[phi] != nil && first.Is(0) {
			l.first, first = c.chooseFirst(inits[phi], steps[phi])
		}
	}
	l.constraints = system{newVariable(l.counter).sub(l.first)} // until the last value is known
	c.enter(l)
	counter := c.counterNodes[l.counter]
	for _, phi := range phis {
		if step := steps[phi]; step != nil {
			c.define(phi, g.Add(inits[phi], g.Mul(step, g.Cast(expr.Trunc, g.Sub(counter, first), step.Type))))
		}
	}
	for _, phi := range phis {
		if steps[phi] != nil {
			continue
		}
		// LLVM may keep i as the previous value of i + 1.
		if next := c.previewNext(phi, l.source, nil); next != nil && g.Replacer(map[*expr.Node]*expr.Node{counter: g.Plus(first, -1)})(next) == inits[phi] {
			c.define(phi, g.Replacer(map[*expr.Node]*expr.Node{counter: g.Plus(counter, -1)})(next))
			continue
		}
		t := inits[phi].Type
		others, l.carried = append(others, phi), append(l.carried, carried{phi: c.newLeaf(t), init: inits[phi], result: c.newLeaf(t)})
	}
	for i, phi := range others {
		c.define(phi, l.carried[i].phi)
	}
	return others, true
}

// findStep returns what phi gains in each iteration of source, if that is invariant in the nest.
func (c *converter) findStep(phi *ir.InstPhi, source *cfg.Loop) *expr.Node {
	t, _ := expr.TypeOf(phi.Type())
	if t.IsFloat() || t == expr.Bool {
		return nil
	}
	current := c.newLeaf(t)
	if next := c.previewNext(phi, source, current); next != nil {
		if step := c.graph.Difference(next, current); !c.varies(step) {
			return step
		}
	}
	return nil
}

// previewNext returns the next value of phi if it is a short computation on current, which stands for phi, and on defined values.
func (c *converter) previewNext(phi *ir.InstPhi, source *cfg.Loop, current *expr.Node) *expr.Node {
	remainingCount := 8
	var preview func(v value.Value) *expr.Node
	preview = func(v value.Value) *expr.Node {
		if v == phi {
			return current
		}
		if _, isDefined := c.definitions[v]; isDefined || !c.isInside(v) {
			return c.getValue(v)
		}
		inst, ok := v.(ir.Instruction)
		if remainingCount--; !ok || remainingCount < 0 {
			return nil
		}
		return c.convertPure(inst, preview)
	}
	return preview(cfg.Incoming(phi, source.Latches[0]))
}

// chooseFirst returns the first value of a loop's counter, given one of its inductions. If that starts at an outer counter,
// as in "for j = i", the loop's counter does too, so that a subscript j does not depend on the outer loop.
func (c *converter) chooseFirst(init, step *expr.Node) (first polynomial, node *expr.Node) {
	g := c.graph
	node = g.Index(0)
	if !step.Is(1) && !step.Is(-1) {
		return nil, node
	}
	assumptionCount := len(c.assumptions)
	p, ok := c.toPolynomial(init)
	c.assumptions = c.assumptions[:assumptionCount] // any first value is correct
	if !ok || !p.hasConstantCoefficients() || slices.ContainsFunc(p, func(t term) bool { return t.getCounter() != noCounter && abs(t.factor) != 1 }) {
		return nil, node
	}
	for _, t := range p.scale(step.Aux) {
		if counter := t.getCounter(); counter != noCounter {
			first, node = first.add(polynomial{t}), g.Add(node, g.ByConst(expr.Mul, c.counterNodes[counter], t.factor))
		}
	}
	return first, node
}
