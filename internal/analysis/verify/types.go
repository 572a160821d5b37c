package verify

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// class is a family of scalar types. An instruction that takes a class also takes vectors of it.
type class struct {
	name string
	has  func(types.Type) bool
}

var (
	integers       = class{"an integer", types.IsInt}
	floats         = class{"a floating-point", func(t types.Type) bool { return types.IsFloat(t) || t == llfile.BFloat }}
	pointers       = class{"a pointer", types.IsPointer}
	intsOrPointers = class{"an integer or pointer", func(t types.Type) bool { return types.IsInt(t) || types.IsPointer(t) }}
)

// casts gives each conversion's classes, and the sign of its change of width where that is fixed.
var casts = map[string]struct {
	from, to class
	growth   int
}{
	"trunc":         {integers, integers, -1},
	"zext":          {integers, integers, +1},
	"sext":          {integers, integers, +1},
	"fptrunc":       {floats, floats, 0},
	"fpext":         {floats, floats, 0},
	"fptoui":        {floats, integers, 0},
	"fptosi":        {floats, integers, 0},
	"uitofp":        {integers, floats, 0},
	"sitofp":        {integers, floats, 0},
	"ptrtoint":      {pointers, integers, 0},
	"inttoptr":      {integers, pointers, 0},
	"addrspacecast": {pointers, pointers, 0},
}

// checkTypes checks the current instruction.
func (v *verifier) checkTypes() {
	switch i := v.inst.(type) {
	case *ir.InstAdd, *ir.InstSub, *ir.InstMul, *ir.InstUDiv, *ir.InstSDiv, *ir.InstURem, *ir.InstSRem,
		*ir.InstShl, *ir.InstLShr, *ir.InstAShr, *ir.InstAnd, *ir.InstOr, *ir.InstXor:
		v.checkArithmetic(integers)
	case *ir.InstFAdd, *ir.InstFSub, *ir.InstFMul, *ir.InstFDiv, *ir.InstFRem, *ir.InstFNeg:
		v.checkArithmetic(floats)
	case *ir.InstPhi, *ir.InstFreeze:
		v.checkOperandsMatchResult()
	case *ir.InstICmp:
		v.checkComparison(i, i.X, i.Y, intsOrPointers)
	case *ir.InstFCmp:
		v.checkComparison(i, i.X, i.Y, floats)
	case *ir.InstSelect:
		if !i.Cond.Type().Equal(types.I1) {
			v.expectType(i.Cond, llfile.WithScalarType(i.Type(), types.I1))
		}
		v.expectType(i.ValueTrue, i.Type())
		v.expectType(i.ValueFalse, i.Type())
	case *ir.InstLoad:
		v.expectScalar(i.Src, pointers)
	case *ir.InstStore:
		v.expectScalar(i.Dst, pointers)
	case *ir.InstGetElementPtr:
		v.expectClass(i.Src, pointers)
		for _, slot := range llfile.Operands(i)[1:] {
			v.expectClass(*slot, integers)
		}
	case *ir.InstExtractElement, *ir.InstInsertElement, *ir.InstShuffleVector:
		v.checkVectorOperation()
	case *ir.InstBitCast:
		if from, to := getBitWidth(i.From.Type()), getBitWidth(i.To); from != to && from > 0 && to > 0 {
			v.failf("type mismatch: bitcast from %s to %s changes the size", i.From.Type(), i.To)
		}
	case ir.Terminator:
		v.checkTerminator(i)
	case ir.Instruction:
		v.checkCast(i)
	}
}

func (v *verifier) checkTerminator(t ir.Terminator) {
	switch t := t.(type) {
	case *ir.TermCondBr:
		v.expectType(t.Cond, types.I1)
	case *ir.TermSwitch:
		v.expectScalar(t.X, integers)
		for _, c := range t.Cases {
			v.expectType(c.X, t.X.Type())
		}
	case *ir.TermRet:
		if t.X != nil {
			v.expectType(t.X, v.body.Sig.RetType)
		} else if !types.IsVoid(v.body.Sig.RetType) {
			v.failf("type mismatch: ret void in a function that returns %s", v.body.Sig.RetType)
		}
	}
}

func (v *verifier) checkArithmetic(c class) {
	v.expectClass(v.inst.(value.Value), c)
	v.checkOperandsMatchResult()
}

func (v *verifier) checkOperandsMatchResult() {
	for _, slot := range llfile.Operands(v.inst) {
		v.expectType(*slot, v.inst.(value.Value).Type())
	}
}

func (v *verifier) checkComparison(result, x, y value.Value, c class) {
	v.expectClass(x, c)
	v.expectType(y, x.Type())
	v.expectType(result, llfile.WithScalarType(x.Type(), types.I1))
}

func (v *verifier) checkVectorOperation() {
	vector := (*v.inst.Operands()[0]).Type()
	if !v.require(types.IsVector(vector), "type mismatch: the first operand is no vector") {
		return
	}
	switch i := v.inst.(type) {
	case *ir.InstExtractElement:
		v.expectType(i, llfile.GetScalarType(vector))
		v.expectScalar(i.Index, integers)
	case *ir.InstInsertElement:
		v.expectType(i, vector)
		v.expectType(i.Elem, llfile.GetScalarType(vector))
		v.expectScalar(i.Index, integers)
	case *ir.InstShuffleVector:
		v.expectType(i.Y, vector)
		v.expectType(i, llfile.WithScalarType(i.Mask.Type(), llfile.GetScalarType(vector)))
	}
}

func (v *verifier) checkCast(inst ir.Instruction) {
	cast, ok := casts[llfile.Opcode(inst)]
	if !ok {
		return
	}
	from, to := *inst.Operands()[0], inst.(value.Value)
	v.expectClass(from, cast.from)
	v.expectClass(to, cast.to)
	v.expectType(to, llfile.WithScalarType(from.Type(), llfile.GetScalarType(to.Type())))
	if cast.growth != 0 && (getBitWidth(to.Type())-getBitWidth(from.Type()))*cast.growth <= 0 {
		v.failf("type mismatch: %s cannot turn %s into %s", llfile.Opcode(inst), from.Type(), to.Type())
	}
}

func (v *verifier) expectType(x value.Value, expected types.Type) {
	if got := x.Type(); !llfile.SameType(got, expected) {
		v.failf("type mismatch: %s has type %s, but %s is needed", x.Ident(), got, expected)
	}
}

func (v *verifier) expectClass(x value.Value, c class) {
	if !c.has(llfile.GetScalarType(x.Type())) {
		v.failf("type mismatch: %s has type %s, but %s type is needed", x.Ident(), x.Type(), c.name)
	}
}

func (v *verifier) expectScalar(x value.Value, c class) {
	v.expectClass(x, c)
	v.expectType(x, llfile.GetScalarType(x.Type()))
}

var floatBits = map[types.FloatKind]int{types.FloatKindHalf: 16, types.FloatKindFloat: 32, types.FloatKindDouble: 64}

// getBitWidth returns the width of a number or the least width of a vector of numbers; 0 if it is not known.
func getBitWidth(t types.Type) int {
	switch t := t.(type) {
	case *types.IntType:
		return int(t.BitSize)
	case *types.FloatType:
		return floatBits[t.Kind]
	case *types.VectorType:
		return int(t.Len) * getBitWidth(t.ElemType)
	}
	return 0
}

// describe names inst without printing it: llir panics on printing a malformed one.
func describe(inst value.User) string {
	if def, ok := inst.(value.Named); ok {
		if _, isCall := inst.(*ir.InstCall); !isCall || !types.IsVoid(def.Type()) {
			return def.Ident() + " = " + llfile.Opcode(inst)
		}
	}
	return llfile.Opcode(inst)
}
