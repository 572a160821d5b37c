// Package lit runs the RUN lines of IR files, in the manner of LLVM's lit:
//
//	; RUN: llopt -passes=expect %s | FileCheck %s
//
// Each line goes to bash with pipefail, and a backslash at its end continues it on the next.
// %s is the file, %S its directory, %t a path of the file's own for temporary output, and %% a
// percent sign. LLVM's tools have version 22 unless the line names another, as in llvm-as-14.
// A line with %clang23 runs only where that compiler is installed.
package lit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"llopt/test/toolchain"
)

var (
	runLine   = regexp.MustCompile(`(?m)^\s*(?:;+|//)\s*RUN:(.*)$`)
	checkLine = regexp.MustCompile(`(?m)^\s*;+\s*CHECK`)
	// A program's name, where a command may begin.
	commandWord = regexp.MustCompile(`(?:^|\||&&|;)\s*(?:not\s+)?([\w+-]+)`)
	llvmTool    = regexp.MustCompile(`^(FileCheck|split-file|count|clang|clang\+\+|llc|lli|opt|llvm-[a-z]+)$`)
)

var newestClang = toolchain.LLVM(23).Tool("clang")

// RunLines returns the commands of a test file. A file with none is only an input for other tests.
func RunLines(text string) ([]string, error) {
	var lines []string
	pending := ""
	for _, match := range runLine.FindAllStringSubmatch(text, -1) {
		line, continued := strings.CutSuffix(pending+strings.TrimSpace(match[1]), `\`)
		if pending = ""; continued {
			pending = line + " "
		} else {
			lines = append(lines, line)
		}
	}
	if pending != "" {
		return nil, errors.New("the last RUN line ends in a backslash")
	}
	if len(lines) == 0 && checkLine.MatchString(text) {
		return nil, errors.New("CHECK lines, but no RUN line")
	}
	return lines, nil
}

// A Runner runs test files.
type Runner struct {
	Llopt string // the binary under test
	Dir   string // an empty directory for one file's output
}

// Run runs a file's commands, and returns the programs that it had to do without.
//
// A line that needs a missing program still runs as far as the stage before that program, and
// then llopt gets -verify-each: the passes are exercised, and their output is known to be sound.
func (r Runner) Run(ctx context.Context, path string, lines []string) (missing []string, err error) {
	lostOutput := false // a command that did not run was to write %t
	for _, line := range lines {
		if lostOutput && strings.Contains(line, "%t") {
			continue
		}
		head, absent := getRunnablePart(line)
		if _, err := exec.LookPath(newestClang); err != nil && strings.Contains(line, "%clang23") {
			continue // Only conda-forge has it, which users need not have.
		}
		if absent != "" {
			lostOutput = lostOutput || strings.Contains(line[len(head):], "%t")
			if !slices.Contains(missing, absent) {
				missing = append(missing, absent)
			}
		}
		if err := r.runLine(ctx, path, head, absent != ""); err != nil {
			return missing, err
		}
	}
	return missing, nil
}

// getRunnablePart cuts a line before its first command that is not installed, and names that command.
func getRunnablePart(line string) (head, absent string) {
	for _, at := range commandWord.FindAllStringSubmatchIndex(line, -1) {
		name := line[at[2]:at[3]]
		program := addDefaultVersion(name)
		if name == "llopt" && isWrapper(line[at[3]:]) {
			program = addDefaultVersion("clang")
		} else if !isInstalledByUs(program) {
			continue
		}
		if _, err := exec.LookPath(program); err != nil {
			return line[:at[0]], program
		}
	}
	return line, ""
}

func (r Runner) runLine(ctx context.Context, path, line string, verify bool) error {
	// Shell functions stand for the programs, so that a word is replaced only where it is a command.
	// As in LLVM, `not` expects a failure, but accepts neither a crash nor a missing program.
	llopt := []string{r.Llopt}
	if verify {
		llopt = append(llopt, "-verify-each")
	}
	var script strings.Builder
	fmt.Fprintf(&script, "not() { \"$@\"; (($? > 0 && $? < 126)); }\nllopt() { %s \"$@\"; }\n", shellquote.Join(llopt...))
	for _, match := range commandWord.FindAllStringSubmatch(line, -1) {
		if name := match[1]; llvmTool.MatchString(name) {
			fmt.Fprintf(&script, "%s() { %s \"$@\"; }\n", name, addDefaultVersion(name))
		}
	}
	line = strings.NewReplacer(
		"%%", "%",
		"%s", shellquote.Join(path),
		"%clang23", shellquote.Join(newestClang),
		"%S", shellquote.Join(filepath.Dir(path)),
		"%t", shellquote.Join(filepath.Join(r.Dir, "t")),
	).Replace(line)
	searchPath := "PATH=" + filepath.Dir(r.Llopt) + string(os.PathListSeparator) + os.Getenv("PATH")
	stdout, stderr, err := toolchain.Cmd("bash", "-o", "pipefail", "-c", script.String()+line).
		In(r.Dir).Setenv(toolchain.Strict, searchPath, "LLOPT_CLANG="+toolchain.Latest.Tool("clang"), "LLOPT_FLAGS=").Run(ctx)
	if failure, ok := errors.AsType[*toolchain.Error](err); ok {
		return fmt.Errorf("RUN: %s\n%w\n%s%s", line, failure.Cause, stderr, stdout)
	}
	return err
}

// addDefaultVersion adds the default version to the bare name of an LLVM tool.
func addDefaultVersion(name string) string {
	if llvmTool.MatchString(name) {
		return toolchain.Latest.Tool(name)
	}
	return name
}

// isInstalledByUs tells the programs that scripts/test installs from words such as grep, or a typo.
func isInstalledByUs(program string) bool {
	name, _, _ := strings.CutLast(program, "-")
	return llvmTool.MatchString(name) || slices.Contains([]string{"rustc", "qemu-aarch64", "qemu-x86_64", "gdb", "valgrind", "ccache"}, program)
}

// isWrapper reports whether llopt's arguments make it run clang.
func isWrapper(args string) bool {
	words := strings.Fields(args)
	return len(words) > 0 && (words[0] == "cc" || words[0] == "c++")
}
