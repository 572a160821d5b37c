package llfile

import (
	"iter"
	"strings"

	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
)

// maxSmallBody is about 150 instructions with debug information, in bytes.
const maxSmallBody = 12 << 10

// IsSmall reports whether f has a body that is cheap to study from each of its callers.
func (f *Func) IsSmall() bool { return f.IsDefined() && len(f.InputBody()) <= maxSmallBody }

// ReturnType returns the type of f's result; void if its header is malformed.
func (f *Func) ReturnType() types.Type {
	if v := f.Value(); v != nil {
		return v.Sig.RetType
	}
	return types.Void
}

// Symbols iterates, in no order, over the names of all functions, variables and aliases.
func (m *Module) Symbols() iter.Seq[string] {
	return func(yield func(string) bool) {
		for id := range m.symbols {
			if !yield(id.name) {
				return
			}
		}
	}
}

// ReferencesAny reports whether the body in the input may name one of these globals.
func (f *Func) ReferencesAny(globals map[string]bool) bool {
	for id := range scanPossibleGlobals(f.InputBody()) {
		if globals[id.name] {
			return true
		}
	}
	return false
}

// scanPossibleGlobals iterates over whatever follows an @ in text. That is many times
// faster than lexing, and errs only by finding names in comments and strings too.
func scanPossibleGlobals(text string) iter.Seq[ident] {
	return func(yield func(ident) bool) {
		for {
			_, rest, found := strings.Cut(text, "@")
			if !found {
				return
			}
			text = rest
			end := findWordEnd(text, 0)
			if strings.HasPrefix(text, `"`) {
				end = strings.IndexByte(text[1:], '"') + 2
			}
			if !yield(parseIdent(text[:end])) {
				return
			}
		}
	}
}

// RemoveOrphans removes the functions that the passes have left without a user,
// if their linkage lets a module drop them; then those that only these used, and
// so on. A function that nothing used in the input stays. It prints and frees every function.
func (m *Module) RemoveOrphans() {
	suspects := m.findOrphanCandidates()
	if len(suspects) == 0 {
		return
	}
	// The linker keeps or drops a comdat whole, so one member that stays keeps all.
	members := map[ident][]*symbol{}
	for s := range suspects {
		members[m.getComdat(s)] = append(members[m.getComdat(s)], s)
	}
	var staying []*symbol
	clearNamedIn := func(text string) {
		for id := range scanGlobals(text, func(id ident) bool { return suspects[m.symbols[id]] }) {
			delete(suspects, m.symbols[id])
			staying = append(staying, m.symbols[id])
		}
	}
	for _, s := range m.symbols {
		if !suspects[s] {
			staying = append(staying, s)
		}
	}
	for _, n := range m.nodes {
		clearNamedIn(m.src[n.start:n.end])
	}
	for ; len(staying) > 0 && len(suspects) > 0; staying = staying[1:] {
		s := staying[0]
		for _, text := range m.listOutputTexts(s) {
			clearNamedIn(text)
		}
		comdat := m.getComdat(s)
		for _, member := range members[comdat] {
			if suspects[member] {
				delete(suspects, member)
				staying = append(staying, member)
			}
		}
		delete(members, comdat)
	}
	for s := range suspects {
		m.Remove(s.function)
	}
}

// findOrphanCandidates returns the discardable functions that have lost a user, and those that they lead to.
func (m *Module) findOrphanCandidates() map[*symbol]bool {
	suspects := map[*symbol]bool{}
	var work []*symbol
	suspectNamedIn := func(text string, except map[ident]bool) {
		for id := range scanPossibleGlobals(text) {
			if s := m.symbols[id]; s != nil && !suspects[s] && !except[id] && s.function != nil && s.function.isDiscardable() {
				suspects[s] = true
				work = append(work, s)
			}
		}
	}
	for _, f := range m.defined {
		if f.PrintAndFree(nil); f.printed != nil {
			kept := map[ident]bool{}
			for id := range scanGlobals(f.printed.text, func(ident) bool { return true }) {
				kept[id] = true
			}
			suspectNamedIn(f.InputBody(), kept)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		suspectNamedIn(m.text(work[0].span), nil)
	}
	return suspects
}

// scanGlobals iterates over the globals that text names and that its filter accepts when they are reached.
func scanGlobals(text string, expected func(ident) bool) iter.Seq[ident] {
	return func(yield func(ident) bool) {
		worthLexing := false
		for id := range scanPossibleGlobals(text) {
			if worthLexing = expected(id); worthLexing {
				break
			}
		}
		if !worthLexing {
			return
		}
		for l := lexAll(text); l.tok != tokEOF; l.next() {
			if l.tok == tokGlobal && expected(l.ident()) && !yield(l.ident()) {
				return
			}
		}
	}
}

// listOutputTexts returns the pieces of text that stand for s in the output. A version
// may call a function that the default version has inlined.
func (m *Module) listOutputTexts(s *symbol) []string {
	f := s.function
	if f == nil || !f.IsDefined() {
		return []string{m.text(s.span)}
	}
	texts := []string{m.src[s.start:f.braces.start], f.getOutputBody()}
	if f.dispatch != nil {
		for _, version := range f.dispatch.Versions {
			texts = append(texts, version.getOutputBody())
		}
	}
	return texts
}

func (f *Func) getOutputBody() string {
	if f.printed != nil {
		return f.printed.text
	}
	return f.InputBody()
}

// getComdat returns the name of the comdat that s is in. A bare "comdat" stands
// for the symbol's own name, which also serves for a symbol that is in none.
func (m *Module) getComdat(s *symbol) ident {
	header := s.span
	if s.function != nil && s.function.IsDefined() {
		header.end = s.function.braces.start
	}
	if text := m.text(header); strings.Contains(text, "$") && strings.Contains(text, "comdat") {
		for l := m.lex(header); l.tok != tokEOF; l.next() {
			if l.tok == tokComdat {
				return l.ident()
			}
		}
	}
	return s.id
}

func (f *Func) isDiscardable() bool {
	switch f.Linkage() {
	case enum.LinkagePrivate, enum.LinkageInternal, enum.LinkageLinkOnce, enum.LinkageLinkOnceODR, enum.LinkageAvailableExternally:
		return f.IsDefined()
	default:
		return false
	}
}
