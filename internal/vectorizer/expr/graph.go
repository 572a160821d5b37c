package expr

import (
	"cmp"
	"math"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// Graph owns nodes and keeps them unique.
type Graph struct {
	// Source becomes the Src of new nodes.
	Source ir.Instruction

	count   int
	entries table

	sums        memo[*Sum]
	ranges      memo[Range]
	zeros       memo[int]
	steps       [MaxDepth + 1]memo[*Node] // nil where there is none
	rows        NodeMap[*Node]            // each address without its constant offset
	differences map[[2]int32]*Node
}

// NewGraph returns an empty graph.
func NewGraph() *Graph { return &Graph{differences: map[[2]int32]*Node{}} }

// intern returns the one node with these fields, without simplifying it.
func (g *Graph) intern(n Node) *Node { return g.internAt(g.entries.findOrAddEntry(&n), &n) }

func (g *Graph) internAt(e *entry, n *Node) *Node {
	if e.node.ID == 0 {
		g.count++
		e.node.ID, e.node.Deps, e.node.Src = g.count, computeDeps(n), cmp.Or(n.Src, g.Source)
	}
	return &e.node
}

func computeDeps(n *Node) Deps {
	var deps Deps
	for _, arg := range n.Args {
		deps |= arg.Deps
	}
	switch n.Op {
	case Iter:
		if deps = OnLoop(n.Depth()); n.Depth() == 0 {
			deps |= OnLane
		}
	case Phi:
		deps = (OnLoop(n.Depth()+1) - 1) | OnData | OnLane // it starts from what the loops around it give
	case Scope:
		if n.Depth() >= 0 {
			deps = (OnLoop(n.Depth()+1) - 1) | OnData | Deps(n.Aux)&OnLane
		}
	case Load:
		// Lanes that pass the predicate all read the same value from one address.
		deps = deps&^OnLane | (n.Address().Deps|n.Args[0].Deps)&OnLane
	case InnerLoop:
		deps = deps&^OnLoop(n.Depth()) | OnLane
	case LiveOut:
		deps &^= OnLoop(n.Args[0].Depth())
	default:
	}
	return deps
}

// Make returns the normal form of the node that n describes.
func (g *Graph) Make(n Node) *Node {
	if len(n.Args) == 0 {
		return g.intern(n)
	}
	if n.Op.IsCommutative() && isOrderedBefore(n.Args[1], n.Args[0]) {
		n.Args = []*Node{n.Args[1], n.Args[0]}
	}
	e := g.entries.findOrAddEntry(&n)
	if e.normal == nil {
		result := g.simplify(&n)
		if result == nil {
			result = g.internAt(e, &n)
		}
		e.normal = result
	}
	return e.normal
}

// isOrderedBefore orders the operands of a commutative operation: constants go last.
func isOrderedBefore(a, b *Node) bool {
	if (a.Op == Const) != (b.Op == Const) {
		return b.Op == Const
	}
	return a.ID < b.ID
}

// Const returns an integer constant, wrapped to its type.
func (g *Graph) Const(t Type, v int64) *Node {
	return g.intern(Node{Op: Const, Type: t, Aux: t.Wrap(v)})
}

// Float returns a float constant.
func (g *Graph) Float(t Type, v float64) *Node { return g.Const(t, getFloatBits(t, v)) }

func getFloatBits(t Type, v float64) int64 {
	if t == F32 {
		return t.Wrap(int64(math.Float32bits(float32(v))))
	}
	return int64(math.Float64bits(v))
}

// Zero returns the value of type t that has no bit set.
func (g *Graph) Zero(t Type) *Node {
	if t == Pointer {
		return g.Cast(IntToPtr, g.Index(0), t)
	}
	return g.Const(t, 0)
}

// True returns the constant true.
func (g *Graph) True() *Node { return g.Const(Bool, -1) }

// False returns the constant false.
func (g *Graph) False() *Node { return g.Const(Bool, 0) }

// Index returns a 64-bit constant, the type of counts and offsets.
func (g *Graph) Index(v int64) *Node { return g.Const(I64, v) }

// Identity returns the e for which "x op e" is x, bit for bit.
func (g *Graph) Identity(op Op, t Type) *Node { return g.Const(t, op.Identity(t)) }

// LiveIn returns the node for an IR value from outside the loop.
func (g *Graph) LiveIn(t Type, v value.Value) *Node {
	return g.intern(Node{Op: LiveIn, Type: t, Value: v})
}

// LiveInLanes returns the Pack of an IR vector from outside the loop.
func (g *Graph) LiveInLanes(t Type, v value.Value, count int) *Node {
	return g.Pack(count, func(lane int) *Node { return g.intern(Node{Op: LiveIn, Type: t, Value: v, Aux: int64(lane + 1)}) })
}

// Pack returns a short vector of the nodes that at gives.
func (g *Graph) Pack(count int, at func(lane int) *Node) *Node {
	lanes := make([]*Node, count)
	for lane := range lanes {
		lanes[lane] = at(lane)
	}
	return g.Make(Node{Op: Pack, Args: lanes})
}

// Iter returns the iteration number of the loop at this depth.
func (g *Graph) Iter(depth int) *Node {
	return g.intern(Node{Op: Iter, Type: I64, Aux: int64(depth) << 16})
}

// Phi returns a carried value of the loop at this depth. Loops of one depth
// share these nodes, so that equal loops are equal nodes.
func (g *Graph) Phi(t Type, depth, index int) *Node {
	return g.intern(Node{Op: Phi, Type: t, Aux: int64(depth)<<16 | int64(index)})
}

// Preheader is the depth of code that runs once, before the loop.
const Preheader = -1

// Scope returns the scope of the loop at this depth, or of the Preheader.
func (g *Graph) Scope(depth int) *Node { return g.intern(Node{Op: Scope, Aux: int64(depth) << 16}) }

// Load returns a read of memory by the instruction src.
func (g *Graph) Load(t Type, depth int, predicate, address *Node, at Position, src ir.Instruction) *Node {
	aux := int64(at.Exits)<<16 | int64(at.Stores)
	return g.Make(Node{Op: Load, Type: t, Aux: aux, Args: []*Node{g.Scope(depth), predicate, address}, Src: src})
}

// BlockLoad returns a read by straight-line code. It counts as varying whatever its address, since it is a lane itself.
func (g *Graph) BlockLoad(t Type, predicate, address *Node, src ir.Instruction) *Node {
	return g.Make(Node{Op: Load, Type: t, Args: []*Node{g.intern(Node{Op: Scope, Aux: int64(OnLane)}), predicate, address}, Src: src})
}

// InnerLoop returns a loop at this depth, which runs if predicate holds and until exitCondition does.
func (g *Graph) InnerLoop(depth int, predicate, exitCondition *Node, carried []Carried) *Node {
	args := []*Node{g.Scope(depth - 1), predicate, exitCondition}
	for _, c := range carried {
		args = append(args, c.Phi, c.Init, c.Next)
	}
	return g.Make(Node{Op: InnerLoop, Aux: int64(depth) << 16, Args: args})
}

// LiveOut returns what v was when its inner loop ended.
func (g *Graph) LiveOut(inner, v *Node) *Node {
	return g.Make(Node{Op: LiveOut, Type: v.Type, Args: []*Node{inner, v}})
}

// Binary returns "a op b".
func (g *Graph) Binary(op Op, a, b *Node) *Node {
	t := a.Type
	if op.IsCompare() {
		t = Bool
	}
	return g.Make(Node{Op: op, Type: t, Args: []*Node{a, b}})
}

// ByConst returns "a op c".
func (g *Graph) ByConst(op Op, a *Node, c int64) *Node { return g.Binary(op, a, g.Const(a.Type, c)) }

// Add returns a + b, where a may be a pointer.
func (g *Graph) Add(a, b *Node) *Node {
	if a.Type == Pointer {
		return g.Binary(PtrAdd, a, b)
	}
	return g.Binary(Add, a, b)
}

// Plus returns a + c, where a may be a pointer.
func (g *Graph) Plus(a *Node, c int64) *Node { return g.Add(a, g.Const(Int(a.Type.Bits), c)) }

// Sub returns a - b. The difference of two pointers is an integer.
func (g *Graph) Sub(a, b *Node) *Node { return g.Binary(Sub, g.AsInt(a), g.AsInt(b)) }

// Neg returns -a.
func (g *Graph) Neg(a *Node) *Node { return g.Sub(g.Const(a.Type, 0), a) }

// Mul returns a * b.
func (g *Graph) Mul(a, b *Node) *Node { return g.Binary(Mul, a, b) }

// And returns the bitwise or logical conjunction.
func (g *Graph) And(a, b *Node) *Node { return g.Binary(And, a, b) }

// Or returns the bitwise or logical disjunction.
func (g *Graph) Or(a, b *Node) *Node { return g.Binary(Or, a, b) }

// Not returns the negation of a condition.
func (g *Graph) Not(a *Node) *Node { return g.ByConst(Xor, a, -1) }

// Eq returns a == b.
func (g *Graph) Eq(a, b *Node) *Node { return g.Binary(Eq, g.AsInt(a), g.AsInt(b)) }

// ULt returns a < b, unsigned.
func (g *Graph) ULt(a, b *Node) *Node { return g.Binary(ULt, g.AsInt(a), g.AsInt(b)) }

// SLt returns a < b, signed.
func (g *Graph) SLt(a, b *Node) *Node { return g.Binary(SLt, g.AsInt(a), g.AsInt(b)) }

// FCmp returns whether comparing a with b has one of the outcomes.
func (g *Graph) FCmp(outcomes Outcome, a, b *Node) *Node {
	switch {
	case outcomes&Unordered != 0:
		return g.Not(g.FCmp(Ordered&^outcomes, a, b))
	case outcomes == 0:
		return g.False()
	case outcomes&(Greater|Less) == Greater:
		outcomes, a, b = outcomes.Swapped(), b, a
	}
	return g.Make(Node{Op: FCmp, Type: Bool, Aux: int64(outcomes), Args: []*Node{a, b}})
}

// Select returns a if cond holds, and b otherwise.
func (g *Graph) Select(cond, a, b *Node) *Node {
	return g.Make(Node{Op: Select, Type: a.Type, Args: []*Node{cond, a, b}})
}

// Cast converts a to t.
func (g *Graph) Cast(op Op, a *Node, t Type) *Node {
	if a.Type == t {
		return a
	}
	return g.Make(Node{Op: op, Type: t, Args: []*Node{a}})
}

// Resize truncates an integer to t, or widens it with the extension ext.
func (g *Graph) Resize(ext Op, a *Node, t Type) *Node {
	if t.Bits < a.Type.Bits {
		return g.Cast(Trunc, a, t)
	}
	return g.Cast(ext, a, t)
}

// AsInt returns the address in a pointer, and any other node as it is.
func (g *Graph) AsInt(a *Node) *Node {
	if a.Type == Pointer {
		return g.Cast(PtrToInt, a, I64)
	}
	return a
}

// Intrinsic returns a call of an element-wise intrinsic.
func (g *Graph) Intrinsic(name string, t Type, args ...*Node) *Node {
	return g.Make(Node{Op: Intrinsic, Type: t, Name: name, Args: args})
}

// HasPhi reports whether Phi was ever asked for this node.
func (g *Graph) HasPhi(t Type, depth, index int) bool {
	return g.entries.findOrAddEntry(&Node{Op: Phi, Type: t, Aux: int64(depth)<<16 | int64(index)}).node.ID != 0
}

// Infinity returns a float infinity.
func (g *Graph) Infinity(t Type, negative bool) *Node {
	if negative {
		return g.Float(t, math.Inf(-1))
	}
	return g.Float(t, math.Inf(1))
}
