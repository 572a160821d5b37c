// Package cfg answers questions about one function's control flow and
// def-use chains, and holds the few edits that change edges.
//
// Each analysis is built on first use and all are forgotten together, by
// [Graph.Invalidate]. None recurses, and all take near-linear time, so a
// function of 100,000 blocks is ordinary input.
package cfg

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/llfile"
)

// Graph holds the cached analyses of one function body.
// The slices that it returns are shared: callers must not change them.
type Graph struct {
	f    *llfile.Func
	body *ir.Func
	cache
}

type cache struct {
	edges  *edges
	dom    *domTree
	forest *loopForest
	defs   definitions
	uses   useLists
}

// New returns the graph of body, which belongs to f.
func New(f *llfile.Func, body *ir.Func) *Graph {
	return &Graph{f: f, body: body}
}

// Body returns the function that g describes.
func (g *Graph) Body() *ir.Func { return g.body }

// Invalidate forgets every analysis. Call it after any direct edit.
func (g *Graph) Invalidate() { g.cache = cache{} }

// Preds returns the source of each edge into b, unreachable sources included.
func (g *Graph) Preds(b *ir.Block) []*ir.Block {
	if n := g.flow().nodes[b]; n != nil {
		return n.preds
	}
	return nil
}

// RPO returns the reachable blocks in reverse postorder: each comes after
// all its predecessors, except those of back edges.
func (g *Graph) RPO() []*ir.Block { return g.flow().rpo }

// Order returns b's position in [Graph.RPO], or -1 if b is unreachable.
func (g *Graph) Order(b *ir.Block) int {
	if n := g.flow().nodes[b]; n != nil {
		return n.order
	}
	return -1
}

// Reachable reports whether a path leads from the entry to b.
func (g *Graph) Reachable(b *ir.Block) bool { return g.Order(b) >= 0 }

// node is a block with its position in one depth-first search from the entry.
type node struct {
	block  *ir.Block
	preds  []*ir.Block
	succs  []*node
	parent *node // in the search tree
	pre    int   // preorder number; -1 if unreachable
	order  int   // reverse postorder number; -1 if unreachable
}

type edges struct {
	nodes    map[*ir.Block]*node
	preorder []*node
	rpo      []*ir.Block
}

func (g *Graph) flow() *edges {
	if g.edges == nil {
		g.edges = buildEdges(g.body.Blocks)
	}
	return g.edges
}

func buildEdges(blocks []*ir.Block) *edges {
	e := &edges{nodes: make(map[*ir.Block]*node, len(blocks))}
	nodes := make([]node, len(blocks))
	for i, b := range blocks {
		nodes[i] = node{block: b, pre: -1, order: -1}
		e.nodes[b] = &nodes[i]
	}
	for i, b := range blocks {
		for _, s := range Succs(b) {
			if to := e.nodes[s]; to != nil { // the verifier reports the others
				to.preds = append(to.preds, b)
				nodes[i].succs = append(nodes[i].succs, to)
			}
		}
	}
	if len(nodes) > 0 {
		e.search(&nodes[0])
	}
	return e
}

// search numbers the nodes. It takes successors last to first, so that
// reverse postorder has a branch's true side before its false side.
func (e *edges) search(entry *node) {
	entry.pre = 0
	e.preorder = append(e.preorder, entry)
	for n := entry; n != nil; {
		if len(n.succs) == 0 {
			e.rpo = append(e.rpo, n.block)
			n = n.parent
			continue
		}
		next := n.succs[len(n.succs)-1]
		n.succs = n.succs[:len(n.succs)-1]
		if next.pre < 0 {
			next.pre, next.parent = len(e.preorder), n
			e.preorder = append(e.preorder, next)
			n = next
		}
	}
	slices.Reverse(e.rpo)
	for i, b := range e.rpo {
		e.nodes[b].order = i
	}
}
