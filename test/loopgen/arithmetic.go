package loopgen

import (
	"fmt"
	"strings"
)

const approximationAnnotation = `__attribute__((annotate("approx_func")))`

// writeInvariantDivision divides by a value that is known only at run time, and may have any size.
func (g *generator) writeInvariantDivision() {
	t := pick(g, i32, u32, i64, u64, g.chooseIntType())
	divisor := g.declareCarried("divisor", t, t.cast(pick(g, "x", "k", "m + 1", "(u64)x * 0x9e3779b97f4a7c15u >> (m & 63)", "(u64)1 << (m & 63)", "-(u64)m")))
	quotient := fmt.Sprintf("%s %s %s", g.drawExpression(t), pick(g, "/", "%"), divisor)
	if g.chance(50) {
		g.part.before = append(g.part.before, fmt.Sprintf("if (!%s) %[1]s = 7;", divisor))
	} else {
		quotient = fmt.Sprintf("%s ? %s : 0", divisor, quotient)
	}
	g.emitMaybeGuarded(g.formatStore(t, t.cast(quotient)))
}

// writeRounding converts a float to the nearest integer. The conversion is often out of the range of 32 bits.
func (g *generator) writeRounding() {
	from, to := pick(g, f32, f64), pick(g, u8, i16, i32, i32, i64)
	operand := g.declareLocal(from, fmt.Sprintf("%s * %s", g.drawLeaf(from), from.formatLiteral(pick(g, "1.0", "0.5", "1000.5", "3.0e9"))))
	rounded := from.formatBuiltin(pick(g, "lrint", "llrint", "lround", "llround"), operand)
	g.emit(formatBlock(fmt.Sprintf("if (%s < 1e18f)", from.formatBuiltin("fabs", operand)), g.formatStore(to, to.cast(rounded)))...)
}

// writeHalfFloat computes with half-precision values, where the compiler has them.
func (g *generator) writeHalfFloat() {
	half := g.newName("half")
	g.part.before = append(g.part.before, "#ifdef __FLT16_MAX__", "typedef _Float16 "+half+";", "#else", "typedef float "+half+";", "#endif")
	form := pick(g, "(H)A", "(H)((H)A * (H)B)", "(H)((H)A + (H)B)", "(H)A < (H)B ? (H)A : (H)-(H)B")
	text := strings.NewReplacer("H", half, "A", g.drawLeaf(f32), "B", g.drawOperand(f32)).Replace(form)
	g.emitMaybeGuarded(g.formatStore(f32, f32.cast(text)))
}

// writeComplexProduct multiplies complex numbers, whose infinite parts need the run-time library.
func (g *generator) writeComplexProduct() {
	t, product := pick(g, f32, f32, f64), g.newName("product")
	newFactor := func(draw func(scalar) string) string {
		return fmt.Sprintf("__builtin_complex(%s, %s)", t.cast(draw(t)), t.cast(draw(t)))
	}
	g.emit(fmt.Sprintf("__auto_type %s = %s * %s;", product, newFactor(g.drawLeaf), newFactor(g.drawOperand)))
	g.emit(g.formatStore(t, "(__real__ "+product+")"), g.formatStore(t, "(__imag__ "+product+")"))
}

// writeMathFunction calls a function that may be approximated. Results must agree bit for bit, so a double is rounded to a
// float, which hides its last bits in all but one case in 2^27, and a function of floats gets operands with exact results.
func (g *generator) writeMathFunction() {
	g.mayApproximate = true
	text := f64.formatBuiltin(pick(g, "exp", "exp2", "log", "log2", "log10", "sin", "cos", "tanh", "erf"), g.drawLeaf(f64))
	switch g.IntN(5) {
	case 0:
		text = f32.formatBuiltin("exp2", fmt.Sprintf("(f32)(%s & 127) - 64", g.drawLeaf(i32)))
	case 1:
		text = f32.formatBuiltin("log2", fmt.Sprintf("(f32)(1 << (%s & 15))", g.drawLeaf(i32)))
	}
	g.emitMaybeGuarded(g.formatStore(f32, f32.cast(text)))
}
