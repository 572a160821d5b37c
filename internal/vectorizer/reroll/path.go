package reroll

import (
	"maps"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// pathState follows control through blocks that only compute, between loops. It
// knows the values that differ with the path taken.
type pathState struct {
	*reroller
	known  map[*expr.Node]*expr.Node // by leaf
	blocks []*ir.Block
}

func (l *reroller) newPathState() pathState {
	return pathState{reroller: l, known: map[*expr.Node]*expr.Node{}}
}

func (p pathState) fork() pathState {
	return pathState{p.reroller, maps.Clone(p.known), slices.Clone(p.blocks)}
}

func (p pathState) resolve(n *expr.Node) *expr.Node { return p.Graph.Replacer(p.known)(n) }

// enterBlock gives b's phis the values that come from pred.
func (p pathState) enterBlock(pred, b *ir.Block) {
	values := map[*expr.Node]*expr.Node{}
	for _, phi := range cfg.Phis(b) {
		if ifconvert.IsConvertible(phi) {
			values[p.Value(phi)] = p.resolve(p.Value(cfg.Incoming(phi, pred)))
		}
	}
	for liveIn, n := range values {
		p.bind(liveIn, n)
	}
}

// bind records the value of a leaf, or of each leaf in a Pack.
func (p pathState) bind(liveIn, n *expr.Node) {
	for lane, part := range liveIn.Lanes() {
		p.known[part] = n.Lanes()[lane]
	}
}

// crossBlock passes through b, and reports whether it only computes, or makes loads that mayLoad accepts.
func (p *pathState) crossBlock(pred, b *ir.Block, mayLoad func(*ir.InstLoad) bool) bool {
	p.enterBlock(pred, b)
	return p.evaluate(b, mayLoad)
}

// evaluate is crossBlock for a block whose phis are known.
func (p *pathState) evaluate(b *ir.Block, mayLoad func(*ir.InstLoad) bool) bool {
	p.blocks = append(p.blocks, b)
	for _, inst := range b.Insts {
		t, scalar := ifconvert.GetScalarType(inst)
		if _, isPhi := inst.(*ir.InstPhi); isPhi && ifconvert.IsConvertible(inst.(value.Value)) || p.IsIgnorable(inst) {
			continue
		}
		n := p.ConvertPure(inst)
		if load, ok := inst.(*ir.InstLoad); ok && mayLoad != nil && scalar && !load.Volatile && !load.Atomic && mayLoad(load) {
			n = p.Graph.Load(t, expr.Preheader, p.Graph.True(), p.Value(load.Src), expr.Position{}, load)
		}
		if n == nil {
			return false
		}
		if liveIn := p.Value(inst.(value.Value)); liveIn.Lanes()[0].Value == inst.(value.Value) {
			p.bind(liveIn, p.resolve(n))
		}
	}
	_, isSwitch := b.Term.(*ir.TermSwitch)
	return cfg.IsRedirectable(b) && !isSwitch
}

// bindLiveOuts records the values that a loop leaves to later blocks, and reports whether it could.
// results takes each phi of the loop to its final value.
func (p pathState) bindLiveOuts(m *countedLoop, results expr.Mapping) bool {
	for _, b := range m.Loop.Blocks {
		for _, inst := range b.Insts {
			v, ok := inst.(value.Value)
			if !ok || !slices.ContainsFunc(p.CFG.Users(v), func(use cfg.Use) bool { return !m.Loop.Contains(use.Block) }) {
				continue
			}
			n := m.GetValueAfter(v, p.Graph.Plus(m.count, -1))
			if n == nil {
				return false
			}
			p.bind(p.Value(v), p.resolve(results(n)))
		}
	}
	return true
}

// findLiveOuts returns the values of the blocks that are used outside the area,
// and those of them from which such a value is computed.
func (l *reroller) findLiveOuts(blocks []*ir.Block, inArea func(*ir.Block) bool) []value.Value {
	var needed []value.Value
	for _, b := range slices.Backward(blocks) {
		for _, inst := range slices.Backward(b.Insts) {
			v, ok := inst.(value.Value)
			if ok && (slices.ContainsFunc(l.GetUsingBlocks(v), func(b *ir.Block) bool { return !inArea(b) }) ||
				slices.ContainsFunc(l.CFG.Users(v), func(use cfg.Use) bool {
					user, ok := use.User.(value.Value)
					_, isPhi := user.(*ir.InstPhi)
					return ok && !isPhi && slices.Contains(needed, user)
				})) {
				needed = append(needed, v)
			}
		}
	}
	return needed
}

// areLiveInsAvailable reports whether every leaf that the region needs is there at the end of b.
func (l *reroller) areLiveInsAvailable(r *ifconvert.Region, b *ir.Block) bool {
	return !slices.ContainsFunc(r.GetLiveIns(), func(liveIn *expr.Node) bool {
		home := l.CFG.BlockOf(liveIn.Value)
		return home != nil && !l.CFG.Dominates(home, b)
	})
}
