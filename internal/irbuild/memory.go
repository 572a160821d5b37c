package irbuild

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// Memory is where an access goes.
type Memory struct {
	Pointer Value
	Offset  int64 // in bytes
	Align   int64 // of each element
	// IsSpeculative lets a load read past the end of its object, within a page that is
	// known to be mapped. LLVM would treat a plain load there as undefined.
	IsSpeculative bool
	// IsNonFaulting makes such a load stop at the first lane that it cannot read; see LoadedLanes.
	IsNonFaulting bool
	// EmulatesMask lets a masked load read its inactive lanes too, in the same way. HasActiveLane says
	// that it has an active one.
	EmulatesMask, HasActiveLane bool
}

// Plus returns the address this many bytes further on.
func (m Memory) Plus(bytes int64) Memory {
	m.Offset += bytes
	return m
}

func (m Memory) getAlignment() Value { return Const(expr.I32, Scalar, m.Align) }

// Load reads vf consecutive elements. Lanes outside the mask have any value, and cannot fault.
func (b *Builder) Load(t expr.Type, vf VF, from Memory, mask Value) Value {
	if from.EmulatesMask && mask != nil {
		return b.emulateMaskedLoad(t, vf, from, mask)
	}
	if from.IsSpeculative {
		return b.loadSpeculatively(t, vf, from, mask)
	}
	p, result := b.Offset(from.Pointer, from.Offset), Type(t, vf)
	switch {
	case mask == nil:
		return b.add(&ir.InstLoad{ElemType: result, Src: p, Align: ir.Align(from.Align)})
	case vf == Scalar:
		return b.Freeze(b.add(&ir.InstLoad{ElemType: result, Src: b.Select(mask, p, b.getScratchSlot()), Align: ir.Align(from.Align)}))
	}
	return b.Intrinsic("masked.load", result, p, from.getAlignment(), mask, constant.NewZeroInitializer(result))
}

// Store writes the lanes of v that are in the mask to consecutive elements.
func (b *Builder) Store(v Value, to Memory, mask Value) {
	p := b.Offset(to.Pointer, to.Offset)
	switch _, vf := GetElementAndVF(v); {
	case mask == nil:
		b.Append(&ir.InstStore{Src: v, Dst: p, Align: ir.Align(to.Align)})
	case vf == Scalar:
		b.Append(&ir.InstStore{Src: v, Dst: b.Select(mask, p, b.getScratchSlot()), Align: ir.Align(to.Align)})
	default:
		b.Intrinsic("masked.store", types.Void, v, p, to.getAlignment(), mask)
	}
}

// getScratchSlot takes the scalar accesses that must not happen, which saves a branch.
func (f *Function) getScratchSlot() Value {
	if f.scratch == nil {
		slot := f.NewVariable("vec.scratch", types.I64).slot
		slot.Align, f.scratch = 8, slot
		f.Allocas = append(f.Allocas, &ir.InstStore{Src: Index(0), Dst: slot, Align: 8}) // or Valgrind would report what is made of its loads
	}
	return f.scratch
}

// CanSpeculate reports whether the subtarget can speculatively load vf lanes of t, with or without a mask.
func CanSpeculate(target *Subtarget, t expr.Type, vf VF, masked bool) bool {
	if vf.IsScalable {
		return vf.Min*t.Bits == 128
	}
	return vf.Min*t.Bits >= 128 && (!masked || target.HasMaskRegisters)
}

// loadSpeculatively hides a load from LLVM, which assumes that a load cannot touch an object smaller than itself.
// The pointer comes out of assembly that may have copied any memory, and the value passes through more
// assembly, which keeps the load whole and before any later store. Both are empty, so they suit every assembler and its syntax.
func (b *Builder) loadSpeculatively(t expr.Type, vf VF, from Memory, mask Value) Value {
	b.HasHiddenEffects = true
	lane := expr.Int(t.Bits)
	if from.IsNonFaulting {
		return b.Reinterpret(b.Target.Selector.(NonFaultingLoader).LoadNonFaulting(b, lane, vf, b.Offset(from.Pointer, from.Offset), mask), t)
	}
	from.Pointer, from.IsSpeculative, from.EmulatesMask = b.HidePointer(from.Pointer), false, false
	var pieces []Value
	piece := VF{min(vf.Min, b.Target.RegisterBits/t.Bits), vf.IsScalable}
	for first := 0; first < vf.Min; first += piece.Min {
		own := mask
		if mask != nil && piece != vf {
			own = b.Slice(mask, first, piece.Min)
		}
		loaded := b.Load(lane, piece, from.Plus(int64(first)*t.Bytes()), own)
		pieces = append(pieces, b.add(b.f.Asm("", "="+b.Target.GetVectorConstraint()+",0,~{memory}", true, loaded.Type(), loaded)))
	}
	return b.Reinterpret(b.Concat(pieces...), t)
}

// HidePointer returns a pointer of which LLVM knows nothing. Loads in one block with no store between them share it.
func (b *Builder) HidePointer(pointer Value) Value {
	b.HasHiddenEffects = true
	for _, inst := range slices.Backward(b.Block.Insts) {
		call, isCall := inst.(*ir.InstCall)
		if !isCall {
			if store, isStore := inst.(*ir.InstStore); isStore && store.Align != 0 { // one to a Variable has no alignment
				break
			}
		} else if _, isAsm := llfile.AsmText(call); isAsm && call.Args[0] == pointer {
			return call
		} else if !isAsm && types.IsVoid(call.Type()) {
			break
		}
	}
	return b.add(b.f.Asm("", "=r,0,~{memory}", true, llfile.Ptr, pointer))
}

// Hide returns v through empty assembly, so that LLVM knows nothing of it. constraint names its register class.
func (b *Builder) Hide(constraint string, v Value) Value {
	return b.add(b.f.Asm("", "="+constraint+",0", false, v.Type(), v))
}

// MaskOrAll returns the mask, or all vf lanes for a nil one.
func (b *Builder) MaskOrAll(mask Value, vf VF) Value {
	if mask == nil {
		return Const(expr.Bool, vf, -1)
	}
	return mask
}

// LaneAddresses is an address for each lane: Base + Index * Scale.
type LaneAddresses struct {
	Base  Memory // a scalar pointer, or a vector of them if Index is nil
	Index Value  // signed
	Scale int64
	// Step, if set, is the distance from each lane to the next.
	Step Value
}

func (b *Builder) getPointers(s LaneAddresses, lane int) Value {
	pick := func(v Value) Value {
		if lane < 0 {
			return v
		}
		return b.Extract(v, Index(int64(lane)))
	}
	if s.Index == nil {
		return pick(s.Base.Pointer)
	}
	if s.Step != nil && lane > 0 {
		return b.Binary(expr.PtrAdd, b.getPointers(s, 0), b.ByConst(expr.Mul, s.Step, int64(lane)))
	}
	index := pick(s.Index)
	_, vf := GetElementAndVF(index)
	element := types.NewArray(uint64(s.Scale), types.I8)
	return b.add(&ir.InstGetElementPtr{ElemType: element, Src: s.Base.Pointer, Indices: []Value{index}, Typ: Type(expr.Pointer, vf)})
}

// Gather reads one element for each lane. Only if native does it use a masked intrinsic.
func (b *Builder) Gather(t expr.Type, vf VF, from LaneAddresses, mask Value, native bool) Value {
	if native {
		result := Type(t, vf)
		return b.Intrinsic("masked.gather", result, b.getPointers(from, -1), from.Base.getAlignment(), b.MaskOrAll(mask, vf), constant.NewZeroInitializer(result))
	}
	// With a branch between the lanes, llc would extract and insert the upper 128 bits for each of them.
	partLanes, testLane := vf.Min, b.newLaneTest(mask)
	for mask != nil && partLanes*t.Bits > 128 {
		partLanes /= 2
	}
	return b.Concat(Generate(vf.Min/partLanes, func(part int) Value {
		return b.BuildVector(t, Fixed(partLanes), func(lane int) Value {
			lane += part * partLanes
			return b.Load(t, Scalar, Memory{Pointer: b.getPointers(from, lane), Align: from.Base.Align}, testLane(lane))
		})
	})...)
}

// newLaneTest returns what tests one lane of a mask, which is nil for a nil mask. It tests a bit
// of one integer, since llc would compute the mask again for each lane that another block extracts.
func (b *Builder) newLaneTest(mask Value) func(lane int) Value {
	if mask == nil {
		return func(int) Value { return nil }
	}
	active := b.MaskBits(mask)
	return func(lane int) Value { return b.IsNonzero(b.ByConst(expr.And, active, 1<<lane)) }
}

// Scatter writes one element for each lane, in order.
func (b *Builder) Scatter(v Value, to LaneAddresses, mask Value, native bool) {
	_, vf := GetElementAndVF(v)
	if native {
		b.Intrinsic("masked.scatter", types.Void, v, b.getPointers(to, -1), to.Base.getAlignment(), b.MaskOrAll(mask, vf))
		return
	}
	testLane := b.newLaneTest(mask)
	for lane := range vf.Min {
		b.Store(b.ExtractLane(v, lane), Memory{Pointer: b.getPointers(to, lane), Align: to.Base.Align}, testLane(lane))
	}
}

// ExtractLane returns one lane of v. A nil mask stays nil.
func (b *Builder) ExtractLane(v Value, lane int) Value {
	if v == nil {
		return nil
	}
	return b.Extract(v, Index(int64(lane)))
}

// CloneCall repeats a call with other arguments.
func (b *Builder) CloneCall(call ir.Instruction, args []Value) Value {
	clone := b.f.Clone(call).(*ir.InstCall)
	b.f.DropAssumptions(clone)
	for i, arg := range llfile.Args(clone) {
		if wrapped, ok := clone.Args[i].(*ir.Arg); ok && arg != args[i] {
			wrapped.Value = args[i]
		} else if !ok {
			clone.Args[i] = args[i]
		}
	}
	clone.SetName("")
	b.Block.Insts = append(b.Block.Insts, clone)
	return clone
}

// TrapsFloatExceptions returns whether an invalid operation, a division by zero or an overflow now traps.
func (b *Builder) TrapsFloatExceptions() Value {
	b.HasHiddenEffects = true
	return b.Target.TrapsFloatExceptions(b)
}

// GetAlignment returns what the load or store src guarantees for each element of type t.
func GetAlignment(src ir.Instruction, t expr.Type) int64 {
	var align ir.Align
	switch src := src.(type) {
	case *ir.InstLoad:
		align = src.Align
	case *ir.InstStore:
		align = src.Align
	}
	return min(cmp.Or(int64(align), t.Bytes()), t.Bytes())
}
