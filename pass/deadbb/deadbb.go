// Package deadbb removes the code behind conditions that are known, before a
// compiler spends time inlining into it.
//
//	%size = call i64 @size_of_float()           ; returns 4
//	%is4 = icmp eq i64 %size, 4
//	br i1 %is4, label %narrow, label %wide      =>   the code of %narrow
//
// Conditions are found by sparse conditional constant propagation, which sees
// through allocas that do not escape, constant globals, and calls that can be
// run at compile time. A function with no known condition and no unreachable
// block stays exactly as it is, and allocas are never promoted: this pass
// removes dead code, and leaves optimizing the rest to LLVM.
package deadbb

import (
	"fmt"
	"slices"
	"sync"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/transform"
	"llopt/pass"
)

// maxRounds bounds the repeats. One is needed when an address escaped only in dead code.
const maxRounds = 4

// maxInlineDepth bounds the chains of always-inline calls that are followed.
const maxInlineDepth = 4

// Pass is the deadbb pass, for one module.
type Pass struct {
	scan    llfile.DeadCodeScan
	results sync.Map // from callKey to value.Value
	// onlyCostly limits the pass to dead code that calls one of costlyCallees.
	onlyCostly    bool
	costlyCallees func(*llfile.Module) map[string]bool
}

// New returns the pass, for one module. With onlyCostly, it changes a function only if that
// spares LLVM the inlining of a large always-inline callee: LLVM removes other dead code as cheaply.
func New(onlyCostly bool) *Pass {
	var once sync.Once
	var callees map[string]bool
	return &Pass{onlyCostly: onlyCostly, costlyCallees: func(m *llfile.Module) map[string]bool {
		once.Do(func() { callees = findCostlyCallees(m) })
		return callees
	}}
}

// findCostlyCallees returns the always-inline functions that are large or have a loop, and
// the always-inline functions that call those.
func findCostlyCallees(m *llfile.Module) map[string]bool {
	costly := map[string]bool{}
	rest := slices.DeleteFunc(slices.Clone(m.Funcs()), func(f *llfile.Func) bool { return !f.HasAttr("alwaysinline") })
	for range maxInlineDepth {
		rest = slices.DeleteFunc(rest, func(f *llfile.Func) bool {
			if !f.IsSmall() || f.HasLoop() || f.ReferencesAny(costly) {
				costly[f.Name] = true
			}
			return costly[f.Name]
		})
	}
	return costly
}

// IsCandidate reports whether f may hold dead code.
func (p *Pass) IsCandidate(f *llfile.Func) bool {
	return (!p.onlyCostly || f.ReferencesAny(p.costlyCallees(f.Module))) && p.scan.MayHaveDeadCode(f)
}

// hasCostlyDeadCall reports whether a dead block calls one of costlyCallees.
func (p *Pass) hasCostlyDeadCall(f *pass.Func, constants *transform.Constants) bool {
	for b, call := range f.Each[value.User]() {
		if callee := f.Callee(call); callee != nil && !constants.IsLive(b) && p.costlyCallees(f.Module)[callee.Name] {
			return true
		}
	}
	return false
}

// A visitor finds the dead code of a function, and then removes it.
type visitor struct {
	pass.BaseVisitor
	*Pass
	f         *pass.Func
	round     int
	memory    *transform.Memory
	constants *transform.Constants

	deadBlocks []*ir.Block
	findings   []finding
}

type finding struct {
	name, message string
	block         *ir.Block
	at            value.User
}

// NewVisitor returns the visitor for f.
func (p *Pass) NewVisitor(f *pass.Func) pass.Visitor { return &visitor{Pass: p, f: f, round: 1} }

func (v *visitor) VisitFunc() bool {
	f := v.f
	v.memory = transform.NewMemory(f.Func, f.CFG)
	v.constants = transform.Propagate(f.Func, f.CFG, v.memory, func(site value.User, lookup fold.Lookup) value.Value { return v.foldCall(f.Func, site, lookup) })
	return !v.onlyCostly || v.hasCostlyDeadCall(f, v.constants)
}

func (v *visitor) VisitBlock(b *ir.Block) bool {
	isLive := v.constants.IsLive(b)
	if !isLive && !v.f.CFG.IsLabelOnly(b) {
		v.deadBlocks = append(v.deadBlocks, b)
	}
	return isLive
}

func (v *visitor) VisitInst(b *ir.Block, inst ir.Instruction) {
	if v.constants.GetKnownOperand(inst) != nil {
		v.findings = append(v.findings, finding{"SelectFolded", "removed a select: its condition is constant", b, inst})
	}
}

func (v *visitor) VisitTerm(b *ir.Block, term ir.Terminator) {
	if v.constants.GetKnownSuccessor(b) != nil {
		v.findings = append(v.findings, finding{"BranchFolded", "removed a branch: its condition is constant", b, term})
	}
}

func (v *visitor) LeaveFunc() {
	f := v.f
	if dead := v.deadBlocks; len(dead) > 0 {
		v.findings = append(v.findings, finding{"BlocksRemoved", fmt.Sprintf("removed %d of %d blocks as unreachable", len(dead), len(f.IR.Blocks)), dead[0], dead[0].Term})
	}
	if len(v.findings) == 0 || v.round == 1 && !f.ShouldTransform("function", f.DefinitionLocation()) {
		return
	}
	for _, found := range v.findings {
		if f.CollectsRemarks() {
			f.Remark(remark.Remark{Kind: remark.Passed, Name: found.name, Message: found.message}, found.block, f.Location(found.at))
		}
	}
	f.MarkChanged()
	v.constants.Apply()
	locals := removeDeadValues(f)
	if deleteDeadLoops(f, locals) {
		locals = removeDeadValues(f)
	}
	transform.MergeBlocks(f.Func, f.CFG)
	if v.round < maxRounds && locals.HasLoadUnknownTo(v.memory) {
		f.Walk(&visitor{Pass: v.Pass, f: f, round: v.round + 1})
	}
}

// RunOnModule removes the functions that only dead code used.
func (*Pass) RunOnModule(m *llfile.Module) { m.RemoveOrphans() }

// removeDeadValues removes what the loss of edges has left over, and returns the allocas that do not escape now.
func removeDeadValues(f *pass.Func) *transform.Locals {
	transform.RemoveTrivialPhis(f.CFG)
	f.CFG.RemoveDeadInsts()
	locals := transform.FindLocals(f.Func, f.CFG)
	// A debugger reads the variables that the program does not.
	if !f.ContainsText("!dbg") && locals.RemoveUnread() {
		f.CFG.RemoveDeadInsts()
	}
	return locals
}

// callKey is a callee with the arguments that are known.
type callKey struct {
	callee   *llfile.Func
	returns  types.Type
	literals string
}

// foldCall returns the literal that a call gives without any side effect, or nil.
func (p *Pass) foldCall(f *llfile.Func, site value.User, lookup fold.Lookup) value.Value {
	callee := f.Callee(site)
	if callee == nil || types.IsVoid(callee.ReturnType()) || !canEvaluate(callee) {
		return nil
	}
	args, _ := fold.Arguments(site)
	literals := fold.Literals(f.Module, args, lookup)
	key := callKey{callee: callee, returns: site.(value.Value).Type()}
	if slices.ContainsFunc(literals, fold.IsLiteral) {
		key.literals = fmt.Sprint(literals)
	}
	cached, ok := p.results.Load(key)
	if !ok {
		if p.mayFold(callee, literals) {
			if _, result := fold.Call(f, site, lookup, canEvaluate); fold.IsLiteral(result) {
				cached = result
			}
		}
		p.results.Store(key, cached)
	}
	result, _ := cached.(value.Value)
	return result
}

// mayFold spares most callees from being parsed.
func (p *Pass) mayFold(callee *llfile.Func, literals []value.Value) bool {
	known := make([]bool, len(literals))
	for i, literal := range literals {
		known[i] = literal != nil
	}
	return p.scan.MayReturnConstant(callee, known)
}

func canEvaluate(f *llfile.Func) bool { return !f.IsInterposable() && f.IsSmall() }
