package remark

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Count is the number of remarks of one pass that share an outcome.
type Count struct {
	Pass, Name string
	Kind       Kind // Passed or Missed
	N          int
}

// Stats sums up the remarks of a module.
type Stats struct {
	Vectorized, Scalar int     // loops
	Counts             []Count // by pass, then successes first, then most frequent first
}

// Summarize counts what was done and what was not.
func Summarize(remarks []Remark) Stats {
	s := Stats{Scalar: len(ScalarLoops(remarks))}
	countsByKey := map[Count]int{}
	vectorized := map[loop]bool{}
	for _, r := range remarks {
		if r.Kind == Passed || r.Kind == Missed {
			countsByKey[Count{Pass: r.Pass, Name: r.Name, Kind: r.Kind}]++
		}
		if r.Loop && r.Kind == Passed {
			vectorized[getLoop(r)] = true
		}
	}
	s.Vectorized = len(vectorized)
	for c := range maps.Keys(countsByKey) {
		c.N = countsByKey[c]
		s.Counts = append(s.Counts, c)
	}
	slices.SortFunc(s.Counts, func(a, b Count) int {
		return cmp.Or(cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.Kind, b.Kind), cmp.Compare(b.N, a.N), cmp.Compare(a.Name, b.Name))
	})
	return s
}

// String gives a line of totals and a line for each count.
func (s Stats) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "loops: %d vectorized, %d left scalar\n", s.Vectorized, s.Scalar)
	for _, c := range s.Counts {
		outcome := "done"
		if c.Kind == Missed {
			outcome = "missed"
		}
		fmt.Fprintf(&out, "%6d %-10s %-7s %s\n", c.N, c.Pass, outcome, c.Name)
	}
	return out.String()
}

// A loop identifies a loop across the remarks of several passes. Its position
// alone would not do: all the loops of a macro or a library call share one.
type loop struct{ function, block, location string }

func getLoop(r Remark) loop { return loop{r.Function, r.Block, r.FormatLocation()} }

// ScalarLoops returns the first missed remark of each loop that no pass vectorized.
func ScalarLoops(remarks []Remark) []Remark {
	settled := map[loop]bool{}
	for _, r := range remarks {
		if r.Loop && r.Kind == Passed {
			settled[getLoop(r)] = true
		}
	}
	var scalar []Remark
	for _, r := range remarks {
		if r.Loop && r.Kind == Missed && !settled[getLoop(r)] {
			settled[getLoop(r)] = true
			scalar = append(scalar, r)
		}
	}
	return scalar
}
