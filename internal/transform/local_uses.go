package transform

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
)

// Locals answers questions about a function's non-escaping allocas that do not
// need to know which store a load reads. It is much cheaper than a [Memory].
type Locals struct {
	g    *cfg.Graph
	uses []allocaUse

	owner    map[ir.Instruction]*local // these three are built by Confined
	byLocal  map[*local][]allocaUse
	confined map[confinement]bool
}

type confinement struct {
	local  *local
	loop   *cfg.Loop
	marker bool
}

// FindLocals analyses the function of g.
func FindLocals(f *llfile.Func, g *cfg.Graph) *Locals {
	return &Locals{g: g, uses: findAllocaUses(f, g.Body())}
}

// HasLoadUnknownTo reports whether there is a load that an earlier analysis could not see through.
func (ls *Locals) HasLoadUnknownTo(mem *Memory) bool {
	return slices.ContainsFunc(ls.uses, func(t allocaUse) bool {
		load, ok := t.inst.(*ir.InstLoad)
		return ok && mem.Read(load) == nil
	})
}

// RemoveUnread deletes the allocas that are only written, with their stores, and reports whether there were any.
func (ls *Locals) RemoveUnread() bool {
	return removeUses(ls.g, slices.DeleteFunc(slices.Clone(ls.uses), func(t allocaUse) bool { return t.read }))
}

// IsConfined reports whether inst is a write to one of the allocas, or a lifetime
// marker of one, that no code outside loop could miss.
func (ls *Locals) IsConfined(inst ir.Instruction, loop *cfg.Loop) bool {
	if ls.owner == nil {
		ls.owner, ls.byLocal, ls.confined = map[ir.Instruction]*local{}, map[*local][]allocaUse{}, map[confinement]bool{}
		for _, t := range ls.uses {
			ls.owner[t.inst], ls.byLocal[t.local] = t.local, append(ls.byLocal[t.local], t)
		}
	}
	question := confinement{ls.owner[inst], loop, fold.IsLifetimeMarker(inst)}
	answer, asked := ls.confined[question]
	if !asked && question.local != nil {
		answer = !slices.ContainsFunc(ls.byLocal[question.local], func(t allocaUse) bool {
			_, reads := t.inst.(*ir.InstLoad)
			// Without its lifetime.start, a later store could hit a stack slot that another alloca has been given.
			return (reads || question.marker && (t.field != nil || t.fill != nil)) && !loop.Contains(t.block)
		})
		ls.confined[question] = answer
	}
	return answer
}
