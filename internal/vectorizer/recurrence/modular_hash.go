package recurrence

import (
	"math/big"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// modularHash is s = (s * factor + x) % modulus, for constants. It is a polynomial whose lanes are reduced only to below 2 * modulus.
type modularHash struct {
	base
	input           *expr.Node
	factor, modulus int64
}

func (m *matcher) matchModularHash(c expr.Carried) Recurrence {
	g, t, modulus := m.Graph, c.Phi.Type, guessModulus(c.Next)
	if _, signed, ok := c.Next.ByConst(expr.SRem); ok {
		modulus = signed
	}
	if modulus < 2 || modulus > 1<<31-1<<20 || t.Bits < 32 || !t.IsInt() || m.isReadOutside(c) {
		return nil
	}
	// The phi is below the modulus. Saying so lets ranges rule out overflow.
	reduced := g.ByConst(expr.URem, c.Phi, modulus)
	next := g.Substitute(c.Next, c.Phi, reduced)
	for next.Op == expr.ZExt || next.Op == expr.Trunc && next.Type.Bits >= 32 {
		next = next.Args[0]
	}
	dividend, divisor, ok := next.ByConst(expr.URem)
	if !ok || divisor != modulus {
		return nil
	}
	if dividend.Op == expr.Or {
		for i, high := range dividend.Args { // LLVM writes s * 256 + x so
			if low := dividend.Args[1-i]; g.Range(low).Fits(expr.ZExt, min(g.TrailingZeros(high), 32)) {
				dividend = g.Add(high, low)
				break
			}
		}
	}
	own, rest := g.Sum(dividend).Partition(expr.DependsOn(c.Phi))
	input := g.FromSum(rest)
	if len(own.Terms) != 1 || own.Terms[0].Node != g.Cast(expr.ZExt, reduced, dividend.Type) || !g.Range(input).Fits(expr.ZExt, 20) {
		return nil
	}
	factor := own.Terms[0].Factor
	if factor < 2 || factor > (dividend.Type.Max()-1<<20)/modulus {
		return nil
	}
	r := &modularHash{newBase(c), g.Cast(expr.Trunc, input, expr.I32), factor, modulus}
	r.requireInitBelow(g, modulus)
	return r
}

func (*modularHash) Name() string { return "modular linear recurrence" }

func (*modularHash) Traits() Traits { return Traits{IsLanewise: true} }

func (r *modularHash) Operands() []*expr.Node { return []*expr.Node{r.input} }

func (r modularHash) Lower(l *Lowering) Recurrence {
	r.input = l.Lower(r.input)
	return &r
}

func (r *modularHash) NewGenerator(l *VectorLoop) Generator {
	return &modularHashGenerator{generator: r.newGenerator(l), r: r}
}

type modularHashGenerator struct {
	generator
	r            *modularHash
	accumulators irbuild.Variables
}

func (*modularHashGenerator) MaxIterations() int64 { return maxExactIterations }

func (k *modularHashGenerator) Begin() {
	zero := irbuild.Const(expr.I32, k.VF, 0)
	k.accumulators = k.declareParts("horner", zero)
	k.b.Set(k.accumulators[k.UF-1], k.b.Insert(zero, k.b.Resize(expr.ZExt, k.getScalar(), expr.I32), k.VF.Min-1))
}

func (k *modularHashGenerator) Update(it Iteration) {
	k.b.SetAll(k.accumulators, k.forEachPart(func(part int) value {
		return k.b.Add(k.multiplyByPower(k.b.Get(k.accumulators[part]), func(int) int { return k.countLanes() }), it.Vector(k.r.input)[part])
	}))
}

func (k *modularHashGenerator) End() {
	b, total := k.b, irbuild.Index(0)
	for part, v := range b.GetAll(k.accumulators) {
		weighted := k.multiplyByPower(v, func(lane int) int { return k.countLanes() - 1 - part*k.VF.Min - lane })
		total = b.Add(total, b.SumLanes(expr.ZExt, weighted, expr.I64))
	}
	k.setScalar(b.Cast(expr.Trunc, b.ByConst(expr.URem, total, k.r.modulus), k.phi.Type))
}

// multiplyByPower multiplies by a power c of the factor, as Shoup does: x * (c * 2^32 / m) / 2^32, rounded
// down twice, is the quotient of x * c by m, or one less.
func (k *modularHashGenerator) multiplyByPower(x value, getExponent func(lane int) int) value {
	b, m, laneCount := k.b, k.r.modulus, k.VF.Min
	getPower := func(lane int) int64 {
		return new(big.Int).Exp(big.NewInt(k.r.factor), big.NewInt(int64(getExponent(lane))), big.NewInt(m)).Int64()
	}
	scaled := b.Mul(b.Cast(expr.ZExt, x, expr.I64), irbuild.ConstVector(expr.I64, laneCount, func(lane int) int64 { return getPower(lane) << 32 / m }))
	quotient := b.Cast(expr.Trunc, b.ByConst(expr.LShr, scaled, 32), expr.I32)
	return b.Sub(b.Mul(x, irbuild.ConstVector(expr.I32, laneCount, getPower)), b.ByConst(expr.Mul, quotient, m))
}
