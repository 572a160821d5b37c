package loopgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	maxBlockSize = 16
	// maxPlaneOffset bounds the sum of the translations of a plane, across its stride.
	maxPlaneOffset = 8
	// maxUnrolledElements bounds straight-line code, and with it the compile time.
	maxUnrolledElements = 64
)

// blockGenerator writes the parts of a program on a width by height block.
type blockGenerator struct {
	*imageGenerator
	width, height int
	rows, columns unrolling
	planes        []plane // those that earlier parts use
}

func (g *imageGenerator) newBlockGenerator() *blockGenerator {
	b := &blockGenerator{imageGenerator: g}
	b.width, b.height = g.choose(2, 4, 4, 4, 8, 8, 16, 2+g.IntN(15), 2+g.IntN(15)), g.choose(1, 2, 4, 4, 8, 16, 1+g.IntN(16))
	b.rows = g.choose(unrolledInSource, unrolledInSource, unrolledByPragma, leftToLLVM, leftToLLVM, keptByPragma, runtimeCount)
	b.columns = g.choose(unrolledInSource, unrolledInSource, unrolledInSource, unrolledInSource, unrolledByPragma, leftToLLVM, leftToLLVM, keptByPragma, runtimeCount)
	if b.rows <= leftToLLVM && b.width*b.height > maxUnrolledElements {
		if g.chance(60) {
			b.height = maxUnrolledElements / b.width
		} else {
			b.rows = keptByPragma
		}
	}
	g.image.width, g.image.rows = b.width, 2*max(b.width, b.height, maxButterflySize)+maxPlaneOffset
	g.skeleton.least, g.skeleton.most = 0, maxBlockSize+4
	return b
}

// addParts adds one or two parts. The second often reads what the first has stored.
func (g *blockGenerator) addParts() {
	for range g.choose(1, 1, 1, 2) {
		g.addPart(kindBlock, g.choose(
			g.writeMap, g.writeMap, g.writeMap, g.writeMap, g.writeMap, g.writeReduction, g.writeReduction, g.writeReduction,
			g.writeTransform, g.writeTransform, g.writeHadamardSum, g.writeTranspose, g.writePermutation, g.writeReload,
		))
	}
}

// writeConditionalLoads loads each element of an unrolled row of words only where another array says so.
func (g *blockGenerator) writeConditionalLoads() {
	g.width, g.height, g.columns = g.choose(4, 8, 8, 12, 16), min(g.height, 2), unrolledInSource
	g.image.width = g.width
	selector, input, output := g.newPlane(g.choose(i32, i32, u8)), g.newPlane(i32), g.newPlane(i32)
	test, alternative := g.choose("> 0", "& 1", "< 100"), g.choose("0", "7", "x")
	g.forEachElement(func(row, column coordinate) {
		g.emitf("%s = %s %s ? (u32)%s * 3 : (u32)%s;", output.formatElement(row, column), selector.formatElement(row, column), test, input.formatElement(row, column), alternative)
	})
}

func (g *blockGenerator) forEachElement(write func(row, column coordinate)) {
	g.repeat("row", g.height, g.rows, func(row coordinate) {
		g.repeat("column", g.width, g.columns, func(column coordinate) { write(row, column) })
	})
}

// choosePlane returns a new plane or, in reusePercent of the calls, one that
// equals an earlier plane, partly overlaps it or lies beside it.
func (g *blockGenerator) choosePlane(reusePercent int) plane {
	if len(g.planes) > 0 && g.chance(reusePercent) {
		p := g.choose(g.planes...)
		if p.isTransposed { // its columns are multiplied by the stride, and so are limited by maxPlaneOffset
			return p.translate(0, g.choose(0, 1, -1, 2))
		}
		return p.translate(g.choose(0, 0, 0, 0, 1, -1), g.choose(0, 0, 0, 0, 1, -1, 2, g.width, -g.width, g.width-1))
	}
	p := g.newPlane(g.chooseElementType())
	p.isTransposed = g.chance(8)
	g.planes = append(g.planes, p)
	return p
}

// operands gives a formula its operands at an element.
type operands func(row, column coordinate) func(index int) term

// chooseOperands chooses the inputs. Successive operands come from successive inputs, and then from their neighbours.
func (g *blockGenerator) chooseOperands() operands {
	var inputs []plane
	reusePercent := min(len(g.planes), 1) * 60
	for range g.choose(1, 1, 2, 2, 2, 3) {
		inputs = append(inputs, g.choosePlane(reusePercent))
	}
	step, usesPosition := g.choose([2]int{0, 1}, [2]int{0, 1}, [2]int{1, 0}, [2]int{0, -1}, [2]int{-1, 1}), g.chance(10)
	// The first input may be mirrored, subsampled, upsampled or constant along a row.
	columnForm := g.choose("", "", "", "", "", "", "", "", "", "", fmt.Sprint("(", g.width-1, " - %s)"), "(2 * %s)", "(%s >> 1)", "(%s ^ 1)", "(0 * %s)")
	return func(row, column coordinate) func(int) term {
		return func(index int) term {
			if usesPosition && index == 1 {
				return term{fmt.Sprintf("(%s + 2 * %s)", column, row), 0, 3 * maxBlockSize}
			}
			distance, at := index/len(inputs)%6, column
			if columnForm != "" && index%len(inputs) == 0 {
				at = coordinate{variable: fmt.Sprintf(columnForm, column)}
			}
			return inputs[index%len(inputs)].load(row.add(distance*step[0]), at.add(distance*step[1]))
		}
	}
}

// writeMap stores formulas of the inputs to one or two outputs.
func (g *blockGenerator) writeMap() {
	getOperands := g.chooseOperands()
	var outputs []plane
	var stores []*laneStore
	for range g.choose(1, 1, 1, 2) {
		outputs = append(outputs, g.choosePlane(30))
		stores = append(stores, g.newLaneStore(outputs[len(outputs)-1].element))
	}
	g.declareCoefficients()
	// Loading a whole row before storing any of it gives other results where arrays overlap.
	isBuffered, order := g.columns == unrolledInSource && g.chance(30), g.choose(keepOrder, keepOrder, slices.Reverse, g.shuffleStatements)
	// A gap leaves one column unwritten.
	gap := g.choose(-1, -1, -1, -1, -1, -1, -1, g.IntN(g.width))
	g.repeat("row", g.height, g.rows, func(row coordinate) {
		var pending []string
		g.repeat("column", g.width, g.columns, func(column coordinate) {
			if column == (coordinate{offset: gap}) {
				return
			}
			for i, store := range stores {
				pending = append(pending, store.prepare(outputs[i].formatElement(row, column), column.offset, getOperands(row, column)))
			}
			if !isBuffered {
				g.emit(pending...)
				pending = nil
			}
		})
		order(pending)
		g.emit(pending...)
	})
}

func keepOrder([]string) {}

func (g *imageGenerator) shuffleStatements(statements []string) {
	g.Shuffle(len(statements), func(i, j int) { statements[i], statements[j] = statements[j], statements[i] })
}

// writeReduction reduces the block, or each row, and returns, stores or broadcasts the results.
func (g *blockGenerator) writeReduction() {
	getOperands, output := g.chooseOperands(), g.choosePlane(30)
	g.declareCoefficients()
	reductions := []accumulator{g.chooseReduction(true), g.chooseReduction(true)}[:g.choose(1, 1, 2)]
	isPerRow, use, shift := g.chance(25), g.choose("return", "return", "store", "broadcast"), newConstant(g.choose[int64](0, 0, 2, 4, 6))
	reduceRows := func(forEachRow func(write func(coordinate)), resultRow coordinate) {
		for i := range reductions {
			reductions[i] = g.declareAccumulator(reductions[i])
		}
		forEachRow(func(row coordinate) {
			g.repeat("column", g.width, g.columns, func(column coordinate) {
				for _, a := range reductions {
					g.updateAccumulator(a, column.offset, getOperands(row, column))
				}
			})
		})
		for i, a := range reductions {
			result := a.getTerm().shiftRight(shift)
			switch {
			case use == "broadcast" && i == 0:
				forEachRow(func(row coordinate) {
					g.repeat("column", g.width, g.columns, func(column coordinate) { g.emitf("%s = %s;", output.formatElement(row, column), result) })
				})
			case use == "store" || isPerRow:
				g.emitf("%s = %s;", output.formatElement(coordinate{offset: i}, resultRow), result)
			default:
				g.emit(g.report(a.typ, a.name))
			}
		}
	}
	forEachRow := func(write func(coordinate)) { g.repeat("row", g.height, g.rows, write) }
	if !isPerRow {
		reduceRows(forEachRow, coordinate{})
		return
	}
	forEachRow(func(row coordinate) { reduceRows(func(write func(coordinate)) { write(row) }, row) })
}

// writeTranspose copies with rows and columns exchanged, or swaps the two in place.
func (g *blockGenerator) writeTranspose() {
	input, output, isSwap := g.choosePlane(30), g.choosePlane(20), g.chance(20)
	g.declareCoefficients()
	f := g.newFormula(g.choose(0, 0, 0, 1))
	g.forEachElement(func(row, column coordinate) {
		value := g.bind(g.evaluate(f, column.offset, func(index int) term { return input.load(row, column.add(index%2)) }))
		if isSwap {
			g.emitf("if (%s < %s) %s = %s;", row, column, input.formatElement(row, column), output.load(column, row))
		}
		g.emitf("%s = %s;", output.formatElement(column, row), value)
	})
}

// writePermutation gathers or scatters through a constant table, which may repeat an index.
func (g *blockGenerator) writePermutation() {
	input, output := g.choosePlane(30), g.choosePlane(15)
	g.declareCoefficients()
	indices, isScatter, f := g.Perm(g.width*g.height), g.chance(35), g.newFormula(g.choose(0, 0, 1))
	if g.chance(25) {
		indices[g.IntN(len(indices))] = indices[0]
	}
	table := g.declareTable(g.Uint32(), u8, len(indices), func(_ *rand.Rand, i int) int64 { return int64(indices[i]) })
	g.forEachElement(func(row, column coordinate) {
		index := fmt.Sprintf("%s[%s * %d + %s]", table, row, g.width, column)
		from := [2]coordinate{{variable: fmt.Sprintf("(%s / %d)", index, g.width)}, {variable: fmt.Sprintf("(%s %% %d)", index, g.width)}}
		to := [2]coordinate{row, column}
		if isScatter {
			from, to = to, from
		}
		value := g.bind(g.evaluate(f, column.offset, func(int) term { return input.load(from[0], from[1]) }))
		g.emitf("%s = %s;", output.formatElement(to[0], to[1]), value)
	})
}

// writeReload loads again what it has just stored, as bytes or as wider words that span several stores.
func (g *blockGenerator) writeReload() {
	getOperands, middle, output := g.chooseOperands(), g.choosePlane(10), g.choosePlane(10)
	g.declareCoefficients()
	store, isInterleaved := g.newLaneStore(middle.element), g.chance(50)
	loadType, storeType := g.choose(middle.element.String(), "u8", "i8", "any16", "any32", "any64"), g.choose("", "", "", "u8", "any16", "any32")
	middle.isTransposed = false
	reloaded, shift := middle.translate(g.choose(0, 0, 0, -1), g.choose(0, 0, -1, -2, 1)), g.choose(0, 0, 4, 7)
	reload := func(row, column coordinate) {
		g.emitf("%s = *(%s *)&%s >> %d;", output.formatElement(row, column), loadType, reloaded.formatElement(row, column), shift)
	}
	g.repeat("row", g.height, g.rows, func(row coordinate) {
		g.repeat("column", g.width, g.columns, func(column coordinate) {
			element := middle.formatElement(row, column)
			if storeType != "" {
				element = fmt.Sprintf("*(%s *)&%s", storeType, element)
			}
			g.emit(store.prepare(element, column.offset, getOperands(row, column)))
			if isInterleaved {
				reload(row, column)
			}
		})
		if !isInterleaved {
			g.repeat("column", g.width, g.columns, func(column coordinate) { reload(row, column) })
		}
	})
}
