package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// The node of a half or a bfloat is its 16 bits. IsConvertible is false of such a value, so none is carried
// between iterations or handed back to the original code.

// getShortFloat returns the result or an operand of inst that is a half or a bfloat, or nil.
func getShortFloat(inst ir.Instruction) value.Value {
	if v, ok := inst.(value.Value); ok && llfile.IsShortFloat(v.Type()) {
		return v
	}
	switch inst.(type) {
	case *ir.InstFPExt, *ir.InstFPToSI, *ir.InstFPToUI, *ir.InstBitCast, *ir.InstFCmp, *ir.InstStore:
		if v := *inst.Operands()[0]; llfile.IsShortFloat(v.Type()) {
			return v
		}
	}
	return nil
}

// convertShortFloat takes an instruction of which short is the result or an operand.
func (s *LoopScope) convertShortFloat(b *ir.Block, inst ir.Instruction, short value.Value, predicate *expr.Node) (n *expr.Node, err error) {
	switch inst := inst.(type) {
	case *ir.InstLoad:
		if err := checkAccess(irbuild.Type(expr.I16, irbuild.Scalar), inst.Src, inst.Volatile || inst.Atomic); err != nil {
			return nil, err
		}
		return s.loadLane(expr.I16, predicate, inst, 0), nil
	case *ir.InstPhi:
		return s.convertPhi(b, inst), nil
	}
	if n = s.computeShortFloat(inst, short.Type() == llfile.BFloat); n == nil {
		return nil, rejectType(short.Type())
	}
	return n, nil
}

// computeShortFloat returns nil for an operation that float arithmetic cannot do exactly. A float has more than twice the
// bits of either type, so rounding a sum, product, quotient or square root twice gives the same as rounding it once.
func (s *LoopScope) computeShortFloat(inst ir.Instruction, isBFloat bool) *expr.Node {
	const signBit = -1 << 15
	var args []*expr.Node
	for _, slot := range llfile.Operands(inst) {
		if _, isScalar := expr.TypeOf((*slot).Type()); !isScalar && !llfile.IsShortFloat((*slot).Type()) {
			return nil
		} else if _, isCallee := (*slot).(*ir.Func); !isCallee {
			args = append(args, s.Value(*slot))
		}
	}
	g := s.Graph
	extend := func(x *expr.Node) *expr.Node {
		if isBFloat {
			return g.Cast(expr.Bitcast, g.ByConst(expr.Shl, g.Cast(expr.ZExt, x, expr.I32), 16), expr.F32)
		}
		return g.Intrinsic(irbuild.ExtendHalf, expr.F32, x)
	}
	round := func(x *expr.Node) *expr.Node {
		if isBFloat {
			return g.Intrinsic(irbuild.RoundToBFloat, expr.I16, x)
		}
		return g.Intrinsic(irbuild.RoundToHalf, expr.I16, x)
	}
	op, _ := OpOf(inst)
	t, hasScalarResult := expr.TypeOf(inst.(value.Value).Type())
	switch inst := inst.(type) {
	case *ir.InstFreeze:
		return args[0]
	case *ir.InstSelect:
		return g.Select(args[0], args[1], args[2])
	case *ir.InstFNeg:
		return g.ByConst(expr.Xor, args[0], signBit)
	case *ir.InstFCmp:
		return g.FCmp(floatOutcomes[inst.Pred], extend(args[0]), extend(args[1]))
	case *ir.InstCall:
		switch name := llfile.IntrinsicName(inst); {
		case name == "fabs":
			return g.ByConst(expr.And, args[0], ^signBit)
		case slices.Contains([]string{"sqrt", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "copysign"}, name):
			return round(g.Intrinsic(name, expr.F32, expr.MapAll(args, extend)...))
		}
		return nil
	}
	switch op {
	case expr.Bitcast:
		if t == expr.I16 || llfile.IsShortFloat(inst.(value.Value).Type()) {
			return args[0]
		}
	case expr.FPExt, expr.FPToSI, expr.FPToUI:
		if hasScalarResult {
			return g.Cast(op, extend(args[0]), t)
		}
	case expr.FPTrunc:
		if args[0].Type == expr.F32 {
			return round(args[0])
		}
	case expr.SIToFP, expr.UIToFP:
		// A float holds each integer that does not overflow a half.
		if !isBFloat || args[0].Type.Bits <= 24 {
			return round(g.Cast(op, args[0], expr.F32))
		}
	case expr.FAdd, expr.FSub, expr.FMul, expr.FDiv:
		return round(g.Binary(op, extend(args[0]), extend(args[1])))
	default:
	}
	return nil
}
