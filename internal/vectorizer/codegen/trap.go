package codegen

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/vplan"
)

// A program may trap float exceptions, so the lanes past the trip count of a masked vector iteration must raise
// none. They compute either on zeros alone, or exactly what the first lane computes.

// laneContent is what a vector holds in its inactive lanes.
type laneContent int

const (
	unknownLanes laneContent = iota
	zeroLanes
	firstLaneCopies
)

// getSafeOperands returns the vectors of n's arguments, with inactive lanes on which n raises no exception.
func (it *iteration) getSafeOperands(n *expr.Node) []values {
	args := expr.MapAll(n.Args, it.Vector)
	if it.loop.Kind != vplan.TailFolded {
		return args
	}
	// An accumulator's lanes hold what the program has computed.
	isAccumulator := func(arg *expr.Node) bool {
		return arg.Op == expr.Phi && arg.Depth() == 0 && it.Recurrences.Find(arg).Traits().IsLanewise
	}
	allAre := func(content laneContent, isExempt func(*expr.Node) bool) bool {
		return !slices.ContainsFunc(n.Args, func(arg *expr.Node) bool {
			return it.inactiveLanes[arg] != content && !isAccumulator(arg) && !isExempt(arg)
		})
	}
	isUniform := func(arg *expr.Node) bool { return !arg.IsVarying() }
	keepsZero := slices.Contains([]expr.Op{expr.FAdd, expr.FSub, expr.FMul, expr.FPExt, expr.FPTrunc}, n.Op) || n.Calls("fmuladd") || n.Calls("sqrt") || n.Calls("fabs")
	switch {
	case keepsZero && allAre(zeroLanes, func(*expr.Node) bool { return false }):
		it.inactiveLanes[n] = zeroLanes
	case n.Op == expr.FCmp && allAre(zeroLanes, isUniform):
	case n.MayRaise():
		for i, arg := range n.Args {
			if arg.IsVarying() && !isAccumulator(arg) && it.inactiveLanes[arg] != firstLaneCopies {
				first, lanes := it.b.Splat(it.b.ExtractLane(args[i][0], 0), it.vf), args[i]
				args[i] = it.forEachPart(func(part int) irbuild.Value { return it.b.Select(it.accessed[part], lanes[part], first) })
			}
		}
		fallthrough
	case allAre(firstLaneCopies, isUniform):
		it.inactiveLanes[n] = firstLaneCopies
	}
	return args
}
