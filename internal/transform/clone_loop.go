package transform

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// A LoopCopy is a copy of a loop's blocks, in no function yet. Its header's phis still name the original's preheader.
type LoopCopy struct {
	Blocks []*ir.Block // in the order of the loop's
	loop   *cfg.Loop
	values map[value.Value]value.Value
}

// CloneLoop copies a loop. Each block's name gets the prefix.
func CloneLoop(f *llfile.Func, loop *cfg.Loop, prefix string) *LoopCopy {
	c := &LoopCopy{loop: loop, values: map[value.Value]value.Value{}}
	for _, b := range loop.Blocks {
		copied := ir.NewBlock(prefix + b.Name())
		for _, inst := range b.Insts {
			clone := f.Clone(inst)
			if named, ok := clone.(value.Named); ok {
				named.SetName("")
				c.values[inst.(value.Value)] = named
			}
			copied.Insts = append(copied.Insts, clone)
		}
		if copied.Term = f.CloneTerminator(b.Term); f.HasMetadata(b.Term, "llvm.loop") {
			f.SetLoopProperties(copied.Term, b.Term)
		}
		c.Blocks, c.values[b] = append(c.Blocks, copied), copied
	}
	c.mapOperands(c.values)
	for _, b := range c.Blocks {
		for _, next := range cfg.Succs(b) {
			cfg.Retarget(b.Term, next, c.GetBlock(next))
		}
		for _, phi := range cfg.Phis(b) {
			for _, inc := range phi.Incs {
				inc.Pred = c.Get(inc.Pred)
			}
		}
	}
	return c
}

// Get returns what stands for v in the copy. That is v itself if it is from outside the loop.
func (c *LoopCopy) Get(v value.Value) value.Value {
	if copied := c.values[v]; copied != nil {
		return copied
	}
	return v
}

// GetBlock is Get for a block.
func (c *LoopCopy) GetBlock(b *ir.Block) *ir.Block { return c.Get(b).(*ir.Block) }

// Replace makes the copy use other values for some of the original's instructions. Their clones stay, unused.
func (c *LoopCopy) Replace(with map[value.Value]value.Value) {
	ofClones := map[value.Value]value.Value{}
	for original, replacement := range with {
		ofClones[c.values[original]], c.values[original] = replacement, replacement
	}
	c.mapOperands(ofClones)
}

func (c *LoopCopy) mapOperands(with map[value.Value]value.Value) {
	var slots []*value.Value
	for _, b := range c.Blocks {
		for user := range cfg.Instructions(b) {
			slots = llfile.AppendOperands(slots[:0], user)
			for _, slot := range slots {
				if replacement := with[*slot]; replacement != nil {
					*slot = replacement
				}
			}
		}
	}
}

// AddExitEdges gives the phis of the loop's exit blocks an entry for each edge from the copy.
func (c *LoopCopy) AddExitEdges() {
	for _, b := range c.loop.Blocks {
		for _, exit := range slices.DeleteFunc(cfg.Succs(b), c.loop.Contains) {
			for _, phi := range cfg.Phis(exit) {
				phi.Incs = append(phi.Incs, &ir.Incoming{X: c.Get(cfg.Incoming(phi, b)), Pred: c.GetBlock(b)})
			}
		}
	}
}
