package irbuild

import (
	"bytes"
	"sync"

	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
)

// Compression is a way to move the lanes of a mask to the front of a vector.
type Compression int

// The ways to compress.
const (
	NoCompression      Compression = iota
	CompressInRegister             // Builder.CompressStore
	CompressByWords                // Builder.CompressStoreByWords
)

// ChooseCompression finds none.
func (Generic) ChooseCompression(int, int) Compression { return NoCompression }

// Compress is never chosen.
func (Generic) Compress(*Builder, Value, Value) Value { panic("the target cannot compress a vector") }

// getSetBitPositions has eight bytes for each 8-bit mask: the positions of its set bits, and then an index for which ShuffleBytes gives 0.
var getSetBitPositions = sync.OnceValue(func() []byte {
	table := bytes.Repeat([]byte{0x80}, 256*8)
	for mask := range 256 {
		entry := table[8*mask:]
		for position := range 8 {
			if mask>>position&1 != 0 {
				entry[0], entry = byte(position), entry[1:]
			}
		}
	}
	return table
})

// LoadSetBitPositions returns the entry of getSetBitPositions for a 64-bit mask below 256, as one integer.
// pext could compute it, but takes up to 300 cycles on Zen 1 and 2, where generic code runs too.
func (b *Builder) LoadSetBitPositions(mask Value) Value {
	entry := b.Binary(expr.PtrAdd, b.f.NewConstantTable("llopt.set.bit.positions", getSetBitPositions()), b.ByConst(expr.Shl, mask, 3))
	return b.Load(expr.I64, Scalar, Memory{Pointer: entry, Align: 8}, nil)
}

// packWords moves the bytes of the mask to the front of their 64-bit word, and clears the rest.
// It returns the words, and how many bits each has kept.
func (b *Builder) packWords(v, mask Value) (words, sizes []Value) {
	t, vf := GetElementAndVF(v)
	wordCount := vf.Min * t.Bits / 64
	byteMask := mask
	if t.Bits > 8 {
		byteMask = b.ByConst(expr.SLt, b.Reinterpret(b.Cast(expr.SExt, mask, expr.Int(t.Bits)), expr.I8), 0)
	}
	var keptBytes Value
	positions := b.BuildVector(expr.I64, Fixed(wordCount), func(word int) Value {
		if word%4 == 0 {
			keptBytes = b.MaskBits(b.Slice(byteMask, 8*word, 8*min(wordCount, 4)))
		}
		own := b.ByConst(expr.And, b.ByConst(expr.LShr, keptBytes, int64(word%4*8)), 0xff)
		sizes = append(sizes, b.ByConst(expr.Shl, b.Call("ctpop", expr.I64, own), 3))
		return b.LoadSetBitPositions(own)
	})
	// A shuffle counts from the start of its 128 bits.
	indices := b.Binary(expr.Or, b.Reinterpret(positions, expr.I8), ConstVector(expr.I8, 8*wordCount, func(lane int) int64 { return int64(lane & 8) }))
	packed := b.Reinterpret(b.ApplyPerRegister(128, b.Target.RegisterBits, func(bits int, args []Value) Value {
		return b.Intrinsic(b.Target.GetIntrinsic(ShuffleBytes, bits), args[0].Type(), args...)
	}, b.Reinterpret(v, expr.I8), indices), expr.I64)
	return Generate(wordCount, func(word int) Value { return b.ExtractLane(packed, word) }), sizes
}

// CompressStore stores the lanes of the mask one after another, and returns the address after them.
func (b *Builder) CompressStore(v Value, to Memory, mask Value) Memory {
	t, vf := GetElementAndVF(v)
	count := b.Target.CountActiveLanes(b, mask)
	b.Store(b.Reinterpret(b.Target.Compress(b, b.Reinterpret(v, expr.Int(t.Bits)), mask), t), to, b.PrefixMasks(vf, 1, count, t.Bits)[0])
	to.Pointer = b.Binary(expr.PtrAdd, to.Pointer, b.ByConst(expr.Mul, count, t.Bytes()))
	return to
}

// CompressStoreByWords stores the lanes of the mask one after another, and no byte beyond them.
func (b *Builder) CompressStoreByWords(v Value, to Memory, mask Value) {
	t, _ := GetElementAndVF(v)
	total := b.ByConst(expr.Mul, b.Target.CountActiveLanes(b, mask), t.Bytes())
	packed, sizes := b.packWords(v, mask)
	store := func(x, offset, predicate Value) {
		b.Store(x, Memory{Pointer: b.Binary(expr.PtrAdd, to.Pointer, offset), Align: 1}, predicate)
	}
	tail := Index(0) // It ends in the last byte kept.
	for i := range packed {
		tail = b.Select(b.ByConst(expr.Eq, sizes[i], 64), packed[i], b.Call("fshr", expr.I64, packed[i], tail, sizes[i]))
	}
	few, done := b.NewBlock("vec.few"), ir.NewBlock("vec.packed")
	b.BranchIf(b.ByConst(expr.ULt, total, 8), few, "vec.many")
	// What a word writes past its own bytes, a later one or the tail writes over.
	last, at := b.ByConst(expr.Add, total, -8), Index(0)
	for i, word := range packed {
		store(word, b.Binary(expr.UMin, at, last), nil)
		at = b.Add(at, b.ByConst(expr.LShr, sizes[i], 3))
	}
	store(tail, last, nil)
	b.Jump(done)

	// Under 8 bytes are a piece for each bit of their number.
	b.Block, at = few, total
	for _, piece := range []expr.Type{expr.I32, expr.I16, expr.I8} {
		size := b.ByConst(expr.And, total, piece.Bytes())
		at = b.Sub(at, size)
		store(b.Cast(expr.Trunc, b.ByConst(expr.LShr, tail, int64(64-piece.Bits)), piece), at, b.Not(b.ByConst(expr.Eq, size, 0)))
		tail = b.Binary(expr.Shl, tail, b.ByConst(expr.Mul, size, 8))
	}
	b.Blocks = append(b.Blocks, done)
	b.Enter(done)
}
