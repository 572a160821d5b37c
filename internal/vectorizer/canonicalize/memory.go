package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// IsDereferenceable reports whether a value of type t may be read at the address, whatever
// value its index has.
func (l *Loop) IsDereferenceable(address *expr.Node, t expr.Type) bool {
	base, offset := l.Graph.SplitPointer(address)
	r := l.Graph.Range(offset)
	return base.Op == expr.LiveIn && r.Lo >= 0 && r.Hi <= l.Alias.GetDereferenceableBytes(base.Value)-t.Bytes() ||
		address.IsInvariant() && slices.Contains(l.GetDereferenceable(), ifconvert.Location{Address: address, Type: t})
}

// hoistToPreheader returns a load, to run before the loop, of what the load n would read at
// the address in the first iteration. It is nil if that could fault where the
// program does not.
func (l *Loop) hoistToPreheader(n, address *expr.Node) *expr.Node {
	g := l.Graph
	predicate := g.True()
	if !l.IsDereferenceable(address, n.Type) {
		predicate = g.And(n.Predicate(), g.All(l.startConditions...))
		for _, e := range l.Exits[:n.Position().Exits] {
			if !e.Cond.IsIndexOnly() {
				return nil
			}
			predicate = g.And(predicate, g.Not(g.At(e.Cond, 0, g.Index(0))))
		}
	}
	// The checks for overlap come later, so until then a stale value may be garbage.
	if stale := expr.DependsOn(l.stale...); !predicate.IsInvariant() || stale(address) || stale(predicate) {
		return nil
	}
	for _, earlier := range l.Hoisted {
		if earlier.Address() == address && earlier.Type == n.Type && g.Implies(predicate, earlier.Predicate()) {
			l.Alias.Merge(earlier.Src, n.Src)
			return earlier
		}
	}
	load := g.Load(n.Type, expr.Preheader, predicate, address, expr.Position{}, n.Src)
	if l.Alias.Merge(load.Src, n.Src); n.Position().Stores > 0 {
		l.stale = append(l.stale, load)
	}
	return load
}

// hoistLoads moves the loads from fixed addresses before the loop.
func (l *Loop) hoistLoads() {
	for again := true; again; {
		again = false
		for _, n := range l.Loads() {
			if n.Level() != 0 || !n.Address().IsInvariant() || l.storesTo(n.Address()) {
				continue
			}
			if load := l.hoistToPreheader(n, n.Address()); load != nil {
				l.Hoisted = append(l.Hoisted, load)
				l.Map(l.Graph.Replacer(map[*expr.Node]*expr.Node{n: load}))
				again = true
				break
			}
		}
	}
}

func (l *Loop) storesTo(address *expr.Node) bool {
	return slices.ContainsFunc(l.LiveStores(), func(s ifconvert.Store) bool { return s.Address == address })
}

// promoteInvariantAddresses turns each location that the loop keeps writing into a carried value.
func (l *Loop) promoteInvariantAddresses() {
	g, changed := l.Graph, false
	for i := range l.Stores {
		s := l.Stores[i]
		if s.Predicate.IsFalse() || !s.Address.IsInvariant() {
			continue
		}
		first := g.Zero(s.Value.Type)
		loads := slices.DeleteFunc(l.Loads(), func(n *expr.Node) bool { return n.Address() != s.Address || n.Type != first.Type || n.Level() != 0 })
		if len(loads) > 0 {
			if first = l.hoistFirstValue(loads); first == nil {
				continue
			}
		}
		for _, n := range loads {
			l.Alias.Merge(s.Src, n.Src)
		}
		written := l.addCarried(g.False())
		for _, other := range l.Stores {
			if other.Address == s.Address {
				l.Carried[written].Next = g.Or(l.Carried[written].Next, other.Predicate)
				l.Alias.Merge(s.Src, other.Src)
			}
		}
		promoted, always := PromotedLocation{Address: s.Address, Written: l.Carried[written].Phi, Src: s.Src}, l.Carried[written].Next.IsTrue()
		promoted.isWriteOnly = !slices.ContainsFunc(l.Loads(), func(n *expr.Node) bool { return n.Address() == s.Address })
		if _, l.failure = l.PromoteLocation(0, s.Address, first); l.failure != nil {
			return
		}
		switch promoted.Phi = l.Carried[len(l.Carried)-1].Phi; {
		case always:
			promoted.Written = g.Not(g.Eq(g.Iter(0), g.Index(0)))
		case first.Op == expr.Load && first.Predicate().IsTrue():
			// This needs no flag, which would have to see a minimum in every iteration.
			promoted.Written = g.Not(l.haveSameBits(promoted.Phi, first))
		}
		l.Promoted, changed = append(l.Promoted, promoted), true
	}
	if changed {
		l.unpredicateLoads()
		l.skipDeadStores()
	}
}

// hoistFirstValue returns the value that loads from one fixed address find before the loop, or nil.
func (l *Loop) hoistFirstValue(loads []*expr.Node) *expr.Node {
	for _, n := range loads {
		if first := l.hoistToPreheader(n, n.Address()); first != nil && (n.Predicate().IsTrue() || len(loads) == 1 || first.Predicate().IsTrue()) {
			return first
		}
	}
	return nil
}

// mergeStores makes one store of those to the same address, as in both arms of an if.
func (l *Loop) mergeStores() {
	g := l.Graph
	for i := range l.Stores {
		for j := i + 1; j < len(l.Stores); j++ {
			first, second := &l.Stores[i], &l.Stores[j]
			if first.Address != second.Address || first.Value.Type != second.Value.Type || first.Predicate.IsFalse() || second.Predicate.IsFalse() {
				continue
			}
			first.Value, first.Predicate = g.Select(second.Predicate, second.Value, first.Value), g.Or(first.Predicate, second.Predicate)
			first.IsSunk = first.IsSunk || second.IsSunk
			l.Alias.Merge(first.Src, second.Src)
			second.Predicate, second.Value = g.False(), g.Const(expr.I8, 0)
		}
	}
}

// unpredicateLoads drops the predicate of each load that cannot fault.
func (l *Loop) unpredicateLoads() {
	g, loads := l.Graph, l.Loads()
	// An access counts only if no exit that must be tested may come between.
	tested := func(count int) int {
		return len(slices.DeleteFunc(slices.Clone(l.Exits[:count]), l.isCountable))
	}
	isAccessed := func(n *expr.Node) bool {
		when, exits := g.False(), tested(n.Position().Exits)
		for _, other := range loads {
			if other.Address() == n.Address() && other.Type == n.Type && other.Level() == 0 && tested(other.Position().Exits) <= exits {
				when = g.Or(when, other.Predicate())
			}
		}
		for _, s := range l.Stores {
			if s.Address == n.Address() && s.Value.Type == n.Type && tested(len(l.Exits)) == exits {
				when = g.Or(when, s.Predicate)
			}
		}
		return when.IsTrue()
	}
	l.Map(g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.Op != expr.Load || n.IsInvariant() || n.Predicate().IsTrue() {
			return nil
		}
		if l.IsDereferenceable(n.Address(), n.Type) || n.Level() == 0 && isAccessed(n) {
			unguarded := g.WithArgs(n, n.Args[0], g.True(), mapped(n.Address()))
			l.Alias.Merge(unguarded.Src, n.Src)
			return unguarded
		}
		return nil
	}))
}

// splitStraddlingLoads reads in pieces a value whose step is no multiple of its
// size, as when LLVM has joined two bytes of a three-byte sample.
func (l *Loop) splitStraddlingLoads() {
	g := l.Graph
	l.Map(g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.Op != expr.Load || !n.Type.IsInt() || n.IsInvariant() {
			return nil
		}
		step, ok := g.ConstStep(n.Address(), 0)
		if !ok || step%n.Type.Bytes() == 0 {
			return nil
		}
		size, whole := step&-step, g.Zero(n.Type)
		for at := int64(0); at < n.Type.Bytes(); at += size {
			piece := g.Load(expr.Int(int(8*size)), n.Args[0].Depth(), mapped(n.Predicate()), g.Plus(mapped(n.Address()), at), n.Position(), n.Src)
			whole = g.Or(whole, g.ByConst(expr.Shl, g.Cast(expr.ZExt, piece, n.Type), 8*at))
		}
		return whole
	}))
}

// forwardStores carries a value that one iteration stores and the next one loads,
// as in a[i] += a[i-1].
func (l *Loop) forwardStores() {
	g := l.Graph
	for i := range l.Stores {
		s := l.Stores[i]
		step, ok := g.ConstStep(s.Address, 0)
		if !ok || !s.Predicate.IsTrue() || !s.Address.IsIndexOnly() || max(step, -step) < s.Value.Type.Bytes() {
			continue
		}
		for _, n := range l.Loads() {
			if n.Level() != 0 || n.Type != s.Value.Type || !g.Difference(s.Address, n.Address()).Is(step) {
				continue
			}
			// Any other store that could come between fails its own test against s.
			if first := l.hoistToPreheader(n, g.At(n.Address(), 0, g.Index(0))); first != nil {
				c := l.addCarried(first)
				l.Carried[c].Next, l.Hoisted = s.Value, append(l.Hoisted, first)
				l.Map(g.Replacer(map[*expr.Node]*expr.Node{n: l.Carried[c].Phi}))
				break
			}
		}
	}
}
