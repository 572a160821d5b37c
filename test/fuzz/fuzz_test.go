package fuzz_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"llopt/test/fuzz"
	"llopt/test/loopgen"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

func newFuzzer(t *testing.T, llopt string) *fuzz.Fuzzer {
	t.Helper()
	for _, target := range toolchain.Targets {
		for _, version := range toolchain.Versions {
			for _, tool := range target.Tools(version) {
				testenv.Tool(t, tool)
			}
		}
	}
	return &fuzz.Fuzzer{Llopt: llopt, Space: fuzz.Everything, Jobs: runtime.GOMAXPROCS(0), Dir: t.ArtifactDir()}
}

func newFixedSpace(cflags, checker string) fuzz.Space {
	return fuzz.Space{Targets: []string{"x86-64"}, Versions: []int{22}, CFlags: []string{cflags}, Flags: []string{""}, Routes: []string{"ir"}, Checkers: []string{checker}}
}

func expectNoFailures(t *testing.T, statistics *fuzz.Statistics, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Log(statistics)
	for _, f := range statistics.Failures {
		t.Errorf("%s: %v\n(go test -artifacts keeps the reproducer)", f.Name, f)
	}
}

func TestLoops(t *testing.T) {
	statistics, err := newFuzzer(t, testenv.Llopt(t)).Loops(t.Context(), 1, 1200)
	expectNoFailures(t, statistics, err)
	// Each of these would let the test pass while it tests little.
	if statistics.Transformed < statistics.Programs/4 {
		t.Errorf("too few loops were transformed:\n%s", statistics.Details())
	}
	if statistics.Skipped > statistics.Trials/10 {
		t.Error("too many trials had undefined behaviour")
	}
	if len(statistics.Foreign) > statistics.Programs/100 {
		t.Errorf("too many loops fail without llopt, such as %v", statistics.Foreign[0])
	}
}

func TestCsmith(t *testing.T) {
	testenv.Tool(t, "csmith")
	statistics, err := newFuzzer(t, testenv.Llopt(t)).Csmith(t.Context(), 1, 12)
	expectNoFailures(t, statistics, err)
	if ran := statistics.Programs - len(statistics.Foreign); ran < 6 {
		t.Errorf("only %d programs were compared", ran)
	}
}

// TestFindsFaults has sed in the place of llopt, making each kind of mistake that the fuzzer should see.
func TestFindsFaults(t *testing.T) {
	for _, fault := range []struct{ name, kind, edit, stage, what string }{
		{"wrong result", "narrow-sum", "s/= add /= sub /", "run", ""},
		{"read past the end", "narrow-sum", `s/^\(.*\) = load i8, ptr \(%[0-9]*\),.*/%wide\2 = load volatile i16, ptr \2, align 1\n&/; s/%wide%/%wide/`, "run", "signal"},
		{"invalid IR", "narrow-sum", "s/= add /= fadd /", "llvm", "llc"},
	} {
		t.Run(fault.name, func(t *testing.T) {
			llopt := testenv.FaultyLlopt(t, fault.edit)
			fuzzer := newFuzzer(t, llopt)
			fuzzer.Space, fuzzer.Kinds, fuzzer.StopsAtFailure = newFixedSpace("-O1", "plain"), []string{fault.kind}, true
			statistics, err := fuzzer.Loops(t.Context(), 1, 3)
			if err != nil || len(statistics.Failures) == 0 {
				t.Fatalf("%v; error %v", statistics, err)
			}
			found := statistics.Failures[0]
			if found.Stage != fault.stage || !strings.Contains(found.What, fault.what) {
				t.Errorf("found %v, expected stage %s and %q", found, fault.stage, fault.what)
			}
			source, err := os.ReadFile(filepath.Join(found.Dir, "loops.c"))
			if n := strings.Count(string(source), "void loop"); err != nil || n != 1 {
				t.Errorf("the reproducer has %d loops, expected 1; error %v", n, err)
			}
			// The script fails with the faulty program, and passes with one that changes nothing.
			for program, passes := range map[string]bool{llopt: false, testenv.FaultyLlopt(t, ""): true} {
				_, err := toolchain.Cmd("sh", filepath.Join(found.Dir, "repro.sh")).Setenv("LLOPT=" + program).Output(t.Context())
				if (err == nil) != passes {
					t.Errorf("repro.sh passes = %v, expected %v: %v", err == nil, passes, err)
				}
			}
		})
	}
}

// TestMutationsApply keeps the table in step with the code. `scripts/fuzz mutate` runs the mutants.
func TestMutationsApply(t *testing.T) {
	if _, err := fuzz.GenerateMutantSources(); err != nil {
		t.Error(err)
	}
	names := map[string]bool{}
	for _, m := range fuzz.Mutations {
		if names[m.Name] {
			t.Errorf("two mutations have the name %s", m.Name)
		}
		names[m.Name] = true
		for _, kind := range m.Kinds {
			if !slices.Contains(loopgen.Kinds(), kind) {
				t.Errorf("mutation %s has the unknown kind %q", m.Name, kind)
			}
		}
	}
}
