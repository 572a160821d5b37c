package fold

import (
	"math/big"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// checked is the result of an llvm.*.with.overflow call, which is how rustc's
// debug builds write all arithmetic.
type checked struct{ fields [2]value.Value }

func (c checked) Type() types.Type { return types.NewStruct(c.fields[0].Type(), types.I1) }
func (c checked) Ident() string {
	return "{ " + c.fields[0].String() + ", " + c.fields[1].String() + " }"
}
func (c checked) String() string { return c.Ident() }

var (
	checkedOps = map[string]*binaryOp{
		"sadd.with.overflow": {read: toSigned, apply: (*big.Int).Add},
		"uadd.with.overflow": opAdd,
		"ssub.with.overflow": {read: toSigned, apply: (*big.Int).Sub},
		"usub.with.overflow": opSub,
		"smul.with.overflow": {read: toSigned, apply: (*big.Int).Mul},
		"umul.with.overflow": opMul,
	}
	extremeOps = map[string]*binaryOp{
		"smin": {read: toSigned, apply: getMinimum},
		"umin": {read: toUnsigned, apply: getMinimum},
		"smax": {read: toSigned, apply: getMaximum},
		"umax": {read: toUnsigned, apply: getMaximum},
	}
)

// IsExpect reports whether call is llvm.expect or llvm.expect.with.probability,
// both of which return their first argument.
func IsExpect(call *ir.InstCall) bool {
	name := llfile.IntrinsicName(call)
	return name == "expect" || name == "expect.with.probability"
}

func (f folder) foldIntrinsic(call *ir.InstCall) value.Value {
	if IsExpect(call) {
		return f.getKnown(llfile.Args(call)[0])
	}
	name := llfile.IntrinsicName(call)
	if name == "" || len(call.Args) != 2 {
		return nil
	}
	args := llfile.Args(call)
	x, okX := f.getKnown(args[0]).(*constant.Int)
	y, okY := f.getKnown(args[1]).(*constant.Int)
	if !okX || !okY {
		return nil
	}
	if op := extremeOps[name]; op != nil {
		return op.fold(x, y)
	}
	if op := checkedOps[name]; op != nil {
		exact := op.exact(x, y)
		wrapped := newInteger(x.Typ, exact)
		return checked{[2]value.Value{wrapped, Bool(op.read(wrapped).Cmp(exact) != 0)}}
	}
	return nil
}

func getMinimum(_, x, y *big.Int) *big.Int {
	if x.Cmp(y) < 0 {
		return x
	}
	return y
}

func getMaximum(_, x, y *big.Int) *big.Int {
	if x.Cmp(y) > 0 {
		return x
	}
	return y
}
