package llfile

import (
	"strconv"
	"strings"
	"sync"
)

// A textIndex says where a body's text defines each value and tests each
// condition, so that a few instructions can be read without parsing the rest.
type textIndex struct {
	f        *Func
	defs     map[ident]int32 // the offset of the opcode; for parameter i, ^i
	tests    []int32         // the offset of each conditional br, switch and select
	returns  []int32
	writes   []int32                  // stores, and calls of memset and memcpy
	stored   map[ident][]operandToken // see storedValues
	group    sync.Once
	branches int32 // the offset of the first conditional br or switch, or 0

	// Some label comes before any branch to it, as one must if a block is unreachable.
	hasUnannouncedLabel bool
}

func (f *Func) indexText() *textIndex {
	o := &textIndex{f: f, defs: make(map[ident]int32, len(f.InputBody())/96)}
	unnamed := 0
	for i, p := range f.header().params {
		if p.id == (ident{}) {
			p.id = ident{strconv.Itoa(unnamed), true}
		}
		if o.defs[p.id] = ^int32(i); p.id.numbered {
			unnamed++
		}
	}
	announced := map[ident]bool{}
	l := f.Module.lex(f.braces)
	l.next()
	for l.accept(tokLabel); l.tok != tokEOF; {
		switch l.tok {
		case '(':
			l.skipGroup()
			continue
		case tokLabel:
			o.hasUnannouncedLabel = o.hasUnannouncedLabel || !announced[l.ident()]
		case tokLocal:
			if l.precedes('=') {
				id := l.ident()
				l.next()
				l.next()
				o.defs[id] = int32(l.start)
				continue
			}
		case tokGlobal:
			if name := l.text(); strings.HasPrefix(name, "@llvm.memset.") || strings.HasPrefix(name, "@llvm.memcpy.") {
				o.writes = append(o.writes, int32(l.start))
			}
		case tokWord:
			if l.acceptWord("label") {
				if l.tok == tokLocal {
					announced[l.ident()] = true
				}
				continue
			}
			o.recordOpcode(&l)
		}
		l.next()
	}
	return o
}

func (o *textIndex) recordOpcode(l *lexer) {
	at := int32(l.start)
	switch l.text() {
	case "store":
		o.writes = append(o.writes, at)
	case "ret":
		o.returns = append(o.returns, at)
	case "select":
		o.tests = append(o.tests, at)
	case "br", "switch":
		lookahead := *l
		if lookahead.next(); !lookahead.is("label") {
			if o.tests = append(o.tests, at); o.branches == 0 {
				o.branches = at
			}
		}
	}
}

// An operandToken is an operand: a name, or with kind tokWord or tokNumber a constant.
type operandToken struct {
	kind kind
	id   ident // of a constant, its text
}

// read returns the instruction at an offset: its opcode, and the last value in
// each part between commas. That skips types and attributes, which come first.
// A call has its callee and then its arguments; a phi has its values.
func (o *textIndex) read(at int32) (opcode string, operands []operandToken) {
	l := lex(o.f.Module.src, int(at), o.f.braces.end)
	_ = l.acceptWord("tail") || l.acceptWord("musttail") || l.acceptWord("notail")
	if opcode = "call"; l.tok != tokGlobal {
		opcode = l.text()
		l.next()
	}
	switch opcode {
	case "call", "invoke":
		for l.tok != tokEOF && (l.tok != tokGlobal && l.tok != tokLocal && l.tok != tokString || l.peek() != '(') {
			l.skip()
		}
		if l.tok == tokEOF {
			return opcode, nil
		}
		operands = append(operands, operandToken{l.tok, l.ident()})
		l.next()
		l.next()
	case "phi":
		for ; !o.endsOperands(&l); l.skip() {
			if l.tok == '[' {
				entry := l
				entry.next()
				if v := o.readLastValue(&entry); entry.tok == ',' { // and not an array type
					operands = append(operands, v)
				}
			}
		}
		return opcode, operands
	}
	for more := true; more; more = l.accept(',') {
		if v := o.readLastValue(&l); v.kind != tokEOF {
			operands = append(operands, v)
		}
	}
	return opcode, operands
}

// readLastValue moves to the next comma or the end of the operands, and returns the last value on the way.
func (o *textIndex) readLastValue(l *lexer) (last operandToken) {
	for l.tok != ',' && !o.endsOperands(l) {
		switch {
		case l.acceptWord("align"), l.acceptWord("label"), l.acceptWord("to"):
		case l.tok == tokLocal:
			if _, isValue := o.defs[l.ident()]; isValue {
				last = operandToken{tokLocal, l.ident()}
			}
		case l.tok == tokGlobal:
			last = operandToken{tokGlobal, l.ident()}
		case l.tok == tokNumber, l.is("true"), l.is("false"), l.is("null"):
			last = operandToken{l.tok, ident{name: l.text()}}
		case l.is("undef"), l.is("poison"), l.is("zeroinitializer"):
			last = operandToken{kind: tokInvalid}
		case l.tok == '(':
			for id := range scanPossibleGlobals(l.skipParens()) { // a constant expression
				last = operandToken{tokGlobal, id}
			}
			continue
		}
		l.skip()
	}
	return last
}

func (*textIndex) endsOperands(l *lexer) bool {
	switch l.tok {
	case tokEOF, tokLabel, tokMetadata, tokHash, ')', ']', '}':
		return true
	case tokLocal:
		return l.precedes('=')
	case tokWord:
		return opcodeNamed[l.text()] != nil && !l.is("getelementptr") && !l.is("bitcast")
	}
	return false
}

// findAlloca returns the alloca that v points into, if v is derived from one within a few steps.
func (o *textIndex) findAlloca(v operandToken) (ident, bool) {
	const maxSteps = 8
	for range maxSteps {
		at := o.defs[v.id]
		if v.kind != tokLocal || at < 0 {
			break
		}
		rest := o.f.Module.src[at:]
		if strings.HasPrefix(rest, "alloca") {
			return v.id, true
		}
		if !strings.HasPrefix(rest, "getelementptr") && !strings.HasPrefix(rest, "bitcast") {
			break
		}
		_, operands := o.read(at)
		if len(operands) == 0 {
			break
		}
		v = operands[0]
	}
	return ident{}, false
}

// listStoredValues returns what is written to each alloca: the operand of a store, or the source of a memset or memcpy.
func (o *textIndex) listStoredValues(alloca ident) []operandToken {
	o.group.Do(func() {
		o.stored = map[ident][]operandToken{}
		for _, at := range o.writes {
			var dst, src operandToken
			switch opcode, operands := o.read(at); {
			case opcode == "store" && len(operands) >= 2:
				dst, src = operands[1], operands[0]
			case len(operands) >= 3:
				dst, src = operands[1], operands[2]
			}
			if id, ok := o.findAlloca(dst); ok {
				o.stored[id] = append(o.stored[id], src)
			}
		}
	})
	return o.stored[alloca]
}

// hasUnreachableBlock reports whether some label cannot be reached from the entry.
func (o *textIndex) hasUnreachableBlock() bool {
	if !o.hasUnannouncedLabel {
		return false
	}
	edges := o.f.scanEdges()
	work := []int32{0}
	if l := o.f.Module.lex(o.f.braces); l.peek() == tokLabel && len(edges) > 1 {
		work = append(work, 1)
	}
	reached := map[int32]bool{}
	for ; len(work) > 0; work = work[1:] {
		if b := work[0]; !reached[b] {
			reached[b] = true
			work = append(work, edges[b]...)
		}
	}
	return len(reached) < len(edges)
}
