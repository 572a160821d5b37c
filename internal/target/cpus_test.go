package target

import (
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/internal/target/cpu"
	"llopt/internal/target/x86"
	"llopt/test/testenv"
)

var triples = map[Arch]string{X86: "x86_64-unknown-linux-gnu", AArch64: "aarch64-unknown-linux-gnu"}

// only32Bit matches the x86 CPUs that cannot run 64-bit code.
var only32Bit = regexp.MustCompile(`^(i[3-6]86|pentium.*|prescott|yonah|lakemont|k6.*|athlon(-4|-mp|-tbird|-xp)?|c3.*|geode|winchip.*)$`)

var featureAttribute = regexp.MustCompile(`"target-features"="([^"]*)"`)

// clangFeatures returns the features of llopt's table that clang enables under flags.
func clangFeatures(t *testing.T, arch Arch, flags ...string) ([]string, bool) {
	t.Helper()
	cmd := exec.Command(testenv.Tool(t, "clang-22"), append(flags, "--target="+triples[arch], "-S", "-emit-llvm", "-xc", "-", "-o", "-")...)
	cmd.Stdin = strings.NewReader("void f(void) {}")
	out, err := cmd.Output()
	if err != nil {
		return nil, false
	}
	set := cpu.FeatureSet{}
	for _, edit := range splitFeatures(string(featureAttribute.FindSubmatch(out)[1])) {
		set[edit[1:]] = edit[0] == '+'
	}
	return tabled(arch, set), true
}

// tabled lists the features of set that the table of CPUs records.
func tabled(arch Arch, set cpu.FeatureSet) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(feature string) bool {
		_, known := architectures[arch].Implies[feature]
		return !known || !set[feature] || strings.HasPrefix(feature, "v8") || strings.HasPrefix(feature, "v9")
	})
}

// listed returns the first word of each indented line that a command prints.
func listed(t *testing.T, tool string, args ...string) (names []string) {
	t.Helper()
	out, err := exec.Command(testenv.Tool(t, tool), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, out)
	}
	for _, m := range regexp.MustCompile(`(?m)^[ \t]+(\S+)`).FindAllSubmatch(out, -1) {
		names = append(names, string(m[1]))
	}
	return names
}

func TestCPUsAgreeWithClangAndRustc(t *testing.T) {
	for arch, triple := range triples {
		t.Run(triple, func(t *testing.T) {
			t.Parallel()
			names := append(listed(t, "clang-22", "--target="+triple, "--print-supported-cpus"),
				listed(t, "rustc", "--target", triple, "--print", "target-cpus")...)
			slices.Sort(names)
			compared := 0
			for _, name := range slices.Compact(names) {
				if name == nativeCPU || only32Bit.MatchString(name) {
					continue
				}
				_, ok := architectures[arch].FindModel(name)
				if !ok {
					t.Errorf("%s is not in the table", name)
					continue
				}
				// Clang's -march refuses the aliases that only cpu_specific and rustc take.
				if expected, ok := clangFeatures(t, arch, map[Arch]string{X86: "-march=", AArch64: "-mcpu="}[arch]+name); ok {
					compared++
					if diff := cmp.Diff(expected, tabled(arch, architectures[arch].GetFeatures(name))); diff != "" {
						t.Errorf("%s (-clang +llopt):\n%s", name, diff)
					}
				}
			}
			if compared < 70 {
				t.Errorf("compared only %d CPUs", compared)
			}
		})
	}
}

func TestX86ImplicationsAgreeWithClang(t *testing.T) {
	t.Parallel()
	for feature := range x86.Architecture.Implies {
		expected, _ := clangFeatures(t, X86, "-m"+feature)
		// Clang adds popcnt to SSE4.2; LLVM's back end does not.
		got := New(triples[X86], "", feature)
		if got.Has("sse4.2") {
			got.Features["popcnt"] = true
		}
		if diff := cmp.Diff(expected, tabled(X86, got.Features)); diff != "" {
			t.Errorf("%s (-clang +llopt):\n%s", feature, diff)
		}
	}
}

func TestNativeAgreesWithClang(t *testing.T) {
	if ArchOf("") != X86 {
		t.Skip("clang finds an Arm host's features by its name, which a virtual machine may misstate")
	}
	expected, _ := clangFeatures(t, X86, "-march=native")
	expected = slices.DeleteFunc(expected, func(feature string) bool { _, ok := x86.Architecture.HostIDs[feature]; return !ok })
	if diff := cmp.Diff(expected, tabled(X86, describeHost(22).newTarget(X86, 22).Features)); diff != "" {
		t.Errorf("(-clang +llopt):\n%s", diff)
	}
	if tune := describeHost(14).tune; tune == "znver4" || tune == "znver5" {
		t.Errorf("LLVM 14 does not know %s", tune)
	}
}
