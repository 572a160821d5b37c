package split

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A pivot is an element that each iteration reads, within the row that the loop writes. A segment reads it once.

// hoistPivots ends the segment at the iteration that changes a pivot. No exit may be taken within Length.
func (l *linearizer) hoistPivots(speculatesFloats bool) {
	g, body := l.g, l.Scope.Body
	for _, load := range body.Loads() {
		if !load.Address().IsInvariant() || !load.Predicate().IsTrue() {
			continue
		}
		stores := slices.DeleteFunc(slices.Clone(body.Stores), func(s ifconvert.Store) bool { return l.Scope.Alias.AreDisjoint(s.Src, load.Src, true) })
		if !slices.ContainsFunc(stores, func(s ifconvert.Store) bool { return l.mayBeInRow(load, s) }) || slices.ContainsFunc(stores, func(s ifconvert.Store) bool { return !l.hasConstantStride(s) }) {
			continue
		}
		pivot := l.hoistLoad(load, load.Address())
		for _, s := range stores {
			length := l.countBeforeOverlap(s, load.Address(), load.Type)
			if load.Position().Stores == 0 { // the iteration that overwrites the pivot has read it before
				length = g.Plus(length, 1)
			}
			l.PivotLength = g.Binary(expr.UMin, l.PivotLength, length)
		}
		if len(body.Stores) == 1 && !speculatesFloats {
			l.lookAhead(stores[0], load, pivot)
		} else {
			l.MayLookAhead = g.False()
		}
		l.forEachInstruction(func(s *ifconvert.LoopScope, inst ir.Instruction) {
			if s.GetNode(inst) == load {
				l.Replacements[inst] = pivot
			}
		})
		l.HasPivot = true
		l.addFeature("pivot")
	}
}

func (l *linearizer) hoistLoad(load, address *expr.Node) *expr.Node {
	return l.g.Load(load.Type, expr.Preheader, l.g.True(), address, expr.Position{}, load.Src)
}

// getAddress returns the address of a store within the segment.
func (l *linearizer) getAddress(s ifconvert.Store) *expr.Node {
	return l.results[scopedNode{l.Scope, s.Address}]
}

func (l *linearizer) hasConstantStride(s ifconvert.Store) bool {
	if l.getAddress(s) == nil {
		return false
	}
	step, ok := l.g.ConstStep(l.getAddress(s), 0)
	return ok && l.getAddress(s).IsIndexOnly() && step != 0 && step >= -maxFactor && step <= maxFactor
}

// mayBeInRow guesses whether a store reaches the element of a load. If not, the usual check for overlap serves.
func (l *linearizer) mayBeInRow(load *expr.Node, s ifconvert.Store) bool {
	g := l.g
	step, ok := g.ConstStep(s.Address, 0)
	if !ok || step == 0 {
		return false
	}
	withoutFreezes := g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		if frozen, ok := n.Value.(*ir.InstFreeze); ok && n.Aux == 0 {
			return l.Scope.Value(frozen.X)
		}
		return nil
	})
	hit, ok := g.Sum(g.Difference(withoutFreezes(load.Address()), g.At(s.Address, 0, g.Index(0)))).Divided(step)
	if !ok || slices.ContainsFunc(hit.Terms, func(t expr.Term) bool { return t.Node.Op == expr.Mul || t.Factor != 1 && t.Factor != -1 }) {
		return false
	}
	if len(hit.Terms) == 0 {
		return hit.Const >= 0
	}
	// The element just past the row, as in a triangular loop, is no pivot.
	for _, e := range l.Scope.Body.Exits {
		if g.At(e.Cond, 0, g.Plus(g.FromSum(hit), -1)).IsTrue() {
			return false
		}
	}
	return slices.ContainsFunc(hit.Terms, func(t expr.Term) bool { return t.Factor == 1 })
}

// getReach compares a store with a value of type t at an invariant address. The two overlap in the iteration
// numbered m if reach - m * step is from 0 to span. As an unsigned number, reach is huge if the store moves away.
func (l *linearizer) getReach(s ifconvert.Store, address *expr.Node, t expr.Type) (reach *expr.Node, span, step int64) {
	g, size := l.g, s.Value.Type.Bytes()
	first, step := splitAffine(g, l.getAddress(s))
	if span = t.Bytes() + size - 2; step < 0 {
		return g.Plus(g.Difference(first, address), size-1), span, -step
	}
	return g.Plus(g.Difference(address, first), t.Bytes()-1), span, step
}

// countBeforeOverlap returns how many iterations of the segment pass before a store touches a value of type t at an invariant address.
func (l *linearizer) countBeforeOverlap(s ifconvert.Store, address *expr.Node, t expr.Type) *expr.Node {
	reach, span, step := l.getReach(s, address, t)
	return countWhileNonNegative(l.g, l.g.Plus(l.g.ByConst(expr.UMin, reach, 1<<60), -span-1), -step)
}

// lookAhead adds to KeepsPivots that the loop's only store leaves a pivot as it is, in the one iteration that writes it.
func (l *linearizer) lookAhead(s ifconvert.Store, load, pivot *expr.Node) {
	g := l.g
	first, step := splitAffine(g, l.getAddress(s))
	quotient, isExact := g.Sum(g.Difference(load.Address(), first)).Divided(step)
	if !isExact || s.Value.Type != load.Type || load.Type == expr.Pointer || max(step, -step) < load.Type.Bytes() {
		l.MayLookAhead = g.False()
		return
	}
	hit := g.FromSum(quotient)
	l.MayLookAhead = g.And(l.MayLookAhead, g.ULt(hit, l.Length))
	ahead := g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		switch {
		case n == g.Iter(0):
			return g.Add(l.Done, hit)
		case n.Op == expr.Phi || n.Op == expr.Call || n.Op == expr.Load && (!n.Predicate().IsTrue() || !n.Address().IsIndexOnly() || n.Position().Stores > 0):
			l.MayLookAhead = g.False()
			return n
		case n == load || n.Op == expr.Load && n.Address() == s.Address && n.Type == load.Type:
			return pivot
		case n.Op == expr.Load:
			// No iteration before that one may write what it reads.
			address := mapped(n.Address())
			if reach, span, step := l.getReach(s, address, n.Type); !l.Scope.Alias.AreDisjoint(s.Src, n.Src, true) {
				l.MayLookAhead = g.And(l.MayLookAhead, g.ULt(g.Plus(g.ByConst(expr.Mul, hit, step), max(span-step, 0)), reach))
			}
			return l.hoistLoad(n, address)
		}
		return nil
	})
	bits := expr.Int(load.Type.Bits)
	l.KeepsPivots = g.And(l.KeepsPivots, g.Or(g.Not(ahead(s.Predicate)), g.Eq(g.Cast(expr.Bitcast, ahead(s.Value), bits), g.Cast(expr.Bitcast, pivot, bits))))
}
