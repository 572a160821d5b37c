package idiom

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// This file writes a tableCRC:
//
//	probe ──▶ the tables are a CRC's? ──▶ derive the constants ──▶ fold ──▶ the remaining iterations
//	  └──────────────────┴─────────────────────────────────────────────────────────┘

func (c *tableCRC) write(w *writer) {
	tripCount, index := w.Evaluate(c.TripCount), w.Declare("index", irbuild.Index(0))
	var isReadable value
	if c.needsProbe() {
		isReadable = c.writeProbe(w, index, w.ByConst(expr.Sub, tripCount, c.getMinTripCount()))
	}
	w.If(isReadable, func() {
		modulus := c.loadModulus(w)
		w.If(c.writeTableTest(w, modulus), func() {
			limit := w.ByConst(expr.Sub, tripCount, c.countLastIterations())
			c.writeFolding(w, modulus, w.Get(index), limit)
			w.Set(index, limit)
		})
	})
	w.WriteIterations(w.Get(index), tripCount)
}

// writeProbe runs iterations, up to the one numbered last, until they have read the first and the last entry of the tables. It returns
// whether they have: all that lies between is then in one object, and may be read. That takes about 400 iterations.
func (c *tableCRC) writeProbe(w *writer, index irbuild.Variable, last value) value {
	g, carried := c.Graph, c.carried[0]
	firstEntry, lastEntry := c.findEnds()
	ends := []*expr.Node{firstEntry, lastEntry}
	isRead := irbuild.Variables{w.Declare("read", w.Evaluate(g.False())), w.Declare("read", w.Evaluate(g.False()))}
	areBothRead := func() value { return w.And(w.Get(isRead[0]), w.Get(isRead[1])) }
	w.WriteVariableLoop(irbuild.Index(0), last, func(value) value {
		current := w.Get(index) // the loop's own position would make each load wait for the test before it
		it := w.NewEvaluator(current)
		for i, end := range ends {
			for _, l := range c.lookups {
				if offset, _ := g.Difference(end, l.table).Int(); offset >= 0 && offset < c.getTableSize() {
					w.Set(isRead[i], w.Binary(expr.Or, w.Get(isRead[i]), it.Scalar(g.Eq(g.Difference(l.load.Address(), l.table), g.Index(offset)))))
				}
			}
		}
		w.Set(w.GetState(carried.Phi), it.Scalar(carried.Next))
		w.Set(index, w.ByConst(expr.Add, current, 1))
		return w.Select(areBothRead(), irbuild.Index(expr.MaxIterations), irbuild.Index(1))
	})
	return areBothRead()
}

// toRegister returns the low width bits of x at their position in a register, and fromRegister undoes that.
func (c *tableCRC) toRegister(w *writer, x value) value {
	x = w.ByConst(expr.Shl, w.Resize(expr.ZExt, x, expr.I64), int64(64-c.width))
	if c.isReflected {
		return w.ByConst(expr.LShr, x, int64(64-c.width))
	}
	return x
}

func (c *tableCRC) fromRegister(w *writer, x value, t expr.Type) value {
	if !c.isReflected {
		x = w.ByConst(expr.LShr, x, int64(64-c.width))
	}
	return w.Resize(expr.ZExt, x, t)
}

// loadModulus returns Q without its leading term, which is the entry for the polynomial 1.
func (c *tableCRC) loadModulus(w *writer) value {
	from := irbuild.Memory{Pointer: w.Evaluate(c.tables[0]), Offset: c.entryType.Bytes() << c.getIndexBit(0), Align: 1}
	return c.toRegister(w, w.Freeze(w.Load(c.entryType, irbuild.Scalar, from, nil)))
}

// getIndexBit returns the bit of an index that is the coefficient of x^exponent.
func (c *tableCRC) getIndexBit(exponent int) int {
	if c.isReflected {
		return 7 - exponent
	}
	return exponent
}

// writeTableTest compares every entry of every table with what the modulus gives.
func (c *tableCRC) writeTableTest(w *writer, modulus value) value {
	const rowBits = 4
	t, vf := c.entryType, irbuild.Fixed(1<<rowBits)
	zeros := irbuild.Const(t, vf, 0)
	power, differences := w.Declare("power", modulus), w.Declare("differences", zeros)
	w.WriteLoop(irbuild.Index(0), irbuild.Index(int64(len(c.tables)-1)), irbuild.Index(1), func(z value) {
		table := w.Evaluate(c.tables[0])
		for i, other := range c.tables[1:] {
			table = w.Select(w.ByConst(expr.Eq, z, int64(i+1)), w.Evaluate(other), table)
		}
		// An entry is the sum of those for the low and for the high half of its index.
		halves := [2]value{zeros, zeros}
		for exponent := range 8 {
			bit := c.getIndexBit(exponent)
			hasBit := irbuild.ConstVector(t, vf.Min, func(lane int) int64 { return -int64(lane >> (bit % rowBits) & 1) })
			halves[bit/rowBits] = w.Binary(expr.Xor, halves[bit/rowBits], w.Binary(expr.And, w.Splat(c.fromRegister(w, w.Get(power), t), vf), hasBit))
			w.Set(power, c.multiplyByX(w, w.Get(power), modulus))
		}
		highEntries := irbuild.Memory{Pointer: w.AllocateBuffer(t.Bytes() << rowBits), Align: t.Bytes()}
		w.Store(halves[1], highEntries, nil)
		w.WriteLoop(irbuild.Index(0), irbuild.Index(int64(vf.Min-1)*t.Bytes()), irbuild.Index(t.Bytes()), func(offset value) {
			high := w.Splat(w.Load(t, irbuild.Scalar, getAddress(w, highEntries.Pointer, offset), nil), vf)
			actual := w.Freeze(w.Load(t, vf, getAddress(w, table, w.ByConst(expr.Shl, offset, rowBits)), nil))
			w.Set(differences, w.Binary(expr.Or, w.Get(differences), w.Binary(expr.Xor, w.Binary(expr.Xor, actual, halves[0]), high)))
		})
	})
	return w.ByConst(expr.Eq, c.toRegister(w, w.ReduceBy(expr.Or, w.Get(differences))), 0)
}

func (c *tableCRC) multiplyByX(w *writer, x, modulus value) value {
	if c.isReflected {
		return w.Binary(expr.Xor, w.ByConst(expr.LShr, x, 1), w.Binary(expr.And, modulus, w.Sub(irbuild.Index(0), w.ByConst(expr.And, x, 1))))
	}
	return w.Binary(expr.Xor, w.ByConst(expr.Shl, x, 1), w.Binary(expr.And, modulus, w.ByConst(expr.AShr, x, 63)))
}

// writeReciprocal returns floor(x^128 / Q) without its leading term. In reverse order, with that term lowest, it is the inverse of
// Q as a power series. Newton's step y = y * y * Q doubles the correct terms. The last term is left 0, since no quotient needs it.
func (c *tableCRC) writeReciprocal(w *writer, modulus value) value {
	reflect := func(x value) value {
		if c.isReflected {
			return x
		}
		return w.Call("bitreverse", expr.I64, x)
	}
	series := w.Splat(w.ByConst(expr.Or, w.ByConst(expr.Shl, reflect(modulus), 1), 1), irbuild.Fixed(2))
	inverse := series // which is right in two terms
	for range 5 {
		inverse = w.Target.MultiplyCarryless(w.Builder, w.Target.MultiplyCarryless(w.Builder, inverse, inverse, 0), series, 0)
	}
	return reflect(w.ByConst(expr.LShr, w.ExtractLane(inverse, 0), 1))
}

// writeFolding runs the iterations from first to limit.
func (c *tableCRC) writeFolding(w *writer, modulus, first, limit value) {
	reciprocal, state := c.writeReciprocal(w, modulus), w.GetState(c.carried[0].Phi)
	// powers[i] is x^(64 * (i + 1) - getProductShift) modulo Q.
	powers := []value{modulus}
	if c.isReflected {
		powers[0] = irbuild.Index(1)
	}
	for range accumulatorCount * getFoldSize(w.Target) / 8 {
		block := w.Insert(irbuild.Const(expr.I64, irbuild.Fixed(2), 0), powers[len(powers)-1], c.getHighLane())
		powers = append(powers, c.reduce(w, block, modulus, reciprocal))
	}
	f := &folder{bitOrder: c.bitOrder, w: w, input: w.EvaluateAt(first, c.inputAddress)[0], size: w.ByConst(expr.Mul, w.Sub(limit, first), c.inputSize)}
	f.getFactors = func(distance, laneCount int) value {
		return w.BuildVector(expr.I64, irbuild.Fixed(laneCount), func(lane int) value {
			if lane%2 == c.getHighLane() {
				return powers[distance/64]
			}
			return powers[distance/64-1]
		})
	}
	remainder := c.reduce(w, f.foldBits(f.foldInput(c.toRegister(w, w.Get(state))), 64), modulus, reciprocal)
	w.Set(state, c.fromRegister(w, remainder, c.carried[0].Phi.Type))
}
