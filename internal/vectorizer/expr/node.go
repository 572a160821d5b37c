// Package expr is the intermediate representation of the vectorizer: a graph of
// pure, total operations on scalars.
//
// Nodes are unique and built in a normal form, so two forms of one value
// are usually one pointer. Integer arithmetic wraps, and a division by zero has
// some value, so a node may be computed where the program would have skipped
// it. Only loads and calls need a predicate.
package expr

import (
	"math"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// MaxDepth bounds nesting. The loop being vectorized has depth 0.
const MaxDepth = 2

// Deps says what a node's value depends on.
type Deps uint8

const (
	// OnLoops has one bit for each depth: see OnLoop.
	OnLoops Deps = 1<<(MaxDepth+1) - 1
	// OnData marks values that come from memory or from earlier iterations.
	OnData Deps = 1 << (MaxDepth + 1)
	// OnLane marks values that differ between iterations of the loop at depth 0.
	OnLane Deps = OnData << 1
)

// OnLoop marks values that have meaning only inside the loop at this depth.
func OnLoop(depth int) Deps { return 1 << depth }

// Node is one operation. Its fields never change.
type Node struct {
	ID   int // later nodes have greater IDs, so an argument's is less than its user's
	Op   Op
	Type Type
	Args []*Node
	Aux  int64  // see each Op
	Name string // of an Intrinsic
	Deps Deps

	Value value.Value    // of a LiveIn, or the callee of a Call
	Src   ir.Instruction // where the node came from, for metadata and remarks; may be nil
}

// IsInvariant reports whether n can be computed once, before the loop.
func (n *Node) IsInvariant() bool { return n.Deps&OnLoops == 0 }

// IsVarying reports whether n needs a vector.
func (n *Node) IsVarying() bool { return n.Deps&OnLane != 0 }

// IsIndexOnly reports whether n is a function of iteration numbers and invariants alone.
func (n *Node) IsIndexOnly() bool { return n.Deps&OnData == 0 }

// VariesIn reports whether n changes with the loop at this depth.
func (n *Node) VariesIn(depth int) bool { return n.Deps&OnLoop(depth) != 0 }

// Level is the depth of the innermost loop that n needs, or -1.
func (n *Node) Level() int {
	level := MaxDepth
	for level >= 0 && !n.VariesIn(level) {
		level--
	}
	return level
}

// Int returns the value of an integer constant.
func (n *Node) Int() (int64, bool) { return n.Aux, n.Op == Const && n.Type.IsInt() }

// Is reports whether n is the integer constant v.
func (n *Node) Is(v int64) bool { return n.Op == Const && n.Type.IsInt() && n.Aux == n.Type.Wrap(v) }

// IsTrue reports whether n is the constant true.
func (n *Node) IsTrue() bool { return n.Type == Bool && n.Is(-1) }

// IsFalse reports whether n is the constant false.
func (n *Node) IsFalse() bool { return n.Type == Bool && n.Is(0) }

// Negated returns x and true if n is "not x", and else n itself.
func (n *Node) Negated() (*Node, bool) {
	if n.Op == Xor && n.Type == Bool && n.Args[1].IsTrue() {
		return n.Args[0], true
	}
	return n, false
}

// ByConst returns x and c if n is "x op c".
func (n *Node) ByConst(op Op) (x *Node, c int64, ok bool) {
	if n.Op != op || n.Args[1].Op != Const {
		return nil, 0, false
	}
	return n.Args[0], n.Args[1].Aux, true
}

// Calls reports whether n is the named intrinsic.
func (n *Node) Calls(name string) bool { return n.Op == Intrinsic && n.Name == name }

// MayRaise reports whether the operation of n may raise a floating-point exception that a program traps.
func (n *Node) MayRaise() bool {
	return n.Op.has(raises) || n.Op == Intrinsic && n.Args[0].Type.IsFloat() && n.Name != "fabs" && n.Name != "copysign"
}

// Lanes returns the lanes of a Pack, or any other node by itself.
func (n *Node) Lanes() []*Node {
	if n.Op == Pack {
		return n.Args
	}
	return []*Node{n}
}

// Position is the index of a load among the stores and exits of its iteration.
type Position struct {
	Stores int // no store after the first Stores writes the load's bytes before it reads them
	Exits  int // this many exits are tested before it
}

// Position returns the position of a Load.
func (n *Node) Position() Position { return Position{int(n.Aux & 0xffff), int(n.Aux >> 16)} }

// Address is the pointer that a Load reads.
func (n *Node) Address() *Node { return n.Args[2] }

// Predicate is the condition under which a Load, Call or InnerLoop runs.
func (n *Node) Predicate() *Node { return n.Args[1] }

// Depth is the depth of the loop that an Iter, Phi, Scope or InnerLoop stands for.
func (n *Node) Depth() int { return int(n.Aux >> 16) }

// ExitCondition is the condition under which a lane leaves an InnerLoop.
func (n *Node) ExitCondition() *Node { return n.Args[2] }

// Carried is a value that one iteration hands to the next.
type Carried struct{ Phi, Init, Next *Node }

// Carried lists what an InnerLoop carries.
func (n *Node) Carried() []Carried {
	var all []Carried
	for rest := n.Args[3:]; len(rest) > 0; rest = rest[3:] {
		all = append(all, Carried{rest[0], rest[1], rest[2]})
	}
	return all
}

// Float returns the value of a float constant.
func (n *Node) Float() (float64, bool) {
	if n.Type == F32 {
		return float64(math.Float32frombits(uint32(n.Aux))), n.Op == Const
	}
	return math.Float64frombits(uint64(n.Aux)), n.Op == Const && n.Type == F64
}

// ListNextValues returns the Next of each carried value.
func ListNextValues(carried []Carried) (nexts []*Node) {
	for _, c := range carried {
		nexts = append(nexts, c.Next)
	}
	return nexts
}
