package llfile

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// sideData holds what llir's struct for an instruction does not.
type sideData struct {
	attachments         string // ", !tbaa !5, !dbg !9"
	start, end          int32  // its text in the input, or that of the instruction it is a clone of; 0 if new
	attrStart, attrEnd  int32  // a call's function attributes
	flags, writtenFlags Flags
	dropsAssumptions    bool // a call's noundef, nonnull and the like are dropped
}

func (f *filter) getSideData() sideData {
	return sideData{
		attachments: f.m.text(f.attachments),
		start:       int32(f.whole.start), end: int32(f.whole.end),
		attrStart: int32(f.callAttrs.start), attrEnd: int32(f.callAttrs.end),
		flags: f.flags, writtenFlags: f.flags,
	}
}

func (n *sideData) text() span { return span{int(n.start), int(n.end)} }

func (b *body) source(u value.User) *source {
	if b != nil {
		if i, ok := b.index[u]; ok {
			return &b.sources[i]
		}
	}
	return nil
}

// getSideData looks at Original first, because another goroutine may be asking, which must not touch the rest.
func (f *Func) getSideData(u value.User) sideData {
	if s := f.original.Load().source(u); s != nil {
		return s.sideData
	}
	if n, ok := f.edits[u]; ok {
		return n
	}
	if s := f.body.source(u); s != nil {
		return s.sideData
	}
	return sideData{flags: getFieldFlags(u)}
}

func (f *Func) editSideData(u value.User, change func(*sideData)) {
	n := f.getSideData(u)
	change(&n)
	if f.edits == nil {
		f.edits = map[value.User]sideData{}
	}
	f.edits[u] = n
}

// Clone returns a copy of inst, in no block, with the same operands, flags, attributes and metadata.
func (f *Func) Clone(inst ir.Instruction) ir.Instruction { return f.clone(inst).(ir.Instruction) }

// CloneTerminator is Clone for a terminator. The copy of a latch needs SetLoopProperties, because two
// loops must not share a node.
func (f *Func) CloneTerminator(term ir.Terminator) ir.Terminator {
	return f.clone(term).(ir.Terminator)
}

func (f *Func) clone(u value.User) value.User {
	dup := duplicate(u)
	f.editSideData(dup, func(n *sideData) { *n = f.getSideData(u) })
	return dup
}

// promiseAttachments make a result poison, or the instruction undefined, when they do not hold.
var promiseAttachments = []string{
	"!range", "!nonnull", "!noundef", "!align", "!dereferenceable", "!dereferenceable_or_null",
	"!invariant.load", "!invariant.group", "!nofpclass", "!noalias.addrspace",
}

// DropAssumptions removes whatever held only where inst stood: the flags that give poison, metadata such
// as !range, and attributes such as noundef.
func (f *Func) DropAssumptions(inst ir.Instruction) {
	f.editSideData(inst, func(n *sideData) {
		n.flags &^= poisonFlags
		n.dropsAssumptions = true
		n.attachments = dropAttachments(n.attachments, func(name string) bool { return slices.Contains(promiseAttachments, name) })
	})
}

// CopyLocation gives dst the source location of src, if that has one.
func (f *Func) CopyLocation(dst, src value.User) {
	if node := f.getAttachment(src, "!dbg"); node != "" {
		f.attach(dst, "!dbg", node)
	}
}

// CopyAliasInfo gives dst the type-based and scoped alias metadata of src.
func (f *Func) CopyAliasInfo(dst, src ir.Instruction) {
	for _, name := range []string{"!tbaa", "!alias.scope", "!noalias"} {
		f.attach(dst, name, f.getAttachment(src, name))
	}
}

// CopyLoopMetadata gives dst the very !llvm.loop node of src, for a branch that replaces a latch.
func (f *Func) CopyLoopMetadata(dst, src ir.Terminator) {
	f.attach(dst, "!llvm.loop", f.getAttachment(src, "!llvm.loop"))
}

// HasMetadata reports whether inst has the attachment with this name, such as "llvm.loop" or "nontemporal".
func (f *Func) HasMetadata(inst value.User, name string) bool {
	return f.getAttachment(inst, "!"+name) != ""
}

// Line returns the line of the input file on which inst stands, or the function's if it is new or nil.
func (f *Func) Line(inst value.User) int {
	offset := f.symbol.start
	if inst != nil {
		offset = max(offset, int(f.getSideData(inst).start))
	}
	return f.Module.findLine(offset)
}
