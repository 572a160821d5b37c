package main

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"path/filepath"

	"llopt/test/programs"
	"llopt/test/toolchain"
)

//go:embed sources/records.c
var recordsSource string

// expect builds one program three ways, and runs the builds in turn so that all meet the same noise.
func (b bench) expect(ctx context.Context) error {
	builds := []struct {
		name, define string
		passes       string
		best         float64
	}{
		{name: "hint function renamed", define: "-DHINT=equal", passes: "expect"},
		{name: "clang's __builtin_expect", define: "-DBUILTIN"},
		{name: "__builtin_expect_ and llopt", define: "-DHINT=__builtin_expect_", passes: "expect"},
	}
	program := programs.Program{File: "records.c", Text: recordsSource}
	binary := func(i int) string { return filepath.Join(b.dir, fmt.Sprint("records", i)) }
	for i, build := range builds {
		builds[i].best = math.Inf(1)
		if err := program.Emit(ctx, b.dir, "in.ll", append([]string{build.define}, unoptimized...)...); err != nil {
			return err
		}
		if err := toolchain.RunAll(ctx,
			toolchain.Cmd(b.llopt, "-passes="+build.passes, "in.ll", "-o", "out.ll").In(b.dir).Setenv(toolchain.Strict),
			program.Compiler().With("-O2", "out.ll", "-o", binary(i)).In(b.dir),
		); err != nil {
			return err
		}
	}

	checksums := map[string]bool{}
	for range b.rounds {
		for i := range builds {
			out, err := toolchain.Cmd(binary(i)).Output(ctx)
			if err != nil {
				return err
			}
			var checksum string
			var ns float64
			if _, err := fmt.Sscan(out, &checksum, &ns); err != nil {
				return fmt.Errorf("reading %q: %w", out, err)
			}
			checksums[checksum], builds[i].best = true, min(builds[i].best, ns)
		}
	}
	if len(checksums) != 1 {
		return fmt.Errorf("the builds give %d different results", len(checksums))
	}

	fmt.Printf("%-28s %10s %8s\n", "build", "ns/record", "speed")
	for _, build := range builds {
		fmt.Printf("%-28s %10.3f %7.2fx\n", build.name, build.best, builds[0].best/build.best)
	}
	return nil
}
