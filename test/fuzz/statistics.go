package fuzz

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"llopt/test/loopgen"
	"llopt/test/toolchain"
)

// A Statistics says how much was tested, and how much of that llopt really transformed.
type Statistics struct {
	Programs, Transformed int
	// Trials are runs on one input. One is skipped if it has undefined behaviour, or does not end.
	Trials, Skipped   int
	Failures, Foreign []Failure

	written, writtenTransformed counter // by the generator's kinds of part
	done, rejected              counter // by the kinds and the reasons in llopt's remarks
}

type counter map[string]int

func (c *counter) add(keys ...string) {
	if *c == nil {
		*c = counter{}
	}
	for _, key := range keys {
		(*c)[key]++
	}
}

// getMostFrequent returns up to limit keys, by falling count.
func (c counter) getMostFrequent(limit int) []string {
	keys := slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], strings.Compare(a, b)) })
	return keys[:min(limit, len(keys))]
}

func (t *Statistics) addLoops(loops []*loopgen.Loop, o *outcome) {
	t.Trials, t.Skipped = t.Trials+o.trials, t.Skipped+o.skipped
	for _, l := range loops {
		own := slices.DeleteFunc(slices.Clone(o.loopRemarks), func(r toolchain.LoopRemark) bool { return r.Function != l.Name })
		t.written.add(l.Kinds()...)
		if t.addRemarks(own) {
			t.writtenTransformed.add(l.Kinds()...)
		}
	}
}

func (t *Statistics) addProgram(remarks []toolchain.LoopRemark) {
	t.Trials++
	t.addRemarks(remarks)
}

// addRemarks counts one program, and reports whether any loop of it was transformed.
func (t *Statistics) addRemarks(remarks []toolchain.LoopRemark) bool {
	t.Programs++
	var kinds, reasons []string
	for _, r := range remarks {
		if r.Transformed {
			kinds = append(append(kinds, "any, by "+r.Pass), r.Kinds()...)
		} else {
			reasons = append(reasons, variablePart.ReplaceAllString(r.Message, "_"))
		}
	}
	if kinds == nil {
		t.rejected.add(slices.Compact(slices.Sorted(slices.Values(reasons)))...)
		return false
	}
	t.Transformed++
	t.done.add(slices.Compact(slices.Sorted(slices.Values(kinds)))...)
	return true
}

// variablePart matches the numbers and the names of values in a message.
var variablePart = regexp.MustCompile(`[%@][\w.]+|\b\d+(\.\d+)?\b`)

// String is the one-line summary.
func (t *Statistics) String() string {
	return fmt.Sprintf("%d programs, %d transformed, %d failures, %d not llopt's; %d of %d trials skipped",
		t.Programs, t.Transformed, len(t.Failures), len(t.Foreign), t.Skipped, t.Trials)
}

// Details returns the tables by kind.
func (t *Statistics) Details() string {
	var text strings.Builder
	table := func(title string, c counter, limit int, cell func(key string) string) {
		if len(c) > 0 {
			fmt.Fprintln(&text, title)
		}
		for _, key := range c.getMostFrequent(limit) {
			fmt.Fprintf(&text, "%s  %s\n", cell(key), key)
		}
	}
	table("transformed of written, by the generator's kinds:", t.written, len(t.written), func(key string) string {
		return fmt.Sprintf("%8d of %6d", t.writtenTransformed[key], t.written[key])
	})
	table("transformed, by llopt's kinds:", t.done, len(t.done), func(key string) string { return fmt.Sprintf("%8d", t.done[key]) })
	table("the most frequent reasons:", t.rejected, 15, func(key string) string { return fmt.Sprintf("%8d", t.rejected[key]) })
	return text.String()
}
