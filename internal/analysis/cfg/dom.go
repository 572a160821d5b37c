package cfg

import (
	"slices"

	"github.com/llir/llvm/ir"
)

// Dominates reports whether every path from the entry to b passes through a.
// A block dominates itself and, as in LLVM, every unreachable block.
func (g *Graph) Dominates(a, b *ir.Block) bool {
	inB, _ := g.DomSpan(b)
	if inB < 0 {
		return true
	}
	inA, outA := g.DomSpan(a)
	return inA <= inB && inB < outA
}

// Idom returns b's immediate dominator: nil for the entry and for unreachable blocks.
func (g *Graph) Idom(b *ir.Block) *ir.Block {
	n := g.flow().nodes[b]
	if n == nil || n.pre <= 0 {
		return nil
	}
	return g.edges.preorder[g.dominators().idom[n.pre]].block
}

// DomSpan returns b's preorder number in the dominator tree, and the number
// after those of all blocks that b dominates. Both are -1 if b is unreachable.
func (g *Graph) DomSpan(b *ir.Block) (in, out int) {
	n := g.flow().nodes[b]
	if n == nil || n.pre < 0 {
		return -1, -1
	}
	d := g.dominators()
	return d.in[n.pre], d.in[n.pre] + d.size[n.pre]
}

// Frontier returns the blocks where b's dominance ends: those that have a
// predecessor which b dominates, and that b does not strictly dominate.
func (g *Graph) Frontier(b *ir.Block) []*ir.Block {
	d := g.dominators()
	if d.frontier == nil {
		d.frontier = g.buildFrontiers()
	}
	return d.frontier[b]
}

// buildFrontiers follows Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
func (g *Graph) buildFrontiers() map[*ir.Block][]*ir.Block {
	frontier := map[*ir.Block][]*ir.Block{}
	for _, join := range g.RPO() {
		idom := g.Idom(join)
		for _, b := range g.Preds(join) {
			for ; b != idom && g.Reachable(b); b = g.Idom(b) {
				list := frontier[b]
				if len(list) > 0 && list[len(list)-1] == join {
					break // an earlier predecessor has climbed from here
				}
				frontier[b] = append(list, join)
			}
		}
	}
	return frontier
}

// domTree is indexed by the preorder numbers of the depth-first search.
type domTree struct {
	idom, in, size []int
	frontier       map[*ir.Block][]*ir.Block
}

func (g *Graph) dominators() *domTree {
	if g.dom == nil {
		g.dom = numberTree(computeImmediateDominators(g.flow()))
	}
	return g.dom
}

// numberTree relies on a dominator's number being below that of the blocks it dominates.
func numberTree(idom []int) *domTree {
	n := len(idom)
	d := &domTree{idom: idom, in: make([]int, n), size: make([]int, n)}
	for v := n - 1; v >= 0; v-- {
		d.size[v]++
		if v > 0 {
			d.size[idom[v]] += d.size[v]
		}
	}
	taken := make([]int, n) // numbers given to each node's children so far
	for v := 1; v < n; v++ {
		d.in[v] = d.in[idom[v]] + 1 + taken[idom[v]]
		taken[idom[v]] += d.size[v]
	}
	return d
}

// computeImmediateDominators is the simple algorithm of Lengauer and Tarjan, "A Fast
// Algorithm for Finding Dominators in a Flowgraph". The shorter iterative one
// is quadratic on a long chain of tests that share an exit.
func computeImmediateDominators(e *edges) []int {
	n := len(e.preorder)
	idom := make([]int, n)
	forest := newSemiForest(n)
	bucket := make([][]int, n)
	for w := n - 1; w > 0; w-- {
		for _, pred := range e.preorder[w].preds {
			if v := e.nodes[pred].pre; v >= 0 {
				forest.semi[w] = min(forest.semi[w], forest.semi[forest.eval(v)])
			}
		}
		bucket[forest.semi[w]] = append(bucket[forest.semi[w]], w)
		parent := e.preorder[w].parent.pre
		forest.ancestor[w] = parent
		for _, v := range bucket[parent] {
			idom[v] = parent
			if u := forest.eval(v); forest.semi[u] < forest.semi[v] {
				idom[v] = u
			}
		}
		bucket[parent] = bucket[parent][:0]
	}
	for w := 1; w < n; w++ {
		if idom[w] != forest.semi[w] {
			idom[w] = idom[idom[w]]
		}
	}
	return idom
}

// semiForest is the paper's forest with path compression. A root's ancestor is -1.
type semiForest struct{ semi, ancestor, label, path []int }

func newSemiForest(n int) *semiForest {
	f := &semiForest{semi: make([]int, n), ancestor: make([]int, n), label: make([]int, n)}
	for v := range n {
		f.semi[v], f.ancestor[v], f.label[v] = v, -1, v
	}
	return f
}

// eval returns the node of least semidominator on the path from v up to, but without, its root.
func (f *semiForest) eval(v int) int {
	f.path = f.path[:0]
	for u := v; f.ancestor[u] >= 0 && f.ancestor[f.ancestor[u]] >= 0; u = f.ancestor[u] {
		f.path = append(f.path, u)
	}
	for _, u := range slices.Backward(f.path) {
		up := f.ancestor[u]
		if f.semi[f.label[up]] < f.semi[f.label[u]] {
			f.label[u] = f.label[up]
		}
		f.ancestor[u] = f.ancestor[up]
	}
	return f.label[v]
}
