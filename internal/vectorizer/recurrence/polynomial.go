package recurrence

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// polynomial is s = s * factor + x, for an invariant factor, where only the last s is used. Each lane follows
// Horner's rule with the factor raised to VF * UF, and End joins the lanes with the lower powers.
type polynomial struct {
	base
	add, input, factor *expr.Node
}

func (*polynomial) Name() string { return "linear recurrence" }

func (r *polynomial) Traits() Traits {
	return Traits{IsLanewise: true, Reassociates: r.phi().Type.IsFloat()}
}

func (r *polynomial) Operands() []*expr.Node { return []*expr.Node{r.input, r.factor} }

func (r *polynomial) GetPreconditions(g *expr.Graph, vf, uf int) []*expr.Node {
	return requireNormalPower(g, r.factor, vf*uf)
}

func (r polynomial) Lower(l *Lowering) Recurrence {
	r.input = l.Lower(r.input)
	return &r
}

func (r *polynomial) NewGenerator(l *VectorLoop) Generator {
	return &polynomialGenerator{generator: r.newGenerator(l), r: r}
}

type polynomialGenerator struct {
	generator
	r            *polynomial
	accumulators irbuild.Variables
	power        value
}

func (k *polynomialGenerator) Begin() {
	zero := k.Splat(k.Graph.Identity(k.r.add.Op, k.phi.Type))
	k.accumulators = k.declareParts("horner", zero)
	k.b.Set(k.accumulators[k.UF-1], k.b.Insert(zero, k.getScalar(), k.VF.Min-1))
	k.power = k.getPowers(k.r.factor, func(int) int { return k.countLanes() })
}

func (k *polynomialGenerator) Update(it Iteration) {
	k.b.SetAll(k.accumulators, k.forEachPart(func(part int) value {
		return k.b.MulAdd(k.b.Get(k.accumulators[part]), k.power, it.Vector(k.r.input)[part])
	}))
}

func (k *polynomialGenerator) End() {
	b, laneCount, parts := k.b, k.VF.Min, k.b.GetAll(k.accumulators)
	total := parts[0]
	for _, v := range parts[1:] {
		total = b.MulAdd(total, k.getPowers(k.r.factor, func(int) int { return laneCount }), v)
	}
	k.setScalar(b.Reduce(k.r.add, b.Mul(total, k.getPowers(k.r.factor, func(lane int) int { return laneCount - 1 - lane }))))
}
