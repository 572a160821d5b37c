// Package transform brings a function towards clean SSA form: it finds the values
// that pass through allocas, propagates constants, and simplifies the CFG and the loops.
package transform

import (
	"cmp"
	"slices"
	"sort"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// Memory says what each load from a non-escaping alloca reads, as if the
// allocas had been promoted to registers. It changes nothing, so that a pass
// can see through unoptimized code and still leave each variable where the
// debugger looks for it.
//
// Phis are placed as in Cytron et al., "Efficiently Computing Static Single
// Assignment Form", but only made when a load needs them.
type Memory struct {
	m     *llfile.Module
	g     *cfg.Graph
	uses  []allocaUse
	reads map[value.Value]value.Value
	phis  map[*ir.Block][]*ir.InstPhi
	empty []pendingPhi
}

type pendingPhi struct {
	v     *variable
	block *ir.Block
}

// NewMemory analyses the function of g.
func NewMemory(f *llfile.Func, g *cfg.Graph) *Memory {
	mem := &Memory{m: f.Module, g: g, uses: findAllocaUses(f, g.Body()), phis: map[*ir.Block][]*ir.InstPhi{}}
	mem.reads = make(map[value.Value]value.Value, len(mem.uses)/2)
	for _, load := range mem.scanBlocks() {
		mem.reads[load.inst.(*ir.InstLoad)] = mem.getEntryValue(load.field, load.block)
	}
	for ; len(mem.empty) > 0; mem.empty = mem.empty[1:] { // filling one phi may call for more
		p := mem.empty[0]
		phi := p.v.phis[p.block]
		for _, pred := range g.Preds(p.block) {
			phi.Incs = append(phi.Incs, &ir.Incoming{X: mem.getExitValue(p.v, pred), Pred: pred})
		}
	}
	return mem
}

// Read returns what v reads if it is a load from such an alloca, and else nil:
// a stored value, undef, or one of the phis that [Memory.Phis] lists.
func (mem *Memory) Read(v value.Value) value.Value { return mem.reads[v] }

// Phis returns the phis of b: its own, then those that promotion would add.
func (mem *Memory) Phis(b *ir.Block) []*ir.InstPhi { return append(cfg.Phis(b), mem.phis[b]...) }

// PromoteAllocas replaces the allocas that do not escape by SSA values, and reports
// whether there were any. It leaves callers of setjmp alone.
func PromoteAllocas(f *llfile.Func, g *cfg.Graph) bool {
	mem := NewMemory(f, g)
	for b, phis := range mem.phis {
		insts := make([]ir.Instruction, 0, len(phis)+len(b.Insts))
		for _, phi := range phis {
			insts = append(insts, phi)
		}
		b.Insts = append(insts, b.Insts...)
	}
	g.ReplaceAll(mem.reads)
	return removeUses(g, mem.uses)
}

// removeUses deletes the instructions of uses, and reports whether there are any.
func removeUses(g *cfg.Graph, uses []allocaUse) bool {
	gone := make(map[ir.Instruction]bool, len(uses))
	for _, t := range uses {
		gone[t.inst] = true
	}
	return len(gone) > 0 && g.RemoveInsts(func(inst ir.Instruction) bool { return gone[inst] })
}

// scanBlocks resolves the loads that a store in their own block feeds, and returns the others.
func (mem *Memory) scanBlocks() (exposed []allocaUse) {
	for _, t := range mem.uses {
		switch inst := t.inst.(type) {
		case *ir.InstLoad:
			if n := len(t.field.stores); n > 0 && t.field.stores[n-1].block == t.block {
				mem.reads[inst] = t.field.stores[n-1].x
			} else {
				exposed = append(exposed, t)
			}
		case *ir.InstStore:
			mem.define(t.field, t.block, inst.Src)
		}
		if t.fill != nil {
			for _, v := range t.fields {
				mem.define(v, t.block, v.readFrom(mem.m, t.fill))
			}
		}
	}
	return exposed
}

func (mem *Memory) define(v *variable, b *ir.Block, x value.Value) {
	if n := len(v.stores); n > 0 && v.stores[n-1].block == b {
		v.stores[n-1].x = x
	} else if mem.g.Reachable(b) { // elsewhere a load may feed the store that feeds it
		v.stores = append(v.stores, store{b, x})
	}
}

// getEntryValue returns v's value at the top of b.
func (mem *Memory) getEntryValue(v *variable, b *ir.Block) value.Value {
	if entry := mem.g.RPO()[0]; len(v.stores) == 1 && v.stores[0].block == entry && b != entry && mem.g.Reachable(b) {
		return v.stores[0].x // most variables, and all parameters that stay as they came
	}
	if v.phis == nil {
		mem.placePhis(v)
	}
	phi, joins := v.phis[b]
	if !joins {
		return mem.getExitValue(v, mem.g.Idom(b))
	}
	if phi == nil {
		phi = &ir.InstPhi{LocalName: v.alloca.LocalName, Typ: v.typ}
		v.phis[b] = phi
		mem.phis[b] = append(mem.phis[b], phi)
		mem.empty = append(mem.empty, pendingPhi{v, b})
	}
	return phi
}

// getExitValue returns v's value at the end of b, which may be nil or unreachable.
func (mem *Memory) getExitValue(v *variable, b *ir.Block) value.Value {
	at, _ := mem.g.DomSpan(b)
	i := sort.Search(len(v.spans), func(i int) bool { return v.spans[i].from > at }) - 1
	if i < 0 || v.spans[i].definer == nil {
		return constant.NewUndef(v.typ)
	}
	definer := v.spans[i].definer
	if x := v.exit[definer]; x != nil {
		return x
	}
	return mem.getEntryValue(v, definer)
}

// A span is a run of blocks, in preorder of the dominator tree, whose nearest
// dominator with a store or phi is definer. Searching spans takes the place of
// a walk up the tree, which would be quadratic in a long function.
type span struct {
	from    int
	definer *ir.Block
}

// placePhis marks the iterated dominance frontier of v's stores, and builds v's spans.
func (mem *Memory) placePhis(v *variable) {
	v.phis = map[*ir.Block]*ir.InstPhi{}
	definers := make([]span, 0, len(v.stores))
	add := func(b *ir.Block) {
		in, _ := mem.g.DomSpan(b)
		definers = append(definers, span{in, b})
	}
	v.exit = make(map[*ir.Block]value.Value, len(v.stores))
	for _, s := range v.stores {
		v.exit[s.block] = s.x
		add(s.block)
	}
	for i := 0; i < len(definers); i++ { //nolint:intrange // definers grows
		for _, join := range mem.g.Frontier(definers[i].definer) {
			if _, seen := v.phis[join]; !seen && v.exit[join] == nil {
				add(join)
			}
			v.phis[join] = nil
		}
	}
	slices.SortFunc(definers, func(a, b span) int { return cmp.Compare(a.from, b.from) })

	open := []*ir.Block{nil} // the definers that dominate the current position
	closeUpTo := func(position int) {
		for len(open) > 1 {
			_, out := mem.g.DomSpan(open[len(open)-1])
			if out > position {
				return
			}
			open = open[:len(open)-1]
			v.spans = append(v.spans, span{out, open[len(open)-1]})
		}
	}
	for _, d := range definers {
		closeUpTo(d.from)
		open = append(open, d.definer)
		v.spans = append(v.spans, d)
	}
	closeUpTo(len(mem.g.RPO()))
}
