package idiom

import (
	"fmt"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A braid is one of several independent CRCs that share an iteration's input, each taking one 64-bit word of it.
// Its state after n iterations is phi of the sum of word[j] * G^(n - 1 - j), where G is a residue modulo P.
// That needs phi to be 0 for the multiples of P within a word, and the transition to multiply by G.
type braid struct {
	*crc
	offset int64 // of its word in the input
	// getFactor returns G^exponent as a multiple of x^(64 - degree), so that it is a residue of the modulus too.
	getFactor func(exponent int) uint64
}

const (
	braidWordSize = 8
	// braidUnroll words of a braid take one product each, and its accumulator takes one more.
	braidUnroll = 8
	// minBraidIterations repay the final reductions.
	minBraidIterations = 6
)

func (m *matcher) matchBraids() *Match {
	const maxBraids = maxInputBytes / braidWordSize
	if len(m.Carried) > maxBraids {
		return nil
	}
	var braids []*braid
	for i := range m.Carried {
		b := findBraid(m.findLinearRecurrence(m.Carried[i : i+1]))
		if b == nil {
			return nil
		}
		braids = append(braids, b)
	}
	if len(braids) < 2 {
		return nil
	}
	match := braids[0].newScalarMatch()
	if getFoldSize(m.target) != 0 {
		match.Condition, match.Width, match.Speedup = m.hasIterations(minBraidIterations), 2, 3
		match.Description, match.Write = fmt.Sprintf("CRC in %d braids, carry-less multiplication", len(braids)), func(w *writer) { writeBraids(w, braids) }
	}
	return match
}

// findBraid returns nil unless r, which may be nil, reads just one word.
func findBraid(r *linearRecurrence) *braid {
	if r == nil {
		return nil
	}
	isUsed := func(column uint64) bool { return column != 0 }
	start := slices.IndexFunc(r.inputs, isUsed) &^ 7
	if start < 0 || start+64 > len(r.inputs) || slices.ContainsFunc(r.inputs[start+64:], isUsed) {
		return nil
	}
	r.inputs = r.inputs[start:][:64]
	for _, order := range []bitOrder{{true, 1}, {false, 1}, {true, braidWordSize}, {false, braidWordSize}} {
		b, responses := &braid{offset: int64(start / 8)}, r.listResponses(order)
		if b.crc = r.findPolynomial(order, responses); b.degree < 64 && b.polynomial&1 != 0 && b.dividesAll(responses, 64-b.degree) && b.findFactor((*matrix)(responses)) {
			return b
		}
	}
	return nil
}

// findFactor reports whether the transition is a multiplication, and sets the maps between states and polynomials.
func (b *braid) findFactor(phi *matrix) bool {
	var toMultiple, toState partialMap // the first inverts phi with the highest coefficients of a word
	for i := 64 - b.degree; i < 64; i++ {
		toMultiple.define(phi[i], 1<<i)
	}
	b.getFactor = func(exponent int) uint64 {
		state := phi[0]
		for range exponent {
			state = b.transition.apply(state)
		}
		factor, _ := toMultiple.reduce(state)
		return factor
	}
	for i := range b.degree {
		product := b.multiplyByX(b.getFactor(1), i)
		if phi.apply(product) != b.transition.apply(phi[i]) || !toState.define(b.toRegister(product), phi[i]) {
			return false
		}
	}
	b.fromRemainder = toState.getMatrix()
	b.findPrefixMaps(func(bit int) (prefix, residual uint64) {
		prefix, residual = toMultiple.reduce(b.transition[bit])
		return b.toRegister(prefix), residual
	})
	return true
}

// writeBraids keeps 128 bits for each braid that are congruent to its sum so far.
func writeBraids(w *writer, braids []*braid) {
	var accumulators []irbuild.Variable
	for _, b := range braids {
		prefix := b.writePrefix(w)
		accumulators = append(accumulators, w.Declare("accumulator", b.toLowHalf(w, w.Binary(expr.Xor, prefix, b.loadWord(w, irbuild.Index(0), 0)))))
	}
	index, tripCount := w.Declare("index", irbuild.Index(1)), w.Evaluate(braids[0].TripCount)
	for _, count := range []int{braidUnroll, 1} {
		w.If(w.Not(w.ByConst(expr.ULt, w.Sub(tripCount, w.Get(index)), int64(count))), func() {
			w.Set(index, w.WriteLoop(w.Get(index), w.ByConst(expr.Sub, tripCount, int64(count)), irbuild.Index(int64(count)), func(first value) {
				for i, b := range braids {
					w.Set(accumulators[i], b.addWords(w, w.Get(accumulators[i]), first, count))
				}
			}))
		})
	}
	for i, b := range braids {
		b.writeRemainder(w, b.multiplyBlocks(w, w.Get(accumulators[i]), b.getFactor(1)>>b.getProductShift()))
	}
}

// addWords returns the accumulator after count iterations from first on.
func (b *braid) addWords(w *writer, accumulator, first value, count int) value {
	sum := b.toLowHalf(w, b.loadWord(w, first, count-1))
	for i := range count - 1 {
		word := w.Insert(irbuild.ConstLike(sum, 0), b.loadWord(w, first, i), 0)
		factor := irbuild.ConstLike(word, int64(b.toRegister(b.getFactor(count-1-i)>>b.getProductShift())))
		sum = w.Binary(expr.Xor, sum, w.Target.MultiplyCarryless(w.Builder, word, factor, 0))
	}
	return w.Binary(expr.Xor, sum, b.multiplyBlocks(w, accumulator, b.getFactor(count)>>b.getProductShift()))
}

// loadWord returns the word of the iteration first + distance, as a register holds a polynomial.
func (b *braid) loadWord(w *writer, first value, distance int) value {
	from := irbuild.Memory{Pointer: w.EvaluateAt(first, b.inputAddress)[0], Offset: b.offset + int64(distance)*b.inputSize, Align: 1}
	word := w.Load(expr.I64, irbuild.Scalar, from, nil)
	if b.isReflected == (b.wordSize == braidWordSize) {
		return w.Call("bswap", expr.I64, word)
	}
	return word
}

func (b *braid) toLowHalf(w *writer, word value) value {
	return w.Insert(irbuild.Const(expr.I64, irbuild.Fixed(2), 0), word, 1-b.getHighLane())
}
