package canonicalize

import (
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// newIndexWidener returns a mapping that moves extensions inside linear indices, and
// limits the count so that they do not wrap. A narrow index that only addresses
// memory is meant to wrap, as into a table, and stays.
func (l *Loop) newIndexWidener() expr.Mapping {
	g := l.Graph
	counts := map[*expr.Node]bool{}
	for _, e := range l.Exits {
		if e.Cond.IsIndexOnly() {
			expr.Walk(func(n *expr.Node) bool { counts[n] = true; return true }, e.Cond)
		}
	}
	return g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		ext, wide := n.Op, n.Type
		if low, ok := g.LowHalf(n); ok {
			ext, n = expr.ZExt, g.Cast(expr.ZExt, low, wide)
		}
		// LLVM has divided the index first, and masks the quotient.
		if x, mask, ok := n.ByConst(expr.And); ok && mask >= 1<<24 && n.IsIndexOnly() && n.Level() == 0 {
			x = mapped(x)
			if mask |= 1<<min(g.TrailingZeros(x), 8) - 1; mask&(mask+1) == 0 && g.IsLinear(x) && l.assume(g.ULt(x, g.Const(x.Type, mask))) {
				l.addStartCondition(g.ULt(x, g.Const(x.Type, mask)))
				return x
			}
		}
		if !ext.IsExtension() || n.Op != ext || !n.IsIndexOnly() || n.Level() != 0 {
			return nil
		}
		index := mapped(n.Args[0])
		step, ok := g.ConstStep(index, 0)
		if !ok || step == 0 || index.Type.Bits < 32 && !counts[n.Args[0]] {
			return nil
		}
		first := g.At(index, 0, g.Index(0))
		l.limitTripCount(l.GetWrapLimits(ext, first, step)...)
		return g.Add(g.Cast(ext, first, wide), g.ByConst(expr.Mul, g.Cast(expr.Trunc, g.Iter(0), wide), step))
	})
}

// GetWrapLimits returns the limits on the trip count under which first + step * Iter does not wrap, as the
// extension ext sees it.
func (l *Loop) GetWrapLimits(ext expr.Op, first *expr.Node, step int64) []*expr.Node {
	g, t := l.Graph, first.Type
	if r := g.Range(first); t.Bits == 64 && r.Fits(expr.SExt, 60) && max(step, -step) <= 16 && (ext == expr.SExt || r.Lo >= 0 && step > 0) {
		return nil // no loop runs long enough
	}
	least := int64(0)
	if ext == expr.SExt {
		least = t.Min()
	}
	distance := g.Sub(g.Const(t, least-1), first)
	if step < 0 {
		distance = g.Sub(first, g.Const(t, least))
	}
	steps := g.ByConst(expr.UDiv, g.Cast(expr.ZExt, distance, expr.I64), max(step, -step))
	if t.Bits < 64 {
		steps = g.Plus(steps, 1)
	}
	return []*expr.Node{steps}
}

// widenInnerCounter does the same for the int with which an inner loop counts on from the outer
// index, as in "for (int j = i; j < i + w; j++)".
func (l *Loop) widenInnerCounter() {
	g, loops := l.Graph, expr.Find(expr.InnerLoop, l.Roots()...)
	if len(loops) != 1 {
		return // another loop's counter may be the same node, and run further
	}
	for _, n := range expr.Find(expr.SExt, loops[0].ExitCondition()) {
		counter := n.Args[0]
		inner, _ := g.ConstStep(counter, 1)
		outer, isConstant := g.ConstStep(counter, 0)
		if inner != 1 || !isConstant || outer < 0 || counter.Type != expr.I32 || n.Type != expr.I64 || !counter.IsIndexOnly() {
			continue
		}
		first := g.Cast(expr.SExt, g.At(g.At(counter, 1, g.Index(0)), 0, g.Index(0)), expr.I64)
		widened := g.Replacer(map[*expr.Node]*expr.Node{n: g.Add(g.Add(first, g.ByConst(expr.Mul, g.Iter(0), outer)), g.Iter(1))})
		last, ok := ifconvert.BoundFirstTrue(g, widened(loops[0].ExitCondition()), 1, false)
		if !ok || !last.IsExact || !last.Iteration.IsInvariant() {
			continue
		}
		end := g.Add(first, last.Iteration)
		l.Preconditions = append(l.Preconditions, g.ULt(last.Iteration, g.Index(1<<32)), g.SLt(end, g.Index(expr.I32.Max())))
		if outer > 0 {
			l.limitTripCount(l.GetWrapLimits(expr.SExt, g.Cast(expr.Trunc, end, expr.I32), outer)...)
		}
		l.Map(widened)
		return
	}
}
