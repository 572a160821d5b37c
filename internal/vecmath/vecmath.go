// Package vecmath writes exp, log, sin and their kin as inline IR, for scalars and vectors of float or double.
//
// Every result is within 2 ULP, and depends only on its own operands and on whether the target fuses
// a multiply-add. Rare operands take a branch, which gives the other lanes the same bits as the fast path.
// No instruction has a fast-math flag, since the algorithms rely on each rounding.
package vecmath

//go:generate go run llopt/tools/mathcoefficients coefficients.go

import (
	"math"
	"strings"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// A Function is one math function. Its name is that of its intrinsic, and of the C function for doubles.
type Function struct {
	Name  string
	Arity int
	errno errnoRule
	write func(w *writer, args []term) term
}

// An errnoRule says for which results the C library may set errno.
type errnoRule int

const (
	never errnoRule = iota
	unlessFinite
	unlessNormal
)

var functions = []*Function{
	{"exp", 1, unlessNormal, unary((*writer).exp)},
	{"exp2", 1, unlessNormal, unary((*writer).exp2)},
	{"exp10", 1, unlessNormal, unary((*writer).exp10)},
	{"log", 1, unlessFinite, unary((*writer).log)},
	{"log2", 1, unlessFinite, unary((*writer).log2)},
	{"log10", 1, unlessFinite, unary((*writer).log10)},
	{"pow", 2, unlessNormal, func(w *writer, args []term) term { return w.pow(args[0], args[1]) }},
	{"sin", 1, unlessFinite, unary((*writer).sin)},
	{"cos", 1, unlessFinite, unary((*writer).cos)},
	{"tanh", 1, never, unary((*writer).tanh)},
	{"erf", 1, never, unary((*writer).erf)},
}

func unary(write func(*writer, term) term) func(*writer, []term) term {
	return func(w *writer, args []term) term { return write(w, args[0]) }
}

// Find returns the function of this name, or nil.
func Find(name string) *Function {
	for _, f := range functions {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// FindInNode returns the function that n calls, or nil.
func FindInNode(n *expr.Node) *Function {
	if n.Op != expr.Intrinsic {
		return nil
	}
	return Find(n.Name)
}

// Write returns the function of args. It continues b in a new block, and its variables must be promoted afterwards.
// endLoop ends each loop that it needs.
func (f *Function) Write(b *irbuild.Builder, args []irbuild.Value, endLoop irbuild.LatchBuilder) irbuild.Value {
	return f.writeWith(&writer{Builder: b, endLoop: endLoop}, args)
}

// WriteFastPath returns the instructions that run for usual operands of these types, for the cost model.
func (f *Function) WriteFastPath(scratch *llfile.Func, target *irbuild.Subtarget, args []irbuild.Value) []ir.Instruction {
	b := &irbuild.Builder{Function: irbuild.NewFunction(scratch), Target: target, Block: &ir.Block{}}
	f.writeWith(&writer{Builder: b, omitsRarePaths: true}, args)
	return b.Block.Insts
}

func (f *Function) writeWith(w *writer, args []irbuild.Value) irbuild.Value {
	var terms []term
	for _, arg := range args {
		terms = append(terms, term{w, w.Freeze(arg)}) // a branch on poison is undefined
	}
	return f.write(w, terms).Value
}

// HasErrors reports whether the C library sets errno for some operands.
func (f *Function) HasErrors() bool { return f.errno != never }

// MaySetErrno returns a condition that holds wherever the C library may set errno, given this package's result.
func (f *Function) MaySetErrno(g *expr.Graph, x, result *expr.Node) *expr.Node {
	t := result.Type
	magnitude := g.Intrinsic("fabs", t, result)
	// The margins allow for a library result on the other side of a limit.
	bias := getFormat(t).bias
	isFinite := g.FCmp(expr.Less, magnitude, g.Float(t, math.Ldexp(1, bias)))
	if f.errno == unlessFinite {
		return g.Not(isFinite)
	}
	isNormal := g.And(g.FCmp(expr.Less, g.Float(t, math.Ldexp(1, 2-bias)), magnitude), isFinite)
	// A zero is exact, and no underflow, if it is exp(-inf) or a power of zero.
	root := g.Zero(t)
	if strings.HasPrefix(f.Name, "exp") {
		root = g.Infinity(t, true)
	}
	return g.Not(g.Or(isNormal, g.And(g.FCmp(expr.Equal, x, root), g.FCmp(expr.Equal, result, g.Zero(t)))))
}
