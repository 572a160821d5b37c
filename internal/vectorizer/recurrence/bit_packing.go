package recurrence

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/bitfield"
	"llopt/internal/vectorizer/expr"
)

// bitPacking collects one condition of each iteration as a bit of s, where only the last s is used:
//
//	s |= x << i        s = s << 1 | x        s = s >> 1 | x << (width - 1)
//
// A vector of conditions becomes an integer, and s stays a scalar.
type bitPacking struct {
	base
	bitfield.Flag
	combine expr.Op
	// shift is how each iteration moves s, or NoOp if the position of the flag moves instead.
	shift expr.Op
}

func (m *matcher) matchBitPacking(c expr.Carried) Recurrence {
	if !c.Phi.Type.IsInt() || c.Phi.Type.Bits < 8 || c.Phi.Type.Bits&(c.Phi.Type.Bits-1) != 0 {
		return nil
	}
	r := m.matchMovingFlag(c)
	if r == nil {
		r = m.matchShiftedState(c)
	}
	if r == nil || !r.Cond.IsVarying() || expr.DependsOn(c.Phi)(r.Cond) || r.Overflow != nil && r.combine != expr.Or || m.isReadOutside(c) {
		return nil
	}
	r.base = newBase(c)
	r.fallback = r.Overflow
	return r
}

func (m *matcher) matchMovingFlag(c expr.Carried) *bitPacking {
	chain := newChainMatcher(m.Graph, c.Phi)
	input, ok := chain.split(c.Next)
	if !ok || chain.combine == nil || chain.combine.Op != expr.Or && chain.combine.Op != expr.Xor {
		return nil
	}
	flag, ok := bitfield.MatchFlag(m.Graph, input)
	if !ok {
		return nil
	}
	return &bitPacking{Flag: flag, combine: chain.combine.Op}
}

func (m *matcher) matchShiftedState(c expr.Carried) *bitPacking {
	g, t := m.Graph, c.Phi.Type
	for _, shift := range []expr.Op{expr.Shl, expr.LShr} {
		shifted, unit := g.ByConst(shift, c.Phi, 1), int64(1)
		if shift == expr.LShr {
			unit = t.Min()
		}
		chain := newChainMatcher(g, shifted)
		input, ok := chain.split(c.Next)
		if !ok || chain.combine == nil || chain.combine.Op != expr.Or && chain.combine.Op != expr.Xor {
			continue
		}
		if flag, ok := bitfield.MatchBit(g, input, unit); ok {
			return &bitPacking{Flag: flag, combine: chain.combine.Op, shift: shift}
		}
	}
	return nil
}

func (*bitPacking) Name() string { return "bit packing" }

func (r *bitPacking) Traits() Traits {
	isFixed := r.shift == expr.NoOp
	return Traits{SupportsMasking: isFixed, SupportsMaskedInterleaving: isFixed, SupportsOverlap: isFixed}
}

func (r *bitPacking) Operands() []*expr.Node { return []*expr.Node{r.Cond} }

func (r bitPacking) Lower(l *Lowering) Recurrence {
	r.Cond = l.Lower(r.Cond)
	return &r
}

func (r *bitPacking) NewGenerator(l *VectorLoop) Generator {
	return &bitPackingGenerator{r.newGenerator(l), r}
}

type bitPackingGenerator struct {
	generator
	r *bitPacking
}

func (k *bitPackingGenerator) Update(it Iteration) {
	b, r, t := k.b, k.r, k.phi.Type
	state, count := k.getScalar(), min(k.VF.Min, r.Type.Bits)
	for part, mask := range it.Vector(r.Cond) {
		mask = b.And(it.ActiveLanes()[part], mask)
		for first := 0; first < k.VF.Min; first += count {
			lanes := b.Slice(mask, first, count)
			if r.IsDescending || r.shift == expr.Shl {
				lanes = b.Reverse(lanes)
			}
			flags := b.Cast(expr.Trunc, b.MaskBits(lanes), r.Type)
			switch {
			case r.shift == expr.NoOp:
				state = b.Binary(r.combine, state, b.Resize(r.Extension, k.rotateIntoPosition(it, flags, part*k.VF.Min+first, count), t))
			case count == t.Bits:
				state = flags
			case r.shift == expr.Shl:
				state = b.Binary(expr.Or, b.ByConst(expr.Shl, state, int64(count)), flags)
			default:
				state = b.Binary(expr.Or, b.ByConst(expr.LShr, state, int64(count)), b.ByConst(expr.Shl, flags, int64(t.Bits-count)))
			}
		}
	}
	k.setScalar(state)
}

// rotateIntoPosition moves the flags of count lanes, from the lane first on. A rotation is defined for every position.
func (k *bitPackingGenerator) rotateIntoPosition(it Iteration, flags value, first, count int) value {
	b, r, offset := k.b, k.r, int64(first)
	if r.IsDescending {
		offset = int64(-first - count + 1)
	}
	position := b.Add(b.Resize(expr.ZExt, it.Scalar(r.Position), r.Type), irbuild.Const(r.Type, irbuild.Scalar, offset))
	return b.Call("fshl", r.Type, flags, flags, position)
}
