package llfile

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// Operands returns every slot of u that holds a value other than a block, in the order written. Unlike
// llir's method, it looks inside *ir.Arg and includes operand bundles.
func Operands(u value.User) []*value.Value { return AppendOperands(make([]*value.Value, 0, 3), u) }

// AppendOperands is Operands for callers that reuse a buffer.
func AppendOperands(slots []*value.Value, u value.User) []*value.Value {
	switch u := u.(type) {
	case *ir.InstPhi:
		for _, inc := range u.Incs {
			slots = append(slots, &inc.X)
		}
		return slots
	case *ir.TermBr:
		return slots
	case *ir.TermCondBr:
		return append(slots, &u.Cond)
	case *ir.TermSwitch, *ir.TermIndirectBr, *ir.TermInvoke, *ir.TermCallBr:
		all := appendSlots(slots, u)
		values := slices.DeleteFunc(all[len(slots):], func(slot *value.Value) bool {
			_, isBlock := (*slot).(*ir.Block)
			return isBlock
		})
		return all[:len(slots)+len(values)]
	}
	return appendSlots(slots, u)
}

// appendSlots appends the slots of values and blocks alike, in the order written. The cases that
// repeat llir's Operands only save its allocation, for the commonest instructions.
func appendSlots(slots []*value.Value, u value.User) []*value.Value {
	switch u := u.(type) {
	case *ir.InstCall:
		return appendCallSlots(slots, &u.Callee, u.Args, u.OperandBundles)
	case *ir.TermInvoke:
		return append(appendCallSlots(slots, &u.Invokee, u.Args, u.OperandBundles), &u.NormalRetTarget, &u.ExceptionRetTarget)
	case *ir.TermCallBr:
		return appendEach(append(appendCallSlots(slots, &u.Callee, u.Args, u.OperandBundles), &u.NormalRetTarget), u.OtherRetTargets)
	case *ir.InstGetElementPtr:
		return appendEach(append(slots, &u.Src), u.Indices)
	case *ir.InstLoad:
		return append(slots, &u.Src)
	case *ir.InstStore:
		return append(slots, &u.Src, &u.Dst)
	case *ir.InstAdd:
		return append(slots, &u.X, &u.Y)
	case *ir.InstICmp:
		return append(slots, &u.X, &u.Y)
	case *ir.InstMul:
		return append(slots, &u.X, &u.Y)
	case *ir.InstSub:
		return append(slots, &u.X, &u.Y)
	case *ir.InstAnd:
		return append(slots, &u.X, &u.Y)
	case *ir.InstOr:
		return append(slots, &u.X, &u.Y)
	case *ir.InstShl:
		return append(slots, &u.X, &u.Y)
	case *ir.InstXor:
		return append(slots, &u.X, &u.Y)
	case *ir.InstLShr:
		return append(slots, &u.X, &u.Y)
	case *ir.InstAShr:
		return append(slots, &u.X, &u.Y)
	case *ir.InstShuffleVector:
		return append(slots, &u.X, &u.Y, &u.Mask)
	case *ir.InstInsertElement:
		return append(slots, &u.X, &u.Elem, &u.Index)
	case *ir.InstExtractElement:
		return append(slots, &u.X, &u.Index)
	case *ir.InstBitCast:
		return append(slots, &u.From)
	case *ir.InstZExt:
		return append(slots, &u.From)
	case *ir.InstSExt:
		return append(slots, &u.From)
	case *ir.InstTrunc:
		return append(slots, &u.From)
	case *ir.InstSelect:
		return append(slots, &u.Cond, &u.ValueTrue, &u.ValueFalse)
	case *ir.TermBr:
		return append(slots, &u.Target)
	case *ir.TermCondBr:
		return append(slots, &u.Cond, &u.TargetTrue, &u.TargetFalse)
	}
	return append(slots, u.Operands()...)
}

func appendCallSlots(slots []*value.Value, callee *value.Value, args []value.Value, bundles []*ir.OperandBundle) []*value.Value {
	slots = appendEach(append(slots, callee), args)
	for _, b := range bundles {
		slots = appendEach(slots, b.Inputs)
	}
	return slots
}

func appendEach(slots []*value.Value, values []value.Value) []*value.Value {
	for i, v := range values {
		if arg, ok := v.(*ir.Arg); ok {
			slots = append(slots, &arg.Value)
		} else {
			slots = append(slots, &values[i])
		}
	}
	return slots
}

// Args returns the arguments of a call, without any *ir.Arg around them.
func Args(call *ir.InstCall) []value.Value {
	args := slices.Clone(call.Args)
	for i, arg := range args {
		if wrapped, ok := arg.(*ir.Arg); ok {
			args[i] = wrapped.Value
		}
	}
	return args
}
