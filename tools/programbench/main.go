// Programbench builds Debian source packages with clang, gcc and llopt cc, compares their output, and
// times them. `scripts/bench programs` runs it, and docs/benchmarks.md describes the recipes.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"llopt/test/toolchain"
	"llopt/tools/internal/command"
)

const usage = `usage: scripts/bench programs [flags] [RECIPE...]

A recipe is a name in tools/programbench/recipes, or the path of a file. The default is each recipe there that has workloads.

  scripts/bench programs libyuv zlib
  scripts/bench programs --cflags=-O2
  scripts/bench programs x264-dsp
  scripts/bench programs --test

`

var (
	cflags         = pflag.String("cflags", "-O3 -march=x86-64-v3", "the flags of every build")
	gccPath        = pflag.String("gcc", "", "the gcc to time (default: $GCC, or else gcc)")
	lloptPath      = pflag.String("llopt", "", "the binary to time (default: built from this tree)")
	roundCount     = pflag.Int("rounds", 0, "runs of each build (default: 5, or 1 for checkasm)")
	jobCount       = pflag.Int("jobs", runtime.GOMAXPROCS(0), "builds at a time")
	runsTests      = pflag.Bool("test", false, "in place of timing, run each recipe's test_program in llopt's build")
	chartPath      = pflag.String("chart", "", "draw each program's means into this SVG `file`")
	cacheDirectory = pflag.String("cache", "", "the `directory` for sources, inputs and builds (default: llopt/programs in the user's cache)")
)

func main() {
	command.ParseFlags(usage)
	command.Run("bench", run)
}

func run(ctx context.Context) error {
	if *roundCount < 0 || *jobCount < 1 {
		return fmt.Errorf("--rounds=%d and --jobs=%d must be positive", *roundCount, *jobCount)
	}
	root, err := toolchain.Root()
	if err != nil {
		return err
	}
	recipeDirectory := filepath.Join(root, "tools", "programbench", "recipes")
	recipes, err := findRecipes(recipeDirectory, pflag.Args())
	if err != nil {
		return err
	}
	c, err := openCache(*cacheDirectory)
	if err != nil {
		return err
	}
	compilers, err := findCompilers(ctx, *lloptPath, cmp.Or(*gccPath, os.Getenv("GCC"), "gcc"))
	if err != nil {
		return err
	}
	if err := c.writeCompilerWrappers(compilers); err != nil {
		return err
	}
	if err := c.generateInputs(ctx, recipeDirectory); err != nil {
		return err
	}
	var programs []*program
	for _, r := range recipes {
		p := &program{recipe: r, cache: c, compilers: compilers, cflags: *cflags}
		for _, name := range r.packageNames {
			source, err := c.fetchSource(ctx, name)
			if err != nil {
				return err
			}
			p.sourceDirectories = append(p.sourceDirectories, source)
		}
		programs = append(programs, p)
	}
	if *runsTests {
		return testAll(ctx, programs)
	}
	if err := buildAll(ctx, programs, (*program).listVariants); err != nil {
		return err
	}
	fmt.Printf("%s, against %s\n", *cflags, strings.SplitN(compilers[gccVariant].version, "\n", 2)[0])
	return measureAll(ctx, programs)
}

// buildAll finishes every build before the first measurement, which needs an idle machine.
func buildAll(ctx context.Context, programs []*program, listVariants func(*program) []variant) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var group sync.WaitGroup
	semaphore := make(chan struct{}, *jobCount)
	for _, p := range programs {
		for _, v := range listVariants(p) {
			if semaphore <- struct{}{}; ctx.Err() != nil {
				group.Wait()
				return context.Cause(ctx)
			}
			group.Go(func() {
				if err := p.build(ctx, v); err != nil {
					cancel(err)
				}
				<-semaphore
			})
		}
	}
	group.Wait()
	return context.Cause(ctx)
}

// testAll builds only llopt's variant, and runs every test suite even if one fails.
func testAll(ctx context.Context, programs []*program) error {
	if err := buildAll(ctx, programs, func(*program) []variant { return []variant{lloptVariant} }); err != nil {
		return err
	}
	var failures []error
	for _, p := range programs {
		result := "ok"
		if hasTests, err := p.runTests(ctx); err != nil {
			result, failures = "FAILED", append(failures, err)
		} else if !hasTests {
			result = "no test_program"
		}
		fmt.Printf("%-20s %s\n", p.name, result)
	}
	return errors.Join(failures...)
}

func measureAll(ctx context.Context, programs []*program) error {
	var results []programResult
	fmt.Println(formatHeading())
	for _, p := range programs {
		measure, defaultRoundCount := p.measureWorkloads, 5
		if p.checkasm != nil {
			measure, defaultRoundCount = p.measureFunctions, 1
		}
		rows, err := measure(ctx, cmp.Or(*roundCount, defaultRoundCount))
		if err != nil {
			return err
		}
		for _, r := range rows {
			fmt.Println(r)
		}
		result := programResult{name: p.name, group: p.group, rows: rows, buildRatio: math.NaN()}
		if p.checkasm == nil { // a checkasm build is mostly test code and assembly
			own, ownErr := p.readBuildSeconds(lloptVariant)
			clang, clangErr := p.readBuildSeconds(clangVariant)
			if err := errors.Join(ownErr, clangErr); err != nil {
				return err
			}
			result.buildRatio = own / clang
		}
		results = append(results, result)
	}
	if fmt.Println(formatSummaries(results)); *chartPath == "" {
		return nil
	}
	return newChart(results, *cflags).WriteFile(*chartPath)
}
