package recurrence

import (
	"slices"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// linear is phi * factor + offset.
type linear struct {
	factor, offset *expr.Node
	roundings      int // float operations between the phi and the result, on the longest path
}

// linearMatcher writes a node as a linear function of a phi, of integers or of floats.
type linearMatcher struct {
	g         *expr.Graph
	phi       *expr.Node
	uses      func(*expr.Node) bool
	add, mul  expr.Op
	zero, one *expr.Node
	known     map[*expr.Node]*linear

	reassociates bool // every float operation on the path allows it
	fused        bool // one of them is an fmuladd
}

func newLinearMatcher(g *expr.Graph, phi *expr.Node) *linearMatcher {
	r := &linearMatcher{g: g, phi: phi, uses: expr.DependsOn(phi), add: expr.Add, mul: expr.Mul, known: map[*expr.Node]*linear{}, reassociates: true}
	if phi.Type.IsFloat() {
		r.add, r.mul = expr.FAdd, expr.FMul
	}
	r.zero, r.one = g.Identity(r.add, phi.Type), g.Identity(r.mul, phi.Type)
	return r
}

func (r *linearMatcher) split(n *expr.Node) (linear, bool) {
	form, ok := r.known[n]
	if !ok {
		form = r.derive(n)
		r.known[n] = form
	}
	if form == nil {
		return linear{}, false
	}
	return *form, true
}

// derive gives a nil factor to what does not use the phi.
func (r *linearMatcher) derive(n *expr.Node) *linear {
	g := r.g
	switch {
	case n == r.phi:
		return &linear{factor: r.one, offset: r.zero}
	case !r.uses(n):
		return &linear{offset: n}
	case n.Type != r.phi.Type:
		return nil
	case n.Op == expr.Select:
		return r.splitSelect(n)
	}
	var args []linear
	for _, arg := range n.Args {
		form, ok := r.split(arg)
		if !ok {
			return nil
		}
		args = append(args, form)
	}
	var form *linear
	switch c, isConst := n.Args[len(n.Args)-1].Int(); {
	case n.Op == r.add:
		form = r.addLinear(args[0], args[1])
	case n.Op == expr.Sub || n.Op == expr.FSub:
		form = r.addLinear(args[0], r.negateLinear(args[1]))
	case n.Op == expr.FNeg:
		form = new(r.negateLinear(args[0]))
	case n.Op == r.mul:
		form = r.multiplyLinear(args[0], args[1])
	case n.Op == expr.Shl && isConst:
		form = r.multiplyLinear(args[0], linear{offset: g.Const(n.Type, 1<<uint64(c))})
	case n.Calls("fmuladd"):
		if form, r.fused = r.multiplyLinear(args[0], args[1]), true; form != nil {
			form = r.addLinear(*form, args[2])
		}
	}
	if form != nil && n.Type.IsFloat() {
		form.roundings++
		r.reassociates = r.reassociates && llfile.Flags(n.Aux).Has(llfile.Reassoc)
	}
	return form
}

func (r *linearMatcher) splitSelect(n *expr.Node) *linear {
	a, ok := r.split(n.Args[1])
	b, also := r.split(n.Args[2])
	// A float that is dropped cannot be multiplied away: it may be infinite.
	if !ok || !also || r.uses(n.Args[0]) || n.Type.IsFloat() && (a.factor == nil || b.factor == nil) {
		return nil
	}
	factor := func(form linear) *expr.Node {
		if form.factor == nil {
			return r.zero
		}
		return form.factor
	}
	return &linear{r.g.Select(n.Args[0], factor(a), factor(b)), r.g.Select(n.Args[0], a.offset, b.offset), max(a.roundings, b.roundings)}
}

func (r *linearMatcher) addLinear(a, b linear) *linear {
	plus := func(x, y *expr.Node) *expr.Node {
		switch {
		case x == nil || x == r.zero && y != nil:
			return y
		case y == nil || y == r.zero:
			return x
		}
		return r.g.Binary(r.add, x, y)
	}
	return &linear{plus(a.factor, b.factor), plus(a.offset, b.offset), max(a.roundings, b.roundings)}
}

func (r *linearMatcher) multiplyLinear(a, b linear) *linear {
	if a.factor == nil {
		a, b = b, a
	}
	times := func(x *expr.Node) *expr.Node {
		switch {
		case x == nil || x == r.zero && a.factor != nil:
			return x
		case x == r.one:
			return b.offset
		}
		return r.g.Binary(r.mul, x, b.offset)
	}
	if b.factor != nil {
		return nil
	}
	return &linear{times(a.factor), times(a.offset), a.roundings}
}

func (r *linearMatcher) negateLinear(a linear) linear {
	minus := func(x *expr.Node) *expr.Node {
		switch {
		case x == nil || x == r.zero && a.factor != nil:
			return x
		case x.Type.IsFloat():
			return r.g.Make(expr.Node{Op: expr.FNeg, Type: x.Type, Args: []*expr.Node{x}})
		}
		return r.g.Neg(x)
	}
	return linear{minus(a.factor), minus(a.offset), a.roundings}
}

// chainMatcher writes a node as "phi op x", for one associative operation.
type chainMatcher struct {
	g            *expr.Graph
	phi          *expr.Node
	uses         func(*expr.Node) bool
	combine      *expr.Node
	reassociates bool
	budget       int
}

func newChainMatcher(g *expr.Graph, phi *expr.Node) *chainMatcher {
	return &chainMatcher{g: g, phi: phi, uses: expr.DependsOn(phi), reassociates: true, budget: 256}
}

func isFloatMinMax(n *expr.Node) bool {
	return n.Op == expr.Intrinsic && slices.Contains([]string{"minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"}, n.Name)
}

// split returns x, which is nil for the phi itself.
func (m *chainMatcher) split(n *expr.Node) (*expr.Node, bool) {
	g := m.g
	if m.budget--; n == m.phi || m.budget < 0 || !m.uses(n) {
		return nil, n == m.phi
	}
	if n.Op == expr.Select && !m.uses(n.Args[0]) {
		a, ok := m.split(n.Args[1])
		b, also := m.split(n.Args[2])
		if !ok || !also || m.combine == nil {
			return nil, false
		}
		return g.Select(n.Args[0], m.getOperandOrIdentity(a), m.getOperandOrIdentity(b)), true
	}
	if !n.Op.IsAssociative() && n.Op != expr.FMul && !isFloatMinMax(n) || m.combine != nil && (m.combine.Op != n.Op || m.combine.Name != n.Name) {
		return nil, false
	}
	m.combine, m.reassociates = n, m.reassociates && llfile.Flags(n.Aux).Has(llfile.Reassoc)
	chain, other := n.Args[0], n.Args[1]
	if m.uses(other) {
		chain, other = other, chain
	}
	x, ok := m.split(chain)
	if x != nil && !m.uses(other) {
		return g.WithArgs(n, x, other), ok
	}
	return other, ok && !m.uses(other)
}

// getOperandOrIdentity needs no true identity for an intrinsic, whose lanes follow Update.
func (m *chainMatcher) getOperandOrIdentity(x *expr.Node) *expr.Node {
	if x == nil {
		return m.g.Identity(m.combine.Op, m.phi.Type)
	}
	return x
}
