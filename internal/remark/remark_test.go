package remark_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"llopt/internal/remark"
	"llopt/test/testenv"
)

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func loop(kind remark.Kind, function string, line int, message string) remark.Remark {
	return remark.Remark{
		Kind: kind, Pass: "vectorize", Name: "Name", Function: function, Block: "%3",
		File: "a b.c", Line: line, Column: 2, Origin: "f", Message: message, Loop: true,
	}
}

func TestText(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a b.c", "int x;\r\n\tfor (;;) \x1b[2J\r\n")
	remarks := []remark.Remark{
		loop(remark.Passed, "f", 2, "vectorized"),
		loop(remark.Passed, "inlinedInto", 2, "vectorized"),
		loop(remark.Missed, "f", 9, "past the end"),
		loop(remark.Advice, "f", 0, "allow reassociation"),
		loop(remark.Advice, "g", 0, "allow reassociation"),
		{Kind: remark.Warning, Function: "g", Message: "left alone"},
	}
	always := "f, block %3: note: allow reassociation [vectorize]\ng: warning: left alone\n"
	for all, expected := range map[bool]string{
		false: always,
		true: "a b.c:2:2: remark: vectorized [vectorize, in f]\n" +
			"    2 | \tfor (;;) \uFFFD[2J\n" +
			"      | \t^\n" +
			"a b.c:9:2: remark: past the end [vectorize, in f]\n" + always,
	} {
		var got strings.Builder
		if err := remark.WriteText(&got, remarks, all); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(expected, got.String()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTextKeepsFunctionsOfOneMacroApart(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a b.c", "DEFINE_ALL\n")
	first, second := loop(remark.Passed, "f", 1, "vectorized"), loop(remark.Passed, "g", 1, "vectorized")
	first.OmitsSource, second.OmitsSource, second.Origin = true, true, "g"
	var got strings.Builder
	if err := remark.WriteText(&got, []remark.Remark{first, second}, true); err != nil {
		t.Fatal(err)
	}
	expected := "a b.c:1:2: remark: vectorized [vectorize, in f]\na b.c:1:2: remark: vectorized [vectorize, in g]\n"
	if diff := cmp.Diff(expected, got.String()); diff != "" {
		t.Error(diff)
	}
}

func TestYAMLRoundTrip(t *testing.T) {
	expected := []remark.Remark{
		{
			Kind: remark.Missed, Pass: "vectorize", Name: "Call", Function: "ns::f", Symbol: "_ZN2ns1fEv", File: "a b.c", Line: 4, Column: 2,
			Message: "it's `x`: #1", Loop: true, Width: 4, Interleave: 2, Scalable: true,
			Region: remark.Region{Path: "/src/a b.c", Checksum: "0123", Lines: "4-6,9", InlinedName: "g", InlinedSymbol: "_Z1gv"}, Version: "avx2",
		},
		{Kind: remark.Passed, Pass: "multiversion", Name: "Multiversioned", Function: "g", Symbol: "g"},
	}
	var text bytes.Buffer
	if err := remark.WriteYAML(&text, expected); err != nil {
		t.Fatal(err)
	}
	got, err := remark.ReadYAML(&text)
	if diff := cmp.Diff(expected, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for _, invalid := range []string{"a: 1\n", "---\n", "--- !Passed\nArgs: 3\n", "--- !Passed\n[\n"} {
		if _, err := remark.ReadYAML(strings.NewReader(invalid)); err == nil {
			t.Errorf("expected an error for %q", invalid)
		}
	}
}

func TestReadYAMLOfLLVM(t *testing.T) {
	got, err := remark.ReadYAML(strings.NewReader(`--- !AnalysisFPCommute
Pass: loop-vectorize
Name: CantReorderFPOps
DebugLoc: { File: a.c, Line: 4, Column: 2 }
Function: _Z1fv
Args:
  - Callee: g
    DebugLoc: { File: a.c, Line: 1, Column: 0 }
...
`))
	expected := []remark.Remark{{Kind: remark.Analysis, Pass: "loop-vectorize", Name: "CantReorderFPOps", Function: "_Z1fv", File: "a.c", Line: 4, Column: 2}}
	if diff := cmp.Diff(expected, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestLineSet(t *testing.T) {
	for set, lines := range map[remark.LineSet][]int{"": nil, "3": {3}, "3-4": {3, 4}, "1,3-5,9": {1, 3, 4, 5, 9}} {
		if got := remark.NewLineSet(lines); got != set {
			t.Errorf("NewLineSet(%v) = %q, expected %q", lines, got, set)
		}
		if got, err := set.Parse(); err != nil || !cmp.Equal(got, lines) {
			t.Errorf("%q parses as %v, %v; expected %v", set, got, err, lines)
		}
	}
	for _, invalid := range []remark.LineSet{"x", "5-3", "-1", "1-2000000000"} {
		if _, err := invalid.Parse(); err == nil {
			t.Errorf("expected an error for %q", invalid)
		}
	}
}

func TestYAMLIsReadByLLVM(t *testing.T) {
	report := testenv.Tool(t, "llvm-opt-report-22")
	t.Chdir(t.TempDir())
	write(t, "a b.c", "one\ntwo\nthree\n")
	awkward := "`out` isn't \"safe\": #1, {é} " + strings.Repeat("long ", 60) + "end"
	fixed, scalable := loop(remark.Passed, "ns::f<int>(char const*)", 1, awkward), loop(remark.Passed, "g", 2, "x")
	fixed.Width, fixed.Interleave = 4, 4
	scalable.Width, scalable.Interleave, scalable.Scalable = 16, 2, true
	var out bytes.Buffer
	if err := remark.WriteYAML(&out, []remark.Remark{
		fixed, scalable, loop(remark.Missed, "h", 3, "no"), loop(remark.Advice, "h", 0, "a\nb"), {Kind: remark.Warning},
	}); err != nil {
		t.Fatal(err)
	}
	write(t, "r.yaml", out.String())

	got, err := exec.Command(report, "r.yaml").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s\n%s", err, got, &out)
	}
	for _, expected := range []string{"1 V4,4 | one", "2 VNx16,2 | two", "3 | three"} {
		if !strings.Contains(strings.Join(strings.Fields(string(got)), " "), expected) {
			t.Errorf("no %q in\n%s", expected, got)
		}
	}

	var messages []string
	for decoder := yaml.NewDecoder(&out); ; {
		var doc struct {
			Args []map[string]string `yaml:"Args"`
		}
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		messages = append(messages, doc.Args[0]["String"])
	}
	if diff := cmp.Diff([]string{awkward, "x", "no", "a\uFFFDb", ""}, messages); diff != "" {
		t.Error(diff)
	}
}

func TestStats(t *testing.T) {
	predicated := loop(remark.Passed, "f", 1, "")
	predicated.Pass = "predicate"
	sameMacro := loop(remark.Missed, "g", 2, "")
	sameMacro.Block = "%9"
	got := remark.Summarize([]remark.Remark{
		loop(remark.Missed, "f", 1, ""), predicated,
		loop(remark.Missed, "f", 2, ""), loop(remark.Passed, "g", 2, ""), loop(remark.Analysis, "g", 3, ""), sameMacro,
	})
	expected := `loops: 2 vectorized, 2 left scalar
     1 predicate  done    Name
     1 vectorize  done    Name
     3 vectorize  missed  Name
`
	if diff := cmp.Diff(expected, got.String()); diff != "" {
		t.Error(diff)
	}
}
