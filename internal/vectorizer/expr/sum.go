package expr

import (
	"cmp"
	"math/bits"
	"slices"
)

// Sum is an integer as a constant plus multiples of other nodes, modulo its width.
type Sum struct {
	Type  Type
	Const int64
	Terms []Term // invariants first, so that their part of the sum is one node
}

// Term is a multiple of a node that is no sum itself.
type Term struct {
	Node   *Node
	Factor int64
}

// Sum returns the integer n as a sum.
func (g *Graph) Sum(n *Node) Sum {
	if n.Op == Const {
		return Sum{Type: n.Type, Const: n.Aux}
	}
	if known, ok := g.sums.get(n); ok {
		return *known
	}
	var sum Sum
	ok := false
	if len(n.Args) == 2 && n.Type != Bool {
		sum, ok = g.computeSum(n.Op, n.Args[0], n.Args[1])
	}
	if !ok {
		sum = Sum{Type: n.Type, Terms: []Term{{n, 1}}}
	}
	g.sums.set(n, &sum)
	return sum
}

func (g *Graph) computeSum(op Op, a, b *Node) (Sum, bool) {
	switch c, isConst := b.Int(); {
	case a.Type == Bool:
		return Sum{}, false
	case op == Add:
		return g.merge(g.Sum(a), g.Sum(b)), true
	case op == Sub:
		return g.merge(g.Sum(a), g.scale(g.Sum(b), -1)), true
	case op == Mul && isConst:
		return g.scale(g.Sum(a), c), true
	case op == Shl && isConst:
		return g.scale(g.Sum(a), 1<<uint64(c)), true
	case op == Xor && b.Is(-1):
		return g.merge(g.scale(g.Sum(a), -1), g.Sum(b)), true
	}
	return Sum{}, false
}

func (g *Graph) scale(s Sum, by int64) Sum {
	scaled := Sum{Type: s.Type, Const: s.Type.Wrap(s.Const * by)}
	for _, term := range s.Terms {
		factor := s.Type.Wrap(term.Factor * by)
		part := Sum{Type: s.Type, Terms: []Term{{term.Node, factor}}}
		// (x >> k) << k is x when the shift lost nothing. Trip counts have this form.
		x, k, shifted := term.Node.ByConst(LShr)
		if shifted && k > 0 && int64(bits.TrailingZeros64(uint64(factor))) >= k && (term.Node.Aux == Exact || int64(g.TrailingZeros(x)) >= k) {
			part = g.scale(g.Sum(x), factor>>k)
		}
		scaled = g.merge(scaled, part)
	}
	return scaled
}

func (g *Graph) merge(a, b Sum) Sum {
	if len(b.Terms) == 0 { // the terms of a sum are never edited, so they can be shared
		return Sum{Type: a.Type, Const: a.Type.Wrap(a.Const + b.Const), Terms: slices.Clip(a.Terms)}
	}
	all := slices.Concat(a.Terms, b.Terms)
	slices.SortFunc(all, func(x, y Term) int {
		return cmp.Or(cmp.Compare(x.Node.Deps, y.Node.Deps), cmp.Compare(x.Node.ID, y.Node.ID))
	})
	merged := all[:0]
	for _, term := range all {
		if last := len(merged) - 1; last >= 0 && merged[last].Node == term.Node {
			merged[last].Factor = a.Type.Wrap(merged[last].Factor + term.Factor)
		} else {
			merged = append(merged, term)
		}
	}
	merged = slices.DeleteFunc(merged, func(t Term) bool { return t.Factor == 0 })
	return Sum{Type: a.Type, Const: a.Type.Wrap(a.Const + b.Const), Terms: merged}
}

// FromSum returns the one node that stands for the sum.
func (g *Graph) FromSum(s Sum) *Node {
	if len(s.Terms) == 2 && s.Const == 0 && s.Terms[0].Factor == 1 && s.Terms[1].Factor == 1 {
		// (n & -8) + (n & 7): a count that LLVM has split between two loops.
		x, high, ok := s.Terms[0].Node.ByConst(And)
		if y, low, also := s.Terms[1].Node.ByConst(And); ok && also && x == y && high&low == 0 {
			return g.ByConst(And, x, high|low)
		}
	}
	raw := func(op Op, a, b *Node) *Node { return g.intern(Node{Op: op, Type: s.Type, Args: []*Node{a, b}}) }
	var total *Node
	for _, term := range s.Terms {
		op, factor, n := Add, term.Factor, term.Node
		if total != nil && factor < 0 && factor != s.Type.Min() {
			op, factor = Sub, -factor
		}
		if factor != 1 {
			n = raw(Mul, n, g.Const(s.Type, factor))
		}
		if total != nil {
			n = raw(op, total, n)
		}
		total = n
	}
	switch {
	case total == nil:
		return g.Const(s.Type, s.Const)
	case s.Const != 0:
		return raw(Add, total, g.Const(s.Type, s.Const))
	}
	return total
}

// Divided returns the sum with each part divided by c, if all are multiples of it.
func (s Sum) Divided(c int64) (Sum, bool) {
	quotient := Sum{Type: s.Type, Const: s.Const / c}
	exact := s.Const%c == 0
	for _, term := range s.Terms {
		exact = exact && term.Factor%c == 0
		quotient.Terms = append(quotient.Terms, Term{term.Node, term.Factor / c})
	}
	return quotient, exact
}

// Partition splits the sum into the terms that pass the test, and the rest with the constant.
func (s Sum) Partition(test func(*Node) bool) (passed, rest Sum) {
	passed, rest = Sum{Type: s.Type}, Sum{Type: s.Type, Const: s.Const}
	for _, term := range s.Terms {
		if test(term.Node) {
			passed.Terms = append(passed.Terms, term)
		} else {
			rest.Terms = append(rest.Terms, term)
		}
	}
	return passed, rest
}

// SplitPointer returns a pointer's base and its offset from there in bytes.
func (g *Graph) SplitPointer(p *Node) (base, offset *Node) {
	if p.Op == PtrAdd {
		return p.Args[0], p.Args[1]
	}
	return p, g.Index(0)
}

// SplitVaryingOffset returns an address without the terms of its offset that vary in the loop, and those terms.
// start is invariant if the base of the address is.
func (g *Graph) SplitVaryingOffset(address *Node) (start *Node, varying Sum) {
	base, offset := g.SplitPointer(address)
	varying, invariant := g.Sum(offset).Partition(func(term *Node) bool { return !term.IsInvariant() })
	return g.Add(base, g.FromSum(invariant)), varying
}

// SplitConstantOffset returns an address without the constant part of its offset, and that part.
func (g *Graph) SplitConstantOffset(address *Node) (rest *Node, offset int64) {
	_, bytes := g.SplitPointer(address)
	offset = g.Sum(bytes).Const
	if rest = g.rows.Get(address); rest == nil {
		rest = g.Plus(address, -offset)
		g.rows.Set(address, rest)
	}
	return rest, offset
}

// LowHalf returns the 32-bit value of which the 64-bit n is the zero extension, however that is written.
func (g *Graph) LowHalf(n *Node) (*Node, bool) {
	if _, mask, ok := n.ByConst(And); n.Type == I64 && (ok && mask == 1<<32-1 || n.Op == ZExt && n.Args[0].Type == I32) {
		return g.Cast(Trunc, n.Args[0], I32), true
	}
	return nil, false
}

// Difference returns a - b with whatever they share cancelled.
func (g *Graph) Difference(a, b *Node) *Node {
	pair := [2]int32{int32(a.ID), int32(b.ID)}
	difference := g.differences[pair]
	if difference == nil {
		sum, _ := g.computeSum(Sub, g.AsInt(a), g.AsInt(b))
		difference = g.FromSum(sum)
		g.differences[pair] = difference
	}
	return difference
}

// Step returns what n gains in each iteration of the loop at this depth, if that
// is the same every time.
func (g *Graph) Step(n *Node, depth int) (*Node, bool) {
	step, known := g.steps[depth].get(n)
	if !known {
		step, _ = g.findStep(n, depth)
		g.steps[depth].set(n, step)
	}
	return step, step != nil
}

func (g *Graph) findStep(n *Node, depth int) (*Node, bool) {
	t := Int(n.Type.Bits)
	switch {
	case n.Type.IsFloat() || n.Type == Bool:
		return nil, false
	case !n.VariesIn(depth) || depth == 0 && !n.IsVarying():
		return g.Const(t, 0), true
	}
	step := g.Const(t, 0)
	for _, term := range g.Sum(g.AsInt(n)).Terms {
		part, ok := g.getTermStep(term.Node, depth)
		if !ok {
			return nil, false
		}
		step = g.Add(step, g.ByConst(Mul, part, term.Factor))
	}
	return step, true
}

func (g *Graph) getTermStep(n *Node, depth int) (*Node, bool) {
	fixed := func(x *Node) bool { return !x.VariesIn(depth) || depth == 0 && !x.IsVarying() }
	switch {
	case fixed(n):
		return g.Const(n.Type, 0), true
	case n.Op == Iter:
		return g.Index(1), true
	case n.Op == Trunc:
		if step, ok := g.Step(n.Args[0], depth); ok {
			return g.Cast(Trunc, step, n.Type), true
		}
	case n.Op == Mul:
		for i, factor := range n.Args {
			if !fixed(factor) {
				continue
			}
			if step, ok := g.Step(n.Args[1-i], depth); ok {
				return g.Mul(step, factor), true
			}
		}
	}
	return nil, false
}

// ConstStep is Step for a step that is a constant.
func (g *Graph) ConstStep(n *Node, depth int) (int64, bool) {
	if step, ok := g.Step(n, depth); ok {
		return step.Int()
	}
	return 0, false
}

// Induction returns init + step * Iter, for the loop at this depth.
func (g *Graph) Induction(init, step *Node, depth int) *Node {
	return g.Add(init, g.Mul(step, g.Cast(Trunc, g.Iter(depth), step.Type)))
}

// IsLinear reports whether n gains the same amount in each iteration of the loop at depth 0.
func (g *Graph) IsLinear(n *Node) bool {
	_, ok := g.Step(n, 0)
	return ok
}

// IsInduction reports whether n is an integer that gains an invariant amount from lane to lane.
func (g *Graph) IsInduction(n *Node) bool {
	step, ok := g.Step(n, 0)
	return ok && n.IsVarying() && n.IsIndexOnly() && step.IsInvariant() && n.Type.IsInt()
}
