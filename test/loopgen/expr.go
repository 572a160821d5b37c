package loopgen

import (
	"fmt"
	"strings"
)

// A value is a C expression that needs no parentheses around it, with its type.
type value struct {
	text string
	typ  scalar
}

// convert changes a value's type. A float becomes an integer only where it is in range.
func (g *generator) convert(v value, to scalar) string {
	switch {
	case v.typ == to:
		return v.text
	case v.typ.float && !to.float:
		return fmt.Sprintf("(%s)(%s > -30000 && %[2]s < 30000 ? (i32)%[2]s : 7)", to, v.text)
	case !v.typ.float && to.float && g.needsExactFloats():
		return to.cast(v.text + " & 3")
	}
	return fmt.Sprintf("(%s)%s", to, v.text)
}

func (g *generator) drawConstant(t scalar) string {
	switch {
	case t.float && g.needsExactFloats():
		return t.formatLiteral(pick(g, "0.0", "-0.0", "1.0", "2.0", "-3.0"))
	case t.float:
		return t.formatLiteral(pick(g, "0.0", "-0.0", "1.0", "0.5", "-0.75", "0.1", "3.0", "1.5e10"))
	case g.chance(15):
		return pick(g, t.lowest(), t.highest(), t.cast("-1"))
	case t.signed && g.chance(20):
		return pick(g, "-1", "-7", "-100")
	}
	return pick(g, "0", "0", "1", "2", "3", "7", "15", "32", "97", "127")
}

// drawInvariant returns a value that does not change in the loop.
func (g *generator) drawInvariant(t scalar) string {
	if g.chance(55) {
		return g.drawConstant(t)
	}
	switch t {
	case f32:
		return "s"
	case f64:
		return "t"
	}
	return g.convert(value{"x", i64}, t)
}

// drawLeaf returns a value that changes in the loop, and has no arithmetic.
func (g *generator) drawLeaf(t scalar) string {
	switch {
	case len(g.visible) > 0 && g.chance(35):
		return g.convert(pick(g, g.visible...), t)
	case g.chance(6):
		return g.convert(value{"i", g.skeleton.index}, t)
	case g.chance(g.scalePercent(20)):
		from := pick(g, g.usual, pick(g, usualTypes...))
		return g.convert(value{g.load(from), from}, t)
	}
	return g.load(t)
}

// scalePercent scales a distribution down for a plain loop.
func (g *generator) scalePercent(percent int) int {
	if g.plain {
		return percent / 4
	}
	return percent
}

// drawExpression returns a varying expression of type t.
func (g *generator) drawExpression(t scalar) string {
	if g.plain {
		return g.drawNested(t, pick(g, 0, 0, 1, 1))
	}
	return g.drawNested(t, pick(g, 0, 1, 1, 2))
}

func (g *generator) drawNested(t scalar, depth int) string {
	if depth == 0 {
		return g.drawLeaf(t)
	}
	forms := intForms
	switch {
	case t.float && g.needsExactFloats():
		forms, depth = exactForms, 1
	case t.float:
		forms = floatForms
	case g.chance(8):
		return g.lookup(t)
	case t.bits < 32 && g.chance(30):
		forms = narrowForms
	}
	return g.expand(pick(g, forms...), t, depth-1)
}

// In a form, $a varies, $b may be invariant, $c is invariant, and $p is a condition. $U is the
// unsigned type that wraps, $W the width in bits, $S a shift count, and $D a divisor above 1.
// $sqrt and the like are the type's own functions.
var (
	intForms = []string{
		"($U)$a + $b", "($U)$a + $b", "($U)$a - $b", "($U)$a * $b", "($U)$a * $c + $b", "$a + $b", "$a - $b",
		"$a & $b", "$a | $b", "$a ^ $b", "~$a", "-($U)$a", "$a >> $S", "($U)$a << $S", "$a >> ($b & ($W - 1))",
		"($U)$a << ($b & ($W - 1))", "($U)$a << 5 | ($U)$a >> ($W - 5)",
		"$a < $b ? $a : $b", "$a > $b ? $a : $b", "$a > $b ? ($U)$a - $b : ($U)$b - $a", "$a < 0 ? -($U)$a : $a",
		"$p ? $a : $b", "$p ? $a : $b", "$p", "$a / $D", "$a % $D", "$b > 0 ? $a / $b : $c", "$b != 0 ? $a % $b : $c",
		"$a > $b ? $a - $b : 0", "$T($a + ($U)$b) < $a ? $T(-1) : $T($a + ($U)$b)",
		"__builtin_popcountl($a)", "$a ? __builtin_clzl($a) : 64", "__builtin_bswap32($a)",
	}
	// These rely on the promotion to int, as pixel and audio code does.
	narrowForms = []string{
		"($a + $b + 1) >> 1", "($a * 77 + $b * 179) >> 8", "(i32)$a * (i16)$b >> 7", "$a * 3 / 5", "__builtin_abs($a - $b)",
		"$a + $b > $H ? $H : $a + $b < $L ? $L : $a + $b", "$a - $b < 0 ? 0 : $a - $b", "($a - $b) >> 1",
	}
	exactForms = []string{"$a + $b", "$a - $b", "$a * $b", "$a * $b", "$a * $b + $c", "$fabs($a)", "$p ? $a : $b"}
	floatForms = append([]string{
		"$a / $b", "-$a", "$sqrt($fabs($a))", "$sqrt($a)", "$floor($a)", "$a * $a + $b * $b", "$a < $b ? $a : $b", "$a >= $b ? $a : $b",
		// Adding zero hides which of two zeros these functions return, which C leaves open.
		"$fmin($a, $b) + 0", "$fmax($a, $b) + 0",
	}, exactForms...)
)

// expand fills a form in. It draws only the operands that the form has.
func (g *generator) expand(form string, t scalar, depth int) string {
	operands := []struct {
		hole string
		draw func() string
	}{
		{"$a", func() string { return g.drawNested(t, depth) }},
		{"$b", func() string { return g.drawOperand(t) }},
		{"$c", func() string { return "(" + g.drawInvariant(t) + ")" }},
		{"$p", func() string { return "(" + g.drawComparison() + ")" }},
		{"$S", func() string { return fmt.Sprint(1 + g.IntN(t.bits-1)) }},
		{"$D", func() string { return pick(g, "2", "3", "7", "10", "16", "100") }},
	}
	pairs := []string{"$U", t.wrapping().String(), "$T", "(" + t.String() + ")", "$W", fmt.Sprint(t.bits), "$H", t.highest(), "$L", t.lowest()}
	for _, name := range []string{"sqrt", "fabs", "floor", "fmin", "fmax"} {
		pairs = append(pairs, "$"+name, strings.TrimSuffix(t.formatBuiltin(name, ""), "()"))
	}
	for _, operand := range operands {
		if strings.Contains(form, operand.hole) {
			pairs = append(pairs, operand.hole, operand.draw())
		}
	}
	return t.cast(strings.NewReplacer(pairs...).Replace(form))
}

// drawOperand returns a second operand, which is as often invariant as not.
func (g *generator) drawOperand(t scalar) string {
	if g.chance(50) {
		return "(" + g.drawInvariant(t) + ")"
	}
	return g.drawLeaf(t)
}

// lookup reads a small table, which is a constant or a parameter.
func (g *generator) lookup(t scalar) string {
	size, index := pick(g, 4, 8, 16, 16, 16, 32, 64, 256), g.drawLeaf(pick(g, u8, u8, g.chooseIntType()))
	index = pick(g, fmt.Sprintf("%s & %d", index, size-1), fmt.Sprintf("(u8)%s / %d", index, 256/size))
	if g.chance(35) {
		table := g.newUnstridedArray(t, 1)
		return g.convert(value{table.sub(index), table.element}, t)
	}
	entries := make([]string, size)
	for i := range entries {
		entries[i] = fmt.Sprint(g.IntN(256) - 64)
	}
	name := g.newName("table")
	g.part.before = append(g.part.before, fmt.Sprintf("static const %s %s[%d] = {%s};", t, name, size, strings.Join(entries, ", ")))
	return name + "[" + index + "]"
}

// drawComparison returns one test, mostly of data.
func (g *generator) drawComparison() string {
	if g.chance(15) {
		return pick(g, "i < m", "i < m", "i >= m", "2 * i + 1 < n", "i + k < m", "i & 1", "i % 3 == 0", "i != m", "k > 3")
	}
	t := g.chooseType()
	left := g.drawLeaf(t)
	switch {
	case !t.float && g.chance(10):
		return fmt.Sprintf("%s & %d", left, pick(g, 1, 4, 0x80, 0x41))
	case t.float && g.chance(10):
		return fmt.Sprintf("!(%s %s %s)", left, pick(g, "<", ">="), g.drawOperand(t))
	}
	return fmt.Sprintf("%s %s %s", left, pick(g, "<", "<=", ">", ">=", "==", "!="), g.drawOperand(t))
}

// drawCondition returns one test, or several joined.
func (g *generator) drawCondition() string {
	text := g.drawComparison()
	for g.chance(15) {
		text = fmt.Sprintf("(%s) %s (%s)", text, pick(g, "&&", "||"), g.drawComparison())
	}
	return text
}
