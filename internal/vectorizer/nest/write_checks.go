package nest

import (
	"github.com/llir/llvm/ir/value"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// writeChecks goes to the original nest unless the plan pays and is valid. A small nest leaves after the test of its size.
func (w *writer) writeChecks() {
	for _, cond := range w.conditions {
		w.version.Require(w.evaluateInvariant(cond))
	}
	var isLarge value.Value
	for _, workload := range w.schedule.workloads {
		var product value.Value
		for _, extent := range workload.extents {
			product = w.compute(expr.Mul, product, w.evaluatePolynomial(extent, nil))
		}
		isLarge = w.compute(expr.Or, isLarge, w.compute(expr.SLt, w.getConstant(workload.minIterationCount-1), product))
	}
	w.version.Require(isLarge)

	_, _, holds := w.evaluateBounds(w.required, noCounter, nil)
	for i, limit := range w.limits {
		if limit != 0 {
			holds = w.compute(expr.And, holds, w.compute(expr.ULt, w.getSymbol(firstParameter+symbol(i), nil), w.getConstant(1<<limit)))
		}
	}
	w.version.Require(holds)
	for _, pair := range w.overlapChecks {
		w.version.Require(w.writeOverlapCheck(pair[0], pair[1]))
	}
	if w.speculatesFloats() {
		w.version.Require(w.b.Not(w.b.TrapsFloatExceptions()))
	}
}

// speculatesFloats reports whether inactive lanes of a tile do float arithmetic.
func (p *Plan) speculatesFloats() (isSpeculated bool) {
	for t := range walk[*tile](p.schedule.items...) {
		for l := range walk[*loop](&loop{body: t.body}) {
			expr.Walk(func(node *expr.Node) bool {
				isSpeculated = isSpeculated || len(t.mask) > 0 && node.MayRaise()
				return true
			}, listOwnValues(l)...)
		}
	}
	return isSpeculated
}

func (w *writer) evaluateExtreme(op expr.Op, candidates []polynomial) (extreme value.Value) {
	for _, p := range candidates {
		extreme = w.compute(op, extreme, w.evaluatePolynomial(p, nil))
	}
	return extreme
}

// writeOverlapCheck returns whether no row of a overlaps a row of b. If they are one array, a row may overlap itself.
func (w *writer) writeOverlapCheck(a, b *array) value.Value {
	defer func() { w.isFinal = false }()
	w.isFinal = true
	isDisjoint := w.b.Declare("nest.disjoint", irbuild.Const(expr.Bool, irbuild.Scalar, -1))
	w.forEachRow(a, nil, func(aEntry, aStart, aLength value.Value) {
		var limit value.Value
		if a == b {
			limit = aEntry
		}
		w.forEachRow(b, limit, func(_, bStart, bLength value.Value) {
			// Each starts after the end of the other, in arithmetic that wraps.
			overlaps := w.compute(expr.Or,
				w.compute(expr.ULt, w.compute(expr.Sub, bStart, aStart), aLength), w.compute(expr.ULt, w.compute(expr.Sub, aStart, bStart), bLength))
			w.b.Set(isDisjoint, w.b.And(w.b.Get(isDisjoint), w.b.Not(overlaps)))
		})
	})
	return w.b.Get(isDisjoint)
}

// forEachRow calls visit with the address and the length of the footprint of a, for each row pointer before the entry limit.
// A nil limit stands for all. An array without row pointers has one row.
func (w *writer) forEachRow(a *array, limit value.Value, visit func(entry, start, length value.Value)) {
	f := w.footprints[a]
	offset := w.evaluateExtreme(expr.SMin, f.starts)
	length := w.compute(expr.Sub, w.evaluateExtreme(expr.SMax, f.ends), offset)
	if a.table == nil {
		visit(nil, w.compute(expr.Add, w.evaluateInvariant(w.graph.AsInt(a.base)), offset), length)
		return
	}
	first, last := w.evaluateExtreme(expr.SMin, f.firstEntries), w.evaluateExtreme(expr.SMax, f.lastEntries)
	var hasRows value.Value
	if limit != nil {
		last, hasRows = w.plus(limit, -a.entryBytes), w.compute(expr.SLt, first, limit)
	}
	w.writeIf(hasRows, func() {
		w.writeRange(first, last, a.entryBytes, func(entry value.Value) {
			address := irbuild.Memory{Pointer: w.compute(expr.PtrAdd, w.evaluateInvariant(a.table.base), entry), Align: 1}
			row := w.define(w.b.Cast(expr.PtrToInt, w.b.Load(expr.Pointer, irbuild.Scalar, address, nil), expr.I64))
			visit(entry, w.compute(expr.Add, row, offset), length)
		})
	}, nil)
}
