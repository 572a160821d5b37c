package llfile

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
)

// inliningBarriers are the attributes of a function or a call that forbid inlining, or whose meaning it would lose.
var inliningBarriers = []string{"noinline", "optnone", "naked", "cold", "returns_twice", "noduplicate", "convergent", "strictfp", "presplitcoroutine"}

// byValueAttributes make a call copy what an argument points to.
var byValueAttributes = []string{"byval", "inalloca", "preallocated", "swifterror"}

// IsInlinable reports whether the input has the definition that calls of f reach, which has no loop and may be inlined.
func (f *Func) IsInlinable() bool { return f.GetInlinedSize() > 0 }

// GetInlinedSize returns the lines of code in the input's body, without debug information, or -1 unless f IsInlinable.
// Any goroutine may ask.
func (f *Func) GetInlinedSize() int {
	if f.inlinedSize.Load() == 0 {
		size := -1
		if f.permitsInlining() {
			body := f.InputBody()
			size = 1 + strings.Count(body, "\n") - strings.Count(body, "#dbg_") - strings.Count(body, "@llvm.dbg.")
		}
		f.inlinedSize.Store(int64(size))
	}
	return int(f.inlinedSize.Load())
}

func (f *Func) permitsInlining() bool {
	if !f.IsDefined() || f.Module.typedPointers || f.IsInterposable() || f.HasLoop() {
		return false
	}
	h := f.header()
	return !f.Value().Sig.Variadic && !slices.ContainsFunc(h.attrs, func(a attribute) bool { return slices.Contains(inliningBarriers, a.name) }) &&
		!slices.ContainsFunc(h.params, func(p param) bool {
			return slices.ContainsFunc(byValueAttributes, func(name string) bool { return strings.Contains(p.attrs, name) })
		})
}

// listCodeAttributes returns the attributes of the input that decide what the function's instructions do, or how they are compiled.
func (f *Func) listCodeAttributes() (texts []string) {
	for _, a := range f.header().attrs {
		isString := strings.HasPrefix(a.text, `"`)
		if isString && a.name != "min-legal-vector-width" || strings.HasPrefix(a.name, "sanitize_") ||
			slices.Contains([]string{"null_pointer_is_valid", "speculative_load_hardening", "denormal_fpenv", "vscale_range"}, a.name) {
			texts = append(texts, a.text)
		}
	}
	slices.Sort(texts)
	return texts
}

// ImportCallee returns a new copy of the body that call runs, whose instructions may be placed in f. It is nil if the call
// cannot be inlined. The instructions have the location of call, and keep only the metadata that holds in any function.
func (f *Func) ImportCallee(call *ir.InstCall) *ir.Func {
	callee := f.Callee(call)
	if callee == nil || callee == f.GetSource() || !callee.IsInlinable() || len(call.OperandBundles) > 0 ||
		!slices.Equal(callee.listCodeAttributes(), f.listCodeAttributes()) || !matchesSignature(call, callee.Value()) {
		return nil
	}
	for _, name := range inliningBarriers {
		if _, isForbidden := f.CallAttr(call, name); isForbidden {
			return nil
		}
	}
	b := callee.parse()
	if b.err != nil {
		return nil
	}
	for user, index := range b.index {
		f.editSideData(user, func(n *sideData) {
			*n = b.sources[index].sideData
			n.attachments = dropAttachments(n.attachments, func(name string) bool { return !slices.Contains([]string{"!tbaa", "!range", "!prof"}, name) })
		})
		f.CopyLocation(user, call)
	}
	return b.ir
}

// matchesSignature reports false for a call through an old-style C declaration whose types differ from the definition's.
func matchesSignature(call *ir.InstCall, callee *ir.Func) bool {
	args := Args(call)
	for i, t := range callee.Sig.Params {
		if i >= len(args) || !SameType(args[i].Type(), t) {
			return false
		}
	}
	return len(args) == len(callee.Sig.Params) && SameType(call.Type(), callee.Sig.RetType)
}

// ListNamedFuncs returns the functions, other than intrinsics, that the body in the input may name.
func (f *Func) ListNamedFuncs() (named []*Func) {
	for id := range scanPossibleGlobals(f.InputBody()) {
		if s := f.Module.symbols[id]; s != nil && s.function != nil && !strings.HasPrefix(id.name, "llvm.") && !slices.Contains(named, s.function) {
			named = append(named, s.function)
		}
	}
	return named
}
