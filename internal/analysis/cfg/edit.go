package cfg

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// Jump ends b with an unconditional branch, which keeps the old terminator's
// location and loop metadata. The edges that go away leave their phis. If to
// was no successor before, the caller gives its phis their entry for b.
func (g *Graph) Jump(b, to *ir.Block) {
	g.JumpAll(map[*ir.Block]*ir.Block{b: to})
}

// JumpAll is [Graph.Jump] for many blocks. It visits each phi once, however
// many edges that phi loses.
func (g *Graph) JumpAll(jumps map[*ir.Block]*ir.Block) {
	affected := map[*ir.Block]bool{}
	for b, to := range jumps {
		for _, s := range Succs(b) {
			affected[s] = true
		}
		br := ir.NewBr(to)
		if b.Term != nil {
			g.f.CopyLocation(br, b.Term)
			g.f.CopyLoopMetadata(br, b.Term)
		}
		b.Term = br
	}
	for s := range affected {
		for _, phi := range Phis(s) {
			kept := map[*ir.Block]bool{} // a switch may have had several edges to s
			phi.Incs = slices.DeleteFunc(phi.Incs, func(inc *ir.Incoming) bool {
				pred := inc.Pred.(*ir.Block)
				to, jumped := jumps[pred]
				if !jumped {
					return false
				}
				isRemoved := to != s || kept[pred]
				kept[pred] = true
				return isRemoved
			})
		}
	}
	g.Invalidate()
}

// ReplaceAll rewrites every use of a key to its value. It follows chains, so
// a value may itself be a key, and shortens them in the map as it goes.
// The replaced instructions stay in their blocks.
func (g *Graph) ReplaceAll(with map[value.Value]value.Value) {
	if len(with) == 0 {
		return
	}
	var slots []*value.Value
	for _, b := range g.body.Blocks {
		for user := range Instructions(b) {
			slots = llfile.AppendOperands(slots[:0], user)
			for _, slot := range slots {
				*slot = Resolve(with, *slot)
			}
		}
	}
	g.defs, g.uses = nil, nil
}

// Resolve follows v through a map of replacements, which must have no cycle
// other than a value that stands for itself.
func Resolve(with map[value.Value]value.Value, v value.Value) value.Value {
	last := v
	for next := with[last]; next != nil && next != last; next = with[last] {
		last = next
	}
	for v != last {
		v, with[v] = with[v], last
	}
	return last
}

// Substitute is [Graph.ReplaceAll], and also deletes the replaced instructions.
func (g *Graph) Substitute(with map[value.Value]value.Value) {
	if len(with) == 0 {
		return
	}
	g.ReplaceAll(with)
	g.RemoveInsts(func(inst ir.Instruction) bool {
		v, ok := inst.(value.Value)
		return ok && with[v] != nil
	})
}

// RemoveInsts deletes the instructions that isRemoved selects, and reports whether there were any.
func (g *Graph) RemoveInsts(isRemoved func(ir.Instruction) bool) bool {
	before := g.size()
	for _, b := range g.body.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, isRemoved)
	}
	g.defs, g.uses = nil, nil
	return g.size() < before
}

// RemoveUnreachable deletes the blocks that no path reaches, with their
// entries in phis, and reports whether anything changed. A block that a
// blockaddress names must go on existing, so it is emptied instead.
func (g *Graph) RemoveUnreachable() bool {
	g.Invalidate()
	if len(g.RPO()) == len(g.body.Blocks) {
		return false
	}
	for _, b := range g.RPO() {
		for _, phi := range Phis(b) {
			phi.Incs = slices.DeleteFunc(phi.Incs, func(inc *ir.Incoming) bool {
				return !g.Reachable(inc.Pred.(*ir.Block))
			})
		}
	}
	changed := false
	g.body.Blocks = slices.DeleteFunc(g.body.Blocks, func(b *ir.Block) bool {
		if g.Reachable(b) {
			return false
		}
		changed = changed || !g.IsLabelOnly(b)
		if g.f.IsAddressTaken(b) {
			b.Insts, b.Term = nil, ir.NewUnreachable()
			return false
		}
		return true
	})
	g.Invalidate()
	return changed
}

// IsLabelOnly reports whether b is what [Graph.RemoveUnreachable] leaves for a blockaddress.
func (g *Graph) IsLabelOnly(b *ir.Block) bool {
	_, ends := b.Term.(*ir.TermUnreachable)
	return ends && len(b.Insts) == 0 && g.f.IsAddressTaken(b)
}

// RemoveDeadInsts deletes the instructions that no side effect or terminator
// depends on, cycles of phis included, and reports whether there were any.
func (g *Graph) RemoveDeadInsts() bool {
	// Only the body's own instructions are followed: a trial has operands in the real function, which may be far larger.
	isDead := make(map[ir.Instruction]bool, g.size())
	var work []value.User
	var slots []*value.Value
	for _, b := range g.body.Blocks {
		for _, inst := range b.Insts {
			if HasSideEffects(g.f, inst) {
				work = append(work, inst)
			} else {
				isDead[inst] = true
			}
		}
		work = append(work, b.Term)
	}
	for len(work) > 0 {
		user := work[len(work)-1]
		work = work[:len(work)-1]
		slots = llfile.AppendOperands(slots[:0], user)
		for _, slot := range slots {
			if def, ok := (*slot).(ir.Instruction); ok && isDead[def] {
				isDead[def] = false
				work = append(work, def)
			}
		}
	}
	return g.RemoveInsts(func(inst ir.Instruction) bool { return isDead[inst] })
}

// HasSideEffects reports whether inst matters even if nothing uses its result.
func HasSideEffects(f *llfile.Func, inst ir.Instruction) bool {
	switch inst := inst.(type) {
	case *ir.InstLandingPad, *ir.InstCatchPad, *ir.InstCleanupPad, *ir.InstVAArg:
		return true
	case *ir.InstLoad:
		return inst.Volatile || inst.Atomic
	}
	effects := f.Effects(inst)
	return effects.Writes || effects.MayNotReturn || effects.Convergent
}
