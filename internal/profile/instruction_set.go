package profile

import (
	"debug/elf"
	"regexp"
)

// An instructionSet has patterns for llvm-objdump's text of an instruction: its mnemonic, a space and its operands.
type instructionSet struct {
	branch         *regexp.Regexp // ends a basic block
	noFallThrough  *regexp.Regexp // among the branches
	vectorRegister *regexp.Regexp
	// scalarUse matches the instructions on vector registers that scalar code has too: scalar floating point,
	// copies between registers, zeroing, the bit operations of fabs and of selections, constants and spills.
	scalarUse *regexp.Regexp
}

// newInstructionSet returns nil for an architecture that llopt has no vector code for.
func newInstructionSet(machine elf.Machine) *instructionSet {
	switch machine {
	case elf.EM_X86_64:
		return &instructionSet{
			branch:         regexp.MustCompile(`^(notrack |bnd |rep )?(j|ret|ud2)`),
			noFallThrough:  regexp.MustCompile(`^(notrack |bnd |rep )?(jmp|ret|ud2)`),
			vectorRegister: regexp.MustCompile(`%[xyz]mm`),
			scalarUse: regexp.MustCompile(`^v?(` +
				`([^pbv]\w*)?s[sdh] |cvtt?(s[sdh]|u?si)2|mov[dq] |(and|andn|or|xor|blendv)p[sd] .*%xmm\d+$|pxor[dq]? .*%xmm\d+$|` +
				`mov(ap[sd]|up[sd]|dq[au]\d*) (%\w+, %\w+$|.*\(%(rsp|rbp|rip)\)))`),
		}
	case elf.EM_AARCH64:
		return &instructionSet{
			branch:         regexp.MustCompile(`^(b|b\.\w+|br|ret|[ct]bn?z)( |$)`),
			noFallThrough:  regexp.MustCompile(`^(b|br|ret)( |$)`),
			vectorRegister: regexp.MustCompile(`\b([vz]\d+\.|q\d+\b)`),
			scalarUse:      regexp.MustCompile(`^(movi |mov v\d+\.16b, v|(bif|bit|bsl) |(ld|st)\w+ q.*\[(sp|x29)[,\]])`),
		}
	default:
		return nil
	}
}
