package slp

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A vector computes both arms of a branch. Where they do the same to different inputs, the selection moves to those:
//
//	x < 0 ? -((k - x) * m >> s) : (k + x) * m >> s   =>   y = (k + abs(x)) * m >> s;  x < 0 ? -y : y

// minSharedOperations is the fewest that repay a second selection.
const minSharedOperations = 2

type armMerger struct {
	g         *expr.Graph
	roots     []*expr.Node
	useCounts expr.NodeMap[int32] // counted on first use
	mapped    expr.Mapping
}

// newArmMerger returns the mapping that merges the arms of the selections under the roots.
func newArmMerger(g *expr.Graph, roots []*expr.Node) expr.Mapping {
	m := &armMerger{g: g, roots: roots}
	m.mapped = g.Rewriter(m.mergeSelect)
	return m.mapped
}

func (m *armMerger) mergeSelect(n *expr.Node, _ expr.Mapping) *expr.Node {
	if n.IsIndexOnly() || n.Op == expr.Load {
		return n
	}
	if n.Op != expr.Select || !isLaneType(n.Type) {
		return nil
	}
	g, cond, x, y := m.g, n.Args[0], n.Args[1], n.Args[2]
	if m.countSharedOperations(x, y) >= minSharedOperations {
		return m.mergeArms(cond, x, y)
	}
	// One arm may have a last step of its own, such as a negation.
	for _, arms := range [][3]*expr.Node{{cond, x, y}, {g.Not(cond), y, x}} {
		cond, longer, other := arms[0], arms[1], arms[2]
		if !longer.Op.IsIntegerBinary() || longer.Op.IsDivision() {
			continue
		}
		for i, inner := range longer.Args {
			if m.countSharedOperations(inner, other) >= minSharedOperations && m.isPrivate(longer) {
				args := expr.MapAll(longer.Args, m.mapped)
				args[i] = m.mergeArms(cond, inner, other)
				return g.Select(m.mapped(cond), g.WithArgs(longer, args...), args[i])
			}
		}
	}
	return nil
}

func (m *armMerger) isPrivate(n *expr.Node) bool {
	if m.useCounts == nil {
		m.useCounts = countUses(m.roots)
	}
	return m.useCounts.Get(n) <= 1
}

// findDifferingOperands returns the index of the one operand of x that y does not have, and what y has instead.
// The index is -1 unless both do the same operation, for one user each.
func (m *armMerger) findDifferingOperands(x, y *expr.Node) (index int, other *expr.Node) {
	isCast := x.Op.IsExtension() || x.Op == expr.Trunc
	if x == y || !isCast && (!x.Op.IsIntegerBinary() || x.Op.IsDivision()) || x.IsIndexOnly() || !isSameOperation(x, y) || !isLaneType(x.Args[0].Type) {
		return -1, nil
	}
	index = -1
	if isCast {
		index, other = 0, y.Args[0]
	}
	for i, shared := range x.Args {
		if j := slices.Index(y.Args, shared); !isCast && j >= 0 && (i == j || x.Op.IsCommutative()) {
			index, other = 1-i, y.Args[1-j]
		}
	}
	if index < 0 || !m.isPrivate(x) || !m.isPrivate(y) {
		return -1, nil
	}
	return index, other
}

// countSharedOperations leaves out casts, which narrowing may remove.
func (m *armMerger) countSharedOperations(x, y *expr.Node) (count int) {
	for {
		i, other := m.findDifferingOperands(x, y)
		if i < 0 {
			return count
		}
		count += len(x.Args) - 1
		x, y = x.Args[i], other
	}
}

// mergeArms returns "cond ? x : y".
func (m *armMerger) mergeArms(cond, x, y *expr.Node) *expr.Node {
	g := m.g
	if i, other := m.findDifferingOperands(x, y); i >= 0 {
		args := slices.Clone(x.Args)
		for j, arg := range args {
			if j != i {
				args[j] = m.mapped(arg)
			}
		}
		args[i] = m.mergeArms(cond, x.Args[i], other)
		return g.WithArgs(x, args...)
	}
	for _, arms := range [][3]*expr.Node{{cond, x, y}, {g.Not(cond), y, x}} {
		isNegative, difference, sum := arms[0], arms[1], arms[2]
		if difference.Op == expr.Sub && sum == g.Add(difference.Args[0], difference.Args[1]) && isSignTest(g, isNegative, difference.Args[1]) {
			return g.Add(m.mapped(difference.Args[0]), newAbsoluteValue(g, m.mapped(difference.Args[1])))
		}
	}
	return g.Select(m.mapped(cond), m.mapped(x), m.mapped(y))
}

// isSignTest reports whether cond holds where x is negative, and fails where it is positive.
func isSignTest(g *expr.Graph, cond, x *expr.Node) bool {
	return slices.ContainsFunc([]int64{0, 1}, func(bound int64) bool {
		return cond == g.ByConst(expr.SLt, x, bound) || cond == g.Not(g.SLt(g.Const(x.Type, bound-1), x))
	})
}

// newAbsoluteValue works before a sign extension, where the result fits without its sign.
func newAbsoluteValue(g *expr.Graph, x *expr.Node) *expr.Node {
	if x.Op == expr.SExt && isLaneType(x.Args[0].Type) {
		return g.Cast(expr.ZExt, newAbsoluteValue(g, x.Args[0]), x.Type)
	}
	return g.Intrinsic("abs", x.Type, x)
}
