package ifconvert

import (
	"math"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vecmath"
	"llopt/internal/vectorizer/expr"
)

// This file takes calls of the C library's math functions and of the compiler's run-time library. Where the vector code
// cannot do what the call does, such as setting errno, a fallback exit lets the original loop go on.

// getMathName returns the name of the intrinsic that call calls, or that of the double form of a C function by LLVM's
// rules. It returns "" unless all operands have one float type.
func (f *Function) getMathName(call *ir.InstCall) string {
	args := llfile.Args(call)
	if len(args) == 0 || len(call.OperandBundles) > 0 {
		return ""
	}
	element := args[0].Type()
	if vector, ok := element.(*types.VectorType); ok {
		element = vector.ElemType
	}
	t, ok := expr.TypeOf(element)
	if !ok || !t.IsFloat() || slices.ContainsFunc(args, func(arg value.Value) bool { return !llfile.SameType(arg.Type(), args[0].Type()) }) {
		return ""
	}
	if name := llfile.IntrinsicName(call); name != "" {
		return name
	}
	callee := f.Func.Callee(call)
	if callee == nil || types.IsVector(args[0].Type()) || !f.isBuiltin(call, callee) {
		return ""
	}
	if name, hasSuffix := strings.CutSuffix(callee.Name, "f"); t == expr.F32 && hasSuffix {
		return name
	} else if t == expr.F32 {
		return ""
	}
	return callee.Name
}

func (f *Function) isBuiltin(call *ir.InstCall, callee *llfile.Func) bool {
	_, notBuiltin := f.Func.CallAttr(call, "nobuiltin")
	_, strict := f.Func.CallAttr(call, "strictfp")
	return !callee.IsDefined() && !notBuiltin && !strict && !f.Func.HasAttr("no-builtins", "no-builtin-"+callee.Name)
}

// keepsType reports whether call has this many operands, of the type of its result.
func keepsType(call *ir.InstCall, arity int) bool {
	return len(call.Args) == arity && llfile.SameType(call.Args[0].Type(), call.Type())
}

// FindMathFunction returns the function that call computes, if that has an approximate form. It returns nil otherwise.
func (f *Function) FindMathFunction(call *ir.InstCall) *vecmath.Function {
	if function := vecmath.Find(f.getMathName(call)); function != nil && keepsType(call, function.Arity) {
		return function
	}
	return nil
}

// FindApproximation is FindMathFunction for the calls that have the opt-in. A version from an earlier run has
// none, since its results must stay those of the other versions.
func (f *Function) FindApproximation(call *ir.InstCall) *vecmath.Function {
	if !f.MayApproximate && (f.HasVectorLibrary || !f.Func.Flags(call).Has(llfile.AFn)) || f.Func.IsVersion() {
		return nil
	}
	return f.FindMathFunction(call)
}

// MaySetErrno reports whether a call of this function has an effect that must be kept.
func (f *Function) MaySetErrno(call *ir.InstCall, function *vecmath.Function) bool {
	return function.HasErrors() && f.Func.Effects(call).Writes
}

// convertApproximation returns the node of a call that may be approximated, or nil. Every call of that function in
// the output must then be expanded, and straight-line code has no part in that decision.
func (conv *Converter) convertApproximation(call *ir.InstCall, t expr.Type, in operands, allowsErrno bool) *expr.Node {
	function := conv.FindApproximation(call)
	if function == nil || conv.memory != nil || !allowsErrno && conv.MaySetErrno(call, function) {
		return nil
	}
	if !slices.Contains(conv.approximations, function.Name) {
		conv.approximations = append(conv.approximations, function.Name)
	}
	n := expr.Node{Op: expr.Intrinsic, Type: t, Name: function.Name, Aux: int64(llfile.AFn), Src: call}
	for _, arg := range llfile.Args(call) {
		n.Args = append(n.Args, in.Value(arg))
	}
	return conv.Graph.Make(n)
}

// roundings gives the intrinsic that rounds as each conversion to an integer does.
var roundings = map[string]string{"lrint": "rint", "llrint": "rint", "lround": "round", "llround": "round"}

// isLibraryCall reports whether convertLibraryCall may take call, given the opt-in.
func (f *Function) isLibraryCall(call *ir.InstCall) bool {
	name := f.getMathName(call)
	return name == "sqrt" || roundings[name] != "" || vecmath.Find(name) != nil
}

// convertLibraryCall returns the node of a call with a scalar result of type t, or nil.
func (s *LoopScope) convertLibraryCall(call *ir.InstCall, t expr.Type, predicate *expr.Node) *expr.Node {
	name := s.getMathName(call)
	if name == "" || s.depth > 0 || s.memory != nil {
		return nil
	}
	g, x := s.Graph, s.Value(llfile.Args(call)[0])
	var result, fails *expr.Node
	switch {
	case name == "sqrt" && keepsType(call, 1):
		result, fails = g.Intrinsic(name, t, x), g.FCmp(expr.Less, x, g.Zero(t))
	case roundings[name] != "" && len(call.Args) == 1 && t.IsInt() && t.Bits >= 32:
		result, fails = s.convertRounding(roundings[name], x, x.Type == expr.F64 && !s.needsOnly32Bits(call))
		result = g.Resize(expr.SExt, result, t)
	default:
		if result = s.convertApproximation(call, t, s, true); result == nil {
			return nil
		}
		fails = vecmath.FindInNode(result).MaySetErrno(g, x, result)
	}
	s.addExit(Exit{Cond: g.And(predicate, fails), IsFallback: true})
	return result
}

func (s *LoopScope) needsOnly32Bits(call *ir.InstCall) bool {
	return !slices.ContainsFunc(s.CFG.Users(call), func(use cfg.Use) bool {
		truncation, ok := use.User.(*ir.InstTrunc)
		return !ok || truncation.To.(*types.IntType).BitSize > 32
	}) || call.Type().(*types.IntType).BitSize == 32
}

// convertRounding returns x as an integer of 32 bits, or if isWide of 52, and when it does not fit. What a conversion
// gives for a NaN or out of its range differs between targets, so that is left to the original instruction too.
func (s *LoopScope) convertRounding(rounding string, x *expr.Node, isWide bool) (result, fails *expr.Node) {
	g, t := s.Graph, x.Type
	limit := float64(math.MaxInt32)
	switch {
	case isWide:
		// Few targets convert 64-bit lanes. This sum is exact, and has the integer in its low bits.
		shifter := g.Float(t, 0x1.8p52)
		sum := g.Binary(expr.FAdd, g.Intrinsic(rounding, t, x), shifter)
		result, limit = g.ByConst(expr.Sub, g.Cast(expr.Bitcast, sum, expr.I64), shifter.Aux), 0x1p51
	case rounding == "rint":
		result = g.Cast(expr.FPToSI, g.Intrinsic(rounding, t, x), expr.I32)
	default:
		// Twice the fraction truncates to 1 or -1 if that is at least a half. No step rounds.
		whole := g.Cast(expr.FPToSI, x, expr.I32)
		fraction := g.Binary(expr.FSub, x, g.Cast(expr.SIToFP, whole, t))
		result = g.Add(whole, g.Cast(expr.FPToSI, g.Binary(expr.FAdd, fraction, fraction), expr.I32))
	}
	return result, g.Not(g.FCmp(expr.Less, g.Intrinsic("fabs", t, x), g.Float(t, limit)))
}

// isComplexFallback reports whether b is where C repeats a complex multiplication whose parts were both NaN.
//
//	re, im = a*c - b*d, a*d + b*c;  if (isnan(re) && isnan(im)) re, im = __mulsc3(a, b, c, d)
func (f *Function) isComplexFallback(b *ir.Block, loop *cfg.Loop) bool {
	callsLibrary := slices.ContainsFunc(b.Insts, func(inst ir.Instruction) bool {
		call, ok := inst.(*ir.InstCall)
		if !ok {
			return false
		}
		callee, ok := call.Callee.(*ir.Func)
		return ok && (callee.GlobalName == "__mulsc3" || callee.GlobalName == "__muldc3")
	})
	return callsLibrary && f.CFG.LoopOf(b) == loop && !slices.ContainsFunc(loop.Latches, func(latch *ir.Block) bool { return f.CFG.Dominates(b, latch) })
}

// skipComplexFallback leaves the iterations that run b to the original loop.
func (s *LoopScope) skipComplexFallback(b *ir.Block) error {
	if err := s.convertCondition(b); err != nil {
		return err
	}
	s.addExit(Exit{Cond: s.getPredicate(b, s.Loop.Header), IsFallback: true})
	s.skipped[b], s.multipliesComplex = true, true
	return nil
}
