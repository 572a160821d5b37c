package idiom

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/bitfield"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/narrow"
)

// A bitmapUpdate is a loop that sets, clears or inverts one bit of a bitmap in each iteration, as a condition says:
//
//	if (x[i] > 0) bitmap[i / 64] |= 1 << i % 64
//
// A vector of conditions becomes an integer, which updates whole words.
type bitmapUpdate struct {
	*matcher
	bitfield.DividedAddress
	store ifconvert.Store
	flag  bitfield.Flag
	// isReversed says that the first bit of a word is its highest.
	isReversed bool
	// effects holds what an iteration does if its condition is false, and if it is true.
	effects [2]effect
}

// An effect is what one iteration does to its bit.
type effect struct {
	isStored bool
	// fromZero and fromOne are the new value of a bit with that old value.
	fromZero, fromOne bool
}

func mayUpdateBitmap(loop *cfg.Loop) bool {
	for inst := range loop.Each[ir.Instruction]() {
		switch inst.(type) {
		case *ir.InstLShr, *ir.InstAShr, *ir.InstSDiv:
			return len(loop.Children) == 0 && len(listUpdatedAddresses(loop)) > 0
		}
	}
	return false
}

func (m *matcher) matchBitmapUpdate() *Match {
	g, stores := m.Graph, m.LiveStores()
	if len(stores) != 1 || len(m.Carried) > 0 || m.SpeculatesFloats || !stores[0].Value.Type.IsInt() {
		return nil
	}
	address, ok := bitfield.MatchDividedAddress(g, stores[0].Address)
	u, t := &bitmapUpdate{matcher: m, DividedAddress: address, store: stores[0]}, stores[0].Value.Type
	if !ok || !u.Step.Is(1) || u.Scale != t.Bytes() || 1<<u.Shift != t.Bits {
		return nil
	}
	source := u.findSource()
	if source == nil || !u.findEffects(source) {
		return nil
	}
	var inputs []extent
	for _, load := range expr.Find(expr.Load, source) {
		if !load.IsInvariant() {
			inputs = append(inputs, m.getExtent(load.Address(), load.Type.Bytes(), load.Src, false))
		}
	}
	first, last := m.getFirstValue(u.GetAddress(g)), g.At(u.GetAddress(g), 0, g.Plus(m.TripCount, -1))
	match := &Match{Loop: m.assumeDisjoint([]extent{{first, g.Plus(g.Difference(last, first), u.Scale), u.store.Src, true}}, inputs), Description: "bitmap update"}
	match.Loop.Preconditions = append(match.Loop.Preconditions, u.GetPrecondition(g, m.TripCount))
	match.Condition = g.Not(g.ULt(m.TripCount, g.Plus(u.countLeadingIterations(), int64(u.getGroupSize()))))
	match.Write, match.Width = u.write, min(u.getGroupSize(), m.target.RegisterBits/8)
	match.Speedup = float64(min(u.getGroupSize(), m.target.RegisterBits/16))
	return match
}

func (u *bitmapUpdate) isOldWord(n *expr.Node) bool {
	return n.Op == expr.Load && n.Address() == u.store.Address && n.Type == u.store.Value.Type
}

// findSource returns the one value from which the store takes anything but the old word and the position
// of the bit, and sets flag. The old word may pass only through operations that work bit by bit.
func (u *bitmapUpdate) findSource() *expr.Node {
	g, period := u.Graph, int64(1)<<u.Shift
	usesOldWord := expr.DependsOn(slices.DeleteFunc(u.Loads(), func(n *expr.Node) bool { return !u.isOldWord(n) })...)
	var sources []*expr.Node
	isValid := !usesOldWord(u.store.Predicate)
	expr.Walk(func(n *expr.Node) bool {
		switch {
		case u.isOldWord(n) || n.IsInvariant() || bitfield.IsPeriodic(g, n, period):
			return false
		case usesOldWord(n):
			isValid = isValid && n.Type.Bits >= 1<<u.Shift && slices.Contains([]expr.Op{expr.And, expr.Or, expr.Xor, expr.Select, expr.Trunc, expr.ZExt, expr.SExt}, n.Op)
			return true
		}
		if _, isNegation := n.Negated(); isNegation || n.Op.IsExtension() || !u.isElementwise(n) || n.Op == expr.Select && n.Type != expr.Bool {
			isValid = isValid && n.Op != expr.Load && !n.Op.IsLeaf()
			return isValid
		}
		sources = append(sources, n)
		return false
	}, u.store.Value, u.store.Predicate)
	if !isValid || len(sources) != 1 {
		return nil
	}
	if u.flag.Cond = sources[0]; sources[0].Type != expr.Bool {
		if u.flag, isValid = bitfield.MatchBit(g, sources[0], 1); !isValid {
			return nil
		}
	}
	return sources[0]
}

// findEffects evaluates the store for each position and each value of source. Since the old
// word passes only through bitwise operations, a word of zeros and one of ones stand for all.
func (u *bitmapUpdate) findEffects(source *expr.Node) bool {
	g, t := u.Graph, u.store.Value.Type
	evaluate := func(position, flag, oldWord int64) (word int64, isStored, ok bool) {
		mapped := g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
			switch {
			case n == source:
				return g.Const(n.Type, flag)
			case u.isOldWord(n):
				return g.Const(t, oldWord)
			case n.Op == expr.Iter:
				return g.Sub(g.Index(position), u.getFirstValue(u.Position))
			}
			return nil
		})
		if predicate := mapped(u.store.Predicate); !predicate.IsTrue() {
			return oldWord, false, predicate.IsFalse()
		}
		word, ok = mapped(u.store.Value).Int()
		return word, true, ok
	}
	matches := func() bool {
		for position := range int64(t.Bits) {
			bit := int64(1) << position
			if u.isReversed {
				bit = 1 << (int64(t.Bits) - 1 - position)
			}
			for flag := range int64(2) {
				fromZeros, isStored, ok := evaluate(position, flag, 0)
				fromOnes, _, also := evaluate(position, flag, -1)
				found := effect{isStored, fromZeros&bit != 0, fromOnes&bit != 0}
				if position == 0 {
					u.effects[flag] = found
				}
				if !ok || !also || t.Unsigned((fromZeros|^fromOnes)&^bit) != 0 || found != u.effects[flag] {
					return false
				}
			}
		}
		return true
	}
	if matches() {
		return true
	}
	u.isReversed = true
	return matches()
}

func (u *bitmapUpdate) isAlwaysStored() bool { return u.effects[0].isStored && u.effects[1].isStored }

// getGroupSize returns the bits that one store updates. A word that the program skips must not be written.
func (u *bitmapUpdate) getGroupSize() int {
	if u.isAlwaysStored() {
		return max(1<<u.Shift, u.target.RegisterBits/8)
	}
	return 1 << u.Shift
}

// countLeadingIterations returns those before the first whole word.
func (u *bitmapUpdate) countLeadingIterations() *expr.Node {
	return u.Graph.ByConst(expr.And, u.Graph.Neg(u.getFirstValue(u.Position)), 1<<u.Shift-1)
}

func (u *bitmapUpdate) write(w *writer) {
	first, tripCount, groupSize := w.Evaluate(u.countLeadingIterations()), w.Evaluate(u.TripCount), int64(u.getGroupSize())
	w.WriteIterations(irbuild.Index(0), first)
	rest := w.WriteLoop(first, w.ByConst(expr.Sub, tripCount, groupSize), irbuild.Index(groupSize), func(index value) {
		if u.flag.Overflow == nil {
			u.writeGroup(w, index)
			return
		}
		w.IfElse(w.ByConst(expr.Eq, u.collectBits(w, u.flag.Overflow, index), 0),
			func() { u.writeGroup(w, index) }, func() { w.WriteIterations(index, w.ByConst(expr.Add, index, groupSize)) })
	})
	w.WriteIterations(rest, tripCount)
}

func (u *bitmapUpdate) writeGroup(w *writer, index value) {
	flags := u.collectBits(w, u.flag.Cond, index)
	// getBits returns the bits whose effect has a property.
	getBits := func(ifFalse, ifTrue bool) value {
		switch {
		case ifTrue && ifFalse:
			return irbuild.ConstLike(flags, -1)
		case ifTrue:
			return flags
		case ifFalse:
			return w.Not(flags)
		}
		return irbuild.ConstLike(flags, 0)
	}
	var isStored value
	if !u.isAlwaysStored() {
		isStored = w.IsNonzero(getBits(u.effects[0].isStored, u.effects[1].isStored))
	}
	no, yes, to := u.effects[0], u.effects[1], irbuild.Memory{Pointer: w.EvaluateAt(index, u.GetAddress(u.Graph))[0], Align: 1}
	word := getBits(no.fromZero, yes.fromZero)
	if no.fromZero != no.fromOne || yes.fromZero != yes.fromOne {
		old := w.Load(expr.Int(u.getGroupSize()), irbuild.Scalar, to, isStored)
		word = w.Binary(expr.Or, w.And(old, getBits(no.fromOne, yes.fromOne)), w.And(w.Not(old), word))
	}
	w.Store(word, to, isStored)
}

// collectBits returns a condition in a group of iterations, each at its bit.
func (u *bitmapUpdate) collectBits(w *writer, cond *expr.Node, index value) value {
	size := u.getGroupSize()
	mask := u.evaluateLanes(w, narrow.New(u.Graph).KeepingType(cond), index, irbuild.Fixed(size))
	if u.isReversed {
		mask = w.Shuffle(mask, nil, size, func(lane int) int { return lane ^ (1<<u.Shift - 1) })
	}
	return w.Cast(expr.Trunc, w.MaskBits(mask), expr.Int(size))
}
