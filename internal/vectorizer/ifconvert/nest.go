package ifconvert

import (
	"maps"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// MaxUnrolledColumns is the greatest trip count of an inner loop that ConvertNest unrolls.
const MaxUnrolledColumns = 32

var (
	errUnknownWidth     = remark.Reject("TooLarge", "the trip count of an inner loop is no constant up to %d", MaxUnrolledColumns)
	errDependentColumns = remark.Reject("Dependence", "an iteration of its inner loop needs what an earlier one wrote")
)

// ConvertNest converts a two-deep nest for the case that bound, a value from outside it, equals width.
// That must give each inner loop a constant trip count, so that a row becomes straight-line code.
//
// bypass, if it is not nil, is taken in place of LLVM's vector form of the inner loop. The two agree if the
// iterations are independent: here at constant distances, and by the region's checks for overlap at any other.
func (f *Function) ConvertNest(loop *cfg.Loop, bound value.Value, width int64, bypass *Bypass) (*Region, error) {
	if bypass != nil {
		f = new(*f)
		f.Bypassed = maps.Clone(f.Bypassed)
		f.RecordBypass(bypass.Branch, bypass.getTarget())
	}
	conv := f.NewConverter(loop)
	g, liveIn := conv.Graph, conv.Value(bound)
	conv.liveIns[bound], conv.unrollsInnerLoops = g.Const(liveIn.Type, width), true
	s, err := conv.Convert(loop, nil)
	if err != nil {
		return nil, err
	}
	g.Source = nil
	isStored := map[*expr.Node]bool{}
	for _, store := range s.Body.Stores {
		if store.Predicate.IsFalse() {
			continue
		}
		if conv.forwardsStore || isStored[store.Address] {
			return nil, errDependentColumns
		}
		isStored[store.Address] = true
	}
	r := s.NewRegion()
	s.RecordFacts(r)
	r.WidthTest, r.GetDereferenceable = g.Eq(liveIn, conv.liveIns[bound]), func() []Location { return nil }
	return r, nil
}

func (b *Bypass) getTarget() *ir.Block {
	if b.When {
		return b.Branch.TargetTrue.(*ir.Block)
	}
	return b.Branch.TargetFalse.(*ir.Block)
}

// unrollInnerLoop adds each iteration of an inner loop to the body, until its exit condition is the constant true.
func (s *LoopScope) unrollInnerLoop(inner *LoopScope, predicate *expr.Node) error {
	g, body := s.Graph, inner.Body
	if len(inner.Loop.Children) > 0 || slices.ContainsFunc(inner.panics, func(cond *expr.Node) bool { return !cond.IsIndexOnly() }) {
		return errUnknownWidth
	}
	state := map[*expr.Node]*expr.Node{}
	for _, c := range body.Carried {
		state[c.Phi] = c.Init
	}
	// A loop that tests at its header enters that once more.
	for iteration := range int64(MaxUnrolledColumns + 1) {
		state[g.Iter(inner.depth)] = g.Index(iteration)
		mapped := s.addInnerIteration(inner, predicate, state)
		switch isLast := mapped(inner.exitCondition); {
		case isLast.IsTrue() || predicate.IsFalse():
			inner.final = mapped
			return nil
		case !isLast.IsFalse():
			return errUnknownWidth
		}
		state = map[*expr.Node]*expr.Node{}
		for _, c := range body.Carried {
			state[c.Phi] = mapped(c.Next)
		}
	}
	return errUnknownWidth
}

// addInnerIteration adds the stores of the iteration that starts in this state, and returns the mapping to its values.
func (s *LoopScope) addInnerIteration(inner *LoopScope, predicate *expr.Node, state map[*expr.Node]*expr.Node) expr.Mapping {
	g, storeCount := s.Graph, len(s.Body.Stores)
	mapped := g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		switch {
		case !n.VariesIn(inner.depth):
			return n
		case n.Op == expr.Load:
			return s.Load(n.Type, g.And(predicate, mapped(n.Predicate())), mapped(n.Address()), storeCount+n.Position().Stores, n.Src)
		}
		return state[n]
	})
	// The bounds checks go first, so that no load counts as running before one that guards it.
	for _, cond := range inner.panics {
		s.addExit(Exit{Cond: g.And(predicate, mapped(cond)), IsCold: true})
	}
	// A store needs only the loads before it, and those only the stores before them.
	for _, store := range inner.Body.Stores {
		store.Address, store.Value, store.Predicate = mapped(store.Address), mapped(store.Value), g.And(predicate, mapped(store.Predicate))
		s.Body.Stores = append(s.Body.Stores, store)
	}
	return mapped
}
