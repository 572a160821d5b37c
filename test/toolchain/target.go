package toolchain

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

// A Target is a machine to compile for, with the way to run its programs here.
type Target struct {
	Name       string
	CPUFlag    string // for clang and gcc
	VectorBits []int  // for AArch64, which runs under qemu: each vector length to run at
	hostRuns   bool   // for x86-64
}

// Targets lists the machines that llopt's output is tested on.
var Targets = []Target{
	{Name: "native", CPUFlag: "-march=native", hostRuns: true},
	{Name: "x86-64", CPUFlag: "-march=x86-64", hostRuns: runtime.GOARCH == "amd64"},
	{Name: "x86-64-v2", CPUFlag: "-march=x86-64-v2", hostRuns: cpu.X86.HasSSE42 && cpu.X86.HasPOPCNT},
	{Name: "x86-64-v3", CPUFlag: "-march=x86-64-v3", hostRuns: cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2},
	{Name: "x86-64-v4", CPUFlag: "-march=x86-64-v4", hostRuns: cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL},
	{Name: "neon", CPUFlag: "-march=armv8-a", VectorBits: []int{128}},
	{Name: "dotprod", CPUFlag: "-march=armv8.2-a+dotprod", VectorBits: []int{128}},
	{Name: "sve", CPUFlag: "-march=armv8.2-a+sve", VectorBits: []int{128, 512, 2048}},
	{Name: "sve2", CPUFlag: "-march=armv8.5-a+sve2", VectorBits: []int{128, 512, 2048}},
	{Name: "neoverse-v1", CPUFlag: "-mcpu=neoverse-v1", VectorBits: []int{256}},
	{Name: "neoverse-v2", CPUFlag: "-mcpu=neoverse-v2", VectorBits: []int{128}},
}

// TargetNames returns the names of all targets, for a help text.
func TargetNames() string {
	var names []string
	for _, t := range Targets {
		names = append(names, t.Name)
	}
	return strings.Join(names, ", ")
}

// TargetNamed looks a target up.
func TargetNamed(name string) (Target, error) {
	i := slices.IndexFunc(Targets, func(t Target) bool { return t.Name == name })
	if i < 0 {
		return Target{}, fmt.Errorf("unknown target %q; there are %s", name, TargetNames())
	}
	return Targets[i], nil
}

// Native reports whether this machine itself runs the target's programs.
func (t Target) Native() bool { return t.hostRuns }

// Emulated reports whether the target is AArch64.
func (t Target) Emulated() bool { return t.VectorBits != nil }

// CPU returns the name that rustc and llvm-mca know the target by.
func (t Target) CPU() string {
	_, name, _ := strings.Cut(t.CPUFlag, "=")
	return name
}

// ArchFlags returns clang's flags for the architecture alone, at its baseline.
func (t Target) ArchFlags() []string {
	if t.Emulated() {
		return []string{"--target=aarch64-linux-gnu"}
	}
	return nil
}

// Flags returns clang's flags for the target.
func (t Target) Flags() []string { return append(t.ArchFlags(), t.CPUFlag) }

// Link returns the command that links a static program, which qemu can run with no system root.
func (t Target) Link(args ...string) Command {
	return Cmd(Latest.Tool("clang")).With(t.ArchFlags()...).With("-static", "-fuse-ld=lld").With(args...).With("-lm")
}

// Runs returns the commands that run a program: one for each vector length under qemu, and none
// if the target is an x86 level that this machine lacks.
func (t Target) Runs(program ...string) []Command {
	if t.hostRuns {
		return []Command{Cmd(program...)}
	}
	var runs []Command
	for _, bits := range t.VectorBits {
		runs = append(runs, Cmd("qemu-aarch64", "-cpu", fmt.Sprintf("max,sve-default-vector-length=%d", bits/8)).With(program...))
	}
	return runs
}

// Tools returns the programs that building for the target with an LLVM version needs, and running.
func (t Target) Tools(v LLVM) []string {
	tools := []string{v.Tool("clang"), v.Tool("llc"), Latest.Tool("clang"), Latest.Tool("ld.lld")}
	if t.Emulated() {
		tools = append(tools, "qemu-aarch64", "aarch64-linux-gnu-gcc")
	}
	return tools
}
