package llfile

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
)

// header is what a symbol's definition says before its body or initializer.
type header struct {
	value    constant.Constant // *ir.Func, *ir.Global or *ir.Alias
	content  types.Type        // what its address points to
	space    types.AddrSpace
	linkage  enum.Linkage
	dsoLocal bool

	// Of variables and aliases.
	constant, externallyInitialized bool
	initializer                     int // its offset; 0 if there is none
	image                           atomic.Pointer[[]byte]

	// Of functions.
	convention string
	params     []param
	attrs      []attribute // with groups expanded
	attrsAt    int         // where attributes may be written
	attrSpans  []span      // where they are written
	section    string
	subprogram string // !dbg
	profile    string // !prof
	// The parts of the text that a version repeats: from the calling convention to the return type, and the placement and personality.
	result, placement []string
	hasComdat         bool
	isSpecial         bool // it has prefix or prologue data, a collector or a partition
}

type param struct {
	id    ident // the zero value if the name is left out
	attrs string
	text  string // the type and the attributes
}

func (m *Module) readHeader(s *symbol, tt *typeTable) *header {
	h := &header{}
	r := m.newReader(s.span, tt)
	if r.next(); s.function == nil {
		r.next()
		r.readVariableHeader(h, s)
		return h
	}
	if s.function.IsDefined() {
		r.src = r.src[:s.function.braces.start]
	}
	for !startsType(&r.lexer) {
		if r.tok == tokMetadata { // a declaration's attachments come first
			r.readAttachment()
		} else {
			a := readAttribute(&r.lexer)
			if h.qualify(a); !isLinkageWord(a.name) {
				h.result = append(h.result, a.text)
			}
		}
	}
	start := r.start
	sig := &types.FuncType{RetType: r.readType()}
	h.result = append(h.result, r.src[start:r.prevEnd])
	r.take(tokGlobal, "a function's name")
	r.readParams(h, sig)
	r.readFunctionTrailer(h)
	h.content = sig
	h.value = &ir.Func{GlobalIdent: toGlobalIdent(s.id), Sig: sig, Typ: m.types.newPointerType(sig, h.space), Linkage: h.linkage}
	return h
}

// isLinkageWord reports whether a word before a symbol's type says who may refer to it.
func isLinkageWord(word string) bool {
	_, isLinkage := linkages[word]
	return isLinkage || slices.Contains([]string{"dso_local", "dso_preemptable", "default", "hidden", "protected", "dllexport", "dllimport"}, word)
}

// qualify records a word that comes before a symbol's type.
func (h *header) qualify(a attribute) {
	switch linkage, isLinkage := linkages[a.name]; {
	case isLinkage:
		h.linkage = linkage
	case a.name == "dso_local", a.name == "hidden", a.name == "protected":
		h.dsoLocal = true
	case a.name == "externally_initialized":
		h.externallyInitialized = true
	case strings.HasSuffix(a.name, "cc"), strings.HasSuffix(a.name, "_pcs"):
		h.convention = a.text
	}
}

func (r *reader) readVariableHeader(h *header, s *symbol) {
	for !r.is("global") && !r.is("constant") && !r.is("alias") && !r.is("ifunc") {
		switch {
		case r.is("addrspace"):
			h.space = readAddrSpace(&r.lexer)
		case r.tok == tokWord:
			h.qualify(readAttribute(&r.lexer))
		default:
			r.failUnexpected("'global' or 'constant'")
		}
	}
	what := r.take(tokWord, "")
	h.content, h.constant = r.readType(), what == "constant"
	if what == "alias" || what == "ifunc" {
		// The aliasee stays unread: aliases may form chains of any length.
		if r.expect(','); startsType(&r.lexer) {
			if t, ok := r.readType().(*types.PointerType); ok {
				h.space = t.AddrSpace
			}
		}
		typ := r.m.types.newPointerType(h.content, h.space)
		h.value = &ir.Alias{GlobalIdent: toGlobalIdent(s.id), Typ: typ, Aliasee: constant.NewUndef(typ), Linkage: h.linkage}
		return
	}
	if h.linkage != enum.LinkageExternal && h.linkage != enum.LinkageExternWeak {
		if !r.startsConstant(h.content) {
			r.failUnexpected("an initializer")
		}
		h.initializer = r.start
	}
	h.value = &ir.Global{
		GlobalIdent: toGlobalIdent(s.id), ContentType: h.content, Immutable: h.constant,
		Typ: r.m.types.newPointerType(h.content, h.space), AddrSpace: h.space, Linkage: h.linkage,
	}
}

func (r *reader) readParams(h *header, sig *types.FuncType) {
	for r.expect('('); !r.accept(')'); {
		if len(h.params) > 0 {
			r.expect(',')
		}
		if sig.Variadic = r.acceptWord("..."); sig.Variadic {
			continue
		}
		first := r.start
		sig.Params = append(sig.Params, r.readType())
		start := r.prevEnd
		for r.tok == tokWord || r.tok == tokString {
			readAttribute(&r.lexer)
		}
		p := param{attrs: r.src[start:r.prevEnd], text: r.src[first:r.prevEnd]}
		if r.tok == tokLocal {
			p.id = r.ident()
			r.next()
		}
		h.params = append(h.params, p)
	}
}

// readFunctionTrailer reads what follows the parameters.
func (r *reader) readFunctionTrailer(h *header) {
	_ = r.acceptWord("unnamed_addr") || r.acceptWord("local_unnamed_addr")
	h.space = readAddrSpace(&r.lexer)
	h.attrsAt = r.prevEnd
	for r.tok != tokEOF {
		start, isPlacement := r.prevEnd, r.is("section") || r.is("align") || r.is("prefalign") || r.is("personality")
		h.hasComdat = h.hasComdat || r.is("comdat")
		h.isSpecial = h.isSpecial || r.is("partition") || r.is("gc") || r.is("prefix") || r.is("prologue")
		switch {
		case r.tok == tokMetadata:
			if name, node := r.readAttachment(); name == "!dbg" {
				h.subprogram = node
			} else if name == "!prof" {
				h.profile = node
			}
		case r.acceptWord("section"):
			h.section = unquote(r.take(tokString, "a section's name"))
		case r.acceptWord("partition"), r.acceptWord("gc"), r.acceptWord("align"):
			r.next()
		case r.acceptWord("comdat"), r.acceptWord("prefalign"):
			r.skipParens()
		case r.acceptWord("prefix"), r.acceptWord("prologue"), r.acceptWord("personality"):
			// The constant may name this very function, so reading it would never end.
			for r.readType(); r.tok == tokWord && r.peek() != tokEOF && !r.is("null"); {
				r.next()
			}
			r.skip()
		default:
			h.attrs = r.m.appendAttributes(h.attrs, &r.lexer)
			h.attrSpans = append(h.attrSpans, span{start, r.prevEnd})
		}
		if isPlacement {
			h.placement = append(h.placement, strings.TrimSpace(r.src[start:r.prevEnd]))
		}
	}
}

// header returns the function's header, or an empty one if it is malformed; Body reports that.
func (f *Func) header() *header {
	if h := f.symbol.read.Load(); h != nil {
		return h
	}
	h := &header{}
	_ = f.Module.try(func() { h = f.Module.header(f.symbol) })
	return h
}
