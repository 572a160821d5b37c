package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

// writeLoad defines all the loads of an access.
func (it *iteration) writeLoad(a *vplan.Access) {
	b := it.b
	if a.Pattern == vplan.Table {
		indices := it.Vector(a.Index)
		it.vectors[a.Loads[0]] = it.forEachPart(func(part int) irbuild.Value { return b.LookUp(it.loop.getTable(a), indices[part]) })
		return
	}
	uniform, masks := it.evaluatePredicate(a.Predicate)
	addresses := it.getAddresses(a)
	results := expr.MapAll(a.Loads, func(n *expr.Node) irbuild.Variables {
		result := b.NewVariables("loaded", irbuild.Type(n.Type, it.vf), it.uf)
		b.SetAll(result, it.Vector(it.Graph.Zero(n.Type)))
		return result
	})
	b.If(uniform, func() {
		for part, address := range addresses {
			for i, member := range it.loadPart(a, address, part, masks[part]) {
				b.Set(results[i][part], b.Reinterpret(member, a.Loads[i].Type))
			}
		}
	})
	for i, n := range a.Loads {
		it.vectors[n] = b.GetAll(results[i])
		if a.Pattern == vplan.Consecutive || a.Pattern == vplan.Interleaved {
			it.inactiveLanes[n] = zeroLanes
		}
	}
}

func (l *loopWriter) getTable(a *vplan.Access) *irbuild.Table {
	if l.tables[a] == nil {
		entries := l.setup.Load(a.Type, irbuild.Fixed(a.CountLoadedEntries()), irbuild.Memory{Pointer: l.preheader.Evaluate(a.Address), Align: a.Align, IsSpeculative: a.IsSpeculative}, nil)
		l.tables[a] = l.setup.NewTable(entries, a.EntryCount, l.VF)
	}
	return l.tables[a]
}

// getAddresses returns where each vector of an access lies.
func (it *iteration) getAddresses(a *vplan.Access) []irbuild.LaneAddresses {
	addresses := make([]irbuild.LaneAddresses, it.uf)
	for part := range addresses {
		address := &addresses[part]
		address.Base, address.Scale = irbuild.Memory{Align: a.Align, IsSpeculative: a.IsSpeculative, IsNonFaulting: a.IsSpeculative && it.Boundary == legality.FaultBoundary}, a.Scale
		switch {
		case a.Pattern != vplan.GatherScatter:
			address.Base.Pointer, address.Base.EmulatesMask = it.Scalar(a.Address), it.EmulatesMask(a)
			address.Base.HasActiveLane = part == 0 && a.Pattern == vplan.Consecutive && !a.Predicate.IsVarying() && !it.mayBeEmpty && it.outer == nil
			it.advance(&address.Base, a, part)
		case a.Index == nil:
			address.Base.Pointer = it.Vector(a.Address)[part]
		default:
			address.Base.Pointer, address.Index = it.Scalar(a.Address), it.Vector(a.Index)[part]
			if step, ok := it.Graph.Step(a.Index, 0); ok && step.IsInvariant() && a.Index.Type == expr.I64 {
				address.Step = it.preheader.Evaluate(it.Graph.ByConst(expr.Mul, step, a.Scale))
			}
		}
	}
	return addresses
}

// advance moves from the address of the vector iteration's first lane to the lowest address of one vector.
func (it *iteration) advance(m *irbuild.Memory, a *vplan.Access, part int) {
	b, stride := it.b, int64(a.Stride)*a.Type.Bytes()
	vectors := part
	if stride < 0 {
		vectors, m.Offset = part+1, -stride
	}
	switch {
	case stride == 0 || vectors == 0:
	case it.vf.IsScalable:
		m.Pointer = b.Binary(expr.PtrAdd, m.Pointer, b.ByConst(expr.Mul, b.LaneCount(it.vf, vectors), stride))
	case it.loop.Kind == vplan.TailFolded && part > 0:
		// A vector with no active lane goes where the first one is: a masked access
		// to a page that is not there takes a hundred times as long.
		lanes := int64(part * it.vf.Min)
		m.Pointer = b.Binary(expr.PtrAdd, m.Pointer, b.Select(b.Binary(expr.ULt, irbuild.Index(lanes), it.activeCount), irbuild.Index(lanes*stride), irbuild.Index(0)))
		m.Offset += int64((vectors-part)*it.vf.Min) * stride
	default:
		m.Offset += int64(vectors*it.vf.Min) * stride
	}
}

// toMemoryOrder reverses the lanes of an access that walks backwards.
func (it *iteration) toMemoryOrder(a *vplan.Access, v irbuild.Value) irbuild.Value {
	if a.Stride < 0 {
		return it.b.Reverse(v)
	}
	return v
}

func (it *iteration) loadPart(a *vplan.Access, address irbuild.LaneAddresses, part int, mask irbuild.Value) values {
	b := it.b
	if a.Pattern == vplan.GatherScatter {
		return values{b.Gather(a.Type, it.vf, address, mask, it.UsesNativeGather(a, mask != nil))}
	}
	var members values
	if mask = it.toMemoryOrder(a, mask); a.Pattern == vplan.Consecutive {
		members = values{b.Load(a.Type, it.vf, address.Base, mask)}
	} else {
		members = it.Target.LoadInterleaved(b, it.GetLoadGroup(a, address.Base), it.vf, it.getGroupMask(a, part, mask))
	}
	for i, member := range members {
		members[i] = it.toMemoryOrder(a, member)
	}
	return members
}

// getGroupMask turns a mask of lanes into masks of their elements. No element after
// the last member is set, since that may lie outside the object.
func (it *iteration) getGroupMask(a *vplan.Access, part int, mask irbuild.Value) irbuild.GroupMask {
	b, stride := it.b, max(a.Stride, -a.Stride)
	getElements := func(first, count int) irbuild.Value {
		if a.Stride < 0 || it.activeCount == nil {
			used := irbuild.ConstVector(expr.Bool, count, func(lane int) int64 {
				if slices.Contains(a.Members, (first+lane)%stride) {
					return 1
				}
				return 0
			})
			return b.And(used, b.Shuffle(mask, nil, count, func(lane int) int { return (first + lane) / stride }))
		}
		before := (part*it.vf.Min+1)*stride - a.Members[len(a.Members)-1] - 1 + first
		elements := b.Call("usub.sat", expr.I64, b.ByConst(expr.Mul, it.activeCount, int64(stride)), irbuild.Index(int64(before)))
		return b.PrefixMasks(irbuild.Fixed(count), 1, b.ByConst(expr.UMin, elements, int64(count)), a.Type.Bits)[0]
	}
	return irbuild.GroupMask{Lanes: mask, GetElements: getElements}
}

// prepareStore evaluates all that a store needs, and returns what writes it.
func (it *iteration) prepareStore(a *vplan.Access) func() {
	b := it.b
	members := expr.MapAll(a.Values, it.Vector)
	if a.Pattern == vplan.Compress {
		return it.prepareCompressStore(a, members[0])
	}
	uniform, masks := it.evaluatePredicate(a.Predicate)
	addresses := it.getAddresses(a)
	return func() {
		defer it.b.SetSource(a.Src)()
		b.If(uniform, func() {
			if masks[0] != nil && it.BranchesOnMask(a) {
				it.emulateMaskedStore(a, addresses, members[0], masks)
				return
			}
			for part, address := range addresses {
				it.storePart(a, address, part, getColumn(members, part), masks[part])
			}
		})
	}
}

func (it *iteration) emulateMaskedStore(a *vplan.Access, addresses []irbuild.LaneAddresses, data, masks values) {
	inOrder := func(vectors values) values {
		return it.forEachPart(func(part int) irbuild.Value {
			if a.Stride < 0 {
				return it.b.Reverse(vectors[it.uf-1-part])
			}
			return vectors[part]
		})
	}
	if data, masks = inOrder(data), inOrder(masks); a.Stride < 0 {
		slices.Reverse(addresses)
	}
	for first, group := 0, it.countMasksInWord(); first < it.uf; first += group {
		it.b.EmulateMaskedStore(data[first:first+group], masks[first:first+group], addresses[first].Base, false, it.writeEmulationLatch)
	}
}

func (it *iteration) writeEmulationLatch(cond irbuild.Value, header, exit *ir.Block) {
	it.writeLatch(it.b, cond, header, exit, Done)
}

// countMasksInWord is how many of the vector iteration's masks fit in 64 bits. One loop over their lanes
// takes them all, since the end of each such loop is hard to predict.
func (it *iteration) countMasksInWord() int { return min(64/it.vf.Min, it.uf) }

func (it *iteration) storePart(a *vplan.Access, address irbuild.LaneAddresses, part int, members values, mask irbuild.Value) {
	b := it.b
	if a.Pattern == vplan.GatherScatter {
		b.Scatter(members[0], address, mask, it.UsesNativeGather(a, mask != nil))
		return
	}
	for i, member := range members {
		members[i] = it.toMemoryOrder(a, b.Reinterpret(member, a.Type))
	}
	if mask = it.toMemoryOrder(a, mask); a.Pattern == vplan.Consecutive {
		b.Store(members[0], address.Base, mask)
	} else {
		it.Target.StoreInterleaved(b, a.GetGroup(address.Base), members, it.getGroupMask(a, part, mask))
	}
}

// prepareCompressStore stores the kept lanes one after another, and no byte beyond them.
func (it *iteration) prepareCompressStore(a *vplan.Access, data values) func() {
	b, keep, pointer := it.b, it.Vector(a.Predicate), it.Scalar(a.Address)
	return func() {
		kept := it.forEachPart(func(part int) irbuild.Value { return b.And(it.active[part], keep[part]) })
		stored, group := kept, 1
		if a.WritesLastLane {
			// The last value stays in memory whether it is kept or not.
			stored = it.forEachPart(func(part int) irbuild.Value { return b.Binary(expr.Or, kept[part], it.getLastLaneMask(part)) })
		}
		how := it.ChooseCompression(a, it.vf)
		isEmulated := how == irbuild.NoCompression || it.BranchesOnMask(a)
		if isEmulated {
			group = it.countMasksInWord()
		}
		for part := 0; part < it.uf; part += group {
			switch to := (irbuild.Memory{Pointer: pointer, Align: a.Align, EmulatesMask: how == irbuild.NoCompression}); {
			case isEmulated:
				b.EmulateMaskedStore(data[part:part+group], stored[part:part+group], to, true, it.writeEmulationLatch)
			case how == irbuild.CompressByWords:
				b.CompressStoreByWords(data[part], to, stored[part])
			default:
				b.CompressStore(data[part], to, stored[part])
			}
			pointer = b.Binary(expr.PtrAdd, pointer, b.ByConst(expr.Mul, it.Target.CountActiveLanes(b, b.Concat(kept[part:part+group]...)), a.Type.Bytes()))
		}
	}
}

// getLastLaneMask returns the mask of the last active lane of the vector iteration, within one vector.
func (it *iteration) getLastLaneMask(part int) irbuild.Value {
	b, count := it.b, it.activeCount
	if count == nil {
		count = it.loop.vfxuf
	}
	return b.Binary(expr.Eq, b.StepVector(expr.I16, it.vf, part), b.Splat(b.Cast(expr.Trunc, b.ByConst(expr.Sub, count, 1), expr.I16), it.vf))
}
