// Package ifconvert turns loops of IR into graphs, and changes nothing.
//
// An if-converted body has no control flow: each block has become a predicate, each phi a
// select, and each induction a function of the iteration number. What LLVM has
// made of one source loop, unrolled or vectorized beside its remainder, is
// if-converted as the single loop that it once was.
package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// Body is one iteration of a loop. All of it holds only as long as no exit
// is taken, so predicates do not mention exits.
type Body struct {
	Graph   *expr.Graph
	Carried []expr.Carried
	Stores  []Store // in program order
	Exits   []Exit  // in program order
}

// Store writes Value to Address if Predicate holds.
type Store struct {
	Address, Value, Predicate *expr.Node
	Src                       ir.Instruction
	// IsSunk says that the program also stores here at other times, which may be
	// left out only if no other access sees these bytes.
	IsSunk bool
}

// Exit leaves the loop if Cond holds.
type Exit struct {
	Cond      *expr.Node
	IsAtLatch bool // it is tested when the rest of the iteration is done
	IsCold    bool // it ends in a panic or an abort
	// IsFallback says that the program stays in the loop. Only the new code cannot go on.
	IsFallback bool
}

// Map replaces every node of the body.
func (b *Body) Map(mapped expr.Mapping) {
	for i := range b.Carried {
		c := &b.Carried[i]
		c.Init, c.Next = mapped(c.Init), mapped(c.Next)
	}
	for i := range b.Stores {
		s := &b.Stores[i]
		s.Address, s.Value, s.Predicate = mapped(s.Address), mapped(s.Value), mapped(s.Predicate)
	}
	for i := range b.Exits {
		b.Exits[i].Cond = mapped(b.Exits[i].Cond)
	}
}

// Clone returns a body that may be edited apart from b.
func (b *Body) Clone() *Body {
	return &Body{b.Graph, slices.Clone(b.Carried), slices.Clone(b.Stores), slices.Clone(b.Exits)}
}

// Roots returns the nodes from which all that an iteration computes is reached.
func (b *Body) Roots() []*expr.Node {
	var roots []*expr.Node
	for _, c := range b.Carried {
		roots = append(roots, c.Next)
	}
	for _, s := range b.Stores {
		roots = append(roots, s.Address, s.Value, s.Predicate)
	}
	for _, e := range b.Exits {
		roots = append(roots, e.Cond)
	}
	return roots
}

// Loads returns the loads that run inside the loop, or a loop within it.
func (b *Body) Loads() []*expr.Node {
	return slices.DeleteFunc(expr.Find(expr.Load, b.Roots()...), (*expr.Node).IsInvariant)
}

// NewPhi returns a carried value that the body, a loop at this depth, does not have yet.
func (b *Body) NewPhi(t expr.Type, depth int) *expr.Node {
	// Indices are never reused, since nodes about a dropped phi may live on.
	index := 0
	for _, c := range b.Carried {
		index = max(index, int(c.Phi.Aux&0xffff)+1)
	}
	for depth == 0 && b.Graph.HasPhi(t, depth, index) {
		index++
	}
	return b.Graph.Phi(t, depth, index)
}

// PromoteLocation replaces the stores to one fixed address, and the loads from
// it, with a new last carried value that starts as first. The caller stores it,
// and passes any other nodes of the body through the mapping.
func (b *Body) PromoteLocation(depth int, address, first *expr.Node) (expr.Mapping, error) {
	g := b.Graph
	phi := b.NewPhi(first.Type, depth)
	stores := slices.Clone(b.Stores)
	// held returns the value in memory after the first count stores.
	held := func(count int, mapped expr.Mapping) *expr.Node {
		v := phi
		for _, s := range stores[:count] {
			if s.Address == address {
				v = g.Select(mapped(s.Predicate), mapped(s.Value), v)
			}
		}
		return v
	}
	if slices.ContainsFunc(stores, func(s Store) bool { return s.Address == address && s.Value.Type != phi.Type }) {
		return nil, remark.Reject("MixedTypes", "one address is written with several types")
	}
	mapped := g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		switch {
		case !n.VariesIn(depth):
			return n
		case n.Op == expr.Load && n.Address() == address && n.Type == phi.Type && n.Level() == depth:
			return held(n.Position().Stores, mapped)
		}
		return nil // any other read of these bytes fails the test for overlap
	})
	next := held(len(stores), mapped)
	b.Map(mapped)
	b.Carried = append(b.Carried, expr.Carried{Phi: phi, Init: first, Next: next})
	// Positions count stores, so these stay in the list and never run.
	for i, s := range stores {
		if s.Address == address {
			b.Stores[i].Predicate, b.Stores[i].Value = g.False(), g.Const(expr.I8, 0)
		}
	}
	return mapped, nil
}
