package llfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// split finds the top-level entities in one scan, and files each under its name. Line breaks mean
// nothing in IR, so an entity reaches to the token that starts the next one.
func (m *Module) split() {
	l := lexAll(m.src)
	l.summary = &scanSummary{}
	if l.tok != tokEOF && !startsEntity(&l) {
		fail(l.start, "expected LLVM IR, found %q; if this is source code, compile it with clang -S -emit-llvm or rustc --emit=llvm-ir", shortenText(l.text()))
	}
	for l.tok != tokEOF {
		first := l
		body := skipEntity(&l)
		first.src, first.summary = m.src[:l.prevEnd], nil
		m.recordEntity(&first, span{first.start, l.prevEnd}, body)
	}
	m.typedPointers = l.summary.typedPointer && !m.hasWord("ptr")

	slices.SortStableFunc(m.nodes, func(a, b numberedNode) int { return cmp.Compare(a.id, b.id) })
	for i := 1; i < len(m.nodes); i++ {
		if n := m.nodes[i]; n.id == m.nodes[i-1].id {
			fail(int(n.start), "!%d is defined twice", n.id)
		}
	}
	m.checkReferences(l.summary)
}

func startsEntity(l *lexer) bool {
	switch l.tok {
	case tokLocal, tokGlobal, tokMetadata, tokComdat, tokSummary:
		return l.precedes('=')
	case tokWord:
		switch l.text() {
		case "define", "declare", "attributes", "source_filename", "module", "uselistorder", "uselistorder_bb":
			return true
		case "target":
			return l.peek() == tokWord // and not the type target("...")
		}
	}
	return false
}

// skipEntity moves to the next entity, and returns the last group in braces: a definition's body.
func skipEntity(l *lexer) (braces span) {
	attributes := l.is("attributes")
	for l.next(); l.tok != tokEOF && (attributes || !startsEntity(l)); {
		attributes = false
		switch {
		case l.tok == '{':
			braces.start = l.start
			l.skipGroup()
			braces.end = l.prevEnd
		case isStray(l.src[l.start]):
			failStray(l.src, l.start)
		case l.tok == tokInvalid || l.closes():
			fail(l.start, "unexpected %q", l.text())
		default:
			l.summary.record(l.src, l.start)
			l.skip()
		}
	}
	return braces
}

// recordEntity records the entity that l stands at the start of, and ends with.
func (m *Module) recordEntity(l *lexer, whole, braces span) {
	switch l.tok {
	case tokGlobal:
		m.addSymbol(l.ident(), whole)
		l.next()
		l.next()
		if l.tok == tokEOF {
			l.failUnexpected("a global's definition")
		}
	case tokLocal:
		id := l.ident()
		l.next()
		l.next()
		if !l.acceptWord("type") {
			l.failUnexpected("'type'; an instruction belongs inside a function")
		}
		m.typeDefs = append(m.typeDefs, typeDef{id, span{l.start, whole.end}})
	case tokMetadata:
		m.recordMetadata(l, whole)
	case tokSummary:
		m.hasSummary = true
	case tokWord:
		m.recordKeywordEntity(l, whole, braces)
	}
}

func (m *Module) recordMetadata(l *lexer, whole span) {
	name := l.text()
	l.next()
	l.next()
	if last := m.src[whole.end-1]; last != '}' && last != ')' {
		fail(whole.end-1, "%s does not end like a metadata node; is the file cut off?", shortenText(name))
	}
	if id, err := strconv.ParseUint(name[1:], 10, 32); err == nil {
		m.nodes = append(m.nodes, numberedNode{uint32(id), int32(l.start), int32(whole.end)})
	} else {
		m.named[name] = span{l.start, whole.end}
	}
}

func (m *Module) recordKeywordEntity(l *lexer, whole, braces span) {
	keyword := l.take(tokWord, "")
	switch keyword {
	case "define", "declare":
		m.recordFunc(l, whole, braces, keyword == "define")
		return
	case "attributes":
		name := l.take(tokHash, "the number of an attribute group")
		l.expect('=')
		l.expect('{')
		for l.tok != '}' {
			m.groups[name] = append(m.groups[name], readAttribute(l))
		}
		l.next()
	case "source_filename":
		l.expect('=')
		m.SourceFile = unquote(l.take(tokString, "a file name"))
	case "target":
		what := l.take(tokWord, "")
		l.expect('=')
		switch text := unquote(l.take(tokString, "a string")); what {
		case "triple":
			m.Triple, m.tripleAt = text, whole
		case "datalayout":
			m.layout.text, m.layoutAt = text, whole
		default:
			fail(whole.start, "expected 'triple' or 'datalayout', found %q", shortenText(what))
		}
	case "module":
		l.acceptWord("asm")
		l.skipParens() // since LLVM 23: the target's properties, and one string for each line
		for l.take(tokString, "a string"); l.tok == tokString; {
			l.next()
		}
	default:
		m.useLists = append(m.useLists, whole)
		return
	}
	if l.tok != tokEOF {
		l.failUnexpected("a function or a global")
	}
}

func (m *Module) recordFunc(l *lexer, whole, body span, defined bool) {
	for l.tok != tokGlobal {
		if l.tok == tokEOF {
			l.failUnexpected("a function's name")
		}
		l.skip()
	}
	s := m.addSymbol(l.ident(), whole)
	s.function = &Func{Module: m, Name: s.id.name, symbol: s}
	if l.next(); l.tok != '(' {
		l.failUnexpected("'('")
	}
	if !defined {
		return
	}
	if body.start < l.start {
		fail(whole.end-1, "@%s has no body; is the file cut off?", shortenText(s.id.String()))
	}
	if rest := m.lex(span{body.end, whole.end}); rest.tok != tokEOF {
		rest.failUnexpected("a function or a global")
	}
	s.function.braces = body
	m.defined = append(m.defined, s.function)
}

func (m *Module) addSymbol(id ident, whole span) *symbol {
	if m.symbols[id] != nil {
		fail(whole.start, "@%s is defined twice", shortenText(id.String()))
	}
	s := &symbol{id: id, span: whole}
	m.symbols[id] = s
	return s
}

// hasWord reports whether word is a token of the module.
func (m *Module) hasWord(word string) bool {
	for l := lexAll(m.src); l.tok != tokEOF; l.next() {
		if l.is(word) {
			return true
		}
	}
	return false
}

// scanSummary is what the scan notices in passing, inside the groups that it skips.
type scanSummary struct {
	typedPointer bool
	globals      []int32 // the offset of each use
	lastNode     int     // the offset of a use of the highest metadata number
	lastNumber   uint64
}

// record looks at the token that starts at offset i.
func (s *scanSummary) record(src string, i int) {
	switch src[i] {
	case '*':
		s.typedPointer = true
	case '@':
		s.globals = append(s.globals, int32(i))
	case '!':
		n, end := uint64(0), i+1
		for ; end < len(src) && isDigit(src[end]); end++ {
			n = n*10 + uint64(src[end]-'0')
		}
		if end > i+1 && n >= s.lastNumber {
			s.lastNode, s.lastNumber = i, n
		}
	}
}

// checkReferences finds undefined globals in all functions, parsed or not, and a missing end of the
// metadata. That is how a file shows that it was cut off between two entities.
func (m *Module) checkReferences(s *scanSummary) {
	for _, offset := range s.globals {
		l := m.lex(span{int(offset), len(m.src)})
		if id := l.ident(); m.symbols[id] == nil && !strings.HasPrefix(id.name, "llvm.") {
			fail(l.start, "use of undefined value %s", shortenText(l.text()))
		}
	}
	if s.lastNode > 0 {
		l := m.lex(span{s.lastNode, len(m.src)})
		m.checkNode(&l)
	}
}

func (m *Module) checkNode(l *lexer) {
	if m.getNodeText(l.text()) == "" {
		fail(l.start, "use of undefined metadata %s; is the file cut off?", shortenText(l.text()))
	}
}
