package idiom

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// This file folds the input of a CRC (Gopal et al., "Fast CRC Computation for Generic Polynomials Using
// PCLMULQDQ Instruction"). A block H * x^64 + L that is n bits before another has the same effect as
// H * (x^(n+64) mod P) + L * (x^n mod P) added to that one, which is two carry-less products.
//
// A register of a reflected CRC holds its bits in reverse order. The product of two such values comes
// out multiplied by x, so their constants have one factor of x less.

const (
	blockSize = 16
	// accumulatorCount covers the latency of the multiplier.
	accumulatorCount = 4
)

type folder struct {
	bitOrder
	w           *writer
	input, size value // size is at least blockSize
	// getFactors returns the multipliers of both halves of each block in laneCount lanes, to move it by distance bits.
	getFactors func(distance, laneCount int) value
	// The block in remainder stands for all input before position.
	remainder, position irbuild.Variable
}

func (c *crc) writeFolding(w *writer) {
	f := &folder{bitOrder: c.bitOrder, w: w, input: w.Evaluate(c.getFirstValue(c.inputAddress)), size: w.ByConst(expr.Mul, w.Evaluate(c.TripCount), c.inputSize)}
	f.getFactors = func(distance, laneCount int) value {
		return c.getFactors(c.multiplyByX(1, distance-c.getProductShift()), laneCount)
	}
	c.writeRemainder(w, f.foldBits(f.foldInput(c.writePrefix(w)), c.scale))
}

// foldInput returns a block that is congruent to the input, with prefix added to its first 64 bits.
func (f *folder) foldInput(prefix value) value {
	f.writeFirstBlocks(prefix)
	if size := getFoldSize(f.w.Target); size > blockSize {
		f.writeStage(accumulatorCount, size)
	}
	f.writeStage(accumulatorCount, blockSize)
	f.writeStage(1, blockSize)
	return f.w.Get(f.remainder)
}

// getHighLane returns which 64-bit lane of a block holds the higher coefficients.
func (o bitOrder) getHighLane() int {
	if o.isReflected {
		return 0
	}
	return 1
}

// load returns size bytes of the input as blocks of two 64-bit lanes.
func (f *folder) load(from irbuild.Memory, size int) value {
	permutation := f.wordSize - 1
	if !f.isReflected {
		permutation ^= blockSize - 1
	}
	bytes := loadBytes(f.w, from, size)
	if permutation != 0 {
		bytes = f.w.Shuffle(bytes, nil, size, func(lane int) int { return lane ^ permutation })
	}
	return f.w.Reinterpret(bytes, expr.I64)
}

// writeFirstBlocks takes in the prefix, and as many bytes as leave whole blocks. Zeros before the input do not change M.
func (f *folder) writeFirstBlocks(prefix value) {
	w := f.w
	// moveEarlier moves the bytes of a block towards its start, or for a negative count towards its end.
	moveEarlier := func(block, count value) value {
		if !f.isReflected {
			count = w.Sub(irbuild.Index(0), count)
		}
		indices := addLaneNumbers(w, count)
		indices = w.Select(w.ByConst(expr.SLt, indices, blockSize), indices, irbuild.ConstLike(indices, -1))
		return w.Reinterpret(shuffleBytes(w, w.Reinterpret(block, expr.I8), indices), expr.I64)
	}
	prefixBlock := w.Insert(irbuild.Const(expr.I64, irbuild.Fixed(2), 0), prefix, f.getHighLane())
	partialSize := w.ByConst(expr.And, f.size, blockSize-1)
	partial := moveEarlier(f.xor(f.load(irbuild.Memory{Pointer: f.input, Align: 1}, blockSize), prefixBlock), w.ByConst(expr.Sub, partialSize, blockSize))
	whole := f.xor(f.load(getAddress(w, f.input, partialSize), blockSize), moveEarlier(prefixBlock, partialSize))
	f.remainder = w.Declare("remainder", f.xor(f.foldBytes(partial, blockSize), whole))
	f.position = w.Declare("position", w.ByConst(expr.Add, partialSize, blockSize))
}

// writeStage takes in count registers of size bytes at a time, while that many are left.
func (f *folder) writeStage(count, size int) {
	w, step := f.w, int64(count*size)
	hasStep := func(position value) value { return w.Not(w.ByConst(expr.ULt, w.Sub(f.size, position), step)) }
	loadAll := func(position value) []value {
		from := getAddress(w, f.input, position)
		return irbuild.Generate(count, func(i int) value { return f.load(from.Plus(int64(i*size)), size) })
	}
	repeat := func(accumulators irbuild.Variables) {
		w.If(hasStep(w.Get(f.position)), func() {
			w.Set(f.position, w.WriteLoop(w.Get(f.position), w.ByConst(expr.Sub, f.size, step), irbuild.Index(step), func(position value) {
				for i, loaded := range loadAll(position) {
					w.Set(accumulators[i], f.xor(f.foldBytes(w.Get(accumulators[i]), int(step)), loaded))
				}
			}))
		})
	}
	if step == blockSize {
		repeat(irbuild.Variables{f.remainder})
		return
	}
	w.If(hasStep(w.Get(f.position)), func() {
		first := loadAll(w.Get(f.position))
		first[0] = f.xor(first[0], w.Slice(f.foldBytes(w.Get(f.remainder), blockSize), 0, size/8))
		accumulators := w.NewVariables("accumulator", first[0].Type(), count)
		w.SetAll(accumulators, first)
		w.Set(f.position, w.ByConst(expr.Add, w.Get(f.position), step))
		repeat(accumulators)
		w.Set(f.remainder, f.foldIntoLast(f.splitBlocks(f.foldIntoLast(w.GetAll(accumulators), size), size), blockSize))
	})
}

func (f *folder) splitBlocks(register value, size int) []value {
	return irbuild.Generate(size/blockSize, func(i int) value { return f.w.Slice(register, 2*i, 2) })
}

// foldIntoLast returns one register that stands for consecutive registers of size bytes.
func (f *folder) foldIntoLast(registers []value, size int) value {
	last := len(registers) - 1
	for i := range last {
		registers[i] = f.foldBytes(registers[i], (last-i)*size)
	}
	return f.w.CombinePairwise(registers, f.xor)
}

func (f *folder) xor(x, y value) value { return f.w.Binary(expr.Xor, x, y) }

func (f *folder) foldBytes(x value, distance int) value { return f.foldBits(x, 8*distance) }

// foldBits returns blocks that are congruent to those of x times x^distance.
func (f *folder) foldBits(x value, distance int) value {
	if distance == 0 {
		return x
	}
	_, vf := irbuild.GetElementAndVF(x)
	return multiplyHalves(f.w, x, f.getFactors(distance, vf.Min))
}

// getProductShift returns the exponent of the power of x that a carry-less product has beyond its factors.
func (c *crc) getProductShift() int { return 1 - c.getHighLane() }

// multiplyBlocks returns blocks that are congruent to those of x times factor * x^getProductShift.
func (c *crc) multiplyBlocks(w *writer, x value, factor uint64) value {
	_, vf := irbuild.GetElementAndVF(x)
	return multiplyHalves(w, x, c.getFactors(factor, vf.Min))
}

// getFactors returns the multipliers of both halves of each block in laneCount lanes.
func (c *crc) getFactors(factor uint64, laneCount int) value {
	var halves [2]uint64
	halves[c.getHighLane()], halves[1-c.getHighLane()] = c.multiplyByX(factor, 64), factor
	return irbuild.ConstVector(expr.I64, laneCount, func(lane int) int64 { return int64(c.toRegister(halves[lane%2])) })
}

// multiplyHalves returns, for each block, the sum of the products of its lanes with those of factors.
func multiplyHalves(w *writer, x, factors value) value {
	return w.Binary(expr.Xor, w.Target.MultiplyCarryless(w.Builder, x, factors, 0), w.Target.MultiplyCarryless(w.Builder, x, factors, 1))
}

// writePrefix returns the polynomial that stands for the state. It goes to the original loop if there is none.
func (c *crc) writePrefix(w *writer) value {
	state := c.readState(w)
	if *c.toResidual != (matrix{}) {
		w.Require(w.ByConst(expr.Eq, c.toResidual.write(w, state), 0))
	}
	return c.toPrefix.write(w, state)
}

// writeRemainder sets the state from a block that is congruent to R.
func (c *crc) writeRemainder(w *writer, block value) {
	var reciprocal uint64
	for i, rest := 0, c.getModulus(); i < 64; i, rest = i+1, c.multiplyByX(rest, 1) {
		reciprocal = reciprocal<<1 | rest>>63
	}
	remainder := c.reduce(w, block, irbuild.Index(int64(c.toRegister(c.getModulus()))), irbuild.Index(int64(c.toRegister(reciprocal))))
	c.writeState(w, c.fromRemainder.write(w, remainder))
}

// reduce returns the remainder of a block by Barrett's method: the quotient is the high half of H * reciprocal,
// where that is floor(x^128 / modulus). Both are as a register holds them, without their leading term x^64.
func (o bitOrder) reduce(w *writer, block, modulus, reciprocal value) value {
	high := o.getHighLane()
	// multiply returns the high half of x times x^64 + factor, but for one term. That is the leading
	// term, or if the CRC is reflected the constant term, which leaves the high half of the product alone.
	multiply := func(x, factor value) value {
		if o.isReflected {
			factor = w.ByConst(expr.Or, w.ByConst(expr.Shl, factor, 1), 1)
		}
		return w.Target.MultiplyCarryless(w.Builder, x, w.Splat(factor, irbuild.Fixed(2)), high)
	}
	quotient := multiply(block, reciprocal)
	if !o.isReflected {
		quotient = w.Binary(expr.Xor, quotient, block)
	}
	remainder := w.ExtractLane(w.Binary(expr.Xor, block, multiply(quotient, modulus)), 1-high)
	if o.isReflected {
		return w.Binary(expr.Xor, remainder, w.Binary(expr.And, w.ExtractLane(quotient, high), w.ByConst(expr.AShr, modulus, 63)))
	}
	return remainder
}
