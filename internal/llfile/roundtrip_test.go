package llfile_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/internal/analysis/verify"
	"llopt/internal/llfile"
	"llopt/test/programs"
	"llopt/test/toolchain"
)

var allModules = flag.Bool("all-modules", false, "round-trip every library with every version of clang and every set of flags")

func sample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRoundTrip(t *testing.T) { roundTrip(t, 22, sample(t, "syntax.ll")) }

func TestRoundTripOfClang(t *testing.T) {
	type build struct {
		version int
		flags   string
	}
	const unoptimized = "-O0 -g -Xclang -disable-O0-optnone"
	var every []build
	for _, version := range []int{14, 16, 19, 22} {
		for _, flags := range []string{unoptimized, "-O2 -g -fno-discard-value-names", "-O2 -flto=thin", "-O3 -march=x86-64-v4 -ffast-math"} {
			every = append(every, build{version, flags})
		}
	}
	features := programs.Program{File: "features.c", Text: sample(t, "features.c")}
	builds := map[programs.Program][]build{
		features:                      slices.Clone(every),
		programs.Library("stb.c"):     {{14, "-O1 -g"}, {22, "-O2 -flto=thin"}},
		programs.Library("xxhash.c"):  {{16, "-O2 -g"}, {19, "-O3 -march=x86-64-v4"}},
		programs.Library("json.cpp"):  {{14, unoptimized}, {22, "-O1 -g"}},
		programs.Library("eigen.cpp"): {{19, unoptimized}},
	}
	for _, version := range []int{14, 16, 19, 22} {
		builds[features] = append(builds[features], build{version, "-O2 -g --target=aarch64-linux-gnu -march=armv8-a+sve -ffreestanding"})
	}
	for program, list := range builds {
		if *allModules && program != features {
			// llvm-as-16 crashes on the summary that clang-16 writes for json.cpp.
			list = slices.DeleteFunc(slices.Clone(every), func(b build) bool { return b.version == 16 && strings.Contains(b.flags, "thin") })
		}
		for _, b := range list {
			t.Run(fmt.Sprint(program.File, " ", b.version, " ", b.flags), func(t *testing.T) {
				t.Parallel()
				language := map[string]string{".c": "c", ".cpp": "c++"}[filepath.Ext(program.File)]
				args := append(strings.Fields(b.flags), "-w", "-I/usr/include/eigen3", "-S", "-emit-llvm", "-x", language, "-", "-o", "-")
				roundTrip(t, b.version, through(t, program.Text, fmt.Sprint("clang-", b.version), args...))
			})
		}
	}
}

func TestRoundTripOfRust(t *testing.T) {
	for _, flags := range []string{"-g", "-O -g"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			args := append(strings.Fields(flags), "--edition=2021", "--crate-type=lib", "--emit=llvm-ir=-", "--out-dir", t.TempDir(), "-")
			src := through(t, sample(t, "generics.rs"), "rustc", args...)
			roundTrip(t, read(t, src).Version, src)
		})
	}
}

// roundTrip checks that src, with every function parsed and printed, is the same module to LLVM.
func roundTrip(t *testing.T, version int, src string) {
	m := read(t, src)
	if m.Version != version {
		t.Errorf("Version = %d, expected %d", m.Version, version)
	}
	if written(t, m) != src {
		t.Error("an untouched module does not come out byte for byte")
	}
	if err := m.Check(); err != nil {
		t.Error(err)
	}
	for _, f := range m.Funcs() {
		checkFunc(t, f)
	}
	expected, got := canonical(t, version, src), canonical(t, version, reprint(t, m))
	for i := range min(len(expected), len(got)) {
		if expected[i] != got[i] {
			t.Fatalf("first difference, at line %d (-input +output):\n%s", i+1, cmp.Diff(expected[i], got[i]))
		}
	}
	if len(expected) != len(got) {
		t.Errorf("%d lines became %d", len(expected), len(got))
	}
}

func checkFunc(t *testing.T, f *llfile.Func) {
	body, err := f.Body()
	if err == nil {
		err = f.CheckWords()
	}
	if err == nil {
		err = verify.Func(f, body)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// predecessors is a comment whose order depends on that of the uses in memory.
var predecessors = regexp.MustCompile(` *; preds = .*`)

// canonical returns the lines of src as LLVM prints them. The version's own assembler has to accept it,
// or else the newest that is installed: llfile also reads a version that comes with no assembler.
func canonical(t *testing.T, version int, src string) []string {
	if !slices.Contains(toolchain.Versions, toolchain.LLVM(version)) {
		version = int(toolchain.Latest)
	}
	bitcode := through(t, src, fmt.Sprint("llvm-as-", version))
	var text string
	if version == 14 { // casts between pointers move, so compare without them
		text = through(t, bitcode, "opt-22", "-S", "-passes=instsimplify")
	} else {
		text = through(t, bitcode, fmt.Sprint("llvm-dis-", version))
	}
	return strings.Split(predecessors.ReplaceAllString(text, ""), "\n")
}
