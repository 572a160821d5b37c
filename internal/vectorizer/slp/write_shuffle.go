package slp

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// findLaneSize returns the widest lanes that describe a shuffle. A lane is poison as a whole, so none
// may hold a byte that matters beside one that does not.
func findLaneSize(sources []sourceByte) int {
	size := registerBytes / 2
	for size > 1 && !allChunks(sources, size, func(lane []sourceByte) bool {
		return isWholeElement(lane) || all(lane, func(from sourceByte) bool { return from.register == nil && from.isConstant == lane[0].isConstant })
	}) {
		size /= 2
	}
	return size
}

func (w *writer) writeShuffle(parts []part) irbuild.Value {
	var sources []sourceByte
	for _, p := range parts {
		sources = append(sources, p.sources...)
	}
	size, inputCount := findLaneSize(sources), len(parts[0].listInputs())
	t := expr.Int(8 * size)
	laneCount, vf := countLanes(t), getVF(parts, t)
	constants := irbuild.Const(t, vf, 0)
	if slices.ContainsFunc(sources, func(from sourceByte) bool { return from.value != 0 }) {
		constants = irbuild.ConstVector(t, vf.Min, func(lane int) (value int64) {
			for i, from := range sources[lane*size:][:size] {
				value |= from.value << (8 * i)
			}
			return t.Wrap(value)
		})
	}
	if inputCount == 0 {
		return constants
	}
	hasConstants := slices.ContainsFunc(sources, func(from sourceByte) bool { return from.isConstant })
	inputs := [2][]*register{parts[0].listInputs(), parts[len(parts)-1].listInputs()}
	pick := func(lane int) int {
		if from := sources[lane*size]; from.register != nil {
			return slices.Index(inputs[lane/laneCount], from.register)*vf.Min + lane/laneCount*laneCount + from.index/size
		}
		return -1
	}
	x := w.getLanes(getInputs(parts, 0), t)
	switch {
	case inputCount == 2:
		if x = w.b.Shuffle(x, w.getLanes(getInputs(parts, 1), t), vf.Min, pick); !hasConstants {
			return x
		}
		pick = func(lane int) int { return lane }
	case !hasConstants:
		return w.b.Shuffle(x, nil, vf.Min, pick)
	}
	return w.b.Shuffle(x, constants, vf.Min, func(lane int) int {
		if sources[lane*size].isConstant {
			return vf.Min + lane
		}
		return pick(lane)
	})
}
