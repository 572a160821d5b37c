package driver_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"llopt/test/testenv"
)

// A project is a directory in which a test runs commands as a user would, with
// llopt on the path and its header on the include path.
type project struct {
	*testing.T
	dir, temp string
	env       []string
}

// newProject starts from a copy of a directory in testdata, or from nothing.
// When the test ends, no temporary file may be left.
func newProject(t *testing.T, from string) *project {
	t.Helper()
	t.Parallel()
	p := &project{T: t, dir: filepath.Join(t.TempDir(), "my project"), temp: t.TempDir()}
	p.check(os.Mkdir(p.dir, 0o700))
	if from != "" {
		p.check(os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", from))))
	}
	bin := t.TempDir()
	p.check(os.Symlink(testenv.Llopt(t), filepath.Join(bin, "llopt")))
	p.env = append(os.Environ(),
		"PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"CPATH="+filepath.Join(testenv.Root(t), "include"),
		"LLOPT_CLANG="+testenv.Tool(t, "clang-22"),
		"LLOPT_FLAGS=", "LLOPT_STRICT=1", "TMPDIR="+p.temp)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(p.temp); len(left) > 0 {
			t.Errorf("temporary files are left: %v", left)
		}
	})
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(name, text string) {
	p.Helper()
	p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o700))
}

// command prepares a line for bash.
func (p *project) command(line string) *exec.Cmd {
	cmd := exec.Command("bash", "-o", "pipefail", "-c", line)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// try runs a line, and returns all that it printed and its exit code.
func (p *project) try(line string) (string, int) {
	p.Helper()
	cmd := p.command(line)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		p.check(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// run is try for a line that must succeed.
func (p *project) run(line string) string {
	p.Helper()
	out, code := p.try(line)
	if code != 0 {
		p.Fatalf("%s: exit code %d\n%s", line, code, out)
	}
	return out
}

// expect checks that each pattern matches text, or does not if it starts with "!".
func (p *project) expect(text string, patterns ...string) {
	p.Helper()
	for _, pattern := range patterns {
		positive, negated := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(positive).MatchString(text) == negated {
			p.Errorf("expected %s in:\n%s", pattern, text)
		}
	}
}

// expectSame checks that two lines succeed and print the same, and something.
func (p *project) expectSame(reference, line string) {
	p.Helper()
	if expected, got := p.run(reference), p.run(line); got != expected || expected == "" {
		p.Errorf("%s printed:\n%s\nbut %s printed:\n%s", line, got, reference, expected)
	}
}

// vectorAdd matches a float addition on whole vectors, on x86-64 or AArch64.
const vectorAdd = `addps|fadd\s+v\d+\.4s`

// disassemble returns the machine code of the functions whose names contain name.
func (p *project) disassemble(file, name string) string {
	p.Helper()
	code := p.run(testenv.Tool(p, "llvm-objdump-22") + " -dC " + file)
	return strings.Join(regexp.MustCompile(`(?m)^\w+ <.*`+regexp.QuoteMeta(name)+`.*>:\n(.+\n)+`).FindAllString(code, -1), "")
}
