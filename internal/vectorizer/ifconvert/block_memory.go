package ifconvert

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/fold"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// An Access is one load or store that a Block makes.
type Access struct {
	Address   *expr.Node
	Size      int64
	Src       ir.Instruction
	IsStore   bool
	Predicate *expr.Node
}

// IsPredicated reports whether the block may skip the access.
func (a Access) IsPredicated() bool { return !a.Predicate.IsTrue() }

type location struct {
	row    *expr.Node
	column int64
}

// blockMemory follows what a Block has written.
type blockMemory struct {
	*Converter
	*Block
	writers    map[location]int // the index in Stores
	addedCount int              // of the scope's stores
	// stale lists hoisted loads that follow a store. Until the overlap checks pass, their values may be garbage.
	stale   []*expr.Node
	failure error
}

// findWriter returns the store that wrote exactly these bytes, or nil if none wrote any of them.
func (m *blockMemory) findWriter(t expr.Type, address *expr.Node) *Store {
	row, column := m.Block.Graph.SplitConstantOffset(address)
	for offset := range t.Bytes() {
		if i, ok := m.writers[location{row, column + offset}]; ok {
			if s := &m.Stores[i]; s.Address == address && s.Value.Type == t {
				return s
			}
			m.failure = remark.Reject("MixedTypes", "one address is accessed with several types")
		}
	}
	return nil
}

// addStores takes in those that are new, and merges each with an earlier one to its address.
func (m *blockMemory) addStores(stores []Store) {
	g := m.Block.Graph
	for ; m.addedCount < len(stores); m.addedCount++ {
		s := stores[m.addedCount]
		// LLVM makes one store of the last that each arm of a branch has, and selects its offset.
		base, offset := g.SplitPointer(s.Address)
		data, _ := g.Sum(offset).Partition(func(term *expr.Node) bool { return !term.IsInvariant() })
		if len(data.Terms) != 1 || !isChoiceOfInvariants(data.Terms[0].Node) {
			m.addStore(s)
			continue
		}
		choice := data.Terms[0].Node
		for i, cond := range []*expr.Node{choice.Args[0], g.Not(choice.Args[0])} {
			arm := s
			arm.Address, arm.Predicate = g.Add(base, g.Substitute(offset, choice, choice.Args[1+i])), g.And(s.Predicate, cond)
			if s.Value.Op == expr.Select && s.Value.Args[0] == choice.Args[0] {
				arm.Value = s.Value.Args[1+i]
			}
			m.addStore(arm)
		}
	}
}

func isChoiceOfInvariants(n *expr.Node) bool {
	return n.Op == expr.Select && n.Args[1].IsInvariant() && n.Args[2].IsInvariant()
}

func (m *blockMemory) addStore(s Store) {
	g := m.Block.Graph
	if s.Predicate.IsFalse() {
		return
	}
	m.Accesses = append(m.Accesses, Access{s.Address, s.Value.Type.Bytes(), s.Src, true, s.Predicate})
	if earlier := m.findWriter(s.Value.Type, s.Address); earlier != nil {
		earlier.Value, earlier.Predicate = g.Select(s.Predicate, s.Value, earlier.Value), g.Or(earlier.Predicate, s.Predicate)
		return
	}
	row, column := g.SplitConstantOffset(s.Address)
	for offset := range s.Value.Type.Bytes() {
		m.writers[location{row, column + offset}] = len(m.Stores)
	}
	m.Stores = append(m.Stores, s)
}

// load returns what src reads after these stores.
func (m *blockMemory) load(t expr.Type, predicate, address *expr.Node, stores []Store, src ir.Instruction) *expr.Node {
	g := m.Block.Graph
	if predicate.IsFalse() {
		return g.Zero(t)
	}
	if c := m.foldLoad(t, address); c != nil {
		return c
	}
	m.addStores(stores)
	m.Accesses = append(m.Accesses, Access{address, t.Bytes(), src, false, predicate})
	writer := m.findWriter(t, address)
	switch {
	case writer != nil && g.Implies(predicate, writer.Predicate):
		return writer.Value
	case writer != nil:
		return g.Select(writer.Predicate, writer.Value, g.BlockLoad(t, predicate, address, src))
	case predicate.IsTrue() && address.IsInvariant() && t.Bits >= 32 && m.feedsAddress(src, 3) && !expr.DependsOn(m.stale...)(address):
		// A pointer or a stride goes before the overlap checks, which need it.
		hoisted := g.Load(t, expr.Preheader, predicate, address, expr.Position{}, src)
		if len(m.Stores) > 0 {
			m.stale = append(m.stale, hoisted)
		}
		return hoisted
	}
	return g.BlockLoad(t, predicate, address, src)
}

// foldLoad returns an element of a constant table, or nil.
func (m *blockMemory) foldLoad(t expr.Type, address *expr.Node) *expr.Node {
	base, offset := m.Block.Graph.SplitConstantOffset(address)
	if base.Op != expr.LiveIn {
		return nil
	}
	if c, ok := fold.FromBytes(m.Func.Module, fold.ConstantBytes(m.Func.Module, base.Value, offset), irbuild.Type(t, irbuild.Scalar)).(constant.Constant); ok {
		return m.convertConstant(c, t)
	}
	return nil
}

// feedsAddress reports whether an address is computed from inst within this many steps.
func (m *blockMemory) feedsAddress(inst value.User, depth int) bool {
	v, ok := inst.(value.Value)
	return ok && depth > 0 && slices.ContainsFunc(m.CFG.Users(v), func(use cfg.Use) bool {
		switch user := use.User.(type) {
		case *ir.InstGetElementPtr, *ir.InstLoad:
			return true
		case *ir.InstStore:
			return user.Dst == v
		case *ir.InstSExt, *ir.InstZExt, *ir.InstMul, *ir.InstShl:
			return m.feedsAddress(user, depth-1)
		}
		return false
	})
}

// findReadableSpans returns, for each row, the columns between bytes that are sure to be in its object.
func (m *blockMemory) findReadableSpans() map[*expr.Node]expr.Range {
	g, spans := m.Block.Graph, map[*expr.Node]expr.Range{}
	include := func(row *expr.Node, start, end int64) {
		if known, ok := spans[row]; ok {
			start, end = min(start, known.Lo), max(end, known.Hi)
		}
		spans[row] = expr.Range{Lo: start, Hi: end}
	}
	type element struct {
		address *expr.Node
		size    int64
	}
	accessedIf := map[element]*expr.Node{}
	// A row with elements of several sizes is taken for a struct.
	sizes, isStruct := map[*expr.Node]int64{}, map[*expr.Node]bool{}
	for _, a := range m.Accesses {
		row, _ := g.SplitConstantOffset(a.Address)
		isStruct[row], sizes[row] = isStruct[row] || sizes[row] != 0 && sizes[row] != a.Size, a.Size
	}
	for _, a := range m.Accesses {
		row, column := g.SplitConstantOffset(a.Address)
		if row.Op == expr.LiveIn {
			if size := m.Alias.GetDereferenceableBytes(row.Value); size > 0 {
				include(row, 0, size)
			}
		}
		if a.IsPredicated() {
			// Each arm of a branch may access the same element.
			key := element{a.Address, a.Size}
			if accessedIf[key] = g.Or(cmp.Or(accessedIf[key], g.False()), a.Predicate); isAlwaysTrue(accessedIf[key]) {
				include(row, column, column+a.Size)
			}
			continue
		}
		include(row, column, column+a.Size)
		// An inbounds getelementptr stays in the object that its operand points into. That is relied on only
		// for a struct, since programs do point before an array, to index it from 1.
		if load, ok := a.Src.(*ir.InstLoad); ok && row.Op == expr.LiveIn && isStruct[row] {
			pointer := load.Src
			for gep, ok := pointer.(*ir.InstGetElementPtr); ok && m.Func.Flags(gep).Has(llfile.InBounds); gep, ok = pointer.(*ir.InstGetElementPtr) {
				pointer = gep.Src
			}
			if _, isPhi := pointer.(*ir.InstPhi); pointer == row.Value && !isPhi {
				include(row, 0, 0)
			}
		}
	}
	return spans
}

// unpredicateLoads drops the predicate of each load that cannot fault.
func (m *blockMemory) unpredicateLoads() {
	if !slices.ContainsFunc(m.Accesses, func(a Access) bool { return a.IsPredicated() && !a.IsStore }) {
		return
	}
	g, spans := m.Block.Graph, m.findReadableSpans()
	m.Map(g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		if n.Op != expr.Load || !n.Address().IsInvariant() || n.IsInvariant() {
			return nil
		}
		if row, column := g.SplitConstantOffset(n.Address()); column >= spans[row].Lo && column+n.Type.Bytes() <= spans[row].Hi {
			return g.BlockLoad(n.Type, g.True(), n.Address(), n.Src)
		}
		return nil
	}))
}

// dropLocalStores forgets the stores to a local array that only carries values from one part of the block to another.
func (m *blockMemory) dropLocalStores() {
	g, isMember, isRead := m.Block.Graph, map[value.User]bool{}, map[*expr.Node]bool{}
	for _, inst := range m.Instructions {
		isMember[inst] = true
	}
	for _, n := range expr.Find(expr.Load, append((&Body{Stores: m.Stores}).Roots(), m.GetResults()...)...) {
		base, _ := g.SplitPointer(n.Address())
		isRead[base] = true
	}
	// Only these users leave the base of an address visible in the graph.
	isPrivate := map[value.Value]bool{}
	var staysInside func(pointer value.Value) bool
	staysInside = func(pointer value.Value) bool {
		if known, ok := isPrivate[pointer]; ok {
			return known
		}
		isPrivate[pointer] = !slices.ContainsFunc(m.CFG.Users(pointer), func(use cfg.Use) bool {
			switch user := use.User.(type) {
			case *ir.InstGetElementPtr:
				return !staysInside(user)
			case *ir.InstLoad:
				return !isMember[user]
			case *ir.InstStore:
				return !isMember[user] || user.Src == pointer
			case *ir.InstCall:
				return !fold.IsLifetimeMarker(user)
			}
			return true
		})
		return isPrivate[pointer]
	}
	// A pointer that the graph has not looked through could be into any local.
	for base := range isRead {
		if _, isOpaque := base.Value.(*ir.InstGetElementPtr); isOpaque {
			return
		}
	}
	m.Stores = slices.DeleteFunc(m.Stores, func(s Store) bool {
		base, _ := g.SplitPointer(s.Address)
		local, ok := base.Value.(*ir.InstAlloca)
		return ok && !isRead[base] && staysInside(local)
	})
}
