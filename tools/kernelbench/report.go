package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"llopt/test/kernel"
	"llopt/test/toolchain"
	"llopt/tools/internal/measure"
)

// A group holds, for each of kernel.Sizes, its kernels' speeds over their fastest baseline.
type group struct {
	name   string
	ratios [][]float64
}

func newGroup(name string) *group {
	return &group{name: name, ratios: make([][]float64, len(kernel.Sizes))}
}

func (g *group) add(times map[string]kernel.Costs) {
	for i, size := range kernel.Sizes {
		g.ratios[i] = append(g.ratios[i], times[size].OverBaselines())
	}
}

func (g *group) getMeans() []float64 {
	var means []float64
	for _, ratios := range g.ratios {
		means = append(means, measure.GetGeometricMean(ratios))
	}
	return means
}

// formatColumns prints cells eight characters wide.
func formatColumns[T any](format string, cells []T) string {
	var line strings.Builder
	for _, cell := range cells {
		fmt.Fprintf(&line, "%8"+format, cell)
	}
	return line.String()
}

func formatCosts(costs kernel.Costs) string {
	cells := make([]string, len(kernel.Builds))
	for i, build := range kernel.Builds {
		if cost, ok := costs[build]; ok {
			cells[i] = fmt.Sprintf("%.3f", cost)
		}
	}
	return formatColumns("s", cells)
}

func reportTimes(ctx context.Context, programs []*kernel.Program) error {
	version, err := toolchain.Version(programs[0].Config.GCC)
	if err != nil {
		return err
	}
	gcc, _, _ := strings.Cut(version, "\n")
	fmt.Println("gcc is", gcc)
	sizes := formatColumns("s", kernel.Sizes)
	fmt.Printf("%-26s%32s |%24s |%24s\n", "", "ns for an element, cached", "fastest baseline / llopt", "plain / llopt")
	fmt.Printf("%-26s%s |%s |%s\n", "", formatColumns("s", kernel.Builds), sizes, sizes)
	var groups []*group
	all := newGroup("all")
	for _, p := range programs {
		times, err := p.Time(ctx)
		if err != nil {
			return err
		}
		var overPeers, overPlain []float64
		for _, size := range kernel.Sizes {
			overPeers, overPlain = append(overPeers, times[size].OverBaselines()), append(overPlain, times[size].OverPlain())
		}
		fmt.Printf("%-26s%s |%s |%s\n", p.Name, formatCosts(times["cached"]), formatColumns(".2f", overPeers), formatColumns(".2f", overPlain))
		i := slices.IndexFunc(groups, func(g *group) bool { return g.name == p.Group })
		if i < 0 {
			i, groups = len(groups), append(groups, newGroup(p.Group))
		}
		groups[i].add(times)
		all.add(times)
	}
	if len(groups) > 1 {
		groups = append(groups, all)
	}
	fmt.Println()
	for _, g := range groups {
		fmt.Printf("%-58s |%s\n", "geometric mean of "+g.name, formatColumns(".2f", g.getMeans()))
	}
	if *chartPath == "" {
		return nil
	}
	return writeChart(*chartPath, groups)
}

func reportEstimates(ctx context.Context, programs []*kernel.Program) error {
	fmt.Printf("%-26s%32s | fastest baseline / llopt\n", "", "estimated cycles for an element")
	fmt.Printf("%-26s%s |\n", "", formatColumns("s", kernel.Builds))
	var ratios []float64
	for _, p := range programs {
		cycles, err := p.Estimate(ctx)
		if err != nil {
			return err
		}
		ratios = append(ratios, cycles.OverBaselines())
		fmt.Printf("%-26s%s |%8.2f\n", p.Name, formatCosts(cycles), cycles.OverBaselines())
	}
	fmt.Printf("%-58s |%8.2f\n", "geometric mean", measure.GetGeometricMean(ratios))
	return nil
}

func printRemarks(programs []*kernel.Program) {
	for _, p := range programs {
		for _, r := range p.Remarks {
			fmt.Printf("%-26s%s\n", p.Name, r.Message)
		}
	}
}

func printSummary(config *kernel.Config, total int, right []*kernel.Program) {
	if len(config.Target.Runs("")) == 0 {
		fmt.Println("compiled but not run: this machine lacks", config.Target.Name)
	}
	summary := fmt.Sprintf("kernels=%d", total)
	if !*estimate {
		summary += fmt.Sprintf(" right=%d", len(right))
	}
	if config.Route == kernel.ViaIR {
		var untouched []string
		for _, p := range right {
			if !p.IsVectorized() {
				untouched = append(untouched, p.Name)
			}
		}
		if len(untouched) > 0 {
			fmt.Println("not vectorized by llopt:", strings.Join(untouched, " "))
		}
		summary += fmt.Sprintf(" vectorized=%d", len(right)-len(untouched))
	}
	fmt.Println(summary)
}
