package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

const maxButterflySize = 8

// writeTransform applies butterflies to the rows of a square and, through a local array, usually to its columns.
func (g *blockGenerator) writeTransform() {
	size := g.choose(2, 4, 4, 4, 4, 4, maxButterflySize)
	how := g.choose(unrolledInSource, unrolledByPragma, leftToLLVM, leftToLLVM, keptByPragma)
	if size == maxButterflySize {
		how = g.choose(leftToLLVM, keptByPragma)
	}
	input, isResidual := g.choosePlane(30), g.chance(40)
	prediction, output := g.choosePlane(30), g.choosePlane(30)
	g.declareCoefficients()
	load := func(row, column coordinate) term {
		if isResidual {
			return input.load(row, column).apply("-", prediction.load(row, column))
		}
		return input.load(row, column)
	}
	if g.chance(80) {
		load = g.writeFirstPass(size, how, load)
	}
	weights := g.choosePlane(30)
	ending, f, keepLive := g.choose("store", "store", "add", "sum", "weigh", "quantize"), g.newFormula(0), g.newLiveOut()
	shift, sum := g.choose[int64](0, 1, 3, 6), g.declareLocal(u32, "0")
	g.writePass(size, how, load, func(row, column coordinate, value term) {
		keepLive(value)
		g.replay(f, column.offset, nil, func() {
			value = value.applyConstant("+", 1<<shift>>1).shiftRight(newConstant(shift))
			switch ending {
			case "sum":
				g.emitf("%s += %s;", sum, g.takeAbs(value))
			case "weigh":
				g.emitf("%s += %s;", sum, g.takeAbs(value).apply("*", weights.load(column, row)))
			case "quantize":
				g.writeQuantizer(output.formatElement(row, column), value, weights.load(row, column), input.load(row, column))
			case "add":
				g.emitf("%s = %s;", output.formatElement(column, row), g.clampNear(value.apply("+", output.load(column, row)), 0, 255))
			default:
				g.emitf("%s = %s;", output.formatElement(row, column), value)
			}
		})
	})
	if ending == "sum" || ending == "weigh" {
		g.emit(g.report(u32, sum))
	}
}

// writeQuantizer scales value in each arm of a branch, which mostly tests its sign.
func (g *blockGenerator) writeQuantizer(destination string, value, factor, count term) {
	x, bias, wide := g.bind(value), g.bind(count), g.choose("u32", "u64")
	scale := func(op string) string {
		return fmt.Sprintf("((%s)((u32)%s %s (u32)%s) * (u32)%s >> (%s & 31))", wide, bias, op, x, factor, count)
	}
	g.emitf("if (%s %s) %s = %s%s; else %[3]s = %[6]s;", x, g.choose("< 0", "< 0", ">= 0", "<= 0", "< 1", "< -1"), destination, g.choose("-", "-", "~", ""), scale("-"), scale("+"))
}

// writeFirstPass transforms rows into a local array, and returns the function that loads its transpose.
func (g *blockGenerator) writeFirstPass(size int, how unrolling, load func(row, column coordinate) term) func(row, column coordinate) term {
	local := plane{element: g.choose(i16, i16, i32), pointer: g.newName("pass"), stride: fmt.Sprint(size), isTransposed: g.chance(50)}
	g.emitf("%s %s[%d];", local.element, local.pointer, size*size)
	var low, high int64
	g.writePass(size, how, load, func(row, column coordinate, value term) {
		value = value.truncate(local.element)
		low, high = min(low, value.low), max(high, value.high)
		g.emitf("%s = %s;", local.formatElement(row, column), value)
	})
	return func(row, column coordinate) term { return term{local.formatElement(column, row), low, high} }
}

// writePass applies one butterfly network to each row.
func (g *blockGenerator) writePass(size int, how unrolling, load func(row, column coordinate) term, store func(row, column coordinate, value term)) {
	network, order := g.newFormula(0), g.Perm(size)
	if g.chance(50) {
		slices.Sort(order)
	}
	writeRow := func(row coordinate, load func(row, column coordinate) term) {
		values := make([]term, size)
		for i := range values {
			values[i] = g.bind(load(row, coordinate{offset: i}))
		}
		g.replay(network, row.offset, nil, func() { g.writeButterflies(values) })
		for i, from := range order {
			store(row, coordinate{offset: i}, values[from])
		}
	}
	if g.chance(75) {
		g.repeat("row", size, how, func(row coordinate) { writeRow(row, load) })
		return
	}
	// A shortcut takes the rows that pass a chain of tests. Only the others load all their factors.
	factors, test, joint := g.choosePlane(0), g.choose("%s == 0", "%s == 0", "(%s & 1) == 0", "%s > 0"), g.choose(" && ", " && ", " || ")
	dequantize := func(row, column coordinate) term { return load(row, column).apply("*", factors.load(column, row)) }
	g.repeat("row", size, how, func(row coordinate) {
		var tests []string
		for i := 1; i < size; i++ {
			tests = append(tests, fmt.Sprintf(test, load(row, coordinate{offset: i})))
		}
		g.nest("if ("+strings.Join(tests, joint)+")", func() {
			first := g.bind(dequantize(row, coordinate{}))
			for i := range size {
				store(row, coordinate{offset: i}, first)
			}
		})
		g.nest("else", func() { writeRow(row, dequantize) })
	})
}

// writeButterflies replaces values, whose count is a power of two, by log2(count) stages of sums and differences.
func (g *blockGenerator) writeButterflies(values []term) {
	scalePercent := g.choose(0, 25, 50)
	for distance := len(values) / 2; distance > 0; distance /= 2 {
		mask := g.choose(distance, 2*distance-1) // a Hadamard transform's pairs, or a DCT's mirrored ones
		for i := range values {
			if j := i ^ mask; i < j {
				a, b := values[i], values[j]
				scale := func(t term) term { return t }
				if g.chance(scalePercent) {
					scale = g.chooseScaling()
				}
				values[i], values[j] = g.bind(scale(a).apply("+", b)), g.bind(a.apply(g.vary("-", "-", "-", "-", "-", "-", "-", "+"), scale(b)))
			}
		}
	}
}

func (g *blockGenerator) chooseScaling() func(term) term {
	factor, count := g.vary[int64](20091, 35468, 32767, 2217, 181, 83, -36), g.choose[int64](16, 16, 15, 12, 8, 0)
	return g.choose(
		func(t term) term { return t.shiftRight(newConstant(1)) },
		func(t term) term { return t.applyConstant("*", 2) },
		func(t term) term { return newTerm(i32, fmt.Sprintf("(i32)((i64)%s * %d >> %d)", t, factor, count)) },
		func(t term) term { return t.applyConstant("*", factor).shiftRight(newConstant(count)) },
	)
}
