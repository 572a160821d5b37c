package llfile

import (
	"strconv"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// Location is a position in the user's source. It is zero without debug information.
type Location struct {
	File         string
	Line, Column int
}

// libraryPaths occur in the paths of system headers and of Rust's standard library.
var libraryPaths = []string{
	"/usr/include/", "/usr/local/include/", "/usr/lib/", "/include/c++/", "/lib/clang/", "/rustc/", "/rustlib/",
}

// Location returns the user's own line for inst. Where library code was inlined, that is the line which
// called into the library.
func (f *Func) Location(inst value.User) Location {
	return f.Module.locate(f.getAttachment(inst, "!dbg"))
}

// LoopLocation returns where the loop that latch closes begins, or else the latch's own location.
func (f *Func) LoopLocation(latch ir.Terminator) Location {
	return f.Module.locate(f.findLoopStart(latch))
}

// InnermostLoopLocation is LoopLocation, also within library code.
func (f *Func) InnermostLoopLocation(latch ir.Terminator) Location {
	return f.Module.readLocation(f.findLoopStart(latch))
}

func (f *Func) findLoopStart(latch ir.Terminator) (ref string) {
	for _, ref := range f.listLoopEntries(latch) {
		if strings.Contains(f.Module.getNodeText(ref), "!DILocation(") {
			return ref
		}
	}
	return f.getAttachment(latch, "!dbg")
}

func (m *Module) readLocation(ref string) Location {
	at := Location{File: unquote(m.getKeyedField(m.findScopeFile(m.getKeyedField(ref, "scope:")), "filename:"))}
	at.Line, _ = strconv.Atoi(m.getKeyedField(ref, "line:"))
	at.Column, _ = strconv.Atoi(m.getKeyedField(ref, "column:"))
	return at
}

// DefinitionLocation returns where the function is defined.
func (f *Func) DefinitionLocation() Location {
	m, subprogram := f.Module, f.header().subprogram
	line, _ := strconv.Atoi(m.getKeyedField(subprogram, "line:"))
	return Location{File: unquote(m.getKeyedField(m.getKeyedField(subprogram, "file:"), "filename:")), Line: line}
}

// locate walks outwards through the inlined frames of a DILocation until it leaves the libraries. If it
// never does, the innermost frame with a line says most.
func (m *Module) locate(ref string) (innermost Location) {
	for depth := 0; ref != "" && depth < MaxNesting; depth++ {
		at := m.readLocation(ref)
		if at.Line > 0 && !IsLibraryPath(m.getFilePath(m.findScopeFile(m.getKeyedField(ref, "scope:")))) {
			return at
		}
		if innermost.Line == 0 {
			innermost = at
		}
		ref = m.getKeyedField(ref, "inlinedAt:")
	}
	return innermost
}

func (m *Module) findScopeFile(scope string) string {
	for depth := 0; scope != "" && depth < MaxNesting; depth++ {
		if file := m.getKeyedField(scope, "file:"); file != "" {
			return file
		}
		scope = m.getKeyedField(scope, "scope:")
	}
	return ""
}

// getKeyedField returns a field of a specialized node by its key, which ends in a colon; "" if there is none.
func (m *Module) getKeyedField(ref, key string) string {
	for _, field := range m.getFields(ref) {
		if value, ok := strings.CutPrefix(field, key); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
