package recurrence

import "llopt/internal/vectorizer/expr"

// orderedReduction is s += x for floats, in the order of the program. It adds each lane to the scalar state in turn.
type orderedReduction struct {
	base
	input *expr.Node
}

func (*orderedReduction) Name() string { return "ordered reduction" }

func (*orderedReduction) Traits() Traits {
	return Traits{SupportsScalable: true, SupportsMasking: true, IsSequential: true}
}

func (r *orderedReduction) Operands() []*expr.Node { return []*expr.Node{r.input} }

func (r *orderedReduction) Lower(l *Lowering) Recurrence {
	return &orderedReduction{r.base, l.Lower(r.input)}
}

func (r *orderedReduction) NewGenerator(l *VectorLoop) Generator {
	return orderedGenerator{r.newGenerator(l), r.input}
}

type orderedGenerator struct {
	generator
	input *expr.Node
}

func (k orderedGenerator) Update(it Iteration) {
	identity := k.Splat(k.Graph.Identity(expr.FAdd, k.phi.Type))
	for part, v := range it.Vector(k.input) {
		k.setScalar(k.b.ReduceOrdered(k.getScalar(), k.b.Select(it.ActiveLanes()[part], v, identity)))
	}
}
