package irbuild

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/vectorizer/expr"
)

// This file has what stands in for masked accesses on a target without them.

// StagingName is the name of the buffer that an emulated masked load reads just after it has filled it.
const StagingName = "vec.staging"

// emulateMaskedLoad reads the lanes of the mask, and gives the others zero. Unless all are set, it
// copies the aligned vectors from the first active lane to the last, and reads the copy.
func (b *Builder) emulateMaskedLoad(t expr.Type, vf VF, from Memory, mask Value) Value {
	size := int64(vf.Min) * t.Bytes()
	granule := min(max(size, 16), b.Target.GetGranuleBytes())
	granuleCount := max(size/granule, 1) + 1
	p, active, buffer := b.Offset(from.Pointer, from.Offset), b.MaskBits(mask), b.allocateNamedBuffer(StagingName, granuleCount*granule)
	source, done := b.Declare("source", p), ir.NewBlock("vec.load")
	if !from.HasActiveLane {
		b.BranchIf(b.ByConst(expr.Eq, active, int64(expr.Int(vf.Min).Unsigned(-1))), done, "vec.partial")
		b.Set(source, buffer)
		b.BranchIf(b.ByConst(expr.Eq, active, 0), done, "vec.copy")
	}
	// Offsets count from the start of the granule that holds p.
	skew := b.ByConst(expr.And, b.Cast(expr.PtrToInt, p, expr.I64), granule-1)
	getGranule := func(lane Value, byteInLane int64) Value {
		return b.ByConst(expr.And, b.ByConst(expr.Add, b.Add(skew, b.ByConst(expr.Mul, lane, t.Bytes())), byteInLane), -granule)
	}
	first, last := getGranule(b.Call("cttz", expr.I64, active), 0), getGranule(b.FindLastLane(mask), t.Bytes()-1)
	for i := range granuleCount {
		offset := b.Binary(expr.UMin, b.ByConst(expr.UMax, first, i*granule), last)
		piece := b.loadSpeculatively(expr.I8, Fixed(int(granule)), Memory{Pointer: b.Binary(expr.PtrAdd, p, b.Sub(offset, skew)), Align: 1}, nil)
		b.Store(piece, Memory{Pointer: buffer, Offset: i * granule, Align: 1}, nil)
	}
	b.Set(source, b.Binary(expr.PtrAdd, buffer, skew))
	b.Blocks = append(b.Blocks, done)
	b.Enter(done)
	// Valgrind takes the other lanes for undefined, and cannot follow that through every later operation.
	return b.Select(mask, b.Load(t, vf, Memory{Pointer: b.Get(source), Align: 1}, nil), constant.NewZeroInitializer(Type(t, vf)))
}

// LatchBuilder ends a block as Branch does, and goes on in exit.
type LatchBuilder func(cond Value, header, exit *ir.Block)

// EmulateMaskedStore writes up to 64 lanes in a row under a mask. Unless none or all are set, it
// uses masked stores, or writes one lane at a time if to.EmulatesMask. If packed, it leaves no gaps.
func (b *Builder) EmulateMaskedStore(vectors, masks []Value, to Memory, packed bool, repeat LatchBuilder) {
	t, vf := GetElementAndVF(vectors[0])
	lanes, size := len(vectors)*vf.Min, int64(vf.Min)*t.Bytes()
	storeAll := func(to Memory) {
		for i, v := range vectors {
			b.Store(v, to.Plus(int64(i)*size), nil)
		}
	}
	active, done := b.MaskBits(b.Concat(masks...)), ir.NewBlock("vec.stored")
	b.BranchIf(b.ByConst(expr.Eq, active, 0), done, "vec.some")
	mixed := b.NewBlock("vec.mixed")
	b.BranchIf(b.Not(b.ByConst(expr.Eq, active, int64(expr.Int(lanes).Unsigned(-1)))), mixed, "vec.all")
	storeAll(to)
	b.Jump(done)

	if b.Block = mixed; !to.EmulatesMask {
		for i, v := range vectors {
			if packed {
				to = b.CompressStore(v, to, masks[i])
			} else {
				b.Store(v, to.Plus(int64(i)*size), masks[i])
			}
		}
		b.Blocks = append(b.Blocks, done)
		b.Enter(done)
		return
	}
	if !packed && size >= 16 && t.Bits < 32 && b.Target.CanMask(32) {
		active = b.storeFullWords(vectors, masks, to)
		b.BranchIf(b.ByConst(expr.Eq, active, 0), done, "vec.rest")
	}
	buffer, left, header := b.AllocateBuffer(int64(len(vectors))*size), b.Declare("left", active), b.NewBlock("vec.lane")
	storeAll(Memory{Pointer: buffer, Align: 1})
	next := b.Declare("next", to.Pointer)
	b.Enter(header)
	b.TripCounts[header] = float64(lanes) / 2
	bits := b.Get(left)
	at := b.ByConst(expr.Mul, b.Intrinsic("cttz", types.I64, bits, Const(expr.Bool, Scalar, 1)), t.Bytes())
	lane := b.Load(expr.Int(t.Bits), Scalar, Memory{Pointer: b.Binary(expr.PtrAdd, buffer, at), Align: 1}, nil)
	if packed {
		to.Pointer = b.Get(next)
		b.Set(next, b.Offset(to.Pointer, t.Bytes()))
	} else {
		to.Pointer = b.Binary(expr.PtrAdd, to.Pointer, at)
	}
	b.Store(lane, to, nil)
	b.Set(left, b.Binary(expr.And, bits, b.ByConst(expr.Add, bits, -1)))
	b.Blocks = append(b.Blocks, done)
	repeat(b.Not(b.ByConst(expr.Eq, b.Get(left), 0)), header, done)
}

// storeFullWords writes each 32 bits whose lanes are all set, and returns the bits of the lanes that are left.
func (b *Builder) storeFullWords(vectors, masks []Value, to Memory) Value {
	t, vf := GetElementAndVF(vectors[0])
	left := make([]Value, len(masks))
	for i, v := range vectors {
		full := b.ByConst(expr.Eq, b.Reinterpret(b.Cast(expr.SExt, masks[i], expr.Int(t.Bits)), expr.I32), -1)
		b.Store(b.Reinterpret(v, expr.I32), to.Plus(int64(i*vf.Min)*t.Bytes()), full)
		written := b.ByConst(expr.SLt, b.Reinterpret(b.Cast(expr.SExt, full, expr.I32), expr.Int(t.Bits)), 0)
		left[i] = b.And(masks[i], b.Not(written))
	}
	return b.MaskBits(b.Concat(left...))
}
