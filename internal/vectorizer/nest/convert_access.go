package nest

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// convertBlock converts the instructions of b. Its phis take their values from previous, unless that is nil.
func (c *converter) convertBlock(b, previous *ir.Block) bool {
	for _, inst := range b.Insts {
		var node *expr.Node
		switch inst := inst.(type) {
		case *ir.InstPhi:
			if previous == nil {
				continue
			}
			node = c.getValue(cfg.Incoming(inst, previous))
		case *ir.InstLoad:
			node = c.convertLoad(inst)
		case *ir.InstStore:
			stored := c.getValue(inst.Src)
			if stored == nil || inst.Volatile || inst.Atomic || !isMemoryType(stored.Type) ||
				c.addAccess(inst, inst.Dst, stored, newConstant(stored.Type.Bytes())) == nil {
				return false
			}
			continue
		default:
			if c.outside.IsIgnorable(inst) || c.convertFill(inst) {
				continue
			}
			node = c.convertPure(inst, c.getValue)
		}
		if node == nil {
			return false
		}
		c.define(inst.(value.Value), node)
	}
	return true
}

func isMemoryType(t expr.Type) bool { return t.Bits >= 8 && t.Bits&(t.Bits-1) == 0 }

func (c *converter) convertLoad(load *ir.InstLoad) *expr.Node {
	t, isScalar := expr.TypeOf(load.Type())
	address := c.getValue(load.Src)
	if !isScalar || !isMemoryType(t) || load.Volatile || load.Atomic || address == nil {
		return nil
	}
	isParameter, needsCheck := false, false
	if !t.IsFloat() && !c.varies(address) && !c.mayHaveExited && !hasGuard(c.open) {
		isParameter, needsCheck = c.classifyInvariantLoad(load)
	}
	leaf := c.newLeaf(t)
	if !isParameter || needsCheck {
		if c.loads[leaf] = c.addAccess(load, load.Src, leaf, newConstant(t.Bytes())); c.loads[leaf] == nil {
			return nil
		}
		c.loads[leaf].array.isReadEarly = c.loads[leaf].array.isReadEarly || isParameter
	}
	if isParameter {
		return c.graph.Load(t, expr.Preheader, c.graph.True(), address, expr.Position{}, load)
	}
	return leaf
}

func hasGuard(loops []*loop) bool { return len(listCounters(loops)) < len(loops) }

// classifyInvariantLoad reports whether load, such as that of a size or a pointer in a struct, can be made once before the nest,
// and whether a run-time check must then show that no store changes its value. The checks themselves use that value, so it must
// be right in the first iteration without them.
func (c *converter) classifyInvariantLoad(load *ir.InstLoad) (isParameter, needsCheck bool) {
	for _, b := range c.source.Blocks {
		for _, inst := range b.Insts {
			store, isStore := asStore(inst).(*ir.InstStore)
			if !isStore || c.Alias.AreDisjoint(load, store, false) {
				continue
			}
			if store.Dst == load.Src || slices.ContainsFunc(c.arrays, (*array).isWritten) {
				return false, false
			}
			needsCheck = true
		}
	}
	return true, needsCheck
}

// asStore returns the store that stands for inst in alias queries, or nil if inst is neither a store nor a call of memset.
func asStore(inst ir.Instruction) ir.Instruction {
	switch inst := inst.(type) {
	case *ir.InstStore:
		return inst
	case *ir.InstCall:
		if llfile.IntrinsicName(inst) == "memset" {
			return &ir.InstStore{Dst: llfile.Args(inst)[0], Align: 1}
		}
	}
	return nil
}

// convertFill takes a call of memset, which LLVM makes of a loop that clears a row.
func (c *converter) convertFill(inst ir.Instruction) bool {
	call, isCall := inst.(*ir.InstCall)
	if !isCall || asStore(call) == nil {
		return false
	}
	args := llfile.Args(call)
	filler, length := c.getValue(args[1]), c.getValue(args[2])
	if isVolatile, _ := llfile.IntValue(args[3]); isVolatile != 0 || filler == nil || length == nil || length.Type != expr.I64 {
		return false
	}
	size, ok := c.toExact(length, false)
	return ok && c.addAccess(call, args[0], filler, size) != nil
}

// addAccess adds the load, store or fill inst to the current loop. It returns nil if the address has no polynomial.
func (c *converter) addAccess(inst ir.Instruction, pointer value.Value, node *expr.Node, size polynomial) *access {
	address := c.getValue(pointer)
	if address == nil {
		return nil
	}
	base, bytes := c.graph.SplitPointer(address)
	c.allowsIrregularIndices = asStore(inst) == nil && len(c.source.Children) > 0 // only an interchange gains from them
	offset, ok := c.toPolynomial(bytes)
	if c.allowsIrregularIndices = false; !ok {
		return nil
	}
	c.accessCount += positionStep
	a := &access{offset: offset, size: size, isStore: asStore(inst) != nil, value: node, source: inst, loops: c.open, position: c.accessCount}
	a.irregularIndices = slices.DeleteFunc(slices.Clone(c.irregularIndices), func(x *irregularIndex) bool { return !offset.has(x.symbol) })
	key := array{base: base}
	if c.varies(base) {
		// The run-time checks read the row pointers, so the input must be sure to read the first and the last of them.
		if a.row = c.loads[base]; a.row == nil || a.row.row != nil || hasGuard(a.row.loops) {
			return nil
		}
		counter := a.row.offset.getLastCounter()
		stride := abs(a.row.offset.getCounterFactor(counter))
		index, fieldOffset := a.row.offset.divide(newConstant(max(stride, 1)))
		field, isConstant := fieldOffset.asConstant()
		if stride == 0 || !isConstant || !index.hasConstantCoefficients() {
			return nil
		}
		a.row.array.isReadEarly = true
		key = array{table: a.row.array, entryBytes: stride, fieldOffset: (field + stride) % stride}
	}
	index := slices.IndexFunc(c.arrays, func(other *array) bool {
		return other.base == key.base && other.table == key.table && other.entryBytes == key.entryBytes && other.fieldOffset == key.fieldOffset
	})
	if index < 0 {
		index, c.arrays = len(c.arrays), append(c.arrays, &key)
	}
	a.array = c.arrays[index]
	a.array.accesses = append(a.array.accesses, a)
	c.emit(a)
	return a
}

// positionStep leaves positions for the loads that demotePhi adds.
const positionStep = 1 << 10
