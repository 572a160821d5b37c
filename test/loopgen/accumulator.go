package loopgen

import "fmt"

// An accumulator is the variable of a reduction in an image program.
type accumulator struct {
	name      string
	typ       scalar
	operation string
	formula   formula
}

// maxSignedTermBits keeps an int sum of up to 512 terms from overflowing.
const maxSignedTermBits = 21

// chooseReduction returns an accumulator that is not yet declared.
// An int sum is chosen only if the number of terms is at most 512.
func (g *imageGenerator) chooseReduction(isShort bool) accumulator {
	a := accumulator{
		typ:       g.choose(u32, u32, i32, i32, i32, u16, u8, i16, i64, u64),
		operation: g.choose("sum", "sum", "sad", "sad", "squares", "dot", "dot", "|", "^", "&", "<", ">"),
		formula:   g.newFormula(g.choose(0, 0, 0, 1)),
	}
	if a.typ == i32 && !isShort {
		a.typ = u32
	}
	return a
}

// declareAccumulator returns a with a new variable.
func (g *imageGenerator) declareAccumulator(a accumulator) accumulator {
	initial := g.choose("0", "0", "0", "8", "(u8)x")
	if a.operation == "<" || a.operation == "&" {
		initial = g.choose(a.typ.highest(), "32767")
	}
	a.name = g.declareLocal(a.typ, initial)
	return a
}

// updateAccumulator emits one lane's update.
func (g *imageGenerator) updateAccumulator(a accumulator, lane int, readOperand func(index int) term) {
	x := g.evaluate(a.formula, lane, readOperand)
	switch a.operation {
	case "<", ">":
		candidate := g.declareLocal(a.typ, x.text)
		g.emitf("if (%s %s %s) %[3]s = %[1]s;", candidate, a.operation, a.name)
		return
	case "|", "^", "&":
		g.emitf("%s %s= %s;", a.name, a.operation, x)
		return
	case "sad":
		g.replay(a.formula, lane, readOperand, func() { x = g.takeAbs(x.apply("-", readOperand(1))) })
	case "squares":
		x = g.bind(x.apply("-", readOperand(1)))
		x = x.apply("*", x)
	case "dot":
		x = x.apply("*", readOperand(1))
	}
	if a.typ.signed && a.typ != i64 || a.typ.bits < 32 { // the addition is in int
		x = x.scaleTo(maxSignedTermBits)
	}
	op := "+"
	if a.formula.getVariant(lane)%2 == 1 {
		op = "-"
	}
	g.emitf("%s %s= %s;", a.name, op, x)
}

func (a accumulator) getTerm() term { return newTerm(i32, fmt.Sprint("(i32)", a.name)) }
