package lit_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"llopt/test/lit"
	"llopt/test/testenv"
)

// TestFiles runs every IR file under testdata that has RUN lines. To pick some:
//
//	go test ./test/lit -run TestFiles/expect
func TestFiles(t *testing.T) {
	llopt := testenv.Llopt(t)
	top := filepath.Join(testenv.Root(t), "testdata")
	err := fs.WalkDir(os.DirFS(top), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".ll" && filepath.Ext(name) != ".c" {
			return err
		}
		path := filepath.Join(top, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		lines, err := lit.RunLines(string(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if len(lines) > 0 {
			t.Run(name, func(t *testing.T) { runFile(t, llopt, path, lines) })
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func runFile(t *testing.T, llopt, path string, lines []string) {
	t.Helper()
	t.Parallel()
	missing, err := lit.Runner{Llopt: llopt, Dir: t.TempDir()}.Run(t.Context(), path, lines)
	if err != nil {
		t.Fatal(err)
	}
	if len(missing) > 0 {
		testenv.Skip(t, "llopt ran with -verify-each, but what needs "+strings.Join(missing, " and ")+" did not")
	}
}
