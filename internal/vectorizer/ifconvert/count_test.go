package ifconvert

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/vectorizer/expr"
)

// exitTest is the test "a + i*aStep op b + i*bStep" on bytes, in iteration i.
type exitTest struct {
	op           expr.Op
	negated      bool
	a, b         int8
	aStep, bStep int8
}

func (e exitTest) holds(i int) bool {
	a, b := e.a+int8(i)*e.aStep, e.b+int8(i)*e.bStep
	return e.negated != (e.op == expr.Eq && a == b || e.op == expr.SLt && a < b || e.op == expr.ULt && uint8(a) < uint8(b))
}

// findFirstTrue tries every iteration, since bytes repeat after 256.
func (e exitTest) findFirstTrue() (iteration uint64, isTaken bool) {
	for i := range 256 {
		if e.holds(i) {
			return uint64(i), true
		}
	}
	return 0, false
}

// bound asks BoundFirstTrue, and evaluates its answer. Each bit of hidden makes one of the four numbers
// known only at run time.
func (e exitTest) bound(hidden int, mustExit bool) (iteration uint64, exact, ok bool) {
	g, values := expr.NewGraph(), map[*expr.Node]*expr.Node{}
	number := func(v int8, bit int) *expr.Node {
		n := g.Const(expr.I8, int64(v))
		if hidden&bit == 0 {
			return n
		}
		liveIn := g.LiveIn(expr.I8, ir.NewParam("", types.I8))
		values[liveIn] = n
		return liveIn
	}
	i := g.Cast(expr.Trunc, g.Iter(0), expr.I8)
	cond := g.Binary(e.op, g.Add(number(e.a, 1), g.Mul(i, number(e.aStep, 4))), g.Add(number(e.b, 2), g.Mul(i, number(e.bStep, 8))))
	if e.negated {
		cond = g.Not(cond)
	}
	bound, ok := BoundFirstTrue(g, cond, 0, mustExit)
	if !ok {
		return 0, false, false
	}
	count, isConstant := g.Replacer(values)(bound.Iteration).Int()
	if !isConstant {
		panic(fmt.Sprintf("the bound of %+v depends on the iteration", e))
	}
	return uint64(count), bound.IsExact, true
}

func TestFirstTrueAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(edges ...int8) int8 { return append(edges, int8(random.Int()))[random.IntN(len(edges)+1)] }
	start := func() int8 { return pick(0, 1, -1, 2, 16, 126, 127, -128, -127, int8(random.Int())) }
	step := func() int8 { return pick(0, 0, 0, 0, 1, 1, -1, -1, 2, -2, 3, -3, 4, 6, 64, -64, 126, 127, -128) }
	const trials = 30000
	useful := 0
	for range trials {
		e := exitTest{expr.Eq + expr.Op(random.IntN(3)), random.IntN(2) == 0, start(), start(), step(), step()}
		first, isTaken := e.findFirstTrue()
		hidden, mustExit := random.IntN(16)&int(pick(3, 3, 3, 7, 11)), isTaken && random.IntN(2) == 0
		bound, exact, ok := e.bound(hidden, mustExit)
		switch {
		case !ok:
		case isTaken && (bound > first || exact && bound != first), !isTaken && exact && bound < expr.MaxIterations:
			t.Fatalf("%+v, hidden %04b, mustFire %t: the bound is %d (exact: %t), but counting gives %d (isTaken: %t)", e, hidden, mustExit, bound, exact, first, isTaken)
		case isTaken && first > 0 && bound == first:
			useful++
		}
	}
	if useful < trials/10 {
		t.Errorf("only %d of %d bounds were the real count", useful, trials)
	}
}

func TestFirstTrueIsExactForUsualLoops(t *testing.T) {
	for name, e := range map[string]exitTest{
		"i != n":          {op: expr.Eq, a: 3, aStep: 1, b: 100},
		"i != 0, down":    {op: expr.Eq, a: 100, aStep: -1},
		"i != n, wrapped": {op: expr.Eq, a: 100, aStep: 1, b: 3},
		"i == 0":          {op: expr.Eq, negated: true, aStep: 1},
		"i < n, signed":   {op: expr.SLt, negated: true, a: -100, aStep: 1, b: 100},
		"i < n, unsigned": {op: expr.ULt, negated: true, aStep: 1, b: -56},
		"i > n, down":     {op: expr.SLt, negated: true, a: -3, b: 100, bStep: -1},
	} {
		expected, _ := e.findFirstTrue()
		if got, exact, ok := e.bound(3, false); !ok || !exact || got != expected {
			t.Errorf("%s: the bound is %d (found: %t, exact: %t), expected %d", name, got, ok, exact, expected)
		}
	}
}
