package codegen

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// WriteStrips runs body for each strip of stripLength iterations, the last of which may be shorter. It is for a
// replacement that leaves scalar loops to the vectorizers, and tripCount is not 0.
func (w *ReplacementWriter) WriteStrips(tripCount irbuild.Value, stripLength int64, body func(first, count irbuild.Value)) {
	w.writeCountedLoop(tripCount, stripLength, Dispatch, func(first irbuild.Value) {
		body(first, w.ByConst(expr.UMin, w.Sub(tripCount, first), stripLength))
	})
}

// WriteCandidateLoop runs body for each index below count, which is not 0. The loop has the pragmas of the original, and may be vectorized.
func (w *ReplacementWriter) WriteCandidateLoop(count irbuild.Value, body func(index irbuild.Value)) {
	w.writeCountedLoop(count, 1, Replaced, body)
}

func (w *ReplacementWriter) writeCountedLoop(limit irbuild.Value, step int64, property string, body func(index irbuild.Value)) {
	index, header := w.Declare("index", irbuild.Index(0)), w.NewBlock("strip.body")
	w.Enter(header)
	current := w.Get(index)
	body(current)
	next, exit := w.ByConst(expr.Add, current, step), w.NewBlock("strip.after")
	w.Set(index, next)
	w.Branch(w.Binary(expr.ULt, next, limit), header, exit)
	like := w.plan.getLatch()
	if property == Dispatch {
		like = nil
	}
	w.plan.fn.f.SetLoopProperties(w.Block.Term, like, newProperty(property), newProperty(Restructured))
	w.Block = exit
}
