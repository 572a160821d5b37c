package llfile

import (
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// inferResultType returns the type of the lowered instruction, after checking its operands' types against
// each other. llir checks none of this, and its own inference loses vscale. The result is nil for an
// unknown instruction that does not show its type.
func (f *filter) inferResultType() types.Type {
	switch f.op.form {
	case formIntBinary:
		f.check(types.IsInt(GetScalarType(f.getOperandType(0))), "needs integers")
		return f.getOperandType(0)
	case formFloatBinary:
		f.check(isFloating(GetScalarType(f.getOperandType(0))), "needs floating-point values")
		return f.getOperandType(0)
	case formCompare:
		f.check(isFloating(GetScalarType(f.getOperandType(0))) == (f.op.name == "fcmp"), "cannot compare this type")
		return WithScalarType(f.getOperandType(0), types.I1)
	case formCast:
		f.check(f.m.isValidCast(f.op.name, f.getOperandType(0), f.getWrittenType(1)), "cannot convert between these types")
		return f.getWrittenType(1)
	case formCall:
		return f.getCallType()
	}
	switch f.op.name {
	case "load":
		f.check(types.IsPointer(f.getOperandType(0)) && !types.IsVoid(f.getWrittenType(0)), "needs a type and a pointer")
		return f.getWrittenType(0)
	case "store":
		f.check(types.IsPointer(f.getOperandType(1)), "needs a pointer")
	case "getelementptr":
		return f.inferAddressType()
	case "br":
		f.check(len(f.operands) == 1 || SameType(f.getOperandType(0), types.I1), "needs a condition of type i1")
	case "switch":
		for i := 0; i < len(f.operands); i += 2 {
			f.check(types.IsInt(f.getOperandType(i)) && SameType(f.getOperandType(i), f.getOperandType(0)), "needs integers of one type")
			f.check(i == 0 || f.operands[i].value != nil, "needs constant cases")
		}
	case "alloca":
		return f.table.newPointerType(f.getWrittenType(0), f.space)
	case "phi", "freeze", "landingpad":
		return f.getWrittenType(0)
	case "fneg":
		f.check(isFloating(GetScalarType(f.getOperandType(0))), "needs a floating-point value")
		return f.getOperandType(0)
	case "select":
		t, condition := f.getOperandType(1), f.getOperandType(0)
		f.check(SameType(t, f.getOperandType(2)), "needs two values of one type")
		f.check(SameType(condition, types.I1) || SameType(condition, WithScalarType(t, types.I1)), "needs a condition of type i1")
		return t
	case "va_arg", "atomicrmw":
		return f.getWrittenType(1)
	case "cmpxchg":
		return types.NewStruct(f.getOperandType(1), types.I1)
	case "extractelement", "insertelement", "shufflevector":
		return f.inferVectorType()
	case "extractvalue":
		return f.inferMemberType()
	case "insertvalue":
		f.check(SameType(f.inferMemberType(), f.getOperandType(1)), "needs a value of the member's type")
		return f.getOperandType(0)
	case "":
		return nil
	}
	return types.Void
}

func (f *filter) check(ok bool, complaint string) {
	if !ok {
		fail(f.whole.start, "type mismatch: %s %s: %s", f.op.name, complaint, shortenText(f.m.text(f.whole)))
	}
}

func (f *filter) failMalformed() {
	fail(f.whole.start, "malformed instruction: %s", shortenText(f.m.text(f.whole)))
}

func (f *filter) getOperandType(i int) types.Type {
	if i >= len(f.operands) {
		f.failMalformed()
	}
	return f.operands[i].typ
}

func (f *filter) getWrittenType(i int) types.Type {
	if i >= len(f.types) {
		f.failMalformed()
	}
	return f.types[i]
}

func (f *filter) getCallType() types.Type {
	if sig, ok := f.types[0].(*types.FuncType); ok {
		return sig.RetType
	}
	return f.types[0]
}

func (f *filter) inferVectorType() types.Type {
	t := f.getOperandType(0)
	f.check(types.IsVector(t), "needs a vector")
	switch f.op.name {
	case "extractelement":
		f.check(types.IsInt(f.getOperandType(1)), "needs an integer index")
		return GetScalarType(t)
	case "insertelement":
		f.check(SameType(GetScalarType(t), f.getOperandType(1)) && types.IsInt(f.getOperandType(2)), "needs an element and an integer index")
		return t
	}
	mask := f.getOperandType(2)
	f.check(SameType(t, f.getOperandType(1)) && types.IsVector(mask) && f.operands[2].value != nil, "needs two vectors of one type and a constant mask")
	return WithScalarType(mask, GetScalarType(t))
}

func (f *filter) inferMemberType() types.Type {
	t := f.table.getNestedMember(f.getOperandType(0), f.indices)
	f.check(t != nil, "has an index that the type lacks")
	return t
}

// getNestedMember follows the indices of extractvalue or insertvalue. It returns nil if they lead nowhere.
func (tt *typeTable) getNestedMember(t types.Type, indices []uint64) types.Type {
	for _, index := range indices {
		if !isAggregate(t) {
			return nil
		}
		t = tt.getMember(t, index)
	}
	return t
}

func (f *filter) inferAddressType() types.Type {
	base, isPointer := GetScalarType(f.getOperandType(0)).(*types.PointerType)
	f.check(isPointer, "needs a pointer")
	t, widest := f.getWrittenType(0), f.getOperandType(0)
	for i, index := range f.operands[1:] {
		f.check(types.IsInt(GetScalarType(index.typ)), "needs integer indices")
		if types.IsVector(index.typ) {
			widest = index.typ
		}
		if i > 0 {
			t = f.table.getIndexedType(t, index.value)
			f.check(t != nil, "has an index that the type lacks")
		}
	}
	return WithScalarType(widest, f.table.newPointerType(t, base.AddrSpace))
}

// getIndexedType returns what an index of getelementptr, other than the first, selects in t; nil if nothing.
func (tt *typeTable) getIndexedType(t types.Type, index value.Value) types.Type {
	if !types.IsStruct(t) {
		return tt.getMember(t, 0)
	}
	if elem, ok := SplatValue(index); ok {
		index = elem
	}
	if field, ok := IntValue(index); ok {
		return tt.getMember(t, uint64(field))
	}
	return nil
}

func (m *Module) isValidCast(op string, from, to types.Type) bool {
	a, b := GetScalarType(from), GetScalarType(to)
	if op == "bitcast" && !types.IsPointer(a) {
		_, foreignA := a.(foreignType)
		_, foreignB := b.(foreignType)
		return foreignA || foreignB || !types.IsPointer(b) && m.getBitWidth(from) == m.getBitWidth(to) && m.getBitWidth(to) > 0
	}
	if op != "bitcast" && !SameType(WithScalarType(from, b), to) {
		return false
	}
	switch op {
	case "trunc":
		return types.IsInt(a) && types.IsInt(b) && m.getBitWidth(a) > m.getBitWidth(b)
	case "zext", "sext":
		return types.IsInt(a) && types.IsInt(b) && m.getBitWidth(a) < m.getBitWidth(b)
	case "fptrunc":
		return isFloating(a) && isFloating(b) && m.getBitWidth(a) > m.getBitWidth(b)
	case "fpext":
		return isFloating(a) && isFloating(b) && m.getBitWidth(a) < m.getBitWidth(b)
	case "fptoui", "fptosi":
		return isFloating(a) && types.IsInt(b)
	case "uitofp", "sitofp":
		return types.IsInt(a) && isFloating(b)
	case "ptrtoint", "ptrtoaddr":
		return types.IsPointer(a) && types.IsInt(b)
	case "inttoptr":
		return types.IsInt(a) && types.IsPointer(b)
	}
	return types.IsPointer(a) && types.IsPointer(b)
}
