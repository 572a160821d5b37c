package codegen

import (
	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// A Preheader evaluates invariant nodes, each once.
type Preheader struct {
	Builder *irbuild.Builder
	values  map[*expr.Node]irbuild.Value
}

// NewPreheader appends to the current block of b, also after b has moved on.
func NewPreheader(b *irbuild.Builder) *Preheader {
	return &Preheader{new(*b), map[*expr.Node]irbuild.Value{}}
}

// Evaluate returns the value of an invariant.
func (p *Preheader) Evaluate(n *expr.Node) irbuild.Value {
	if n.Op == expr.Const {
		return irbuild.Const(n.Type, irbuild.Scalar, n.Aux)
	}
	b, v := p.Builder, p.values[n]
	if v != nil {
		return v
	}
	switch n.Op {
	case expr.LiveIn:
		if v = n.Value; n.Aux > 0 {
			v = b.ExtractLane(v, int(n.Aux-1))
		} else if llfile.IsShortFloat(v.Type()) {
			v = b.Cast(expr.Bitcast, v, n.Type)
		}
		// The program may use this only under a predicate, and it may be poison otherwise.
		if _, isComputed := v.(ir.Instruction); isComputed && n.Type != expr.Pointer {
			v = b.Freeze(v)
		}
	case expr.Load:
		var predicate irbuild.Value
		if !n.Predicate().IsTrue() {
			predicate = p.Evaluate(n.Predicate())
		}
		v = b.Load(n.Type, irbuild.Scalar, irbuild.Memory{Pointer: p.Evaluate(n.Address()), Align: irbuild.GetAlignment(n.Src, n.Type)}, predicate)
	default:
		v = b.Apply(n, expr.MapAll(n.Args, p.Evaluate)...)
	}
	p.values[n] = v
	return v
}
