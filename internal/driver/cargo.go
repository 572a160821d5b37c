package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// cargoVariable holds the clang of a run of llopt cargo, for the copies of
// llopt that cargo starts.
const cargoVariable = "LLOPT_CARGO_CLANG"

// directoryVariable holds the directory in which the user has started llopt cargo.
const directoryVariable = "LLOPT_CARGO_DIRECTORY"

// ResolveFlagPath returns a path from llopt's flags as the user means it. Cargo runs rustc in the directory of each dependency.
func ResolveFlagPath(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(os.Getenv(directoryVariable), path)
}

// cargoVersionVariable holds the major version of that clang, which saves each crate a process.
const cargoVersionVariable = "LLOPT_CARGO_CLANG_VERSION"

// Cargo becomes cargo, with llopt as its wrapper around rustc.
func Cargo(args []string) error {
	clang, err := findClang(findNewestClangName, getPlainClangName) // It must read rustc's bitcode, so newer is safer.
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	directory, err := os.Getwd()
	if err != nil {
		return err
	}
	_, version, err := askVersion(context.Background(), clang)
	if err != nil {
		return err
	}
	for name, value := range map[string]string{
		directoryVariable:        directory,
		"RUSTC_WRAPPER":          self,
		cargoVariable:            clang,
		cargoVersionVariable:     strconv.Itoa(version),
		"CARGO_CACHE_RUSTC_INFO": "0", // The answer of describeRustc changes with LLOPT_FLAGS.
	} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return execProgram(append([]string{"cargo"}, args...))
}

// IsRustc reports whether an argument is the compiler that cargo hands to its wrapper.
func IsRustc(arg string) bool {
	if os.Getenv(cargoVariable) == "" {
		return false
	}
	_, err := exec.LookPath(arg)
	return err == nil
}

var rustcLLVM = regexp.MustCompile(`(?m)^LLVM version: (\d+)`)

// describeRustc answers rustc -vV, with one more line that identifies this
// llopt, its flags and its clang. Cargo hashes the answer into each artifact's
// name, so it rebuilds when they change and never reuses a plain build's code.
func describeRustc(config *Config, argv []string) error {
	ctx, clang := context.Background(), os.Getenv(cargoVariable)
	about, err := capture(ctx, argv, nil)
	if err != nil {
		return err
	}
	banner, version, err := askVersion(ctx, clang)
	if err != nil {
		return err
	}
	if m := rustcLLVM.FindSubmatch(about); m != nil {
		if needed, _ := strconv.Atoi(string(m[1])); version < needed {
			return fmt.Errorf("rustc has LLVM %d, whose code %s cannot read; install clang-%[1]d, or name one in %[3]s", needed, clang, clangVariable)
		}
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	_, err = fmt.Printf("%sllopt: %x\n", about, sha256.Sum256(fmt.Append(program, banner, config.EnvironmentFlags)))
	return err
}

// askVersion runs clang --version.
func askVersion(ctx context.Context, clang string) (banner string, version int, err error) {
	out, err := capture(ctx, []string{clang, "--version"}, nil)
	version, _ = parseClangVersion(string(out))
	return string(out), version, err
}
