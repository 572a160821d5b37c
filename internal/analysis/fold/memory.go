package fold

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// address is a known pointer: so many bytes from the start of a global variable.
type address struct {
	base   value.Value
	offset int64
}

func (a address) Type() types.Type { return a.base.Type() }
func (a address) Ident() string    { return fmt.Sprintf("%s%+d", a.base.Ident(), a.offset) }
func (a address) String() string   { return a.Ident() }

// isInsideGlobal reports whether v points at a byte that certainly exists, and so is not null.
func (f folder) isInsideGlobal(v value.Value) bool {
	a, ok := v.(address)
	return ok && a.Type().Equal(llfile.Ptr) && a.offset >= 0 && a.offset < f.m.Global(a.base).Size()
}

func (f folder) foldAddress(gep *ir.InstGetElementPtr) value.Value {
	if from, ok := f.getKnown(gep.Src).(address); ok {
		if offset, ok := Offset(f.m, gep, f.lookup); ok && isSmall(from.offset+offset) {
			return address{from.base, from.offset + offset}
		}
	}
	return nil
}

// Offset returns the bytes that gep adds to its pointer, if all its indices are known.
func Offset(m *llfile.Module, gep *ir.InstGetElementPtr, lookup Lookup) (offset int64, ok bool) {
	if !types.IsPointer(gep.Type()) {
		return 0, false
	}
	var t types.Type = &types.ArrayType{ElemType: gep.ElemType}
	for _, operand := range gep.Indices {
		c, ok := GetKnownValue(m, operand, lookup).(*constant.Int)
		if !ok {
			return 0, false
		}
		index, ok := llfile.IntValue(c)
		if !ok || !isSmall(index) {
			return 0, false
		}
		switch outer := t.(type) {
		case *types.StructType:
			if !HasFixedSize(outer) {
				return 0, false
			}
			offset += m.OffsetOf(outer, int(index))
			t = outer.Fields[index]
		case *types.ArrayType:
			t = outer.ElemType
			if !HasFixedSize(t) || !isSmall(m.SizeOf(t)) {
				return 0, false
			}
			offset += index * m.SizeOf(t)
		default:
			return 0, false
		}
		if !isSmall(offset) {
			return 0, false
		}
	}
	return offset, true
}

// isSmall keeps offsets where they wrap neither here nor in a 32-bit pointer.
func isSmall(n int64) bool { return n == int64(int32(n)) }

// HasFixedSize reports whether t is a type of known layout with no scalable vector in it.
func HasFixedSize(t types.Type) bool {
	switch t := t.(type) {
	case *types.IntType, *types.FloatType, *types.PointerType:
		return true
	case *types.VectorType:
		return !t.Scalable
	case *types.ArrayType:
		return HasFixedSize(t.ElemType)
	case *types.StructType:
		// A struct with scalable members has no others, so one member tells.
		return !t.Opaque && (len(t.Fields) == 0 || HasFixedSize(t.Fields[0]))
	}
	return false
}

// ConstantBytes returns the contents of a constant global from an offset on, or nil.
func ConstantBytes(m *llfile.Module, base value.Value, offset int64) []byte {
	global := m.Global(base)
	if global == nil || !global.IsConstant() {
		return nil
	}
	image, ok := global.Bytes()
	if !ok || offset < 0 || offset > int64(len(image)) {
		return nil
	}
	return image[offset:]
}

// FromBytes returns the number of type t that memory begins with, or nil.
func FromBytes(m *llfile.Module, memory []byte, t types.Type) value.Value {
	var size uint64
	intType, isInt := t.(*types.IntType)
	switch {
	case isInt && intType.BitSize%8 == 0:
		size = intType.BitSize / 8
	case t.Equal(types.Float), t.Equal(types.Double):
		size = uint64(m.SizeOf(t))
	}
	if size == 0 || size > uint64(len(memory)) {
		return nil
	}
	digits := slices.Clone(memory[:size])
	if m.IsLittleEndian() {
		slices.Reverse(digits)
	}
	bits := new(big.Int).SetBytes(digits)
	if isInt {
		return newInteger(intType, bits)
	}
	return llfile.FloatFromBits(t, bits.Uint64())
}
