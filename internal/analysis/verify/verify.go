// Package verify checks a function body. Its invariants:
//
//   - There is an entry block, and no edge leads to it.
//   - Each block and instruction appears once, and each block has a terminator.
//   - Every branch target is a block of the function.
//   - Phis come first in their block, and have one entry for each incoming
//     edge; entries for the same block agree.
//   - A landingpad follows the phis, and only the unwind edges of invokes lead to it.
//   - Every operand is a constant, or an argument or instruction of the function.
//   - In reachable code, a definition dominates its uses. A phi uses its entry
//     at the end of that predecessor, and an invoke defines on its normal edge.
//   - Operand and result types fit their instruction.
//   - Branch weights match the number of choices, and a switch has no case twice.
//
// Names need not be unique: the printer makes them so.
package verify

import (
	"errors"
	"fmt"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// maxFindings keeps one fault that touches every block from burying the reader.
const maxFindings = 20

// Error is one broken invariant.
type Error struct {
	Func  string
	Line  int        // in the input file
	Block *ir.Block  // may be nil
	Inst  value.User // may be nil
	Cause string
}

func (e *Error) Error() string {
	where := "in function @" + e.Func
	if e.Block != nil {
		where += ", block " + e.Block.Ident()
	}
	if e.Inst != nil {
		where += ", " + describe(e.Inst)
	}
	return e.Cause + " (" + where + ")"
}

// Func checks body, which belongs to f. It joins one [*Error] for each finding.
func Func(f *llfile.Func, body *ir.Func) error {
	size := 0
	for _, b := range body.Blocks {
		size += len(b.Insts) + 1
	}
	v := &verifier{f: f, body: body, g: cfg.New(f, body), positions: make(map[value.User]position, size)}
	// Each phase relies on the one before.
	for _, phase := range []func(){v.checkStructure, v.checkOperandsExist, v.checkBlocks} {
		if phase(); len(v.findings) > 0 {
			break
		}
	}
	return errors.Join(v.findings...)
}

type position struct {
	block    *ir.Block
	position int
}

type verifier struct {
	f         *llfile.Func
	body      *ir.Func
	g         *cfg.Graph
	positions map[value.User]position
	slots     []*value.Value // a buffer for operands
	findings  []error

	block *ir.Block // the position being checked
	inst  value.User
}

// require records a finding at the current position unless ok, and returns ok.
func (v *verifier) require(ok bool, cause string) bool {
	if !ok && len(v.findings) < maxFindings {
		v.findings = append(v.findings, &Error{Func: v.f.Name, Line: v.f.Line(v.inst), Block: v.block, Inst: v.inst, Cause: cause})
	}
	return ok
}

func (v *verifier) failf(format string, args ...any) { v.require(false, fmt.Sprintf(format, args...)) }

// checkOperands returns those of the current instruction, until the next call.
func (v *verifier) checkOperands() []*value.Value {
	v.slots = llfile.AppendOperands(v.slots[:0], v.inst)
	return v.slots
}

func (v *verifier) checkStructure() {
	v.require(len(v.body.Blocks) > 0, "the function has no entry block")
	blocks := make(map[*ir.Block]bool, len(v.body.Blocks))
	for _, v.block = range v.body.Blocks {
		v.require(!blocks[v.block], "the block appears twice")
		v.require(v.block.Term != nil, "the block has no terminator")
		blocks[v.block] = true
	}
	for _, v.block = range v.body.Blocks {
		i := 0
		for v.inst = range cfg.Instructions(v.block) {
			before := len(v.positions)
			v.positions[v.inst] = position{v.block, i}
			v.require(len(v.positions) > before, "the instruction appears twice")
			i++
		}
		for _, s := range cfg.Succs(v.block) {
			if !blocks[s] {
				v.failf("branch to undefined block %s", s.Ident())
			}
			v.require(s != v.body.Blocks[0], "branch to the entry block")
		}
	}
}

func (v *verifier) checkOperandsExist() {
	params := map[value.Value]bool{}
	for _, p := range v.body.Params {
		params[p] = true
	}
	for _, v.block = range v.body.Blocks {
		for v.inst = range cfg.Instructions(v.block) {
			for _, slot := range v.checkOperands() {
				switch x := (*slot).(type) {
				case nil:
					v.failf("an operand is missing")
				case constant.Constant:
				case *ir.Param, value.User:
					if def, _ := x.(value.User); v.positions[def].block == nil && !params[x] {
						v.failf("use of undefined value %s", x.Ident())
					}
				}
			}
		}
	}
}

func (v *verifier) checkBlocks() {
	for _, v.block = range v.body.Blocks {
		phis, position := len(cfg.Phis(v.block)), -1
		for v.inst = range cfg.Instructions(v.block) {
			position++
			switch inst := v.inst.(type) {
			case *ir.InstPhi:
				v.require(position < phis, "a phi follows another kind of instruction")
				v.checkPhi(inst)
			case *ir.InstLandingPad:
				v.require(position == phis, "a landingpad is not first in its block")
				v.checkLandingPad()
			default:
				for _, slot := range v.checkOperands() {
					v.checkDominance(*slot, v.block, position)
				}
			}
			v.checkTypes()
			v.checkBranchWeights()
		}
	}
}

func (v *verifier) checkPhi(phi *ir.InstPhi) {
	edges := map[value.Value]int{}
	for _, pred := range v.g.Preds(v.block) {
		edges[pred]++
	}
	values := map[value.Value]value.Value{}
	for _, inc := range phi.Incs {
		if edges[inc.Pred]--; edges[inc.Pred] < 0 {
			v.failf("the phi has an entry for %s without an edge", inc.Pred.Ident())
			continue
		}
		if x := values[inc.Pred]; x != nil && x != inc.X && x.Ident() != inc.X.Ident() {
			v.failf("the phi has two values for %s", inc.Pred.Ident())
		}
		values[inc.Pred] = inc.X
		pred := inc.Pred.(*ir.Block)
		if invoke, ok := inc.X.(*ir.TermInvoke); !ok || invoke != pred.Term || invoke.NormalRetTarget != value.Value(v.block) {
			v.checkDominance(inc.X, pred, len(pred.Insts)+1)
		}
	}
	for _, pred := range v.g.Preds(v.block) {
		if edges[pred] > 0 {
			v.failf("the phi has no entry for the edge from %s", pred.Ident())
		}
	}
}

func (v *verifier) checkLandingPad() {
	for _, pred := range v.g.Preds(v.block) {
		invoke, ok := pred.Term.(*ir.TermInvoke)
		v.require(ok && invoke.NormalRetTarget != value.Value(v.block), "a landingpad is reached without unwinding")
	}
}

// checkDominance requires x to be defined before the given position of b.
func (v *verifier) checkDominance(x value.Value, b *ir.Block, position int) {
	inst, _ := x.(value.User)
	def := v.positions[inst]
	ok := def.block == nil || def.block == b && def.position < position || def.block != b && v.g.Dominates(def.block, b)
	if invoke, isInvoke := x.(*ir.TermInvoke); isInvoke {
		ok = ok && def.block != b && v.g.Dominates(invoke.NormalRetTarget.(*ir.Block), b)
	}
	if !ok && v.g.Reachable(b) {
		v.failf("%s is used where its definition does not dominate", x.Ident())
	}
}

func (v *verifier) checkBranchWeights() {
	choices := 2
	switch inst := v.inst.(type) {
	case *ir.InstSelect, *ir.TermCondBr:
	case *ir.TermSwitch:
		choices = len(inst.Cases) + 1
		cases := make([]string, len(inst.Cases))
		for i, c := range inst.Cases {
			cases[i] = c.X.Ident()
		}
		slices.Sort(cases)
		v.require(len(slices.Compact(cases)) == len(inst.Cases), "the switch has a case twice")
	default:
		return
	}
	if weights, _ := v.f.Weights(v.inst); weights != nil && len(weights) != choices {
		v.failf("%d branch weights for %d choices", len(weights), choices)
	}
}
