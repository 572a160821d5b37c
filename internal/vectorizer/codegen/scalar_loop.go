package codegen

import (
	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// writeScalarLoop runs at least one iteration, continues up to limit, and ends in next.
func (w *planWriter) writeScalarLoop(limit irbuild.Value, next *ir.Block, property string) {
	header := w.b.NewBlock("scalar.body")
	w.b.Enter(header)
	w.writeLatch(w.b, w.b.Binary(expr.ULt, w.writeScalarIteration(), limit), header, next, property)
}

// writeScalarIteration returns the index of the iteration after it.
func (w *planWriter) writeScalarIteration() irbuild.Value {
	b, it := w.b, w.newNextIteration()
	it.writeExitTests(w.Scalar.Exits)
	// As in a vector iteration, every load comes before every store.
	body := w.Scalar.Clone()
	body.Exits, body.Stores = nil, w.Scalar.LiveStores()
	for i, s := range body.Stores {
		body.Stores[i].Value = w.Legality.GetStoreOperand(s)
	}
	expr.MapAll(body.Roots(), it.Scalar)
	for _, s := range body.Stores {
		to := irbuild.Memory{Pointer: it.Scalar(s.Address), Align: irbuild.GetAlignment(s.Src, s.Value.Type)}
		it.writeScalarStore(s.Src, it.Scalar(s.Value), to, it.evaluateScalarPredicate(s.Predicate))
	}
	for _, c := range body.Carried {
		b.Set(w.state[c.Phi], it.Scalar(c.Next))
	}
	index := b.ByConst(expr.Add, it.first, 1)
	b.Set(w.index, index)
	return index
}

// writeUnrolledScalarLoop runs PrologueUnroll iterations at a time: once, and then while that many are left before limit.
func (w *planWriter) writeUnrolledScalarLoop(limit irbuild.Value) {
	b := w.b
	lastStart, header, next := b.ByConst(expr.Sub, limit, int64(w.PrologueUnroll)), b.NewBlock("scalar.body"), ir.NewBlock("vec.next")
	b.Enter(header)
	for range w.PrologueUnroll {
		w.writeScalarIteration()
	}
	w.writeLatch(b, b.Not(b.Binary(expr.ULt, lastStart, b.Get(w.index))), header, next, Done)
	b.Blocks = append(b.Blocks, next)
}

// writeScalarLoopUpTo runs the iterations before limit, of which there is at least one.
func (w *planWriter) writeScalarLoopUpTo(limit irbuild.Value) {
	next := ir.NewBlock("vec.next")
	w.writeScalarLoop(limit, next, Done)
	w.b.Blocks = append(w.b.Blocks, next)
}

// writeExitTests resumes the original loop if one of the exits is taken in this one iteration.
func (it *iteration) writeExitTests(exits []ifconvert.Exit) {
	for _, e := range exits {
		if !e.Cond.IsFalse() {
			it.b.BranchIfUnlikely(it.Scalar(e.Cond), it.resume, "scalar.next")
		}
	}
}
