package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"llopt/internal/llfile"
	"llopt/test/testenv"
)

// foldable has a branch that deadbb removes.
const foldable = "define i32 @f() {\n  br i1 true, label %a, label %b\na:\n  ret i32 1\nb:\n  ret i32 2\n}\n"

// enterScratchDirectory moves to an empty directory, and puts src there as in.ll.
func enterScratchDirectory(t *testing.T, src string) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("in.ll", []byte(src), 0o640))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readContent(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// llopt runs the command with foldable on its standard input.
func llopt(line string) (code int, stdout, stderr string) {
	var out, complaints strings.Builder
	code = run(strings.Fields(line), strings.NewReader(foldable), &out, &complaints)
	return code, out.String(), complaints.String()
}

func TestCommandLines(t *testing.T) {
	enterScratchDirectory(t, foldable)
	must(t, os.WriteFile("-dash.ll", []byte(foldable), 0o644))
	const folded = "ret i32 1\n}"
	for _, test := range []struct {
		line           string
		code           int
		stdout, stderr string
	}{
		{"in.ll", 0, folded, ""},
		{"", 0, folded, ""},
		{"- -S -o -", 0, folded, ""},
		{"-- -dash.ll", 0, folded, ""},
		{"-passes deadbb in.ll --verify --verify-each -o=/dev/stdout", 0, folded, ""},
		{"in.ll -passes=", 0, foldable, ""},
		{"in.ll -passes=expect", 0, foldable, ""},
		{"in.ll -o /dev/null", 0, "", ""},
		{"in.ll -o /dev/null -print-after=deadbb", 0, "", "; *** IR Dump After deadbb on \"f\" ***\ndefine i32 @f() {"},
		{"in.ll -o /dev/null -time-passes", 0, "", "ms  deadbb\n"},
		{"in.ll -mtriple=aarch64-linux-gnu", 0, `target triple = "aarch64-linux-gnu"`, ""},
		{"in.ll -mtriple=x86_64 -mcpu=haswell -mattr=+adx -mattr -fma", 0, `"target-cpu"="haswell" "target-features"="+adx,-fma"`, ""},
		{"-list-passes", 0, "\ndeadbb  ", ""},
		{"-version", 0, "for LLVM 14 to 23", ""},
		{"in.ll -help", 0, "Examples:", ""},
		{"-h", 0, "-passes LIST", ""},
		{"missing.ll", 1, "", "missing.ll: error: cannot open: no such file or directory"},
		{".", 1, "", ".: error: cannot read: is a directory"},
		{"in.ll -o nowhere/out.ll", 1, "", "nowhere/out.ll: error: cannot write: no such file or directory"},
		{"in.ll -o /dev/full", 1, "", "/dev/full: error: cannot write: no space left on device"},
		{"-passes=expect,unroll", 2, "", `unknown pass "unroll"; the passes are expect, deadbb`},
		{"-print-after=unroll", 2, "", `unknown pass "unroll"`},
		{"-frobnicate in.ll", 2, "", "not defined: -frobnicate"},
		{"in.ll in.ll", 2, "", "expected one input file"},
		{"in.ll -o", 2, "", "-o needs a value"},
		{"-llvm-version=9", 2, "", "must be 14 or later"},
		{"-mtriple=x86_64 -mcpu=pentium9", 2, "", "pentium9"},
	} {
		code, stdout, stderr := llopt(test.line)
		matches := func(got, expected string) bool {
			return strings.Contains(got, expected) && (expected != "" || got == "")
		}
		if code != test.code || !matches(stdout, test.stdout) || !matches(stderr, test.stderr) {
			t.Errorf("llopt %s: exit %d\n%s%s\nwant %+v", test.line, code, stdout, stderr, test)
		}
	}
}

func TestOutputMayBeTheInput(t *testing.T) {
	enterScratchDirectory(t, foldable)
	must(t, os.Symlink("in.ll", "link.ll"))
	_, expected, _ := llopt("in.ll")
	if code, _, stderr := llopt("in.ll -o link.ll"); code != 0 || readContent(t, "in.ll") != expected {
		t.Errorf("exit %d: %s", code, stderr)
	}
	if info, err := os.Stat("in.ll"); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the permissions changed: %v, %v", info, err)
	}
	if _, err := os.Readlink("link.ll"); err != nil {
		t.Error(err)
	}
}

func TestBadInputLeavesTheOutputAlone(t *testing.T) {
	const bad = "define i32 @g() {\n  ret i32 %x\n}\n"
	padding := ";" + strings.Repeat(" ", alwaysVerifiedSize)
	for line, src := range map[string]string{"in.ll -o out.ll": bad, "in.ll -o out.ll -verify": bad + padding} {
		enterScratchDirectory(t, src)
		must(t, os.WriteFile("out.ll", []byte("old"), 0o644))
		code, _, stderr := llopt(line)
		if code != 1 || stderr != "in.ll:2: error: use of undefined value %x\n" || readContent(t, "out.ll") != "old" {
			t.Errorf("llopt %s: exit %d: %s", line, code, stderr)
		}
	}
}

func TestUnknownInstruction(t *testing.T) {
	enterScratchDirectory(t, "define void @f() {\n  frobnicate i32 1\n  ret void\n}\n")
	if code, _, stderr := llopt("in.ll"); code != 0 || !strings.HasPrefix(stderr, "in.ll:2: warning: unknown instruction") {
		t.Errorf("exit %d: %s", code, stderr)
	}
	if code, _, stderr := llopt("in.ll -verify"); code != 1 || !strings.HasPrefix(stderr, "in.ll:2: error: unknown instruction") {
		t.Errorf("-verify: exit %d: %s", code, stderr)
	}
	if code, _, stderr := llopt("in.ll -verify -llvm-version=24"); code != 0 || stderr != "" {
		t.Errorf("-llvm-version=24: exit %d: %s", code, stderr)
	}
}

func TestOversizedFileIsNotRead(t *testing.T) {
	enterScratchDirectory(t, "")
	must(t, os.Truncate("in.ll", llfile.MaxSize+1)) // sparse
	if code, _, stderr := llopt("in.ll"); code != 1 || !strings.Contains(stderr, "limit of 1 GiB") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestFailedWriteLeavesNoTrace(t *testing.T) {
	binary := testenv.Llopt(t)
	enterScratchDirectory(t, foldable+";"+strings.Repeat(" ", 1<<16))
	must(t, os.WriteFile("out.ll", []byte("old"), 0o644))
	// A limit on the size of files fails a write halfway, as a full disk does.
	out, _ := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 8; "$0" in.ll -o out.ll; echo $?`, binary).CombinedOutput()
	entries, err := os.ReadDir(".")
	must(t, err)
	if string(out) != "out.ll: error: cannot write: file too large\n1\n" || readContent(t, "out.ll") != "old" || len(entries) != 2 {
		t.Errorf("%s\nleft %v", out, entries)
	}
}

func TestClosedPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), testenv.Llopt(t))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(foldable), writer, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 || stderr.String() != "<stdout>: error: cannot write: broken pipe\n" {
		t.Errorf("%v: %s", err, &stderr)
	}
}
