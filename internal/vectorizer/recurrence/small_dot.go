package recurrence

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// maySaturate reports whether the first operand may be too large for an instruction that adds pairs of products in 16 bits.
func (c partialReduction) maySaturate(g *expr.Graph) bool {
	r := g.Range(c.a)
	return c.instruction == irbuild.SmallMixedDot && r.Hi > irbuild.MaxSmallFactor || c.instruction == irbuild.SmallSignedDot && !r.Fits(expr.SExt, 7)
}
