package driver

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"llopt/internal/remark"
)

// Rustc runs one of cargo's rustc commands. It has rustc stop at bitcode, and
// turns that into machine code through llopt and clang: before the linker runs
// (see [Link]), or in the finished library. So each crate is optimized once,
// and what cargo keeps is what rustc would have left, with other code inside.
func Rustc(config *Config, argv []string) error {
	if slices.Contains(argv, "-vV") {
		return describeRustc(config, argv)
	}
	args := parseRustcArgs(argv[1:])
	if !args.generatesCode() || args.isDebugBuild() && !isUserCrate(args) {
		return execProgram(argv)
	}
	name := args.getLast("--crate-name")
	output := filepath.Join(args.getLast("--out-dir"), name+args.getLast("extra-filename"))
	var triple string
	if !args.isDebugBuild() { // The triple may take a run of rustc, and does not matter then.
		var err error
		if triple, err = getTargetTriple(argv[0], args); err != nil {
			return err
		}
	}
	if reason := args.getSkipReason(triple); reason != "" {
		if err := config.Report(output, []remark.Remark{newSkipRemark(name, reason)}, os.Stderr); err != nil {
			return err
		}
		return execProgram(argv)
	}
	c := &crate{Name: name, Linker: cmp.Or(args.getLast("linker"), "cc"), EmbedsBitcode: args.embedsBitcode()}
	c.chooseBackEnd(triple, args)
	err := runInTempDirectory(func(ctx context.Context, dir string) error {
		return c.build(ctx, config, slices.Concat(argv, listBitcodeOptions(config, args)), args.archives(), dir)
	})
	if err != nil {
		return err
	}
	return config.Report(output, c.Remarks, os.Stderr)
}

// isUserCrate reports whether a crate is the code of a package that the cargo command selects. Cargo compiles build scripts,
// macros and their dependencies at opt-level 0 in every profile, so only such a crate shows that the build is a debug build.
func isUserCrate(args rustcArgs) bool {
	return os.Getenv("CARGO_PRIMARY_PACKAGE") != "" && !strings.HasPrefix(args.getLast("--crate-name"), "build_script_") &&
		!slices.Contains(args.list("--crate-type"), "proc-macro")
}

var rustcHost = regexp.MustCompile(`(?m)^host: (\S+)`)

func getTargetTriple(rustc string, args rustcArgs) (string, error) {
	if args.has("--target") {
		return args.getLast("--target"), nil
	}
	about, err := capture(context.Background(), []string{rustc, "-vV"}, nil)
	if m := rustcHost.FindSubmatch(about); m != nil {
		return string(m[1]), nil
	}
	return "", cmp.Or(err, errors.New(rustc+" -vV names no host"))
}

// listBitcodeOptions make rustc write bitcode with scalar loops in place of objects.
func listBitcodeOptions(config *Config, args rustcArgs) []string {
	// With bitcode output rustc does not inline between codegen units, so there must be only one.
	options := []string{"-Clinker-plugin-lto", "-Ccodegen-units=1"}
	if args.on("lto") {
		// Likewise it leaves thin LTO to the linker, but does fat LTO itself.
		options = append(options, "-Clto=fat", "-Cno-vectorize-loops", "-Cno-vectorize-slp", "-Cllvm-args=-unroll-runtime=false")
	}
	if config.NeedsRemarks && slices.Contains([]string{"", "0", "none"}, args.getLast("debuginfo")) {
		options = append(options, "-Cdebuginfo=line-tables-only")
	}
	return options
}

// build runs rustc, with llopt as its linker, and then converts its libraries.
func (c *crate) build(ctx context.Context, config *Config, argv, archives []string, dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	linker := filepath.Join(dir, linkerName)
	if err := errors.Join(os.Symlink(self, linker), c.save(dir)); err != nil {
		return err
	}
	if err := runAttached(newCommand(ctx, append(argv, "-Clinker-flavor=gcc", "-Clinker="+linker)...)); err != nil {
		return toExitError(err)
	}
	if err := c.load(dir); err != nil {
		return err
	}
	for _, path := range archives {
		if err := c.convertArchive(ctx, config, path, dir); err != nil {
			return err
		}
	}
	return nil
}
