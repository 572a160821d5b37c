package prefilter

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// A bound is the test of an index against an invariant with which a loop's only latch ends it. A nearer limit
// instead of that invariant ends an interval at no cost, where a counter would add a branch to each iteration.
type bound struct {
	test *ir.InstICmp
	// limit is the operand of test that is invariant, and index the node of the other one on the fast path.
	limit value.Value
	index *expr.Node
	// less orders the two as test does. It is Eq if the loop ends when they are equal.
	less expr.Op
	// isRising says that the loop goes on while index is below limit. It means nothing for Eq.
	isRising bool
}

// orders gives, for each predicate of icmp that orders its operands, the order and whether the first is the lesser.
var orders = map[enum.IPred]struct {
	less        expr.Op
	isFirstLess bool
}{
	enum.IPredULT: {expr.ULt, true}, enum.IPredULE: {expr.ULt, true}, enum.IPredUGT: {expr.ULt, false}, enum.IPredUGE: {expr.ULt, false},
	enum.IPredSLT: {expr.SLt, true}, enum.IPredSLE: {expr.SLt, true}, enum.IPredSGT: {expr.SLt, false}, enum.IPredSGE: {expr.SLt, false},
}

// findBound returns nil if the loop has none.
func (c *pathConverter) findBound() *bound {
	latch := c.getEnd().predecessors[0]
	branch, isBranch := latch.block.Term.(*ir.TermCondBr)
	if !isBranch || len(c.loop.Latches) != 1 || c.loop.Contains(cfg.Succs(latch.block)[0]) == c.loop.Contains(cfg.Succs(latch.block)[1]) {
		return nil
	}
	test, ok := branch.Cond.(*ir.InstICmp)
	if !ok {
		return nil
	}
	isFirst := c.loop.Contains(c.CFG.BlockOf(test.X))
	index, limit := test.X, test.Y
	if !isFirst {
		index, limit = limit, index
	}
	b, continuesIfTrue := &bound{test: test, limit: limit, index: c.getValue(latch, index), less: expr.Eq}, branch.TargetTrue == c.loop.Header
	if c.loop.Contains(c.CFG.BlockOf(limit)) || b.index.Type.Bits < 32 {
		return nil
	}
	if order, ok := orders[test.Pred]; ok {
		b.less, b.isRising = order.less, order.isFirstLess == isFirst == continuesIfTrue
	} else if continuesIfTrue != (test.Pred == enum.IPredNE) || !c.isInduction(index) {
		return nil
	}
	return b
}

// isInduction reports whether v gains the same constant in every iteration, also off the fast path, and so cannot skip a limit.
func (c *pathConverter) isInduction(v value.Value) bool {
	phi, ok := c.stripConstantOffset(v).(*ir.InstPhi)
	return ok && c.CFG.BlockOf(phi) == c.loop.Header && c.stripConstantOffset(cfg.Incoming(phi, c.loop.Latches[0])) == phi
}

// stripConstantOffset returns the value to which the loop adds a constant to get v.
func (c *pathConverter) stripConstantOffset(v value.Value) value.Value {
	var offset, base value.Value
	switch inst := c.getBodyInstruction(v).(type) {
	case *ir.InstAdd:
		base, offset = inst.X, inst.Y
	case *ir.InstGetElementPtr:
		if len(inst.Indices) == 1 {
			base, offset = inst.Src, inst.Indices[0]
		}
	}
	if _, isConstant := llfile.IntValue(offset); !isConstant {
		return v
	}
	return c.stripConstantOffset(base)
}

// getStep returns what the index gains on the fast path, or 0 if it does not approach the limit by a small constant.
func (b *bound) getStep(g *expr.Graph) int64 {
	const maxStep = 1 << 8 // with it no interval's length wraps in 32 bits
	step, ok := g.ConstStep(b.index, 0)
	if !ok || !b.index.IsIndexOnly() || max(step, -step) > maxStep || b.less != expr.Eq && b.isRising != (step > 0) {
		return 0
	}
	return step
}

// writeNearLimit returns the limit that ends the loop after interval iterations from the one whose index is first. It is the
// loop's own limit unless more than reserve iterations are left then. The loop never passes its own limit to reach the near one.
func (b *bound) writeNearLimit(out *irbuild.Builder, first, interval value.Value, step, reserve int64) value.Value {
	t := expr.Int(b.index.Type.Bits)
	length := out.ByConst(expr.Mul, out.Resize(expr.ZExt, out.ByConst(expr.Add, interval, -1), t), max(step, -step))
	offset, low, high := length, out.Cast(expr.PtrToInt, first, t), out.Cast(expr.PtrToInt, b.limit, t)
	if step < 0 {
		offset, low, high = out.Sub(irbuild.ConstLike(length, 0), length), high, low
	}
	isFar := out.Binary(expr.ULt, out.ByConst(expr.Add, length, reserve*max(step, -step)), out.Sub(high, low))
	if b.less != expr.Eq {
		isFar = out.And(isFar, out.Binary(b.less, low, high))
	}
	add := expr.Add
	if b.index.Type == expr.Pointer {
		add = expr.PtrAdd
	}
	return out.Select(isFar, out.Binary(add, first, offset), b.limit)
}

// writeTest returns the loop's test with another limit.
func (b *bound) writeTest(out *irbuild.Builder, limit value.Value) value.Value {
	test := &ir.InstICmp{Pred: b.test.Pred, X: b.test.X, Y: limit, Typ: b.test.Type()}
	if b.test.X == b.limit {
		test.X, test.Y = limit, b.test.Y
	}
	out.Append(test)
	return test
}
