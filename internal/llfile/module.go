// Package llfile reads the textual IR of LLVM 14 to 23 into llir's values, and writes it back. It is
// the only package that knows how a version writes things.
//
// Read splits a file into its top-level entities and keeps their bytes, so whatever no pass changes
// comes out as it went in. A function is parsed when a pass asks for its Body. llir's grammar is
// LLVM 14's, so a token filter first lowers each instruction to its shape (filter.go), with names,
// constants, attributes and metadata set aside:
//
//	%p = getelementptr inbounds nuw float, ptr %a, i64 %i, !dbg !7
//	     getelementptr float, i8* undef, i8 undef
//
// llir parses each distinct shape once (template.go), and every instruction is a copy of its shape with
// the real types and operands filled in (body.go). What llir has no field for stays in side data beside
// the instruction (side_data.go), which passes reach through the methods of Func.
//
// Every pointer of address space 0 has the type Ptr. Where the input has typed pointers, its bitcasts
// between them are hidden, and the printer adds those that the output needs (print_typed.go). Debug
// records are hidden too (print_debug.go). An unknown instruction is a call that may do anything.
//
// Different functions may be read and edited concurrently. Of another goroutine's function, only
// Original and the queries that do not involve its Body are safe.
package llfile

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// Options adjusts how a module is read.
type Options struct {
	Version int // the major version of LLVM that wrote the text; 0 to work it out
}

// Module is one file of IR.
type Module struct {
	Name       string // of the file, for messages
	Version    int    // the major version of LLVM, in whose form new text is written
	Triple     string // "" if the module names none; see SetTriple
	SourceFile string // source_filename

	src           string
	typedPointers bool
	hasSummary    bool // ThinLTO's index, which names functions

	defined    []*Func
	symbols    map[ident]*symbol
	typeDefs   []typeDef
	types      *typeTable        // with every pointer opaque
	written    func() *typeTable // with typed pointers
	layout     layout
	groups     map[string][]attribute // by "#7"
	nodes      []numberedNode         // sorted
	named      map[string]span        // metadata, by "!name"
	fields     sync.Map               // cache of Module.getFields
	useLists   []span                 // uselistorder directives
	undeclared sync.Map               // intrinsics that are used without a declaration, by name
	tripleAt   span
	layoutAt   span
	rewritten  []replacement // top-level text that was edited
	addedText  string

	lineStarts   func() []int
	annotations  func() map[*Func][]string
	addressTaken func() map[ident][]ident
}

// Read splits src, which must not be modified afterwards. Its error is an *Error.
func Read(name string, src []byte, opts Options) (*Module, error) {
	if len(src) > MaxSize {
		return nil, TooLarge(name)
	}
	text := strings.TrimPrefix(unsafe.String(unsafe.SliceData(src), len(src)), "\uFEFF")
	if cause := describeBinaryInput(text); cause != "" {
		return nil, &Error{File: name, Message: cause}
	}
	m := &Module{
		Name:    name,
		Version: opts.Version,
		src:     text,
		symbols: map[ident]*symbol{},
		groups:  map[string][]attribute{},
		named:   map[string]span{},
	}
	m.lineStarts = sync.OnceValue(func() []int { return findLineStarts(text) })
	m.written = sync.OnceValue(func() *typeTable { return m.defineTypes(true) })
	m.annotations = sync.OnceValue(m.findAnnotations)
	m.addressTaken = sync.OnceValue(m.findBlockAddresses)
	err := m.try(func() {
		m.split()
		m.readLayout()
		m.types = m.defineTypes(false)
		m.layOutNamedTypes()
		if m.Version == 0 {
			m.Version = m.guessVersion()
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// describeBinaryInput names what a file is, if it cannot be textual IR.
func describeBinaryInput(src string) string {
	switch {
	case strings.HasPrefix(src, "BC\xC0\xDE"), strings.HasPrefix(src, "\xDE\xC0\x17\x0B"):
		return "this is LLVM bitcode; turn it into text with llvm-dis, or compile with -S -emit-llvm"
	case strings.HasPrefix(src, "\xFF\xFE"), strings.HasPrefix(src, "\xFE\xFF"):
		return "the file is UTF-16; LLVM reads only UTF-8, so save it as that"
	case strings.Contains(src, mark):
		return "the file holds NUL bytes, so it is binary or UTF-16, and not textual LLVM IR"
	}
	return ""
}

// Funcs returns the definitions, in input order.
func (m *Module) Funcs() []*Func { return m.defined }

// Func returns the function, defined or declared, with this name; nil if there is none.
func (m *Module) Func(name string) *Func {
	if s := m.findSymbol(name); s != nil {
		return s.function
	}
	return nil
}

func (m *Module) findSymbol(name string) *symbol {
	if s := m.symbols[ident{name: name}]; s != nil {
		return s
	}
	return m.symbols[ident{name, true}]
}

// getSymbol returns the function, variable or alias that v stands for, or nil.
func (m *Module) getSymbol(v value.Value) *symbol {
	var id ir.GlobalIdent
	switch v := v.(type) {
	case *ir.Func:
		id = v.GlobalIdent
	case *ir.Global:
		id = v.GlobalIdent
	case *ir.Alias:
		id = v.GlobalIdent
	default:
		return nil
	}
	return m.symbols[fromGlobalIdent(id)]
}

// FuncOf returns the function that v is, or nil.
func (m *Module) FuncOf(v value.Value) *Func {
	if s := m.getSymbol(v); s != nil {
		return s.function
	}
	return nil
}

// Ptr is the type of every pointer in address space 0.
var Ptr = types.NewPointer(types.I8)
