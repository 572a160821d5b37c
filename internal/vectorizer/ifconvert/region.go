package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
)

// Region is an if-converted loop and the edges where new code can join the old.
//
//	From ──▶ new code ──▶ Finish.Block      when it has run every iteration
//	  │          └──────▶ Loop.Header       through Resume, to run the rest
//	  └────▶ original code                       when it does not run at all
//
// In a Binding, Iter is the number of iterations done and each Phi is its
// carried value after them.
type Region struct {
	*Body
	Loop         *cfg.Loop
	Unrolled     *cfg.Loop // an unrolled copy that shares the iterations with Loop, or nil
	UnrollFactor int       // iterations in one of the unrolled copy
	Period       int       // iterations of Loop in one of Body, where they were joined; else 0
	// Copies is how many iterations make one of Loop. The original code takes over only after a multiple.
	Copies      int64
	VectorLoops []*cfg.Loop // LLVM's vector loops, which start after From
	// VectorStep is the most iterations that they do at once. They compute what the scalar loop
	// does only if no two of so many iterations depend on each other.
	VectorStep  int
	VectorSteps []int       // of each of VectorLoops
	Blocks      []*ir.Block // those whose work Body is

	// The new code starts in place of From's terminator or, if OnEdge, on its edge to the header.
	From   *ir.Block
	OnEdge bool
	Bypass *Bypass // nil if the Vector loops must stay
	// ScalarPath is the same branch, also where skipping the vector loops is proven only under Preconditions.
	ScalarPath *Bypass

	Resume  []Binding   // for the header's phis; nil if the original loop cannot take over
	Skipped []Binding   // values between From and the loop that are used later
	Exit    *RegionExit // nil if the last iteration is left to the original loop

	// Preconditions lists what must hold for the new code to run at all.
	Preconditions []*expr.Node
	// WidthTest, if it is not nil, is a precondition that often fails: that the unrolled inner loops have their trip count.
	WidthTest *expr.Node

	// GetDereferenceable returns locations that can be read, since the program has just accessed them.
	GetDereferenceable func() []Location
	// Locals must lose their lifetime markers, which the new code does not repeat.
	Locals []*ir.InstAlloca
	// IsSLPVectorized says that the loop works on short vectors, whose lanes are if-converted one by one.
	IsSLPVectorized bool
	// SpeculatesFloats says that the program skips a float operation in some iterations.
	SpeculatesFloats bool
	// Approximations names the math functions whose calls must become inline code if the region does.
	Approximations []string
	// MayBeEmpty says that some path through the original code runs no iteration.
	MayBeEmpty bool
	// ScopesHold says that scoped alias metadata holds between iterations.
	ScopesHold bool
}

// Bypass is the branch that skips LLVM's vector loops if its condition is When.
type Bypass struct {
	Branch *ir.TermCondBr
	When   bool
}

// Binding gives the node that stands for an IR value.
type Binding struct {
	Value value.Value
	Node  *expr.Node
}

// RegionExit is where the Last exit leads.
type RegionExit struct {
	Block  *ir.Block
	Phis   []Binding // one for each phi of Block
	Values []Binding // values of the loop that are used later in another path
}

// MapBindings replaces the nodes of all bindings.
func (r *Region) MapBindings(mapped expr.Mapping) {
	for _, list := range r.listBindings() {
		for i := range list {
			list[i].Node = mapped(list[i].Node)
		}
	}
}

func (r *Region) listBindings() [][]Binding {
	lists := [][]Binding{r.Resume, r.Skipped}
	if r.Exit != nil {
		lists = append(lists, r.Exit.Phis, r.Exit.Values)
	}
	return lists
}

// GetLiveIns returns every value from outside that the region needs.
func (r *Region) GetLiveIns() []*expr.Node {
	roots := slices.Concat(r.Roots(), r.Preconditions)
	for _, c := range r.Carried {
		roots = append(roots, c.Init)
	}
	for _, binding := range slices.Concat(r.listBindings()...) {
		roots = append(roots, binding.Node)
	}
	return expr.Find(expr.LiveIn, roots...)
}

// Members lists the scalar loops that the region stands for.
func (r *Region) Members() []*cfg.Loop {
	if r.Unrolled == nil {
		return []*cfg.Loop{r.Loop}
	}
	return []*cfg.Loop{r.Loop, r.Unrolled}
}

// NewRegion returns the region of a loop that stands alone.
func (s *LoopScope) NewRegion() *Region {
	r := &Region{Body: s.Body.Clone(), Loop: s.Loop, Blocks: s.Loop.Blocks, UnrollFactor: 1, From: s.Preheader, OnEdge: true, Resume: []Binding{}}
	for _, phi := range cfg.Phis(s.Loop.Header) {
		r.Resume = append(r.Resume, Binding{phi, s.values[phi]})
	}
	if exit := s.GetLatchExit(); exit != nil {
		r.Exit = s.newRegionExit(exit, func(v value.Value) *expr.Node { return s.GetValueAfter(v, s.Graph.Plus(s.Graph.Iter(0), -1)) })
	}
	return r
}

// newRegionExit binds what is needed after the latch's exit. It returns nil if getFinalValue does for some value.
func (s *LoopScope) newRegionExit(exit *ir.Block, getFinalValue func(value.Value) *expr.Node) *RegionExit {
	regionExit, complete := &RegionExit{Block: exit}, true
	bind := func(name, v value.Value) Binding {
		n := getFinalValue(v)
		complete = complete && n != nil
		return Binding{name, n}
	}
	for _, phi := range cfg.Phis(exit) {
		regionExit.Phis = append(regionExit.Phis, bind(phi, cfg.Incoming(phi, s.Latch)))
	}
	for _, b := range s.Loop.Blocks {
		for _, inst := range b.Insts {
			if v, ok := inst.(value.Value); ok && s.CFG.Dominates(b, s.Latch) && s.isUsedAfter(v, exit) {
				regionExit.Values = append(regionExit.Values, bind(v, v))
			}
		}
	}
	if !complete {
		return nil
	}
	return regionExit
}

// GetLatchExit returns the block to which the latch leaves the loop, or nil.
func (s *LoopScope) GetLatchExit() *ir.Block {
	if _, ok := s.Latch.Term.(*ir.TermCondBr); ok && s.CFG.LoopOf(s.Latch) == s.Loop {
		for _, next := range cfg.Succs(s.Latch) {
			if !s.Loop.Contains(next) {
				return next
			}
		}
	}
	return nil
}

// isUsedAfter reports whether a use of v outside the loop may follow the block exit.
func (s *LoopScope) isUsedAfter(v value.Value, exit *ir.Block) bool {
	return slices.ContainsFunc(s.GetUsingBlocks(v), func(b *ir.Block) bool {
		if s.Loop.Contains(b) {
			return false
		}
		// A block that only another exit leads to sees the original loop's own values.
		for !s.Loop.Contains(s.CFG.Idom(b)) {
			b = s.CFG.Idom(b)
		}
		return b == exit || slices.ContainsFunc(s.CFG.Preds(b), func(pred *ir.Block) bool { return !s.Loop.Contains(pred) })
	})
}

// GetUsingBlocks returns where v is needed. A phi needs it at the end of a predecessor.
func (f *Function) GetUsingBlocks(v value.Value) []*ir.Block {
	var blocks []*ir.Block
	for _, use := range f.CFG.Users(v) {
		phi, ok := use.User.(*ir.InstPhi)
		if !ok {
			blocks = append(blocks, use.Block)
			continue
		}
		for _, inc := range phi.Incs {
			if inc.X == v {
				blocks = append(blocks, inc.Pred.(*ir.Block))
			}
		}
	}
	return slices.DeleteFunc(blocks, func(b *ir.Block) bool { return !f.CFG.Reachable(b) })
}

// GetValueAfter returns v's value in the iteration numbered last, in terms of the
// carried values after it, or nil if it needs more than those.
func (s *LoopScope) GetValueAfter(v value.Value, last *expr.Node) *expr.Node {
	if !IsConvertible(v) {
		return nil
	}
	nexts := map[*expr.Node]*expr.Node{s.Graph.Iter(0): last}
	for _, c := range s.Body.Carried {
		if !c.Next.IsIndexOnly() {
			nexts[c.Next] = c.Phi
		}
	}
	complete := true
	n := s.Graph.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		if nexts[n] == nil && (n.Op == expr.Phi || n.Op == expr.Scope && !n.IsInvariant()) {
			complete = false
		}
		return nexts[n]
	})(s.Value(v))
	if !complete {
		return nil
	}
	return n
}

// RecordFacts gives a region of this loop what the conversion has seen of its instructions.
func (s *LoopScope) RecordFacts(r *Region) {
	r.IsSLPVectorized, r.Locals, r.SpeculatesFloats, r.Copies = len(s.skipped) == 0 && GetMaxLanes(s.Loop) > 0, s.locals, s.speculatesFloats, 1
	r.IsSLPVectorized = r.IsSLPVectorized || s.multipliesComplex // LLVM packs the two parts
	r.Approximations = slices.Sorted(slices.Values(s.approximations))
	r.ScopesHold = !slices.ContainsFunc(r.Members(), func(member *cfg.Loop) bool {
		return slices.ContainsFunc(member.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Insts, s.Func.DeclaresAliasScope) })
	})
}

// Copy returns a region that may be edited apart from r.
func (r *Region) Copy() *Region {
	copied := new(*r)
	copied.Body, copied.Preconditions = r.Clone(), slices.Clone(r.Preconditions)
	copied.Resume, copied.Skipped = slices.Clone(r.Resume), slices.Clone(r.Skipped)
	if r.Exit != nil {
		copied.Exit = &RegionExit{r.Exit.Block, slices.Clone(r.Exit.Phis), slices.Clone(r.Exit.Values)}
	}
	return copied
}
