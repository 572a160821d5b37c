package transform

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
)

// CallFolder returns the literal that a call or invoke gives, or nil.
// It may only answer for a call that can then be deleted.
type CallFolder func(site value.User, lookup fold.Lookup) value.Value

// Constants is the result of sparse conditional constant propagation: Wegman
// and Zadeck, "Constant Propagation with Conditional Branches". It assumes a
// block dead and a value constant until it sees otherwise, which is how it
// proves whole loops dead.
type Constants struct {
	f     *llfile.Func
	g     *cfg.Graph
	mem   *Memory
	calls CallFolder

	// A value is known, and later may turn out to vary; never the other way round.
	// A nil entry, or none, means that it varies, except that a phi has none until an edge reaches it.
	known   map[value.Value]value.Value
	entered map[*ir.Block]bool
	taken   map[edge]bool

	readers  map[value.Value][]cfg.Use // all users but phis, and the loads that read a value
	feeds    map[value.Value][]phiInput
	carried  map[edge][]phiInput
	newEdges []edge
	changed  []value.Value
}

type edge struct{ from, to *ir.Block }

// phiInput is one entry of a phi. Entries are merged singly, so that a phi
// with many costs time in proportion to their number.
type phiInput struct {
	phi  *ir.InstPhi
	x    value.Value
	edge edge
}

// Propagate analyses the function of g. With mem it sees through allocas, and
// with calls through calls; either may be nil.
func Propagate(f *llfile.Func, g *cfg.Graph, mem *Memory, calls CallFolder) *Constants {
	if mem == nil {
		mem = &Memory{}
	}
	c := &Constants{
		f: f, g: g, mem: mem, calls: calls,
		known:   map[value.Value]value.Value{},
		entered: map[*ir.Block]bool{},
		taken:   map[edge]bool{},
		readers: map[value.Value][]cfg.Use{},
		feeds:   map[value.Value][]phiInput{},
		carried: map[edge][]phiInput{},
	}
	for _, b := range g.RPO() {
		for _, phi := range mem.Phis(b) {
			for _, inc := range phi.Incs {
				in := phiInput{phi, inc.X, edge{inc.Pred.(*ir.Block), b}}
				c.carried[in.edge] = append(c.carried[in.edge], in)
			}
		}
	}
	c.markEdge(edge{to: g.RPO()[0]})
	c.solve()
	return c
}

// Value returns the known value of v, or nil.
func (c *Constants) Value(v value.Value) value.Value {
	return fold.GetKnownValue(c.f.Module, v, c.lookup)
}

// IsLive reports whether b may run.
func (c *Constants) IsLive(b *ir.Block) bool { return c.entered[b] }

// GetKnownSuccessor returns the one block that b's conditional branch or switch can lead to, or nil.
func (c *Constants) GetKnownSuccessor(b *ir.Block) *ir.Block {
	if cond := cfg.GetBranchCondition(b.Term); cond != nil && c.IsLive(b) {
		if i := fold.Successor(b.Term, c.Value(cond)); i >= 0 {
			return cfg.Succs(b)[i]
		}
	}
	return nil
}

// GetKnownOperand returns the operand that a select on a known condition stands for, or nil.
func (c *Constants) GetKnownOperand(inst ir.Instruction) value.Value {
	sel, ok := inst.(*ir.InstSelect)
	if !ok {
		return nil
	}
	switch truth, ok := fold.GetTruthValue(c.Value(sel.Cond)); {
	case truth:
		return sel.ValueTrue
	case ok:
		return sel.ValueFalse
	}
	return nil
}

// Apply replaces each constant value by its literal, folds the decided branches
// and selects, and deletes the dead blocks. It reports whether anything changed.
func (c *Constants) Apply() bool {
	with := map[value.Value]value.Value{}
	jumps := map[*ir.Block]*ir.Block{}
	for _, b := range c.g.RPO() {
		if !c.IsLive(b) {
			continue
		}
		for _, inst := range b.Insts {
			if def, ok := inst.(value.Value); ok && fold.IsLiteral(c.known[def]) {
				with[def] = c.known[def]
			} else if choice := c.GetKnownOperand(inst); choice != nil {
				with[def] = choice
			}
		}
		if invoke, ok := b.Term.(*ir.TermInvoke); ok && c.known[invoke] != nil {
			with[invoke], jumps[b] = c.known[invoke], cfg.Succs(b)[0]
		} else if to := c.GetKnownSuccessor(b); to != nil {
			jumps[b] = to
		}
	}
	c.dropLoopMetadata(jumps)
	c.g.Substitute(with)
	c.g.JumpAll(jumps)
	return c.g.RemoveUnreachable() || len(with)+len(jumps) > 0
}

// dropLoopMetadata strips the latches that will only leave their loop. Their
// promises, such as mustprogress, would otherwise pass to an enclosing loop.
func (c *Constants) dropLoopMetadata(jumps map[*ir.Block]*ir.Block) {
	for b, to := range jumps {
		if c.f.HasMetadata(b.Term, "llvm.loop") && (c.g.LoopOf(b) == nil || c.g.LoopOf(b).Header != to) {
			c.f.CopyLoopMetadata(b.Term, ir.NewUnreachable())
		}
	}
}

func (c *Constants) lookup(v value.Value) value.Value { return c.known[v] }

func (c *Constants) solve() {
	for len(c.newEdges)+len(c.changed) > 0 {
		if n := len(c.changed); n > 0 {
			v := c.changed[n-1]
			c.changed = c.changed[:n-1]
			for _, in := range c.feeds[v] {
				c.merge(in.phi, nil)
			}
			for _, use := range c.readers[v] {
				c.revisit(use.User, use.Block)
			}
			continue
		}
		e := c.newEdges[0]
		c.newEdges = c.newEdges[1:]
		for _, in := range c.carried[e] {
			if c.known[in.x] != nil {
				c.feeds[in.x] = append(c.feeds[in.x], in)
			}
			c.merge(in.phi, c.Value(in.x))
		}
		if !c.entered[e.to] {
			c.visitBlock(e.to)
		}
	}
}

// visitBlock visits b for the first time. Its dominators have been entered, so every
// operand has been computed, and only those still known can change.
func (c *Constants) visitBlock(b *ir.Block) {
	c.entered[b] = true
	for user := range cfg.Instructions(b) {
		if _, ok := user.(*ir.InstPhi); ok {
			continue
		}
		if def, ok := user.(value.Value); ok {
			if x := c.compute(user); x != nil {
				c.known[def] = x
				c.addDependent(user, b)
			}
		}
	}
	if c.GetKnownSuccessor(b) != nil {
		c.addDependent(b.Term, b)
	}
	c.visitTerminator(b)
}

// addDependent has user looked at again if one of the known values that it rests on turns out to vary.
func (c *Constants) addDependent(user value.User, b *ir.Block) {
	inputs := llfile.Operands(user)
	if load, ok := user.(*ir.InstLoad); ok {
		inputs = append(inputs, new(c.mem.Read(load)))
	}
	for _, v := range inputs {
		if c.known[*v] != nil {
			c.readers[*v] = append(c.readers[*v], cfg.Use{User: user, Block: b})
		}
	}
}

func (c *Constants) revisit(user value.User, b *ir.Block) {
	if def, ok := user.(value.Value); ok && c.known[def] != nil {
		c.merge(def, c.compute(user))
	}
	if user == value.User(b.Term) {
		c.visitTerminator(b)
	}
}

// visitTerminator takes the edges that b may take.
func (c *Constants) visitTerminator(b *ir.Block) {
	to := c.GetKnownSuccessor(b)
	if invoke, ok := b.Term.(*ir.TermInvoke); ok && c.known[invoke] != nil {
		to = cfg.Succs(b)[0]
	}
	if to != nil {
		c.markEdge(edge{b, to})
		return
	}
	for _, s := range cfg.Succs(b) {
		c.markEdge(edge{b, s})
	}
}

func (c *Constants) compute(user value.User) value.Value {
	switch user := user.(type) {
	case *ir.InstLoad:
		if read := c.mem.Read(user); read != nil {
			return c.Value(read)
		}
	case *ir.InstCall:
		if llfile.IntrinsicName(user) == "" {
			return c.call(user)
		}
	case *ir.TermInvoke:
		return c.call(user)
	}
	if inst, ok := user.(ir.Instruction); ok {
		return fold.Inst(c.f.Module, inst, c.lookup)
	}
	return nil
}

func (c *Constants) call(site value.User) value.Value {
	if c.calls == nil {
		return nil
	}
	return c.calls(site, c.lookup)
}

func (c *Constants) markEdge(e edge) {
	if !c.taken[e] {
		c.taken[e] = true
		c.newEdges = append(c.newEdges, e)
	}
}

// merge records that def may be x, where nil is any value.
func (c *Constants) merge(def, x value.Value) {
	switch old, computed := c.known[def]; {
	case !computed:
		c.known[def] = x
	case old != nil && !fold.Equal(old, x):
		c.known[def] = nil
		c.changed = append(c.changed, def)
	}
}
