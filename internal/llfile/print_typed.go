package llfile

import (
	"fmt"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// Passes see opaque pointers in every version. For a module with typed pointers, the printer works out
// a type for each value, from the input's text where there is some, and puts a bitcast before each use
// that needs another:
//
//	%v = load <4 x float>, ptr %p   =>   %cast = bitcast float* %p to <4 x float>*
//	                                     %v = load <4 x float>, <4 x float>* %cast
//
// With opaque pointers, each function in this file returns the plain type at once.

type typedState struct {
	table     *typeTable
	types     map[value.Value]types.Type
	edgeCasts map[edge]string
	atEnd     map[value.Value][]edge // by predecessor
}

// edge is one input of a phi. A predecessor that is listed twice must bring the same value.
type edge struct {
	phi      *ir.InstPhi
	pred, in value.Value
}

func (p *printer) beginTyped() {
	p.typed = &typedState{p.m.written(), map[value.Value]types.Type{}, map[edge]string{}, map[value.Value][]edge{}}
	p.source.table = p.typed.table
	for i, t := range p.getContentType(p.symbol).(*types.FuncType).Params {
		p.typed.types[p.body.ir.Params[i]] = t
	}
	for _, b := range p.body.ir.Blocks {
		for _, inst := range b.Insts {
			phi, ok := inst.(*ir.InstPhi)
			if !ok {
				break
			}
			for _, inc := range phi.Incs {
				if e := (edge{phi, inc.Pred, nil}); p.needsCast(inc.X, p.getOutputType(phi)) && p.typed.edgeCasts[e] == "" {
					p.typed.edgeCasts[e] = "%" + p.makeUniqueName("cast")
					p.typed.atEnd[inc.Pred] = append(p.typed.atEnd[inc.Pred], edge{phi, inc.Pred, inc.X})
				}
			}
		}
	}
}

// getContentType returns the type that a symbol's address points to.
func (p *printer) getContentType(s *symbol) types.Type {
	if p.typed == nil {
		return p.m.header(s).content
	}
	return p.m.readHeader(s, p.typed.table).content
}

func (p *printer) getReturnType() types.Type {
	if p.typed == nil {
		return p.body.ir.Sig.RetType
	}
	return p.getContentType(p.symbol).(*types.FuncType).RetType
}

// showsPointer reports whether the form of t depends on pointees. That of a named struct does not.
func showsPointer(t types.Type) bool {
	switch t := t.(type) {
	case *types.PointerType:
		return true
	case *types.VectorType:
		return showsPointer(t.ElemType)
	case *types.ArrayType:
		return showsPointer(t.ElemType)
	case *types.StructType:
		return t.TypeName == "" && slices.ContainsFunc(t.Fields, showsPointer)
	}
	return false
}

// adapts reports whether v is written the same at any type.
func adapts(v value.Value) bool {
	switch v.(type) {
	case *constant.Null, *constant.Undef, *constant.Poison, *constant.ZeroInitializer, *ir.InlineAsm:
		return true
	}
	return false
}

// getOutputType returns the type that v has in the output.
func (p *printer) getOutputType(v value.Value) types.Type {
	if p.typed == nil || !showsPointer(v.Type()) {
		return v.Type()
	}
	t, known := p.typed.types[v]
	if !known {
		p.typed.types[v] = nil // in progress: phis form cycles
		if t = p.inferType(v); t == nil {
			t = v.Type()
		}
		p.typed.types[v] = t
	}
	if t == nil {
		return v.Type()
	}
	return t
}

// inferType returns nil where the plain type, with i8* for each pointer, is the right one.
func (p *printer) inferType(v value.Value) types.Type {
	table := p.typed.table
	if s := p.m.getSymbol(v); s != nil {
		return p.getAddressType(p.getContentType(s), v)
	}
	switch v := v.(type) {
	case *verbatim:
		if v.typeAt == 0 {
			return nil
		}
		return p.m.newReader(span{v.typeAt, len(p.m.src)}, table).readType()
	case *ir.InstAlloca:
		return p.getAddressType(p.getElementType(v, v.ElemType), v)
	case *ir.InstGetElementPtr:
		t := p.getElementType(v, v.ElemType)
		for i := 1; i < len(v.Indices); i++ {
			t = table.getIndexedType(t, v.Indices[i])
		}
		return p.getAddressType(t, v)
	case *ir.InstExtractValue:
		return table.getNestedMember(p.getOutputType(v.X), v.Indices)
	case *ir.InstExtractElement:
		return GetScalarType(p.getOutputType(v.X))
	case *ir.InstPhi:
		// There is no room for a cast between an invoke and the edge that it ends in.
		for _, inc := range v.Incs {
			if pred, ok := inc.Pred.(*ir.Block); ok && any(pred.Term) == any(inc.X) {
				return p.getOutputType(inc.X)
			}
		}
	}
	u, ok := v.(value.User)
	if !ok || getOpcode(u) == nil {
		return nil
	}
	if n := p.getSideData(u); n.end > 0 {
		if t := p.reread(&n).inferResultType(); t != nil && SameType(t, v.Type()) {
			return t
		}
	}
	return p.inheritType(u)
}

// inheritType gives a new instruction that passes a value on the type of that value. Aggregates cannot
// be cast, and for pointers it saves casts.
func (p *printer) inheritType(u value.User) types.Type {
	switch u := u.(type) {
	case *ir.InstCall:
		if callee := p.m.FuncOf(u.Callee); callee != nil {
			return p.getContentType(callee.symbol).(*types.FuncType).RetType
		}
	case *ir.InstPhi, *ir.InstSelect, *ir.InstFreeze, *ir.InstInsertValue:
		for _, slot := range Operands(u) {
			if t, seen := p.typed.types[*slot]; (t != nil || !seen) && !adapts(*slot) && SameType((*slot).Type(), u.(value.Value).Type()) {
				return p.getOutputType(*slot)
			}
		}
	}
	return nil
}

// getElementType returns plain, the first type that u writes, with the pointees that the input gave it.
func (p *printer) getElementType(u value.User, plain types.Type) types.Type {
	if p.typed == nil || !showsPointer(plain) {
		return plain
	}
	if n := p.getSideData(u); n.end > 0 {
		if t := p.reread(&n).types[0]; SameType(t, plain) {
			return t
		}
	}
	return plain
}

func (p *printer) getStoredType(store *ir.InstStore) types.Type {
	if isAggregate(store.Src.Type()) && !adapts(store.Src) {
		return p.getOutputType(store.Src)
	}
	return p.getElementType(store, p.getOutputType(store.Src))
}

// getAddressType returns the type that address needs in order to point to t.
func (p *printer) getAddressType(t types.Type, address value.Value) types.Type {
	if p.typed == nil {
		return address.Type()
	}
	space := GetScalarType(address.Type()).(*types.PointerType).AddrSpace
	return WithScalarType(address.Type(), p.typed.table.newPointerType(t, space))
}

func (p *printer) getCommonType(x, y value.Value) types.Type {
	if adapts(x) {
		return p.getOutputType(y)
	}
	return p.getOutputType(x)
}

// getOperandType returns the type that operand i, which is v, must have in an instruction of formList.
func (p *printer) getOperandType(u value.User, i int, v value.Value) types.Type {
	if p.typed == nil || !showsPointer(v.Type()) {
		return v.Type()
	}
	switch u := u.(type) {
	case *ir.InstSelect, *ir.InstFreeze:
		return p.getOutputType(u.(value.Value))
	case *ir.InstInsertElement, *ir.InstShuffleVector:
		return WithScalarType(v.Type(), GetScalarType(p.getOutputType(u.(value.Value))))
	case *ir.InstInsertValue:
		if i == 0 {
			return p.getOutputType(u)
		}
		return p.typed.table.getNestedMember(p.getOutputType(u), u.Indices)
	}
	return p.getOutputType(v)
}

func (p *printer) needsCast(v value.Value, t types.Type) bool {
	return p.typed != nil && showsPointer(t) && !adapts(v) && !matchTypes(p.getOutputType(v), t, true)
}

// cast writes a bitcast before the current instruction, and returns its name.
func (p *printer) cast(v value.Value, t types.Type) string {
	name := "%" + p.makeUniqueName("cast")
	p.writeCast(name, v, t)
	return name
}

func (p *printer) writeCast(name string, v value.Value, t types.Type) {
	from, to := p.m.TypeString(p.getOutputType(v)), p.m.TypeString(t)
	if isAggregate(t) {
		panic(fmt.Sprintf("llfile: cannot cast %s to %s", from, to))
	}
	p.out = fmt.Appendf(p.out, "  %s = bitcast %s %s to %s\n", name, from, p.appendValue(nil, v), to)
}

func (p *printer) getEdgeCastName(phi *ir.InstPhi, inc *ir.Incoming) string {
	return p.typed.edgeCasts[edge{phi, inc.Pred, nil}]
}

// castForPhis writes the casts that the phis of b's successors need.
func (p *printer) castForPhis(b *ir.Block) {
	if p.typed == nil {
		return
	}
	for _, e := range p.typed.atEnd[b] {
		if any(b.Term) == any(e.in) {
			panic("llfile: a phi needs the results of two invokes at different types")
		}
		p.writeCast(p.typed.edgeCasts[edge{e.phi, e.pred, nil}], e.in, p.getOutputType(e.phi))
	}
}
