package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// defaultTimeout ends a compiler or a test program that hangs.
const defaultTimeout = 10 * time.Minute

// A Command is a program to run, in a form that can also be shown to the user.
type Command struct {
	Args    []string
	Dir     string
	Env     []string // added to this process's environment
	Timeout time.Duration
}

// Cmd returns the command with the given words.
func Cmd(args ...string) Command { return Command{Args: args} }

// With returns c with more arguments.
func (c Command) With(args ...string) Command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

// In returns c with dir as its working directory.
func (c Command) In(dir string) Command {
	c.Dir = dir
	return c
}

// Setenv returns c with more NAME=value entries in its environment.
func (c Command) Setenv(entries ...string) Command {
	c.Env = slices.Concat(c.Env, entries)
	return c
}

// WithTimeout returns c with a time limit.
func (c Command) WithTimeout(limit time.Duration) Command {
	c.Timeout = limit
	return c
}

// String returns the command as a shell would take it.
func (c Command) String() string {
	return shellquote.Join(slices.Concat(c.Env, c.Args)...)
}

// Run runs the command and returns what it wrote, also when it fails. The error is an *Error.
func (c Command) Run(ctx context.Context) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, defaultTimeout))
	defer cancel()
	var out, errorOutput bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, &out, &errorOutput
	cmd.Env = append(os.Environ(), c.Env...)
	if err := cmd.Run(); err != nil {
		return out.String(), errorOutput.String(), &Error{Command: c, Cause: cmp.Or(ctx.Err(), err), Output: cmp.Or(errorOutput.String(), out.String())}
	}
	return out.String(), errorOutput.String(), nil
}

// Output runs the command and returns its standard output.
func (c Command) Output(ctx context.Context) (string, error) {
	out, _, err := c.Run(ctx)
	return out, err
}

// RunAll runs commands in order, and stops at the first that fails.
func RunAll(ctx context.Context, commands ...Command) error {
	for _, c := range commands {
		if _, err := c.Output(ctx); err != nil {
			return err
		}
	}
	return nil
}

// An Error tells how a command failed.
type Error struct {
	Command Command
	Cause   error
	Output  string // standard error, or standard output if that was empty
}

func (e *Error) Error() string {
	const maxOutputBytes = 2000
	output := strings.TrimSpace(e.Output)
	return fmt.Sprintf("%s\n$ %s\n%s", e.Summary(), e.Command, output[:min(len(output), maxOutputBytes)])
}

// Summary is one line: the program, how it ended, and the first thing it said.
func (e *Error) Summary() string {
	first, _, _ := strings.Cut(strings.TrimSpace(e.Output), "\n")
	return fmt.Sprintf("%s: %v: %s", filepath.Base(e.Command.Args[0]), e.Cause, first)
}

func (e *Error) Unwrap() error { return e.Cause }

// Summary returns the first line of an error's message.
func Summary(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// TimedOut reports whether a command was ended by its time limit.
func TimedOut(err error) bool { return errors.Is(err, context.DeadlineExceeded) }
