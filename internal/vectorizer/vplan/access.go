package vplan

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/recurrence"
)

// Pattern is how the lanes of an access lie in memory.
type Pattern int

// The patterns.
const (
	Uniform       Pattern = iota // all at one address
	Consecutive                  // one after another, forward or backward
	Interleaved                  // a constant number of elements apart
	GatherScatter                // anywhere
	Table                        // in a small array that fits in registers
	Compress                     // those that pass the predicate, one after another
)

func (p Pattern) String() string {
	return [...]string{"uniform access", "consecutive access", "interleaved access", "gather/scatter", "table look-up", "compress store"}[p]
}

// GatherSlots is the cost of one lane of a gather: extract, load, and insert.
const GatherSlots = 3.5

// An Access is a load, a store, or an interleave group of either.
type Access struct {
	Pattern   Pattern
	Type      expr.Type
	Align     int64
	Src       ir.Instruction
	Predicate *expr.Node
	// Address is evaluated for the first lane. With an Index, it is the base.
	Address *expr.Node

	Stride  int   // in elements, and negative for a loop that runs backward
	Members []int // the elements of an interleave group that are accessed

	Index      *expr.Node // nil for a GatherScatter through a vector of pointers
	Scale      int64
	EntryCount int

	Loads  []*expr.Node // for each member
	Values []*expr.Node // likewise, for a store
	// IsSpeculative says that the load may read past its object.
	IsSpeculative bool
	// WritesLastLane says that a Compress store also writes its last lane, as "out[k] = x; k += keep" does.
	WritesLastLane bool
}

// IsStore reports whether the access writes.
func (a *Access) IsStore() bool { return a.Values != nil }

func (a *Access) getOperands() []*expr.Node {
	nodes := append([]*expr.Node{a.Predicate, a.Index}, a.Values...)
	if a.Pattern == GatherScatter && a.Index == nil {
		nodes = append(nodes, a.Address)
	}
	return slices.DeleteFunc(nodes, func(n *expr.Node) bool { return n == nil })
}

// GetGroup describes an Interleaved access that starts at memory.
func (a *Access) GetGroup(memory irbuild.Memory) irbuild.InterleaveGroup {
	return irbuild.InterleaveGroup{Memory: memory, Element: a.Type, Stride: max(a.Stride, -a.Stride), Members: a.Members, IsReversed: a.Stride < 0}
}

// GetLoadGroup is GetGroup for a load of the plan. Only a loop with a recurrence may transpose it: any other has
// packed plans, which keep each record in its lane, and are faster than the estimate for a transposed group suggests.
func (p *Plan) GetLoadGroup(a *Access, memory irbuild.Memory) irbuild.InterleaveGroup {
	group := a.GetGroup(memory)
	group.MayTranspose = len(p.Recurrences) > 0
	return group
}

// CountLoadedEntries returns how many elements of a Table are read.
func (a *Access) CountLoadedEntries() int {
	if !a.IsSpeculative {
		return a.EntryCount
	}
	count := int(16 / a.Type.Bytes())
	for count < a.EntryCount {
		count *= 2
	}
	return count
}

// An accessWidener gives a plan its accesses.
type accessWidener struct {
	plan *Plan
	*recurrence.Lowering
}

// newAccess finds the pattern of one address.
func (w *accessWidener) newAccess(t expr.Type, address, predicate *expr.Node, src ir.Instruction) *Access {
	a := &Access{Type: t, Align: irbuild.GetAlignment(src, t), Src: src, Predicate: w.Narrower.KeepingType(predicate), Address: address, Members: []int{0}}
	step, isLinear := w.Graph.ConstStep(address, 0)
	stride := step / t.Bytes()
	switch isStrided := isLinear && step%t.Bytes() == 0 && stride != 0; {
	case !address.IsVarying():
		a.Pattern = Uniform
	case isStrided && max(stride, -stride) == 1:
		a.Pattern, a.Stride = Consecutive, int(stride)
	case isStrided && max(stride, -stride) <= legality.MaxStride && t != expr.Pointer && (!predicate.IsVarying() || w.Target.IsScalable):
		a.Pattern, a.Stride = Interleaved, int(stride)
	default:
		w.makeGatherScatter(a)
	}
	return a
}

// makeGatherScatter splits an address into a base that all lanes share and a scaled index.
func (w *accessWidener) makeGatherScatter(a *Access) {
	g := w.Graph
	a.Pattern = GatherScatter
	base, offset := g.SplitPointer(a.Address)
	if base.IsVarying() {
		a.Address = w.Narrower.KeepingType(a.Address)
		return
	}
	varying, uniform := g.Sum(offset).Partition((*expr.Node).IsVarying)
	a.Address, a.Scale = g.Add(base, g.FromSum(uniform)), a.Type.Bytes()
	index, ok := varying.Divided(a.Scale)
	if !ok {
		index, a.Scale = varying, 1
	}
	if a.Index = g.FromSum(index); g.Range(a.Index).Fits(expr.SExt, 32) {
		a.Index = w.Narrower.GetLowBits(a.Index, 32)
	} else {
		a.Index = w.Narrower.KeepingType(a.Index)
	}
}

// widenLoads gives each load of the widened graph its access.
func (w *accessWidener) widenLoads() {
	p, legal := w.plan, w.plan.Legality
	p.Loads = map[*expr.Node]*Access{}
	_, hasNonFaultingLoads := w.Target.Selector.(irbuild.NonFaultingLoader)
	var all []*Access
	p.Walk(func(n *expr.Node) {
		if n.Op != expr.Load {
			return
		}
		predicate, isSpeculative := n.Predicate(), false
		for _, other := range legal.SpeculativeLoads {
			if other.Load.Address() == n.Address() && other.Load.Type == n.Type {
				if isSpeculative = true; !other.IsMasked || hasNonFaultingLoads && legal.Speculation != legality.SpeculatePage {
					predicate = w.Graph.True()
				}
			}
		}
		a := w.newAccess(n.Type, n.Address(), predicate, n.Src)
		a.Loads, a.IsSpeculative = []*expr.Node{n}, isSpeculative
		if a.Pattern == GatherScatter {
			w.makeTable(a, n)
		}
		p.Loads[n], all = a, append(all, a)
	})
	for _, a := range w.groupAccesses(all) {
		for _, n := range a.Loads {
			p.Loads[n] = a
		}
	}
}

// makeTable holds the array in registers, if that beats a gather or a gather could fault.
func (w *accessWidener) makeTable(a *Access, n *expr.Node) {
	p, g, target := w.plan, w.Graph, w.Target.Fixed
	table, ok := p.Legality.FindTable(n)
	if !ok {
		return
	}
	vf := irbuild.Fixed(target.RegisterBits / p.LaneBits)
	cost, indexType := irbuild.GetLookUpCost(target, n.Type, table.EntryCount, vf)
	feedsExit := slices.Contains(p.Scalar.FindReachable(p.Scalar.UncountableExits()...), n)
	if cost == 0 || cost > GatherSlots*float64(vf.Min) && !feedsExit {
		return
	}
	a.Pattern, a.Address, a.EntryCount, a.IsSpeculative, a.Predicate = Table, table.Start, table.EntryCount, table.IsSpeculative, g.True()
	if a.Index = w.Narrower.GetLowBits(table.Index, indexType.Bits); table.IsSpeculative {
		pageOffset := g.ByConst(expr.And, g.AsInt(table.Start), irbuild.PageBytes-1)
		isInPage := g.ByConst(expr.ULt, pageOffset, irbuild.PageBytes+1-int64(a.CountLoadedEntries())*n.Type.Bytes())
		p.Scalar = p.Scalar.Assume(canonicalize.Assumptions{Preconditions: []*expr.Node{isInPage}})
	}
}

func (w *accessWidener) widenStores() {
	var all []*Access
	for _, s := range w.plan.Scalar.LiveStores() {
		a := w.newAccess(s.Value.Type, w.Idioms(s.Address), w.Idioms(s.Predicate), s.Src)
		if compress, ok := w.plan.Legality.CompressStores[s.Address]; ok {
			a.Pattern, a.Address, a.Index = Compress, compress.Address, nil
			a.Predicate, a.WritesLastLane = w.Lower(compress.Cond), s.Predicate.IsTrue()
		}
		a.Values = []*expr.Node{w.Lower(w.plan.Legality.GetStoreOperand(s))}
		all = append(all, a)
	}
	w.plan.Stores = w.groupAccesses(all)
}

// groupAccesses forms interleave groups. What the subtarget cannot do as a group becomes a GatherScatter.
func (w *accessWidener) groupAccesses(all []*Access) []*Access {
	g := w.Graph
	getOffset := func(a *Access) int64 {
		_, offset := g.SplitConstantOffset(a.Address)
		return offset
	}
	var groups []*Access
	members := map[*Access][]*Access{}
	for _, a := range slices.SortedStableFunc(slices.Values(all), func(a, b *Access) int { return cmp.Compare(getOffset(a), getOffset(b)) }) {
		i := slices.IndexFunc(groups, func(group *Access) bool { return canJoin(g, group, a) })
		if i < 0 {
			i, groups = len(groups), append(groups, new(*a))
		} else {
			group := groups[i]
			group.Members = append(slices.Clone(group.Members), int(g.Difference(a.Address, group.Address).Aux/a.Type.Bytes()))
			group.Loads, group.Values = slices.Concat(group.Loads, a.Loads), slices.Concat(group.Values, a.Values)
			group.Align = min(group.Align, a.Align)
		}
		members[groups[i]] = append(members[groups[i]], a)
	}
	var result []*Access
	for _, a := range groups {
		canMask := w.plan.Masking != MaskOff && w.Target.CanMask(a.Type.Bits)
		if a.Pattern != Interleaved || w.Target.CanInterleave(a.GetGroup(irbuild.Memory{IsSpeculative: a.IsSpeculative}), a.IsStore(), canMask) {
			result = append(result, a)
			continue
		}
		for _, member := range members[a] {
			w.makeGatherScatter(member)
			result = append(result, member)
		}
	}
	return result
}

// canJoin reports whether a may be the group's next member. Loads of inner loops stay apart: one may run without the other.
func canJoin(g *expr.Graph, group, a *Access) bool {
	gap, ok := g.Difference(a.Address, group.Address).Int()
	element := int(gap / a.Type.Bytes())
	return ok && a.Pattern == Interleaved && group.Pattern == Interleaved && a.Type.Bits == group.Type.Bits && a.Predicate == group.Predicate &&
		a.Stride == group.Stride && a.IsSpeculative == group.IsSpeculative && (a.IsStore() || a.Loads[0].Level() == 0 && group.Loads[0].Level() == 0) &&
		gap%a.Type.Bytes() == 0 && element > group.Members[len(group.Members)-1] && element < max(a.Stride, -a.Stride)
}
