package main

import (
	"math"
	"math/big"
	"slices"
)

// A sample is one point of the function to approximate. weight turns an error there into a relative error of the final result.
type sample struct{ x, y, weight number }

// sampleFunction returns samples between low and high. They are denser at the ends, as the extremes of a minimax error are.
func sampleFunction(low, high float64, evaluate func(x number) (y, weight number)) []sample {
	const sampleCount = 160
	samples := make([]sample, sampleCount)
	for i := range samples {
		share := div(sub(one, cos(mul(pi, newNumber((float64(i)+0.5)/sampleCount)))), newNumber(2))
		x := add(newNumber(low), mul(share, sub(newNumber(high), newNumber(low))))
		y, weight := evaluate(x)
		samples[i] = sample{x, y, abs(weight)}
	}
	return samples
}

// fitPolynomial returns count coefficients of this many bits, the constant first, and their greatest weighted error.
// The first few are rounded one by one, and the others fitted again to make up for it.
func fitPolynomial(samples []sample, count int, bits uint) (coefficients []number, maxError float64) {
	const refitCount = 3
	for len(coefficients) < count {
		free := fitMinimax(samples, coefficients, count-len(coefficients))
		if len(coefficients) < refitCount {
			free = free[:1]
		}
		for _, c := range free {
			coefficients = append(coefficients, round(c, bits, big.ToNearestEven))
		}
	}
	for _, s := range samples {
		maxError = math.Max(maxError, toFloat64(s.getError(coefficients)))
	}
	return coefficients, maxError
}

func evaluatePolynomial(coefficients []number, x number) number {
	sum := newNumber(0)
	for _, c := range slices.Backward(coefficients) {
		sum.Mul(sum, x).Add(sum, c)
	}
	return sum
}

func (s sample) getError(coefficients []number) number {
	return abs(mul(s.weight, sub(evaluatePolynomial(coefficients, s.x), s.y)))
}

// fitMinimax returns the count coefficients that follow the fixed ones, by Lawson's algorithm: least squares,
// repeated with each sample's emphasis multiplied by its last error, converge to the least maximum error.
func fitMinimax(samples []sample, fixed []number, count int) (free []number) {
	const iterationCount = 12
	emphases := slices.Repeat([]number{one}, len(samples))
	for range iterationCount {
		free = fitLeastSquares(samples, emphases, fixed, count)
		all := slices.Concat(fixed, free)
		for i, s := range samples {
			emphases[i] = mul(emphases[i], s.getError(all))
		}
	}
	return free
}

func fitLeastSquares(samples []sample, emphases, fixed []number, count int) []number {
	// moments[k] sums x^k and projections[k] sums x^k times what the fixed coefficients leave of y, both weighted.
	first := len(fixed)
	moments, projections := newZeros(2*(first+count)), newZeros(first+count)
	for i, s := range samples {
		term, residual := mul(emphases[i], mul(s.weight, s.weight)), sub(s.y, evaluatePolynomial(fixed, s.x))
		for k, moment := range moments {
			if moment.Add(moment, term); k < len(projections) {
				projections[k].Add(projections[k], mul(term, residual))
			}
			term.Mul(term, s.x)
		}
	}
	rows := make([][]number, count)
	for i := range rows {
		rows[i] = append(slices.Clone(moments[2*first+i:][:count]), projections[first+i])
	}
	return solveEquations(rows)
}

func newZeros(count int) []number {
	zeros := make([]number, count)
	for i := range zeros {
		zeros[i] = newNumber(0)
	}
	return zeros
}

// solveEquations does Gauss-Jordan elimination on rows that end with their right-hand side.
// The matrix is positive definite, so it needs no pivoting.
func solveEquations(rows [][]number) (solution []number) {
	for pivot, pivotRow := range rows {
		for i, row := range rows {
			if i == pivot {
				continue
			}
			factor := div(row[pivot], pivotRow[pivot])
			for k := pivot; k < len(row); k++ {
				row[k] = sub(row[k], mul(factor, pivotRow[k]))
			}
		}
	}
	for i, row := range rows {
		solution = append(solution, div(row[len(rows)], row[i]))
	}
	return solution
}
