// Command llopt optimizes textual LLVM IR. See docs/command-line.md.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"llopt/internal/llfile"
)

// The exit codes.
const (
	exitOK = iota
	exitBadInput
	exitBadUsage
)

func main() {
	if code, ok := runWrapper(os.Args); ok {
		os.Exit(code)
	}
	if len(os.Args) > 1 && os.Args[1] == "profile" { // before SIGPIPE is ignored, which the program would inherit
		os.Exit(runProfile(os.Args[2:]))
	}
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error like any other
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// run is the whole command, and returns its exit code.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) > 0 && args[0] == "generate" {
		return reportError(generate(args[1:], stdout), stderr)
	}
	opts, err := parseFlags(args, stdout)
	if err == nil && opts != nil {
		err = opts.optimizeFile(stdin, stdout, stderr)
	}
	return reportError(err, stderr)
}

// reportError prints err, if any, and returns the exit code for its kind.
func reportError(err error, stderr io.Writer) int {
	if err == nil {
		return exitOK
	}
	if _, located := errors.AsType[*llfile.Error](err); located {
		fmt.Fprintln(stderr, err)
		return exitBadInput
	}
	fmt.Fprintln(stderr, "llopt: error:", err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintln(stderr, "Run 'llopt -help' for the flags.")
		return exitBadUsage
	}
	return exitBadInput
}
