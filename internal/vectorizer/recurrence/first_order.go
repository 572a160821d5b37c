package recurrence

import "llopt/internal/vectorizer/expr"

// firstOrder is s = x: a value of the previous iteration.
type firstOrder struct {
	base
	input *expr.Node
}

func (*matcher) matchFirstOrder(c expr.Carried) Recurrence {
	if expr.DependsOn(c.Phi)(c.Next) {
		return nil
	}
	return &firstOrder{newBase(c), c.Next}
}

func (*firstOrder) Name() string { return "first-order recurrence" }

func (*firstOrder) Traits() Traits {
	return Traits{SupportsScalable: true, SupportsMasking: true, IsKnownToLLVM: true}
}

func (r *firstOrder) Operands() []*expr.Node { return []*expr.Node{r.input} }

func (r *firstOrder) Lower(l *Lowering) Recurrence { return &firstOrder{r.base, l.Lower(r.input)} }

func (r *firstOrder) NewGenerator(l *VectorLoop) Generator {
	k := &firstOrderGenerator{r.newCarrier(l, expr.SExt), r.input}
	if r.phi().Type == expr.Bool && l.Builder.ShiftsMasks(l.VF) {
		k.laneType = expr.Bool
	}
	return k
}

type firstOrderGenerator struct {
	carrier
	input *expr.Node
}

func (k *firstOrderGenerator) Define(it Iteration) {
	inputs, before := it.Vector(k.input), k.b.Get(k.carry)
	it.DefineVector(k.phi, k.forEachPart(func(part int) value {
		v := k.widen(inputs[part])
		shifted := k.b.Splice(before, v)
		before = v
		return k.restore(shifted)
	}))
}

func (k *firstOrderGenerator) Update(it Iteration) {
	last := k.widen(it.Vector(k.input)[k.UF-1])
	k.setCarry(it, last, last)
}
