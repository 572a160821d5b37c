package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"llopt/test/loopgen"
	"llopt/test/toolchain"
)

// A Timing is the speed of one generated loop on one input, relative to its speed without llopt.
type Timing struct {
	Loop, Pattern  string
	IterationCount int
	Speedup        float64
	Setting        Setting
	Remark         string // with llopt's estimate
}

// SpeedSpace holds the settings that users build with.
var SpeedSpace = Space{
	Targets: []string{"x86-64-v3", "x86-64-v3", "x86-64", "native"}, Versions: []int{int(toolchain.Latest)},
	CFlags: []string{"-O2", "-O3"}, Flags: []string{""}, Routes: []string{routeCC, routeCC, routeIR}, Checkers: []string{"plain"},
}

// TimeLoops times those of count generated loops that llopt changes. If ctx ends sooner, it returns the timings so far with ctx's error.
func (f *Fuzzer) TimeLoops(ctx context.Context, first uint64, count int) (all []Timing, err error) {
	// Timings are classified by trip count, which a block lacks, so pixel and block programs are timed only on request.
	generate := loopgen.New
	if len(f.Kinds) == 0 {
		generate = loopgen.NewFromParts
	}
	for done := 0; done < count; done += batchSize {
		s, loops, err := f.generateBatch(generate, first+uint64(done), min(batchSize, count-done))
		if err != nil {
			return all, err
		}
		timings, err := f.timeBatch(ctx, s, loops)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return all, err
		}
		all = append(all, timings...)
	}
	return all, nil
}

func (f *Fuzzer) timeBatch(ctx context.Context, s Setting, loops []*loopgen.Loop) (timings []Timing, err error) {
	a, err := newAttempt(loopgen.SpeedFiles(loops))
	if err != nil {
		return nil, err
	}
	defer a.discard()
	// The alignment of a function alone changes the time of a short loop.
	s.Reoptimize, s.CFlags = false, append(slices.Clip(s.CFlags), "-falign-functions=64")
	_, failed := a.run(ctx, slices.Concat(
		s.compile("", "baseline.c"), []step{{stageSource, toolchain.Cmd("mv", "out.o", "baseline.o")}}, s.compile(f.Llopt, "loops.c"),
		[]step{
			{stageSource, s.clang(loopgen.ReferenceFlags...).With("-c", "reference.c")},
			{stageSource, s.clang("-O2", "speed.c", "reference.o", "baseline.o", "out.o", "-lm", "-o", "main")},
		})...)
	remarks, err := a.readRemarks()
	if failed != nil || err != nil {
		return nil, cmp.Or(err, fmt.Errorf("%s: %s", s, failed.output))
	}
	run, messages := toolchain.Cmd("./main"), map[string]string{}
	for _, r := range remarks {
		if r.Transformed {
			if messages[r.Function] == "" {
				run = run.With(r.Function)
			}
			messages[r.Function] += strings.TrimPrefix(r.Message, "vectorized loop") + ";"
		}
	}
	report, failed := a.run(ctx, step{stageRun, run})
	if failed != nil {
		return nil, fmt.Errorf("%s: %s", s, failed.output)
	}
	for line := range strings.Lines(report) {
		t := Timing{Setting: s}
		if _, err := fmt.Sscan(line, &t.Loop, &t.IterationCount, &t.Pattern, &t.Speedup); err != nil {
			return nil, fmt.Errorf("reading the timing %q: %w", line, err)
		}
		t.Remark = messages[t.Loop]
		timings = append(timings, t)
	}
	return timings, nil
}
