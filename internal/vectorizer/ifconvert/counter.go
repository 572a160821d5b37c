package ifconvert

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// setCounterRange gives its range to the counter of a loop with constant bounds.
func (conv *Converter) setCounterRange(phi *ir.InstPhi, liveIn *expr.Node) {
	g, loop := conv.Graph, conv.CFG.LoopOf(conv.CFG.BlockOf(phi))
	if loop == nil || loop.Header != conv.CFG.BlockOf(phi) || len(phi.Incs) != 2 || len(loop.Latches) != 1 {
		return
	}
	latch := loop.Latches[0]
	next, isAdd := cfg.Incoming(phi, latch).(*ir.InstAdd)
	first, known := llfile.IntValue(phi.Incs[0].X)
	if phi.Incs[0].Pred == latch {
		first, known = llfile.IntValue(phi.Incs[1].X)
	}
	if !isAdd || !known || next.X != phi {
		return
	}
	step, known := llfile.IntValue(next.Y)
	counter := induction{init: g.Const(liveIn.Type, first), step: g.Const(liveIn.Type, step)}.at(g, 0)
	view := fixedView{conv, map[value.Value]*expr.Node{phi: counter, next: g.Plus(counter, step)}}
	for _, b := range []*ir.Block{loop.Header, latch} {
		branch, ok := b.Term.(*ir.TermCondBr)
		if !ok || !known || loop.Contains(cfg.Succs(b)[0]) == loop.Contains(cfg.Succs(b)[1]) {
			continue
		}
		test, ok := branch.Cond.(*ir.InstICmp)
		if !ok || view.values[test.X] == nil {
			continue
		}
		if _, isConst := llfile.IntValue(test.Y); !isConst {
			continue
		}
		exitCondition := conv.convertCompare(test, view)
		if loop.Contains(cfg.Succs(b)[0]) {
			exitCondition = g.Not(exitCondition)
		}
		bound, ok := BoundFirstTrue(g, exitCondition, 0, false)
		if !ok || !g.At(exitCondition, 0, bound.Iteration).IsTrue() || !g.Range(bound.Iteration).Fits(expr.ZExt, 30) || max(step, -step, first, -first) > 1<<30 {
			continue
		}
		last := first + step*bound.Iteration.Aux
		if r := (expr.Range{Lo: min(first, last), Hi: max(first, last)}); r.Fits(expr.SExt, liveIn.Type.Bits) {
			g.SetRange(liveIn, r)
		}
	}
}

// fixedView gives some values other nodes than the Converter would.
type fixedView struct {
	*Converter
	values map[value.Value]*expr.Node
}

func (f fixedView) Value(v value.Value) *expr.Node {
	if n := f.values[v]; n != nil {
		return n
	}
	return f.Converter.Value(v)
}

func (f fixedView) extend(op expr.Op, v value.Value, t expr.Type) *expr.Node {
	return f.Graph.Resize(op, f.Value(v), t)
}
