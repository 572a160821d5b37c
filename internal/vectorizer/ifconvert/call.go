package ifconvert

import (
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// maxPieces bounds the loads and stores that one memcpy or memset becomes.
const maxPieces = 4

// convertVoidCall takes a call that has no result, and reports whether it could.
func (s *LoopScope) convertVoidCall(call *ir.InstCall, predicate *expr.Node) bool {
	switch name, args := llfile.IntrinsicName(call), llfile.Args(call); name {
	case "memcpy", "memmove", "memset":
		return s.convertMemoryIntrinsic(call, name == "memset", predicate)
	case "masked.store":
		return s.convertMaskedStore(call, predicate)
	case "lifetime.start", "lifetime.end":
		local, ok := args[len(args)-1].(*ir.InstAlloca)
		if ok {
			s.locals = append(s.locals, local)
		}
		return ok
	}
	return false
}

// convertMemoryIntrinsic takes a copy or a fill of a few bytes, as C writes an unaligned
// access or the assignment of a small struct.
func (s *LoopScope) convertMemoryIntrinsic(call *ir.InstCall, fills bool, predicate *expr.Node) bool {
	g, args := s.Graph, llfile.Args(call)
	size, known := llfile.IntValue(args[2])
	piece := min(size&-size, 8)
	volatile, _ := llfile.IntValue(args[3])
	if !known || size <= 0 || size > maxPieces*piece || volatile != 0 || !IsConvertible(args[0]) || !IsConvertible(args[1]) {
		return false
	}
	// These stand for the call in questions of aliasing and alignment.
	load, store := &ir.InstLoad{Src: args[1], Align: 1}, &ir.InstStore{Dst: args[0], Align: 1}
	t, before := expr.Int(int(8*piece)), len(s.Body.Stores)
	for at := int64(0); at < size; at += piece {
		var v *expr.Node
		if fills {
			v = g.ByConst(expr.Mul, g.Cast(expr.ZExt, s.Value(args[1]), t), 0x0101010101010101)
		} else {
			v = s.Load(t, predicate, g.Plus(s.Value(args[1]), at), before, load)
		}
		s.Body.Stores = append(s.Body.Stores, Store{Address: g.Plus(s.Value(args[0]), at), Value: v, Predicate: predicate, Src: store})
	}
	return true
}

// convertCall takes a call that can be moved past everything else in the loop.
func (s *LoopScope) convertCall(call *ir.InstCall, predicate *expr.Node) (*expr.Node, error) {
	callee := s.Func.Callee(call)
	t, scalar := GetScalarType(call)
	if scalar {
		if n := s.convertLibraryCall(call, t, predicate); n != nil {
			return n, nil
		}
	}
	switch {
	case callee == nil:
		return nil, rejectCall(callee)
	case types.IsVector(call.Type()):
		return nil, rejectType(call.Type())
	case s.Func.Effects(call) != (llfile.Effects{}) || !scalar || len(call.OperandBundles) > 0:
		return nil, rejectCall(callee)
	}
	n := expr.Node{Op: expr.Call, Type: t, Name: callee.Name, Args: []*expr.Node{s.Graph.Scope(s.depth), predicate}, Src: call}
	for _, arg := range llfile.Args(call) {
		n.Args = append(n.Args, s.Value(arg))
	}
	return s.Graph.Make(n), nil
}

func rejectCall(callee *llfile.Func) error {
	if callee == nil {
		return remark.Reject("Call", "it holds an indirect call or inline assembly")
	}
	return remark.Reject("Call", "it calls `%s`, which may have effects%s", sourceName{callee}, inliningAdvice{callee})
}

// inliningAdvice is empty unless inlining the function would leave neither a call nor an inner loop, and llopt may not try that itself.
type inliningAdvice struct{ *llfile.Func }

func (a inliningAdvice) String() string {
	if !a.IsDefined() || a.HasLoop() || a.IsInlinable() {
		return ""
	}
	if body := a.InputBody(); strings.Count(body, " call ")+strings.Count(body, " invoke ") > strings.Count(body, " @llvm.") {
		return ""
	}
	return "; make the compiler inline it"
}

// sourceName demangles only if it is printed.
type sourceName struct{ *llfile.Func }

func (s sourceName) String() string {
	if name, isIntrinsic := strings.CutPrefix(s.Name, "llvm."); isIntrinsic {
		name, _, _ = strings.Cut(name, ".p0") // as in llvm.memset.p0.i64
		return name
	}
	return s.SourceName()
}

// CheckCalls is a quick test for the commonest obstacle: a call that convertCall is sure to reject.
func (f *Function) CheckCalls(loop *cfg.Loop) error {
	for _, b := range loop.Blocks {
		if invoke, ok := b.Term.(*ir.TermInvoke); ok {
			return rejectCall(f.Func.Callee(invoke))
		}
		if !cfg.IsRedirectable(b) {
			return remark.Reject("Call", "it holds a computed jump")
		}
		for _, inst := range b.Insts {
			call, ok := inst.(*ir.InstCall)
			if !ok || llfile.IntrinsicName(call) != "" {
				continue
			}
			if callee := f.Func.Callee(call); callee != nil && f.Func.Effects(call) != (llfile.Effects{}) && !f.isLibraryCall(call) && !f.isComplexFallback(b, loop) {
				return rejectCall(callee)
			}
		}
	}
	return nil
}
