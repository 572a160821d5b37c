package legality

import (
	"slices"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
)

// A filter accesses one array at several multiples of a run-time stride, and each multiple is a group.
// This file replaces the checks for all pairs of groups by one for each pair of arrays.

// With these bounds no multiple of a stride wraps.
const (
	maxRow       = 1 << 16
	maxRowStride = 1 << 40
)

// An array is the groups at origin + row * stride, for constant rows.
type array struct {
	origin *expr.Node
	stride *expr.Node // nil while there is one row
	rows   map[*expr.Node]int64
}

// tryAdd adds a group, if that lies a multiple of the stride from the origin.
func (a *array) tryAdd(g *expr.Graph, group *expr.Node) bool {
	if _, isKnown := a.rows[group]; isKnown {
		return true
	}
	base, _ := g.SplitPointer(group)
	if originBase, _ := g.SplitPointer(a.origin); base != originBase {
		return false
	}
	distance := g.Difference(group, a.origin)
	sum := g.Sum(distance)
	if !distance.IsInvariant() || len(sum.Terms) == 0 || sum.Const != 0 {
		return false
	}
	var row int64
	for _, term := range sum.Terms {
		if term.Factor < -maxRow || term.Factor > maxRow {
			return false
		}
		row = findCommonDivisor(row, term.Factor)
	}
	if sum.Terms[0].Factor < 0 {
		row = -row
	}
	quotient, _ := sum.Divided(row)
	stride := g.FromSum(quotient)
	if a.stride != nil && a.stride != stride {
		return false
	}
	a.stride, a.rows[group] = stride, row
	return true
}

// getOffset returns the distance of a row from the origin.
func (a *array) getOffset(g *expr.Graph, row int64) *expr.Node {
	if row == 0 {
		return g.Index(0)
	}
	return g.ByConst(expr.Mul, a.stride, row)
}

// getOffsetRange returns the least and the greatest offset of the rows.
func (a *array) getOffsetRange(g *expr.Graph, rows []int64) (least, greatest *expr.Node) {
	first := a.getOffset(g, slices.Min(rows))
	height := g.Difference(a.getOffset(g, slices.Max(rows)), first)
	below := g.ByConst(expr.SMin, height, 0)
	return g.Add(first, below), g.Add(first, g.Sub(height, below))
}

// isStrideBounded returns when a stride, which may be nil, is within maxRowStride.
func isStrideBounded(g *expr.Graph, stride *expr.Node) *expr.Node {
	if stride == nil || g.Range(stride).Magnitude() < maxRowStride {
		return g.True()
	}
	return g.Not(hasMagnitude(g, stride, maxRowStride))
}

// An arrayPair holds the pairs of groups between two arrays, or within one.
type arrayPair struct {
	arrays  [2]*array // of the stores and of the other accesses
	members []*groupPair
}

// listArrayPairs partitions the pairs of groups by their arrays.
func listArrayPairs(g *expr.Graph, groupPairs []*groupPair) (all []*arrayPair) {
	var arrays []*array
	arrayOf, pairOf := map[*expr.Node]*array{}, map[[2]*array]*arrayPair{}
	for _, member := range groupPairs {
		var key [2]*array
		for side, group := range member.groups {
			if arrayOf[group] == nil {
				i := slices.IndexFunc(arrays, func(a *array) bool { return a.tryAdd(g, group) })
				if i < 0 {
					i, arrays = len(arrays), append(arrays, &array{origin: group, rows: map[*expr.Node]int64{group: 0}})
				}
				arrayOf[group] = arrays[i]
			}
			key[side] = arrayOf[group]
		}
		if pairOf[key] == nil {
			pairOf[key] = &arrayPair{arrays: key}
			all = append(all, pairOf[key])
		}
		pairOf[key].members = append(pairOf[key].members, member)
	}
	return all
}

// listRows returns the row of each member, in the array on this side.
func (p *arrayPair) listRows(side int) (rows []int64) {
	for _, member := range p.members {
		rows = append(rows, p.arrays[side].rows[member.groups[side]])
	}
	return rows
}

// getRowDistance returns by how many rows a member's stores follow its other accesses, within one array.
func (p *arrayPair) getRowDistance(member *groupPair) int64 {
	return p.arrays[0].rows[member.groups[0]] - p.arrays[0].rows[member.groups[1]]
}

func (p *arrayPair) keepsDistance(g *expr.Graph) bool {
	return !slices.ContainsFunc(p.members, func(member *groupPair) bool { return !member.keepsDistance(g) })
}

// newArrayCheck returns one check for all members, and the assumptions that it needs. It is nil if their own checks are better.
func (r *Result) newArrayCheck(p *arrayPair) (checkCondition, canonicalize.Assumptions) {
	// The range of the rows costs about as much as one check of a distance.
	const minDistanceChecks = 3
	g, q := r.Loop.Graph, &extentQuery{loop: r.Loop}
	var condition checkCondition
	switch isOneArray, keepsDistance := p.arrays[0] == p.arrays[1], p.keepsDistance(g); {
	case len(p.members) == 1:
	case isOneArray && keepsDistance:
		condition = p.newStrideCondition(g)
	case isOneArray:
		condition = p.newTwoStridesCondition(g)
	case !keepsDistance:
		condition = p.newExtentCondition(q)
	case len(p.members) >= minDistanceChecks:
		condition = p.newDistanceCondition(g)
	}
	if condition == nil {
		return nil, canonicalize.Assumptions{}
	}
	isBounded := g.And(isStrideBounded(g, p.arrays[0].stride), isStrideBounded(g, p.arrays[1].stride))
	return func(vfxuf int, isRepeated bool) *expr.Node { return g.And(isBounded, condition(vfxuf, isRepeated)) }, q.assumptions
}

// needsFallback reports whether the members' own checks could pass where the check of the arrays fails, as when
// an output is one of the input's rows. They could not if the loop itself advances through the rows that it loads.
func (p *arrayPair) needsFallback(g *expr.Graph) bool {
	if p.arrays[0] == p.arrays[1] {
		return false
	}
	loaded := p.arrays[1]
	step, _ := g.Step(loaded.origin, 0)
	rows := p.listRows(1)
	return step == nil || loaded.stride == nil || p.arrays[0].stride != nil ||
		!slices.ContainsFunc(rows, func(row int64) bool { return loaded.getOffset(g, row-rows[0]) == step })
}

// maxColumnDistance is the greatest constant distance between accesses that count as one column of an array.
const maxColumnDistance = 256

// getMaxColumnDistance bounds the constant part of the distance between the bytes of any pair.
func (p *arrayPair) getMaxColumnDistance(g *expr.Graph) (distance int64) {
	for _, member := range p.members {
		for _, pair := range member.pairs {
			gap := min(max(member.getGap(g, pair), -maxRowWidth), maxRowWidth)
			distance = max(distance, gap+pair.store.size, pair.other.size-gap)
		}
	}
	return distance
}

// newStrideCondition compares the stride of one array with the interval that holds each stride with a hazard.
func (p *arrayPair) newStrideCondition(g *expr.Graph) checkCondition {
	if p.getMaxColumnDistance(g) > maxColumnDistance || slices.ContainsFunc(p.members, func(member *groupPair) bool { return p.getRowDistance(member) == 0 }) {
		return nil
	}
	return func(vfxuf int, isRepeated bool) *expr.Node {
		hazards := emptyInterval
		for _, member := range p.members {
			hazards = hazards.union(member.findHazards(g, vfxuf, isRepeated).divide(p.getRowDistance(member)))
		}
		return hazards.excludes(g, p.arrays[0].stride, g.Index(0))
	}
}

// newTwoStridesCondition is for one array whose step is known only at run time too. No two accesses of a vector
// iteration overlap if either of the step and the stride spans all multiples of the other.
func (p *arrayPair) newTwoStridesCondition(g *expr.Graph) checkCondition {
	a, width := p.arrays[0], p.getMaxColumnDistance(g)
	step, ok := g.Step(a.origin, 0)
	if !ok || step.Op == expr.Const || !step.IsInvariant() || !a.origin.IsIndexOnly() || width > maxColumnDistance {
		return nil
	}
	var rowSpan int64
	for _, member := range p.members {
		distance := p.getRowDistance(member)
		rowSpan = max(rowSpan, distance, -distance)
		if slices.ContainsFunc(member.pairs, func(pair accessPair) bool {
			return !pair.store.isInOrder() || !pair.other.isInOrder() || distance == 0 && pair.hasHazardInIteration(member.getGap(g, pair))
		}) {
			return nil
		}
	}
	spans := func(outer, inner *expr.Node, count int64) *expr.Node {
		return g.And(hasMagnitude(g, inner, width), g.ULt(g.Plus(g.ByConst(expr.Mul, getAbsoluteValue(g, inner), count), width-1), getAbsoluteValue(g, outer)))
	}
	return func(vfxuf int, isRepeated bool) *expr.Node {
		// An iteration that ran again would load what it has stored in its own row.
		if isRepeated && slices.ContainsFunc(p.members, func(member *groupPair) bool { return p.getRowDistance(member) == 0 }) {
			return g.False()
		}
		return g.And(isStrideBounded(g, step), g.Or(spans(step, a.stride, rowSpan), spans(a.stride, step, int64(vfxuf-1))))
	}
}

// newDistanceCondition requires that no distance from the least between two rows to the greatest has a hazard.
func (p *arrayPair) newDistanceCondition(g *expr.Graph) checkCondition {
	storeLeast, storeGreatest := p.arrays[0].getOffsetRange(g, p.listRows(0))
	otherLeast, otherGreatest := p.arrays[1].getOffsetRange(g, p.listRows(1))
	least, greatest := g.Sub(storeLeast, otherGreatest), g.Sub(storeGreatest, otherLeast)
	return func(vfxuf int, isRepeated bool) *expr.Node {
		hazards := emptyInterval
		for _, member := range p.members {
			hazards = hazards.union(member.findHazards(g, vfxuf, isRepeated))
		}
		return hazards.excludes(g, g.Add(g.Difference(p.arrays[0].origin, p.arrays[1].origin), greatest), g.Sub(greatest, least))
	}
}

// newExtentCondition requires that the extents of two arrays, each over all of its rows, are disjoint.
func (p *arrayPair) newExtentCondition(q *extentQuery) checkCondition {
	g := q.loop.Graph
	var extents [2]extent
	for side, a := range p.arrays {
		rows := p.listRows(side)
		var atOrigin extent
		for i, member := range p.members {
			e, failed := q.getGroupExtent(member, side)
			if failed != nil {
				return nil
			}
			offset := a.getOffset(g, rows[i])
			if e = (extent{g.Sub(e.start, offset), g.Sub(e.end, offset)}); i == 0 {
				atOrigin = e
			}
			atOrigin = atOrigin.union(g, e)
		}
		least, greatest := a.getOffsetRange(g, rows)
		extents[side] = extent{g.Add(atOrigin.start, least), g.Add(atOrigin.end, greatest)}
	}
	areDisjoint := extents[0].isDisjoint(g, extents[1])
	if areDisjoint.IsFalse() {
		return nil
	}
	return func(int, bool) *expr.Node { return areDisjoint }
}
