package aarch64

import (
	"fmt"
	"slices"

	"github.com/llir/llvm/ir/types"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// sve implements irbuild.Selector and irbuild.NonFaultingLoader for scalable vectors.
type sve struct{ neon }

var sveIntrinsics = irbuild.IntrinsicTable{
	irbuild.UnsignedDot: {{128, "sve", "aarch64.sve.udot.nxv4i32"}},
	irbuild.SignedDot:   {{128, "sve", "aarch64.sve.sdot.nxv4i32"}},
}

func (s sve) GetIntrinsic(which irbuild.Instruction, bits int) string {
	return sveIntrinsics.Find(which, bits, s.Has)
}

// byteVF is that of a predicate as its register holds it: one bit for each byte.
var byteVF = irbuild.VF{Min: 16, IsScalable: true}

// getName returns the intrinsic for an operation on vf lanes of t, such as "aarch64.sve.cntp.nxv4i1".
func getName(operation string, t expr.Type, vf irbuild.VF) string {
	return fmt.Sprintf("aarch64.sve.%s.nxv%d%s", operation, vf.Min, t)
}

func toBytePredicate(b *irbuild.Builder, mask value) value {
	if _, vf := irbuild.GetElementAndVF(mask); vf != byteVF {
		return b.Intrinsic(getName("convert.to.svbool", expr.Bool, vf), irbuild.Type(expr.Bool, byteVF), mask)
	}
	return mask
}

func (s sve) FindFirstLane(b *irbuild.Builder, mask value) value {
	all := toBytePredicate(b, irbuild.ConstLike(mask, -1))
	return s.CountActiveLanes(b, b.Intrinsic(getName("brkb.z", expr.Bool, byteVF), all.Type(), all, toBytePredicate(b, mask)))
}

func (sve) CountActiveLanes(b *irbuild.Builder, mask value) value {
	_, vf := irbuild.GetElementAndVF(mask)
	return b.Intrinsic(getName("cntp", expr.Bool, vf), types.I64, mask, mask)
}

func (sve) ChooseCompression(laneCount, laneBits int) irbuild.Compression {
	if laneCount*laneBits == 128 && laneBits >= 32 {
		return irbuild.CompressInRegister
	}
	return irbuild.NoCompression
}

func (sve) Compress(b *irbuild.Builder, v, mask value) value {
	t, vf := irbuild.GetElementAndVF(v)
	return b.Intrinsic(getName("compact", t, vf), v.Type(), mask, v)
}

// CanInterleave accepts what ld2 to ld4 and st2 to st4 can do. They access every element of a
// group, and LLVM 16 was the first to return a load's members as a struct.
func (s sve) CanInterleave(group irbuild.InterleaveGroup, isStore, _ bool) bool {
	endsWithMember := group.Members[len(group.Members)-1] == group.Stride-1
	return group.Stride <= 4 && !group.IsReversed && s.LLVMVersion >= 16 && !group.IsSpeculative &&
		(len(group.Members) == group.Stride || !isStore && endsWithMember)
}

func (sve) LoadInterleaved(b *irbuild.Builder, group irbuild.InterleaveGroup, vf irbuild.VF, mask irbuild.GroupMask) []value {
	all := types.NewStruct(slices.Repeat([]types.Type{irbuild.Type(group.Element, vf)}, group.Stride)...)
	name := getName(fmt.Sprintf("ld%d.sret", group.Stride), group.Element, vf)
	loaded := b.Intrinsic(name, all, b.MaskOrAll(mask.Lanes, vf), b.Offset(group.Pointer, group.Offset))
	members := make([]value, len(group.Members))
	for i, element := range group.Members {
		members[i] = b.ExtractField(loaded, element)
	}
	return members
}

func (sve) StoreInterleaved(b *irbuild.Builder, group irbuild.InterleaveGroup, members []value, mask irbuild.GroupMask) {
	_, vf := irbuild.GetElementAndVF(members[0])
	args := slices.Concat(members, []value{b.MaskOrAll(mask.Lanes, vf), b.Offset(group.Pointer, group.Offset)})
	b.Intrinsic(getName(fmt.Sprintf("st%d", group.Stride), group.Element, vf), types.Void, args...)
}

func (sve) LoadNonFaulting(b *irbuild.Builder, t expr.Type, vf irbuild.VF, pointer, mask value) value {
	return b.Intrinsic(getName("ldnf1", t, vf), irbuild.Type(t, vf), b.MaskOrAll(mask, vf), pointer)
}

func (sve) ResetLoadedLanes(b *irbuild.Builder) { b.Intrinsic("aarch64.sve.setffr", types.Void) }

func (sve) GetLoadedLanes(b *irbuild.Builder, vf irbuild.VF) value {
	loaded := b.Intrinsic("aarch64.sve.rdffr", irbuild.Type(expr.Bool, byteVF))
	if vf == byteVF {
		return loaded
	}
	return b.Intrinsic(getName("convert.from.svbool", expr.Bool, vf), irbuild.Type(expr.Bool, vf), loaded)
}
