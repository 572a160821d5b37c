package legality

import (
	"fmt"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// An OverlapCheck rules out, at run time, a dependence between two groups of accesses, or two arrays.
type OverlapCheck struct {
	condition checkCondition
	// Fallback, if it is not nil, holds more exact checks. If all of them pass, this one need not.
	Fallback []OverlapCheck
}

type checkCondition func(vfxuf int, isRepeated bool) *expr.Node

// GetCondition returns when vfxuf iterations may run at once.
// If isRepeated, they may also run again after those that follow them.
func (c OverlapCheck) GetCondition(vfxuf int, isRepeated bool) *expr.Node {
	return c.condition(vfxuf, isRepeated)
}

// An interval is the integers strictly between low and high.
type interval struct{ low, high int64 }

var emptyInterval = interval{1 << 62, -1 << 62}

func (i interval) union(other interval) interval {
	return interval{min(i.low, other.low), max(i.high, other.high)}
}

// divide returns an interval that holds each x for which i holds factor * x.
func (i interval) divide(factor int64) interval {
	if factor < 0 {
		i, factor = interval{-i.high, -i.low}, -factor
	}
	roundUp := func(x int64) int64 { return (x + min(max(x, 0), 1)*(factor-1)) / factor }
	return interval{-roundUp(-i.low), roundUp(i.high)}
}

// excludes returns when i holds no integer from last - span to last.
func (i interval) excludes(g *expr.Graph, last, span *expr.Node) *expr.Node {
	return g.Not(g.ULt(g.Plus(last, -i.low-1), g.Plus(span, i.high-i.low-1)))
}

// A groupPair holds the pairs of a store of one group and an access of another.
type groupPair struct {
	groups [2]*expr.Node
	pairs  []accessPair
}

func (p *groupPair) keepsDistance(g *expr.Graph) bool {
	return !slices.ContainsFunc(p.pairs, func(pair accessPair) bool { return !pair.keepsDistance(g) })
}

func (p *groupPair) getDistance(g *expr.Graph) *expr.Node {
	return g.Difference(p.groups[0], p.groups[1])
}

// getGap returns what a pair's distance has more than that of its groups. No inner loop may make the accesses.
func (p *groupPair) getGap(g *expr.Graph, pair accessPair) int64 {
	return g.Difference(g.Difference(pair.store.address, pair.other.address), p.getDistance(g)).Aux
}

// findHazards returns the distances at which vfxuf iterations cannot run at once, for groups that keep their distance.
func (p *groupPair) findHazards(g *expr.Graph, vfxuf int, isRepeated bool) interval {
	hazards := emptyInterval
	for _, pair := range p.pairs {
		stride, _ := g.ConstStep(pair.store.address, 0)
		first, last, gap := stride*pair.getFirstHazard(vfxuf, isRepeated), stride*int64(vfxuf-1), p.getGap(g, pair)
		hazards = hazards.union(interval{min(first, last) - pair.store.size - gap, max(first, last) + pair.other.size - gap})
	}
	return hazards
}

// addOverlapChecks covers all pairs of groups.
func (r *Result) addOverlapChecks(groupPairs []*groupPair) error {
	g, checkCount := r.Loop.Graph, 0
	for _, p := range listArrayPairs(g, groupPairs) {
		condition, assumptions := r.newArrayCheck(p)
		if checkCount++; condition == nil {
			checkCount += len(p.members) - 1
		}
		if checkCount > maxChecks {
			return r.rejectCheckCount(p.members[0].pairs[0])
		}
		var checks []OverlapCheck
		var err error
		if r.Loop = r.Loop.Assume(assumptions); condition == nil || len(groupPairs) <= maxChecks && p.needsFallback(g) {
			checks, err = r.newGroupChecks(p.members)
		}
		if condition != nil {
			checks = []OverlapCheck{{condition, checks}}
		} else if err != nil {
			return err
		}
		for _, check := range checks {
			if !check.condition(unlimitedVFxUF, true).IsTrue() {
				r.OverlapChecks = append(r.OverlapChecks, check)
			}
		}
	}
	return nil
}

// newGroupChecks returns a check for each pair of groups, and adds their assumptions to the loop.
func (r *Result) newGroupChecks(groupPairs []*groupPair) (checks []OverlapCheck, err error) {
	for _, p := range groupPairs {
		q := &extentQuery{loop: r.Loop}
		condition, err := r.newGroupCondition(p, q)
		if err != nil {
			return nil, err
		}
		r.Loop, checks = r.Loop.Assume(q.assumptions), append(checks, OverlapCheck{condition: condition})
	}
	return checks, nil
}

func (r *Result) newGroupCondition(p *groupPair, q *extentQuery) (checkCondition, error) {
	g := r.Loop.Graph
	areSideBySide := getSideBySideCondition(g, p.pairs)
	if p.keepsDistance(g) {
		return func(vfxuf int, isRepeated bool) *expr.Node {
			return g.Or(p.findHazards(g, vfxuf, isRepeated).excludes(g, p.getDistance(g), g.Index(0)), areSideBySide)
		}, nil
	}
	var extents [2]extent
	for side := range extents {
		var failed *accessPair
		if extents[side], failed = q.getGroupExtent(p, side); failed != nil {
			return nil, r.rejectOverlap(*failed)
		}
	}
	areDisjoint := g.Or(extents[0].isDisjoint(g, extents[1]), areSideBySide)
	loadsFirst := g.Or(getTrailingCondition(g, p.pairs), getInPlaceCondition(g, p.pairs))
	if g.Or(areDisjoint, loadsFirst).IsFalse() {
		return nil, r.rejectOverlap(p.pairs[0])
	}
	return func(_ int, isRepeated bool) *expr.Node {
		if isRepeated {
			return areDisjoint
		}
		return g.Or(areDisjoint, loadsFirst)
	}, nil
}

// getGroupExtent returns the extent of the accesses on one side of p, or else a pair whose access has none.
func (q *extentQuery) getGroupExtent(p *groupPair, side int) (all extent, failed *accessPair) {
	seen := map[*reference]bool{} // n stores and m loads make n*m pairs
	for i, pair := range p.pairs {
		ref := pair.getSide(side)
		if seen[ref] {
			continue
		}
		seen[ref] = true
		e, ok := q.getExtent(ref)
		if !ok {
			return all, &pair
		}
		if i == 0 {
			all = e
		}
		all = all.union(q.loop.Graph, e)
	}
	return all, nil
}

// getTrailingCondition returns when a store with the smaller stride never reaches the loads, as in a
// filter or a conversion that works in place.
func getTrailingCondition(g *expr.Graph, pairs []accessPair) *expr.Node {
	var minLead *expr.Node
	for _, pair := range pairs {
		s, x := pair.store, pair.other
		storeStride, ok := g.ConstStep(s.address, 0)
		loadStride, also := g.ConstStep(x.address, 0)
		if !ok || !also || storeStride <= 0 || storeStride > loadStride || x.isStore || s.isExclusive || x.isExclusive || s.order < x.order || !x.address.IsIndexOnly() {
			return g.False()
		}
		// How far the first store ends before the second load starts.
		lead := g.Plus(g.At(g.Difference(x.address, s.address), 0, g.Index(0)), loadStride-s.size)
		if minLead == nil || g.Difference(lead, minLead).Aux < 0 {
			minLead = lead
		}
	}
	return g.Not(g.SLt(minLead, g.Index(0)))
}

func (r *Result) rejectCheckCount(pair accessPair) error {
	store, other := r.describeObject(pair.store), r.describeObject(pair.other)
	if r.getObject(pair.store) == r.getObject(pair.other) {
		return remark.Reject("Dependence", "iterations may read and write the same element of %s, with more than %d pairs of indices to check", store, maxChecks)
	}
	return remark.Reject("MayOverlap", "%s may overlap %s, with more than %d such pairs to check", store, other, maxChecks)
}

func (r *Result) rejectOverlap(pair accessPair) error {
	store, other := r.describeObject(pair.store), r.describeObject(pair.other)
	if r.getObject(pair.store) == r.getObject(pair.other) {
		return remark.Reject("Dependence", "iterations may read and write the same element of %s, at indices that cannot be checked before the loop", store)
	}
	return remark.Reject("MayOverlap", "%s may overlap %s, at indices that cannot be checked before the loop", store, other)
}

func (r *Result) getObject(ref *reference) value.Value {
	return r.Loop.Alias.GetUnderlyingObjects(ref.src)[0]
}

// describeObject names the object of an access as the user would know it, or else by the access.
func (r *Result) describeObject(ref *reference) string {
	switch object := r.getObject(ref).(type) {
	case *ir.Param:
		if !object.IsUnnamed() {
			return "`" + object.Name() + "`"
		}
		if body, err := r.Func.Body(); err == nil {
			return fmt.Sprintf("argument %d", slices.Index(body.Params, object)+1)
		}
	case *ir.Global:
		return "`" + object.Name() + "`"
	}
	if at := r.Func.Location(ref.src); at.Line > 0 {
		return fmt.Sprintf("the array at %d:%d", at.Line, at.Column)
	}
	if ref.isStore {
		return "a store's array"
	}
	return "a load's array"
}
