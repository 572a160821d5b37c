package profile

import (
	"debug/elf"
	"fmt"
	"strings"
	"testing"
)

// parseFunction returns the instructions of a function whose lines have the addresses 1, 2 and so on.
func parseFunction(machine elf.Machine, lines ...string) map[uint64]instruction {
	parser := newDisassemblyParser(newInstructionSet(machine))
	parser.parseLine("0000000000000001 <f>:")
	for i, line := range lines {
		parser.parseLine(fmt.Sprintf("    %x:      \t%s", i+1, strings.Replace(line, " ", "\t", 1)))
	}
	parser.endFunction()
	return parser.instructions
}

func TestVectorInstructions(t *testing.T) {
	for _, test := range []struct {
		machine  elf.Machine
		expected codeClass
		lines    []string
	}{
		{elf.EM_X86_64, vectorCode, []string{
			"paddd %xmm1, %xmm0", "vpminsd %ymm1, %ymm2, %ymm0", "pabsd %xmm1, %xmm0", "vbroadcastss (%rdi), %ymm0", "movups (%rdi,%rax), %xmm0",
			"vmovdqu64 %zmm0, (%rdi) {%k1}", "cvtdq2ps %xmm0, %xmm0", "vpxor %ymm1, %ymm2, %ymm0", "vfmadd213ps %xmm0, %xmm1, %xmm2 # xmm2 = (xmm1 * xmm2) + xmm0",
		}},
		{elf.EM_X86_64, scalarCode, []string{
			"addl %eax, %ecx", "addsd %xmm1, %xmm0", "vfmadd231ss %xmm0, %xmm1, %xmm2", "cvttsd2si %xmm0, %eax", "cvtsi2sdl (%rdi), %xmm0", "movaps %xmm1, %xmm0",
			"xorps %xmm0, %xmm0", "andpd 0x10(%rip), %xmm0 # 0x20 <sign>", "movaps %xmm0, 0x10(%rsp)", "movq %xmm0, %rax", "ucomiss %xmm0, %xmm1",
		}},
		{elf.EM_AARCH64, vectorCode, []string{"add v0.4s, v1.4s, v2.4s", "ldp q0, q1, [x0], #0x20", "ld1w { z0.s }, p0/z, [x0]"}},
		{elf.EM_AARCH64, scalarCode, []string{"fadd s0, s1, s2", "mov v0.16b, v1.16b", "movi v0.2d, #0000000000000000", "str q0, [sp, #0x10]", "bl 0x40 <q1>"}},
	} {
		for _, line := range test.lines {
			if got := parseFunction(test.machine, line)[1].class; got != test.expected {
				t.Errorf("%s has class %d, expected %d", line, got, test.expected)
			}
		}
	}
}

func TestMachineLoops(t *testing.T) {
	got := parseFunction(elf.EM_X86_64,
		"incq %r8",                                                                                                        // the outer loop
		"vpcmpeqb (%rdi), %ymm0, %ymm1", "vpmovmskb %ymm1, %eax", "jne 0x7 <f+0x6>", "addq $0x20, %rdi", "jb 0x2 <f+0x1>", // a vector search
		"incq %rdi", "jne 0x7 <f+0x6>", // its scalar epilogue
		"jne 0x1 <f>", "retq",
		"xorl %eax, %eax", "jmp 0xa <f+0x9>") // a cold block
	for address, expected := range map[uint64]instruction{
		1: {class: scalarCode, block: 1, latch: 9}, 3: {class: vectorCode, block: 2, latch: 6}, 5: {class: vectorCode, block: 5, latch: 6},
		7: {class: scalarCode, block: 7, latch: 8}, 10: {class: scalarCode, block: 10}, 11: {class: scalarCode, block: 11},
	} {
		if got[address] != expected {
			t.Errorf("address %d has %+v, expected %+v", address, got[address], expected)
		}
	}
}
