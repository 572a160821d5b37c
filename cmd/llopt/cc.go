package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"llopt/internal/driver"
)

// flagsVariable holds llopt's own flags in a build, where the arguments are the compiler's.
const flagsVariable = "LLOPT_FLAGS"

// A wrapper is llopt standing in for another program, whose command line is argv.
type wrapper func(config *driver.Config, argv []string) error

// findWrapper returns the part that a command line asks llopt to play, if any.
func findWrapper(argv []string) (wrapper, []string) {
	switch {
	case driver.IsLinker(argv[0]):
		return driver.Link, argv
	case len(argv) < 2:
		return nil, nil
	case argv[1] == "cc":
		return newClangWrapper(), argv[2:]
	case argv[1] == "c++":
		return newClangWrapper("--driver-mode=g++"), argv[2:]
	case argv[1] == "cargo":
		return func(_ *driver.Config, args []string) error { return driver.Cargo(args) }, argv[2:]
	case driver.IsCompiler(argv[1]): // as a compiler launcher
		return driver.CC, argv[1:]
	case driver.IsRustc(argv[1]):
		return driver.Rustc, argv[1:]
	}
	return nil, nil
}

// newClangWrapper is the wrapper around the clang that llopt finds by itself.
func newClangWrapper(flags ...string) wrapper {
	return func(config *driver.Config, args []string) error {
		if len(args) > 0 && driver.IsCompiler(args[0]) { // "llopt cc" as a launcher
			return driver.CC(config, args)
		}
		clang, err := driver.FindClang()
		if err != nil {
			return err
		}
		return driver.CC(config, slices.Concat([]string{clang}, flags, args))
	}
}

// runWrapper runs a command line that is meant for clang, cargo, rustc or a linker.
func runWrapper(argv []string) (code int, ok bool) {
	wrap, argv := findWrapper(argv)
	if wrap == nil {
		return 0, false
	}
	argv, ownFlags := splitOwnFlags(argv)
	config, err := newDriverConfig(os.Getenv(flagsVariable), ownFlags)
	if source := flagsVariable; err != nil {
		if len(ownFlags) > 0 {
			source += " or " + ownFlagPrefix
		}
		return reportError(usageError{fmt.Errorf("%s: %w", source, err)}, os.Stderr), true
	}
	err = wrap(config, argv)
	if exit, ok := errors.AsType[driver.ExitError](err); ok {
		return exit.Code, true
	}
	return reportError(err, os.Stderr), true
}

// ownFlagPrefix passes one of llopt's flags on a compiler's command line, as -mllvm does for LLVM's.
const ownFlagPrefix = "-mllopt"

// splitOwnFlags takes each "-mllopt FLAG" and "-mllopt=FLAG" out of a command line.
func splitOwnFlags(argv []string) (rest, own []string) {
	for i := 0; i < len(argv); i++ {
		switch flag, isJoined := strings.CutPrefix(argv[i], ownFlagPrefix+"="); {
		case argv[i] == "--":
			return append(rest, argv[i:]...), own
		case isJoined:
			own = append(own, flag)
		case argv[i] == ownFlagPrefix && i+1 < len(argv):
			i++
			own = append(own, argv[i])
		default:
			rest = append(rest, argv[i])
		}
	}
	return rest, own
}

// newDriverConfig makes the driver's settings. environmentFlags are quoted as for a shell, and ownFlags override them.
func newDriverConfig(environmentFlags string, ownFlags []string) (*driver.Config, error) {
	args, err := shellquote.Split(environmentFlags)
	if err != nil {
		return nil, err
	}
	opts, err := parseFlags(append(args, ownFlags...), io.Discard)
	if err != nil {
		return nil, err
	}
	if opts != nil && opts.input != "-" {
		return nil, fmt.Errorf("%q is not a flag, which starts with an ASCII hyphen; a build takes no file", opts.input)
	}
	if opts == nil || opts.output != "-" || opts.override.Triple != "" {
		return nil, errors.New("a build takes no -o, -mtriple, -help or the like; the compiler's arguments give those")
	}
	opts.reporter.yaml = driver.ResolveFlagPath(opts.reporter.yaml)
	return &driver.Config{
		Optimize:         opts.optimizeInBuild,
		Report:           opts.reporter.reportInBuild,
		NeedsRemarks:     opts.reporter.needsRemarks(),
		Strict:           opts.strict,
		EnvironmentFlags: environmentFlags,
	}, nil
}

func (o *options) optimizeInBuild(request driver.Request) (driver.Result, error) {
	m, result, err := o.optimize(request, true)
	if err != nil {
		return driver.Result{}, err
	}
	fmt.Fprint(os.Stderr, result.Dump)
	if !m.IsChanged() {
		return driver.Result{Remarks: result.Remarks}, nil
	}
	out := bytes.NewBuffer(make([]byte, 0, len(request.IR)+len(request.IR)/8))
	_, err = m.WriteTo(out)
	return driver.Result{IR: out.Bytes(), Remarks: result.Remarks}, err
}
