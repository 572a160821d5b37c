package codegen

import (
	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// writeInnerLoop runs an inner loop in all lanes at once, until the last lane has left
// it, and defines its results. Each lane does just what its iteration did.
//
// The body is written first, in blocks of its own. What it needs from outside is
// evaluated by the outer iteration meanwhile, and so lands before the loop.
func (it *iteration) writeInnerLoop(loop *expr.Node) {
	b, liveOuts := it.b, it.scalarLiveOuts[loop]
	if it.loop != nil {
		liveOuts = it.vectorLiveOuts[loop]
	}
	uniform, entering := it.evaluatePredicate(loop.Predicate())
	uniform = b.And(uniform, it.hasActiveLane(entering))
	carried := loop.Carried()
	declare := func(n *expr.Node) irbuild.Variables {
		return b.NewVariables("inner", irbuild.Type(n.Type, it.vf), it.uf)
	}
	results := expr.MapAll(liveOuts, declare)
	phis := make([]irbuild.Variables, len(carried))
	iteration := b.NewVariable("inner.index", irbuild.Index(0).Type())

	header, exit := b.NewBlock("inner.body"), ir.NewBlock("inner.end")
	body := it.newIteration(new(*b), it.first)
	body.loop, body.vf, body.uf, body.outer, body.depth, body.accessed = it.loop, it.vf, it.uf, it, loop.Depth(), entering
	body.b.Block, body.activeCount = header, it.activeCount
	body.scalars[it.Graph.Iter(body.depth)] = body.b.Get(iteration)
	for i, c := range carried {
		phis[i] = declare(c.Phi)
		body.DefineVector(c.Phi, body.b.GetAll(phis[i]))
	}
	var lanes *liveLanes
	if it.loop != nil && loop.ExitCondition().IsVarying() {
		lanes = newLiveLanes(it)
		body.accessed = lanes.get(body)
	}
	body.writeInnerIteration(loop, liveOuts, results, phis, lanes)
	body.b.Set(iteration, body.b.ByConst(expr.Add, body.Scalar(it.Graph.Iter(body.depth)), 1))
	if lanes != nil {
		leaving := body.Vector(loop.ExitCondition())
		staying := body.forEachPart(func(part int) irbuild.Value { return body.b.And(body.accessed[part], body.b.Not(leaving[part])) })
		lanes.set(body, staying)
		it.writeLatch(body.b, body.b.AnyLane(staying...), header, exit, Done)
	} else {
		it.writeLatch(body.b, body.b.Not(body.Scalar(loop.ExitCondition())), header, exit, Done)
	}

	for i, c := range carried {
		b.SetAll(phis[i], it.Vector(c.Init))
	}
	for i, out := range liveOuts {
		b.SetAll(results[i], it.Vector(it.Graph.Zero(out.Type)))
	}
	if b.Set(iteration, irbuild.Index(0)); lanes != nil {
		lanes.set(it, entering)
	}
	if uniform != nil {
		b.Branch(uniform, header, exit)
	} else {
		b.Jump(header)
	}
	b.Blocks, b.Block = append(b.Blocks, exit), exit
	for i, out := range liveOuts {
		it.DefineVector(out, b.GetAll(results[i]))
	}
}

// writeInnerIteration does one iteration. A lane that has left keeps its results, and
// goes on computing values that nothing uses.
func (it *iteration) writeInnerIteration(loop *expr.Node, liveOuts []*expr.Node, results, phis []irbuild.Variables, lanes *liveLanes) {
	for i, out := range liveOuts {
		now := it.Vector(out.Args[1])
		if lanes != nil {
			before, latest := it.b.GetAll(results[i]), now
			now = it.forEachPart(func(part int) irbuild.Value { return it.b.Select(it.accessed[part], latest[part], before[part]) })
		}
		it.b.SetAll(results[i], now)
	}
	for i, c := range loop.Carried() {
		it.b.SetAll(phis[i], it.Vector(c.Next))
	}
}

// liveLanes holds the lanes that are still in an inner loop. Without mask
// registers they are kept as wide as the data, or llc would pack and unpack
// them in every iteration.
type liveLanes struct {
	variables irbuild.Variables
	lane      expr.Type
}

func newLiveLanes(it *iteration) *liveLanes {
	lane := expr.Int(it.LaneBits)
	if it.Target.HasMaskRegisters {
		lane = expr.Bool
	}
	return &liveLanes{it.b.NewVariables("inner.live", irbuild.Type(lane, it.vf), it.uf), lane}
}

func (l *liveLanes) get(it *iteration) values {
	held := it.b.GetAll(l.variables)
	if l.lane == expr.Bool {
		return held
	}
	return it.forEachPart(func(part int) irbuild.Value { return it.b.ByConst(expr.SLt, held[part], 0) })
}

func (l *liveLanes) set(it *iteration, masks values) {
	it.b.SetAll(l.variables, it.forEachPart(func(part int) irbuild.Value {
		if masks[part] == nil {
			return irbuild.Const(l.lane, it.vf, -1)
		}
		return it.b.Cast(expr.SExt, masks[part], l.lane)
	}))
}
