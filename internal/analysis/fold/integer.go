package fold

import (
	"math/big"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// signedness turns a constant's bits into a number. llir keeps whichever form
// it parsed, so that i8 255 and i8 -1 differ until they are read.
type signedness func(*constant.Int) *big.Int

func toUnsigned(c *constant.Int) *big.Int { return wrap(c.X, c.Typ) }

func toSigned(c *constant.Int) *big.Int { return llfile.WrapSigned(c.Typ, c.X) }

func getModulus(t *types.IntType) *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(t.BitSize))
}

func wrap(x *big.Int, t *types.IntType) *big.Int {
	if x.Sign() >= 0 && uint64(x.BitLen()) <= t.BitSize {
		return x
	}
	return new(big.Int).Mod(x, getModulus(t))
}

// newInteger returns x, wrapped to t.
func newInteger(t *types.IntType, x *big.Int) *constant.Int {
	c := &constant.Int{Typ: t, X: wrap(x, t)}
	if t.BitSize > 1 { // llir cannot print i1 -1
		c.X = toSigned(c)
	}
	return c
}

// binaryOp is one row of the table of integer operations.
type binaryOp struct {
	read    signedness
	apply   func(z, x, y *big.Int) *big.Int
	defined func(x, y *constant.Int) bool // nil means always
	absorbs func(c *constant.Int) bool    // c is the result, whatever the other operand
}

var (
	opAdd  = &binaryOp{read: toUnsigned, apply: (*big.Int).Add}
	opSub  = &binaryOp{read: toUnsigned, apply: (*big.Int).Sub}
	opMul  = &binaryOp{read: toUnsigned, apply: (*big.Int).Mul, absorbs: isZero}
	opAnd  = &binaryOp{read: toUnsigned, apply: (*big.Int).And, absorbs: isZero}
	opOr   = &binaryOp{read: toUnsigned, apply: (*big.Int).Or, absorbs: isAllOnes}
	opXor  = &binaryOp{read: toUnsigned, apply: (*big.Int).Xor}
	opUDiv = &binaryOp{read: toUnsigned, apply: (*big.Int).Quo, defined: canDivide}
	opURem = &binaryOp{read: toUnsigned, apply: (*big.Int).Rem, defined: canDivide}
	opSDiv = &binaryOp{read: toSigned, apply: (*big.Int).Quo, defined: canDivideSigned}
	opSRem = &binaryOp{read: toSigned, apply: (*big.Int).Rem, defined: canDivideSigned}
	opShl  = &binaryOp{read: toUnsigned, apply: shiftLeft, defined: canShift}
	opLShr = &binaryOp{read: toUnsigned, apply: shiftRight, defined: canShift}
	opAShr = &binaryOp{read: toSigned, apply: shiftRight, defined: canShift}
)

func getBinaryOperands(inst ir.Instruction) (op *binaryOp, x, y value.Value) {
	switch i := inst.(type) {
	case *ir.InstAdd:
		return opAdd, i.X, i.Y
	case *ir.InstSub:
		return opSub, i.X, i.Y
	case *ir.InstMul:
		return opMul, i.X, i.Y
	case *ir.InstAnd:
		return opAnd, i.X, i.Y
	case *ir.InstOr:
		return opOr, i.X, i.Y
	case *ir.InstXor:
		return opXor, i.X, i.Y
	case *ir.InstUDiv:
		return opUDiv, i.X, i.Y
	case *ir.InstURem:
		return opURem, i.X, i.Y
	case *ir.InstSDiv:
		return opSDiv, i.X, i.Y
	case *ir.InstSRem:
		return opSRem, i.X, i.Y
	case *ir.InstShl:
		return opShl, i.X, i.Y
	case *ir.InstLShr:
		return opLShr, i.X, i.Y
	case *ir.InstAShr:
		return opAShr, i.X, i.Y
	}
	return nil, nil, nil
}

func (op *binaryOp) fold(a, b value.Value) value.Value {
	x, okX := a.(*constant.Int)
	y, okY := b.(*constant.Int)
	switch {
	case okX && okY && (op.defined == nil || op.defined(x, y)):
		return newInteger(x.Typ, op.exact(x, y))
	case okX && op.absorbs != nil && op.absorbs(x):
		return x
	case okY && op.absorbs != nil && op.absorbs(y):
		return y
	}
	return nil
}

// exact returns the result before it wraps.
func (op *binaryOp) exact(x, y *constant.Int) *big.Int {
	return op.apply(new(big.Int), op.read(x), op.read(y))
}

func shiftLeft(z, x, y *big.Int) *big.Int  { return z.Lsh(x, uint(y.Uint64())) }
func shiftRight(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Uint64())) }

func isZero(c *constant.Int) bool    { return toUnsigned(c).Sign() == 0 }
func isAllOnes(c *constant.Int) bool { return toSigned(c).Cmp(big.NewInt(-1)) == 0 }

func canDivide(_, y *constant.Int) bool { return !isZero(y) }

func canDivideSigned(x, y *constant.Int) bool {
	lowest := uint64(toSigned(x).TrailingZeroBits()) == x.Typ.BitSize-1 && !isZero(x)
	return !isZero(y) && (!lowest || !isAllOnes(y))
}

func canShift(x, y *constant.Int) bool {
	return toUnsigned(y).Cmp(new(big.Int).SetUint64(x.Typ.BitSize)) < 0
}

// relation is the set of orderings for which a comparison holds.
type relation uint8

const (
	less relation = 1 << iota
	equal
	greater
	unordered
)

// toRelation converts the result of a three-way comparison.
func toRelation(cmp int) relation { return less << (cmp + 1) }

var intPredicates = map[enum.IPred]struct {
	read  signedness
	holds relation
}{
	enum.IPredEQ:  {toUnsigned, equal},
	enum.IPredNE:  {toUnsigned, less | greater},
	enum.IPredULT: {toUnsigned, less},
	enum.IPredULE: {toUnsigned, less | equal},
	enum.IPredUGT: {toUnsigned, greater},
	enum.IPredUGE: {toUnsigned, greater | equal},
	enum.IPredSLT: {toSigned, less},
	enum.IPredSLE: {toSigned, less | equal},
	enum.IPredSGT: {toSigned, greater},
	enum.IPredSGE: {toSigned, greater | equal},
}

func (f folder) compare(pred enum.IPred, a, b value.Value) value.Value {
	p := intPredicates[pred]
	x, okX := a.(*constant.Int)
	y, okY := b.(*constant.Int)
	switch {
	case okX && okY:
		return Bool(p.holds&toRelation(p.read(x).Cmp(p.read(y))) != 0)
	case Equal(a, b):
		return Bool(p.holds&equal != 0)
	case pred != enum.IPredEQ && pred != enum.IPredNE:
		return nil
	case isNull(a) && f.isInsideGlobal(b), isNull(b) && f.isInsideGlobal(a):
		return Bool(pred == enum.IPredNE)
	}
	return nil
}

func (f folder) cast(inst ir.Instruction) value.Value {
	switch i := inst.(type) {
	case *ir.InstTrunc:
		return resize(f.getKnown(i.From), toUnsigned, i.To)
	case *ir.InstZExt:
		return resize(f.getKnown(i.From), toUnsigned, i.To)
	case *ir.InstSExt:
		return resize(f.getKnown(i.From), toSigned, i.To)
	case *ir.InstSIToFP:
		return convertIntToFloat(f.getKnown(i.From), toSigned, i.To)
	case *ir.InstUIToFP:
		return convertIntToFloat(f.getKnown(i.From), toUnsigned, i.To)
	case *ir.InstFPExt:
		return resizeFloat(f.getKnown(i.From), i.To)
	case *ir.InstFPTrunc:
		return resizeFloat(f.getKnown(i.From), i.To)
	case *ir.InstPtrToInt:
		if isNull(f.getKnown(i.From)) && i.From.Type().Equal(llfile.Ptr) {
			return llfile.Int(i.To, 0)
		}
	}
	return nil
}

func resize(v value.Value, read signedness, to types.Type) value.Value {
	c, ok := v.(*constant.Int)
	t, isInt := to.(*types.IntType)
	if !ok || !isInt {
		return nil
	}
	return newInteger(t, read(c))
}
