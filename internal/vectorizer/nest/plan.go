package nest

import (
	"math/bits"
	"slices"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// Options describe the surroundings of a nest.
type Options struct {
	Target *irbuild.Subtarget // with vectors of a fixed width
	// IsVectorized reports whether the loop vectorizer would take a loop of the input as it is.
	IsVectorized func(*cfg.Loop) bool
	// MayUseStack allows the buffers for packing.
	MayUseStack bool
}

// A Plan is a faster order for a nest, and the run-time checks under which it is valid.
type Plan struct {
	// Transformations names what was done.
	Transformations []string
	// Speedup is the estimate against the input, and Cycles that for one iteration of the deepest loop.
	Speedup, Cycles float64

	*nest
	target   *irbuild.Subtarget
	schedule schedule
	// limits holds the bits that each parameter may have, or 0 if nothing uses it.
	limits     []int
	footprints map[*array]footprint
	// overlapChecks are the pairs of arrays that must be disjoint. An array is paired with itself for its rows.
	overlapChecks [][2]*array
}

// A footprint spans the offsets from the least of starts to the greatest of ends. An array with row pointers has it in each
// row, and those are in its table from the least of firstEntries to the greatest of lastEntries.
type footprint struct{ starts, ends, firstEntries, lastEntries []polynomial }

const (
	maxAttempts      = 150
	maxOverlapChecks = 24
	// minRowCheckDepth is the depth of a nest that repays the comparison of all pairs of rows.
	minRowCheckDepth = 3
)

// Choose returns the plan for source and the loops inside it, or nil if it has no faster order that is legal.
func Choose(f *ifconvert.Function, source *cfg.Loop, opts Options) *Plan {
	n := convert(f, source)
	if n == nil {
		return nil
	}
	s := &scheduler{n, opts, maxAttempts}
	best := s.scheduleLoop(n.root, nil)
	if items, isChanged := n.demotePhis([]item{n.root}); isChanged {
		if other := s.scheduleLoop(sliceLoop(items[0].(*loop), listStores(items...), n.listResults()), nil); other.isChanged() && other.cycles < best.cycles {
			best = other
		}
	}
	inputCycles := s.keepNest(n.root).cycles
	if !best.isChanged() || best.cycles*minSpeedup > inputCycles {
		return nil
	}
	p := &Plan{Transformations: best.transformations, Speedup: inputCycles / best.cycles, nest: n, target: opts.Target, schedule: best}
	iterationCount := 1.0
	for _, a := range listAccesses(n.root) {
		iterationCount = max(iterationCount, n.countIterations(listCounters(a.loops)...))
	}
	if p.Cycles = best.cycles / iterationCount; !p.isLargeEnough() || !p.chooseOverlapChecks() || !p.resolveAssumptions() {
		return nil
	}
	return p
}

// CountOverlapChecks returns the number of pairs of arrays that are compared at run time.
func (p *Plan) CountOverlapChecks() int { return len(p.overlapChecks) }

// GetVF returns the lanes of the longest vector in a tile, or 0 if the plan is scalar code.
func (p *Plan) GetVF() (vf int) {
	for t := range walk[*tile](p.schedule.items...) {
		vf = max(vf, t.vf)
	}
	return vf
}

// Reassociates reports whether a fast-math flag lets the float arithmetic of the nest be reassociated.
func (p *Plan) Reassociates() (isAllowed bool) {
	for l := range walk[*loop](p.root) {
		expr.Walk(func(node *expr.Node) bool {
			isAllowed = isAllowed || (node.Op.IsFloatArithmetic() || node.Op == expr.Intrinsic) && llfile.Flags(node.Aux).Has(llfile.Reassoc)
			return true
		}, listOwnValues(l)...)
	}
	return isAllowed
}

func (n *nest) listResults() (results []*expr.Node) {
	for _, binding := range slices.Concat(n.liveOuts, n.exitPhis) {
		results = append(results, binding.Node)
	}
	return results
}

// isLargeEnough reports false if constant trip counts fail the thresholds.
func (p *Plan) isLargeEnough() bool {
	return slices.ContainsFunc(p.schedule.workloads, func(w workload) bool {
		product := newConstant(1)
		for _, extent := range w.extents {
			product = product.mul(extent)
		}
		return !isContradiction(product.plus(-w.minIterationCount))
	})
}

func (p *Plan) chooseOverlapChecks() bool {
	for i, a := range p.arrays {
		if a.isReadEarly && a.isWritten() {
			return false
		}
		for _, b := range p.arrays[:i] {
			if !p.areDisjoint(a, b) {
				p.overlapChecks = append(p.overlapChecks, [2]*array{a, b})
			}
		}
		if a.table != nil && a.isWritten() {
			p.overlapChecks = append(p.overlapChecks, [2]*array{a, a})
		}
	}
	p.footprints = map[*array]footprint{}
	for _, pair := range p.overlapChecks {
		if pair[0].table != nil && pair[1].table != nil &&
			!slices.ContainsFunc(p.schedule.workloads, func(w workload) bool { return len(w.extents) >= minRowCheckDepth }) {
			return false
		}
		for _, a := range pair {
			p.footprints[a] = p.findFootprint(a)
		}
	}
	return len(p.overlapChecks) <= maxOverlapChecks
}

// areDisjoint reports whether no store to one array can touch the other. Different types are no proof, since a store may
// reuse memory for another type.
func (n *nest) areDisjoint(a, b *array) bool {
	for _, x := range a.accesses {
		for _, y := range b.accesses {
			first, second := x.getAliasSource(), y.getAliasSource()
			if (x.isStore || y.isStore) && (!n.Alias.AreDisjoint(first, second, false) || n.Alias.OnlyTypesDiffer(first, second)) {
				return false
			}
		}
	}
	return true
}

func (n *nest) findFootprint(a *array) (f footprint) {
	for _, x := range a.accesses {
		f.starts = addExtreme(f.starts, n.getExtreme(x.offset, x.loops, false), false)
		f.ends = addExtreme(f.ends, n.getExtreme(x.offset.add(x.size), x.loops, true), true)
		if x.row != nil {
			f.firstEntries = addExtreme(f.firstEntries, n.getExtreme(x.row.offset, x.row.loops, false), false)
			f.lastEntries = addExtreme(f.lastEntries, n.getExtreme(x.row.offset, x.row.loops, true), true)
		}
	}
	return f
}

// addExtreme adds p to the candidates for a maximum or a minimum, and drops those that cannot be it.
func addExtreme(candidates []polynomial, p polynomial, isMax bool) []polynomial {
	isAsExtreme := func(x, y polynomial) bool {
		return !x.sub(y).hasOverflowed() && !slices.ContainsFunc(x.sub(y), func(t term) bool { return t.factor < 0 == isMax })
	}
	if slices.ContainsFunc(candidates, func(other polynomial) bool { return isAsExtreme(other, p) }) {
		return candidates
	}
	return append(slices.DeleteFunc(candidates, func(other polynomial) bool { return isAsExtreme(p, other) }), p)
}

// resolveAssumptions turns the assumptions into constraints on the parameters, and limits the parameters so that no
// polynomial wraps. It reports false if the checks could never pass.
func (p *Plan) resolveAssumptions() bool {
	var bounded []polynomial
	for _, a := range p.assumptions {
		least, most := p.getExtreme(a.value, a.loops, false), p.getExtreme(a.value, a.loops, true)
		bounded = append(bounded, a.value, least, most)
		// The extremes ignore guards, which may be all that keeps the value in range.
		if a.least != -unbounded && (!hasGuard(a.loops) || !getDomain(a.loops).implies(a.value.plus(-a.least))) {
			p.require(least.plus(-a.least))
		}
		if a.most != unbounded {
			p.require(newConstant(a.most).sub(most))
		}
	}
	for _, a := range p.arrays {
		f := p.findFootprint(a)
		bounded = slices.Concat(bounded, f.starts, f.ends)
		for _, x := range a.accesses {
			bounded = append(bounded, x.offset) // the dependence tests take each of its parameters as at least 0
		}
	}
	for l := range walk[*loop](p.root) {
		bounded = append(bounded, l.constraints...)
	}
	p.required = p.required.with(p.schedule.minimums...)
	bounded = append(bounded, p.required...)
	p.limits = make([]int, len(p.parameters))
	for _, value := range bounded {
		if value.hasOverflowed() || !p.limitParameters(value) {
			return false
		}
	}
	if p.hasOverflowed || p.required.isInfeasible() {
		return false
	}
	p.required = slices.DeleteFunc(p.required, func(constraint polynomial) bool {
		return !slices.ContainsFunc(constraint, func(t term) bool { return t.factor < 0 })
	})
	return true
}

// limitParameters keeps value below 2^maxValueBits. It reports false if that leaves too few bits for a useful size.
func (p *Plan) limitParameters(value polynomial) bool {
	const (
		maxValueBits = 58 // the bounds of new loops add a few such values
		minLimit     = 7
	)
	for _, t := range value {
		parameters := t.monomial
		if t.getCounter() != noCounter {
			parameters = parameters[1:] // the extremes of value stand for the counter
		}
		if parameters == "" {
			continue
		}
		limit := (maxValueBits - bits.Len64(uint64(abs(t.factor))) - bits.Len(uint(len(value)))) / len(parameters)
		if limit < minLimit {
			return false
		}
		for _, parameter := range parameters {
			if known := &p.limits[symbol(parameter)-firstParameter]; *known == 0 || limit < *known {
				*known = limit
			}
		}
	}
	return true
}
