package vplan

import (
	"iter"
	"slices"

	"llopt/internal/analysis/fold"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A byte class is a condition that depends on one loaded byte and nothing else, such as a test of a lexer:
//
//	needs_escape[c]        c == ' ' || c == '\t' || c == '\n'        c <= 32 && (0x100002600 >> c & 1)
//
// Its value for each of the 256 bytes defines it, however it is written.

// A byteSet tells for each byte whether it is a member.
type byteSet [256]bool

const (
	// maxClassNodes bounds the work for one condition, which is evaluated once for each byte.
	maxClassNodes = 64
	// minClassSaving is the least number of vector operations that a replacement must save.
	minClassSaving = 2
	// variableShiftSlots is about what a shift by a different amount in each byte takes, once it is widened to 32 or 64 bits.
	variableShiftSlots = 16
)

// replaceByteClass is the idiom that gives a byte class its cheapest test.
func (p *Plan) replaceByteClass(n *expr.Node, mapped expr.Mapping) *expr.Node {
	if n.Type != expr.Bool || !n.IsVarying() || n.IsIndexOnly() || p.LaneBits != 8 {
		return nil
	}
	source, slots := p.findClassSource(n)
	if source == nil || slots <= 2*minClassSaving {
		return nil
	}
	members, ok := p.evaluateClass(n, source)
	if !ok {
		return nil
	}
	var best *expr.Node
	slots -= minClassSaving
	for _, isNegated := range []bool{false, true} {
		for test, ownSlots := range p.listClassTests(members, mapped(source)) {
			if ownSlots <= slots {
				if best, slots = test, ownSlots-1; isNegated {
					best = p.Graph.Not(test)
				}
			}
		}
		for i := range members {
			members[i] = !members[i]
		}
	}
	return best
}

// findClassSource returns the one byte that cond depends on, or nil, and the vector operations that only cond needs.
func (p *Plan) findClassSource(cond *expr.Node) (source *expr.Node, slots int) {
	var tableLoads []*expr.Node
	var seen expr.NodeSet
	var visit func(n *expr.Node) bool
	nodeCount := 0
	visit = func(n *expr.Node) bool {
		if n.Op == expr.Const || !seen.Add(n) {
			return true
		}
		switch nodeCount++; {
		case nodeCount > maxClassNodes:
			return false
		case n.Op == expr.Load && p.getConstantTable(n) != nil:
			// Where the predicate of a load is false, any value will do.
			_, offset := p.Graph.SplitPointer(n.Address())
			tableLoads = append(tableLoads, n)
			return visit(offset)
		case n.Op == expr.Load:
			isFirst := source == nil
			source = n
			return isFirst && n.Type == expr.I8
		case n.Op.IsShift() && n.Args[1].IsVarying():
			slots += variableShiftSlots
		case n.Op.IsIntegerBinary(), n.Op == expr.Select:
			slots++
		case n.Op != expr.Trunc && !n.Op.IsExtension():
			return false
		}
		return !slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return !visit(arg) })
	}
	if !visit(cond) {
		return nil, 0
	}
	for _, load := range tableLoads {
		if !p.isUsedAsData(load) {
			// A table takes a shuffle and a blend for each 16 bytes.
			_, offset := p.Graph.SplitPointer(load.Address())
			bounds := p.Graph.Range(offset)
			slots += 3 * int(min(uint64(bounds.Hi-bounds.Lo), uint64(len(p.getConstantTable(load))))/16)
		}
	}
	return source, slots
}

// getConstantTable returns the bytes of the constant in which load reads an integer at an index from data, or nil.
func (p *Plan) getConstantTable(load *expr.Node) []byte {
	base, _ := p.Graph.SplitPointer(load.Address())
	if base.Op != expr.LiveIn || !load.Type.IsInt() || load.Type.Bits%8 != 0 || load.Address().IsIndexOnly() {
		return nil
	}
	return fold.ConstantBytes(p.Legality.Func.Module, base.Value, 0)
}

// isUsedAsData reports whether the loop needs load for more than conditions.
func (p *Plan) isUsedAsData(load *expr.Node) (isUsed bool) {
	expr.Walk(func(n *expr.Node) bool {
		isUsed = isUsed || n == load
		return n.Type != expr.Bool
	}, p.Scalar.Roots()...)
	return isUsed
}

// evaluateClass returns the values of source for which cond holds. It fails unless cond folds to a constant for each.
func (p *Plan) evaluateClass(cond, source *expr.Node) (members byteSet, ok bool) {
	g, tables := p.Graph, map[*expr.Node][]byte{}
	for value := range members {
		result := g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
			if n == source {
				return g.Const(expr.I8, int64(int8(value)))
			}
			if n.Op != expr.Load {
				return nil
			}
			if tables[n] == nil {
				tables[n] = p.getConstantTable(n)
			}
			_, offset := g.SplitPointer(n.Address())
			start, isConstant := mapped(offset).Int()
			if !isConstant {
				return n
			}
			var entry int64 // the program makes no load outside the table
			if start >= 0 && start <= int64(len(tables[n]))-n.Type.Bytes() {
				for i, b := range tables[n][start:][:n.Type.Bytes()] { // every target is little-endian
					entry |= int64(b) << (8 * i)
				}
			}
			return g.Const(n.Type, n.Type.Wrap(entry))
		})(cond)
		if members[value] = result.IsTrue(); result.Op != expr.Const {
			return members, false
		}
	}
	return members, true
}

// listClassTests yields conditions that hold if x is one of the members, each with its number of vector operations.
func (p *Plan) listClassTests(members byteSet, x *expr.Node) iter.Seq2[*expr.Node, int] {
	return func(yield func(*expr.Node, int) bool) {
		if !yield(p.compareWithRanges(members, x)) || p.Target.IsScalable || !p.Target.HasInstruction(irbuild.ShuffleBytes) {
			return
		}
		if test, slots := p.compareWithOnlyMember(members, x); test == nil || yield(test, slots) {
			yield(p.intersectNibbles(members, x))
		}
	}
}

// compareWithRanges tests each run of consecutive members.
func (p *Plan) compareWithRanges(members byteSet, x *expr.Node) (test *expr.Node, slots int) {
	g := p.Graph
	test = g.False()
	for first := 0; first < len(members); first++ {
		end := first
		for end < len(members) && members[end] {
			end++
		}
		switch start := int64(int8(first)); end - first {
		case 0:
		case 1:
			test, slots = g.Or(test, g.ByConst(expr.Eq, x, start)), slots+2
		default:
			isOutside := g.ULt(g.Const(expr.I8, int64(int8(end-first-1))), g.Plus(x, -start))
			test, slots = g.Or(test, g.Not(isOutside)), slots+3
		}
		first = end
	}
	return test, slots - 1
}

// compareWithOnlyMember compares x with the member that has its low nibble. It returns nil if two members share one.
func (p *Plan) compareWithOnlyMember(members byteSet, x *expr.Node) (test *expr.Node, slots int) {
	var table expr.NibbleTable
	for low := range table {
		table[low] = byte(low ^ 1) // no byte with this low nibble equals it
	}
	for value, isMember := range members {
		if isMember {
			if int(table[value%16])%16 == value%16 {
				return nil, 0
			}
			table[value%16] = byte(value)
		}
	}
	g := p.Graph
	return g.Eq(g.LookUpNibble(table, g.ByConst(expr.And, x, 15)), x), 3
}

// intersectNibbles sees the members as 16 rows, one for each high nibble, and gives each distinct row a bit.
// One table has that bit for the high nibble, and another the bits of all rows that hold the low nibble.
// A second pair of tables takes the rows after the eighth.
func (p *Plan) intersectNibbles(members byteSet, x *expr.Node) (test *expr.Node, slots int) {
	var rows [][16]bool
	var highTables, lowTables [2]expr.NibbleTable
	for high := range 16 {
		row := [16]bool(members[16*high:])
		if row == [16]bool{} {
			continue
		}
		if !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
		index := slices.Index(rows, row)
		highTables[index/8][high] = 1 << (index % 8)
		for low, isMember := range row {
			if isMember {
				lowTables[index/8][low] |= 1 << (index % 8)
			}
		}
	}
	g, pairCount := p.Graph, (len(rows)+7)/8
	common, high, low := g.Zero(expr.I8), g.ByConst(expr.LShr, x, 4), g.ByConst(expr.And, x, 15)
	for i := range pairCount {
		common = g.Or(common, g.And(g.LookUpNibble(highTables[i], high), g.LookUpNibble(lowTables[i], low)))
	}
	return g.Not(g.ByConst(expr.Eq, common, 0)), 3 + 4*pairCount
}
