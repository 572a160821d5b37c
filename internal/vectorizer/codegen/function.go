// Package codegen writes plans as IR. It is the only phase that changes a function, and it never rejects.
//
// The new code is written with variables, as a front end would write it. Commit then turns
// those, and the original values that now have a second definition, into phis.
package codegen

import (
	"slices"
	"strconv"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/transform"
)

// Loop properties, beside LLVM's own, that keep a second run from doing the work again.
const (
	// Done marks the new loops, and the old ones that they fall back on.
	Done = "llopt.done"
	// ScalarEpilogue marks a new scalar loop that a masked vector iteration could replace.
	ScalarEpilogue = "llopt.remainder"
)

// Function collects the new code for the loops of one function.
type Function struct {
	f    *llfile.Func
	body *ir.Func
	out  *irbuild.Function

	after      map[*ir.Block][]*ir.Block // new blocks, by the old one that they follow
	entries    map[*ir.Block]*ir.Block   // the new block that stands on the edge into a loop, by header
	originals  map[*ir.Block]*ir.Block   // the block that enters a nest past all its versions, by header
	redefined  map[value.Value]irbuild.Variable
	alwaysLive []*ir.InstAlloca
}

// NewFunction starts to add vector code to a function. Until Commit it is not valid IR.
func NewFunction(f *llfile.Func, body *ir.Func) *Function {
	return &Function{
		f: f, body: body, out: irbuild.NewFunction(f),
		after: map[*ir.Block][]*ir.Block{}, entries: map[*ir.Block]*ir.Block{}, originals: map[*ir.Block]*ir.Block{},
		redefined: map[value.Value]irbuild.Variable{},
	}
}

// getRedefinition returns the variable through which all later code will see an old value.
func (fn *Function) getRedefinition(v value.Value) irbuild.Variable {
	if _, ok := fn.redefined[v]; !ok {
		fn.redefined[v] = fn.out.NewVariable("vec.out", v.Type())
	}
	return fn.redefined[v]
}

// allowVectorWidth keeps llc from splitting vectors that the function's attributes call too wide.
func (fn *Function) allowVectorWidth(target *irbuild.Subtarget) {
	const attribute = "min-legal-vector-width"
	if text, ok := fn.f.Attr(attribute); ok && target.RegisterBits > 256 {
		if bits, _ := strconv.Atoi(text); bits < target.RegisterBits {
			fn.f.SetAttr(attribute, strconv.Itoa(target.RegisterBits))
		}
	}
}

// Commit makes the function valid again.
func (fn *Function) Commit(g *cfg.Graph) {
	var blocks []*ir.Block
	for _, b := range fn.body.Blocks {
		blocks = append(append(blocks, b), fn.after[b]...)
	}
	for _, b := range blocks {
		b.Parent = fn.body
	}
	fn.body.Blocks = blocks
	fn.routeThroughVariables()
	blocks[0].Insts = slices.Concat(fn.out.Allocas, blocks[0].Insts)
	if fn.out.HasHiddenEffects {
		fn.f.DropMemoryEffects()
	}
	g.Invalidate()
	if len(fn.alwaysLive) > 0 {
		g.RemoveInsts(fn.marksLifetime)
	}
	g.RemoveUnreachable()
	transform.PromoteAllocas(fn.f, g)
	transform.Simplify(fn.f, g)
	fn.f.MarkChanged()
}

func (fn *Function) marksLifetime(inst ir.Instruction) bool {
	call, ok := inst.(*ir.InstCall)
	if !ok || !fold.IsLifetimeMarker(call) {
		return false
	}
	args := llfile.Args(call)
	local, _ := args[len(args)-1].(*ir.InstAlloca)
	return slices.Contains(fn.alwaysLive, local)
}

// routeThroughVariables stores each redefined value where the original code computes
// it, and loads it wherever another block uses it.
func (fn *Function) routeThroughVariables() {
	if len(fn.redefined) == 0 {
		return
	}
	home := map[value.Value]*ir.Block{}
	for _, b := range fn.body.Blocks {
		for _, inst := range b.Insts {
			if v, ok := inst.(value.Value); ok {
				if _, redefined := fn.redefined[v]; redefined {
					home[v] = b
				}
			}
		}
	}
	before := map[*ir.Block][]ir.Instruction{} // loads, to go after the phis
	last := map[*ir.Block][]ir.Instruction{}   // loads for phis, and stores
	reroute := func(slot *value.Value, b *ir.Block, into map[*ir.Block][]ir.Instruction) {
		if from := home[*slot]; from != nil && from != b {
			load := fn.redefined[*slot].Read()
			into[b], *slot = append(into[b], load), load
		}
	}
	for _, b := range fn.body.Blocks {
		for user := range cfg.Instructions(b) {
			if v, ok := user.(value.Value); ok && home[v] != nil {
				last[b] = append(last[b], fn.redefined[v].Write(v))
			}
			phi, ok := user.(*ir.InstPhi)
			if !ok {
				for _, slot := range llfile.Operands(user) {
					reroute(slot, b, before)
				}
				continue
			}
			for i, inc := range phi.Incs {
				// Two edges from one block must bring the same value.
				if same := slices.IndexFunc(phi.Incs, func(other *ir.Incoming) bool { return other.Pred == inc.Pred }); home[inc.X] != nil && same < i {
					inc.X = phi.Incs[same].X
				}
				reroute(&inc.X, inc.Pred.(*ir.Block), last)
			}
		}
	}
	for _, b := range fn.body.Blocks {
		head := len(cfg.Phis(b))
		if head < len(b.Insts) {
			if _, pinned := b.Insts[head].(*ir.InstLandingPad); pinned {
				head++
			}
		}
		if len(before[b])+len(last[b]) > 0 {
			b.Insts = slices.Concat(b.Insts[:head], before[b], b.Insts[head:], last[b])
		}
	}
}
