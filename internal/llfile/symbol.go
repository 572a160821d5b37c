package llfile

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// symbol is a function, a global variable, an alias or an ifunc.
type symbol struct {
	span
	id       ident
	function *Func
	read     atomic.Pointer[header] // on first use
}

var linkages = map[string]enum.Linkage{
	"private": enum.LinkagePrivate, "internal": enum.LinkageInternal, "external": enum.LinkageExternal,
	"available_externally": enum.LinkageAvailableExternally, "appending": enum.LinkageAppending,
	"linkonce": enum.LinkageLinkOnce, "linkonce_odr": enum.LinkageLinkOnceODR, "common": enum.LinkageCommon,
	"weak": enum.LinkageWeak, "weak_odr": enum.LinkageWeakODR, "extern_weak": enum.LinkageExternWeak,
}

func toGlobalIdent(id ident) ir.GlobalIdent {
	if !id.numbered {
		return ir.GlobalIdent{GlobalName: id.name}
	}
	n, _ := strconv.ParseInt(id.name, 10, 64)
	return ir.GlobalIdent{GlobalID: n}
}

func fromGlobalIdent(id ir.GlobalIdent) ident {
	if id.IsUnnamed() {
		return ident{strconv.FormatInt(id.GlobalID, 10), true}
	}
	return ident{name: id.GlobalName}
}

// resolveGlobal returns the value of the global that the current token names.
func (r *reader) resolveGlobal() constant.Constant {
	id := r.ident()
	if s := r.m.symbols[id]; s != nil {
		return r.m.header(s).value
	}
	// Read has made sure that it is an intrinsic, which LLVM 19 and later declare on its first use.
	v, _ := r.m.undeclared.LoadOrStore(id.name, &ir.Func{GlobalName: id.name, Typ: Ptr, Sig: types.NewFunc(types.Void)})
	return v.(*ir.Func)
}

// header returns what the symbol's definition says, before any body or initializer.
func (m *Module) header(s *symbol) *header {
	if s.read.Load() == nil {
		s.read.CompareAndSwap(nil, m.readHeader(s, m.types))
	}
	return s.read.Load()
}

// isInterposable reports whether the linker or the loader may put another definition in this one's place.
func (m *Module) isInterposable(h *header) bool {
	switch h.linkage {
	case enum.LinkageWeak, enum.LinkageLinkOnce, enum.LinkageCommon, enum.LinkageExternWeak:
		return true
	case enum.LinkagePrivate, enum.LinkageInternal:
		return false
	default:
		return !h.dsoLocal && m.hasModuleFlag("SemanticInterposition")
	}
}

// Global is a global variable.
type Global struct {
	m *Module
	*symbol
	*header
}

// Global returns the global variable that v is, or nil.
func (m *Module) Global(v value.Value) *Global {
	s := m.getSymbol(v)
	if _, ok := v.(*ir.Global); !ok || s == nil {
		return nil
	}
	return &Global{m, s, m.header(s)}
}

// IsConstant reports whether the variable always holds the initializer that this module gives it.
func (g *Global) IsConstant() bool {
	return g.constant && g.initializer > 0 && !g.externallyInitialized && !g.m.isInterposable(g.header)
}

// Size returns how many bytes can certainly be read at the variable's address; 0 if that is unknown.
func (g *Global) Size() int64 {
	if g.linkage == enum.LinkageExternWeak {
		return 0
	}
	return max(g.m.SizeOf(g.content), 0)
}

// Bytes returns the image in memory of the initializer, if that is only numbers and null pointers, and at most 1 MiB.
// Padding and undefined parts are zero. The result must not be modified.
func (g *Global) Bytes() ([]byte, bool) {
	const largest = 1 << 20
	if g.initializer == 0 || g.Size() > largest {
		return nil, false
	}
	if g.image.Load() == nil {
		image, ok := make([]byte, g.Size()), false
		r := g.m.newReader(span{g.initializer, g.end}, g.m.types)
		if err := g.m.try(func() { ok = r.readImage(g.content, image) }); err != nil || !ok {
			image = nil
		}
		g.image.Store(&image)
	}
	return *g.image.Load(), *g.image.Load() != nil
}

// readImage reads a constant of type t into out, which has its size and is zero.
func (r *reader) readImage(t types.Type, out []byte) bool {
	if r.acceptWord("zeroinitializer") || r.acceptWord("undef") || r.acceptWord("poison") {
		return true
	}
	if pointer, ok := t.(*types.PointerType); ok && pointer.AddrSpace == 0 && r.acceptWord("null") {
		return true
	}
	if r.acceptWord("c") {
		text := unquote(r.take(tokString, "a string"))
		return copy(out, text) == len(text)
	}
	if isAggregate(t) {
		return r.readAggregateImage(t, out)
	}
	c := r.readConstant(t, 0)
	elems := []constant.Constant{c}
	if vector, ok := c.(*constant.Vector); ok {
		elems = vector.Elems
	}
	width := r.m.getBitWidth(GetScalarType(t))
	if width%8 != 0 || width > 64 {
		return false
	}
	for i, elem := range elems {
		bits, ok := FloatBits(elem)
		if n, isInt := IntValue(elem); isInt {
			bits = uint64(n)
		} else if !ok {
			return false
		}
		number := binary.LittleEndian.AppendUint64(nil, bits)[:width/8]
		if !r.m.IsLittleEndian() {
			slices.Reverse(number)
		}
		copy(out[i*len(number):], number)
	}
	return true
}

func (r *reader) readAggregateImage(t types.Type, out []byte) bool {
	var offsets []int64
	if fields, ok := t.(*types.StructType); ok {
		offsets = r.m.layOut(fields).offsets
	}
	packed := r.accept('<')
	if !r.accept('[') && !r.accept('{') {
		return false
	}
	for i := int64(0); !r.closes(); i++ {
		r.accept(',')
		member := r.readType()
		if expected := r.table.getMember(t, uint64(i)); expected == nil || !SameType(member, expected) {
			return false
		}
		size := r.m.SizeOf(member)
		offset := i * size
		if offsets != nil {
			offset = offsets[i]
		}
		if size < 0 || offset < 0 || offset > int64(len(out))-size || !r.readImage(member, out[offset:offset+size]) {
			return false
		}
	}
	r.next()
	return !packed || r.accept('>')
}

// findAnnotations reads the array in which clang lists __attribute__((annotate("..."))). Each entry is
// a struct whose first two globals are the annotated thing and the text.
func (m *Module) findAnnotations() map[*Func][]string {
	found := map[*Func][]string{}
	list := m.findSymbol("llvm.global.annotations")
	if list == nil {
		return found
	}
	_ = m.try(func() { // a malformed list annotates nothing more
		var entry []*symbol
		for l := m.lex(span{max(m.header(list).initializer, list.start), list.end}); l.tok != tokEOF; l.next() {
			if l.tok == tokGlobal {
				entry = append(entry, m.symbols[l.ident()])
			}
			if l.tok != tokGlobal || len(entry) != 2 {
				if l.tok == '}' && (l.peek() == ',' || l.peek() == ']') && len(entry) > 2 {
					entry = nil
				}
				continue
			}
			if entry[0] == nil || entry[0].function == nil || entry[1] == nil {
				continue
			}
			if g := m.Global(m.header(entry[1]).value); g != nil {
				text, _ := g.Bytes()
				found[entry[0].function] = append(found[entry[0].function], strings.TrimSuffix(string(text), "\x00"))
			}
		}
	})
	return found
}
