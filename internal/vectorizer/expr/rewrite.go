package expr

import (
	"cmp"
	"math"
	"slices"
)

// Mapping takes each node to its replacement.
type Mapping func(*Node) *Node

// Rewriter returns a mapping that asks rule about each node once, from the top.
// Where rule returns nil, the node is rebuilt from its mapped arguments.
func (g *Graph) Rewriter(rule func(n *Node, mapped Mapping) *Node) Mapping {
	return g.newRewriterFrom(0, rule)
}

// newRewriterFrom keeps the nodes with an ID below oldest, which cannot hold a later one.
func (g *Graph) newRewriterFrom(oldest int, rule func(n *Node, mapped Mapping) *Node) Mapping {
	var done NodeMap[*Node]
	var mapped Mapping
	mapped = func(n *Node) *Node {
		if n == nil || n.ID < oldest {
			return n
		}
		result := done.Get(n)
		if result == nil {
			if result = rule(n, mapped); result == nil {
				result = g.Rebuild(n, mapped)
			}
			done.Set(n, result)
		}
		return result
	}
	return mapped
}

// Rebuild returns n with each argument mapped.
func (g *Graph) Rebuild(n *Node, mapped Mapping) *Node {
	var args []*Node
	for i, arg := range n.Args {
		if replacement := mapped(arg); replacement != arg {
			if args == nil {
				args = slices.Clone(n.Args)
			}
			args[i] = replacement
		}
	}
	if args == nil {
		return n
	}
	return g.WithArgs(n, args...)
}

// WithArgs returns the operation of n on other arguments.
func (g *Graph) WithArgs(n *Node, args ...*Node) *Node {
	changed := *n
	changed.Args = args
	return g.Make(changed)
}

// Replacer returns a mapping that replaces the table's keys, all at once.
func (g *Graph) Replacer(table map[*Node]*Node) Mapping {
	oldest := math.MaxInt
	for n := range table {
		oldest = min(oldest, n.ID)
	}
	return g.newRewriterFrom(oldest, func(n *Node, _ Mapping) *Node { return table[n] })
}

// Assuming returns a mapping that simplifies nodes for where cond holds.
func (g *Graph) Assuming(cond *Node) Mapping {
	facts := map[*Node]*Node{}
	for _, part := range g.Conjuncts(cond) {
		test, negated := part.Negated()
		if facts[test] = g.True(); negated {
			facts[test] = g.False()
		}
	}
	return g.Replacer(facts)
}

// Substitute returns n with one node replaced. It stays out of other inner
// loops, where the same Iter and Phi nodes mean something else.
func (g *Graph) Substitute(n, old, replacement *Node) *Node {
	level := old.Level()
	return g.newRewriterFrom(old.ID, func(x *Node, _ Mapping) *Node {
		switch {
		case x == old:
			return replacement
		case level >= 0 && !x.VariesIn(level):
			return x
		}
		return nil
	})(n)
}

// At returns n as it is in one iteration of the loop at this depth.
func (g *Graph) At(n *Node, depth int, iteration *Node) *Node {
	return g.Substitute(n, g.Iter(depth), iteration)
}

// Canonicalizer returns a mapping under which integer expressions that differ only
// in order and grouping are one node, and so are float sums if floats is set.
// It is for comparing, not for emitting.
func (g *Graph) Canonicalizer(floats bool) Mapping {
	return g.Rewriter(func(n *Node, mapped Mapping) *Node {
		n = g.Rebuild(n, mapped)
		switch {
		case floats && (n.Op == FAdd || n.Calls("fmuladd")):
			return g.combineSorted(FAdd, g.Addends(n))
		case !n.Type.IsInt():
			return n
		case n.Op == Mul && n.IsIndexOnly() && n.Args[1].Op != Const:
			return g.multiplyOut(g.Sum(n.Args[0]), g.Sum(n.Args[1]))
		}
		if sum := g.Sum(n); len(sum.Terms) != 1 || sum.Terms[0].Node != n {
			return g.FromSum(sum)
		}
		if n.Type == Bool && n.Op == Or {
			return g.Not(g.combineSorted(And, g.Conjuncts(g.Not(n))))
		}
		if n.Type == Bool && n.Op == And {
			return g.combineSorted(And, g.Conjuncts(n))
		}
		if !n.Op.IsAssociative() {
			return n
		}
		return g.combineSorted(n.Op, flatten(n.Op, n, nil))
	})
}

// multiplyOut returns the product of two sums as a sum, so that (i + 1) * n is i * n + n.
func (g *Graph) multiplyOut(a, b Sum) *Node {
	if len(a.Terms)*len(b.Terms) > 16 {
		return g.Mul(g.FromSum(a), g.FromSum(b))
	}
	product := g.scale(b, a.Const)
	for _, x := range a.Terms {
		product = g.merge(product, g.scale(g.Sum(x.Node), x.Factor*b.Const))
		for _, y := range b.Terms {
			// The constants go to a trip count, where they may undo its shift.
			count, other := x.Node, y.Node
			if other.Op == LShr {
				count, other = other, count
			}
			scaled := g.scale(g.Sum(count), x.Factor*y.Factor)
			product = g.merge(product, g.scale(g.Sum(other), scaled.Const))
			for _, term := range scaled.Terms {
				product = g.merge(product, g.scale(g.Sum(g.Mul(term.Node, other)), term.Factor))
			}
		}
	}
	return g.FromSum(product)
}

// Addends returns what a tree of additions adds up, of integers or of floats.
func (g *Graph) Addends(n *Node) []*Node {
	var addends []*Node
	for todo := []*Node{n}; len(todo) > 0; todo = todo[1:] {
		switch n := todo[0]; {
		case len(addends)+len(todo) > maxOperands:
			addends = append(addends, n)
		case n.Op == Add || n.Op == FAdd:
			todo = append(todo, n.Args...)
		case n.Calls("fmuladd"):
			todo = append(todo, g.Binary(FMul, n.Args[0], n.Args[1]), n.Args[2])
		default:
			addends = append(addends, n)
		}
	}
	return addends
}

// combineSorted combines the operands in a fixed order.
func (g *Graph) combineSorted(op Op, operands []*Node) *Node {
	slices.SortFunc(operands, func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) })
	total := operands[0]
	for _, operand := range operands[1:] {
		total = g.Binary(op, total, operand)
	}
	return total
}

// maxOperands is beyond any unrolled chain. Flattening must stop somewhere, since squaring doubles the size.
const maxOperands = 64

func flatten(op Op, n *Node, into []*Node) []*Node {
	if n.Op != op || len(into) > maxOperands {
		return append(into, n)
	}
	return flatten(op, n.Args[1], flatten(op, n.Args[0], into))
}

// Walk calls visit once for each node under the roots, and goes below those for
// which it returns true. Nil roots are skipped.
func Walk(visit func(*Node) bool, roots ...*Node) {
	var seen NodeSet
	var walk func(nodes []*Node)
	walk = func(nodes []*Node) {
		for _, n := range nodes {
			if n != nil && seen.Add(n) && visit(n) {
				walk(n.Args)
			}
		}
	}
	walk(roots)
}

// Find returns the nodes with this op under the roots, in the order they were made.
func Find(op Op, roots ...*Node) []*Node {
	var found []*Node
	Walk(func(n *Node) bool {
		if n.Op == op {
			found = append(found, n)
		}
		return true
	}, roots...)
	slices.SortFunc(found, func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

// DependsOn returns a test of whether a node is, or is computed from, one of the sources.
func DependsOn(sources ...*Node) func(*Node) bool {
	var asked, users NodeSet
	for _, source := range sources {
		asked.Add(source)
		users.Add(source)
	}
	var uses func(*Node) bool
	uses = func(n *Node) bool {
		if asked.Add(n) && slices.ContainsFunc(n.Args, uses) {
			users.Add(n)
		}
		return users.Has(n)
	}
	return uses
}

// MapAll returns what mapped gives for each node, asked in order.
func MapAll[T any](nodes []*Node, mapped func(*Node) T) []T {
	all := make([]T, len(nodes))
	for i, n := range nodes {
		all[i] = mapped(n)
	}
	return all
}
