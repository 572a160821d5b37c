package expr

// pageSize is how many consecutive IDs share one allocation of a NodeMap.
const pageSize = 32

// NodeMap holds a value for each node of one graph, by default the zero value. IDs are dense,
// and nodes that are used together were made together, so pages of IDs take a tenth of a Go map's time.
type NodeMap[T any] []*[pageSize]T

// Get returns the value of n.
func (m NodeMap[T]) Get(n *Node) (value T) {
	if page := uint(n.ID) / pageSize; page < uint(len(m)) && m[page] != nil {
		return m[page][uint(n.ID)%pageSize]
	}
	return value
}

// Set gives n a value.
func (m *NodeMap[T]) Set(n *Node, value T) {
	page := n.ID / pageSize
	if missing := page + 1 - len(*m); missing > 0 {
		*m = append(*m, make(NodeMap[T], missing)...)
	}
	if (*m)[page] == nil {
		(*m)[page] = new([pageSize]T)
	}
	(*m)[page][n.ID%pageSize] = value
}

// memo remembers an answer for each node.
type memo[T any] struct{ answers NodeMap[memoEntry[T]] }

type memoEntry[T any] struct {
	answer T
	known  bool
}

func (m *memo[T]) get(n *Node) (answer T, known bool) {
	e := m.answers.Get(n)
	return e.answer, e.known
}

func (m *memo[T]) set(n *Node, answer T) { m.answers.Set(n, memoEntry[T]{answer, true}) }

// NodeSet is a set of the nodes of one graph.
type NodeSet []uint64

// Has reports whether n is in the set.
func (s NodeSet) Has(n *Node) bool { return n.ID/64 < len(s) && s[n.ID/64]>>(n.ID%64)&1 != 0 }

// Add reports whether n is new to the set.
func (s *NodeSet) Add(n *Node) bool {
	word, bit := n.ID/64, uint64(1)<<(n.ID%64)
	if missing := word + 1 - len(*s); missing > 0 {
		*s = append(*s, make(NodeSet, missing)...)
	}
	isNew := (*s)[word]&bit == 0
	(*s)[word] |= bit
	return isNew
}
