package prefilter

import (
	"slices"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
)

// Rarity is a guess at how often a search finds a candidate.
type Rarity int

// The guesses, in the order of how much a prefilter gains.
const (
	Frequent Rarity = iota // an element that differs from a key other than 0 is one, as is a pointer that is not null
	Unknown
	Rare // only an element that equals another value is one
)

// RateRarity returns the guess for the most frequent of a search's exits.
func RateRarity(search *canonicalize.Loop) Rarity {
	g, rarity := search.Graph, Rare
	isEquality := func(n *expr.Node) bool { return n.Op == expr.Eq && !n.IsInvariant() }
	isSelective := func(n *expr.Node) bool {
		test, isNegated := n.Negated()
		isKey := func(arg *expr.Node) bool { return arg.IsInvariant() && !arg.Is(0) || arg.Op == expr.PtrToInt }
		return !n.IsInvariant() && (!isNegated || test.Op != expr.Eq || !slices.ContainsFunc(test.Args, isKey))
	}
	for _, exit := range search.UncountableExits() {
		for _, cond := range g.Disjuncts(exit) {
			switch parts := g.Conjuncts(cond); {
			case cond.IsInvariant(), slices.ContainsFunc(parts, isEquality):
			case slices.ContainsFunc(parts, isSelective):
				rarity = Unknown
			default:
				return Frequent
			}
		}
	}
	return rarity
}
