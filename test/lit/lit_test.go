package lit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/test/lit"
	"llopt/test/testenv"
)

func TestRunLines(t *testing.T) {
	got, err := lit.RunLines("; RUN: a \\\n; RUN: | b\ndefine void @f()\n;; RUN: c\n")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"a  | b", "c"}, got); diff != "" {
		t.Error(diff)
	}
	for _, text := range []string{"; RUN: a \\\n", "; CHECK: never checked\n"} {
		if _, err := lit.RunLines(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// newEchoRunner has echo in the place of llopt, so that a test can see the arguments.
func newEchoRunner(t *testing.T) lit.Runner {
	t.Helper()
	echo, err := exec.LookPath("echo")
	if err != nil {
		t.Fatal(err)
	}
	return lit.Runner{Llopt: echo, Dir: t.TempDir()}
}

func TestVerdicts(t *testing.T) {
	testenv.Tool(t, "FileCheck-22")
	path := filepath.Join(t.TempDir(), "a file.ll")
	if err := os.WriteFile(path, []byte("; CHECK: matches\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for line, passes := range map[string]bool{
		"llopt matches | FileCheck %s":         true,
		"llopt other | FileCheck %s":           false,
		"llopt other | not FileCheck %s":       true,
		"llopt x > %t && grep x %t":            true,
		"false | llopt matches | FileCheck %s": false,
		"not true":                             false,
		"not no-such-program":                  false,
		"not bash -c 'kill -SEGV $$'":          false,
	} {
		if _, err := newEchoRunner(t).Run(t.Context(), path, []string{line}); (err == nil) != passes {
			t.Errorf("%s: passes = %v, expected %v (%v)", line, err == nil, passes, err)
		}
	}
}

func TestMissingToolStillRunsLlopt(t *testing.T) {
	runner := newEchoRunner(t)
	missing, err := runner.Run(t.Context(), "in.ll", []string{
		"llopt %s | tee seen | llc-1 -o %t",
		"test -e %t",
	})
	if err != nil {
		t.Fatal(err)
	}
	seen, err := os.ReadFile(filepath.Join(runner.Dir, "seen"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"llc-1", "-verify-each in.ll\n"}, append(missing, string(seen))); diff != "" {
		t.Error(diff)
	}
}
