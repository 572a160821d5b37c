package irbuild

import (
	"math"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

var intPredicates = map[expr.Op]enum.IPred{expr.Eq: enum.IPredEQ, expr.ULt: enum.IPredULT, expr.SLt: enum.IPredSLT}

var floatPredicates = map[expr.Outcome]enum.FPred{
	expr.Equal: enum.FPredOEQ, expr.Less: enum.FPredOLT, expr.Less | expr.Equal: enum.FPredOLE,
	expr.Less | expr.Greater: enum.FPredONE, expr.Ordered: enum.FPredORD,
}

// Apply does what the node n does, on other operands of any one VF.
func (b *Builder) Apply(n *expr.Node, args ...Value) Value {
	t, vf := GetElementAndVF(args[0])
	if vf == Scalar || vf.IsScalable || vf.Min*t.Bits >= 128 || !n.MayRaise() {
		return b.apply(n, args...)
	}
	// The unused lanes of the register must raise no exception either.
	filled := make([]Value, len(args))
	for i, arg := range args {
		filled[i] = b.Target.FillRegister(b, arg)
	}
	return b.Slice(b.apply(n, filled...), 0, vf.Min)
}

// FillRegister relies on the processor to compute on short vectors as they are.
func (Generic) FillRegister(_ *Builder, v Value) Value { return v }

// Increment adds 1.
func (Generic) Increment(b *Builder, v Value) Value { return b.ByConst(expr.Add, v, 1) }

// IsNonzero returns x != 0.
func (b *Builder) IsNonzero(x Value) Value { return b.Not(b.ByConst(expr.Eq, x, 0)) }

func (b *Builder) apply(n *expr.Node, args ...Value) Value {
	if table, ok := n.GetNibbleTable(); ok {
		return b.LookUpNibbles(table, args[0])
	}
	// These two flags would make poison of a lane that the program never had.
	flags := llfile.Flags(n.Aux) &^ (llfile.NoNaNs | llfile.NoInfs)
	switch {
	case n.Op == expr.Select:
		return b.Select(args[0], args[1], args[2])
	case n.Op == expr.Pack:
		return b.BuildVector(n.Args[0].Type, Fixed(len(args)), func(lane int) Value { return args[lane] })
	case n.Op == expr.Xor && n.Type == expr.Bool && isAllOnes(args[1]):
		return b.Not(args[0])
	case n.Op == expr.FCmp:
		return b.FCmp(expr.Outcome(n.Aux), args[0], args[1])
	case n.Op.IsCast():
		return b.Cast(n.Op, args[0], n.Type)
	case n.Op == expr.FNeg:
		return b.WithFlags(b.add(&ir.InstFNeg{X: args[0], Typ: args[0].Type()}), flags)
	case n.Calls("minnum") && n.Aux&int64(llfile.NoNaNs) != 0, n.Calls("maxnum") && n.Aux&int64(llfile.NoNaNs) != 0:
		return b.Freeze(b.WithFlags(b.Call(n.Name, n.Type, args...), flags|llfile.NoNaNs))
	case n.Calls(expr.HalfProducts):
		return b.addHalfProducts(args[0], args[1])
	case n.Op == expr.Intrinsic:
		if converted := b.convertShortFloat(n, args[0]); converted != nil {
			return converted
		}
		return b.WithFlags(b.Call(n.Name, n.Type, args...), flags)
	case n.Type.IsFloat():
		return b.WithFlags(b.Binary(n.Op, args[0], args[1]), flags)
	}
	return b.Binary(n.Op, args[0], args[1])
}

// addHalfProducts computes expr.HalfProducts. The target must have PairProducts.
func (b *Builder) addHalfProducts(x, y Value) Value {
	_, vf := GetElementAndVF(x)
	if vf == Scalar {
		return b.ExtractLane(b.addHalfProducts(b.Splat(x, Fixed(4)), b.Splat(y, Fixed(4))), 0)
	}
	return b.Slice(b.PartialReduce(PairProducts, nil, b.Reinterpret(x, expr.I16), b.Reinterpret(y, expr.I16)), 0, vf.Min)
}

// Call calls an element-wise intrinsic whose lanes have the type t.
func (b *Builder) Call(name string, t expr.Type, args ...Value) Value {
	_, vf := GetElementAndVF(args[0])
	if name == "abs" || name == "ctlz" || name == "cttz" {
		args = append(args, Const(expr.Bool, Scalar, 0)) // defined for every operand
	}
	return b.Intrinsic(name, Type(t, vf), args...)
}

// Binary returns "x op y".
func (b *Builder) Binary(op expr.Op, x, y Value) Value {
	t := x.Type()
	_, vf := GetElementAndVF(x)
	switch op {
	case expr.Add:
		return b.add(&ir.InstAdd{X: x, Y: y, Typ: t})
	case expr.Sub:
		return b.add(&ir.InstSub{X: x, Y: y, Typ: t})
	case expr.Mul:
		return b.add(&ir.InstMul{X: x, Y: y, Typ: t})
	case expr.And:
		return b.add(&ir.InstAnd{X: x, Y: y, Typ: t})
	case expr.Or:
		return b.add(&ir.InstOr{X: x, Y: y, Typ: t})
	case expr.Xor:
		return b.add(&ir.InstXor{X: x, Y: y, Typ: t})
	case expr.FAdd:
		return b.add(&ir.InstFAdd{X: x, Y: y, Typ: t})
	case expr.FSub:
		return b.add(&ir.InstFSub{X: x, Y: y, Typ: t})
	case expr.FMul:
		return b.add(&ir.InstFMul{X: x, Y: y, Typ: t})
	case expr.FDiv:
		return b.add(&ir.InstFDiv{X: x, Y: y, Typ: t})
	case expr.FRem:
		return b.add(&ir.InstFRem{X: x, Y: y, Typ: t})
	case expr.Shl, expr.LShr, expr.AShr:
		return b.shift(op, x, y)
	case expr.UDiv, expr.SDiv, expr.URem, expr.SRem:
		return b.divide(op, x, y)
	case expr.Eq, expr.ULt, expr.SLt:
		return b.add(&ir.InstICmp{Pred: intPredicates[op], X: x, Y: y, Typ: Type(expr.Bool, vf)})
	case expr.PtrAdd:
		if _, offsets := GetElementAndVF(y); offsets != Scalar {
			vf = offsets
		}
		return b.add(&ir.InstGetElementPtr{ElemType: types.I8, Src: x, Indices: []Value{y}, Typ: Type(expr.Pointer, vf)})
	default:
		return b.Intrinsic(op.String(), t, x, y)
	}
}

// ByConst returns "x op c".
func (b *Builder) ByConst(op expr.Op, x Value, c int64) Value {
	if c == 0 && op.IsShift() || c == 1 && (op == expr.Mul || op == expr.UDiv) {
		return x
	}
	return b.Binary(op, x, ConstLike(x, c))
}

// Add returns x + y, for integers or floats.
func (b *Builder) Add(x, y Value) Value {
	if t, _ := GetElementAndVF(x); t.IsFloat() {
		return b.Binary(expr.FAdd, x, y)
	}
	return b.Binary(expr.Add, x, y)
}

// Sub returns x - y, for integers.
func (b *Builder) Sub(x, y Value) Value { return b.Binary(expr.Sub, x, y) }

// Mul returns x * y, for integers or floats.
func (b *Builder) Mul(x, y Value) Value {
	if t, _ := GetElementAndVF(x); t.IsFloat() {
		return b.Binary(expr.FMul, x, y)
	}
	return b.Binary(expr.Mul, x, y)
}

// MulAdd returns x * y + z, for integers or floats.
func (b *Builder) MulAdd(x, y, z Value) Value {
	if t, _ := GetElementAndVF(x); t.IsFloat() {
		return b.Call("fmuladd", t, x, y, z)
	}
	return b.Add(b.Mul(x, y), z)
}

// Offset returns a pointer this many bytes after p.
func (b *Builder) Offset(p Value, bytes int64) Value {
	if bytes == 0 {
		return p
	}
	return b.Binary(expr.PtrAdd, p, Index(bytes))
}

// And joins two masks.
func (b *Builder) And(x, y Value) Value {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return b.Binary(expr.And, x, y)
}

// Not negates a mask.
func (b *Builder) Not(x Value) Value {
	if test, ok := x.(*ir.InstICmp); ok {
		if inverse, ok := inverses[test.Pred]; ok {
			return b.add(&ir.InstICmp{Pred: inverse, X: test.X, Y: test.Y, Typ: test.Type()})
		}
	}
	return b.ByConst(expr.Xor, x, -1)
}

var inverses = map[enum.IPred]enum.IPred{enum.IPredEQ: enum.IPredNE, enum.IPredULT: enum.IPredUGE, enum.IPredSLT: enum.IPredSGE}

// FCmp returns whether comparing x with y has one of the outcomes, as in expr.FCmp.
func (b *Builder) FCmp(outcomes expr.Outcome, x, y Value) Value {
	_, vf := GetElementAndVF(x)
	return b.add(&ir.InstFCmp{Pred: floatPredicates[outcomes], X: x, Y: y, Typ: Type(expr.Bool, vf)})
}

// Select takes x in the lanes of the mask, and y in the others.
func (b *Builder) Select(mask, x, y Value) Value {
	if mask == nil {
		return x
	}
	if inner, ok := x.(*ir.InstSelect); ok && llfile.SameType(inner.Cond.Type(), mask.Type()) {
		if inner.ValueFalse == y {
			mask, x = b.And(mask, inner.Cond), inner.ValueTrue
		} else if inner.ValueTrue == y {
			mask, x = b.And(mask, b.Not(inner.Cond)), inner.ValueFalse
		}
	}
	return b.add(&ir.InstSelect{Cond: mask, ValueTrue: x, ValueFalse: y, Typ: x.Type()})
}

// GetMaskCondition returns the lanes of an integer mask that have all bits set. The others must have none.
func (b *Builder) GetMaskCondition(mask Value) Value {
	if extension, ok := mask.(*ir.InstSExt); ok {
		if t, _ := GetElementAndVF(extension.From); t == expr.Bool {
			return extension.From
		}
	}
	return b.ByConst(expr.SLt, mask, 0)
}

// Freeze turns poison into some value.
func (b *Builder) Freeze(x Value) Value { return b.add(&ir.InstFreeze{X: x, Typ: x.Type()}) }

// Cast converts each lane to t.
func (b *Builder) Cast(op expr.Op, x Value, t expr.Type) Value {
	from, vf := GetElementAndVF(x)
	if from == t {
		return x
	}
	to := Type(t, vf)
	switch op {
	case expr.Trunc:
		return b.add(&ir.InstTrunc{From: x, To: to})
	case expr.ZExt:
		return b.add(&ir.InstZExt{From: x, To: to})
	case expr.SExt:
		return b.add(&ir.InstSExt{From: x, To: to})
	case expr.FPTrunc:
		return b.add(&ir.InstFPTrunc{From: x, To: to})
	case expr.FPExt:
		return b.add(&ir.InstFPExt{From: x, To: to})
	case expr.FPToSI:
		return b.Freeze(b.add(&ir.InstFPToSI{From: x, To: to}))
	case expr.FPToUI:
		return b.Freeze(b.add(&ir.InstFPToUI{From: x, To: to}))
	case expr.SIToFP:
		return b.add(&ir.InstSIToFP{From: x, To: to})
	case expr.UIToFP:
		return b.add(&ir.InstUIToFP{From: x, To: to})
	case expr.PtrToInt:
		return b.add(&ir.InstPtrToInt{From: x, To: to})
	case expr.IntToPtr:
		return b.add(&ir.InstIntToPtr{From: x, To: to})
	default:
		return b.add(&ir.InstBitCast{From: x, To: to})
	}
}

// Resize truncates the lanes to t, or widens them with the extension ext.
func (b *Builder) Resize(ext expr.Op, x Value, t expr.Type) Value {
	if from, _ := GetElementAndVF(x); t.Bits < from.Bits {
		ext = expr.Trunc
	}
	return b.Cast(ext, x, t)
}

// Reinterpret returns the bits of x as lanes of t.
func (b *Builder) Reinterpret(x Value, t expr.Type) Value {
	from, vf := GetElementAndVF(x)
	switch {
	case from == t:
		return x
	case from == expr.Pointer:
		return b.Reinterpret(b.Cast(expr.PtrToInt, x, expr.I64), t)
	case t == expr.Pointer:
		return b.Cast(expr.IntToPtr, b.Reinterpret(x, expr.I64), t)
	}
	vf.Min = vf.Min * from.Bits / t.Bits
	return b.add(&ir.InstBitCast{From: x, To: Type(t, vf)})
}

func (b *Builder) shift(op expr.Op, x, by Value) Value {
	var shifted Value
	switch op {
	case expr.Shl:
		shifted = b.add(&ir.InstShl{X: x, Y: by, Typ: x.Type()})
	case expr.LShr:
		shifted = b.add(&ir.InstLShr{X: x, Y: by, Typ: x.Type()})
	default:
		shifted = b.add(&ir.InstAShr{X: x, Y: by, Typ: x.Type()})
	}
	t, _ := GetElementAndVF(x)
	if c, ok := GetConstant(by); ok && c >= 0 && c < int64(t.Bits) {
		return shifted
	}
	return b.Freeze(shifted)
}

// GetConstant returns the integer that every lane of v is.
func GetConstant(v Value) (int64, bool) {
	if element, ok := llfile.SplatValue(v); ok {
		v = element
	}
	return llfile.IntValue(v)
}

func isAllOnes(v Value) bool {
	c, ok := GetConstant(v)
	return ok && c == -1
}

// DividesInFloats reports whether vectors of integers of this type are divided as floats.
func DividesInFloats(f *llfile.Func, t expr.Type) bool {
	// With this attribute llc may multiply by a reciprocal, which is not exact.
	unsafe, _ := f.Attr("unsafe-fp-math")
	_, strict := f.Attr("strictfp") // the program may look at the exception flags
	return t.Bits <= 32 && unsafe != "true" && !strict
}

// divide never traps: a lane that would gives some value.
func (b *Builder) divide(op expr.Op, x, y Value) Value {
	t, vf := GetElementAndVF(x)
	signed := op == expr.SDiv || op == expr.SRem
	if c, ok := GetConstant(y); !ok || c == 0 || c == -1 && signed {
		if vf != Scalar && !b.Target.HasIntegerDivision && DividesInFloats(b.f, t) {
			return b.divideInFloats(op, x, y, signed)
		}
		x, y = b.Freeze(x), b.Freeze(y)
		traps := b.ByConst(expr.Eq, y, 0)
		if signed {
			traps = b.Binary(expr.Or, traps, b.And(b.ByConst(expr.Eq, x, t.Min()), b.ByConst(expr.Eq, y, -1)))
		}
		y = b.Select(traps, ConstLike(y, 1), y)
	}
	switch op {
	case expr.UDiv:
		return b.add(&ir.InstUDiv{X: x, Y: y, Typ: x.Type()})
	case expr.SDiv:
		return b.add(&ir.InstSDiv{X: x, Y: y, Typ: x.Type()})
	case expr.URem:
		return b.add(&ir.InstURem{X: x, Y: y, Typ: x.Type()})
	default:
		return b.add(&ir.InstSRem{X: x, Y: y, Typ: x.Type()})
	}
}

// divideInFloats is exact: a quotient that is no integer differs from one by at least 1/|x| of
// itself, which is more than the float's rounding error. Integer code must raise no float exception,
// so no lane divides by zero, and every conversion is of a signed value that fits 32 bits.
func (b *Builder) divideInFloats(op expr.Op, x, y Value, signed bool) Value {
	t, vf := GetElementAndVF(x)
	float, ext := expr.F64, expr.SExt
	if t.Bits <= 16 {
		float = expr.F32
	}
	if !signed {
		ext = expr.ZExt
	}
	convert := func(v Value) Value { return b.Cast(expr.SIToFP, b.Cast(ext, v, expr.I32), float) }
	isWideUnsigned := !signed && t.Bits == 32
	leastDivisor := int64(1)
	if isWideUnsigned {
		leastDivisor, convert = 2, func(v Value) Value { return b.Cast(expr.UIToFP, v, float) }
	}
	exact := b.Binary(expr.FDiv, convert(x), convert(b.ByConst(expr.UMax, y, leastDivisor)))
	if signed && t.Bits == 32 { // only the least integer divided by -1 is greater
		limit := Const(float, vf, int64(math.Float64bits(math.MaxInt32)))
		exact = b.Select(b.FCmp(expr.Less, exact, limit), exact, limit)
	}
	quotient := b.Cast(expr.Trunc, b.Cast(expr.FPToSI, exact, expr.I32), t)
	if isWideUnsigned {
		quotient = b.Select(b.ByConst(expr.Eq, y, 1), x, quotient)
	}
	if op == expr.UDiv || op == expr.SDiv {
		return quotient
	}
	return b.Sub(x, b.Mul(quotient, y))
}
