// Package pass defines what a pass is, and runs a list of them over a module.
//
// A pass works on one function at a time. Each function goes through all the passes on one goroutine,
// and is then printed and freed, so memory holds only as many bodies as there are cores. Results are
// gathered in input order, which makes the output the same on any number of cores.
package pass

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/target"
)

// A FunctionPass transforms one function at a time, concurrently with other functions.
type FunctionPass interface {
	// IsCandidate says from the function's text whether the pass might change or report anything.
	// A function that is no pass's candidate is never parsed.
	IsCandidate(f *llfile.Func) bool
	// NewVisitor returns the visitor that finds and does the work. It calls f.MarkChanged if it changes f.
	NewVisitor(f *Func) Visitor
}

// A ModulePass adds or removes globals. Module passes run in order, after every function has been printed.
type ModulePass interface {
	RunOnModule(m *llfile.Module)
}

// A Pass is a FunctionPass, a ModulePass, or both.
type Pass any

// Func is a function as a pass sees it.
type Func struct {
	*llfile.Func
	IR     *ir.Func
	CFG    *cfg.Graph
	Target *target.Target

	// FixesFloatOrder asks for float arithmetic that is reassociated in the same way on every target.
	FixesFloatOrder bool
	// ReassociatedLoops names the loops that must be, whatever that costs, since another version's are.
	ReassociatedLoops []string
	// Outcomes is what the vectorizer has made of the function.
	Outcomes []Outcome

	job        *job
	pass       string
	remarks    []remark.Remark
	pipeline   *Pipeline
	dump       []byte
	sourceName string // cached: demangling is slow
}

// An Outcome rates one loop or block for the function's target.
type Outcome struct {
	// Name is the same in every copy of the function.
	Name string
	// Speedup is the estimate against scalar code, whether llopt or LLVM vectorizes it.
	Speedup          float64
	InstructionCount int
	// FloatOrder describes how float arithmetic is reassociated; "" if it is not.
	FloatOrder string
	// NeedsMasks says that masked accesses would help.
	NeedsMasks bool
	// UsesCarrylessMultiply says that carry-less multiplication, or a wider form of it, would help.
	UsesCarrylessMultiply bool
}

// CollectsRemarks reports whether anyone will read remarks other than warnings and advice.
func (f *Func) CollectsRemarks() bool { return f.pipeline.Remarks }

// VerifiesEachPass reports whether a pass should check its own data structures too.
func (f *Func) VerifiesEachPass() bool { return f.pipeline.VerifyEach }

// Dump adds text about the function to Result.Dump.
func (f *Func) Dump(title, text string) {
	f.dump = fmt.Appendf(f.dump, "; *** %s on %q ***\n%s\n", title, f.Name, text)
}

// Remark records r, with the pass, the function, the block and the location filled in. at may be nil.
func (f *Func) Remark(r remark.Remark, at *ir.Block, where llfile.Location) {
	if !f.CollectsRemarks() && r.Kind != remark.Warning && r.Kind != remark.Advice {
		return
	}
	if f.sourceName == "" {
		f.sourceName = f.SourceName()
	}
	r.Pass, r.Function, r.Symbol = cmp.Or(r.Pass, f.pass), f.sourceName, f.Name
	r.File, r.Line, r.Column = where.File, where.Line, where.Column
	if at != nil {
		r.Block = at.Name()
	}
	if f.CollectsRemarks() && r.HasLocation() && r.Kind != remark.Warning {
		r.Region, r.Origin = f.findRegion(r.Loop, at, where)
	}
	f.remarks = append(f.remarks, r)
}

// RetractLoopRemarks removes the remarks so far on the loop at header, since a later decision has replaced them.
func (f *Func) RetractLoopRemarks(header *ir.Block) {
	f.remarks = slices.DeleteFunc(f.remarks, func(r remark.Remark) bool { return r.Loop && r.Pass == f.pass && r.Block == header.Name() })
}
