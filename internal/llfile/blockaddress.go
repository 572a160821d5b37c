package llfile

import (
	"iter"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// blockAddress is blockaddress(@function, %block), which may stand anywhere in the module.
type blockAddress struct{ function, block ident }

func scanBlockAddresses(text string) iter.Seq2[blockAddress, span] {
	return func(yield func(blockAddress, span) bool) {
		if !strings.Contains(text, "blockaddress") {
			return
		}
		for l := lexAll(text); l.tok != tokEOF; {
			start := l.start
			if !l.acceptWord("blockaddress") {
				l.next()
				continue
			}
			if !l.accept('(') || l.tok != tokGlobal {
				continue
			}
			function := l.ident()
			if l.next(); !l.accept(',') || l.tok != tokLocal {
				continue
			}
			block := l.ident()
			if l.next(); l.accept(')') && !yield(blockAddress{function, block}, span{start, l.prevEnd}) {
				return
			}
		}
	}
}

// findBlockAddresses returns, for each function, the blocks whose address is taken.
func (m *Module) findBlockAddresses() map[ident][]ident {
	taken := map[ident][]ident{}
	for address := range scanBlockAddresses(m.src) {
		taken[address.function] = append(taken[address.function], address.block)
	}
	return taken
}

// IsAddressTaken reports whether a blockaddress names this block of Body. If such a block is deleted all
// the same, its address becomes 1, as in LLVM.
func (f *Func) IsAddressTaken(b *ir.Block) bool {
	taken := f.Module.addressTaken()[f.symbol.id]
	if len(taken) == 0 {
		return false
	}
	if f.body.addressed == nil {
		f.body.addressed = map[value.Value]bool{}
		for _, id := range taken {
			f.body.addressed[f.body.locals.get(id)] = true
		}
	}
	return f.body.addressed[b]
}

func (p *printer) recordBlockNames() {
	p.blocks = map[ident]string{}
	for _, id := range p.m.addressTaken()[p.symbol.id] {
		if at, ok := p.positions[p.body.locals.get(id)]; ok {
			p.blocks[id] = at.name
		}
	}
}

// renameBlockAddresses brings a piece of output up to date with the functions that changed.
func (m *Module) renameBlockAddresses(text string) string {
	var out strings.Builder
	copied := 0
	for address, at := range scanBlockAddresses(text) {
		s := m.symbols[address.function]
		if s == nil || s.function == nil || s.function.printed == nil {
			continue
		}
		out.WriteString(text[copied:at.start])
		if name, ok := s.function.printed.blocks[address.block]; ok {
			out.WriteString("blockaddress(@" + s.id.String() + ", %" + name + ")")
		} else {
			out.WriteString("inttoptr (i32 1 to " + m.TypeString(Ptr) + ")")
		}
		copied = at.end
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
