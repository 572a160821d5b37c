package ifconvert

import (
	"slices"

	"llopt/internal/analysis/fold"
	"llopt/internal/vectorizer/expr"
)

// A table of this many entries is too large for registers, and small enough to read through and to index with 16 bits.
const (
	minComputedEntries = 65
	maxComputedEntries = 1 << 14
)

// computeTableEntry returns what a load from a constant table gives, if the table holds a clamp or an absolute value
// of its index. It is nil otherwise. An index outside the table may give any value, since the program makes no such load.
func (conv *Converter) computeTableEntry(t expr.Type, address *expr.Node) *expr.Node {
	g := conv.Graph
	base, offset := g.SplitPointer(address)
	if base.Op != expr.LiveIn || !t.IsInt() || t.Bits > 32 || address.IsIndexOnly() {
		return nil
	}
	image, size := fold.ConstantBytes(conv.Func.Module, base.Value, 0), t.Bytes()
	if len(image) == 0 {
		return nil
	}
	quotient, isAligned := g.Sum(offset).Divided(size)
	if !isAligned {
		return nil
	}
	index := g.FromSum(quotient)
	first, last := max(g.Range(index).Lo, 0), min(g.Range(index).Hi, int64(len(image))/size-1)
	if last-first+1 < minComputedEntries || last >= maxComputedEntries {
		return nil
	}
	if !g.Range(index).Fits(expr.SExt, 16) {
		index = g.Cast(expr.SExt, g.Cast(expr.Trunc, index, expr.I16), expr.I64)
	}
	for _, isSigned := range []bool{false, true} {
		var entries []int64
		for bytes := range slices.Chunk(image[first*size:(last+1)*size], int(size)) {
			entry := t.Decode(bytes)
			if isSigned {
				entry = t.Wrap(entry)
			}
			entries = append(entries, entry)
		}
		if value := matchFunction(g, entries, g.Plus(index, -first)); value != nil {
			return g.Cast(expr.Trunc, value, t)
		}
	}
	return nil
}

// matchFunction returns entries[index] as arithmetic, or nil. It compares every entry.
func matchFunction(g *expr.Graph, entries []int64, index *expr.Node) *expr.Node {
	holds := func(function func(i int64) int64) bool {
		for i, entry := range entries {
			if function(int64(i)) != entry {
				return false
			}
		}
		return true
	}
	low, high := entries[0], entries[len(entries)-1]
	if rise := slices.Index(entries, low+1); rise > 0 {
		if bias := low + 1 - int64(rise); holds(func(i int64) int64 { return min(max(i+bias, low), high) }) {
			return g.ByConst(expr.SMin, g.ByConst(expr.SMax, g.Plus(index, bias), low), high)
		}
	}
	if zero := int64(slices.Index(entries, 0)); holds(func(i int64) int64 { return max(i-zero, zero-i) }) {
		return g.Intrinsic("abs", expr.I64, g.Plus(index, -zero))
	}
	return nil
}
