package expr

import (
	"math/bits"
	"slices"
)

// simplify returns an equal node in normal form, or nil if n already is one.
func (g *Graph) simplify(n *Node) *Node {
	switch {
	case (n.Op == Select || n.Op == LiveOut) && n.Args[1].Op == Pack:
		return g.Pack(len(n.Args[1].Args), func(lane int) *Node {
			if n.Op == LiveOut {
				return g.LiveOut(n.Args[0], n.Args[1].Args[lane])
			}
			return g.Select(n.Args[0], n.Args[1].Args[lane], n.Args[2].Args[lane])
		})
	case n.Op == Select:
		return g.simplifySelect(n.Args[0], n.Args[1], n.Args[2])
	case n.Op.IsCast():
		return g.simplifyCast(n.Op, n.Args[0], n.Type)
	case n.Op == PtrAdd:
		return g.simplifyPtrAdd(n.Args[0], n.Args[1])
	case n.Op == LiveOut && !n.Args[1].VariesIn(n.Args[0].Depth()):
		return n.Args[1]
	case n.Calls("fmuladd") && isOrderedBefore(n.Args[1], n.Args[0]):
		return g.WithArgs(n, n.Args[1], n.Args[0], n.Args[2])
	case n.Op.IsIntegerBinary():
		return g.simplifyInteger(n)
	}
	return nil
}

// booleanOps gives what arithmetic comes to on conditions.
var booleanOps = map[Op]Op{Add: Xor, Sub: Xor, Mul: And, UMin: And, SMax: And, UMax: Or, SMin: Or, UAddSat: Or}

func (g *Graph) simplifyInteger(n *Node) *Node {
	op, a, b := n.Op, n.Args[0], n.Args[1]
	if logic, ok := booleanOps[op]; ok && a.Type == Bool {
		return g.Binary(logic, a, b)
	}
	switch {
	case a.Op == Const && b.Op == Const:
		return g.Const(n.Type, fold(op, a.Type, a.Aux, b.Aux))
	case op.IsAssociative() && b.Is(op.Identity(b.Type)), (op == Sub || op.IsShift()) && b.Is(0), op.IsIdempotent() && a == b:
		return a
	case op.IsCompare():
		return g.simplifyCompare(op, a, b)
	case op.IsMinMax():
		return g.simplifyMinMax(op, a, b)
	case op == And || op == Or || op == Xor:
		return g.simplifyLogic(op, a, b)
	case op.IsDivision():
		return g.simplifyDivision(op, a, b)
	case op == LShr || op == AShr:
		return g.simplifyShiftRight(op, a, b)
	case op == UAddSat:
		return nil
	}
	return g.simplifyArithmetic(op, a, b)
}

// simplifyArithmetic flattens index arithmetic into a sorted sum. Arithmetic on
// data keeps its grouping, since flattening would undo shared subexpressions.
func (g *Graph) simplifyArithmetic(op Op, a, b *Node) *Node {
	if op == Mul && b.Is(0) || op == Sub && a == b {
		return g.Const(a.Type, 0)
	}
	if a.IsIndexOnly() && b.IsIndexOnly() {
		if sum, ok := g.computeSum(op, a, b); ok {
			return g.FromSum(sum)
		}
	}
	if x, c, ok := a.ByConst(Add); ok && op == Add && b.Op == Const {
		return g.Plus(x, c+b.Aux)
	}
	return nil
}

func (g *Graph) simplifyDivision(op Op, a, b *Node) *Node {
	c, ok := b.Int()
	if !ok || c <= 0 {
		return nil
	}
	if op.IsSigned() && g.Range(a).Lo >= 0 {
		return g.Binary(op.Unsigned(), a, b)
	}
	switch {
	case c&(c-1) != 0:
		return nil
	case op == UDiv:
		return g.ByConst(LShr, a, int64(bits.TrailingZeros64(uint64(c))))
	case op == URem:
		return g.ByConst(And, a, c-1)
	}
	return nil
}

func (g *Graph) simplifyShiftRight(op Op, a, b *Node) *Node {
	if op == AShr && g.Range(a).Lo >= 0 {
		return g.Binary(LShr, a, b)
	}
	if shift, ok := b.Int(); ok && op == LShr && shift > 0 && shift < 32 && a.IsIndexOnly() && !a.IsInvariant() && g.Range(a).Fits(ZExt, 62) {
		// (8 * i + 3) >> 3 is i.
		sum := g.Sum(a)
		rest := sum.Const
		sum.Const = 0
		if quotient, ok := sum.Divided(1 << shift); ok && g.Range(g.FromSum(quotient)).Fits(ZExt, a.Type.Bits-int(shift)-1) && rest >= 0 {
			return g.Plus(g.FromSum(quotient), rest>>shift)
		}
	}
	// LLVM writes the extension of a truncated index "(i << 32) >> 32".
	if op == AShr && b.Is(32) && a.Type == I64 && a.IsIndexOnly() {
		if low, ok := g.Sum(a).Divided(1 << 32); ok {
			return g.Cast(SExt, g.Cast(Trunc, g.FromSum(low), I32), I64)
		}
	}
	return nil
}

func (g *Graph) simplifyMinMax(op Op, a, b *Node) *Node {
	less := g.Binary(SLt, b, a)
	if op == UMin || op == UMax {
		less = g.Binary(ULt, b, a)
	}
	switch {
	case less.Op != Const:
		return nil
	case less.IsTrue() == (op == SMin || op == UMin):
		return b
	}
	return a
}

func (g *Graph) simplifyLogic(op Op, a, b *Node) *Node {
	t := a.Type
	if x, c, ok := a.ByConst(op); ok && b.Op == Const {
		return g.ByConst(op, x, fold(op, t, c, b.Aux))
	}
	switch {
	case op == Xor && a == b:
		return g.Const(t, 0)
	case op == And && b.Is(0), op == Or && b.Is(-1):
		return b
	case t == Bool && op != Xor:
		return g.simplifyCondition(op, a, b)
	case b.Op != Const || t == Bool:
		return nil
	}
	zeros := g.TrailingZeros(a)
	if op == Or && a.IsIndexOnly() && b.Aux >= 0 && b.Aux>>zeros == 0 {
		return g.Add(a, b)
	}
	if x, c, ok := a.ByConst(Add); ok && op == And && a.IsIndexOnly() && b.Aux >= 0 && b.Aux>>g.TrailingZeros(x) == 0 {
		return g.Const(t, c&b.Aux)
	}
	if op == And && b.Aux >= 0 && b.Aux>>zeros == 0 {
		return g.Const(t, 0)
	}
	if op == And {
		possible := g.URange(a).getPossibleBits() &^ (1<<zeros - 1)
		if t.Unsigned(possible&^b.Aux) == 0 {
			return a
		}
	}
	return nil
}

// simplifyCondition merges two conditions of which one decides the other.
func (g *Graph) simplifyCondition(op Op, a, b *Node) *Node {
	if test, _ := a.Negated(); test.Op == FCmp {
		x, y := test.Args[0], test.Args[1]
		if other, ok := OutcomesOf(b, x, y); ok && x != y {
			own, _ := OutcomesOf(a, x, y)
			return g.FCmp(Outcome(fold(op, I64, int64(own), int64(other))), x, y)
		}
	}
	for _, pair := range [][2]*Node{{a, b}, {b, a}} {
		x, y := pair[0], pair[1]
		switch {
		case g.Implies(x, y):
			if op == And {
				return x
			}
			return y
		case op == And && g.Implies(x, g.Not(y)):
			return g.False()
		case op == Or && g.Implies(g.Not(x), y):
			return g.True()
		case op == Or && y.Op == And:
			// x || (!x && z) is x || z, and (w && z) || (w && !z) is w.
			for i, part := range y.Args {
				if part == g.Not(x) {
					return g.Or(x, y.Args[1-i])
				}
				if x.Op == And && x == g.And(y.Args[1-i], g.Not(part)) {
					return y.Args[1-i]
				}
			}
		}
	}
	return nil
}

// OutcomesOf returns the outcomes for which cond holds, if it is an order between a and b.
func OutcomesOf(cond, a, b *Node) (Outcome, bool) {
	test, negated := cond.Negated()
	outcomes, all := Less, Ordered
	switch {
	case test.Op == FCmp:
		outcomes, all = Outcome(test.Aux), Ordered|Unordered
	case test.Op != ULt && test.Op != SLt:
		return 0, false
	}
	switch {
	case test.Args[0] == b && test.Args[1] == a:
		outcomes = outcomes.Swapped()
	case test.Args[0] != a || test.Args[1] != b:
		return 0, false
	}
	if negated {
		outcomes = all &^ outcomes
	}
	return outcomes, true
}

func (g *Graph) simplifyCompare(op Op, a, b *Node) *Node {
	if known, ok := g.compareRanges(op, a, b); ok {
		return known
	}
	if op == Eq && a.Type == Bool {
		return g.Not(g.Binary(Xor, a, b))
	}
	if x, y, ok := g.cancelOuterIndex(op, a, b); ok {
		return g.Binary(op, x, y)
	}
	// Two values that were widened in the same way compare as they did before.
	wide := a
	if a.Op == Const {
		wide = b
	}
	if !wide.Op.IsExtension() {
		return nil
	}
	narrow := wide.Args[0].Type
	x, y := g.Cast(Trunc, a, narrow), g.Cast(Trunc, b, narrow)
	if g.Cast(wide.Op, x, a.Type) != a || g.Cast(wide.Op, y, b.Type) != b {
		return nil
	}
	if op == SLt && wide.Op == ZExt {
		op = ULt
	}
	return g.Binary(op, x, y)
}

// cancelOuterIndex takes the outer loop's index out of both sides of a comparison in an inner loop, as in
// "i + j < i + w". All lanes are then seen to leave that loop together.
func (g *Graph) cancelOuterIndex(op Op, a, b *Node) (x, y *Node, ok bool) {
	if !a.IsIndexOnly() || !b.IsIndexOnly() || !a.IsVarying() || !b.IsVarying() || a.Type != I64 {
		return nil, nil, false
	}
	shared, _ := g.Sum(a).Partition(func(term *Node) bool { return term.IsVarying() && term.Level() == 0 })
	if len(shared.Terms) == 0 {
		return nil, nil, false
	}
	x, y = g.Sub(a, g.FromSum(shared)), g.Sub(b, g.FromSum(shared))
	exact := func(nodes ...*Node) bool {
		return !slices.ContainsFunc(nodes, func(n *Node) bool { r := g.Range(n); return !r.Fits(SExt, 62) || op == ULt && r.Lo < 0 })
	}
	return x, y, !x.IsVarying() && !y.IsVarying() && (op == Eq || exact(x, y, g.FromSum(shared)))
}

// compareRanges settles a comparison from the ranges of its operands.
func (g *Graph) compareRanges(op Op, a, b *Node) (*Node, bool) {
	x, y := g.Range(a), g.Range(b)
	switch {
	case a == b && op == Eq:
		return g.True(), true
	case a == b:
		return g.False(), true
	case op == Eq:
		return g.False(), x.Hi < y.Lo || y.Hi < x.Lo
	case op == ULt && (b.Is(0) || a.Is(-1)):
		return g.False(), true
	case op == ULt && x.Lo >= 0 && y.Hi < 0:
		return g.True(), true
	case op == ULt && (x.Lo < 0 || y.Lo < 0):
		return g.False(), x.Hi < 0 && y.Lo >= 0
	case x.Hi < y.Lo:
		return g.True(), true
	}
	return g.False(), x.Lo >= y.Hi
}

func (g *Graph) simplifyCast(op Op, a *Node, t Type) *Node {
	switch {
	case a.Op == Const && (op == Trunc || op == SExt || op == Bitcast):
		return g.Const(t, a.Aux)
	case a.Op == Const && op == ZExt:
		return g.Const(t, int64(a.Type.Unsigned(a.Aux)))
	case op == SExt && g.Range(a).Lo >= 0:
		return g.Cast(ZExt, a, t)
	case op.IsExtension() && a.Op == op, op == Bitcast && a.Op == Bitcast:
		return g.Cast(op, a.Args[0], t)
	case op == Trunc:
		return g.simplifyTrunc(a, t)
	case op == PtrToInt && a.Op == PtrAdd:
		return g.Add(g.AsInt(a.Args[0]), a.Args[1])
	case op == PtrToInt && a.Op == IntToPtr:
		return a.Args[0]
	}
	return nil
}

// simplifyTrunc moves a truncation towards the leaves, through every operation
// whose low bits depend on the low bits of its operands alone.
func (g *Graph) simplifyTrunc(a *Node, t Type) *Node {
	low := func(i int) *Node { return g.Cast(Trunc, a.Args[i], t) }
	switch a.Op {
	case Trunc, ZExt, SExt:
		return g.Resize(a.Op, a.Args[0], t)
	case And, Or, Xor:
		return g.Binary(a.Op, low(0), low(1))
	case Select:
		return g.Select(a.Args[0], low(1), low(2))
	case Add, Sub, Mul:
		if t != Bool {
			return g.Binary(a.Op, low(0), low(1))
		}
	case Shl:
		if r := g.Range(a.Args[1]); r.Lo >= 0 && r.Hi < int64(t.Bits) {
			return g.Binary(Shl, low(0), low(1))
		}
	default:
	}
	return nil
}

func (g *Graph) simplifyPtrAdd(p, offset *Node) *Node {
	switch {
	case offset.Is(0):
		return p
	case p.Op == PtrAdd:
		return g.Add(p.Args[0], g.Add(p.Args[1], offset))
	}
	return nil
}

// fold computes "a op b". Where LLVM leaves the result undefined, any value does.
func fold(op Op, t Type, a, b int64) int64 {
	ua, ub := t.Unsigned(a), t.Unsigned(b)
	if op.IsDivision() && b == 0 {
		return 0
	}
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case UDiv:
		return int64(ua / ub)
	case SDiv:
		return a / b
	case URem:
		return int64(ua % ub)
	case SRem:
		return a % b
	case Shl:
		return a << ub
	case LShr:
		return int64(ua >> ub)
	case AShr:
		return a >> ub
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case SMin:
		return min(a, b)
	case SMax:
		return max(a, b)
	case UMin:
		return int64(min(ua, ub))
	case UMax:
		return int64(max(ua, ub))
	case UAddSat:
		return int64(ua + min(ub, t.Unsigned(-1)-ua))
	default:
		if op == Eq && a == b || op == ULt && ua < ub || op == SLt && a < b {
			return -1
		}
		return 0
	}
}
