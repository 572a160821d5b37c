package llfile

import (
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"
)

// Effects says what an instruction may do besides giving a result. Undefined behaviour, such as a
// division by zero, is not counted.
type Effects struct {
	Reads, Writes bool
	MayNotReturn  bool // it may also unwind
	Convergent    bool
}

// Callee returns the function that call calls; nil if that is not known, or if it is no call.
func (f *Func) Callee(call value.User) *Func { return f.Module.FuncOf(getCallee(call)) }

// getCallee returns what a call or an invoke calls, and nil for other instructions.
func getCallee(u value.User) value.Value {
	switch u := u.(type) {
	case *ir.InstCall:
		return u.Callee
	case *ir.TermInvoke:
		return u.Invokee
	}
	return nil
}

// IsOpaque reports whether inst stands for an instruction that llir cannot hold.
func IsOpaque(inst ir.Instruction) bool {
	call, ok := inst.(*ir.InstCall)
	return ok && call.Callee == opaqueCallee
}

// CallAttr returns a function attribute of a call, or else one that its callee has in the input.
func (f *Func) CallAttr(call value.User, name string) (value string, ok bool) {
	site, declared := f.listCallAttributes(call)
	if value, ok = findAttribute(site, name); ok {
		return value, true
	}
	return findAttribute(declared, name)
}

func (f *Func) listCallAttributes(call value.User) (site, declared []attribute) {
	if callee := f.Callee(call); callee != nil {
		declared = callee.header().attrs
	}
	n := f.getSideData(call)
	return f.Module.parseAttributes(f.Module.src[n.attrStart:n.attrEnd]), declared
}

// Effects returns what inst may do. A volatile or ordered access counts as both reading and writing.
func (f *Func) Effects(inst value.User) Effects {
	switch inst := inst.(type) {
	case *ir.InstLoad:
		return Effects{Reads: true, Writes: inst.Volatile || inst.Ordering > enum.AtomicOrderingUnordered}
	case *ir.InstStore:
		return Effects{Reads: inst.Volatile || inst.Ordering > enum.AtomicOrderingUnordered, Writes: true, MayNotReturn: inst.Volatile}
	case *ir.InstFence, *ir.InstCmpXchg, *ir.InstAtomicRMW, *ir.InstVAArg, *ir.InstLandingPad:
		return Effects{Reads: true, Writes: true}
	case *ir.InstCall:
		if IsOpaque(inst) {
			return Effects{Reads: true, Writes: true, MayNotReturn: true, Convergent: true}
		} else if known, ok := getIntrinsicEffects(IntrinsicName(inst)); ok {
			return known
		}
		return f.getCallEffects(inst, inst.OperandBundles)
	case *ir.TermInvoke:
		return f.getCallEffects(inst, inst.OperandBundles)
	case *ir.TermCallBr:
		return Effects{Reads: true, Writes: true, MayNotReturn: true}
	}
	return Effects{}
}

func (f *Func) getCallEffects(call value.User, bundles []*ir.OperandBundle) Effects {
	e, returns, noUnwind := Effects{Reads: true, Writes: true}, false, false
	site, declared := f.listCallAttributes(call)
	for _, list := range [][]attribute{site, declared} {
		for _, a := range list {
			switch a.name {
			case "memory":
				// "readwrite" has both words, and no location's name has either.
				e.Reads = e.Reads && strings.Contains(a.value, "read")
				e.Writes = e.Writes && strings.Contains(a.value, "write")
			case "readnone":
				e.Reads, e.Writes = false, false
			case "readonly":
				e.Writes = false
			case "writeonly":
				e.Reads = false
			case "willreturn":
				returns = true
			case "nounwind":
				noUnwind = true
			case "convergent":
				e.Convergent = true
			}
		}
	}
	e.MayNotReturn = !returns || !noUnwind
	asm, isAsm := getCallee(call).(*ir.InlineAsm)
	if isAsm && asm.SideEffect || len(bundles) > 0 {
		e.Reads, e.Writes = true, true
	}
	return e
}
