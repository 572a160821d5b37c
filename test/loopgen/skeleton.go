package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

// A skeleton says how a loop counts. Whatever ends it, a variable i runs from first by step.
type skeleton struct {
	index, bound scalar // the types of i, and of n, m and k
	first, test  string
	step         int
	least, most  int    // the range of n
	form         form   // the statement that is written
	setup        string // a declaration that the test needs
	sentinel     bool   // the test looks for a zero in the first array
	walks        bool   // arrays are walked with pointers where they can be
}

type form int

const (
	forLoop  form = iota
	repeated      // a for loop, inside one that runs it k times
	padded        // a for loop that goes on past n, around `if (i < n)`
	doWhile
	grid     // four by four, with i computed from the two counters
	straight // no loop: the parts write their own
)

const longest = 70001 // LONG_TRIAL in c/harness.c

type skeletonRow struct {
	weight int
	choose func(g *generator, f *skeleton)
}

// Each row changes `for (i = 0; i < n; i += 1)`.
var frameRows = []skeletonRow{
	{36, func(_ *generator, f *skeleton) {
		if f.bound.signed {
			f.least = -1
		}
	}},
	{4, func(_ *generator, f *skeleton) { f.test = "i != n" }},
	{3, func(_ *generator, f *skeleton) { f.test = "i <= n" }},
	{6, func(g *generator, f *skeleton) { f.first = pick(g, "1", "3", "k", "m") }},
	{5, func(g *generator, f *skeleton) { f.step, f.test = pick(g, 2, 2, 3, 4), pick(g, "i < n", "i + 1 < n") }},
	{3, func(g *generator, f *skeleton) {
		f.test = pick(g, "i < n && i < m", "i < n && i < m + k", "k && i < n / k")
	}},
	{3, func(g *generator, f *skeleton) { // an index narrower than its bound
		f.index = pick(g, u8, i16, u16, u32, i32)
		f.most = min(f.most, 1<<(f.index.bits-1)-1)
	}},
	{2, func(g *generator, f *skeleton) { // an index that wraps around
		f.index, f.first, f.test, f.step = u8, "m", "i != (u8)(x | 1)", pick(g, 1, 1, -1, 3)
		f.least, f.most = 256, 300
	}},
	{10, func(g *generator, f *skeleton) { // down
		f.first, f.test, f.step = "n", "i > 0", -1
		if f.index.signed && g.chance(70) {
			f.first, f.test, f.step = "n - 1", "i >= 0", pick(g, -1, -1, -1, -2)
		}
	}},
	{4, func(_ *generator, f *skeleton) {
		f.setup, f.test, f.walks = f.bound.String()+" left = n;", "left--", true
	}},
	{10, func(g *generator, f *skeleton) { // to an end pointer
		a := g.newArray(g.usual, pick(g, 1, 1, 1, 1, 2, 3))
		a.walked, f.walks = true, true
		f.setup = fmt.Sprintf("%s *end = a + %d * n;", a.element, a.stride)
		f.test = pick(g, "a != end", "a < end")
	}},
	{2, func(g *generator, f *skeleton) { // down to a start pointer
		a := g.newArray(g.usual, 1)
		a.walked, f.walks = true, true
		f.setup, f.first, f.step, f.test = a.element.String()+" *start = a;", "n", -1, pick(g, "a != start", "a > start")
	}},
	{5, func(g *generator, f *skeleton) { // to a sentinel, with no length
		a := g.newArray(g.chooseIntType(), 1)
		f.sentinel, f.test = true, a.at(0)+pick(g, "", "", " > 0", " && i < m")
	}},
	{4, func(g *generator, f *skeleton) { // a constant count
		f.least = pick(g, 3, 4, 7, 8, 14, 16, 31, 32, 64, 100, 256, 1000)
		f.most, f.test = f.least, fmt.Sprint("i < ", f.least)
	}},
	{2, func(_ *generator, f *skeleton) { f.form = doWhile }},
	{2, func(_ *generator, f *skeleton) { f.form, f.walks, f.most = repeated, false, 200 }},
	{2, func(g *generator, f *skeleton) {
		f.form, f.walks, f.most, f.test = grid, false, 18, pick(g, "i < 14", "i < n")
	}},
	{4, func(g *generator, f *skeleton) { // padded: only a guard keeps it within n
		f.form, f.walks, f.test = padded, false, fmt.Sprintf("i < (n + %d) / %[1]d * %[1]d", pick(g, 4, 16, 32))
	}},
}

func (g *generator) chooseSkeleton() {
	t := pick(g, u64, u64, u64, i32, i32, i32, u32, i64)
	g.skeleton = skeleton{index: t, bound: t, first: "0", test: "i < n", step: 1, most: longest, walks: g.chance(15)}
	weighted(g, frameRows, func(row skeletonRow) int { return row.weight }).choose(g, &g.skeleton)
}

// wrap returns the loop with a body.
func (f skeleton) wrap(arrays []*array, body []string) []string {
	if f.form == straight {
		return body
	}
	lines := []string{fmt.Sprintf("%s i = %s;", f.index, f.first)}
	if f.setup != "" {
		lines = append(lines, f.setup)
	}
	steps := []string{fmt.Sprint("i += ", f.step)}
	for _, a := range arrays {
		if a.walked {
			lines = append(lines, fmt.Sprintf("%s += %s;", a.name, a.index(0)))
			steps = append(steps, fmt.Sprintf("%s += %d", a.name, a.stride*f.step))
		}
	}
	step := strings.Join(steps, ", ")
	var loop []string
	switch f.form {
	case forLoop:
		loop = formatBlock(fmt.Sprintf("for (; %s; %s)", f.test, step), body...)
	case padded:
		loop = formatBlock(fmt.Sprintf("for (; %s; %s)", f.test, step), formatBlock("if (i < n)", body...)...)
	case repeated:
		loop = formatBlock("for (int again = 0; again < k; again++)", formatBlock(fmt.Sprintf("for (i = 0; %s; %s)", f.test, step), body...)...)
	case doWhile:
		loop = append(formatBlock("do", body...), fmt.Sprintf("while (%s, %s);", step, f.test))
	case grid:
		inner := formatBlock("for (int column = 0; column < 4; column++)", append([]string{"i = row * 4 + column;"}, formatBlock("if ("+f.test+")", body...)...)...)
		loop = formatBlock("for (int row = 0; row < 4; row++)", inner...)
	}
	return slices.Concat(lines, loop)
}
