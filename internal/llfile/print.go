package llfile

import (
	"fmt"
	"strconv"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// printed is the new text of a body. It may hold references to added nodes.
type printed struct {
	text         string
	declarations []declaration
	blocks       map[ident]string // the new names of blocks whose address is taken; absent if deleted
}

type declaration struct{ name, text string }

// Dominance reports whether every path to block b passes through a.
type Dominance func(a, b *ir.Block) bool

// PrintAndFree prints the body if it changed, and frees it. WriteTo does that for functions that are not printed,
// but one at a time, and without dominates, with which debug records are checked. dominates may be nil.
// PrintAndFree panics if the body uses a value that is not in it.
func (f *Func) PrintAndFree(dominates Dominance) {
	if f.printed == nil && f.changed && f.body != nil && f.body.err == nil {
		f.printed = f.print(dominates)
	}
	f.body, f.edits, f.intrinsics, f.declared = nil, nil, nil, nil
}

// printer writes one body.
type printer struct {
	*Func
	printed
	m         *Module
	out       []byte
	line      []byte // the instruction being written, before which casts may be put in out
	slots     []*value.Value
	positions map[value.Value]position
	taken     map[string]int // the names in use, each with the last suffix tried for it
	declares  map[string]bool
	source    filter // reads the input again
	dominates Dominance
	typed     *typedState // nil with opaque pointers
}

// position is what the printer knows of a local value.
type position struct {
	name     string // written, without the sigil
	block    *ir.Block
	position int
}

func (f *Func) print(dominates Dominance) *printed {
	m := f.Module
	p := &printer{Func: f, m: m, dominates: dominates, taken: map[string]int{}, declares: map[string]bool{}}
	p.out = make([]byte, 0, len(f.InputBody())*5/4)
	p.source.reader = reader{m: m, table: m.types}
	p.nameValues()
	if m.typedPointers {
		p.beginTyped()
	}
	records := p.placeDebugRecords()

	p.out = append(p.out, "{\n"...)
	for i, b := range f.body.ir.Blocks {
		if name := p.positions[b].name; i > 0 {
			p.out = append(append(append(p.out, '\n'), name...), ":\n"...)
		} else if !b.IsUnnamed() {
			p.out = append(append(p.out, name...), ":\n"...)
		}
		for j, inst := range b.Insts {
			p.writeDebugRecords(records[inst], position{block: b, position: j})
			p.writeInstruction(inst)
		}
		if b.Term == nil {
			panic(fmt.Sprintf("llfile: block %%%s has no terminator", p.positions[b].name))
		}
		p.writeDebugRecords(records[b.Term], position{block: b, position: len(b.Insts)})
		p.castForPhis(b)
		p.writeInstruction(b.Term)
	}
	p.text = string(append(p.out, '}'))
	p.recordBlockNames()
	return new(p.printed)
}

// nameValues makes names unique, and numbers the unnamed values without gaps, as LLVM 14 and 16 need.
// The parameters stay as the header writes them.
func (p *printer) nameValues() {
	fn := p.body.ir
	p.positions = make(map[value.Value]position, len(p.body.sources)+len(fn.Blocks))
	number := int64(0)
	for i, param := range p.header().params {
		if param.id.numbered {
			number, _ = strconv.ParseInt(param.id.name, 10, 64)
		}
		if name := param.id.name; param.id.numbered || name == "" {
			p.positions[fn.Params[i]] = position{name: strconv.FormatInt(number, 10)}
			number++
		} else {
			p.positions[fn.Params[i]] = position{name: p.makeUniqueName(name)}
		}
	}
	assign := func(u any, at position) {
		v, ok := u.(local)
		if !ok || types.IsVoid(v.Type()) {
			return
		}
		if _, twice := p.positions[v]; twice {
			panic(fmt.Sprintf("llfile: %s is in the function twice", v.Ident()))
		}
		if v.IsUnnamed() {
			at.name = strconv.FormatInt(number, 10)
			number++
		} else {
			at.name = p.makeUniqueName(getRawName(v))
		}
		p.positions[v] = at
	}
	for _, b := range fn.Blocks {
		assign(b, position{})
		for i, inst := range b.Insts {
			assign(inst, position{block: b, position: i})
		}
		assign(b.Term, position{block: b, position: len(b.Insts)})
	}
}

// getRawName undoes the quotes that llir puts around a name that looks like a number.
func getRawName(v local) string {
	if name := v.Name(); name[0] != '"' {
		return name
	}
	return unquote(v.Ident()[1:])
}

func (p *printer) makeUniqueName(expected string) string {
	name := expected
	for _, used := p.taken[name]; used; _, used = p.taken[name] {
		p.taken[expected]++
		name = expected + "." + strconv.Itoa(p.taken[expected])
	}
	p.taken[name] = 0
	return quoteName(name)
}

func (p *printer) write(text string) { p.line = append(p.line, text...) }

func (p *printer) writeType(t types.Type) { p.line = p.m.appendType(p.line, t) }

// appendValue writes v without its type.
func (p *printer) appendValue(out []byte, v value.Value) []byte {
	if c, ok := v.(*verbatim); ok && c.definition != nil && !p.declares[c.definition.name] {
		p.declares[c.definition.name], p.declarations = true, append(p.declarations, *c.definition)
	}
	switch v.(type) {
	case constant.Constant, *ir.InlineAsm:
		return p.m.appendConstant(out, v)
	}
	at, ok := p.positions[v]
	if !ok {
		panic(fmt.Sprintf("llfile: %s is used, but is not in the function", v.Ident()))
	}
	return append(append(out, '%'), at.name...)
}

// writeValue writes v without its type. With typed pointers, it casts v to t first if need be.
func (p *printer) writeValue(v value.Value, t types.Type) {
	if p.needsCast(v, t) {
		p.write(p.cast(v, t))
	} else {
		p.line = p.appendValue(p.line, v)
	}
}

// writeOperand writes a type and a value, after the separator.
func (p *printer) writeOperand(separator string, v value.Value, t types.Type) {
	p.write(separator)
	p.writeType(t)
	p.write(" ")
	p.writeValue(v, t)
}

// reread lowers the input's text for n again. The result lasts until the next call.
func (p *printer) reread(n *sideData) *filter {
	p.source.lexer = p.m.lex(n.text())
	p.source.lower()
	return &p.source
}

// String returns the function as it would be written now, for people to read: metadata that passes
// added has temporary numbers.
func (f *Func) String() string {
	w := f.Module.newWriter()
	text := f.InputBody()
	if f.printed != nil {
		text = f.printed.text
	} else if f.changed && f.body != nil {
		text = f.print(nil).text
	}
	return w.writeHeader(f) + w.numberNodes(f, text) + "\n" + w.joinAdditions()
}
