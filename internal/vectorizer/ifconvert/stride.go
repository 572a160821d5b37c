package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
)

// FindStrideParameters returns the parameters which, if all are 1, make the body's strided accesses
// consecutive. That is how routines in the style of BLAS are nearly always called.
func (b *Body) FindStrideParameters() (params []*ir.Param) {
	g, columns, hasRows := b.Graph, map[*expr.Node]int64{}, false
	addStride := func(address *expr.Node, t expr.Type) {
		step, ok := g.Step(address, 0)
		if !ok || !step.IsInvariant() {
			return
		}
		liveIns := expr.Find(expr.LiveIn, step)
		if len(liveIns) != 1 || !liveIns[0].Type.IsInt() || !g.Substitute(step, liveIns[0], g.Const(liveIns[0].Type, 1)).Is(t.Bytes()) {
			return
		}
		// With several elements in one iteration, the stride is that of rows.
		row, column := g.SplitConstantOffset(address)
		if earlier, ok := columns[row]; ok && earlier != column {
			hasRows = true
		}
		columns[row] = column
		if param, ok := liveIns[0].Value.(*ir.Param); ok && liveIns[0].Aux == 0 && !slices.Contains(params, param) {
			params = append(params, param)
		}
	}
	for _, n := range b.Loads() {
		addStride(n.Address(), n.Type)
	}
	for _, s := range b.Stores {
		addStride(s.Address, s.Value.Type)
	}
	if hasRows {
		return nil
	}
	return params
}

// AssumeOnes if-converts the parameters as 1, and returns the conditions under which that is right.
func (conv *Converter) AssumeOnes(params []*ir.Param) (preconditions []*expr.Node) {
	for _, param := range params {
		liveIn := conv.Value(param)
		conv.liveIns[param] = conv.Graph.Const(liveIn.Type, 1)
		preconditions = append(preconditions, conv.Graph.Eq(liveIn, conv.liveIns[param]))
	}
	return preconditions
}
