// Buildbench compares llopt cc with clang: the time to build each of a few
// programs, and the time to run them. The two take turns, and each keeps its
// best round, in processor time.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"llopt/test/toolchain"
	"llopt/tools/internal/command"
	"llopt/tools/internal/measure"
)

// A program is a command line for clang, in internal/driver/testdata.
type program struct {
	name, args string
	isRunnable bool
}

var programs = []program{
	{"stb and xxHash, -O2", "-O2 stb/images.c -lm", true},
	{"stb and xxHash, -O3 native", "-O3 -march=native stb/images.c -lm", true},
	{"nlohmann/json, -O2 -g", "--driver-mode=g++ -O2 -g json.cpp", true},
	{"26 lines of C, -O2 -c", "-O2 -c -I../../../include make/loops.c", false},
}

var (
	roundCount = pflag.Int("rounds", 3, "builds of each program; it runs five times as often")
	lloptPath  = pflag.String("llopt", "", "the binary to measure (default: built from this tree)")
)

func main() {
	command.ParseFlags("usage: scripts/bench build [flags]\n\n")
	command.Run("bench", compareAll)
}

func compareAll(ctx context.Context) error {
	llopt, err := toolchain.ChooseLlopt(ctx, *lloptPath)
	if err != nil {
		return err
	}
	root, err := toolchain.Root()
	if err != nil {
		return err
	}
	outputDirectory, err := os.MkdirTemp("", "buildbench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(outputDirectory)

	sourceDirectory := filepath.Join(root, "internal", "driver", "testdata")
	plain, optimized := filepath.Join(outputDirectory, "plain"), filepath.Join(outputDirectory, "optimized")
	fmt.Printf("%-28s %-6s %9s %9s %s\n", "program", "", "clang", "llopt cc", "llopt cc / clang")
	for _, p := range programs {
		clang := toolchain.Cmd(toolchain.Latest.Tool("clang")).With(strings.Fields(p.args)...).In(sourceDirectory)
		wrapper := toolchain.Cmd(llopt).With(clang.Args...).In(sourceDirectory)
		err := compareCommands(ctx, p.name, "build", *roundCount, clang.With("-o", plain), wrapper.With("-o", optimized))
		if err == nil && p.isRunnable {
			err = compareCommands(ctx, "", "run", 5**roundCount, toolchain.Cmd(plain, "4").In(sourceDirectory), toolchain.Cmd(optimized, "4").In(sourceDirectory))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

// compareCommands times two commands that must print the same, and prints a row.
func compareCommands(ctx context.Context, name, step string, roundCount int, commands ...toolchain.Command) error {
	var times [2][]time.Duration
	var outputs [2]string
	for range max(roundCount, 1) {
		for i, c := range commands {
			usage, output, err := measure.RunCommand(ctx, c)
			if err != nil {
				return err
			}
			times[i], outputs[i] = append(times[i], usage.CPU), output
		}
		if outputs[0] != outputs[1] {
			return fmt.Errorf("the outputs differ:\n%s\n%s", outputs[0], outputs[1])
		}
	}
	clang, llopt := slices.Min(times[0]).Seconds(), slices.Min(times[1]).Seconds()
	fmt.Printf("%-28s %-6s %8.3fs %8.3fs %.2f\n", name, step, clang, llopt, llopt/clang)
	return nil
}
