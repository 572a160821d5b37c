package llfile

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// kind is the kind of a token. Punctuation is its own byte.
type kind byte

const (
	tokEOF      kind = iota
	tokWord          // add, i32, ...
	tokNumber        // 7, -1.5e+3, 0x3FF0000000000000
	tokString        // "text"
	tokLabel         // name:
	tokLocal         // %name
	tokGlobal        // @name
	tokMetadata      // !name, !7; a "!" before a brace or a string is punctuation
	tokHash          // #7, #dbg_value
	tokComdat        // $name
	tokSummary       // ^7
	tokInvalid
)

// mark follows "!" or "#" in a reference to something that a pass added; see Func.add. Read rejects this byte.
const mark = "\x00"

// What a byte means to the two inner loops, next and skipGroup.
const (
	inName = 1 << iota
	inGroup
)

var byteClass = func() (class [256]uint8) {
	for _, c := range []byte("-$._0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\\" + mark) {
		class[c] |= inName
	}
	for _, c := range []byte(`([{<>}])";*/@!`) {
		class[c] |= inGroup
	}
	for c := range class {
		if isStray(byte(c)) {
			class[c] |= inGroup
		}
	}
	return class
}()

// isStray reports whether c may stand only in a string or a comment.
func isStray(c byte) bool {
	return c > '~' || c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != mark[0]
}

func failStray(src string, i int) {
	char, _ := utf8.DecodeRuneInString(src[i:])
	fail(i, "unexpected character %#U; outside quotes and comments, IR is plain ASCII", char)
}

// lexer is a cursor over LLVM's tokens. A copy of it is a bookmark.
type lexer struct {
	src        string
	start, end int // of the current token
	prevEnd    int // of the token before
	tok        kind
	firstInRow bool         // a line break precedes the token
	summary    *scanSummary // may be nil
}

// lex returns a lexer at the first token of src[start:end]. Its offsets are those of src.
func lex(src string, start, end int) lexer {
	l := lexer{src: src[:end], end: start}
	l.next()
	return l
}

func lexAll(text string) lexer { return lex(text, 0, len(text)) }

func (l *lexer) text() string { return l.src[l.start:l.end] }

func (l *lexer) is(word string) bool { return l.tok == tokWord && l.text() == word }

func (l *lexer) next() {
	src, i := l.src, l.end
	l.prevEnd, l.firstInRow = i, false
	for ; i < len(src); i++ {
		switch src[i] {
		case ' ', '\t':
		case '\n', '\r':
			l.firstInRow = true
		case ';':
			i = findCommentEnd(src, i) - 1
		case '/':
			if !strings.HasPrefix(src[i:], "/*") {
				l.scan(i)
				return
			}
			i = findCommentEnd(src, i) - 1
		default:
			l.scan(i)
			return
		}
	}
	l.tok, l.start, l.end = tokEOF, len(src), len(src)
}

// scan reads the token that starts at offset i.
func (l *lexer) scan(i int) {
	src, c := l.src, l.src[i]
	l.start, l.end = i, i+1
	switch c {
	case ',', '(', ')', '[', ']', '{', '}', '<', '>', '=', '*', '|':
		l.tok = kind(c)
		return
	case '%':
		l.tok, l.end = tokLocal, findNameEnd(src, i+1)
		return
	case '@':
		l.tok, l.end = tokGlobal, findNameEnd(src, i+1)
		return
	case '#':
		l.tok, l.end = tokHash, findWordEnd(src, i+1)
		return
	case '^':
		l.tok, l.end = tokSummary, findWordEnd(src, i+1)
		return
	case '!':
		if l.tok, l.end = tokMetadata, findWordEnd(src, i+1); l.end == i+1 {
			l.tok = '!'
		}
		return
	case '$':
		l.tok, l.end = tokComdat, findNameEnd(src, i+1)
	case '"':
		l.tok, l.end = tokString, findStringEnd(src, i)
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+':
		l.tok, l.end = tokNumber, findWordEnd(src, i+1)
		if l.end < len(src) && src[l.end] == '+' { // an exponent's sign
			l.end = findWordEnd(src, l.end+1)
		}
		if strings.HasPrefix(src[l.end:], "(0x") && strings.HasSuffix(src[i:l.end], "nan") { // a NaN's payload
			l.end = min(findWordEnd(src, l.end+1)+1, len(src))
		}
	default:
		if byteClass[c]&inName == 0 {
			l.tok = tokInvalid
			return
		}
		l.tok, l.end = tokWord, findWordEnd(src, i+1)
	}
	if l.end < len(src) && src[l.end] == ':' {
		l.tok = tokLabel
		l.end++
	}
}

func findWordEnd(src string, i int) int {
	for i < len(src) && byteClass[src[i]]&inName != 0 {
		i++
	}
	return i
}

func findNameEnd(src string, i int) int {
	if i < len(src) && src[i] == '"' {
		return findStringEnd(src, i)
	}
	return findWordEnd(src, i)
}

// findStringEnd needs no care for escapes: LLVM writes a quote inside a string as \22.
func findStringEnd(src string, quote int) int {
	n := strings.IndexByte(src[quote+1:], '"')
	if n < 0 {
		fail(quote, "this string is never closed; is the file cut off?")
	}
	return quote + n + 2
}

func findCommentEnd(src string, i int) int {
	if src[i] == '/' {
		n := strings.Index(src[i+2:], "*/")
		if n < 0 {
			fail(i, "this comment is never closed; is the file cut off?")
		}
		return i + n + 4
	}
	for i < len(src) && src[i] != '\n' && src[i] != '\r' {
		i++
	}
	return i
}

func (l *lexer) opens() bool { return l.tok == '(' || l.tok == '[' || l.tok == '{' || l.tok == '<' }

func (l *lexer) closes() bool { return l.tok == ')' || l.tok == ']' || l.tok == '}' || l.tok == '>' }

// skipGroup moves from an opening bracket past its partner, without making tokens of what lies between.
// Most of a module's bytes pass through this loop and no other.
func (l *lexer) skipGroup() {
	src, depth := l.src, 0
	for i := l.start; i < len(src); i++ {
		if byteClass[src[i]]&inGroup == 0 {
			continue
		}
		switch src[i] {
		case '(', '[', '{', '<':
			if depth++; depth > MaxNesting {
				fail(i, "brackets are nested more than %d deep", MaxNesting)
			}
		case ')', ']', '}', '>':
			if depth--; depth > 0 {
				continue
			}
			if partner := ")]}>"[strings.IndexByte("([{<", byte(l.tok))]; src[i] != partner {
				fail(i, "expected '%c', found '%c'", partner, src[i])
			}
			l.end = i + 1
			l.next()
			return
		case '"':
			i = findStringEnd(src, i) - 1
		case ';':
			i = findCommentEnd(src, i) - 1
		case '/':
			if strings.HasPrefix(src[i:], "/*") {
				i = findCommentEnd(src, i) - 1
			}
		default:
			if isStray(src[i]) {
				failStray(src, i)
			}
			if l.summary != nil {
				l.summary.record(src, i)
			}
		}
	}
	fail(l.start, "this '%c' is never closed; is the file cut off?", l.tok)
}

// skip moves past one token, or past the whole group that it opens.
func (l *lexer) skip() {
	if l.opens() {
		l.skipGroup()
	} else {
		l.next()
	}
}

// skipParens moves past a group in parentheses, if there is one, and returns its inside.
func (l *lexer) skipParens() string {
	if l.tok != '(' {
		return ""
	}
	start := l.end
	l.skipGroup()
	return l.src[start : l.prevEnd-1]
}

func (l *lexer) accept(k kind) bool {
	if l.tok != k {
		return false
	}
	l.next()
	return true
}

func (l *lexer) acceptWord(word string) bool {
	if !l.is(word) {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(k kind) {
	if !l.accept(k) {
		l.failUnexpected("'" + string(rune(k)) + "'")
	}
}

// take returns the text of the current token, which must be of kind k, and moves on.
func (l *lexer) take(k kind, what string) string {
	if l.tok != k {
		l.failUnexpected(what)
	}
	text := l.text()
	l.next()
	return text
}

func (l *lexer) takeUint(what string) uint64 {
	n, err := strconv.ParseUint(l.text(), 10, 64)
	if l.tok != tokNumber || err != nil {
		l.failUnexpected(what)
	}
	l.next()
	return n
}

func (l *lexer) failUnexpected(expected string) {
	if l.tok == tokEOF {
		fail(l.prevEnd, "expected %s after this", expected)
	}
	fail(l.start, "expected %s, found %q", expected, shortenText(l.text()))
}

// peek returns the kind of the token after the current one.
func (l *lexer) peek() kind {
	lookahead := *l
	lookahead.next()
	return lookahead.tok
}

// precedes reports whether the token after the current one starts with c. It is asked of every local
// name and every comma, and the answer is nearly always in the next two bytes.
func (l *lexer) precedes(c byte) bool {
	for i := l.end; i < len(l.src); i++ {
		switch l.src[i] {
		case ' ', '\t', '\n', '\r':
		case ';', '/':
			lookahead := *l
			lookahead.next()
			return strings.HasPrefix(lookahead.text(), string(c))
		default:
			return l.src[i] == c
		}
	}
	return false
}

// unquote returns the bytes that a string or a name stands for. A bare name stands for itself.
func unquote(text string) string {
	if len(text) < 2 || text[0] != '"' {
		return text
	}
	text = text[1 : len(text)-1]
	if !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) && text[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// quote writes text as an LLVM string, in which it stays text whatever it holds.
func quote(text string) string {
	const hex = "0123456789ABCDEF"
	out := append(make([]byte, 0, len(text)+2), '"')
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = append(out, '\\', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

// quoteName writes a name without its sigil, in quotes only if it needs them.
func quoteName(name string) string {
	if name == "" || isDigit(name[0]) || findWordEnd(name, 0) < len(name) || strings.ContainsAny(name, `\`+mark) {
		return quote(name)
	}
	return name
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// ident identifies a local, a global or a type. %7 and %"7" differ, while %a and %"a" do not.
type ident struct {
	name     string
	numbered bool
}

// parseIdent takes a name's form without its sigil or colon.
func parseIdent(spelling string) ident {
	for i := range len(spelling) {
		if !isDigit(spelling[i]) {
			return ident{name: unquote(spelling)}
		}
	}
	return ident{spelling, spelling != ""}
}

func (id ident) String() string {
	if id.numbered {
		return id.name
	}
	return quoteName(id.name)
}

// ident returns the identity of the current name or label.
func (l *lexer) ident() ident {
	if l.tok == tokLabel {
		return parseIdent(l.src[l.start : l.end-1])
	}
	return parseIdent(l.src[l.start+1 : l.end])
}

// span is a range of offsets into the module's text.
type span struct{ start, end int }

func (m *Module) text(s span) string { return m.src[s.start:s.end] }

func (m *Module) lex(s span) lexer { return lex(m.src, s.start, s.end) }
