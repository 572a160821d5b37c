package llfile

import (
	"slices"
	"strings"
	"sync"

	"github.com/llir/llvm/ir/types"
)

// DeadCodeScan tells from the text alone which functions are worth parsing in
// search of dead code. It follows each condition back towards constants, and
// computes nothing: a wrong yes costs a parse, and a wrong no costs only the
// optimization. The zero value is ready, and safe for concurrent use.
type DeadCodeScan struct {
	indices sync.Map // from *Func to *textIndex, for small callees
}

// Limits of one question. Past them the answer is yes.
const (
	maxScanDepth         = 500 // values within values
	maxScanCallDepth     = 16
	scanStepsPerKilobyte = 200
)

// MayHaveDeadCode reports whether f has an unreachable block, or a condition that may be constant.
func (s *DeadCodeScan) MayHaveDeadCode(f *Func) (may bool) {
	if !f.ContainsText(":") && !f.ContainsText("label") && !f.ContainsText("select") {
		return false
	}
	err := f.Module.try(func() {
		o := f.indexText()
		t := s.newTrace(o)
		t.optimized = !f.IsSmall() && f.ContainsText(" tail call ")
		may = slices.ContainsFunc(o.tests, t.hasConstantFirstOperand) || !t.optimized && o.hasUnreachableBlock()
	})
	return may || err != nil // parsing reports the error
}

// MayReturnConstant reports whether running f may give a constant, if the marked arguments are constants.
func (s *DeadCodeScan) MayReturnConstant(f *Func, constantArgs []bool) (may bool) {
	_ = f.Module.try(func() { // a malformed function returns nothing that is known
		if o := s.indexCallee(f); o != nil {
			t := s.newTrace(o)
			t.argument = func(i int) bool { return i < len(constantArgs) && constantArgs[i] }
			may = t.mayReturnConstant()
		}
	})
	return may
}

// indexCallee returns nil unless a call of f could be replaced by a constant.
func (s *DeadCodeScan) indexCallee(f *Func) *textIndex {
	if f == nil || !f.IsSmall() || f.IsInterposable() {
		return nil
	}
	if t := f.ReturnType(); !types.IsInt(t) && !types.IsFloat(t) && !types.IsPointer(t) {
		return nil
	}
	o, ok := s.indices.Load(f)
	if !ok {
		o, _ = s.indices.LoadOrStore(f, f.indexText())
	}
	return o.(*textIndex)
}

// A trace asks, of values in one call of a function, whether they may be constant.
type trace struct {
	*textIndex
	*traceQuery
	calls    int
	argument func(i int) bool
	answers  map[ident]bool
}

// A traceQuery is what the traces of a function and its callees share.
type traceQuery struct {
	scan             *DeadCodeScan
	depth, stepsLeft int

	// Only LLVM's optimizer marks tail calls. It leaves no constant in a phi or an
	// alloca, and following them would make most large optimized functions a yes.
	optimized bool
}

func (s *DeadCodeScan) newTrace(o *textIndex) *trace {
	return &trace{
		textIndex:  o,
		traceQuery: &traceQuery{scan: s, stepsLeft: (len(o.f.InputBody())>>10 + 5) * scanStepsPerKilobyte},
		argument:   func(int) bool { return false },
		answers:    map[ident]bool{},
	}
}

// mayReturnConstant needs the first branch to be decided too, since the call has to be run to its end.
func (t *trace) mayReturnConstant() bool {
	return (t.branches == 0 || t.hasConstantFirstOperand(t.branches)) && slices.ContainsFunc(t.returns, t.hasConstantFirstOperand)
}

func (t *trace) hasConstantFirstOperand(at int32) bool {
	_, operands := t.read(at)
	return len(operands) > 0 && t.mayBeConstant(operands[0])
}

func (t *trace) mayBeConstant(v operandToken) bool {
	switch v.kind {
	case tokNumber, tokWord:
		return true
	case tokGlobal: // what matters of an address is whether a load from it is constant
		s := t.f.Module.symbols[v.id]
		return s != nil && s.function == nil && t.f.Module.header(s).constant
	case tokLocal:
		return t.remember(v.id, func() bool {
			if at := t.defs[v.id]; at < 0 {
				return t.argument(int(^at))
			} else if _, local := t.findAlloca(v); local {
				// A callee may be given the address of a local, and load from it.
				return !t.optimized && t.holdsConstant(v)
			}
			return t.mayFoldInstruction(t.read(t.defs[v.id]))
		})
	}
	return false
}

// remember asks once for each name. A value that depends on itself is constant if the rest is.
func (t *trace) remember(id ident, ask func() bool) bool {
	if answer, asked := t.answers[id]; asked {
		return answer
	}
	if t.stepsLeft--; t.stepsLeft < 0 || t.depth == maxScanDepth {
		return true
	}
	t.answers[id] = true
	t.depth++
	t.answers[id] = ask()
	t.depth--
	return t.answers[id]
}

// holdsConstant reports whether anything constant is written to the alloca that pointer is in.
func (t *trace) holdsConstant(pointer operandToken) bool {
	alloca, _ := t.findAlloca(pointer)
	if alloca != pointer.id {
		return t.mayBeConstant(operandToken{tokLocal, alloca})
	}
	return slices.ContainsFunc(t.listStoredValues(alloca), t.mayBeConstant)
}

func (t *trace) areConstant(operands []operandToken) bool {
	return !slices.ContainsFunc(operands, func(v operandToken) bool { return !t.mayBeConstant(v) })
}

func (t *trace) mayFoldInstruction(opcode string, operands []operandToken) bool {
	if len(operands) == 0 {
		return false
	}
	switch opcode {
	case "call", "invoke":
		return t.mayFoldCall(operands[0], operands[1:])
	case "and", "or", "mul": // zero or all ones decides these alone
		return t.areConstant(operands) || slices.ContainsFunc(operands, func(v operandToken) bool {
			return v.kind == tokLocal && t.mayBeConstant(v) || v.kind != tokLocal && slices.Contains(absorbing[opcode], v.id.name)
		})
	case "icmp":
		return !slices.ContainsFunc(operands, func(v operandToken) bool { return v.kind != tokGlobal && !t.mayBeConstant(v) })
	case "phi", "select":
		if opcode == "select" { // a constant condition is a finding by itself
			operands = operands[1:]
		}
		return !t.optimized && !haveDifferentLiterals(operands) && t.areConstant(operands)
	case "load", "getelementptr", "extractvalue", "freeze", "fcmp":
		return t.areConstant(operands)
	}
	op := opcodeNamed[opcode]
	return op != nil && (op.form == formIntBinary || op.form == formCast) && t.areConstant(operands)
}

// haveDifferentLiterals reports whether two of the operands are different literals.
func haveDifferentLiterals(operands []operandToken) bool {
	literals := slices.DeleteFunc(slices.Clone(operands), func(v operandToken) bool { return v.kind == tokLocal })
	return len(slices.Compact(literals)) > 1
}

var absorbing = map[string][]string{"and": {"0", "false"}, "mul": {"0"}, "or": {"-1", "true"}}

func (t *trace) mayFoldCall(callee operandToken, args []operandToken) bool {
	s := t.f.Module.symbols[callee.id]
	switch {
	case callee.kind != tokGlobal || t.calls == maxScanCallDepth:
		return false
	case strings.HasPrefix(callee.id.name, "llvm."):
		return len(args) > 0 && t.areConstant(args)
	case s == nil:
		return false
	}
	o := t.scan.indexCallee(s.function)
	if o == nil {
		return false
	}
	inner := trace{o, t.traceQuery, t.calls + 1, func(i int) bool { return i < len(args) && t.mayBeConstant(args[i]) }, map[ident]bool{}}
	t.stepsLeft--
	return t.stepsLeft < 0 || inner.mayReturnConstant()
}
