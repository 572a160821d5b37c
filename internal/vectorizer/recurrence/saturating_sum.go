package recurrence

import (
	"math"

	"llopt/internal/vectorizer/expr"
)

// matchSaturatingSum takes s = uadd.sat(s, x) in 32 or 64 bits, for an x of at most 16, as a capped sum with narrow accumulators.
func (m *matcher) matchSaturatingSum(c expr.Carried) Recurrence {
	g, t := m.Graph, c.Phi.Type
	if c.Next.Op != expr.UAddSat || t != expr.I32 && t != expr.I64 {
		return nil
	}
	phi, input := c.Next.Args[0], c.Next.Args[1]
	if input == c.Phi {
		phi, input = input, phi
	}
	if phi != c.Phi || expr.DependsOn(phi)(input) || !g.Range(input).Fits(expr.ZExt, 16) || m.isReadOutside(c) {
		return nil
	}
	r := &sum{base: newBase(c), input: g.Cast(expr.ZExt, input, expr.I64), ceiling: math.MaxUint32}
	if t == expr.I64 {
		if len(m.UncountableExits()) > 0 { // the trip count may be a mere bound
			return nil
		}
		// Under these preconditions the sum stays below 2^63, and so never saturates.
		r.ceiling = math.MaxInt64
		r.requireInitBelow(g, 1<<62)
		r.preconditions = append(r.preconditions, g.ByConst(expr.ULt, m.TripCount, 1<<46))
	}
	return r
}
