package expr

import (
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
)

func TestRangeOfSaturatingDifference(t *testing.T) {
	g := NewGraph()
	x, y := g.LiveIn(I32, ir.NewParam("x", types.I32)), g.LiveIn(I32, ir.NewParam("y", types.I32))
	for name, test := range map[string]struct {
		node     *Node
		expected Range
	}{
		"umax(x, 8) - x":     {g.Sub(g.ByConst(UMax, x, 8), x), Range{0, 8}},
		"umax(x, 8) - x + 7": {g.Plus(g.Sub(g.ByConst(UMax, x, 8), x), 7), Range{7, 15}},
		"umax(x, 8) - y":     {g.Sub(g.ByConst(UMax, x, 8), y), getFullRange(I32)},
		"smax(x, 8) - x":     {g.Sub(g.ByConst(SMax, x, 8), x), getFullRange(I32)},
		"umax(x, -8) - x":    {g.Sub(g.ByConst(UMax, x, -8), x), getFullRange(I32)},
	} {
		if r := g.Range(test.node); r != test.expected {
			t.Errorf("%s has the range %v, expected %v", name, r, test.expected)
		}
	}
}
