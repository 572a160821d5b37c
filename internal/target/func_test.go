package target

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"llopt/internal/llfile"
	"llopt/test/testenv"
)

const module = `target triple = "x86_64-pc-linux-gnu"
define <8 x i32> @add(<8 x i32> %a) #0 {
  %b = add <8 x i32> %a, %a
  ret <8 x i32> %b
}
define void @kernel() noimplicitfloat {
  ret void
}
attributes #0 = { "target-cpu"="haswell" "target-features"="+avx2,+vaes" "prefer-vector-width"="128" }
`

func read(t *testing.T) *llfile.Module {
	t.Helper()
	m, err := llfile.Read("in.ll", []byte(module), llfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestFor(t *testing.T) {
	m := read(t)
	if got := For(m.Func("add"), Override{}); got.Arch != X86 || got.Tune != "haswell" || got.PreferredBits != 128 || !got.Has("fma") {
		t.Errorf("add has %+v", got)
	}
	if got := For(m.Func("kernel"), Override{CPU: "znver4"}); got.Arch != Unknown || got.Has("sse2") {
		t.Errorf("kernel has %+v", got)
	}
}

// Function attributes beat llc's flags, so an override counts only if it is written to them.
func TestLLCFollowsAnOverride(t *testing.T) {
	llc := testenv.Tool(t, "llc-22")
	for o, expected := range map[Override]string{
		{}:               "%ymm",
		{CPU: "x86-64"}:  "\tpaddd",
		{Attrs: "-avx2"}: "vextractf128",
		{Triple: "aarch64-linux-gnu", CPU: "neoverse-v1"}: "v0.4s",
	} {
		m := read(t)
		if err := Apply(m, o); err != nil {
			t.Fatal(err)
		}
		var text bytes.Buffer
		if _, err := m.WriteTo(&text); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(llc)
		cmd.Stdin = &text
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), expected) || strings.Contains(string(out), "not a recognized") {
			t.Errorf("%+v: %v; expected %q in\n%s", o, err, expected, out)
		}
	}
}
