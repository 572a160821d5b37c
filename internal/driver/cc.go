package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// A build is one run of llopt cc. Its output is buffered until the end, so that
// clang can take over after a failure and nothing is printed twice.
type build struct {
	*Config
	argv           []string
	directory      string // for IR dumps, and for the objects that clang's driver links
	version        int    // clang's
	stdin          []byte // a source read from standard input, or nil
	stdout, stderr bytes.Buffer
}

// errNothingToDo means that no job of a command has an extension point for llopt.
var errNothingToDo = errors.New("nothing to optimize")

// A setupError is a mistake in the build's configuration, which running clang alone would hide.
type setupError struct{ error }

// CC does what the clang command line argv does, with llopt's passes inside
// each optimizing compilation.
//
// If one of llopt's own steps fails, clang runs the whole command, so messages
// and exit codes are always clang's.
func CC(config *Config, argv []string) error {
	if isUnderCcache() {
		if handled, err := serveCcache(config, argv); handled {
			return err
		}
	}
	b := &build{Config: config, argv: argv}
	err := runInTempDirectory(func(ctx context.Context, directory string) error {
		b.directory = directory
		if handled, err := b.runDirectly(ctx); handled {
			return err
		}
		return b.runJobs(ctx)
	})
	_, isSetupError := errors.AsType[setupError](err)
	_, hasExited := errors.AsType[ExitError](err)
	switch {
	case errors.Is(err, errNothingToDo):
		_, _ = b.stderr.WriteTo(os.Stderr)
		return execProgram(argv)
	case err == nil || hasExited || isSetupError:
		_, _ = b.stderr.WriteTo(os.Stderr)
		_, writeErr := b.stdout.WriteTo(os.Stdout)
		return errors.Join(err, writeErr)
	}
	return b.fallBack(err)
}

// getDriverCommand returns the user's command with more flags. They come first,
// so that the user's flags win, and ahead of any "--".
func (b *build) getDriverCommand(flags ...string) []string {
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == "" {
		flags = append(flags, "-fcolor-diagnostics") // as clang would, if it could see the terminal
	}
	return slices.Concat(b.argv[:1], flags, b.argv[1:])
}

// listJobs asks clang's driver for the jobs of the command with more flags.
func (b *build) listJobs(ctx context.Context, flags ...string) (listing, error) {
	argv := b.getDriverCommand(append([]string{"-###"}, flags...)...)
	cmd := newCommand(ctx, argv...)
	cmd.Env = append(os.Environ(), "TMPDIR="+b.directory)
	var text bytes.Buffer
	cmd.Stderr = &text
	if err := cmd.Run(); err != nil {
		return listing{}, errNothingToDo
	}
	l := parseListing(text.String())
	added := " " + strings.Join(argv[1:1+len(argv)-len(b.argv)], " ")
	for _, j := range l.jobs {
		for i, word := range j[:len(j)-1] {
			if slices.Contains(recordingFlags, word) { // The object is to record the user's command.
				j[i+1] = strings.Replace(j[i+1], added, "", 1)
			}
		}
	}
	return l, nil
}

// runJobs runs the jobs of any command in order. It interprets no flag itself: clang -### lists them.
func (b *build) runJobs(ctx context.Context) error {
	if slices.Contains(b.argv, "-###") {
		return errNothingToDo
	}
	l, err := b.listJobs(ctx)
	if err != nil {
		return err
	}
	var isClang bool
	if b.version, isClang = parseClangVersion(l.text); !isClang && strings.Contains(l.text, " version ") {
		return setupError{fmt.Errorf("%s is not clang; choose clang as the build's compiler", b.argv[0])}
	}
	isOptimized := func(j job) bool { return j.generatesCode() && j.getSkipReason() == "" }
	if l.failed || !slices.ContainsFunc(l.jobs, isOptimized) {
		for _, j := range l.jobs {
			if err := b.reportSkippedJob(j); err != nil {
				return err
			}
		}
		return errNothingToDo
	}
	if err := b.replayDriver(ctx, l); err != nil {
		return err
	}
	for _, j := range l.jobs {
		if isOptimized(j) {
			err = b.compile(ctx, j, b.observe(ctx, b.withRemarkFlags(j), b.stdin))
		} else if err = b.reportSkippedJob(j); err == nil {
			err = b.runUnchanged(ctx, j)
		}
		if exit, ok := errors.AsType[sourceError](err); ok && len(l.jobs) == 1 && exit.Code == 1 {
			return b.failJob(j) // clang would only print the same messages again
		} else if err != nil {
			return err
		}
	}
	return nil
}

// replayDriver does what clang's driver does besides running jobs.
func (b *build) replayDriver(ctx context.Context, l listing) (err error) {
	if slices.Contains(b.argv, "-v") {
		l.messages = l.text // Build systems read the link line from it.
	}
	b.stderr.WriteString(l.messages)
	if job(b.argv).findFlag("-MJ", "-gen-cdb-fragment-path") != "" {
		// The driver itself writes compilation databases, but not under -###.
		_, err = capture(ctx, b.getDriverCommand("-fdriver-only"), nil)
	}
	if err == nil && slices.ContainsFunc(l.jobs, func(j job) bool { return j.input() == "-" }) {
		b.stdin, err = await(ctx, func() ([]byte, error) { return io.ReadAll(os.Stdin) })
	}
	return err
}

func (b *build) runUnchanged(ctx context.Context, j job) error {
	result := runFilter(ctx, j, b.stdin)
	b.stdout.Write(result.stdout)
	b.stderr.Write(result.stderr)
	return result.getError(j[0])
}

// fallBack hands a command that failed under llopt to clang. If clang
// succeeds, the fault was llopt's, and the user gets clang's code and a warning.
func (b *build) fallBack(cause error) error {
	err := withSignals(func(ctx context.Context) error {
		cmd := newCommand(ctx, b.argv...)
		if b.stdin != nil {
			cmd.Stdin = bytes.NewReader(b.stdin)
		}
		return toExitError(runAttached(cmd))
	})
	switch {
	case err != nil:
		return err
	case b.Strict:
		return cause
	}
	_, _ = fmt.Fprintf(os.Stderr, "llopt: warning: "+fallbackWarning+"\n", cause)
	return nil
}
