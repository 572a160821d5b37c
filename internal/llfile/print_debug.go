package llfile

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// placeDebugRecords says before which instruction each run of debug records goes. A run stays with the
// instruction that followed it in the input. If that is gone, it moves to the next one of its block that
// is not, or else behind the last one that is left. The records of deleted code are dropped.
func (p *printer) placeDebugRecords() map[value.User][]int {
	sources := p.body.sources
	if !slices.ContainsFunc(sources, func(s source) bool { return s.debug > 0 }) {
		return nil
	}
	// behind has every instruction and block that is present, with the first place after it, or in it,
	// where a record may stand.
	behind := make(map[any]value.User, len(sources))
	for _, b := range p.body.ir.Blocks {
		var next value.User = b.Term
		behind[next] = next
		for _, inst := range slices.Backward(b.Insts) {
			if behind[inst] = next; !leadsBlock(inst) {
				next = inst
			}
		}
		behind[b] = next
	}
	records := map[value.User][]int{}
	var waiting []int
	var lastPlace value.User
	settle := func(unconditional value.User) {
		if unconditional != nil && len(waiting) > 0 {
			records[unconditional] = append(records[unconditional], waiting...)
		}
		waiting = waiting[:0]
	}
	for i, s := range sources {
		if i == 0 || sources[i-1].block != s.block {
			settle(lastPlace)
			lastPlace = behind[s.block]
		}
		if s.debug > 0 {
			waiting = append(waiting, int(s.debug))
		}
		if next := behind[s.inst]; next != nil {
			if lastPlace = next; !leadsBlock(s.inst) {
				settle(s.inst)
			}
		}
	}
	settle(lastPlace)
	return records
}

// leadsBlock reports whether nothing but phis may come before u.
func leadsBlock(u value.User) bool {
	switch u.(type) {
	case *ir.InstPhi, *ir.InstLandingPad:
		return true
	}
	return false
}

// writeDebugRecords prints the runs of records that start at these offsets of the input.
func (p *printer) writeDebugRecords(runs []int, at position) {
	for _, start := range runs {
		run := filter{lexer: p.m.lex(span{start, p.braces.end - 1}), m: p.m}
		for first := run.start; run.skipDebugRecord(); first = run.start {
			record, before := span{first, run.prevEnd}, len(p.out)
			if p.m.try(func() { p.writeDebugRecord(record, at) }) != nil { // malformed, which is for LLVM to report
				p.out = append(p.out[:before], "  "+p.m.text(record)+"\n"...)
			}
		}
	}
}

// writeDebugRecord copies a record with its local values renamed.
func (p *printer) writeDebugRecord(record span, at position) {
	r := p.m.newReader(record, p.m.types)
	if p.out = append(p.out, "  "...); r.atDebugRecord() {
		p.out = append(p.out, "  "...)
	}
	copied := record.start
	// An operand starts after a comma or a parenthesis: the record's own, or that of a !DIArgList.
	for atOperand := false; r.tok != tokEOF; {
		switch start := r.start; {
		case r.is("metadata"):
			r.next()
		case !atOperand || !startsType(&r.lexer):
			atOperand = r.tok == '(' || r.tok == ','
			r.next()
		default:
			if t := r.readType(); r.tok == tokLocal {
				v := p.resolveDebugValue(r.ident(), t, at)
				p.out = append(p.out, p.m.src[copied:start]...)
				p.out = p.appendValue(append(p.m.appendType(p.out, p.getOutputType(v)), ' '), v)
				copied = r.end
			}
			for r.tok != ',' && r.tok != ')' && r.tok != tokEOF {
				r.skip()
			}
		}
	}
	p.out = append(append(p.out, p.m.src[copied:record.end]...), '\n')
}

// resolveDebugValue returns the value that a record named, or poison, which a debugger shows as "optimized out",
// if that is gone or is not available here.
func (p *printer) resolveDebugValue(id ident, t types.Type, at position) value.Value {
	v := p.body.locals.get(id)
	if p.typed != nil {
		v = p.body.uncast(v)
	}
	def, present := p.positions[v]
	switch _, isConstant := v.(constant.Constant); {
	case isConstant:
		return v
	case !present || !SameType(v.Type(), t):
	case def.block == nil || p.dominates == nil:
		return v
	case def.block == at.block && def.position < at.position, def.block != at.block && p.dominates(def.block, at.block):
		return v
	}
	if p.m.Version < 16 {
		return constant.NewUndef(t)
	}
	return constant.NewPoison(t)
}
