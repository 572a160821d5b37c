package idiom

import (
	"math/bits"
	"slices"

	"llopt/internal/analysis/fold"
	"llopt/internal/vectorizer/expr"
)

// A tableCRC is a loop that is a CRC if its tables, whose entries are not known, hold what those of a CRC would:
//
//	crc = table[(crc ^ data[i]) & 255] ^ crc >> 8
//
// Its width bits, moved to the end of a 64-bit register that the input enters, are a remainder by a modulus Q of degree 64.
// An iteration takes one or more slices of its input. Each byte of a slice, plus the register's byte at its position, is
// an index. Where z bytes of the slice follow it, the entry for an index b must be b * x^(64 + 8z) modulo Q.
type tableCRC struct {
	*symbolicLoop
	bitOrder
	width     int
	entryType expr.Type
	// tables holds the address of the table for each z.
	tables []*expr.Node
}

const tableLength = 256

// A lookup is a load from a table that is not constant. The bits of its entry are variables of their own.
type lookup struct {
	load, table  *expr.Node
	index, entry word
}

// computeUnknownEntry returns new variables for a load whose index is a byte.
func (it *symbolicIteration) computeUnknownEntry(n *expr.Node) word {
	g, shift := it.Graph, bits.TrailingZeros64(uint64(n.Type.Bytes()))
	// The offset stays in bytes, since LLVM may have merged the size of an entry into a shift and a mask.
	table, varying := g.SplitVaryingOffset(n.Address())
	if it.outer != nil || !table.IsInvariant() || !n.Predicate().IsTrue() || n.Type.Bits != 8<<shift {
		return nil
	}
	if base, _ := g.SplitConstantOffset(table); base.Op == expr.LiveIn && len(fold.ConstantBytes(it.source.Func.Module, base.Value, 0)) > 0 {
		return nil // its entries are known
	}
	x, first := it.evaluate(g.FromSum(varying)), 8*int(it.inputSize)+len(it.lookups)*n.Type.Bits
	if x == nil || first+n.Type.Bits > 8*maxVariableBytes || len(it.lookups) > 0 && it.lookups[0].load.Type != n.Type {
		return nil
	}
	if rest, ok := slices.Concat(x[:shift], x[shift+8:]).getConstant(); !ok || rest != 0 {
		return nil
	}
	it.lookups = append(it.lookups, lookup{n, table, x[shift:][:8], newVariableWord(n.Type.Bits, first)})
	return it.lookups[len(it.lookups)-1].entry
}

func (m *matcher) matchTableCRC() *Match {
	l := m.findInput()
	if l == nil || len(m.Carried) != 1 || len(m.LiveStores()) > 0 || len(m.Loads()) <= int(l.inputSize) {
		return nil
	}
	l.carried, l.allowsUnknownEntries = m.Carried, true
	next := l.evaluateNextState(0)
	if next == nil || len(l.lookups) != int(l.inputSize) {
		return nil
	}
	for width := len(next); width >= 8; width-- {
		for _, isReflected := range []bool{true, false} {
			c := &tableCRC{symbolicLoop: l, bitOrder: bitOrder{isReflected, 1}, width: width, entryType: l.lookups[0].load.Type}
			if (isReflected || width <= c.entryType.Bits) && c.computesState(next) {
				return c.newMatch()
			}
		}
	}
	return nil
}

// getBitIndex returns which of the low width bits holds one bit of the byte that comes at position in the order of the input.
func (c *tableCRC) getBitIndex(position, bit int) int {
	if c.isReflected {
		return 8*position + bit
	}
	return c.width - 8 - 8*position + bit
}

// computesState reports whether next is what the slices make of the state, and finds the tables.
func (c *tableCRC) computesState(next word) bool {
	state := newWord(c.width, func(i int) form { return form{state: 1 << i} })
	for position := 0; position < int(c.inputSize); {
		slice := c.findSlice(state, position)
		if len(slice) == 0 || !c.addTables(slice) {
			return false
		}
		position += len(slice)
		state = newWord(c.width, func(i int) form {
			sum := state.getBit(i + c.getBitIndex(len(slice), 0) - c.getBitIndex(0, 0))
			for _, l := range slice {
				sum = sum.xor(l.entry.getBit(i))
			}
			return sum
		})
	}
	// Higher bits may hold anything that depends only on lower bytes, since some iterations of the loop itself restore them.
	for i := c.width; i < len(next); i++ {
		if next[i].state>>max(c.width, i-7) != 0 {
			return false
		}
	}
	return slices.Equal(state, next[:c.width])
}

// findSlice returns the lookups of the longest slice that starts at the input's byte numbered start.
func (c *tableCRC) findSlice(state word, start int) (slice []lookup) {
	for position := start; position < int(c.inputSize); position++ {
		input := newVariableWord(8, 8*position)
		index := newWord(8, func(i int) form { return input[i].xor(state.getBit(c.getBitIndex(position-start, i))) })
		found := slices.IndexFunc(c.lookups, func(l lookup) bool { return slices.Equal(l.index, index) })
		if found < 0 {
			break
		}
		slice = append(slice, c.lookups[found])
	}
	return slice
}

// addTables reports whether a slice has the same tables as the earlier ones.
func (c *tableCRC) addTables(slice []lookup) bool {
	for z := range slice {
		if table := slice[len(slice)-1-z].table; z == len(c.tables) {
			c.tables = append(c.tables, table)
		} else if c.tables[z] != table {
			return false
		}
	}
	return true
}

func (c *tableCRC) getTableSize() int64 { return tableLength * c.entryType.Bytes() }

// isReadable reports whether the declaration of a table shows that all of it may be read.
func (c *tableCRC) isReadable(table *expr.Node) bool {
	return c.IsDereferenceable(table, c.entryType) && c.IsDereferenceable(c.Graph.Plus(table, c.getTableSize()-c.entryType.Bytes()), c.entryType)
}

// findEnds returns the lowest and the highest address of an entry, if all tables lie in a row. Otherwise both are nil.
func (c *tableCRC) findEnds() (first, last *expr.Node) {
	g := c.Graph
	var offsets []int64
	for _, table := range c.tables {
		offset, isConstant := g.Difference(table, c.tables[0]).Int()
		if offsets = append(offsets, offset); !isConstant {
			return nil, nil
		}
	}
	return g.Plus(c.tables[0], slices.Min(offsets)), g.Plus(c.tables[0], slices.Max(offsets)+c.getTableSize()-c.entryType.Bytes())
}

func (c *tableCRC) needsProbe() bool {
	return slices.ContainsFunc(c.tables, func(table *expr.Node) bool { return !c.isReadable(table) })
}

// estimateScalarCycles returns the time of an iteration, which takes a load for each byte and the latency of each slice.
func (c *tableCRC) estimateScalarCycles() float64 {
	return float64(c.inputSize) * max(float64(lookupLatency)/float64(len(c.tables)), 1)
}

// getMinTripCount returns the iterations that repay the test of the tables and the derivation of the constants.
func (c *tableCRC) getMinTripCount() int64 {
	const setupCycles, tableBytesPerCycle, margin = 200, 16, 1.5
	overhead := setupCycles + float64(int64(len(c.tables))*c.getTableSize())/tableBytesPerCycle
	gain := c.estimateScalarCycles() - float64(c.inputSize)*foldCycles/blockSize
	return max(int64(margin*overhead/gain), blockSize) + c.countLastIterations()
}

// countLastIterations returns those that restore the bits above width, each at least one byte.
func (c *tableCRC) countLastIterations() int64 {
	return int64(c.carried[0].Phi.Type.Bits-c.width+7) / 8
}

func (c *tableCRC) newMatch() *Match {
	if first, _ := c.findEnds(); first == nil && c.needsProbe() {
		return nil
	}
	var extents []extent
	for _, load := range c.Loads() {
		e := c.getExtent(c.inputAddress, c.inputSize, load.Src, false)
		if i := slices.IndexFunc(c.lookups, func(l lookup) bool { return l.load == load }); i >= 0 {
			e.start, e.size = c.lookups[i].table, c.Graph.Index(c.getTableSize())
		}
		extents = append(extents, e)
	}
	minTripCount := c.getMinTripCount()
	if c.needsProbe() {
		minTripCount += tableLength
	}
	match := &Match{Loop: c.assumeDisjoint(extents), Speedup: 1, UsesCarrylessMultiply: true, Condition: c.hasIterations(minTripCount)}
	if size := getFoldSize(c.target); size != 0 {
		match.Write, match.Description, match.Details = c.write, "CRC, carry-less multiplication", ": if its table is a CRC's at run time"
		match.Width, match.Speedup = max(size/int(c.inputSize), 1), c.estimateScalarCycles()/foldCycles*float64(size)/float64(c.inputSize)
	}
	return match
}
