package profile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/internal/remark"
)

func TestScriptParser(t *testing.T) {
	parser := newScriptParser()
	for line := range strings.SplitSeq(`    0 PERF_RECORD_MMAP -1/0: [0xffffffff81000000(0x1500a70) @ 0xffffffff81000000]: x [kernel.kallsyms]_text
   10 PERF_RECORD_MMAP2 10/10: [0x5000(0x2000) @ 0x1000 fe:00 99 22]: r-xp /my app (1)/a
   20 PERF_RECORD_MMAP2 20/20: [0x4000(0x2000) @ 0x1000 <35b8d953>]: r-xp /my app (1)/a
   10     100 cycles:u:      5010 f+0x10 (/my app (1)/a)
   20     200 cycles:u:      4010 f+0x10 (/my app (1)/a)
   11     400 cycles:u:      6010 [unknown] (/my app (1)/a)
   10     800 cycles:u:  ffffffff824f29e2 down_write+0x2 ([kernel.kallsyms])
   10    1600 cache-misses:u:      5010 f+0x10 (/my app (1)/a)`, "\n") {
		parser.parseLine(line)
	}
	r := parser.getMainRecording()
	got := map[sampleKey]float64{}
	for key, s := range r.objects["/my app (1)/a"].samples {
		got[key] = s.weight
	}
	if diff := cmp.Diff(map[sampleKey]float64{{0x1010, "f"}: 300, {0x2010, unknownSymbol}: 400}, got); diff != "" || r.event != "cycles:u" || r.weight != 1500 {
		t.Errorf("event %s, weight %v, samples:\n%s", r.event, r.weight, diff)
	}
}

func newRemark(kind remark.Kind, name string, isLoop bool, lines remark.LineSet) remark.Remark {
	return remark.Remark{Kind: kind, Name: name, Message: name + " " + string(lines), Loop: isLoop, Region: remark.Region{Path: "/a.c", Lines: lines}}
}

func TestOutcomes(t *testing.T) {
	file := &remarkFile{}
	index := remarkIndex{
		"f": {file: {
			newRemark(remark.Missed, "Outer", true, "10-20"), newRemark(remark.Passed, "Vectorized", true, "12-13"),
			newRemark(remark.Missed, "Block", false, "15-16"), newRemark(remark.Passed, "Vectorized", false, "18"), newRemark(remark.Missed, "Block", false, "22-23"),
			newRemark(remark.Passed, "Vectorized", true, "25"), newRemark(remark.Missed, "Macro", true, "25"), newRemark(remark.Analysis, "InnerLoop", true, "25"),
		}},
		"callee": {file: {newRemark(remark.Missed, "Callee", true, "2-3")}},
	}
	// The last of lines is in f, and one before it in callee.
	newFrames := func(lines []int) (frames []frame) {
		for i, line := range lines {
			frames = append(frames, frame{map[bool]string{true: "f", false: "callee"}[i == len(lines)-1], "/a.c", line})
		}
		return frames
	}
	for _, test := range []struct {
		symbol            string
		class             codeClass
		lines, latchLines []int
		expected          string
	}{
		{"f.avx2", vectorCode, []int{13}, nil, "Vectorized 12-13"},
		{"f", scalarCode, []int{13}, nil, "Vectorized 12-13; but mostly scalar code ran, as it does for a short trip count or a failed run-time check"},
		{"f.default", scalarCode, []int{13}, nil, "the baseline version ran; in the best version: Vectorized 12-13"},
		{"f", vectorCode, []int{11}, nil, "mostly vector code that is not llopt's; Outer 10-20"},
		{"f", scalarCode, []int{15}, nil, "Outer 10-20"},
		{"f", vectorCode, []int{18}, nil, "Vectorized 18"},
		{"f", scalarCode, []int{22}, nil, "Block 22-23"},
		{"f", scalarCode, []int{25}, nil, "Macro 25"},
		{"f", vectorCode, []int{25}, nil, "Vectorized 25"},
		{"f", scalarCode, []int{3, 14}, []int{10}, "Outer 10-20"}, // The callee's loop is unrolled.
		{"f", scalarCode, []int{3, 14}, []int{2, 14}, "Callee 2-3"},
		{"f", scalarCode, []int{9}, []int{10}, "Outer 10-20"},
		{"f", scalarCode, []int{9}, nil, "straight-line or unrolled code"},
		{"f", scalarCode, []int{31}, []int{30}, "loop with no remark"},
	} {
		s := &sample{symbol: test.symbol, weight: 1, instruction: instruction{class: test.class}, frames: newFrames(test.lines), latchFrames: newFrames(test.latchLines)}
		report := &Report{weight: 1}
		report.addObject(&object{samples: map[sampleKey]*sample{s.sampleKey: s}}, index)
		if got := report.rows[0].describeOutcome(); got != test.expected {
			t.Errorf("%s at lines %v has %q, expected %q", test.symbol, test.lines, got, test.expected)
		}
	}
}

// describeSample returns the function and the outcome of the row that one sample of vector code gets.
func describeSample(remarks []remark.Remark, symbol string, frames ...frame) string {
	s := &sample{symbol: symbol, weight: 1, instruction: instruction{class: vectorCode}, frames: frames}
	report := &Report{weight: 1}
	report.addObject(&object{samples: map[sampleKey]*sample{s.sampleKey: s}}, remarkIndex{"f": {&remarkFile{}: remarks}})
	return report.rows[0].formatFunction() + ": " + report.rows[0].describeOutcome()
}

func TestEachVersionHasItsOwnRemarks(t *testing.T) {
	var remarks []remark.Remark
	for _, version := range []string{"avx512", "avx2", "default"} {
		r := newRemark(remark.Passed, "Vectorized", true, "3")
		r.Version, r.Message = version, version
		remarks = append(remarks, r)
	}
	for symbol, expected := range map[string]string{"f.avx512": "avx512", "f.avx2": "avx2", "f.avx2.llvm.17": "avx2", "f.default": "default"} {
		if got := describeSample(remarks, symbol, frame{symbol, "/a.c", 3}); got != symbol+": "+expected {
			t.Errorf("got %q, expected the remark %q", got, expected)
		}
	}
}

func TestInlinedFunctionsOfOneMacro(t *testing.T) {
	var remarks []remark.Remark
	for _, names := range [][2]string{{"", ""}, {"g", "_Z1gv"}, {"h", "_Z1hv"}} {
		r := newRemark(remark.Passed, "Vectorized", true, "3")
		r.Region.InlinedName, r.Region.InlinedSymbol, r.Message = names[0], names[1], "loop "+names[0]
		remarks = append(remarks, r)
	}
	for symbol, expected := range map[string]string{"g": "f (g): loop g", "_Z1hv": "f (h): loop h", "helper": "f: loop "} {
		if got := describeSample(remarks, "f", frame{symbol, "/a.c", 3}, frame{"f", "/a.c", 3}); got != expected {
			t.Errorf("a sample in %s has %q, expected %q", symbol, got, expected)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	s := &sample{symbol: "<b>\x1b[2J\t\xff", weight: 1, frames: []frame{{Path: "/absent/\"><i>.c", Line: 1}}}
	report := &Report{weight: 1}
	report.addObject(&object{samples: map[sampleKey]*sample{s.sampleKey: s}}, nil)
	var text, page strings.Builder
	if err := report.WriteText(&text, 1); err != nil || !strings.Contains(text.String(), "<b>\uFFFD[2J \uFFFD  no remark") {
		t.Errorf("%v:\n%s", err, &text)
	}
	if err := report.WriteHTML(&page, 1); err != nil || strings.Contains(page.String(), "<b>") || !strings.Contains(page.String(), "&#34;&gt;&lt;i&gt;.c (the file is not readable)") {
		t.Errorf("%v:\n%s", err, &page)
	}
}

func TestHighlightSource(t *testing.T) {
	expected := [][]token{
		{{"keyword", "fn"}, {"", " fn2<'a>(x: &'a "}, {"keyword", "u8"}, {"", ") "}, {"comment", "/* if"}},
		{{"comment", "*/"}, {"", " "}, {"string", `"\"//"`}, {"", " "}, {"string", `'"'`}, {"", " "}, {"number", "0"}, {"", ".."}, {"number", "1.5"}},
	}
	if diff := cmp.Diff(expected, highlightSource("a.rs", "fn fn2<'a>(x: &'a u8) /* if\r\n*/ \"\\\"//\" '\"' 0..1.5\n")); diff != "" {
		t.Error(diff)
	}
}
