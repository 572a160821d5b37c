package vplan

import (
	"cmp"
	"maps"
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
)

// A Guard skips costly predicated work in the vector iterations that have no lane for it.
//
//	r = c ? f(x) : y   =>   t = 0; if any(c) { t = f(x) }; r = c ? t : y
type Guard struct {
	Cond *expr.Node
	// Inputs are computed before the branch, and Outputs are used after it.
	Inputs, Outputs []*expr.Node
}

const (
	// minGuardedWeight is about twice the cost of the test.
	minGuardedWeight = 12
	// maxGuards keeps it simple to rule out guards that need each other's outputs.
	maxGuards = 2
)

// getGuardWeight is only a filter. The cost model rates the code with its guards.
func (p *Plan) getGuardWeight(n *expr.Node) int {
	switch a := p.Loads[n]; {
	case a != nil && a.Pattern == GatherScatter, n.Op == expr.Call, n.Op == expr.FDiv, n.Calls("sqrt"), n.Op.IsDivision(), isApproximation(n):
		return minGuardedWeight
	case n.Op == expr.Mul:
		return 2
	}
	return 1
}

func (p *Plan) findGuards() map[*expr.Node]*Guard {
	// Valgrind would report a branch on lanes past an exit. It may report the loads of a search that looks ahead in any case.
	if len(p.Scalar.Blocks) == 1 || p.Legality.HasInnerLoop() || len(p.Legality.SpeculativeLoads) > 0 && p.findSharedExitCondition() == nil {
		return nil
	}
	nodes, needs := p.findNeeds()
	guards := map[*expr.Node]*Guard{}
	var previous []*expr.Node // the cone of the first guard
	for range maxGuards {
		cone, cond := p.findCostliestCone(slices.DeleteFunc(slices.Clone(nodes), func(n *expr.Node) bool { return guards[n] != nil || accumulatesProduct(n) }), needs)
		if cone == nil {
			break
		}
		guard := p.newGuard(nodes, cone, cond)
		if p.needsAny(guard.Inputs, cone) || previous != nil && p.needsAny(guard.Inputs, previous) && p.needsAny(guards[previous[0]].Inputs, cone) {
			break
		}
		for _, n := range cone {
			guards[n] = guard
		}
		previous = cone
	}
	return guards
}

// findSharedExitCondition returns a test of the data without which no exit is taken, in a search that looks ahead: that a
// byte is not ASCII, say. It is nil if there is none.
func (p *Plan) findSharedExitCondition() *expr.Node {
	if len(p.ExitTests) == 0 || !p.StopsShort(legality.PageBoundary) {
		return nil
	}
	shared := slices.DeleteFunc(p.Graph.Conjuncts(p.ExitTests[0]), func(part *expr.Node) bool {
		return !part.IsVarying() || len(expr.Find(expr.Phi, part)) > 0 || slices.ContainsFunc(p.ExitTests, func(exit *expr.Node) bool { return !p.Graph.Implies(exit, part) })
	})
	if len(shared) == 0 {
		return nil
	}
	return slices.MinFunc(shared, func(a, b *expr.Node) int { return cmp.Compare(a.ID, b.ID) })
}

// listGuards returns each guard once, in the order of Walk.
func (p *Plan) listGuards() (all []*Guard) {
	p.Walk(func(n *expr.Node) {
		if guard := p.Guards[n]; guard != nil && !slices.Contains(all, guard) {
			all = append(all, guard)
		}
	})
	return all
}

// needsAny reports whether the vector form of some root is made from one of the nodes, also by way of a recurrence.
func (p *Plan) needsAny(roots, nodes []*expr.Node) bool {
	var seen expr.NodeSet
	var needs func(n *expr.Node) bool
	needs = func(n *expr.Node) bool {
		if n.IsInvariant() || !seen.Add(n) {
			return false
		}
		operands := p.GetOperands(n)
		if n.Op == expr.Phi {
			operands = p.Recurrences.Find(n).Operands()
		}
		return slices.Contains(nodes, n) || slices.ContainsFunc(operands, needs)
	}
	return slices.ContainsFunc(roots, needs)
}

// findNeeds returns the varying nodes, users first, and for each the conditions without which no lane uses it.
func (p *Plan) findNeeds() (nodes []*expr.Node, needs map[*expr.Node][]*expr.Node) {
	g := p.Graph
	needs = map[*expr.Node][]*expr.Node{}
	addUse := func(n *expr.Node, conds []*expr.Node) {
		if known, ok := needs[n]; ok {
			conds = slices.DeleteFunc(slices.Clone(known), func(cond *expr.Node) bool { return !slices.Contains(conds, cond) })
		}
		needs[n] = conds
	}
	split := func(cond *expr.Node) []*expr.Node {
		return slices.DeleteFunc(g.Conjuncts(cond), func(part *expr.Node) bool { return !part.IsVarying() })
	}
	withoutStores := new(*p)
	withoutStores.Stores = nil
	if cond := p.findSharedExitCondition(); cond != nil {
		withoutStores.ExitTests = nil
		for _, exit := range p.ExitTests {
			addUse(exit, []*expr.Node{cond})
		}
		expr.Walk(func(n *expr.Node) bool { addUse(n, nil); return true }, cond)
	}
	for _, n := range withoutStores.GetRoots() {
		addUse(n, nil)
	}
	// A mask is made from the conjuncts of a predicate, which need not be among its operands.
	for _, a := range p.Stores {
		for _, n := range split(a.Predicate) {
			addUse(n, nil)
		}
		for _, n := range a.getOperands() {
			if addUse(n, split(a.Predicate)); n == a.Predicate || a.WritesLastLane {
				addUse(n, nil)
			}
		}
	}
	p.Walk(func(n *expr.Node) { nodes = append(nodes, n) })
	slices.SortFunc(nodes, func(a, b *expr.Node) int { return cmp.Compare(b.ID, a.ID) })
	for _, n := range nodes {
		// An access may define other loads too, and its operands may be newer nodes than itself.
		a := p.Loads[n]
		if n.Op == expr.Phi || a != nil && len(a.Loads) > 1 {
			needs[n] = nil
		}
		useInAllLanes := func(x *expr.Node) bool {
			needs[x] = nil
			return x.ID > n.ID || x.Type == expr.Bool
		}
		for i, operand := range p.GetOperands(n) {
			switch {
			case n.Op == expr.Select && i == 1:
				addUse(operand, slices.Concat(needs[n], split(n.Args[0])))
			case n.Op == expr.Select && i == 2:
				addUse(operand, slices.Concat(needs[n], split(g.Not(n.Args[0]))))
			case a != nil && operand == a.Predicate:
				expr.Walk(useInAllLanes, append(split(operand), operand)...)
			case operand.ID > n.ID:
				expr.Walk(useInAllLanes, operand)
			default:
				addUse(operand, needs[n])
			}
		}
	}
	return slices.DeleteFunc(nodes, func(n *expr.Node) bool { return !n.IsVarying() }), needs
}

// findCostliestCone returns the nodes that only lanes with one condition need, if skipping them is worth a branch.
func (p *Plan) findCostliestCone(nodes []*expr.Node, needs map[*expr.Node][]*expr.Node) (best []*expr.Node, cond *expr.Node) {
	candidates := map[int][]*expr.Node{}
	for _, n := range nodes {
		if len(needs[n]) > 0 && len(candidates) < 16 {
			candidates[p.Graph.All(needs[n]...).ID] = needs[n]
		}
	}
	bestWeight := minGuardedWeight - 1
	for _, id := range slices.Sorted(maps.Keys(candidates)) {
		weight := 0
		cone := slices.DeleteFunc(slices.Clone(nodes), func(n *expr.Node) bool {
			isOutside := slices.ContainsFunc(candidates[id], func(part *expr.Node) bool { return !slices.Contains(needs[n], part) })
			if !isOutside {
				weight += p.getGuardWeight(n)
			}
			return isOutside
		})
		if weight > bestWeight {
			best, cond, bestWeight = cone, p.Graph.All(candidates[id]...), weight
		}
	}
	return best, cond
}

func (p *Plan) newGuard(nodes, cone []*expr.Node, cond *expr.Node) *Guard {
	guard := &Guard{Cond: cond, Inputs: []*expr.Node{cond}}
	var inCone, isListed expr.NodeSet
	for _, n := range cone {
		inCone.Add(n)
	}
	addEdges := func(isUserInCone bool, operands []*expr.Node) {
		for _, n := range operands {
			switch {
			case inCone.Has(n) == isUserInCone || !n.IsVarying() || !isListed.Add(n):
			case isUserInCone:
				guard.Inputs = append(guard.Inputs, n)
			default:
				guard.Outputs = append(guard.Outputs, n)
			}
		}
	}
	addEdges(false, p.GetRoots())
	for _, n := range nodes {
		addEdges(inCone.Has(n), p.GetOperands(n))
	}
	return guard
}
