package llfile_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
	"llopt/test/testenv"
)

func read(t testing.TB, src string) *llfile.Module { return readAs(t, 0, src) }

func readAs(t testing.TB, version int, src string) *llfile.Module {
	t.Helper()
	m, err := llfile.Read("in.ll", []byte(src), llfile.Options{Version: version})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// function is @f of a module, parsed and marked as changed.
type function struct {
	*llfile.Func
	ir *ir.Func
	t  testing.TB
}

func open(t testing.TB, m *llfile.Module) function {
	t.Helper()
	f := m.Func("f")
	body, err := f.Body()
	if err != nil {
		t.Fatal(err)
	}
	f.MarkChanged()
	return function{f, body, t}
}

// inst returns the instruction with this name.
func (f function) inst(name string) ir.Instruction {
	f.t.Helper()
	for _, b := range f.ir.Blocks {
		for _, inst := range b.Insts {
			if v, ok := inst.(value.Named); ok && v.Name() == name {
				return inst
			}
		}
	}
	f.t.Fatalf("no %%%s", name)
	return nil
}

func (f function) value(name string) value.Value { return f.inst(name).(value.Value) }

func written(t testing.TB, m *llfile.Module) string {
	t.Helper()
	var out strings.Builder
	if n, err := m.WriteTo(&out); err != nil || n != int64(out.Len()) {
		t.Fatalf("WriteTo = %d, %v after %d bytes", n, err, out.Len())
	}
	return out.String()
}

// reprint takes every function of m through parsing and printing.
func reprint(t testing.TB, m *llfile.Module) string {
	t.Helper()
	for _, f := range m.Funcs() {
		if _, err := f.Body(); err != nil {
			t.Fatal(err)
		}
		f.MarkChanged()
	}
	return written(t, m)
}

// through returns what a program makes of input.
func through(t testing.TB, input, program string, args ...string) string {
	t.Helper()
	out, _ := run(t, input, program, args)
	return out
}

// getDiagnostics is like through, for standard error.
func getDiagnostics(t testing.TB, input, program string, args ...string) string {
	t.Helper()
	_, complaints := run(t, input, program, args)
	return complaints
}

func run(t testing.TB, input, program string, args []string) (stdout, stderr string) {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, program), args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	out, err := cmd.Output()
	if err != nil || strings.Contains(complaints.String(), "invalid debug info") {
		t.Fatalf("%s: %v\n%.2000s\nin\n%.4000s", program, err, complaints.String(), input)
	}
	return string(out), complaints.String()
}

// expect checks that text has each part; a part that starts with "not " must be absent.
func expect(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "not "); strings.Contains(text, part) == absent {
			t.Errorf("%q: present = %v in\n%s", part, absent, text)
		}
	}
}
