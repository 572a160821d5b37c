package slp

import (
	"cmp"
	"hash/fnv"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// The levels of likeness. Two nodes agree at a level below shapeLevel if their trees do down to that depth.
const (
	operationLevel = 0
	shapeLevel     = 5 // the whole trees agree, apart from constants, invariants and offsets in memory
	exactLevel     = 6 // the constants and invariants agree too
)

// A laneClass says where a lane comes from.
type laneClass int

const (
	computedLane  laneClass = iota // from a vector operation
	loadedLane                     // its bytes are loaded or constant
	invariantLane                  // from before the code
	insertedLane                   // from scalar code
	linearLane                     // an induction
	carriedLane                    // a phi
)

// A laneByte is one byte of a node, which is no view. Its zero value is a byte that does not matter.
type laneByte struct {
	node   *expr.Node
	offset int
}

func (b laneByte) isConstant() bool { return b.node != nil && b.node.Op == expr.Const }
func (b laneByte) getValue() int64  { return b.node.Aux >> (8 * b.offset) & 0xff }
func (b laneByte) isZero() bool     { return b.isConstant() && b.getValue() == 0 }

// A position orders loads by row, and then by column.
type position struct {
	rowID  int
	column int64
}

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.rowID, q.rowID), cmp.Compare(p.column, q.column))
}

type nodeInfo struct {
	class  laneClass
	hashes [exactLevel + 1]uint64
	height int
	first  position   // of the lowest load under the node; zero if there is none
	bytes  []laneByte // of a loadedLane
	// hasWidenedProduct says that the node is, or is computed in 64 bits from, a product of a value of 32.
	hasWidenedProduct bool
}

// An analysis holds what is known of the nodes of one graph.
type analysis struct {
	g     *expr.Graph
	infos expr.NodeMap[*nodeInfo]
}

func (a *analysis) getInfo(n *expr.Node) *nodeInfo {
	info := a.infos.Get(n)
	if info == nil {
		info = a.deriveInfo(n)
		a.infos.Set(n, info)
	}
	return info
}

// getLinearStep returns what an induction gains in each iteration, or nil for any other node.
func (a *analysis) getLinearStep(n *expr.Node) *expr.Node {
	if n.IsIndexOnly() && !n.IsInvariant() {
		if step, ok := a.g.Step(n, 0); ok && step.IsInvariant() {
			return step
		}
	}
	return nil
}

func mixHash(hash, x uint64) uint64 {
	hash = (hash ^ x) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func (a *analysis) deriveInfo(n *expr.Node) *nodeInfo {
	info := &nodeInfo{}
	var shape, exact uint64
	switch step := a.getLinearStep(n); {
	case n.IsInvariant():
		info.class, exact = invariantLane, uint64(n.ID)
	case n.Op == expr.Insert:
		info.class = insertedLane
	case n.Op == expr.Phi:
		info.class = carriedLane
	case step != nil:
		info.class, shape = linearLane, uint64(step.ID)
	default:
		if info.bytes = a.traceToLoads(n); info.bytes == nil {
			return a.deriveComputedInfo(n)
		}
		info.class = loadedLane
		if i := slices.IndexFunc(info.bytes, func(b laneByte) bool { return !b.isConstant() }); i >= 0 {
			row, column := a.g.SplitConstantOffset(info.bytes[i].node.Address())
			base, _ := a.g.SplitPointer(row)
			info.first, exact = position{row.ID, column + int64(info.bytes[i].offset)}, uint64(base.ID)
		}
	}
	for level := range info.hashes {
		info.hashes[level] = mixHash(mixHash(uint64(info.class), uint64(n.Type.Bits)<<8), shape)
	}
	info.hashes[exactLevel] = mixHash(info.hashes[exactLevel], exact)
	return info
}

func (a *analysis) deriveComputedInfo(n *expr.Node) *nodeInfo {
	info, name := &nodeInfo{}, fnv.New64()
	name.Write([]byte(n.Name))
	own := mixHash(mixHash(name.Sum64(), uint64(getUnsignedOp(n))<<16|uint64(n.Type.Bits)), uint64(n.Aux))
	for level := range info.hashes {
		info.hashes[level] = own
	}
	for i, arg := range n.Args {
		operand := a.getInfo(arg)
		if info.height = max(info.height, operand.height+1); operand.first.rowID != 0 && (info.first.rowID == 0 || operand.first.compare(info.first) < 0) {
			info.first = operand.first
		}
		if n.Type == expr.I64 && (operand.hasWidenedProduct || n.Op == expr.Mul && arg.Op == expr.ZExt && arg.Args[0].Type == expr.I32) {
			info.hasWidenedProduct = true
		}
		if isCommutative(n) || n.Op == expr.FSub || isMultiplyAdd(n) && i == 1 {
			i = 0
		}
		for level := operationLevel + 1; level <= exactLevel; level++ {
			below := level
			if level < shapeLevel {
				below--
			}
			info.hashes[level] += mixHash(operand.hashes[below], uint64(i)<<32|uint64(arg.Type.Bits))
		}
	}
	if n.Op == expr.FNeg {
		info.hashes = a.getInfo(n.Args[0]).hashes
	}
	// Only the exact level tells signs apart.
	info.hashes[exactLevel] = mixHash(info.hashes[exactLevel], uint64(n.Op))
	return info
}

// compareShapes orders nodes so that those which are alike to a greater depth are closer.
func (a *analysis) compareShapes(x, y *expr.Node) int {
	return slices.Compare(a.getInfo(x).hashes[:exactLevel], a.getInfo(y).hashes[:exactLevel])
}

func listOwnBytes(n *expr.Node) []laneByte {
	bytes := make([]laneByte, n.Type.Bytes())
	for offset := range bytes {
		bytes[offset] = laneByte{n, offset}
	}
	return bytes
}

// getBytes returns the bytes of a lane, as those of the nodes that it is a view of.
func (a *analysis) getBytes(n *expr.Node) []laneByte {
	switch info := a.getInfo(n); {
	case info.class == loadedLane:
		return info.bytes
	case info.class == computedLane && isView(n):
		return a.applyView(n, a.getBytes(n.Args[0]))
	}
	return listOwnBytes(n)
}

// isView reports whether n only resizes its operand, which a shuffle can do.
func isView(n *expr.Node) bool { return n.Op == expr.ZExt || n.Op == expr.Trunc || n.Calls(repeatName) }

func (a *analysis) applyView(n *expr.Node, bytes []laneByte) []laneByte {
	size := int(n.Type.Bytes())
	if n.Calls(repeatName) {
		return slices.Repeat(bytes, size/len(bytes))
	}
	return a.shiftBytes(bytes, 0, size)
}

// shiftBytes returns size bytes from the index first on, with zeros for those outside.
func (a *analysis) shiftBytes(bytes []laneByte, first, size int) []laneByte {
	shifted, zero := make([]laneByte, size), laneByte{node: a.g.Zero(expr.I8)}
	for i := range shifted {
		if shifted[i] = zero; first+i >= 0 && first+i < len(bytes) {
			shifted[i] = bytes[first+i]
		}
	}
	return shifted
}

// traceToLoads returns the bytes of a node that only moves loaded and constant bytes, or nil.
func (a *analysis) traceToLoads(n *expr.Node) []laneByte {
	if n.Op == expr.Load {
		return listOwnBytes(n)
	}
	if len(n.Args) == 0 || !isLaneType(n.Type) || a.getInfo(n.Args[0]).bytes == nil {
		return nil
	}
	last, size := n.Args[len(n.Args)-1], int(n.Type.Bytes())
	x, y := a.getInfo(n.Args[0]).bytes, a.getInfo(last).bytes
	c, byConstant := last.Int()
	if byConstant {
		y = listOwnBytes(last)
	}
	switch {
	case isView(n):
		return a.applyView(n, x)
	case n.Calls("bswap"):
		x = slices.Clone(x)
		slices.Reverse(x)
		return x
	case n.Op == expr.Shl && byConstant && c%8 == 0:
		return a.shiftBytes(x, int(-c/8), size)
	case n.Op == expr.LShr && byConstant && c%8 == 0:
		return a.shiftBytes(x, int(c/8), size)
	case n.Op == expr.Mul && c == 0x101 && byConstant:
		return mergeBytes(expr.Add, x, a.shiftBytes(x, -1, size))
	case y != nil && (n.Op == expr.And || n.Op == expr.Or || n.Op == expr.Add):
		return mergeBytes(n.Op, x, y)
	}
	return nil
}

// mergeBytes returns the bytes of "x op y" if each is a byte of an operand, and else nil.
func mergeBytes(op expr.Op, x, y []laneByte) []laneByte {
	merged := slices.Clone(x)
	for i := range merged {
		isFull := y[i].isConstant() && y[i].getValue() == 0xff
		switch {
		case op == expr.And && (isFull || x[i].isZero()), op != expr.And && y[i].isZero():
		case op == expr.And && y[i].isZero(), op != expr.And && x[i].isZero(), op == expr.Or && isFull:
			merged[i] = y[i]
		default:
			return nil
		}
	}
	return merged
}
