package codegen

import (
	"math"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/recurrence"
	"llopt/internal/vectorizer/vplan"
)

// A loopWriter writes the main loop or an epilogue. It is the recurrence.Context.
//
//	enough left? ──▶ begin ──▶ body ◀─┐ ──▶ end ──▶ next loop
//	                   ▲        └─────┘      │
//	                   └── before a narrow lane can overflow
type loopWriter struct {
	*planWriter
	vplan.Loop
	limit, mapped irbuild.Value
	complete      *ir.Block // where to go when no later loop is needed
	header        *ir.Block // of the vector loop, once it is written
	isMain        bool      // it may run any number of vector iterations

	// setup appends to a block before the loop.
	setup  *irbuild.Builder
	splats map[*expr.Node]irbuild.Value
	tables map[*vplan.Access]*irbuild.Table

	vfxuf          irbuild.Value
	start          irbuild.Value // the iteration of the first lane, at begin
	iterationCount irbuild.Variable
	generators     []recurrence.Generator // for each recurrence
	channels       []irbuild.Variables    // of a serial plan: one set, or one for each lane of a split sum
}

func (l *loopWriter) GetState(phi *expr.Node) irbuild.Variable { return l.state[phi] }
func (l *loopWriter) GetStart() irbuild.Value                  { return l.start }
func (l *loopWriter) GetIndex() irbuild.Value                  { return l.b.Get(l.index) }
func (l *loopWriter) CountVectorIterations() irbuild.Value     { return l.b.Get(l.iterationCount) }
func (l *loopWriter) GetScalarRerun() *ir.Block                { return l.original }

func (l *loopWriter) GetGenerator(phi *expr.Node) recurrence.Generator {
	return l.generators[slices.Index(l.Recurrences, l.Recurrences.Find(phi))]
}

func (l *loopWriter) NewScalarIteration(index irbuild.Value) recurrence.Iteration {
	return l.newIteration(l.b, index)
}

func (l *loopWriter) Splat(n *expr.Node) irbuild.Value {
	if l.splats[n] == nil {
		l.splats[n] = l.setup.Splat(l.preheader.Evaluate(n), l.VF)
	}
	return l.splats[n]
}

func (l *loopWriter) write() {
	b := l.b
	next := ir.NewBlock("vec.next")
	remaining := b.Sub(l.limit, l.GetIndex())
	l.vfxuf = b.LaneCount(l.VF, l.UF)
	switch l.Kind {
	case vplan.Unmasked:
		b.BranchIf(b.Binary(expr.ULt, remaining, l.countWithReserve(max(l.Unroll, 1)+l.ExtraIterations)), next, "vec.loop.ph")
	case vplan.Clamped:
		b.BranchIf(b.Binary(expr.ULt, remaining, l.vfxuf), next, "vec.clamped")
	case vplan.AlignmentPeel:
		return // it is part of the scalar prologue
	case vplan.Overlapping:
		if l.isMain && !l.isSearch() {
			l.limitOverlappingMainLoop(remaining, next)
			break
		}
		b.BranchIf(b.ByConst(expr.Eq, remaining, 0), l.complete, "vec.overlap")
		if canRepeat := l.getOverlapCondition(l.Loop, true); !canRepeat.IsTrue() {
			b.BranchIfUnlikely(l.preheader.Evaluate(l.Graph.Not(canRepeat)), next, "vec.overlap")
		}
		if isShort := b.ByConst(expr.SLt, l.getOverlappingStart(), 0); l.Repeats {
			b.BranchIfUnlikely(isShort, next, "vec.overlap.ph")
		} else {
			b.BranchIf(isShort, next, "vec.overlap.ph")
		}
	default:
		b.BranchIf(b.ByConst(expr.Eq, remaining, 0), next, "vec.tail.ph")
	}
	switch {
	case l.Kind == vplan.Original:
		b.Jump(l.resume)
	case l.Kind == vplan.Clamped:
		l.writeClamped()
	case l.Kind != vplan.Scalar:
		l.writeVectorLoop(next)
	case len(l.FallbackTests) > 0: // it may run for long, and a masked iteration would only fall back again
		l.writeScalarLoop(l.limit, next, Done)
	default:
		l.writeScalarLoop(l.limit, next, ScalarEpilogue)
	}
	b.Blocks, b.Block = append(b.Blocks, next), next
}

// countWithReserve returns the iterations in this many vector iterations, and those that the loop must leave.
func (l *loopWriter) countWithReserve(vectorIterations int) irbuild.Value {
	if l.Reserve == 0 {
		return l.b.LaneCount(l.VF, l.UF*vectorIterations)
	}
	return irbuild.Index(int64(l.VFxUF()*vectorIterations + l.Reserve))
}

// limitOverlappingMainLoop lets one copy of the body serve whether or not the arrays allow repeated iterations.
func (l *loopWriter) limitOverlappingMainLoop(remaining irbuild.Value, next *ir.Block) {
	b := l.b
	b.BranchIf(b.Binary(expr.ULt, remaining, l.vfxuf), next, "vec.loop.ph")
	if canRepeat := l.getOverlapCondition(l.Loop, true); !canRepeat.IsTrue() {
		l.limit = b.Select(l.preheader.Evaluate(canRepeat), l.limit, b.Sub(l.limit, b.Binary(expr.URem, remaining, l.vfxuf)))
	}
	l.mapped, l.complete = l.limit, next
}

func (l *loopWriter) writeClamped() {
	b := l.b
	l.prepareGenerators()
	b.Enter(b.NewBlock("vec.body"))
	index, lastStart := l.GetIndex(), b.Sub(l.limit, l.vfxuf)
	var stores []func()
	for part := range l.Unroll {
		first := lastStart
		if part == 0 {
			first = index
		} else if part < l.Unroll-1 {
			first = b.Binary(expr.UMin, b.Add(index, b.LaneCount(l.VF, part)), lastStart)
		}
		stores = append(stores, l.newVectorIteration(first).prepareStores()...)
	}
	for _, store := range stores {
		store()
	}
	b.Jump(l.complete)
}

// getOverlappingStart returns the start of a full vector iteration that holds the next iteration and
// stays within mapped memory. It is negative if there is none.
func (l *loopWriter) getOverlappingStart() irbuild.Value {
	if l.Kind == vplan.Aligned {
		return l.b.Sub(l.getAlignedEnd(l.VF), l.vfxuf)
	}
	latest := l.b.Sub(l.mapped, l.vfxuf)
	if !l.Repeats {
		return latest
	}
	return l.b.Binary(expr.SMin, l.GetIndex(), latest)
}

// prepareGenerators returns how many vector iterations the recurrences can take in at a time.
func (l *loopWriter) prepareGenerators() (maxIterations int64) {
	l.setup = new(*l.b)
	l.splats, l.tables = map[*expr.Node]irbuild.Value{}, map[*vplan.Access]*irbuild.Table{}
	context := &recurrence.VectorLoop{
		Context: l, Builder: l.b, Setup: l.setup, Graph: l.Graph, VF: l.VF, UF: l.UF, VFxUF: l.vfxuf, LaneBits: l.LaneBits,
		Repeats: l.Repeats, HasExits: len(l.ExitTests) > 0, MayStopEarly: l.MayStopEarly(),
	}
	maxIterations = math.MaxInt64
	for _, r := range l.Recurrences {
		generator := r.NewGenerator(context)
		l.generators, maxIterations = append(l.generators, generator), min(maxIterations, generator.MaxIterations())
	}
	return maxIterations
}

func (l *loopWriter) writeVectorLoop(next *ir.Block) {
	b, maxIterations := l.b, l.prepareGenerators()
	begin := b.NewBlock("vec.begin")
	b.Enter(begin)
	l.start = l.GetIndex()
	limit, isStripMined := l.limit, l.isMain && l.Repeats && maxIterations < math.MaxInt64
	if isStripMined {
		limit = b.Binary(expr.UMin, limit, b.Add(l.start, b.ByConst(expr.Mul, l.vfxuf, maxIterations)))
	}
	if l.Kind == vplan.Overlapping || l.Kind == vplan.Aligned {
		l.start = l.getOverlappingStart()
	}
	if l.Boundary == legality.FaultBoundary {
		l.Target.Selector.(irbuild.NonFaultingLoader).ResetLoadedLanes(b)
	}
	l.iterationCount = b.Declare("iterations", irbuild.Index(0))
	isStopped := b.Declare("found", irbuild.Const(expr.Bool, irbuild.Scalar, 0))
	for _, generator := range l.generators {
		generator.Begin()
	}

	leavePacked := l.enterPacked()
	l.writeBody(limit, isStopped)
	leavePacked()

	for _, generator := range l.generators {
		generator.End()
	}
	// An unmasked loop leaves it to the later ones to find which lane it was.
	// A lane that could not be loaded looks the same as an exit, and the scalar prologue tells them apart.
	if len(l.ExitTests) > 0 && l.Kind != vplan.Unmasked && l.Boundary != legality.FaultBoundary {
		b.BranchIf(b.Get(isStopped), l.resume, "vec.more")
	}
	if isStripMined {
		remaining, minRemaining := b.Sub(l.limit, l.GetIndex()), l.vfxuf
		if l.Kind != vplan.Unmasked {
			minRemaining = irbuild.Index(1)
		} else if l.Unroll > 1 {
			minRemaining = b.LaneCount(l.VF, l.Unroll)
		}
		hasMore := b.And(b.Not(b.Get(isStopped)), b.Not(b.Binary(expr.ULt, remaining, minRemaining)))
		l.writeLatch(b, hasMore, begin, b.NewBlock("vec.strip.end"), Done)
	}
	if l.Kind == vplan.Overlapping {
		next = l.complete
	}
	b.Jump(next)
}

// writeBody writes the vector iterations up to limit, and sets isStopped if a test stops them.
func (l *loopWriter) writeBody(limit irbuild.Value, isStopped irbuild.Variable) {
	b := l.b
	lastStart := b.Sub(limit, l.countWithReserve(max(l.Unroll, 1)))
	body, end := b.NewBlock("vec.body"), ir.NewBlock("vec.done")
	b.Enter(body)
	l.header = body
	var next irbuild.Value
	for range max(l.Unroll, 1) {
		next = l.writeVectorIteration(limit, isStopped, end)
	}
	after := b.NewBlock("vec.after")
	switch {
	case !l.Repeats:
		b.Enter(after)
	case l.Kind == vplan.Unmasked:
		l.writeLatch(b, b.Not(b.Binary(expr.ULt, lastStart, next)), body, after, Done)
	default:
		l.writeLatch(b, b.Binary(expr.ULt, next, limit), body, after, Done)
	}
	if l.Kind == vplan.Aligned && !l.Repeats {
		b.Set(l.index, b.Binary(expr.UMin, next, limit))
	} else if l.Kind != vplan.Unmasked {
		b.Set(l.index, limit)
	}
	b.Blocks = append(b.Blocks, end)
	b.Enter(end)
}

// writeVectorIteration returns the iteration after its last lane. A test that holds leads to end.
func (l *loopWriter) writeVectorIteration(limit irbuild.Value, isStopped irbuild.Variable, end *ir.Block) irbuild.Value {
	b, index := l.b, l.GetIndex()
	it := l.newVectorIteration(index)
	// Only the first iteration of a search starts inside a vector.
	if l.Kind == vplan.Overlapping || l.Kind == vplan.Aligned && !l.Repeats {
		it.first = l.getOverlappingStart()
	}
	laneCount := l.vfxuf // before the limit
	if l.Kind != vplan.Unmasked {
		laneCount = b.Binary(expr.UMin, b.Sub(limit, it.first), l.vfxuf)
		it.restrictLanes(index, laneCount, limit)
	}
	for _, generator := range l.generators {
		generator.Enter(it)
	}

	var stopLane, stops irbuild.Value
	if stopping := it.evaluateTests(); stopping != nil && l.Kind == vplan.Unmasked {
		taken := *b
		taken.Block = b.NewBlock("vec.stop")
		if l.Boundary == legality.VectorBoundary {
			b.BranchIfUnlikely(l.Target.AnyDefinedLane(b, stopping[0]), taken.Block, "vec.work")
		} else {
			b.BranchIfUnlikely(b.AnyLane(stopping...), taken.Block, "vec.work")
		}
		taken.Set(isStopped, irbuild.Const(expr.Bool, irbuild.Scalar, 1))
		taken.Jump(end)
	} else if stopping != nil {
		if l.Kind == vplan.Aligned {
			stopLane = b.FindFirstLaneBetween(stopping[0], b.Sub(index, it.first), laneCount)
		} else {
			stopLane = l.Target.FindFirstLane(b, stopping[0])
		}
		stops = b.Binary(expr.ULt, stopLane, laneCount)
		laneCount = b.Binary(expr.UMin, stopLane, laneCount)
		it.restrictLanes(index, laneCount, b.Add(it.first, laneCount))
		it.mayBeEmpty = true
	}
	it.writeEffects()
	b.Set(l.iterationCount, b.ByConst(expr.Add, l.CountVectorIterations(), 1))
	if stops != nil {
		// With a branch, the next iteration need not wait for this one's test.
		b.Set(l.index, b.Add(it.first, stopLane))
		b.Set(isStopped, stops)
		b.BranchIf(stops, end, "vec.latch")
	}
	next := b.Add(it.first, l.vfxuf)
	b.Set(l.index, next)
	return next
}

// evaluateTests returns the lanes in which an exit or a fallback condition holds, or nil if there is no such test.
func (it *iteration) evaluateTests() values {
	var stopping values
	for _, test := range slices.Concat(it.ExitTests, it.FallbackTests) {
		masks := it.Vector(test)
		if stopping != nil {
			masks = it.forEachPart(func(part int) irbuild.Value { return it.b.Binary(expr.Or, stopping[part], masks[part]) })
		}
		stopping = masks
	}
	if it.Boundary == legality.FaultBoundary {
		loaded := it.Target.Selector.(irbuild.NonFaultingLoader).GetLoadedLanes(it.b, it.vf)
		stopping = values{it.b.Binary(expr.Or, stopping[0], it.b.Not(loaded))}
	}
	return stopping
}

// restrictLanes masks the lanes before the iteration index, and all but the first count. limit is the iteration at which those end.
func (it *iteration) restrictLanes(index, count, limit irbuild.Value) {
	b := it.b
	it.activeCount, it.active = count, it.getLanesBelow(limit, func() irbuild.Value { return count })
	if it.loop.Kind == vplan.TailFolded {
		it.accessed = it.active
		return
	}
	for part, repeated := range b.PrefixMasks(it.vf, it.uf, b.Sub(index, it.first), it.LaneBits) {
		if !it.loop.Repeats && it.loop.Kind == vplan.Overlapping {
			it.active[part] = nil // it ends at the limit
		}
		it.active[part] = b.And(it.active[part], b.Not(repeated))
	}
}

// prepareStores evaluates all that the stores need, and returns what writes them.
func (it *iteration) prepareStores() (stores []func()) {
	if it.Packing != nil {
		return []func(){it.writePacked()}
	}
	for _, a := range it.Stores {
		if _, isHistogram := it.Legality.Histograms[a.Src]; !isHistogram {
			stores = append(stores, it.prepareStore(a))
		}
	}
	if len(it.Legality.Histograms) > 0 {
		stores = append(stores, it.prepareHistograms())
	}
	return stores
}

// writeEffects does the loads, then the recurrences, and last the stores of a vector iteration.
func (it *iteration) writeEffects() {
	stores := it.prepareStores()
	// One recurrence may read another, so none is updated until all have their values.
	for i, r := range it.Recurrences {
		expr.MapAll(r.Operands(), it.Vector)
		it.loop.generators[i].Evaluate(it)
	}
	for _, generator := range it.loop.generators {
		generator.Update(it)
	}
	for _, store := range stores {
		store()
	}
}
