package llfile

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
)

// reader reads types and constants.
type reader struct {
	lexer
	m     *Module
	table *typeTable
	// verbatims makes equal expressions the same value. It may be nil.
	verbatims map[string]*verbatim
}

func (m *Module) newReader(s span, tt *typeTable) *reader {
	return &reader{lexer: m.lex(s), m: m, table: tt}
}

func (r *reader) readType() types.Type { return r.table.read(&r.lexer) }

// startsConstant reports whether a constant follows, given that a value of type t may.
func (r *reader) startsConstant(t types.Type) bool {
	switch r.tok {
	case tokNumber, tokGlobal:
		return true
	case '[':
		return types.IsArray(t)
	case '{', '<':
		return true
	case tokWord:
		switch word := r.text(); word {
		case "true", "false", "null", "undef", "poison", "zeroinitializer", "none", "c",
			"splat", "blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth":
			return true
		default:
			return isNumberWord(word) || r.startsExpression()
		}
	}
	return false
}

// isNumberWord reports whether a word is an integer or a float in hexadecimal.
func isNumberWord(word string) bool {
	return strings.HasPrefix(word, "u0x") || strings.HasPrefix(word, "s0x") || strings.HasPrefix(word, "f0x")
}

// startsExpression tells "add nsw (" from the instruction "add nsw i32".
func (r *reader) startsExpression() bool {
	if opcodeNamed[r.text()] == nil {
		return false
	}
	lookahead := r.lexer
	for lookahead.next(); lookahead.tok == tokWord && findSimpleType(lookahead.text()) == nil && opcodeNamed[lookahead.text()] == nil; {
		lookahead.next()
	}
	// An attribute of a call's result has parentheses too.
	return lookahead.tok == '(' && opcodeNamed[r.text()].form < formCall
}

func (r *reader) readTypedConstant() constant.Constant {
	typeAt := r.start
	return r.readConstant(r.readType(), typeAt)
}

// readConstant reads a constant of type t, which the input writes at offset typeAt.
func (r *reader) readConstant(t types.Type, typeAt int) constant.Constant {
	start := r.start
	if c := r.parseLiteral(t); c != nil {
		r.next()
		return c
	}
	if vector, ok := t.(*types.VectorType); ok && !types.IsPointer(vector.ElemType) && (r.tok == '<' || r.is("splat")) {
		return r.readVector(vector)
	}
	c := &verbatim{typ: t, typeAt: typeAt}
	r.skipConstant(c)
	c.text = r.src[start:r.prevEnd]
	if r.verbatims == nil {
		return c
	}
	if known := r.verbatims[c.text]; known != nil && SameType(known.typ, t) && (c.base != nil || !r.m.typedPointers) {
		return known
	}
	r.verbatims[c.text] = c
	return c
}

// parseLiteral returns the constant that the current token is, or nil.
func (r *reader) parseLiteral(t types.Type) constant.Constant {
	text := r.text()
	switch r.tok {
	case tokNumber:
		return r.parseNumber(t)
	case tokGlobal:
		r.require(types.IsPointer(t), t)
		return r.resolveGlobal()
	case tokWord:
		switch text {
		case "true", "false":
			r.require(SameType(t, types.I1), t)
			return constant.NewBool(text == "true")
		case "null":
			r.require(types.IsPointer(t), t)
			return newZero(t)
		case "zeroinitializer":
			return newZero(t)
		case "undef":
			return constant.NewUndef(t)
		case "poison":
			return constant.NewPoison(t)
		}
		if isNumberWord(text) {
			return r.parseNumber(t)
		}
	}
	return nil
}

func (r *reader) require(fits bool, t types.Type) {
	if !fits {
		fail(r.start, "type mismatch: %s is not a value of type %s", shortenText(r.text()), r.m.describe(t))
	}
}

// parseNumber returns nil for a number that has to be kept as text.
func (r *reader) parseNumber(t types.Type) constant.Constant {
	text := r.text()
	switch t := t.(type) {
	case *types.IntType:
		if v, err := strconv.ParseInt(text, 10, 64); err == nil {
			return Int(t, v)
		}
		const longest = 1000 // converting digits takes quadratic time
		if len(text) > longest || text[0] == 's' {
			return nil
		}
		digits, base := text, 10
		if text[0] == 'u' {
			digits, base = text[3:], 16
		}
		x, ok := new(big.Int).SetString(digits, base)
		r.require(ok, t)
		if x = WrapSigned(t, x); x.IsInt64() {
			return Int(t, x.Int64())
		}
		return &constant.Int{Typ: t, X: x}
	case *types.FloatType:
		if format, ok := getFloatFormat(t); ok {
			bits, ok := format.parse(text)
			r.require(ok, t)
			return FloatFromBits(t, bits)
		}
	}
	_, isForeign := t.(foreignType)
	r.require(isForeign || isFloating(t), t)
	return nil
}

func (r *reader) readVector(t *types.VectorType) constant.Constant {
	start := r.start
	element := func() constant.Constant {
		c := r.readTypedConstant()
		if !SameType(c.Type(), t.ElemType) {
			fail(start, "type mismatch: %s has an element of type %s", r.m.describe(t), r.m.describe(c.Type()))
		}
		return c
	}
	if r.acceptWord("splat") {
		r.expect('(')
		c := Splat(t, element())
		r.expect(')')
		return c
	}
	c := &constant.Vector{Typ: t}
	for r.next(); len(c.Elems) == 0 || r.accept(','); {
		c.Elems = append(c.Elems, element())
	}
	r.expect('>')
	if t.Scalable || uint64(len(c.Elems)) != t.Len {
		fail(start, "type mismatch: %d elements do not make a %s", len(c.Elems), r.m.describe(t))
	}
	return c
}

// skipConstant moves past a constant that is kept as text, and records in c if it is a global's address.
func (r *reader) skipConstant(c *verbatim) {
	switch {
	case r.tok == tokNumber, r.opens() && r.tok != '(':
		r.skip()
		return
	case r.tok != tokWord:
		r.failUnexpected("a value")
	}
	switch word := r.take(tokWord, ""); {
	case word == "c":
		r.take(tokString, "a string")
	case word == "dso_local_equivalent", word == "no_cfi":
		r.take(tokGlobal, "a function")
	case word == "none", isNumberWord(word):
	default:
		for r.tok == tokWord && opcodeNamed[word] != nil {
			inRange := r.is("inrange")
			if r.next(); inRange {
				r.skipParens()
			}
		}
		if r.tok != '(' {
			fail(r.prevEnd, "expected a value, found %q", shortenText(word))
		}
		if types.IsPointer(c.typ) && (word == "bitcast" || word == "getelementptr") {
			r.readAddress(c, word == "getelementptr")
		} else {
			r.skipGroup()
		}
	}
}

// readAddress reads the operands of a constant bitcast or getelementptr.
func (r *reader) readAddress(c *verbatim, indexed bool) {
	r.expect('(')
	var t types.Type
	if indexed {
		t = types.NewArray(0, r.readType()) // so that the first index is like the others
		r.expect(',')
	}
	base, offset, known := GlobalOffset(r.readTypedConstant())
	if r.acceptWord("to") {
		r.readType()
	}
	for indexed && r.accept(',') {
		r.acceptWord("inrange")
		index, isInt := IntValue(r.readTypedConstant())
		member := r.m.types.getMember(t, uint64(index))
		if known = known && isInt && member != nil && !isScalable(member) && !r.table.keepPointees; !known {
			continue
		}
		if fields, ok := t.(*types.StructType); ok {
			offset += r.m.OffsetOf(fields, int(index))
		} else {
			offset += index * r.m.SizeOf(member)
		}
		t = member
	}
	r.expect(')')
	if known {
		c.base, c.offset = base, offset
	}
}

func isScalable(t types.Type) bool {
	vector, ok := t.(*types.VectorType)
	return ok && vector.Scalable
}
