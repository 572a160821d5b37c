package expr

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
)

// This file is the reference for the property tests: expressions as they were written, and an
// evaluator that works on unbounded integers and shares no arithmetic with the package.

var opNames = map[Op]string{
	Add: "add", Sub: "sub", Mul: "mul", UDiv: "udiv", SDiv: "sdiv", URem: "urem", SRem: "srem", Shl: "shl", LShr: "lshr", AShr: "ashr",
	And: "and", Or: "or", Xor: "xor", SMin: "smin", SMax: "smax", UMin: "umin", UMax: "umax", UAddSat: "uadd.sat",
	Eq: "eq", ULt: "ult", SLt: "slt", Select: "select", Trunc: "trunc", ZExt: "zext", SExt: "sext", LiveIn: "leaf", Iter: "iter", Phi: "phi",
	PtrAdd: "ptradd", PtrToInt: "ptrtoint", IntToPtr: "inttoptr",
}

func show(n *Node) string {
	if n.Op == Const {
		return fmt.Sprint(n.Aux)
	}
	if len(n.Args) == 0 {
		return fmt.Sprintf("%s%d.i%d", opNames[n.Op], n.ID, n.Type.Bits)
	}
	var args []string
	for _, arg := range n.Args {
		args = append(args, show(arg))
	}
	return fmt.Sprintf("%s%s.i%d(%s)", opNames[n.Op], n.Name, n.Type.Bits, strings.Join(args, ", "))
}

// result is a value, sign-extended. If it is not defined, a division or a shift had no result
// somewhere on the way, and the value is arbitrary.
type result struct {
	value   int64
	defined bool
}

// point gives each variable a value, and remembers those of the nodes computed from them.
type point map[*Node]result

func (p point) eval(n *Node) result {
	r, ok := p[n]
	if ok {
		return r
	}
	switch n.Op {
	case Const:
		return result{n.Aux, true}
	case Select:
		cond := p.eval(n.Args[0])
		r = p.eval(n.Args[2+cond.value])
		r.defined = r.defined && cond.defined
	default:
		a, b := p.eval(n.Args[0]), p.eval(n.Args[len(n.Args)-1])
		r = result{value: lowBits(big.NewInt(0x5a5a5a5a5a5a5a5b), n.Type.Bits)}
		if exact := apply(n, a.value, b.value); exact != nil {
			r = result{lowBits(exact, n.Type.Bits), a.defined && b.defined}
		}
	}
	p[n] = r
	return r
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// lowBits reads the low bits of x as a signed number.
func lowBits(x *big.Int, width int) int64 {
	low := new(big.Int).Mod(x, powerOfTwo(width))
	if low.Bit(width-1) == 1 {
		low.Sub(low, powerOfTwo(width))
	}
	return low.Int64()
}

// apply returns the exact result of n's operation, or nil where the LangRef gives it none.
func apply(n *Node, x, y int64) *big.Int {
	width, z := n.Args[0].Type.Bits, new(big.Int)
	a, b := big.NewInt(x), big.NewInt(y)
	switch n.Op {
	case UDiv, URem, LShr, UMin, UMax, UAddSat, ULt, ZExt:
		a.Mod(a, powerOfTwo(width))
		b.Mod(b, powerOfTwo(width))
	default:
	}
	either := func(first bool, a, b *big.Int) *big.Int {
		if first {
			return a
		}
		return b
	}
	switch n.Op {
	case UDiv, SDiv, URem, SRem:
		if y == 0 {
			return nil
		}
		quotient, rest := z.QuoRem(a, b, new(big.Int))
		return either(n.Op == UDiv || n.Op == SDiv, quotient, rest)
	case Shl, LShr, AShr:
		if y < 0 || y >= int64(width) {
			return nil
		}
		return either(n.Op == Shl, new(big.Int).Lsh(a, uint(y)), z.Rsh(a, uint(y)))
	case Add, PtrAdd:
		return z.Add(a, b)
	case Sub:
		return z.Sub(a, b)
	case Mul:
		return z.Mul(a, b)
	case And:
		return z.And(a, b)
	case Or:
		return z.Or(a, b)
	case Xor:
		return z.Xor(a, b)
	case SMin, UMin:
		return either(a.Cmp(b) < 0, a, b)
	case SMax, UMax:
		return either(a.Cmp(b) > 0, a, b)
	case UAddSat:
		return either(z.Add(a, b).BitLen() > width, big.NewInt(-1), z)
	case Eq:
		return either(x == y, big.NewInt(-1), z)
	case ULt, SLt:
		return either(a.Cmp(b) < 0, big.NewInt(-1), z)
	case Trunc, ZExt, SExt, PtrToInt, IntToPtr:
		return a
	case Intrinsic:
		return either(n.Name == "abs", new(big.Int).Abs(a), big.NewInt(int64(strings.Count(z.Mod(a, powerOfTwo(width)).Text(2), "1"))))
	default:
		panic(fmt.Sprint("the reference has no operation ", n.Op))
	}
}

// sample is one expression as it was written, outside any graph, and the node that the graph made of it.
type sample struct{ written, made *Node }

// generator makes expressions that share many operands, since most rules need that to apply.
type generator struct {
	*rand.Rand
	g         *Graph
	variables []*Node
	samples   []sample
}

var intTypes = []Type{I8, I16, I32, I64}

func newGenerator(seed uint64) *generator {
	r := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), g: NewGraph()}
	r.variables = []*Node{r.g.Iter(0), r.g.Iter(1)}
	for _, t := range []Type{pick(r, intTypes...), pick(r, I8, I64)} {
		r.variables = append(r.variables, r.g.LiveIn(t, ir.NewParam("", types.NewInt(uint64(t.Bits)))), r.g.Phi(t, 0, len(r.variables)))
	}
	// With few variables, operands meet again more often.
	for range 3 {
		v := pick(r, r.variables...)
		r.samples = append(r.samples, sample{v, v})
	}
	for range 24 {
		r.grow()
	}
	return r
}

func pick[T any](r *generator, choices ...T) T { return choices[r.IntN(len(choices))] }

// number is most often at or beside an edge: zero, a power of two, or an end of the type.
func (r *generator) number(t Type) int64 {
	power := int64(1) << r.IntN(t.Bits)
	return t.Wrap(pick(r, 0, 0, 1, 2, 4, 8, 32, r.Int64N(8), power, -power, t.Min(), int64(r.Uint64())) + pick[int64](r, 0, 0, 0, -1, 1))
}

func (r *generator) constant(t Type, v int64) sample {
	return sample{r.g.Const(t, v), r.g.Const(t, v)}
}

func (r *generator) add(op Op, name string, t Type, args ...sample) sample {
	written, made := Node{Op: op, Type: t, Name: name}, Node{Op: op, Type: t, Name: name}
	for _, arg := range args {
		written.Args, made.Args = append(written.Args, arg.written), append(made.Args, arg.made)
	}
	r.samples = append(r.samples, sample{&written, r.g.Make(made)})
	return r.samples[len(r.samples)-1]
}

// recent prefers the latest expressions, which makes them deep.
func (r *generator) recent() sample {
	return r.samples[len(r.samples)-1-r.IntN(pick(r, 2, 3, len(r.samples)))]
}

func (r *generator) resize(s sample, t Type) sample {
	switch from := s.made.Type; {
	case from == t:
		return s
	case from.Bits > t.Bits:
		return r.add(Trunc, "", t, s)
	}
	return r.add(pick(r, ZExt, SExt), "", t, s)
}

func (r *generator) operand(t Type) sample {
	if r.IntN(5) < 2 {
		return r.constant(t, r.number(t))
	}
	for range 3 {
		if s := r.recent(); s.made.Type == t {
			return s
		}
	}
	return r.resize(r.recent(), t)
}

func (r *generator) compare(a, b sample) sample {
	if r.IntN(2) == 0 {
		a, b = b, a
	}
	return r.add(pick(r, Eq, ULt, SLt), "", Bool, a, b)
}

func (r *generator) grow() {
	a := r.recent()
	t := a.made.Type
	switch kind := r.IntN(12); {
	case kind == 0:
		r.resize(a, pick(r, Bool, I8, I16, I32, I64))
	case kind == 1:
		r.compare(a, r.operand(t))
	case kind == 2:
		b := r.operand(t)
		r.add(Select, "", t, r.compare(a, b), pick(r, a, r.operand(t)), pick(r, b, r.operand(t)))
	case kind == 3:
		r.add(Select, "", t, r.operand(Bool), r.operand(t), r.operand(t))
	case kind < 6 || t == Bool && kind < 11:
		r.add(pick(r, And, Or, Xor), "", t, a, r.operand(t))
	case t == Bool:
		r.add(pick(r, Add, Sub, Mul, SMin, SMax, UMin, UMax), "", t, a, r.operand(t))
	case kind < 8:
		r.add(pick(r, Add, Sub, Mul), "", t, a, r.operand(t))
	case kind == 8:
		r.add(pick(r, Shl, LShr, AShr), "", t, a, r.constant(t, r.Int64N(int64(t.Bits))&pick[int64](r, 3, 32, 63)))
	case kind == 9 && r.IntN(2) == 0:
		r.add(Intrinsic, pick(r, "abs", "ctpop"), t, a)
	default:
		r.add(Add+Op(r.IntN(int(UAddSat-Add)+1)), "", t, a, r.operand(t))
	}
}

func (r *generator) point() point {
	p := point{}
	for _, v := range r.variables {
		if p[v] = (result{r.number(v.Type), true}); v.Op == Iter {
			p[v] = result{p[v].value & (MaxIterations - 1), true}
		}
	}
	return p
}

func (r *generator) showPoint(p point) string {
	var values []string
	for _, v := range r.variables {
		values = append(values, fmt.Sprintf("%s=%d", show(v), p[v].value))
	}
	return strings.Join(values, " ")
}
