// Fuzz searches for miscompiles in llopt. scripts/fuzz runs it.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"llopt/test/fuzz"
	"llopt/test/loopgen"
	"llopt/test/toolchain"
	"llopt/tools/internal/command"
)

const usage = `usage: scripts/fuzz [MODE] [flags]

  loops            run generated loops with and without llopt (the default)
  csmith           run Csmith's programs with and without llopt
  speed            time generated loops against their input, and list the worst predictions
  mutate [NAME...] disable llopt's legality checks one at a time, and see that each is missed
  print            print the loops' source

A run ends at --count or --time, or after a minute with neither, or at Ctrl-C.
Each batch of loops draws one choice from each of --target, --llvm, --cflags, --flags, --route and --checker.
Without --kind, one program in three is a row loop over pixels, a 2-D block or a loop nest; speed omits those.

  scripts/fuzz --count 20000
  scripts/fuzz --time 5m --target sve --kind exit,scan --flags=-vector-width=4
  scripts/fuzz --count 200 --kind block,pixel

`

const progressInterval = 10 * time.Second

var (
	count     = pflag.Int("count", 0, "how many loops or programs")
	timeout   = pflag.Duration("time", 0, "how long to run")
	seed      = pflag.Uint64("seed", 0, "the first seed (default: random)")
	jobs      = pflag.Int("jobs", runtime.GOMAXPROCS(0), "batches at a time")
	dir       = pflag.String("out", "bin/fuzz", "the `directory` for reproducers")
	lloptPath = pflag.String("llopt", "", "the binary to test (default: built from this tree)")
	kinds     = pflag.StringSlice("kind", nil, "give every loop one of: "+strings.Join(loopgen.Kinds(), ", "))
	space     = fuzz.Everything
)

func main() {
	pflag.StringSliceVar(&space.Targets, "target", space.Targets, "targets")
	pflag.IntSliceVar(&space.Versions, "llvm", space.Versions, "LLVM versions")
	pflag.StringSliceVar(&space.CFlags, "cflags", space.CFlags, "how clang makes llopt's input")
	pflag.StringSliceVar(&space.Flags, "flags", space.Flags, "llopt's flags")
	pflag.StringSliceVar(&space.Routes, "route", space.Routes, "ir, twice (optimized again before llopt) or cc")
	pflag.StringSliceVar(&space.Checkers, "checker", space.Checkers, "how the programs run")
	command.ParseFlags(usage)
	command.Run("fuzz", run)
}

func run(ctx context.Context) error {
	for _, kind := range *kinds {
		if !slices.Contains(loopgen.Kinds(), kind) {
			return fmt.Errorf("unknown kind %q; there are %s", kind, strings.Join(loopgen.Kinds(), ", "))
		}
	}
	if len(space.Flags) == 0 { // --flags=
		space.Flags = []string{""}
	}
	if len(space.CFlags) == 0 {
		space.CFlags = []string{""}
	}
	if !pflag.CommandLine.Changed("seed") {
		*seed = rand.Uint64N(1e6) * 1e6
	}
	switch pflag.Arg(0) {
	case "", "loops":
		return runFuzzer(ctx, (*fuzz.Fuzzer).Loops)
	case "csmith":
		return runFuzzer(ctx, (*fuzz.Fuzzer).Csmith)
	case "speed":
		return measureSpeed(ctx)
	case "mutate":
		return runMutations(ctx, pflag.Args()[1:])
	case "print":
		for i := range uint64(max(*count, 1)) {
			fmt.Println(loopgen.New(*seed+i, *kinds...))
		}
		return nil
	}
	return fmt.Errorf("unknown mode %q; see --help", pflag.Arg(0))
}

func newFuzzer(llopt string) *fuzz.Fuzzer {
	return &fuzz.Fuzzer{Llopt: llopt, Space: space, Kinds: *kinds, Jobs: *jobs, Dir: *dir}
}

// withTimeout ends the context at --time, or after a minute if no flag ends the run.
func withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if *timeout == 0 && *count > 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, cmp.Or(*timeout, time.Minute))
}

func runFuzzer(ctx context.Context, test func(*fuzz.Fuzzer, context.Context, uint64, int) (*fuzz.Statistics, error)) error {
	llopt, err := toolchain.ChooseLlopt(ctx, *lloptPath)
	if err != nil {
		return err
	}
	ctx, cancel := withTimeout(ctx)
	defer cancel()
	fmt.Println("seed", *seed)
	fuzzer, start := newFuzzer(llopt), time.Now()
	lastReportTime := start
	fuzzer.OnProgress = func(t *fuzz.Statistics) {
		if time.Since(lastReportTime) >= progressInterval {
			lastReportTime = time.Now()
			fmt.Printf("%v: %v\n", time.Since(start).Round(time.Second), t)
		}
	}
	fuzzer.OnFailure = func(f fuzz.Failure) {
		fmt.Printf("%s %s: %v\n", map[bool]string{false: "FAILED", true: "fails without llopt too:"}[f.Foreign], f.Dir, f)
	}
	statistics, err := test(fuzzer, ctx, *seed, cmp.Or(*count, math.MaxInt32))
	if err != nil && ctx.Err() == nil {
		return err
	}
	fmt.Printf("%s%v: %v\n", statistics.Details(), time.Since(start).Round(time.Second), statistics)
	if len(statistics.Failures) > 0 {
		return errors.New("llopt failed; each directory above has a repro.sh")
	}
	return nil
}
