package target

import (
	"strings"
	"testing"
)

// checkFeatures takes a list such as "+avx2,-fma" of what must be on and off.
func checkFeatures(t *testing.T, got *Target, expected string) {
	t.Helper()
	for _, edit := range splitFeatures(expected) {
		if got.Has(edit[1:]) != (edit[0] == '+') {
			t.Errorf("expected %s in %+v", edit, got)
		}
	}
}

func TestNew(t *testing.T) {
	for _, c := range []struct {
		triple, cpu, features string
		arch                  Arch
		expected              string
	}{
		{"x86_64-pc-linux-gnu", "", "", X86, "+sse2,-sse3,-neon"},
		{"x86_64-pc-linux-gnu", "a-cpu-of-2030", "+avx", X86, "+sse4.2,-avx2"},
		{"x86_64-pc-linux-gnu", "x86-64-v4", "-avx2", X86, "+avx,+fma,-avx2,-avx512bw"},
		{"x86_64-pc-linux-gnu", "x86-64", "-avx,+avx2", X86, "+avx,+avx2"},
		{"x86_64-pc-linux-gnu", "x86-64", "+avx2,-avx", X86, "+sse4.2,-avx2"},
		{"x86_64-pc-linux-gnu", "x86-64", "+sve,+fast-gather", X86, "-sve,+fast-gather"},
		{"x86_64-pc-linux-gnu", "skylake-avx512", "-evex512", X86, "+avx2,-avx512vl"},
		{"x86_64-pc-linux-gnu", "haswell", "-sse", Unknown, "-avx2"},
		{"x86_64-unknown-none", "x86-64", "+soft-float", Unknown, "-sse2"},
		{"x86_64-pc-linux-gnux32", "", "", Unknown, "-sse2"},
		{"i686-pc-linux-gnu", "haswell", "", Unknown, "-sse2"},
		{"arm64-apple-macosx14.0.0", "apple-m4", "", AArch64, "+dotprod,-sve"},
		{"aarch64-unknown-linux-gnu", "", "+sve2", AArch64, "+neon,+sve"},
		{"aarch64-unknown-linux-gnu", "", "+v9a", AArch64, "+dotprod,-sve"},
		{"aarch64-unknown-linux-gnu", "neoverse-v2", "-sve", AArch64, "+i8mm,-sve2"},
		{"aarch64-unknown-linux-gnu", "", "-fp-armv8", Unknown, "-neon"},
		{"aarch64_be-unknown-linux-gnu", "", "", Unknown, "-neon"},
		{"aarch64-unknown-linux-gnu_ilp32", "", "", Unknown, "-neon"},
		{"arm64_32-apple-watchos", "", "", Unknown, "-neon"},
		{"riscv64-unknown-linux-gnu", "", "+v", Unknown, "-v"},
	} {
		t.Run(c.triple+" "+c.cpu+" "+c.features, func(t *testing.T) {
			got := New(c.triple, c.cpu, c.features)
			if got.Arch != c.arch {
				t.Errorf("Arch = %d, expected %d", got.Arch, c.arch)
			}
			checkFeatures(t, got, c.expected)
		})
	}
}

func TestOverride(t *testing.T) {
	haswell := attributes{"haswell", "generic", "+avx,+avx2,+bmi2,+fma,-avx512f,+retpoline"}
	for name, c := range map[string]struct {
		from     attributes
		o        Override
		expected string
	}{
		"down":               {haswell, Override{CPU: "x86-64"}, "+sse2,-sse3,-avx2,-bmi2,+retpoline"},
		"up":                 {haswell, Override{CPU: "znver4"}, "+avx512f,+avx512vbmi"},
		"attrs win":          {haswell, Override{CPU: "znver4", Attrs: "-avx512f"}, "+avx2,-avx512f"},
		"own feature stays":  {attributes{"x86-64", "", "+avx2"}, Override{CPU: "x86-64-v2"}, "+avx2"},
		"own negation stays": {attributes{"x86-64", "", "-sse"}, Override{CPU: "x86-64-v3"}, "-sse2,-avx2"},
		"other arch":         {haswell, Override{Triple: "aarch64-linux-gnu", Attrs: "sve"}, "+sve,-retpoline"},
		"same arch":          {haswell, Override{Triple: "x86_64-apple-darwin"}, "+avx2"},
	} {
		t.Run(name, func(t *testing.T) {
			triple := triples[X86]
			once := c.o.rewrite(c.from, triple, 22)
			if c.o.Triple != "" {
				triple = c.o.Triple
			}
			checkFeatures(t, once.newTarget(ArchOf(triple), 22), c.expected)
			if twice := c.o.rewrite(once, triple, 22); twice != once {
				t.Errorf("%v became %v", once, twice)
			}
		})
	}
}

func TestAVX512NeedsEVEX512InLLVM19(t *testing.T) {
	for version, expected := range map[int]string{16: "+avx512bw", 19: "+evex512,+avx512bw", 22: "+avx512bw"} {
		if got := (Override{Attrs: "+avx512bw"}).rewrite(attributes{}, triples[X86], version); got.features != expected {
			t.Errorf("LLVM %d: got %s, expected %s", version, got.features, expected)
		}
	}
}

func TestBadOverrides(t *testing.T) {
	for o, expected := range map[Override]string{
		{CPU: "hasswell"}:                            `"hasswell" is not an x86-64 CPU`,
		{CPU: "neoverse-v1"}:                         "is not an x86-64 CPU",
		{Attrs: "+sve"}:                              "-mtriple",
		{Attrs: `+avx" x="`}:                         "is not the name",
		{CPU: "native", Triple: "riscv64-linux-gnu"}: "does not run",
	} {
		if err := o.check(triples[X86]); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%+v: got %v, expected %q", o, err, expected)
		}
	}
}
