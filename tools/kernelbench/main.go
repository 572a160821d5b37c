// Kernelbench checks llopt's output on small loops, and times it beside clang and gcc.
// scripts/bench runs it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"llopt/test/kernel"
	"llopt/test/toolchain"
	"llopt/tools/internal/command"
)

const usage = `usage: scripts/bench [flags] [KERNELS...]

KERNELS are files, directories, or names from testdata/kernels, such as reduce, saxpy or all.
The default is the eight core groups. AArch64 targets are checked under qemu, and not timed.

  scripts/bench search --target x86-64-v3 --keep bin/builds
  scripts/bench all --check --target native,sve --cflags=-O0,-O1,"-O3 -g"
  scripts/bench --estimate --target neoverse-v1,neoverse-v2

`

var (
	targets    = pflag.StringSlice("target", []string{"native"}, "one or more of "+toolchain.TargetNames())
	versions   = pflag.IntSlice("llvm", []int{int(toolchain.Latest)}, "versions of clang and llc")
	cFlags     = pflag.StringSlice("cflags", []string{"-O2"}, "how clang makes llopt's input; commas part alternatives")
	rustFlags  = pflag.String("rustflags", "-Copt-level=3", "how rustc makes llopt's input")
	route      = pflag.String("route", string(kernel.ViaIR), "ir for llopt in.ll; wrapper for llopt cc, c++ and cargo")
	lloptPath  = pflag.String("llopt", "", "the binary to measure (default: built from this tree)")
	lloptFlags = pflag.String("flags", "", "flags for llopt")
	checkOnly  = pflag.Bool("check", false, "check results, and time nothing")
	estimate   = pflag.Bool("estimate", false, "estimate cycles on a Neoverse target with llvm-mca")
	keep       = pflag.String("keep", "", "build in this `directory`, and leave the files there")
	chartPath  = pflag.String("chart", "", "draw the groups' means into this SVG `file`")
	remarks    = pflag.Bool("remarks", false, "print llopt's remarks on each kernel's loops")
)

func main() {
	command.ParseFlags(usage)
	command.Run("bench", run)
}

func run(ctx context.Context) error {
	words := pflag.Args()
	if len(words) == 0 {
		words = kernel.CoreGroups
	}
	kernels, err := kernel.Find(words...)
	if err != nil {
		return err
	}
	configs, err := listConfigs(ctx)
	if err != nil {
		return err
	}
	top, err := filepath.Abs(*keep)
	if *keep == "" {
		top, err = os.MkdirTemp("", "llopt-bench-")
		defer os.RemoveAll(top)
	}
	if err != nil {
		return err
	}
	var failures []error
	for _, config := range configs {
		name := slices.Concat([]string{config.Target.Name, config.LLVM.Tool("llvm")}, config.CFlags)
		fmt.Println("==", strings.Join(name, " "))
		dir := top
		if len(configs) > 1 {
			dir = filepath.Join(top, strings.Join(name, "_"))
		}
		failures = append(failures, runBenchmark(ctx, config, kernels, dir))
	}
	return errors.Join(failures...)
}

// listConfigs returns every combination of the flags that take lists.
func listConfigs(ctx context.Context) (configs []*kernel.Config, err error) {
	base := kernel.Config{LloptFlags: strings.Fields(*lloptFlags), RustFlags: strings.Fields(*rustFlags), Route: kernel.Route(*route)}
	if base.Route != kernel.ViaIR && base.Route != kernel.ViaWrapper {
		return nil, fmt.Errorf("unknown route %q; there are %s and %s", *route, kernel.ViaIR, kernel.ViaWrapper)
	}
	if base.Llopt, err = toolchain.ChooseLlopt(ctx, *lloptPath); err != nil {
		return nil, err
	}
	for _, name := range *targets {
		if base.Target, err = toolchain.TargetNamed(name); err != nil {
			return nil, err
		}
		timed := !*checkOnly && !*estimate && base.Target.Native()
		base.Baselines, base.GCC = timed || *estimate, ""
		if timed {
			if base.GCC, err = findGCC(ctx); err != nil {
				return nil, err
			}
		}
		for _, version := range *versions {
			for _, flags := range *cFlags {
				config := base
				config.LLVM, config.CFlags = toolchain.LLVM(version), strings.Fields(flags)
				configs = append(configs, &config)
			}
		}
	}
	return configs, nil
}

func runBenchmark(ctx context.Context, config *kernel.Config, kernels []*kernel.Kernel, dir string) error {
	kernels = slices.DeleteFunc(slices.Clone(kernels), func(k *kernel.Kernel) bool { return !config.Supports(k) })
	right := buildAndCheck(ctx, config, kernels, dir)
	if err := ctx.Err(); err != nil {
		return err
	}
	if *remarks {
		printRemarks(right)
	}
	if config.Baselines && len(right) > 0 {
		report := reportTimes
		if *estimate {
			report = reportEstimates
		}
		if err := report(ctx, right); err != nil {
			return err
		}
	}
	printSummary(config, len(kernels), right)
	if wrong := len(kernels) - len(right); wrong > 0 {
		return fmt.Errorf("%d of %d kernels are wrong on %s", wrong, len(kernels), config.Target.Name)
	}
	return nil
}

// buildAndCheck returns the kernels that are right, and prints what is wrong with the others.
func buildAndCheck(ctx context.Context, config *kernel.Config, kernels []*kernel.Kernel, dir string) []*kernel.Program {
	programs := make([]*kernel.Program, len(kernels))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, k := range kernels {
		group.Go(func() error {
			program, err := config.Build(ctx, k, filepath.Join(dir, k.Name))
			if err == nil && !*estimate {
				err = program.Check(ctx)
			}
			if err == nil {
				programs[i] = program
			} else if ctx.Err() == nil {
				fmt.Printf("WRONG %s: %s\n", k, toolchain.Summary(err))
			}
			return nil
		})
	}
	_ = group.Wait() // failures were printed, and none stops the others
	return slices.DeleteFunc(programs, func(p *kernel.Program) bool { return p == nil })
}
