// Package canonicalize brings an if-converted loop into the one form that later phases expect,
// and finds how many iterations the vectorized code may run.
//
// Much of that form rests on assumptions: that an index does not wrap, that a chunk is full, that
// no bounds check fails. None of them needs a proof. Each becomes a limit on the trip count or a
// run-time precondition, and the original scalar loop runs what is left.
package canonicalize

import (
	"slices"

	"llopt/internal/analysis/alias"
	"llopt/internal/vectorizer/ifconvert"
)

type rewrite struct {
	name  string
	apply func(*Loop)
}

// phases lists every rewrite in order. A phase repeats until nothing changes, or for maxRounds.
var phases = []struct {
	maxRounds int
	rewrites  []rewrite
}{
	// Each can uncover work for the others, as when a loaded bound makes a pointer in memory an induction.
	{4, []rewrite{
		{"promote-invariant-addresses", (*Loop).promoteInvariantAddresses},
		{"hoist-invariant-loads", (*Loop).hoistLoads},
		{"drop-redundant-phis", (*Loop).dropRedundantPhis},
		{"find-inductions", (*Loop).findInductions},
	}},
	{1, []rewrite{
		{"advance-index-at-exit", (*Loop).advanceIndexAtExit},
		{"visit-every-position", (*Loop).visitEveryPosition},
		{"widen-indices", func(l *Loop) { l.Map(l.newIndexWidener()) }},
		{"widen-inner-counter", (*Loop).widenInnerCounter},
		{"widen-strides", (*Loop).widenStrides},
		{"forward-reloads", (*Loop).forwardReloads},
		{"merge-stores", (*Loop).mergeStores},
		{"unpredicate-loads", (*Loop).unpredicateLoads},
		{"forward-stores", (*Loop).forwardStores},
		{"forward-second-store", (*Loop).forwardSecondStore},
		{"decouple-min-max", (*Loop).decoupleMinMax},
		{"start-from-first-element", forEachUpdate((*Loop).startFromFirstElement)},
		{"carry-element", forEachUpdate((*Loop).carryElement)},
		{"carry-key", forEachUpdate((*Loop).carryKey)},
		{"drop-key-nan-test", forEachUpdate((*Loop).dropKeyNaNTest)},
		{"carry-float-as-bits", forEachUpdate((*Loop).carryFloatAsBits)},
		{"drop-floor", forEachUpdate((*Loop).dropFloor)},
		{"split-straddling-loads", (*Loop).splitStraddlingLoads},
		{"narrow-phis", (*Loop).narrowCarried},
		{"compute-trip-count", (*Loop).computeTripCount},
		{"drop-dead-phis", (*Loop).dropDeadCarried},
		{"bound-predicates", (*Loop).boundPredicates},
		{"trim-inactive-iterations", (*Loop).trimInactiveIterations},
	}},
}

// Options are the user's requests that bear on the canonical form.
type Options struct {
	// KeepPredicates keeps a predicate that could end the loop early instead.
	KeepPredicates bool
}

// Run returns the canonical form of a region, which it does not change.
func Run(r *ifconvert.Region, analysis *alias.Analysis, opts Options) (*Loop, error) {
	l := &Loop{Region: r.Copy(), Alias: analysis, options: opts}
	for _, phase := range phases {
		for round, applied := 0, -1; round < phase.maxRounds && applied != len(l.Rewrites); round++ {
			applied = len(l.Rewrites)
			for _, row := range phase.rewrites {
				before := l.Clone()
				if row.apply(l); l.failure != nil {
					return nil, l.failure
				}
				if !slices.Equal(before.Carried, l.Carried) || !slices.Equal(before.Stores, l.Stores) || !slices.Equal(before.Exits, l.Exits) {
					l.Rewrites = append(l.Rewrites, row.name)
				}
			}
		}
	}
	return l, nil
}
