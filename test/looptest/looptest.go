// Package looptest turns C loops into the canonical form that the vectorizer's later phases start from.
package looptest

import (
	"fmt"
	"strings"
	"testing"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/target"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/reroll"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

const signature = "(int *a, int *b, int *restrict out, unsigned char *bytes, float *x, float *restrict y, long n, int k, float c)"

// A Loop is the first loop of a function.
type Loop struct {
	*canonicalize.Loop
	Func   *llfile.Func
	CFG    *cfg.Graph
	Target *irbuild.Subtarget
}

// CompileFunctions returns a function for each body, compiled for x86-64-v3. The bodies see the parameters of signature, and return a double.
func CompileFunctions(t *testing.T, bodies ...string) (functions []*ifconvert.Function) {
	t.Helper()
	var source strings.Builder
	for i, body := range bodies {
		fmt.Fprintf(&source, "double f%d%s { %s; return 0; }\n", i, signature, body)
	}
	directory := t.TempDir()
	requireSuccess(t, toolchain.WriteFiles(directory, map[string]string{"loops.c": source.String()}))
	clang := toolchain.Cmd(testenv.Tool(t, toolchain.Latest.Tool("clang")), "--target=x86_64-linux-gnu", "-march=x86-64-v3")
	text, err := clang.With("-O1", "-w", "-fno-builtin", "-S", "-emit-llvm", "loops.c", "-o", "-").In(directory).Output(t.Context())
	requireSuccess(t, err)
	m, err := llfile.Read("loops.ll", []byte(text), llfile.Options{})
	requireSuccess(t, err)
	for _, f := range m.Funcs() {
		body, err := f.Body()
		requireSuccess(t, err)
		functions = append(functions, &ifconvert.Function{Func: f, CFG: cfg.New(f, body), Alias: alias.New(f)})
	}
	return functions
}

// Compile returns the first loop of each function of CompileFunctions.
func Compile(t *testing.T, bodies ...string) (loops []Loop) {
	t.Helper()
	for _, function := range CompileFunctions(t, bodies...) {
		f := function.Func
		region, err := reroll.BuildRegion(function, function.CFG.Loops()[0], reroll.Options{})
		requireSuccess(t, err)
		canonical, err := canonicalize.Run(region, function.Alias, canonicalize.Options{})
		requireSuccess(t, err)
		loops = append(loops, Loop{canonical, f, function.CFG, target.For(f, target.Override{}).NewSubtarget()})
	}
	return loops
}

func requireSuccess(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
