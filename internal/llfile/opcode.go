package llfile

import (
	"reflect"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// form is a family of instructions that are written alike.
type form int

const (
	formIntBinary   form = iota // op T a, b
	formFloatBinary             // op T a, b
	formCompare                 // op pred T a, b
	formCast                    // op T a to U
	formList                    // op T a, U b
	formOwn                     // printed by a case of its own
	formCall                    // this form and the later ones are printed from their source
	formRare
	formFunclet // Windows exception handling
)

type opcode struct {
	name  string
	form  form
	flags Flags // those that it can have
	goStruct
}

// goStruct is llir's struct for an opcode; zero if there is none.
type goStruct struct {
	sample      value.User
	shallowCopy func(value.User) value.User
}

func structOf[T any, P interface {
	*T
	value.User
}]() goStruct {
	return goStruct{P(new(T)), func(u value.User) value.User { return P(new(*u.(P))) }}
}

var opcodes = []opcode{
	{"add", formIntBinary, NSW | NUW, structOf[ir.InstAdd]()},
	{"sub", formIntBinary, NSW | NUW, structOf[ir.InstSub]()},
	{"mul", formIntBinary, NSW | NUW, structOf[ir.InstMul]()},
	{"shl", formIntBinary, NSW | NUW, structOf[ir.InstShl]()},
	{"udiv", formIntBinary, Exact, structOf[ir.InstUDiv]()},
	{"sdiv", formIntBinary, Exact, structOf[ir.InstSDiv]()},
	{"lshr", formIntBinary, Exact, structOf[ir.InstLShr]()},
	{"ashr", formIntBinary, Exact, structOf[ir.InstAShr]()},
	{"urem", formIntBinary, 0, structOf[ir.InstURem]()},
	{"srem", formIntBinary, 0, structOf[ir.InstSRem]()},
	{"and", formIntBinary, 0, structOf[ir.InstAnd]()},
	{"or", formIntBinary, Disjoint, structOf[ir.InstOr]()},
	{"xor", formIntBinary, 0, structOf[ir.InstXor]()},
	{"fadd", formFloatBinary, Fast, structOf[ir.InstFAdd]()},
	{"fsub", formFloatBinary, Fast, structOf[ir.InstFSub]()},
	{"fmul", formFloatBinary, Fast, structOf[ir.InstFMul]()},
	{"fdiv", formFloatBinary, Fast, structOf[ir.InstFDiv]()},
	{"frem", formFloatBinary, Fast, structOf[ir.InstFRem]()},
	{"icmp", formCompare, SameSign, structOf[ir.InstICmp]()},
	{"fcmp", formCompare, Fast, structOf[ir.InstFCmp]()},
	{"trunc", formCast, NSW | NUW, structOf[ir.InstTrunc]()},
	{"zext", formCast, NNeg, structOf[ir.InstZExt]()},
	{"sext", formCast, 0, structOf[ir.InstSExt]()},
	{"fptrunc", formCast, Fast, structOf[ir.InstFPTrunc]()},
	{"fpext", formCast, Fast, structOf[ir.InstFPExt]()},
	{"fptoui", formCast, 0, structOf[ir.InstFPToUI]()},
	{"fptosi", formCast, 0, structOf[ir.InstFPToSI]()},
	{"uitofp", formCast, NNeg | Fast, structOf[ir.InstUIToFP]()},
	{"sitofp", formCast, Fast, structOf[ir.InstSIToFP]()},
	{"ptrtoint", formCast, 0, structOf[ir.InstPtrToInt]()},
	{"inttoptr", formCast, 0, structOf[ir.InstIntToPtr]()},
	{"bitcast", formCast, 0, structOf[ir.InstBitCast]()},
	{"addrspacecast", formCast, 0, structOf[ir.InstAddrSpaceCast]()},
	{"ptrtoaddr", formCast, 0, goStruct{}},
	{"fneg", formList, Fast, structOf[ir.InstFNeg]()},
	{"freeze", formList, 0, structOf[ir.InstFreeze]()},
	{"select", formList, Fast, structOf[ir.InstSelect]()},
	{"extractelement", formList, 0, structOf[ir.InstExtractElement]()},
	{"insertelement", formList, 0, structOf[ir.InstInsertElement]()},
	{"shufflevector", formList, 0, structOf[ir.InstShuffleVector]()},
	{"extractvalue", formList, 0, structOf[ir.InstExtractValue]()},
	{"insertvalue", formList, 0, structOf[ir.InstInsertValue]()},
	{"br", formList, 0, structOf[ir.TermBr]()},
	{"br", formList, 0, structOf[ir.TermCondBr]()},
	{"resume", formList, 0, structOf[ir.TermResume]()},
	{"unreachable", formList, 0, structOf[ir.TermUnreachable]()},
	{"ret", formOwn, 0, structOf[ir.TermRet]()},
	{"switch", formOwn, 0, structOf[ir.TermSwitch]()},
	{"indirectbr", formOwn, 0, structOf[ir.TermIndirectBr]()},
	{"phi", formOwn, Fast, structOf[ir.InstPhi]()},
	{"alloca", formOwn, 0, structOf[ir.InstAlloca]()},
	{"load", formOwn, 0, structOf[ir.InstLoad]()},
	{"store", formOwn, 0, structOf[ir.InstStore]()},
	{"getelementptr", formOwn, InBounds | NUSW | NUW, structOf[ir.InstGetElementPtr]()},
	{"call", formCall, Fast, structOf[ir.InstCall]()},
	{"invoke", formCall, 0, structOf[ir.TermInvoke]()},
	{"callbr", formCall, 0, structOf[ir.TermCallBr]()},
	{"fence", formRare, 0, structOf[ir.InstFence]()},
	{"cmpxchg", formRare, 0, structOf[ir.InstCmpXchg]()},
	{"atomicrmw", formRare, 0, structOf[ir.InstAtomicRMW]()},
	{"va_arg", formRare, 0, structOf[ir.InstVAArg]()},
	{"landingpad", formRare, 0, structOf[ir.InstLandingPad]()},
	{"catchswitch", formFunclet, 0, goStruct{}},
	{"catchpad", formFunclet, 0, goStruct{}},
	{"catchret", formFunclet, 0, goStruct{}},
	{"cleanuppad", formFunclet, 0, goStruct{}},
	{"cleanupret", formFunclet, 0, goStruct{}},
}

// unknownOpcode stands for the instructions of future versions.
var unknownOpcode = &opcode{form: formRare}

var opcodeNamed, opcodeByType = func() (map[string]*opcode, map[reflect.Type]*opcode) {
	named, byType := map[string]*opcode{}, map[reflect.Type]*opcode{}
	for i := range opcodes {
		op := &opcodes[i]
		named[op.name], byType[reflect.TypeOf(op.sample)] = op, op
	}
	return named, byType
}()

func getOpcode(u value.User) *opcode { return opcodeByType[reflect.TypeOf(u)] }

// Opcode returns LLVM's name for an instruction or a terminator, such as "fadd".
func Opcode(u value.User) string { return getOpcode(u).name }
