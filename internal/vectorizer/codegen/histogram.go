package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/vplan"
)

// writeScalarStore writes the store src in one iteration. For a histogram, it first combines operand with what the bin holds.
func (it *iteration) writeScalarStore(src ir.Instruction, operand irbuild.Value, to irbuild.Memory, predicate irbuild.Value) {
	b := it.b
	if h, ok := it.Legality.Histograms[src]; ok {
		args := values{operand, operand}
		args[slices.Index(h.Combine.Args, h.Load)] = b.Load(h.Load.Type, irbuild.Scalar, to, predicate)
		operand = b.Apply(h.Combine, args...)
	}
	b.Store(operand, to, predicate)
}

// prepareHistograms evaluates the indices and operands of all histograms, and returns what updates them in the program's order.
func (it *iteration) prepareHistograms() func() {
	b := it.b
	var updates []func(lane int, predicate irbuild.Value)
	for _, s := range it.Plan.Scalar.LiveStores() {
		if _, ok := it.Legality.Histograms[s.Src]; ok {
			updates = append(updates, it.prepareHistogram(s))
		}
	}
	return func() {
		for lane := range it.vf.Min * it.uf {
			isActive := b.ExtractLane(it.accessed[lane/it.vf.Min], lane%it.vf.Min)
			for _, update := range updates {
				update(lane, isActive)
			}
		}
	}
}

func (it *iteration) prepareHistogram(s ifconvert.Store) func(lane int, predicate irbuild.Value) {
	b, a := it.b, it.Stores[slices.IndexFunc(it.Stores, func(a *vplan.Access) bool { return a.Src == s.Src })]
	getOperand, getBase := it.spillLanes(a.Values[0]), it.spillLanes(a.Address)
	getPointer := getBase
	if a.Index != nil {
		getIndex := it.spillLanes(a.Index)
		getPointer = func(lane int) irbuild.Value {
			return b.Binary(expr.PtrAdd, getBase(lane), b.ByConst(expr.Mul, b.Cast(expr.SExt, getIndex(lane), expr.I64), a.Scale))
		}
	}
	return func(lane int, predicate irbuild.Value) {
		defer b.SetSource(a.Src)()
		it.writeScalarStore(a.Src, getOperand(lane), irbuild.Memory{Pointer: getPointer(lane), Align: a.Align}, predicate)
	}
}

// spillLanes returns what reads one lane of n from a buffer, which takes half the issue slots of an extraction.
// The buffer's address is hidden, or LLVM would extract the lanes after all.
func (it *iteration) spillLanes(n *expr.Node) func(lane int) irbuild.Value {
	b, size := it.b, n.Type.Bytes()
	if !n.IsVarying() {
		scalar := it.Scalar(n)
		return func(int) irbuild.Value { return scalar }
	}
	parts := it.Vector(n)
	buffer := irbuild.Memory{Pointer: it.loop.setup.Hide("r", b.AllocateBuffer(size*int64(it.vf.Min*it.uf))), Align: size}
	b.HasHiddenEffects = true
	for part, v := range parts {
		b.Store(v, buffer.Plus(size*int64(part*it.vf.Min)), nil)
	}
	// llc stores a vector of up to 64 bits as an integer, and forwards that to the load of lane 0. LLVM 19 to 22 may then
	// take the whole integer for the index. So the loads get an address that it cannot relate to the stores'.
	if n.Type.Bits*it.vf.Min <= 64 {
		buffer.Pointer = it.loop.setup.Hide("r", buffer.Pointer)
	}
	return func(lane int) irbuild.Value {
		return b.Load(n.Type, irbuild.Scalar, buffer.Plus(size*int64(lane)), nil)
	}
}
