package idiom

import (
	"math"
	"math/bits"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A linearRecurrence is a loop that computes, over GF(2),
//
//	s' + origin = transition * (s + origin) + inputs * x
//
// where s is the bits of its phis in a row, and x the bits of the iteration's input bytes.
type linearRecurrence struct {
	*symbolicLoop
	transition *matrix
	inputs     []uint64 // the column of each bit of x
	origin     uint64
	// zeroBits are bits of s that must be 0 at the start. They stay 0 then.
	zeroBits uint64
}

// findLinearRecurrence returns the recurrence of some carried values. It is nil if they read any other, or if the loop stores.
func (m *matcher) findLinearRecurrence(carried []expr.Carried) *linearRecurrence {
	stateBits := 0
	for _, c := range carried {
		stateBits += c.Phi.Type.Bits
	}
	l := m.findInput()
	if l == nil || stateBits == 0 || stateBits > 64 || len(m.LiveStores()) > 0 {
		return nil
	}
	l.carried = carried
	if next := l.evaluateNextState(0); next != nil {
		return l.newRecurrence(next, 0)
	}
	// A variable that is wider than the CRC may index a table with its high bits, which are 0. Start from
	// the assumption that all bits are, and give it up for those that an iteration can set.
	for zeroBits := uint64(math.MaxUint64); ; {
		next, before := l.evaluateNextState(zeroBits), zeroBits
		if next == nil {
			return nil
		}
		for i, f := range next {
			if f != (form{}) {
				zeroBits &^= 1 << i
			}
		}
		if zeroBits == before {
			return l.newRecurrence(next, zeroBits)
		}
	}
}

// findInput takes the lowest of the addresses that advance by a constant for the start of an iteration's input.
func (m *matcher) findInput() *symbolicLoop {
	g := m.Graph
	var l *symbolicLoop
	for _, load := range m.Loads() {
		address := load.Address()
		for depth := 1; depth <= expr.MaxDepth; depth++ {
			address = g.At(address, depth, g.Index(0))
		}
		step, _ := g.ConstStep(address, 0)
		if step <= 0 || step > maxInputBytes || !m.isConsecutive(address, step) {
			continue
		}
		if l == nil {
			l = &symbolicLoop{matcher: m, inputAddress: address, inputSize: step}
		} else if offset, _ := g.Difference(address, l.inputAddress).Int(); offset < 0 {
			l.inputAddress = address
		}
	}
	return l
}

// evaluateNextState returns the state after an iteration that starts with zeroBits clear, or nil.
func (l *symbolicLoop) evaluateNextState(zeroBits uint64) (next word) {
	it, position := l.newIteration(nil, 0), 0
	l.stepCount = 0
	for _, c := range l.carried {
		it.words[c.Phi] = newWord(c.Phi.Type.Bits, func(i int) form { return form{state: 1 << (position + i) &^ zeroBits} })
		position += c.Phi.Type.Bits
	}
	for _, c := range l.carried {
		x := it.evaluate(c.Next)
		if x == nil || !c.Phi.Type.IsInt() {
			return nil
		}
		next = append(next, x...)
	}
	return next
}

// newRecurrence returns nil if next has a constant term that no origin accounts for.
func (l *symbolicLoop) newRecurrence(next word, zeroBits uint64) *linearRecurrence {
	getColumn := func(hasTerm func(form) bool) (column uint64) {
		for i, f := range next {
			if hasTerm(f) {
				column |= 1 << i
			}
		}
		return column
	}
	r := &linearRecurrence{symbolicLoop: l, zeroBits: zeroBits & (math.MaxUint64 >> (64 - len(next)))}
	r.transition = newMatrix(func(unit uint64) uint64 { return getColumn(func(f form) bool { return f.state&unit != 0 }) })
	for i := range 8 * l.inputSize {
		r.inputs = append(r.inputs, getColumn(func(f form) bool { return f.input[i/64]>>(i%64)&1 != 0 }))
	}
	// The origin is a fixed point for an input of zeros: (transition + 1) * origin = constant.
	var inverse partialMap
	for i, column := range r.transition {
		inverse.define(column^1<<i, 1<<i)
	}
	origin, remainder := inverse.reduce(getColumn(func(f form) bool { return f.constant }))
	if r.origin = origin; remainder != 0 {
		return nil
	}
	return r
}

// getTransitionPower returns the transition over count iterations, where count is a power of two.
func (r *linearRecurrence) getTransitionPower(count int) *matrix {
	power := r.transition
	for range bits.TrailingZeros(uint(count)) {
		power = newMatrix(func(unit uint64) uint64 { return power.apply(power.apply(unit)) })
	}
	return power
}

// readState returns s + origin, in 64 bits.
func (r *linearRecurrence) readState(w *writer) value {
	state, position := irbuild.Index(int64(r.origin)), 0
	for _, c := range r.carried {
		field := w.Cast(expr.ZExt, w.Get(w.GetState(c.Phi)), expr.I64)
		state, position = w.Binary(expr.Xor, w.ByConst(expr.Shl, field, int64(position)), state), position+c.Phi.Type.Bits
	}
	return state
}

// writeState sets the phis from s + origin.
func (r *linearRecurrence) writeState(w *writer, state value) {
	state, position := w.ByConst(expr.Xor, state, int64(r.origin)), 0
	for _, c := range r.carried {
		w.Set(w.GetState(c.Phi), w.Cast(expr.Trunc, w.ByConst(expr.LShr, state, int64(position)), c.Phi.Type))
		position += c.Phi.Type.Bits
	}
}

// Streams are how scalar code hides the latency of the recurrence. Each takes its own part of a block of iterations.
const (
	streamCount      = 4
	streamIterations = 64
)

// writeStreams runs the streams of each block in lockstep. All but the first start at the origin, so
// that the state after a part is the stream's plus the transition of the state before it.
func (r *linearRecurrence) writeStreams(w *writer) {
	const blockIterations = streamCount * streamIterations
	if r.zeroBits != 0 {
		w.Require(w.ByConst(expr.Eq, w.ByConst(expr.And, r.readState(w), int64(r.zeroBits)), 0))
	}
	tripCount, power := w.Evaluate(r.TripCount), r.getTransitionPower(streamIterations)
	rest := w.WriteLoop(irbuild.Index(0), w.ByConst(expr.Sub, tripCount, blockIterations), irbuild.Index(blockIterations), func(block value) {
		streams := make([]irbuild.Variables, streamCount)
		for i := range streams {
			for _, c := range r.carried {
				streams[i] = append(streams[i], w.Declare("stream", w.Get(w.GetState(c.Phi))))
			}
			r.writeState(w, irbuild.Index(0))
		}
		activate := func(stream irbuild.Variables) {
			for i, c := range r.carried {
				w.Set(w.GetState(c.Phi), w.Get(stream[i]))
			}
		}
		w.WriteLoop(block, w.ByConst(expr.Add, block, streamIterations-1), irbuild.Index(1), func(index value) {
			for i, stream := range streams {
				activate(stream)
				w.SetAll(stream, w.EvaluateAt(w.ByConst(expr.Add, index, int64(i*streamIterations)), expr.ListNextValues(r.carried)...))
			}
		})
		activate(streams[0])
		total := r.readState(w)
		for _, stream := range streams[1:] {
			activate(stream)
			total = w.Binary(expr.Xor, power.write(w, total), r.readState(w))
		}
		r.writeState(w, total)
	})
	w.WriteIterations(rest, tripCount)
}
