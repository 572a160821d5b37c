package irbuild

import (
	"strings"

	"llopt/internal/vectorizer/expr"
)

// MaxVScale is the greatest vscale: scalable vectors have at most 2,048 bits.
const MaxVScale = 16

// PageBytes is the smallest page on every supported architecture.
const PageBytes = 4096

// A Subtarget is a vector ISA. Code outside internal/target asks what it can do, never which it is.
type Subtarget struct {
	Selector
	// Fixed is the same processor with vectors of a fixed width. It is the subtarget itself unless that IsScalable.
	Fixed *Subtarget

	RegisterBits  int // of the widest vector that is worth using, for a vscale of 1
	PreferredBits int // of the widest vector that LLVM's vectorizers use
	RegisterCount int
	IsScalable    bool
	// HasMaskRegisters says that a vector of conditions is one bit for each lane.
	HasMaskRegisters bool
	// The narrowest elements with native masked accesses, with a shuffle of two whole registers
	// in one instruction, and with a gather that beats scalar loads. 0 stands for none.
	MinMaskedBits, MinPermuteBits, MinGatherBits int

	FusesMulAdd bool // llvm.fmuladd rounds once
	// OrdersZeros says that llvm.minnum takes -0.0 as less than 0.0. If not, a tie gives its first operand.
	OrdersZeros             bool
	HasSaturatingConversion bool // llvm.fptosi.sat has a vector instruction
	HasIntegerDivision      bool
	// ConvertsHalf and ConvertsBFloat say that llc rounds floats to that type with an instruction. The one for bfloat flushes subnormals.
	ConvertsHalf, ConvertsBFloat bool
	// ShiftsThroughFloats says that llc shifts lanes left by different amounts with a conversion from floats, which may raise an exception.
	ShiftsThroughFloats bool
	// OverwritesOperands says that a vector instruction's result replaces one of its operands.
	OverwritesOperands bool
	// TurnsSelectsIntoBranches says that llc does so for the scalar selects on a loop's longest chain.
	TurnsSelectsIntoBranches bool
	// HasSlowMaskedStores says that a masked store takes longer than branching on its mask.
	HasSlowMaskedStores bool
	// ReducesMaskPadding says that llc reduces a fixed vector of conditions together with the undefined upper bits of its lanes.
	ReducesMaskPadding bool
	// CyclesOnByteShuffles says that llc may never finish a shuffle across 128 bits whose operand is arithmetic on a register of bytes.
	CyclesOnByteShuffles bool
	// MayTagMemory says that an allocator may make the rest of a page inaccessible. Nothing in the IR shows that.
	MayTagMemory      bool
	RequiresAlignment bool
}

// A Selector is the instruction selection of one architecture, for what portable IR cannot say
// or llc selects badly. An implementation embeds Generic, and overrides what it does better.
type Selector interface {
	// GetIntrinsic returns the name of an instruction on vectors of this size, or "".
	GetIntrinsic(which Instruction, bits int) string
	// GetCost returns the issue slots that an operation takes for one register of elements of this size, or Scalarized.
	GetCost(operation string, elementBits int) float64
	// GetShuffleCost returns the issue slots that one register of a shuffle's result takes.
	GetShuffleCost(s Shuffle) float64
	// ClassifyIntrinsic returns the operation of the cost model that one of the target's own intrinsics costs as much as, or "".
	ClassifyIntrinsic(name string) string
	// GetVectorConstraint returns the constraint of inline assembly for a vector register.
	GetVectorConstraint() string
	// TrapsFloatExceptions returns whether an invalid operation, a division by zero or an overflow now traps.
	TrapsFloatExceptions(b *Builder) Value
	// FillRegister widens a short vector of floats until no lane that the processor computes is undefined.
	FillRegister(b *Builder, v Value) Value

	// AnyLane returns whether some lane is set.
	AnyLane(b *Builder, mask Value) Value
	// AnyDefinedLane is AnyLane for a mask of which Valgrind may take the lanes after a set one for undefined.
	AnyDefinedLane(b *Builder, mask Value) Value
	// FindFirstLane returns the number of lanes before the first that is set, or of all of them.
	FindFirstLane(b *Builder, mask Value) Value
	CountActiveLanes(b *Builder, mask Value) Value
	// Increment returns v + 1 for lanes that never wrap, in a form that stays one instruction under a mask.
	Increment(b *Builder, v Value) Value

	// MultiplyCarryless returns, in each 128 bits, the product over GF(2) of one 64-bit lane of x and the same
	// lane of y. The target must have CarrylessProducts for their size.
	MultiplyCarryless(b *Builder, x, y Value, lane int) Value

	ChooseCompression(laneCount, laneBits int) Compression
	// Compress moves the integer lanes of the mask to the front, where CompressInRegister was chosen.
	Compress(b *Builder, v, mask Value) Value

	// CanInterleave reports whether the group can be accessed with whole vectors. canMask says that masked stores may serve.
	CanInterleave(group InterleaveGroup, isStore, canMask bool) bool
	// LoadInterleaved returns a vector for each member.
	LoadInterleaved(b *Builder, group InterleaveGroup, vf VF, mask GroupMask) []Value
	StoreInterleaved(b *Builder, group InterleaveGroup, members []Value, mask GroupMask)
}

// A NonFaultingLoader is a Selector whose loads can stop at the first lane that they cannot read.
type NonFaultingLoader interface {
	LoadNonFaulting(b *Builder, t expr.Type, vf VF, pointer, mask Value) Value
	// ResetLoadedLanes starts to record the lanes that such loads fail to read.
	ResetLoadedLanes(b *Builder)
	// GetLoadedLanes returns the leading lanes that all such loads since ResetLoadedLanes have read.
	GetLoadedLanes(b *Builder, vf VF) Value
}

// Generic is the part of a Selector that portable IR can do, for vectors of a fixed width.
type Generic struct{}

// Scalarized is the cost of an operation with no vector form.
const Scalarized = -1

// Instruction is an operation that portable IR does not reliably give.
type Instruction int

// The instructions. Where two targets differ in their operands, each has its own.
const (
	NoInstruction        Instruction = iota
	AbsDiffSums                      // bytes a, b: the sum of |a - b| over each 8, in 64 bits
	PairProducts                     // 16-bit a, b: the sum of a * b over each 2, in 32 bits
	BytePairs                        // unsigned bytes a, signed bytes b: the sum of a * b over each 2, saturated to 16 bits
	UnsignedDot                      // 32-bit sums, bytes a, b: each sum plus a * b over 4
	SignedDot                        // likewise
	MixedDot                         // likewise, with a unsigned and b signed, and all three typed as 32-bit lanes
	SmallMixedDot                    // as MixedDot, from BytePairs, with no a above MaxSmallFactor
	SmallSignedDot                   // likewise, with a from -64 to 63
	ShuffleBytes                     // table, indices: within each 128 bits
	PermuteBytes                     // table, indices: across the vector
	PermuteBytes2                    // table, indices, table
	PermuteWords                     // as PermuteBytes, with 32-bit lanes
	PermuteWords2                    // as PermuteBytes2, with 32-bit lanes
	LookUp64                         // four tables, indices: 0 for an index past the end
	ClearHighBits                    // scalars x, count: the low count bits of x
	AverageBytes                     // unsigned a, b: (a + b + 1) >> 1
	AverageWords                     // likewise, in 16 bits
	SignedHighProducts               // 16-bit a, b: the high half of a * b
	UnsignedHighProducts             // likewise
	CarrylessProducts                // see Selector.MultiplyCarryless
	// Each of these takes signed a and b, and gives in each 128 bits the saturated lanes of a and then those of b.
	PackToSignedBytes
	PackToUnsignedBytes
	PackToSignedWords
	PackToUnsignedWords

	InstructionCount
)

// MaxSmallFactor is the greatest unsigned byte with which BytePairs never saturates.
const MaxSmallFactor = 127

// An IntrinsicTable gives each instruction's intrinsics, by operand size and required feature.
type IntrinsicTable map[Instruction][]struct {
	Bits          int
	Feature, Name string
}

// Find returns the name of an instruction's intrinsic, or "".
func (t IntrinsicTable) Find(which Instruction, bits int, hasFeature func(string) bool) string {
	for _, row := range t[which] {
		if row.Bits == bits && hasFeature(row.Feature) {
			return row.Name
		}
	}
	return ""
}

// IntrinsicClasses gives, for each operation of the cost model, the words that occur in the names of its intrinsics.
type IntrinsicClasses []struct{ Operation, Words string }

// Find returns the first operation that has a word in name, or "".
func (classes IntrinsicClasses) Find(name string) string {
	for _, class := range classes {
		for word := range strings.FieldsSeq(class.Words) {
			if strings.Contains(name, word) {
				return class.Operation
			}
		}
	}
	return ""
}

// HasInstruction reports whether the subtarget has an instruction for its widest vectors.
func (s *Subtarget) HasInstruction(which Instruction) bool {
	return s.GetIntrinsic(which, s.RegisterBits) != ""
}

// CanMask reports whether elements of this size have native masked loads and stores.
func (s *Subtarget) CanMask(bits int) bool { return s.MinMaskedBits != 0 && bits >= s.MinMaskedBits }

// CanPermute reports whether one instruction picks any elements of this size from two registers.
func (s *Subtarget) CanPermute(bits int) bool {
	return s.MinPermuteBits != 0 && bits >= s.MinPermuteBits
}

// CanGather reports whether a gather of elements of this size beats scalar loads.
func (s *Subtarget) CanGather(bits int) bool { return s.MinGatherBits != 0 && bits >= s.MinGatherBits }

// GetGranuleBytes returns the size of the largest aligned load that may hold bytes outside its
// object: a granule of tagged memory, or else one register.
func (s *Subtarget) GetGranuleBytes() int64 {
	if s.MayTagMemory {
		return 16
	}
	return int64(s.RegisterBits / 8)
}
