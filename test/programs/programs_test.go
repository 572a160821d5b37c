package programs_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"llopt/test/programs"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

var (
	csmithCount = flag.Int("csmith", 4, "how many Csmith programs to run")
	allLevels   = flag.Bool("all-levels", false, "run the libraries at every level, not only unoptimized")
)

// levels are the ways to make IR. The first has the most for both passes to do.
var levels = []string{"-O2 -g -Xclang -disable-llvm-passes", "-O0", "-O2"}

func TestLibraries(t *testing.T) {
	for _, program := range programs.Libraries() {
		for i, level := range levels {
			if i > 0 && !*allLevels {
				break
			}
			t.Run(program.File+" "+level, func(t *testing.T) {
				t.Parallel()
				if changed := compareOutputs(t, program, level, time.Minute); !changed && i == 0 {
					t.Error("the passes changed nothing")
				}
			})
		}
	}
}

// hintEveryIf gives expect something to do in a program that has no hints.
const hintEveryIf = `
__attribute__((weak)) int __builtin_expect_(int actual, int expected) { return actual == expected; }
static int unlikely(int x) { return !__builtin_expect_(x, 0); }
#define if(...) if (unlikely(!!(__VA_ARGS__)))
`

func TestCsmith(t *testing.T) {
	testenv.Tool(t, "csmith")
	for seed := 1; seed <= *csmithCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			program, err := programs.Csmith(t.Context(), t.TempDir(), seed)
			if err != nil {
				t.Fatal(err)
			}
			if seed%2 == 0 {
				program.Text = hintEveryIf + program.Text
			}
			for _, level := range levels {
				t.Logf("%s: changed = %v", level, compareOutputs(t, program, level, time.Second))
			}
		})
	}
}

// compareOutputs runs a program before and after expect and deadbb, and reports whether they changed it.
func compareOutputs(t *testing.T, program programs.Program, level string, limit time.Duration) (changed bool) {
	t.Helper()
	testenv.Tool(t, toolchain.Latest.Tool("clang"))
	ctx, dir := t.Context(), t.TempDir()
	must := func(text string, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	must("", program.Emit(ctx, dir, "in.ll", strings.Fields(level)...))
	must(toolchain.Cmd(testenv.Llopt(t), "-passes=expect,deadbb", "-verify-each", "in.ll", "-o", "out.ll").
		In(dir).Setenv(toolchain.Strict).Output(ctx))
	if must(toolchain.ReadFile(dir, "in.ll")) == must(toolchain.ReadFile(dir, "out.ll")) {
		return false
	}
	expected, err := program.Run(ctx, dir, "in.ll", limit)
	if toolchain.TimedOut(err) {
		t.Skip("the program does not end in time, as some of Csmith's never do")
	}
	if diff := cmp.Diff(must(expected, err), must(program.Run(ctx, dir, "out.ll", 10*limit))); diff != "" || expected == "" {
		t.Errorf("%s: the output differs, or there is none:\n%s", level, diff)
	}
	return true
}
