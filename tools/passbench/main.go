// Passbench measures what the expect and deadbb passes gain.
//
//	scripts/bench expect
//	scripts/bench deadbb
package main

import (
	"context"
	"os"

	"github.com/urfave/cli/v2"

	"llopt/test/toolchain"
	"llopt/tools/internal/command"
)

// unoptimized makes clang emit IR that is meant for -O2, before any pass has seen it.
var unoptimized = []string{"-O2", "-Xclang", "-disable-llvm-passes"}

// bench is what both benchmarks work with.
type bench struct {
	llopt  string
	dir    string
	rounds int
}

func main() {
	app := &cli.App{
		Name:  "scripts/bench",
		Usage: "measure the expect and deadbb passes",
		Commands: []*cli.Command{
			newCommand("expect", "time a hot loop with rare paths, with and without hints", 15, bench.expect),
			newCommand("deadbb", "time clang -O2, with and without deadbb before it", 3, bench.deadbb),
		},
	}
	command.Run("bench", func(ctx context.Context) error { return app.RunContext(ctx, os.Args) })
}

func newCommand(name, usage string, rounds int, run func(bench, context.Context) error) *cli.Command {
	return &cli.Command{
		Name:  name,
		Usage: usage,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "rounds", Value: rounds, Usage: "take the best of `N` runs"},
			&cli.StringFlag{Name: "llopt", Usage: "measure this `BINARY` instead of building one"},
		},
		Action: func(c *cli.Context) error {
			llopt, err := toolchain.ChooseLlopt(c.Context, c.String("llopt"))
			if err != nil {
				return err
			}
			dir, err := os.MkdirTemp("", "passbench")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			return run(bench{llopt, dir, max(1, c.Int("rounds"))}, c.Context)
		},
	}
}
