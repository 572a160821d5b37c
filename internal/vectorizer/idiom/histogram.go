package idiom

import (
	"fmt"
	"math"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
)

// A histogramLoop only adds to integer bins at indices from data, and never reads the sums:
//
//	if (test) bins[index] += weight
//
// An update waits for the previous one of its bin. So consecutive iterations count in different
// private copies of the bins, whose totals are added to the program's bins afterwards.
type histogramLoop struct {
	*matcher
	updates []*binUpdate
	// boundsChecks holds the conditions of the exits that depend on data, in their order.
	boundsChecks []*expr.Node
	copyCount    int64
	// cycles is the estimate for an iteration that waits for no other.
	cycles float64
}

// A binUpdate is one store of a histogramLoop. Where its predicate holds and no bounds check fails, index is below binCount.
type binUpdate struct {
	ifconvert.Store
	oldCount, weight *expr.Node
	firstBin, index  *expr.Node
	binCount         int64
	// fitsBound is an invariant condition that binCount needs.
	fitsBound *expr.Node
}

const (
	maxBinUpdates = 8
	// maxPrivateBytes keeps the copies in the first-level cache, and within the stack of a small thread.
	maxPrivateBytes = 20 << 10
	maxBinCount     = 2048
	// runtimeBinCount is the size of the copies where only a bound at run time limits the index.
	runtimeBinCount = 256
	// updateLatency is the cycles from a bin's load to that of its next update, and updateCycles is the throughput.
	updateLatency = 8
	updateCycles  = 2
	// plainOperations is what countOperations gives for bins[data[i]]++.
	plainOperations = 3
)

// mayBeHistogram looks for a store to an address that the loop also loads, and whose index it computes from a load.
func mayBeHistogram(loop *cfg.Loop) bool {
	updated := listUpdatedAddresses(loop)
	if len(updated) == 0 || len(loop.Children) > 0 {
		return false
	}
	isData := map[any]bool{}
	for inst := range loop.Each[ir.Instruction]() {
		_, isLoad := inst.(*ir.InstLoad)
		isData[inst] = isLoad || slices.ContainsFunc(llfile.Operands(inst), func(operand *value) bool { return isData[*operand] })
	}
	return slices.ContainsFunc(updated, func(address value) bool {
		_, isIndexed := address.(*ir.InstGetElementPtr)
		return isIndexed && isData[address]
	})
}

func (m *matcher) matchHistogram() *Match {
	h := &histogramLoop{matcher: m, boundsChecks: m.UncountableExits()}
	if m.SpeculatesFloats || len(m.Approximations) > 0 || !h.findUpdates() || !h.isProfitable() || !h.assumeSeparateBins() {
		return nil
	}
	match := &Match{Loop: h.Loop, Description: "histogram in private copies", Speedup: updateLatency / h.cycles, Write: h.write}
	match.Details = fmt.Sprintf(": %d of %d bins", h.copyCount, h.updates[0].binCount)
	match.Condition = h.hasIterations(h.getMinTripCount())
	for _, u := range h.updates {
		match.Condition = m.Graph.And(match.Condition, u.fitsBound)
	}
	// The vectorizer may compute the indices faster, if they seldom repeat.
	match.IsPartial = h.countOperations() > plainOperations*len(h.updates) && !h.isPredicated() && len(h.boundsChecks) == 0
	return match
}

// findUpdates reports whether all stores are updates, and nothing else reads their bins.
func (h *histogramLoop) findUpdates() bool {
	var oldCounts []*expr.Node
	for i, s := range h.Stores {
		if s.Predicate.IsFalse() {
			continue
		}
		u := &binUpdate{Store: s, oldCount: legality.FindOldValue(h.Loop, i)}
		if u.oldCount == nil || !s.Value.Type.IsInt() || s.Value.Type.Bits < 8 || !h.findIndex(u) {
			return false
		}
		u.weight = getIncrement(h.Graph, s.Value, u.oldCount)
		h.updates, oldCounts = append(h.updates, u), append(oldCounts, u.oldCount)
	}
	roots := h.listComputedValues()
	return len(h.updates) > 0 && len(h.updates) <= maxBinUpdates && !slices.ContainsFunc(roots, expr.DependsOn(oldCounts...)) &&
		len(expr.Find(expr.Call, roots...))+len(expr.Find(expr.InnerLoop, roots...)) == 0 &&
		!slices.ContainsFunc(h.Exits, func(e ifconvert.Exit) bool { return !e.Cond.IsFalse() && !isBoundsCheck(e) })
}

// getIncrement returns sum - old. It is free of old if each side of the selects in sum adds to that.
func getIncrement(g *expr.Graph, sum, old *expr.Node) *expr.Node {
	if sum.Op == expr.Select {
		return g.Select(sum.Args[0], getIncrement(g, sum.Args[1], old), getIncrement(g, sum.Args[2], old))
	}
	return g.Difference(sum, old)
}

// listComputedValues returns all that an iteration of the new code evaluates.
func (h *histogramLoop) listComputedValues() []*expr.Node {
	roots := slices.Clone(h.boundsChecks)
	for _, u := range h.updates {
		roots = append(roots, u.index, u.weight, u.Predicate)
	}
	return append(roots, expr.ListNextValues(h.Carried)...)
}

// findIndex splits the address of u, and reports whether its index has few values.
func (h *histogramLoop) findIndex(u *binUpdate) bool {
	g := h.Graph
	start, index, ok := legality.SplitTableAddress(g, u.oldCount)
	if !ok || len(expr.Find(expr.Phi, u.Address, u.Predicate)) > 0 {
		return false
	}
	bounds := h.getIndexRange(index, u.Predicate)
	if u.fitsBound = g.True(); bounds.Magnitude() >= runtimeBinCount {
		if limit := h.findLimit(index, u.Predicate); limit != nil && limit.Op == expr.Const && limit.Aux <= bounds.Magnitude() {
			bounds = expr.Range{Hi: limit.Aux - 1}
		} else if limit != nil && bounds.Magnitude() >= maxBinCount {
			bounds, u.fitsBound = expr.Range{Hi: runtimeBinCount - 1}, g.ByConst(expr.ULt, limit, runtimeBinCount+1)
		}
	}
	u.firstBin, u.index = g.Plus(start, bounds.Lo*u.Value.Type.Bytes()), g.Plus(index, -bounds.Lo)
	u.binCount = bounds.Hi - bounds.Lo + 1
	return bounds.Magnitude() < maxBinCount && u.binCount > 1
}

// getIndexRange returns the range of index where predicate holds. If both are functions of one byte, it tries each value.
func (h *histogramLoop) getIndexRange(index, predicate *expr.Node) expr.Range {
	g, loads := h.Graph, expr.Find(expr.Load, index)
	if predicate.IsTrue() || len(loads) != 1 || loads[0].Type != expr.I8 {
		return g.Range(index)
	}
	bounds := expr.Range{Lo: math.MaxInt32, Hi: math.MinInt32}
	for x := range int64(256) {
		if mapped := g.Replacer(map[*expr.Node]*expr.Node{loads[0]: g.Const(expr.I8, x)}); !mapped(predicate).IsFalse() {
			r := g.Range(mapped(index))
			bounds = expr.Range{Lo: min(bounds.Lo, r.Lo), Hi: max(bounds.Hi, r.Hi)}
		}
	}
	return bounds
}

// findLimit returns an invariant that index is below as an unsigned number, if predicate holds and no bounds check fails. It may be nil.
func (h *histogramLoop) findLimit(index, predicate *expr.Node) *expr.Node {
	g, facts := h.Graph, h.Graph.Conjuncts(predicate)
	for _, exit := range h.boundsChecks {
		if open := slices.DeleteFunc(slices.Clone(g.Conjuncts(exit)), func(part *expr.Node) bool { return g.Implies(predicate, part) }); len(open) == 1 {
			facts = append(facts, g.Conjuncts(g.Not(open[0]))...)
		}
	}
	for _, fact := range facts {
		comparison, isNegated := fact.Negated()
		if comparison.Op != expr.ULt && comparison.Op != expr.SLt {
			continue
		}
		x, limit, excess := comparison.Args[0], comparison.Args[1], int64(0)
		if isNegated {
			x, limit, excess = limit, x, 1
		}
		if !x.Type.IsInt() || !limit.IsInvariant() {
			continue
		}
		if x.Op == expr.SExt {
			x = x.Args[0]
		}
		// A limit whose sign bit is set counts as too large. Below any other, both extensions of x are the same.
		limit = g.Resize(expr.SExt, limit, expr.I64)
		isIndex := g.Resize(expr.ZExt, x, expr.I64) == index || g.Resize(expr.SExt, x, expr.I64) == index
		isNonnegative := comparison.Op == expr.ULt || g.Range(x).Lo >= 0 ||
			slices.Contains(facts, g.Not(g.ByConst(expr.SLt, x, 0))) || slices.Contains(facts, g.SLt(g.Const(x.Type, -1), x))
		if isIndex && isNonnegative {
			return g.Plus(g.ByConst(expr.UMin, limit, maxBinCount+1), excess)
		}
	}
	return nil
}

// isBoundsCheck reports whether an exit is an error, which a sample can test. If one is taken, all work so far is lost.
func isBoundsCheck(e ifconvert.Exit) bool { return e.IsCold && len(expr.Find(expr.Phi, e.Cond)) == 0 }

// isProfitable chooses the number of copies, and reports whether repeats can make the original loop the slower one.
func (h *histogramLoop) isProfitable() bool {
	const operationsPerCycle, minSpeedup = 3, 1.25
	updateCount := int64(len(h.updates))
	h.cycles = max(updateCycles*float64(updateCount), float64(h.countOperations())/operationsPerCycle)
	h.copyCount = (updateLatency/updateCycles + updateCount - 1) / updateCount
	for h.copyCount > 2 && h.getPrivateBytes() > maxPrivateBytes {
		h.copyCount /= 2
	}
	// Updates of one array in one iteration wait for each other too.
	chainLength := len(slices.DeleteFunc(slices.Clone(h.updates), func(u *binUpdate) bool { return u.firstBin != h.updates[0].firstBin }))
	h.cycles /= float64(chainLength)
	return h.getPrivateBytes() <= maxPrivateBytes && updateLatency >= minSpeedup*h.cycles
}

// countOperations returns the approximate number of instructions in an iteration.
func (h *histogramLoop) countOperations() (count int) {
	const slowOperation = 12
	expr.Walk(func(n *expr.Node) bool {
		switch {
		case n.IsIndexOnly() || n.IsInvariant():
			return false
		case n.Op.IsDivision() && n.Args[1].Op != expr.Const, n.Op == expr.FDiv, n.Op == expr.FRem:
			count += slowOperation
		case !n.Op.IsExtension() && n.Op != expr.Trunc && !n.Op.IsLeaf():
			count++
		}
		return true
	}, h.listComputedValues()...)
	return count + 2*len(h.updates)
}

func (h *histogramLoop) isPredicated() bool {
	return slices.ContainsFunc(h.updates, func(u *binUpdate) bool { return !u.Predicate.IsTrue() })
}

// hasCostlyIndices reports whether an index takes more than a shift and a mask.
func (h *histogramLoop) hasCostlyIndices() bool {
	return h.countOperations() > (plainOperations+2)*len(h.updates)
}

// assumeSeparateBins adds the preconditions that no other load reads a bin. Aligned bins of one type are the same or
// disjoint, and their additions commute, so those arrays may overlap.
func (h *histogramLoop) assumeSeparateBins() bool {
	var inputs []extent
	var assumptions canonicalize.Assumptions
	for _, load := range expr.Find(expr.Load, h.listComputedValues()...) {
		mayReadBins := slices.ContainsFunc(h.updates, func(u *binUpdate) bool { return !h.Alias.AreDisjoint(u.Src, load.Src, h.ScopesHold) })
		if load.IsInvariant() || !mayReadBins && len(h.Promoted) == 0 {
			continue
		}
		start, size, needed := legality.BoundLoad(h.Loop, load)
		if start == nil {
			return false
		}
		assumptions.Add(needed)
		inputs = append(inputs, extent{start, size, load.Src, false})
	}
	groups := [][]extent{inputs, nil}
	for _, u := range h.updates {
		t := u.Value.Type
		bins := extent{u.firstBin, h.Graph.Index(u.binCount * t.Bytes()), u.Src, true}
		if t == h.updates[0].Value.Type && irbuild.GetAlignment(u.Src, t) >= t.Bytes() {
			groups[1] = append(groups[1], bins)
		} else {
			groups = append(groups, []extent{bins})
		}
	}
	h.matcher = &matcher{h.assumeDisjoint(groups...).Assume(assumptions), h.source, h.target}
	return true
}
