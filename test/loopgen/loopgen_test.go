package loopgen_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/test/loopgen"
)

func TestSeedDecidesLoop(t *testing.T) {
	for seed := range uint64(2000) {
		if diff := cmp.Diff(loopgen.New(seed).String(), loopgen.New(seed).String()); diff != "" {
			t.Fatalf("seed %d:\n%s", seed, diff)
		}
	}
}

// TestDefaultMixHasEveryKind uses the seeds of the fuzzer's own test.
func TestDefaultMixHasEveryKind(t *testing.T) {
	const seedCount, minCount = 1200, 2
	counts := map[string]int{}
	for seed := range uint64(seedCount) {
		for _, kind := range loopgen.New(1 + seed).Kinds() {
			counts[kind]++
		}
	}
	for _, kind := range loopgen.Kinds() {
		if counts[kind] < minCount {
			t.Errorf("%d of %d programs have kind %s, expected at least %d", counts[kind], seedCount, kind, minCount)
		}
	}
}

func TestSeedGivesSameProgramOnRequest(t *testing.T) {
	for seed := range uint64(2000) {
		program, expected := loopgen.New(seed), loopgen.NewFromParts(seed)
		if kind := program.Kinds()[0]; slices.Contains([]string{"pixel", "words", "block", "hadamard", "masked-block", "nest", "column-filter"}, kind) {
			expected = loopgen.New(seed, kind)
		}
		if diff := cmp.Diff(expected.String(), program.String()); diff != "" {
			t.Fatalf("seed %d gives another program when its kind is requested:\n%s", seed, diff)
		}
	}
}

func TestRequestedKindIsPresent(t *testing.T) {
	for _, kind := range loopgen.Kinds() {
		for seed := range uint64(20) {
			if l := loopgen.New(seed, kind); !slices.Contains(l.Kinds(), kind) {
				t.Errorf("seed %d has no %s:\n%s", seed, kind, l)
			}
		}
	}
}
