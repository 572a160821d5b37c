package llfile_test

import (
	"strings"
	"testing"

	"github.com/llir/llvm/ir"

	"llopt/internal/llfile"
)

// The expected bits are those that clang 23 assembles.
func TestFloatLiterals(t *testing.T) {
	for literal, expected := range map[string]uint64{
		"float 1.000000e-01": 0x3DCCCCCD, "float 1.000530e-42": 0x2CA, "float f0x3EAAAAAB": 0x3EAAAAAB, "float 0x1.8p1": 0x40400000,
		"float 0x3FB99999A0000000": 0x3DCCCCCD, "float -inf": 0xFF800000, "float -qnan": 0xFFC00000, "float +nan(0x12)": 0x7FC00012,
		"float +snan(0x12)": 0x7F800012, "half 9.997550e-02": 0x2E66, "half f0x3C01": 0x3C01, "double f0x3FB999999999999A": 0x3FB999999999999A,
	} {
		for _, version := range []int{22, 23} {
			source := "define void @f() {\n%a = fneg " + literal + "\nret void\n}\n"
			for _, text := range []string{source, reprint(t, readAs(t, version, source))} {
				if bits, _ := llfile.FloatBits(open(t, read(t, text)).inst("a").(*ir.InstFNeg).X); bits != expected {
					t.Errorf("%s as LLVM %d: bits = %#x, expected %#x", literal, version, bits, expected)
				}
			}
		}
	}
}

func TestSyntaxOfLLVM23(t *testing.T) {
	m := read(t, `module asm(target_features: "+sse2", target_cpu: "x86-64")
    "nop"
    "nop"
define void @f(ptr %p, i32 %x) denormal_fpenv(ieee|ieee, float: preservesign) noipa {
  %byte = load b32, ptr %p
  store b32 7, ptr %p
  %real = sitofp nsz i32 %x to float
  %wide = fadd fp128 7.000000e-01, +inf
  %size = uitofp reassoc nneg i32 %x to float
  store <2 x ptr> splat (ptr null), ptr %p
  ret void
}`)
	if m.Version != 23 || !m.Func("f").IsInterposable() {
		t.Errorf("Version = %d, Interposable = %v", m.Version, m.Func("f").IsInterposable())
	}
	text := reprint(t, m)
	for _, expected := range []string{"load b32", "store b32 7", "sitofp nsz", "uitofp reassoc nneg", "7.000000e-01, +inf", "splat (ptr null)"} {
		if !strings.Contains(text, expected) {
			t.Errorf("%q is missing from:\n%s", expected, text)
		}
	}
}
