package transform

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// CallsSetjmp reports whether a call in body may return twice. The second
// return is an edge that the graph does not show, and memory keeps across it
// what registers lose.
func CallsSetjmp(f *llfile.Func, body *ir.Func) bool {
	for _, b := range body.Blocks {
		for user := range cfg.Instructions(b) {
			if returnsTwice(f, user) {
				return true
			}
		}
	}
	return false
}

func returnsTwice(f *llfile.Func, user value.User) bool {
	switch user := user.(type) {
	case *ir.InstCall:
		if llfile.IntrinsicName(user) == "eh.sjlj.setjmp" {
			return true
		}
	case *ir.TermInvoke:
	default:
		return false
	}
	_, ok := f.CallAttr(user, "returns_twice")
	// With -fno-builtin or -ffreestanding, clang leaves the attribute out.
	callee := f.Callee(user)
	return ok || callee != nil && slices.Contains(setjmpNames, strings.TrimLeft(callee.Name, "_"))
}

var setjmpNames = []string{"setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"}
