package fold

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// A call is run for at most so many instructions, and so many calls deep.
// Running it to its end is also the proof that it terminates.
const (
	maxSteps = 2000
	maxDepth = 16
)

// Arguments returns the arguments of a call or invoke; ok is false for anything else.
func Arguments(user value.User) (args []value.Value, ok bool) {
	switch user := user.(type) {
	case *ir.InstCall:
		return llfile.Args(user), true
	case *ir.TermInvoke:
		return llfile.Args(&ir.InstCall{Args: user.Args}), true
	}
	return nil, false
}

// Literals returns the literal that each operand is known to be, and nil for the others.
func Literals(m *llfile.Module, operands []value.Value, lookup Lookup) []value.Value {
	literals := make([]value.Value, len(operands))
	for i, operand := range operands {
		if known := GetKnownValue(m, operand, lookup); IsLiteral(known) {
			literals[i] = known
		}
	}
	return literals
}

// IsLifetimeMarker reports whether inst is llvm.lifetime.start or llvm.lifetime.end.
func IsLifetimeMarker(inst value.User) bool {
	call, ok := inst.(*ir.InstCall)
	return ok && strings.HasPrefix(llfile.IntrinsicName(call), "lifetime.")
}

// Call runs the call or invoke site of f at compile time. If that returns
// without a side effect, the call may be replaced by code, which goes where the
// call was, and by result. Otherwise result is nil. With no code, the result is
// a literal or one of the arguments.
//
// The caller must delete the call when it uses the result. That makes the
// change a form of inlining, which is why a linkonce_odr body may be relied on
// although the linker may keep another copy.
//
// Only the bodies that canEvaluate accepts are entered.
func Call(f *llfile.Func, site value.User, lookup Lookup, canEvaluate func(*llfile.Func) bool) (code []ir.Instruction, result value.Value) {
	operands, _ := Arguments(site)
	args := Literals(f.Module, operands, lookup)
	for i, operand := range operands {
		if args[i] == nil {
			args[i] = argument{operand}
		}
	}
	run := &interpreter{canEvaluate: canEvaluate}
	returned, ok := run.call(f.Callee(site), args, site.(value.Value).Type())
	if !ok || !isExpressible(returned) {
		return nil, nil
	}
	built := map[*expression]value.Value{}
	result = build(returned, built, &code)
	return code, result
}

// The interpreter's values are known values, nil for unknown ones, and these three.
type (
	// argument is an operand of the outermost call.
	argument struct{ value.Value }

	// cell is the address of one execution of an alloca. Only whole values are
	// stored in it, and any other store ends the run, so nothing aliases it.
	cell struct {
		*ir.InstAlloca
		contents value.Value
	}

	// expression is a callee's instruction applied to what the caller can name.
	expression struct {
		value.Value // an unattached copy of the instruction
		operands    []value.Value
	}
)

type interpreter struct {
	canEvaluate  func(*llfile.Func) bool
	steps, depth int
}

// frame is one activation of a function.
type frame struct {
	*interpreter
	f      *llfile.Func
	values map[value.Value]value.Value
}

func (in *interpreter) call(callee *llfile.Func, args []value.Value, returns types.Type) (result value.Value, ok bool) {
	if callee == nil || in.depth == maxDepth || !in.canEvaluate(callee) {
		return nil, false
	}
	body, err := callee.Original()
	if err != nil || len(body.Blocks) == 0 || len(body.Params) != len(args) || !llfile.SameType(body.Sig.RetType, returns) {
		return nil, false
	}
	fr := frame{in, callee, map[value.Value]value.Value{}}
	for i, p := range body.Params {
		if _, copied := callee.ParamAttr(p, "byval"); copied || args[i] != nil && !llfile.SameType(args[i].Type(), p.Typ) {
			return nil, false
		}
		fr.values[p] = args[i]
	}
	in.depth++
	defer func() { in.depth-- }()
	return fr.run(body.Blocks[0])
}

func (fr frame) run(b *ir.Block) (result value.Value, ok bool) {
	for from := (*ir.Block)(nil); b != nil; from, b = b, fr.next(b) {
		if fr.steps += len(b.Insts) + 1; fr.steps > maxSteps {
			break
		}
		for _, inst := range b.Insts[fr.enter(b, from):] {
			if !fr.execute(inst) {
				return nil, false
			}
		}
		if ret, ok := b.Term.(*ir.TermRet); ok {
			return fr.get(ret.X), true
		}
	}
	return nil, false
}

// enter assigns b's phis, all at once, and returns their number.
func (fr frame) enter(b, from *ir.Block) int {
	var incoming []value.Value
	for _, phi := range cfg.Phis(b) {
		incoming = append(incoming, fr.get(cfg.Incoming(phi, from)))
	}
	for i, v := range incoming {
		fr.values[b.Insts[i].(*ir.InstPhi)] = v
	}
	return len(incoming)
}

// next returns the block after b, or nil if that is not known.
func (fr frame) next(b *ir.Block) *ir.Block {
	edge := 0
	switch t := b.Term.(type) {
	case *ir.TermBr:
	case *ir.TermInvoke:
		if !fr.evaluateNestedCall(t) {
			return nil
		}
	default:
		if edge = Successor(t, fr.get(cfg.GetBranchCondition(t))); edge < 0 {
			return nil
		}
	}
	return cfg.Succs(b)[edge]
}

func (fr frame) get(v value.Value) value.Value {
	return GetKnownValue(fr.f.Module, v, func(v value.Value) value.Value { return fr.values[v] })
}

// execute reports whether inst ran without an effect that the caller could see.
func (fr frame) execute(inst ir.Instruction) bool {
	switch inst := inst.(type) {
	case *ir.InstAlloca:
		fr.values[inst] = &cell{InstAlloca: inst}
		return true
	case *ir.InstStore:
		c, ok := fr.get(inst.Dst).(*cell)
		if ok {
			c.contents = fr.get(inst.Src)
		}
		return ok && !inst.Volatile && !inst.Atomic
	case *ir.InstLoad:
		if c, ok := fr.get(inst.Src).(*cell); ok {
			fr.values[inst] = nil
			if c.contents != nil && llfile.SameType(c.contents.Type(), inst.ElemType) {
				fr.values[inst] = c.contents
			}
			return !inst.Volatile && !inst.Atomic
		}
	case *ir.InstCall:
		if llfile.IntrinsicName(inst) == "" {
			return fr.evaluateNestedCall(inst)
		}
	}
	def, ok := inst.(value.Value)
	if ok {
		fr.values[def] = fr.compute(inst)
	}
	return IsLifetimeMarker(inst) || !cfg.HasSideEffects(fr.f, inst)
}

func (fr frame) evaluateNestedCall(site value.User) (ok bool) {
	operands, _ := Arguments(site)
	args := make([]value.Value, len(operands))
	for i, operand := range operands {
		args[i] = fr.get(operand)
	}
	def := site.(value.Value)
	fr.values[def], ok = fr.call(fr.f.Callee(site), args, def.Type())
	return ok
}

// compute returns the value of inst: known if it folds, else an expression if it can be one.
func (fr frame) compute(inst ir.Instruction) value.Value {
	if known := Inst(fr.f.Module, inst, fr.getKnownOperand); known != nil {
		return known
	}
	if call, ok := inst.(*ir.InstCall); ok && IsExpect(call) {
		return fr.get(llfile.Args(call)[0])
	}
	bare := copyWithoutFlags(inst)
	if bare == nil {
		return nil
	}
	e := &expression{Value: bare}
	for _, slot := range inst.Operands() {
		e.operands = append(e.operands, fr.get(*slot))
	}
	if slices.ContainsFunc(e.operands, func(v value.Value) bool { return !isExpressible(v) }) {
		return nil
	}
	return e
}

func (fr frame) getKnownOperand(v value.Value) value.Value {
	switch known := fr.values[v].(type) {
	case argument, *cell, *expression:
		return nil
	default:
		return known
	}
}

func isExpressible(v value.Value) bool {
	switch v.(type) {
	case argument, *expression:
		return true
	}
	return IsLiteral(v)
}

// copyWithoutFlags returns a copy of inst with no name, flags or metadata, or nil if
// inst is not among the scalar operations that a comparison is written with.
// A load may be copied since the run writes nothing that the caller can read.
func copyWithoutFlags(inst ir.Instruction) value.Value {
	for _, slot := range inst.Operands() {
		if !isScalar((*slot).Type()) {
			return nil
		}
	}
	switch i := inst.(type) {
	case *ir.InstICmp:
		return &ir.InstICmp{Pred: i.Pred, Typ: types.I1}
	case *ir.InstFCmp:
		return &ir.InstFCmp{Pred: i.Pred, Typ: types.I1}
	case *ir.InstAnd:
		return &ir.InstAnd{Typ: i.Type()}
	case *ir.InstOr:
		return &ir.InstOr{Typ: i.Type()}
	case *ir.InstXor:
		return &ir.InstXor{Typ: i.Type()}
	case *ir.InstSelect:
		return &ir.InstSelect{Typ: i.Type()}
	case *ir.InstTrunc:
		return &ir.InstTrunc{To: i.To}
	case *ir.InstZExt:
		return &ir.InstZExt{To: i.To}
	case *ir.InstSExt:
		return &ir.InstSExt{To: i.To}
	case *ir.InstFPExt:
		return &ir.InstFPExt{To: i.To}
	case *ir.InstPtrToInt:
		return &ir.InstPtrToInt{To: i.To}
	case *ir.InstLoad:
		if isScalar(i.ElemType) {
			return &ir.InstLoad{ElemType: i.ElemType, Align: i.Align}
		}
	}
	return nil
}

func isScalar(t types.Type) bool { return types.IsInt(t) || types.IsFloat(t) || t.Equal(llfile.Ptr) }

// build appends the instructions that v needs to code, and returns v as the caller names it.
func build(v value.Value, built map[*expression]value.Value, code *[]ir.Instruction) value.Value {
	switch v := v.(type) {
	case argument:
		return v.Value
	case *expression:
		if built[v] == nil {
			inst := v.Value.(ir.Instruction)
			for i, slot := range inst.Operands() {
				*slot = build(v.operands[i], built, code)
			}
			built[v] = v.Value
			*code = append(*code, inst)
		}
		return built[v]
	}
	return v
}
