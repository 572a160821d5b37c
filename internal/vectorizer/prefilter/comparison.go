package prefilter

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// comparisonFunctions are the functions of the C library that give a nonzero result at the first pair of bytes that differ.
var comparisonFunctions = map[string]struct{ hasLength, stopsAtNul bool }{
	"memcmp": {true, false}, "bcmp": {true, false}, "strncmp": {true, true}, "strcmp": {false, true},
}

// A comparison is a call of one of comparisonFunctions, whose result is only tested for equality with 0.
type comparison struct {
	call       *ir.InstCall
	pointers   [2]value.Value
	length     value.Value // nil if there is none
	stopsAtNul bool
}

// matchComparison returns nil for any other instruction. LLVM's rules say whether a name is that of the library's function.
func (p *fastPath) matchComparison(inst ir.Instruction) *comparison {
	call, ok := inst.(*ir.InstCall)
	if !ok {
		return nil
	}
	callee, args := p.Func.Callee(call), llfile.Args(call)
	if callee == nil {
		return nil
	}
	function, isKnown := comparisonFunctions[callee.Name]
	if !isKnown || callee.IsDefined() || len(call.OperandBundles) > 0 || !llfile.SameType(call.Type(), types.I32) || p.Func.HasAttr("no-builtins", "no-builtin-"+callee.Name) {
		return nil
	}
	expected := []expr.Type{expr.Pointer, expr.Pointer, expr.I64}
	if !function.hasLength {
		expected = expected[:2]
	}
	hasType := func(arg value.Value, t expr.Type) bool {
		actual, ok := expr.TypeOf(arg.Type())
		return ok && actual == t
	}
	_, isNotBuiltin := p.Func.CallAttr(call, "nobuiltin")
	if isNotBuiltin || !slices.EqualFunc(args, expected, hasType) || p.needsSign(call) {
		return nil
	}
	c := &comparison{call: call, pointers: [2]value.Value(args), stopsAtNul: function.stopsAtNul}
	if function.hasLength {
		c.length = args[2]
	}
	return c
}

// needsSign reports whether some user asks more of result than whether it is 0.
func (p *fastPath) needsSign(result value.Value) bool {
	return slices.ContainsFunc(p.CFG.Users(result), func(use cfg.Use) bool {
		if frozen, ok := use.User.(*ir.InstFreeze); ok {
			return p.needsSign(frozen)
		}
		test, ok := use.User.(*ir.InstICmp)
		return !ok || !isZero(test.Y) || test.Pred != enum.IPredEQ && test.Pred != enum.IPredNE
	})
}

func (p *fastPath) isComparisonResult(v value.Value) bool {
	if frozen, ok := v.(*ir.InstFreeze); ok {
		v = frozen.X
	}
	inst, ok := v.(ir.Instruction)
	return ok && p.matchComparison(inst) != nil
}

// convertComparison exits unless the first bytes differ, and returns a nonzero result. It reads a pair
// of bytes only if the pair before was equal, as the simplest implementation of the function does.
func (c *pathConverter) convertComparison(call *comparison, predicate *expr.Node, lookup func(value.Value) *expr.Node) *expr.Node {
	g := c.Graph
	var sources [2]ir.Instruction // these stand for the call in questions of aliasing and alignment
	for side, pointer := range call.pointers {
		sources[side] = &ir.InstLoad{ElemType: types.I8, Src: pointer, Align: 1}
	}
	var bytes [2]*expr.Node
	for offset := range int64(c.scope.countCompared()) {
		if call.length != nil {
			c.addExit(g.And(predicate, g.ByConst(expr.Eq, lookup(call.length), offset)))
		}
		if call.stopsAtNul && offset > 0 {
			pattern := bytes[1] // the two are equal, and the test of an invariant one is free
			if lookup(call.pointers[0]).IsInvariant() {
				pattern = bytes[0]
			}
			c.addExit(g.And(predicate, g.ByConst(expr.Eq, pattern, 0)))
		}
		for side, pointer := range call.pointers {
			bytes[side] = c.load(expr.I8, predicate, g.Plus(lookup(pointer), offset), sources[side])
		}
		predicate = g.And(predicate, g.Eq(bytes[0], bytes[1]))
	}
	c.addExit(predicate)
	return g.Const(expr.I32, 1)
}
