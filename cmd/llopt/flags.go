package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"llopt/internal/llfile"
	"llopt/internal/target"
	"llopt/pass"
)

// version is set by the linker in a release.
var version string

const helpTemplate = `llopt optimizes textual LLVM IR, between clang -emit-llvm or rustc and llc.

Usage:
   llopt [flags] [input.ll]      with no file, or -, it reads standard input
   llopt cc|c++ [clang's arguments]
   llopt cargo [cargo's arguments]
   llopt profile [flags] -- program [arguments]      see llopt profile -help
   llopt generate man|bash|zsh|fish

Examples:
   clang -O2 -S -emit-llvm sum.c && llopt sum.ll -o fast.ll && llc fast.ll
   llopt -passes=expect,vectorize in.ll
   llopt -remarks -remarks-output=r.yaml in.ll -o /dev/null
   llopt -mtriple=aarch64-linux-gnu -mattr=+sve in.ll
   make CC="llopt cc"

Flags take one dash or two, and may stand before or after the file:
{{range .VisibleFlags}}   {{.}}
{{end}}
The exit code is 0 for success, 1 for bad input and 2 for bad usage.
`

// options is a command line that has been checked.
type options struct {
	flags         *cli.Context // for the flags that passes bring
	input, output string       // "-" for the standard streams
	passes        []passRow
	passesNamed   bool // by -passes, and not by default
	printAfter    []string
	override      target.Override
	reporter      *reporter
	bisector      *pass.Bisector // nil without -bisect-limit
	strict        bool
}

func listAllFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "o", Usage: "write to `FILE`, which may be the input", Value: "-", DefaultText: "standard output"},
		&cli.StringFlag{Name: "passes", Usage: "run the passes in `LIST`, in order; an empty list copies the input", Value: formatPassNames()},
		newBoolFlag("list-passes", "describe the passes"),
		&cli.StringFlag{Name: "mtriple", Usage: "optimize for `TRIPLE`, and write it to the output"},
		&cli.StringFlag{Name: "mcpu", Usage: "likewise for `CPU`, or native"},
		&cli.StringSliceFlag{Name: "mattr", Usage: "likewise for `FEATURES`, such as +avx2,-fma"},
	}
	for _, row := range passTable {
		if row.flags != nil {
			flags = append(flags, row.flags()...)
		}
	}
	return slices.Concat(flags, reportFlags(), []cli.Flag{
		&cli.IntFlag{Name: "llvm-version", Usage: "write new text as LLVM `N` does", DefaultText: "the input's version"},
		newBoolFlag("verify", "check every function of the input, not only those that a pass reads"),
		newBoolFlag("verify-each", "check each changed function after every pass"),
		&cli.StringSliceFlag{Name: "print-after", Usage: "print changed functions to standard error after each pass in `LIST`"},
		&cli.IntFlag{Name: "bisect-limit", Usage: "apply only the first `N` transformations of loops, blocks and functions, and list all on standard error", DefaultText: "no limit"},
		newBoolFlag("time-passes", "print the time of each phase to standard error"),
		newBoolFlag("S", "accepted for opt's sake; the output is always text"),
		newBoolFlag("version", "print the version"),
		&cli.BoolFlag{Name: "help", Aliases: []string{"h"}, Usage: "print this help", DisableDefaultText: true},
	})
}

func newBoolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// parseFlags checks a command line, given without the program's name. If that only asks for help or
// the like, it answers on stdout and returns no options.
func parseFlags(args []string, stdout io.Writer) (opts *options, err error) {
	app := newApp(listAllFlags(), helpTemplate, stdout, func(c *cli.Context) (err error) {
		switch {
		case c.Bool("version"):
			fmt.Fprintf(stdout, "llopt %s, for LLVM %d to %d\n", getVersionName(), llfile.OldestVersion, llfile.NewestVersion)
		case c.Bool("list-passes"):
			listPasses(stdout)
		default:
			opts, err = newOptions(c)
		}
		return err
	})
	if args, err = moveFlagsFirst(args, app.Flags); err == nil {
		err = app.Run(append([]string{app.Name}, args...))
	}
	if err != nil {
		return nil, usageError{err}
	}
	return opts, nil
}

// newApp returns a parser of flags that prints help to stdout, and returns every error without printing it.
func newApp(flags []cli.Flag, help string, stdout io.Writer, action cli.ActionFunc) *cli.App {
	return &cli.App{
		Name:                  "llopt",
		Flags:                 flags,
		HideHelp:              true,
		CustomAppHelpTemplate: help,
		Writer:                stdout,
		OnUsageError:          func(_ *cli.Context, err error, _ bool) error { return err },
		ExitErrHandler:        func(*cli.Context, error) {},
		Action:                action,
	}
}

// moveFlagsFirst moves file names behind the flags, because cli stops at the first word that is no flag.
func moveFlagsFirst(args []string, known []cli.Flag) ([]string, error) {
	var flags, files []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			files = append(files, args[i+1:]...)
			break
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			files = append(files, arg)
			continue
		}
		flags = append(flags, arg)
		if !slices.ContainsFunc(known, func(f cli.Flag) bool {
			return slices.Contains(f.Names(), strings.TrimLeft(arg, "-")) && f.(cli.DocGenerationFlag).TakesValue()
		}) {
			continue
		}
		if i++; i == len(args) {
			return nil, fmt.Errorf("%s needs a value", arg)
		}
		flags = append(flags, args[i])
	}
	if slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(cli.HelpFlag.Names(), strings.TrimLeft(flag, "-")) }) {
		files = nil // cli would take one for a topic
	}
	return slices.Concat(flags, []string{"--"}, files), nil
}

func newOptions(c *cli.Context) (opts *options, err error) {
	opts = &options{
		flags: c, input: "-", output: c.String("o"), passesNamed: c.IsSet("passes"), printAfter: c.StringSlice("print-after"),
		override: target.Override{Triple: c.String("mtriple"), CPU: c.String("mcpu"), Attrs: strings.Join(c.StringSlice("mattr"), ",")},
		strict:   os.Getenv("LLOPT_STRICT") == "1",
	}
	switch files := c.Args().Slice(); {
	case len(files) > 1:
		return nil, fmt.Errorf("expected one input file, found %d: %q", len(files), files)
	case opts.output == "":
		return nil, errors.New("-o needs a file name")
	case c.IsSet("llvm-version") && c.Int("llvm-version") < llfile.OldestVersion:
		return nil, fmt.Errorf("-llvm-version must be %d or later", llfile.OldestVersion)
	case c.Int("bisect-limit") < 0:
		return nil, errors.New("-bisect-limit must not be negative")
	case len(files) == 1:
		opts.input = files[0]
	}
	if c.IsSet("bisect-limit") {
		opts.bisector = &pass.Bisector{Limit: c.Int("bisect-limit")}
	}
	if opts.passes, err = findPasses(strings.Split(c.String("passes"), ",")); err != nil {
		return nil, err
	}
	if _, err = findPasses(opts.printAfter); err != nil {
		return nil, fmt.Errorf("-print-after: %w", err)
	}
	if _, err = opts.newPipeline(newRequest("", nil)); err != nil { // the passes check their own flags
		return nil, err
	}
	opts.reporter, err = newReporter(c)
	return opts, err
}

func getVersionName() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
