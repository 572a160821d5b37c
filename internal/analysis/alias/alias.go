// Package alias tells which memory accesses can never touch the same bytes,
// from the objects that their pointers are based on and from their metadata.
package alias

import (
	"slices"
	"strconv"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// maxVisits bounds the search for a pointer's objects.
const maxVisits = 64

// Analysis answers for one function.
type Analysis struct {
	f       *llfile.Func
	objects map[value.Value][]value.Value
	others  map[ir.Instruction][]ir.Instruction
	// isRestricted, if it is not nil, says which pointers to take for restrict parameters.
	isRestricted func(value.Value) bool
}

// New returns the alias analysis of f.
func New(f *llfile.Func) *Analysis {
	return &Analysis{f: f, objects: map[value.Value][]value.Value{}, others: map[ir.Instruction][]ir.Instruction{}}
}

// AssumingRestrict returns o, which then answers as if the pointers that isRestricted accepts were restrict parameters.
// Those answers serve advice, and must not decide a transformation.
func (o *Analysis) AssumingRestrict(isRestricted func(value.Value) bool) *Analysis {
	o.isRestricted = isRestricted
	return o
}

// Merge makes one access stand for another as well, whose metadata may differ.
func (o *Analysis) Merge(kept, other ir.Instruction) {
	for _, access := range o.getMergedAccesses(other) {
		if !slices.Contains(o.getMergedAccesses(kept), access) {
			o.others[kept] = append(o.getMergedAccesses(kept), access)
		}
	}
}

// ResetMerges undoes every Merge.
func (o *Analysis) ResetMerges() { clear(o.others) }

func (o *Analysis) getMergedAccesses(access ir.Instruction) []ir.Instruction {
	if all := o.others[access]; all != nil {
		return all
	}
	return []ir.Instruction{access}
}

// AreDisjoint reports whether two loads or stores, of which one is a store, never
// overlap. Scoped metadata counts only if useScopes is set: a scope that is
// declared inside a loop says nothing about different iterations.
func (o *Analysis) AreDisjoint(a, b ir.Instruction, useScopes bool) bool {
	for _, x := range o.getMergedAccesses(a) {
		for _, y := range o.getMergedAccesses(b) {
			if !o.areDisjoint(x, y, useScopes) {
				return false
			}
		}
	}
	return true
}

func (o *Analysis) areDisjoint(a, b ir.Instruction, useScopes bool) bool {
	return o.f.NoAlias(a, b, useScopes) || o.inDistinctObjects(a, b)
}

// OnlyTypesDiffer reports whether no more than their types keep two accesses apart.
// A store may then reuse the memory that a load has finished with.
func (o *Analysis) OnlyTypesDiffer(a, b ir.Instruction) bool {
	return o.f.NoAlias(a, b, false) && !o.inDistinctObjects(a, b)
}

func (o *Analysis) inDistinctObjects(a, b ir.Instruction) bool {
	if o.readsConstant(a) || o.readsConstant(b) {
		return true
	}
	for _, x := range o.GetUnderlyingObjects(a) {
		for _, y := range o.GetUnderlyingObjects(b) {
			if !o.areDistinctObjects(x, y) {
				return false
			}
		}
	}
	return true
}

func (o *Analysis) readsConstant(access ir.Instruction) bool {
	_, isLoad := access.(*ir.InstLoad)
	return isLoad && !slices.ContainsFunc(o.GetUnderlyingObjects(access), func(object value.Value) bool {
		global := o.f.Module.Global(object)
		return global == nil || !global.IsConstant()
	})
}

// GetUnderlyingObjects returns the values that the pointer of a load or store may be based on.
func (o *Analysis) GetUnderlyingObjects(access ir.Instruction) []value.Value {
	var pointer value.Value
	switch access := access.(type) {
	case *ir.InstLoad:
		pointer = access.Src
	case *ir.InstStore:
		pointer = access.Dst
	}
	objects, ok := o.objects[pointer]
	if !ok {
		objects = traceObjects(pointer)
		o.objects[pointer] = objects
	}
	return objects
}

// StoresToLoadedObject guesses whether loop stores to an object that it has loaded from, as a recurrence through memory does.
// It serves quick tests, and is no proof of either answer.
func StoresToLoadedObject(loop *cfg.Loop) bool {
	isLoaded := map[value.Value]bool{}
	for inst := range loop.Each[ir.Instruction]() {
		switch inst := inst.(type) {
		case *ir.InstLoad:
			isLoaded[traceObjects(inst.Src)[0]] = true
		case *ir.InstStore:
			if isLoaded[traceObjects(inst.Dst)[0]] {
				return true
			}
		}
	}
	return false
}

func traceObjects(pointer value.Value) []value.Value {
	var objects []value.Value
	queue := []value.Value{pointer}
	follow := func(v value.Value) {
		if !slices.Contains(queue, v) {
			queue = append(queue, v)
		}
	}
	for i := 0; i < len(queue); i++ { //nolint:intrange // the queue grows
		if i == maxVisits {
			return []value.Value{nil}
		}
		switch v := queue[i].(type) {
		case *ir.InstGetElementPtr:
			follow(v.Src)
		case *ir.InstBitCast:
			follow(v.From)
		case *ir.InstSelect:
			follow(v.ValueTrue)
			follow(v.ValueFalse)
		case *ir.InstPhi:
			for _, inc := range v.Incs {
				follow(inc.X)
			}
		default:
			if global, _, ok := llfile.GlobalOffset(v); ok {
				v = global
			}
			objects = append(objects, v)
		}
	}
	return objects
}

// areDistinctObjects follows the LangRef's rules for allocated objects and noalias.
func (o *Analysis) areDistinctObjects(x, y value.Value) bool {
	return x != y && (o.isIdentifiedObject(x) && o.isIdentifiedObject(y) || o.isNotCapturedBy(x, y) || o.isNotCapturedBy(y, x))
}

func (o *Analysis) isIdentifiedObject(v value.Value) bool {
	if o.isRestricted != nil && o.isRestricted(v) {
		return true
	}
	switch v := v.(type) {
	case nil:
		return false
	case *ir.InstAlloca:
		return true
	case *ir.Param:
		return o.hasAttribute(v, "noalias")
	}
	return o.f.Module.Global(v) != nil
}

// isNotCapturedBy reports whether x belongs to this call in a way that y cannot share.
func (o *Analysis) isNotCapturedBy(x, y value.Value) bool {
	if !o.isIdentifiedObject(x) || o.f.Module.Global(x) != nil {
		return false
	}
	_, isParam := y.(*ir.Param)
	return isParam
}

func (o *Analysis) hasAttribute(p *ir.Param, attribute string) bool {
	_, ok := o.f.ParamAttr(p, attribute)
	return ok
}

// GetDereferenceableBytes returns how many bytes from pointer on may be read at any time.
func (o *Analysis) GetDereferenceableBytes(pointer value.Value) int64 {
	// AddressSanitizer may have poisoned a part of a variable, such as the spare capacity of a short string.
	if global := o.f.Module.Global(pointer); o.f.HasAttr("sanitize_address") && (global == nil || !global.IsConstant()) {
		return 0
	}
	if p, ok := pointer.(*ir.Param); ok {
		// Since LLVM 23 the attribute holds only on entry, so the object must not be freed afterwards.
		staysAllocated := o.hasAttribute(p, "nofree") || o.hasAttribute(p, "noalias") && o.hasAttribute(p, "readonly") || o.f.HasAttr("nofree") && o.f.HasAttr("nosync")
		if o.f.Module.Version >= 23 && !staysAllocated {
			return 0
		}
		text, _ := o.f.ParamAttr(p, "dereferenceable")
		size, _ := strconv.ParseInt(text, 10, 64)
		return size
	}
	if global := o.f.Module.Global(pointer); global != nil {
		return global.Size()
	}
	return 0
}
