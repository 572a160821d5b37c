package toolchain_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/internal/remark"
	"llopt/test/toolchain"
)

func TestReadLoopRemarks(t *testing.T) {
	const done, rejected = "vectorized loop (sum, early exit): VF 16", "loop not vectorized: a call (to f)"
	var text bytes.Buffer
	err := remark.WriteYAML(&text, []remark.Remark{
		{Kind: remark.Passed, Pass: "vectorize", Function: "a", Loop: true, Width: 16, Message: done},
		{Kind: remark.Passed, Pass: "deadbb", Function: "a", Message: "not about a loop"},
		{Kind: remark.Missed, Pass: "predicate", Function: "b", Loop: true, Message: rejected},
	})
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := toolchain.WriteFiles(dir, map[string]string{"r.yaml": text.String()}); err != nil {
		t.Fatal(err)
	}
	got, err := toolchain.ReadLoopRemarks(filepath.Join(dir, "r.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	expected := []toolchain.LoopRemark{
		{Function: "a", Name: "Remark", Pass: "vectorize", Message: done, Transformed: true},
		{Function: "b", Name: "Remark", Pass: "predicate", Message: rejected},
	}
	if diff := cmp.Diff(expected, got); diff != "" {
		t.Fatal(diff)
	}
	if diff := cmp.Diff([][]string{{"sum", "early exit"}, nil}, [][]string{got[0].Kinds(), got[1].Kinds()}); diff != "" {
		t.Error(diff)
	}
}
