package fold

import (
	"cmp"
	"math"
	"math/big"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// Float arithmetic is not folded, and conversions only where they are exact:
// a program may set the rounding mode, and the back end may fuse operations.

var floatPredicates = map[enum.FPred]relation{
	enum.FPredFalse: 0,
	enum.FPredOEQ:   equal,
	enum.FPredOGT:   greater,
	enum.FPredOGE:   greater | equal,
	enum.FPredOLT:   less,
	enum.FPredOLE:   less | equal,
	enum.FPredONE:   less | greater,
	enum.FPredORD:   less | equal | greater,
	enum.FPredUNO:   unordered,
	enum.FPredUEQ:   unordered | equal,
	enum.FPredUGT:   unordered | greater,
	enum.FPredUGE:   unordered | greater | equal,
	enum.FPredULT:   unordered | less,
	enum.FPredULE:   unordered | less | equal,
	enum.FPredUNE:   unordered | less | greater,
	enum.FPredTrue:  unordered | less | equal | greater,
}

// Float returns the number that a float or double constant stands for.
// It rejects subnormal ones, which a processor may be set to read as zero.
func Float(v value.Value) (x float64, ok bool) {
	if !IsLiteral(v) {
		return 0, false
	}
	bits, _ := llfile.FloatBits(v)
	switch t := v.Type(); {
	case t.Equal(types.Float):
		x = float64(math.Float32frombits(uint32(bits)))
		return x, !isSubnormal(x, 0x1p-126)
	case t.Equal(types.Double):
		x = math.Float64frombits(bits)
		return x, !isSubnormal(x, 0x1p-1022)
	}
	return 0, false
}

func isSubnormal(x, smallestNormal float64) bool { return x != 0 && math.Abs(x) < smallestNormal }

func compareFloats(pred enum.FPred, a, b value.Value) value.Value {
	x, okX := Float(a)
	y, okY := Float(b)
	if !okX || !okY {
		return nil
	}
	order := toRelation(cmp.Compare(x, y))
	if math.IsNaN(x) || math.IsNaN(y) {
		order = unordered
	}
	return Bool(floatPredicates[pred]&order != 0)
}

func convertIntToFloat(v value.Value, read signedness, to types.Type) value.Value {
	if c, ok := v.(*constant.Int); ok {
		if x, accuracy := read(c).Float64(); accuracy == big.Exact {
			return newExactFloat(x, to)
		}
	}
	return nil
}

func resizeFloat(v value.Value, to types.Type) value.Value {
	if x, ok := Float(v); ok {
		return newExactFloat(x, to)
	}
	return nil
}

// newExactFloat returns x as a constant of type t, or nil if t cannot hold it. NaN equals nothing, so it gives nil.
func newExactFloat(x float64, t types.Type) value.Value {
	if !t.Equal(types.Float) && !t.Equal(types.Double) {
		return nil
	}
	c := llfile.Float(t, x)
	if held, ok := Float(c); !ok || held != x {
		return nil
	}
	return c
}
