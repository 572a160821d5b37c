package cost

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vecmath"
	"llopt/internal/vectorizer/expr"
)

const loadLatency = 5

// vectorType is a value's type as the ports see it. A scalar has one lane.
type vectorType struct {
	laneCount, laneBits       int
	isVector, isFloat, isMask bool
}

func (r *rater) getVectorType(v value.Value) vectorType {
	element, vf := irbuild.GetElementAndVF(v)
	if isShortFloat(v) {
		element = expr.Type{Kind: expr.FloatKind, Bits: 16}
	}
	t := vectorType{vf.Min, max(element.Bits, 8), vf != irbuild.Scalar, element.IsFloat(), element.Bits == 1}
	if info := r.values[v]; t.isMask && info != nil && info.maskBits > 0 {
		t.laneBits = info.maskBits
	}
	return t
}

func isShortFloat(v value.Value) bool {
	if vector, ok := v.Type().(*types.VectorType); ok {
		return llfile.IsShortFloat(vector.ElemType)
	}
	return llfile.IsShortFloat(v.Type())
}

func (r *rater) countTypeRegisters(t vectorType) float64 {
	return math.Ceil(float64(t.laneCount*t.laneBits) / float64(r.Target.RegisterBits))
}

func (r *rater) rateBlock(b *ir.Block) (total Usage) {
	for _, inst := range b.Insts {
		info := &valueInfo{}
		if v, ok := inst.(value.Value); ok {
			info = r.values[v]
		}
		if info.isAffine = r.isAffine(b, inst); !info.isAffine {
			var u Usage
			u, info.latency = r.rateInstruction(inst, info)
			total = total.Plus(u, 1)
		} else if _, isPhi := inst.(*ir.InstPhi); isPhi {
			total.Scalar += 0.5 // its increment, which strength reduction may share with another's
		}
	}
	total.Scalar += float64(min(max(len(cfg.Succs(b))-1, 0), 4))
	return total
}

// isAffine reports whether inst is an induction of a loop, or scalar arithmetic on inductions and invariants.
func (r *rater) isAffine(b *ir.Block, inst ir.Instruction) bool {
	v, ok := inst.(value.Value)
	if !ok || r.loop == nil || !types.IsInt(v.Type()) && !types.IsPointer(v.Type()) {
		return false
	}
	switch inst := inst.(type) {
	case *ir.InstPhi:
		loop := r.CFG.LoopOf(b)
		return loop.Header == b && r.isIncrementOf(inst, cfg.Incoming(inst, loop.Latches[0]))
	case *ir.InstCall:
		return r.isLoopConstant(inst)
	case *ir.InstAdd, *ir.InstSub, *ir.InstMul, *ir.InstShl, *ir.InstOr, *ir.InstSExt, *ir.InstZExt, *ir.InstTrunc, *ir.InstGetElementPtr:
		return !slices.ContainsFunc(inst.Operands(), func(slot *value.Value) bool { return r.values[*slot] != nil && !r.values[*slot].isAffine })
	}
	return false
}

func (r *rater) isIncrementOf(phi *ir.InstPhi, next value.Value) bool {
	switch next := next.(type) {
	case *ir.InstAdd:
		return r.isLoopConstant(next.Y) && r.isIncrementOf(phi, next.X) || r.isLoopConstant(next.X) && r.isIncrementOf(phi, next.Y)
	case *ir.InstSub:
		return r.isLoopConstant(next.Y) && r.isIncrementOf(phi, next.X)
	case *ir.InstGetElementPtr:
		return r.isLoopConstant(next.Indices[len(next.Indices)-1]) && r.isIncrementOf(phi, next.Src)
	}
	return next == phi
}

// isLoopConstant reports whether v is an invariant, or a multiple of vscale that llc will hoist.
func (r *rater) isLoopConstant(v value.Value) bool {
	switch v := v.(type) {
	case *ir.InstMul:
		return r.values[v] == nil || r.values[v.Y] == nil && r.isLoopConstant(v.X)
	case *ir.InstCall:
		return r.values[v] == nil || llfile.IntrinsicName(v) == "vscale"
	}
	return r.values[v] == nil
}

// rateInstruction returns the usage and the latency of inst, and sets the maskBits of its info.
func (r *rater) rateInstruction(inst ir.Instruction, info *valueInfo) (Usage, float64) {
	slots := llfile.Operands(inst)
	for _, slot := range slots {
		if v, ok := inst.(value.Value); ok && types.IsVector((*slot).Type()) && types.IsVector(v.Type()) && info.maskBits == 0 {
			info.maskBits = r.getVectorType(*slot).laneBits
		}
	}
	switch inst := inst.(type) {
	case *ir.InstPhi, *ir.InstFreeze, *ir.InstPtrToInt, *ir.InstIntToPtr, *ir.InstExtractValue, *ir.InstInsertValue, *ir.InstAlloca:
		return Usage{}, 0
	case *ir.InstGetElementPtr:
		if types.IsVector(inst.Type()) {
			return Usage{Vector: r.countTypeRegisters(r.getVectorType(inst))}, 1
		}
		return Usage{}, 0
	case *ir.InstLoad:
		return r.rateLoad(inst), loadLatency
	case *ir.InstStore:
		return r.rateStore(r.getVectorType(inst.Src)), 0
	case *ir.InstBitCast:
		return r.rateBitCast(r.getVectorType(inst.From), r.getVectorType(inst))
	case *ir.InstExtractElement, *ir.InstInsertElement, *ir.InstShuffleVector:
		return r.rateShuffle(inst)
	case *ir.InstCall:
		return r.rateCall(inst)
	}
	v, ok := inst.(value.Value)
	if !ok || len(slots) == 0 {
		return r.rateOperation(llfile.Opcode(inst), vectorType{})
	}
	t, from := r.getVectorType(v), r.getVectorType(*slots[0])
	name := r.classify(inst, t)
	switch {
	case name == "":
		return Usage{}, 0
	case name == "fptrunc" && v.Type() == llfile.BFloat && !r.Target.ConvertsBFloat,
		(name == "fptrunc" && types.Equal(v.Type(), types.Half) || name == "fpext" && types.Equal((*slots[0]).Type(), types.Half)) && !r.Target.ConvertsHalf:
		return r.rateOperation("softfloat", t)
	case t.isVector && from.isVector && from.isMask:
		return r.rateOnMask(inst, name, from, t)
	case t.isVector && (operations[name].row == "convert" || operations[name].row == "uconvert"):
		return r.rateConversion(name, from, t)
	case from.laneBits > t.laneBits || t.isMask:
		t.laneBits = from.laneBits
	}
	t.isFloat = t.isFloat || from.isFloat
	if _, isLoad := (*slots[0]).(*ir.InstLoad); isLoad && operations[name].row == "extend" && !t.isVector {
		return Usage{}, 0
	}
	return r.rateOperation(name, t)
}

// classify returns the key of an instruction in operations, or "" if it is part of another.
func (r *rater) classify(inst ir.Instruction, t vectorType) string {
	name := llfile.Opcode(inst)
	var byConstant, byUniform bool
	var c int64
	if slots := inst.Operands(); len(slots) == 2 {
		c, byConstant = irbuild.GetConstant(*slots[1])
		byUniform = byConstant || r.isSplat(*slots[1])
	}
	switch inst := inst.(type) {
	case *ir.InstShl, *ir.InstLShr, *ir.InstAShr:
		if !byUniform {
			return "varshift"
		}
		if name == "ashr" && t.laneBits != 8 && t.laneBits != 64 {
			return "shift"
		}
	case *ir.InstMul:
		if byConstant && bits.OnesCount64(uint64(c)) <= 1 || byConstant && !t.isVector && c > 0 && c < 10 {
			return "shift"
		}
		if t.isVector && t.laneBits == 64 && isExtended(inst.X) && isExtended(inst.Y) {
			if _, isSigned := inst.X.(*ir.InstSExt); isSigned {
				return "signedproduct"
			}
			return "dot"
		}
	case *ir.InstUDiv, *ir.InstSDiv, *ir.InstURem, *ir.InstSRem:
		if byConstant {
			return "constdiv"
		}
	case *ir.InstICmp:
		if slices.Contains([]enum.IPred{enum.IPredULT, enum.IPredULE, enum.IPredUGT, enum.IPredUGE}, inst.Pred) {
			return "ult"
		}
	case *ir.InstXor:
		if t.isMask && byConstant {
			return ""
		}
	case *ir.InstSelect:
		if test, ok := inst.Cond.(*ir.InstFCmp); ok && (test.X == inst.ValueTrue && test.Y == inst.ValueFalse || test.Y == inst.ValueTrue && test.X == inst.ValueFalse) {
			return "" // the two are a minimum or a maximum
		}
	}
	return name
}

func (r *rater) isSplat(v value.Value) bool {
	if shuffle, ok := v.(*ir.InstShuffleVector); ok {
		_, ok = shuffle.Mask.(*constant.ZeroInitializer)
		return ok
	}
	return !types.IsVector(v.Type())
}

// isExtended reports whether v has 32 significant bits.
func isExtended(v value.Value) bool {
	switch v := v.(type) {
	case *ir.InstSExt, *ir.InstZExt, constant.Constant:
		return true
	case *ir.InstAnd:
		mask, ok := irbuild.GetConstant(v.Y)
		return ok && mask>>32 == 0
	case *ir.InstLShr:
		count, ok := irbuild.GetConstant(v.Y)
		return ok && count >= 32
	case *ir.InstShuffleVector:
		return isExtended(v.X)
	case *ir.InstInsertElement:
		return isExtended(v.Elem)
	}
	return false
}

// rateOperation rates an element-wise operation on the type t.
func (r *rater) rateOperation(name string, t vectorType) (Usage, float64) {
	op, ok := operations[name]
	if !ok {
		op, r.unknown = operations["call"], cmp.Or(r.unknown, name)
	}
	var scalar Usage
	switch {
	case op.port == dividerPort:
		scalar = Usage{Scalar: 1, Divider: getDividerCycles(t.isFloat, t.laneBits, t.laneBits)}
	case t.isFloat && op.scalarSlots < 10:
		scalar = op.port.use(op.scalarSlots)
	default:
		scalar = Usage{Scalar: op.scalarSlots}
	}
	if !t.isVector {
		return scalar, op.latency * min(math.Ceil(op.scalarSlots-0.4), 1)
	}
	registers, slots := r.countTypeRegisters(t), r.Target.GetCost(op.row, t.laneBits)
	switch {
	case slots == irbuild.Scalarized || t.laneBits&(t.laneBits-1) != 0 || op.row == "div" && !r.Target.HasIntegerDivision:
		return Usage{}.Plus(scalar.Plus(Usage{Vector: 1.5, Shuffles: 1.5}, 1), float64(t.laneCount)), op.latency + 6
	case op.port == dividerPort:
		return Usage{Vector: registers, Divider: registers * getDividerCycles(t.isFloat || op.row != "div", t.laneBits, min(t.laneCount*t.laneBits, r.Target.RegisterBits))}, op.latency
	}
	return Usage{}.Plus(op.port.use(slots), registers), max(math.Floor(op.latency), slots/2)
}

// rateConversion rates one between integers and floats. Only a 64-bit integer makes it slow, not a double.
func (r *rater) rateConversion(name string, from, to vectorType) (Usage, float64) {
	integer, float := from, to
	if from.isFloat {
		integer, float = to, from
	}
	var resize Usage
	if integer.laneBits < 32 {
		name, integer.laneBits, resize.Shuffles = "convert", 32, r.countTypeRegisters(float)
	}
	u, latency := r.rateOperation(name, integer)
	return resize.Plus(u, max(r.countTypeRegisters(float)/r.countTypeRegisters(integer), 1)), latency
}

// rateOnMask rates an instruction whose first operand is a vector of conditions.
func (r *rater) rateOnMask(inst ir.Instruction, name string, mask, t vectorType) (Usage, float64) {
	if r.Target.HasMaskRegisters && t.isMask {
		return Usage{Vector: 0.5}, 1
	}
	if _, isSelect := inst.(*ir.InstSelect); !isSelect {
		name = "add"
	} else if t.isMask || slices.ContainsFunc(inst.Operands()[1:], func(slot *value.Value) bool { c, ok := irbuild.GetConstant(*slot); return ok && c == 0 }) {
		name = "and"
	}
	if _, isExtension := inst.(*ir.InstSExt); isExtension && !r.Target.HasMaskRegisters {
		return r.rateMaskResize(mask, t), 0
	}
	u, latency := r.rateOperation(name, t)
	return u.Plus(r.rateMaskResize(mask, t), 1), latency
}

// rateMaskResize rates packing or extending a mask to the lane size of t.
func (r *rater) rateMaskResize(mask, t vectorType) Usage {
	if mask.laneBits == t.laneBits || r.Target.HasMaskRegisters {
		return Usage{}
	}
	return Usage{Shuffles: 1.25 * max(r.countTypeRegisters(mask), r.countTypeRegisters(t))}
}

func (r *rater) rateBitCast(from, to vectorType) (Usage, float64) {
	switch {
	case from.isMask && from.isVector && !r.Target.HasMaskRegisters:
		return Usage{Vector: r.Target.GetCost("movemask", 8), Shuffles: r.countTypeRegisters(from) - 1}, 3
	case from.isVector != to.isVector || !from.isVector && from.isFloat != to.isFloat:
		return Usage{Vector: 0.5}, 2
	}
	return Usage{}, 0
}

// rateLoad adds a stall to a vector load that may come from a buffer, in which it straddles the stores that have just filled it.
func (r *rater) rateLoad(load *ir.InstLoad) Usage {
	t := r.getVectorType(load)
	u := Usage{Loads: r.countTypeRegisters(t)}
	if t.isVector && r.isInBuffer(load.Src, 3) {
		u.Stalls = 10
	}
	return u
}

// isInBuffer reports whether p may point to a varying offset of a staging buffer.
func (r *rater) isInBuffer(p value.Value, depth int) bool {
	switch p := p.(type) {
	case *ir.InstPhi:
		return depth > 0 && slices.ContainsFunc(p.Incs, func(inc *ir.Incoming) bool { return r.isInBuffer(inc.X, depth-1) })
	case *ir.InstGetElementPtr:
		local, ok := p.Src.(*ir.InstAlloca)
		return ok && local.Name() == irbuild.StagingName
	}
	return false
}

// rateStore counts a store of more than 128 bits as more than one, since most cores commit one in a cycle.
func (r *rater) rateStore(t vectorType) Usage {
	if t.isVector {
		return Usage{Stores: 1.5 * r.countTypeRegisters(t)}
	}
	return Usage{Stores: 1}
}

func (r *rater) rateCall(call *ir.InstCall) (Usage, float64) {
	name, args := llfile.IntrinsicName(call), llfile.Args(call)
	var t vectorType // the widest of the result and the arguments
	for _, v := range append(slices.Clip(args), call) {
		if own := r.getVectorType(v); own.laneCount*own.laneBits > t.laneCount*t.laneBits && (own.isVector || !t.isVector) && !types.IsPointer(v.Type()) {
			t = own
		}
	}
	_, isAsm := llfile.AsmText(call)
	combine, isReduction := strings.CutPrefix(name, "vector.reduce.")
	switch {
	case isAsm, name == "assume", name == "expect", strings.HasPrefix(name, "lifetime."), strings.HasPrefix(name, "dbg."), strings.HasPrefix(name, "noalias."):
		return Usage{}, 0
	case vecmath.Find(name) != nil && t.isVector && t.laneBits >= 32 && r.Func.Flags(call).Has(llfile.AFn):
		e := r.RateInstructions(vecmath.Find(name).WriteFastPath(r.Func.NewScratch(), r.Target, args))
		return e.Usage, e.Latency
	case name == "", vecmath.Find(name) != nil && !t.isVector:
		return r.rateOperation("call", vectorType{})
	case name == "trunc":
		name = "rounding"
	case name == "scmp" || name == "ucmp" || strings.HasSuffix(name, ".with.overflow"):
		name = "minmax"
	case name == "memcpy" || name == "memmove" || name == "memset" || name == "prefetch":
		return Usage{Loads: 1, Stores: 1}, 0
	case name == "stacksave" || name == "stackrestore":
		return Usage{Scalar: 1}, 1
	case isReduction:
		return r.rateReduction(call, combine, t)
	case strings.HasPrefix(name, "masked."):
		return r.rateMaskedAccess(name, t)
	}
	switch class := r.Target.ClassifyIntrinsic(name); class {
	case "":
		return r.rateOperation(name, t)
	case "load", "store":
		return r.rateStructureAccess(call, class == "store")
	default:
		return r.rateOperation(class, t)
	}
}

func (r *rater) rateReduction(call *ir.InstCall, combine string, t vectorType) (Usage, float64) {
	lanes := float64(t.laneCount)
	switch {
	case (combine == "fadd" || combine == "fmul") && !r.Func.Flags(call).Has(llfile.Reassoc):
		return Usage{Vector: lanes, Shuffles: lanes}, lanes * operations[combine].latency
	case t.isMask:
		return Usage{Vector: 1 + r.countTypeRegisters(t)}, 3
	}
	rounds := math.Log2(min(lanes, float64(r.Target.RegisterBits/t.laneBits)))
	return Usage{Vector: rounds + r.countTypeRegisters(t), Shuffles: rounds}, 3 * rounds
}

func (r *rater) rateMaskedAccess(name string, t vectorType) (Usage, float64) {
	lanes, isStore := float64(t.laneCount), name != "masked.load" && name != "masked.gather"
	each, whole := Usage{Loads: 1}, Usage{Loads: r.countTypeRegisters(t)}
	if isStore {
		each, whole = Usage{Stores: 1}, r.rateStore(t)
	}
	switch isContiguous := name == "masked.load" || name == "masked.store"; {
	case isContiguous && r.Target.CanMask(t.laneBits):
		whole.Vector = r.countTypeRegisters(t) * r.Target.GetCost(name, t.laneBits)
		return whole, loadLatency + 2
	case !isContiguous && r.Target.MinGatherBits != 0:
		return Usage{}.Plus(each.Plus(Usage{Vector: 2.5}, 1), lanes), 20
	}
	// llc branches around each lane.
	return Usage{}.Plus(each.Plus(Usage{Scalar: 4, Vector: 1.5, Shuffles: 1.5}, 1), lanes), 20
}

// rateStructureAccess rates a target's load or store of one or more vectors.
func (r *rater) rateStructureAccess(call *ir.InstCall, isStore bool) (Usage, float64) {
	vectorCount := 1.0
	if members, ok := call.Type().(*types.StructType); ok {
		vectorCount = float64(len(members.Fields))
	} else if isStore {
		vectorCount = float64(len(call.Args) - 2)
	}
	shuffles := vectorCount * min(vectorCount-1, 1)
	if isStore {
		return Usage{Stores: 1.5 * vectorCount, Shuffles: shuffles}, 0
	}
	return Usage{Loads: vectorCount, Shuffles: shuffles}, loadLatency + 2
}
