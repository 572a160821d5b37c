package recurrence

import (
	"slices"
	"strings"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// matchUpdate writes a loop-carried value as "s = cond ? x : s".
func (m *matcher) matchUpdate(c expr.Carried) (cond, x *expr.Node, ok bool) {
	cond, x, ok = m.splitUpdate(c.Next, c.Phi, expr.DependsOn(c.Phi), 0)
	return cond, x, ok && x != nil
}

// splitUpdate returns a nil x if cond is false.
func (m *matcher) splitUpdate(n, phi *expr.Node, isDependent func(*expr.Node) bool, depth int) (cond, x *expr.Node, ok bool) {
	g := m.Graph
	switch {
	case n == phi:
		return g.False(), nil, true
	case !isDependent(n):
		return g.True(), n, true
	case n.Op == expr.Select && depth < 6:
		c1, x1, ok := m.splitUpdate(n.Args[1], phi, isDependent, depth+1)
		c2, x2, also := m.splitUpdate(n.Args[2], phi, isDependent, depth+1)
		switch {
		case !ok || !also:
			return nil, nil, false
		case x1 == nil:
			x = x2
		case x2 == nil:
			x = x1
		default:
			x = g.Select(n.Args[0], x1, x2)
		}
		return g.Select(n.Args[0], c1, c2), x, x != nil && !isDependent(x)
	case len(n.Args) != 2 || !slices.Contains(n.Args, phi):
		return nil, nil, false
	}
	phiIndex, less := slices.Index(n.Args, phi), expr.ULt
	if x = n.Args[1-phiIndex]; n.Op.IsSigned() {
		less = expr.SLt
	}
	switch {
	case n.Op.Unsigned() == expr.UMin:
		cond = g.Binary(less, x, phi)
	case n.Op.Unsigned() == expr.UMax:
		cond = g.Binary(less, phi, x)
	case m.isCheaperAsComparison(n):
		wins := expr.Greater
		if strings.HasPrefix(n.Name, "min") {
			wins = expr.Less
		}
		if phiIndex == 1 {
			wins |= expr.Equal // a tie gives the first operand
		}
		cond = g.And(g.FCmp(expr.Ordered, x, x), g.FCmp(wins|expr.Unordered, x, phi))
	}
	return cond, x, cond != nil && !isDependent(x)
}

// isCheaperAsComparison reports whether n is a float minimum or maximum that skips NaNs, has no
// instruction of its own, and may give the first of two zeros.
func (m *matcher) isCheaperAsComparison(n *expr.Node) bool {
	flags := llfile.Flags(n.Aux)
	skipsNaNs := n.Calls("minnum") || n.Calls("maxnum") || (n.Calls("minimumnum") || n.Calls("maximumnum")) && flags.Has(llfile.NSZ)
	return skipsNaNs && !m.Target.OrdersZeros && !flags.Has(llfile.NSZ|llfile.NoNaNs)
}

// A comparison is the condition of a minimum or maximum: "predicate && x compares with s".
type comparison struct {
	predicate *expr.Node
	wins      expr.Outcome // the outcomes for which x replaces s
	op        expr.Op
}

func (c comparison) isMax() bool           { return c.wins&expr.Greater != 0 }
func (c comparison) takesLast() bool       { return c.wins&expr.Equal != 0 }
func (c comparison) getIntegerOp() expr.Op { return expr.GetMinMaxOp(c.isMax(), c.op.IsSigned()) }

func (m *matcher) matchComparison(cond, x, phi *expr.Node) (comparison, bool) {
	g, isDependent := m.Graph, expr.DependsOn(phi)
	c := comparison{predicate: g.True()}
	for _, part := range g.Conjuncts(cond) {
		if !isDependent(part) {
			c.predicate = g.And(c.predicate, part)
			continue
		}
		wins, ok := expr.OutcomesOf(part, x, phi)
		if !ok || c.wins != 0 {
			return c, false
		}
		test, _ := part.Negated()
		c.op, c.wins = test.Op, wins
	}
	return c, (c.wins&expr.Less != 0) != c.isMax()
}

// getFallbackCondition leaves to scalar code a NaN that would win. The search then restarts
// from the next element, which lanes cannot do.
func (c comparison) getFallbackCondition(g *expr.Graph, x *expr.Node) *expr.Node {
	if c.wins&expr.Unordered == 0 {
		return nil
	}
	return g.And(c.predicate, g.FCmp(expr.Unordered, x, x))
}
