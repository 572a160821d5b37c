package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

// Replaced is the loop property of a loop that has a Replacement and is still a candidate for vectorization.
const Replaced = "llopt.replaced"

// A Replacement computes the first TripCount iterations of a loop with another algorithm.
//
//	Condition and Loop.Preconditions hold? ──▶ Write ──▶ the exit, or the rest of the original loop
//	   └──▶ the original code, from its start
type Replacement struct {
	Loop   *canonicalize.Loop
	Target *irbuild.Subtarget
	// Condition may well be false, unlike the preconditions. It implies that TripCount is not 0.
	Condition *expr.Node
	// Prefilter, unless it is nil, is a cheap condition that seldom holds. It is tested first.
	Prefilter *expr.Node
	// IsPartial says that the original loop may run for long when Condition is false, and should be vectorized too.
	IsPartial bool
	// Write does the stores of the iterations, and leaves the final value of each phi in its state variable.
	Write func(*ReplacementWriter)
}

// A ReplacementWriter is the context of Replacement.Write.
type ReplacementWriter struct {
	*irbuild.Builder
	plan *planWriter
}

// AddReplacement writes r beside the code that it replaces.
func (fn *Function) AddReplacement(r *Replacement) {
	l := r.Loop
	w := fn.newPlanWriter(&vplan.Plan{Scalar: l, Graph: l.Graph, Target: r.Target, Legality: &legality.Result{Loop: l}})
	fn.allowVectorWidth(r.Target)
	fn.out.Blocks, fn.alwaysLive = nil, append(fn.alwaysLive, l.Locals...)

	w.redirectEntry()
	if test := w.b.Block; r.Prefilter != nil && !r.Prefilter.IsTrue() {
		w.requireCondition(r.Prefilter, false)
		fn.f.SetWeights(test.Term, []uint32{2000, 1}) // llc then spills in the new code, and keeps it out of the hot path
	}
	w.requireCondition(r.Condition, false)
	w.requireCondition(l.Graph.All(l.Preconditions...), true)
	w.b.Enter(w.b.NewBlock("vec.start"))
	for _, skipped := range l.Skipped {
		w.b.Set(fn.getRedefinition(skipped.Value), w.preheader.Evaluate(skipped.Node))
	}
	w.declareState()
	r.Write(&ReplacementWriter{w.b, w})
	w.b.Set(w.index, w.preheader.Evaluate(l.TripCount))
	w.writeExits()
	fn.after[l.From] = slices.Concat(fn.after[l.From], fn.out.Blocks, []*ir.Block{w.original})

	property := Done
	if r.IsPartial {
		property = Replaced
	}
	for _, member := range l.Members() {
		fn.f.SetLoopProperties(member.Latches[0].Term, member.Latches[0].Term, newProperty(property))
	}
}

// Evaluate returns the value of an invariant.
func (w *ReplacementWriter) Evaluate(n *expr.Node) irbuild.Value { return w.plan.preheader.Evaluate(n) }

// EvaluateAt returns the value of n in the iteration numbered index, with the phis as their state variables hold them.
func (w *ReplacementWriter) EvaluateAt(index irbuild.Value, nodes ...*expr.Node) []irbuild.Value {
	return expr.MapAll(nodes, w.NewEvaluator(index).Scalar)
}

// An Evaluator computes each node of one scalar iteration once, so each call must dominate the next.
type Evaluator interface {
	Scalar(n *expr.Node) irbuild.Value
	DefineScalar(n *expr.Node, v irbuild.Value)
}

// NewEvaluator returns the evaluator of the iteration numbered index.
func (w *ReplacementWriter) NewEvaluator(index irbuild.Value) Evaluator {
	return w.plan.newIteration(w.Builder, index)
}

// GetState returns the variable that holds the value of a phi.
func (w *ReplacementWriter) GetState(phi *expr.Node) irbuild.Variable { return w.plan.state[phi] }

// Require goes to the original code unless cond holds. No store may have been done yet.
func (w *ReplacementWriter) Require(cond irbuild.Value) {
	w.BranchIfUnlikely(w.Not(cond), w.plan.original, "vec.ph")
}

// RunOriginal ends the block with a jump to the original code. No store may have been done yet.
func (w *ReplacementWriter) RunOriginal() { w.Jump(w.plan.original) }

// WriteIterations runs the iterations from first to limit, which may be none, one at a time.
func (w *ReplacementWriter) WriteIterations(first, limit irbuild.Value) {
	w.Set(w.plan.index, first)
	w.If(w.Binary(expr.ULt, first, limit), func() { w.plan.writeScalarLoopUpTo(limit) })
}

// WriteLoop runs body for each position first, first + step, ... that is at most last, and returns the position after them.
// first must be at most last.
func (w *ReplacementWriter) WriteLoop(first, last, step irbuild.Value, body func(position irbuild.Value)) irbuild.Value {
	return w.WriteVariableLoop(first, last, func(position irbuild.Value) irbuild.Value {
		body(position)
		return step
	})
}

// WriteVariableLoop is WriteLoop with a body that returns its step.
func (w *ReplacementWriter) WriteVariableLoop(first, last irbuild.Value, body func(position irbuild.Value) (step irbuild.Value)) irbuild.Value {
	position, header := w.Declare("position", first), w.NewBlock("vec.body")
	w.Enter(header)
	current := w.Get(position)
	next := w.Add(current, body(current))
	w.Set(position, next)
	w.plan.writeLatch(w.Builder, w.Not(w.Binary(expr.ULt, last, next)), header, w.NewBlock("vec.after"), Done)
	return next
}

// IfElse runs onTrue if cond holds, and onFalse otherwise.
func (w *ReplacementWriter) IfElse(cond irbuild.Value, onTrue, onFalse func()) {
	taken, other, after := w.NewBlock("vec.if"), w.NewBlock("vec.else"), w.NewBlock("vec.endif")
	w.Branch(cond, taken, other)
	w.Block = taken
	onTrue()
	w.Jump(after)
	w.Block = other
	onFalse()
	w.Enter(after)
}
