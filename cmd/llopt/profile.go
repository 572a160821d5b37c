package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"

	"llopt/internal/profile"
	"llopt/internal/remark"
)

const profileHelpTemplate = `llopt profile samples a program with perf, and ranks its loops and blocks by time, each with its remark.

Usage:
   llopt profile [flags] [--] program [arguments]      the report goes to standard error
   llopt profile [flags] -perf-input=FILE              the report goes to standard output

Example:
   make CC="llopt cc" CFLAGS="-O2 -g" LLOPT_FLAGS=-remarks-output=$PWD/remarks
   llopt profile -remarks-input=remarks -html=report.html -- ./app args

Flags:
{{range .VisibleFlags}}   {{.}}
{{end}}
The program keeps its input and output, and its exit status is llopt's.
`

// The exit codes of a shell.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
	exitSignalBase    = 128
)

func listProfileFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "remarks-input", Usage: "read the remarks that -remarks-output wrote to `PATH`"},
		&cli.StringFlag{Name: "html", Usage: "also write the report to `FILE`, as one page with the source"},
		&cli.IntFlag{Name: "top", Usage: "list the `N` hottest loops and blocks", Value: 20},
		&cli.IntFlag{Name: "frequency", Usage: "take `N` samples in each second of CPU time", Value: 3999},
		&cli.StringFlag{Name: "perf-output", Usage: "keep the recording in `FILE`"},
		&cli.StringFlag{Name: "perf-input", Usage: "read the recording in `FILE`, and run no program"},
		&cli.BoolFlag{Name: "help", Aliases: []string{"h"}, Usage: "print this help", DisableDefaultText: true},
	}
}

// A profileCommand is one run of llopt profile.
type profileCommand struct {
	argv                            []string // the program; empty with -perf-input
	remarksPath, htmlPath           string
	recordingInput, recordingOutput string
	rowCount, frequency             int

	programExitCode int
}

// runProfile is llopt profile, and returns its exit code.
func runProfile(args []string) int {
	command, err := parseProfileFlags(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "llopt: error: %v\nRun 'llopt profile -help' for the flags.\n", err)
		return exitBadUsage
	}
	if command == nil {
		return exitOK
	}
	ownExitCode := reportError(command.run(), os.Stderr)
	return cmp.Or(command.programExitCode, ownExitCode)
}

// parseProfileFlags returns no command if args is wrong or asks for help.
func parseProfileFlags(args []string) (command *profileCommand, err error) {
	app := newApp(listProfileFlags(), profileHelpTemplate, os.Stdout, func(c *cli.Context) error {
		switch {
		case c.Args().Present() == (c.String("perf-input") != ""):
			return errors.New("llopt profile takes either a program to run or -perf-input=FILE")
		case !c.Args().Present() && (c.IsSet("perf-output") || c.IsSet("frequency")):
			return errors.New("-perf-output and -frequency apply to a program to run, not to -perf-input")
		case c.Int("top") < 1 || c.Int("frequency") < 1:
			return errors.New("-top and -frequency must be 1 or more")
		}
		command = &profileCommand{
			argv: c.Args().Slice(), remarksPath: c.String("remarks-input"), htmlPath: c.String("html"), rowCount: c.Int("top"),
			recordingInput: c.String("perf-input"), recordingOutput: c.String("perf-output"), frequency: c.Int("frequency"),
		}
		return nil
	})
	err = app.Run(append([]string{app.Name}, args...))
	return command, err
}

func (c *profileCommand) run() error {
	tools, err := profile.FindTools()
	if err != nil {
		return err
	}
	if len(c.argv) == 0 {
		return c.writeReport(tools, c.recordingInput, c.recordingInput, os.Stdout)
	}
	if err := c.checkPaths(); err != nil {
		return err
	}
	directory, err := os.MkdirTemp("", "llopt-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	// perf would take "-" for its standard output.
	recordingPath, err := filepath.Abs(cmp.Or(c.recordingOutput, filepath.Join(directory, "perf.data")))
	if err != nil {
		return err
	}
	status, err := tools.Record(c.argv, c.frequency, recordingPath)
	var warnings []string
	if failure := c.setProgramStatus(status); failure != "" {
		warnings = append(warnings, c.argv[0]+" "+failure+", so the profile may cover only part of its work; check that the command succeeds without llopt profile")
		printWarnings(warnings)
	}
	if err != nil {
		return err
	}
	err = c.writeReport(tools, recordingPath, shellquote.Join(c.argv...), os.Stderr, warnings...)
	if errors.Is(err, profile.ErrNoSamples) { // The exit status stays the program's.
		printWarnings([]string{err.Error()})
		return nil
	}
	return err
}

// checkPaths finds the mistakes that would waste a run of the program.
func (c *profileCommand) checkPaths() error {
	if c.remarksPath != "" {
		if _, err := profile.ListRemarkFiles(c.remarksPath); err != nil {
			return err
		}
	}
	if _, err := os.Stat(filepath.Dir(c.htmlPath)); err != nil {
		return newFileError(c.htmlPath, "cannot write", err)
	}
	_, err := exec.LookPath(c.argv[0])
	if err == nil || errors.Is(err, exec.ErrDot) {
		return nil
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		c.programExitCode = exitNotFound
		return fmt.Errorf("cannot find the program %s; build it, and name it by its path, as in ./%s", c.argv[0], filepath.Base(c.argv[0]))
	}
	c.programExitCode = exitNotExecutable
	return fmt.Errorf("cannot run %s: %w", c.argv[0], errors.Unwrap(err))
}

// setProgramStatus records how the program ended, and describes that if it is a failure.
func (c *profileCommand) setProgramStatus(status syscall.WaitStatus) (failure string) {
	if status.Signaled() {
		c.programExitCode = exitSignalBase + int(status.Signal())
		return "was terminated by " + cmp.Or(unix.SignalName(status.Signal()), status.Signal().String())
	}
	if c.programExitCode = status.ExitStatus(); c.programExitCode != 0 {
		return fmt.Sprintf("exited with status %d", c.programExitCode)
	}
	return ""
}

// writeReport analyzes a recording. printedWarnings are those that only the page still lacks.
func (c *profileCommand) writeReport(tools profile.Tools, recordingPath, title string, out io.Writer, printedWarnings ...string) error {
	// No signal ends llopt from here on, so that it removes the temporary recording.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	report, err := tools.Analyze(ctx, recordingPath, c.remarksPath)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if err = report.WriteText(out, c.rowCount); errors.Is(err, syscall.EPIPE) {
		err = nil
	}
	printWarnings(report.Warnings)
	if err != nil || c.htmlPath == "" {
		return err
	}
	report.Title, report.Warnings = title, slices.Concat(printedWarnings, report.Warnings)
	var page bytes.Buffer
	if err := report.WriteHTML(&page, c.rowCount); err != nil {
		return err
	}
	return writeOutput(c.htmlPath, &page, os.Stdout)
}

func printWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "llopt: warning:", remark.Printable(warning))
	}
}
