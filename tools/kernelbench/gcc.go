package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"llopt/test/toolchain"
)

// The gcc to beat is the newest, which vectorizes early exits and is far ahead of Debian 12's.
const (
	gccPackage = "gxx_impl_linux-64=16.2.0"
	gccProgram = "bin/x86_64-conda-linux-gnu-gcc"
)

// findGCC returns $GCC, or else gcc 16 from conda-forge, which it installs on first use.
// Without micromamba to do that, it settles for the system's gcc and says so.
func findGCC(ctx context.Context) (string, error) {
	if gcc := os.Getenv("GCC"); gcc != "" {
		return gcc, nil
	}
	cache, err := toolchain.CacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "gcc16")
	gcc := filepath.Join(prefix, gccProgram)
	if _, err := exec.LookPath(gcc); err == nil {
		return gcc, nil
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		fmt.Fprintln(os.Stderr, "bench: timing the system's gcc; to compare with gcc 16, set $GCC or install micromamba")
		return "gcc", nil
	}
	fmt.Fprintln(os.Stderr, "bench: installing gcc 16 from conda-forge into", prefix)
	return gcc, toolchain.RunAll(ctx, toolchain.Cmd("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", gccPackage))
}
