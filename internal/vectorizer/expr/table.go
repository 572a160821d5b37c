package expr

import (
	"hash/maphash"
	"slices"
)

// entry is what the graph knows of one combination of fields.
type entry struct {
	node   Node  // with an ID only once it is part of the graph
	normal *Node // what a request for it came to
	hash   uint64
	next   *entry // in the same bucket
}

// table finds the entry for a node's fields. A Go map would need a key that copies them all, and
// took a tenth of the vectorizer's time.
type table struct {
	buckets []*entry
	size    int
}

var seed = maphash.MakeSeed()

func computeHash(n *Node) uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := (uint64(n.Op)<<16 | uint64(n.Type.Kind)<<8 | uint64(n.Type.Bits)) ^ uint64(n.Aux)*odd
	for _, arg := range n.Args {
		h = (h ^ h>>32 + uint64(arg.ID)) * odd
	}
	if n.Value != nil {
		h ^= maphash.Comparable(seed, n.Value)
	}
	return (h ^ h>>32) * odd >> 32
}

func haveSameFields(a, b *Node) bool {
	return a.Op == b.Op && a.Type == b.Type && a.Aux == b.Aux && a.Value == b.Value && a.Name == b.Name && slices.Equal(a.Args, b.Args)
}

// findOrAddEntry adds the entry if there is none.
func (t *table) findOrAddEntry(n *Node) *entry {
	if t.size == len(t.buckets) {
		t.grow()
	}
	hash := computeHash(n)
	bucket := &t.buckets[hash&uint64(len(t.buckets)-1)]
	for e := *bucket; e != nil; e = e.next {
		if e.hash == hash && haveSameFields(&e.node, n) {
			return e
		}
	}
	t.size++
	*bucket = &entry{node: *n, hash: hash, next: *bucket}
	(*bucket).node.ID = 0
	return *bucket
}

func (t *table) grow() {
	old := t.buckets
	t.buckets = make([]*entry, max(4*len(old), 128))
	for _, e := range old {
		for e != nil {
			moved, bucket := e, &t.buckets[e.hash&uint64(len(t.buckets)-1)]
			e = e.next
			moved.next, *bucket = *bucket, moved
		}
	}
}
