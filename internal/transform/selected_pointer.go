package transform

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// maxChoices bounds the pointers that are followed for one load, and the blocks searched for writes.
const maxChoices = 96

// HasSelectedPointer reports whether a loop carries a pointer that each iteration keeps or replaces.
func HasSelectedPointer(g *cfg.Graph, loop *cfg.Loop) bool {
	return slices.ContainsFunc(cfg.Phis(loop.Header), func(phi *ir.InstPhi) bool { return isSelected(g, phi) })
}

func isSelected(g *cfg.Graph, phi *ir.InstPhi) bool {
	loop := g.LoopOf(g.BlockOf(phi))
	if !types.IsPointer(phi.Type()) || loop == nil || loop.Header != g.BlockOf(phi) {
		return false
	}
	reached := []value.Value{cfg.Incoming(phi, loop.Latches[0])}
	for i := 0; i < min(len(reached), maxChoices); i++ { //nolint:intrange // reached grows
		if b := g.BlockOf(reached[i]); b != nil && loop.Contains(b) {
			reached = appendNew(reached, getAlternatives(reached[i])...)
		}
	}
	return slices.Index(reached, value.Value(phi)) > 0
}

// getAlternatives returns the values that a phi or a select chooses from.
func getAlternatives(v value.Value) (all []value.Value) {
	switch v := v.(type) {
	case *ir.InstSelect:
		return []value.Value{v.ValueTrue, v.ValueFalse}
	case *ir.InstPhi:
		for _, inc := range v.Incs {
			all = append(all, inc.X)
		}
	}
	return all
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// ForwardSelectedLoads carries the element where a loop carries a pointer to it, as for
// *std::max_element(...) or Rust's iter().max(). The pointer is then usually dead.
//
//	best = select(*p > *best, p, best); ...; *best   =>   most = select(*p > most, *p, most); ...; most
func ForwardSelectedLoads(f *llfile.Func, g *cfg.Graph, loop *cfg.Loop) {
	var selected []value.Value
	for _, phi := range cfg.Phis(loop.Header) {
		if isSelected(g, phi) {
			selected = append(selected, phi)
		}
	}
	var loads []*ir.InstLoad
	for i := 0; i < min(len(selected), maxChoices); i++ { //nolint:intrange // selected grows
		for _, use := range g.Users(selected[i]) {
			if load, ok := use.User.(*ir.InstLoad); ok {
				loads = append(loads, load)
			} else if v, ok := use.User.(value.Value); ok && slices.Contains(getAlternatives(v), selected[i]) {
				selected = appendNew(selected, v)
			}
		}
	}
	if len(loads) == 0 || len(selected) >= maxChoices {
		return
	}
	fw := &forwarder{f: f, g: g, selected: selected, firstLoad: loads[0], made: map[value.Value]value.Value{}, split: map[edge]*ir.Block{}}
	with := map[value.Value]value.Value{}
	for _, load := range loads {
		if with[load] = fw.getElement(load.Src, g.BlockOf(load), load); !fw.matches(load) || fw.failed {
			return
		}
	}
	if fw.isUnmodified(loads) {
		fw.apply()
		g.Invalidate()
		g.Substitute(with)
		g.RemoveDeadInsts()
	}
}

// forwarder plans its edits first, so that a failure leaves no trace.
type forwarder struct {
	f         *llfile.Func
	g         *cfg.Graph
	selected  []value.Value // the phis and selects that carry the pointer
	firstLoad *ir.InstLoad
	made      map[value.Value]value.Value // by phi or select of pointers
	sources   []*ir.InstLoad
	edits     []func()
	split     map[edge]*ir.Block // the new block on each edge
	failed    bool
}

func (fw *forwarder) apply() {
	for _, edit := range fw.edits {
		edit()
	}
	body, blocks := fw.g.Body(), []*ir.Block{}
	for _, b := range body.Blocks {
		blocks = append(blocks, b)
		for _, next := range cfg.Succs(b) {
			if between := fw.split[edge{b, next}]; between != nil {
				blocks = append(blocks, between)
				cfg.Retarget(b.Term, next, between)
				cfg.RenamePred(next, b, between)
			}
		}
	}
	body.Blocks = blocks
}

func (fw *forwarder) matches(load *ir.InstLoad) bool {
	return !load.Volatile && !load.Atomic && llfile.SameType(load.ElemType, fw.firstLoad.ElemType)
}

// getElement returns what pointer points to ahead of an instruction of b, or at b's end if that is nil.
func (fw *forwarder) getElement(pointer value.Value, b *ir.Block, before ir.Instruction) value.Value {
	if _, ok := pointer.(*constant.Poison); ok {
		return constant.NewPoison(fw.firstLoad.ElemType)
	}
	if source := fw.findDominatingLoad(pointer, b, before); source != nil {
		fw.sources = append(fw.sources, source)
		return source
	}
	if made := fw.made[pointer]; made != nil || len(fw.made) > maxChoices {
		fw.failed = fw.failed || made == nil
		return made
	}
	home := fw.g.BlockOf(pointer)
	insert := func(inst ir.Instruction, at func() int) {
		fw.made[pointer] = inst.(value.Value)
		fw.edits = append(fw.edits, func() { home.Insts = slices.Insert(home.Insts, at(), inst) })
	}
	switch pointer := pointer.(type) {
	case *ir.InstSelect:
		made := &ir.InstSelect{Cond: pointer.Cond, Typ: fw.firstLoad.ElemType}
		insert(made, func() int { return slices.Index(home.Insts, ir.Instruction(pointer)) })
		made.ValueTrue, made.ValueFalse = fw.getElement(pointer.ValueTrue, home, pointer), fw.getElement(pointer.ValueFalse, home, pointer)
	case *ir.InstPhi:
		made := &ir.InstPhi{Typ: fw.firstLoad.ElemType}
		insert(made, func() int { return slices.Index(home.Insts, ir.Instruction(pointer)) })
		for _, inc := range pointer.Incs {
			made.Incs = append(made.Incs, fw.newIncoming(pointer, inc))
		}
	default:
		fw.failed = true
	}
	return fw.made[pointer]
}

// newIncoming loads on the edge itself a pointer that nothing has loaded, if a load is sure to follow.
func (fw *forwarder) newIncoming(phi *ir.InstPhi, inc *ir.Incoming) *ir.Incoming {
	pred, home := inc.Pred.(*ir.Block), fw.g.BlockOf(phi)
	_, isPoison := inc.X.(*constant.Poison)
	if isPoison || getAlternatives(inc.X) != nil || fw.findDominatingLoad(inc.X, pred, nil) != nil {
		return &ir.Incoming{X: fw.getElement(inc.X, pred, nil), Pred: pred}
	}
	follows := fw.findLeadingLoad(home, phi)
	_, branches := pred.Term.(*ir.TermCondBr)
	_, jumps := pred.Term.(*ir.TermBr)
	if follows == nil || !branches && !jumps || fw.g.Dominates(home, pred) || len(slices.Compact(cfg.Succs(pred))) != len(cfg.Succs(pred)) {
		fw.failed = true
		return nil
	}
	if fw.split[edge{pred, home}] == nil {
		fw.split[edge{pred, home}] = &ir.Block{Parent: pred.Parent, Term: &ir.TermBr{Target: home}}
	}
	load, between := &ir.InstLoad{ElemType: follows.ElemType, Src: inc.X, Align: follows.Align}, fw.split[edge{pred, home}]
	between.Insts = append(between.Insts, load)
	return &ir.Incoming{X: load, Pred: pred}
}

// findLeadingLoad returns a load of the pointer that b makes before it does anything but load.
func (fw *forwarder) findLeadingLoad(b *ir.Block, pointer value.Value) *ir.InstLoad {
	for _, inst := range b.Insts {
		if load, ok := inst.(*ir.InstLoad); ok && load.Src == pointer && fw.matches(load) {
			return load
		}
		if effects := fw.f.Effects(inst); effects.Writes || effects.MayNotReturn {
			break
		}
	}
	return nil
}

// findDominatingLoad returns a load of pointer that dominates before, or else the end of b. It is nil if pointer is among selected.
func (fw *forwarder) findDominatingLoad(pointer value.Value, b *ir.Block, before ir.Instruction) *ir.InstLoad {
	if slices.Contains(fw.selected, pointer) {
		return nil
	}
	for _, use := range fw.g.Users(pointer) {
		load, ok := use.User.(*ir.InstLoad)
		if ok && fw.matches(load) && fw.g.Dominates(use.Block, b) &&
			(use.Block != b || before == nil || slices.Index(b.Insts, ir.Instruction(load)) < slices.Index(b.Insts, before)) {
			return load
		}
	}
	return nil
}

// isUnmodified reports whether nothing writes to memory on the way from a source to one of the loads.
func (fw *forwarder) isUnmodified(loads []*ir.InstLoad) bool {
	g := fw.g
	if len(fw.sources) == 0 {
		return false
	}
	// No value passes through the start of top, since it comes before every new phi.
	top := g.BlockOf(fw.sources[0])
	climb := func(v value.Value, strictly bool) {
		for b := g.BlockOf(v); g.Idom(top) != nil && (!g.Dominates(top, b) || strictly && top == b); {
			top = g.Idom(top)
		}
	}
	for _, load := range fw.sources {
		climb(load, false)
	}
	for pointer := range fw.made {
		_, isPhi := pointer.(*ir.InstPhi)
		climb(pointer, isPhi)
	}
	writes := func(insts []ir.Instruction) bool {
		return slices.ContainsFunc(insts, func(inst ir.Instruction) bool {
			call, isCall := inst.(*ir.InstCall)
			return fw.f.Effects(inst).Writes && (!isCall || llfile.IntrinsicName(call) != "assume" && !fw.f.DeclaresAliasScope(call))
		})
	}
	var between []*ir.Block
	for _, load := range loads {
		b := g.BlockOf(load)
		if b == top || writes(b.Insts[:slices.Index(b.Insts, ir.Instruction(load))]) {
			return false
		}
		between = appendNew(between, g.Preds(b)...)
	}
	for i := 0; i < len(between); i++ {
		b, insts := between[i], between[i].Insts
		if b == top {
			first := slices.IndexFunc(insts, func(inst ir.Instruction) bool {
				load, ok := inst.(*ir.InstLoad)
				return ok && slices.Contains(fw.sources, load)
			})
			if insts = nil; first >= 0 {
				insts = b.Insts[first:]
			}
		} else {
			between = appendNew(between, g.Preds(b)...)
		}
		if i > maxChoices || writes(insts) || fw.f.Effects(b.Term).Writes {
			return false
		}
	}
	return true
}
