package vplan

import (
	"fmt"
	"slices"
	"strings"

	"llopt/internal/vectorizer/expr"
)

// ListFeatures names what the plan does, in a fixed order.
func (p *Plan) ListFeatures() []string {
	var names []string
	add := func(name string, applies bool) {
		if applies && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	add("epilogue", p.IsEpilogue)
	add("outer loop", p.Legality.HasInnerLoop())
	for _, r := range p.Recurrences {
		add(r.Name(), true)
	}
	add("computed tables", len(p.TableChecks) > 0)
	add("reloaded elements", p.Peeled != nil)
	add("early exit", len(p.ExitTests) > 0)
	add("histogram", len(p.Legality.Histograms) > 0)
	for _, a := range p.ListAccesses() {
		hasWindow := !a.IsStore() && p.Windows[a.Loads[0]] != nil && len(p.Loops) > 0 && p.UsesWindows(p.Loops[0])
		add("bit fields", hasWindow)
		add(a.Pattern.String(), a.Pattern != Uniform && a.Pattern != Consecutive && !hasWindow)
	}
	add("predicated access", p.IsPredicated())
	if add("carried channels", p.IsSerial()); p.Packing != nil {
		add("packed "+p.Packing.Strategy.String()+" lanes", true)
	}
	add("element-wise", len(names) == 0)
	return names
}

func (l Loop) String() string {
	text := l.Kind.String()
	if l.IsVector() {
		text += fmt.Sprintf(", VF %s, UF %d", l.VF, l.UF)
	}
	if l.Unroll > 1 {
		text += fmt.Sprintf(", unrolled %d times", l.Unroll)
	}
	if !l.Repeats {
		text += ", at most once"
	}
	return text
}

// String returns the text of -print-vplan: the canonical scalar loop, and then its vector form.
func (p *Plan) String() string {
	out := &expr.Printer{}
	p.Scalar.Print(out)
	out.Printf("vplan:")
	for _, check := range p.Legality.OverlapChecks {
		out.Printf("  overlap check %s", check.GetCondition(p.GetWidestLoop().MaxVFxUF(), false))
	}
	for _, n := range p.ExitTests {
		out.Printf("  exit if %s", n)
	}
	for _, n := range p.FallbackTests {
		out.Printf("  fall back if %s", n)
	}
	for _, guard := range p.listGuards() {
		cond := out.Define(guard.Cond)
		out.Printf("  compute %s only if some lane has %s", strings.Join(expr.MapAll(guard.Outputs, out.Define), ", "), cond)
	}
	for _, a := range p.ListAccesses() {
		verb, nodes := "load", a.Loads
		if a.IsStore() {
			verb, nodes = "store", a.Values
		}
		out.Printf("  %s %s at %s if %s: %s", verb, strings.Join(expr.MapAll(nodes, out.Define), ", "), a.Address, a.Predicate, a.Pattern)
	}
	if p.Packing != nil {
		program, _ := p.Packing.GetProgram(p.Loops[0].VF.Min)
		program.Print(out)
	}
	for _, r := range p.Recurrences {
		out.Printf("  %s: %s of %s", r.Carried()[0].Phi, r.Name(), strings.Join(expr.MapAll(r.Operands(), out.Define), ", "))
	}
	out.Printf("  from %d iterations:", p.MinTripCount)
	if p.ScalarPrologue > 0 {
		out.Printf("    prologue of %d iterations, %d at a time", p.ScalarPrologue, max(p.PrologueUnroll, 1))
	}
	for _, l := range p.Loops {
		out.Printf("    %s", l)
	}
	return out.String()
}
