package slp

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A Context is where a program is written.
type Context struct {
	// Builder takes the code, and Setup what it computes from invariants alone.
	Builder, Setup *irbuild.Builder
	// Evaluate returns an invariant, or the number of the first iteration.
	Evaluate func(n *expr.Node) irbuild.Value
	// Fallback is where a program with AssumedBits goes if they do not suffice. It has changed nothing by then.
	Fallback *ir.Block
	Carried  irbuild.Variables // from Enter
}

// A part is a register in one group of iterations. One or two parts make a vector.
type part struct {
	*register
	group int
}

type writer struct {
	*Program
	Context
	b       *irbuild.Builder
	values  map[[2]part]irbuild.Value
	scalars map[*expr.Node]irbuild.Value
}

// Write writes the loads and the arithmetic. It returns the results, and what writes the stores.
func (p *Program) Write(c Context) (results []irbuild.Value, writeStores func()) {
	w := &writer{p, c, c.Builder, map[[2]part]irbuild.Value{}, map[*expr.Node]irbuild.Value{}}
	if p.AssumedBits != 0 {
		w.b.BranchIfUnlikely(w.getScalar(p.exceedsRanges), c.Fallback, "vec.narrow")
	}
	results = expr.MapAll(p.results, w.getScalar)
	for _, s := range p.scalarStores {
		expr.MapAll([]*expr.Node{s.Address, s.Value, s.Predicate}, w.getScalar)
	}
	for _, s := range p.packedStores {
		w.getValue(w.listParts(s.value))
		w.getValue(w.listParts(s.masks))
		// A block's row may depend on a loaded pointer or offset, which one of its stores overwrites.
		for _, at := range s.windows {
			if at.row.IsInvariant() {
				w.getScalar(at.row)
			}
		}
	}
	nexts := irbuild.Generate(len(p.carried), func(i int) irbuild.Value {
		return w.getLanes(w.listParts(p.carried[i].next), p.carried[i].phis.laneType)
	})
	return results, func() {
		defer w.b.SetSource(nil)()
		w.b.SetAll(c.Carried, nexts)
		for _, s := range p.packedStores {
			w.writeStore(s)
		}
		for _, s := range p.scalarStores {
			w.b.Source = s.Src
			w.b.Store(w.getScalar(s.Value), irbuild.Memory{Pointer: w.getScalar(s.Address), Align: irbuild.GetAlignment(s.Src, s.Value.Type)}, w.getPredicate(s.Predicate))
		}
	}
}

func (w *writer) getPredicate(n *expr.Node) irbuild.Value {
	if n.IsTrue() {
		return nil
	}
	return w.getScalar(n)
}

func (w *writer) getScalar(n *expr.Node) irbuild.Value {
	if n.IsInvariant() || n.Op == expr.Iter {
		return w.Evaluate(n)
	}
	if w.scalars[n] == nil {
		defer w.b.SetSource(n.Src)()
		w.scalars[n] = w.computeScalar(n)
	}
	return w.scalars[n]
}

func (w *writer) computeScalar(n *expr.Node) irbuild.Value {
	switch n.Op {
	case expr.Insert:
		return w.getScalar(n.Args[0])
	case expr.Phi:
		return w.GetFinalValue(w.b, w.Carried, n) // the variables change only with the stores
	case expr.Extract:
		at := w.homes.Get(n.Args[0])
		return w.b.ExtractLane(w.getLanes(w.listParts(at.register), n.Type), at.lane)
	case expr.Reduce:
		return w.writeReduction(expr.Op(n.Aux), n.Type, w.reductions[n])
	case expr.Load:
		return w.b.Load(n.Type, irbuild.Scalar, irbuild.Memory{Pointer: w.getScalar(n.Address()), Align: irbuild.GetAlignment(n.Src, n.Type)}, w.getPredicate(n.Predicate()))
	default:
		return w.b.Apply(n, expr.MapAll(n.Args, w.getScalar)...)
	}
}

func (w *writer) writeReduction(op expr.Op, t expr.Type, registers []*register) irbuild.Value {
	var narrow, wide []irbuild.Value
	for rest := slices.Clone(registers); len(rest) > 0; {
		r := rest[0]
		rest = rest[1:]
		halves := w.pairs[r.skipCopies()]
		if i := slices.IndexFunc(rest, func(other *register) bool {
			return other.skipCopies() != r.skipCopies() && slices.Contains(halves[:], other.skipCopies())
		}); i >= 0 {
			wide, rest = append(wide, w.getLanes([]part{{register: halves[0]}, {register: halves[1]}}, t)), slices.Delete(rest, i, i+1)
		} else {
			narrow = append(narrow, w.getLanes(w.listParts(r), t))
		}
	}
	if count := countLanes(t); len(wide) > 0 {
		total := w.b.CombinePairwise(wide, func(x, y irbuild.Value) irbuild.Value { return w.b.Binary(op, x, y) })
		narrow = append(narrow, w.b.Slice(total, 0, count), w.b.Slice(total, count, count))
	}
	return w.b.ReduceBy(op, narrow...)
}

// listParts returns a register in every group of iterations.
func (w *writer) listParts(r *register) []part { return []part{{r, 0}, {r, 1}}[:w.copies] }

// getInputs returns one input of each part.
func getInputs(parts []part, index int) []part {
	inputs := slices.Clone(parts)
	for i, p := range parts {
		inputs[i].register = p.listInputs()[index]
	}
	return inputs
}

func getVF(parts []part, t expr.Type) irbuild.VF { return irbuild.Fixed(len(parts) * countLanes(t)) }

func (w *writer) getLanes(parts []part, t expr.Type) irbuild.Value {
	return w.b.Reinterpret(w.getValue(parts), t)
}

// getValue returns the vector of the parts, with lanes of any type.
func (w *writer) getValue(parts []part) irbuild.Value {
	var key [2]part
	for i, p := range parts {
		key[i] = part{p.skipCopies(), p.group}
	}
	if parts = key[:len(parts)]; !slices.ContainsFunc(parts, func(p part) bool { return p.register == nil }) {
		if w.values[key] == nil {
			w.values[key] = w.computeValue(parts)
		}
		return w.values[key]
	}
	if all(parts, func(p part) bool { return p.register == nil }) { // no lane matters
		return irbuild.Const(expr.I64, getVF(parts, expr.I64), 0)
	}
	return w.joinParts(parts)
}

func (w *writer) joinParts(parts []part) irbuild.Value {
	return w.b.Concat(w.getLanes(parts[:1], expr.I8), w.getLanes(parts[1:], expr.I8)) // in wider lanes, poison would spread
}

func (w *writer) computeValue(parts []part) irbuild.Value {
	first, last := parts[0], parts[len(parts)-1]
	halves, isPaired := w.pairs[first.register]
	switch {
	case first.kind == loadedRegister && last.kind == loadedRegister:
		return w.writeLoad(parts)
	case first.kind == builtRegister && last.kind == builtRegister && first.laneType == last.laneType:
		return w.writeBuilt(parts)
	case len(parts) == 1 && isPaired:
		whole := w.getLanes([]part{{register: halves[0]}, {register: halves[1]}}, expr.I8)
		return w.b.Slice(whole, slices.Index(halves[:], first.register)*registerBytes, registerBytes)
	case len(parts) == 2 && first.group == last.group && halves != pair{first.register, last.register}:
		return w.joinParts(parts)
	case first.kind == maskedRegister:
		return w.writeMaskedLoad(parts)
	case first.kind == carriedRegister:
		return w.b.Get(w.Carried[w.findCarried(first.register)])
	case first.kind == operationRegister:
		return w.writeOperation(parts)
	case first.kind == negatedRegister:
		return w.writeNegated(parts)
	case first.kind == inductionRegister:
		return w.b.Add(w.getValue(getInputs(parts, 0)), w.getValue(getInputs(parts, 1)))
	}
	return w.writeShuffle(parts)
}

// inGroup returns what a node of the first group of iterations is in another.
func (w *writer) inGroup(n *expr.Node, group int) *expr.Node {
	if group == 0 {
		return n
	}
	return w.advance(n)
}

func (w *writer) writeBuilt(parts []part) irbuild.Value {
	b, t := w.b, parts[0].laneType
	var lanes []*expr.Node
	for _, p := range parts {
		lanes = append(lanes, expr.MapAll(p.lanes, func(n *expr.Node) *expr.Node { return w.inGroup(n, p.group) })...)
	}
	scalars := dropHoles(lanes)
	if all(scalars, (*expr.Node).IsInvariant) {
		b = w.Setup
	}
	switch {
	case all(scalars, func(n *expr.Node) bool { return n == scalars[0] }):
		return b.Splat(w.getScalar(scalars[0]), getVF(parts, t))
	case all(scalars, func(n *expr.Node) bool { return n.Op == expr.Const }):
		return irbuild.ConstVector(t, len(lanes), func(lane int) int64 { return cmp.Or(lanes[lane], scalars[0]).Aux })
	case len(parts) == 2:
		return b.Concat(w.getValue(parts[:1]), w.getValue(parts[1:]))
	}
	// Each scalar is inserted once, and a shuffle repeats it.
	built := b.BuildVector(t, getVF(parts, t), func(lane int) irbuild.Value {
		if n := lanes[lane]; n != nil && slices.Index(lanes, n) == lane {
			return w.getScalar(n)
		}
		return nil
	})
	if seen := new(expr.NodeSet); all(scalars, seen.Add) {
		return built
	}
	return b.Shuffle(built, nil, len(lanes), func(lane int) int { return slices.Index(lanes, lanes[lane]) })
}

func (w *writer) writeOperation(parts []part) irbuild.Value {
	if extended := w.tryExtendedLoad(parts); extended != nil {
		return extended
	}
	b, n := w.b, dropHoles(parts[0].lanes)[0]
	args := irbuild.Generate(len(parts[0].operands), func(i int) irbuild.Value { return w.getLanes(getInputs(parts, i), n.Args[0].Type) })
	defer b.SetSource(n.Src)()
	found, isInstruction := getInstruction(n)
	switch {
	case isInstruction:
		if name := w.target.GetIntrinsic(irbuild.Instruction(n.Aux), len(parts)*registerBits); name != "" {
			return b.Intrinsic(name, irbuild.Type(n.Type, getVF(parts, n.Type)), args...)
		}
		// Only a pack is used where it has no intrinsic, and a target with wider registers has them all. llc matches this form.
		bounds := getBounds(found.extension, n.Type.Bits)
		return b.Cast(expr.Trunc, b.ByConst(expr.SMin, b.ByConst(expr.SMax, b.Concat(args...), bounds.Lo), bounds.Hi), n.Type)
	case n.Calls(compareName):
		return b.Cast(expr.SExt, b.Binary(expr.Op(n.Aux), args[0], args[1]), n.Type)
	case n.Calls(maskedLoadName):
		return args[0]
	case n.Calls(shortProductName):
		name := w.target.GetIntrinsic(irbuild.PairProducts, len(parts)*registerBits)
		return b.Intrinsic(name, args[0].Type(), b.Reinterpret(args[0], expr.I16), b.Reinterpret(args[1], expr.I16))
	case n.Calls(offsetName):
		return b.Add(args[0], args[1])
	case n.Calls(blendName):
		return b.Select(b.GetMaskCondition(b.Reinterpret(args[0], expr.Int(n.Type.Bits))), args[1], args[2])
	}
	return b.Apply(n, args...)
}
