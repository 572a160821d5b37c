package recurrence

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// scalarized is any other recurrence. It runs the scalar graph on each lane in turn, with operands from vectors.
type scalarized struct {
	base
	// scalarOperands are the nodes that it reads and that do not depend on it, and vectorOperands their lowered forms.
	scalarOperands, vectorOperands []*expr.Node
	isRead                         bool
}

func (m *matcher) matchScalarized(c expr.Carried) Recurrence {
	return &scalarized{base: newBase(c), isRead: m.isReadOutside(c)}
}

// matchCycle takes values that depend on each other.
func (m *matcher) matchCycle(c expr.Carried) []Recurrence {
	reached := m.FindReachable(c.Next)
	cycle := slices.DeleteFunc(slices.Clone(m.Carried), func(other expr.Carried) bool {
		return !slices.Contains(reached, other.Phi) || !slices.Contains(m.FindReachable(other.Next), c.Phi)
	})
	if len(cycle) < 2 {
		return nil
	}
	if r := m.matchSecondOrder(cycle); r != nil {
		return []Recurrence{r}
	}
	return []Recurrence{&scalarized{base: newBase(cycle...), isRead: m.isReadOutside(cycle...)}}
}

func (r *scalarized) entersInnerLoop() bool {
	isDependent := expr.DependsOn(getPhis(r.carried)...)
	return slices.ContainsFunc(r.carried, func(c expr.Carried) bool { return slices.ContainsFunc(expr.Find(expr.InnerLoop, c.Next), isDependent) })
}

// HasDependentAccess reports whether some recurrence computes the address of a load, or the arguments of a call, as scalars.
func (s Set) HasDependentAccess() bool {
	return slices.ContainsFunc(s, func(r Recurrence) bool {
		_, isScalarized := r.(*scalarized)
		return isScalarized && slices.ContainsFunc(r.Carried(), func(c expr.Carried) bool {
			return slices.ContainsFunc(append(expr.Find(expr.Load, c.Next), expr.Find(expr.Call, c.Next)...), expr.DependsOn(getPhis(r.Carried())...))
		})
	})
}

func (*scalarized) Name() string { return "scalarized recurrence" }

func (*scalarized) Traits() Traits { return Traits{IsSequential: true, IsScalarized: true} }

func (r *scalarized) Operands() []*expr.Node { return r.vectorOperands }

func (r scalarized) Lower(l *Lowering) Recurrence {
	isDependent := expr.DependsOn(getPhis(r.carried)...)
	addOperand := func(n *expr.Node) {
		if !n.IsInvariant() && !isDependent(n) && n.Op != expr.Scope {
			r.scalarOperands, r.vectorOperands = append(r.scalarOperands, n), append(r.vectorOperands, l.Lower(n))
		}
	}
	var nexts []*expr.Node
	for _, c := range r.carried {
		nexts = append(nexts, c.Next)
	}
	expr.Walk(func(n *expr.Node) bool {
		if addOperand(n); isDependent(n) && (n.Op == expr.Load || n.Op == expr.Call) {
			for _, part := range l.Graph.Conjuncts(n.Predicate()) { // a predicate is evaluated part by part
				addOperand(part)
			}
		}
		return isDependent(n)
	}, nexts...)
	return &r
}

func (r *scalarized) NewGenerator(l *VectorLoop) Generator {
	return &scalarizedGenerator{generator: r.newGenerator(l), r: r}
}

type scalarizedGenerator struct {
	generator
	r      *scalarized
	states []values // by loop-carried value: before the first lane, and after each
}

func (k *scalarizedGenerator) Evaluate(it Iteration) { it.Vector(k.phi) }

func (k *scalarizedGenerator) Define(it Iteration) {
	b, carried := k.b, k.r.carried
	for _, operand := range k.r.vectorOperands {
		it.Vector(operand)
	}
	k.states = make([]values, len(carried))
	for i, c := range carried {
		k.states[i] = values{b.Get(k.GetState(c.Phi))}
	}
	for lane := range k.countLanes() {
		one := k.NewScalarIteration(b.Add(it.Scalar(k.Graph.Iter(0)), irbuild.Index(int64(lane))))
		for i, operand := range k.r.scalarOperands {
			one.DefineScalar(operand, b.ExtractLane(it.Vector(k.r.vectorOperands[i])[lane/k.VF.Min], lane%k.VF.Min))
		}
		for i, c := range carried {
			one.DefineScalar(c.Phi, k.states[i][lane])
		}
		for i, c := range carried {
			k.states[i] = append(k.states[i], one.Scalar(c.Next))
		}
	}
	for i, c := range carried {
		it.DefineVector(c.Phi, k.forEachPart(func(part int) value {
			return b.BuildVector(c.Phi.Type, k.VF, func(lane int) value { return k.states[i][part*k.VF.Min+lane] })
		}))
	}
}

func (k *scalarizedGenerator) Update(Iteration) {
	for i, c := range k.r.carried {
		k.b.Set(k.GetState(c.Phi), k.states[i][k.countLanes()])
	}
}
