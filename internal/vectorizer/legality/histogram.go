package legality

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A Histogram is the update "bins[index] = bins[index] op x", with an index from data. A vector iteration computes the
// indices and x, and then makes all such updates one by one in the program's order. So they need no test against each other.
type Histogram struct {
	// Combine is the stored value, whose operands are Load and Operand.
	Combine, Load, Operand *expr.Node
}

// GetStoreOperand returns what an iteration computes for a store: its value or, for a histogram, x.
func (r *Result) GetStoreOperand(s ifconvert.Store) *expr.Node {
	if h, ok := r.Histograms[s.Src]; ok {
		return h.Operand
	}
	return s.Value
}

// findHistograms takes the updates whose loads nothing else reads.
func (r *Result) findHistograms() {
	l := r.Loop
	if len(l.UncountableExits()) > 0 || r.HasInnerLoop() {
		return
	}
	r.Histograms = map[ir.Instruction]Histogram{}
	for i, s := range l.Stores {
		h, ok := r.matchHistogram(i)
		if !ok {
			continue
		}
		rest := l.Clone()
		rest.Stores[i].Value = h.Operand
		sharesSource := slices.ContainsFunc(slices.Delete(slices.Clone(l.Stores), i, i+1), func(other ifconvert.Store) bool { return other.Src == s.Src })
		if !sharesSource && !slices.ContainsFunc(rest.Roots(), expr.DependsOn(h.Load)) {
			r.Histograms[s.Src] = h
		}
	}
}

func (r *Result) matchHistogram(storeIndex int) (Histogram, bool) {
	s := r.Loop.Stores[storeIndex]
	op := s.Value.Op
	if !s.Predicate.IsTrue() || len(expr.Find(expr.Phi, s.Address)) > 0 || !op.IsAssociative() && op != expr.Sub && op != expr.FAdd && op != expr.FSub {
		return Histogram{}, false
	}
	side := slices.Index(s.Value.Args, FindOldValue(r.Loop, storeIndex))
	if side < 0 {
		return Histogram{}, false
	}
	return Histogram{Combine: s.Value, Load: s.Value.Args[side], Operand: s.Value.Args[1-side]}, true
}

// FindOldValue returns the load of what the store at storeIndex overwrites, if its address is from data and its value
// is computed from that load. It returns nil if another store may change those bytes in between.
func FindOldValue(l *canonicalize.Loop, storeIndex int) *expr.Node {
	s := l.Stores[storeIndex]
	if s.IsSunk || s.Address.IsIndexOnly() {
		return nil
	}
	loads := slices.DeleteFunc(expr.Find(expr.Load, s.Value), func(n *expr.Node) bool {
		return n.Address() != s.Address || n.Type != s.Value.Type || !n.Predicate().IsTrue() && !l.Graph.Implies(s.Predicate, n.Predicate())
	})
	if len(loads) != 1 || slices.ContainsFunc(l.Stores[min(loads[0].Position().Stores, storeIndex):storeIndex], func(between ifconvert.Store) bool {
		gap, isConstant := l.Graph.Difference(s.Address, between.Address).Int()
		isApart := isConstant && (gap >= between.Value.Type.Bytes() || -gap >= s.Value.Type.Bytes())
		return !between.Predicate.IsFalse() && !isApart && !l.Alias.AreDisjoint(between.Src, loads[0].Src, false)
	}) {
		return nil
	}
	return loads[0]
}

// BoundLoad returns bytes that hold all that a load outside the inner loops reads, under some assumptions. start is nil if there are none.
func BoundLoad(l *canonicalize.Loop, load *expr.Node) (start, size *expr.Node, assumptions canonicalize.Assumptions) {
	q := &extentQuery{loop: l}
	e, ok := q.getExtent(&reference{address: load.Address(), size: load.Type.Bytes(), isPredicated: !load.Predicate().IsTrue()})
	if !ok {
		return nil, nil, assumptions
	}
	return e.start, l.Graph.Difference(e.end, e.start), q.assumptions
}

// listComputedRoots returns the roots of the loop, without the loads of its histograms. Their stores stand for those.
func (r *Result) listComputedRoots() []*expr.Node {
	body := r.Loop.Clone()
	for i, s := range body.Stores {
		body.Stores[i].Value = r.GetStoreOperand(s)
	}
	return body.Roots()
}

// areHistograms reports whether both accesses are updates of histograms.
func (r *Result) areHistograms(pair accessPair) bool {
	_, isFirst := r.Histograms[pair.store.src]
	_, isSecond := r.Histograms[pair.other.src]
	return isFirst && isSecond
}
