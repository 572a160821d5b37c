package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"llopt/test/toolchain"
)

// Csmith programs end within milliseconds or practically never.
const (
	referenceTimeout = 2 * time.Second
	candidateTimeout = 10 * referenceTimeout
)

// testCsmith compares the checksums that a Csmith program prints with and without llopt.
func (f *Fuzzer) testCsmith(ctx context.Context, seed uint64) error {
	space := f.Space
	space.Checkers = []string{"plain"} // the others need the harness of generated loops
	s, err := space.sampleSetting(seed)
	if err != nil {
		return err
	}
	a, err := newAttempt(s.addFeatureWord(map[string]string{}))
	if err != nil {
		return err
	}
	defer a.discard()
	source := []string{"-I/usr/include/csmith", "program.c"}
	_, failed := a.run(ctx,
		step{stageSource, toolchain.Cmd("csmith", "--seed", fmt.Sprint(seed), "--no-argc", "--output", "program.c")},
		step{stageSource, s.clang("-O0", "-c", "-o", "reference.o").With(source...)},
		step{stageSource, s.Target.Link("reference.o", "-o", "reference")})
	if failed != nil {
		return fmt.Errorf("csmith program %d: %s", seed, failed.what)
	}
	expected, timeout := a.run(ctx, step{stageSource, s.Target.Runs("./reference")[0].WithTimeout(referenceTimeout)})
	if timeout != nil {
		f.count(func(t *Statistics) { t.Trials, t.Skipped = t.Trials+1, t.Skipped+1 })
		return ctx.Err()
	}
	found := compareChecksums(ctx, a, s, s.compile(f.Llopt, source...), expected)
	remarks, err := a.readRemarks()
	if err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	f.count(func(t *Statistics) { t.addProgram(remarks) })
	if found == nil {
		return nil
	}
	program, err := toolchain.ReadFile(a.dir, "program.c")
	if err != nil {
		return err
	}
	control, err := newAttempt(s.addFeatureWord(map[string]string{"program.c": program}))
	if err != nil {
		return err
	}
	defer control.discard()
	foreign := compareChecksums(ctx, control, s, s.compile(f.Control, source...), expected) != nil
	if err := ctx.Err(); err != nil {
		return err
	}
	return f.fail(a, Failure{Name: fmt.Sprint("csmith", seed), Setting: s, Foreign: foreign}, *found)
}

func compareChecksums(ctx context.Context, a *attempt, s Setting, compile []step, expected string) *defect {
	if _, failed := a.run(ctx, append(compile, step{stageLLVM, s.Target.Link("out.o", featureWordFile, "-o", "main")})...); failed != nil {
		return failed
	}
	for _, run := range s.Target.Runs("./main") {
		actual, failed := a.run(ctx, step{stageRun, run.WithTimeout(candidateTimeout)})
		if failed != nil {
			return failed
		}
		if actual != expected {
			return &defect{stage: stageRun, what: fmt.Sprintf("output: %q, not %q", strings.TrimSpace(actual), strings.TrimSpace(expected))}
		}
	}
	return nil
}
