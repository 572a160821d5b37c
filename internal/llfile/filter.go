package llfile

import (
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// filter lowers one instruction at a time to a shape that llir can parse, and sets the rest aside. It
// knows types and values when it sees them; their arrangement is for llir to check.
type filter struct {
	reader
	lowered
}

// lowered is one instruction, without its result's name.
type lowered struct {
	op       *opcode
	shape    []byte
	types    []types.Type // in the order written; of a call, only the first
	operands []operand    // likewise
	indices  []uint64     // of extractvalue and insertvalue
	space    types.AddrSpace
	opaque   bool // llir has no equivalent

	flags       Flags
	flagsAt     span
	whole       span   // without the attachments
	callAttrs   span   // the function attributes of a call
	assumptions []span // a call's attributes that only assume something of a value
	attachments span
}

type operand struct {
	span
	typ   types.Type
	value value.Value // nil for a local value or a block
}

// passedWords are the keywords that llir is to see.
var passedWords = newWordSet(`to align volatile atomic weak syncscope inalloca swifterror addrspace unwind
	unordered monotonic acquire release acq_rel seq_cst cleanup catch filter
	eq ne ugt uge ult ule sgt sge slt sle false oeq ogt oge olt ole one ord ueq une uno true`)

var atomicOperations = newWordSet("xchg add sub and nand or xor max min umax umin fadd fsub")

// callAttributes are the words that may continue a call on a new line. Any other starts an instruction.
var callAttributes = newWordSet(`alwaysinline argmemonly builtin cold convergent hot inaccessiblememonly memory minsize
	mustprogress nobuiltin nocallback noduplicate nofree noinline nomerge norecurse noreturn nosync nounwind
	optsize readnone readonly returns_twice speculatable strictfp willreturn writeonly allocsize denormal_fpenv noipa nooutline`)

var promiseAttributes = newWordSet("noundef nonnull range nofpclass dereferenceable dereferenceable_or_null")

func newWordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func isTailMarker(word string) bool { return word == "tail" || word == "musttail" || word == "notail" }

// lower reads the instruction whose opcode is the current token.
func (f *filter) lower() {
	f.lowered = lowered{shape: f.shape[:0], types: f.types[:0], operands: f.operands[:0], assumptions: f.assumptions[:0], indices: f.indices[:0]}
	f.whole.start = f.start
	word := f.take(tokWord, "an instruction")
	if isTailMarker(word) {
		f.emit(word)
		word = f.take(tokWord, "'call'")
	}
	if f.op = opcodeNamed[word]; f.op == nil {
		f.op = unknownOpcode
	}
	f.opaque = f.op.sample == nil
	f.emit(word)
	f.readFlags()

	switch {
	case f.op.form == formFunclet:
		failUnsupported(f.prevEnd, "Windows exception handling (%s) is not supported", word)
	case f.op.form == formCall:
		f.lowerCall()
	case word == "phi":
		f.lowerPhi()
	case word == "atomicrmw":
		f.lowerAtomicOperation()
	case word == "fcmp" && (f.is("true") || f.is("false")):
		f.pass()
	}
	f.lowerOperands()
	f.whole.end = f.prevEnd
	f.readAttachments()
}

func (f *filter) emit(text string) { f.shape = append(append(f.shape, text...), ' ') }

// pass hands the current token on to llir.
func (f *filter) pass() {
	f.emit(f.text())
	f.next()
}

func (f *filter) readFlags() {
	f.flagsAt.start = f.prevEnd
	for f.tok == tokWord && f.op.flags != 0 {
		flag := findFlag(f.text())
		if flag&f.op.flags == 0 {
			break
		}
		f.flags |= flag
		f.next()
	}
	f.flagsAt.end = f.prevEnd
}

func (f *filter) readAttachments() {
	f.attachments.start = f.prevEnd
	for f.tok == ',' && f.precedes('!') {
		f.next()
		f.readAttachment()
	}
	f.attachments.end = f.prevEnd
}

func (f *filter) lowerAtomicOperation() {
	if f.is("volatile") {
		f.pass()
	}
	f.opaque = !atomicOperations[f.text()]
	f.emit(f.take(tokWord, "an atomic operation"))
}

// lowerOperands lowers tokens up to the end of the instruction.
func (f *filter) lowerOperands() {
	for depth := 0; depth > 0 || !f.atEnd(); {
		switch {
		case f.tok == tokEOF:
			f.failUnexpected("a closing bracket")
		case f.is("align"):
			f.pass()
		case startsType(&f.lexer):
			f.lowerTypeAndValue()
		case f.tok == tokWord:
			f.lowerKeyword()
		case f.tok == tokNumber && (f.op.name == "extractvalue" || f.op.name == "insertvalue"):
			f.indices = append(f.indices, f.takeUint("an index"))
			f.emit("0")
		case f.tok == ',' && (f.op.name == "cmpxchg" || f.op.name == "atomicrmw") && f.skipAlignment():
		default:
			if f.opens() {
				depth++
			} else if f.closes() {
				depth--
			}
			f.pass()
		}
	}
}

// atEnd reports whether the current token belongs to whatever follows the instruction.
func (f *filter) atEnd() bool {
	switch f.tok {
	case tokEOF, tokLabel, tokHash:
		return true
	case ',':
		return f.precedes('!')
	case tokLocal:
		return f.precedes('=')
	case tokWord:
		word := f.text()
		if word == "align" || findSimpleType(word) != nil || passedWords[word] {
			return false
		}
		return f.firstInRow && f.src[f.prevEnd-1] != ',' || opcodeNamed[word] != nil || isTailMarker(word)
	}
	return false
}

// skipAlignment drops ", align 4", which llir does not know on atomic instructions.
func (f *filter) skipAlignment() bool {
	lookahead := f.lexer
	if lookahead.next(); !lookahead.acceptWord("align") {
		return false
	}
	lookahead.takeUint("an alignment")
	f.lexer = lookahead
	return true
}

func (f *filter) lowerKeyword() {
	switch {
	case f.is("addrspace"):
		lookahead := f.lexer
		f.space = readAddrSpace(&lookahead)
	case !passedWords[f.text()]:
		// llir would drop the word in silence, and it may change the meaning.
		f.opaque = true
	}
	f.pass()
}

// lowerTypeAndValue lowers a type, and the values that it is written for.
func (f *filter) lowerTypeAndValue() {
	typeAt := f.start
	t := f.lowerType()
	if types.IsVoid(t) || !f.startsValue(t) {
		return
	}
	f.lowerValue(t, typeAt)
	if f.op.form <= formCompare || f.op == unknownOpcode && f.untypedValueFollows() {
		f.emit(",")
		f.expect(',')
		f.lowerValue(t, typeAt)
	}
}

func (f *filter) untypedValueFollows() bool {
	lookahead := f.lexer
	if !lookahead.accept(',') {
		return false
	}
	return lookahead.tok == tokNumber || lookahead.tok == tokGlobal || lookahead.tok == tokLocal && f.table.named[lookahead.ident()] == nil
}

func (f *filter) lowerType() types.Type {
	t := f.readType()
	f.types = append(f.types, t)
	if _, foreign := GetScalarType(t).(foreignType); foreign && GetScalarType(t) != BFloat && f.op.form <= formCast {
		f.opaque = true
	}
	f.emitPlaceholder(t)
	return t
}

// emitPlaceholder writes a type of the same kind as t. With the real types left out, a module has a few
// hundred shapes, and llir meets none of the types that it cannot read or that it gets wrong.
func (f *filter) emitPlaceholder(t types.Type) {
	switch t := t.(type) {
	case *types.IntType:
		f.emit("i1")
	case *types.FloatType, foreignType:
		f.emit("float")
	case *types.PointerType:
		f.emit("i1*")
	case *types.VectorType:
		f.emit("<1 x")
		f.emitPlaceholder(t.ElemType)
		f.emit(">")
	case *types.VoidType, *types.LabelType:
		f.emit(t.String())
	default:
		f.emit(anyAggregate)
	}
}

func (f *filter) startsValue(t types.Type) bool {
	if f.tok == tokLocal {
		return !f.precedes('=')
	}
	return f.startsConstant(t) || f.tok == tokWord && !f.firstInRow && !passedWords[f.text()] && f.peek() == '('
}

// lowerValue sets a value aside, and leaves a placeholder in the shape.
func (f *filter) lowerValue(t types.Type, typeAt int) {
	o := operand{start: f.start, typ: t}
	switch {
	case types.IsLabel(t):
		f.take(tokLocal, "a block's name")
		f.emit("%0")
	case f.accept(tokLocal):
		f.emit("undef")
	default:
		o.value = f.readConstant(t, typeAt)
		f.emit("undef")
	}
	o.end = f.prevEnd
	f.operands = append(f.operands, o)
}

func (f *filter) lowerPhi() {
	typeAt := f.start
	t := f.lowerType()
	for {
		f.expect('[')
		f.emit("[")
		f.lowerValue(t, typeAt)
		f.expect(',')
		f.emit(",")
		f.lowerValue(types.Label, 0)
		f.expect(']')
		f.emit("]")
		if f.tok != ',' || !f.precedes('[') {
			return
		}
		f.pass()
	}
}

// lowerCall lowers a call, an invoke or a callbr up to its operand bundles. The attributes stay in the source.
func (f *filter) lowerCall() {
	for !startsType(&f.lexer) {
		if f.is("addrspace") {
			f.space = readAddrSpace(&f.lexer)
		} else {
			f.readValueAttribute()
		}
	}
	written := f.readType()
	f.types = append(f.types, written)
	f.emit("void")
	f.lowerCallee()

	sig, isSignature := written.(*types.FuncType)
	f.emit("(")
	for f.expect('('); !f.accept(')'); {
		if len(f.operands) > 1 {
			f.expect(',')
			f.emit(",")
		}
		if !f.acceptWord("...") { // a musttail call forwards its caller's variable arguments
			f.lowerArgument()
		} else if len(f.operands) > 1 {
			f.shape = f.shape[:len(f.shape)-len(", ")]
		}
	}
	f.emit(")")
	if f.table.keepPointees {
		if !isSignature {
			sig = types.NewFunc(written)
			for _, arg := range f.operands[1:] {
				sig.Params = append(sig.Params, arg.typ)
			}
		}
		f.operands[0].typ = f.table.newPointerType(sig, f.space)
	}

	f.callAttrs.start = f.prevEnd
	for f.atCallAttribute() {
		if !f.accept(tokHash) {
			readAttribute(&f.lexer)
		}
	}
	f.callAttrs.end = f.prevEnd
}

func (f *filter) atCallAttribute() bool {
	switch f.tok {
	case tokHash:
		return !f.atDebugRecord()
	case tokWord:
		return callAttributes[f.text()] || !f.is("to") && !f.atEnd()
	}
	return f.tok == tokString
}

func (l *lexer) atDebugRecord() bool { return l.tok == tokHash && strings.HasPrefix(l.text(), "#dbg_") }

func (f *filter) lowerCallee() {
	t := f.table.newPointerType(types.I8, f.space)
	if !f.is("asm") {
		f.lowerValue(t, 0)
		return
	}
	asm := &ir.InlineAsm{Typ: t}
	start := f.start
	for f.next(); f.tok == tokWord; f.next() {
		asm.SideEffect = asm.SideEffect || f.is("sideeffect") || f.is("unwind")
		asm.AlignStack = asm.AlignStack || f.is("alignstack")
		asm.IntelDialect = asm.IntelDialect || f.is("inteldialect")
	}
	asm.Asm = unquote(f.take(tokString, "assembly text"))
	f.expect(',')
	asm.Constraint = unquote(f.take(tokString, "constraints"))
	f.operands = append(f.operands, operand{span{start, f.prevEnd}, t, asm})
	f.emit("undef")
}

func (f *filter) lowerArgument() {
	typeAt := f.start
	t := f.readType()
	f.emit("i1")
	if types.IsMetadata(t) {
		f.lowerMetadataArgument()
		return
	}
	if types.IsLabel(t) {
		failUnsupported(typeAt, "a label as an argument is not supported")
	}
	for f.tok == tokString || f.tok == tokWord && !f.startsConstant(t) {
		before := f.lexer
		if f.readValueAttribute(); f.tok == ',' || f.tok == ')' { // that was a constant of some future version
			f.lexer = before
			break
		}
	}
	f.lowerValue(t, typeAt)
}

func (f *filter) readValueAttribute() {
	start := f.prevEnd
	if a := readAttribute(&f.lexer); promiseAttributes[a.name] {
		f.assumptions = append(f.assumptions, span{start, f.prevEnd})
	}
}

func (f *filter) lowerMetadataArgument() {
	start := f.start
	for f.tok != ',' && f.tok != ')' && f.tok != tokEOF {
		if f.tok == tokLocal {
			failUnsupported(f.start, "a local value as a metadata argument is not supported")
		}
		f.skip()
	}
	at := span{start, max(start, f.prevEnd)}
	f.operands = append(f.operands, operand{at, types.Metadata, &verbatim{typ: types.Metadata, text: f.m.text(at)}})
	f.emit("undef")
}
