package ifconvert

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// OpOf returns the operation of an instruction that is one node, of the same operands in the same order.
func OpOf(inst ir.Instruction) (expr.Op, bool) { return expr.FindInstruction(llfile.Opcode(inst)) }

// elementwise gives the number of value operands of each intrinsic that works
// as scalars on vectors. A further operand only allows poison.
var elementwise = map[string]int{
	"sqrt": 1, "fabs": 1, "floor": 1, "ceil": 1, "trunc": 1, "rint": 1, "nearbyint": 1, "round": 1, "roundeven": 1,
	"copysign": 2, "minnum": 2, "maxnum": 2, "minimum": 2, "maximum": 2, "minimumnum": 2, "maximumnum": 2, "fmuladd": 3, "fma": 3,
	"fptosi.sat": 1, "fptoui.sat": 1, "abs": 1, "ctpop": 1, "ctlz": 1, "cttz": 1, "bswap": 1, "bitreverse": 1,
	"sadd.sat": 2, "ssub.sat": 2, "usub.sat": 2, "fshl": 3, "fshr": 3,
}

var floatOutcomes = map[enum.FPred]expr.Outcome{
	enum.FPredFalse: 0, enum.FPredTrue: expr.Ordered | expr.Unordered, enum.FPredORD: expr.Ordered, enum.FPredUNO: expr.Unordered,
	enum.FPredOEQ: expr.Equal, enum.FPredUEQ: expr.Equal | expr.Unordered,
	enum.FPredOGT: expr.Greater, enum.FPredUGT: expr.Greater | expr.Unordered,
	enum.FPredOLT: expr.Less, enum.FPredULT: expr.Less | expr.Unordered,
	enum.FPredOGE: expr.Greater | expr.Equal, enum.FPredUGE: expr.Greater | expr.Equal | expr.Unordered,
	enum.FPredOLE: expr.Less | expr.Equal, enum.FPredULE: expr.Less | expr.Equal | expr.Unordered,
	enum.FPredONE: expr.Less | expr.Greater, enum.FPredUNE: expr.Less | expr.Greater | expr.Unordered,
}

// intPredicates writes each comparison with the graph's three.
var intPredicates = map[enum.IPred]struct {
	op               expr.Op
	swapped, negated bool
}{
	enum.IPredEQ: {expr.Eq, false, false}, enum.IPredNE: {expr.Eq, false, true},
	enum.IPredULT: {expr.ULt, false, false}, enum.IPredUGE: {expr.ULt, false, true},
	enum.IPredUGT: {expr.ULt, true, false}, enum.IPredULE: {expr.ULt, true, true},
	enum.IPredSLT: {expr.SLt, false, false}, enum.IPredSGE: {expr.SLt, false, true},
	enum.IPredSGT: {expr.SLt, true, false}, enum.IPredSLE: {expr.SLt, true, true},
}

// IsElementwise reports whether the intrinsic with this name works on each lane alone.
func IsElementwise(name string) bool {
	_, isOperation := expr.FindIntrinsic(name)
	return isOperation || elementwise[name] > 0
}
