package ifconvert

import (
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// operands gives the nodes of an instruction's operands, as one scope sees them.
type operands interface {
	Value(v value.Value) *expr.Node
	// extend returns v widened to t by the extension op.
	extend(op expr.Op, v value.Value, t expr.Type) *expr.Node
}

// convertPure returns the node of an instruction that only computes, or nil.
func (conv *Converter) convertPure(inst ir.Instruction, in operands) *expr.Node {
	if field, ok := inst.(*ir.InstExtractValue); ok {
		return conv.convertCheckedArithmetic(field, in)
	}
	if t, ok := GetScalarType(inst); ok {
		return conv.convertScalar(inst, t, in)
	}
	return conv.scalarize(inst, in)
}

// convertScalar returns the node of type t that inst computes from scalar operands, or nil.
func (conv *Converter) convertScalar(inst ir.Instruction, t expr.Type, in operands) *expr.Node {
	g := conv.Graph
	switch inst := inst.(type) {
	case *ir.InstFreeze:
		return in.Value(inst.X)
	case *ir.InstGetElementPtr:
		if offset, ok := conv.computeOffset(inst, in); ok {
			return g.Add(in.Value(inst.Src), offset)
		}
	case *ir.InstFCmp:
		return g.FCmp(floatOutcomes[inst.Pred], in.Value(inst.X), in.Value(inst.Y))
	case *ir.InstICmp:
		return conv.convertCompare(inst, in)
	case *ir.InstCall:
		return conv.convertIntrinsic(inst, t, in)
	}
	op, ok := OpOf(inst)
	if !ok {
		return nil
	}
	flags := conv.Func.Flags(inst)
	slots := inst.Operands()
	switch first := *slots[0]; {
	case op.IsExtension():
		return conv.convertExtension(op, flags, first, t, in)
	case op == expr.PtrToInt:
		return g.Resize(expr.ZExt, g.AsInt(in.Value(first)), t)
	case op == expr.IntToPtr:
		return g.Cast(op, g.Resize(expr.ZExt, in.Value(first), expr.I64), t)
	case op.IsCast():
		return g.Cast(op, in.Value(first), t)
	case op == expr.Or && flags.Has(llfile.Disjoint) && t != expr.Bool && in.Value(first).IsIndexOnly():
		op = expr.Add
	}
	n := expr.Node{Op: op, Type: t, Src: inst}
	for _, slot := range slots {
		n.Args = append(n.Args, in.Value(*slot))
	}
	if op.IsFloatArithmetic() {
		n.Aux = int64(flags & llfile.Fast)
	}
	return g.Make(n)
}

// convertExtension picks, for a value known not to be negative, the extension that
// keeps it a linear function of the iteration.
func (conv *Converter) convertExtension(op expr.Op, flags llfile.Flags, v value.Value, t expr.Type, in operands) *expr.Node {
	n := in.extend(op, v, t)
	if op == expr.ZExt && flags.Has(llfile.NNeg) && n.Op == expr.ZExt && n.IsIndexOnly() && !n.IsInvariant() {
		return in.extend(expr.SExt, v, t)
	}
	return n
}

// GetScalarType returns an instruction's type if it and all its operands are scalars.
func GetScalarType(inst ir.Instruction) (expr.Type, bool) {
	v, ok := inst.(value.Value)
	if !ok {
		return expr.Type{}, false
	}
	for _, slot := range llfile.Operands(inst) {
		if _, ok := expr.TypeOf((*slot).Type()); !ok {
			return expr.Type{}, false
		}
	}
	return expr.TypeOf(v.Type())
}

func (conv *Converter) convertCompare(inst *ir.InstICmp, in operands) *expr.Node {
	form, a, b := intPredicates[inst.Pred], in.Value(inst.X), in.Value(inst.Y)
	// An int index that cannot wrap is compared in 64 bits, where that needs no proof.
	if form.op == expr.SLt && a.Type == expr.I32 && a.IsIndexOnly() && b.IsIndexOnly() && a.IsInvariant() != b.IsInvariant() {
		x, y := in.extend(expr.SExt, inst.X, expr.I64), in.extend(expr.SExt, inst.Y, expr.I64)
		if _, ok := conv.Graph.ConstStep(conv.Graph.Sub(x, y), max(x.Level(), y.Level(), 0)); ok {
			a, b = x, y
		}
	}
	if form.swapped {
		a, b = b, a
	}
	n := conv.Graph.Binary(form.op, conv.Graph.AsInt(a), conv.Graph.AsInt(b))
	if form.negated {
		return conv.Graph.Not(n)
	}
	return n
}

// computeOffset returns how many bytes a getelementptr adds.
func (conv *Converter) computeOffset(gep *ir.InstGetElementPtr, in operands) (*expr.Node, bool) {
	g, module := conv.Graph, conv.Func.Module
	bytes, t := g.Index(0), gep.ElemType
	for i, index := range gep.Indices {
		if i > 0 {
			switch outer := t.(type) {
			case *types.StructType:
				field, _ := llfile.IntValue(index)
				bytes, t = g.Plus(bytes, module.OffsetOf(outer, int(field))), outer.Fields[field]
				continue
			case *types.ArrayType:
				t = outer.ElemType
			default:
				return nil, false
			}
		}
		if vector, ok := t.(*types.VectorType); ok && vector.Scalable {
			return nil, false
		}
		bytes = g.Add(bytes, g.ByConst(expr.Mul, in.extend(expr.SExt, index, expr.I64), module.SizeOf(t)))
	}
	return bytes, true
}

func (conv *Converter) convertIntrinsic(call *ir.InstCall, t expr.Type, in operands) *expr.Node {
	g, name, args := conv.Graph, llfile.IntrinsicName(call), llfile.Args(call)
	if op, ok := expr.FindIntrinsic(name); ok {
		return g.Binary(op, in.Value(args[0]), in.Value(args[1]))
	}
	switch name {
	case "expect", "expect.with.probability":
		return in.Value(args[0])
	case "powi":
		return conv.expandPower(in.Value(args[0]), in.Value(args[1]))
	case "ldexp":
		return conv.expandPowerOfTwo(in.Value(args[0]), in.Value(args[1]))
	case "scmp", "ucmp":
		less, a, b := expr.SLt, in.Value(args[0]), in.Value(args[1])
		if name == "ucmp" {
			less = expr.ULt
		}
		return g.Select(g.Binary(less, a, b), g.Const(t, -1), g.Cast(expr.ZExt, g.Binary(less, b, a), t))
	}
	count, ok := elementwise[name]
	if !ok {
		return conv.convertApproximation(call, t, in, false)
	}
	n := expr.Node{Op: expr.Intrinsic, Type: t, Name: name, Aux: int64(conv.Func.Flags(call) & llfile.Fast), Src: call}
	for _, arg := range args[:count] {
		n.Args = append(n.Args, in.Value(arg))
	}
	return g.Make(n)
}

// expandPower multiplies out a small constant power, in the order that llc does.
func (conv *Converter) expandPower(x, exponent *expr.Node) *expr.Node {
	e, ok := exponent.Int()
	if !ok || e < 1 || e > 16 {
		return nil
	}
	var product *expr.Node
	for ; e > 0; e, x = e/2, conv.Graph.Binary(expr.FMul, x, x) {
		if e%2 == 1 && product != nil {
			product = conv.Graph.Binary(expr.FMul, product, x)
		} else if e%2 == 1 {
			product = x
		}
	}
	return product
}

// expandPowerOfTwo takes ldexp(1, exponent), which LLVM makes of exp2 of an integer. The second of two factors
// underflows or overflows where the result does.
func (conv *Converter) expandPowerOfTwo(x, exponent *expr.Node) *expr.Node {
	if one, ok := x.Float(); !ok || one != 1 || exponent.Type != expr.I32 {
		return nil
	}
	g, fractionBits, bias := conv.Graph, int64(23), int64(127)
	if x.Type == expr.F64 {
		fractionBits, bias = 52, 1023
	}
	getPower := func(biased *expr.Node) *expr.Node {
		return g.Cast(expr.Bitcast, g.ByConst(expr.Shl, g.Cast(expr.ZExt, biased, expr.Int(x.Type.Bits)), fractionBits), x.Type)
	}
	biased := g.Plus(g.ByConst(expr.SMin, g.ByConst(expr.SMax, exponent, -bias-fractionBits-1), bias+1), 2*bias)
	half := g.ByConst(expr.LShr, biased, 1)
	return g.Binary(expr.FMul, getPower(half), getPower(g.Sub(biased, half)))
}

// checkedOps are the intrinsics that return a result and whether it overflowed.
var checkedOps = map[string]expr.Op{
	"uadd.with.overflow": expr.Add, "sadd.with.overflow": expr.Add,
	"usub.with.overflow": expr.Sub, "ssub.with.overflow": expr.Sub,
}

func (conv *Converter) convertCheckedArithmetic(field *ir.InstExtractValue, in operands) *expr.Node {
	call, ok := field.X.(*ir.InstCall)
	if !ok {
		return nil
	}
	name, args := llfile.IntrinsicName(call), llfile.Args(call)
	op, ok := checkedOps[name]
	if !ok {
		return nil
	}
	if _, ok := expr.TypeOf(args[0].Type()); !ok {
		return nil
	}
	g, a, b := conv.Graph, in.Value(args[0]), in.Value(args[1])
	result := g.Binary(op, a, b)
	negative := g.SLt(b, g.Const(b.Type, 0))
	switch {
	case field.Indices[0] == 0:
		return result
	case strings.HasPrefix(name, "uadd"):
		return g.ULt(result, a)
	case strings.HasPrefix(name, "usub"):
		return g.ULt(a, b)
	case op == expr.Add:
		return g.Binary(expr.Xor, g.SLt(result, a), negative)
	}
	return g.Binary(expr.Xor, g.SLt(a, result), negative)
}

// convertConstant returns the node of a constant of type t.
func (conv *Converter) convertConstant(c constant.Constant, t expr.Type) *expr.Node {
	if v, ok := llfile.IntValue(c); ok {
		return conv.Graph.Const(t, v)
	}
	if bits, ok := llfile.FloatBits(c); ok {
		return conv.Graph.Const(t, int64(bits))
	}
	switch c.(type) {
	case *constant.Undef, *constant.Poison, *constant.Null:
		return conv.Graph.Zero(t)
	}
	if global, offset, ok := llfile.GlobalOffset(c); ok && t == expr.Pointer {
		return conv.Graph.Plus(conv.Graph.LiveIn(t, global), offset)
	}
	return conv.Graph.LiveIn(t, c)
}

// IsIgnorable reports whether inst only informs the optimizer.
func (conv *Converter) IsIgnorable(inst ir.Instruction) bool {
	call, ok := inst.(*ir.InstCall)
	if !ok {
		return false
	}
	if GetAnnotation(inst) != "" {
		return true
	}
	name := llfile.IntrinsicName(call)
	_, checked := checkedOps[name] // its fields are if-converted where they are extracted
	return name == "assume" || name == "donothing" || name == "prefetch" || checked || conv.Func.DeclaresAliasScope(inst)
}

// The words with which a user lets a function reassociate float arithmetic, and approximate math functions.
const (
	ReassociationAnnotation = "vectorization"
	ApproximationAnnotation = "approx_func"
)

// GetAnnotation returns the word in the inline assembly that Rust's reorder! or approx_func! leaves, or "" for any other instruction.
func GetAnnotation(inst ir.Instruction) string {
	if call, ok := inst.(*ir.InstCall); ok && len(call.Args) == 0 {
		switch text, _ := llfile.AsmText(call); text {
		case "/* " + ReassociationAnnotation + " */":
			return ReassociationAnnotation
		case "/* " + ApproximationAnnotation + " */":
			return ApproximationAnnotation
		}
	}
	return ""
}
