package cfg_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
)

// randomFunc has any shape: irreducible cycles, unreachable blocks and double edges.
func randomFunc(rng *rand.Rand) *ir.Func {
	f := ir.NewFunc("f", types.Void)
	for range 2 + rng.IntN(14) {
		f.NewBlock("")
	}
	target := func() *ir.Block { return f.Blocks[1+rng.IntN(len(f.Blocks)-1)] }
	for _, b := range f.Blocks {
		switch rng.IntN(8) {
		case 0:
			b.NewRet(nil)
		case 1, 2:
			b.NewBr(target())
		default:
			b.NewCondBr(constant.True, target(), target())
		}
	}
	return f
}

// reaches reports whether a path leads from one block to another without entering avoid.
func reaches(from, to, avoid *ir.Block) bool {
	seen := map[*ir.Block]bool{avoid: true}
	for work := []*ir.Block{from}; len(work) > 0; work = work[1:] {
		if b := work[0]; !seen[b] {
			seen[b] = true
			work = append(work, cfg.Succs(b)...)
		}
	}
	return seen[to] && to != avoid
}

func TestAnalysesMatchTheirDefinitions(t *testing.T) {
	for seed := range uint64(2000) {
		f := randomFunc(rand.New(rand.NewPCG(seed, 0)))
		g := cfg.New(nil, f)
		dominates := func(a, b *ir.Block) bool { return !reaches(f.Blocks[0], b, a) }
		loopAt := map[*ir.Block]*cfg.Loop{}
		for _, l := range g.Loops() {
			loopAt[l.Header] = l
			for i, b := range l.Blocks {
				for _, s := range cfg.Succs(b) {
					if g.Order(s) > g.Order(b) && slices.Contains(l.Blocks[:i], s) {
						t.Fatalf("seed %d: a loop lists a block before its predecessor", seed)
					}
				}
			}
		}
		for _, a := range g.RPO() {
			dominated := func(b *ir.Block) bool { return g.Reachable(b) && dominates(a, b) }
			for _, b := range g.RPO() {
				if g.Dominates(a, b) != dominates(a, b) {
					t.Fatalf("seed %d: dominance is wrong", seed)
				}
				inFrontier := slices.ContainsFunc(g.Preds(b), dominated) && (a == b || !dominates(a, b))
				if slices.Contains(g.Frontier(a), b) != inFrontier {
					t.Fatalf("seed %d: a frontier is wrong", seed)
				}
				inLoop := slices.ContainsFunc(g.Preds(a), func(latch *ir.Block) bool {
					return dominated(latch) && (a == b || reaches(b, latch, a))
				})
				l := loopAt[a]
				if (l != nil && l.Contains(b)) != inLoop || (l != nil && slices.Contains(l.Blocks, b)) != inLoop {
					t.Fatalf("seed %d: a loop is wrong", seed)
				}
			}
		}
	}
}

// A trial's operands lie in the real function. Following them would take time in proportion to that, for each of its loops.
func TestRemoveDeadInstsStaysInsideTheBody(t *testing.T) {
	const chainLength, maxAllocationCount = 100_000, 50
	var outside value.Value = constant.NewInt(types.I32, 1)
	for range chainLength {
		outside = ir.NewAdd(outside, outside)
	}
	f := ir.NewFunc("f", types.I32)
	entry := f.NewBlock("")
	entry.NewMul(outside, outside)
	entry.NewRet(entry.NewSub(outside, outside))
	g := cfg.New(nil, f)
	if count := testing.AllocsPerRun(1, func() { g.RemoveDeadInsts() }); count > maxAllocationCount || len(entry.Insts) != 1 {
		t.Errorf("%v allocations left %d instructions, expected at most %d and 1", count, len(entry.Insts), maxAllocationCount)
	}
}
