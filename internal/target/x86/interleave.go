package x86

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// transposedStride is the number of 32-bit lanes in 128 bits.
const transposedStride = 4

// TransposesGroup accepts most members of records of four bytes or four 16-bit words. Of the generic
// form llc makes a shuffle and a permutation for each member and register, which is three times the work.
func (x *selector) TransposesGroup(target *irbuild.Subtarget, group irbuild.InterleaveGroup) bool {
	t := group.Element
	return group.MayTranspose && group.Stride == transposedStride && len(group.Members) >= 3 && (t == expr.I8 || t == expr.I16) &&
		!group.IsSpeculative && x.Has("ssse3") && !target.CanPermute(t.Bits)
}

// LoadInterleaved splits the groups of TransposesGroup with shuffles that stay within 128 bits.
//
// Each 128 bits of the results come from four consecutive pieces of 16 bytes. One byte shuffle collects a piece's
// elements of each member in a 32-bit lane, and the four pieces are then transposed.
func (x *selector) LoadInterleaved(b *irbuild.Builder, group irbuild.InterleaveGroup, vf irbuild.VF, mask irbuild.GroupMask) []irbuild.Value {
	const stride = transposedStride
	t := group.Element
	if !x.TransposesGroup(b.Target, group) || vf.Min*t.Bits < 128 || mask.Lanes != nil {
		return x.Generic.LoadInterleaved(b, group, vf, mask)
	}
	pieceLanes := 128 / t.Bits
	blockCount, recordsPerPiece := vf.Min/pieceLanes, pieceLanes/stride
	// What follows the last member may lie outside the object, so the last piece is moved back to end there.
	lastStart := (vf.Min-1)*stride + group.Members[len(group.Members)-1] + 1 - pieceLanes
	rows := irbuild.Generate(stride, func(row int) irbuild.Value {
		getStart := func(block int) int { return (block*stride + row) * pieceLanes }
		pieces := irbuild.Generate(blockCount, func(block int) irbuild.Value {
			return b.Load(t, irbuild.Fixed(pieceLanes), group.Plus(int64(min(getStart(block), lastStart))*t.Bytes()), nil)
		})
		return b.Reinterpret(b.Shuffle(b.Concat(pieces...), nil, vf.Min, func(lane int) int {
			block, member, record := lane/pieceLanes, lane%pieceLanes/recordsPerPiece, lane%recordsPerPiece
			return block*pieceLanes + min(record*stride+member+max(getStart(block)-lastStart, 0), pieceLanes-1)
		}), expr.I32)
	})
	// unpack alternates runs of runLength lanes from the low or the high half of each 128 bits of first and second.
	unpack := func(first, second irbuild.Value, half, runLength int) irbuild.Value {
		laneCount := stride * blockCount
		return b.Shuffle(first, second, laneCount, func(lane int) int {
			run := lane % stride / runLength
			return run%2*laneCount + lane/stride*stride + 2*half + run/2 + lane%runLength
		})
	}
	var pairs [2][2]irbuild.Value
	for half := range pairs {
		pairs[half] = [2]irbuild.Value{unpack(rows[0], rows[1], half, 1), unpack(rows[2], rows[3], half, 1)}
	}
	return irbuild.Generate(len(group.Members), func(i int) irbuild.Value {
		member := group.Members[i]
		return b.Reinterpret(unpack(pairs[member/2][0], pairs[member/2][1], member%2, 2), t)
	})
}
