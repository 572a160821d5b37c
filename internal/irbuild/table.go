package irbuild

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// MaxTableEntries is how many entries a byte can index.
const MaxTableEntries = 256

// lookUpMethod is one way to look up lanes of a table that is held in registers.
type lookUpMethod struct {
	instruction Instruction
	element     expr.Type
	registers   int  // of the table, for one instruction
	shared      bool // each 128 bits of a register hold the same entries
}

// lookUpMethods are tried in order. Elements of any other size are looked up a byte at a time.
var lookUpMethods = []lookUpMethod{
	{PermuteWords, expr.I32, 1, false},
	{PermuteWords2, expr.I32, 2, false},
	{ShuffleBytes, expr.I8, 1, true},
	{PermuteBytes, expr.I8, 1, false},
	{PermuteBytes2, expr.I8, 2, false},
	{LookUp64, expr.I8, 4, false},
}

// countEntries is how many one instruction can choose from.
func (m lookUpMethod) countEntries(target *Subtarget) int {
	if m.shared {
		return 16
	}
	return m.registers * target.RegisterBits / m.element.Bits
}

// getCost is the cost of one register of indices, with each further group of
// entries chosen by a comparison.
func (m lookUpMethod) getCost(target *Subtarget, t expr.Type, entries int) float64 {
	groups := (entries + m.countEntries(target) - 1) / m.countEntries(target)
	each := float64(groups)*(1+float64(m.registers)/2) + float64(groups-1)*(1+target.GetCost("select", 8))
	if planes := float64(t.Bits / m.element.Bits); planes > 1 {
		return planes * (each + 3*planes)
	}
	return each
}

func chooseLookUp(target *Subtarget, t expr.Type, entries int) (best lookUpMethod, perLane float64) {
	for _, m := range lookUpMethods {
		if !target.HasInstruction(m.instruction) || m.element != expr.I8 && m.element.Bits != t.Bits {
			continue
		}
		if cost := m.getCost(target, t, entries) / float64(target.RegisterBits/m.element.Bits); perLane == 0 || cost < perLane {
			best, perLane = m, cost
		}
	}
	return best, perLane
}

// GetLookUpCost returns the issue slots that LookUp takes for vf lanes, and the type that
// it takes for the indices. The cost is 0 if the subtarget cannot do it.
func GetLookUpCost(target *Subtarget, t expr.Type, entries int, vf VF) (float64, expr.Type) {
	m, perLane := chooseLookUp(target, t, entries)
	if perLane == 0 {
		return 0, expr.I8
	}
	return perLane * float64(max(vf.Min, target.RegisterBits/m.element.Bits)), m.element
}

// Table is a small array in registers.
type Table struct {
	element expr.Type
	method  lookUpMethod
	planes  [][][]Value // by byte of the element, by group of entries, by register
}

// NewTable arranges the first entries lanes of v for LookUp, with vf lanes at a time.
func (b *Builder) NewTable(v Value, entries int, vf VF) *Table {
	t, _ := GetElementAndVF(v)
	m, _ := chooseLookUp(b.Target, t, entries)
	table := &Table{element: t, method: m}
	v = b.Reinterpret(v, m.element)
	planes, group := t.Bits/m.element.Bits, m.countEntries(b.Target)
	lanes := table.bits(b.Target, vf) / m.element.Bits
	for plane := range planes {
		var groups [][]Value
		for first := 0; first < entries; first += group {
			registers := make([]Value, m.registers)
			for r := range registers {
				registers[r] = b.Shuffle(v, nil, lanes, func(lane int) int {
					return min(first+(r*lanes+lane)%group, entries-1)*planes + plane
				})
			}
			groups = append(groups, registers)
		}
		table.planes = append(table.planes, groups)
	}
	return table
}

// bits is the size of the registers in which vf lanes are looked up.
func (t *Table) bits(target *Subtarget, vf VF) int {
	if t.method.shared {
		return min(max(vf.Min*8, 128), target.RegisterBits)
	}
	return target.RegisterBits
}

// LookUp returns the entry for each index. One past the end gives some entry.
func (b *Builder) LookUp(t *Table, indices Value) Value {
	_, vf := GetElementAndVF(indices)
	bits, whole := t.bits(b.Target, vf), expr.Int(t.element.Bits)
	var result Value
	for plane, groups := range t.planes {
		found := b.ApplyPerRegister(bits, bits, func(_ int, args []Value) Value { return b.lookUpRegister(t.method, groups, args[0], bits) }, indices)
		found = b.Cast(expr.ZExt, b.Slice(found, 0, vf.Min), whole)
		if plane > 0 {
			found = b.Binary(expr.Or, result, b.ByConst(expr.Shl, found, int64(8*plane)))
		}
		result = found
	}
	return b.Reinterpret(result, t.element)
}

func (b *Builder) lookUpRegister(m lookUpMethod, groups [][]Value, indices Value, bits int) Value {
	group := int64(m.countEntries(b.Target))
	within := indices
	if len(groups) > 1 && (m.shared || m.instruction == LookUp64) {
		within = b.ByConst(expr.And, indices, group-1) // the others ignore the high bits by themselves
	}
	found := make([]Value, len(groups))
	for i, registers := range groups {
		args := append(slices.Clone(registers), within)
		if m.registers == 2 {
			args[1], args[2] = args[2], args[1]
		}
		found[i] = b.Intrinsic(b.Target.GetIntrinsic(m.instruction, bits), indices.Type(), args...)
	}
	// Each further bit of the index halves the candidates.
	for bit := group; len(found) > 1; bit *= 2 {
		lower := b.ByConst(expr.Eq, b.ByConst(expr.And, indices, bit), 0)
		var halved []Value
		for i := 0; i < len(found); i += 2 {
			if halved = append(halved, found[i]); i+1 < len(found) {
				halved[i/2] = b.Select(lower, found[i], found[i+1])
			}
		}
		found = halved
	}
	return found[0]
}

// LookUpNibbles returns the entry of a constant table for each byte of indices, all below 16. The target must have ShuffleBytes.
func (b *Builder) LookUpNibbles(table expr.NibbleTable, indices Value) Value {
	_, vf := GetElementAndVF(indices)
	if vf == Scalar {
		return b.ExtractLane(b.LookUpNibbles(table, b.Splat(indices, Fixed(len(table)))), 0)
	}
	return b.Slice(b.ApplyPerRegister(128, b.Target.RegisterBits, func(bits int, args []Value) Value {
		entries := ConstVector(expr.I8, bits/8, func(lane int) int64 { return int64(int8(table[lane%len(table)])) })
		return b.Intrinsic(b.Target.GetIntrinsic(ShuffleBytes, bits), entries.Type(), entries, args[0])
	}, indices), 0, vf.Min)
}
