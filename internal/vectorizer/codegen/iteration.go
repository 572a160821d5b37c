package codegen

import (
	"maps"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vecmath"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/vplan"
)

// An iteration maps nodes to their values in one scalar or vector iteration. It is the recurrence.Iteration.
type iteration struct {
	*planWriter
	b    *irbuild.Builder
	loop *loopWriter // nil for a scalar iteration
	vf   irbuild.VF
	uf   int

	first irbuild.Value // the iteration of the first lane
	// active lanes count for the recurrences, and accessed ones may touch memory.
	active, accessed values
	mayBeEmpty       bool          // an exit may have left no lane active
	activeCount      irbuild.Value // of leading lanes; nil for all

	scalars       map[*expr.Node]irbuild.Value
	vectors       map[*expr.Node]values
	inactiveLanes map[*expr.Node]laneContent

	guard *vplan.Guard // under whose branch code is being written
	// outer evaluates what does not change in this inner loop, in a block before it.
	outer *iteration
	depth int
}

func (w *planWriter) newNextIteration() *iteration { return w.newIteration(w.b, w.b.Get(w.index)) }

func (w *planWriter) newIteration(b *irbuild.Builder, index irbuild.Value) *iteration {
	return &iteration{
		planWriter: w, b: b, vf: irbuild.Scalar, uf: 1, first: index, active: values{nil}, accessed: values{nil},
		scalars: map[*expr.Node]irbuild.Value{}, vectors: map[*expr.Node]values{}, inactiveLanes: map[*expr.Node]laneContent{},
	}
}

func (l *loopWriter) newVectorIteration(first irbuild.Value) *iteration {
	it := l.newIteration(l.b, first)
	it.loop, it.vf, it.uf = l, l.VF, l.UF
	it.active, it.accessed = make(values, l.UF), make(values, l.UF)
	return it
}

func (it *iteration) ActiveLanes() values                        { return it.active }
func (it *iteration) ActiveCount() irbuild.Value                 { return it.activeCount }
func (it *iteration) DefineScalar(n *expr.Node, v irbuild.Value) { it.scalars[n] = v }

func (it *iteration) DefineVector(n *expr.Node, parts values) {
	if it.loop == nil {
		it.scalars[n] = parts[0]
	} else {
		it.vectors[n] = parts
	}
}

func (it *iteration) forEachPart(getPart func(part int) irbuild.Value) values {
	return irbuild.Generate(it.uf, getPart)
}

// Scalar returns n in the first lane. In a vector iteration, n must need no vector.
func (it *iteration) Scalar(n *expr.Node) irbuild.Value {
	switch {
	case n.IsInvariant():
		return it.preheader.Evaluate(n)
	case it.outer != nil && !n.VariesIn(it.depth):
		return it.outer.Scalar(n)
	case it.scalars[n] == nil:
		defer it.b.SetSource(n.Src)()
		it.scalars[n] = it.computeScalar(n)
	}
	return it.scalars[n]
}

func (it *iteration) computeScalar(n *expr.Node) irbuild.Value {
	switch n.Op {
	case expr.Iter:
		return it.first
	case expr.Phi:
		return it.b.Get(it.state[n])
	case expr.Load:
		from := irbuild.Memory{Pointer: it.Scalar(n.Address()), Align: irbuild.GetAlignment(n.Src, n.Type)}
		predicate := n.Predicate()
		if it.loop != nil && it.Loads[n] != nil {
			predicate = it.Loads[n].Predicate
		}
		return it.b.Load(n.Type, irbuild.Scalar, from, it.evaluateScalarPredicate(predicate))
	case expr.Call:
		return it.writeCall(n, it.evaluateScalarPredicate(n.Predicate()), expr.MapAll(n.Args[2:], it.Scalar))
	case expr.LiveOut:
		it.writeInnerLoop(n.Args[0])
		return it.scalars[n]
	default:
		return it.b.Apply(n, expr.MapAll(n.Args, it.Scalar)...)
	}
}

func (it *iteration) writeCall(n *expr.Node, predicate irbuild.Value, args values) irbuild.Value {
	result := it.b.Declare("result", it.preheader.Evaluate(it.Graph.Zero(n.Type)))
	it.b.If(predicate, func() { it.b.Set(result, it.b.CloneCall(n.Src, args)) })
	return it.b.Get(result)
}

// evaluateScalarPredicate returns whether any lane passes a predicate, or nil if one always does.
func (it *iteration) evaluateScalarPredicate(predicate *expr.Node) irbuild.Value {
	uniform, masks := it.evaluatePredicate(predicate)
	return it.b.And(uniform, it.hasActiveLane(masks))
}

// hasActiveLane returns whether a lane of the masks is set, or nil if one always is.
func (it *iteration) hasActiveLane(masks values) irbuild.Value {
	if masks[0] == nil || !it.mayBeEmpty && slices.Equal(masks, it.accessed) {
		return nil
	}
	return it.b.AnyLane(masks...)
}

// evaluatePredicate returns the part of a predicate that all lanes share, and the lanes that pass the rest and may touch memory.
func (it *iteration) evaluatePredicate(predicate *expr.Node) (uniform irbuild.Value, masks values) {
	b, masks := it.b, slices.Clone(it.accessed)
	for _, cond := range it.Graph.Conjuncts(predicate) {
		if it.loop == nil || !cond.IsVarying() {
			uniform = b.And(uniform, it.Scalar(cond))
			continue
		}
		// A masked access to a page that is not present is slow, even with no lane set.
		if bound, ok := canonicalize.MatchActiveLaneMask(cond); ok && it.Masking == vplan.MaskAuto && !it.vf.IsScalable {
			uniform = b.And(uniform, b.Binary(expr.ULt, it.Scalar(it.Graph.Iter(0)), it.preheader.Evaluate(bound)))
		}
		for part, mask := range it.Vector(cond) {
			masks[part] = b.And(masks[part], mask)
		}
	}
	return uniform, masks
}

// Vector returns n in all lanes.
func (it *iteration) Vector(n *expr.Node) values {
	switch {
	case it.loop == nil:
		return values{it.Scalar(n)}
	case n.IsInvariant():
		return slices.Repeat(values{it.loop.Splat(n)}, it.uf)
	case it.outer != nil && !n.VariesIn(it.depth):
		return it.outer.Vector(n)
	// The predicate of a uniform load may need a guard's inner value from outside. Operations are total, so it is computed again.
	case it.vectors[n] == nil && it.Guards[n] != nil && it.Guards[n] != it.guard && slices.Contains(it.Guards[n].Outputs, n):
		it.writeGuarded(it.Guards[n])
	case it.vectors[n] == nil:
		defer it.b.SetSource(n.Src)()
		it.vectors[n] = it.computeVector(n)
	}
	return it.vectors[n]
}

// writeGuarded defines the guard's outputs. No other value from under its branch is used after it.
func (it *iteration) writeGuarded(guard *vplan.Guard) {
	b := it.b
	expr.MapAll(guard.Inputs, it.Vector)
	outputs := expr.MapAll(guard.Outputs, func(n *expr.Node) irbuild.Variables {
		output := b.NewVariables("guarded", irbuild.Type(n.Type, it.vf), it.uf)
		b.SetAll(output, it.Vector(it.Graph.Zero(n.Type)))
		return output
	})
	b.If(b.AnyLane(it.Vector(guard.Cond)...), func() {
		inside := new(*it)
		inside.guard, inside.scalars, inside.vectors, inside.inactiveLanes = guard, maps.Clone(it.scalars), maps.Clone(it.vectors), maps.Clone(it.inactiveLanes)
		for i, n := range guard.Outputs {
			b.SetAll(outputs[i], inside.Vector(n))
		}
	})
	for i, n := range guard.Outputs {
		it.vectors[n] = b.GetAll(outputs[i])
	}
}

func (it *iteration) computeVector(n *expr.Node) values {
	b := it.b
	if !n.IsVarying() {
		return slices.Repeat(values{b.Splat(it.Scalar(n), it.vf)}, it.uf)
	}
	if bound, ok := canonicalize.MatchActiveLaneMask(n); ok {
		limit := it.preheader.Evaluate(bound)
		return it.getLanesBelow(limit, func() irbuild.Value {
			return b.Binary(expr.UMin, b.Call("usub.sat", expr.I64, limit, it.first), it.loop.vfxuf)
		})
	}
	if fields := it.computeBitFields(n); fields != nil {
		return fields
	}
	if it.Graph.IsInduction(n) {
		step, _ := it.Graph.Step(n, 0)
		first, setup := b.Splat(it.Scalar(n), it.vf), it.loop.setup
		return it.forEachPart(func(part int) irbuild.Value {
			return b.Add(first, setup.Mul(setup.StepVector(n.Type, it.vf, part), it.loop.Splat(step)))
		})
	}
	switch n.Op {
	case expr.Phi:
		it.loop.GetGenerator(n).Define(it)
	case expr.Load:
		it.writeLoad(it.Loads[n])
	case expr.LiveOut:
		it.writeInnerLoop(n.Args[0])
	case expr.Call:
		return it.scalarizeCall(n)
	default:
		args := it.getSafeOperands(n)
		if vecmath.FindInNode(n) != nil && it.uf > 1 && !it.vf.IsScalable {
			return it.applyToAllParts(n, args)
		}
		return it.forEachPart(func(part int) irbuild.Value { return b.Apply(n, getColumn(args, part)...) })
	}
	return it.vectors[n]
}

func getColumn(rows []values, part int) values {
	return irbuild.Generate(len(rows), func(row int) irbuild.Value { return rows[row][part] })
}

// getLanesBelow returns the active lane mask of the iterations before limit. getCount gives their number.
func (it *iteration) getLanesBelow(limit irbuild.Value, getCount func() irbuild.Value) values {
	b := it.b
	// The intrinsic is unsigned, and an aligned vector may start before iteration 0.
	if it.vf.IsScalable || it.Masking == vplan.MaskOn && it.loop.Kind != vplan.Aligned {
		return it.forEachPart(func(part int) irbuild.Value {
			return b.ActiveLaneMask(it.vf, b.Add(it.first, b.LaneCount(it.vf, part)), limit)
		})
	}
	return b.PrefixMasks(it.vf, it.uf, getCount(), it.LaneBits)
}

func (it *iteration) scalarizeCall(n *expr.Node) values {
	b := it.b
	uniform, masks := it.evaluatePredicate(n.Predicate())
	for _, arg := range n.Args[2:] {
		if arg.IsVarying() {
			it.Vector(arg)
		}
	}
	return it.forEachPart(func(part int) irbuild.Value {
		return b.BuildVector(n.Type, it.vf, func(lane int) irbuild.Value {
			return it.writeCall(n, b.And(uniform, b.ExtractLane(masks[part], lane)), expr.MapAll(n.Args[2:], func(arg *expr.Node) irbuild.Value {
				if arg.IsVarying() {
					return b.ExtractLane(it.Vector(arg)[part], lane)
				}
				return it.Scalar(arg)
			}))
		})
	})
}
