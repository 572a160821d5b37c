package loopgen

import "fmt"

// writeInlinableCall passes values and the address of an element to functions of harness.h. They remain calls if LLVM's inliner is off.
func (g *generator) writeInlinableCall() {
	a := g.chooseDestination(g.chooseIntType())
	t := a.element
	if t.float {
		g.emit(g.formatStore(t, g.drawExpression(t)))
		return
	}
	operand := g.declareLocal(t, fmt.Sprintf("clamp_%s(%s, %s, %s)", t, g.drawExpression(t), g.drawInvariant(t), g.load(t)))
	if g.chance(15) {
		operand = g.declareLocal(t, t.cast("overridden("+operand+")"))
	}
	switch element := a.at(0); g.IntN(3) {
	case 0:
		g.emitMaybeGuarded(g.assign(a, element, t, operand))
	case 1:
		g.emitMaybeGuarded(fmt.Sprintf("raise_%s(&%s, %s);", t, element, operand))
	default:
		g.emit(g.formatStore(t, g.declareLocal(t, fmt.Sprintf("exchange_%s(&%s, %s)", t, element, operand))))
	}
}
