package llfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// anyAggregate stands for every struct and array in a shape. As an array of itself, it takes any indices.
const anyAggregate = "%A"

// shapes caches llir's parse of each shape: a value.User, or nil if it is not an instruction.
// llir reads about 10 MB/s, which is as slow as all of opt, so this is where llopt's speed comes from.
var shapes sync.Map

// parseTemplate returns the instruction that llir makes of shape. It is shared, so use a copy.
func parseTemplate(shape string) value.User {
	cached, ok := shapes.Load(shape)
	if !ok {
		cached, _ = shapes.LoadOrStore(shape, parseWithLLIR(shape))
	}
	inst, _ := cached.(value.User)
	return inst
}

func parseWithLLIR(shape string) (inst value.User) {
	defer func() {
		if recover() != nil { // llir panics on some type errors, such as icmp on floats
			inst = nil
		}
	}()
	op := opcodeNamed[strings.Fields(shape)[0]]
	text := "define void @f() {\n" + shape
	if op == nil || !isTerminator(op.sample) {
		text += "\nunreachable"
	}
	if text += "\n}"; strings.Contains(shape, anyAggregate) {
		text += fmt.Sprintf("\n%s = type [0 x %[1]s]", anyAggregate)
	}
	m, err := asm.ParseString("", text)
	if err != nil || len(m.Funcs) != 1 || len(m.Funcs[0].Blocks) != 1 {
		return nil
	}
	b := m.Funcs[0].Blocks[0]
	if len(b.Insts) > 0 {
		return b.Insts[0]
	}
	return b.Term
}

func isTerminator(u value.User) bool {
	_, ok := u.(ir.Terminator)
	return ok
}

// fields says where one of llir's instruction structs keeps what all of them have under various names.
type fields struct {
	result, elem int // -1 if it has none
	flags        []int
}

var fieldsByType = func() map[reflect.Type]*fields {
	all := map[reflect.Type]*fields{}
	for t := range opcodeByType {
		if t == nil {
			continue
		}
		where := &fields{result: -1, elem: -1}
		for field := range t.Elem().Fields() {
			switch field.Name {
			case "Typ", "To", "ResultType", "ArgType":
				where.result = field.Index[0]
			case "ElemType":
				where.elem = field.Index[0]
			case "OverflowFlags", "FastMathFlags", "Exact", "InBounds":
				where.flags = append(where.flags, field.Index[0])
			}
		}
		all[t] = where
	}
	return all
}()

func getFields(u value.User) *fields { return fieldsByType[reflect.TypeOf(u)] }

// setTypes replaces the stand-ins of a shape's copy.
func setTypes(u value.User, where *fields, result, elem types.Type) {
	inst := reflect.ValueOf(u).Elem()
	if where.elem >= 0 {
		*inst.Field(where.elem).Addr().Interface().(*types.Type) = elem
	}
	if where.result < 0 {
		return
	}
	field := inst.Field(where.result)
	if slot, ok := reflect.TypeAssert[*types.Type](field.Addr()); ok {
		*slot = result
	} else {
		field.Set(reflect.ValueOf(result))
	}
}

// duplicate returns a copy of u that shares only its operands.
func duplicate(u value.User) value.User { return getOpcode(u).duplicate(u) }

func (op *opcode) duplicate(u value.User) value.User {
	dup := op.shallowCopy(u)
	unshare(dup)
	return dup
}

// overwrite makes dst a copy of src that shares only its operands.
func overwrite(dst, src value.User) {
	reflect.ValueOf(dst).Elem().Set(reflect.ValueOf(src).Elem())
	unshare(dst)
}

// unshare gives a shallow copy slices of its own, and drops llir's cache of successors.
func unshare(dup value.User) {
	switch u := dup.(type) {
	case *ir.InstGetElementPtr:
		u.Indices = slices.Clone(u.Indices)
	case *ir.InstPhi:
		u.Incs = cloneEach(u.Incs)
	case *ir.InstCall:
		u.Args, u.OperandBundles = cloneArgs(u.Args), cloneBundles(u.OperandBundles)
	case *ir.InstExtractValue:
		u.Indices = slices.Clone(u.Indices)
	case *ir.InstInsertValue:
		u.Indices = slices.Clone(u.Indices)
	case *ir.InstLandingPad:
		u.Clauses = cloneEach(u.Clauses)
	case *ir.TermBr:
		u.Successors = nil
	case *ir.TermCondBr:
		u.Successors = nil
	case *ir.TermSwitch:
		u.Cases, u.Successors = cloneEach(u.Cases), nil
	case *ir.TermIndirectBr:
		u.ValidTargets, u.Successors = slices.Clone(u.ValidTargets), nil
	case *ir.TermInvoke:
		u.Args, u.OperandBundles, u.Successors = cloneArgs(u.Args), cloneBundles(u.OperandBundles), nil
	case *ir.TermCallBr:
		u.Args, u.OperandBundles, u.Successors = cloneArgs(u.Args), cloneBundles(u.OperandBundles), nil
		u.OtherRetTargets = slices.Clone(u.OtherRetTargets)
	}
}

func cloneEach[T any](list []*T) []*T {
	if len(list) == 0 {
		return nil
	}
	values, clones := make([]T, len(list)), make([]*T, len(list))
	for i, p := range list {
		values[i] = *p
		clones[i] = &values[i]
	}
	return clones
}

func cloneArgs(args []value.Value) []value.Value {
	args = slices.Clone(args)
	for i, arg := range args {
		if wrapped, ok := arg.(*ir.Arg); ok {
			args[i] = new(*wrapped)
		}
	}
	return args
}

func cloneBundles(bundles []*ir.OperandBundle) []*ir.OperandBundle {
	bundles = cloneEach(bundles)
	for _, b := range bundles {
		b.Inputs = slices.Clone(b.Inputs)
	}
	return bundles
}
