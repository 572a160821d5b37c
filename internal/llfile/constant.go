package llfile

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// verbatim is a constant that is kept as its text: an expression, an aggregate, a metadata argument.
type verbatim struct {
	typ    types.Type
	text   string
	typeAt int         // where the input writes its type, with any pointee
	base   value.Value // if it is the address of a global plus offset
	offset int64
	// definition is that of the global, if a pass has added it.
	definition *declaration
}

func (c *verbatim) Type() types.Type { return c.typ }
func (c *verbatim) Ident() string    { return c.text }
func (c *verbatim) String() string   { return fmt.Sprint(c.typ, " ", c.text) }
func (*verbatim) IsConstant()        {}

// nan is a NaN with a payload, which constant.Float would lose.
type nan struct {
	typ  *types.FloatType
	bits uint64
}

func (c *nan) Type() types.Type { return c.typ }
func (c *nan) Ident() string    { return string(appendFloat(nil, c.typ, c.bits, OldestVersion)) }
func (c *nan) String() string   { return fmt.Sprint(c.typ, " ", c.Ident()) }
func (*nan) IsConstant()        {}

// splat is a vector of equal elements that cannot be listed: it is scalable, or very long.
type splat struct {
	typ  *types.VectorType
	elem constant.Constant
}

func (c *splat) Type() types.Type { return c.typ }
func (c *splat) Ident() string    { return fmt.Sprintf("splat (%s)", c.elem) }
func (c *splat) String() string   { return fmt.Sprint(c.typ, " ", c.Ident()) }
func (*splat) IsConstant()        {}

// Splat returns the vector with c in every lane.
func Splat(t *types.VectorType, c constant.Constant) constant.Constant {
	const longestList = 1024
	if t.Scalable || t.Len > longestList {
		return &splat{t, c}
	}
	return &constant.Vector{Typ: t, Elems: slices.Repeat([]constant.Constant{c}, int(t.Len))}
}

// SplatValue returns the number that is in every lane of the constant vector v.
func SplatValue(v value.Value) (constant.Constant, bool) {
	switch v := v.(type) {
	case *splat:
		return v.elem, true
	case *constant.ZeroInitializer:
		if t, ok := v.Typ.(*types.VectorType); ok {
			return newZero(t.ElemType), true
		}
	case *constant.Vector:
		for _, elem := range v.Elems {
			if !isSameNumber(elem, v.Elems[0]) {
				return nil, false
			}
		}
		return v.Elems[0], true
	}
	return nil, false
}

func isSameNumber(a, b constant.Constant) bool {
	if x, ok := IntValue(a); ok {
		y, ok := IntValue(b)
		return ok && x == y
	}
	x, okX := FloatBits(a)
	y, okY := FloatBits(b)
	return okX && okY && x == y
}

func newZero(t types.Type) constant.Constant {
	switch t := t.(type) {
	case *types.IntType:
		return Int(t, 0)
	case *types.PointerType:
		return constant.NewNull(t)
	case *types.FloatType:
		if _, ok := getFloatFormat(t); ok {
			return FloatFromBits(t, 0)
		}
	}
	return constant.NewZeroInitializer(t)
}

// smallInts shares the commonest constants of i8, i16, i32 and i64, which saves a third of the
// allocations of parsing.
var smallInts [4][512]atomic.Pointer[constant.Int]

// Int returns v wrapped to the width of t. A vector type gives a splat. The result must not be modified.
func Int(t types.Type, v int64) constant.Constant {
	if vector, ok := t.(*types.VectorType); ok {
		return Splat(vector, Int(vector.ElemType, v))
	}
	typ := t.(*types.IntType)
	width := typ.BitSize
	if width == 1 {
		return constant.NewBool(v&1 != 0)
	}
	if width < 64 {
		v = v << (64 - width) >> (64 - width)
	}
	const lowest = -128
	if width < 8 || width > 64 || width&(width-1) != 0 || v < lowest || v >= lowest+int64(len(smallInts[0])) {
		return constant.NewInt(typ, v)
	}
	shared := &smallInts[bits.TrailingZeros64(width/8)][v-lowest]
	if shared.Load() == nil {
		shared.CompareAndSwap(nil, constant.NewInt(findSimpleType(typ.LLString()).(*types.IntType), v))
	}
	return shared.Load()
}

// WrapSigned returns x wrapped to the width of t, as a signed number.
func WrapSigned(t *types.IntType, x *big.Int) *big.Int {
	if uint64(x.BitLen()) < t.BitSize {
		return x
	}
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(t.BitSize))
	if x = new(big.Int).Mod(x, modulus); uint64(x.BitLen()) == t.BitSize {
		x.Sub(x, modulus)
	}
	return x
}

// IntValue returns an integer constant, sign-extended: i1 true is -1. It fails beyond 64 bits.
func IntValue(v value.Value) (int64, bool) {
	c, ok := v.(*constant.Int)
	if !ok {
		return 0, false
	}
	if width := c.Typ.BitSize; width <= 64 && c.X.IsInt64() {
		return c.X.Int64() << (64 - width) >> (64 - width), true
	}
	x := WrapSigned(c.Typ, c.X)
	return x.Int64(), x.IsInt64()
}

// floatFormat describes an IEEE 754 format that fits a float64.
type floatFormat struct{ exponent, fraction uint }

func getFloatFormat(t *types.FloatType) (floatFormat, bool) {
	switch t.Kind {
	case types.FloatKindHalf:
		return floatFormat{5, 10}, true
	case types.FloatKindFloat:
		return floatFormat{8, 23}, true
	case types.FloatKindDouble:
		return floatFormat{11, 52}, true
	default:
		return floatFormat{}, false
	}
}

func (f floatFormat) infinity() uint64 { return (1<<f.exponent - 1) << f.fraction }
func (f floatFormat) signBit() uint64  { return 1 << (f.exponent + f.fraction) }
func (f floatFormat) quietNaN() uint64 { return f.infinity() | 1<<(f.fraction-1) }
func (f floatFormat) bias() int        { return 1<<(f.exponent-1) - 1 }

// widen returns the bits of the float64 with the same value. A NaN keeps its payload, in the top bits
// of the fraction, as LLVM writes it; a conversion by the processor would make it quiet.
func (f floatFormat) widen(bits uint64) uint64 {
	if f.fraction == 52 {
		return bits
	}
	sign := bits / f.signBit() & 1 << 63
	exponent, fraction := int(bits&f.infinity()>>f.fraction), bits&(1<<f.fraction-1)
	if bits&f.infinity() == f.infinity() {
		return sign | 0x7FF<<52 | fraction<<(52-f.fraction)
	}
	if exponent > 0 {
		fraction |= 1 << f.fraction
	}
	return sign | math.Float64bits(math.Ldexp(float64(fraction), max(exponent, 1)-f.bias()-int(f.fraction)))
}

// narrow is the inverse of widen, and rounds to nearest even.
func (f floatFormat) narrow(wide uint64) uint64 {
	if f.fraction == 52 {
		return wide
	}
	sign, x := wide>>63*f.signBit(), math.Abs(math.Float64frombits(wide))
	switch payload := wide & (1<<52 - 1) >> (52 - f.fraction); {
	case x == 0:
		return sign
	case math.IsNaN(x) && payload == 0:
		return sign | f.quietNaN()
	case math.IsNaN(x), math.IsInf(x, 0):
		return sign | f.infinity() | payload
	}
	// Count units in the last place. The leading one, and any carry, add themselves to the exponent.
	exponent := max(math.Ilogb(x), 1-f.bias())
	units := uint64(math.RoundToEven(math.Ldexp(x, int(f.fraction)-exponent)))
	return sign | min(uint64(exponent+f.bias()-1)<<f.fraction+units, f.infinity())
}

func mustFormat(t types.Type) floatFormat {
	format, ok := getFloatFormat(GetScalarType(t).(*types.FloatType))
	if !ok {
		panic(fmt.Sprintf("llfile: cannot make a constant of type %s", t))
	}
	return format
}

// Float returns v rounded to t, which is half, float or double, or a vector of them for a splat.
func Float(t types.Type, v float64) constant.Constant {
	return FloatFromBits(t, mustFormat(t).narrow(math.Float64bits(v)))
}

// FloatFromBits is like Float, for a number in the format of t.
func FloatFromBits(t types.Type, bits uint64) constant.Constant {
	if vector, ok := t.(*types.VectorType); ok {
		return Splat(vector, FloatFromBits(vector.ElemType, bits))
	}
	typ, format := t.(*types.FloatType), mustFormat(t)
	bits &= format.signBit()<<1 - 1
	switch x := math.Float64frombits(format.widen(bits)); {
	case !math.IsNaN(x):
		return &constant.Float{Typ: typ, X: big.NewFloat(x)}
	case bits == format.quietNaN():
		return &constant.Float{Typ: typ, X: new(big.Float), NaN: true}
	}
	return &nan{typ, bits}
}

// FloatBits returns a constant half, float or double in the format of its type.
func FloatBits(v value.Value) (uint64, bool) {
	switch c := v.(type) {
	case *nan:
		return c.bits, true
	case *constant.Float:
		format, ok := getFloatFormat(c.Typ)
		switch {
		case !ok:
			return 0, false
		case c.NaN && c.X != nil && c.X.Signbit():
			return format.quietNaN() | format.signBit(), true
		case c.NaN:
			return format.quietNaN(), true
		}
		x, _ := c.X.Float64()
		return format.narrow(math.Float64bits(x)), true
	}
	return 0, false
}

// GlobalOffset takes apart the address of a global, or a constant getelementptr or bitcast of one.
func GlobalOffset(v value.Value) (base value.Value, offset int64, ok bool) {
	switch v := v.(type) {
	case *ir.Global, *ir.Func, *ir.Alias:
		return v, 0, true
	case *verbatim:
		return v.base, v.offset, v.base != nil
	}
	return nil, 0, false
}
