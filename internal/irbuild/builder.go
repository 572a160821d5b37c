// Package irbuild writes IR. Each operation is here once, for scalars, fixed vectors
// and scalable vectors, masked or not, so that its callers need not know which
// they have or which processor will run it.
//
// A nil mask means all lanes. Nothing that the builder writes has a flag that
// could make poison, since it also computes lanes that the program never had.
package irbuild

import (
	"fmt"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// Value is a scalar or a vector.
type Value = value.Value

// VF is a number of lanes: Min, times vscale if Scalable.
type VF struct {
	Min        int
	IsScalable bool
}

// Scalar is the width of a value that is no vector.
var Scalar = VF{Min: 1}

// Fixed returns the width of exactly this many lanes.
func Fixed(lanes int) VF { return VF{Min: lanes} }

// Max is the most lanes that vf has on any processor.
func (vf VF) Max() int {
	if vf.IsScalable {
		return vf.Min * MaxVScale
	}
	return vf.Min
}

func (vf VF) String() string {
	if vf.IsScalable {
		return fmt.Sprint("vscale x ", vf.Min)
	}
	return fmt.Sprint(vf.Min)
}

// Builder appends instructions to Block.
type Builder struct {
	Block *ir.Block
	// Source gives new instructions their source location. It may be nil.
	Source value.User
	Target *Subtarget

	*Function
}

// Function holds what all builders of one function share.
type Function struct {
	f       *llfile.Func
	Allocas []ir.Instruction // for the entry block
	Blocks  []*ir.Block      // not yet in the function
	// TripCounts gives the expected trip count of some new loops, by header.
	TripCounts map[*ir.Block]float64
	scratch    Value
	// HasHiddenEffects says that some code has effects beyond those that the function's attributes allow.
	HasHiddenEffects bool
}

// NewFunction starts to add code to f.
func NewFunction(f *llfile.Func) *Function {
	return &Function{f: f, TripCounts: map[*ir.Block]float64{}}
}

// Type returns the IR type of vf lanes of t.
func Type(t expr.Type, vf VF) types.Type {
	var element types.Type
	switch t {
	case expr.Pointer:
		element = llfile.Ptr
	case expr.F32:
		element = types.Float
	case expr.F64:
		element = types.Double
	default:
		element = types.NewInt(uint64(t.Bits))
	}
	if vf == Scalar {
		return element
	}
	return &types.VectorType{Len: uint64(vf.Min), Scalable: vf.IsScalable, ElemType: element}
}

// GetElementAndVF returns the element type and the width of v.
func GetElementAndVF(v Value) (expr.Type, VF) {
	t, vf := v.Type(), Scalar
	if vector, ok := t.(*types.VectorType); ok {
		t, vf = vector.ElemType, VF{int(vector.Len), vector.Scalable}
	}
	element, _ := expr.TypeOf(t)
	return element, vf
}

// Const returns vf lanes of an integer, or of the float with these bits.
func Const(t expr.Type, vf VF, bits int64) Value {
	if t.IsFloat() {
		return llfile.FloatFromBits(Type(t, vf), t.Unsigned(bits))
	}
	return llfile.Int(Type(t, vf), bits)
}

// ConstLike returns a constant of v's type.
func ConstLike(v Value, bits int64) Value {
	t, vf := GetElementAndVF(v)
	return Const(t, vf, bits)
}

// Index returns a 64-bit constant.
func Index(v int64) Value { return Const(expr.I64, Scalar, v) }

// ConstVector returns a fixed vector of the integers that at gives.
func ConstVector(t expr.Type, count int, at func(lane int) int64) Value {
	elements := make([]constant.Constant, count)
	for i := range elements {
		elements[i] = Const(t, Scalar, at(i)).(constant.Constant)
	}
	return constant.NewVector(Type(t, Fixed(count)).(*types.VectorType), elements...)
}

func newPoison(t types.Type) Value { return constant.NewPoison(t) }

// SetSource gives new instructions the source location of src, unless that is nil, until the returned function runs.
func (b *Builder) SetSource(src ir.Instruction) (restore func()) {
	previous := b.Source
	if src != nil {
		b.Source = src
	}
	return func() { b.Source = previous }
}

// Append adds an instruction to the block.
func (b *Builder) Append(inst ir.Instruction) {
	if b.Source != nil {
		b.f.CopyLocation(inst, b.Source)
	}
	b.Block.Insts = append(b.Block.Insts, inst)
}

func (b *Builder) add(inst interface {
	ir.Instruction
	Value
}) Value {
	b.Append(inst)
	return inst
}

// Intrinsic calls an intrinsic, named as for llfile.Func.Intrinsic.
func (b *Builder) Intrinsic(name string, result types.Type, args ...Value) Value {
	return b.add(b.f.Intrinsic(name, result, args...))
}

// WithFlags gives fast-math flags to v, if it is an instruction.
func (b *Builder) WithFlags(v Value, flags llfile.Flags) Value {
	if inst, ok := v.(ir.Instruction); ok && flags != 0 {
		b.f.SetFlags(inst, flags)
	}
	return v
}

// NewBlock returns an empty block.
func (b *Builder) NewBlock(name string) *ir.Block {
	block := ir.NewBlock(name)
	b.Blocks = append(b.Blocks, block)
	return block
}

// Jump ends the block.
func (b *Builder) Jump(to *ir.Block) { b.terminate(&ir.TermBr{Target: to}) }

// Branch ends the block.
func (b *Builder) Branch(cond Value, onTrue, onFalse *ir.Block) {
	b.terminate(&ir.TermCondBr{Cond: cond, TargetTrue: onTrue, TargetFalse: onFalse})
}

func (b *Builder) terminate(term ir.Terminator) {
	if b.Source != nil {
		b.f.CopyLocation(term, b.Source)
	}
	b.Block.Term = term
}

// Enter jumps to a block and goes on there.
func (b *Builder) Enter(block *ir.Block) {
	b.Jump(block)
	b.Block = block
}

// BranchIf goes to a block if cond holds, and otherwise on in a new one.
func (b *Builder) BranchIf(cond Value, to *ir.Block, name string) {
	next := b.NewBlock(name)
	b.Branch(cond, to, next)
	b.Block = next
}

// BranchIfUnlikely is BranchIf for a condition that seldom holds.
func (b *Builder) BranchIfUnlikely(cond Value, to *ir.Block, name string) {
	from := b.Block
	b.BranchIf(cond, to, name)
	b.f.SetWeights(from.Term, []uint32{1, 31})
}

// If runs then only if cond holds. A nil cond always does.
func (b *Builder) If(cond Value, then func()) {
	if cond == nil {
		then()
		return
	}
	taken, after := b.NewBlock("vec.if"), b.NewBlock("vec.endif")
	b.Branch(cond, taken, after)
	b.Block = taken
	then()
	b.Enter(after)
}
