package vectorizer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/planner"
	"llopt/internal/vectorizer/vplan"
)

const reassociationAdvice = "float arithmetic in this loop keeps its order, which is many times slower; " +
	"to allow reassociation, annotate the function with annotate(\"vectorization\") or use -reassociate"

func (v *visitor) getLocation(loop *cfg.Loop) llfile.Location {
	if location := v.f.LoopLocation(loop.Latches[0].Term); location.Line > 0 {
		return location
	}
	return v.findLocation(loop.Header.Insts)
}

// findLocation returns the first source position among instructions. LLVM drops that of an instruction which it moves or merges.
func (v *visitor) findLocation(instructions []ir.Instruction) (location llfile.Location) {
	for _, inst := range instructions {
		if location = v.f.Location(inst); location.Line > 0 {
			break
		}
	}
	return location
}

func (v *visitor) report(d *decision) {
	if v.Kinds == Epilogues && d.reason != nil {
		return // the vectorize pass has reported on the loop
	}
	if v.f.CollectsRemarks() {
		if remark.GetName(d.reason) == "MayOverlap" && !v.hasVectorizedInnerLoop(d.loop) {
			d.reason = v.addOverlapAdvice(d)
		}
		r := v.newRemark(d)
		r.Loop, r.Start = true, remark.Position(v.f.InnermostLoopLocation(d.loop.Latches[0].Term))
		v.f.Remark(r, d.loop.Header, v.getLocation(d.loop))
	}
	if v.Kinds != Epilogues && d.legal != nil && d.legal.OnlyLacksReassociation() {
		v.f.Remark(remark.Remark{Kind: remark.Advice, Name: "KeepsOrder", Message: reassociationAdvice}, d.loop.Header, v.getLocation(d.loop))
	}
}

func (v *visitor) newRemark(d *decision) remark.Remark {
	switch name := remark.GetName(d.reason); {
	case d.widthVersions != nil:
		return remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: describeWidthVersions(d.widthVersions), Width: d.widthVersions[0].Loops[0].VF.Min, Interleave: 1}
	case d.reason == nil && d.unrolled != nil:
		return remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: describeBlockPlan(d.unrolled), Width: d.unrolled.Scalar.TripCount, Interleave: 1}
	case d.reason == nil:
		main, message := d.best.Loops[0], describePlan(d.best.Plan)
		if d.unitStride != nil {
			message += "; with a version for a stride of 1"
		}
		if d.reloadVersion != nil {
			message += "; with a version for reloaded elements"
		}
		if d.tableVersion != nil {
			message += "; with a version for computed tables"
		}
		for _, version := range d.distanceVersions {
			message += fmt.Sprintf("; with a version for a distance of %d", version.Legality.MaxSafeVFxUF)
		}
		message += fmt.Sprintf("; estimated speedup %.1f", d.best.ScalarCycles/d.best.Cycles)
		return remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: message, Width: main.VF.Min, Interleave: main.UF, Scalable: main.VF.IsScalable}
	case name == alreadyVector && d.canonical == nil && v.hasReplacedInnerLoop(d.loop): // its vectors are llopt's own
		return remark.Remark{Kind: remark.Analysis, Name: "InnerLoop", Message: "loop left as it is: llopt has replaced its inner loop"}
	case name == alreadyVector || name == unpredicated || v.source.HasProperty(d.loop, "isvectorized"):
		return remark.Remark{Kind: remark.Analysis, Name: name, Message: "loop left as it is: " + d.reason.Error()}
	case v.hasVectorizedInnerLoop(d.loop):
		return remark.Remark{Kind: remark.Analysis, Name: "InnerLoop", Message: "loop left as it is: its inner loop is vectorized, and " + remark.CutRemedy(d.reason.Error())}
	default:
		return remark.Remark{Kind: remark.Missed, Name: name, Message: remark.ScalarLoopPrefix + d.reason.Error()}
	}
}

func (v *visitor) hasVectorizedInnerLoop(loop *cfg.Loop) bool {
	return slices.ContainsFunc(loop.Children, func(child *cfg.Loop) bool {
		d := v.decisions[child]
		return d != nil && d.isVectorized() || v.hasVectorizedInnerLoop(child)
	})
}

func (v *visitor) hasReplacedInnerLoop(loop *cfg.Loop) bool {
	return slices.ContainsFunc(loop.Children, func(child *cfg.Loop) bool {
		return v.source.HasProperty(child, codegen.Done) || v.source.HasProperty(child, codegen.Replaced) || v.hasReplacedInnerLoop(child)
	})
}

func describePlan(p *vplan.Plan) string {
	main := p.Loops[0]
	text := fmt.Sprintf("vectorized loop (%s): VF %s", strings.Join(p.ListFeatures(), ", "), main.VF)
	if main.UF > 1 {
		text += fmt.Sprintf(", interleave count %d", main.UF)
	}
	if len(p.Legality.SpeculativeLoads) > 0 && p.Boundary == legality.PageBoundary || p.ReadsPastTables() {
		text += ", page-bounded speculative loads"
	}
	if len(p.TableChecks) > 0 {
		text += fmt.Sprintf(", from %d iterations", p.MinTripCount)
	}
	if p.FoldsTail() {
		text += ", tail folding"
	}
	if text += describeChecks(len(p.Legality.OverlapChecks)); len(p.Scalar.VectorLoops) > 0 {
		text += "; it replaces LLVM's vector loop"
	}
	return text
}

func describeBlockPlan(c *planner.BlockCandidate) string {
	text := fmt.Sprintf("vectorized block (packed %s lanes): %d loads and stores", c.Program.Strategy, len(c.Scalar.Accesses))
	if c.Scalar.Loop != nil {
		text = fmt.Sprintf("vectorized loop (unrolled, packed %s lanes): VF %d", c.Program.Strategy, c.Scalar.TripCount)
	}
	if c.Program.AssumedBits != 0 {
		text += fmt.Sprintf(", for loads that fit %d bits", c.Program.AssumedBits)
	}
	return fmt.Sprintf("%s%s; estimated speedup %.1f", text, describeChecks(c.Legality.CheckCount), c.ScalarCycles/c.Cycles)
}

func describeWidthVersions(versions []widthVersion) string {
	var widths []string
	for _, version := range slices.SortedFunc(slices.Values(versions), func(a, b widthVersion) int { return cmp.Compare(a.width, b.width) }) {
		widths = append(widths, fmt.Sprint(version.width))
	}
	first := versions[0]
	return fmt.Sprintf("vectorized loop (packed rows): versions for a width of %s%s; estimated speedup %.1f",
		strings.Join(widths, " or "), describeChecks(len(first.Legality.OverlapChecks)), first.ScalarCycles/first.Cycles)
}

func describeChecks(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return ", 1 run-time check for overlap"
	}
	return fmt.Sprintf(", %d run-time checks for overlap", count)
}
