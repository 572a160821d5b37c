package kernel

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"llopt/test/toolchain"
)

// estimatedLength is long enough for the inner loop to dominate, and short enough to trace.
const estimatedLength = 2048

var (
	// qemu: "Trace 0: 0x7f31c0 [00000000/0000000000210a40/00000001/ff000201] build_plain"
	tracedStep = regexp.MustCompile(`(?m)^Trace .*?\[\w+/0*(\w+)/.*\] ?(\S*)$`)
	// llvm-objdump: "  210a40:      	b.ne	0x210a20 <build_plain+0x20>"
	listedInstruction = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\s+(.*)$`)
	listedAddress     = regexp.MustCompile(`0x[0-9a-f]+ <.*>`)
	callLabel         = regexp.MustCompile(`(?m)^(\w+) <call>:`)
	listedCall        = regexp.MustCompile(`^bl(r?)\s`)
	totalCycles       = regexp.MustCompile(`Total Cycles:\s+(\d+)`)
)

// Estimate returns llvm-mca's cycles for one element in each build, on an AArch64 CPU.
//
// Which loop is the hot one, and how many elements one of its iterations covers, cannot be read
// off assembly. So qemu records the instructions that one call executes, and llvm-mca schedules
// that trace. The model has no cache misses, no mispredicted branches and no store forwarding.
func (p *Program) Estimate(ctx context.Context) (Costs, error) {
	if !p.Config.Target.Emulated() {
		return nil, errors.New("estimates are for AArch64 targets")
	}
	listing, err := p.cmd(toolchain.Latest.Tool("llvm-objdump"), "-d", "--no-show-raw-insn", "main").Output(ctx)
	if err != nil {
		return nil, err
	}
	instructions := map[string]string{}
	for _, match := range listedInstruction.FindAllStringSubmatch(listing, -1) {
		instructions[match[1]] = match[2]
	}
	// Logging starts at `call`, which is linked after the harness and before the builds and the C library.
	start := callLabel.FindStringSubmatch(listing)
	if start == nil {
		return nil, errors.New("the harness has no function named call")
	}
	run := p.Config.Target.Runs("./main", "once", strconv.Itoa(estimatedLength))[0]
	_, log, err := run.In(p.Dir).Setenv("QEMU_SINGLESTEP=1", "QEMU_LOG=exec,nochain", "QEMU_DFILTER=0x"+start[1]+"..0xffffffff").Run(ctx)
	if err != nil {
		return nil, err
	}
	costs := Costs{}
	for build, trace := range splitTrace(log, instructions) {
		cycles, err := p.schedule(ctx, build, trace)
		if err != nil {
			return nil, err
		}
		costs[build] = cycles / estimatedLength
	}
	if costs["llopt"] == 0 {
		return nil, errors.New("qemu's log shows no call of the kernel")
	}
	return costs, nil
}

// splitTrace returns the instructions that each build executed, from its entry until the harness resumes.
func splitTrace(log string, instructions map[string]string) map[string][]string {
	traces := map[string][]string{}
	build := ""
	for _, step := range tracedStep.FindAllStringSubmatch(log, -1) {
		address, function := step[1], step[2]
		if name, ok := strings.CutPrefix(function, "build_"); ok {
			build = name
		} else if function == "call" {
			build = ""
		}
		if build != "" {
			traces[build] = append(traces[build], instructions[address])
		}
	}
	return traces
}

func (p *Program) schedule(ctx context.Context, build string, trace []string) (cycles float64, err error) {
	var text strings.Builder
	for _, instruction := range trace {
		// llvm-mca charges 100 cycles for a call's unseen callee, but here the callee follows.
		instruction = listedCall.ReplaceAllString(instruction, "b$1 ")
		fmt.Fprintln(&text, listedAddress.ReplaceAllString(instruction, "somewhere"))
	}
	name := build + ".trace.s"
	if err := toolchain.WriteFiles(p.Dir, map[string]string{name: text.String()}); err != nil {
		return 0, err
	}
	report, err := p.cmd(toolchain.Latest.Tool("llvm-mca"), "-mtriple=aarch64", "-mcpu="+p.Config.Target.CPU(),
		"-iterations=1", "-all-views=false", "-summary-view", name).Output(ctx)
	if err != nil {
		return 0, err
	}
	match := totalCycles.FindStringSubmatch(report)
	if match == nil {
		return 0, fmt.Errorf("llvm-mca gave no total for %s", name)
	}
	return strconv.ParseFloat(match[1], 64)
}
