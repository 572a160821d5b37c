package irbuild

import "slices"

// A SourceLane names one lane of one operand of a shuffle.
type SourceLane struct{ Source, Lane int }

// AnyLane stands in a Shuffle for a lane whose value does not matter.
var AnyLane = SourceLane{-1, -1}

// A Shuffle describes how one register is made from the lanes of others, which are numbered from 0.
type Shuffle struct {
	LaneBits int
	Lanes    []SourceLane
}

// CountSources returns the number of registers that the shuffle reads.
func (s Shuffle) CountSources() (count int) {
	for _, from := range s.Lanes {
		count = max(count, from.Source+1)
	}
	return count
}

// Matches reports whether every lane that matters passes the test.
func (s Shuffle) Matches(test func(lane int, from SourceLane) bool) bool {
	for lane, from := range s.Lanes {
		if from != AnyLane && !test(lane, from) {
			return false
		}
	}
	return true
}

// IsIdentity reports whether the result is the low part of the first source.
func (s Shuffle) IsIdentity() bool {
	return s.Matches(func(lane int, from SourceLane) bool { return from == SourceLane{0, lane} })
}

// Widen returns the same shuffle with the widest lanes that describe it, up to 128 bits.
func (s Shuffle) Widen() Shuffle {
	for s.LaneBits < 128 && len(s.Lanes)%2 == 0 {
		wide := Shuffle{LaneBits: 2 * s.LaneBits}
		for pair := range slices.Chunk(s.Lanes, 2) {
			joined := AnyLane
			for i, from := range pair {
				if own := (SourceLane{from.Source, from.Lane / 2}); from != AnyLane {
					if from.Lane%2 != i || joined != AnyLane && joined != own {
						return s
					}
					joined = own
				}
			}
			wide.Lanes = append(wide.Lanes, joined)
		}
		s = wide
	}
	return s
}
