// Package measure holds what the benchmarks share: the cost of a process, and the mean of ratios.
package measure

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"syscall"
	"time"

	"llopt/test/toolchain"
)

// Usage is what one process and its children took.
type Usage struct {
	Wall, CPU time.Duration
	PeakBytes int64
}

// GetPeakMegabytes returns the peak resident memory, in millions of bytes.
func (u Usage) GetPeakMegabytes() float64 { return float64(u.PeakBytes) / 1e6 }

// RunCommand returns the usage of c and all that it printed. An internal failure of llopt is an error.
func RunCommand(ctx context.Context, c toolchain.Command) (Usage, string, error) {
	process := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	process.Dir, process.Env = c.Dir, append(os.Environ(), c.Setenv(toolchain.Strict).Env...)
	start := time.Now()
	output, err := process.CombinedOutput()
	if err != nil {
		return Usage{}, "", fmt.Errorf("%s: %w\n%s", c, err, output)
	}
	state := process.ProcessState
	return Usage{time.Since(start), state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss * 1024}, string(output), nil
}

// GetGeometricMean skips NaNs, and returns NaN if there is nothing else.
func GetGeometricMean(values []float64) float64 {
	var sum, count float64
	for _, x := range values {
		if !math.IsNaN(x) {
			sum, count = sum+math.Log(x), count+1
		}
	}
	return math.Exp(sum / count)
}
