package main

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"llopt/test/toolchain"
	"llopt/tools/internal/measure"
)

// timeout is the time after which no further round starts.
const timeout = 10 * time.Second

type cost struct{ wallMs, cpuMs, memoryMB float64 }

// measureCommands runs the commands in turn, so that a busy moment hits all alike. Each writes a file. It
// returns the best times and the highest memory of each.
func (b bench) measureCommands(ctx context.Context, commands ...[]string) ([]cost, error) {
	output := filepath.Join(b.dir, "out.ll")
	defer os.Remove(output)
	costs := make([]cost, len(commands))
	for i := range costs {
		costs[i].wallMs, costs[i].cpuMs = math.Inf(1), math.Inf(1)
	}
	// Linux counts the peak memory of this process, as of the fork, towards a child's. So shrink, and reset the peak.
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		return nil, err
	}
	began := time.Now()
	for round := 0; round < b.rounds && time.Since(began) < timeout; round++ {
		for i, args := range commands {
			usage, _, err := measure.RunCommand(ctx, toolchain.Cmd(args...).With("-o", output))
			if err != nil {
				return nil, err
			}
			costs[i] = cost{
				wallMs:   min(costs[i].wallMs, usage.Wall.Seconds()*1000),
				cpuMs:    min(costs[i].cpuMs, usage.CPU.Seconds()*1000),
				memoryMB: max(costs[i].memoryMB, usage.GetPeakMegabytes()),
			}
		}
	}
	return costs, nil
}
