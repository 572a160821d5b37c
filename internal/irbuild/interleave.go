package irbuild

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// An InterleaveGroup is a set of accesses of which each lane makes one to each member of Stride adjacent elements.
type InterleaveGroup struct {
	Memory
	Element    expr.Type
	Stride     int
	Members    []int // the elements accessed, rising from 0
	IsReversed bool  // later lanes have lower addresses; the caller reverses the vectors
	// MayTranspose lets a GroupTransposer load the group in its own way.
	MayTranspose bool
}

// A GroupTransposer is a Selector whose LoadInterleaved is much faster for some groups than the code of LLVM's vectorizer.
type GroupTransposer interface {
	TransposesGroup(target *Subtarget, group InterleaveGroup) bool
}

// A GroupMask selects the lanes of an interleave group. Its zero value selects all.
type GroupMask struct {
	Lanes Value
	// GetElements returns the mask of count elements in memory, from the element first on.
	GetElements func(first, count int) Value
}

// countElements returns how many elements vf lanes reach over. What follows the last member may lie outside the object.
func (g InterleaveGroup) countElements(vf VF) int {
	return (vf.Min-1)*g.Stride + g.Members[len(g.Members)-1] + 1
}

// CanInterleave accepts any load, and a store whose gaps can be masked.
func (Generic) CanInterleave(g InterleaveGroup, isStore, canMask bool) bool {
	return !isStore || len(g.Members) == g.Stride || canMask
}

// LoadInterleaved loads consecutive vectors and shuffles them.
func (Generic) LoadInterleaved(b *Builder, g InterleaveGroup, vf VF, mask GroupMask) []Value {
	// The last piece is moved back until it ends where the last member does.
	total, accessed := vf.Min*g.Stride, g.countElements(vf)
	lastPiece, moved := total-vf.Min, total-accessed
	var pieces []Value
	if moved == 0 && mask.Lanes == nil && !g.IsSpeculative && !b.Target.CanPermute(g.Element.Bits) {
		pieces = []Value{b.Load(g.Element, Fixed(total), g.Memory, nil)} // llc matches this form
	} else {
		for first := 0; first < accessed; first += vf.Min {
			start := min(first, accessed-vf.Min)
			var pieceMask Value
			if mask.Lanes != nil {
				pieceMask = mask.GetElements(start, vf.Min)
			}
			pieces, lastPiece, moved = append(pieces, b.Load(g.Element, vf, g.Plus(int64(start)*g.Element.Bytes()), pieceMask)), first, first-start
		}
	}
	members := make([]Value, len(g.Members))
	for i, element := range g.Members {
		members[i] = b.ShuffleMany(pieces, vf.Min, func(lane int) int {
			if index := lane*g.Stride + element; index < lastPiece {
				return index
			}
			return lane*g.Stride + element + moved
		})
	}
	return members
}

// StoreInterleaved shuffles the members into consecutive vectors.
func (Generic) StoreInterleaved(b *Builder, g InterleaveGroup, members []Value, mask GroupMask) {
	_, vf := GetElementAndVF(members[0])
	memberOf := make([]int, g.Stride) // by element; a gap repeats the first
	isMember := make([]int64, g.Stride)
	for i, element := range g.Members {
		memberOf[element], isMember[element] = i, -1
	}
	getSource := func(index int) int { return memberOf[index%g.Stride]*vf.Min + index/g.Stride }
	if mask.Lanes == nil && len(g.Members) == g.Stride && !b.Target.CanPermute(g.Element.Bits) {
		half := (len(members) + 1) / 2 // llc matches this form
		high := slices.Concat(members[half:], slices.Repeat([]Value{newPoison(members[0].Type())}, 2*half-len(members)))
		b.Store(b.Shuffle(b.Concat(members[:half]...), b.Concat(high...), vf.Min*g.Stride, getSource), g.Memory, nil)
		return
	}
	for first := 0; first < g.countElements(vf); first += vf.Min {
		var pieceMask Value
		if len(g.Members) < g.Stride {
			pieceMask = ConstVector(expr.Bool, vf.Min, func(lane int) int64 { return isMember[(first+lane)%g.Stride] })
		}
		if mask.Lanes != nil {
			pieceMask = b.And(pieceMask, mask.GetElements(first, vf.Min))
		}
		b.Store(b.ShuffleMany(members, vf.Min, func(lane int) int { return getSource(first + lane) }), g.Plus(int64(first)*g.Element.Bytes()), pieceMask)
	}
}
