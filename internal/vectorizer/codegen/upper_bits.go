package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
)

// LeaveVectorCodeBeforeLoops clears the upper bits of the vector registers before each loop that has calls, and that
// wide vector code reaches with no call between. llc would clear them before the loop's first call, in every iteration.
func LeaveVectorCodeBeforeLoops(f *llfile.Func, g *cfg.Graph, target *irbuild.Subtarget) {
	clearer, ok := target.Selector.(irbuild.UpperBitsClearer)
	if !ok || target.RegisterBits <= 128 || !slices.ContainsFunc(g.Loops(), isScalarLoopWithCall) {
		return
	}
	isDirty, out := findDirtyBlocks(g, clearer), irbuild.NewFunction(f)
	for _, loop := range g.Loops() {
		if !isScalarLoopWithCall(loop) {
			continue
		}
		for _, pred := range g.Preds(loop.Header) {
			if isDirty[pred] && g.LoopOf(pred) == loop.Parent && (loop.Parent == nil || slices.ContainsFunc(loop.Parent.Blocks, hasWideVector)) {
				(&irbuild.Builder{Block: pred, Target: target, Function: out}).LeaveVectorCode()
				isDirty[pred] = false
			}
		}
	}
	g.Invalidate()
}

// isScalarLoopWithCall reports whether loop has a call and no wide vector.
func isScalarLoopWithCall(loop *cfg.Loop) bool {
	return slices.ContainsFunc(loop.Blocks, hasCall) && !slices.ContainsFunc(loop.Blocks, hasWideVector)
}

// findDirtyBlocks returns the blocks at whose end the upper bits may be in use. A call leaves them clear.
func findDirtyBlocks(g *cfg.Graph, clearer irbuild.UpperBitsClearer) map[*ir.Block]bool {
	clears := func(user value.User) bool {
		call, ok := user.(*ir.InstCall)
		return isCall(user) || ok && clearer.ClearsUpperBits(llfile.IntrinsicName(call))
	}
	var queue []*ir.Block
	isDirty := map[*ir.Block]bool{}
	// llc hoists the constants of vector code out of every loop around it, and may reload them in the header.
	for _, loop := range g.Loops() {
		isDirty[loop.Header] = slices.ContainsFunc(loop.Blocks, hasWideVector)
	}
	for _, b := range g.RPO() {
		for user := range cfg.Instructions(b) {
			isDirty[b] = !clears(user) && (isDirty[b] || usesWideVector(user))
		}
		if isDirty[b] {
			queue = append(queue, b)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, successor := range cfg.Succs(queue[0]) {
			if !isDirty[successor] && !hasInstruction(successor, clears) {
				isDirty[successor], queue = true, append(queue, successor)
			}
		}
	}
	return isDirty
}

func hasCall(b *ir.Block) bool       { return hasInstruction(b, isCall) }
func hasWideVector(b *ir.Block) bool { return hasInstruction(b, usesWideVector) }

func hasInstruction(b *ir.Block, matches func(value.User) bool) bool {
	for user := range cfg.Instructions(b) {
		if matches(user) {
			return true
		}
	}
	return false
}

// isCall reports whether user calls a function that is no intrinsic.
func isCall(user value.User) bool {
	switch user := user.(type) {
	case *ir.TermInvoke:
		return true
	case *ir.InstCall:
		_, isAssembly := user.Callee.(*ir.InlineAsm)
		return !isAssembly && llfile.IntrinsicName(user) == "" && !isFixedComparison(user)
	}
	return false
}

// isFixedComparison reports whether call compares a constant number of bytes, which llc does without a call if they are few.
func isFixedComparison(call *ir.InstCall) bool {
	args := llfile.Args(call)
	if name := call.Callee.Ident(); len(args) != 3 || name != "@memcmp" && name != "@bcmp" {
		return false
	}
	_, isConstant := llfile.IntValue(args[2])
	return isConstant
}

// usesWideVector reports whether an operand is a vector of more than 128 bits.
func usesWideVector(user value.User) bool {
	return slices.ContainsFunc(llfile.Operands(user), func(operand *value.Value) bool {
		if _, isVector := (*operand).Type().(*types.VectorType); !isVector {
			return false
		}
		element, vf := irbuild.GetElementAndVF(*operand)
		return element.Bits*vf.Min > 128
	})
}
