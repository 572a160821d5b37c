package idiom

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// This file takes integer recursive filters, such as the synthesis filter of linear prediction:
//
//	y[i] = f(x[i], c1 * y[i-1] + c2 * y[i-2] + ... + cK * y[i-K])
//
// It writes their transposed form, which is exact in wrapping arithmetic. Each new sample is added to the sums of the next K outputs:
//
//	y = f(x[i], s1);   s1 = s2 + c1 * y;   s2 = s3 + c2 * y;   ...   sK = cK * y
//
// No sample is read back, and one product and one sum lie between an output and the next.
// The sums of later outputs have time for the latency of vectors.

const (
	minFilterTaps  = 3
	maxFilterOrder = 32
	// The first sums are scalars: at least minScalarSums, which cover the latency of the way through a vector,
	// and at most maxScalarSums, since each takes two registers.
	minScalarSums, maxScalarSums = 3, 6
	// sumVectorBits is the size within which every target shifts lanes in one instruction.
	sumVectorBits = 128
)

// A tap is the term coefficient * sample[i - len(history)] of a sum.
type tap struct {
	term                expr.Term
	coefficient, sample *expr.Node
	// history[d] is what the term takes for sample[-1 - d].
	history []*expr.Node
}

// A recursiveFilter is a loop whose sum has taps on a sample that is computed from that sum.
type recursiveFilter struct {
	*matcher
	store ifconvert.Store
	step  int64 // of the store's address
	sum   *expr.Node
	taps  []tap // by rising distance
	// scalarCount is the number of sums that are scalars.
	scalarCount int
}

func mayBeRecursiveFilter(loop *cfg.Loop) bool {
	productCount, storeCount := 0, 0
	for inst := range loop.Each[ir.Instruction]() {
		switch inst.(type) {
		case *ir.InstMul:
			productCount++
		case *ir.InstStore:
			storeCount++
		}
	}
	return productCount >= minFilterTaps && storeCount > 0 && len(loop.Blocks) <= 4*storeCount && len(loop.Children) == 0 && mayCarrySample(loop)
}

// mayCarrySample reports whether the loop carries more than its index, or loads from the array that it stores to.
func mayCarrySample(loop *cfg.Loop) bool {
	return len(cfg.Phis(loop.Header)) > minFilterTaps || alias.StoresToLoadedObject(loop)
}

func (m *matcher) matchRecursiveFilter() *Match {
	g, stores := m.Graph, m.LiveStores()
	if len(stores) != 1 || !m.canRepeatIterations() {
		return nil
	}
	f := &recursiveFilter{matcher: m, store: stores[0]}
	if f.step, _ = g.ConstStep(f.store.Address, 0); f.step < f.store.Value.Type.Bytes() || !m.isConsecutive(f.store.Address, f.step) || !f.findSum() {
		return nil
	}
	if !f.isProfitable() {
		return m.newUnprofitableMatch()
	}
	match := &Match{Description: "transposed recursive filter", Speedup: 1.3}
	if f.assignSums(); f.getOrder() > f.scalarCount {
		match.Width, match.Speedup = f.getLaneCount(), 2
	}
	// To fill the sums takes as long as one iteration for each of them.
	match.Condition = m.hasIterations(int64(4 * f.getOrder()))
	match.Loop = m.assumeDisjoint([]extent{m.getExtent(f.store.Address, f.step, f.store.Src, true)})
	history := f.taps[len(f.taps)-1].history
	for _, t := range f.taps {
		for d, sample := range t.history {
			match.Loop.Preconditions = append(match.Loop.Preconditions, g.Eq(sample, history[d]))
		}
	}
	match.Write = func(w *writer) { f.write(w, history) }
	return match
}

func (f *recursiveFilter) getOrder() int     { return len(f.taps[len(f.taps)-1].history) }
func (f *recursiveFilter) getLaneCount() int { return sumVectorBits / f.sum.Type.Bits }

// findSum sets sum and taps to the sum with the most taps. Most distances up to its order must have one.
func (f *recursiveFilter) findSum() bool {
	expr.Walk(func(n *expr.Node) bool {
		if (n.Op == expr.Add || n.Op == expr.Sub) && slices.Contains([]expr.Type{expr.I16, expr.I32, expr.I64}, n.Type) {
			if taps := f.listTaps(n); len(taps) > len(f.taps) {
				f.sum, f.taps = n, taps
			}
		}
		return !n.IsInvariant() && n.Op != expr.Load
	}, f.store.Value)
	return len(f.taps) >= minFilterTaps && len(f.taps[0].history) == 1 && 2*len(f.taps) > f.getOrder()
}

// listTaps returns the taps of sum on one sample that depends on sum.
func (f *recursiveFilter) listTaps(sum *expr.Node) (taps []tap) {
	g, usesSum := f.Graph, expr.DependsOn(sum)
	for _, term := range g.Sum(sum).Terms {
		t, delayed := tap{term: term, coefficient: g.Const(sum.Type, term.Factor)}, term.Node
		if side := slices.IndexFunc(delayed.Args, (*expr.Node).IsInvariant); delayed.Op == expr.Mul && side >= 0 {
			t.coefficient, delayed = g.Mul(t.coefficient, delayed.Args[side]), delayed.Args[1-side]
		}
		if t.sample, t.history = f.findSample(delayed, maxFilterOrder); t.history != nil && usesSum(t.sample) && (taps == nil || t.sample == taps[0].sample) {
			taps = append(taps, t)
		}
	}
	slices.SortStableFunc(taps, func(a, b tap) int { return len(a.history) - len(b.history) })
	return taps
}

// findSample returns the node whose value of up to maxDistance iterations before is n, and the history of a tap on it.
func (f *recursiveFilter) findSample(n *expr.Node, maxDistance int) (sample *expr.Node, history []*expr.Node) {
	g := f.Graph
	switch {
	case n.Op.IsExtension() || n.Op == expr.Trunc:
		sample, history = f.findSample(n.Args[0], maxDistance)
		convert := func(x *expr.Node) *expr.Node { return g.Cast(n.Op, x, n.Type) }
		if history != nil {
			return convert(sample), expr.MapAll(history, convert)
		}
	case n.Op == expr.Phi && maxDistance > 0:
		carried := f.Carried[slices.IndexFunc(f.Carried, func(c expr.Carried) bool { return c.Phi == n })]
		sample, history = f.findSample(carried.Next, maxDistance-1)
		return sample, append(history, carried.Init)
	case n.Op == expr.Load && !n.IsInvariant() && n.Type == f.store.Value.Type:
		bytes, _ := g.Difference(f.store.Address, n.Address()).Int()
		distance := bytes / f.step
		if bytes%f.step != 0 || distance < 1 || distance > int64(maxDistance) {
			break
		}
		// The first iterations read these elements, and the trip count is above the distance.
		for d := range distance {
			address := g.Plus(f.getFirstValue(f.store.Address), -(d+1)*f.step)
			history = append(history, g.Load(n.Type, expr.Preheader, g.True(), address, expr.Position{}, f.store.Src))
		}
		return f.store.Value, history
	}
	return n, nil
}

// isProfitable reports whether there is more than one sum, and all are scalars or the target multiplies their vectors fast enough.
func (f *recursiveFilter) isProfitable() bool {
	const maxMultiplyCost = 2
	switch {
	case f.getOrder() <= maxScalarSums:
		return f.getOrder() > 1
	case f.sum.Type == expr.I64:
		return slices.ContainsFunc(f.taps, func(t tap) bool { return len(t.history) > 1 && len(t.history) <= minScalarSums })
	}
	return f.target.GetCost("mul", f.sum.Type.Bits) <= maxMultiplyCost
}

// assignSums sets scalarCount so that the other sums fill whole vectors. Taps of 64 bits beyond scalarCount stay in the loop as they are.
func (f *recursiveFilter) assignSums() {
	switch order := f.getOrder(); {
	case order <= maxScalarSums:
		f.scalarCount = order
	case f.sum.Type == expr.I64:
		f.taps = slices.DeleteFunc(f.taps, func(t tap) bool { return len(t.history) > minScalarSums })
		f.scalarCount = f.getOrder()
	default:
		if f.scalarCount = minScalarSums + (order-minScalarSums)%f.getLaneCount(); f.scalarCount > minScalarSums+1 {
			f.scalarCount = minScalarSums
		}
	}
}

// write runs the loop with the first sum in place of the taps.
func (f *recursiveFilter) write(w *writer, history []*expr.Node) {
	g, t := f.Graph, f.sum.Type
	rest := g.Sum(f.sum)
	rest.Terms = slices.DeleteFunc(slices.Clone(rest.Terms), func(term expr.Term) bool {
		return slices.ContainsFunc(f.taps, func(t tap) bool { return t.term == term })
	})
	firstSum := w.Declare("sum", irbuild.Const(t, irbuild.Scalar, 0))
	addSample := f.declareSums(w, firstSum)
	oldestFirst := w.BuildVector(t, irbuild.Fixed(len(history)), func(lane int) value { return w.Evaluate(history[len(history)-1-lane]) })
	w.WriteLoop(irbuild.Index(0), irbuild.Index(int64(len(history)-1)), irbuild.Index(1), func(lane value) { addSample(w.Extract(oldestFirst, lane)) })
	w.WriteLoop(irbuild.Index(0), w.Evaluate(g.Plus(f.TripCount, -1)), irbuild.Index(1), func(index value) {
		iteration := w.NewEvaluator(index)
		iteration.DefineScalar(f.sum, w.Add(iteration.Scalar(g.FromSum(rest)), w.Get(firstSum)))
		sample := iteration.Scalar(f.taps[0].sample)
		f.writeIteration(w, iteration)
		addSample(sample)
	})
}

// declareSums declares the sums after firstSum as 0, and returns the function that advances all of them by one sample.
func (f *recursiveFilter) declareSums(w *writer, firstSum irbuild.Variable) (addSample func(sample value)) {
	g, t, vf := f.Graph, f.sum.Type, irbuild.Fixed(f.getLaneCount())
	getCoefficient := func(distance int) value {
		coefficient := g.Zero(t)
		for _, tap := range f.taps {
			if len(tap.history) == distance {
				coefficient = g.Add(coefficient, tap.coefficient)
			}
		}
		return w.Evaluate(coefficient)
	}
	sums, coefficients := []irbuild.Variable{firstSum}, []value{getCoefficient(1)}
	for distance := 2; distance <= f.scalarCount; distance++ {
		sums, coefficients = append(sums, w.Declare("sum", irbuild.Const(t, irbuild.Scalar, 0))), append(coefficients, getCoefficient(distance))
	}
	for distance := f.scalarCount + 1; distance <= f.getOrder(); distance += vf.Min {
		sums = append(sums, w.Declare("sums", irbuild.Const(t, vf, 0)))
		coefficients = append(coefficients, w.BuildVector(t, vf, func(lane int) value { return getCoefficient(distance + lane) }))
	}
	return func(sample value) {
		old := append(w.GetAll(sums), irbuild.Const(t, vf, 0))
		for i, sum := range sums[:f.scalarCount] {
			next := old[i+1]
			if i == f.scalarCount-1 {
				next = w.ExtractLane(next, 0)
			}
			// LLVM would pack the sums, and so put the latency of vectors between two outputs.
			w.Set(sum, w.Hide("r", w.MulAdd(coefficients[i], sample, next)))
		}
		for i := f.scalarCount; i < len(sums); i++ {
			w.Set(sums[i], w.MulAdd(coefficients[i], w.Splat(sample, vf), w.Shuffle(old[i], old[i+1], vf.Min, func(lane int) int { return lane + 1 })))
		}
	}
}
