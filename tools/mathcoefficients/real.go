package main

import "math/big"

// precision leaves over 200 bits after the normal equations of the longest polynomial have lost theirs.
const precision = 448

// A number is a real number of that precision. No function changes its operands.
type number = *big.Float

func newNumber(x float64) number { return new(big.Float).SetPrec(precision).SetFloat64(x) }
func add(x, y number) number     { return newNumber(0).Add(x, y) }
func sub(x, y number) number     { return newNumber(0).Sub(x, y) }
func mul(x, y number) number     { return newNumber(0).Mul(x, y) }
func div(x, y number) number     { return newNumber(0).Quo(x, y) }
func abs(x number) number        { return newNumber(0).Abs(x) }
func sqrt(x number) number       { return newNumber(0).Sqrt(x) }

func toFloat64(x number) float64 {
	rounded, _ := x.Float64()
	return rounded
}

// round returns x with this many significant bits.
func round(x number, bits uint, mode big.RoundingMode) number {
	return new(big.Float).SetMode(mode).SetPrec(bits).Set(x)
}

var (
	one = newNumber(1)
	two = newNumber(2)

	pi   = computePi(precision)
	ln2  = mul(two, atanh(div(one, newNumber(3))))
	ln10 = log(newNumber(10))
)

// sumSeries returns the sum of the terms from first on, to the precision of first. Term k is term k-1
// times x and the fraction that getRatio returns.
func sumSeries(first, x number, getRatio func(k float64) (numerator, denominator float64)) number {
	sum, term := new(big.Float).Copy(first), new(big.Float).Copy(first)
	for k := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(first.Prec()); k++ {
		numerator, denominator := getRatio(k)
		term.Mul(term, x).Mul(term, big.NewFloat(numerator)).Quo(term, big.NewFloat(denominator))
		sum.Add(sum, term)
	}
	return sum
}

// computePi sums π/2 = 1 + 1/3 + (1*2)/(3*5) + ...
func computePi(bits uint) number {
	return sumSeries(round(two, bits, big.ToZero), one, func(k float64) (float64, float64) { return k, 2*k + 1 })
}

func exp(x number) number {
	return sumSeries(one, x, func(k float64) (float64, float64) { return 1, k })
}

func atanh(x number) number {
	return sumSeries(x, mul(x, x), func(k float64) (float64, float64) { return 2*k - 1, 2*k + 1 })
}

func log(x number) number {
	fraction := newNumber(0)
	exponent := x.MantExp(fraction)
	return add(mul(newNumber(float64(exponent)), ln2), mul(two, atanh(div(sub(fraction, one), add(fraction, one)))))
}

func sin(x number) number {
	return sumSeries(x, mul(x, x), func(k float64) (float64, float64) { return -1, 2 * k * (2*k + 1) })
}

func cos(x number) number {
	return sumSeries(one, mul(x, x), func(k float64) (float64, float64) { return -1, 2 * k * (2*k - 1) })
}

func tanh(x number) number { return sub(one, div(two, add(exp(mul(two, x)), one))) }

func erf(x number) number {
	return sumSeries(div(mul(two, x), sqrt(pi)), mul(x, x), func(k float64) (float64, float64) { return 1 - 2*k, k * (2*k + 1) })
}
