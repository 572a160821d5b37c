package main

import (
	"context"
	_ "embed"
	"fmt"
	"math"

	"llopt/test/programs"
	"llopt/test/toolchain"
	"llopt/tools/internal/measure"
)

//go:embed sources/chains.cpp
var chainsSource string

// deadbb compiles unoptimized IR with clang -O2, alone and after llopt.
func (b bench) deadbb(ctx context.Context) error {
	chains := programs.Program{File: "chains.cpp", Text: chainsSource}
	inputs := []struct {
		name    string
		program programs.Program
		flags   []string
	}{
		{"chains, tested by calls", chains, nil},
		{"chains, tested by locals", chains, []string{"-DLOCAL_TEST"}},
		{"Eigen", programs.Library("eigen.cpp"), nil},
		{"nlohmann-json", programs.Library("json.cpp"), nil},
	}
	fmt.Printf("%-26s %18s %18s %7s %7s\n", "input", "clang -O2", "llopt + clang -O2", "time", "memory")
	for _, input := range inputs {
		if err := input.program.Emit(ctx, b.dir, "in.ll", append(input.flags, unoptimized...)...); err != nil {
			return err
		}
		clang := input.program.Compiler().With("-O2", "-c", "-o", "out.o")
		ways := [][]toolchain.Command{
			{clang.With("in.ll")},
			{toolchain.Cmd(b.llopt, "-passes=deadbb", "in.ll", "-o", "out.ll"), clang.With("out.ll")},
		}
		best := []cost{{seconds: math.Inf(1)}, {seconds: math.Inf(1)}}
		for range b.rounds {
			for i, commands := range ways {
				c, err := b.measureCommands(ctx, commands)
				if err != nil {
					return err
				}
				if c.seconds < best[i].seconds {
					best[i] = c
				}
			}
		}
		fmt.Printf("%-26s %18s %18s %6.2fx %6.2fx\n", input.name, best[0], best[1],
			best[0].seconds/best[1].seconds, best[0].megabytes/best[1].megabytes)
	}
	return nil
}

// cost is the processor time of some commands together, and the peak memory of the largest.
type cost struct{ seconds, megabytes float64 }

func (c cost) String() string { return fmt.Sprintf("%.2f s %5.0f MB", c.seconds, c.megabytes) }

func (b bench) measureCommands(ctx context.Context, commands []toolchain.Command) (cost, error) {
	var total cost
	for _, command := range commands {
		usage, _, err := measure.RunCommand(ctx, command.In(b.dir))
		if err != nil {
			return cost{}, err
		}
		total = cost{total.seconds + usage.CPU.Seconds(), max(total.megabytes, usage.GetPeakMegabytes())}
	}
	return total, nil
}
