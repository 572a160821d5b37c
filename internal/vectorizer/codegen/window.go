package codegen

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/bitfield"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/vplan"
)

// computeBitFields returns a load that has a window, or a value that is the same in each vector iteration,
// as the shift of a field is. It returns nil for any other node.
func (it *iteration) computeBitFields(n *expr.Node) values {
	switch {
	case it.Windows == nil || it.b == it.loop.setup || !it.UsesWindows(it.loop.Loop):
		return nil
	case it.Windows[n] != nil:
		return it.forEachPart(func(part int) irbuild.Value { return it.loadWindows(n, it.Windows[n], part*it.vf.Min) })
	case bitfield.IsPeriodic(it.Graph, n, vplan.WindowPeriod):
		first := it.loop.newVectorIteration(irbuild.Index(0))
		first.b, first.uf = it.loop.setup, 1
		// The value serves every iteration, so no guard's condition may decide whether it is computed.
		first.planWriter = new(*it.planWriter)
		first.Plan = new(*it.Plan)
		first.Guards = nil
		vector := first.Vector(n)[0]
		return it.forEachPart(func(int) irbuild.Value { return vector })
	}
	return nil
}

// loadWindows returns the vector of the load n that starts at the lane first.
func (it *iteration) loadWindows(n *expr.Node, w *vplan.Window, first int) irbuild.Value {
	b, g := it.b, it.Graph
	laneCount := min(it.vf.Min, vplan.MaxWindowSize/w.LaneSize)
	size, pointer := w.GetSize(g, laneCount), it.Scalar(w.GetAddress(g))
	windows := irbuild.Generate(it.vf.Min/laneCount, func(i int) irbuild.Value {
		from := irbuild.Memory{Pointer: b.Binary(expr.PtrAdd, pointer, it.preheader.Evaluate(w.GetOffset(g, first+i*laneCount))), Align: 1}
		if size == 1 {
			return b.Splat(b.Load(expr.I8, irbuild.Scalar, from, nil), irbuild.Fixed(vplan.MaxWindowSize))
		}
		// A byte that no lane reads may be uninitialized.
		return b.Slice(b.Freeze(b.Load(expr.I8, irbuild.Fixed(size), from, nil)), 0, vplan.MaxWindowSize)
	})
	table, byteCount := b.Concat(windows...), it.vf.Min*w.LaneSize
	getLane := func(index int) int { return min(index, byteCount-1) / w.LaneSize }
	getWindowLane := func(index int) int { return getLane(index) / laneCount * laneCount }
	getByte := func(index int) int64 { return min(int64(index%w.LaneSize), n.Type.Bytes()-1) }

	var bytes irbuild.Value
	if w.GetPosition(g, 1).Op == expr.Const {
		bytes = b.Shuffle(table, nil, byteCount, func(index int) int {
			return index&^(vplan.MaxWindowSize-1) + int(w.GetOffset(g, getLane(index)).Aux-w.GetOffset(g, getWindowLane(index)).Aux+getByte(index))
		})
	} else {
		setup, vf := it.loop.setup, irbuild.Fixed(len(windows)*vplan.MaxWindowSize)
		splat := func(n *expr.Node) irbuild.Value {
			return setup.Splat(it.preheader.Evaluate(g.Cast(expr.Trunc, n, expr.I16)), vf)
		}
		getWords := func(getLane func(index int) int) irbuild.Value {
			lanes := irbuild.ConstVector(expr.I16, vf.Min, func(index int) int64 { return int64(getLane(index)) })
			return setup.ByConst(expr.LShr, setup.MulAdd(lanes, splat(w.Step), splat(w.GetPosition(g, 0))), int64(w.Shift))
		}
		offsets := setup.Cast(expr.Trunc, setup.ByConst(expr.Mul, setup.Sub(getWords(getLane), getWords(getWindowLane)), w.Scale), expr.I8)
		indices := setup.Add(offsets, irbuild.ConstVector(expr.I8, vf.Min, getByte))
		bytes = b.Slice(b.ApplyPerRegister(128, b.Target.RegisterBits, func(bits int, args []irbuild.Value) irbuild.Value {
			return b.Intrinsic(b.Target.GetIntrinsic(irbuild.ShuffleBytes, bits), args[0].Type(), args...)
		}, table, indices), 0, byteCount)
	}
	return b.Reinterpret(b.Cast(expr.Trunc, b.Reinterpret(bytes, expr.Int(8*w.LaneSize)), expr.Int(n.Type.Bits)), n.Type)
}
