package recurrence

import (
	"math"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// secondOrder is s = A * s + x for two floats s and an invariant matrix A: a biquad filter in any of its forms, or an
// oscillator. It is scanned as a first-order filter is, with powers of A. In all that follows, nil stands for 0.
type secondOrder struct {
	base
	factors matrix
	inputs  [2]*expr.Node
}

type matrix [2][2]*expr.Node

// matchSecondOrder returns nil unless the cycle is linear and may be reassociated.
func (m *matcher) matchSecondOrder(cycle []expr.Carried) Recurrence {
	t := cycle[0].Phi.Type
	if len(cycle) != 2 || !t.IsFloat() || cycle[1].Phi.Type != t {
		return nil
	}
	if cycle[0].Next == cycle[1].Phi { // the first gets a phi for its next value, which a mere copy does not need
		cycle = []expr.Carried{cycle[1], cycle[0]}
	}
	r := &secondOrder{base: newBase(cycle...)}
	for row, c := range cycle {
		input := c.Next
		for column, other := range cycle {
			linear := newLinearMatcher(m.Graph, other.Phi)
			form, ok := linear.split(c.Next)
			if !ok || form.factor != nil && !form.factor.IsInvariant() || !m.Reassociate && !linear.reassociates {
				return nil
			}
			rest, ok := linear.split(input)
			if !ok {
				return nil
			}
			if r.factors[row][column], input = form.factor, rest.offset; column == 1 && input != linear.zero {
				r.inputs[row] = input
			}
		}
	}
	r.next = m.NewPhi(t, 0)
	return r
}

func (*secondOrder) Name() string { return "second-order scan" }

// Traits asks for a run that repays the powers of A, whose chain of multiplications nothing overlaps.
func (*secondOrder) Traits() Traits {
	return Traits{SupportsMasking: true, Reassociates: true, IsBoundByShuffles: true, MinTripCount: 64}
}

func (r *secondOrder) Operands() []*expr.Node { return dropNil(r.inputs[0], r.inputs[1]) }

// GetPreconditions keeps every power of A finite, and its determinant a normal number.
func (r *secondOrder) GetPreconditions(g *expr.Graph, vf, _ int) (preconditions []*expr.Node) {
	t := r.phi().Type
	limit := g.Float(t, math.Exp2(getExponentRange(t)/float64(vf))/2)
	for _, factor := range dropNil(r.factors[0][0], r.factors[0][1], r.factors[1][0], r.factors[1][1]) {
		preconditions = append(preconditions, g.FCmp(expr.Less, g.Intrinsic("fabs", t, factor), limit))
	}
	determinant := g.Binary(expr.FMul, r.factors[0][1], r.factors[1][0]) // negated
	if diagonal := multiply(g, r.factors[0][0], r.factors[1][1]); diagonal != nil {
		determinant = g.Binary(expr.FSub, determinant, diagonal)
	}
	return append(preconditions, requireNormalPower(g, determinant, vf)...)
}

func (r secondOrder) Lower(l *Lowering) Recurrence {
	r.inputs = [2]*expr.Node{l.Lower(r.inputs[0]), l.Lower(r.inputs[1])}
	return &r
}

// isDelay reports whether the second value is the first one's predecessor, as in the direct forms. It then needs no scan of its own.
func (r *secondOrder) isDelay() bool { return r.carried[1].Next == r.phi() && r.inputs[0] != nil }

func isOne(n *expr.Node) bool {
	constant, ok := n.Float()
	return ok && constant == 1
}

func multiply(g *expr.Graph, a, b *expr.Node) *expr.Node {
	switch {
	case a == nil || b == nil:
		return nil
	case isOne(a):
		return b
	case isOne(b):
		return a
	}
	return g.Binary(expr.FMul, a, b)
}

// getPower returns A to a positive power, in doubles: a filter with its poles near 1 is sensitive to the rounding of its factors.
func (r *secondOrder) getPower(g *expr.Graph, exponent int) (power matrix) {
	var left, right matrix
	if exponent > 1 {
		left, right = r.getPower(g, exponent/2), r.getPower(g, exponent-exponent/2)
	}
	for row := range power {
		for column, factor := range r.factors[row] {
			switch terms := dropNil(multiply(g, left[row][0], right[0][column]), multiply(g, left[row][1], right[1][column])); {
			case len(terms) == 2:
				power[row][column] = g.Binary(expr.FAdd, terms[0], terms[1])
			case len(terms) == 1:
				power[row][column] = terms[0]
			case exponent == 1 && factor != nil:
				power[row][column] = convertFloat(g, factor, expr.F64)
			}
		}
	}
	return power
}

// convertFloat keeps a 1 a constant.
func convertFloat(g *expr.Graph, n *expr.Node, t expr.Type) *expr.Node {
	switch {
	case isOne(n):
		return g.Float(t, 1)
	case t == expr.F64:
		return g.Cast(expr.FPExt, n, t)
	}
	return g.Cast(expr.FPTrunc, n, t)
}

func (r *secondOrder) NewGenerator(l *VectorLoop) Generator {
	k := &secondOrderGenerator{generator: r.newGenerator(l), r: r}
	for i, c := range r.carried {
		k.states[i].carrier = r.newCarrier(l, expr.NoOp)
		k.states[i].phi = c.Phi
	}
	return k
}

type secondOrderGenerator struct {
	generator
	r      *secondOrder
	states [2]prefixCarrier
}

func (k *secondOrderGenerator) forEachState(apply func(state *prefixCarrier)) {
	apply(&k.states[0])
	apply(&k.states[1])
}

func (k *secondOrderGenerator) Begin()                { k.forEachState((*prefixCarrier).Begin) }
func (k *secondOrderGenerator) End()                  { k.forEachState((*prefixCarrier).End) }
func (k *secondOrderGenerator) Evaluate(it Iteration) { it.Vector(k.phi) }

func (k *secondOrderGenerator) Update(it Iteration) {
	k.forEachState(func(state *prefixCarrier) { state.Update(it) })
}

// A pair holds a vector for each of the two values.
type pair [2]value

func (p pair) mapEach(mapped func(value) value) pair {
	for i, v := range p {
		if v != nil {
			p[i] = mapped(v)
		}
	}
	return p
}

func (k *secondOrderGenerator) Define(it Iteration) {
	b, zero := k.b, irbuild.Const(k.phi.Type, k.VF, 0)
	carry := pair{b.Get(k.states[0].carry), b.Get(k.states[1].carry)}
	var before [2]values
	var after values
	for part := range k.UF {
		var local pair // the state after each lane, had it been 0 before the vector
		for i, input := range k.r.inputs {
			if input != nil {
				local[i] = it.Vector(input)[part]
			}
		}
		for getSource := range getRounds(zero) {
			earlier := local.mapEach(func(v value) value { return k.states[0].shuffleRound(v, zero, getSource) })
			// Where several lanes take in one, that has the state of its whole block, as does the lane before it.
			if k.r.isDelay() && getSource(k.VF.Min-2) == getSource(k.VF.Min-1) {
				earlier[1] = k.states[0].shuffleRound(local[0], zero, func(lane int) int { return getSource(lane) - 1 + getSource(lane)/k.VF.Min })
			}
			local = k.join(earlier, local, func(lane int) int { return lane - getSource(lane) })
		}
		last := k.join(carry, local, func(lane int) int { return lane + 1 })
		totals := local.mapEach(b.SplatLast)
		if k.r.isDelay() {
			last[1], totals[1] = b.Splice(carry[0], last[0]), b.Shuffle(local[0], nil, k.VF.Min, func(int) int { return k.VF.Min - 2 })
		}
		for i := range before {
			before[i], k.states[i].last = append(before[i], b.Splice(carry[i], last[i])), last[i]
		}
		after, carry = append(after, last[0]), k.join(carry, totals, func(int) int { return k.VF.Min })
	}
	for i := range before {
		k.states[i].total = carry[i]
		it.DefineVector(k.states[i].phi, before[i])
	}
	it.DefineVector(k.r.next, after)
}

// join returns A^e * earlier + later, where getExponent gives each lane's e. Where that is not positive, earlier is 0.
func (k *secondOrderGenerator) join(earlier, later pair, getExponent func(lane int) int) pair {
	for row := range later {
		for column, v := range earlier {
			if v == nil {
				continue
			}
			switch factors, isUnit := k.getFactors(row, column, getExponent); {
			case factors == nil:
			case isUnit && later[row] == nil:
				later[row] = v
			case later[row] == nil:
				later[row] = k.b.Mul(v, factors)
			default:
				later[row] = k.b.MulAdd(v, factors, later[row])
			}
		}
	}
	return later
}

// getFactors returns one entry of each lane's power of A, and whether all are 1.
func (k *secondOrderGenerator) getFactors(row, column int, getExponent func(lane int) int) (factors value, isUnit bool) {
	g, t, entries := k.Graph, k.phi.Type, make([]*expr.Node, k.VF.Min)
	isZero, isUnit, isUniform := true, true, true
	for lane := range entries {
		exponent := getExponent(lane)
		if exponent <= 0 { // any finite factor serves
			exponent = getExponent(k.VF.Min - 1)
		}
		entries[lane] = g.Zero(t)
		if entry := k.r.getPower(g, exponent)[row][column]; entry != nil {
			entries[lane], isZero = convertFloat(g, entry, t), false
		}
		isUnit, isUniform = isUnit && isOne(entries[lane]), isUniform && entries[lane] == entries[0]
	}
	switch {
	case isZero:
		return nil, false
	case isUniform:
		return k.Splat(entries[0]), isUnit
	}
	scalars := k.NewScalarIteration(irbuild.Index(0))
	return k.Setup.BuildVector(t, k.VF, func(lane int) value { return scalars.Scalar(entries[lane]) }), false
}
