// Toolbench measures llopt's own time and memory: against opt on real modules, and against itself on
// inputs of growing size.
//
//	scripts/bench tool
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"llopt/test/toolchain"
	"llopt/tools/internal/command"
)

// optPasses are LLVM's counterparts of llopt's default pipeline.
const optPasses = "-passes=lower-expect,simplifycfg,loop-vectorize,slp-vectorizer"

type bench struct {
	llopt  string
	dir    string // of the inputs, which are kept between runs
	rounds int
	table  *tabwriter.Writer
}

func main() {
	app := &cli.App{
		Name:            "scripts/bench tool",
		Usage:           "measure llopt's own time and memory",
		HideHelpCommand: true,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "rounds", Value: 5, Usage: "take the best of `N` runs"},
			&cli.StringFlag{Name: "llopt", Usage: "measure this `BINARY` instead of building one"},
		},
		Action: run,
	}
	command.Run("bench", func(ctx context.Context) error { return app.RunContext(ctx, os.Args) })
}

func run(c *cli.Context) error {
	llopt, err := toolchain.ChooseLlopt(c.Context, c.String("llopt"))
	if err != nil {
		return err
	}
	cache, err := toolchain.CacheDir()
	if err != nil {
		return err
	}
	b := bench{llopt, filepath.Join(cache, "toolbench"), max(c.Int("rounds"), 1), tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)}
	if err := os.MkdirAll(b.dir, 0o755); err != nil {
		return err
	}
	if err := b.compareWithOpt(c.Context); err != nil {
		return err
	}
	fmt.Println()
	return b.measureScaling(c.Context)
}

func (b bench) compareWithOpt(ctx context.Context) error {
	fmt.Fprintln(b.table, "module\tMB\tllopt CPU ms\topt CPU ms\tCPU ratio\twall ratio\tllopt MB\topt MB\t")
	for _, m := range listRealModules() {
		file, err := m.make(ctx, b.dir)
		if err != nil {
			return err
		}
		costs, err := b.measureCommands(ctx, []string{b.llopt, file}, []string{toolchain.Latest.Tool("opt"), "-S", optPasses, file})
		if err != nil {
			return err
		}
		ours, theirs := costs[0], costs[1]
		fmt.Fprintf(b.table, "%s\t%.1f\t%.0f\t%.0f\t%.2f\t%.2f\t%.0f\t%.0f\t\n", m.name, getFileMegabytes(file),
			ours.cpuMs, theirs.cpuMs, ours.cpuMs/theirs.cpuMs, ours.wallMs/theirs.wallMs, ours.memoryMB, theirs.memoryMB)
	}
	return b.table.Flush()
}

func (b bench) measureScaling(ctx context.Context) error {
	fmt.Fprintln(b.table, "input\tMB\tCPU ms\twall ms\tmemory MB\t")
	for _, m := range listGrowingModules() {
		file, err := m.make(ctx, b.dir)
		if err != nil {
			return err
		}
		costs, err := b.measureCommands(ctx, []string{b.llopt, file})
		if err != nil {
			return err
		}
		fmt.Fprintf(b.table, "%s\t%.1f\t%.1f\t%.1f\t%.0f\t\n", m.name, getFileMegabytes(file), costs[0].cpuMs, costs[0].wallMs, costs[0].memoryMB)
	}
	return b.table.Flush()
}

func getFileMegabytes(file string) float64 {
	info, err := os.Stat(file)
	if err != nil {
		return 0
	}
	return float64(info.Size()) / 1e6
}
