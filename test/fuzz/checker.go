package fuzz

import (
	"slices"
	"strconv"
	"strings"

	"llopt/test/toolchain"
)

// A Checker is a way to run the program that finds more than wrong results and page faults.
type Checker struct {
	Name    string
	targets []string // those that it works on; nil for all
	// sanitizer is the flag for every file and for the link. It needs llopt cc, which vectorizes before it instruments.
	sanitizer   string
	workaround  string // another such flag
	launcher    []string
	environment []string
	options     []string // for loopgen's harness
	cflags      []string // in place of the setting's
}

var x86Levels = []string{"x86-64", "x86-64-v2", "x86-64-v3"}

// Checkers lists them all.
var Checkers = []Checker{
	{Name: "plain"},
	// From -O1 on, LLVM itself runs float operations that the source skips.
	{Name: "traps", targets: append(x86Levels, "x86-64-v4", "native"), options: []string{"traps"}, cflags: []string{"-O0"}},
	{
		Name: "tagging", targets: []string{"neon", "dotprod", "sve", "sve2"}, environment: []string{"GLIBC_TUNABLES=glibc.mem.tagging=3"}, options: []string{"heap"},
		workaround: "-fno-builtin-memset", // qemu 7 faults on the DC ZVA of glibc's memset where memory is tagged
	},
	{Name: "asan", targets: append(x86Levels, "native"), sanitizer: "-fsanitize=address", launcher: []string{"setarch", "-R"}, options: []string{"heap", "brief"}},
	{Name: "msan", targets: x86Levels, sanitizer: "-fsanitize=memory", launcher: []string{"setarch", "-R"}, options: []string{"heap", "brief"}},
	{Name: "valgrind", targets: x86Levels, launcher: []string{"valgrind", "-q", "--error-limit=no", "--sigill-diagnostics=no"}, options: []string{"heap", "brief"}},
}

func (c Checker) supports(target toolchain.Target) bool {
	return c.targets == nil || slices.Contains(c.targets, target.Name)
}

func (c Checker) getFlags() []string {
	return strings.Fields(c.sanitizer + " " + c.workaround)
}

// link returns the command that links a program. The tools that a launcher starts replace malloc, so it must be dynamic.
func (c Checker) link(target toolchain.Target, args ...string) toolchain.Command {
	if c.launcher == nil {
		return target.Link(args...)
	}
	return toolchain.Cmd(toolchain.Latest.Tool("clang"), "-fuse-ld=lld", "-Wl,--strip-debug").With(c.getFlags()...).With(args...).With("-lm")
}

// getRunCommand returns one command for all of the target's vector lengths, between which the harness switches.
func (c Checker) getRunCommand(target toolchain.Target, program string) toolchain.Command {
	run := target.Runs(slices.Concat(c.launcher, []string{program}, c.options)...)[0].Setenv(c.environment...)
	if target.Emulated() {
		run = run.With("brief")
	}
	for _, bits := range target.VectorBits {
		run = run.With(strconv.Itoa(bits))
	}
	return run
}
