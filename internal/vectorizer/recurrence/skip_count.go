package recurrence

import (
	"math/bits"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// skipCount is s = (s == 0 ? size : s) - 1: how many iterations are left until the next one that starts a record.
// Within a block of 16 lanes, a byte shuffle follows each lane's jump, and so doubles its length (pointer jumping).
// Each lane then finds the last start before it by binary search.
type skipCount struct {
	base
	size *expr.Node
}

// blockLanes is how many lanes one byte shuffle can choose from.
const blockLanes = 16

func (m *matcher) matchSkipCount(c expr.Carried) Recurrence {
	g := m.Graph
	if c.Phi.Type != expr.I8 || !c.Init.Is(0) || m.Target.GetIntrinsic(irbuild.ShuffleBytes, 128) == "" ||
		slices.ContainsFunc(expr.Find(expr.Load, c.Next), expr.DependsOn(c.Phi)) {
		return nil
	}
	size := g.Plus(g.Substitute(c.Next, c.Phi, c.Init), 1)
	if sizes := g.Range(size); sizes.Lo < 1 || sizes.Hi > blockLanes || g.Substitute(c.Next, g.Eq(c.Phi, c.Init), g.False()) != g.Plus(c.Phi, -1) {
		return nil
	}
	return &skipCount{newBase(c), size}
}

func (*skipCount) Name() string { return "variable step" }

// Traits asks for a long run, since scalar code that visits every position is several times slower than the original loop.
func (*skipCount) Traits() Traits {
	return Traits{SupportsMasking: true, SupportsOverlap: true, MinTripCount: 96}
}

func (r *skipCount) Operands() []*expr.Node { return []*expr.Node{r.size} }

func (r *skipCount) Lower(l *Lowering) Recurrence { return &skipCount{r.base, l.Lower(r.size)} }

func (r *skipCount) NewGenerator(l *VectorLoop) Generator {
	return &skipCountGenerator{generator: r.newGenerator(l), size: r.size}
}

type skipCountGenerator struct {
	generator
	size *expr.Node
	// carry holds s in all lanes of a block, and result is the same after the last active lane.
	carry, result irbuild.Variable
	// counts is s before each lane of the last vector, and total is s after that vector.
	counts, total value
}

func (k *skipCountGenerator) Begin() {
	first := k.b.Splat(k.getScalar(), irbuild.Fixed(blockLanes))
	k.carry, k.result = k.b.Declare("carry", first), k.b.Declare("carry.out", first)
}

func (k *skipCountGenerator) End() { k.setScalar(k.b.ExtractLane(k.b.Get(k.result), 0)) }

func (k *skipCountGenerator) Evaluate(it Iteration) { it.Vector(k.phi) }

func (k *skipCountGenerator) Define(it Iteration) {
	b, sizes := k.b, it.Vector(k.size)
	k.total = b.Get(k.carry)
	it.DefineVector(k.phi, k.forEachPart(func(part int) value {
		active := it.ActiveLanes()[part]
		if active == nil {
			k.counts = k.countSkipsIfAny(sizes[part])
			return k.counts
		}
		// Inactive lanes step by 1. Of those that repeat earlier iterations, the last jumps to the next start.
		splat := func(v value) value { return b.Splat(v, k.VF) }
		lastRepeated := b.Cast(expr.Trunc, b.ByConst(expr.Sub, b.Sub(k.GetIndex(), it.Scalar(k.Graph.Iter(0))), 1), expr.I8)
		one := irbuild.ConstLike(sizes[part], 1)
		jumps := b.Select(b.Binary(expr.Eq, b.StepVector(expr.I8, k.VF, 0), splat(lastRepeated)), b.Add(splat(b.ExtractLane(k.total, 0)), one), one)
		k.total = b.Select(b.ByConst(expr.SLt, lastRepeated, 0), k.total, irbuild.ConstLike(k.total, 0))
		k.counts = k.countSkips(b.Select(active, sizes[part], jumps))
		return b.Select(active, k.counts, one)
	}))
}

// countSkipsIfAny is countSkips behind a branch, since text often has long runs of single steps.
func (k *skipCountGenerator) countSkipsIfAny(sizes value) value {
	b := k.b
	counts, total := b.Declare("skips", irbuild.ConstLike(sizes, 0)), b.Declare("skips.out", k.total)
	hasJump := b.AnyLane(b.Binary(expr.SLt, irbuild.ConstLike(sizes, 1), sizes))
	b.If(b.Binary(expr.Or, hasJump, b.IsNonzero(b.ExtractLane(k.total, 0))), func() {
		b.Set(counts, k.countSkips(sizes))
		b.Set(total, k.total)
	})
	k.total = b.Get(total)
	return b.Get(counts)
}

// countSkips returns s before each lane, and advances total past them.
func (k *skipCountGenerator) countSkips(sizes value) value {
	// A short vector is padded with sizes of 0, so that a jump to its end stays there.
	b, laneCount := k.b, max(k.VF.Min, blockLanes)
	lanes := irbuild.ConstVector(expr.I8, laneCount, func(lane int) int64 { return int64(lane % blockLanes) })
	targets := b.Add(lanes, b.Slice(sizes, 0, laneCount))
	// jumps[i] is where 2^i steps lead, but no further than the last start in the block.
	jumps := values{b.Select(b.ByConst(expr.SLt, targets, blockLanes), targets, lanes)}
	for i := range bits.Len(blockLanes - 1) {
		jumps = append(jumps, k.shuffleBlocks(jumps[i], jumps[i]))
	}
	exits := b.ByConst(expr.Sub, k.shuffleBlocks(targets, jumps[len(jumps)-1]), int64(min(k.VF.Min, blockLanes)))
	entries := b.Concat(irbuild.Generate(laneCount/blockLanes, func(block int) value {
		entry := k.total
		k.total = k.shuffleBlocks(b.Slice(exits, block*blockLanes, blockLanes), entry)
		return entry
	})...)
	starts := entries
	for _, jump := range slices.Backward(jumps[:len(jumps)-1]) {
		further := k.shuffleBlocks(jump, starts)
		starts = b.Select(b.Binary(expr.SLt, further, lanes), further, starts)
	}
	return b.Slice(b.Sub(b.Select(b.Binary(expr.SLt, entries, lanes), k.shuffleBlocks(targets, starts), entries), lanes), 0, k.VF.Min)
}

// shuffleBlocks returns the lane of table that each index names, within its own block.
func (k *skipCountGenerator) shuffleBlocks(table, indices value) value {
	b, widest := k.b, k.b.Target.RegisterBits
	for b.Target.GetIntrinsic(irbuild.ShuffleBytes, widest) == "" {
		widest /= 2
	}
	return b.ApplyPerRegister(128, widest, func(bits int, args values) value {
		return b.Intrinsic(b.Target.GetIntrinsic(irbuild.ShuffleBytes, bits), args[0].Type(), args...)
	}, table, indices)
}

func (k *skipCountGenerator) Update(it Iteration) {
	b, result := k.b, k.total
	if count := it.ActiveCount(); count != nil {
		last := irbuild.Index(int64(k.VF.Min - 1))
		before := b.Splat(b.Extract(k.counts, b.Binary(expr.UMin, count, last)), irbuild.Fixed(blockLanes))
		result = b.Select(b.Binary(expr.ULt, last, count), k.total, before)
	}
	b.Set(k.carry, k.total)
	b.Set(k.result, result)
}
