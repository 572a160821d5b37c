// Package profile ranks a program's loops and blocks by their share of its time, each with llopt's remark on it.
//
//	perf record ─ perf script ─ ELF address ─┬─ llvm-symbolizer: inlined frames ─ remarks' regions ─┬─ text, HTML
//	                                         └─ llvm-objdump: scalar or vector code, machine loops ─┘
//
// A remark holds the symbol of its function and the source lines of its loop or block. A sample belongs
// to the innermost such region that contains one of its inlined frames.
package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ErrNoSamples is the error for an empty recording.
var ErrNoSamples = errors.New("perf took no samples; give the program a workload of a second or more")

// minShare is the least share of the time that a report lists.
const minShare = 0.001

// A Report is the result of a profile.
type Report struct {
	Title string // what was profiled
	// Warnings say what makes the report incomplete or wrong, and what to do.
	Warnings []string

	event       string
	sampleCount int
	weight      float64 // in nanoseconds for a clock event
	total       shares
	rows        []*row      // the hottest first
	functions   []*function // the hottest first
}

// shares holds fractions of the recording's time, by codeClass.
type shares [codeClassCount]float64

func (s shares) getSum() float64 { return s[unclassifiedCode] + s[scalarCode] + s[vectorCode] }

// isMostly reports whether class has over half of the time.
func (s shares) isMostly(class codeClass) bool { return s[class] > s.getSum()/2 }

// Analyze reads the file of perf record at recordingPath. remarksPath is a value of -remarks-output, or "".
func (t Tools) Analyze(ctx context.Context, recordingPath, remarksPath string) (*Report, error) {
	index, err := readRemarks(remarksPath)
	if err != nil {
		return nil, err
	}
	r, err := t.readRecording(ctx, recordingPath)
	if err != nil {
		return nil, err
	}
	report := &Report{event: r.event, sampleCount: r.sampleCount, weight: r.weight}
	objects := slices.SortedFunc(maps.Values(r.objects), func(a, b *object) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.path, b.path)) })
	for _, o := range objects {
		if o.hasFile() && o.weight >= minShare*r.weight { // The debug information of a library can take seconds to read.
			if o.readErr = t.readObject(ctx, r, o); o.readErr != nil {
				report.addWarning("%v", o.readErr)
			}
		}
		report.addObject(o, index)
	}
	slices.SortStableFunc(report.rows, func(a, b *row) int { return cmp.Compare(b.getSum(), a.getSum()) })
	slices.SortStableFunc(report.functions, func(a, b *function) int { return cmp.Compare(b.getSum(), a.getSum()) })
	report.checkDebugInformation(objects)
	report.checkRemarks(remarksPath)
	report.rows = slices.DeleteFunc(report.rows, func(r *row) bool { return r.getSum() < minShare })
	report.functions = slices.DeleteFunc(report.functions, func(f *function) bool { return f.getSum() < minShare })
	return report, ctx.Err()
}

func (r *Report) addWarning(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
