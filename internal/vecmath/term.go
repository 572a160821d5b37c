package vecmath

import (
	"math"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A format is float or double.
type format struct {
	fractionBits, bias int
	*coefficients
}

// coefficients holds polynomials, with the constant term first, and constants as sums of pieces, the greatest first.
type coefficients struct {
	exp        []float64 // (e^r - 1 - r) / r²
	exp2       []float64 // (2^r - 1) / r
	log        []float64 // (2 atanh(s) / s - 2) / s², in s²
	preciseLog []float64 // the same in doubles for a float; for a double, what follows the constant term, over s²
	sin        []float64 // (sin(r) / r - 1) / r², in r²
	cos        []float64 // (cos(r) - 1) / r², in r²
	tanh       []float64 // (tanh(x) / x - 1) / x², in x², below tanhThreshold
	halfExpm1  []float64 // ((e^2r - 1) / 2 - r) / r², for a float
	erf        []float64 // erf(x) / x - 1, in x², below 1
	log2Erfc   []float64 // log2(1 - erf(x)), in x - 1, up to erfLimit, from where erf rounds to 1

	tanhThreshold, erfLimit float64

	ln2, ln10, log2OfE, log10Of2, log10OfE, twoThirds, halfPi []float64
}

func getFormat(t expr.Type) format {
	if t == expr.F32 {
		return format{23, 127, &floatCoefficients}
	}
	return format{52, 1023, &doubleCoefficients}
}

// getShifter returns the number whose addition rounds to an integer, and leaves that in the low bits of the sum.
func (f format) getShifter() float64 { return math.Ldexp(1.5, f.fractionBits) }

func (f format) getMinNormal() float64 { return math.Ldexp(1, 1-f.bias) }

var infinity = math.Inf(1)

// A writer writes one call.
type writer struct {
	*irbuild.Builder
	endLoop        irbuild.LatchBuilder
	omitsRarePaths bool
}

// A term is a value, with methods that append an instruction each.
type term struct {
	w     *writer
	Value irbuild.Value
}

// An operand is a term, or a float64 or an int that takes the type of the other operand.
type operand = any

func (x term) getType() expr.Type {
	t, _ := irbuild.GetElementAndVF(x.Value)
	return t
}

func (x term) getFormat() format { return getFormat(x.getType()) }

// like returns y as a term of the type of x.
func (x term) like(y operand) term {
	switch y := y.(type) {
	case int:
		if !x.getType().IsFloat() {
			return term{x.w, irbuild.ConstLike(x.Value, int64(y))}
		}
		return x.like(float64(y))
	case float64:
		return term{x.w, irbuild.ConstLike(x.Value, int64(getBits(x.getType(), y)))}
	}
	return y.(term)
}

// getBits returns the representation of v in the float type of the size of t.
func getBits(t expr.Type, v float64) int {
	if t.Bits == 32 {
		return int(int32(math.Float32bits(float32(v))))
	}
	return int(math.Float64bits(v))
}

func (x term) apply(op expr.Op, y operand) term {
	return term{x.w, x.w.Binary(op, x.Value, x.like(y).Value)}
}

func (x term) applyByType(forFloats, forIntegers expr.Op, y operand) term {
	if x.getType().IsFloat() {
		return x.apply(forFloats, y)
	}
	return x.apply(forIntegers, y)
}

func (x term) add(y operand) term  { return x.applyByType(expr.FAdd, expr.Add, y) }
func (x term) sub(y operand) term  { return x.applyByType(expr.FSub, expr.Sub, y) }
func (x term) mul(y operand) term  { return x.applyByType(expr.FMul, expr.Mul, y) }
func (x term) div(y operand) term  { return x.apply(expr.FDiv, y) }
func (x term) and(y operand) term  { return x.apply(expr.And, y) }
func (x term) or(y operand) term   { return x.apply(expr.Or, y) }
func (x term) shl(y operand) term  { return x.apply(expr.Shl, y) }
func (x term) lshr(y operand) term { return x.apply(expr.LShr, y) }
func (x term) not() term           { return term{x.w, x.w.Not(x.Value)} }
func (x term) abs() term           { return term{x.w, x.w.Call("fabs", x.getType(), x.Value)} }

func (x term) neg() term {
	return term{x.w, x.w.Apply(&expr.Node{Op: expr.FNeg}, x.Value)}
}

func (x term) cast(op expr.Op, t expr.Type) term { return term{x.w, x.w.Cast(op, x.Value, t)} }
func (x term) toBits() term                      { return x.cast(expr.Bitcast, expr.Int(x.getType().Bits)) }

func (x term) toFloat() term {
	return x.cast(expr.Bitcast, expr.Type{Kind: expr.FloatKind, Bits: x.getType().Bits})
}

// getSignBit returns the bits of the float x without its magnitude.
func (x term) getSignBit() term { return x.toBits().and(int(x.getType().Min())) }

func (x term) flipSign(signBit term) term { return x.toBits().apply(expr.Xor, signBit).toFloat() }

// The comparisons of floats are false for a NaN.
func (x term) isLess(y operand) term {
	return term{x.w, x.w.FCmp(expr.Less, x.Value, x.like(y).Value)}
}
func (x term) isGreater(y operand) term { return x.like(y).isLess(x) }
func (x term) isEqual(y operand) term {
	return term{x.w, x.w.FCmp(expr.Equal, x.Value, x.like(y).Value)}
}
func (x term) isNaN() term { return x.isEqual(x).not() }

// exceedsFinite returns whether x is +inf or NaN. A comparison with infinity would become one that Valgrind gets wrong for a NaN.
func (x term) exceedsFinite() term {
	f := x.getFormat()
	greatest := math.Ldexp(2-math.Ldexp(1, -f.fractionBits), f.bias)
	return term{x.w, x.w.FCmp(expr.Less|expr.Equal, x.Value, x.like(greatest).Value)}.not()
}

// where returns y in the lanes where cond holds, and x in the others.
func (x term) where(cond term, y operand) term {
	return term{x.w, x.w.Select(cond.Value, x.like(y).Value, x.Value)}
}

// atMost keeps a NaN.
func (x term) atMost(limit float64) term { return x.where(x.isGreater(limit), limit) }

// mulAdd returns x * y + z, rounded once if the target can. llvm.fmuladd would leave that to each call's code generation.
func (x term) mulAdd(y, z operand) term {
	if !x.w.Target.FusesMulAdd {
		return x.mul(y).add(z)
	}
	return term{x.w, x.w.Call("fma", x.getType(), x.Value, x.like(y).Value, x.like(z).Value)}
}

// evaluate returns a polynomial in x. The low terms decide the error and use Horner's rule;
// the others of a long polynomial go in pairs, which halves their latency.
func (x term) evaluate(coefficients []float64) term {
	const maxHornerCount, lowCount = 7, 2
	rest := coefficients[:len(coefficients)-1]
	sum := x.like(coefficients[len(rest)])
	if len(coefficients) > maxHornerCount {
		square := x.mul(x)
		if len(rest)%2 == 1 {
			sum, rest = sum.mulAdd(x, rest[len(rest)-1]), rest[:len(rest)-1]
		}
		for ; len(rest) > lowCount; rest = rest[:len(rest)-2] {
			sum = sum.mulAdd(square, x.mulAdd(rest[len(rest)-1], rest[len(rest)-2]))
		}
	}
	for _, c := range slices.Backward(rest) {
		sum = sum.mulAdd(x, c)
	}
	return sum
}

// mulExactly returns the rounded product, and what the rounding has lost.
func (x term) mulExactly(other operand) (product, lost term) {
	y := x.like(other)
	if product = x.mul(y); x.w.Target.FusesMulAdd {
		return product, x.mulAdd(y, product.neg())
	}
	// Dekker's product, on halves that a mask sets apart so that nothing can overflow.
	split := func(v term) (high, low term) {
		high = v.toBits().and(-1 << (x.getFormat().fractionBits/2 + 1)).toFloat()
		return high, v.sub(high)
	}
	xHigh, xLow := split(x)
	yHigh, yLow := split(y)
	return product, xLow.mulAdd(yLow, xLow.mulAdd(yHigh, xHigh.mulAdd(yLow, xHigh.mul(yHigh).sub(product))))
}

// addExactly returns the rounded sum, and what the rounding has lost. x must be 0, or have no lower exponent than y.
func (x term) addExactly(y term) (sum, lost term) {
	sum = x.add(y)
	return sum, x.sub(sum).add(y)
}

// branch returns the results of rare if some lane has the condition, and else those of usual.
func (w *writer) branch(cond term, rare, usual func() []term) []term {
	isRare := w.AnyLane(cond.Value)
	if w.omitsRarePaths {
		return usual()
	}
	rareBlock, end := ir.NewBlock("math.rare"), ir.NewBlock("math.end")
	w.BranchIfUnlikely(isRare, rareBlock, "math.usual")
	var variables irbuild.Variables
	for _, result := range usual() {
		variables = append(variables, w.Declare("math", result.Value))
	}
	w.Jump(end)
	w.Blocks, w.Block = append(w.Blocks, rareBlock), rareBlock
	for i, result := range rare() {
		w.Set(variables[i], result.Value)
	}
	w.Blocks = append(w.Blocks, end)
	w.Enter(end)
	var results []term
	for _, v := range w.GetAll(variables) {
		results = append(results, term{w, v})
	}
	return results
}

// correct returns the results of rare if some lane has the condition, and else the given terms.
func (w *writer) correct(cond term, rare func() []term, usual ...term) []term {
	return w.branch(cond, rare, func() []term { return usual })
}
