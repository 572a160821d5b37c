package llfile

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// body is one parse of a function.
type body struct {
	ir  *ir.Func
	err error

	sources   []source             // in input order
	index     map[value.User]int32 // into sources
	locals    locals
	addressed map[value.Value]bool // cache of AddressTaken
	unknown   int                  // the offset of the first instruction that is opaque for an unknown word; 0 if none
}

// source ties an instruction to the input.
type source struct {
	sideData
	inst  value.User
	block *ir.Block
	debug int32 // where the debug records before it start; 0 if there are none
}

// locals finds a function's values and blocks by their names in the input.
type locals struct {
	named    map[string]value.Value
	numbered []value.Value
	sparse   map[int]value.Value // numbers far beyond the count of values, which LLVM 19 allows
}

func (ls *locals) get(id ident) value.Value {
	if !id.numbered {
		return ls.named[id.name]
	}
	n, _ := strconv.Atoi(id.name)
	if n < len(ls.numbered) {
		return ls.numbered[n]
	}
	return ls.sparse[n]
}

func (ls *locals) setNumbered(n int, v value.Value) {
	if n < len(ls.numbered) {
		ls.numbered[n] = v
	} else {
		ls.sparse[n] = v
	}
}

// opaqueCallee is what an instruction that llir cannot hold seems to call.
var opaqueCallee = &ir.Func{GlobalName: "opaque instruction", Typ: Ptr, Sig: &types.FuncType{RetType: types.Void, Variadic: true}}

// local is a parameter, a block or an instruction with a result.
type local interface {
	value.Named
	ID() int64
	SetID(id int64)
	IsUnnamed() bool
}

// builder assembles a body from lowered instructions. Builders are reused, for their buffers.
type builder struct {
	filter
	*body
	shapes     map[string]templateEntry // in front of the shared cache
	slots      []*value.Value
	insts      []ir.Instruction // of the current block
	uses       []use            // of locals that were not yet defined
	block      *ir.Block        // nil after a terminator
	nextNumber int
}

type templateEntry struct {
	inst   value.User
	op     *opcode
	fields *fields
}

type use struct {
	operand
	slot *value.Value
}

var builders = sync.Pool{New: func() any { return &builder{shapes: map[string]templateEntry{}} }}

func (f *Func) parse() *body {
	m, result := f.Module, &body{}
	b := builders.Get().(*builder)
	defer builders.Put(b)
	result.err = m.try(func() {
		if !f.IsDefined() {
			failUnsupported(f.symbol.start, "@%s has no body", shortenText(f.Name))
		}
		inside := span{f.braces.start + 1, f.braces.end - 1}
		b.reader = reader{lexer: m.lex(inside), m: m, table: m.types, verbatims: map[string]*verbatim{}}
		b.body, b.block, b.nextNumber, b.uses, b.insts = result, nil, 0, b.uses[:0], b.insts[:0]
		b.begin(f, m.text(inside))
		b.readStatements()
		b.resolveUses()
		if m.typedPointers {
			b.hidePointerCasts()
		}
	})
	if result.err != nil {
		return &body{err: result.err}
	}
	return result
}

func (b *builder) begin(f *Func, text string) {
	h := b.m.header(f.symbol)
	declared := h.value.(*ir.Func)
	b.ir = &ir.Func{GlobalIdent: declared.GlobalIdent, Sig: declared.Sig, Typ: declared.Typ, Linkage: declared.Linkage}

	// Good guesses for text as LLVM writes it; other text only costs some growing.
	lines := strings.Count(text, "\n")
	statements := max(lines-strings.Count(text, "#dbg_")-2*strings.Count(text, "\n\n"), 0)
	statements = min(statements, len(text)/8)
	b.sources = make([]source, 0, statements)
	b.locals = locals{map[string]value.Value{}, make([]value.Value, len(h.params)+statements+1), map[int]value.Value{}}

	for i, p := range h.params {
		b.ir.Params = append(b.ir.Params, &ir.Param{Typ: declared.Sig.Params[i]})
		b.define(p.id, b.ir.Params[i], f.symbol.start)
	}
}

// define gives v its name, or else the next number.
func (b *builder) define(id ident, v local, offset int) {
	if !id.numbered && id.name != "" {
		if b.locals.named[id.name] != nil {
			fail(offset, "%%%s is defined twice", shortenText(id.String()))
		}
		v.SetName(id.name)
		b.locals.named[id.name] = v
		return
	}
	if id.numbered {
		n, err := strconv.Atoi(id.name)
		if err != nil || n > math.MaxUint32 || n < b.nextNumber {
			fail(offset, "%%%s is defined twice or out of order; the next number is %%%d", shortenText(id.name), b.nextNumber)
		}
		b.nextNumber = n
	}
	v.SetID(int64(b.nextNumber))
	b.locals.setNumbered(b.nextNumber, v)
	b.nextNumber++
}

func (b *builder) readStatements() {
	debug := 0
	for b.tok != tokEOF {
		start := b.start
		switch {
		case b.tok == tokLabel:
			b.requireTerminator()
			b.beginBlock(b.ident())
			b.next()
		case b.skipDebugRecord():
			if debug == 0 {
				debug = start
			}
		case b.is("uselistorder"): // only a hint, and void once the function changes
			b.tok = tokEOF
		default:
			b.readStatement(debug)
			debug = 0
		}
	}
	if b.requireTerminator(); len(b.ir.Blocks) == 0 {
		fail(b.start, "a function's body needs at least one block")
	}
	b.index = make(map[value.User]int32, len(b.sources))
	for i := range b.sources {
		b.index[b.sources[i].inst] = int32(i)
	}
}

func (b *builder) beginBlock(id ident) {
	b.block = &ir.Block{Parent: b.ir}
	b.define(id, b.block, b.start)
	b.ir.Blocks = append(b.ir.Blocks, b.block)
}

func (b *builder) requireTerminator() {
	if b.block == nil {
		return
	}
	fail(b.prevEnd, "the block ends here without a terminator, such as br or ret")
}

// skipDebugRecord moves past a #dbg_ record or a call of llvm.dbg.*, if there is one.
func (f *filter) skipDebugRecord() bool {
	if f.atDebugRecord() {
		f.next()
		f.skipParens()
		return true
	}
	if !f.is("call") && !f.is("tail") {
		return false
	}
	lookahead := f.lexer
	lookahead.acceptWord("tail")
	if !lookahead.acceptWord("call") || !lookahead.acceptWord("void") || !strings.HasPrefix(lookahead.text(), "@llvm.dbg.") {
		return false
	}
	f.lexer = lookahead
	f.next()
	f.skipParens()
	if !f.atDebugRecord() {
		f.accept(tokHash)
	}
	f.readAttachments()
	return true
}

// readStatement reads an instruction, with its result's name, into the current block.
func (b *builder) readStatement(debug int) {
	if b.block == nil {
		b.beginBlock(ident{})
	}
	start, named := b.start, b.tok == tokLocal
	var id ident
	if named {
		id = b.ident()
		b.next()
		b.expect('=')
	}
	b.lower()
	inst, t := b.instantiate(named)
	if v, ok := inst.(local); ok && (t == nil || !types.IsVoid(t)) {
		b.define(id, v, start)
	} else if named {
		fail(start, "%%%s names an instruction that has no result", shortenText(id.String()))
	}
	b.sources = append(b.sources, source{b.getSideData(), inst, b.block, int32(debug)})

	if inst, ok := inst.(ir.Instruction); ok {
		b.insts = append(b.insts, inst)
		return
	}
	if _, isReturn := inst.(*ir.TermRet); isReturn {
		b.check(SameType(b.getWrittenType(0), b.ir.Sig.RetType), "needs the function's result type")
	}
	b.block.Insts, b.block.Term = slices.Clone(b.insts), inst.(ir.Terminator)
	b.block, b.insts = nil, b.insts[:0]
}

// instantiate makes the lowered instruction, and returns it with its type.
func (b *builder) instantiate(named bool) (value.User, types.Type) {
	if b.opaque {
		return b.newOpaqueCall(named)
	}
	entry, ok := b.shapes[string(b.shape)]
	if !ok {
		shape := string(b.shape)
		if entry.inst = parseTemplate(shape); entry.inst == nil {
			b.inferResultType() // its complaint is the more exact one
			b.failMalformed()
		}
		entry.op, entry.fields = getOpcode(entry.inst), getFields(entry.inst)
		b.shapes[shape] = entry
	}
	inst, t := entry.op.duplicate(entry.inst), b.inferResultType()
	if len(b.types) > 0 {
		setTypes(inst, entry.fields, t, b.types[0])
	}
	switch inst := inst.(type) {
	case *ir.InstExtractValue:
		copy(inst.Indices, b.indices)
	case *ir.InstInsertValue:
		copy(inst.Indices, b.indices)
	}
	b.slots = appendSlots(b.slots[:0], inst)
	b.fill(b.slots)
	return inst, t
}

func (b *builder) newOpaqueCall(named bool) (value.User, types.Type) {
	if b.unknown == 0 && b.op.name != "atomicrmw" && b.op.name != "ptrtoaddr" && !slices.ContainsFunc(b.types, isForeign) {
		b.unknown = b.whole.start
	}
	if b.op.name == "phi" || isTerminator(b.op.sample) || slices.ContainsFunc(b.types, types.IsLabel) {
		b.failMalformed()
	}
	call := &ir.InstCall{Callee: opaqueCallee, Args: make([]value.Value, len(b.operands)), Typ: b.inferResultType()}
	if call.Typ == nil && !named {
		call.Typ = types.Void
	}
	b.slots = appendEach(b.slots[:0], call.Args)
	b.fill(b.slots)
	return call, call.Typ
}

func isForeign(t types.Type) bool {
	_, ok := GetScalarType(t).(foreignType)
	return ok
}

// fill puts the operands in the place of a shape's placeholders.
func (b *builder) fill(slots []*value.Value) {
	if len(slots) != len(b.operands) {
		b.failMalformed()
	}
	for i, o := range b.operands {
		if o.value != nil {
			*slots[i] = o.value
		} else if u := (use{o, slots[i]}); !b.resolve(u) {
			b.uses = append(b.uses, u)
		}
	}
}

func (b *builder) resolve(u use) bool {
	v := b.locals.get(parseIdent(b.src[u.start+1 : u.end]))
	if v == nil {
		return false
	}
	if call, ok := v.(*ir.InstCall); ok && call.Typ == nil {
		call.Typ = u.typ // an unknown instruction has the type that its users expect
	}
	if !SameType(v.Type(), u.typ) {
		fail(u.start, "type mismatch: %s has type %s, but is used as %s", shortenText(b.m.text(u.span)), b.m.describe(v.Type()), b.m.describe(u.typ))
	}
	*u.slot = v
	return true
}

func (b *builder) resolveUses() {
	for _, u := range b.uses {
		if !b.resolve(u) {
			fail(u.start, "use of undefined value %s", shortenText(b.m.text(u.span)))
		}
	}
	clear(b.uses)
	for i := 0; b.unknown > 0 && i < len(b.sources); i++ {
		if call, ok := b.sources[i].inst.(*ir.InstCall); ok && call.Typ == nil {
			call.Typ = types.Token // nothing uses it, so any type with a value will do
		}
	}
}

// hidePointerCasts removes the bitcasts between typed pointers, so that passes see the same code as
// with opaque ones.
func (b *builder) hidePointerCasts() {
	for _, block := range b.ir.Blocks {
		block.Insts = slices.DeleteFunc(block.Insts, func(inst ir.Instruction) bool { return asPointerCast(inst) != nil })
	}
	for _, s := range b.sources {
		b.slots = appendSlots(b.slots[:0], s.inst)
		for _, slot := range b.slots {
			*slot = b.uncast(*slot)
		}
	}
}

func asPointerCast(v any) *ir.InstBitCast {
	if cast, ok := v.(*ir.InstBitCast); ok && types.IsPointer(GetScalarType(cast.To)) && SameType(cast.From.Type(), cast.To) {
		return cast
	}
	return nil
}

// uncast returns what a chain of pointer casts starts from, and shortens the chain for the next caller.
func (b *body) uncast(v value.Value) value.Value {
	root := v
	for steps := 0; asPointerCast(root) != nil; steps++ {
		if root = asPointerCast(root).From; steps > len(b.sources) { // a cycle, in unreachable code
			root = constant.NewUndef(v.Type())
		}
	}
	for cast := asPointerCast(v); cast != nil; {
		next := asPointerCast(cast.From)
		cast.From, cast = root, next
	}
	return root
}
