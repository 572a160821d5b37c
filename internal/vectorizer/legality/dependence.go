package legality

import (
	"slices"
	"sync"

	"github.com/llir/llvm/ir"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/recurrence"
)

// Limits on the overlap checks.
const (
	maxChecks   = 48
	maxAccesses = 192
	// unlimitedVFxUF is more iterations than any vector iteration has.
	unlimitedVFxUF = 1 << 12
)

// Dependences are the constraints that memory puts on a plan.
type Dependences struct {
	MaxSafeVFxUF  int
	OverlapChecks []OverlapCheck
	// FlowDistances are the iterations after which a load reads what a store wrote.
	FlowDistances []int
	// IsInPlace says that some store is known to overlap another access.
	IsInPlace bool
	// ReusesMemory says that a store may overwrite what a load of another type has read.
	ReusesMemory bool
}

// A reference is a load or store as the dependence test sees it.
type reference struct {
	address *expr.Node
	size    int64
	src     ir.Instruction
	// order is a store's index among the stores, or how many of them may precede a load.
	order int
	loops []*expr.Node // the inner loops around it, outermost first

	isPredicated, isStore bool
	// isExclusive says that no other access may touch its bytes, in any iteration.
	isExclusive  bool
	isCompressed bool // it lags behind its address
}

type accessPair struct{ store, other *reference }

// getSide returns the store for 0, and the other access for 1.
func (p accessPair) getSide(side int) *reference { return [2]*reference{p.store, p.other}[side] }

func listStoreReferences(l *canonicalize.Loop, compressStores map[*expr.Node]recurrence.CompressStore) (all []*reference) {
	for i, s := range l.Stores {
		ref := &reference{address: s.Address, size: s.Value.Type.Bytes(), src: s.Src, isPredicated: !s.Predicate.IsTrue(), isStore: true, order: i, isExclusive: s.IsSunk}
		if compress, ok := compressStores[s.Address]; ok {
			ref.address, ref.isCompressed = compress.MaxAddress, true
		}
		if !s.Predicate.IsFalse() {
			all = append(all, ref)
		}
	}
	return all
}

// newLoadReference returns the reference for a load within these inner loops.
func newLoadReference(n *expr.Node, loops []*expr.Node) *reference {
	return &reference{
		address: n.Address(), size: n.Type.Bytes(), src: n.Src, order: n.Position().Stores, loops: loops,
		isPredicated: !n.Predicate().IsTrue(), isExclusive: len(loops) > 0,
	}
}

func (r *Result) listReferences() []*reference {
	all := listStoreReferences(r.Loop, r.CompressStores)
	for _, promoted := range r.Loop.Promoted {
		all = append(all, &reference{address: promoted.Address, size: promoted.Phi.Type.Bytes(), src: promoted.Src, isStore: true, isExclusive: true})
	}
	for _, n := range r.Loop.Hoisted {
		all = append(all, &reference{address: n.Address(), size: n.Type.Bytes(), src: n.Src, isExclusive: true})
	}
	loads := listLoadReferences(r.listComputedRoots())
	for _, n := range r.Loop.MovedLoads {
		if !slices.ContainsFunc(loads, func(load *reference) bool {
			return load.src == n.Src || load.address == n.Address() && load.size >= n.Type.Bytes()
		}) {
			loads = append(loads, newLoadReference(n, nil))
		}
	}
	return append(all, loads...)
}

// listLoadReferences lists a load once for each inner loop that makes it.
func listLoadReferences(roots []*expr.Node) (all []*reference) {
	type use struct{ n, loop *expr.Node }
	seen := map[use]bool{}
	var walk func(n *expr.Node, loops []*expr.Node)
	walk = func(n *expr.Node, loops []*expr.Node) {
		if n.IsInvariant() {
			return
		}
		key := use{n: n}
		if loops = loops[:min(n.Level(), len(loops))]; len(loops) > 0 {
			key.loop = loops[len(loops)-1]
		}
		if seen[key] {
			return
		}
		seen[key] = true
		switch n.Op {
		case expr.Load:
			all = append(all, newLoadReference(n, loops))
		case expr.LiveOut:
			walk(n.Args[1], append(slices.Clone(loops), n.Args[0]))
			walk(n.Args[0], loops)
			return
		case expr.InnerLoop:
			loops = append(slices.Clone(loops), n)
		default:
		}
		for _, arg := range n.Args {
			walk(arg, loops)
		}
	}
	for _, root := range roots {
		walk(root, nil)
	}
	return all
}

// findDependences limits VF * UF, or adds a check, for each store and each other access.
func (r *Result) findDependences() error {
	g, all := r.Loop.Graph, r.listReferences()
	r.MaxSafeVFxUF = unlimitedVFxUF
	if len(all) > maxAccesses {
		return remark.Reject("TooLarge", "it has more than %d loads and stores", maxAccesses)
	}
	var order []*groupPair
	groupPairs := map[[2]*expr.Node]*groupPair{}
	for i, s := range all {
		if !s.isStore {
			continue
		}
		if step, ok := g.ConstStep(s.address, 0); ok && max(step, -step) < s.size && !s.address.IsInvariant() {
			return remark.Reject("Dependence", "each iteration overwrites what the previous one wrote to %s", r.describeObject(s))
		}
		hasDistinctRows := sync.OnceValue(func() bool { return r.requireDistinctRows(s, all) })
		for j, x := range all {
			pair := accessPair{s, x}
			if x.isStore && j <= i || r.areHistograms(pair) || r.recordIndependent(pair) || r.recordVariableStride(pair, hasDistinctRows) {
				continue
			}
			if key := [2]*expr.Node{s.getGroup(g), x.getGroup(g)}; !r.recordConstantDistance(pair) {
				// Two stores need the same check in either order.
				if reversed := [2]*expr.Node{key[1], key[0]}; x.isStore && groupPairs[key] == nil && groupPairs[reversed] != nil {
					key, pair = reversed, accessPair{x, s}
				}
				if groupPairs[key] == nil {
					groupPairs[key] = &groupPair{groups: key}
					order = append(order, groupPairs[key])
				}
				groupPairs[key].pairs = append(groupPairs[key].pairs, pair)
			} else if r.MaxSafeVFxUF < 2 {
				return remark.Reject("Dependence", "an iteration needs what the same or the previous one wrote to %s", r.describeObject(s))
			}
		}
	}
	if r.MaxSafeVFxUF < r.Loop.VectorStep {
		return r.RejectDistance()
	}
	return r.addOverlapChecks(order)
}

// RejectDistance returns the reason against a VF above MaxSafeVFxUF.
func (r *Result) RejectDistance() error {
	return remark.Reject("Dependence", "an iteration needs what was written %d iterations before, which is less than the VF", r.MaxSafeVFxUF)
}

// recordIndependent reports whether a pair needs no further test.
func (r *Result) recordIndependent(pair accessPair) bool {
	g, s, x := r.Loop.Graph, pair.store, pair.other
	// A store that was sunk out of an inner loop follows the load of its first value.
	step, _ := g.ConstStep(s.address, 0)
	isOwnFirstValue := s.isExclusive && !x.isStore && !x.isExclusive && s.address == x.address && s.size == x.size && x.order <= s.order && max(step, -step) >= s.size
	if _, isConstant := g.Difference(s.address, x.address).Int(); isConstant {
		r.IsInPlace = r.IsInPlace || isOwnFirstValue
		return isOwnFirstValue
	}
	r.ReusesMemory = r.ReusesMemory || !x.isStore && r.Loop.Alias.OnlyTypesDiffer(s.src, x.src)
	return r.Loop.Alias.AreDisjoint(s.src, x.src, r.Loop.ScopesHold)
}

// recordConstantDistance settles a pair whose distance is a constant, and reports whether it is one.
func (r *Result) recordConstantDistance(pair accessPair) bool {
	g := r.Loop.Graph
	gap, ok := g.Difference(pair.store.address, pair.other.address).Int()
	if !ok || !pair.keepsDistance(g) {
		return false
	}
	stride, _ := g.ConstStep(pair.store.address, 0)
	// The two overlap when the other is m iterations later, for m near gap / stride.
	for m := gap/stride - 9; m <= gap/stride+9; m++ {
		if rest := gap - stride*m; rest > -pair.store.size && rest < pair.other.size {
			if m >= pair.getFirstHazard(unlimitedVFxUF, false) {
				r.MaxSafeVFxUF = int(min(int64(r.MaxSafeVFxUF), max(m, -m)))
			}
			if r.IsInPlace = true; m > 0 && !pair.other.isStore {
				r.FlowDistances = append(r.FlowDistances, int(m))
			}
		}
	}
	return true
}

// recordVariableStride settles a pair within one row, if the rows are a run-time stride apart, and reports whether it is one.
func (r *Result) recordVariableStride(pair accessPair, hasDistinctRows func() bool) bool {
	g, s, x := r.Loop.Graph, pair.store, pair.other
	gap, ok := g.Difference(s.address, x.address).Int()
	overlaps := gap > -s.size && gap < x.size
	if !ok || !s.isInOrder() || !x.isInOrder() || pair.hasHazardInIteration(gap) || !hasDistinctRows() {
		return false
	}
	r.IsInPlace = r.IsInPlace || overlaps
	return true
}

// requireDistinctRows makes getDistinctRowsCondition a precondition, and reports whether there is one.
func (r *Result) requireDistinctRows(store *reference, all []*reference) bool {
	cond := getDistinctRowsCondition(r.Loop.Graph, store, all)
	if cond != nil && !slices.Contains(r.Loop.Preconditions, cond) {
		r.Loop = r.Loop.Assume(canonicalize.Assumptions{Preconditions: []*expr.Node{cond}})
	}
	return cond != nil
}

// isPlain reports whether every iteration makes the access once, at its address.
func (ref *reference) isPlain() bool { return !ref.isPredicated && ref.isInOrder() }

// isInOrder reports whether an iteration makes the access at most once, at its address.
func (ref *reference) isInOrder() bool {
	return !ref.isExclusive && !ref.isCompressed && len(ref.loops) == 0
}

// hasHazardInIteration reports whether one iteration could not do its loads first, if the store were gap bytes after the other access.
func (p accessPair) hasHazardInIteration(gap int64) bool {
	return gap > -p.store.size && gap < p.other.size && p.getFirstHazard(1, false) <= 0
}

// getDistinctRowsCondition returns when the accesses at constant distances from a store touch other bytes
// in each iteration. It is nil unless the store's stride is known only at run time.
func getDistinctRowsCondition(g *expr.Graph, store *reference, all []*reference) *expr.Node {
	stride, ok := g.Step(store.address, 0)
	if !ok || stride.Op == expr.Const || !stride.IsInvariant() || !store.address.IsIndexOnly() {
		return nil
	}
	var start, end int64
	isBounded := g.True()
	for _, ref := range all {
		if gap, ok := g.Difference(ref.address, store.address).Int(); ok {
			// An address that the program skips may have wrapped, but not within one vector iteration.
			if start, end = min(start, gap), max(end, gap+ref.size); ref.isPredicated {
				isBounded = g.Not(hasMagnitude(g, stride, 1<<32))
			}
		}
	}
	return g.And(hasMagnitude(g, stride, end-start), isBounded)
}

// hasMagnitude returns |x| >= least.
func hasMagnitude(g *expr.Graph, x *expr.Node, least int64) *expr.Node {
	return g.Not(g.ByConst(expr.ULt, g.Plus(x, least-1), 2*least-1))
}

// RequireDistinctStores returns the assumptions under which no store overwrites itself in a later iteration, if there are any.
func (r *Result) RequireDistinctStores() (a canonicalize.Assumptions, ok bool) {
	g, all := r.Loop.Graph, r.listReferences()
	for _, s := range all {
		if step, _ := g.ConstStep(s.address, 0); !s.isStore || step != 0 && !s.isExclusive && !s.isCompressed {
			continue
		}
		cond := getDistinctRowsCondition(g, s, all)
		if cond == nil || !s.isInOrder() {
			return a, false
		}
		if !slices.Contains(r.Loop.Preconditions, cond) && !slices.Contains(a.Preconditions, cond) {
			a.Preconditions = append(a.Preconditions, cond)
		}
	}
	return a, true
}

// getGroup returns what the accesses that one check covers have in common.
func (ref *reference) getGroup(g *expr.Graph) *expr.Node {
	group, _ := g.SplitConstantOffset(ref.address)
	if len(ref.loops) > 0 {
		group, _ = g.SplitPointer(ref.address)
	}
	return group
}

// keepsDistance reports whether the two have the same stride, and may overlap if enough iterations apart.
func (p accessPair) keepsDistance(g *expr.Graph) bool {
	s, x := p.store, p.other
	stride, ok := g.ConstStep(s.address, 0)
	return ok && stride != 0 && max(stride, -stride) < 1<<20 && g.Difference(s.address, x.address).IsInvariant() && !s.isCompressed && !x.isCompressed &&
		(!s.isExclusive && !x.isExclusive || g.Difference(s.address, x.address).Op == expr.Const && x.isStore)
}

// getFirstHazard returns the least m for which the store must not overlap the other access of m
// iterations later. A load may read what a later store of the same vector iteration writes.
func (p accessPair) getFirstHazard(vfxuf int, isRepeated bool) int64 {
	switch {
	case p.other.isStore || isRepeated:
		return int64(1 - vfxuf)
	case p.store.order < p.other.order:
		return 0
	}
	return 1
}
