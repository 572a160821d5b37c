// Package hadamard recognizes a sum of the absolute values of Walsh-Hadamard coefficients, such as the sum of
// absolute transformed differences (SATD) by which video encoders compare blocks.
//
// It matches no shape of code. Each coefficient is expanded to a linear form of loads, and the signs in the forms must be the
// characters of a group of bit vectors under XOR. So the order of the stages, and the order and the signs of the coefficients,
// do not matter, and the packer is free to choose its own.
package hadamard

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

const (
	// MinCoefficients and maxCoefficients bound the terms of a sum.
	MinCoefficients, maxCoefficients = 8, 256
	// A signature has a bit for each coefficient of a block.
	minBlockSize, maxBlockSize = 4, 64
)

// A Transform is several blocks of one size, each with a Walsh-Hadamard transform of its elements.
type Transform struct {
	// Elements are the inputs of all blocks. Each is a weighted sum of extended loads, and all have the same weights.
	Elements [][]expr.Term
	// IsTransformed says for each bit of an index of Elements whether it has a stage of butterflies, or else tells blocks apart.
	// The lower bits step to nearer addresses.
	IsTransformed []bool
	// BlockSize is the number of elements and of coefficients in a block.
	BlockSize int
	// Magnitude is the greatest absolute value of an element.
	Magnitude int64
}

// IsAbsoluteValue reports whether n may be a term of a transform's sum.
func IsAbsoluteValue(n *expr.Node) bool {
	return n.Calls("abs") || n.Op == expr.ZExt && n.Args[0].Calls("abs")
}

// Match returns the transform whose coefficients have exactly these absolute values, in any order, or nil.
func Match(g *expr.Graph, absoluteValues []*expr.Node) *Transform {
	if count := len(absoluteValues); count < MinCoefficients || count > maxCoefficients || count&(count-1) != 0 {
		return nil
	}
	compareLoads := func(x, y *expr.Node) int { return slices.Compare(getPosition(g, x), getPosition(g, y)) }
	blockForms := map[*expr.Node][]form{} // by their oldest load
	for _, n := range absoluteValues {
		if n.Op == expr.ZExt {
			n = n.Args[0]
		}
		f := expandForm(g, n.Args[0], expr.SExt)
		if len(f) == 0 {
			return nil
		}
		oldest := slices.MinFunc(slices.Collect(maps.Keys(f)), func(x, y *expr.Node) int { return x.ID - y.ID })
		blockForms[oldest] = append(blockForms[oldest], f)
	}
	var blocks [][][]expr.Term
	for _, oldest := range slices.SortedFunc(maps.Keys(blockForms), compareLoads) {
		block := matchBlock(blockForms[oldest], compareLoads)
		if block == nil || len(block)*len(blockForms) != len(absoluteValues) {
			return nil
		}
		blocks = append(blocks, block)
	}
	elements := slices.Concat(blocks...)
	if slices.ContainsFunc(elements, func(element []expr.Term) bool { return !slices.EqualFunc(element, elements[0], isSameWeight) }) {
		return nil
	}
	t := &Transform{Elements: elements, BlockSize: len(blocks[0]), Magnitude: getRange(g, slices.Values(elements[0])).Magnitude()}
	t.sortIndexBits(compareLoads)
	return t
}

// getPosition orders extended loads by array, row and column. The ID makes the order total.
func getPosition(g *expr.Graph, extended *expr.Node) []int64 {
	row, column := g.SplitConstantOffset(extended.Args[0].Address())
	base, _ := g.SplitPointer(row)
	return []int64{int64(base.ID), int64(row.ID), column, int64(extended.ID)}
}

func isSameWeight(x, y expr.Term) bool {
	return x.Factor == y.Factor && x.Node.Op == y.Node.Op && x.Node.Args[0].Type == y.Node.Args[0].Type
}

// matchBlock returns the elements whose transform has these coefficients, apart from their signs and order, or nil.
func matchBlock(forms []form, compareLoads func(x, y *expr.Node) int) [][]expr.Term {
	if len(forms) < minBlockSize || len(forms) > maxBlockSize || slices.ContainsFunc(forms, func(f form) bool { return len(f) != len(forms[0]) }) {
		return nil
	}
	// Bit i of a load's signature says that its sign in form i is not that in form 0, once the first load has one sign in all forms.
	loads := slices.SortedFunc(maps.Keys(forms[0]), compareLoads)
	elementLoads, span := map[uint64][]*expr.Node{}, []uint64{0}
	for _, load := range loads {
		var signature uint64
		for i, f := range forms {
			if f[load] != forms[0][load] && f[load] != -forms[0][load] {
				return nil
			}
			if (f[load] == forms[0][load]) != (f[loads[0]] == forms[0][loads[0]]) {
				signature |= 1 << i
			}
		}
		// Each signature that is independent of the earlier ones gets the next bit of the index.
		if elementLoads[signature] = append(elementLoads[signature], load); !slices.Contains(span, signature) {
			for _, earlier := range span {
				span = append(span, earlier^signature)
			}
		}
		if len(span) > len(forms) {
			return nil
		}
	}
	// Every index needs an element. The characters are all there if they are distinct, and then each but the first is balanced.
	if len(elementLoads) != len(forms) || slices.ContainsFunc(span[1:], func(signature uint64) bool { return 2*bits.OnesCount64(signature) != len(forms) }) {
		return nil
	}
	// Any form may give the elements their signs, since that only permutes the coefficients. The DC coefficient makes them alike.
	dcIndex := slices.IndexFunc(forms, func(f form) bool {
		return !slices.ContainsFunc(span, func(signature uint64) bool { return f[elementLoads[signature][0]] != f[loads[0]] })
	})
	if dcIndex < 0 {
		return nil
	}
	dc, elements := forms[dcIndex], make([][]expr.Term, len(span))
	for i, signature := range span {
		for _, load := range elementLoads[signature] {
			elements[i] = append(elements[i], expr.Term{Node: load, Factor: dc[load] * int64(cmp.Compare(dc[loads[0]], 0))})
		}
	}
	return elements
}

// sortIndexBits takes Elements in the order of their blocks, and gives them the order of memory.
func (t *Transform) sortIndexBits(compareLoads func(x, y *expr.Node) int) {
	var steps []int
	for step := 1; step < len(t.Elements); step *= 2 {
		steps = append(steps, step)
	}
	slices.SortFunc(steps, func(i, j int) int { return compareLoads(t.Elements[i][0].Node, t.Elements[j][0].Node) })
	for _, step := range steps {
		t.IsTransformed = append(t.IsTransformed, step < t.BlockSize)
	}
	t.Elements = PermuteIndexBits(t.Elements, steps)
}

// PermuteIndexBits returns the items in the order in which bit i of the new index is worth steps[i] of the old one.
func PermuteIndexBits[T any](items []T, steps []int) []T {
	indices := []int{0}
	for _, step := range steps {
		for _, index := range indices {
			indices = append(indices, index+step)
		}
	}
	permuted := make([]T, len(items))
	for i, index := range indices {
		permuted[i] = items[index]
	}
	return permuted
}
