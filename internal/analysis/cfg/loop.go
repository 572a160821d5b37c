package cfg

import (
	"iter"
	"slices"

	"github.com/llir/llvm/ir"
)

// Loop is a natural loop: a header, and the blocks that it dominates and
// that can reach it. A cycle with two entries is no Loop.
//
// A Loop describes the function as it was when it was found, and keeps
// doing so after [Graph.Invalidate].
type Loop struct {
	Header   *ir.Block
	Blocks   []*ir.Block // in reverse postorder, except that each child's stand together, at its header's position
	Latches  []*ir.Block // each source of a back edge, once
	Parent   *Loop
	Children []*Loop

	forest   *loopForest
	in, size int   // the span of this loop and its descendants, in preorder
	blocks   int   // while building: the final length of Blocks
	outer    *Loop // while building: a known enclosing loop, for union-find
}

// Contains reports whether b is in l or in a loop nested in l.
func (l *Loop) Contains(b *ir.Block) bool {
	inner := l.forest.innermost[b]
	return inner != nil && l.in <= inner.in && inner.in < l.in+l.size
}

// Each iterates over the instructions of type T in l and in the loops nested in l.
func (l *Loop) Each[T ir.Instruction]() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, b := range l.Blocks {
			for _, inst := range b.Insts {
				if match, ok := inst.(T); ok && !yield(match) {
					return
				}
			}
		}
	}
}

// CountStores returns the number of stores in l and in the loops nested in l.
func (l *Loop) CountStores() (count int) {
	for range l.Each[*ir.InstStore]() {
		count++
	}
	return count
}

// NewRegion returns acyclic blocks with one entry, in reverse postorder, as the body of a loop that never repeats.
func NewRegion(blocks []*ir.Block) *Loop {
	region := &Loop{Header: blocks[0], Blocks: blocks, forest: &loopForest{innermost: map[*ir.Block]*Loop{}}, size: 1}
	for _, b := range blocks {
		region.forest.innermost[b] = region
	}
	return region
}

// Loops returns all natural loops, outer before inner, in reverse postorder of their headers.
func (g *Graph) Loops() []*Loop { return g.loops().all }

// LoopOf returns the innermost loop that contains b, or nil.
func (g *Graph) LoopOf(b *ir.Block) *Loop { return g.loops().innermost[b] }

// ListEntries returns the source of each edge that enters l.
func (g *Graph) ListEntries(l *Loop) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(g.Preds(l.Header)), l.Contains)
}

type loopForest struct {
	all       []*Loop
	innermost map[*ir.Block]*Loop
}

func (g *Graph) loops() *loopForest {
	if g.forest != nil {
		return g.forest
	}
	forest := &loopForest{innermost: map[*ir.Block]*Loop{}}
	for _, header := range slices.Backward(g.RPO()) { // inner loops first
		if latches := g.latches(header); len(latches) > 0 {
			l := &Loop{Header: header, Latches: latches, forest: forest, size: 1}
			g.claimBlocks(l)
			forest.all = append(forest.all, l)
		}
	}
	slices.Reverse(forest.all)
	forest.link(g.RPO())
	g.forest = forest
	return forest
}

func (g *Graph) latches(header *ir.Block) []*ir.Block {
	var latches []*ir.Block
	for _, pred := range g.Preds(header) {
		if g.Order(pred) >= g.Order(header) && g.Dominates(header, pred) {
			latches = append(latches, pred)
		}
	}
	return slices.Compact(latches) // the edges of one block are adjacent
}

// claimBlocks walks back from l's latches to its header. It steps over each
// loop found before as over one block, and adopts it.
func (g *Graph) claimBlocks(l *Loop) {
	innermost := l.forest.innermost
	innermost[l.Header] = l
	work := slices.Clone(l.Latches)
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if !g.Reachable(b) {
			continue
		}
		if innermost[b] == nil {
			innermost[b] = l
			work = append(work, g.Preds(b)...)
		} else if child := innermost[b].outermost(); child != l {
			child.Parent, child.outer = l, l
			l.size += child.size
			work = append(work, g.Preds(child.Header)...)
		}
	}
}

func (l *Loop) outermost() *Loop {
	for l.outer != nil {
		if l.outer.outer != nil {
			l.outer = l.outer.outer
		}
		l = l.outer
	}
	return l
}

// link fills in each loop's children, span and blocks.
func (f *loopForest) link(rpo []*ir.Block) {
	next := 0
	for _, l := range f.all {
		if l.Parent == nil {
			l.in = next
			next += l.size
			continue
		}
		l.in = l.Parent.in + 1
		if siblings := l.Parent.Children; len(siblings) > 0 {
			last := siblings[len(siblings)-1]
			l.in = last.in + last.size
		}
		l.Parent.Children = append(l.Parent.Children, l)
	}
	f.listBlocks(rpo)
}

// listBlocks gives each loop a part of its parent's list, so that a deep nest takes linear space.
func (f *loopForest) listBlocks(rpo []*ir.Block) {
	for _, l := range f.innermost {
		l.blocks++
	}
	for _, l := range slices.Backward(f.all) {
		if l.Parent != nil {
			l.Parent.blocks += l.blocks
		}
	}
	for _, b := range rpo {
		l := f.innermost[b]
		switch {
		case l == nil:
			continue
		case l.Header == b && l.Parent == nil:
			l.Blocks = make([]*ir.Block, 0, l.blocks)
		case l.Header == b:
			start := len(l.Parent.Blocks)
			l.Parent.Blocks = l.Parent.Blocks[:start+l.blocks]
			l.Blocks = l.Parent.Blocks[start : start : start+l.blocks]
		}
		l.Blocks = append(l.Blocks, b)
	}
}
