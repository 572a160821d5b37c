package expr

import "slices"

// simplifySelect gives one form to the many that branches and selects take.
func (g *Graph) simplifySelect(cond, a, b *Node) *Node {
	if inverse, ok := cond.Negated(); ok {
		return g.Select(inverse, b, a)
	}
	switch {
	case cond.IsTrue(), a == b:
		return a
	case cond.IsFalse():
		return b
	case a.Type == Bool && (a.Op == Const || b.Op == Const):
		return g.selectAsLogic(cond, a, b)
	case a.Is(1) && b.Is(0):
		return g.Cast(ZExt, cond, a.Type)
	case a.Is(0) && b.Is(1):
		return g.Cast(ZExt, g.Not(cond), a.Type)
	}
	for _, rule := range []func(cond, a, b *Node) *Node{g.selectAsMinMax, g.mergeSelects, g.selectOfOffsets, g.selectOfIndices, g.selectInLoop, g.selectOfEquals} {
		if n := rule(cond, a, b); n != nil {
			return n
		}
	}
	return nil
}

func (g *Graph) selectAsLogic(cond, a, b *Node) *Node {
	switch {
	case b.IsFalse():
		return g.And(cond, a)
	case b.IsTrue():
		return g.Or(g.Not(cond), a)
	case a.IsTrue():
		return g.Or(cond, b)
	}
	return g.And(g.Not(cond), b)
}

// selectAsMinMax also sees through the casts that simplifyCompare took off.
func (g *Graph) selectAsMinMax(cond, a, b *Node) *Node {
	if !a.Type.IsInt() || cond.Op != ULt && cond.Op != SLt {
		return nil
	}
	if a.Is(-1) && b.Op == Add && cond.Op == ULt && cond.Args[0] == b && slices.Contains(b.Args, cond.Args[1]) {
		return g.Binary(UAddSat, b.Args[0], b.Args[1])
	}
	for _, form := range [][3]Op{{SLt, SMin, SMax}, {ULt, UMin, UMax}} {
		switch cond {
		case g.Binary(form[0], a, b):
			return g.Binary(form[1], a, b)
		case g.Binary(form[0], b, a):
			return g.Binary(form[2], a, b)
		}
	}
	return nil
}

// mergeSelects joins nested selects that share a condition or an arm.
func (g *Graph) mergeSelects(cond, a, b *Node) *Node {
	for _, arm := range [][3]*Node{{cond, a, b}, {g.Not(cond), b, a}} {
		taken, inner, other := arm[0], arm[1], arm[2]
		if inner.Op != Select {
			continue
		}
		switch test := inner.Args[0]; {
		case g.Implies(taken, test):
			return g.Select(taken, inner.Args[1], other)
		case g.Implies(taken, g.Not(test)):
			return g.Select(taken, inner.Args[2], other)
		case inner.Args[2] == other:
			return g.Select(g.And(taken, test), inner.Args[1], other)
		case inner.Args[1] == other:
			return g.Select(g.And(taken, g.Not(test)), inner.Args[2], other)
		}
	}
	return nil
}

// selectOfOffsets turns "c ? p + 4 : p" into "p + (c ? 4 : 0)".
func (g *Graph) selectOfOffsets(cond, a, b *Node) *Node {
	if a.Type != Pointer {
		return nil
	}
	p, x := g.SplitPointer(a)
	q, y := g.SplitPointer(b)
	if p != q {
		return nil
	}
	return g.Add(p, g.selectStep(cond, x, y))
}

// selectStep writes "c ? x + 4 : x" as "x + (c ? 4 : 0)".
func (g *Graph) selectStep(cond, a, b *Node) *Node {
	switch step, ok := g.Difference(a, b).Int(); {
	case !ok || a.Op == Const:
		return g.Select(cond, a, b)
	case step < 0:
		return g.Add(a, g.Select(cond, g.Index(0), g.Index(-step)))
	default:
		return g.Add(b, g.Select(cond, g.Index(step), g.Index(0)))
	}
}

// selectOfIndices keeps an index linear that an invariant test gives one of two starts.
func (g *Graph) selectOfIndices(cond, a, b *Node) *Node {
	if !a.Type.IsInt() || a.Type == Bool || !cond.IsInvariant() || a.IsInvariant() || !a.IsIndexOnly() || !b.IsIndexOnly() || !g.Difference(a, b).IsInvariant() {
		return nil
	}
	return g.Add(b, g.Select(cond, g.Difference(a, b), g.Zero(a.Type)))
}

// selectInLoop makes the choice between the results of an inner loop's exits
// inside it, so that the loop has one result to keep.
func (g *Graph) selectInLoop(cond, a, b *Node) *Node {
	if cond.Op != LiveOut {
		return nil
	}
	inner := cond.Args[0]
	inside := func(n *Node) *Node {
		if n.Op == LiveOut && n.Args[0] == inner {
			return n.Args[1]
		}
		if n.IsIndexOnly() && !n.VariesIn(inner.Depth()) {
			return n
		}
		return nil
	}
	if inside(a) == nil || inside(b) == nil {
		return nil
	}
	return g.LiveOut(inner, g.Select(cond.Args[1], inside(a), inside(b)))
}

// selectOfEquals drops a test that only skips work which would do nothing, as
// the tests around an unrolled loop and its remainder do.
func (g *Graph) selectOfEquals(cond, a, b *Node) *Node {
	if !a.Type.IsInt() || !cond.IsInvariant() || !a.IsInvariant() || !b.IsInvariant() {
		return nil
	}
	if x, zero, ok := cond.ByConst(Eq); ok && zero == 0 {
		if fixed := g.Replacer(map[*Node]*Node{x: cond.Args[1]}); fixed(b) == a && g.staysDefined(b, fixed) {
			return b
		}
	}
	if x, zero, ok := cond.ByConst(Eq); ok && zero == 0 && x.Type == a.Type && g.Add(a, x) == b {
		return b
	}
	if x, limit, ok := cond.ByConst(ULt); ok && limit > 0 && limit&(limit-1) == 0 {
		wide := g.Resize(ZExt, x, a.Type)
		whole, mask, masked := b.ByConst(And)
		if a == g.ByConst(And, wide, limit-1) && (b == wide || masked && whole == wide && mask&(limit-1) == limit-1) {
			return b
		}
	}
	if x, limit, ok := cond.ByConst(ULt); ok && limit > 0 && limit <= 16 && g.areEqualBelow(x, limit, a, b) {
		return b
	}
	return nil
}

// areEqualBelow tries each value of x below limit, and reports whether a and b are then equal.
func (g *Graph) areEqualBelow(x *Node, limit int64, a, b *Node) bool {
	sum := g.Sum(x)
	if len(sum.Terms) != 1 || sum.Terms[0].Factor != 1 {
		return false
	}
	for v := range limit {
		fixed := g.Replacer(map[*Node]*Node{sum.Terms[0].Node: g.Const(x.Type, v-sum.Const)})
		if fixed(a) != fixed(b) || !g.staysDefined(b, fixed) {
			return false
		}
	}
	return true
}

// staysDefined reports whether fixed gives no division in n a divisor that may be 0, and no shift an amount that may be
// out of range. Such an operation folds to one value, and its instruction may give another.
func (g *Graph) staysDefined(n *Node, fixed Mapping) bool {
	isDefined := true
	Walk(func(x *Node) bool {
		if (x.Op.IsDivision() || x.Op.IsShift()) && fixed(x.Args[1]) != x.Args[1] {
			r := g.Range(fixed(x.Args[1]))
			if x.Op.IsShift() {
				isDefined = isDefined && r.Lo >= 0 && r.Hi < int64(x.Type.Bits)
			} else {
				isDefined = isDefined && (r.Lo > 0 || r.Hi < 0)
			}
		}
		return isDefined
	}, n)
	return isDefined
}

// maxConjuncts keeps the work on one condition bounded. Beyond it, parts stay whole.
const maxConjuncts = 48

// Conjuncts splits a condition into parts that must all hold.
func (g *Graph) Conjuncts(cond *Node) []*Node {
	var parts []*Node
	// A condition is a graph, whose tree could be of exponential size.
	for todo, seen := []*Node{cond}, []*Node{}; len(todo) > 0; todo = todo[1:] {
		n := todo[0]
		if n.IsTrue() || slices.Contains(seen, n) {
			continue
		}
		seen = append(seen, n)
		switch inverse, negated := n.Negated(); {
		case len(seen) > maxConjuncts:
			parts = append(parts, n)
		case n.Op == And:
			todo = append(todo, n.Args...)
		case negated && inverse.Op == Or:
			todo = append(todo, g.Not(inverse.Args[0]), g.Not(inverse.Args[1]))
		default:
			parts = append(parts, n)
		}
	}
	return parts
}

// Disjuncts splits a condition into parts of which any one is enough.
func (g *Graph) Disjuncts(cond *Node) []*Node {
	parts := g.Conjuncts(g.Not(cond))
	for i, part := range parts {
		parts[i] = g.Not(part)
	}
	return parts
}

// All returns the conjunction of the conditions.
func (g *Graph) All(conds ...*Node) *Node {
	all := g.True()
	for _, cond := range conds {
		all = g.And(all, cond)
	}
	return all
}

// Implies reports whether b certainly holds where a does.
func (g *Graph) Implies(a, b *Node) bool {
	if a == b {
		return true
	}
	known := g.Conjuncts(a)
	for _, needed := range g.Conjuncts(b) {
		if !slices.Contains(known, needed) {
			return false
		}
	}
	return true
}
