package llfile

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/llir/llvm/ir/types"
)

// foreignType is a type that llir lacks. No pass knows one but bfloat, so none touches the values of the others.
type foreignType struct{ text string }

func (t foreignType) String() string          { return t.text }
func (t foreignType) LLString() string        { return t.text }
func (t foreignType) Equal(u types.Type) bool { return u == types.Type(t) }
func (foreignType) Name() string              { return "" }
func (foreignType) SetName(string)            {}

// findSimpleType returns the type that word names, or nil.
func findSimpleType(word string) types.Type {
	switch word {
	case "i1":
		return types.I1
	case "i8":
		return types.I8
	case "i16":
		return types.I16
	case "i32":
		return types.I32
	case "i64":
		return types.I64
	case "ptr":
		return Ptr
	case "void":
		return types.Void
	case "label":
		return types.Label
	case "float":
		return types.Float
	case "double":
		return types.Double
	case "half":
		return types.Half
	case "x86_fp80":
		return types.X86_FP80
	case "fp128":
		return types.FP128
	case "ppc_fp128":
		return types.PPC_FP128
	case "metadata":
		return types.Metadata
	case "token":
		return types.Token
	case "bfloat", "x86_mmx", "x86_amx", "target":
		return foreignType{word}
	}
	if len(word) > 1 && (word[0] == 'i' || word[0] == 'b') && isDigit(word[1]) {
		switch bits, err := strconv.ParseUint(word[1:], 10, 32); {
		case err != nil || bits == 0 || bits > 1<<23:
		case word[0] == 'b': // the byte types of LLVM 23
			return foreignType{word}
		default:
			return types.NewInt(bits)
		}
	}
	return nil
}

type typeDef struct {
	id   ident
	body span
}

// typeTable holds a module's named types, and is read-only once built.
type typeTable struct {
	m            *Module
	keepPointees bool // or make every pointer opaque
	named        map[ident]types.Type
	aliases      map[ident]span // names for other things than structs, until they are resolved
}

func (m *Module) defineTypes(keepPointees bool) *typeTable {
	tt := &typeTable{m, keepPointees, make(map[ident]types.Type, len(m.typeDefs)), map[ident]span{}}
	for _, def := range m.typeDefs {
		if _, isAlias := tt.aliases[def.id]; isAlias || tt.named[def.id] != nil {
			fail(def.body.start, "type %%%s is defined twice", shortenText(def.id.String()))
		}
		// Structs may refer to each other in any order, so all exist before any has fields.
		if l := m.lex(def.body); l.is("opaque") || l.tok == '{' || l.tok == '<' && l.peek() == '{' {
			tt.named[def.id] = &types.StructType{TypeName: def.id.String(), Opaque: l.is("opaque")}
		} else {
			tt.aliases[def.id] = def.body
		}
	}
	for _, def := range m.typeDefs {
		l := m.lex(def.body)
		named, _ := tt.lookup(def.id, def.body.start, 0).(*types.StructType)
		if named == nil || named.TypeName != def.id.String() || named.Opaque {
			continue
		}
		literal, ok := tt.read(&l).(*types.StructType)
		if !ok || l.tok != tokEOF {
			fail(l.prevEnd, "unexpected text after the fields of %%%s", shortenText(named.TypeName))
		}
		named.Fields, named.Packed = literal.Fields, literal.Packed
	}
	return tt
}

func (tt *typeTable) lookup(id ident, offset, depth int) types.Type {
	if t := tt.named[id]; t != nil {
		return t
	}
	body, ok := tt.aliases[id]
	if !ok {
		fail(offset, "use of undefined type %%%s", shortenText(id.String()))
	}
	l := tt.m.lex(body)
	tt.named[id] = tt.readNested(&l, depth+1)
	return tt.named[id]
}

func startsType(l *lexer) bool {
	switch l.tok {
	case tokWord:
		return findSimpleType(l.text()) != nil
	case tokLocal, '{', '<':
		return true
	case '[':
		return l.peek() == tokNumber
	}
	return false
}

// read reads a type.
func (tt *typeTable) read(l *lexer) types.Type { return tt.readNested(l, 0) }

func (tt *typeTable) readNested(l *lexer, depth int) types.Type {
	t := tt.readBase(l, depth)
	for ; ; depth++ {
		if depth > MaxNesting {
			fail(l.start, "types are nested more than %d deep", MaxNesting)
		}
		switch {
		case l.tok == '(':
			t = tt.readSignature(l, t, depth)
		case l.tok == '*' || l.is("addrspace"):
			space := readAddrSpace(l)
			l.expect('*')
			t = tt.newPointerType(t, space)
		default:
			return t
		}
	}
}

func (tt *typeTable) newPointerType(t types.Type, space types.AddrSpace) *types.PointerType {
	if !tt.keepPointees {
		t = types.I8
	}
	if t == types.I8 && space == 0 {
		return Ptr
	}
	return &types.PointerType{ElemType: t, AddrSpace: space}
}

func readAddrSpace(l *lexer) types.AddrSpace {
	if !l.acceptWord("addrspace") {
		return 0
	}
	l.expect('(')
	space := l.takeUint("the number of an address space")
	l.expect(')')
	return types.AddrSpace(space)
}

func (tt *typeTable) readBase(l *lexer, depth int) types.Type {
	start := l.start
	if depth > MaxNesting {
		fail(start, "types are nested more than %d deep", MaxNesting)
	}
	switch l.tok {
	case tokWord:
		t := findSimpleType(l.text())
		if t == nil {
			break
		}
		isTarget := l.is("target")
		l.next()
		if isTarget {
			return foreignType{"target(" + l.skipParens() + ")"}
		} else if t == Ptr && l.tok == tokWord {
			return tt.newPointerType(types.I8, readAddrSpace(l))
		}
		return t
	case tokLocal:
		t := tt.lookup(l.ident(), start, depth)
		l.next()
		return t
	case '{':
		return tt.readStruct(l, depth)
	case '[':
		l.next()
		n, elem := tt.readSequence(l, depth)
		l.expect(']')
		return types.NewArray(n, elem)
	case '<':
		return tt.readAngled(l, depth)
	}
	l.failUnexpected("a type")
	return nil
}

// readAngled reads a vector or a packed struct.
func (tt *typeTable) readAngled(l *lexer, depth int) types.Type {
	if l.next(); l.tok == '{' {
		t := tt.readStruct(l, depth)
		t.Packed = true
		l.expect('>')
		return t
	}
	scalable := l.acceptWord("vscale") && l.acceptWord("x")
	n, elem := tt.readSequence(l, depth)
	if n == 0 || n >= 1<<32 || isAggregate(elem) || types.IsVector(elem) {
		fail(l.start, "a vector cannot have %d elements of type %s", n, tt.m.describe(elem))
	}
	l.expect('>')
	return &types.VectorType{Scalable: scalable, Len: n, ElemType: elem}
}

func (tt *typeTable) readSequence(l *lexer, depth int) (uint64, types.Type) {
	n := l.takeUint("a number of elements")
	if !l.acceptWord("x") {
		l.failUnexpected("'x'")
	}
	return n, tt.readNested(l, depth+1)
}

func (tt *typeTable) readStruct(l *lexer, depth int) *types.StructType {
	t := &types.StructType{}
	for l.next(); !l.accept('}'); {
		if len(t.Fields) > 0 {
			l.expect(',')
		}
		t.Fields = append(t.Fields, tt.readNested(l, depth+1))
	}
	return t
}

func (tt *typeTable) readSignature(l *lexer, result types.Type, depth int) types.Type {
	t := &types.FuncType{RetType: result}
	for l.next(); !l.accept(')'); {
		if len(t.Params) > 0 {
			l.expect(',')
		}
		if t.Variadic = l.acceptWord("..."); !t.Variadic {
			t.Params = append(t.Params, tt.readNested(l, depth+1))
		}
	}
	return t
}

// getMember returns the type of an aggregate's or a vector's element, or nil if it has no such element.
func (tt *typeTable) getMember(t types.Type, index uint64) types.Type {
	switch t := t.(type) {
	case *types.ArrayType:
		return t.ElemType
	case *types.VectorType:
		return t.ElemType
	case *types.StructType:
		if t.TypeName != "" && tt.keepPointees { // t may be the opaque form
			t = tt.named[parseIdent(t.TypeName)].(*types.StructType)
		}
		if index < uint64(len(t.Fields)) {
			return t.Fields[index]
		}
	}
	return nil
}

func isAggregate(t types.Type) bool { return types.IsStruct(t) || types.IsArray(t) }

// GetScalarType returns a vector's element type, and any other type itself.
func GetScalarType(t types.Type) types.Type {
	if v, ok := t.(*types.VectorType); ok {
		return v.ElemType
	}
	return t
}

// WithScalarType returns elem, as a vector as long as like if that is one.
func WithScalarType(like, elem types.Type) types.Type {
	if v, ok := like.(*types.VectorType); ok {
		return &types.VectorType{Scalable: v.Scalable, Len: v.Len, ElemType: elem}
	}
	return elem
}

func isFloating(t types.Type) bool { return types.IsFloat(t) || t == BFloat }

// SameType is Type.Equal without its allocations.
func SameType(a, b types.Type) bool { return a == b || matchTypes(a, b, false) }

// matchTypes compares types, and what their pointers point to only if asked.
func matchTypes(a, b types.Type, pointees bool) bool {
	if a == b {
		return true
	}
	match := func(a, b types.Type) bool { return matchTypes(a, b, pointees) }
	switch a := a.(type) {
	case *types.PointerType:
		b, ok := b.(*types.PointerType)
		return ok && a.AddrSpace == b.AddrSpace && (!pointees || match(a.ElemType, b.ElemType))
	case *types.VectorType:
		b, ok := b.(*types.VectorType)
		return ok && a.Len == b.Len && a.Scalable == b.Scalable && match(a.ElemType, b.ElemType)
	case *types.ArrayType:
		b, ok := b.(*types.ArrayType)
		return ok && a.Len == b.Len && match(a.ElemType, b.ElemType)
	case *types.StructType:
		b, ok := b.(*types.StructType)
		return ok && a.TypeName == b.TypeName && (a.TypeName != "" || a.Packed == b.Packed && slices.EqualFunc(a.Fields, b.Fields, match))
	case *types.FuncType:
		b, ok := b.(*types.FuncType)
		return ok && a.Variadic == b.Variadic && match(a.RetType, b.RetType) && slices.EqualFunc(a.Params, b.Params, match)
	}
	return a.Equal(b)
}

// TypeString writes t as the module does.
func (m *Module) TypeString(t types.Type) string { return string(m.appendType(nil, t)) }

// describe writes t for a message. Pointees are not known there.
func (*Module) describe(t types.Type) string { return shortenText((&Module{}).TypeString(t)) }

func (m *Module) appendType(out []byte, t types.Type) []byte {
	switch t := t.(type) {
	case *types.IntType:
		return strconv.AppendUint(append(out, 'i'), t.BitSize, 10)
	case *types.PointerType:
		return m.appendPointer(out, t)
	case *types.VectorType:
		if out = append(out, '<'); t.Scalable {
			out = append(out, "vscale x "...)
		}
		out = append(strconv.AppendUint(out, t.Len, 10), " x "...)
		return append(m.appendType(out, t.ElemType), '>')
	case *types.ArrayType:
		out = append(strconv.AppendUint(append(out, '['), t.Len, 10), " x "...)
		return append(m.appendType(out, t.ElemType), ']')
	case *types.StructType:
		return m.appendStruct(out, t)
	case *types.FuncType:
		return m.appendParams(append(m.appendType(out, t.RetType), ' '), t)
	}
	return append(out, t.String()...)
}

func (m *Module) appendPointer(out []byte, t *types.PointerType) []byte {
	if m.typedPointers {
		out = m.appendType(out, t.ElemType)
	} else {
		out = append(out, "ptr"...)
	}
	if t.AddrSpace != 0 {
		out = fmt.Appendf(out, " addrspace(%d)", uint64(t.AddrSpace))
	}
	if m.typedPointers {
		out = append(out, '*')
	}
	return out
}

func (m *Module) appendStruct(out []byte, t *types.StructType) []byte {
	switch {
	case t.TypeName != "":
		return append(append(out, '%'), t.TypeName...)
	case t.Packed:
		return append(m.appendTypes(append(out, "<{ "...), t.Fields), " }>"...)
	}
	return append(m.appendTypes(append(out, "{ "...), t.Fields), " }"...)
}

func (m *Module) appendParams(out []byte, t *types.FuncType) []byte {
	out = m.appendTypes(append(out, '('), t.Params)
	if t.Variadic && len(t.Params) > 0 {
		out = append(out, ", "...)
	}
	if t.Variadic {
		out = append(out, "..."...)
	}
	return append(out, ')')
}

func (m *Module) appendTypes(out []byte, list []types.Type) []byte {
	for i, t := range list {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = m.appendType(out, t)
	}
	return out
}
