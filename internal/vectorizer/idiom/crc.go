package idiom

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/ifconvert"
)

// A crc is a linear recurrence whose state depends only on the remainder of its input, as a polynomial M, by a polynomial P.
//
// Let phi(M) be the state after the input M, from a state of 0. It is linear, and with k bits in an iteration,
// phi(M * x^k) = transition * phi(M). So if phi(P * x^i) = 0 for each i below k, then phi is 0 for every multiple of P.
type crc struct {
	*linearRecurrence
	bitOrder
	degree     int
	polynomial uint64 // P without its leading term
	// The generated code computes R = M * x^scale modulo P * x^(64 - degree), which has the degree 64 for every CRC.
	scale int
	// toPrefix maps a state to a polynomial that has the same effect when it is added to the next 64 bits of the input.
	// That holds for the states that toResidual maps to 0. fromRemainder maps R to the state.
	toPrefix, toResidual, fromRemainder *matrix
}

// A bitOrder says which bit of the input is which coefficient of M. The first bit has the highest degree.
type bitOrder struct {
	isReflected bool // each byte starts at its lowest bit
	wordSize    int  // the bytes of each group of this size come in reverse order
}

func mayBeCRC(loop *cfg.Loop) bool {
	const maxStores = 2 // of a state that is kept in memory
	hasXor, hasLoad, storeCount := false, false, 0
	for inst := range loop.Each[ir.Instruction]() {
		switch inst.(type) {
		case *ir.InstXor:
			hasXor = true
		case *ir.InstLoad:
			hasLoad = true
		case *ir.InstStore:
			storeCount++
		case *ir.InstFAdd, *ir.InstFMul, *ir.InstFCmp:
			return false
		}
	}
	return hasXor && hasLoad && (storeCount <= maxStores || len(loop.Blocks) == 1 && storesToOneAddress(loop))
}

// storesToOneAddress holds for the unrolled form of a loop that keeps its state in memory.
func storesToOneAddress(loop *cfg.Loop) bool {
	var address value
	for inst := range loop.Each[ir.Instruction]() {
		if store, ok := inst.(*ir.InstStore); ok {
			if address != nil && address != store.Dst {
				return false
			}
			address = store.Dst
		}
	}
	return true
}

func (m *matcher) matchCRC() *Match {
	r := m.findLinearRecurrence(m.Carried)
	if r == nil {
		return nil
	}
	for wordSize := 1; wordSize <= 8 && r.inputSize%int64(wordSize) == 0; wordSize *= 2 {
		for _, isReflected := range []bool{true, false} {
			if c := r.findCRC(bitOrder{isReflected, wordSize}); c != nil {
				return c.newMatch()
			}
		}
	}
	return nil
}

// listResponses returns phi(x^i) for the bits of one iteration, and for 65 more.
func (r *linearRecurrence) listResponses(order bitOrder) (responses []uint64) {
	for i := range r.inputs {
		position := (len(r.inputs) - 1 - i) ^ (order.wordSize-1)<<3
		if !order.isReflected {
			position ^= 7
		}
		responses = append(responses, r.inputs[position])
	}
	for i := range 65 {
		responses = append(responses, r.transition.apply(responses[i]))
	}
	return responses
}

// findPolynomial takes for P the first polynomial that phi maps to 0.
func (r *linearRecurrence) findPolynomial(order bitOrder, responses []uint64) *crc {
	c := &crc{linearRecurrence: r, bitOrder: order}
	var toPolynomial partialMap
	for toPolynomial.define(responses[c.degree], 1<<c.degree) {
		c.degree++
	}
	c.polynomial, _ = toPolynomial.reduce(responses[c.degree])
	return c
}

// dividesAll reports whether phi(P * x^i) is 0 for each i below count.
func (c *crc) dividesAll(responses []uint64, count int) bool {
	for i := range count {
		if (*matrix)(responses[i:]).apply(c.polynomial) != responses[i+c.degree] {
			return false
		}
	}
	return true
}

// findCRC returns nil unless r is a CRC in this order.
func (r *linearRecurrence) findCRC(order bitOrder) *crc {
	responses := r.listResponses(order)
	c := r.findPolynomial(order, responses)
	// A power of x only keeps the last bits of the input. If iterations change no state, the loop is a plain reduction.
	if c.polynomial == 0 || slices.Equal(responses[:c.degree], responses[len(r.inputs):][:c.degree]) || !c.dividesAll(responses, len(r.inputs)) {
		return nil
	}
	c.findStateMaps(responses[:c.degree])
	return c
}

// findStateMaps takes a basis of the states that an input can lead to: phi(x^i) for each i below the degree.
func (c *crc) findStateMaps(states []uint64) {
	var toPrefix partialMap
	for i, state := range states {
		toPrefix.define(state, c.getPower(64+i))
	}
	c.findPrefixMaps(func(bit int) (prefix, residual uint64) { return toPrefix.reduce(1 << bit) })
	// With the first scale, R is the state of a CRC that adds the input to its highest bits. With the second,
	// it is that of one that shifts the input in. Only the second is sure to keep the states distinct.
	for _, scale := range []int{64, 64 - c.degree} {
		var toState partialMap
		isInjective := true
		for i, state := range states {
			isInjective = toState.define(c.getPower(scale+i), state) && isInjective
		}
		if candidate := toState.getMatrix(); isInjective && (c.fromRemainder == nil || candidate.estimateCycles() < c.fromRemainder.estimateCycles()) {
			c.scale, c.fromRemainder = scale, candidate
		}
	}
}

// findPrefixMaps takes the columns of toPrefix and toResidual for each bit of the state that has an effect.
func (c *crc) findPrefixMaps(getColumns func(bit int) (prefix, residual uint64)) {
	c.toPrefix, c.toResidual = new(matrix), new(matrix)
	for bit, column := range c.transition {
		if c.zeroBits>>bit&1 != 0 {
			c.toResidual[bit] = 1 << bit
		} else if column != 0 {
			c.toPrefix[bit], c.toResidual[bit] = getColumns(bit)
		}
	}
}

// getModulus returns P * x^(64 - degree) without its leading term.
func (c *crc) getModulus() uint64 { return c.polynomial << (64 - c.degree) }

// multiplyByX returns polynomial * x^exponent by the modulus.
func (c *crc) multiplyByX(polynomial uint64, exponent int) uint64 {
	for range exponent {
		polynomial = polynomial<<1 ^ polynomial>>63*c.getModulus()
	}
	return polynomial
}

// getPower returns x^exponent by the modulus, as a register holds it.
func (c *crc) getPower(exponent int) uint64 { return c.toRegister(c.multiplyByX(1, exponent)) }

// toRegister returns the bits of a polynomial in the order of the input.
func (c *crc) toRegister(polynomial uint64) uint64 {
	if c.isReflected {
		return bits.Reverse64(polynomial)
	}
	return polynomial
}

// Estimates in cycles, between those of Skylake, Zen and Neoverse.
const (
	lookupLatency      = 7  // of an iteration that indexes a table with its state
	foldCycles         = 4  // for each register of input
	foldOverheadCycles = 45 // for the first block and the final reduction
	issueWidth         = 4
)

// newScalarMatch returns the match for a target on which nothing gains.
func (c *crc) newScalarMatch() *Match {
	var extents []extent
	for _, load := range c.Loads() {
		extents = append(extents, c.getExtent(c.inputAddress, c.inputSize, load.Src, false)) // no store can change a table
	}
	return &Match{
		Loop: c.assumeDisjoint(extents), Speedup: 1, UsesCarrylessMultiply: true, Condition: c.hasIterations(1),
		Details: fmt.Sprintf(": polynomial %#x of degree %d", c.polynomial, c.degree),
	}
}

func (c *crc) newMatch() *Match {
	match := c.newScalarMatch()
	instructionCycles := float64(max(ifconvert.CountInstructions(c.Region.Loop)/int(c.Copies), c.stepCount/2)) / issueWidth
	scalarCycles := max(instructionCycles, lookupLatency)
	if size := getFoldSize(c.target); size != 0 {
		overheadCycles := foldOverheadCycles + c.toPrefix.estimateCycles() + c.toResidual.estimateCycles() + c.fromRemainder.estimateCycles()
		match.Condition = c.hasIterations(max((blockSize+c.inputSize-1)/c.inputSize, int64(math.Ceil(overheadCycles/scalarCycles))))
		match.Write, match.Description = c.writeFolding, "CRC, carry-less multiplication"
		match.Width, match.Speedup = max(size/int(c.inputSize), 1), scalarCycles/foldCycles*float64(size)/float64(c.inputSize)
	} else if c.inputSize <= 2 && (c.hasTable || c.stepCount >= 3*8) { // only then does latency bound the loop
		match.Condition = c.hasIterations(streamCount * streamIterations)
		match.Write, match.Description, match.Speedup = c.writeStreams, fmt.Sprintf("CRC, %d streams", streamCount), 2
	}
	return match
}

// getFoldSize returns the bytes in the widest register that the target multiplies without carries, or 0.
func getFoldSize(target *irbuild.Subtarget) int {
	for size := target.RegisterBits; size >= 128 && target.GetIntrinsic(irbuild.ShuffleBytes, 128) != ""; size /= 2 {
		if target.GetIntrinsic(irbuild.CarrylessProducts, size) != "" {
			return size / 8
		}
	}
	return 0
}
