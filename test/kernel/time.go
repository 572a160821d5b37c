package kernel

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"llopt/test/toolchain"
)

// Sizes are the lengths at which kernels are timed: random from 1 to 64, 4,096, and 2^20 elements.
var Sizes = []string{"short", "cached", "large"}

// Builds names the ways in which a kernel is compiled. All but the last are the baselines.
var Builds = []string{"plain", "clang", "gcc", "llopt"}

// Costs holds the cost of one element in each build, in nanoseconds or cycles.
type Costs map[string]float64

// OverBaselines is how many times faster llopt's build is than the fastest other.
func (c Costs) OverBaselines() float64 {
	best := math.Inf(1)
	for build, cost := range c {
		if build != "llopt" {
			best = min(best, cost)
		}
	}
	return best / c["llopt"]
}

// OverPlain is how many times faster llopt's build is than its input.
func (c Costs) OverPlain() float64 { return c["plain"] / c["llopt"] }

// Time returns the nanoseconds for one element, by size. Nothing else should be running.
func (p *Program) Time(ctx context.Context) (map[string]Costs, error) {
	out, err := toolchain.Cmd(filepath.Join(p.Dir, "main"), "time").Output(ctx)
	if err != nil {
		return nil, err
	}
	times := map[string]Costs{}
	for line := range strings.Lines(out) {
		var size, build string
		var ns float64
		if _, err := fmt.Sscan(line, &size, &build, &ns); err != nil {
			return nil, fmt.Errorf("harness printed %q: %w", line, err)
		}
		if times[size] == nil {
			times[size] = Costs{}
		}
		times[size][build] = ns
	}
	return times, nil
}
