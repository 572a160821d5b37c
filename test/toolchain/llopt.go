// Package toolchain runs the programs that llopt's tests, benchmarks and fuzzer
// stand on: llopt itself, LLVM's tools, and qemu.
package toolchain

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Strict is the environment entry that turns llopt's warning about an internal failure into an error.
const Strict = "LLOPT_STRICT=1"

// Root returns the directory that holds llopt's go.mod.
var Root = sync.OnceValues(func() (string, error) {
	out, err := Cmd("go", "env", "GOMOD").Output(context.Background())
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(out)), nil
})

// BuildLlopt builds cmd/llopt and returns the binary's path.
//
// The binary is the one that `go run` keeps in Go's build cache, so callers in
// different processes share it and nobody has to delete it.
func BuildLlopt(ctx context.Context, buildFlags ...string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	build := Cmd(slices.Concat([]string{"go", "run", "-exec=echo"}, buildFlags, []string{"./cmd/llopt"})...).In(root)
	// The run that links the binary names a temporary copy; the next one names the cached file.
	if _, err := build.Output(ctx); err != nil {
		return "", err
	}
	out, err := build.Output(ctx)
	return strings.TrimSpace(out), err
}

// ChooseLlopt returns the absolute form of path, or builds llopt if path is empty.
func ChooseLlopt(ctx context.Context, path string) (string, error) {
	if path == "" {
		return BuildLlopt(ctx)
	}
	return filepath.Abs(path)
}
