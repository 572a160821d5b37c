package lookup

import (
	"slices"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
)

// This file guesses what a table holds from how the loop uses it. A wrong guess costs only a failed check.
// Palettes, gamma curves and hash tables are used in other ways, and get no model.

// uses gives the users of each node of a loop.
type uses map[*expr.Node][]*expr.Node

func findUses(l *canonicalize.Loop) uses {
	u := uses{}
	expr.Walk(func(n *expr.Node) bool {
		for _, arg := range n.Args {
			u[arg] = append(u[arg], n)
		}
		return !n.IsInvariant()
	}, l.Roots()...)
	return u
}

func isAddition(n *expr.Node) bool { return n.Op == expr.Add || n.Op == expr.Sub }

// reachesUser reports whether a user of n, or of a sum or cast that n is part of, passes the test.
func (u uses) reachesUser(n *expr.Node, test func(user *expr.Node) bool) bool {
	for queue := []*expr.Node{n}; len(queue) > 0; queue = queue[1:] {
		for _, user := range u[queue[0]] {
			if test(user) {
				return true
			}
			if (isAddition(user) || user.Op.IsCast()) && !slices.Contains(queue, user) {
				queue = append(queue, user)
			}
		}
	}
	return false
}

// isAdded reports whether an entry is added to other data of its iteration, as a product in a weighted sum is.
func (u uses) isAdded(load *expr.Node) bool {
	return u.reachesUser(load, func(user *expr.Node) bool {
		return isAddition(user) && !slices.ContainsFunc(user.Args, (*expr.Node).IsIndexOnly) && len(expr.Find(expr.Phi, user)) == 0
	})
}

// chooseAffineModel takes entries for exact products if the loop shifts a fraction out of their sum.
func (u uses) chooseAffineModel(load *expr.Node) Model {
	const minFractionBits = MaxSlopeBits - FractionBits + 1 // Rounded covers the slopes of a shorter fraction
	dropsFraction := func(user *expr.Node) bool {
		return isRightShift(user) && user.Args[1].Op == expr.Const && user.Args[1].Aux >= minFractionBits
	}
	if u.reachesUser(load, dropsFraction) {
		return Affine
	}
	return Rounded
}

func isRightShift(n *expr.Node) bool { return n.Op == expr.LShr || n.Op == expr.AShr }

// mayOverflow reports whether an index is the result of arithmetic that a program would clamp: a sum of data, or a scaled one.
func mayOverflow(g *expr.Graph, index *expr.Node) bool {
	if g.Range(index).Fits(expr.ZExt, 8) {
		return false
	}
	for {
		terms := slices.DeleteFunc(slices.Clone(g.Sum(index).Terms), func(t expr.Term) bool { return t.Node.IsInvariant() })
		switch {
		case len(terms) != 1: // a row of a two-dimensional table has a large factor
			return len(terms) > 1 && !slices.ContainsFunc(terms, func(t expr.Term) bool { return max(t.Factor, -t.Factor) >= 16 })
		case terms[0].Node.Op.IsExtension() || terms[0].Node.Op == expr.Trunc:
			index = terms[0].Node.Args[0]
		default:
			return isRightShift(terms[0].Node) && terms[0].Node.Args[0].Op != expr.Load && !terms[0].Node.Args[0].Op.IsExtension()
		}
	}
}
