// Package loopgen writes random loops in C, for the fuzzer.
//
// A loop is a skeleton (skeleton.go), which says how it counts, around one to four parts (parts.go),
// each a kind of work such as a store, a sum or an exit. Parts are made of expressions (expr.go)
// over arrays (array.go). The same seed gives the same loop.
//
// Image programs (image.go) are row loops over pixels (pixel.go) and 2-D blocks (block.go). Their
// integer arithmetic (idiom.go) tracks value ranges (term.go), and is defined on every input.
//
// Any other loop has undefined behaviour on few inputs, such as a signed sum that overflows. Those are
// never compared: c/harness.c first runs a build that traps on them.
package loopgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Loop is one generated function.
type Loop struct {
	Name     string
	skeleton skeleton
	arrays   []*array
	parts    []part
	mark     string // what allows floats to be reassociated; "" if nothing does
	loose    bool   // reassociation changes the rounding
	// caller is the body of a function that the loops are inlined into, with %s for the call; "" if there is none.
	caller string
	image  geometry // zero unless this is an image program

	mayApproximate bool // math functions
}

// A part is one piece of work: C statements before the loop, in it, and after it.
type part struct {
	kind                string
	before, body, after []string
	loopIndex           int // which of the function's loops it belongs to
}

// generator holds the state of the loop being written.
type generator struct {
	*rand.Rand
	*Loop
	part      *part
	usual     scalar  // the type that most values have
	visible   []value // variables that later expressions may use
	names     int
	results   map[string]int // how many slots of each array of struct results are taken
	loopIndex int
	plain     bool // keep to unit strides and short expressions, as most real loops do
}

const (
	annotation = `__attribute__((annotate("vectorization")))`
	pragma     = `#pragma clang fp reassociate(on)`
)

// A programRow is a kind of program that is not made of the parts of partRows.
type programRow struct {
	kind     string
	percent  int // of the default mix
	generate func(seed uint64, kind string) *Loop
}

var programRows = []programRow{
	{kindPixel, 11, newImageProgram},
	{kindWords, 2, newImageProgram},
	{kindBlock, 12, newImageProgram},
	{kindHadamard, 1, newImageProgram},
	{kindMaskedBlock, 1, newImageProgram},
	{kindNest, 4, newNestProgram},
	{kindColumnFilter, 1, newNestProgram},
}

// New returns the program with a seed. If kinds are given, it has a part of one of them.
func New(seed uint64, kinds ...string) *Loop {
	// A separate stream, so that a seed gives the same program whether its kind is requested or drawn.
	random := rand.New(rand.NewPCG(seed, 2))
	draw, kind := random.IntN(100), ""
	if len(kinds) > 0 {
		kind = kinds[random.IntN(len(kinds))]
	}
	for _, row := range programRows {
		if draw -= row.percent; row.kind == kind || kind == "" && draw < 0 {
			return row.generate(seed, row.kind)
		}
	}
	return NewFromParts(seed, kinds...)
}

func newGenerator(seed uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 0)), Loop: &Loop{Name: fmt.Sprint("loop", seed)}, results: map[string]int{}}
}

// NewFromParts is New without the kinds of programRows. If kinds are given, one of them must be a kind of part.
func NewFromParts(seed uint64, kinds ...string) *Loop {
	g := newGenerator(seed)
	g.usual, g.plain = pick(g, usualTypes...), g.chance(55)
	if g.usual.float && g.chance(40) {
		g.mark = pick(g, annotation, annotation, annotation, pragma)
	}
	g.chooseSkeleton()
	count := pick(g, 1, 1, 1, 1, 2, 2, 2, 3, 4)
	expected := g.IntN(count)
	// Loops that share a trip count and arrays are what LLVM merges the checks of.
	hasSeveralLoops := g.chance(25) && !g.skeleton.walks
	for i := range count {
		if hasSeveralLoops && i > 0 && g.chance(70) {
			g.loopIndex, g.visible = g.loopIndex+1, nil
		}
		row := g.choosePart()
		for i == expected && len(kinds) > 0 && !slices.Contains(kinds, row.kind) {
			row = g.choosePart()
		}
		g.add(row)
	}
	// An exit or a `continue` alone would leave nothing to compare.
	if g.chance(30) || g.parts[0].kind == kindExit || g.parts[0].kind == kindSkip {
		g.add(partRow{kind: "position", write: (*generator).writePosition})
	}
	if g.chance(15) {
		g.caller = pick(g, "%s", "k = 3; %s", "%s %[1]s", "if (n < 8) { x = 1; %s } else { %[1]s }", "if (n > m) n = m; %s")
	}
	return g.Loop
}

func (g *generator) add(row partRow) {
	g.part = &part{kind: row.kind, loopIndex: g.loopIndex}
	row.write(g)
	g.parts = append(g.parts, *g.part)
}

// Simpler returns the loops that lack one of this loop's parts. Some of them do not compile.
func (l *Loop) Simpler() []*Loop {
	var simpler []*Loop
	for i := range l.parts {
		if fewer := *l; len(l.parts) > 1 {
			fewer.parts = slices.Delete(slices.Clone(l.parts), i, i+1)
			simpler = append(simpler, &fewer)
		}
	}
	return simpler
}

// Kinds returns the kinds of the loop's parts.
func (l *Loop) Kinds() []string {
	var kinds []string
	for _, p := range l.parts {
		kinds = append(kinds, p.kind)
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds)))
}

// String returns the function's source. Its parameters are those of loop_code in c/harness.h.
func (l *Loop) String() string {
	var params []string
	for i := range maxArrays {
		if i < len(l.arrays) {
			params = append(params, l.arrays[i].formatParameter())
		} else {
			params = append(params, "void *"+getArrayName(i))
		}
	}
	signature := fmt.Sprintf("(%s,\n        %s n, %[2]s m, %[2]s k, i64 x, f32 s, f64 t, struct results *restrict r%s) {\n",
		strings.Join(params, ", "), l.skeleton.bound, l.image.formatParameters())
	head, body := "void "+l.Name+signature, strings.Join(indent(l.getStatements()), "\n")+"\n}\n"
	switch l.mark {
	case annotation:
		head = annotation + "\n" + head
	case pragma:
		body = pragma + "\n" + body
	}
	if l.mayApproximate {
		head = approximationAnnotation + "\n" + head
	}
	if l.caller == "" {
		return head + body
	}
	callee := "inlined_" + l.Name
	return "static inline __attribute__((always_inline)) void " + callee + signature + body +
		head + "    " + fmt.Sprintf(l.caller, callee+"(a, b, c, d, e, n, m, k, x, s, t, r);") + "\n}\n"
}

// getStatements returns the function's loops, one after another.
func (l *Loop) getStatements() (statements []string) {
	for rest := l.parts; len(rest) > 0; {
		var before, body, after []string
		for index := rest[0].loopIndex; len(rest) > 0 && rest[0].loopIndex == index; rest = rest[1:] {
			before, body, after = append(before, rest[0].before...), append(body, rest[0].body...), append(after, rest[0].after...)
		}
		loop := slices.Concat(before, l.skeleton.wrap(l.arrays, body), after)
		if len(statements)+len(rest) > 0 {
			loop = formatBlock("", loop...)
		}
		statements = append(statements, loop...)
	}
	return statements
}

func indent(lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = "    " + line
	}
	return indented
}

// formatBlock returns `head { body }`.
func formatBlock(head string, body ...string) []string {
	return slices.Concat([]string{head + " {"}, indent(body), []string{"}"})
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// weighted picks a row with a distribution in proportion to its weight.
func weighted[T any](g *generator, rows []T, weight func(T) int) T {
	total := 0
	for _, row := range rows {
		total += weight(row)
	}
	at := g.IntN(total)
	return rows[slices.IndexFunc(rows, func(row T) bool {
		at -= weight(row)
		return at < 0
	})]
}

// needsExactFloats reports whether float arithmetic has to give the same bits in any order.
func (g *generator) needsExactFloats() bool { return g.mark != "" }

func (g *generator) newName(role string) string {
	g.names++
	return fmt.Sprint(role, g.names)
}

func (g *generator) emit(lines ...string) { g.part.body = append(g.part.body, lines...) }

// declareCarried declares a variable before the loop.
func (g *generator) declareCarried(role string, t scalar, initial string) string {
	name := g.newName(role)
	g.part.before = append(g.part.before, fmt.Sprintf("%s %s = %s;", t, name, initial))
	return name
}

// declareLocal declares a variable in the body.
func (g *generator) declareLocal(t scalar, initial string) string {
	name := g.newName("v")
	g.emit(fmt.Sprintf("%s %s = %s;", t, name, initial))
	return name
}

// report returns the statement that hands a value to the harness.
func (g *generator) report(t scalar, text string) string {
	const slots = 12 // RESULTS in c/harness.h
	field := "ints"
	if t.float {
		field = "reals"
	}
	g.results[field]++
	return fmt.Sprintf("r->%s[%d] = %s;", field, (g.results[field]-1)%slots, text)
}

// addLiveOut uses a value after the loop.
func (g *generator) addLiveOut(t scalar, text string) {
	g.part.after = append(g.part.after, g.report(t, text))
}
