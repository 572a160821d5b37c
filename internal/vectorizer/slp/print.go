package slp

import (
	"cmp"
	"fmt"
	"strings"

	"llopt/internal/vectorizer/expr"
)

// Print lists the registers that the stores and the reductions need, each after its operands.
func (p *Program) Print(out *expr.Printer) {
	names := map[*register]string{nil: "any"}
	var define func(r *register) string
	defineAll := func(registers []*register) string {
		var list []string
		for _, r := range registers {
			list = append(list, define(r))
		}
		return strings.Join(list, ", ")
	}
	describe := func(windows []window) string {
		var list []string
		for _, w := range windows {
			list = append(list, fmt.Sprintf("%d bytes at %s%+d", w.size, out.Define(w.row), w.column))
		}
		return strings.Join(list, ", ")
	}
	define = func(r *register) string {
		if name, ok := names[r]; ok {
			return name
		}
		var text string
		switch r.kind {
		case operationRegister:
			n := dropHoles(r.lanes)[0]
			text = fmt.Sprintf("%s %s %s", cmp.Or(n.Name, n.Op.String()), n.Type, defineAll(r.operands))
		case builtRegister:
			text = fmt.Sprintf("build %s", r.laneType)
		case negatedRegister:
			text = "negate " + defineAll(r.operands)
		case inductionRegister:
			text = "induction " + defineAll(r.operands)
		case shuffledRegister:
			text = "shuffle " + defineAll(r.listSourceRegisters())
		case carriedRegister:
			text = "phi"
		case maskedRegister:
			text = fmt.Sprintf("load %s if %s", describe(r.windows), defineAll(r.operands))
		case loadedRegister:
			text = "load " + describe(r.windows)
		}
		names[r] = fmt.Sprint("r", len(names))
		out.Printf("  %s = %s", names[r], text)
		return names[r]
	}
	for _, s := range p.packedStores {
		out.Printf("  store %s to %s", define(s.value), describe(s.windows))
	}
	for _, group := range p.carried {
		out.Printf("  next %s = %s", define(group.phis), define(group.next))
	}
	for _, n := range p.listReductions() {
		out.Printf("  reduce %s %s %s", expr.Op(n.Aux).String(), n.Type.String(), defineAll(p.reductions[n]))
	}
}
