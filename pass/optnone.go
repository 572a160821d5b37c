package pass

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// generatedPrefixes start the names of helpers that clang writes itself, without optnone even at -O0.
var generatedPrefixes = []string{"__cxx_global_", "_GLOBAL__", "__clang_", "__tls_init", "__dtor_", "__llvm_", "_ZTW", "_ZTH"}

// isOptnoneDefault reports whether optnone only shows that the module was compiled at -O0, where clang
// gives it to every function that can have it. Otherwise it is the programmer's request.
func isOptnoneDefault(m *llfile.Module) bool {
	return !slices.ContainsFunc(m.Funcs(), func(f *llfile.Func) bool {
		// LLVM forbids optnone beside the other two.
		return !f.HasAttr("optnone") && !f.HasAttr("alwaysinline") && !f.HasAttr("minsize") && !isGenerated(f)
	})
}

// isGenerated takes any name with a dot for clang's own, since C and C++ cannot write one.
func isGenerated(f *llfile.Func) bool {
	return strings.Contains(f.Name, ".") ||
		slices.ContainsFunc(generatedPrefixes, func(prefix string) bool { return strings.HasPrefix(f.Name, prefix) })
}

// removeOptnone lets llc optimize a changed function, which would otherwise lose its gain.
func removeOptnone(f *Func) {
	if f.HasAttr("optnone") {
		freezeLrintResults(f.IR)
		f.RemoveAttr("optnone")
	}
}

// freezeLrintResults keeps a fault of llc 19 from code that optnone protected. On x86 it folds a 64-bit lrint and a
// truncation into a 32-bit conversion, which is invalid from 2^31 on. A freeze blocks that and costs no instruction.
func freezeLrintResults(f *ir.Func) {
	freezes := map[value.Value]*ir.InstFreeze{}
	for _, block := range f.Blocks {
		for _, inst := range block.Insts {
			if call, ok := inst.(*ir.InstCall); ok && llfile.IntrinsicName(call) == "lrint" {
				freezes[call] = &ir.InstFreeze{X: call, Typ: call.Type()}
			}
		}
	}
	if len(freezes) == 0 {
		return
	}
	replaceOperands := func(user value.User) {
		for _, operand := range llfile.Operands(user) {
			if freeze := freezes[*operand]; freeze != nil {
				*operand = freeze
			}
		}
	}
	for _, block := range f.Blocks {
		var insts []ir.Instruction
		for _, inst := range block.Insts {
			replaceOperands(inst)
			insts = append(insts, inst)
			if call, ok := inst.(*ir.InstCall); ok && freezes[call] != nil {
				insts = append(insts, freezes[call])
			}
		}
		block.Insts = insts
		replaceOperands(block.Term)
	}
}
