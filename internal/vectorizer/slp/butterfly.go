package slp

import (
	"math"
	"math/bits"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/hadamard"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/swar"
)

// This file rebuilds the sum of the absolute values of a Hadamard transform, in the order that takes the fewest shuffles.
//
// The low bits of an element's index are its lane, and the others its register. A stage of butterflies on a bit of the register
// needs no shuffle, so those run first. Each bit of the lane then moves into the register for its stage.
// The last stage is never computed, since |a + b| + |a - b| is 2 * max(|a|, |b|).

// HasHadamardSum reports whether the block holds a sum that the width Butterflies rebuilds.
func HasHadamardSum(b *ifconvert.Block, target *irbuild.Subtarget) bool {
	s := lowerButterflies(b, target)
	return s != nil && s.layouts != nil
}

// lowerButterflies returns nil for a block with neither packed fields nor a transform.
func lowerButterflies(b *ifconvert.Block, target *irbuild.Subtarget) *Source {
	g, rebuilt := b.Graph, new(*b)
	rebuilt.Stores, rebuilt.Values, rebuilt.Phis = slices.Clone(b.Stores), slices.Clone(b.Values), slices.Clone(b.Phis)
	getRoots := func() []*expr.Node {
		return append((&ifconvert.Body{Stores: rebuilt.Stores}).Roots(), rebuilt.GetResults()...)
	}
	splitFields := swar.SplitSignedFields(g, getRoots())
	if splitFields != nil {
		rebuilt.Map(splitFields)
	}
	w := &butterflyBuilder{lowering: newLowering(g, target, nil)}
	if absoluteValues := slices.DeleteFunc(expr.Find(expr.Intrinsic, getRoots()...), func(n *expr.Node) bool { return !n.Calls("abs") }); len(absoluteValues) >= hadamard.MinCoefficients {
		w.hasAbsoluteValue = expr.DependsOn(absoluteValues...)
		rebuilt.Map(g.Rewriter(w.rewriteSum))
	}
	if splitFields == nil && w.layouts == nil {
		return nil
	}
	s := LowerBlock(rebuilt, target, Narrowest)
	s.layouts = w.layouts
	return s
}

type butterflyBuilder struct {
	*lowering
	hasAbsoluteValue func(*expr.Node) bool
	layouts          [][]*expr.Node

	// values is the transform after some stages, and isPending says for each bit of their index that its stage is yet to run.
	values    []*expr.Node
	isPending []bool
}

func (w *butterflyBuilder) rewriteSum(n *expr.Node, mapped expr.Mapping) *expr.Node {
	g := w.g
	if n.Op == expr.Load || !w.hasAbsoluteValue(n) {
		return n
	}
	if n.Op != expr.Add && n.Op != expr.Sub || !isLaneType(n.Type) {
		return nil
	}
	absolute, rest := g.Sum(n).Partition(hadamard.IsAbsoluteValue)
	var absoluteValues []*expr.Node
	for _, term := range absolute.Terms {
		if absoluteValues = append(absoluteValues, term.Node); term.Factor != absolute.Terms[0].Factor {
			return nil
		}
	}
	transform := hadamard.Match(g, absoluteValues)
	if transform == nil || !w.startTransform(transform) {
		return nil
	}
	total := g.ByConst(expr.Mul, w.addLanes(transform, w.finishTransform(), n.Type), 2*absolute.Terms[0].Factor)
	// The other terms that share a factor stay one tree of additions, which is a reduction.
	for len(rest.Terms) > 0 {
		factor, part := rest.Terms[0].Factor, g.Zero(n.Type)
		rest.Terms = slices.DeleteFunc(rest.Terms, func(term expr.Term) bool {
			if term.Factor == factor {
				part = g.Add(part, mapped(term.Node))
			}
			return term.Factor == factor
		})
		total = g.Add(total, g.ByConst(expr.Mul, part, factor))
	}
	return g.Plus(total, rest.Const)
}

// startTransform computes the elements. It returns false if the coefficients overflow a lane, or fill less than two registers.
func (w *butterflyBuilder) startTransform(transform *hadamard.Transform) bool {
	g, t, elements := w.g, expr.I16, transform.Elements
	magnitude := transform.Magnitude * int64(transform.BlockSize)
	if magnitude > t.Max() {
		t = expr.I32
	}
	if magnitude > t.Max() || len(elements) < 2*countLanes(t) {
		return false
	}
	// Products of byte pairs with (1, 1) and (1, -1) widen the loads and run the first stage at once. They must not saturate.
	usesBytePairs := t == expr.I16 && transform.IsTransformed[0] && w.hasInstruction(irbuild.BytePairs) &&
		all(elements[0], func(term expr.Term) bool {
			return term.Node.Op == expr.ZExt && term.Node.Args[0].Type == expr.I8 && max(term.Factor, -term.Factor) <= 64
		})
	w.values, w.isPending = nil, slices.Clone(transform.IsTransformed)
	for i, element := range elements {
		value := g.Zero(t)
		for j, term := range element {
			op, weight := expr.Add, max(term.Factor, -term.Factor)
			if term.Factor < 0 {
				op = expr.Sub
			}
			product := g.ByConst(expr.Mul, w.legalize(g.Resize(term.Node.Op, term.Node.Args[0], t)), weight)
			if usesBytePairs {
				even, odd, sign := elements[i&^1][j].Node.Args[0], elements[i|1][j].Node.Args[0], int64(1-i%2*2)
				product = newInstruction(g, irbuild.BytePairs, t, even, odd, g.Const(expr.I8, weight), g.Const(expr.I8, sign*weight))
			}
			value = g.Binary(op, value, product)
		}
		w.values = append(w.values, value)
	}
	if usesBytePairs { // the halves of a register get the sums and the differences of the same bytes
		w.isPending[0] = false
		w.moveIndexBit(0, w.countLaneBits()-1)
	}
	w.recordLayouts(w.values)
	return true
}

// finishTransform runs the pending stages. It returns lanes, with holes, whose sum is half that of the coefficients' absolute values.
func (w *butterflyBuilder) finishTransform() []*expr.Node {
	g := w.g
	for {
		bit := w.selectStage()
		w.isPending[bit] = false
		step := 1 << bit
		if !slices.Contains(w.isPending, true) {
			return w.takeMaxima(step)
		}
		results := make([]*expr.Node, len(w.values))
		for i, value := range w.values {
			if i&step == 0 {
				results[i], results[i+step] = g.Add(value, w.values[i+step]), g.Sub(value, w.values[i+step])
			}
		}
		w.values = results
		w.recordLayouts(results)
	}
}

// selectStage returns the index bit for the next stage. Only the last may be a bit of the lane.
func (w *butterflyBuilder) selectStage() int {
	laneBits := w.countLaneBits()
	if i := slices.Index(w.isPending[laneBits:], true); i >= 0 {
		return laneBits + i
	}
	bit := laneBits - 1
	for !w.isPending[bit] {
		bit--
	}
	// One instruction takes the even units of 32 or 64 bits from two registers. For units of 16 bits, x86 needs three.
	if w.values[0].Type.Bits<<bit < 32 {
		return bit
	}
	w.moveIndexBit(bit, laneBits)
	return laneBits
}

// takeMaxima stands for the last stage, whose operands are step apart.
func (w *butterflyBuilder) takeMaxima(step int) (maxima []*expr.Node) {
	absoluteValues := expr.MapAll(w.values, func(n *expr.Node) *expr.Node { return w.g.Intrinsic("abs", n.Type, n) })
	w.recordLayouts(absoluteValues)
	for i, n := range absoluteValues {
		if i&step == 0 {
			maxima = append(maxima, w.g.Binary(expr.SMax, n, absoluteValues[i+step]))
		} else if step < countLanes(n.Type) {
			maxima = append(maxima, nil)
		}
	}
	w.recordLayouts(maxima)
	return maxima
}

// moveIndexBit reorders the values, so that one bit of their index has another position and the bits between close up.
func (w *butterflyBuilder) moveIndexBit(from, to int) {
	var steps []int
	for bit := range w.isPending {
		if bit != from {
			steps = append(steps, 1<<bit)
		}
	}
	isPending := w.isPending[from]
	w.values = hadamard.PermuteIndexBits(w.values, slices.Insert(steps, to, 1<<from))
	w.isPending = slices.Insert(slices.Delete(w.isPending, from, from+1), to, isPending)
}

// addLanes returns the sum of the lanes of finishTransform as a scalar of type t.
func (w *butterflyBuilder) addLanes(transform *hadamard.Transform, lanes []*expr.Node, t expr.Type) *expr.Node {
	g, laneType := w.g, lanes[0].Type
	limit := int64(laneType.Unsigned(-1))
	// By Parseval's identity, the absolute values of a block of n elements add up to at most n * sqrt(n) * Magnitude.
	bound := float64(int64(len(transform.Elements)/2)*transform.Magnitude) * math.Sqrt(float64(transform.BlockSize))
	mayOverflow := t.Bits > laneType.Bits && bound >= float64(limit)
	for magnitude := transform.Magnitude * int64(transform.BlockSize/2); len(lanes) > countLanes(laneType) && (!mayOverflow || 2*magnitude <= limit); magnitude *= 2 {
		sums := make([]*expr.Node, len(lanes)/2)
		for i := range sums {
			if lanes[i] != nil {
				sums[i] = g.Add(lanes[i], lanes[len(sums)+i])
			}
		}
		lanes = sums
		w.recordLayouts(lanes)
	}
	sumType := laneType
	if mayOverflow {
		sumType = t
	} else if slices.Contains(lanes, nil) { // each lane spreads into the hole beside it
		sumType = expr.I32
	}
	lanes = expr.MapAll(dropHoles(lanes), func(n *expr.Node) *expr.Node { return g.Cast(expr.ZExt, n, sumType) })
	return g.Resize(expr.ZExt, g.Make(expr.Node{Op: expr.Reduce, Type: sumType, Aux: int64(expr.Add), Args: lanes}), t)
}

func (w *butterflyBuilder) countLaneBits() int {
	return bits.TrailingZeros(uint(countLanes(w.values[0].Type)))
}

// recordLayouts leaves out extended loads, which are shuffles and have no register of their own.
func (w *butterflyBuilder) recordLayouts(lanes []*expr.Node) {
	if w.getInfo(lanes[0]).class == computedLane {
		w.layouts = slices.AppendSeq(w.layouts, slices.Chunk(lanes, countLanes(lanes[0].Type)))
	}
}
