package nest

import (
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A band is a chain of perfectly nested loops, which may run in any order that respects the dependences.
type band struct {
	loops    []*loop // with guards
	counters []symbol
	domain   system
	outer    []*loop
	body     []item
	// reductions pass through all the loops, and give the same result in any order. Each has the phi and next of the
	// innermost loop, and the init and result of the outermost.
	reductions []carried
}

// findBand returns the longest band that starts at l, which lies within outer, or nil.
// Loads between its loops, which LLVM has hoisted there, move into its body.
func (n *nest) findBand(l *loop, outer []*loop) *band {
	b := &band{loops: []*loop{l}, outer: outer, body: l.body, reductions: l.carried}
	for len(b.body) > 0 {
		inner, isLoop := b.body[len(b.body)-1].(*loop)
		if !isLoop {
			break
		}
		loads := b.body[:len(b.body)-1]
		reductions, ok := continueReductions(b.reductions, inner)
		if !ok || slices.ContainsFunc(loads, func(it item) bool { return !n.canSink(it, inner) }) {
			break
		}
		b.loops, b.reductions, b.body = append(b.loops, inner), reductions, nil
		for _, it := range loads {
			sunk := *it.(*access)
			sunk.loops = slices.Concat(outer, b.loops)
			b.body = append(b.body, &sunk)
		}
		b.body = append(b.body, inner.body...)
	}
	b.counters, b.domain = listCounters(b.loops), getDomain(b.loops)
	if len(b.counters) == 0 || slices.ContainsFunc(b.reductions, func(c carried) bool { return !n.isReorderable(c, b) }) {
		return nil
	}
	return b
}

// canSink reports whether it is a load that reads the same value at any time during the loop inner, which follows it.
func (n *nest) canSink(it item, inner *loop) bool {
	load, isAccess := it.(*access)
	return isAccess && !load.isStore &&
		!slices.ContainsFunc(listStores(inner), func(store *access) bool { return n.mayOverlap(load, store, listCounters(load.loops)) })
}

// continueReductions returns the carried values of a band with inner added, if each only passes through inner.
func continueReductions(outer []carried, inner *loop) (joined []carried, ok bool) {
	for _, c := range outer {
		index := slices.IndexFunc(inner.carried, func(k carried) bool { return k.init == c.phi && k.result == c.next })
		if index < 0 || usesValue([]item{inner}, c.phi, inner.carried[index].phi) || expr.DependsOn(c.phi)(inner.carried[index].next) {
			return nil, false
		}
		joined = append(joined, carried{inner.carried[index].phi, c.init, inner.carried[index].next, c.result})
	}
	return joined, len(outer) == len(inner.carried)
}

// usesValue reports whether a store in items, or a carried value other than that of exceptPhi, uses leaf.
func usesValue(items []item, leaf, exceptPhi *expr.Node) bool {
	depends := expr.DependsOn(leaf)
	for l := range walk[*loop](items...) {
		if slices.ContainsFunc(l.carried, func(c carried) bool { return c.phi != exceptPhi && (depends(c.init) || depends(c.next)) }) {
			return true
		}
	}
	return slices.ContainsFunc(listStores(items...), func(store *access) bool { return depends(store.value) })
}

// isReorderable reports whether c is an integer reduction whose intermediate values nothing in b uses.
func (n *nest) isReorderable(c carried, b *band) bool {
	return n.isIntegerReduction(c) && !usesValue([]item{&loop{body: b.body, carried: b.reductions}}, c.phi, c.phi)
}

func (n *nest) isIntegerReduction(c carried) bool {
	if !c.phi.Type.IsInt() {
		return false
	}
	depends := expr.DependsOn(c.phi)
	if c.phi.Type != expr.Bool && !depends(n.graph.Difference(c.next, c.phi)) {
		return true
	}
	return c.next.Op.IsAssociative() && c.next.Op.IsCommutative() && slices.Contains(c.next.Args, c.phi) && depends(c.next.Args[0]) != depends(c.next.Args[1])
}

// listDependences returns the dependences between iterations of b.
func (b *band) listDependences(n *nest) []dependence {
	dependences := n.listDependences(listStores(b.body...), listAccesses(b.body...), listCounters(b.outer))
	return slices.DeleteFunc(dependences, func(d dependence) bool { return d.directions.getSign(b.counters) == 0 })
}

func (b *band) getLoop(counter symbol) *loop {
	return b.loops[slices.IndexFunc(b.loops, func(l *loop) bool { return l.counter == counter })]
}

// getExtent returns the number of values from the least to the greatest that counter takes in b, or more.
func (b *band) getExtent(n *nest, counter symbol) polynomial {
	l := b.getLoop(counter)
	return n.getExtreme(l.last.sub(l.first), slices.Concat(b.outer, b.loops), true).plus(1)
}

// A level is one loop of a new order. With a tileSize it steps from tile to tile, and a later level runs counter within the tile.
type level struct {
	counter  symbol
	tileSize int64
}

func toLevels(counters ...symbol) (levels []level) {
	for _, counter := range counters {
		levels = append(levels, level{counter: counter})
	}
	return levels
}

// scanDomain returns loops, each the body of the one before, that visit domain in the order of levels (Ancourt and Irigoin, "Scanning
// Polyhedra with DO Loops"). The counters hidden are left to the body. It also returns domain with the bounds of the tiles.
// The loops are nil if a bound needs a division by no power of two.
func (b *band) scanDomain(domain system, levels []level, hidden ...symbol) ([]*loop, system) {
	unbound := slices.Clone(hidden)
	for _, lv := range levels {
		if lv.tileSize == 0 {
			unbound = append(unbound, lv.counter)
		}
	}
	// The first loop tests the constraints that have none of the counters.
	guards := slices.DeleteFunc(slices.Clone(domain), func(p polynomial) bool { return p.has(unbound...) })
	var loops []*loop
	for _, lv := range levels {
		others := slices.DeleteFunc(slices.Clone(unbound), func(counter symbol) bool { return counter == lv.counter })
		l := &loop{counter: lv.counter, step: 1, source: b.loops[0].source}
		if slices.Contains(b.counters, lv.counter) {
			l.source = b.getLoop(lv.counter).source
		}
		bounds := removeRedundant(domain.project(others...).filter(lv.counter), getDomain(slices.Concat(b.outer, loops)), lv.counter)
		if !isScannable(bounds, lv.counter) {
			return nil, nil
		}
		if lv.tileSize == 0 {
			unbound = others
		} else {
			l.counter, l.step = lv.counter+firstOffset, lv.tileSize
			first := newVariable(l.counter)
			bounds, domain = bounds.substitute(lv.counter, first), domain.with(newInterval(lv.counter, first, first.plus(lv.tileSize-1))...)
		}
		if l.constraints, guards = bounds.with(guards...), nil; len(loops) > 0 {
			loops[len(loops)-1].body = []item{l}
		}
		loops = append(loops, l)
	}
	return loops, domain
}

// removeRedundant drops each bound of counter that the others imply within context.
func removeRedundant(bounds, context system, counter symbol) system {
	for i := len(bounds) - 1; i >= 0 && len(bounds) > 2; i-- {
		others := slices.Delete(slices.Clone(bounds), i, i+1)
		if isScannable(others, counter) && context.with(others...).implies(bounds[i]) {
			bounds = others
		}
	}
	return bounds
}

// isScannable reports whether bounds limit counter on both sides, with factors that are powers of two.
func isScannable(bounds system, counter symbol) bool {
	hasLower, hasUpper := false, false
	for _, p := range bounds {
		factor := p.getCounterFactor(counter)
		if bits.OnesCount64(uint64(abs(factor))) != 1 {
			return false
		}
		hasLower, hasUpper = hasLower || factor > 0, hasUpper || factor < 0
	}
	return hasLower && hasUpper
}

// fillLoops puts the body of b into the innermost of loops, and passes the reductions of b through all of them.
func (b *band) fillLoops(n *nest, loops []*loop) *loop {
	loops[len(loops)-1].body = b.body
	for _, c := range b.reductions {
		phi, next := c.phi, c.next
		for _, l := range slices.Backward(loops[1:]) {
			k := carried{phi, n.newLeaf(phi.Type), next, n.newLeaf(phi.Type)}
			l.carried, phi, next = append(l.carried, k), k.init, k.result
		}
		loops[0].carried = append(loops[0].carried, carried{phi, c.init, next, c.result})
	}
	return loops[0]
}
