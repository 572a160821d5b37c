package reroll

import (
	"math/rand/v2"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/vectorizer/expr"
)

func TestCountEquationBecomesBound(t *testing.T) {
	g := expr.NewGraph()
	n := g.LiveIn(expr.I64, ir.NewParam("n", types.I64))
	newEquation := func(highMask, lowMask int64) *expr.Node {
		return g.Eq(g.Add(g.ByConst(expr.And, n, highMask), g.ByConst(expr.And, n, lowMask)), n)
	}
	if actual := simplifyCountEquation(g, newEquation(1<<31-8, 7)); actual != g.ULt(n, g.Index(1<<31)) {
		t.Error("(n & 0x7ffffff8) + (n & 7) == n did not become n < 2^31")
	}
	if equation := newEquation(-16, 7); simplifyCountEquation(g, equation) != equation {
		t.Error("(n & -16) + (n & 7) == n was replaced, though it fails for n = 8")
	}
}

func TestSimplifiedCountEquationImpliesOriginal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...int64) int64 { return choices[random.IntN(len(choices))] }
	provenCount := 0
	for range 4000 {
		g := expr.NewGraph()
		n := g.LiveIn(expr.I64, ir.NewParam("n", types.I64))
		var newValue, newCondition func(depth int) *expr.Node
		newValue = func(depth int) *expr.Node {
			switch kind := random.IntN(7); {
			case depth == 0 || kind == 0:
				return g.Plus(g.ByConst(expr.Mul, n, pick(1, 1, 1, 1, -1, 0, 2)), pick(0, 0, 0, 0, 1, -1, -8, 16))
			case kind < 4:
				return g.ByConst(expr.And, newValue(depth-1), pick(3, 7, 12, -4, -8, -16, 1<<31-8, 1<<63-4, 1<<40-1<<20-4))
			case kind == 4:
				return g.Select(newCondition(depth-1), newValue(depth-1), newValue(depth-1))
			}
			return g.Binary([]expr.Op{expr.Add, expr.Sub}[random.IntN(2)], newValue(depth-1), newValue(depth-1))
		}
		newCondition = func(depth int) *expr.Node {
			test := g.Binary([]expr.Op{expr.Eq, expr.ULt}[random.IntN(2)], newValue(depth), newValue(depth))
			return []*expr.Node{test, g.Not(test)}[random.IntN(2)]
		}
		original := g.Or(newCondition(2), newCondition(2))
		simplified := simplifyCountEquation(g, original)
		if simplified == original {
			continue
		}
		provenCount++
		for _, base := range []int64{0, 32, 1 << 20, 1<<31 - 16, 1<<40 - 16, 1<<56 - 16, 1<<63 - 32} {
			for low := range int64(32) {
				if evaluate := g.Replacer(map[*expr.Node]*expr.Node{n: g.Index(base + low)}); evaluate(simplified).IsTrue() && !evaluate(original).IsTrue() {
					out := &expr.Printer{}
					out.Define(original)
					t.Fatalf("this was proven, but fails for n = %d:\n%s", base+low, out)
				}
			}
		}
	}
	if provenCount < 100 {
		t.Errorf("only %d conditions were proven, expected at least 100", provenCount)
	}
}
