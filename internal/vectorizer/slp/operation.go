package slp

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// The intrinsics that lowering adds to a graph. Packed code has no conditions, only masks with all bits equal.
const (
	repeatName       = "repeat"        // the bytes of its operand, repeated to fill the lane
	compareName      = "compare"       // the mask of the comparison in Aux
	blendName        = "blend"         // mask, x, y
	offsetName       = "offset"        // x plus a constant, which may be 0
	maskedLoadName   = "masked.load"   // mask, the Insert of a scalar load under that condition
	shortProductName = "short.product" // x, y of 32 bits: x fits 16 signed bits, and y is the low 16 of another such value
)

// An instruction describes an intrinsic that stands for one lane of an irbuild.Instruction, which its Aux holds.
type instruction struct {
	name string
	// groupSize is how many adjacent lanes of each operand make one lane of the result. The node lists them operand by operand.
	groupSize     int
	isCommutative bool
	// A pack narrows the lanes of two registers into one. extension gives the range that it saturates to.
	extension expr.Op
}

var instructions = map[irbuild.Instruction]instruction{
	irbuild.AbsDiffSums:          {name: "abs.diff.sum", groupSize: 8},
	irbuild.PairProducts:         {name: "pair.products", groupSize: 2},
	irbuild.BytePairs:            {name: "byte.pairs", groupSize: 2},
	irbuild.AverageBytes:         {name: "average", groupSize: 1, isCommutative: true},
	irbuild.AverageWords:         {name: "average", groupSize: 1, isCommutative: true},
	irbuild.SignedHighProducts:   {name: "high.product.signed", groupSize: 1, isCommutative: true},
	irbuild.UnsignedHighProducts: {name: "high.product.unsigned", groupSize: 1, isCommutative: true},
	irbuild.PackToSignedBytes:    {name: "pack.signed", groupSize: 1, extension: expr.SExt},
	irbuild.PackToSignedWords:    {name: "pack.signed", groupSize: 1, extension: expr.SExt},
	irbuild.PackToUnsignedBytes:  {name: "pack.unsigned", groupSize: 1, extension: expr.ZExt},
	irbuild.PackToUnsignedWords:  {name: "pack.unsigned", groupSize: 1, extension: expr.ZExt},
}

// getInstruction returns the instruction of a node that newInstruction has made.
func getInstruction(n *expr.Node) (instruction, bool) {
	found, ok := instructions[irbuild.Instruction(n.Aux)]
	return found, ok && n.Calls(found.name)
}

func newInstruction(g *expr.Graph, which irbuild.Instruction, t expr.Type, args ...*expr.Node) *expr.Node {
	return g.Make(expr.Node{Op: expr.Intrinsic, Type: t, Name: instructions[which].name, Aux: int64(which), Args: args})
}

func getPackInstruction(extension expr.Op, bits int) irbuild.Instruction {
	packs := map[int]irbuild.Instruction{8: irbuild.PackToSignedBytes, 16: irbuild.PackToSignedWords}
	if extension == expr.ZExt {
		packs = map[int]irbuild.Instruction{8: irbuild.PackToUnsignedBytes, 16: irbuild.PackToUnsignedWords}
	}
	return packs[bits]
}

// newPack saturates the signed x, of 16 or 32 bits, to the values that the extension restores from 8 or 16 bits.
func newPack(g *expr.Graph, x *expr.Node, extension expr.Op, bits int) *expr.Node {
	if x.Type.Bits > 2*bits {
		x = newPack(g, x, expr.SExt, 2*bits)
	}
	return newInstruction(g, getPackInstruction(extension, bits), expr.Int(bits), x)
}

// getBounds returns the values that the extension restores from this many bits.
func getBounds(extension expr.Op, bits int) expr.Range {
	if extension == expr.ZExt {
		return expr.Range{Hi: 1<<bits - 1}
	}
	return expr.Range{Lo: expr.Int(bits).Min(), Hi: expr.Int(bits).Max()}
}

func isCommutative(n *expr.Node) bool {
	found, ok := getInstruction(n)
	return n.Op.IsCommutative() || ok && found.isCommutative
}

// isSameOperation reports whether one instruction computes x and y from their operands.
func isSameOperation(x, y *expr.Node) bool { return x.Op == y.Op && isSameUnsignedOperation(x, y) }

// isSameUnsignedOperation also takes a float sum and a float difference, which only convertSubtractions can make one instruction.
func isSameUnsignedOperation(x, y *expr.Node) bool {
	return getUnsignedOp(x) == getUnsignedOp(y) && x.Type == y.Type && x.Name == y.Name && x.Aux == y.Aux && len(x.Args) == len(y.Args) && x.Args[0].Type == y.Args[0].Type
}

func isLaneType(t expr.Type) bool { return t.IsInt() && t.Bits >= 8 && t.Bits&(t.Bits-1) == 0 }
