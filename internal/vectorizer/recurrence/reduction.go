package recurrence

import (
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// reduction is s = s op x in any order, where only the last s is used. Each lane keeps a result, and End combines them.
type reduction struct {
	base
	combine *expr.Node // a node that does op
	input   *expr.Node
	// update is the next value of the lanes in terms of the phi. Floats have it instead of an input, which keeps fused operations.
	update *expr.Node
	// narrowCombine does op in narrower lanes, whose result extension widens.
	narrowCombine *expr.Node
	extension     expr.Op
}

func (m *matcher) matchReduction(c expr.Carried) Recurrence {
	chain := newChainMatcher(m.Graph, c.Phi)
	input, ok := chain.split(c.Next)
	combine := chain.combine
	if !ok || combine == nil {
		combine, input = m.matchPredicatedMinMax(c)
	}
	switch {
	case combine == nil, combine.Op == expr.FMul && !m.Reassociate && !chain.reassociates:
		return nil
	case combine.Op == expr.Intrinsic && (m.isReadOutside(c) || m.isCheaperAsComparison(combine)):
		return nil
	case m.isReadOutside(c):
		return m.newScan(c, combine, input, nil)
	case c.Phi.Type.IsFloat():
		return &reduction{base: newBase(c), combine: combine, update: c.Next}
	}
	return &reduction{base: newBase(c), combine: combine, input: input}
}

// matchPredicatedMinMax takes an integer minimum or maximum whose predicate is joined to its comparison.
func (m *matcher) matchPredicatedMinMax(c expr.Carried) (combine, input *expr.Node) {
	cond, x, ok := m.matchUpdate(c)
	if !ok || !c.Phi.Type.IsInt() {
		return nil, nil
	}
	rule, ok := m.matchComparison(cond, x, c.Phi)
	if !ok {
		return nil, nil
	}
	op := rule.getIntegerOp()
	return &expr.Node{Op: op, Type: x.Type}, m.Graph.Select(rule.predicate, x, m.Graph.Identity(op, x.Type))
}

func (r *reduction) Name() string {
	if r.combine.Op == expr.FAdd {
		return "reassociated sum"
	}
	return "reduction"
}

func (r *reduction) Traits() Traits {
	traits := lanewiseTraits
	traits.SupportsScalable, traits.Reassociates = irbuild.ReducesScalable(r.combine), r.phi().Type.IsFloat()
	traits.IsKnownToLLVM = r.update == nil && r.combine.Op != expr.UAddSat || r.update != nil && r.update.Op != expr.Select && llfile.Flags(r.update.Aux).Has(llfile.Reassoc)
	return traits
}

func (r *reduction) Operands() []*expr.Node { return dropNil(r.input, r.update) }

// Lower finds the minimum of bytes in bytes. Its identity is then no identity of the wide type, so at least one lane must be active.
func (r reduction) Lower(l *Lowering) Recurrence {
	r.input, r.update = l.Lower(r.input), l.Lower(r.update)
	op := r.combine.Op
	if r.input == nil || l.MayStopEarly || !r.input.Op.IsExtension() || !op.IsIdempotent() && op != expr.Xor || r.input.Args[0].Type == expr.Bool {
		return &r
	}
	if r.input, r.extension = r.input.Args[0], r.input.Op; r.extension == expr.ZExt {
		op = op.Unsigned()
	}
	r.narrowCombine = &expr.Node{Op: op, Type: r.input.Type}
	return &r
}

func (r *reduction) NewGenerator(l *VectorLoop) Generator {
	return &reductionGenerator{generator: r.newGenerator(l), r: r, combine: r.combine}
}

type reductionGenerator struct {
	generator
	r            *reduction
	combine      *expr.Node
	accumulators irbuild.Variables
}

func (k *reductionGenerator) Begin() {
	t := k.phi.Type
	switch {
	case k.r.narrowCombine != nil:
		k.combine, t = k.r.narrowCombine, k.r.narrowCombine.Type
	case t == expr.Bool:
		t = expr.Int(k.LaneBits)
	case k.combine.Op == expr.Intrinsic: // a minimum of floats has no identity
		k.accumulators = k.declareParts("acc", k.b.Splat(k.getScalar(), k.VF))
		return
	}
	k.accumulators = k.declareParts("acc", k.Splat(k.Graph.Identity(k.combine.Op, t)))
}

func (k *reductionGenerator) Enter(it Iteration) {
	if k.r.update != nil {
		it.DefineVector(k.phi, k.b.GetAll(k.accumulators))
	}
}

func (k *reductionGenerator) Update(it Iteration) {
	b, active, before := k.b, it.ActiveLanes(), k.b.GetAll(k.accumulators)
	b.SetAll(k.accumulators, k.forEachPart(func(part int) value {
		if k.r.update != nil {
			return b.Select(active[part], it.Vector(k.r.update)[part], it.Vector(k.phi)[part])
		}
		t, _ := irbuild.GetElementAndVF(before[part])
		return b.Select(active[part], b.Apply(k.combine, before[part], b.Cast(expr.SExt, it.Vector(k.r.input)[part], t)), before[part])
	}))
}

func (k *reductionGenerator) End() {
	total := k.b.Reduce(k.combine, k.b.GetAll(k.accumulators)...)
	k.setScalar(k.b.Apply(k.r.combine, k.getScalar(), k.b.Resize(k.r.extension, total, k.phi.Type)))
}
