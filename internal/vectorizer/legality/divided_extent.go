package legality

import (
	"llopt/internal/vectorizer/bitfield"
)

// getDividedExtent bounds a load of the word that holds a bit field. Its address never decreases.
func (q *extentQuery) getDividedExtent(ref *reference) (extent, bool) {
	g := q.loop.Graph
	a, ok := bitfield.MatchDividedAddress(g, ref.address)
	if !ok || ref.isStore {
		return extent{}, false
	}
	last, address := q.boundLastIteration(ref, 0), g.AsInt(a.GetAddress(g))
	q.require(a.GetPrecondition(g, g.Plus(last, 1)))
	return extent{g.At(address, 0, g.Index(0)), g.Plus(g.At(address, 0, last), ref.size)}, !a.GetPrecondition(g, g.Index(1)).IsFalse()
}
