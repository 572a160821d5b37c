package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
)

const (
	maxShortLanes = 8
	maxLanes      = 256 // of a vector in one of LLVM's vector loops
)

// getElementAndCount returns the element type of t and its lanes, which are 0 for a scalar.
func getElementAndCount(t types.Type) (element expr.Type, lanes int, ok bool) {
	vector, isVector := t.(*types.VectorType)
	if !isVector {
		element, ok = expr.TypeOf(t)
		return element, 0, ok
	}
	element, ok = expr.TypeOf(vector.ElemType)
	return element, int(vector.Len), ok && !vector.Scalable && vector.Len >= 2 && vector.Len <= maxLanes
}

// IsConvertible reports whether the graph has a type for v or its lanes.
func IsConvertible(v value.Value) bool {
	_, _, ok := getElementAndCount(v.Type())
	return ok
}

// GetMaxLanes returns the lanes of the longest vector that the loop makes or stores, or 0.
func GetMaxLanes(loop *cfg.Loop) (lanes int) {
	for _, b := range loop.Blocks {
		for _, inst := range b.Insts {
			v, ok := inst.(value.Value)
			if store, isStore := inst.(*ir.InstStore); isStore {
				v, ok = store.Src, true
			}
			if ok && types.IsVector(v.Type()) {
				lanes = max(lanes, int(v.Type().(*types.VectorType).Len))
			}
		}
	}
	return lanes
}

// packLanes returns the Pack of the nodes that at gives, or its one node for a scalar.
func (conv *Converter) packLanes(lanes int, at func(lane int) *expr.Node) *expr.Node {
	if lanes == 0 {
		return at(0)
	}
	return conv.Graph.Pack(lanes, at)
}

func (conv *Converter) convertLiveInVector(v value.Value, t expr.Type, lanes int) *expr.Node {
	switch v := v.(type) {
	case *constant.Vector:
		return conv.Graph.Pack(lanes, func(lane int) *expr.Node { return conv.Value(v.Elems[lane]) })
	case *constant.ZeroInitializer, *constant.Undef, *constant.Poison:
		return conv.Graph.Pack(lanes, func(int) *expr.Node { return conv.Graph.Zero(t) })
	case ir.Instruction:
		if conv.depth < maxOutsideDepth && conv.isRematerializable(v) {
			conv.depth++
			defer func() { conv.depth-- }()
			if n := conv.convertPure(v, conv); n != nil {
				return n
			}
		}
	}
	if element, ok := llfile.SplatValue(v); ok {
		return conv.Graph.Pack(lanes, func(int) *expr.Node { return conv.Value(element) })
	}
	return conv.Graph.LiveInLanes(t, v, lanes)
}

// oneLane is the view of one lane of each vector operand.
type oneLane struct {
	operands
	g    *expr.Graph
	lane int
}

func (o oneLane) Value(v value.Value) *expr.Node {
	n := o.operands.Value(v)
	if n.Op == expr.Pack {
		return n.Args[o.lane]
	}
	return n
}

func (o oneLane) extend(op expr.Op, v value.Value, t expr.Type) *expr.Node {
	return o.g.Resize(op, o.Value(v), t)
}

func (s *LoopScope) loadLane(t expr.Type, predicate *expr.Node, load *ir.InstLoad, lane int) *expr.Node {
	return s.Load(t, predicate, s.Graph.Plus(s.Value(load.Src), int64(lane)*t.Bytes()), len(s.Body.Stores), load)
}

// convertMaskedLoad takes a masked load, as with which LLVM packs elements that have gaps between them.
// It returns nil for any other call.
func (s *LoopScope) convertMaskedLoad(call *ir.InstCall, predicate *expr.Node) *expr.Node {
	args := llfile.Args(call)
	if llfile.IntrinsicName(call) != "masked.load" || checkAccess(call.Type(), args[0], false) != nil {
		return nil
	}
	t, lanes, _ := getElementAndCount(call.Type())
	mask, passthru := s.Value(args[len(args)-2]), args[len(args)-1]
	load := &ir.InstLoad{Src: args[0], Align: 1} // it stands for the call in questions of aliasing
	s.Func.CopyAliasInfo(load, call)
	return s.Graph.Pack(lanes, func(lane int) *expr.Node {
		if mask.Args[lane].IsFalse() {
			return s.Value(passthru).Args[lane]
		}
		loaded := s.loadLane(t, s.Graph.And(predicate, mask.Args[lane]), load, lane)
		if _, isPoison := passthru.(*constant.Poison); isPoison {
			return loaded
		}
		return s.Graph.Select(mask.Args[lane], loaded, s.Value(passthru).Args[lane])
	})
}

// convertMaskedStore takes a masked store of one of LLVM's vector loops, and reports whether it could.
func (s *LoopScope) convertMaskedStore(call *ir.InstCall, predicate *expr.Node) bool {
	args := llfile.Args(call)
	if !s.InVectorLoop || checkAccess(args[0].Type(), args[1], false) != nil {
		return false
	}
	store, mask := &ir.InstStore{Dst: args[1], Align: 1}, s.Value(args[len(args)-1])
	s.Func.CopyAliasInfo(store, call)
	for lane, v := range s.Value(args[0]).Args {
		if !mask.Args[lane].IsFalse() {
			address := s.Graph.Plus(s.Value(args[1]), int64(lane)*v.Type.Bytes())
			s.Body.Stores = append(s.Body.Stores, Store{Address: address, Value: v, Predicate: s.Graph.And(predicate, mask.Args[lane]), Src: store})
		}
	}
	return true
}

// reductions gives the operation with which each intrinsic combines its lanes, from the first on.
var reductions = map[string]expr.Node{
	"vector.reduce.add": {Op: expr.Add}, "vector.reduce.mul": {Op: expr.Mul},
	"vector.reduce.and": {Op: expr.And}, "vector.reduce.or": {Op: expr.Or}, "vector.reduce.xor": {Op: expr.Xor},
	"vector.reduce.smin": {Op: expr.SMin}, "vector.reduce.smax": {Op: expr.SMax},
	"vector.reduce.umin": {Op: expr.UMin}, "vector.reduce.umax": {Op: expr.UMax},
	"vector.reduce.fadd": {Op: expr.FAdd}, "vector.reduce.fmul": {Op: expr.FMul},
	"vector.reduce.fmin": {Op: expr.Intrinsic, Name: "minnum"}, "vector.reduce.fmax": {Op: expr.Intrinsic, Name: "maxnum"},
	"vector.reduce.fminimum": {Op: expr.Intrinsic, Name: "minimum"}, "vector.reduce.fmaximum": {Op: expr.Intrinsic, Name: "maximum"},
}

// scalarize returns the node of an instruction that computes with short vectors, or nil.
func (conv *Converter) scalarize(inst ir.Instruction, in operands) *expr.Node {
	v, ok := inst.(value.Value)
	if !ok || !IsConvertible(v) {
		return nil
	}
	t, lanes, _ := getElementAndCount(v.Type())
	elementwise := true
	for _, slot := range llfile.Operands(inst) {
		_, own, ok := getElementAndCount((*slot).Type())
		if _, isShuffle := inst.(*ir.InstShuffleVector); !ok && !isShuffle {
			return nil
		}
		elementwise = elementwise && (own == lanes || own == 0)
	}
	switch inst := inst.(type) {
	case *ir.InstExtractElement, *ir.InstInsertElement, *ir.InstShuffleVector:
		return conv.convertShuffle(inst, lanes, in)
	case *ir.InstBitCast:
		element, from, _ := getElementAndCount(inst.From.Type())
		if elementwise = from == lanes; !elementwise && conv.memory != nil && t.IsInt() && element.IsInt() && min(t.Bits, element.Bits) >= 8 && max(t.Bits, element.Bits)%min(t.Bits, element.Bits) == 0 {
			return conv.packLanes(lanes, func(lane int) *expr.Node { return conv.regroupBits(in.Value(inst.From).Lanes(), t, lane) })
		}
	case *ir.InstCall:
		if combine, ok := reductions[llfile.IntrinsicName(inst)]; ok {
			combine.Type, combine.Aux = t, int64(conv.Func.Flags(inst)&llfile.Fast)
			var operands []*expr.Node // a start value, if any, and the lanes
			for _, arg := range llfile.Args(inst) {
				operands = append(operands, in.Value(arg).Lanes()...)
			}
			total := operands[0]
			for _, operand := range operands[1:] {
				total = conv.Graph.WithArgs(&combine, total, operand)
			}
			return total
		}
	}
	if !elementwise || lanes == 0 || conv.convertScalar(inst, t, oneLane{in, conv.Graph, 0}) == nil {
		return nil
	}
	return conv.Graph.Pack(lanes, func(lane int) *expr.Node { return conv.convertScalar(inst, t, oneLane{in, conv.Graph, lane}) })
}

// regroupBits returns one lane of the same bits as lanes of t. Every target is little-endian.
func (conv *Converter) regroupBits(lanes []*expr.Node, t expr.Type, lane int) *expr.Node {
	g, bits := conv.Graph, lanes[0].Type.Bits
	if t.Bits < bits {
		return g.Cast(expr.Trunc, g.ByConst(expr.LShr, lanes[lane*t.Bits/bits], int64(lane*t.Bits%bits)), t)
	}
	joined := g.Zero(t)
	for i, part := range lanes[lane*t.Bits/bits:][:t.Bits/bits] {
		joined = g.Or(joined, g.ByConst(expr.Shl, g.Cast(expr.ZExt, part, t), int64(i*bits)))
	}
	return joined
}

func (conv *Converter) convertShuffle(inst ir.Instruction, lanes int, in operands) *expr.Node {
	switch inst := inst.(type) {
	case *ir.InstExtractElement:
		if at, ok := llfile.IntValue(inst.Index); ok && uint64(at) < uint64(len(in.Value(inst.X).Args)) {
			return in.Value(inst.X).Args[at]
		}
	case *ir.InstInsertElement:
		if at, ok := llfile.IntValue(inst.Index); ok {
			return conv.Graph.Pack(lanes, func(lane int) *expr.Node {
				if int64(lane) == at {
					return in.Value(inst.Elem)
				}
				return in.Value(inst.X).Args[lane]
			})
		}
	case *ir.InstShuffleVector:
		if IsConvertible(inst.X) {
			both := slices.Concat(in.Value(inst.X).Args, in.Value(inst.Y).Args)
			return conv.Graph.Pack(lanes, func(lane int) *expr.Node { return both[uint64(conv.Value(inst.Mask).Args[lane].Aux)%uint64(len(both))] })
		}
	}
	return nil
}
