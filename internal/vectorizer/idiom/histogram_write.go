package idiom

import (
	"math"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// This file writes a histogramLoop:
//
//	a sample shows repeats? ──▶ clear the copies ──▶ count ──▶ merge
//	   └──────────────────────────────────────────────┴──▶ the original loop, from its start
//
// Only the merge changes the program's memory, so a failed bounds check can still go to the original loop.

const (
	// mergeWidth is the number of bins that are merged at once.
	mergeWidth      = 8
	histogramUnroll = 4
	sampleCount     = 16
	// clearSize is the bytes that one iteration of the clearing loop writes.
	clearSize = 128
	// scratchSize is the bytes after the copies, which a load reads if its predicate is false.
	scratchSize = 8
)

func roundUp(x, multiple int64) int64 { return (x + multiple - 1) / multiple * multiple }

// getCopyBytes returns the size of one copy. After the bins it has a spare one, for iterations whose predicate is false.
// That also keeps the copies of one bin from being 4 KiB apart, where a processor takes them for one address.
func (u *binUpdate) getCopyBytes() int64 {
	return (roundUp(u.binCount, mergeWidth) + mergeWidth) * u.Value.Type.Bytes()
}

// getCopyOffset returns where a copy of the update at updateIndex starts.
func (h *histogramLoop) getCopyOffset(updateIndex int, copyIndex int64) (offset int64) {
	for _, u := range h.updates[:updateIndex] {
		offset += h.copyCount * u.getCopyBytes()
	}
	if copyIndex > 0 {
		offset += copyIndex * h.updates[updateIndex].getCopyBytes()
	}
	return offset
}

func (h *histogramLoop) getPrivateBytes() int64 {
	return roundUp(h.getCopyOffset(len(h.updates), 0)+scratchSize, clearSize)
}

// getMinTripCount returns the count at which clearing and merging take about a third of the time of counting.
func (h *histogramLoop) getMinTripCount() int64 {
	const minCount, iterationsPerBin, bytesPerIteration = 384, 4, 5
	var binCount int64
	for _, u := range h.updates {
		binCount += u.binCount
	}
	return max(minCount, max(iterationsPerBin*binCount, h.getPrivateBytes()/bytesPerIteration)/int64(len(h.updates)))
}

func (h *histogramLoop) write(w *writer) {
	tripCount := w.Evaluate(h.TripCount)
	h.requireRepeats(w, tripCount)
	copies, free := w.AllocateDynamically(h.getPrivateBytes())
	w.WriteLoop(irbuild.Index(0), irbuild.Index(h.getPrivateBytes()-clearSize), irbuild.Index(clearSize), func(offset value) {
		w.Store(irbuild.Const(expr.I64, irbuild.Fixed(clearSize/8), 0), getAddress(w, copies, offset), nil)
	})
	failed := ir.NewBlock("vec.abandon")
	h.writeCounting(w, tripCount, copies, failed)
	for i := range h.updates {
		h.writeMerge(w, i, copies)
	}
	// Otherwise llc clears the vector registers at a call or return that a short run in the original loop reaches too.
	leave := func() {
		free()
		w.LeaveVectorCode()
	}
	leave()
	if len(h.boundsChecks) > 0 {
		merged := w.Block
		w.Blocks, w.Block = append(w.Blocks, failed), failed
		leave()
		w.RunOriginal()
		w.Block = merged
	}
}

// requireRepeats goes to the original loop unless that would stall, or the copies cost next to nothing.
// The sample decides only which of two correct loops runs.
func (h *histogramLoop) requireRepeats(w *writer, tripCount value) {
	const longFactor, mediumFactor = 16, 4 // of the minimum trip count
	// Iterations are compared at a distance of 2, which also finds the constant halves of 16-bit values.
	const distance = 2
	var needsSample value
	if !h.hasCostlyIndices() && !h.isPredicated() {
		needsSample = w.ByConst(expr.ULt, tripCount, longFactor*h.getMinTripCount())
	}
	w.If(needsSample, func() {
		// The program may read nothing after a failed bounds check, so then the sample is the first iterations.
		step := irbuild.Index(distance + 1)
		if len(h.boundsChecks) == 0 {
			step = w.ByConst(expr.Or, w.ByConst(expr.UDiv, tripCount, sampleCount), 1)
		}
		stallCount := w.Declare("stalls", irbuild.Index(0))
		w.WriteLoop(irbuild.Index(0), w.ByConst(expr.Mul, step, sampleCount-1), step, func(index value) {
			var iterations []func(*expr.Node) value
			for i := range int64(distance + 1) {
				iterations = append(iterations, w.NewEvaluator(w.ByConst(expr.Add, index, i)).Scalar)
				for _, exit := range h.boundsChecks {
					w.Require(w.Not(iterations[i](exit)))
				}
			}
			w.Set(stallCount, w.Add(w.Get(stallCount), w.Cast(expr.ZExt, h.writeStallTest(w, iterations[0], iterations[distance]), expr.I64)))
		})
		// A share of repeats of cycles / updateLatency stalls the original loop. A short run needs more to repay the merge.
		minStalls := int64(math.Ceil(sampleCount*h.cycles/updateLatency)) - 2
		isShort := w.ByConst(expr.ULt, tripCount, mediumFactor*h.getMinTripCount())
		w.Require(w.Not(w.Binary(expr.ULt, w.Get(stallCount), w.Select(isShort, irbuild.Index(minStalls+2), irbuild.Index(minStalls)))))
	})
}

// writeStallTest returns whether two iterations update one bin, or differ in a predicate, whose branch may then be mispredicted.
func (h *histogramLoop) writeStallTest(w *writer, first, second func(*expr.Node) value) value {
	var tests []value
	for _, u := range h.updates {
		test := w.Binary(expr.Eq, first(u.index), second(u.index))
		if !u.Predicate.IsTrue() {
			test = w.Select(first(u.Predicate), w.Select(second(u.Predicate), test, first(u.Predicate)), second(u.Predicate))
		}
		tests = append(tests, test)
	}
	return w.CombinePairwise(tests, func(x, y value) value { return w.Binary(expr.Or, x, y) })
}

// writeCounting runs all iterations, with no branch for a predicate.
func (h *histogramLoop) writeCounting(w *writer, tripCount, copies value, failed *ir.Block) {
	rest := w.WriteLoop(irbuild.Index(0), w.ByConst(expr.Sub, tripCount, histogramUnroll), irbuild.Index(histogramUnroll), func(first value) {
		for i := range int64(histogramUnroll) {
			h.writeIteration(w, w.ByConst(expr.Add, first, i), copies, i%h.copyCount, failed)
		}
	})
	w.If(w.Binary(expr.ULt, rest, tripCount), func() {
		w.WriteLoop(rest, w.ByConst(expr.Sub, tripCount, 1), irbuild.Index(1), func(index value) { h.writeIteration(w, index, copies, 0, failed) })
	})
}

func (h *histogramLoop) writeIteration(w *writer, index, copies value, copyIndex int64, failed *ir.Block) {
	g, evaluate := h.Graph, newBranchFreeEvaluator(w, index, copies, h.getPrivateBytes()-scratchSize)
	for _, exit := range h.boundsChecks {
		w.BranchIfUnlikely(evaluate(exit), failed, "scalar.next")
	}
	for i, u := range h.updates {
		t, bin := u.Value.Type, evaluate(g.Select(u.Predicate, u.index, g.Index(roundUp(u.binCount, mergeWidth))))
		start := w.Offset(copies, h.getCopyOffset(i, copyIndex))
		addTo(w, irbuild.Memory{Pointer: w.Binary(expr.PtrAdd, start, w.ByConst(expr.Mul, bin, t.Bytes())), Align: t.Bytes()}, evaluate(u.weight))
	}
	for i, next := range expr.MapAll(expr.ListNextValues(h.Carried), evaluate) {
		w.Set(w.GetState(h.Carried[i].Phi), next)
	}
}

// newBranchFreeEvaluator evaluates nodes in the iteration numbered index. A load whose predicate is false reads
// the bytes at scratchOffset in buffer. Its address is chosen by a hidden mask, since llc makes a branch of a select.
func newBranchFreeEvaluator(w *writer, index, buffer value, scratchOffset int64) func(*expr.Node) value {
	it := w.NewEvaluator(index)
	var defined expr.NodeSet
	return func(n *expr.Node) value {
		for _, load := range expr.Find(expr.Load, n) {
			if load.IsInvariant() || load.Predicate().IsTrue() || !defined.Add(load) {
				continue
			}
			scratch, mask := w.Cast(expr.PtrToInt, w.Offset(buffer, scratchOffset), expr.I64), w.Hide("r", w.Cast(expr.SExt, it.Scalar(load.Predicate()), expr.I64))
			distance := w.Sub(w.Cast(expr.PtrToInt, it.Scalar(load.Address()), expr.I64), scratch)
			pointer := w.Cast(expr.IntToPtr, w.Add(scratch, w.Binary(expr.And, distance, mask)), expr.Pointer)
			it.DefineScalar(load, w.Load(load.Type, irbuild.Scalar, irbuild.Memory{Pointer: pointer, Align: 1}, nil))
		}
		return it.Scalar(n)
	}
}

func addTo(w *writer, to irbuild.Memory, addend value) {
	t, vf := irbuild.GetElementAndVF(addend)
	w.Store(w.Add(w.Load(t, vf, to, nil), addend), to, nil)
}

// writeMerge accesses only the bins whose total is not 0. The program has updated those, whereas
// any other may lie outside its array or belong to another thread.
func (h *histogramLoop) writeMerge(w *writer, updateIndex int, copies value) {
	u, vf := h.updates[updateIndex], irbuild.Fixed(mergeWidth)
	t, size := u.Value.Type, u.Value.Type.Bytes()
	lastGroup := (roundUp(u.binCount, mergeWidth) - mergeWidth) * size
	w.WriteLoop(irbuild.Index(0), irbuild.Index(lastGroup), irbuild.Index(mergeWidth*size), func(offset value) {
		private, bins := getAddress(w, copies, offset), getAddress(w, w.Evaluate(u.firstBin), offset)
		totals := w.CombinePairwise(irbuild.Generate(int(h.copyCount), func(i int) value {
			return w.Load(t, vf, private.Plus(h.getCopyOffset(updateIndex, int64(i))), nil)
		}), w.Add)
		w.IfElse(w.AnyLane(w.ByConst(expr.Eq, totals, 0)), func() {
			w.If(w.AnyLane(w.IsNonzero(totals)), func() {
				first := private.Plus(h.getCopyOffset(updateIndex, 0))
				w.Store(totals, first, nil)
				w.WriteLoop(irbuild.Index(0), irbuild.Index((mergeWidth-1)*size), irbuild.Index(size), func(lane value) {
					// A total of 0 is added to itself, which takes no branch.
					own := getAddress(w, w.Offset(first.Pointer, first.Offset), lane)
					total := w.Load(t, irbuild.Scalar, own, nil)
					addTo(w, irbuild.Memory{Pointer: w.Select(w.IsNonzero(total), getAddress(w, bins.Pointer, lane).Pointer, own.Pointer), Align: 1}, total)
				})
			})
		}, func() { addTo(w, bins, totals) })
	})
}
