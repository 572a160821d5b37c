package kernel_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"llopt/test/kernel"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

var (
	allKernels = []string{"all"}
	// The kernels with one of each kind of loop, and each known mistake.
	basicKernels = slices.Concat(kernel.CoreGroups, []string{"reported", "traps"})
)

// A setting is one row of the execution tests. The rows cover each target, version and level, but
// not every combination, which is the fuzzer's work.
type setting struct {
	target  string
	llvm    toolchain.LLVM
	level   string // clang's flags
	rust    string // rustc's flags; without any, Rust kernels are left out
	llopt   string
	route   kernel.Route
	kernels []string
}

var settings = []setting{
	{target: "native", llvm: 22, level: "-O2", rust: "-Copt-level=3", kernels: allKernels},
	{target: "native", llvm: 22, level: "-O0", kernels: basicKernels},
	{target: "native", llvm: 22, level: "-O3 -g", rust: "-Copt-level=3 -g", kernels: basicKernels},
	{target: "x86-64", llvm: 22, level: "-O2", rust: "-Copt-level=2", kernels: basicKernels},
	{target: "x86-64-v2", llvm: 16, level: "-O1", kernels: basicKernels},
	{target: "x86-64-v3", llvm: 22, level: "-O1", rust: "-Copt-level=1", kernels: allKernels},
	{target: "x86-64-v3", llvm: 14, level: "-O2", kernels: basicKernels},
	{target: "x86-64-v4", llvm: 19, level: "-O2", kernels: basicKernels},
	{target: "native", llvm: 22, level: "-O2", rust: "-Copt-level=3", route: kernel.ViaWrapper, kernels: allKernels},
	{target: "neon", llvm: 22, level: "-O2", kernels: basicKernels},
	{target: "sve", llvm: 22, level: "-O1", kernels: basicKernels},
	{target: "sve2", llvm: 19, level: "-O2", kernels: basicKernels},
}

func (s setting) String() string {
	name := []string{s.target, s.llvm.Tool("llvm"), s.level, s.llopt, string(s.route)}
	return strings.Join(strings.Fields(strings.Join(name, " ")), ",")
}

// forEachKernel hands each of the setting's kernels to test, in a parallel subtest.
func (s setting) forEachKernel(t *testing.T, test func(*testing.T, *kernel.Kernel)) {
	t.Helper()
	config := s.newConfig(t)
	kernels, err := kernel.Find(s.kernels...)
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range kernels {
		if !config.Supports(k) || k.Language == kernel.Rust && s.rust == "" {
			continue
		}
		t.Run(k.Name, func(t *testing.T) {
			t.Parallel()
			if k.Language == kernel.Rust {
				testenv.Tool(t, "rustc")
			}
			test(t, k)
		})
	}
}

// forEachProgram builds them first.
func (s setting) forEachProgram(t *testing.T, test func(*testing.T, *kernel.Program)) {
	t.Helper()
	s.forEachKernel(t, func(t *testing.T, k *kernel.Kernel) {
		program, err := s.newConfig(t).Build(t.Context(), k, t.ArtifactDir())
		if err != nil {
			t.Fatal(err)
		}
		test(t, program)
	})
}

func (s setting) newConfig(t *testing.T) *kernel.Config {
	t.Helper()
	target, err := toolchain.TargetNamed(s.target)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range target.Tools(s.llvm) {
		testenv.Tool(t, tool)
	}
	return &kernel.Config{
		Llopt: testenv.Llopt(t), LloptFlags: strings.Fields("-verify-each " + s.llopt), Route: s.route,
		Target: target, LLVM: s.llvm, CFlags: strings.Fields(s.level), RustFlags: strings.Fields(s.rust),
	}
}

// TestResults runs kernels before and after llopt. To keep the builds of one:
//
//	go test ./test/kernel -run 'TestResults/sve,/saxpy' -artifacts
func TestResults(t *testing.T) {
	for _, s := range settings {
		t.Run(s.String(), func(t *testing.T) {
			s.forEachProgram(t, func(t *testing.T, p *kernel.Program) {
				if err := p.Check(t.Context()); err != nil {
					t.Error(err)
				}
			})
		})
	}
}

func TestScalableOnSVE(t *testing.T) {
	s := setting{target: "sve", llvm: 22, level: "-O1", kernels: []string{"reduce", "map"}}
	s.forEachProgram(t, func(t *testing.T, p *kernel.Program) {
		if !p.IsVectorized() || !strings.Contains(p.Output, "<vscale x ") {
			t.Errorf("no scalable vector loop; remarks: %+v", p.Remarks)
		}
	})
}

// TestCheckNoticesMistakes has sed in the place of llopt, making mistakes that vectorizers make.
func TestCheckNoticesMistakes(t *testing.T) {
	for _, mistake := range []struct{ kernel, edit, expected string }{
		{"strict_sum", "s/fadd/fsub/", "the result differs"},
		{"negative_zero", "s/ret float %.*/ret float 0.0/", "the result differs"},
		{"saxpy", "s/store float %[0-9]*/store float 1.0/", "fo[0] differs"},
		{"sum_u8", "s/load i8, ptr \\(%[0-9]*\\).*/load volatile i16, ptr \\1, align 1/; s/zext i8/zext i16/", "Segmentation fault"},
		{"guarded_increment", "s/icmp ult/icmp ule/", "llopt build"},
	} {
		t.Run(mistake.kernel, func(t *testing.T) {
			config, dir := setting{target: "x86-64", llvm: 22, level: "-O1"}.newConfig(t), t.TempDir()
			config.Llopt = testenv.FaultyLlopt(t, mistake.edit)
			kernels, err := kernel.Find(mistake.kernel)
			if err != nil {
				t.Fatal(err)
			}
			program, err := config.Build(t.Context(), kernels[0], filepath.Join(dir, "build"))
			if err != nil {
				t.Fatal(err)
			}
			if err := program.Check(t.Context()); err == nil || !strings.Contains(err.Error(), mistake.expected) {
				t.Errorf("got %v, expected an error with %q", err, mistake.expected)
			}
		})
	}
}

func TestEstimate(t *testing.T) {
	s := setting{target: "neoverse-v2", llvm: 22, level: "-O1", kernels: []string{"hash31"}}
	s.forEachProgram(t, func(t *testing.T, p *kernel.Program) {
		cycles, err := p.Estimate(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		// Each step of the plain hash waits for the last one's result, so it takes a cycle at least.
		if plain := cycles["plain"]; plain < 1 || plain > 4 {
			t.Errorf("%.2f cycles for one element of the plain build, expected 1 to 4", plain)
		}
	})
}
