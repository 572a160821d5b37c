package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// Function is what if-conversion needs to know of the function around a loop.
type Function struct {
	Func  *llfile.Func
	CFG   *cfg.Graph
	Alias *alias.Analysis
	// MayReassociate says that float results need not keep their bits.
	MayReassociate bool
	// MayApproximate says that of math functions, also where a call lacks the afn flag.
	MayApproximate bool
	// HasVectorLibrary says that LLVM will vectorize math functions with a library, which the afn flag alone does not override.
	HasVectorLibrary bool
	// Bypassed holds the branches found to skip LLVM's vector loops, with the side that does.
	Bypassed map[ir.Terminator]*ir.Block
	// Replaced holds the instructions of the Blocks that get new code. Only their Values stay available.
	Replaced map[ir.Instruction]bool
}

// maxOutsideDepth is how far before a loop the arithmetic is followed that
// gives its bounds and addresses.
const maxOutsideDepth = 16

// Converter if-converts some loops with one parent into one graph. As operands, it gives
// the view from outside those loops.
type Converter struct {
	*Function
	Graph   *expr.Graph
	Parent  *cfg.Loop
	liveIns map[value.Value]*expr.Node
	depth   int
	memory  *blockMemory // nil unless a Block is being converted
	// unrollsInnerLoops says that each inner loop has a constant trip count, and becomes that many copies of its body.
	unrollsInnerLoops bool
	forwardsStore     bool // some load has become the value of a store
	// sweeps, if it is not nil, collects the inner loops, which then keep their own bodies.
	sweeps *sweepList
	// InVectorLoop says that one of LLVM's vector loops is being if-converted, to be compared with its epilogue.
	InVectorLoop     bool
	approximations   []string         // the math functions of which some call has become a node
	speculatesFloats bool             // some float operation is under a predicate
	locals           []*ir.InstAlloca // those whose lifetime starts or ends in a if-converted loop
}

// NewConverter returns a converter with a new graph, for the loop and its siblings.
func (f *Function) NewConverter(loop *cfg.Loop) *Converter {
	f.Alias.ResetMerges() // they were made for another graph
	return &Converter{Function: f, Graph: expr.NewGraph(), Parent: loop.Parent, liveIns: map[value.Value]*expr.Node{}}
}

// Value returns the node of a value from outside the loops.
func (conv *Converter) Value(v value.Value) *expr.Node {
	n := conv.liveIns[v]
	if n != nil {
		return n
	}
	t, lanes, _ := getElementAndCount(v.Type())
	if llfile.IsShortFloat(v.Type()) {
		t = expr.I16
	}
	if lanes > 0 {
		conv.liveIns[v] = conv.convertLiveInVector(v, t, lanes)
		return conv.liveIns[v]
	}
	switch v := v.(type) {
	case constant.Constant:
		n = conv.convertConstant(v, t)
	case ir.Instruction:
		if conv.depth < maxOutsideDepth && conv.isRematerializable(v) {
			conv.depth++
			n = conv.convertPure(v, conv)
			conv.depth--
		}
	}
	if n == nil {
		n = conv.Graph.LiveIn(t, v)
		if phi, ok := v.(*ir.InstPhi); ok && t.IsInt() {
			conv.setCounterRange(phi, n)
		}
	}
	conv.liveIns[v] = n
	return n
}

func (conv *Converter) extend(op expr.Op, v value.Value, t expr.Type) *expr.Node {
	return conv.extendInvariant(op, v, t, conv)
}

// extendInvariant moves a sign extension inside arithmetic that cannot wrap, so that the multiples of a stride are seen as such.
// The rows of a Block also need their columns set apart.
func (conv *Converter) extendInvariant(op expr.Op, v value.Value, t expr.Type, in operands) *expr.Node {
	const maxDepth = 6
	n := in.Value(v)
	inst, ok := v.(ir.Instruction)
	if ok && op == expr.SExt && n.Type.Bits < t.Bits && len(n.Args) == 2 && len(inst.Operands()) == 2 && conv.depth < maxDepth && conv.Func.Flags(inst)&(llfile.NSW|llfile.Disjoint) != 0 {
		arithmetic, _ := OpOf(inst)
		if arithmetic == expr.Or {
			arithmetic = expr.Add
		}
		x, y := *inst.Operands()[0], *inst.Operands()[1]
		isScaled := (arithmetic == expr.Mul || arithmetic == expr.Shl) && in.Value(y).Op == expr.Const || arithmetic == expr.Sub && in.Value(x).Is(0)
		if isScaled || conv.memory != nil && (arithmetic == expr.Add || arithmetic == expr.Sub || arithmetic == expr.Mul) {
			conv.depth++
			defer func() { conv.depth-- }()
			return conv.Graph.Binary(arithmetic, in.extend(op, x, t), in.extend(op, y, t))
		}
	}
	return conv.Graph.Resize(op, n, t)
}

// isRematerializable reports whether inst is cheap to compute again from its operands.
// The inside of another loop is off limits: if that loop is vectorized too,
// only the values that were used after it are still there.
func (conv *Converter) isRematerializable(inst ir.Instruction) bool {
	v := inst.(value.Value)
	if home := conv.CFG.LoopOf(conv.CFG.BlockOf(v)); conv.Replaced[inst] || home != nil && (conv.Parent == nil || !home.Contains(conv.Parent.Header)) {
		return false
	}
	switch inst := inst.(type) {
	case *ir.InstGetElementPtr, *ir.InstICmp, *ir.InstInsertElement, *ir.InstShuffleVector:
		return true
	case *ir.InstCall:
		_, ok := expr.FindIntrinsic(llfile.IntrinsicName(inst))
		return ok
	}
	op, ok := OpOf(inst)
	if op.IsDivision() {
		_, ok = llfile.IntValue(*inst.Operands()[1])
	}
	t, _ := expr.TypeOf(v.Type())
	return ok && !t.IsFloat() && op != expr.FPToSI && op != expr.FPToUI
}

// HasProperty reports whether a latch of the loop has this loop property.
func (f *Function) HasProperty(loop *cfg.Loop, name string) bool {
	return slices.ContainsFunc(loop.Latches, func(latch *ir.Block) bool {
		v, ok := f.Func.LoopProperty(latch.Term, name)
		return ok && v != 0
	})
}

// GetVectorStep returns what LLVM's usual counter gains in each iteration of a vector loop, or nil.
func (f *Function) GetVectorStep(loop *cfg.Loop) value.Value {
	branch, ok := loop.Latches[0].Term.(*ir.TermCondBr)
	if !ok {
		return nil
	}
	test, ok := branch.Cond.(*ir.InstICmp)
	if !ok {
		return nil
	}
	next, ok := test.X.(*ir.InstAdd)
	if !ok || !types.IsInt(next.Type()) || f.CFG.BlockOf(next.X) != loop.Header {
		return nil
	}
	return next.Y
}

// RecordBypass records that a branch skips LLVM's vector loops by going to successor. The conversion
// of an outer loop then follows that edge alone.
func (f *Function) RecordBypass(branch ir.Terminator, successor *ir.Block) {
	if f.Bypassed == nil {
		f.Bypassed = map[ir.Terminator]*ir.Block{}
	}
	f.Bypassed[branch] = successor
}

// ConvertPure returns the node of an instruction outside the loops that only computes, or nil.
func (conv *Converter) ConvertPure(inst ir.Instruction) *expr.Node {
	return conv.convertPure(inst, conv)
}
