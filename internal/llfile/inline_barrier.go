package llfile

import (
	"slices"
	"strings"
)

// LLVM may inline after llopt, as under LTO. It would then compile a callee's float arithmetic once for each version,
// and a callee with fast-math flags would round differently in each. So the versions share one body of such a callee.

// forbidUnstableInlining returns body with noinline on each call whose callee may round by its caller's target.
func (w *writer) forbidUnstableInlining(body string) string {
	var out strings.Builder
	at, isInCall := 0, false
	for l := lexAll(body); l.tok != tokEOF; {
		switch {
		case l.is("call") || l.is("invoke") || l.is("asm"):
			isInCall = !l.is("asm")
		case isInCall && (l.tok == tokGlobal || l.tok == tokLocal && !w.m.namesType(l.ident())) && l.precedes('('):
			isStable := l.tok == tokGlobal && w.m.hasStableRounding(w.m.symbols[l.ident()], map[*symbol]bool{})
			l.next()
			l.skipGroup()
			if isInCall = false; !isStable {
				out.WriteString(body[at:l.prevEnd] + " noinline")
				at = l.prevEnd
			}
			continue
		}
		l.next()
	}
	return out.String() + body[at:]
}

// HasStableRounding reports whether the function gives the same bits wherever it is inlined.
func (f *Func) HasStableRounding() bool {
	return f.Module.hasStableRounding(f.symbol, map[*symbol]bool{})
}

func (m *Module) namesType(id ident) bool {
	return slices.ContainsFunc(m.typeDefs, func(d typeDef) bool { return d.id == id })
}

// hasStableRounding reports whether s, and every function that it names, gives the same bits wherever it is inlined.
// A nil s is an intrinsic that a pass has added.
func (m *Module) hasStableRounding(s *symbol, visited map[*symbol]bool) bool {
	if s == nil || visited[s] || strings.HasPrefix(s.id.name, "llvm.") {
		return true
	}
	visited[s] = true
	f := s.function
	switch {
	case f == nil: // an alias
		return false
	case slices.ContainsFunc(f.header().attrs, func(a attribute) bool { return a.name == "noinline" || a.name == "noreturn" }): // as in the input, since passes run concurrently
		return true
	case !f.IsDefined():
		return false
	}
	// A loop may have a pragma that allows reassociation, and vectorizing a loop may split a fused multiply-add.
	hasFloats := slices.ContainsFunc([]string{"float", "double", "half"}, f.ContainsText)
	if hasFloats && (f.HasLoop() || slices.ContainsFunc([]string{" fast ", " reassoc ", " nsz ", " arcp ", " contract ", " afn ", "@llvm.fmuladd."}, f.ContainsText)) {
		return false
	}
	for id := range scanPossibleGlobals(f.InputBody()) {
		if named := m.symbols[id]; named != nil && named.function != nil && !m.hasStableRounding(named, visited) {
			return false
		}
	}
	return true
}
