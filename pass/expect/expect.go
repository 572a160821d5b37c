// Package expect turns hints about likely values into branch weights.
//
//	%h = call i32 @__builtin_expect_(i32 %x, i32 0)        %same = icmp eq i32 %x, 0
//	%c = icmp ne i32 %h, 0                            =>   ...
//	br i1 %c, label %a, label %b                           br i1 %c, ..., !prof !{2000, 1}
//
// A hint is a call to llvm.expect, to a function whose name contains
// __builtin_expect_, or to a small function that returns a hint's result.
// Each value gets a [distribution], which flows to the branches, switches and
// selects that test it. Weights never change a result, so this flow may guess.
// Only the removal of calls, in lower.go, has to be exact.
package expect

import (
	"sync"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/pass"
)

// The weights that LLVM gives to llvm.expect.
const (
	DefaultLikelyWeight   = 2000
	DefaultUnlikelyWeight = 1
)

// Pass is the expect pass, for one module.
type Pass struct {
	likely, unlikely uint32

	findUsersOnce sync.Once
	users         map[*llfile.Func]bool // functions that name a hint or a wrapper
	wrappers      map[*llfile.Func]bool // functions that may return a hint's result
	summaries     sync.Map              // from summaryKey to *distribution
}

// New returns the pass, which gives a hinted branch these weights. likely must be the greater.
func New(likely, unlikely uint32) *Pass { return &Pass{likely: likely, unlikely: unlikely} }

// IsCandidate reports whether f may call a hint.
func (p *Pass) IsCandidate(f *llfile.Func) bool {
	p.findUsersOnce.Do(func() { p.findUsers(f.Module) })
	return p.users[f.GetSource()]
}

// A visitor weights the branches of a function, and then removes the calls that it can.
type visitor struct {
	pass.BaseVisitor
	*Pass
	f     *pass.Func
	flow  *flow
	hints []*hint
}

// NewVisitor returns the visitor for f.
func (p *Pass) NewVisitor(f *pass.Func) pass.Visitor { return &visitor{Pass: p, f: f} }

func (v *visitor) VisitFunc() bool {
	v.flow = v.analyze(v.f.Func, v.f.CFG, nil, 0)
	return len(v.flow.calls) > 0 && v.f.ShouldTransform("function", v.f.DefinitionLocation())
}

func (v *visitor) VisitBlock(b *ir.Block) bool { return v.f.CFG.Reachable(b) }

func (v *visitor) VisitInst(_ *ir.Block, inst ir.Instruction) { v.visitUser(inst) }

func (v *visitor) VisitTerm(_ *ir.Block, term ir.Terminator) { v.visitUser(term) }

func (v *visitor) visitUser(user value.User) {
	if h := v.flow.calls[user]; h != nil {
		v.hints = append(v.hints, h)
	}
	v.flow.applyWeights(user)
}

func (v *visitor) LeaveFunc() {
	for _, h := range v.hints {
		v.flow.applyArgumentWeights(h)
	}
	if v.lower(v.f, v.hints); !v.f.CollectsRemarks() {
		return
	}
	for _, h := range v.hints {
		// Any small function with a hint inside counts as a wrapper, and its callers never asked for one.
		if !v.wrappers[h.callee] || h.effect != lost || h.keptBecause == "" {
			v.f.Remark(h.newRemark(), h.block, v.f.Location(h.site))
		}
	}
}

// applyWeights puts weights on user, if it chooses by a hinted value.
func (fl *flow) applyWeights(user value.User) {
	var condition value.Value
	t, _ := user.(ir.Terminator)
	switch user := user.(type) {
	case *ir.InstSelect:
		condition = user.Cond
	case *ir.TermRet:
		if fl.wrappers[fl.f.GetSource()] {
			fl.likely[user.X].recordEffect(returned)
		}
	case ir.Terminator:
		condition = cfg.GetBranchCondition(user)
	}
	l := fl.likely[condition]
	if probabilities := l.getBranchProbabilities(t); probabilities != nil {
		l.recordEffect(fl.setWeights(user, probabilities))
	}
}

// setWeights gives user's choices these probabilities, unless a profile has measured them.
func (fl *flow) setWeights(user value.User, probabilities []float64) effect {
	if fl.hasProfile(user) {
		return overruled
	}
	fl.f.SetWeights(user, fl.convertToWeights(probabilities))
	fl.f.MarkChanged()
	return weighted
}

func (fl *flow) hasProfile(user value.User) bool {
	weights, fromHint := fl.f.Weights(user)
	return weights != nil && !fromHint
}

// effect is the most that a hint has achieved.
type effect int

const (
	lost effect = iota
	returned
	overruled
	weighted
)

var effectRemarks = [...]remark.Remark{
	lost:      {Kind: remark.Missed, Name: "NoBranch", Message: "hint reaches no branch"},
	returned:  {Kind: remark.Analysis, Name: "HintReturned", Message: "hint is returned to the callers"},
	overruled: {Kind: remark.Missed, Name: "HasProfile", Message: "hint not applied: the branch has weights from a profile"},
	weighted:  {Kind: remark.Passed, Name: "Weighted", Message: "hint became branch weights"},
}

func (h *hint) newRemark() remark.Remark {
	r := effectRemarks[h.effect]
	if h.result == nil {
		r = remark.Remark{Kind: remark.Missed, Name: "NoExpectedValue", Message: "hint not applied: its expected value is no known constant"}
	}
	if h.keptBecause != "" {
		r.Message += "; the call stays, because " + h.keptBecause
	}
	return r
}
