package idiom

import (
	"math"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// This file takes the search for the greatest ratio that avoids a division:
//
//	if (n[i] * bestD > bestN * d[i]) bestN = n[i], bestD = d[i], best = i;
//
// Rounded products give no total order, so lanes cannot search apart. But an element whose quotient leads all others by
// more than any rounding error replaces whichever was best before it, and no later one replaces it. The new code ranks
// the quotients in floats and tests for that lead. If there is none, the original loop runs.

const (
	// A key is the bits of a quotient, of which the lowest hold the complement of a slot: 0 for the initial value, and i + 1 for element i.
	slotMask = 1<<8 - 1
	// minKeyLead leaves a relative difference of 2^-15 between two quotients, whatever their slots.
	minKeyLead = 4 * (slotMask + 1)
	// The exponents of all denominators and of the greatest quotient, the upper limits excluded. The numerator of that
	// quotient times any denominator is then a normal float. The first range has a size that is a power of two.
	minDenominatorExponent, maxDenominatorExponent = -20, 44
	minQuotientExponent, maxQuotientExponent       = -84, 39
	// ratioLaneCount is low, since a search is short and the latency of its result counts.
	ratioLaneCount = 4
)

// A ratio is a numerator and a denominator.
type ratio [2]*expr.Node

// A ratioSearch is a loop in which all carried values change when isBetter holds.
type ratioSearch struct {
	*matcher
	isBetter         *expr.Node
	element, initial ratio
	updates          map[*expr.Node]*expr.Node // what each phi becomes
}

func mayBeRatioSearch(loop *cfg.Loop) bool {
	comparesProducts := false
	for inst := range loop.Each[ir.Instruction]() {
		switch inst := inst.(type) {
		case *ir.InstStore:
			return false
		case *ir.InstFCmp:
			comparesProducts = comparesProducts || areBoth[*ir.InstFMul](inst.X, inst.Y)
		case *ir.InstICmp:
			comparesProducts = comparesProducts || areBoth[*ir.InstMul](inst.X, inst.Y)
		}
	}
	return comparesProducts && len(loop.Children) == 0
}

func areBoth[T value](x, y value) bool {
	_, ok := x.(T)
	_, also := y.(T)
	return ok && also
}

func (m *matcher) matchRatioSearch() *Match {
	g, s := m.Graph, &ratioSearch{matcher: m}
	if len(m.LiveStores())+len(m.Promoted)+len(m.Approximations) > 0 || m.SpeculatesFloats || !s.findUpdates() || !s.findRatios() {
		return nil
	}
	match := &Match{Description: "greatest ratio", Width: ratioLaneCount, Speedup: 2}
	if m.target.GetCost("minmax", 32) > 1 {
		match.Speedup = 1.3
	}
	// In a longer search the best element seldom changes, and so the branch of the original loop is predicted.
	match.Condition = g.ByConst(expr.ULt, g.Plus(m.TripCount, -ratioLaneCount), slotMask+1-ratioLaneCount)
	match.Loop, match.Write = m.Loop, s.write
	return match
}

// findUpdates sets isBetter and updates.
func (s *ratioSearch) findUpdates() bool {
	g := s.Graph
	index := slices.IndexFunc(s.Carried, func(c expr.Carried) bool { return c.Next.Op == expr.Select && slices.Contains(c.Next.Args[1:], c.Phi) })
	if index < 0 {
		return false
	}
	first := s.Carried[index]
	if s.isBetter = first.Next.Args[0]; first.Next.Args[1] == first.Phi {
		s.isBetter = g.Not(s.isBetter)
	}
	ifBetter, otherwise := g.Assuming(s.isBetter), g.Assuming(g.Not(s.isBetter))
	s.updates = map[*expr.Node]*expr.Node{}
	for _, c := range s.Carried {
		if s.updates[c.Phi] = ifBetter(c.Next); otherwise(c.Next) != c.Phi || len(expr.Find(expr.Phi, s.updates[c.Phi])) > 0 {
			return false
		}
	}
	return true
}

// findRatios sets element and initial, if isBetter is "numerator * best denominator > denominator * best numerator", with any result for a tie.
func (s *ratioSearch) findRatios() bool {
	g := s.Graph
	test, _ := s.isBetter.Negated()
	if test.Op != expr.FCmp && test.Op != expr.SLt {
		return false
	}
	products := ratio{test.Args[0], test.Args[1]}
	wins, _ := expr.OutcomesOf(s.isBetter, products[0], products[1])
	if wins&expr.Less != 0 {
		slices.Reverse(products[:])
	}
	if (wins&expr.Less != 0) == (wins&expr.Greater != 0) {
		return false
	}
	inits := map[*expr.Node]*expr.Node{}
	for _, c := range s.Carried {
		inits[c.Phi] = c.Init
	}
	var best ratio
	for side, product := range products {
		own := slices.IndexFunc(product.Args, s.isElementwise)
		if own < 0 || product.Op != expr.FMul && (product.Op != expr.Mul || !s.isExactProduct(product)) {
			return false
		}
		s.element[side], best[1-side] = product.Args[own], product.Args[1-own]
	}
	for side, n := range best {
		// A value that also depends on the iteration would change between two updates.
		if s.initial[side] = g.Replacer(inits)(n); !s.initial[side].IsInvariant() || g.Replacer(s.updates)(n) != s.element[side] {
			return false
		}
	}
	return true
}

// isExactProduct reports whether a signed product of integers never wraps.
func (s *ratioSearch) isExactProduct(product *expr.Node) bool {
	getMagnitude := func(n *expr.Node) float64 {
		r := s.Graph.Range(n)
		return max(-float64(r.Lo), float64(r.Hi))
	}
	return getMagnitude(product.Args[0])*getMagnitude(product.Args[1]) < math.Ldexp(1, product.Type.Bits-1)
}

func getPowerOfTwoBits(exponent int) int64 {
	return int64(math.Float32bits(float32(math.Ldexp(1, exponent))))
}

// computeKey returns the key of a ratio for slot 0, and a value for isRankable. Several of those may be combined by Or.
func computeKey(w *writer, numerator, denominator value) (key, excess value) {
	convert := func(x value) value {
		switch t, _ := irbuild.GetElementAndVF(x); {
		case t.IsInt():
			return w.Cast(expr.SIToFP, x, expr.F32)
		case t != expr.F32:
			return w.Cast(expr.FPTrunc, x, expr.F32)
		}
		return x
	}
	// An initial value that the program leaves undefined must not make a branch undefined.
	numerator, denominator = w.Freeze(convert(numerator)), w.Freeze(convert(denominator))
	quotient := w.Binary(expr.FDiv, numerator, denominator)
	excess = w.ByConst(expr.Sub, w.Reinterpret(denominator, expr.I32), getPowerOfTwoBits(minDenominatorExponent))
	isNaN := w.Cast(expr.SExt, w.Not(w.FCmp(expr.Ordered, numerator, numerator)), expr.I32)
	return w.ByConst(expr.Or, w.Reinterpret(quotient, expr.I32), slotMask), w.Binary(expr.Or, excess, isNaN)
}

// isRankable returns whether each denominator behind excess is in range, and no numerator is a NaN.
func isRankable(w *writer, excess value) value {
	return w.ByConst(expr.ULt, excess, getPowerOfTwoBits(maxDenominatorExponent)-getPowerOfTwoBits(minDenominatorExponent))
}

// computeElementKeys is computeKey for a vector of the elements from start on, each with its own slot.
func (s *ratioSearch) computeElementKeys(w *writer, start value) (keys, excess value) {
	vf := irbuild.Fixed(ratioLaneCount)
	keys, excess = computeKey(w, s.evaluateLanes(w, s.element[0], start, vf), s.evaluateLanes(w, s.element[1], start, vf))
	slots := w.Add(w.Splat(w.Cast(expr.Trunc, start, expr.I32), vf), irbuild.ConstVector(expr.I32, vf.Min, func(lane int) int64 { return int64(lane + 1) }))
	return w.Sub(keys, slots), excess
}

// requireDistinctKeys goes to the original loop if all keys of a vector tie. The others then likely do too, and to rank them would be in vain.
func requireDistinctKeys(w *writer, keys value) {
	rotated := w.Shuffle(keys, nil, ratioLaneCount, func(lane int) int { return (lane + 1) % ratioLaneCount })
	w.Require(w.AnyLane(w.Binary(expr.SLt, w.ByConst(expr.Add, keys, minKeyLead), rotated)))
}

// rankElements returns the greatest key in every lane, and a mask with a lane set if that key is not certain to win.
// firstKeys and firstExcess are those of the first vector.
func (s *ratioSearch) rankElements(w *writer, initialKey, firstKeys, firstExcess value) (greatest, isUncertain value) {
	vf := irbuild.Fixed(ratioLaneCount)
	first, second, excess := w.Declare("first", w.Splat(initialKey, vf)), w.Declare("second", irbuild.Const(expr.I32, vf, 0)), w.Declare("excess", firstExcess)
	addKeys := func(keys value) {
		w.Set(second, w.Binary(expr.SMax, w.Get(second), w.Binary(expr.SMin, w.Get(first), keys)))
		w.Set(first, w.Binary(expr.SMax, w.Get(first), keys))
	}
	addKeys(firstKeys)
	// The last vector may start early. It then holds an element in another lane than before, so no key is second to itself.
	lastStart := w.Evaluate(s.Graph.Plus(s.TripCount, -ratioLaneCount))
	lastIndex := w.Evaluate(s.Graph.Plus(s.TripCount, -1))
	w.If(w.IsNonzero(lastStart), func() {
		w.WriteLoop(irbuild.Index(ratioLaneCount), lastIndex, irbuild.Index(ratioLaneCount), func(position value) {
			keys, ownExcess := s.computeElementKeys(w, w.Binary(expr.UMin, position, lastStart))
			addKeys(keys)
			w.Set(excess, w.Binary(expr.Or, w.Get(excess), ownExcess))
		})
	})
	greatest = w.Get(first)
	for distance := 1; distance < vf.Min; distance *= 2 {
		greatest = w.Binary(expr.SMax, greatest, w.Shuffle(greatest, nil, vf.Min, func(lane int) int { return lane ^ distance }))
	}
	others := w.Select(w.Binary(expr.Eq, w.Get(first), greatest), w.Get(second), w.Get(first))
	isClose := w.Binary(expr.SLt, w.ByConst(expr.Sub, greatest, minKeyLead), others)
	return greatest, w.Binary(expr.Or, isClose, w.Not(isRankable(w, w.Get(excess))))
}

func (s *ratioSearch) write(w *writer) {
	w.Require(w.Not(w.TrapsFloatExceptions()))
	firstKeys, firstExcess := s.computeElementKeys(w, irbuild.Index(0))
	requireDistinctKeys(w, firstKeys)
	initialKey, excess := computeKey(w, w.Evaluate(s.initial[0]), w.Evaluate(s.initial[1]))
	isInitialRanked := isRankable(w, excess)
	keys, isUncertain := s.rankElements(w, w.Select(isInitialRanked, initialKey, irbuild.ConstLike(initialKey, 0)), firstKeys, firstExcess)
	key, minKey := w.ExtractLane(keys, 0), getPowerOfTwoBits(minQuotientExponent)
	w.Require(w.Not(w.AnyLane(isUncertain)))
	w.Require(w.ByConst(expr.ULt, w.ByConst(expr.Sub, key, minKey), getPowerOfTwoBits(maxQuotientExponent)-minKey))

	slot := w.Cast(expr.ZExt, w.ByConst(expr.Xor, w.ByConst(expr.And, key, slotMask), slotMask), expr.I64)
	winner := w.ByConst(expr.Sub, slot, 1)
	// An initial value such as -1 / 0 has no key, so the program's own test must replace it.
	w.If(w.Not(isInitialRanked), func() { w.Require(w.EvaluateAt(winner, s.isBetter)[0]) })
	// An update may load what the program reads only for a better element. If the initial value wins, there is none.
	w.If(w.IsNonzero(slot), func() {
		iteration := w.NewEvaluator(winner)
		for _, c := range s.Carried {
			w.Set(w.GetState(c.Phi), iteration.Scalar(s.updates[c.Phi]))
		}
	})
}
