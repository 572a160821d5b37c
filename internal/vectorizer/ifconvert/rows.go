package ifconvert

import (
	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// firstLiveOutIndex is the index of the first Phi that stands for a result of a sweep. No loop carries so many values.
const firstLiveOutIndex = 1 << 14

// A Sweep is an inner loop that keeps its own body, with its stores. Its nodes have meaning only within it.
type Sweep struct {
	*Body
	Loop      *cfg.Loop
	Predicate *expr.Node
	Last      *expr.Node // the number of its last iteration, an invariant
	// StoresBefore is how many of the outer body's stores precede it.
	StoresBefore int
	// LiveOuts give, as Next, the value that the outer body sees as Phi.
	LiveOuts []expr.Carried
}

// ConvertRows converts a two-deep nest into an outer body and its sweeps, in program order.
// Each store of a sweep has a store that never runs in the outer body, so that the positions of loads count it.
func (f *Function) ConvertRows(loop *cfg.Loop) (*Region, []*Sweep, error) {
	if GetMaxLanes(loop) > 0 { // a result of a sweep is one Phi, which cannot stand for a vector
		return nil, nil, errAlreadyVector
	}
	conv := f.NewConverter(loop)
	conv.sweeps = &sweepList{}
	s, err := conv.Convert(loop, nil)
	if err != nil {
		return nil, nil, err
	}
	conv.Graph.Source = nil
	r := s.NewRegion()
	s.RecordFacts(r)
	return r, conv.sweeps.all, nil
}

type sweepList struct {
	all          []*Sweep
	liveOutCount int
}

func (s *LoopScope) addSweep(inner *LoopScope, predicate *expr.Node) error {
	g := s.Graph
	if len(inner.Loop.Children) > 0 || inner.last == nil || !inner.last.IsInvariant() || !predicate.IsInvariant() {
		return remark.Reject("InnerExit", "an inner loop does not run equally long in each row")
	}
	inner.sweep = &Sweep{Body: inner.Body, Loop: inner.Loop, Predicate: predicate, Last: inner.last, StoresBefore: len(s.Body.Stores)}
	s.sweeps.all = append(s.sweeps.all, inner.sweep)
	unknownAddress := g.Cast(expr.IntToPtr, g.Iter(inner.depth), expr.Pointer)
	for _, store := range inner.Body.Stores {
		s.Body.Stores = append(s.Body.Stores, Store{Address: unknownAddress, Value: store.Value, Predicate: g.False(), Src: store.Src})
	}
	return nil
}

// getSweepResult returns the node by which the outer body knows the last value of n.
func (s *LoopScope) getSweepResult(n *expr.Node) *expr.Node {
	if step, isAffine := s.Graph.Step(n, s.depth); !n.VariesIn(s.depth) || isAffine && step.IsInvariant() {
		return s.Graph.At(n, s.depth, s.last)
	}
	for _, out := range s.sweep.LiveOuts {
		if out.Next == n {
			return out.Phi
		}
	}
	result := s.Graph.Phi(n.Type, 0, firstLiveOutIndex+s.sweeps.liveOutCount)
	s.sweep.LiveOuts, s.sweeps.liveOutCount = append(s.sweep.LiveOuts, expr.Carried{Phi: result, Next: n}), s.sweeps.liveOutCount+1
	return result
}
