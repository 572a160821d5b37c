package recurrence

import (
	"math"

	"llopt/internal/vectorizer/expr"
)

// splitIntoHalves returns two terms of 32 bits for a 64-bit sum of 32-bit values, or nil.
//
// One adds up the values, and wraps. The other adds up their upper 16 bits. The sum of the lower 16 bits fits in a lane,
// so it follows from those two. That takes a shift and two additions, in place of two extensions, an extraction and two additions.
func (l *Lowering) splitIntoHalves(x *expr.Node) []term {
	// A load or a widening addition extends its operand at no cost.
	if x.Type != expr.I64 || !x.Op.IsExtension() || x.Args[0].Type != expr.I32 || x.Args[0].Op == expr.Load || l.LaneBits > 32 || l.Target.GetCost("extend", 64) <= 1 {
		return nil
	}
	shift := expr.LShr
	if x.Op == expr.SExt {
		shift = expr.AShr
	}
	narrow := x.Args[0]
	return []term{
		{x: l.Narrower.KeepingType(narrow), wraps: true},
		{x: l.Narrower.KeepingType(l.Graph.ByConst(shift, narrow, 16)), isUpperHalf: true, extension: x.Op, maxAdds: math.MaxUint16},
	}
}
