package nest

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// promoteLocations returns items with each location that a loop stores in every iteration kept in a register during that loop.
// outer are the loops around items.
//
//	for k { c[i] = c[i] + x[k] }   =>   s = c[i]; for k { s = s + x[k] }; c[i] = s
func (n *nest) promoteLocations(items []item, outer []*loop) (result []item) {
	for _, it := range items {
		original, isLoop := it.(*loop)
		if !isLoop {
			result = append(result, it)
			continue
		}
		l := new(*original)
		l.body = n.promoteLocations(l.body, append(slices.Clip(outer), l))
		// The accesses that leave the loop must not run if it is empty.
		nonEmpty := slices.DeleteFunc(l.constraints.project(l.counter), getDomain(outer).with(n.listNonEmptyLoops()...).implies)
		var before, after []item
		if len(nonEmpty) == 0 {
			before, result = result, nil
		}
		for l.counter != noCounter && hasUnitFactors(l.constraints, l.counter) {
			store := n.findPromotable(l, listCounters(outer))
			if store == nil {
				break
			}
			before, after = n.promoteLocation(l, store, before, after, listCounters(outer))
		}
		if len(nonEmpty) == 0 || len(after) == 0 {
			result = slices.Concat(result, before, []item{l}, after)
			continue
		}
		guard := &loop{constraints: nonEmpty, source: l.source, body: slices.Concat(before, []item{l}, after)}
		for _, c := range original.carried {
			guard.carried = append(guard.carried, carried{n.newLeaf(c.phi.Type), c.init, c.result, c.result})
		}
		result = append(result, guard)
	}
	return result
}

// listNonEmptyLoops returns constraints on the parameters that the run-time checks ensure: unguarded loops have an iteration.
func (n *nest) listNonEmptyLoops() (constraints system) {
	for _, a := range n.assumptions {
		if a.least == 0 && a.value.isInvariant() && !hasGuard(a.loops) {
			constraints.insert(a.value)
		}
	}
	return constraints
}

func hasUnitFactors(s system, counters ...symbol) bool {
	return !slices.ContainsFunc(s, func(p polynomial) bool {
		return slices.ContainsFunc(counters, func(counter symbol) bool { return abs(p.getCounterFactor(counter)) > 1 })
	})
}

// findPromotable returns a store in the body of l to a fixed location, which l otherwise reaches only by the same address in its body.
func (n *nest) findPromotable(l *loop, outer []symbol) *access {
	for _, it := range l.body {
		store, isAccess := it.(*access)
		if !isAccess || !store.isStore || store.isFill() || store.variesIn(l.counter) {
			continue
		}
		if !slices.ContainsFunc(listAccesses(l), func(other *access) bool {
			return (!other.hasSameLocation(store) || !slices.Contains(l.body, item(other))) && n.mayOverlap(store, other, outer)
		}) {
			return store
		}
	}
	return nil
}

// promoteLocation turns the accesses of l to the location of store into a carried value. It returns the new items around l.
func (n *nest) promoteLocation(l *loop, store *access, before, after []item, outer []symbol) (_, _ []item) {
	t, final := store.value.Type, *store
	c := carried{phi: n.newLeaf(t), init: n.graph.Zero(t), result: n.newLeaf(t)}
	forwarded := map[*expr.Node]*expr.Node{}
	mapped := n.graph.Rewriter(func(node *expr.Node, mapped expr.Mapping) *expr.Node { return mapped(forwarded[node]) })
	current := c.phi
	l.body = slices.DeleteFunc(slices.Clone(l.body), func(it item) bool {
		a, isAccess := it.(*access)
		switch {
		case !isAccess || !a.hasSameLocation(store):
			return false
		case a.isStore:
			current = a.value
		default:
			forwarded[a.value] = current
		}
		return true
	})
	// A store just before the loop gives the first value, and is then dead.
	index := len(before) - 1
	for index >= 0 && !slices.ContainsFunc(listAccesses(before[index]), func(a *access) bool { return n.mayOverlap(store, a, outer) }) {
		index--
	}
	var earlier *access
	if index >= 0 {
		earlier, _ = before[index].(*access)
	}
	if earlier != nil && earlier.isStore && earlier.hasSameLocation(store) {
		c.init, before = earlier.value, slices.Delete(slices.Clone(before), index, index+1)
	} else if len(forwarded) > 0 {
		load := *store
		load.isStore, load.value = false, n.newLeaf(t)
		c.init, before = load.value, append(slices.Clip(before), &load)
	}
	// LLVM may already carry the value that it stores.
	if index := slices.IndexFunc(l.carried, func(k carried) bool { return k.next == current }); index >= 0 && len(forwarded) == 0 {
		final.value = l.carried[index].result
		return before, append(after, &final)
	}
	c.next, final.value = current, c.result
	l.carried = append(slices.Clone(l.carried), c)
	*l = *mapValues([]item{l}, mapped)[0].(*loop)
	return before, append(after, &final)
}

// demotePhis returns items with loads in place of the carried values that LLVM has made to pass an element to the next iteration.
// They would tie the iterations to their order. It reports whether there were any.
//
//	p = a[0]; for j { p = p + x[j]; a[j+1] = p }   =>   for j { a[j+1] = a[j] + x[j] }
func (n *nest) demotePhis(items []item) (result []item, isChanged bool) {
	for _, it := range items {
		if original, isLoop := it.(*loop); isLoop {
			l := new(*original)
			var isInnerChanged bool
			l.body, isInnerChanged = n.demotePhis(l.body)
			for n.demotePhi(l, result) {
				isInnerChanged = true
			}
			it, isChanged = l, isChanged || isInnerChanged
		}
		result = append(result, it)
	}
	return result, isChanged
}

// demotePhi replaces one phi of l with a load. Its carried value stays, in case that its result is used.
func (n *nest) demotePhi(l *loop, before []item) bool {
	for i, c := range l.carried {
		source := n.findLastHolder(l.body, c.next)
		if l.counter == noCounter || source == nil || source.isIrregular() || source.row != nil && source.row.variesIn(l.counter) || !usesValue([]item{l}, c.phi, nil) {
			continue
		}
		// An array that the input never reads may be a writeonly parameter.
		if !slices.ContainsFunc(source.array.accesses, func(a *access) bool { return !a.isStore }) {
			continue
		}
		load := *source
		load.isStore, load.value, load.offset = false, c.phi, source.offset.substitute(l.counter, newVariable(l.counter).plus(-1))
		load.position = listAccesses(l)[0].position - 1
		first := load
		first.offset = load.offset.substitute(l.counter, l.first)
		if holder := n.findLastHolder(before, c.init); holder == nil || !holder.hasSameLocation(&first) {
			continue
		}
		l.carried = slices.Clone(l.carried)
		l.carried[i].phi, l.carried[i].init = n.newLeaf(c.phi.Type), n.graph.Zero(c.phi.Type)
		l.body = slices.Insert(slices.Clone(l.body), 0, item(&load))
		return true
	}
	return false
}

// findLastHolder returns an access among items whose location holds the value node at their end, or nil.
func (n *nest) findLastHolder(items []item, node *expr.Node) *access {
	for i, it := range slices.Backward(items) {
		if a, isAccess := it.(*access); isAccess && a.value == node && !a.isFill() &&
			!slices.ContainsFunc(listStores(items[i+1:]...), func(store *access) bool { return n.mayOverlap(a, store, listCounters(a.loops)) }) {
			return a
		}
	}
	return nil
}
