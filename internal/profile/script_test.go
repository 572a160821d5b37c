package profile_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"llopt/test/testenv"
	"llopt/test/toolchain"
)

// TestScripts runs llopt profile as a user does. Each script of testdata starts with copies of its projects app and crate.
// No script asserts an exact share of the samples, or their order.
func TestScripts(t *testing.T) {
	perf, clang := testenv.Tool(t, "perf"), testenv.Tool(t, "clang-22")
	if _, err := toolchain.Cmd(perf, "stat", "--event=cpu-clock:u", "true").Output(t.Context()); err != nil {
		testenv.Skip(t, "perf cannot sample here: "+toolchain.Summary(err))
	}
	binDirectory := t.TempDir()
	if err := os.Symlink(testenv.Llopt(t), filepath.Join(binDirectory, "llopt")); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("PATH", binDirectory+string(filepath.ListSeparator)+os.Getenv("PATH"))
			env.Vars = append(env.Vars, "LLOPT_CLANG="+clang, "LLOPT_STRICT=1", "HOME="+os.Getenv("HOME"))
			for _, name := range []string{"CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"} {
				if value, ok := os.LookupEnv(name); ok {
					env.Setenv(name, value)
				}
			}
			if os.Geteuid() == 0 {
				env.Setenv("CHROMIUM_ROOT_FLAGS", "--no-sandbox") // Chromium refuses to start as root without it.
			}
			return os.CopyFS(env.WorkDir, os.DirFS("testdata"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"require-tool": requireTool, "compare-with-perf": compareWithPerf},
	})
}

type testKey struct{}

// requireTool is the command `require-tool NAME`, which ends the script as testenv.Tool does.
func requireTool(script *testscript.TestScript, _ bool, args []string) {
	testenv.Tool(script.Value(testKey{}).(testing.TB), args[0])
}

// compareWithPerf is the command `compare-with-perf RECORDING`. Each function that has 2% of the time in
// perf report must have that share in llopt's list of functions, which is the last command's output.
func compareWithPerf(script *testscript.TestScript, _ bool, args []string) {
	const minPercent, roundingError = 2, 0.06
	// A Rust demangler may drop the suffix of a version.
	removeSuffix := func(name string) string { name, _, _ = strings.Cut(name, "."); return name }
	percents := map[string]float64{}
	_, functions, _ := strings.Cut(script.ReadFile("stdout"), "Object")
	for _, match := range regexp.MustCompile(`(?m)^ *([\d.]+)% .* (\S+)$`).FindAllStringSubmatch(functions, -1) {
		percent, _ := strconv.ParseFloat(match[1], 64)
		percents[removeSuffix(match[2])] = max(percents[removeSuffix(match[2])], percent)
	}
	script.Check(script.Exec("perf", "report", "--input="+args[0], "--stdio", "--no-children", "--call-graph=none", "--sort=symbol"))
	comparedCount := 0
	for _, match := range regexp.MustCompile(`(?m)^ *([\d.]+)% +\[\.\] ([a-zA-Z_]\S*)`).FindAllStringSubmatch(script.ReadFile("stdout"), -1) {
		if expected, _ := strconv.ParseFloat(match[1], 64); expected >= minPercent {
			comparedCount++
			if got := percents[removeSuffix(match[2])]; math.Abs(got-expected) > roundingError {
				script.Fatalf("%s has %.1f%%, expected %.2f%%", match[2], got, expected)
			}
		}
	}
	if comparedCount < 2 {
		script.Fatalf("perf report lists %d functions, expected at least 2", comparedCount)
	}
}
