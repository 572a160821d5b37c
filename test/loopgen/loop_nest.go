package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// kindNest is a program of loop nests over matrices, with random depths, bounds, subscripts and row lengths.
	kindNest = "nest"
	// kindColumnFilter has only nests whose row subscripts are not affine.
	kindColumnFilter = "column-filter"
)

// maxNestSize is the greatest n. A matrix has fewer than matrixReach * n elements, plus the harness's margin.
const (
	maxNestSize = 30
	matrixReach = 64
)

// A matrix is an array with two subscripts, each from 0 to n + 4.
type matrix struct {
	*array
	rowLength string
	hasTable  bool // it is accessed through row pointers
}

type nestGenerator struct {
	*imageGenerator
	matrices []matrix
	counters []string // of the open loops
	// isChecked says that each access to a matrix follows a bounds check.
	isChecked bool
}

func newNestProgram(seed uint64, kind string) *Loop {
	g := &nestGenerator{imageGenerator: &imageGenerator{generator: newGenerator(seed)}}
	g.usual, g.isChecked = g.choose(f32, f64, f64, f64, u32, u32, u64, u16), g.chance(12)
	g.skeleton = skeleton{form: straight, bound: g.choose(i32, i32, i64, u64, u32), least: 2, most: maxNestSize}
	usesTables := g.chance(12)
	for range 3 {
		a := g.allocateArray(g.usual)
		a.reach = matrixReach
		// The shorter rows overlap, which the run-time checks must notice.
		g.matrices = append(g.matrices, matrix{a, g.choose("(n + 4)", "(n + 4)", "(n + 2)", "(n + k)", "n", "(n + 4 - k / 4 * 5)", "40", "20"), usesTables && g.chance(70)})
	}
	writers := []func(){g.writeProduct, g.writeProduct, g.writeProduct, g.writeStencil, g.writeRandomNest, g.writeRandomNest, g.writeTotal, g.writeSingleLoop, g.writeColumnFilter}
	if kind == kindColumnFilter {
		writers = []func(){g.writeColumnFilter}
	}
	for range g.choose(1, 1, 1, 2) {
		g.addPart(kind, func() {
			g.declareTables()
			g.choose(writers...)()
		})
		g.loopIndex++
	}
	return g.Loop
}

func (g *nestGenerator) declareTables() {
	for _, m := range g.matrices {
		if m.hasTable {
			g.emitf("%s *%s_rows[%d];", g.usual, m.name, maxNestSize+5)
			g.emitf("for (int row = 0; row < %d; row++) %s_rows[row] = %[2]s + row * %s;", maxNestSize+5, m.name, m.rowLength)
			g.emitf(`__asm__ volatile("" : : "r"(%s_rows) : "memory");`, m.name)
		}
	}
}

// writeLoops writes a loop for each of counters, around the statements that write emits. A counter stays within 0 and n + 2.
func (g *nestGenerator) writeLoops(counters []string, write func()) {
	if len(counters) == 0 {
		write()
		return
	}
	counter, first, end := counters[0], g.choose("0", "0", "0", "1"), g.choose("n", "n", "n", "n", "n", "m", "n - 1", "9")
	if len(g.counters) > 0 && g.chance(25) {
		if outer := g.choose(g.counters...) + g.choose("", " + 1"); g.chance(50) {
			first = outer
		} else {
			end = outer
		}
	}
	head := fmt.Sprintf("for (%s %s = %s; %[2]s < %[4]s; %[2]s++)", g.skeleton.bound, counter, first, end)
	if g.skeleton.bound.signed && g.chance(10) {
		head = fmt.Sprintf("for (%s %s = %s - 1; %[2]s >= %[4]s; %[2]s--)", g.skeleton.bound, counter, end, first)
	}
	g.nest(head, func() {
		g.counters = append(g.counters, counter)
		g.writeLoops(counters[1:], write)
		g.counters = g.counters[:len(g.counters)-1]
	})
}

func (g *nestGenerator) permute(counters ...string) []string {
	g.Shuffle(len(counters), func(i, k int) { counters[i], counters[k] = counters[k], counters[i] })
	return counters
}

// formatElement returns an element of m, and emits its bounds check.
func (g *nestGenerator) formatElement(m matrix, row, column string) string {
	if m.hasTable {
		return fmt.Sprintf("%s_rows[%s][%s]", m.name, row, column)
	}
	index := fmt.Sprintf("(%s) * %s + %s", row, m.rowLength, column)
	if g.isChecked {
		g.emitf("if ((u64)(%s) >= (u64)(n + k) * %s) panic(%[1]s);", index, m.rowLength)
	}
	return m.sub(index)
}

// formatNear returns an element of m at or near row and column, or at their mirror image.
func (g *nestGenerator) formatNear(m matrix, row, column string, offsetPercent, mirrorPercent int) string {
	shift := func(subscript string) string {
		if g.chance(offsetPercent) {
			return subscript + g.choose("", " + 2")
		}
		return subscript + " + 1"
	}
	if g.chance(mirrorPercent) {
		row, column = column, row
	}
	return g.formatElement(m, shift(row), shift(column))
}

// formatOperand is a matrix other than the output in most programs.
func (g *nestGenerator) formatOperand(row, column string) string {
	m := g.choose(g.matrices[1:]...)
	if g.chance(12) {
		m = g.matrices[0]
	}
	return g.formatNear(m, row, column, 10, 30)
}

// formatProduct avoids the signed overflow of promoted integers.
func (g *nestGenerator) formatProduct(x, y string) string {
	if g.usual.float {
		return x + " * " + y
	}
	return fmt.Sprintf("(%s)%s * %s", g.usual.wrapping(), x, y)
}

// writeProduct writes a relative of the matrix product, in any order of its loops or with a scalar for the sum.
func (g *nestGenerator) writeProduct() {
	output := g.matrices[0]
	formatTerm := func() string {
		return g.formatProduct(g.formatOperand("i", "l"), g.formatOperand("l", "j")) + g.choose("", "", "", "", " + (j + l)", " + i")
	}
	update := func() { g.emitf("%s += %s;", g.formatNear(output, "i", "j", 0, 0), formatTerm()) }
	switch g.IntN(5) {
	case 0, 1:
		g.writeLoops(g.permute("i", "j", "l"), update)
	case 2:
		g.writeLoops([]string{"i"}, func() {
			g.writeLoops([]string{"j"}, func() { g.emitf("%s %s;", g.formatNear(output, "i", "j", 15, 5), g.choose("= 0", "*= 3")) })
			g.writeLoops(g.permute("j", "l"), update)
		})
	default:
		g.writeLoops(g.permute("i", "j"), func() {
			sum := g.declareLocal(g.usual, g.choose("0", "0", g.formatNear(output, "i", "j", 10, 5)))
			g.writeLoops([]string{"l"}, func() { g.emitf("%s += %s;", sum, formatTerm()) })
			if g.emitf("%s %s %s;", g.formatNear(output, "i", "j", 0, 0), g.choose("=", "=", "+="), sum); g.chance(25) {
				g.emitf("%s = %s;", g.formatNear(g.choose(output, output, g.matrices[2]), "j", "i", 10, 0), sum)
			}
		})
	}
}

// writeStencil updates a matrix in place, with a long chain from each element to the next.
func (g *nestGenerator) writeStencil() {
	g.writeLoops([]string{"i", "j"}, func() {
		grid := g.matrices[0]
		terms := []string{g.formatElement(grid, "i + 1", "j")}
		for range 1 + g.IntN(3) {
			terms = append(terms, g.formatElement(grid, "i"+g.choose("", "", " + 1", " + 2"), "j"+g.choose("", " + 1", " + 2", " + 2", " + 3")))
		}
		divisor := "5"
		if !g.usual.float {
			divisor = "(u32)(k + 2)"
		}
		g.emitf("%s = (%s) / %s;", g.formatElement(grid, "i + 1", "j + 1"), strings.Join(terms, " + "), divisor)
	})
}

// writeStatement assigns to one matrix from any, mostly with the subscripts row and column.
func (g *nestGenerator) writeStatement(row, column string) {
	formatAny := func(m matrix) string {
		if g.chance(12) {
			return g.formatNear(m, g.choose(g.counters...), g.choose("0", "n - 1 - (i64)"+column+" % n", g.choose(g.counters...)), 30, 50)
		}
		return g.formatNear(m, row, column, 30, 8)
	}
	write := func() {
		g.emitf("%s %s %s + %s;", formatAny(g.choose(g.matrices...)), g.choose("=", "=", "+="),
			g.formatProduct(formatAny(g.choose(g.matrices...)), "3"), formatAny(g.choose(g.matrices...)))
	}
	if g.chance(8) {
		g.nest(fmt.Sprintf("if (%s %s %s)", row, g.choose("<", ">", ">=", "!="), g.choose(column, "3", "k")), write)
	} else {
		write()
	}
}

// writeRandomNest writes an imperfect nest that mostly walks down the columns.
func (g *nestGenerator) writeRandomNest() {
	g.writeLoops(g.choose([]string{"j"}, []string{"j"}, []string{"j"}, []string{"l", "j"}, []string{"j", "l"}), func() {
		for range g.choose(1, 1, 2) {
			if g.chance(25) {
				g.writeStatement("0", "j")
			}
			g.writeLoops([]string{"i"}, func() {
				for range g.choose(1, 1, 2, 3) {
					g.writeStatement("i", "j")
				}
			})
		}
	})
}

// writeColumnFilter goes down the columns, and reads rows that are not affine in the counter. Each is from 0 to n + 3.
func (g *nestGenerator) writeColumnFilter() {
	formatRow := func() string {
		return g.choose("i > 0 ? i - 1 : 0", "i + 1 < n ? i + 1 : n - 1", "i < 2 ? 0 : i - 2 > n - 2 ? n - 2 : i - 2", "i / 2", "i / 3 + 1",
			"(i * (k & 7) + 3) >> 3", "(n + 2 - i) >> 1", "(i + k) & 3", "i % 5", "(i + j) >> 1", "(i ^ 1) & 3")
	}
	g.writeLoops([]string{"j", "i"}, func() {
		var terms []string
		for range 2 + g.IntN(3) {
			m := g.choose(g.matrices[1:]...)
			if g.chance(12) {
				m = g.matrices[0]
			}
			terms = append(terms, g.formatProduct(g.formatElement(m, formatRow(), "j"+g.choose("", "", " + 1")), g.choose("3", g.formatElement(g.matrices[2], "0", "(i * 3 & 3)"))))
		}
		g.emitf("%s = %s;", g.formatElement(g.matrices[0], "i", "j"), strings.Join(terms, " + "))
	})
}

// writeTotal reduces a matrix down its columns, in some programs with an operation whose order matters.
func (g *nestGenerator) writeTotal() {
	total := g.declareCarried("total", g.usual, "1")
	g.writeLoops([]string{"j", "i"}, func() {
		forms := []string{"%s += %s;", "%s += %s;", "%s = %[1]s > %[2]s ? %[1]s : %[2]s;", "%s = %[1]s * 3u + %[2]s;", "%s = %s - %[1]s;"}
		if g.emitf(g.choose(forms...), total, g.formatOperand("i", "j")); g.chance(25) {
			g.emitf("%s = %s;", g.formatNear(g.matrices[0], "i", "j", 0, 0), g.choose(total, "i"))
		}
	})
	g.addLiveOut(g.usual, total)
}

// writeSingleLoop writes statements of which some are serial, with dependences between them in either direction.
func (g *nestGenerator) writeSingleLoop() {
	formatAny := func(m matrix) string { return m.sub("i" + g.choose("", " + 1", " + 1", " + 2")) }
	g.nest(fmt.Sprintf("for (%s i = 0; i < 4 * n; i++)", g.skeleton.bound), func() {
		for _, m := range slices.Concat(g.matrices[:2], g.matrices[:g.IntN(2)]) {
			g.emitf("%s = %s + %s;", formatAny(m), g.formatProduct(formatAny(g.choose(g.matrices...)), formatAny(g.matrices[2])), formatAny(g.choose(g.matrices...)))
		}
	})
}
