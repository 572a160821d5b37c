package reroll

import (
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// LLVM divides a trip count n among its loops with masks, so the equations between their counts hold by
// arithmetic on the low bits of n, as in
//
//	(n & -8) + (n & 7) == n
//
// This file proves them by cases. It writes n as high + low, where high is a multiple of a period
// that no mask splits, and evaluates the equation for each value of low.

const (
	maxPeriodBits = 8 // that of maxVectorStep
	// These limits keep the bounds of a linearValue from overflowing.
	maxCountBits, maxFactor, maxOffset = 56, 8, 1 << 32
)

// A linearValue is factor * high + offset. A Bool is an offset of 0 or -1.
type linearValue struct {
	factor, offset int64
	isKnown        bool
}

// A residueProof evaluates one condition for counts below 1 << countBits.
type residueProof struct {
	count                 *expr.Node
	nodes                 []*expr.Node // arguments first
	values                map[*expr.Node]linearValue
	periodBits, countBits int
}

// simplifyCountEquation returns a condition that implies cond: a bound on the one unknown in cond, or else cond itself.
func simplifyCountEquation(g *expr.Graph, cond *expr.Node) *expr.Node {
	p := newResidueProof(cond)
	if p == nil {
		return cond
	}
	for low := range int64(1) << p.periodBits {
		for factor := range int64(2) { // high is 0, or at least one period
			p.values[p.count] = linearValue{factor, low, true}
			for _, n := range p.nodes {
				p.values[n] = p.evaluate(n)
			}
			if p.values[cond] != newBool(true) {
				return cond
			}
		}
	}
	return g.ULt(p.count, g.Index(1<<p.countBits))
}

// newResidueProof returns nil unless cond is made of masks, sums and comparisons of one 64-bit unknown.
func newResidueProof(cond *expr.Node) *residueProof {
	p := &residueProof{values: map[*expr.Node]linearValue{}, countBits: maxCountBits}
	operations := []expr.Op{expr.Const, expr.Add, expr.Sub, expr.Mul, expr.And, expr.Or, expr.Xor, expr.Eq, expr.ULt, expr.Select}
	unknownCount := 0
	expr.Walk(func(n *expr.Node) bool {
		if !slices.Contains(operations, n.Op) || n.Type != expr.I64 && n.Type != expr.Bool {
			p.count, unknownCount = n, unknownCount+1
			return false
		}
		if _, mask, ok := n.ByConst(expr.And); ok && uint64(mask) < 1<<maxPeriodBits {
			p.periodBits = max(p.periodBits, bits.Len64(uint64(mask)))
		} else if ok {
			p.periodBits, p.countBits = max(p.periodBits, bits.TrailingZeros64(uint64(mask))), min(p.countBits, bits.Len64(uint64(mask)))
		}
		p.nodes = append(p.nodes, n)
		return true
	}, cond)
	// A lower bound than that of an int would keep long runs from the vector code.
	if unknownCount != 1 || p.count.Type != expr.I64 || p.periodBits > maxPeriodBits || p.countBits < 31 {
		return nil
	}
	slices.SortFunc(p.nodes, func(a, b *expr.Node) int { return a.ID - b.ID })
	return p
}

func newBool(holds bool) linearValue {
	if holds {
		return linearValue{0, -1, true}
	}
	return linearValue{0, 0, true}
}

func (v linearValue) isSmall() bool {
	return v.isKnown && v.factor >= -maxFactor && v.factor <= maxFactor && v.offset >= -maxOffset && v.offset <= maxOffset
}

// evaluate returns the value of n from those of its arguments. Sums wrap as the nodes do.
func (p *residueProof) evaluate(n *expr.Node) linearValue {
	if n.Op == expr.Const {
		return linearValue{0, n.Aux, true}
	}
	a, b := p.values[n.Args[0]], p.values[n.Args[1]]
	switch areConstants := a.factor == 0 && b.factor == 0; {
	case !a.isKnown || !b.isKnown:
	case n.Op == expr.Select && a.offset != 0:
		return b
	case n.Op == expr.Select:
		return p.values[n.Args[2]]
	case n.Op == expr.Eq || n.Op == expr.ULt:
		return p.compare(n.Op, a, b)
	case n.Op == expr.And && b.factor == 0:
		return p.applyMask(a, b.offset)
	case n.Op == expr.Or && areConstants:
		return linearValue{0, a.offset | b.offset, true}
	case n.Op == expr.Xor && areConstants:
		return linearValue{0, a.offset ^ b.offset, true}
	case n.Type == expr.Bool:
	case n.Op == expr.Add:
		return linearValue{a.factor + b.factor, a.offset + b.offset, true}
	case n.Op == expr.Sub:
		return linearValue{a.factor - b.factor, a.offset - b.offset, true}
	case n.Op == expr.Mul && b.factor == 0:
		return linearValue{a.factor * b.offset, a.offset * b.offset, true}
	}
	return linearValue{}
}

func (p *residueProof) applyMask(v linearValue, mask int64) linearValue {
	period := int64(1) << p.periodBits
	switch highBits := int64(1)<<p.countBits - period; {
	case v.factor == 0 || mask >= 0 && mask < period:
		return linearValue{0, v.offset & mask, true}
	case v.factor == 1 && v.offset >= 0 && v.offset < period && mask&highBits == highBits:
		return linearValue{1, v.offset & mask, true}
	}
	return linearValue{}
}

// getBounds returns the least and the greatest signed value of v, which must be small.
func (p *residueProof) getBounds(v linearValue) (least, greatest int64) {
	period := int64(1) << p.periodBits
	first, last := v.factor*period+v.offset, v.factor*(int64(1)<<p.countBits-period)+v.offset
	return min(first, last), max(first, last)
}

// compare returns the result of Eq or ULt, if that is the same for every value of high.
func (p *residueProof) compare(op expr.Op, a, b linearValue) linearValue {
	if !a.isSmall() || !b.isSmall() {
		return linearValue{}
	}
	leastA, greatestA := p.getBounds(a)
	leastB, greatestB := p.getBounds(b)
	leastGap, greatestGap := p.getBounds(linearValue{a.factor - b.factor, a.offset - b.offset, true})
	switch {
	case op == expr.Eq:
		if a == b || leastGap > 0 || greatestGap < 0 {
			return newBool(a == b)
		}
	case leastA < 0 && greatestA >= 0 || leastB < 0 && greatestB >= 0: // the unsigned value wraps
	case (leastA < 0) != (leastB < 0):
		return newBool(leastB < 0)
	case greatestGap < 0 || leastGap >= 0:
		return newBool(greatestGap < 0)
	}
	return linearValue{}
}
