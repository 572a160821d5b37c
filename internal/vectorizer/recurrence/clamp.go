package recurrence

import (
	"cmp"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/narrow"
)

// clamp is s = min(max(s + add, low), high): a sum that saturates or restarts at a bound, as in Kadane's algorithm.
// Two such steps in a row are again one, so they can be scanned, in lanes of at least 32 bits.
type clamp struct {
	base
	clampStep
	extension expr.Op
	infinity  int64 // beyond every value of s; it stands for a missing bound
}

// clampStep is one value as a function of the phi.
type clampStep struct{ add, low, high *expr.Node }

// clampMatcher writes nodes as clamps. Its sums are exact as long as s stays within limit, the
// bounds within twice that, and the addends of 64 iterations within half of it.
type clampMatcher struct {
	g       *expr.Graph
	phi     *expr.Node
	uses    func(*expr.Node) bool
	ext     expr.Op // how values narrower than a lane are read
	lane    expr.Type
	limit   int64
	addends []*expr.Node
	// failures hold in an iteration in which the clamp differs from the program's arithmetic.
	failures []*expr.Node
	budget   int
}

func (m *matcher) matchClamp(c expr.Carried) Recurrence {
	g, t := m.Graph, c.Phi.Type
	if !t.IsInt() || !slices.Contains([]int{8, 16, 32, 64}, t.Bits) || len(m.UncountableExits()) > 0 {
		return nil
	}
	var checked Recurrence
	for _, ext := range narrow.Extensions {
		k := &clampMatcher{g: g, phi: c.Phi, uses: expr.DependsOn(c.Phi), ext: ext, lane: expr.Int(max(t.Bits, 32)), budget: 32}
		k.limit = 1 << (k.lane.Bits - 3)
		form, ok := k.split(c.Next)
		if !ok || ext == expr.ZExt && t == k.lane || form.low == nil && form.high == nil {
			continue
		}
		r := &clamp{base: newBase(c), clampStep: form, extension: ext, infinity: 2 * k.limit}
		r.preconditions = []*expr.Node{g.Not(k.exceeds(k.widen(c.Init), k.limit))}
		r.fallback = k.exceeds(k.widen(c.Next), k.limit)
		for _, x := range k.addends {
			r.fallback = g.Or(r.fallback, k.exceeds(x, k.limit/128/int64(len(k.addends))))
		}
		for _, failure := range k.failures {
			r.fallback = g.Or(r.fallback, failure)
		}
		if r.next = m.NewPhi(t, 0); len(k.failures) == 0 {
			return r
		}
		checked = cmp.Or[Recurrence](checked, r)
	}
	return checked
}

func (k *clampMatcher) widen(n *expr.Node) *expr.Node { return k.g.Cast(k.ext, n, k.lane) }

func (k *clampMatcher) exceeds(n *expr.Node, limit int64) *expr.Node {
	if k.g.Range(n).Magnitude() <= limit {
		return k.g.False()
	}
	return k.g.ULt(k.g.Const(n.Type, 2*limit), k.g.Plus(n, limit))
}

// limitBound brings a bound in to where it still acts alike on every value within the limit.
func (k *clampMatcher) limitBound(n *expr.Node) *expr.Node {
	return k.g.ByConst(expr.SMin, k.g.ByConst(expr.SMax, n, -2*k.limit), 2*k.limit)
}

func (k *clampMatcher) split(n *expr.Node) (clampStep, bool) {
	g := k.g
	k.budget--
	switch {
	case k.budget < 0 || !n.Type.IsInt() || n.Type.Bits < 8 || n.Type.Bits > k.lane.Bits:
		return clampStep{}, false
	case n == k.phi:
		return clampStep{add: g.Zero(k.lane)}, true
	case !k.uses(n):
		return clampStep{g.Zero(k.lane), k.limitBound(k.widen(n)), k.limitBound(k.widen(n))}, true
	case n.Op == k.ext, n.Op == expr.Trunc && g.Range(n.Args[0]).Fits(k.ext, n.Type.Bits) && n.Args[0].Type == k.lane:
		return k.split(n.Args[0])
	case n.Op == expr.Trunc && n.Args[0].Type == k.lane:
		k.failures = append(k.failures, g.Not(g.Eq(k.widen(n), n.Args[0])))
		return k.split(n.Args[0])
	case n.Op == expr.Select:
		return k.splitSelect(n)
	case len(n.Args) != 2 || n.Args[0].Type != n.Type || n.Args[1].Type != n.Type:
		return clampStep{}, false
	case k.uses(n.Args[0]) && k.uses(n.Args[1]):
		return k.splitMinMax(n)
	}
	chain, other := n.Args[0], n.Args[1]
	if k.uses(other) {
		chain, other = other, chain
	}
	form, ok := k.split(chain)
	if !ok {
		return form, false
	}
	return k.apply(n, form, k.widen(other), chain == n.Args[0])
}

// apply does the operation of n on a form and x. inOrder says that the form is its first operand.
func (k *clampMatcher) apply(n *expr.Node, form clampStep, x *expr.Node, inOrder bool) (clampStep, bool) {
	g, t, op := k.g, n.Type, n.Op
	wide, signed := t == k.lane, t == k.lane || k.ext == expr.SExt
	if op.IsMinMax() {
		op = k.getSignedOp(n)
	}
	saturate := func(x *expr.Node, least, most int64) (clampStep, bool) {
		form, ok := k.plus(form, x)
		return k.atMost(k.atLeast(form, g.Const(k.lane, least)), g.Const(k.lane, most)), ok
	}
	switch {
	case op == expr.SMax:
		return k.atLeast(form, x), true
	case op == expr.SMin:
		return k.atMost(form, x), true
	case op == expr.Add && wide:
		return k.plus(form, x)
	case op == expr.Sub && wide && inOrder:
		return k.plus(form, g.Neg(x))
	case op == expr.Add, op == expr.Sub && inOrder: // a narrow sum must not wrap
		chain := n.Args[slices.IndexFunc(n.Args, k.uses)]
		if x = g.Cast(expr.SExt, g.Cast(expr.Trunc, x, t), k.lane); op == expr.Sub {
			x = g.Neg(x)
		}
		k.failures = append(k.failures, g.Not(g.Eq(k.widen(n), g.Add(k.widen(chain), x))))
		return k.plus(form, x)
	case n.Calls("sadd.sat") && signed:
		return saturate(x, t.Min(), t.Max())
	case n.Calls("ssub.sat") && signed && inOrder:
		return saturate(g.Neg(x), t.Min(), t.Max())
	case op == expr.UAddSat && !signed:
		return saturate(x, 0, int64(t.Unsigned(-1)))
	case n.Calls("usub.sat") && !signed && inOrder:
		return saturate(g.Neg(x), 0, int64(t.Unsigned(-1)))
	}
	return form, false
}

// getSignedOp returns the operation on lanes that does the minimum or maximum n, as long as no lane is negative that n takes for large.
func (k *clampMatcher) getSignedOp(n *expr.Node) expr.Op {
	g := k.g
	if isSigned := n.Type == k.lane || k.ext == expr.SExt; isSigned != n.Op.IsSigned() {
		for _, arg := range n.Args {
			if g.Range(arg).Lo < 0 {
				k.failures = append(k.failures, g.ByConst(expr.SLt, arg, 0))
			}
		}
	}
	return expr.GetMinMaxOp(n.Op.Unsigned() == expr.UMax, true)
}

// splitMinMax takes the better of two paths from the phi, as in max(s - a, max(s, x) - b). Each may have a bound on that side only.
func (k *clampMatcher) splitMinMax(n *expr.Node) (clampStep, bool) {
	a, ok := k.split(n.Args[0])
	b, also := k.split(n.Args[1])
	if !ok || !also || !n.Op.IsMinMax() {
		return clampStep{}, false
	}
	op := k.getSignedOp(n)
	join := func(x, y *expr.Node) *expr.Node {
		if x == nil || y == nil {
			return cmp.Or(x, y)
		}
		return k.g.Binary(op, x, y)
	}
	joined := clampStep{join(a.add, b.add), join(a.low, b.low), join(a.high, b.high)}
	return joined, op == expr.SMax && joined.high == nil || op == expr.SMin && joined.low == nil
}

// plus needs bounds that were not brought in: the program's sum with the real one might wrap.
// A select may stand for a missing bound, which would fail the test for that each time.
func (k *clampMatcher) plus(form clampStep, x *expr.Node) (clampStep, bool) {
	k.addends = append(k.addends, x)
	form.add = k.g.Add(form.add, x)
	for _, bound := range []**expr.Node{&form.low, &form.high} {
		if *bound == nil {
			continue
		}
		if failure := k.exceeds(*bound, k.limit); !failure.IsFalse() {
			if k.failures = append(k.failures, failure); (*bound).Op == expr.Select {
				return form, false
			}
		}
		*bound = k.g.Add(*bound, x)
	}
	return form, true
}

func (k *clampMatcher) atLeast(form clampStep, x *expr.Node) clampStep {
	if x = k.limitBound(x); form.high != nil {
		form.high = k.g.Binary(expr.SMax, form.high, x)
	}
	form.low = k.g.Binary(expr.SMax, cmp.Or(form.low, x), x)
	return form
}

func (k *clampMatcher) atMost(form clampStep, x *expr.Node) clampStep {
	x = k.limitBound(x)
	form.high = k.g.Binary(expr.SMin, cmp.Or(form.high, x), x)
	return form
}

func (k *clampMatcher) splitSelect(n *expr.Node) (clampStep, bool) {
	a, ok := k.split(n.Args[1])
	b, also := k.split(n.Args[2])
	if !ok || !also || k.uses(n.Args[0]) {
		return clampStep{}, false
	}
	either := func(x, y *expr.Node, missing int64) *expr.Node {
		if x == nil && y == nil {
			return nil
		}
		far := k.g.Const(k.lane, missing)
		return k.g.Select(n.Args[0], cmp.Or(x, far), cmp.Or(y, far))
	}
	return clampStep{either(a.add, b.add, 0), either(a.low, b.low, -2*k.limit), either(a.high, b.high, 2*k.limit)}, true
}

func (*clamp) Name() string { return "clamped scan" }

func (r *clamp) Traits() Traits {
	// llc makes no branch of a saturating operation.
	next := r.carried[0].Next
	return Traits{SupportsMasking: true, HasSelectChain: next.Op != expr.Intrinsic && next.Op != expr.UAddSat}
}

func (r *clamp) Operands() []*expr.Node { return dropNil(r.add, r.low, r.high) }

func (r clamp) Lower(l *Lowering) Recurrence {
	r.add, r.low, r.high = l.Lower(r.add), l.Lower(r.low), l.Lower(r.high)
	return &r
}

func (r *clamp) NewGenerator(l *VectorLoop) Generator {
	k := &clampGenerator{prefixCarrier{carrier: r.newCarrier(l, r.extension)}, r}
	k.laneType = r.add.Type
	return k
}

type clampGenerator struct {
	prefixCarrier
	r *clamp
}

// vectorStep is one or more iterations of a clamp in each lane. A nil bound does nothing.
type vectorStep struct{ add, low, high value }

func (k *clampGenerator) Define(it Iteration) {
	b, carry := k.b, k.b.Get(k.carry)
	steps := make([]vectorStep, k.UF)
	for part := range steps {
		getOperand := func(n *expr.Node) value {
			if n == nil {
				return nil
			}
			return it.Vector(n)[part]
		}
		steps[part] = vectorStep{getOperand(k.r.add), getOperand(k.r.low), getOperand(k.r.high)}
	}
	// The vectors alternate, so that the processor finds work for each while the others wait.
	for getSource := range getRounds(steps[0].add) {
		for part, s := range steps {
			steps[part] = k.writeRound(s, getSource)
		}
	}
	before, after := make(values, k.UF), make(values, k.UF)
	for part, local := range steps {
		k.last = k.apply(local, carry)
		before[part], after[part] = k.restore(b.Splice(carry, k.last)), k.restore(k.last)
		carry = b.SplatLast(k.last)
	}
	k.total = carry
	it.DefineVector(k.phi, before)
	it.DefineVector(k.r.next, after)
}

func (k *clampGenerator) apply(s vectorStep, x value) value {
	if x = k.b.Add(x, s.add); s.low != nil {
		x = k.b.Binary(expr.SMax, x, s.low)
	}
	if s.high != nil {
		x = k.b.Binary(expr.SMin, x, s.high)
	}
	return x
}

// writeRound gives each lane the one step that does that of an earlier lane, and then its own.
func (k *clampGenerator) writeRound(s vectorStep, getSource func(lane int) int) vectorStep {
	getEarlier := func(v value, identity int64) value {
		return k.shuffleRound(v, irbuild.ConstLike(v, identity), getSource)
	}
	joined := vectorStep{add: k.b.Add(getEarlier(s.add, 0), s.add)}
	if s.low != nil {
		joined.low = k.apply(vectorStep{add: s.add, low: s.low}, getEarlier(s.low, -k.r.infinity))
	}
	if s.high != nil {
		joined.high = k.apply(s, getEarlier(s.high, k.r.infinity))
	}
	return joined
}
