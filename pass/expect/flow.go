package expect

import (
	"math"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
	"llopt/internal/transform"
)

// loopSweeps is how often a function with loops is swept. The first sweep
// ignores back edges, and each later one corrects the phis that they feed.
const loopSweeps = 3

// flow carries distributions forward through one function.
type flow struct {
	*Pass
	f     *llfile.Func
	g     *cfg.Graph
	mem   *transform.Memory
	depth int // of wrappers above this function

	likely map[value.Value]*distribution
	calls  map[value.User]*hint

	// How often a block or edge runs at most, for each run of the entry and each
	// iteration of its loops. They are logarithms, since a long chain would underflow.
	blockRate map[*ir.Block]float64
	edgeRate  map[edge]float64
}

type edge struct{ from, to *ir.Block }

// analyze computes the distributions in f, whose parameters are args where those are not nil.
func (p *Pass) analyze(f *llfile.Func, g *cfg.Graph, args []value.Value, depth int) *flow {
	fl := &flow{
		Pass: p, f: f, g: g, mem: transform.NewMemory(f, g), depth: depth,
		likely: map[value.Value]*distribution{}, calls: map[value.User]*hint{},
		blockRate: map[*ir.Block]float64{}, edgeRate: map[edge]float64{},
	}
	for i, param := range g.Body().Params {
		if i < len(args) && args[i] != nil && args[i].Type().Equal(param.Typ) {
			fl.likely[param] = newConstantDistribution(args[i])
		}
	}
	sweeps := 1
	if len(g.Loops()) > 0 {
		sweeps = loopSweeps
	}
	for range sweeps {
		for _, b := range g.RPO() {
			fl.visit(b)
		}
	}
	return fl
}

// getDistribution returns the distribution of any operand.
func (fl *flow) getDistribution(v value.Value) *distribution {
	if l := fl.likely[v]; l != nil {
		return l
	}
	return newConstantDistribution(fold.GetKnownValue(fl.f.Module, v, fold.LookUpNothing))
}

// getConstant is the [fold.Lookup] of the values that are certain.
func (fl *flow) getConstant(v value.Value) value.Value { return fl.likely[v].getConstant() }

func (fl *flow) visit(b *ir.Block) {
	fl.blockRate[b] = fl.getBlockFrequency(b)
	for _, phi := range fl.mem.Phis(b) {
		var alternatives []alternative
		for _, inc := range phi.Incs {
			if rate, ok := fl.edgeRate[edge{inc.Pred.(*ir.Block), b}]; ok {
				alternatives = append(alternatives, alternative{fl.getDistribution(inc.X), math.Exp(min(0, rate-fl.blockRate[b]))})
			}
		}
		fl.likely[phi] = merge(alternatives)
	}
	for user := range cfg.Instructions(b) {
		if _, isPhi := user.(*ir.InstPhi); isPhi {
			continue
		}
		if def, ok := user.(value.Value); ok {
			fl.likely[def] = fl.compute(user, b)
		}
	}
	fl.computeEdgeProbabilities(b)
}

func (fl *flow) compute(user value.User, b *ir.Block) *distribution {
	if h := fl.matchHint(user, b); h != nil {
		fl.calls[user] = h
		return h.result
	}
	switch inst := user.(type) {
	case *ir.InstSelect:
		return fl.choose(inst)
	case *ir.InstLoad:
		if read := fl.mem.Read(inst); read != nil {
			return fl.getDistribution(read)
		}
	}
	if inst, ok := user.(ir.Instruction); ok {
		return fl.apply(inst)
	}
	return nil
}

func (fl *flow) choose(sel *ir.InstSelect) *distribution {
	cond := fl.getDistribution(sel.Cond)
	if truth, ok := fold.GetTruthValue(cond.getConstant()); truth {
		return fl.getDistribution(sel.ValueTrue)
	} else if ok {
		return fl.getDistribution(sel.ValueFalse)
	}
	return merge([]alternative{
		{fl.getDistribution(sel.ValueTrue), 1 - cond.getProbability(fold.Bool(false))},
		{fl.getDistribution(sel.ValueFalse), 1 - cond.getProbability(fold.Bool(true))},
	})
}

// maxHintedOperands bounds the combinations that apply tries.
const maxHintedOperands = 2

// apply folds inst for each combination of its operands' outcomes, which it takes to be independent.
func (fl *flow) apply(inst ir.Instruction) *distribution {
	var hinted []value.Value
	for _, slot := range llfile.Operands(inst) {
		if l := fl.likely[*slot]; l != nil && l.hinted && !slices.Contains(hinted, *slot) {
			if hinted = append(hinted, *slot); len(hinted) > maxHintedOperands {
				return nil
			}
		}
	}
	if len(hinted) == 0 {
		return newConstantDistribution(fold.Inst(fl.f.Module, inst, fl.getConstant))
	}
	x, y := hinted[0], value.Value(nil)
	if len(hinted) > 1 {
		y = hinted[1]
	}
	result := &distribution{}
	result.derive(fl.likely[x])
	result.derive(fl.likely[y])
	for _, ox := range fl.likely[x].listOutcomes() {
		for _, oy := range fl.likely[y].listOutcomes() {
			folded := fold.Inst(fl.f.Module, inst, func(v value.Value) value.Value {
				switch v {
				case x:
					return ox.value
				case y:
					return oy.value
				}
				return fl.getConstant(v)
			})
			// If an operand is not what was expected, the result is taken not to be either.
			result.add(outcome{value: folded, except: ox.except || oy.except, p: ox.p * oy.p})
		}
	}
	return result.keepIfInformative()
}

// getBlockFrequency sums the forward edges into b.
func (fl *flow) getBlockFrequency(b *ir.Block) float64 {
	idom := fl.g.Idom(b)
	if idom == nil {
		return 0
	}
	rate := math.Inf(-1)
	for _, pred := range slices.Compact(slices.Clone(fl.g.Preds(b))) {
		if fl.g.Reachable(pred) && fl.g.Order(pred) < fl.g.Order(b) {
			rate = addLogs(rate, fl.edgeRate[edge{pred, b}])
		}
	}
	if l := fl.g.LoopOf(idom); l == nil || l.Contains(b) {
		rate = min(rate, fl.blockRate[idom])
	}
	return rate
}

func (fl *flow) computeEdgeProbabilities(b *ir.Block) {
	cond := fl.getDistribution(cfg.GetBranchCondition(b.Term))
	probabilities := cond.getBranchProbabilities(b.Term)
	if probabilities != nil && fl.hasProfile(b.Term) {
		probabilities = nil
	}
	total := map[*ir.Block]float64{}
	for i, s := range cfg.Succs(b) {
		if probabilities == nil {
			total[s] = 1
		} else {
			total[s] += probabilities[i]
		}
	}
	for s, share := range total {
		rate := fl.blockRate[b] + math.Log(max(share, tolerance))
		// An exit that each iteration rarely takes may still be how the loop always ends.
		for l := fl.g.LoopOf(b); l != nil && !l.Contains(s); l = l.Parent {
			rate = fl.blockRate[l.Header]
		}
		fl.edgeRate[edge{b, s}] = rate
	}
}

// addLogs returns log(exp(a) + exp(b)).
func addLogs(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }
