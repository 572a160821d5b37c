package fuzz_test

import (
	"strings"
	"testing"

	"llopt/test/testenv"
)

// TestImageProgramsAreDefined runs them under UBSan and ASan. A skipped trial means that the
// reference had undefined behaviour, or left the memory that the program's description requests.
func TestImageProgramsAreDefined(t *testing.T) {
	fuzzer := newFuzzer(t, testenv.Llopt(t))
	fuzzer.Space, fuzzer.Kinds = newFixedSpace("-O1 -fsanitize=undefined -fsanitize-trap=all", "asan"), []string{"pixel", "words", "block", "hadamard", "masked-block"}
	statistics, err := fuzzer.Loops(t.Context(), 1, 40)
	expectNoFailures(t, statistics, err)
	if statistics.Trials == 0 || statistics.Skipped > 0 || len(statistics.Foreign) > 0 {
		t.Errorf("%v; expected no skipped trial and no failure without llopt: %v", statistics, statistics.Foreign)
	}
}

// TestImageProgramsFindFaults has sed in the place of llopt, making the mistakes of an SLP vectorizer.
func TestImageProgramsFindFaults(t *testing.T) {
	const (
		assumeNoAlias = `/^define/s/ptr noundef/ptr noalias noundef/g`
		widenLoads    = `s/^\(.*\) = load i8, ptr \(%[0-9]*\),.*/\1.wide = load volatile i16, ptr \2, align 1\n&/; s/%\([0-9]*\)\.wide/%wide\1/`
	)
	for _, fault := range []struct {
		name, kind, edit, what string
		programCount           int // enough for a few of them to show the fault
	}{
		{"block without an overlap check", "block", assumeNoAlias, "memory", 40},
		{"row without an overlap check", "pixel", assumeNoAlias, "memory", 40},
		{"read past a block", "block", widenLoads, "signal", 4},
		{"read past a row", "pixel", widenLoads, "signal", 4},
		{"unsigned stride", "block", `s/= sext i32/= zext i32/`, "signal", 8},
		{"saturation off by one", "pixel", `/min\./s/ 255)/ 254)/`, "254", 40},
	} {
		t.Run(fault.name, func(t *testing.T) {
			fuzzer := newFuzzer(t, testenv.FaultyLlopt(t, fault.edit))
			fuzzer.Space, fuzzer.Kinds, fuzzer.StopsAtFailure = newFixedSpace("-O1", "plain"), []string{fault.kind}, true
			statistics, err := fuzzer.Loops(t.Context(), 1, fault.programCount)
			if err != nil || len(statistics.Failures) == 0 {
				t.Fatalf("%v; error %v", statistics, err)
			}
			if found := statistics.Failures[0]; found.Stage != "run" || !strings.Contains(found.What, fault.what) {
				t.Errorf("found %v, expected stage run and %q", found, fault.what)
			}
		})
	}
}
