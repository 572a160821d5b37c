package expr

import (
	"fmt"

	"github.com/llir/llvm/ir/types"
)

// TypeOf returns the graph's type for the scalar IR type t, if it has one.
func TypeOf(t types.Type) (Type, bool) {
	switch t := t.(type) {
	case *types.IntType:
		return Int(int(t.BitSize)), t.BitSize <= 64
	case *types.PointerType:
		return Pointer, t.AddrSpace == 0
	case *types.FloatType:
		if t.Kind == types.FloatKindFloat {
			return F32, true
		}
		return F64, t.Kind == types.FloatKindDouble
	}
	return Type{}, false
}

// Kind tells integers, floats and pointers apart.
type Kind uint8

// The kinds of types. Nodes that stand for no value have NoKind.
const (
	NoKind Kind = iota
	IntKind
	FloatKind
	PointerKind
)

// Type is a scalar type of at most 64 bits.
type Type struct {
	Kind Kind
	Bits int
}

// The types that the vectorizer names.
var (
	Bool    = Int(1)
	I8      = Int(8)
	I16     = Int(16)
	I32     = Int(32)
	I64     = Int(64)
	F32     = Type{FloatKind, 32}
	F64     = Type{FloatKind, 64}
	Pointer = Type{PointerKind, 64}
)

// Int returns the integer type of the given width.
func Int(bits int) Type { return Type{IntKind, bits} }

// IsInt reports whether t is an integer type, Bool included.
func (t Type) IsInt() bool { return t.Kind == IntKind }

// IsFloat reports whether t is float or double.
func (t Type) IsFloat() bool { return t.Kind == FloatKind }

// Bytes is the size of t in memory.
func (t Type) Bytes() int64 { return int64(t.Bits+7) / 8 }

// Wrap sign-extends the low bits of v, which is how constants are held.
func (t Type) Wrap(v int64) int64 { return v << (64 - t.Bits) >> (64 - t.Bits) }

// Unsigned zero-extends the low bits of v.
func (t Type) Unsigned(v int64) uint64 { return uint64(v) << (64 - t.Bits) >> (64 - t.Bits) }

// Min is the least signed value of t.
func (t Type) Min() int64 { return -1 << (t.Bits - 1) }

// Max is the greatest signed value of t.
func (t Type) Max() int64 { return ^t.Min() }

func (t Type) String() string {
	switch t.Kind {
	case IntKind:
		return fmt.Sprintf("i%d", t.Bits)
	case FloatKind:
		return fmt.Sprintf("f%d", t.Bits)
	case PointerKind:
		return "ptr"
	default:
		return "void"
	}
}

// Decode returns the zero-extended integer of this type that memory begins with. Every target is little-endian.
func (t Type) Decode(memory []byte) (bits int64) {
	for i, b := range memory[:t.Bytes()] {
		bits |= int64(b) << (8 * i)
	}
	return bits
}
