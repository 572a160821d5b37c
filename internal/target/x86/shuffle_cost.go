package x86

import (
	"slices"

	"llopt/internal/irbuild"
)

type sourceLane = irbuild.SourceLane

// GetShuffleCost follows llc's lowering. Most shuffles move lanes only within each 128 bits.
func (x *selector) GetShuffleCost(s irbuild.Shuffle) float64 {
	if s.IsIdentity() {
		return 0
	}
	s = s.Widen()
	sourceCount, blockLanes := s.CountSources(), 128/s.LaneBits
	crossesBlocks := !s.Matches(func(lane int, from sourceLane) bool { return lane/blockLanes == from.Lane/blockLanes })
	switch {
	case s.LaneBits == 128 && sourceCount <= 2, !crossesBlocks && sourceCount <= 2 && x.isOneInstruction(s):
		return 1
	case x.level == avx512 && (s.LaneBits >= 16 || x.Has("avx512vbmi")):
		return 1.5 * float64(max(sourceCount-1, 1))
	case sourceCount == 1 && s.Matches(func(_ int, from sourceLane) bool { return from.Lane == 0 }):
		return 1
	}
	// Otherwise each source is permuted, and the results are blended.
	permute, blend := 1.0, 0.5
	switch {
	case crossesBlocks && s.LaneBits >= 32:
		permute = 1.25
	case crossesBlocks:
		permute = 2.5
	case x.level == sse2 && s.LaneBits < 32:
		if s.Matches(func(lane int, from sourceLane) bool {
			return from.Source*blockLanes+from.Lane == 2*lane+s.Lanes[0].Lane%2
		}) {
			return float64(sourceCount + 1) // masks or shifts, and a pack
		}
		permute, blend = float64(64/s.LaneBits), 1.5
	}
	if sourceCount > 2 { // llc has shorter sequences for the usual interleave groups
		return float64(sourceCount) * min(permute+blend, x.GetCost("interleaved", s.LaneBits)*0.75)
	}
	return float64(sourceCount)*permute + float64(sourceCount-1)*blend
}

// isOneInstruction takes a shuffle of one or two sources that crosses no 128-bit block.
func (x *selector) isOneInstruction(s irbuild.Shuffle) bool {
	blockLanes := 128 / s.LaneBits
	hasByteShuffles := x.Has("ssse3")
	if s.CountSources() == 1 && (s.LaneBits >= 32 || hasByteShuffles) {
		return true
	}
	if x.level >= sse4 && s.LaneBits >= 16 && s.Matches(func(lane int, from sourceLane) bool { return from.Lane == lane }) {
		return true // a blend
	}
	for _, sources := range [][2]int{{0, 1}, {1, 0}, {0, 0}} {
		isUnpack := func(offset int) bool {
			return s.Matches(func(lane int, from sourceLane) bool {
				return from.Source == sources[lane%2] && from.Lane%blockLanes == offset+lane%blockLanes/2
			})
		}
		if isUnpack(0) || isUnpack(blockLanes/2) {
			return true
		}
		if s.LaneBits >= 32 && s.Matches(func(lane int, from sourceLane) bool { return from.Source == sources[2*(lane%blockLanes)/blockLanes] }) {
			return true // shufps
		}
		first := slices.IndexFunc(s.Lanes, func(from sourceLane) bool { return from != irbuild.AnyLane })
		shift := (s.Lanes[first].Lane - first + blockLanes) % blockLanes
		if (hasByteShuffles || sources[0] == sources[1]) && s.Matches(func(lane int, from sourceLane) bool {
			return from.Lane%blockLanes == (lane+shift)%blockLanes && from.Source == sources[(lane%blockLanes+shift)/blockLanes]
		}) {
			return true // palignr, or a shift by bytes
		}
	}
	return false
}
