package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"llopt/test/loopgen"
	"llopt/test/toolchain"
)

const (
	// batchSize is how many loops share a file, which spreads the cost of starting LLVM's tools.
	batchSize = 40
	// mutantBatchSize is smaller, since the loops after a mutant's first failure are wasted.
	mutantBatchSize = 12
)

// An outcome is what became of some loops in one setting.
type outcome struct {
	*attempt
	loopRemarks     []toolchain.LoopRemark
	broken          *defect           // of the whole file
	wrong           map[string]defect // by loop
	trials, skipped int
}

// getDefect returns what went wrong with a loop, if anything did.
func (o *outcome) getDefect(l *loopgen.Loop) *defect {
	if f, ok := o.wrong[l.Name]; ok {
		return &f
	}
	return o.broken
}

// runLoops builds and runs loops. The caller discards the outcome.
func runLoops(ctx context.Context, llopt string, s Setting, loops ...*loopgen.Loop) (*outcome, error) {
	a, err := newAttempt(s.addFeatureWord(loopgen.Files(loops)))
	if err != nil {
		return nil, err
	}
	o := &outcome{attempt: a, wrong: map[string]defect{}}
	harness := toolchain.Cmd(toolchain.Latest.Tool("clang"), "-O2", "-c", "harness.c").With(s.Target.ArchFlags()...).With(s.Checker.getFlags()...)
	a.history = append(a.history, harness)
	if err := harness.In(a.dir).Make(ctx, "harness.o", "harness.c", "harness.h", "trial.h", "layout.h"); err != nil {
		a.discard()
		return nil, err
	}
	_, o.broken = a.run(ctx, append(s.compile(llopt, "loops.c"),
		step{stageSource, s.clang(loopgen.ReferenceFlags...).With("-c", "reference.c")},
		step{stageLLVM, s.Checker.link(s.Target, "harness.o", "reference.o", "out.o", featureWordFile, "-o", "main")})...)
	if o.broken == nil {
		var report string
		report, o.broken = a.run(ctx, step{stageRun, s.Checker.getRunCommand(s.Target, "./main")})
		if strings.Count(report, "\n") == len(loops) { // it ran to its end, and says itself what is wrong
			o.broken = nil
			o.parseReport(report)
		}
	}
	if o.loopRemarks, err = a.readRemarks(); err != nil || ctx.Err() != nil {
		a.discard()
		return nil, cmp.Or(err, ctx.Err())
	}
	for _, r := range o.loopRemarks { // The manual says that Valgrind reports these.
		if strings.Contains(r.Message, "page-bounded") && strings.HasPrefix(o.wrong[r.Function].what, "valgrind") {
			delete(o.wrong, r.Function)
		}
	}
	// llc converts a scalar float to a half by vcvtps2ph, whose other lanes hold stale values that may trap. That is so in the
	// original loop too, and depends on register allocation, so the control does not show it.
	for _, l := range loops {
		if s.Checker.Name == "traps" && slices.Contains(l.Kinds(), "half-float") && strings.HasPrefix(o.wrong[l.Name].what, "signal: Floating point exception") {
			delete(o.wrong, l.Name)
		}
	}
	return o, nil
}

// parseReport records the lines of loopgen's harness.
func (o *outcome) parseReport(report string) {
	for line := range strings.Lines(report) {
		var trials, skipped int
		if name, what, wrong := strings.Cut(strings.TrimSpace(line), " wrong "); wrong {
			o.wrong[name] = defect{stage: stageRun, what: what}
		} else if _, err := fmt.Sscanf(line, "%s ok %d %d", new(string), &trials, &skipped); err == nil {
			o.trials, o.skipped = o.trials+trials, o.skipped+skipped
		}
	}
}

// generateBatch returns the loops whose seeds follow first, and a setting that is drawn from first.
func (f *Fuzzer) generateBatch(generate func(uint64, ...string) *loopgen.Loop, first uint64, count int) (s Setting, loops []*loopgen.Loop, err error) {
	for i := range uint64(count) {
		loops = append(loops, generate(first+i, f.Kinds...))
	}
	s, err = f.Space.sampleSetting(first)
	s.mutation = f.Mutation
	return s, loops, err
}

func (f *Fuzzer) testBatch(ctx context.Context, first uint64, count int) error {
	s, loops, err := f.generateBatch(loopgen.New, first, count)
	if err != nil {
		return err
	}
	return f.testLoops(ctx, s, loops)
}

func (f *Fuzzer) testLoops(ctx context.Context, s Setting, loops []*loopgen.Loop) error {
	o, err := runLoops(ctx, f.Llopt, s, loops...)
	if err != nil {
		return err
	}
	o.discard()
	// A file that does not build hides which loop is at fault, and the results of all the others.
	if o.broken != nil && len(loops) > 1 {
		suspects, others := splitSuspects(loops, o.broken.output)
		if err := f.testLoops(ctx, s, suspects); err != nil {
			return err
		}
		return f.testLoops(ctx, s, others)
	}
	f.count(func(t *Statistics) { t.addLoops(loops, o) })
	for _, l := range loops {
		if found := o.getDefect(l); found != nil {
			if err := f.reduceFailure(ctx, s, l, *found); err != nil {
				return err
			}
		}
	}
	return nil
}

// splitSuspects separates the loop that an error message names from the rest, or else makes two halves.
func splitSuspects(loops []*loopgen.Loop, message string) (suspects, others []*loopgen.Loop) {
	name := namedFunction.FindString(message)
	if i := slices.IndexFunc(loops, func(l *loopgen.Loop) bool { return "@"+l.Name == name }); i >= 0 {
		return loops[i : i+1], slices.Concat(loops[:i], loops[i+1:])
	}
	return loops[:len(loops)/2], loops[len(loops)/2:]
}

var namedFunction = regexp.MustCompile(`@loop\d+`)

// reduceFailure makes a failing loop as small as it can, and reports it. A mutant's fault is known, so its loop is not reduced.
// Nor is one that times out, since each attempt would take stepTimeout.
func (f *Fuzzer) reduceFailure(ctx context.Context, s Setting, l *loopgen.Loop, found defect) error {
	unmutated := s
	unmutated.mutation = ""
	control, err := runLoops(ctx, f.Control, unmutated, l)
	if err != nil {
		return err
	}
	control.discard()
	failure := Failure{Name: l.Name, Setting: s, Foreign: control.getDefect(l) != nil}
	for again := !failure.Foreign && s.mutation == "" && !found.isTimeout; again; {
		again = false
		for _, simpler := range l.Simpler() {
			o, err := runLoops(ctx, f.Llopt, s, simpler)
			if err != nil {
				return err
			}
			o.discard()
			if still := o.getDefect(simpler); still != nil && still.stage == found.stage {
				l, found, again = simpler, *still, true
				break
			}
		}
	}
	o, err := runLoops(ctx, f.Llopt, s, l)
	if err != nil {
		return err
	}
	defer o.discard()
	failure.Kinds = l.Kinds()
	if i := slices.IndexFunc(o.loopRemarks, func(r toolchain.LoopRemark) bool { return r.Transformed }); i >= 0 {
		failure.Remark = o.loopRemarks[i].Message
	}
	return f.fail(o.attempt, failure, found)
}
