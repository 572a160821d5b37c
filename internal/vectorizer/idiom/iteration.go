package idiom

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/expr"
)

// This file serves the kinds that keep a loop's iterations, and compute only some of their nodes in another way.

// canRepeatIterations reports whether writeIteration does what an iteration does. The caller must keep hoisted loads apart from the stores.
func (m *matcher) canRepeatIterations() bool {
	return len(m.LiveStores()) <= 1 && len(m.Promoted)+len(m.Approximations) == 0 && !m.SpeculatesFloats &&
		!slices.ContainsFunc(m.Loads(), func(load *expr.Node) bool { return load.Position().Stores > 0 || !load.Predicate().IsTrue() }) &&
		(len(m.LiveStores()) == 0 || m.LiveStores()[0].Predicate.IsTrue())
}

// writeIteration does the loads of one iteration, then its store, and then advances the carried values.
func (m *matcher) writeIteration(w *writer, iteration codegen.Evaluator) {
	nexts := expr.MapAll(expr.ListNextValues(m.Carried), iteration.Scalar)
	for _, s := range m.LiveStores() {
		w.Store(iteration.Scalar(s.Value), irbuild.Memory{Pointer: iteration.Scalar(s.Address), Align: irbuild.GetAlignment(s.Src, s.Value.Type)}, nil)
	}
	for i, c := range m.Carried {
		w.Set(w.GetState(c.Phi), nexts[i])
	}
}
