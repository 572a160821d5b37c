package idiom

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/recurrence"
)

// This file takes a filter or a correlation that converts each element once for every tap:
//
//	sum0 += (double)x[i] * (double)x[i];  sum1 += (double)x[i] * (double)x[i-1];  ...
//
// The new code works in strips. One loop converts the elements of a strip into a buffer, and the original iterations
// then load from that. Both loops are scalar, and go on to the vectorizers.

const (
	// minConversionCount repays the store and the second load of each element.
	minConversionCount = 6
	// A strip repays the reductions at its end, and its buffer takes an eighth of a first-level cache.
	stripLength = 512
	// maxWindowLength bounds the elements between the first tap and the last.
	maxWindowLength = 64
	// minConvertedTripCount repays the second loop's setup and the stall of its first loads.
	minConvertedTripCount = 256
)

func mayRepeatConversion(loop *cfg.Loop) bool {
	count := 0
	for inst := range loop.Each[ir.Instruction]() {
		switch inst.(type) {
		case *ir.InstFPExt, *ir.InstSIToFP, *ir.InstUIToFP:
			count++
		}
	}
	return count >= minConversionCount && len(loop.Blocks) == 1
}

// A convertedWindow is the conversions of nearby elements of one array.
type convertedWindow struct {
	*matcher
	conversions []*expr.Node // by rising address
}

// findConvertedLoad returns the load of which n is the conversion to a float, or nil.
func findConvertedLoad(n *expr.Node) *expr.Node {
	if n.Op != expr.FPExt && n.Op != expr.SIToFP && n.Op != expr.UIToFP || n.IsInvariant() {
		return nil
	}
	if n = n.Args[0]; n.Op.IsExtension() {
		n = n.Args[0]
	}
	if n.Op != expr.Load {
		return nil
	}
	return n
}

// getOffset returns how many bytes the element of conversion n lies after that of first, if both convert alike.
func (c *convertedWindow) getOffset(first, n *expr.Node) (int64, bool) {
	g, firstLoad, load := c.Graph, findConvertedLoad(first), findConvertedLoad(n)
	offset, ok := g.Difference(load.Address(), firstLoad.Address()).Int()
	return offset, ok && load.Type == firstLoad.Type && offset%load.Type.Bytes() == 0 && g.Substitute(first, firstLoad, load) == n
}

// getLane returns the index of the element of conversion n in the window.
func (c *convertedWindow) getLane(n *expr.Node) int64 {
	offset, _ := c.getOffset(c.conversions[0], n)
	return offset / findConvertedLoad(n).Type.Bytes()
}

// findConversions sets conversions to the largest group.
func (c *convertedWindow) findConversions() {
	var all []*expr.Node
	expr.Walk(func(n *expr.Node) bool {
		if load := findConvertedLoad(n); load != nil && c.isConsecutive(load.Address(), load.Type.Bytes()) {
			all = append(all, n)
		}
		return !n.IsInvariant()
	}, c.Roots()...)
	for len(all) > len(c.conversions) {
		first, offsets := all[0], map[*expr.Node]int64{}
		var group []*expr.Node
		all = slices.DeleteFunc(all, func(n *expr.Node) bool {
			offset, ok := c.getOffset(first, n)
			if ok {
				group, offsets[n] = append(group, n), offset
			}
			return ok || n == first
		})
		if slices.SortStableFunc(group, func(a, b *expr.Node) int { return int(offsets[a] - offsets[b]) }); len(group) > len(c.conversions) {
			c.conversions = group
		}
	}
}

// isVectorizable reports whether this is a source loop with no serial chain, whose latency would hide the conversions.
func (c *convertedWindow) isVectorizable() bool {
	if c.Unrolled != nil || c.Copies > 1 || c.source.HasProperty(c.Region.Loop, "isvectorized") {
		return false
	}
	found, err := recurrence.Find(c.Loop, recurrence.Options{Reassociate: c.source.MayReassociate, Target: c.target})
	return err == nil && !found.Any(func(t recurrence.Traits) bool { return t.IsSequential })
}

func (m *matcher) matchRepeatedConversion() *Match {
	g, c := m.Graph, &convertedWindow{matcher: m}
	if c.findConversions(); len(c.conversions) < minConversionCount || !m.canRepeatIterations() || !c.isVectorizable() {
		return nil
	}
	lastLane := c.getLane(c.conversions[len(c.conversions)-1])
	if lastLane >= maxWindowLength {
		return nil
	}
	// With more iterations than the window has elements, the loop converts each element from its first to its last.
	load := findConvertedLoad(c.conversions[0])
	window := extent{m.getFirstValue(load.Address()), g.ByConst(expr.Mul, g.Plus(m.TripCount, lastLane), load.Type.Bytes()), load.Src, false}
	var outputs []extent
	for _, s := range m.LiveStores() {
		if !m.isConsecutive(s.Address, s.Value.Type.Bytes()) {
			return nil
		}
		outputs = append(outputs, m.getExtent(s.Address, s.Value.Type.Bytes(), s.Src, true))
	}
	match := &Match{Description: "each element converted once", Width: m.target.RegisterBits / c.conversions[0].Type.Bits, Speedup: 1.5}
	match.Loop, match.Condition, match.IsPartial = m.assumeDisjoint(outputs, []extent{window}), m.hasIterations(minConvertedTripCount), true
	match.Write = func(w *writer) { c.write(w, lastLane) }
	return match
}

func (c *convertedWindow) write(w *writer, lastLane int64) {
	t := c.conversions[0].Type
	buffer := w.AllocateBuffer((stripLength + lastLane) * t.Bytes())
	getElement := func(index value, lane int64) irbuild.Memory {
		return irbuild.Memory{Pointer: w.Binary(expr.PtrAdd, buffer, w.ByConst(expr.Mul, index, t.Bytes())), Offset: lane * t.Bytes(), Align: t.Bytes()}
	}
	w.WriteStrips(w.Evaluate(c.TripCount), stripLength, func(first, count value) {
		w.WriteCandidateLoop(w.ByConst(expr.Add, count, lastLane), func(index value) {
			w.Store(w.EvaluateAt(w.Add(first, index), c.conversions[0])[0], getElement(index, 0), nil)
		})
		w.WriteCandidateLoop(count, func(index value) {
			iteration := w.NewEvaluator(w.Add(first, index))
			for _, n := range c.conversions {
				iteration.DefineScalar(n, w.Load(t, irbuild.Scalar, getElement(index, c.getLane(n)), nil))
			}
			c.writeIteration(w, iteration)
		})
	})
}
