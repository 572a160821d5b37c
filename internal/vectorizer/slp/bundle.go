package slp

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A bundler decides which nodes share a register. It works from the stores down to the loads.
//
// A request names the lanes that some user needs. If they can be computed as they stand, they are. If not, the
// request becomes a shuffle, and its lanes wait in the pool until all their users are known. They are then
// grouped with their likes from other requests, which is what transposes a block or separates channels.
type bundler struct {
	*Program
	requests  map[laneIDs]*register
	registers []*register
	queue     []*register // requests that have no kind yet
	pool      []poolEntry
	isPooled  expr.NodeSet
	scalars   expr.NodeSet // that requestScalar has seen
	// isLayered gives a register only lanes of one height, so that no two can need each other.
	isLayered bool
	laneCount int // of the nodes with a home
}

// laneIDs holds the ID of the node in each lane, and 0 for a hole.
type laneIDs [registerBytes]int32

func newBundler(p *Program, isLayered bool) *bundler {
	p.packedStores, p.carried, p.reductions, p.homes = nil, nil, map[*expr.Node][]*register{}, nil
	return &bundler{Program: p, isLayered: isLayered, requests: map[laneIDs]*register{}}
}

// request returns the register with these lanes, which are at most as many as fit. It is nil if all are holes.
func (b *bundler) request(lanes []*expr.Node) *register {
	r, isNew := b.getRegister(lanes)
	if isNew {
		b.queue = append(b.queue, r)
	}
	return r
}

func (b *bundler) getRegister(lanes []*expr.Node) (r *register, isNew bool) {
	first := slices.IndexFunc(lanes, func(n *expr.Node) bool { return n != nil })
	if first < 0 {
		return nil, false
	}
	var key laneIDs
	laneType := lanes[first].Type
	for i, n := range lanes[:min(len(lanes), countLanes(laneType))] {
		if n != nil {
			key[i] = int32(n.ID)
		}
	}
	if known := b.requests[key]; known != nil {
		return known, false
	}
	r = &register{laneType: laneType, lanes: make([]*expr.Node, countLanes(laneType))}
	copy(r.lanes, lanes)
	b.requests[key], b.registers = r, append(b.registers, r)
	return r, true
}

// requestScalar requests the lanes that scalar nodes are made from.
func (b *bundler) requestScalar(nodes ...*expr.Node) {
	for _, n := range nodes {
		switch {
		case n.IsInvariant() || !b.scalars.Add(n):
		case n.Op == expr.Extract:
			b.addToPool(n.Args[0], false)
		case n.Op == expr.Reduce:
			for lanes := range slices.Chunk(n.Args, countLanes(n.Type)) {
				padding := slices.Repeat([]*expr.Node{b.g.Identity(expr.Op(n.Aux), n.Type)}, countLanes(n.Type)-len(lanes))
				b.reductions[n] = append(b.reductions[n], b.request(slices.Concat(lanes, padding)))
			}
		default:
			b.requestScalar(n.Args...)
		}
	}
}

func (b *bundler) expandRequests() error {
	for b.laneCount <= maxLanes {
		if len(b.queue) > 0 {
			r := b.queue[0]
			b.queue = b.queue[1:]
			b.expandRequest(r)
		} else if b.pool = slices.DeleteFunc(b.pool, func(e poolEntry) bool { return b.hasHome(e.node) }); len(b.pool) > 0 {
			// The group's register may exist already, with padded lanes in place of the group's. If that gives no lane
			// a home and makes no request, the same group would follow for ever.
			laneCount, poolSize := b.laneCount, len(b.pool)
			if b.groupHighestLanes(); b.laneCount == laneCount && len(b.pool) == poolSize && len(b.queue) == 0 {
				return errCycle
			}
		} else {
			return nil
		}
	}
	return errTooLarge
}

func (b *bundler) hasHome(n *expr.Node) bool { return b.homes.Get(n).register != nil }

func (b *bundler) setHome(n *expr.Node, at home) {
	b.homes.Set(n, at)
	b.laneCount++
}

func (b *bundler) getLevel() int {
	if b.Strategy == Planar {
		return exactLevel
	}
	return operationLevel
}

// areAlike reports whether two nodes, which are no views, may share a register.
func (b *bundler) areAlike(x, y *expr.Node, level int) bool {
	p, q := b.getInfo(x), b.getInfo(y)
	isBuilt := func(class laneClass) bool { return class == invariantLane || class == insertedLane }
	switch {
	case x.Type != y.Type || b.isLayered && p.height != q.height:
		return false
	case isBuilt(p.class) || isBuilt(q.class):
		return isBuilt(p.class) && isBuilt(q.class)
	}
	return p.class == q.class && p.hashes[level] == q.hashes[level] && (p.class != computedLane || isSameUnsignedOperation(x, y))
}

// listSourceLanes returns, for each lane, the node that it is or is a view of. That is nil for loaded and constant bytes.
func (b *bundler) listSourceLanes(r *register) []*expr.Node {
	return expr.MapAll(r.lanes, func(n *expr.Node) *expr.Node {
		if n == nil || n.Op == expr.Const || b.getInfo(n).class == loadedLane {
			return nil
		}
		for b.getInfo(n).class == computedLane && isView(n) {
			n = n.Args[0]
		}
		if info := b.getInfo(n); info.class == loadedLane {
			return info.bytes[0].node
		}
		return n
	})
}

// expandRequest gives a request its kind.
func (b *bundler) expandRequest(r *register) {
	if b.Strategy == Staged {
		b.padLanes(r)
	}
	lanes := dropHoles(r.lanes)
	if all(lanes, func(n *expr.Node) bool {
		class := b.getInfo(n).class
		return class == invariantLane || class == insertedLane
	}) {
		b.computeRegister(r)
		return
	}
	if slices.ContainsFunc(lanes, isNegation) {
		b.requestNegated(r)
		return
	}
	sources := b.listSourceLanes(r)
	needed := dropHoles(sources)
	if r.kind = shuffledRegister; len(needed) == 0 {
		return
	}
	areAlike := all(needed, func(n *expr.Node) bool { return b.areAlike(needed[0], n, b.getLevel()) }) && !b.isPermuted(needed)
	switch {
	case !areAlike || b.getInfo(needed[0]).class == carriedLane || !b.canComputeTogether(needed) || needed[0].Type.Bits < r.laneType.Bits || 2*len(needed) < len(lanes):
		for _, n := range needed {
			b.addToPool(n, areAlike && r.laneType != expr.I64) // two lanes are no order to keep
		}
	case slices.Equal(sources, r.lanes):
		b.computeRegister(r)
	default:
		if b.areWidenedProducts(sources) {
			for i := 1; i < len(sources); i += 4 {
				sources[i], sources[i+1] = sources[i+1], sources[i]
			}
		}
		for chunk := range slices.Chunk(sources, countLanes(needed[0].Type)) {
			b.computeLanes(chunk)
		}
	}
}

// areWidenedProducts reports whether the lanes have 64 bits, and come from products of 32. Those are best split into
// even and odd lanes, since the multiplication reads the even ones where they are.
func (b *bundler) areWidenedProducts(lanes []*expr.Node) bool {
	return len(lanes) >= 4 && lanes[0] != nil && lanes[0].Type == expr.I64 && b.getInfo(lanes[0]).hasWidenedProduct
}

// isPermuted reports whether a block's lanes each come from their own element of one row, out of order.
// One shuffle of the results is cheaper then than one for each operand.
func (b *bundler) isPermuted(lanes []*expr.Node) bool {
	const minHeight = 4
	positions := expr.MapAll(lanes, func(n *expr.Node) position { return b.getInfo(n).first })
	reversed := slices.Clone(positions)
	slices.Reverse(reversed)
	return b.advance == nil && b.getInfo(lanes[0]).height >= minHeight && !slices.IsSortedFunc(positions, position.compare) && !slices.IsSortedFunc(reversed, position.compare) &&
		all(positions, func(p position) bool { return p.rowID == positions[0].rowID }) &&
		len(slices.Compact(slices.SortedFunc(slices.Values(positions), position.compare))) == len(lanes)
}

// canComputeTogether reports whether like lanes should be computed in the order given.
func (b *bundler) canComputeTogether(lanes []*expr.Node) bool {
	const maxRecomputedHeight = 2 // it costs no more than the shuffle that it saves
	var seen expr.NodeSet
	if !all(lanes, seen.Add) {
		return b.Strategy == Interleaved && all(lanes, func(n *expr.Node) bool { return b.getInfo(n).height <= maxRecomputedHeight }) && b.areIndependent(lanes)
	}
	return b.getInfo(lanes[0]).class == linearLane || !slices.ContainsFunc(lanes, b.hasHome) && b.areIndependent(lanes)
}

func (b *bundler) areIndependent(lanes []*expr.Node) bool {
	return !slices.ContainsFunc(lanes, b.findOperands(lanes).Has)
}

// findOperands returns a set that holds each of the lanes from which another one is computed.
func (b *bundler) findOperands(lanes []*expr.Node) (reached expr.NodeSet) {
	minHeight := slices.Min(expr.MapAll(lanes, func(n *expr.Node) int { return b.getInfo(n).height }))
	var visit func(n *expr.Node)
	visit = func(n *expr.Node) {
		if b.getInfo(n).height > minHeight {
			for _, arg := range n.Args {
				if reached.Add(arg) {
					visit(arg)
				}
			}
		}
	}
	for _, n := range lanes {
		visit(n)
	}
	return reached
}

func (b *bundler) computeLanes(lanes []*expr.Node) {
	if r, isNew := b.getRegister(lanes); r != nil && (isNew || r.kind == shuffledRegister) {
		b.computeRegister(r)
	} else if r != nil && !all(dropHoles(lanes), b.hasHome) {
		b.queue = slices.DeleteFunc(b.queue, func(queued *register) bool { return queued == r })
		b.computeRegister(r)
	}
}

// computeRegister makes r the home of its lanes, which are alike, and requests their operands.
func (b *bundler) computeRegister(r *register) {
	g, first := b.g, dropHoles(r.lanes)[0]
	for lane, n := range r.lanes {
		if n != nil && !b.hasHome(n) {
			b.setHome(n, home{r, lane})
		}
	}
	switch b.getInfo(first).class {
	case computedLane:
		if first.Calls(maskedLoadName) {
			b.requestMaskedLoad(r)
			return
		}
		r.kind = operationRegister
		b.MixesShapes = b.MixesShapes || !all(dropHoles(r.lanes), func(n *expr.Node) bool { return b.areAlike(first, n, exactLevel) })
		b.convertSubtractions(r)
		b.orderFactors(r)
		b.requestOperands(r, dropHoles(r.lanes)[0])
	case linearLane:
		varying, _ := g.Sum(first).Partition((*expr.Node).IsVarying)
		common := g.FromSum(varying)
		insert := func(n *expr.Node) *expr.Node {
			return g.Make(expr.Node{Op: expr.Insert, Type: n.Type, Args: []*expr.Node{n}})
		}
		r.kind, r.operands = inductionRegister, []*register{
			b.request(slices.Repeat([]*expr.Node{insert(common)}, len(r.lanes))),
			b.request(mapLanes(r.lanes, func(n *expr.Node) *expr.Node {
				if offset := g.Difference(n, common); offset.IsInvariant() {
					return offset
				}
				return insert(g.Difference(n, common))
			})),
		}
	default:
		r.kind = builtRegister
		b.requestScalar(dropHoles(r.lanes)...)
	}
}

func (b *bundler) requestOperands(r *register, first *expr.Node) {
	groupSize := 1
	if found, ok := getInstruction(first); ok {
		groupSize = found.groupSize
	}
	reference := b.orderOperands(first, first.Args)
	operands := make([][]*expr.Node, len(first.Args)/groupSize)
	for i := range operands {
		operands[i] = make([]*expr.Node, 0, groupSize*len(r.lanes))
	}
	holes := make([]*expr.Node, len(first.Args))
	for _, n := range r.lanes {
		args := holes
		if n != nil {
			args = b.orderOperands(n, reference)
		} else if first.Type.IsFloat() { // an unused lane must raise no exception of its own
			args = reference
		}
		for i := range operands {
			operands[i] = append(operands[i], args[i*groupSize:(i+1)*groupSize]...)
		}
	}
	for i, lanes := range operands {
		for chunk := range slices.Chunk(lanes, countLanes(reference[i*groupSize].Type)) { // a pack has two
			r.operands = append(r.operands, b.request(chunk))
		}
	}
}

// orderOperands returns the operands of n, exchanged if that is allowed and makes them more like the reference.
func (b *bundler) orderOperands(n *expr.Node, reference []*expr.Node) []*expr.Node {
	if !isCommutative(n) {
		return n.Args
	}
	x, y := b.getInfo(n.Args[0]), b.getInfo(n.Args[1])
	expected := [2]*nodeInfo{b.getInfo(reference[0]), b.getInfo(reference[1])}
	// Operands from the same loads as the reference's have its roles, as in the second pass of a transform.
	switch p, q := expected[0].first, expected[1].first; {
	case p == q, n.Type.IsFloat(): // the parts of a complex number share their loads in other roles
	case slices.Equal(reference, n.Args): // the reference itself is ordered by memory, like the lanes that tie
	case x.first == p && y.first == q:
		return n.Args
	case x.first == q && y.first == p:
		return []*expr.Node{n.Args[1], n.Args[0]}
	}
	countMatches := func(p, q *nodeInfo) (count int) {
		for i, info := range [2]*nodeInfo{p, q} {
			for level, hash := range info.hashes {
				if hash == expected[i].hashes[level] {
					count++
				}
			}
		}
		return count
	}
	if gain := countMatches(y, x) - countMatches(x, y); gain > 0 || gain == 0 && x.first.rowID == y.first.rowID && y.first.column < x.first.column {
		return []*expr.Node{n.Args[1], n.Args[0]}
	}
	return n.Args
}

// hasCycle reports whether a register needs itself. Its own lanes are independent, but those of two registers may cross.
func (b *bundler) hasCycle() bool {
	const started, finished = 1, 2
	states := map[*register]int{}
	var visit func(r *register) bool
	visit = func(r *register) bool {
		if r == nil || states[r] != 0 {
			return states[r] == started
		}
		states[r] = started
		needed := slices.Clone(r.operands)
		for _, source := range r.sources {
			needed = append(needed, source.register)
		}
		if r.kind == builtRegister {
			expr.Walk(func(n *expr.Node) bool {
				if needed = append(needed, b.reductions[n]...); n.Op == expr.Extract {
					needed = append(needed, b.homes.Get(n.Args[0]).register)
				}
				return !n.IsInvariant() && n.Op != expr.Reduce && n.Op != expr.Extract
			}, r.lanes...)
		}
		found := slices.ContainsFunc(needed, visit)
		states[r] = finished
		return found
	}
	return slices.ContainsFunc(b.registers, visit)
}
