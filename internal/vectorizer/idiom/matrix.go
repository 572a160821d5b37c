package idiom

import (
	"math/bits"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A matrix is a linear map over GF(2) on 64 bits. Each element is a column: the image of one bit.
type matrix [64]uint64

func newMatrix(getImage func(unit uint64) uint64) *matrix {
	m := new(matrix)
	for i := range m {
		m[i] = getImage(1 << i)
	}
	return m
}

func (m *matrix) apply(x uint64) (image uint64) {
	for ; x != 0; x &= x - 1 {
		image ^= m[bits.TrailingZeros64(x)]
	}
	return image
}

// A partialMap is a linear map that is defined on a subspace. It holds a basis in echelon form, indexed by the highest bit.
type partialMap struct{ basis, images [64]uint64 }

// reduce splits x into a part in the subspace and a remainder, and returns the image of that part. Both results are linear in x.
func (p *partialMap) reduce(x uint64) (image, remainder uint64) {
	for i := 63; i >= 0; i-- {
		if x>>i&1 != 0 {
			x, image = x^p.basis[i], image^p.images[i]
		}
	}
	return image, x
}

// getMatrix returns the map as reduce extends it to all values.
func (p *partialMap) getMatrix() *matrix {
	return newMatrix(func(unit uint64) uint64 {
		image, _ := p.reduce(unit)
		return image
	})
}

// define maps x to image. It reports false, and does nothing, if x is already in the subspace.
func (p *partialMap) define(x, image uint64) bool {
	known, remainder := p.reduce(x)
	if remainder != 0 {
		top := bits.Len64(remainder) - 1
		p.basis[top], p.images[top] = remainder, image^known
	}
	return remainder != 0
}

// maxSparseDiagonals is enough for a byte swap.
const maxSparseDiagonals = 8

// listDiagonals returns, for each amount of left rotation, the mask of the result's bits that take the input bit at that distance.
func (m *matrix) listDiagonals() (masks [64]uint64, count int) {
	for from, column := range m {
		for ; column != 0; column &= column - 1 {
			rotation := (bits.TrailingZeros64(column) - from) & 63
			if masks[rotation] == 0 {
				count++
			}
			masks[rotation] |= column & -column
		}
	}
	return masks, count
}

// estimateCycles returns the approximate cost of write.
func (m *matrix) estimateCycles() float64 {
	const denseCycles = 40
	if _, count := m.listDiagonals(); count <= maxSparseDiagonals {
		return float64(count)
	}
	return denseCycles
}

// write applies m to the 64-bit x: by rotations and masks if it has few diagonals, and else with a lane for each column.
func (m *matrix) write(w *writer, x value) value {
	if masks, count := m.listDiagonals(); count <= maxSparseDiagonals {
		image := irbuild.Index(0)
		for rotation, mask := range masks {
			if mask != 0 {
				image = w.Binary(expr.Xor, image, w.ByConst(expr.And, w.Call("fshl", expr.I64, x, x, irbuild.Index(int64(rotation))), int64(mask)))
			}
		}
		return image
	}
	var usedBits uint64
	for i, column := range m {
		usedBits |= column | min(column, 1)<<i
	}
	t := expr.Int(max(1<<bits.Len(uint(bits.Len64(usedBits)-1)), 16))
	lanes := w.Splat(w.Cast(expr.Trunc, x, t), irbuild.Fixed(t.Bits))
	isSet := w.IsNonzero(w.Binary(expr.And, lanes, irbuild.ConstVector(t, t.Bits, func(lane int) int64 { return 1 << lane })))
	columns := irbuild.ConstVector(t, t.Bits, func(lane int) int64 { return int64(m[lane]) })
	return w.Cast(expr.ZExt, w.ReduceBy(expr.Xor, w.Select(isSet, columns, irbuild.ConstLike(columns, 0))), expr.I64)
}
