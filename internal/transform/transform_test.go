package transform_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/verify"
	"llopt/internal/llfile"
	"llopt/internal/transform"
	"llopt/test/programs"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// clean promotes and tidies every function, and returns the module's text and the last function's graph.
func clean(t *testing.T, text string) (string, *cfg.Graph) {
	t.Helper()
	m := must(llfile.Read("in.ll", []byte(text), llfile.Options{}))
	var g *cfg.Graph
	for _, f := range m.Funcs() {
		g = cfg.New(f, must(f.Body()))
		transform.PromoteAllocas(f, g)
		transform.Simplify(f, g)
		f.MarkChanged()
		if err := verify.Func(f, g.Body()); err != nil {
			t.Fatal(err)
		}
		f.PrintAndFree(g.Dominates)
	}
	var out strings.Builder
	must(m.WriteTo(&out))
	return out.String(), g
}

func emit(t *testing.T, dir string, program programs.Program, flags ...string) string {
	t.Helper()
	testenv.Tool(t, toolchain.Latest.Tool("clang"))
	if err := program.Emit(t.Context(), dir, "in.ll", flags...); err != nil {
		t.Fatal(err)
	}
	return must(toolchain.ReadFile(dir, "in.ll"))
}

func TestProgramsKeepTheirMeaning(t *testing.T) {
	for _, name := range []string{"stb.c", "json.cpp"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, program := t.TempDir(), programs.Library(name)
			in := emit(t, dir, program, "-O0", "-g")
			out, _ := clean(t, in)
			if before, after := strings.Count(in, "= alloca"), strings.Count(out, "= alloca"); after*2 > before {
				t.Errorf("%d of %d allocas are left", after, before)
			}
			if err := toolchain.WriteFiles(dir, map[string]string{"out.ll": out}); err != nil {
				t.Fatal(err)
			}
			run := func(module string) string { return must(program.Run(t.Context(), dir, module, time.Minute)) }
			if diff := cmp.Diff(run("in.ll"), run("out.ll")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestShortCircuitsBecomeExits(t *testing.T) {
	out, g := clean(t, emit(t, t.TempDir(), programs.Program{File: "find.c", Text: `
		int find(const int *a, int n) {
			int i = 0;
			while (i < n && (a[i] < 3 || a[i] > 9)) i++;
			return i;
		}`}, "-O0"))
	if strings.Count(out, "= phi") != 1 || strings.Contains(out, "alloca") || !strings.Contains(out, "!llvm.loop") {
		t.Errorf("expected one phi, no alloca, and the loop's metadata:\n%s", out)
	}
	if loops := g.Loops(); len(loops) != 1 || len(loops[0].Latches) != 1 {
		t.Errorf("expected one loop with one latch:\n%s", out)
	}
}

// Each loop has its own counter and can leave for one shared exit: the shape
// on which the usual dominator and phi algorithms are quadratic.
func TestLargeFunction(t *testing.T) {
	const loops = 25_000
	var text strings.Builder
	text.WriteString("define i32 @f(i32 %n, i1 %c) {\n%r = alloca i32\n")
	for i := range loops {
		fmt.Fprintf(&text, "%%i%d = alloca i32\n", i)
	}
	text.WriteString("br label %pre0\n")
	for i := range loops {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(`
			pre#:   store i32 0, ptr %i#   store i32 #, ptr %r   br label %head#
			head#:  %v# = load i32, ptr %i#   %more# = icmp slt i32 %v#, %n   br i1 %more#, label %body#, label %pre+
			body#:  br i1 %c, label %exit, label %latch#
			latch#: %next# = add i32 %v#, 1   store i32 %next#, ptr %i#   br label %head#`))
	}
	fmt.Fprintf(&text, "\npre%d: br label %%exit\nexit: %%result = load i32, ptr %%r\nret i32 %%result\n}\n", loops)
	_, g := clean(t, text.String())
	phis := 0
	for _, b := range g.RPO() {
		phis += len(cfg.Phis(b))
	}
	if len(g.Loops()) != loops || phis != loops+1 {
		t.Errorf("got %d loops and %d phis", len(g.Loops()), phis)
	}
}
