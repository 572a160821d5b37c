package llfile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// intrinsicSpec says how LLVM writes an intrinsic. One without a row is overloaded on its result alone,
// and is the same in all versions.
type intrinsicSpec struct {
	overloads   string // the types in its suffix: 'r' for the result's, a digit for an argument's; "-" for none
	since       int
	stableSince int // before this version its name starts with "experimental."
	effects     *Effects
}

const neverStable = 1000

var (
	pure    = &Effects{}
	reads   = &Effects{Reads: true}
	writes  = &Effects{Writes: true}
	touches = &Effects{Reads: true, Writes: true}
)

var intrinsicSpecs = func() map[string]intrinsicSpec {
	specs := map[string]intrinsicSpec{}
	for _, row := range []struct {
		names string
		intrinsicSpec
	}{
		{`abs smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat fshl fshr ctpop ctlz cttz bswap
		  bitreverse fabs sqrt fma fmuladd minnum maxnum minimum maximum copysign floor ceil trunc rint nearbyint round
		  roundeven canonicalize sin cos exp exp2 exp10 tanh erf log log2 log10 pow vscale expect expect.with.probability`,
			intrinsicSpec{"r", 0, 0, pure}},
		{"minimumnum maximumnum", intrinsicSpec{"r", 20, 0, pure}},
		{"fptosi.sat fptoui.sat lround llround lrint llrint get.active.lane.mask", intrinsicSpec{"r0", 0, 0, pure}},
		{"scmp ucmp", intrinsicSpec{"r0", 19, 0, pure}},
		{"powi ptrmask", intrinsicSpec{"r1", 0, 0, pure}},
		{"ldexp", intrinsicSpec{"r1", 17, 0, pure}},
		{"is.fpclass", intrinsicSpec{"0", 15, 0, pure}},
		{`sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow
		  vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor vector.reduce.smax
		  vector.reduce.smin vector.reduce.umax vector.reduce.umin vector.reduce.fmax vector.reduce.fmin`,
			intrinsicSpec{"0", 0, 0, pure}},
		{"vector.reduce.fmaximum vector.reduce.fminimum", intrinsicSpec{"0", 17, 0, pure}},
		{"vector.reduce.fadd vector.reduce.fmul", intrinsicSpec{"1", 0, 0, pure}},
		{"stepvector", intrinsicSpec{"r", 0, 20, pure}},
		{"vector.reverse vector.splice", intrinsicSpec{"r", 0, 19, pure}},
		{"vector.extract", intrinsicSpec{"r0", 0, 15, pure}},
		{"vector.insert", intrinsicSpec{"r1", 0, 15, pure}},
		{"vector.interleave2", intrinsicSpec{"r", 17, 19, pure}},
		{"vector.deinterleave2", intrinsicSpec{"0", 17, 19, pure}},
		{"vector.partial.reduce.add", intrinsicSpec{"r1", 19, 22, pure}},
		{"vector.compress", intrinsicSpec{"r", 19, neverStable, pure}},
		{"cttz.elts", intrinsicSpec{"r0", 18, neverStable, pure}},
		{"masked.load masked.gather", intrinsicSpec{"r0", 0, 0, reads}},
		{"masked.store masked.scatter", intrinsicSpec{"01", 0, 0, writes}},
		{"masked.expandload", intrinsicSpec{"r", 0, 0, reads}},
		{"masked.compressstore", intrinsicSpec{"0", 0, 0, writes}},
		{"memcpy memmove", intrinsicSpec{"012", 0, 0, touches}},
		{"memset", intrinsicSpec{"02", 0, 0, touches}},
		{"prefetch", intrinsicSpec{"0", 0, 0, touches}},
		{"assume", intrinsicSpec{"-", 0, 0, touches}},
		{"noalias.scope.decl", intrinsicSpec{"-", 0, neverStable, touches}},
		{"trap", intrinsicSpec{"-", 0, 0, nil}},
		{"stacksave", intrinsicSpec{"r", 0, 0, nil}},
		{"stackrestore", intrinsicSpec{"0", 0, 0, nil}},
	} {
		for name := range strings.FieldsSeq(row.names) {
			specs[name] = row.intrinsicSpec
		}
	}
	return specs
}()

// getIntrinsicEffects knows the common intrinsics, which hand-written IR declares without attributes.
func getIntrinsicEffects(short string) (Effects, bool) {
	if short == "lifetime.start" || short == "lifetime.end" {
		return *touches, true
	}
	if e := intrinsicSpecs[short].effects; e != nil {
		return *e, true
	}
	return Effects{}, false
}

// HasIntrinsic reports whether the module's version has the intrinsic; see Func.Intrinsic for its name.
func (m *Module) HasIntrinsic(short string) bool { return m.Version >= intrinsicSpecs[short].since }

func isTargetIntrinsic(short string) bool {
	return strings.HasPrefix(short, "x86.") || strings.HasPrefix(short, "aarch64.")
}

// IntrinsicName returns the short name of the intrinsic that call calls, or "". A call in the input keeps
// the arguments of its own version.
func IntrinsicName(call *ir.InstCall) string {
	callee, ok := call.Callee.(*ir.Func)
	if !ok {
		return ""
	}
	name, ok := strings.CutPrefix(callee.GlobalName, "llvm.")
	if !ok {
		return ""
	}
	if name = strings.TrimPrefix(name, "experimental."); isTargetIntrinsic(name) {
		return name
	}
	for i := range len(name) {
		if name[i] == '.' && isMangledType(name[i+1:]) {
			return name[:i]
		}
	}
	return name
}

func isMangledType(text string) bool {
	for _, prefix := range []string{"i", "f", "v", "p", "nxv", "bf", "a", "ppcf"} {
		if len(text) > len(prefix) && strings.HasPrefix(text, prefix) && isDigit(text[len(prefix)]) {
			return true
		}
	}
	return strings.HasPrefix(text, "s_") || strings.HasPrefix(text, "sl_")
}

func (m *Module) mangle(t types.Type) string {
	switch t := t.(type) {
	case *types.IntType:
		return t.LLString()
	case *types.FloatType:
		if t.Kind == types.FloatKindPPC_FP128 {
			return "ppcf128"
		}
		return "f" + strconv.FormatInt(m.getBitWidth(t), 10)
	case *types.PointerType:
		space := "p" + strconv.FormatUint(uint64(t.AddrSpace), 10)
		if m.typedPointers {
			return space + m.mangle(t.ElemType)
		}
		return space
	case *types.VectorType:
		name := "v" + strconv.FormatUint(t.Len, 10) + m.mangle(t.ElemType)
		if t.Scalable {
			return "nx" + name
		}
		return name
	}
	if t == BFloat {
		return "bf16"
	}
	panic(fmt.Sprintf("llfile: no intrinsic is overloaded on %s", t))
}

// intrinsic is a callee that a pass asked for.
type intrinsic struct {
	short  string
	suffix string
	sig    *types.FuncType // with the pointees that LLVM 14 requires
}

// Intrinsic makes a call, not yet in a block, and sees to the callee's declaration. short is the name in
// LLVM 19 without "llvm.", "experimental." and the types, and args are as in LLVM 19; the output has the
// module's own form. A name that starts with "x86." or "aarch64." is taken whole.
func (f *Func) Intrinsic(short string, ret types.Type, args ...value.Value) *ir.InstCall {
	m := f.Module
	in := &intrinsic{short: short, sig: types.NewFunc(ret)}
	for _, arg := range args {
		in.sig.Params = append(in.sig.Params, arg.Type())
	}
	plain := types.NewFunc(ret, in.sig.Params...)
	if m.typedPointers {
		in.sig = withPointees(short, plain)
	}
	// stacksave and stackrestore are overloaded since LLVM 18.
	if !isTargetIntrinsic(short) && (m.Version >= 18 || !strings.HasPrefix(short, "stack")) {
		overloads := intrinsicSpecs[short].overloads
		if overloads == "" {
			overloads = "r"
		}
		for _, which := range overloads {
			if which == 'r' && !types.IsVoid(ret) {
				in.suffix += "." + m.mangle(ret)
			} else if isDigit(byte(which)) {
				in.suffix += "." + m.mangle(in.sig.Params[which-'0'])
			}
		}
	}

	name := "llvm." + short + in.suffix
	if m.Version < intrinsicSpecs[short].stableSince {
		name = "llvm.experimental." + short + in.suffix
	}
	if f.declared[name] == nil {
		if f.declared == nil {
			f.declared, f.intrinsics = map[string]*ir.Func{}, map[*ir.Func]*intrinsic{}
		}
		f.declared[name] = &ir.Func{GlobalName: name, Sig: plain, Typ: Ptr}
		f.intrinsics[f.declared[name]] = in
	}
	return &ir.InstCall{Callee: f.declared[name], Args: append([]value.Value(nil), args...), Typ: ret}
}

// withPointees makes the pointers of a memory intrinsic point to the data that it moves.
func withPointees(short string, sig *types.FuncType) *types.FuncType {
	if !strings.HasPrefix(short, "masked.") && !strings.HasPrefix(short, "aarch64.sve.") {
		return sig
	}
	data := sig.RetType
	if types.IsVoid(data) && len(sig.Params) > 0 {
		data = sig.Params[0]
	}
	if short != "masked.load" && short != "masked.store" {
		data = GetScalarType(data)
	}
	typed := types.NewFunc(sig.RetType)
	for i, t := range sig.Params {
		isAddress := !strings.HasPrefix(short, "masked.") || (i == 1) == types.IsVoid(sig.RetType) && i <= 1
		if pointer, ok := GetScalarType(t).(*types.PointerType); ok && isAddress {
			t = WithScalarType(t, &types.PointerType{ElemType: data, AddrSpace: pointer.AddrSpace})
		}
		typed.Params = append(typed.Params, t)
	}
	return typed
}

// versionedCall is a call as the module's version requires it.
type versionedCall struct {
	name  string
	sig   *types.FuncType
	args  []value.Value
	attrs map[int]string // by argument
}

// adaptToVersion turns the arguments of LLVM 19 into those of LLVM 22 where they differ.
func (m *Module) adaptToVersion(in *intrinsic, call *ir.InstCall) versionedCall {
	c := versionedCall{name: call.Callee.(*ir.Func).GlobalName, sig: in.sig, args: Args(call)}
	switch in.short {
	case "masked.load", "masked.gather", "masked.store", "masked.scatter":
		pointer := 0
		if types.IsVoid(in.sig.RetType) {
			pointer = 1
		}
		// One name has both forms, so a declaration in the input outranks the version.
		modern := m.Version >= 22
		if existing := m.Func(c.name); existing != nil {
			modern = len(existing.header().params) < len(c.args)
		}
		if modern {
			align, _ := IntValue(c.args[pointer+1])
			c.attrs = map[int]string{pointer: fmt.Sprintf("align %d ", max(align, 1))}
			c.args = append(c.args[:pointer+1], c.args[pointer+2:]...)
			params := in.sig.Params
			c.sig = types.NewFunc(in.sig.RetType, append(params[:pointer+1:pointer+1], params[pointer+2:]...)...)
		}
	case "vector.splice":
		if offset, _ := IntValue(c.args[2]); m.Version >= 22 && offset < 0 {
			c.name, c.args[2] = "llvm.vector.splice.right"+in.suffix, Int(types.I32, -offset)
		} else if m.Version >= 22 {
			c.name = "llvm.vector.splice.left" + in.suffix
		}
	}
	return c
}

// Asm makes a call of inline assembly, not yet in a block.
func (*Func) Asm(text, constraints string, sideEffect bool, ret types.Type, args ...value.Value) *ir.InstCall {
	callee := &ir.InlineAsm{Asm: text, Constraint: constraints, SideEffect: sideEffect, Typ: Ptr}
	return &ir.InstCall{Callee: callee, Args: append([]value.Value(nil), args...), Typ: ret}
}

// AsmText returns the text of a call of inline assembly.
func AsmText(call *ir.InstCall) (string, bool) {
	if asm, ok := call.Callee.(*ir.InlineAsm); ok {
		return asm.Asm, true
	}
	return "", false
}
