package expr

// Op is what a node does. Most are the LLVM instruction or intrinsic of the same name.
type Op uint8

// The operations. Their order has no meaning. Float operations hold their llfile.Flags in Aux.
const (
	NoOp   Op = iota
	Const     // Aux is the sign-extended value, or the bits of a float
	LiveIn    // a value computed before the loop; of a vector, lane Aux - 1
	Iter      // the canonical induction variable: the number of the current iteration, from 0
	Phi       // a loop-carried value at the start of the current iteration
	Scope     // no value: ties a Load, Call or InnerLoop to the loop that holds it

	Add
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr // Aux is Exact if the bits shifted out are known to be zero
	AShr
	And
	Or
	Xor
	SMin
	SMax
	UMin
	UMax
	UAddSat
	FAdd
	FSub
	FMul
	FDiv
	FRem
	FNeg

	Eq // the other integer comparisons are these three, swapped or negated
	ULt
	SLt
	FCmp // Aux is a set of Outcome, never with Unordered
	Select

	Trunc
	ZExt
	SExt
	FPTrunc
	FPExt
	FPToSI
	FPToUI
	SIToFP
	UIToFP
	Bitcast
	PtrToInt
	IntToPtr
	PtrAdd // pointer, offset in bytes

	Intrinsic // an element-wise intrinsic
	Call      // scope, predicate, arguments: a function with no effects and no vector form
	Load      // scope, predicate, address
	InnerLoop // scope, predicate, exit condition, then phi, init and next of each loop-carried value
	LiveOut   // inner loop, value: the value in the iteration that left the loop
	Pack      // the lanes of a vector of the input

	// These mark where packed code and scalar code meet.
	Insert  // its operand, which scalar code computes, as a lane
	Extract // its operand, which is a lane, as a scalar
	Reduce  // its operands, which are lanes, combined into a scalar by the Op in Aux

	opCount
)

// Exact is the Aux of an LShr that loses no bits.
const Exact = 1

// HalfProducts names the Intrinsic that multiplies the signed 16-bit halves of two 32-bit operands, and adds
// the two products. Its Aux bounds the magnitude of the result.
const HalfProducts = "half.products"

type property uint16

const (
	instruction property = 1 << iota // the LLVM instruction of this name has the same operands
	intrinsic                        // likewise, the intrinsic
	integerBinary
	floatArithmetic
	commutative
	associative // it gives the same bits in any grouping
	idempotent
	comparison
	cast
	extension
	division
	shift
	minMax
	raises    // it may raise a floating-point exception that a program traps
	reducible // llvm.vector.reduce has a form of this name

	monoid  = integerBinary | commutative | associative
	lattice = monoid | idempotent | reducible
)

const variadic = -1

// opTable holds every fact about an operation that does not depend on the target.
var opTable = [opCount]struct {
	name       string
	arity      int
	properties property
	unsigned   Op // equal to this one on operands that are not negative
}{
	NoOp:   {name: "none"},
	Const:  {name: "const"},
	LiveIn: {name: "live-in"},
	Iter:   {name: "iter"},
	Phi:    {name: "phi"},
	Scope:  {name: "scope"},

	Add:     {"add", 2, instruction | monoid | reducible, NoOp},
	Sub:     {"sub", 2, instruction | integerBinary, NoOp},
	Mul:     {"mul", 2, instruction | monoid, NoOp},
	UDiv:    {"udiv", 2, instruction | integerBinary | division, NoOp},
	SDiv:    {"sdiv", 2, instruction | integerBinary | division, UDiv},
	URem:    {"urem", 2, instruction | integerBinary | division, NoOp},
	SRem:    {"srem", 2, instruction | integerBinary | division, URem},
	Shl:     {"shl", 2, instruction | integerBinary | shift, NoOp},
	LShr:    {"lshr", 2, instruction | integerBinary | shift, NoOp},
	AShr:    {"ashr", 2, instruction | integerBinary | shift, LShr},
	And:     {"and", 2, instruction | lattice, NoOp},
	Or:      {"or", 2, instruction | lattice, NoOp},
	Xor:     {"xor", 2, instruction | monoid | reducible, NoOp},
	SMin:    {"smin", 2, intrinsic | lattice | minMax, UMin},
	SMax:    {"smax", 2, intrinsic | lattice | minMax, UMax},
	UMin:    {"umin", 2, intrinsic | lattice | minMax, NoOp},
	UMax:    {"umax", 2, intrinsic | lattice | minMax, NoOp},
	UAddSat: {"uadd.sat", 2, intrinsic | monoid, NoOp},

	FAdd: {"fadd", 2, instruction | floatArithmetic | raises | commutative, NoOp},
	FSub: {"fsub", 2, instruction | floatArithmetic | raises, NoOp},
	FMul: {"fmul", 2, instruction | floatArithmetic | raises | commutative, NoOp},
	FDiv: {"fdiv", 2, instruction | floatArithmetic | raises, NoOp},
	FRem: {"frem", 2, instruction | floatArithmetic | raises, NoOp},
	FNeg: {"fneg", 1, instruction | floatArithmetic, NoOp},

	Eq:     {"eq", 2, integerBinary | comparison | commutative, NoOp},
	ULt:    {"ult", 2, integerBinary | comparison, NoOp},
	SLt:    {"slt", 2, integerBinary | comparison, ULt},
	FCmp:   {"fcmp", 2, comparison | raises, NoOp},
	Select: {"select", 3, instruction, NoOp},

	Trunc:    {"trunc", 1, instruction | cast, NoOp},
	ZExt:     {"zext", 1, instruction | cast | extension, NoOp},
	SExt:     {"sext", 1, instruction | cast | extension, ZExt},
	FPTrunc:  {"fptrunc", 1, instruction | cast | raises, NoOp},
	FPExt:    {"fpext", 1, instruction | cast | raises, NoOp},
	FPToSI:   {"fptosi", 1, instruction | cast | raises, NoOp},
	FPToUI:   {"fptoui", 1, instruction | cast | raises, NoOp},
	SIToFP:   {"sitofp", 1, instruction | cast, NoOp},
	UIToFP:   {"uitofp", 1, instruction | cast, NoOp},
	Bitcast:  {"bitcast", 1, instruction | cast, NoOp},
	PtrToInt: {"ptrtoint", 1, instruction | cast, NoOp},
	IntToPtr: {"inttoptr", 1, instruction | cast, NoOp},
	PtrAdd:   {name: "ptradd", arity: 2},

	Intrinsic: {name: "intrinsic", arity: variadic},
	Call:      {name: "call", arity: variadic},
	Load:      {name: "load", arity: 3},
	InnerLoop: {name: "loop", arity: variadic},
	LiveOut:   {name: "live-out", arity: 2},
	Pack:      {name: "pack", arity: variadic},
	Insert:    {name: "insert", arity: 1},
	Extract:   {name: "extract", arity: 1},
	Reduce:    {name: "reduce", arity: variadic},
}

var opsByName = func() map[string]Op {
	ops := map[string]Op{}
	for op := range opCount {
		ops[op.String()] = op
	}
	return ops
}()

// FindInstruction returns the operation of the LLVM instruction with this opcode, if it is one node of the same operands.
func FindInstruction(opcode string) (Op, bool) {
	return opsByName[opcode], opsByName[opcode].has(instruction)
}

// FindIntrinsic returns the operation of an intrinsic such as "smin", if it has one of its own.
func FindIntrinsic(name string) (Op, bool) { return opsByName[name], opsByName[name].has(intrinsic) }

func (op Op) String() string { return opTable[op].name }

func (op Op) has(p property) bool { return opTable[op].properties&p != 0 }

// IsIntegerBinary reports whether op combines or compares two integers.
func (op Op) IsIntegerBinary() bool { return op.has(integerBinary) }

// IsFloatArithmetic reports whether op is an instruction with fast-math flags.
func (op Op) IsFloatArithmetic() bool { return op.has(floatArithmetic) }

// IsCommutative reports whether the two operands of op may be exchanged.
func (op Op) IsCommutative() bool { return op.has(commutative) }

// IsAssociative reports whether op gives the same bits in any order and grouping.
func (op Op) IsAssociative() bool { return op.has(associative) }

// IsIdempotent reports whether "x op x" is x.
func (op Op) IsIdempotent() bool { return op.has(idempotent) }

// IsCompare reports whether op compares two values.
func (op Op) IsCompare() bool { return op.has(comparison) }

// IsCast reports whether op converts one value to another type.
func (op Op) IsCast() bool { return op.has(cast) }

// IsExtension reports whether op widens an integer.
func (op Op) IsExtension() bool { return op.has(extension) }

// IsDivision reports whether op is an integer division or remainder.
func (op Op) IsDivision() bool { return op.has(division) }

// IsShift reports whether op shifts.
func (op Op) IsShift() bool { return op.has(shift) }

// IsMinMax reports whether op picks the lesser or greater of two integers.
func (op Op) IsMinMax() bool { return op.has(minMax) }

// IsReducible reports whether llvm.vector.reduce has a form for op.
func (op Op) IsReducible() bool { return op.has(reducible) }

// IsLeaf reports whether op has no operands.
func (op Op) IsLeaf() bool { return opTable[op].arity == 0 }

// IsSigned reports whether op reads its operands as signed, and has an Unsigned form.
func (op Op) IsSigned() bool { return opTable[op].unsigned != NoOp }

// Unsigned returns the operation that equals op on operands that are not negative.
func (op Op) Unsigned() Op {
	if op.IsSigned() {
		return opTable[op].unsigned
	}
	return op
}

// GetMinMaxOp returns one of the four integer minima and maxima.
func GetMinMaxOp(isMax, isSigned bool) Op {
	op := SMin
	if isMax {
		op = SMax
	}
	if isSigned {
		return op
	}
	return op.Unsigned()
}

// Identity returns the bits of the e for which "x op e" is x.
func (op Op) Identity(t Type) int64 {
	switch op {
	case FAdd:
		return t.Min() // -0.0, since -0.0 + 0.0 is 0.0
	case FMul:
		return getFloatBits(t, 1)
	case Mul:
		return t.Wrap(1)
	case And, UMin:
		return -1
	case SMin:
		return t.Max()
	case SMax:
		return t.Min()
	default:
		return 0
	}
}

// Outcome is a set of results of comparing two floats.
type Outcome int64

// The four results, with the bits that LLVM's fcmp predicates give them.
const (
	Equal Outcome = 1 << iota
	Greater
	Less
	Unordered

	Ordered = Equal | Greater | Less
)

// Swapped is the same test with the operands exchanged.
func (o Outcome) Swapped() Outcome {
	return o&(Equal|Unordered) | o&Greater<<1 | o&Less>>1
}
