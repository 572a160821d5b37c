package llfile

import (
	"cmp"
	"math/bits"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"
)

// LLVM's defaults, from the LangRef's "Data Layout". A module without a layout gets its target's from
// llc, and x86-64 and AArch64 agree on the entries of assumedLayout.
const (
	defaultLayout = "e-p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0"
	assumedLayout = "i64:64-i128:128-f80:128"
)

// layout is the module's data layout. Sizes and alignments are in bytes unless they say bits.
type layout struct {
	text        string
	bigEndian   bool
	pointerBits map[int64]int64          // by address space
	align       map[byte]map[int64]int64 // by letter, then by width in bits or address space
	structs     map[*types.StructType]*structLayout
}

type structLayout struct {
	size, align int64
	offsets     []int64
	depth       int // of the types nested in it
}

func (m *Module) readLayout() {
	dl := &m.layout
	dl.pointerBits = map[int64]int64{}
	dl.align = map[byte]map[int64]int64{'p': {}, 'i': {}, 'f': {}, 'v': {}, 'a': {}}
	for spec := range strings.SplitSeq(defaultLayout+"-"+cmp.Or(dl.text, assumedLayout), "-") {
		if spec == "e" || spec == "E" {
			dl.bigEndian = spec == "E"
		}
		if spec == "" || dl.align[spec[0]] == nil {
			continue
		}
		var n [3]int64
		for i, field := range strings.SplitN(strings.TrimLeft(spec[1:], "uezo"), ":", len(n)+1) {
			if v, err := strconv.ParseUint(field, 10, 24); err == nil && i < len(n) {
				n[i] = int64(v)
			}
		}
		if spec[0] == 'p' {
			dl.pointerBits[n[0]], n[1] = n[1], n[2]
		}
		dl.align[spec[0]][n[0]] = max(n[1]/8, 1)
	}
}

// layOutNamedTypes fills the cache of struct layouts, which later is only read. It also proves that no
// type contains itself and that none is nested too deeply, so that other code may recurse freely.
func (m *Module) layOutNamedTypes() {
	m.layout.structs = make(map[*types.StructType]*structLayout, len(m.typeDefs))
	var depthOf func(t types.Type, def typeDef, above int) int
	depthOf = func(t types.Type, def typeDef, above int) int {
		if above > MaxNesting {
			fail(def.body.start, "type %%%s contains itself, or types nested more than %d deep", shortenText(def.id.String()), MaxNesting)
		}
		switch t := t.(type) {
		case *types.ArrayType:
			return 1 + depthOf(t.ElemType, def, above+1)
		case *types.StructType:
			if m.layout.structs[t] == nil {
				depth := 0
				for _, field := range t.Fields {
					depth = max(depth, 1+depthOf(field, def, above+1))
				}
				m.layout.structs[t] = m.layOut(t)
				m.layout.structs[t].depth = depth
			}
			depth := m.layout.structs[t].depth
			depthOf(types.Void, def, above+depth)
			return depth
		}
		return 0
	}
	for _, def := range m.typeDefs {
		depthOf(m.types.named[def.id], def, 0)
	}
}

func (m *Module) layOut(t *types.StructType) *structLayout {
	if known := m.layout.structs[t]; known != nil {
		return known
	}
	s := &structLayout{align: 1, offsets: make([]int64, len(t.Fields))}
	for i, field := range t.Fields {
		size, align := m.measure(field)
		if t.Packed {
			align = 1
		}
		s.offsets[i] = roundUp(s.size, align)
		s.size, s.align = s.offsets[i]+size, max(s.align, align)
	}
	s.size = roundUp(s.size, s.align)
	return s
}

// measure returns the allocation size and the ABI alignment of t.
func (m *Module) measure(t types.Type) (size, align int64) {
	dl := &m.layout
	width := m.getBitWidth(t)
	size = (width + 7) / 8
	natural := int64(1) << bits.Len64(uint64(max(size, 1)-1))
	switch t := t.(type) {
	case *types.ArrayType:
		size, align = m.measure(t.ElemType)
		return size * int64(t.Len), align
	case *types.StructType:
		s := m.layOut(t)
		if size, align = s.size, s.align; !t.Packed {
			align = max(align, dl.align['a'][0])
		}
	case *types.IntType:
		align = dl.getIntegerAlignment(width)
	case *types.PointerType:
		align = cmp.Or(dl.align['p'][int64(t.AddrSpace)], dl.align['p'][0])
	case *types.VectorType:
		align = cmp.Or(dl.align['v'][width], natural)
	default:
		align = cmp.Or(dl.align['f'][width], natural)
	}
	return roundUp(size, align), align
}

// getIntegerAlignment follows the LangRef: the entry for the next larger width, or else for the largest.
func (dl *layout) getIntegerAlignment(width int64) int64 {
	aligns := dl.align['i']
	if align, ok := aligns[width]; ok {
		return align
	}
	var larger, largest int64
	for w := range aligns {
		if largest = max(largest, w); w > width && (larger == 0 || w < larger) {
			larger = w
		}
	}
	return aligns[cmp.Or(larger, largest)]
}

var floatBitsByKind = [...]int64{
	types.FloatKindHalf: 16, types.FloatKindFloat: 32, types.FloatKindDouble: 64,
	types.FloatKindX86_FP80: 80, types.FloatKindFP128: 128, types.FloatKindPPC_FP128: 128,
}

// getBitWidth returns the width of a scalar or a vector, and 0 for other types.
func (m *Module) getBitWidth(t types.Type) int64 {
	switch t := t.(type) {
	case *types.IntType:
		return int64(t.BitSize)
	case *types.FloatType:
		return floatBitsByKind[t.Kind]
	case *types.PointerType:
		return cmp.Or(m.layout.pointerBits[int64(t.AddrSpace)], m.layout.pointerBits[0])
	case *types.VectorType:
		return int64(t.Len) * m.getBitWidth(t.ElemType)
	case foreignType:
		if bits, err := strconv.ParseInt(strings.TrimPrefix(t.text, "b"), 10, 64); err == nil {
			return bits
		}
		return map[string]int64{"bfloat": 16, "x86_mmx": 64}[t.text]
	}
	return 0
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// SizeOf returns the distance in bytes between neighbours in an array of t. For a scalable vector it is
// the size at a vscale of 1.
func (m *Module) SizeOf(t types.Type) int64 {
	size, _ := m.measure(t)
	return size
}

// AlignOf returns the ABI alignment of t in bytes.
func (m *Module) AlignOf(t types.Type) int64 {
	_, align := m.measure(t)
	return align
}

// OffsetOf returns the offset in bytes of a struct's field.
func (m *Module) OffsetOf(t *types.StructType, field int) int64 { return m.layOut(t).offsets[field] }

// PointerBits returns the width of Ptr.
func (m *Module) PointerBits() int { return int(m.layout.pointerBits[0]) }

// IsLittleEndian reports whether the lowest byte of a number comes first in memory.
func (m *Module) IsLittleEndian() bool { return !m.layout.bigEndian }
