// Package testenv gives tests the programs that they run.
//
// A test that needs a missing program is skipped, so that `go test ./...` works
// with Go alone. When $CI is set it fails instead, so that no test goes unrun there.
package testenv

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/kballard/go-shellquote"

	"llopt/test/toolchain"
)

// Tool returns the path of a program such as "clang-22", or ends the test by Skip.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Skip(t, name+" is not installed")
	}
	return path
}

// Skip ends a test that cannot run without something that scripts/test installs.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s, and CI allows no skips; scripts/test installs it", reason)
	}
	t.Skipf("%s; scripts/test installs it", reason)
}

// Root returns the repository's top directory.
func Root(t testing.TB) string {
	t.Helper()
	root, err := toolchain.Root()
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// Llopt returns the path of the llopt binary, which it builds once for each test binary.
func Llopt(t testing.TB) string {
	t.Helper()
	path, err := buildLlopt()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var buildLlopt = sync.OnceValues(func() (string, error) {
	root, err := toolchain.Root()
	if err != nil {
		return "", err
	}
	// `go test` reuses a result until a file that the test looked at changes. It does not
	// see what the compiler reads, so without this a change to a pass would rerun nothing.
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "bin"):
			return fs.SkipDir
		case filepath.Ext(path) == ".go":
			_, err = os.Stat(path)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return toolchain.BuildLlopt(context.Background())
})

// FaultyLlopt returns a program that is called as `llopt IN -o OUT -remarks-output=FILE`, and only
// edits its input with a sed script. It lets a test show that a checker notices a miscompile.
func FaultyLlopt(t testing.TB, edit string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "llopt")
	script := "#!/bin/sh\n: >\"${4#*=}\"\nsed " + shellquote.Join(edit) + " \"$1\" >\"$3\"\n"
	if err := os.WriteFile(path, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}
