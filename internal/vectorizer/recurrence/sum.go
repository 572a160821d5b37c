package recurrence

import (
	"math"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// maxExactIterations keeps the totals of a modular or capped sum exact in 64 bits.
const maxExactIterations = 1 << 10

// sum is s += x for integers, where only the last s is used. Each term of x has accumulators of its own size.
type sum struct {
	base
	input   *expr.Node // its type is that in which the total is computed
	terms   []term
	modulus int64 // if not 0, only the remainder is kept
	ceiling int64 // if not 0, the sum saturates there; no term is negative then
	// isSummed says that another sum adds up the values that this one goes through.
	isSummed bool
	// summed and weight make this that other sum: it also gains weight times the phi summed.
	summed *expr.Node
	weight int64
}

// matchSumOfSums takes a += x; b += a, as in the checksums of Adler and Fletcher.
func (m *matcher) matchSumOfSums(a expr.Carried) []Recurrence {
	g, inner := m.Graph, m.matchSum(a, nil)
	if inner == nil {
		return nil
	}
	for _, b := range m.Carried {
		if b == a || !expr.DependsOn(a.Phi)(b.Next) || m.found.Find(b.Phi) != nil || m.isReadOutside(a, b) {
			continue
		}
		outer := m.matchSum(b, inner)
		if outer == nil || outer.modulus != inner.modulus {
			continue
		}
		own, rest := g.Sum(outer.input).Partition(expr.DependsOn(a.Phi))
		if len(own.Terms) != 1 || own.Terms[0].Node != g.Resize(expr.ZExt, a.Phi, outer.input.Type) || outer.input.Type.Bits > inner.input.Type.Bits {
			continue
		}
		outer.input, outer.summed, outer.weight, inner.isSummed = g.FromSum(rest), a.Phi, own.Terms[0].Factor, true
		if inner.modulus != 0 {
			inner.requireInitBelow(g, inner.modulus)
			outer.requireInitBelow(g, inner.modulus)
		}
		return []Recurrence{inner, outer}
	}
	return nil
}

func (m *matcher) matchModularSum(c expr.Carried) Recurrence {
	if r := m.matchSum(c, nil); r != nil && r.modulus != 0 && !m.isReadOutside(c) {
		r.requireInitBelow(m.Graph, r.modulus)
		return r
	}
	return nil
}

// matchCappedSum takes s = min(s + x, c).
func (m *matcher) matchCappedSum(c expr.Carried) Recurrence {
	g, next := m.Graph, c.Next
	if next.Op == expr.Trunc {
		next = next.Args[0]
	}
	if next.Op.Unsigned() != expr.UMin || next.Args[1].Op != expr.Const || m.isReadOutside(c) {
		return nil
	}
	ceiling, input := next.Args[1].Aux, g.Difference(next.Args[0], g.Cast(expr.ZExt, c.Phi, next.Type))
	bounds := g.Range(input)
	if expr.DependsOn(c.Phi)(input) || !bounds.Fits(expr.ZExt, 32) || ceiling <= 0 || ceiling > min(next.Type.Max()-bounds.Hi, 1<<60) || c.Phi.Type.Unsigned(ceiling) != uint64(ceiling) {
		return nil
	}
	r := &sum{base: newBase(c), ceiling: ceiling}
	r.requireInitBelow(g, ceiling+1)
	r.input = g.Cast(expr.ZExt, input, expr.I64)
	return r
}

// matchSum takes s += x or s = (s + x) % m. The sum may read another, given as other.
func (m *matcher) matchSum(c expr.Carried, other *sum) *sum {
	g, t := m.Graph, c.Phi.Type
	if !t.IsInt() || t == expr.Bool {
		return nil
	}
	linear := newLinearMatcher(g, c.Phi)
	if form, ok := linear.split(c.Next); ok && form.factor == linear.one {
		return &sum{base: newBase(c), input: form.offset}
	}
	modulus := guessModulus(c.Next)
	if modulus < 2 || modulus > 1<<20 || t.Unsigned(modulus) != uint64(modulus) {
		return nil
	}
	// Each phi is below the modulus. Saying so lets ranges rule out overflow.
	reduced := map[*expr.Node]*expr.Node{c.Phi: g.ByConst(expr.URem, c.Phi, modulus)}
	if other != nil && other.modulus == modulus {
		reduced[other.phi()] = g.ByConst(expr.URem, other.phi(), modulus)
	}
	next := g.Replacer(reduced)(c.Next)
	exact := findCongruentSum(g, next, modulus, reduced)
	if exact == nil || g.URange(rewriteAsRemainders(g, next, modulus)).Hi >= modulus {
		return nil
	}
	input := g.Difference(exact, g.Cast(expr.ZExt, c.Phi, expr.I64))
	if expr.DependsOn(c.Phi)(input) {
		return nil
	}
	return &sum{base: newBase(c), input: input, modulus: modulus}
}

func (r *sum) Name() string {
	switch {
	case r.isSummed:
		return "sum of sums"
	case r.modulus != 0:
		return "modular sum"
	}
	return "sum"
}

func (r *sum) Traits() Traits {
	traits := lanewiseTraits
	traits.SupportsOverlap, traits.IsKnownToLLVM = !r.isSummed, !r.isSummed && r.modulus == 0 && r.ceiling == 0
	for _, t := range r.terms {
		if t.y != nil {
			traits.FullRegisterBits |= t.x.Type.Bits
		}
	}
	return traits
}

func (r *sum) Operands() (nodes []*expr.Node) {
	for _, t := range r.terms {
		nodes = append(nodes, dropNil(t.x, t.y, t.cond)...)
	}
	return nodes
}

func (r sum) Lower(l *Lowering) Recurrence {
	if input := l.Idioms(r.input); r.isSummed {
		r.terms = []term{l.newSummedTerm(input)}
	} else {
		r.terms = l.splitTerms(input)
	}
	return &r
}

func (r *sum) NewGenerator(l *VectorLoop) Generator {
	return &sumGenerator{generator: r.newGenerator(l), r: r}
}

type sumGenerator struct {
	generator
	r            *sum
	accumulators []irbuild.Variables // for each term
	// earlier adds up what the accumulators held before each vector iteration, if the sum isSummed.
	earlier irbuild.Variables
	// weighted adds up each byte times the later lanes of its vector, where an accumulator has lost track of lanes.
	weighted irbuild.Variable
	// summedTotal is the total of the values that the phi had between Begin and End.
	summedTotal value
}

func (k *sumGenerator) MaxIterations() int64 {
	count := int64(math.MaxInt64)
	for _, t := range k.r.terms {
		if t.maxAdds != 0 {
			count = min(count, t.maxAdds/int64(k.UF), 1<<32)
		}
	}
	if k.r.modulus != 0 || k.r.ceiling != 0 {
		return min(count, maxExactIterations)
	}
	return count
}

func (k *sumGenerator) Begin() {
	for _, t := range k.r.terms {
		zero := irbuild.Const(t.x.Type, k.VF, 0)
		if t.y != nil {
			zero = irbuild.GetPartialZero(t.instruction, t.x.Type, k.VF)
		}
		if k.accumulators = append(k.accumulators, k.declareParts("sum", zero)); k.r.isSummed {
			k.earlier = k.declareParts("sums", zero)
		}
		if k.r.isSummed && t.y != nil {
			k.weighted = k.b.Declare("weighted", irbuild.GetPartialZero(irbuild.PairProducts, expr.I8, k.VF))
		}
	}
}

func (k *sumGenerator) Update(it Iteration) {
	b := k.b
	for i, t := range k.r.terms {
		before := b.GetAll(k.accumulators[i])
		if k.r.isSummed {
			b.SetAll(k.earlier, k.forEachPart(func(part int) value { return b.Add(b.Get(k.earlier[part]), before[part]) }))
		}
		b.SetAll(k.accumulators[i], k.forEachPart(func(part int) value { return k.addTerm(it, t, part, before[part]) }))
	}
}

func (k *sumGenerator) addTerm(it Iteration, t term, part int, accumulator value) value {
	b, x, mask := k.b, it.Vector(t.x)[part], it.ActiveLanes()[part]
	if t.cond != nil {
		mask = b.And(mask, it.Vector(t.cond)[part])
	}
	if t.y == nil && t.x.Op == expr.ZExt && t.x.Args[0].Type == expr.Bool && b.Target.HasMaskRegisters {
		if mask = b.And(mask, it.Vector(t.x.Args[0])[part]); t.maxAdds != 0 {
			return b.Select(mask, b.Target.Increment(b, accumulator), accumulator)
		}
		return b.Select(mask, b.ByConst(expr.Add, accumulator, 1), accumulator)
	}
	if t.y == nil {
		return b.Add(accumulator, b.Select(mask, x, irbuild.ConstLike(x, 0)))
	}
	y, neutral := it.Vector(t.y)[part], irbuild.ConstLike(x, 0)
	if t.instruction == irbuild.AbsDiffSums {
		neutral = y
	}
	x = b.Select(mask, x, neutral)
	if laneCount := k.VF.Min; k.r.isSummed { // two products with at most 63 do not saturate
		pairs := b.PartialReduce(irbuild.BytePairs, nil, x, irbuild.ConstVector(expr.I8, laneCount, func(lane int) int64 { return int64(laneCount - 1 - lane) }))
		b.Set(k.weighted, b.PartialReduce(irbuild.PairProducts, b.Get(k.weighted), pairs, irbuild.ConstLike(pairs, 1)))
	}
	return b.PartialReduce(t.instruction, accumulator, x, y)
}

func (k *sumGenerator) End() {
	b, r, totalType := k.b, k.r, k.r.input.Type
	before := b.Cast(expr.ZExt, k.getScalar(), totalType)
	total := before
	for i, t := range r.terms {
		lanes := b.CombinePairwise(b.GetAll(k.accumulators[i]), b.Add)
		if t.isUpperHalf { // the sum of the previous term holds these halves too, modulo 2^32
			wrapped := b.CombinePairwise(b.GetAll(k.accumulators[i-1]), b.Add)
			total = b.Add(total, b.SumLanes(expr.ZExt, b.Sub(wrapped, b.ByConst(expr.Shl, lanes, 16)), totalType))
			total = b.Add(total, b.ByConst(expr.Shl, b.SumLanes(t.extension, lanes, totalType), 16))
		} else if !t.wraps {
			total = b.Add(total, b.SumLanes(t.extension, lanes, totalType))
		}
	}
	if r.isSummed {
		k.summedTotal = k.computeSummedTotal(before, total)
	}
	if r.summed != nil {
		summedTotal := k.GetGenerator(r.summed).(*sumGenerator).summedTotal
		total = b.Add(total, b.ByConst(expr.Mul, b.Cast(expr.Trunc, summedTotal, totalType), r.weight))
	}
	if r.modulus != 0 {
		total = b.ByConst(expr.URem, total, r.modulus)
	}
	if r.ceiling != 0 {
		total = b.ByConst(expr.UMin, total, r.ceiling)
	}
	k.setScalar(b.Cast(expr.Trunc, total, k.phi.Type))
}

// computeSummedTotal counts each term once for every later iteration: VF * UF times for each later vector
// iteration, and then once for each later lane of its own. The lanes past the end saw the final value, and are taken out again.
func (k *sumGenerator) computeSummedTotal(before, after value) value {
	b, t, vf, extension := k.b, k.r.input.Type, k.VF, k.r.terms[0].extension
	accumulators, earlier := b.GetAll(k.accumulators[0]), b.GetAll(k.earlier)
	step, isPartial := b.Cast(expr.Trunc, k.VFxUF, t), k.r.terms[0].y != nil
	if isPartial {
		_, vf = irbuild.GetElementAndVF(accumulators[0])
	}
	weighted := k.forEachPart(func(part int) value {
		laterLanes := irbuild.Const(t, vf, int64((k.UF-1-part)*k.VF.Min)) // those of the later vectors only
		if !isPartial {
			laterLanes = b.Sub(b.Splat(b.ByConst(expr.Sub, step, 1), vf), b.StepVector(t, vf, part))
		}
		return b.MulAdd(b.Resize(extension, accumulators[part], t), laterLanes, b.Mul(b.Resize(extension, earlier[part], t), b.Splat(step, vf)))
	})
	laneCount := b.Mul(k.CountVectorIterations(), k.VFxUF)
	unused := b.Sub(laneCount, b.Sub(k.GetIndex(), k.GetStart()))
	total := b.MulAdd(b.Cast(expr.Trunc, laneCount, t), before, b.ReduceBy(expr.Add, weighted...))
	if isPartial {
		total = b.Add(total, b.SumLanes(extension, b.Get(k.weighted), t))
	}
	return b.Sub(total, b.Mul(b.Cast(expr.Trunc, unused, t), after))
}
