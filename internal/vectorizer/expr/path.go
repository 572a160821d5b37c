package expr

import "math"

// MeasureLongestPath returns the greatest sum of getLength over the nodes of a path from source to result, source excluded.
// It is negative infinity if result is not computed from source.
func MeasureLongestPath(source, result *Node, getLength func(*Node) float64) float64 {
	lengths := map[*Node]float64{source: 0}
	var measure func(n *Node) float64
	measure = func(n *Node) float64 {
		longest, isKnown := lengths[n]
		if !isKnown {
			longest = math.Inf(-1)
			for _, arg := range n.Args {
				longest = max(longest, measure(arg)+getLength(n))
			}
			lengths[n] = longest
		}
		return longest
	}
	return measure(result)
}
