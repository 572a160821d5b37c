package multiversion

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/pass"
)

// restrictingAttributes mark code that must stay as it is built: for size, for a kernel or without a C library, or with a hook at its entry.
var restrictingAttributes = []string{
	"optsize", "minsize", "optnone", "cold", "naked", "alwaysinline", "no-builtins", "noredzone", "strictfp", "returns_twice", "interrupt", "no_caller_saved_registers",
	"presplitcoroutine", "coroutine.presplit", "patchable-function-entry", "patchable-function", "function-instrument", "xray-instruction-threshold", "fentry-call",
	"zero-call-used-regs", "split-stack",
}

// genericCPUs are the defaults of platforms and the levels of the psABI. Whoever names another processor builds for that one.
var genericCPUs = []string{"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", "nocona", "core2", "penryn", "generic"}

// isUnrestricted reports whether the attributes of f leave its target open.
func (p *Pass) isUnrestricted(f *llfile.Func) bool {
	cpu, _ := f.Attr("target-cpu")
	features, _ := f.Attr("target-features")
	// clang lists the features of AArch64 that are off by default too.
	disables := slices.ContainsFunc(strings.Split(features, ","), func(edit string) bool { return strings.HasPrefix(edit, "-") && edit != "-fmv" })
	return slices.Contains(genericCPUs, cpu) && !disables && !f.HasAttr(restrictingAttributes...) && !f.IsInstrumented() && features == p.getUsualFeatures(f.Module)
}

// getUsualFeatures returns the features of the command line. A function with others has a target attribute, and its caller checks for them.
func (p *Pass) getUsualFeatures(m *llfile.Module) string {
	p.once.Do(func() {
		for i, f := range m.Funcs() {
			if features, _ := f.GetInputAttr("target-features"); i == 0 || len(features) < len(p.usualFeatures) {
				p.usualFeatures = features
			}
		}
	})
	return p.usualFeatures
}

// traits are what a body's instructions mean for its copies.
type traits struct {
	instructionCount int
	// isPinned says that a copy would behave differently: it could round otherwise, pass a wide vector in other
	// registers, define an assembler label twice, or see the dispatcher's frame.
	isPinned bool
	// mayContract says that FMA instructions could change a result, and hasCalls that an inlined callee might.
	mayContract, hasContractFlag, hasCalls bool
	// accumulatesProducts says that llvm.fmuladd may be part of a reduction. LLVM splits it if it vectorizes that in order.
	accumulatesProducts bool
	hasUnstableFlags    bool
}

var pinningIntrinsics = []string{"returnaddress", "addressofreturnaddress", "frameaddress", "localescape", "sponentry", "instrprof.", "pseudoprobe", "coro.", "eh.sjlj.", "experimental."}

// vectorPreservingConventions make a callee save vector registers, but only at the width of its own target.
var vectorPreservingConventions = []string{"preserve_allcc", "x86_regcallcc", "intel_ocl_bicc", "anyregcc"}

func findTraits(f *pass.Func) (t traits) {
	unsafeMath, _ := f.Attr("unsafe-fp-math")
	t.isPinned = unsafeMath == "true" || passesWideVector(f.Value().Sig) || f.ContainsText("musttail") ||
		slices.ContainsFunc(vectorPreservingConventions, f.ContainsText)
	hasFloats, reorders := false, false
	for b, inst := range f.Each[value.User]() {
		t.instructionCount++
		var flags llfile.Flags
		if inst, ok := inst.(ir.Instruction); ok {
			flags = f.Flags(inst)
		}
		t.hasUnstableFlags, t.hasContractFlag = t.hasUnstableFlags || flags&unstableFlags != 0, t.hasContractFlag || flags.Has(llfile.Contract)
		t.isPinned = t.isPinned || flags.Has(llfile.Reassoc) && isInDeepNest(f, b)
		// With both of these flags llc estimates a square root, by an instruction that depends on the target.
		t.isPinned = t.isPinned || flags.Has(llfile.AFn|llfile.NoInfs) || forcesUnstableInlining(f, inst)
		switch inst := inst.(type) {
		case *ir.InstFMul:
			t.mayContract, hasFloats = true, true
		case *ir.InstFAdd, *ir.InstFSub:
			hasFloats = true
		case *ir.InstCall:
			name := llfile.IntrinsicName(inst)
			_, isAssembly := llfile.AsmText(inst)
			t.mayContract, hasFloats, t.hasCalls = t.mayContract || name == "fmuladd", hasFloats || name == "fmuladd", t.hasCalls || name == "" && !isAssembly
			t.accumulatesProducts = t.accumulatesProducts || name == "fmuladd" && mayBeAccumulator(llfile.Args(inst)[2], inst, f)
			t.isPinned = t.isPinned || isAssembly && ifconvert.GetAnnotation(inst) == "" || name == "" && callsWithWideVector(inst, inst.Args) ||
				slices.ContainsFunc(pinningIntrinsics, func(prefix string) bool { return strings.HasPrefix(name, prefix) && !strings.Contains(name, "noalias") })
		case *ir.TermInvoke:
			t.hasCalls, t.isPinned = true, t.isPinned || callsWithWideVector(inst, inst.Args)
		case *ir.TermCallBr, *ir.TermIndirectBr:
			t.isPinned = true
		case ir.Terminator:
			enable, _ := f.LoopProperty(inst, "vectorize.enable")
			width, _ := f.LoopProperty(inst, "vectorize.width")
			reorders = reorders || enable != 0 || width > 1 // such a pragma lets LLVM reassociate
		}
	}
	t.isPinned = t.isPinned || reorders && hasFloats
	return t
}

// forcesUnstableInlining reports whether inst is a call that would need noinline in a version, but has alwaysinline.
func forcesUnstableInlining(f *pass.Func, inst value.User) bool {
	switch inst.(type) {
	case *ir.InstCall, *ir.TermInvoke:
		_, isForced := f.CallAttr(inst, "alwaysinline")
		return isForced && (f.Callee(inst) == nil || !f.Callee(inst).HasStableRounding())
	}
	return false
}

// mayBeAccumulator reports whether the addend of call may hold the result of an earlier iteration. An addend
// that is loaded may become a phi, unless its address changes in the loop.
func mayBeAccumulator(addend value.Value, call *ir.InstCall, f *pass.Func) bool {
	loop := f.CFG.LoopOf(f.CFG.BlockOf(call))
	// Unreachable code, where a call could be its own addend, is in no loop.
	for loop != nil {
		switch inst := addend.(type) {
		case *ir.InstCall:
			if llfile.IntrinsicName(inst) != "fmuladd" {
				return false
			}
			addend = llfile.Args(inst)[2]
		case *ir.InstLoad:
			b := f.CFG.BlockOf(inst.Src)
			return b == nil || f.CFG.LoopOf(b) != loop
		case *ir.InstPhi, *ir.InstFAdd, *ir.InstFSub, *ir.InstSelect:
			return true
		default:
			return false
		}
	}
	return false
}

func callsWithWideVector(call value.Value, args []value.Value) bool {
	return hasWideVector(call.Type()) || slices.ContainsFunc(args, func(arg value.Value) bool { return hasWideVector(arg.Type()) })
}

func passesWideVector(signature *types.FuncType) bool {
	return hasWideVector(signature.RetType) || slices.ContainsFunc(signature.Params, hasWideVector)
}

// hasWideVector reports whether t holds a vector that may be passed differently with wider registers.
func hasWideVector(t types.Type) bool {
	switch t := t.(type) {
	case *types.VectorType:
		element, ok := expr.TypeOf(t.ElemType)
		return !ok || element.Bits < 8 || int(t.Len)*element.Bits > 128
	case *types.StructType:
		return slices.ContainsFunc(t.Fields, hasWideVector)
	case *types.ArrayType:
		return hasWideVector(t.ElemType)
	}
	return false
}
