package ifconvert

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

// induction is a phi that gains the same amount in each iteration. It is found
// here, in the IR, because only the IR says which additions do not wrap.
type induction struct {
	init, step *expr.Node
	// wideStep is the step as each extension sees it, if the phi never wraps for that one.
	wideStep map[expr.Op]*expr.Node
}

func (ind induction) at(g *expr.Graph, depth int) *expr.Node {
	return g.Induction(ind.init, ind.step, depth)
}

// noWrap is the flag that lets each extension move through an operation.
var noWrap = map[expr.Op]llfile.Flags{expr.SExt: llfile.NSW, expr.ZExt: llfile.NUW}

// findInduction follows the phi's next value back to the phi, through additions of
// values from outside the loop. s.values holds the phi's first value meanwhile.
func (s *LoopScope) findInduction(phi *ir.InstPhi) (induction, bool) {
	g, init := s.Graph, s.values[phi]
	if init.Type.IsFloat() || init.Type == expr.Bool || init.Op == expr.Pack {
		return induction{}, false
	}
	ind := induction{init, g.Const(expr.Int(init.Type.Bits), 0), map[expr.Op]*expr.Node{expr.SExt: g.Index(0), expr.ZExt: g.Index(0)}}
	for v := cfg.Incoming(phi, s.Latch); v != phi; {
		inst, ok := v.(ir.Instruction)
		if !ok || s.CFG.LoopOf(s.CFG.BlockOf(v)) != s.Loop {
			return induction{}, false
		}
		var op expr.Op
		var amount *expr.Node
		if v, op, amount = s.matchIncrement(inst); amount == nil {
			return induction{}, false
		}
		ind.step = g.Binary(op, ind.step, amount)
		for _, ext := range []expr.Op{expr.SExt, expr.ZExt} {
			if wide := ind.wideStep[ext]; wide != nil && s.flags(inst).Has(noWrap[ext]) {
				ind.wideStep[ext] = g.Binary(op, wide, g.Cast(ext, amount, expr.I64))
			} else {
				delete(ind.wideStep, ext)
			}
		}
	}
	return ind, true
}

// flags are those of inst, where an "or disjoint" is an addition that never wraps.
func (s *LoopScope) flags(inst ir.Instruction) llfile.Flags {
	flags := s.Func.Flags(inst)
	if flags.Has(llfile.Disjoint) {
		flags |= llfile.NSW | llfile.NUW
	}
	return flags
}

// matchIncrement takes inst apart as "from op amount". The amount is nil if it is none.
func (s *LoopScope) matchIncrement(inst ir.Instruction) (from value.Value, op expr.Op, amount *expr.Node) {
	fixed := func(v value.Value) bool {
		b := s.CFG.BlockOf(v)
		_, scalar := expr.TypeOf(v.Type())
		return scalar && (b == nil || !s.Loop.Contains(b))
	}
	switch inst := inst.(type) {
	case *ir.InstBitCast:
		if t, _ := expr.TypeOf(inst.From.Type()); t == expr.Pointer {
			return inst.From, expr.Add, s.Graph.Index(0)
		}
	case *ir.InstAdd:
		if fixed(inst.Y) {
			return inst.X, expr.Add, s.Value(inst.Y)
		}
		if fixed(inst.X) {
			return inst.Y, expr.Add, s.Value(inst.X)
		}
	case *ir.InstSub:
		if fixed(inst.Y) {
			return inst.X, expr.Sub, s.Value(inst.Y)
		}
	case *ir.InstGetElementPtr:
		for _, index := range inst.Indices {
			if !fixed(index) {
				return nil, 0, nil
			}
		}
		if offset, ok := s.computeOffset(inst, s); ok {
			return inst.Src, expr.Add, offset
		}
	}
	return nil, 0, nil
}

// extend moves an extension of an index inside the arithmetic that cannot wrap,
// so that the result is again a linear function of the iteration.
func (s *LoopScope) extend(ext expr.Op, v value.Value, t expr.Type) *expr.Node {
	g, n := s.Graph, s.Value(v)
	inst, ok := v.(ir.Instruction)
	switch {
	case s.memory != nil && s.extended[extension{ext, v, t}] != nil:
		return s.extended[extension{ext, v, t}]
	case n.IsInvariant():
		return s.extendInvariant(ext, v, t, s)
	case !ok || n.Type.Bits >= t.Bits || !n.IsIndexOnly():
		return g.Resize(ext, n, t)
	case s.outer != nil && !s.Loop.Contains(s.CFG.BlockOf(v)):
		return s.outer.extend(ext, v, t)
	case s.values[v] == nil: // the result of an inner loop
		return g.Cast(ext, n, t)
	}
	if phi, ok := inst.(*ir.InstPhi); ok && s.inductions[phi].wideStep[ext] != nil {
		first := s.extend(ext, cfg.Incoming(phi, s.Preheader), expr.I64)
		return g.Cast(expr.Trunc, induction{init: first, step: s.inductions[phi].wideStep[ext]}.at(g, s.depth), t)
	}
	op, _ := OpOf(inst)
	if op == expr.Or {
		op = expr.Add
	}
	key := extension{ext, v, t}
	if s.extended[key] == nil && s.flags(inst).Has(noWrap[ext]) && (op == expr.Add || op == expr.Sub || op == expr.Mul || op == expr.Shl) {
		s.extended[key] = g.Binary(op, s.extend(ext, *inst.Operands()[0], t), s.extend(ext, *inst.Operands()[1], t))
	}
	if wide := s.extended[key]; wide != nil {
		return wide
	}
	return g.Cast(ext, n, t)
}

type extension struct {
	op expr.Op
	of value.Value
	to expr.Type
}
