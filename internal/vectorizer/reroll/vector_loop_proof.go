package reroll

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// maxVectorStep bounds the iterations in one iteration of a vector loop that is compared as scalars.
const maxVectorStep = 256

// A vectorLoopVisit is one vector loop on one path.
type vectorLoopVisit struct {
	*countedLoop
	body    *ifconvert.Body           // with the path's values
	done    *expr.Node                // iterations before it
	results map[*expr.Node]*expr.Node // for each phi, the unknown that stands for its final value
}

// A carriedState is the value of one of the scalar loop's phis at some point on a path.
type carriedState struct {
	combine  *expr.Node // the associative operation over operands; nil if there is one operand
	operands []*expr.Node
}

// provePath reports whether a path does the work of whole, given the checks that it adds to preconditions.
func (p *vectorLoopProof) provePath(path *vectorLoopPath, whole *ifconvert.Region, bypass *vectorLoopPath) bool {
	if path == bypass {
		return true
	}
	normalize := newNormalizer(p.Graph)
	state := make([]carriedState, len(whole.Carried))
	for i, c := range whole.Carried {
		state[i] = carriedState{findReductionOperation(c.Next, c.Phi), []*expr.Node{c.Init}}
	}
	for _, visit := range path.visits {
		if !p.proveVisit(visit, whole.Body, state, normalize) {
			return false
		}
	}
	if path.exit != nil {
		return p.proveExit(path, whole, bypass, state, normalize)
	}
	return p.proveEpilogue(path, whole, state, normalize)
}

// newNormalizer returns a mapping under which two computations of one value are one node. A load
// keeps only its address: a plan's checks for overlap make its position among the stores immaterial.
func newNormalizer(g *expr.Graph) expr.Mapping {
	canonical := g.Canonicalizer(false)
	plain := g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.Op != expr.Load {
			return nil
		}
		return g.Load(n.Type, 0, g.True(), canonical(mapped(n.Address())), expr.Position{}, n.Src)
	})
	return func(n *expr.Node) *expr.Node { return canonical(plain(n)) }
}

// proveVisit compares a vector loop with the iterations that it stands for, and advances state past them.
func (p *vectorLoopProof) proveVisit(visit vectorLoopVisit, whole *ifconvert.Body, state []carriedState, normalize expr.Mapping) bool {
	g, vector := p.Graph, visit.body.Clone()
	if len(vector.Stores) != visit.factor*len(whole.Stores) ||
		slices.ContainsFunc(vector.Loads(), func(n *expr.Node) bool { return n.Position().Stores > 0 }) {
		return false
	}
	inductions := map[*expr.Node]*expr.Node{}
	for _, c := range vector.Carried {
		if step := g.Difference(c.Next, c.Phi); !c.Phi.Type.IsFloat() && c.Phi.Type != expr.Bool && step.IsInvariant() {
			inductions[c.Phi] = g.Induction(c.Init, step, 0)
		}
	}
	vector.Map(g.Replacer(inductions))

	// iterations[j] takes a node of the scalar loop to the iteration that lane j stands for.
	first := g.Add(visit.done, g.ByConst(expr.Mul, g.Iter(0), int64(visit.factor)))
	values := make([]map[*expr.Node]*expr.Node, visit.factor)
	for j := range values {
		values[j] = map[*expr.Node]*expr.Node{g.Iter(0): g.Plus(first, int64(j))}
	}
	for i, c := range whole.Carried {
		if state[i].combine == nil && !p.matchPrevious(visit, vector, c, &state[i], values, normalize) {
			return false
		}
	}
	iterations := make([]expr.Mapping, visit.factor)
	for j := range iterations {
		iterations[j] = g.Replacer(values[j])
	}
	// A lane holds a part of a reduction, so nothing else may read the running value.
	rest := whole.Clone()
	for i, c := range whole.Carried {
		if state[i].combine == nil {
			continue
		}
		rest.Carried = slices.Delete(slices.Clone(whole.Carried), i, i+1)
		if slices.ContainsFunc(rest.Roots(), expr.DependsOn(c.Phi)) || !p.matchReduction(visit, vector, c, &state[i], iterations, normalize) {
			return false
		}
	}
	return matchStores(g, vector.Stores, whole.Stores, iterations, normalize)
}

// matchPrevious finds the lane that hands a value of the last iteration to the next vector iteration.
func (p *vectorLoopProof) matchPrevious(visit vectorLoopVisit, vector *ifconvert.Body, c expr.Carried, state *carriedState, values []map[*expr.Node]*expr.Node, normalize expr.Mapping) bool {
	if len(expr.Find(expr.Phi, c.Next)) > 0 {
		return false
	}
	getNext := func(j int) *expr.Node { return p.Graph.At(c.Next, 0, values[j][p.Graph.Iter(0)]) }
	last := normalize(getNext(len(values) - 1))
	i := slices.IndexFunc(vector.Carried, func(lane expr.Carried) bool {
		return normalize(lane.Next) == last && state.equals(normalize, lane.Init)
	})
	if i < 0 {
		return false
	}
	values[0][c.Phi], state.operands = vector.Carried[i].Phi, []*expr.Node{visit.results[vector.Carried[i].Phi]}
	for j := 1; j < len(values); j++ {
		values[j][c.Phi] = getNext(j - 1)
	}
	return true
}

// matchReduction finds, for each iteration, a lane of its own that takes in what that iteration does.
func (p *vectorLoopProof) matchReduction(visit vectorLoopVisit, vector *ifconvert.Body, c expr.Carried, state *carriedState, iterations []expr.Mapping, normalize expr.Mapping) bool {
	accumulator := p.Graph.Phi(c.Phi.Type, 0, 1<<16-1)
	lanes := map[*expr.Node][]expr.Carried{}
	for _, lane := range vector.Carried {
		if lane.Phi.Type == c.Phi.Type {
			update := normalize(p.Graph.Substitute(lane.Next, lane.Phi, accumulator))
			lanes[update] = append(lanes[update], lane)
		}
	}
	next := p.Graph.Substitute(c.Next, c.Phi, accumulator)
	var starts, results []*expr.Node
	for _, iteration := range iterations {
		update := normalize(iteration(next))
		if len(lanes[update]) == 0 {
			return false
		}
		starts, results = append(starts, lanes[update][0].Init), append(results, visit.results[lanes[update][0].Phi])
		lanes[update] = lanes[update][1:]
	}
	startsAlike := state.equals(normalize, starts...)
	state.operands = results
	return startsAlike
}

// matchStores reports whether the vector stores are those of the iterations, each to an address of its own.
func matchStores(g *expr.Graph, vector, scalar []ifconvert.Store, iterations []expr.Mapping, normalize expr.Mapping) bool {
	byAddress := map[*expr.Node]ifconvert.Store{}
	for _, s := range vector {
		byAddress[normalize(s.Address)] = s
	}
	for _, iteration := range iterations {
		for _, s := range scalar {
			address := normalize(iteration(s.Address))
			lane, ok := byAddress[address]
			if delete(byAddress, address); !ok || normalize(lane.Predicate) != normalize(iteration(s.Predicate)) {
				return false
			}
			if predicated := g.Assuming(normalize(lane.Predicate)); predicated(normalize(lane.Value)) != predicated(normalize(iteration(s.Value))) {
				return false
			}
		}
	}
	return true
}

// proveEpilogue compares the epilogue, with a path's values, with the iterations that are left.
func (p *vectorLoopProof) proveEpilogue(path *vectorLoopPath, whole *ifconvert.Region, state []carriedState, normalize expr.Mapping) bool {
	g, rest := p.Graph, p.epilogue.Clone()
	rest.Map(g.Replacer(path.known))
	// LLVM writes what is left after "n & -8" iterations "n & 7".
	if count, mask, ok := path.done.ByConst(expr.And); ok {
		remainder, left := g.ByConst(expr.And, count, mask&-mask-1), g.Sub(count, path.done)
		if slices.Contains(expr.Find(expr.And, rest.Roots()...), remainder) && p.requireEqual(path, remainder, left) {
			rest.Map(g.Replacer(map[*expr.Node]*expr.Node{remainder: left}))
		}
	}
	later := g.Replacer(map[*expr.Node]*expr.Node{g.Iter(0): g.Add(g.Iter(0), path.done)})
	isSame := func(own, ofWhole *expr.Node) bool { return normalize(own) == normalize(later(ofWhole)) }
	for i, c := range rest.Carried {
		if !state[i].equals(normalize, c.Init) || !isSame(c.Next, whole.Carried[i].Next) {
			return false
		}
	}
	for i, s := range rest.Stores {
		if other := whole.Stores[i]; !isSame(s.Address, other.Address) || !isSame(s.Value, other.Value) || !isSame(s.Predicate, other.Predicate) {
			return false
		}
	}
	for i, exit := range rest.Exits {
		left, all := getExitIteration(rest, exit), getExitIteration(whole.Body, whole.Exits[i])
		if left == nil || all == nil || !p.requireEqual(path, all, g.Add(path.done, left)) {
			return false
		}
		// A sole exit that the vector loop had passed would never be taken, and the loop would run out of memory.
		if (len(rest.Exits) > 1 || !rest.AccessesNewAddresses(0)) && !p.require(path, g.Not(g.ULt(all, path.done))) {
			return false
		}
	}
	return p.require(path, path.resolve(g.All(p.epilogue.Preconditions...))) && p.proveLiveOuts(path, whole, normalize)
}

// proveLiveOuts compares what the epilogue and the blocks before it leave to later code.
func (p *vectorLoopProof) proveLiveOuts(path *vectorLoopPath, whole *ifconvert.Region, normalize expr.Mapping) bool {
	g := p.Graph
	later := g.Replacer(map[*expr.Node]*expr.Node{g.Iter(0): g.Add(g.Iter(0), path.done)})
	if regionExit := p.epilogue.Exit; regionExit != nil {
		ofWhole := slices.Concat(whole.Exit.Phis, whole.Exit.Values)
		for i, own := range slices.Concat(regionExit.Phis, regionExit.Values) {
			if normalize(path.resolve(own.Node)) != normalize(later(ofWhole[i].Node)) {
				return false
			}
		}
	}
	// The epilogue itself has been compared, but any other user must see the same value on every path.
	return !slices.ContainsFunc(whole.Skipped, func(skipped ifconvert.Binding) bool {
		return normalize(path.resolve(p.Value(skipped.Value))) != normalize(skipped.Node) && p.isUsedAfterEpilogue(skipped)
	})
}

func (p *vectorLoopProof) isUsedAfterEpilogue(skipped ifconvert.Binding) bool {
	return slices.ContainsFunc(p.GetUsingBlocks(skipped.Value), func(b *ir.Block) bool {
		isOnPath := slices.ContainsFunc(p.paths, func(path *vectorLoopPath) bool { return slices.Contains(path.blocks, b) })
		return !isOnPath && !slices.Contains(p.epilogue.Blocks, b)
	})
}

// proveExit shows that a path which skips the epilogue has done every iteration, and brings their results.
func (p *vectorLoopProof) proveExit(path *vectorLoopPath, whole *ifconvert.Region, bypass *vectorLoopPath, state []carriedState, normalize expr.Mapping) bool {
	g := p.Graph
	if len(whole.Exits) != 1 || len(path.visits) == 0 {
		return false
	}
	last := getExitIteration(whole.Body, whole.Exits[0])
	if last == nil || !p.requireEqual(path, g.Plus(last, 1), path.done) {
		return false
	}
	asPhis := g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		if i := slices.IndexFunc(state, func(s carriedState) bool { return !n.IsIndexOnly() && s.equals(normalize, n) }); i >= 0 {
			return whole.Carried[i].Phi
		}
		return nil
	})
	for i, expected := range p.exitValues[path.exit] {
		expected, actual := bypass.resolve(expected), normalize(asPhis(path.outputs[i]))
		if actual != normalize(g.At(expected, 0, path.done)) && actual != normalize(g.At(expected, 0, g.Plus(last, 1))) {
			return false
		}
	}
	return true
}

// getExitIteration returns exactly when an exit is taken, or nil.
func getExitIteration(b *ifconvert.Body, exit ifconvert.Exit) *expr.Node {
	if bound, ok := ifconvert.BoundFirstTrue(b.Graph, exit.Cond, 0, len(b.Exits) == 1 && b.AccessesNewAddresses(0)); ok && bound.IsExact {
		return bound.Iteration
	}
	return nil
}

// requireEqual proves that two counts are equal on a path, or else adds a run-time check.
func (p *vectorLoopProof) requireEqual(path *vectorLoopPath, a, b *expr.Node) bool {
	g := p.Graph
	gap := g.Difference(a, b)
	isImplied := slices.ContainsFunc(g.Conjuncts(path.cond), func(part *expr.Node) bool {
		return part.Op == expr.Eq && (g.Difference(part.Args[0], part.Args[1]) == gap || g.Difference(part.Args[1], part.Args[0]) == gap)
	})
	return isImplied || p.require(path, g.Eq(gap, g.Index(0)))
}

func (p *vectorLoopProof) require(path *vectorLoopPath, cond *expr.Node) bool {
	if cond = simplifyCountEquation(p.Graph, p.Graph.Or(p.Graph.Not(path.cond), cond)); !cond.IsTrue() && !slices.Contains(p.preconditions, cond) {
		p.preconditions = append(p.preconditions, cond)
	}
	return cond.IsInvariant() && !cond.IsFalse()
}

// findReductionOperation returns a node that does op, if next is "phi op x" for an operation that
// may be done in any order, perhaps under conditions that do not read phi.
func findReductionOperation(next, phi *expr.Node) *expr.Node {
	var combine *expr.Node
	uses, budget := expr.DependsOn(phi), 64
	var isChain func(n *expr.Node) bool
	isChain = func(n *expr.Node) bool {
		chain := slices.IndexFunc(n.Args, uses)
		switch budget--; {
		case n == phi || budget < 0 || chain < 0:
			return n == phi
		case n.Op == expr.Select:
			return chain > 0 && isChain(n.Args[1]) && isChain(n.Args[2])
		case slices.ContainsFunc(n.Args[chain+1:], uses):
			return false
		}
		operation := &expr.Node{Op: n.Op, Type: n.Type, Name: n.Name, Aux: n.Aux}
		switch {
		case n.Op == expr.Sub && chain == 0:
			operation.Op = expr.Add
		case n.Op == expr.FSub && chain == 0, n.Calls("fmuladd") && chain == 2:
			operation.Op, operation.Name = expr.FAdd, ""
		}
		combine = cmp.Or(combine, operation)
		return isReorderable(operation) && isSameOperation(operation, combine) && isChain(n.Args[chain])
	}
	if !isChain(next) {
		return nil
	}
	return combine
}

func isReorderable(n *expr.Node) bool {
	switch flags := llfile.Flags(n.Aux); {
	case n.Op == expr.FAdd || n.Op == expr.FMul:
		return flags.Has(llfile.Reassoc)
	case n.Calls("minnum") || n.Calls("maxnum"):
		return flags.Has(llfile.NoNaNs | llfile.NSZ)
	case n.Calls("minimumnum") || n.Calls("maximumnum"):
		return flags.Has(llfile.NSZ) // vector.reduce.fmax, which joins the lanes, does not order zeros
	}
	return n.Op.IsAssociative() || n.Calls("minimum") || n.Calls("maximum")
}

func isSameOperation(a, b *expr.Node) bool {
	aliases := map[string]string{"minimumnum": "minnum", "maximumnum": "maxnum"}
	return a.Op == b.Op && a.Type == b.Type && cmp.Or(aliases[a.Name], a.Name) == cmp.Or(aliases[b.Name], b.Name)
}

// equals reports whether the state is the combination of these values.
func (s carriedState) equals(normalize expr.Mapping, values ...*expr.Node) bool {
	return slices.Equal(s.flatten(normalize, s.operands), s.flatten(normalize, values))
}

// flatten returns the operands of the combination of values, in a canonical order.
func (s carriedState) flatten(normalize expr.Mapping, values []*expr.Node) (operands []*expr.Node) {
	for todo := slices.Clone(values); len(todo) > 0; todo = todo[1:] {
		switch n := todo[0]; {
		case s.combine != nil && isSameOperation(n, s.combine) && len(todo)+len(operands) < 4*maxVectorStep:
			todo = append(todo, n.Args...)
		case s.combine == nil || !isIdentity(n, s.combine):
			operands = append(operands, normalize(n))
		}
	}
	slices.SortFunc(operands, func(a, b *expr.Node) int { return a.ID - b.ID })
	if s.combine != nil && (s.combine.Op.IsIdempotent() || s.combine.Op == expr.Intrinsic) {
		return slices.Compact(operands)
	}
	return operands
}

func isIdentity(n, combine *expr.Node) bool {
	if n.Op != expr.Const || combine.Op == expr.Intrinsic {
		return false
	}
	isUnsignedZero := combine.Op == expr.FAdd && n.Aux == 0 && llfile.Flags(combine.Aux).Has(llfile.NSZ)
	return isUnsignedZero || n.Aux == combine.Op.Identity(n.Type)
}
