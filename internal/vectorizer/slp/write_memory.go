package slp

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// locateWindow returns a window as it lies in one group of iterations.
func (w *writer) locateWindow(at window, group int) window {
	row, column := w.g.SplitConstantOffset(w.inGroup(at.row, group))
	return window{row, column + at.column, at.size}
}

func (w *writer) getMemory(at window) irbuild.Memory {
	return irbuild.Memory{Pointer: w.getScalar(at.row), Offset: at.column, Align: 1}
}

// isFollowedBy reports whether two windows are whole registers, one after the other.
func (at window) isFollowedBy(next window) bool {
	return at.size == registerBytes && next == window{at.row, at.column + at.size, at.size}
}

func (w *writer) writeLoad(parts []part) irbuild.Value {
	b, p, last := w.b, parts[0], parts[len(parts)-1]
	first := w.locateWindow(p.windows[0], p.group)
	switch {
	case len(parts) == 1 && first.size == registerBytes, first.isFollowedBy(w.locateWindow(last.windows[0], last.group)):
		return b.Load(expr.I8, getVF(parts, expr.I8), w.getMemory(first), nil)
	case len(parts) == 2:
		return b.Concat(w.getLanes(parts[:1], expr.I8), w.getLanes(parts[1:], expr.I8))
	}
	t := expr.Int(int(8 * first.size))
	return b.BuildVector(t, getVF(parts, t), func(lane int) irbuild.Value {
		if lane >= len(p.windows) {
			return nil
		}
		return b.Load(t, irbuild.Scalar, w.getMemory(w.locateWindow(p.windows[lane], p.group)), nil)
	})
}

func (w *writer) writeStore(s packedStore) {
	b, first, parts := w.b, s.windows[0], w.listParts(s.value)
	b.Source = s.source
	var maskBits irbuild.Value
	if s.masks != nil {
		maskBits = b.MaskBits(b.GetMaskCondition(b.Freeze(w.getLanes(w.listParts(s.masks), expr.I8))))
	} else if w.copies == 2 && w.locateWindow(first, 0).isFollowedBy(w.locateWindow(first, 1)) {
		b.Store(w.getValue(parts), w.getMemory(first), nil)
		return
	}
	t := expr.Int(int(8 * min(first.size, registerBytes/2)))
	lanes := w.getLanes(parts, t)
	for group := range w.copies {
		half := b.Slice(lanes, group*countLanes(t), countLanes(t))
		for i, at := range s.windows {
			value := half
			if at.size < registerBytes {
				value = b.ExtractLane(half, i)
			}
			var isWritten irbuild.Value
			if maskBits != nil {
				isWritten = b.IsNonzero(b.ByConst(expr.And, maskBits, 1<<(group*registerBytes+i)))
			}
			if to := w.getMemory(w.locateWindow(at, group)); at.size < registerBytes {
				b.Store(value, to, isWritten)
			} else {
				b.If(isWritten, func() { b.Store(value, to, nil) })
			}
		}
	}
}
