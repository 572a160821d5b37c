package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// stopDelay is how long an interrupted child has to remove its own files.
const stopDelay = 2 * time.Second

// newCommand prepares a child process that is asked to stop when ctx ends.
func newCommand(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopDelay
	return cmd
}

// A processResult is how a program ended, and what it wrote.
type processResult struct {
	stdout, stderr []byte
	err            error
}

// getError returns nil, or an error that names the program and quotes its messages.
func (r processResult) getError(program string) error {
	if r.err == nil {
		return nil
	}
	if messages := bytes.TrimSpace(r.stderr); len(messages) > 0 {
		return fmt.Errorf("%s: %s", program, messages)
	}
	return fmt.Errorf("%s: %v, and no message", program, r.err) //nolint:errorlint // its exit code is not the build's
}

// runFilter runs a program on input.
func runFilter(ctx context.Context, argv []string, input []byte) processResult {
	var stdout, stderr bytes.Buffer
	cmd := newCommand(ctx, argv...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	err := cmd.Run()
	return processResult{stdout.Bytes(), stderr.Bytes(), err}
}

// capture returns the standard output of a program whose messages matter only if it fails.
func capture(ctx context.Context, argv []string, input []byte) ([]byte, error) {
	result := runFilter(ctx, argv, input)
	return result.stdout, result.getError(argv[0])
}

// runAttached runs a program on llopt's own streams.
func runAttached(cmd *exec.Cmd) error {
	if cmd.Stdin == nil {
		cmd.Stdin = os.Stdin
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// execProgram replaces llopt with another program, and returns only if it cannot.
func execProgram(argv []string) error {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	return fmt.Errorf("%s: %w", path, syscall.Exec(path, argv, os.Environ()))
}

// runInTempDirectory runs work with a directory that is removed afterwards, also after a signal.
func runInTempDirectory(work func(ctx context.Context, directory string) error) error {
	return withSignals(func(ctx context.Context) error {
		directory, err := os.MkdirTemp("", "llopt-")
		if err != nil { // Clang needs no TMPDIR to compile one file.
			if directory, err = os.MkdirTemp("/tmp", "llopt-"); err != nil {
				return fmt.Errorf("neither TMPDIR nor /tmp is writable: %w", err)
			}
		}
		return errors.Join(work(ctx, directory), os.RemoveAll(directory))
	})
}

// withSignals runs work, which a signal cancels. The signal then ends the process:
// make and the shell tell an interrupt from a failure by the way a process dies.
func withSignals(work func(ctx context.Context) error) error {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	caught := make(chan os.Signal)
	go func() {
		s := <-signals
		cancel()
		caught <- s
	}()

	err := work(ctx)
	signal.Stop(signals)
	close(signals)
	if s, ok := (<-caught).(syscall.Signal); ok {
		_ = syscall.Kill(os.Getpid(), s)
		time.Sleep(stopDelay) // Delivery is asynchronous.
		return fmt.Errorf("interrupted: %v", s)
	}
	return err
}

// An ExitError ends llopt with the exit code of a program that has already
// printed its own messages.
type ExitError struct{ Code int }

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

// toExitError turns a child's exit code into an [ExitError].
func toExitError(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return ExitError{exit.ExitCode()}
	}
	return err
}

// await runs work that cannot be cancelled, and stops waiting when ctx ends.
func await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
