package kernel_test

import (
	"cmp"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"llopt/test/kernel"
)

var update = flag.Bool("update", false, "rewrite the `// decision:` line of each kernel")

var (
	decisionLine = regexp.MustCompile(`(?m)^// decision: .*\n`)
	firstRunLine = regexp.MustCompile(`(?m)^// run: `)
)

// TestDecisions compares what llopt decides for each target with what the kernel states.
func TestDecisions(t *testing.T) {
	s := setting{target: "x86-64", llvm: 22, level: "-O1", rust: "-Copt-level=2 -Cno-vectorize-loops", kernels: allKernels}
	config := s.newConfig(t)
	s.forEachKernel(t, func(t *testing.T, k *kernel.Kernel) {
		actual, err := config.Decide(t.Context(), k, t.ArtifactDir())
		if err != nil {
			t.Fatal(err)
		}
		line := "// decision: " + actual + "\n"
		if expected := decisionLine.FindString(k.Source); *update {
			source := decisionLine.ReplaceAllString(k.Source, "")
			index := firstRunLine.FindStringIndex(source)[0]
			if err := os.WriteFile(k.Path, []byte(source[:index]+line+source[index:]), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if line != expected {
			t.Errorf("got %q, expected %q; if that is intended, run with -update", strings.TrimSpace(line), cmp.Or(strings.TrimSpace(expected), "a decision line"))
		}
	})
}
