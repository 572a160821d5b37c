package loopgen

import (
	"fmt"
	"strings"
)

// writeByteClass counts, stores or exits on a condition of one byte.
func (g *generator) writeByteClass() {
	t := pick(g, u8, u8, i8)
	c := g.declareLocal(t, g.load(t))
	test := pick(g, g.testByTable, g.testByTable, g.testByComparisons, g.testByMask)(c)
	if g.chance(15) { // a near miss, which depends on a second value
		test = fmt.Sprintf("(%s) != (%s)", test, g.drawComparison())
	}
	switch g.IntN(3) {
	case 0:
		g.emit(fmt.Sprintf("if (%s) %s++;", test, g.declareCarried("count", u32, "0")))
	case 1:
		g.emit(fmt.Sprintf("if (%s) %s = %s;", test, g.chooseElement(g.chooseDestination(t)), c))
	default:
		g.emit("if (" + test + ") break;")
	}
}

func (g *generator) testByTable(c string) string {
	name, percent, entries := g.newName("classes"), pick(g, 1, 3, 10, 50, 98), make([]string, pick(g, 128, 256, 256))
	for i := range entries {
		if entries[i] = "0"; g.chance(percent) {
			entries[i] = fmt.Sprint(g.IntN(127) + 1)
		}
	}
	g.part.before = append(g.part.before, fmt.Sprintf("static const %s %s[] = {%s};", pick(g, u8, u8, u16, u32), name, strings.Join(entries, ",")))
	return fmt.Sprintf("(u8)%s < %d && %s[(u8)%[1]s]%[4]s", c, len(entries), name, pick(g, "", " & 6", " > 60"))
}

func (g *generator) testByComparisons(c string) string {
	tests := make([]string, 3+g.IntN(6))
	for i := range tests {
		value := g.IntN(300) - 100
		tests[i] = pick(g, fmt.Sprintf("(%s == %d)", c, value), fmt.Sprintf("(%s >= %d && %[1]s < %[3]d)", c, value, value+g.IntN(20)))
	}
	return strings.Join(tests, pick(g, " | ", " || "))
}

func (g *generator) testByMask(c string) string {
	return fmt.Sprintf("(u8)(%s - %d) < 64 && %#xull >> (u8)(%[1]s - %[2]d) & 1", c, pick(g, 0, 32, 200), g.Uint64()&g.Uint64()&g.Uint64())
}
