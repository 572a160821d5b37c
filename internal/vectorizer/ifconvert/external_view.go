package ifconvert

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/vectorizer/expr"
)

// This file serves a client that walks the blocks of a loop itself.

// lookupView takes the nodes of operands from a function.
type lookupView struct {
	graph  *expr.Graph
	lookup func(value.Value) *expr.Node
}

func (view lookupView) Value(v value.Value) *expr.Node { return view.lookup(v) }

func (view lookupView) extend(op expr.Op, v value.Value, t expr.Type) *expr.Node {
	return view.graph.Resize(op, view.lookup(v), t)
}

// ConvertWithOperands returns the node of an instruction that only computes, or nil. lookup gives the nodes of its operands.
func (conv *Converter) ConvertWithOperands(inst ir.Instruction, lookup func(value.Value) *expr.Node) *expr.Node {
	return conv.convertPure(inst, lookupView{conv.Graph, lookup})
}

// IsPlainScalarAccess reports whether inst is a load or store of one scalar that a vector access may stand for.
func (f *Function) IsPlainScalarAccess(inst ir.Instruction) bool {
	switch inst := inst.(type) {
	case *ir.InstLoad:
		_, isScalar := GetScalarType(inst)
		return isScalar && checkAccess(inst.ElemType, inst.Src, inst.Volatile || inst.Atomic) == nil && !f.Func.HasMetadata(inst, "nontemporal")
	case *ir.InstStore:
		_, isScalar := expr.TypeOf(inst.Src.Type())
		return isScalar && checkAccess(inst.Src.Type(), inst.Dst, inst.Volatile || inst.Atomic) == nil && !f.Func.HasMetadata(inst, "nontemporal")
	}
	return false
}
