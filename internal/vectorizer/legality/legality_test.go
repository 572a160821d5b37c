package legality_test

import (
	"fmt"
	"testing"

	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/test/looptest"
)

const each = "for (long i = 0; i < n; i++) "

func analyze(l looptest.Loop, speculation legality.Speculation) (*legality.Result, error) {
	return legality.Analyze(l.Func, l.Loop, legality.Options{Target: l.Target, Speculation: speculation})
}

func TestAnalyze(t *testing.T) {
	cases := [][2]string{
		{each + "out[i] = a[i] + b[i]", "0 checks, 0 speculative, safe up to 4096"},
		{each + "a[i] = b[i] + 1", "1 checks, 0 speculative, safe up to 4096"},
		{each + "x[i] = a[i]", "0 checks, 0 speculative, safe up to 4096"},
		{each + "a[i] = a[i + 5] * 3", "0 checks, 0 speculative, safe up to 4096"},
		{each + "a[i + 5] = a[i] * 3", "0 checks, 0 speculative, safe up to 5"},
		{each + "a[i + k] = a[i] * 3", "1 checks, 0 speculative, safe up to 4096"},
		{each + "a[i] = b[bytes[i]]", "2 checks, 0 speculative, safe up to 4096"},
		{each + "if (a[i] != b[i]) return i", "0 checks, 2 speculative, safe up to 4096"},
		{each + "a[i] = b[out[i]]", "MayOverlap"},
		{each + "out[a[i]] = 3 * out[a[i]] + 1", "Dependence"},
		{each + "if (a[b[i]]) return i", "EarlyExit"},
		{each + "{ if (i < k) continue; if (a[i]) return 1; if (b[i]) return 2; }", "EarlyExit"},
	}
	var sources []string
	for _, c := range cases {
		sources = append(sources, c[0])
	}
	for i, l := range looptest.Compile(t, sources...) {
		tripCount, preconditionCount := l.TripCount, len(l.Preconditions)
		r, err := analyze(l, legality.SpeculateAuto)
		actual := remark.GetName(err)
		if err == nil {
			actual = fmt.Sprintf("%d checks, %d speculative, safe up to %d", len(r.OverlapChecks), len(r.SpeculativeLoads), r.MaxSafeVFxUF)
		}
		if actual != cases[i][1] {
			t.Errorf("%s: got %q, expected %q", cases[i][0], actual, cases[i][1])
		}
		if l.TripCount != tripCount || len(l.Preconditions) != preconditionCount {
			t.Errorf("%s: Analyze changed its input", cases[i][0])
		}
	}
}

// The store a[i] may not overlap the load b[i + m] of a later lane, for m from 1 to 7.
func TestOverlapCheckBounds(t *testing.T) {
	l := looptest.Compile(t, each+"a[i] = b[i] + 1")[0]
	r, err := analyze(l, legality.SpeculateAuto)
	if err != nil {
		t.Fatal(err)
	}
	g := l.Graph
	cond := r.OverlapChecks[0].GetCondition(8, false)
	for distance := int64(-40); distance <= 40; distance += 4 {
		values := map[*expr.Node]*expr.Node{}
		for _, pointer := range expr.Find(expr.PtrToInt, cond) {
			values[pointer] = g.Index(map[string]int64{"%0": 1000 + distance, "%1": 1000}[pointer.Args[0].Value.Ident()])
		}
		if isSafe := g.Replacer(values)(cond).IsTrue(); isSafe != (distance <= 0 || distance >= 32) {
			t.Errorf("with a %d bytes after b, the check gives %v", distance, isSafe)
		}
	}
}

func TestBoundary(t *testing.T) {
	loops := looptest.Compile(t, each+"if (a[i] == k) return i", each+"if (a[i] != b[i]) return i")
	for i, expected := range []legality.Boundary{legality.VectorBoundary, legality.PageBoundary} {
		r, err := analyze(loops[i], legality.SpeculateAuto)
		if err != nil {
			t.Fatal(err)
		}
		if actual, ok := r.ChooseBoundary(r.Target, irbuild.Fixed(8), false); !ok || actual != expected {
			t.Errorf("loop %d: got the boundary %d (%v), expected %d", i, actual, ok, expected)
		}
		if _, err := analyze(loops[i], legality.SpeculateOff); remark.GetName(err) != "EarlyExit" {
			t.Errorf("loop %d with SpeculateOff: got %v", i, err)
		}
	}
}
