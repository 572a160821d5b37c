package loopgen

import "math/rand/v2"

// A formula is an expression tree that can be written once for each lane. It is stored as the
// seed of its random choices, which evaluate replays on that lane's operands.
type formula struct {
	seed       uint64
	depth      int
	saturateTo *scalar            // if set, the result is clamped to about this type's range
	getVariant func(lane int) int // lanes with different variants differ in some opcodes and constants
}

func (g *imageGenerator) newFormula(depth int) formula {
	oddLane := g.IntN(4)
	return formula{seed: g.Uint64(), depth: depth, getVariant: weighted(g.generator, []variantRow{
		{12, func(int) int { return 0 }},
		{2, func(lane int) int { return lane % 2 }},
		{2, func(lane int) int { return lane }},
		{3, func(lane int) int { return map[int]int{oddLane: 1}[lane] }},
	}, func(row variantRow) int { return row.weight }).getVariant}
}

type variantRow struct {
	weight     int
	getVariant func(lane int) int
}

// newStoredFormula returns a formula for elements of type t.
func (g *imageGenerator) newStoredFormula(t scalar) formula {
	f := g.newFormula(g.choose(0, 1, 1, 1, 1, 1, 2, 2))
	if t != i32 && g.chance(40) {
		f.saturateTo = &t
	}
	return f
}

// replay runs write with the random choices and the variant that f has in a lane.
func (g *imageGenerator) replay(f formula, lane int, readOperand func(index int) term, write func()) {
	outer := g.Rand
	g.Rand, g.variant, g.readOperand = rand.New(rand.NewPCG(f.seed, 0)), f.getVariant(lane), readOperand
	write()
	g.Rand = outer
}

// evaluate emits the temporaries of f in a lane, and returns its value.
// readOperand must accept any index from 0 on.
func (g *imageGenerator) evaluate(f formula, lane int, readOperand func(index int) term) (result term) {
	g.replay(f, lane, readOperand, func() {
		result = (&tree{imageGenerator: g, depth: f.depth}).build(f.saturateTo)
	})
	return result
}

// evaluateCondition returns a comparison of two of a lane's operands, or of one with a constant.
func (g *imageGenerator) evaluateCondition(f formula, lane int, readOperand func(index int) term) (condition string) {
	g.replay(f, lane, readOperand, func() { condition = (&tree{imageGenerator: g, nextOperand: g.IntN(3)}).buildComparison() })
	return condition
}

// vary is choose, except that the choice may depend on the lane's variant.
func (g *imageGenerator) vary[T any](choices ...T) T {
	index := g.IntN(len(choices))
	if g.chance(40) {
		index += g.variant
	}
	return choices[index%len(choices)]
}

// A tree is one evaluation of a formula.
type tree struct {
	*imageGenerator
	depth       int // how many more idioms may be nested
	nextOperand int
}

func (t *tree) build(saturateTo *scalar) term {
	result := t.readOperand(0)
	if t.depth > 0 {
		result = t.buildIdiom()
	}
	if saturateTo != nil {
		limits := newTerm(*saturateTo, "")
		return t.clampNear(result, limits.low, limits.high)
	}
	return result
}

// buildOperand returns the lane's next operand, or a nested idiom.
func (t *tree) buildOperand() term {
	if t.depth > 0 && t.chance(40) {
		return t.buildIdiom()
	}
	t.nextOperand++
	return t.readOperand(t.nextOperand - 1)
}

func (t *tree) buildIdiom() term {
	t.depth--
	result := t.bind(t.chooseIdiom()())
	t.depth++
	return result
}
