package prefilter

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// isolateInputs passes the search's inputs through empty assembly. LLVM would otherwise give the original loop an induction
// for each address of the search, and keep its splats live there, which makes that loop up to three times slower.
func (f *Filter) isolateInputs() {
	r := f.Region
	mapped := r.Graph.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		if n.Op != expr.LiveIn {
			return nil
		}
		_, isConstant := n.Value.(constant.Constant)
		isState := slices.ContainsFunc(f.states, func(s state) bool { return s.next == n.Value })
		// A pointer from outside the loop stays, since it tells what may be read.
		if isConstant || n.Aux != 0 || n.Type == expr.Pointer && !isState || !slices.Contains([]int{8, 16, 32, 64}, n.Type.Bits) {
			return n
		}
		input, bits := n.Value, n.Type
		if n.Type.IsFloat() {
			bits = expr.Int(n.Type.Bits)
			cast := &ir.InstBitCast{From: input, To: irbuild.Type(bits, irbuild.Scalar)}
			input, f.setup = cast, append(f.setup, cast)
		}
		hidden := f.source.Func.Asm("", "=r,0", true, input.Type(), input)
		f.setup = append(f.setup, hidden)
		return r.Graph.Cast(expr.Bitcast, r.Graph.LiveIn(bits, hidden), n.Type)
	})
	r.Map(mapped)
	r.Preconditions = expr.MapAll(r.Preconditions, mapped)
}
