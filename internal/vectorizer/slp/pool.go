package slp

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

type poolEntry struct {
	node *expr.Node
	// hasSimilarNeighbors says that the request's lanes were alike enough to share a register.
	hasSimilarNeighbors bool
}

func (b *bundler) addToPool(n *expr.Node, hasSimilarNeighbors bool) {
	if b.isPooled.Add(n) {
		b.pool = append(b.pool, poolEntry{n, hasSimilarNeighbors})
	}
}

// getMinGroupSize returns the fewest lanes that are alike at this level for which no looser likeness is tried.
func (b *bundler) getMinGroupSize(laneCount, level int) int {
	const minIterations = 4 // of the smallest transforms
	switch {
	case b.Strategy == Staged:
		return min(laneCount, minIterations)
	case level == exactLevel:
		return laneCount
	}
	return laneCount / 2
}

// groupHighestLanes computes the pooled lanes that are like the highest one. Every user of those has its register.
func (b *bundler) groupHighestLanes() {
	first := slices.MaxFunc(b.pool, func(x, y poolEntry) int { return b.getInfo(x.node).height - b.getInfo(y.node).height })
	listSimilar := func(level int) (similar []*expr.Node) {
		for _, e := range b.pool {
			if b.areAlike(first.node, e.node, level) {
				similar = append(similar, e.node)
			}
		}
		return slices.DeleteFunc(similar, b.findOperands(similar).Has)
	}
	laneCount, level := countLanes(first.node.Type), exactLevel
	if first.hasSimilarNeighbors && b.Strategy != Staged {
		level = b.getLevel()
	}
	group := listSimilar(level)
	for level > operationLevel && len(group) < b.getMinGroupSize(laneCount, level) {
		level--
		group = listSimilar(level)
	}
	// One order for all groups spares the shuffles between them.
	if !first.hasSimilarNeighbors {
		slices.SortStableFunc(group, func(x, y *expr.Node) int { return b.getInfo(x).first.compare(b.getInfo(y).first) })
	}
	for chunk := range slices.Chunk(group, laneCount) {
		b.computeLanes(chunk)
	}
}
