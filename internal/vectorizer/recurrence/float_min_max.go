package recurrence

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// floatMinMax is the least or greatest float of a loop that stores nothing. Each lane breaks its own ties
// as the program does, so the lane that had the winning iteration still holds its value. Only zeros of
// both signs need to know which came first, and then the original loop runs again from its start.
type floatMinMax struct {
	base
	cond, input     *expr.Node
	isMax, hasExits bool
}

func (*floatMinMax) Name() string { return "min/max reduction" }

func (r *floatMinMax) Traits() Traits {
	traits := lanewiseTraits
	traits.SupportsOverlap = !r.hasExits
	return traits
}

func (r *floatMinMax) Operands() []*expr.Node { return []*expr.Node{r.input, r.cond} }

func (r floatMinMax) Lower(l *Lowering) Recurrence {
	r.input, r.cond = l.Lower(r.input), l.Lower(r.cond)
	return &r
}

func (r *floatMinMax) NewGenerator(l *VectorLoop) Generator {
	return &floatMinMaxGenerator{generator: r.newGenerator(l), r: r}
}

type floatMinMaxGenerator struct {
	generator
	r    *floatMinMax
	best irbuild.Variables
}

func (k *floatMinMaxGenerator) Begin() {
	k.best = k.declareParts("best", k.b.Splat(k.getScalar(), k.VF))
}

func (k *floatMinMaxGenerator) Enter(it Iteration) { it.DefineVector(k.phi, k.b.GetAll(k.best)) }

func (k *floatMinMaxGenerator) Update(it Iteration) {
	b, wins, latest, held := k.b, it.Vector(k.r.cond), it.Vector(k.r.input), it.Vector(k.phi)
	b.SetAll(k.best, k.forEachPart(func(part int) value {
		return b.Select(b.And(it.ActiveLanes()[part], wins[part]), latest[part], held[part])
	}))
}

func (k *floatMinMaxGenerator) End() {
	b, t := k.b, k.phi.Type
	parts, first := b.GetAll(k.best), k.getScalar()
	best := b.ReduceMinMax(k.r.isMax, parts...)
	// Only a NaN at the start or a zero at the end needs further tests.
	b.If(b.Binary(expr.Or, b.Not(b.FCmp(expr.Ordered, first, first)), b.FCmp(expr.Equal, best, irbuild.ConstLike(best, 0))), func() {
		hasBits := func(bits int64) value {
			return b.AnyLane(k.forEachPart(func(part int) value { return b.ByConst(expr.Eq, b.Reinterpret(parts[part], expr.Int(t.Bits)), bits) })...)
		}
		hasNaN := b.AnyLane(k.forEachPart(func(part int) value { return b.Not(b.FCmp(expr.Ordered, parts[part], parts[part])) })...)
		b.BranchIfUnlikely(b.Binary(expr.Or, hasNaN, b.And(hasBits(0), hasBits(t.Min()))), k.GetScalarRerun(), "vec.exact")
	})
	k.setScalar(best)
}
