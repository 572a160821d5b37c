package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"llopt/test/toolchain"
)

// A variant is one way to build a program.
type variant string

const (
	clangVariant variant = "clang" // or plain cargo
	gccVariant   variant = "gcc"
	lloptVariant variant = "llopt"
	simdVariant  variant = "simd" // clang, with the program's hand-written SIMD
)

var (
	compiledVariants = []variant{clangVariant, gccVariant, lloptVariant}
	allVariants      = []variant{clangVariant, gccVariant, lloptVariant, simdVariant}
)

// A compiler holds the commands of one variant.
type compiler struct {
	cc, cxx []string
	cargo   []string // nil for gcc
	// A build is configured again when version changes, and compiled again when revision does.
	version, revision string
	// rustcVersion adds to version for a recipe that uses cargo.
	rustcVersion string
}

func findCompilers(ctx context.Context, lloptPath, gccPath string) (map[variant]compiler, error) {
	clang := compiler{cc: []string{toolchain.Latest.Tool("clang")}, cxx: []string{toolchain.Latest.Tool("clang++")}, cargo: []string{"cargo"}}
	var err error
	if clang.version, err = toolchain.Version(clang.cc[0]); err != nil {
		return nil, err
	}
	if clang.rustcVersion, err = toolchain.Version("rustc"); err != nil {
		return nil, err
	}
	gcc, err := findGCC(ctx, gccPath)
	if err != nil {
		return nil, err
	}
	if lloptPath, err = toolchain.ChooseLlopt(ctx, lloptPath); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(lloptPath)
	if err != nil {
		return nil, err
	}
	llopt := compiler{
		cc: []string{lloptPath, "cc"}, cxx: []string{lloptPath, "c++"}, cargo: []string{lloptPath, "cargo"},
		version: clang.version, rustcVersion: clang.rustcVersion, revision: fmt.Sprintf("%x %s", sha256.Sum256(binary), os.Getenv("LLOPT_FLAGS")),
	}
	return map[variant]compiler{clangVariant: clang, gccVariant: gcc, lloptVariant: llopt, simdVariant: clang}, nil
}

// convertToRustFlags keeps only the processor of cflags. Rust programs are released at opt-level 3, also by distributions.
func convertToRustFlags(cflags string) (rustFlags string) {
	for flag := range strings.FieldsSeq(cflags) {
		if cpu, ok := strings.CutPrefix(flag, "-march="); ok {
			rustFlags = "-Ctarget-cpu=" + cpu
		}
	}
	return rustFlags
}

// findGCC adds the flags with which any gcc builds against the system's libraries, as Debian's does.
func findGCC(ctx context.Context, path string) (gcc compiler, err error) {
	if filepath.Base(path) != path { // the builds run in other directories
		if path, err = filepath.Abs(path); err != nil {
			return gcc, err
		}
	}
	directory, name := filepath.Split(path)
	prefix, suffix, ok := strings.CutLast(name, "gcc")
	if !ok {
		return gcc, fmt.Errorf(`cannot derive the name of g++ from %q, which does not contain "gcc"`, name)
	}
	if gcc.version, err = toolchain.Version(path); err != nil {
		return gcc, err
	}
	var answers [3]string
	for i, query := range []toolchain.Command{
		toolchain.Cmd(path, "-print-sysroot"), toolchain.Cmd(path, "-dumpversion"), toolchain.Cmd("dpkg-architecture", "-qDEB_HOST_MULTIARCH"),
	} {
		output, err := query.Output(ctx)
		if err != nil {
			return gcc, err
		}
		answers[i] = strings.TrimSpace(output)
	}
	sysroot, version, multiarch := answers[0], answers[1], answers[2]
	flags := []string{"-Wno-error"}
	if sysroot != "" {
		flags = append(flags, "--sysroot=/", "-B/usr/lib/"+multiarch, "-isystem", "/usr/include/"+multiarch, "-fPIE", "-pie")
	}
	// gcc 14 turned several warnings about old C into errors. Earlier versions warn about this flag in C.
	majorText, _, _ := strings.Cut(version, ".")
	if major, _ := strconv.Atoi(majorText); major >= 14 {
		flags = append(flags, "-fpermissive")
	}
	gcc.cc, gcc.cxx = append([]string{path}, flags...), append([]string{directory + prefix + "g++" + suffix}, flags...)
	return gcc, nil
}
