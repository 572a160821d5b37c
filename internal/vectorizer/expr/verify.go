package expr

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks the invariants of every node under the roots:
//
//   - it has as many operands as its operation takes, and all are older than itself;
//   - the types of its operands and its result fit the operation;
//   - its Deps are those that its operands give.
func Verify(roots ...*Node) error {
	var findings []error
	Walk(func(n *Node) bool {
		var finding string
		switch arity := opTable[n.Op].arity; {
		case n.Op == NoOp || arity != variadic && len(n.Args) != arity:
			finding = "has the wrong number of operands"
		case slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.ID >= n.ID }):
			finding = "is older than an operand"
		case !hasValidTypes(n):
			finding = "has operands of the wrong type"
		case n.Deps != computeDeps(n):
			finding = "has stale dependences"
		default:
			return true
		}
		findings = append(findings, fmt.Errorf("node %d (%s %s) %s", n.ID, n.Op, n.Type, finding))
		return false
	}, roots...)
	return errors.Join(findings...)
}

func hasValidTypes(n *Node) bool {
	typeOf := func(i int) Type { return n.Args[i].Type }
	switch {
	case n.Op.IsCompare():
		return n.Type == Bool && typeOf(0) == typeOf(1) && typeOf(0).IsFloat() == (n.Op == FCmp)
	case n.Op.IsIntegerBinary():
		return n.Type.IsInt() && typeOf(0) == n.Type && typeOf(1) == n.Type
	case n.Op.IsFloatArithmetic():
		return n.Type.IsFloat() && typeOf(0) == n.Type && typeOf(len(n.Args)-1) == n.Type
	case n.Op.IsExtension() || n.Op == FPExt:
		return typeOf(0).Kind == n.Type.Kind && typeOf(0).Bits < n.Type.Bits
	case n.Op == Trunc || n.Op == FPTrunc:
		return typeOf(0).Kind == n.Type.Kind && typeOf(0).Bits > n.Type.Bits
	case n.Op == Select:
		return typeOf(0) == Bool && typeOf(1) == n.Type && typeOf(2) == n.Type
	case n.Op == PtrAdd:
		return typeOf(0) == Pointer && typeOf(1) == I64
	case n.Op == Load:
		return n.Args[0].Op == Scope && typeOf(1) == Bool && typeOf(2) == Pointer
	}
	return true
}
