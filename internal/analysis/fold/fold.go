// Package fold computes the results of instructions, and of whole calls,
// from operands that are known.
//
// It knows integers of any width, null, floats as far as they need no
// rounding, and addresses within globals. Undef and poison are not known
// values, so nothing here ever chooses one for them. An instruction whose flags
// make it poison folds to its wrapped result, which poison allows; one whose
// behaviour is undefined, such as a division by zero, does not fold.
package fold

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// Lookup gives the known value of an operand that is no constant, or nil.
type Lookup func(value.Value) value.Value

// LookUpNothing is the [Lookup] that knows no operand.
func LookUpNothing(value.Value) value.Value { return nil }

// Inst returns the known result of inst, or nil. An instruction that folds
// has no side effect. Only results that satisfy [IsLiteral] may enter the IR;
// the others are good as operands of further folds.
func Inst(m *llfile.Module, inst ir.Instruction, lookup Lookup) value.Value {
	f := folder{m, lookup}
	if op, x, y := getBinaryOperands(inst); op != nil {
		return op.fold(f.getKnown(x), f.getKnown(y))
	}
	switch inst := inst.(type) {
	case *ir.InstICmp:
		return f.compare(inst.Pred, f.getKnown(inst.X), f.getKnown(inst.Y))
	case *ir.InstFCmp:
		return compareFloats(inst.Pred, f.getKnown(inst.X), f.getKnown(inst.Y))
	case *ir.InstSelect:
		return f.choose(inst)
	case *ir.InstFreeze:
		return f.getKnown(inst.X)
	case *ir.InstGetElementPtr:
		return f.foldAddress(inst)
	case *ir.InstLoad:
		if from, ok := f.getKnown(inst.Src).(address); ok && !inst.Volatile && !inst.Atomic {
			return FromBytes(m, ConstantBytes(m, from.base, from.offset), inst.ElemType)
		}
	case *ir.InstExtractValue:
		if pair, ok := f.getKnown(inst.X).(checked); ok {
			return pair.fields[inst.Indices[0]]
		}
	case *ir.InstCall:
		return f.foldIntrinsic(inst)
	default:
		return f.cast(inst)
	}
	return nil
}

// GetKnownValue returns v if it is a constant that this package can compute with,
// lookup's answer if it is no constant, and otherwise nil.
func GetKnownValue(m *llfile.Module, v value.Value, lookup Lookup) value.Value {
	if _, ok := v.(constant.Constant); !ok {
		return lookup(v)
	}
	if IsLiteral(v) {
		return v
	}
	if base, offset, ok := llfile.GlobalOffset(v); ok && m.Global(base) != nil {
		return address{base, offset}
	}
	return nil
}

// IsLiteral reports whether v is a scalar number or null: a constant that
// means the same in every function.
func IsLiteral(v value.Value) bool {
	switch v.(type) {
	case *constant.Int, *constant.Null:
		return true
	case constant.Constant:
		_, ok := llfile.FloatBits(v)
		return ok && types.IsFloat(v.Type())
	}
	return false
}

// Equal reports whether two known values of one type have the same bits.
func Equal(a, b value.Value) bool {
	switch a := a.(type) {
	case nil:
		return false
	case *constant.Int:
		b, ok := b.(*constant.Int)
		return ok && (a.X.Cmp(b.X) == 0 || toUnsigned(a).Cmp(toUnsigned(b)) == 0)
	case *constant.Null:
		return isNull(b)
	case address:
		return a == b
	case checked:
		b, ok := b.(checked)
		return ok && Equal(a.fields[0], b.fields[0]) && Equal(a.fields[1], b.fields[1])
	}
	if !IsLiteral(b) {
		return false
	}
	x, okX := llfile.FloatBits(a)
	y, okY := llfile.FloatBits(b)
	return okX && okY && x == y
}

// Bool returns the i1 constant for b.
func Bool(b bool) value.Value { return constant.NewBool(b) }

// GetTruthValue returns whether v is a nonzero integer; ok is false if it is no known integer.
func GetTruthValue(v value.Value) (truth, ok bool) {
	c, ok := v.(*constant.Int)
	return ok && c.X.Sign() != 0, ok
}

// Successor returns which edge t takes when its condition is cond, counted
// in the order of branch weights, or -1 if that is not known.
func Successor(t ir.Terminator, cond value.Value) int {
	truth, ok := GetTruthValue(cond)
	if !ok {
		return -1
	}
	sw, ok := t.(*ir.TermSwitch)
	if !ok {
		if truth {
			return 0
		}
		return 1
	}
	for i, c := range sw.Cases {
		if Equal(cond, c.X) {
			return i + 1
		}
	}
	return 0
}

type folder struct {
	m      *llfile.Module
	lookup Lookup
}

func (f folder) getKnown(v value.Value) value.Value { return GetKnownValue(f.m, v, f.lookup) }

func (f folder) choose(sel *ir.InstSelect) value.Value {
	ifTrue, ifFalse := f.getKnown(sel.ValueTrue), f.getKnown(sel.ValueFalse)
	truth, ok := GetTruthValue(f.getKnown(sel.Cond))
	switch {
	case truth, Equal(ifTrue, ifFalse):
		return ifTrue
	case ok:
		return ifFalse
	}
	return nil
}

func isNull(v value.Value) bool {
	_, ok := v.(*constant.Null)
	return ok
}
