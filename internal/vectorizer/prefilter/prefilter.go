// Package prefilter runs the usual iterations of a loop in vectors, where the loop as a whole has no vector form.
//
//	for (i = 0; i + m <= n; i++)                    for (i = 0; i + m <= n; i++) {
//	    if (!memcmp(text + i, word, m))     =>          i += the number of positions at which text does not start as word does;
//	        report(i);                                  if (!memcmp(text + i, word, m)) report(i);
//	                                                }
//
// The fast path is the short way through the body: it calls nothing, leaves an inner loop at once, and adds the least
// to each index. It is converted as a loop of its own, in which every branch to other code is an exit. The vectorizer
// makes a search of that loop, and the original body runs the iteration that the search stops at: a candidate.
//
// Which path counts as fast is a guess that affects speed alone. An exit that is taken needlessly is harmless too, since
// the original body decides again. So the exits may be simplified to any weaker condition.
package prefilter

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A Scope says how much of the body belongs to the fast path.
type Scope int

// The scopes. A wider one finds fewer candidates, and a narrower one has fewer loads that must be speculated.
const (
	// WideScope adds the short branches beside the shortest path, and compares two elements of a pattern.
	WideScope Scope = iota
	NarrowScope
)

// countCompared returns how many iterations of an inner loop, or bytes of a memcmp, the fast path runs.
func (s Scope) countCompared() int { return 2 - int(s) }

// A Filter is the fast path of one loop. Making one changes nothing in the function.
type Filter struct {
	// Region starts from the values that the loop's back edges bring. It has no Resume until Insert.
	Region *ifconvert.Region
	// Instructions are those of the shortest path.
	Instructions []ir.Instruction
	// IsMerge says that the loop compares the next elements of two sequences, and the fast path advances in only one.
	IsMerge bool

	source *ifconvert.Function
	header *ir.Block
	states []state
	bound  *bound           // nil if a counter must end the intervals
	setup  []ir.Instruction // define live-ins of Region, and are in no block yet
}

// state is one phi of the loop's header.
type state struct {
	phi *ir.InstPhi
	// next, which is in no block yet, will merge the values of the back edges.
	next *ir.InstPhi
}

// New returns the fast path of a loop, or nil if it has none or that is the whole body.
func New(source *ifconvert.Function, loop *cfg.Loop, scope Scope, boundaryBytes int64) *Filter {
	preds := source.CFG.Preds(loop.Header)
	isUnsupported := func(phi *ir.InstPhi) bool { _, ok := expr.TypeOf(phi.Type()); return !ok }
	if slices.ContainsFunc(preds, func(b *ir.Block) bool { return !cfg.IsRedirectable(b) }) || slices.ContainsFunc(cfg.Phis(loop.Header), isUnsupported) {
		return nil
	}
	conv := source.NewConverter(loop)
	p := findFastPath(conv, loop, scope)
	if p == nil {
		return nil
	}
	f := &Filter{source: source, header: loop.Header}
	for _, n := range p.listShortestPath() {
		f.Instructions = append(f.Instructions, n.block.Insts...)
	}
	for _, phi := range cfg.Phis(loop.Header) {
		f.states = append(f.states, state{phi, &ir.InstPhi{Typ: phi.Type()}})
	}
	if f.Region, f.bound = convertPath(p, f.states); f.Region == nil {
		return nil
	}
	f.IsMerge = isMerge(f.Region.Body)
	f.substituteInductions()
	weakenExits(f.Region.Body)
	f.setup = hoistPatternLoads(p, f.Region, boundaryBytes)
	f.isolateInputs()
	return f
}

// substituteInductions replaces the carried values that gain an invariant amount with functions of the iteration.
func (f *Filter) substituteInductions() {
	r := f.Region
	g, inductions := r.Graph, map[*expr.Node]*expr.Node{}
	r.Carried = slices.DeleteFunc(r.Carried, func(c expr.Carried) bool {
		if c.Next == c.Phi {
			inductions[c.Phi] = c.Init
		} else if !c.Phi.Type.IsFloat() && c.Phi.Type != expr.Bool && g.Difference(c.Next, c.Phi).IsInvariant() {
			inductions[c.Phi] = g.Induction(c.Init, g.Difference(c.Next, c.Phi), 0)
		}
		return inductions[c.Phi] != nil
	})
	mapped := g.Replacer(inductions)
	r.Map(mapped)
	if r.MapBindings(mapped); f.bound != nil {
		if f.bound.index = mapped(f.bound.index); f.bound.getStep(g) == 0 {
			f.bound = nil
		}
	}
}

// isMerge reports whether an exit orders two loads, of which one is at an index that the fast path does not advance.
func isMerge(body *ifconvert.Body) bool {
	var still, moving []*expr.Node
	for _, c := range body.Carried {
		if c.Next == c.Phi {
			still = append(still, c.Phi)
		} else {
			moving = append(moving, c.Phi)
		}
	}
	usesStill, usesMoving, found := expr.DependsOn(still...), expr.DependsOn(moving...), false
	expr.Walk(func(n *expr.Node) bool {
		if (n.Op == expr.ULt || n.Op == expr.SLt || n.Op == expr.FCmp) && n.Args[0].Op == expr.Load && n.Args[1].Op == expr.Load {
			a, b := n.Args[0].Address(), n.Args[1].Address()
			found = found || usesMoving(a) != usesMoving(b) && (usesMoving(a) || usesStill(a)) && (usesMoving(b) || usesStill(b))
		}
		return !found
	}, body.Roots()...)
	return found
}
