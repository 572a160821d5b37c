package recurrence

import (
	"math"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

type (
	value  = irbuild.Value
	values = []irbuild.Value
)

// A Generator writes the code of one recurrence in one vector loop.
type Generator interface {
	// MaxIterations is how many vector iterations its lanes can take in between Begin and End.
	MaxIterations() int64
	// Begin spreads the scalar state over vectors.
	Begin()
	// Enter starts a vector iteration.
	Enter(it Iteration)
	// Define gives the phis their values, for a loop that reads them.
	Define(it Iteration)
	// Evaluate computes what Update needs from other recurrences, before any of those is updated.
	Evaluate(it Iteration)
	// Update takes in the active lanes. Nothing before it may change the state, since the iteration may yet be abandoned.
	Update(it Iteration)
	// End reduces the vectors to the scalar state.
	End()
}

// A VectorLoop is the main vector loop or an epilogue, while it is written.
type VectorLoop struct {
	Context
	// Setup appends to a block before the loop.
	Builder, Setup *irbuild.Builder
	Graph          *expr.Graph
	VF             irbuild.VF
	UF             int
	VFxUF          value
	LaneBits       int // of the narrowest data
	Repeats        bool
	// HasExits says that the loop has uncountable exits, and MayStopEarly that it has those or fallback conditions.
	HasExits, MayStopEarly bool
}

// Context is what the code generator provides to a vector loop.
type Context interface {
	// GetState returns the variable that holds a phi's scalar value between loops.
	GetState(phi *expr.Node) irbuild.Variable
	// Splat returns an invariant in every lane.
	Splat(n *expr.Node) value
	// GetStart returns the iteration of the first lane at Begin.
	GetStart() value
	// GetIndex returns the number of iterations done.
	GetIndex() value
	// CountVectorIterations returns the number of vector iterations since Begin.
	CountVectorIterations() value
	GetGenerator(phi *expr.Node) Generator
	// NewScalarIteration evaluates the nodes of the scalar graph for one iteration.
	NewScalarIteration(index value) Iteration
	// GetScalarRerun returns the block that runs the original loop from its start.
	GetScalarRerun() *ir.Block
}

// An Iteration evaluates nodes, each once, when it is first needed.
type Iteration interface {
	// Vector returns n in each of the UF vectors.
	Vector(n *expr.Node) values
	// Scalar returns n in the first lane.
	Scalar(n *expr.Node) value
	DefineVector(n *expr.Node, parts values)
	DefineScalar(n *expr.Node, v value)
	// ActiveLanes returns a mask for each vector, in which nil stands for all lanes.
	ActiveLanes() values
	// ActiveCount returns the number of leading lanes that are active, or nil for all.
	ActiveCount() value
}

// generator does nothing, for the methods in which a kind has nothing to do.
type generator struct {
	*VectorLoop
	b   *irbuild.Builder
	phi *expr.Node
}

func (r *base) newGenerator(l *VectorLoop) generator { return generator{l, l.Builder, r.phi()} }

func (generator) MaxIterations() int64 { return math.MaxInt64 }
func (generator) Begin()               {}
func (generator) Enter(Iteration)      {}
func (generator) Define(Iteration)     { panic("the loop reads a recurrence that has no running value") }
func (generator) Evaluate(Iteration)   {}
func (generator) End()                 {}

func (k generator) getScalar() value  { return k.b.Get(k.GetState(k.phi)) }
func (k generator) setScalar(v value) { k.b.Set(k.GetState(k.phi), v) }

// countLanes returns VF * UF for a vscale of 1.
func (k generator) countLanes() int { return k.VF.Min * k.UF }

func (k generator) forEachPart(getPart func(part int) value) values {
	return irbuild.Generate(k.UF, getPart)
}

// declareParts returns a variable for each vector of an iteration, all starting as v.
func (k generator) declareParts(name string, v value) irbuild.Variables {
	all := k.b.NewVariables(name, v.Type(), k.UF)
	for _, variable := range all {
		k.b.Set(variable, v)
	}
	return all
}

// getPowers returns the invariant x raised to a power in each lane, by squaring.
func (k generator) getPowers(x *expr.Node, getExponent func(lane int) int) value {
	g, b, laneCount := k.Graph, k.Setup, k.VF.Min
	mul := expr.Mul
	if x.Type.IsFloat() {
		mul = expr.FMul
	}
	one := k.Splat(g.Identity(mul, x.Type))
	var product value
	for bit := 1; bit <= k.countLanes(); bit, x = 2*bit, g.Binary(mul, x, x) {
		setCount := 0
		mask := irbuild.ConstVector(expr.Bool, laneCount, func(lane int) int64 {
			setCount += getExponent(lane) & bit / bit
			return int64(getExponent(lane) & bit / bit)
		})
		if setCount == 0 {
			continue
		}
		factor := k.Splat(x)
		if setCount < laneCount {
			factor = b.Select(mask, factor, one)
		}
		if product != nil {
			factor = b.Mul(product, factor)
		}
		product = factor
	}
	if product == nil {
		return one
	}
	return product
}

// requireNormalPower keeps a float factor so close to 1 that its power is a normal number. The
// program's own values need not overflow, and a power of 0 would turn an infinity into a NaN.
func requireNormalPower(g *expr.Graph, factor *expr.Node, exponent int) []*expr.Node {
	if factor == nil || !factor.Type.IsFloat() {
		return nil
	}
	t := factor.Type
	magnitude, limit := g.Intrinsic("fabs", t, factor), math.Exp2(getExponentRange(t)/float64(exponent))
	return []*expr.Node{g.FCmp(expr.Less, magnitude, g.Float(t, limit)), g.FCmp(expr.Less, g.Float(t, 1/limit), magnitude)}
}

// getExponentRange returns a binary exponent within which floats of type t are normal, with a margin.
func getExponentRange(t expr.Type) float64 {
	if t == expr.F64 {
		return 1000
	}
	return 120
}
