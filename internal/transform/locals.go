package transform

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
)

const (
	// maxFilledBytes bounds an alloca that memset or memcpy initialises, since each such call defines all its fields.
	maxFilledBytes = 256

	// maxDerivations bounds a chain of getelementptrs from an alloca.
	maxDerivations = 8
)

// A local is an alloca of the entry block. It escapes unless it is only loaded
// from and stored to, at constant offsets, in pieces that are equal or disjoint.
type local struct {
	alloca  *ir.InstAlloca
	size    int64
	escapes bool
	read    bool
	fields  []*variable
	fills   [][]byte
}

// A variable is one field of a local, or the whole of a scalar one.
type variable struct {
	*local
	offset int64
	typ    types.Type

	stores []store                   // the last one of each block that has any
	exit   map[*ir.Block]value.Value // the same, by block; built with phis
	phis   map[*ir.Block]*ir.InstPhi // where definitions meet; the phi is made on first use
	spans  []span                    // built with phis
}

type store struct {
	block *ir.Block
	x     value.Value
}

// An allocaUse is an instruction that has to do with a local: a load or store of one
// field, a fill, a lifetime marker, a derived pointer, or the alloca itself.
type allocaUse struct {
	*local
	inst  ir.Instruction
	block *ir.Block
	field *variable // of a load or store
	fill  []byte    // what a memset or memcpy of the whole local writes
}

// findAllocaUses returns, in source order, the uses of the locals that do not escape.
func findAllocaUses(f *llfile.Func, body *ir.Func) []allocaUse {
	s := localScan{m: f.Module, locals: map[*ir.InstAlloca]*local{}, fields: map[pointer]*variable{}}
	for _, inst := range body.Blocks[0].Insts {
		if alloca, ok := inst.(*ir.InstAlloca); ok && isPlain(alloca) {
			l := &local{alloca: alloca, size: f.Module.SizeOf(alloca.ElemType)}
			s.locals[alloca] = l
			s.uses = append(s.uses, allocaUse{local: l, inst: alloca, block: body.Blocks[0]})
		}
	}
	if len(s.locals) == 0 || CallsSetjmp(f, body) {
		return nil
	}
	var slots []*value.Value
	for _, b := range body.Blocks {
		for user := range cfg.Instructions(b) {
			slots = llfile.AppendOperands(slots[:0], user)
			for _, slot := range slots {
				if p := s.resolve(*slot, maxDerivations); p.local != nil && !p.escapes {
					p.escapes = !s.addUse(user, b, slot, p)
				}
			}
		}
	}
	for _, l := range s.locals {
		l.escapes = l.escapes || !l.hasValidFields(f.Module)
	}
	return slices.DeleteFunc(s.uses, func(t allocaUse) bool { return t.escapes })
}

func isPlain(alloca *ir.InstAlloca) bool {
	count, ok := llfile.IntValue(alloca.NElems)
	return (alloca.NElems == nil || ok && count == 1) && !alloca.InAlloca && !alloca.SwiftError &&
		(fold.HasFixedSize(alloca.ElemType) || types.IsVector(alloca.ElemType))
}

type localScan struct {
	m      *llfile.Module
	locals map[*ir.InstAlloca]*local
	fields map[pointer]*variable
	uses   []allocaUse
}

// pointer points so many bytes into a local.
type pointer struct {
	*local
	offset int64
}

// resolve returns where v points, or no local.
func (s *localScan) resolve(v value.Value, derivations int) pointer {
	switch v := v.(type) {
	case *ir.InstAlloca:
		return pointer{local: s.locals[v]}
	case *ir.InstGetElementPtr:
		if derivations == 0 {
			break
		}
		if base := s.resolve(v.Src, derivations-1); base.local != nil && !base.escapes {
			if offset, ok := fold.Offset(s.m, v, fold.LookUpNothing); ok {
				return pointer{base.local, base.offset + offset}
			}
		}
	}
	return pointer{}
}

// addUse records that user has p in a slot, and reports whether the address stays private.
func (s *localScan) addUse(user value.User, b *ir.Block, slot *value.Value, p pointer) (ok bool) {
	t := allocaUse{local: p.local, block: b}
	switch user := user.(type) {
	case *ir.InstGetElementPtr:
		t.inst, ok = user, s.resolve(user, maxDerivations).local != nil
	case *ir.InstLoad:
		t.inst, t.field, p.read = user, s.getField(p, user.ElemType), true
		ok = t.field != nil && !user.Volatile && !user.Atomic
	case *ir.InstStore:
		t.inst, t.field = user, s.getField(p, user.Src.Type())
		ok = t.field != nil && !user.Volatile && !user.Atomic && slot == &user.Dst
	case *ir.InstCall:
		if t.inst, t.fill = user, s.getFillBytes(user, *slot, p); t.fill != nil {
			p.fills = append(p.fills, t.fill)
		}
		// A marker only makes the contents undefined, so that keeping them is right too.
		ok = t.fill != nil || fold.IsLifetimeMarker(user)
	}
	s.uses = append(s.uses, t)
	return ok
}

// getField returns the variable at p, or nil if another access gives it another type.
func (s *localScan) getField(p pointer, t types.Type) *variable {
	v := s.fields[p]
	if v == nil {
		v = &variable{local: p.local, offset: p.offset, typ: t}
		s.fields[p], p.fields = v, append(p.fields, v)
	}
	if !llfile.SameType(v.typ, t) {
		return nil
	}
	return v
}

// getFillBytes returns the bytes that call writes, if it sets all of the local at dst to constants.
func (s *localScan) getFillBytes(call *ir.InstCall, dst value.Value, p pointer) []byte {
	if name := llfile.IntrinsicName(call); name != "memset" && name != "memcpy" || p.offset != 0 || p.size > maxFilledBytes {
		return nil
	}
	args := llfile.Args(call)
	size, ok := llfile.IntValue(args[2])
	if volatile, _ := fold.GetTruthValue(args[3]); volatile || !ok || size != p.size || args[0] != dst {
		return nil
	}
	if b, ok := llfile.IntValue(args[1]); ok {
		return bytes.Repeat([]byte{byte(b)}, int(size))
	}
	if base, offset, ok := llfile.GlobalOffset(args[1]); ok {
		if image := fold.ConstantBytes(s.m, base, offset); int64(len(image)) >= size {
			return image[:size]
		}
	}
	return nil
}

// hasValidFields reports whether the fields lie within l without overlap, and whether each fill gives them a value.
func (l *local) hasValidFields(m *llfile.Module) bool {
	if !fold.HasFixedSize(l.alloca.ElemType) { // a scalable vector, which must be accessed whole
		return len(l.fills) == 0 && !slices.ContainsFunc(l.fields, func(v *variable) bool { return v.offset != 0 || !llfile.SameType(v.typ, l.alloca.ElemType) })
	}
	slices.SortFunc(l.fields, func(a, b *variable) int { return cmp.Compare(a.offset, b.offset) })
	end := int64(0)
	for _, v := range l.fields {
		if v.offset < end || !fold.HasFixedSize(v.typ) {
			return false
		}
		if end = v.offset + m.SizeOf(v.typ); end > l.size {
			return false
		}
		for _, contents := range l.fills {
			if v.readFrom(m, contents) == nil {
				return false
			}
		}
	}
	return true
}

// readFrom returns v's value when its local holds these bytes, or nil.
func (v *variable) readFrom(m *llfile.Module, contents []byte) value.Value {
	contents = contents[v.offset:][:m.SizeOf(v.typ)]
	if v.typ.Equal(llfile.Ptr) && len(bytes.Trim(contents, "\x00")) == 0 {
		return constant.NewNull(llfile.Ptr)
	}
	return fold.FromBytes(m, contents, v.typ)
}
