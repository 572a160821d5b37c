package loopgen

import "fmt"

const keepScalar = `_Pragma("clang loop vectorize(disable) unroll(disable)")`

// writeComputedTable adds entries of tables that the function fills with lines, and often clamps the sum through another table.
func (g *generator) writeComputedTable() {
	var sum string
	switch g.IntN(4) {
	case 0:
		sum = fmt.Sprintf("%s - 2 * %s", g.load(u8), g.load(u8))
	case 1:
		entryType := pick(g, i32, i64)
		sum = fmt.Sprintf("(i32)((%s + %s) >> 16)", g.readLineTable(entryType, 0), g.readLineTable(entryType, 0))
	default:
		sum = fmt.Sprintf("%s %s (i32)%s", g.load(u8), pick(g, "+", "-"), g.readLineTable(pick(g, i16, i32, i32, i64, u8), 16))
	}
	if g.chance(25) {
		g.emit(g.formatStore(i32, "("+sum+")"))
		return
	}
	const reach = 1024 // more than the magnitude of any sum
	t, low, high := pick(g, u8, u8, i8, i16), pick(g, 0, 0, 16, -100), pick(g, 255, 255, 127, 235)
	shifted := fmt.Sprintf("(j - %d)", reach+pick(g, 0, 0, 128))
	table := g.fillTable(t, 2*reach, fmt.Sprintf("%[1]s < %[2]d ? %[2]d : %[1]s > %[3]d ? %[3]d : %[1]s", shifted, low, high), fmt.Sprintf("%d + (u8)x", reach))
	entry := fmt.Sprintf("%s[%d + %s]", table, reach, sum)
	if g.chance(75) {
		g.emitMaybeGuarded(g.formatStore(t, entry))
		return
	}
	// On some inputs the loop writes to its own table.
	output, hash := g.newName("output"), g.declareCarried("hash", u64, "0")
	g.part.before = append(g.part.before, fmt.Sprintf("%s *%s = k < 3 && n < 200 && m < 200 ? %s + %d : (%[1]s *)&%[5]s;", t, output, table, reach, g.newUnstridedArray(t, 8).sub("0")))
	g.emit(fmt.Sprintf("%s[i] = %s;", output, entry))
	g.part.after = append(g.part.after, keepScalar, fmt.Sprintf("for (int j = 0; j < 200; j++) %s = %[1]s * 3 + %s[%d + j];", hash, table, reach))
	g.addLiveOut(u64, hash)
}

// readLineTable returns a load from a new table, which holds a line with 16 fraction bits, shifted right by shift.
func (g *generator) readLineTable(t scalar, shift int) string {
	entry := fmt.Sprintf("(%d * (j - 128) + %d) >> %d", g.IntN(1<<18)-1<<17, g.IntN(1<<16), shift)
	return fmt.Sprintf("%s[%s]", g.fillTable(t, 256, entry, "(u8)x"), g.load(u8))
}

// fillTable returns a table with the entry that an expression gives for each index j. On some inputs the entry at outlierIndex differs.
func (g *generator) fillTable(t scalar, size int, entry, outlierIndex string) string {
	name := g.newName("table")
	g.part.before = append(g.part.before,
		fmt.Sprintf("static %s %s[%d];", t, name, size),
		keepScalar,
		fmt.Sprintf("for (int j = 0; j < %d; j++) %s[j] = (%s)(%s);", size, name, t, entry),
		fmt.Sprintf("if (k %% 4 == %d) %s[%s] ^= 1;", g.IntN(8), name, outlierIndex))
	return name
}
