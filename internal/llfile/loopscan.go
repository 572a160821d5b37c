package llfile

// HasLoop reports whether the blocks of the input's body form a cycle. It looks only at labels, and is
// several times cheaper than parsing.
func (f *Func) HasLoop() bool {
	if f.loops.Load() == nil {
		f.loops.Store(new(f.ContainsText("label") && hasCycle(f.scanEdges())))
	}
	return *f.loops.Load()
}

// scanEdges returns the successors of each block. A block without a label counts as part of the one
// before it, which can only add cycles, unless a branch names it by its implied number: then there is
// no telling, and the graph returned is a cycle.
func (f *Func) scanEdges() [][]int32 {
	numbers := map[ident]int32{}
	edges := [][]int32{nil} // the entry, if it has no label
	number := func(id ident) int32 {
		n, ok := numbers[id]
		if !ok {
			n = int32(len(edges))
			numbers[id], edges = n, append(edges, nil)
		}
		return n
	}
	current, labels := int32(0), 0
	for l := f.Module.lex(f.braces); l.tok != tokEOF; {
		switch {
		case l.tok == '(':
			l.skipGroup()
			continue
		case l.tok == tokLabel:
			current = number(l.ident())
			labels++
		case l.is("label"):
			if l.next(); l.tok == tokLocal {
				target := number(l.ident())
				edges[current] = append(edges[current], target)
			}
		}
		l.next()
	}
	if labels != len(numbers) {
		return [][]int32{{0}}
	}
	return edges
}

// hasCycle removes blocks without predecessors until none is left, or only cycles are (Kahn, 1962).
func hasCycle(edges [][]int32) bool {
	preds := make([]int32, len(edges))
	for _, targets := range edges {
		for _, t := range targets {
			preds[t]++
		}
	}
	removed := make([]int32, 0, len(edges))
	for b, n := range preds {
		if n == 0 {
			removed = append(removed, int32(b))
		}
	}
	for i := 0; i < len(removed); i++ {
		for _, t := range edges[removed[i]] {
			if preds[t]--; preds[t] == 0 {
				removed = append(removed, t)
			}
		}
	}
	return len(removed) < len(edges)
}
