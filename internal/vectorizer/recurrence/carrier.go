package recurrence

import (
	"iter"
	"math/bits"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// carrier is the part of a generator that hands the last value of one vector iteration to the next, in the last lane of a vector.
type carrier struct {
	generator
	laneType  expr.Type // in which values are shuffled; conditions travel as integers
	extension expr.Op
	carry     irbuild.Variable
	// result is the carry after the last active lane. Only the last iteration has inactive ones, so no other waits for it.
	result irbuild.Variable
}

func (r *base) newCarrier(l *VectorLoop, extension expr.Op) carrier {
	k := carrier{generator: r.newGenerator(l), laneType: r.phi().Type, extension: extension}
	if k.laneType == expr.Bool {
		k.laneType = expr.Int(l.LaneBits)
	}
	return k
}

func (k *carrier) widen(v value) value { return k.b.Cast(k.extension, v, k.laneType) }

func (k *carrier) restore(v value) value {
	if k.phi.Type == expr.Bool {
		return k.b.ByConst(expr.SLt, v, 0)
	}
	return k.b.Cast(expr.Trunc, v, k.phi.Type)
}

func (k *carrier) getCarry() value { return k.restore(k.b.ExtractLast(k.b.Get(k.carry))) }

func (k *carrier) Begin() {
	first := k.b.Splat(k.widen(k.getScalar()), k.VF)
	k.carry, k.result = k.b.Declare("carry", first), k.b.Declare("carry.out", first)
}

func (k *carrier) End() { k.setScalar(k.restore(k.b.ExtractLast(k.b.Get(k.result)))) }

// setCarry carries full, and keeps the last active lane of the iteration's only vector as the result.
func (k *carrier) setCarry(it Iteration, full, vector value) {
	b, result := k.b, full
	if count := it.ActiveCount(); count != nil {
		last := b.Extract(vector, b.Call("usub.sat", expr.I64, count, irbuild.Index(1)))
		if result = b.Splat(last, k.VF); k.MayStopEarly {
			result = b.Select(b.ByConst(expr.Eq, count, 0), b.Get(k.carry), result)
		}
	}
	b.Set(k.carry, full)
	b.Set(k.result, result)
}

// prefixCarrier is the part of a generator that gives each lane the result of all iterations up to its own.
// Each vector is scanned by itself, so only one operation waits for the vector before.
type prefixCarrier struct {
	carrier
	last, total value // the last vector's results, and its last lane in all lanes
}

func (k *prefixCarrier) Enter(it Iteration)    { it.DefineScalar(k.phi, k.getCarry()) }
func (k *prefixCarrier) Evaluate(it Iteration) { it.Vector(k.phi) }
func (k *prefixCarrier) Update(it Iteration)   { k.setCarry(it, k.total, k.last) }

// shuffleRound gives each lane that of x which getSource names, or else its own lane of identity.
func (k *prefixCarrier) shuffleRound(x, identity value, getSource func(lane int) int) value {
	b, half := k.b, k.VF.Min/2
	if t, _ := irbuild.GetElementAndVF(x); t.Bits*half != 128 || getSource(half) != getSource(k.VF.Min-1) || getSource(half) >= half {
		return b.Shuffle(x, identity, k.VF.Min, getSource)
	}
	// For one shuffle across the halves, llc inserts into an undefined register, and may pick one on the loop's chain.
	return b.Concat(b.Shuffle(identity, nil, half, func(lane int) int { return lane }), b.Shuffle(x, nil, half, func(int) int { return getSource(half) }))
}

// getRounds yields, for each of the log2(VF) rounds of a scan of v, the lane that each lane takes in.
// One past the vector stands for the identity. Shuffles within 128 bits are cheapest, so the
// rounds shift within those, and then pass each block's total on to the next.
func getRounds(v value) iter.Seq[func(lane int) int] {
	t, vf := irbuild.GetElementAndVF(v)
	block := 128 >> max(bits.Len(uint(t.Bits-1)), 3)
	return func(yield func(func(lane int) int) bool) {
		for distance := 1; distance < vf.Min; distance *= 2 {
			getSource := func(lane int) int {
				switch {
				case distance < block && lane%block >= distance:
					return lane - distance
				case distance >= block && lane&distance != 0:
					return lane&-distance - 1
				}
				return vf.Min + lane
			}
			if !yield(getSource) {
				return
			}
		}
	}
}
