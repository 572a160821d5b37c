package ifconvert

import (
	"github.com/llir/llvm/ir"

	"llopt/internal/vectorizer/expr"
)

// BodyBuilder adds loads to a body, each at the earliest position where it reads the
// same bytes. That makes equal loads one node, whatever order they came in.
type BodyBuilder struct {
	*Converter
	Body      *Body
	depth     int
	available map[loadKey][]*expr.Node
}

type loadKey struct {
	address *expr.Node
	typ     expr.Type
	stores  int
}

// NewBodyBuilder returns an empty body for a loop at this depth.
func (conv *Converter) NewBodyBuilder(depth int) *BodyBuilder {
	return &BodyBuilder{Converter: conv, Body: &Body{Graph: conv.Graph}, depth: depth, available: map[loadKey][]*expr.Node{}}
}

// Load returns what src reads once the body's first count stores are done.
func (m *BodyBuilder) Load(t expr.Type, predicate, address *expr.Node, count int, src ir.Instruction) *expr.Node {
	if computed := m.computeTableEntry(t, address); computed != nil {
		return computed
	}
	if m.memory != nil {
		return m.memory.load(t, predicate, address, m.Body.Stores[:count], src)
	}
	g := m.Graph
	for count > 0 && !m.mayOverlap(m.Body.Stores[count-1], t, address, src) {
		count--
	}
	if count > 0 {
		if s := m.Body.Stores[count-1]; s.Address == address && s.Value.Type == t {
			m.forwardsStore = m.forwardsStore || !s.Predicate.IsFalse()
			if g.Implies(predicate, s.Predicate) {
				return s.Value
			}
			return g.Select(s.Predicate, s.Value, m.Load(t, predicate, address, count-1, src))
		}
	}
	where := loadKey{address, t, count}
	for _, earlier := range m.available[where] {
		if g.Implies(predicate, earlier.Predicate()) {
			return earlier
		}
	}
	n := g.Load(t, m.depth, predicate, address, expr.Position{Stores: count, Exits: len(m.Body.Exits)}, src)
	m.Alias.Merge(n.Src, src) // another loop of the graph may have made this node
	m.available[where] = append(m.available[where], n)
	return n
}

// mayOverlap compares a store with a later load of the same iteration.
func (m *BodyBuilder) mayOverlap(s Store, t expr.Type, address *expr.Node, src ir.Instruction) bool {
	if gap, ok := m.Graph.Difference(address, s.Address).Int(); ok {
		return gap < s.Value.Type.Bytes() && -gap < t.Bytes()
	}
	return !m.Alias.AreDisjoint(s.Src, src, m.InVectorLoop) // LLVM records its own run-time checks as scopes
}
