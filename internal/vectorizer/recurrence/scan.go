package recurrence

import (
	"cmp"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/narrow"
)

// scan is s = s * factor + x or s = s op x, where the loop reads s: a prefix sum.
type scan struct {
	base
	combine       *expr.Node // a node that does op
	input, factor *expr.Node // factor may be nil
	// extension widens the sums within one vector, if they are computed in narrower lanes.
	extension expr.Op
	// isSegmented says that s is kept or restarted, and factor is a mask for that.
	// isFill says that it also adds nothing where it is kept.
	isSegmented, isFill bool
	// minMax, if set, replaces combine with a float comparison.
	minMax *comparison
}

func (m *matcher) newScan(c expr.Carried, combine, input, factor *expr.Node) *scan {
	g := m.Graph
	r := &scan{base: newBase(c), combine: combine, input: input, factor: factor, extension: expr.SExt}
	r.next = m.NewPhi(c.Phi.Type, 0)
	if r.isSegmented = factor != nil && !factor.IsInvariant() && g.Range(factor).Fits(expr.ZExt, 1); r.isSegmented {
		r.factor = g.Neg(factor)
		r.isFill = areExclusive(g, input, r.factor)
	}
	return r
}

// newMinMaxScan takes a running minimum or maximum of floats. With each NaN replaced by a
// value that never wins, the choice is associative.
func (m *matcher) newMinMaxScan(c expr.Carried, rule comparison, x *expr.Node) *scan {
	g := m.Graph
	fallback := rule.getFallbackCondition(g, x)
	var preconditions []*expr.Node
	if rule.wins&(expr.Unordered|expr.Equal) != 0 {
		preconditions = []*expr.Node{g.FCmp(expr.Ordered, c.Init, c.Init)}
	}
	input := g.Select(g.And(rule.predicate, g.FCmp(expr.Ordered, x, x)), x, g.Infinity(x.Type, rule.isMax()))
	r := m.newScan(c, &expr.Node{Op: expr.Select, Type: x.Type}, input, nil)
	r.minMax, r.fallback, r.preconditions = &rule, fallback, preconditions
	return r
}

// areExclusive reports whether one of two values is always 0, by the condition of the first.
func areExclusive(g *expr.Graph, choice, other *expr.Node) bool {
	if choice.Op != expr.Select {
		return false
	}
	cond := choice.Args[0]
	return choice.Args[2].Is(0) && g.Substitute(other, cond, g.True()).Is(0) || choice.Args[1].Is(0) && g.Substitute(other, cond, g.False()).Is(0)
}

func (*scan) Name() string { return "scan" }

func (r *scan) Traits() Traits {
	return Traits{SupportsMasking: true, Reassociates: r.phi().Type.IsFloat() && r.minMax == nil}
}

func (r *scan) Operands() []*expr.Node { return dropNil(r.input, r.factor) }

func (r *scan) GetPreconditions(g *expr.Graph, vf, _ int) []*expr.Node {
	return append(requireNormalPower(g, r.factor, vf), r.preconditions...)
}

func (r scan) Lower(l *Lowering) Recurrence {
	if r.combine.Op == expr.Add && r.factor == nil {
		r.narrowInput(l)
	}
	r.input, r.factor = l.Lower(r.input), l.Lower(r.factor)
	return &r
}

// narrowInput adds up small values within one vector in lanes that just hold 64 of them.
func (r *scan) narrowInput(l *Lowering) {
	input := l.Idioms(r.input)
	each := l.Graph.Range(input)
	for bits := max(l.LaneBits, 8); bits < input.Type.Bits && each.Magnitude() < 1<<32; bits *= 2 {
		for _, extension := range narrow.Extensions {
			if (expr.Range{Lo: 64 * each.Lo, Hi: 64 * each.Hi}).Fits(extension, bits) {
				r.input, r.extension = l.Narrower.GetLowBits(input, bits), extension
				return
			}
		}
	}
}

// fillsByIndex reports whether the scan finds the lane of each value that it keeps, and then permutes.
func (r *scan) fillsByIndex(target *irbuild.Subtarget, vf irbuild.VF) bool {
	return r.isFill && r.input.Type.Bits == 32 && 32*vf.Min == target.RegisterBits && target.HasInstruction(irbuild.PermuteWords)
}

func (r *scan) NewGenerator(l *VectorLoop) Generator {
	return &scanGenerator{prefixCarrier{carrier: r.newCarrier(l, r.extension)}, r}
}

type scanGenerator struct {
	prefixCarrier
	r *scan
}

func (k *scanGenerator) Define(it Iteration) {
	b, r, inputs := k.b, k.r, it.Vector(k.r.input)
	factors := make(values, k.UF)
	if r.factor != nil {
		factors = it.Vector(r.factor)
	}
	carry := b.Get(k.carry)
	before, after := make(values, k.UF), make(values, k.UF)
	for part, factor := range factors {
		local := inputs[part]
		if r.fillsByIndex(b.Target, k.VF) {
			var next value
			k.last, next = k.fill(carry, local, factor)
			before[part], after[part], carry = b.Splice(carry, k.last), k.last, next
			continue
		}
		if r.input.Type == expr.Bool {
			local = k.widen(local)
		}
		for getSource := range getRounds(local) {
			local, factor = k.writeRound(local, factor, getSource)
		}
		var exclusive value // a sum can do without a shuffle across the vector
		if r.combine.Op == expr.Add && factor == nil {
			exclusive = b.Add(carry, k.widen(b.Sub(local, inputs[part])))
		}
		local = k.widen(local)
		if factor != nil && r.factor.IsInvariant() {
			factor = k.getPowers(r.factor, func(lane int) int { return lane + 1 })
		}
		k.last = k.join(carry, factor, local)
		before[part], after[part] = cmp.Or(exclusive, k.restore(b.Splice(carry, k.last))), k.restore(k.last)
		if factor != nil {
			factor = b.SplatLast(factor)
		}
		carry = k.join(carry, factor, b.SplatLast(local))
	}
	k.total = carry
	it.DefineVector(k.phi, before)
	it.DefineVector(r.next, after)
}

// fill gives each lane that keeps its value the input of the latest lane that does not, or else the carry.
// The next carry waits for this one by a select alone: a shuffle across the vector takes 8 cycles on Zen.
func (k *scanGenerator) fill(carry, inputs, keeps value) (filled, next value) {
	b := k.b
	// With -1 for "none", llc would expand the mask by an instruction that waits for its old result on Intel.
	latest := b.Select(b.ByConst(expr.SLt, keeps, 0), irbuild.ConstLike(keeps, -2), b.StepVector(expr.I32, k.VF, 0))
	for getSource := range getRounds(latest) {
		latest = b.Binary(expr.SMax, latest, k.shuffleIdempotent(latest, getSource))
	}
	held := b.LookUp(b.NewTable(inputs, k.VF.Min, k.VF), latest)
	filled = b.Select(b.ByConst(expr.SLt, latest, 0), carry, held)
	next = b.Select(b.ByConst(expr.SLt, b.SplatLast(latest), 0), carry, b.SplatLast(held))
	return filled, next
}

// join continues from earlier through iterations that give later from the identity.
func (k *scanGenerator) join(earlier, factor, later value) value {
	switch b, r := k.b, k.r; {
	case r.minMax != nil:
		// In this form it is one instruction on x86-64. A tie goes to the second value.
		strict, tie := later, earlier
		if r.minMax.takesLast() {
			strict, tie = earlier, later
		}
		if r.minMax.isMax() {
			return b.Select(b.FCmp(expr.Less, tie, strict), strict, tie)
		}
		return b.Select(b.FCmp(expr.Less, strict, tie), strict, tie)
	case r.isSegmented:
		return b.Add(b.Binary(expr.And, earlier, factor), later)
	case factor != nil:
		return b.MulAdd(earlier, factor, later)
	default:
		return b.Apply(r.combine, earlier, later)
	}
}

// shuffleIdempotent is a round's shuffle for an idempotent operation. A lane takes itself in
// where it would take the identity, which needs no second vector.
func (k *scanGenerator) shuffleIdempotent(x value, getSource func(lane int) int) value {
	return k.b.Shuffle(x, nil, k.VF.Min, func(lane int) int { return getSource(lane) % k.VF.Min })
}

// writeRound does one round on a vector, and on the product of the factors up to each lane.
func (k *scanGenerator) writeRound(x, factor value, getSource func(lane int) int) (results, factors value) {
	b, r := k.b, k.r
	if r.minMax != nil || factor == nil && r.combine.Op.IsIdempotent() {
		return k.join(k.shuffleIdempotent(x, getSource), nil, x), nil
	}
	t, _ := irbuild.GetElementAndVF(x)
	identity := k.Splat(k.Graph.Identity(r.combine.Op, t))
	switch earlier := k.shuffleRound(x, identity, getSource); {
	case factor == nil:
		return k.join(earlier, nil, x), nil
	case r.factor.IsInvariant():
		return k.join(earlier, k.getPowers(r.factor, func(lane int) int { return max(lane-getSource(lane), 0) }), x), factor
	case r.isSegmented:
		return k.join(earlier, factor, x), b.Binary(expr.And, factor, k.shuffleRound(factor, irbuild.ConstLike(factor, -1), getSource))
	default:
		return k.join(earlier, factor, x), b.Mul(factor, k.shuffleRound(factor, irbuild.ConstLike(factor, 1), getSource))
	}
}
