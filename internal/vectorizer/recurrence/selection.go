package recurrence

import (
	"math"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// selection is "if (cond) s = x" for a group of values: argmin, argmax or a find-last reduction.
// Each lane records the vector iteration in which it last took a value, counting from 1. End finds
// the one iteration that wins in the program, so NaNs, signed zeros and ties all come out exactly.
type selection struct {
	base
	cond     *expr.Node
	payloads []payload // for each loop-carried value
	// key, if set, says that the first value is the best input so far, which cond compares with the next.
	key   *comparison
	input *expr.Node
	// needsWinner says that a payload may be recomputed only for an iteration that won.
	needsWinner bool
	hasExits    bool
}

// A payload is what a loop-carried value takes in the winning iteration.
type payload struct {
	value *expr.Node
	// isRecomputed says to evaluate the scalar node again for that iteration, and keep no vector of it.
	isRecomputed bool
}

// newPayload can recompute a value whose inputs are still the same after the loop.
func (m *matcher) newPayload(x *expr.Node) payload {
	isStable := true
	expr.Walk(func(n *expr.Node) bool {
		isStable = isStable && n.Op != expr.Phi && n.Op != expr.Call && n.Op != expr.LiveOut && (n.Op != expr.Load || n.IsInvariant() || len(m.LiveStores()) == 0)
		return isStable
	}, x)
	return payload{x, isStable}
}

// matchFindLast takes the values that one condition overwrites.
func (m *matcher) matchFindLast(first expr.Carried) Recurrence {
	r := &selection{hasExits: len(m.UncountableExits()) > 0}
	for _, c := range append([]expr.Carried{first}, m.Carried...) {
		cond, x, ok := m.matchUpdate(c)
		fits := ok && !expr.DependsOn(c.Phi)(cond) && (r.cond == nil || cond == r.cond) && !m.isReadOutside(c)
		if fits && !slices.Contains(r.carried, c) && m.found.Find(c.Phi) == nil {
			r.cond, r.carried, r.payloads = cond, append(r.carried, c), append(r.payloads, m.newPayload(x))
		} else if r.cond == nil {
			return nil
		}
	}
	return r
}

// matchKeyedSelection takes a float minimum or maximum, or any with values that follow it.
func (m *matcher) matchKeyedSelection(key expr.Carried) []Recurrence {
	g := m.Graph
	cond, x, ok := m.matchUpdate(key)
	if !ok {
		return nil
	}
	rule, ok := m.matchComparison(cond, x, key.Phi)
	if !ok {
		return nil
	}
	r := &selection{base: newBase(key), cond: cond, payloads: []payload{m.newPayload(x)}, key: &rule, input: x, hasExits: len(m.UncountableExits()) > 0}
	for _, c := range m.Carried {
		m.addFollower(r, c)
	}
	isAlone, isInGroup := len(r.carried) == 1, expr.DependsOn(getPhis(r.carried)...)
	if isAlone && key.Phi.Type.IsFloat() && m.isReadOutside(key) {
		return []Recurrence{m.newMinMaxScan(key, rule, x)}
	}
	if isAlone && key.Phi.Type.IsInt() || m.isReadOutside(r.carried...) || isInGroup(rule.predicate) ||
		slices.ContainsFunc(r.payloads, func(p payload) bool { return isInGroup(p.value) }) {
		return nil
	}
	if start, _ := key.Init.Float(); rule.predicate == g.FCmp(expr.Ordered, x, x) && isAlone && (key.Init.Op != expr.Const || !math.IsNaN(start)) {
		// From a start that is no NaN, fmin needs one comparison.
		r.cond = g.FCmp(rule.wins&^expr.Unordered, x, key.Phi)
		r.preconditions = []*expr.Node{g.FCmp(expr.Ordered, key.Init, key.Init)}
	}
	if r.fallback = rule.getFallbackCondition(g, x); isAlone && len(m.LiveStores()) == 0 {
		return []Recurrence{&floatMinMax{r.base, r.cond, x, rule.isMax(), r.hasExits}}
	}
	return []Recurrence{r}
}

// addFollower adds c to the selection, if it changes exactly when the key does.
func (m *matcher) addFollower(r *selection, c expr.Carried) {
	g, key := m.Graph, r.carried[0]
	isDependent := expr.DependsOn(c.Phi, key.Phi)
	cond, x, ok := m.matchUpdate(c)
	// A value that is loaded only if it wins can still be loaded for the winner.
	isLate := ok && isDependent(x)
	if isLate {
		x = g.Assuming(cond)(x)
	}
	if c == key || !ok || isDependent(x) || isLate && !m.newPayload(x).isRecomputed || m.found.Find(c.Phi) != nil {
		return
	}
	// Equal integers are alike, so the followers alone say which of them wins.
	own, ok := m.matchComparison(cond, r.input, key.Phi)
	areTiesFree := key.Phi.Type.IsInt() && len(r.carried) == 1
	if !ok || own.op != r.key.op || !g.Implies(own.predicate, r.key.predicate) || !g.Implies(r.key.predicate, own.predicate) ||
		own.wins != r.key.wins && (!areTiesFree || own.isMax() != r.key.isMax()) {
		return
	}
	*r.key, r.cond, r.needsWinner = own, cond, r.needsWinner || isLate
	r.carried, r.payloads = append(r.carried, c), append(r.payloads, m.newPayload(x))
}

func (r *selection) Name() string {
	if r.key == nil {
		return "find-last reduction"
	}
	return "argmin/argmax"
}

func (r *selection) Traits() Traits {
	traits := lanewiseTraits
	traits.SupportsOverlap = !r.hasExits
	return traits
}

func (r *selection) Operands() []*expr.Node {
	nodes := dropNil(r.input, r.cond)
	for _, p := range r.payloads {
		if !p.isRecomputed {
			nodes = append(nodes, p.value)
		}
	}
	return nodes
}

func (r selection) Lower(l *Lowering) Recurrence {
	r.input, r.cond, r.payloads = l.Lower(r.input), l.Lower(r.cond), slices.Clone(r.payloads)
	for i, p := range r.payloads {
		if !p.isRecomputed {
			r.payloads[i].value = l.Lower(p.value)
		}
	}
	return &r
}

func (r *selection) isKey(i int) bool { return r.key != nil && i == 0 }

func (r *selection) takesLast() bool { return r.key == nil || r.key.takesLast() }

// getIndexBits returns the size of the lanes that hold the index of a vector iteration.
func (r *selection) getIndexBits(laneBits int) int {
	if r.key != nil {
		return max(r.phi().Type.Bits, 8)
	}
	return laneBits
}

func (r *selection) NewGenerator(l *VectorLoop) Generator {
	return &selectionGenerator{generator: r.newGenerator(l), r: r, indexType: expr.Int(r.getIndexBits(l.LaneBits))}
}

type selectionGenerator struct {
	generator
	r           *selection
	indexType   expr.Type
	index       irbuild.Variable // of the current vector iteration, in all lanes
	lastIndices irbuild.Variables
	held        []irbuild.Variables // for each payload that is not recomputed, and for the key
}

func (k *selectionGenerator) MaxIterations() int64 {
	if k.indexType.Bits == 64 {
		return math.MaxInt64
	}
	return min(1<<k.indexType.Bits-2, 1<<31/int64(k.VF.Max()*k.UF)-2)
}

func (k *selectionGenerator) Begin() {
	b := k.b
	k.index, k.lastIndices = b.Declare("iteration", irbuild.Const(k.indexType, k.VF, 1)), k.declareParts("taken", irbuild.Const(k.indexType, k.VF, 0))
	k.held = make([]irbuild.Variables, len(k.r.carried))
	for i, c := range k.r.carried {
		if k.r.isKey(i) || !k.r.payloads[i].isRecomputed {
			k.held[i] = k.declareParts("best", b.Splat(b.Get(k.GetState(c.Phi)), k.VF))
		}
	}
}

func (k *selectionGenerator) Enter(it Iteration) {
	if k.r.key != nil {
		it.DefineVector(k.phi, k.b.GetAll(k.held[0]))
	}
}

func (k *selectionGenerator) Update(it Iteration) {
	b, r, active, wins, index := k.b, k.r, it.ActiveLanes(), it.Vector(k.r.cond), k.b.Get(k.index)
	take := func(into irbuild.Variables, latest values) {
		b.SetAll(into, k.forEachPart(func(part int) value {
			return b.Select(b.And(active[part], wins[part]), latest[part], b.Get(into[part]))
		}))
	}
	take(k.lastIndices, slices.Repeat(values{index}, k.UF))
	for i, held := range k.held {
		switch {
		case r.isKey(i) && k.phi.Type.IsInt() && r.key.predicate.IsTrue():
			// This does not wait for the comparison.
			b.SetAll(held, k.forEachPart(func(part int) value {
				return b.Select(active[part], b.Binary(r.key.getIntegerOp(), b.Get(held[part]), it.Vector(r.input)[part]), b.Get(held[part]))
			}))
		case r.isKey(i):
			take(held, it.Vector(r.input))
		case held != nil:
			take(held, it.Vector(r.payloads[i].value))
		}
	}
	b.Set(k.index, b.ByConst(expr.Add, index, 1))
}

func (k *selectionGenerator) End() {
	b, r, lastIndices := k.b, k.r, k.b.GetAll(k.lastIndices)
	candidates := k.forEachPart(func(part int) value { return b.IsNonzero(lastIndices[part]) })
	isFound := b.AnyLane(candidates...)
	var best, isNeeded value
	if r.key != nil {
		best, candidates = k.findBestKey(candidates)
	}
	switch {
	case r.key != nil && len(r.carried) == 1:
		// Equal floats have the same bits unless they are zeros, so only then does it matter which came first.
		k.setScalar(b.Select(isFound, best, k.getScalar()))
		isNeeded = b.And(isFound, b.FCmp(expr.Equal, best, irbuild.ConstLike(best, 0)))
	case k.HasExits || r.needsWinner:
		isNeeded = isFound
	}
	b.If(isNeeded, func() {
		// With no winner the first iteration stands in, which is safe to evaluate since it ran.
		offset, winner := k.findWinner(lastIndices, candidates)
		again := k.NewScalarIteration(b.Add(k.GetStart(), b.Select(isFound, offset, irbuild.Index(0))))
		for i, c := range r.carried {
			v := best
			switch {
			case r.isKey(i) && c.Phi.Type.IsInt():
			case r.payloads[i].isRecomputed:
				v = again.Scalar(r.payloads[i].value)
			default:
				v = k.extractMaskedLane(b.GetAll(k.held[i]), winner)
			}
			b.Set(k.GetState(c.Phi), b.Select(isFound, v, b.Get(k.GetState(c.Phi))))
		}
	})
}

// findWinner returns how many iterations after the start the winning one is, and the masks of its lane.
func (k *selectionGenerator) findWinner(lastIndices, candidates values) (offset value, masks values) {
	b, vf := k.b, k.VF
	if !k.Repeats && !vf.IsScalable && k.countLanes() <= 64 {
		if offset = b.Target.FindFirstLane(b, b.Concat(candidates...)); k.r.takesLast() {
			offset = b.FindLastLane(b.Concat(candidates...))
		}
		return offset, k.forEachPart(func(part int) value {
			return b.Binary(expr.Eq, b.StepVector(expr.I8, vf, part), b.Splat(b.Cast(expr.Trunc, offset, expr.I8), vf))
		})
	}
	t := expr.Int(max(k.indexType.Bits, 32))
	op := expr.GetMinMaxOp(k.r.takesLast(), false)
	positions := k.forEachPart(func(part int) value {
		position := b.MulAdd(b.Cast(expr.ZExt, lastIndices[part], t), b.Splat(b.Cast(expr.Trunc, k.VFxUF, t), vf), b.StepVector(t, vf, part))
		return b.Select(candidates[part], position, irbuild.ConstLike(position, op.Identity(t)))
	})
	winner := b.ReduceBy(op, positions...)
	return b.Sub(b.Cast(expr.ZExt, winner, expr.I64), k.VFxUF), k.forEachPart(func(part int) value { return b.Binary(expr.Eq, positions[part], b.Splat(winner, vf)) })
}

// findBestKey returns the best key of the candidates, and those of them that have it.
func (k *selectionGenerator) findBestKey(candidates values) (best value, masks values) {
	b, keys, rule := k.b, k.b.GetAll(k.held[0]), k.r.key
	isEqual := func(x, y value) value { return b.Binary(expr.Eq, x, y) }
	if k.phi.Type.IsFloat() {
		// A lane that took nothing still has the first value, which may be a NaN.
		worst := k.Splat(k.Graph.Infinity(k.phi.Type, rule.isMax()))
		best = b.ReduceMinMax(rule.isMax(), k.forEachPart(func(part int) value { return b.Select(candidates[part], keys[part], worst) })...)
		isEqual = func(x, y value) value { return b.FCmp(expr.Equal, x, y) }
	} else {
		best = b.ReduceBy(rule.getIntegerOp(), keys...)
	}
	return best, k.forEachPart(func(part int) value { return b.And(candidates[part], isEqual(keys[part], b.Splat(best, k.VF))) })
}

// extractMaskedLane returns the one lane that the masks have set.
func (k *selectionGenerator) extractMaskedLane(vectors, masks values) value {
	b := k.b
	t, _ := irbuild.GetElementAndVF(vectors[0])
	return b.Reinterpret(b.ReduceBy(expr.Or, k.forEachPart(func(part int) value {
		bits := b.Reinterpret(vectors[part], expr.Int(t.Bits))
		return b.Select(masks[part], bits, irbuild.ConstLike(bits, 0))
	})...), t)
}
