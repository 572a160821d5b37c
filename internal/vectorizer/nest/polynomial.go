package nest

import (
	"cmp"
	"slices"
	"strings"
)

// A symbol is a loop counter or a parameter, which is an integer that the nest does not change.
type symbol byte

// Each counter of the source has three relatives, at fixed distances.
const (
	noCounter   symbol = 0
	maxCounters symbol = 15

	primedOffset = 16 // the counter in the second of two iterations
	firstOffset  = 32 // its first value in a tile
	lastOffset   = 48 // its last value in a tile

	firstParameter symbol = 64
)

// maxParameters keeps every symbol below overflowMonomial.
const maxParameters = 63

func (s symbol) isCounter() bool { return s != noCounter && s < firstParameter }

const (
	// maxFactor leaves room to add many factors without wrapping.
	maxFactor = 1 << 48
	// overflowMonomial marks a polynomial that had a factor above maxFactor. No arithmetic removes it.
	overflowMonomial = "\x7f"
)

// A term is factor times the product of the symbols in monomial, which are sorted.
type term struct {
	monomial string
	factor   int64
}

func (t term) has(s symbol) bool { return strings.IndexByte(t.monomial, byte(s)) >= 0 }

// A polynomial is a sum of terms with distinct monomials, in order of rising degree. It is immutable.
type polynomial []term

func newConstant(c int64) polynomial { return normalize([]term{{"", c}}) }

func newVariable(s symbol) polynomial { return polynomial{{string(rune(s)), 1}} }

// normalize reorders terms in place.
func normalize(terms []term) polynomial {
	slices.SortFunc(terms, func(a, b term) int {
		return cmp.Or(cmp.Compare(len(a.monomial), len(b.monomial)), cmp.Compare(a.monomial, b.monomial))
	})
	merged := terms[:0]
	for _, t := range terms {
		if t.monomial == overflowMonomial || t.factor > maxFactor || t.factor < -maxFactor {
			return polynomial{{overflowMonomial, 1}}
		}
		if last := len(merged) - 1; last >= 0 && merged[last].monomial == t.monomial {
			merged[last].factor += t.factor
		} else {
			merged = append(merged, t)
		}
	}
	return slices.DeleteFunc(merged, func(t term) bool { return t.factor == 0 })
}

func (p polynomial) hasOverflowed() bool { return len(p) == 1 && p[0].monomial == overflowMonomial }

func (p polynomial) add(q polynomial) polynomial { return normalize(slices.Concat(p, q)) }
func (p polynomial) sub(q polynomial) polynomial { return p.add(q.scale(-1)) }
func (p polynomial) plus(c int64) polynomial     { return p.add(newConstant(c)) }
func (p polynomial) scale(c int64) polynomial    { return p.mul(newConstant(c)) }

func (p polynomial) mul(q polynomial) polynomial {
	if p.hasOverflowed() || q.hasOverflowed() {
		return polynomial{{overflowMonomial, 1}}
	}
	terms := make([]term, 0, len(p)*len(q))
	for _, a := range p {
		for _, b := range q {
			if abs(a.factor) > maxFactor/abs(b.factor) {
				return polynomial{{overflowMonomial, 1}}
			}
			product := term{a.monomial + b.monomial, a.factor * b.factor}
			if a.monomial != "" && b.monomial != "" {
				product.monomial = string(slices.Sorted(slices.Values([]byte(product.monomial))))
			}
			terms = append(terms, product)
		}
	}
	return normalize(terms)
}

func abs(x int64) int64 { return max(x, -x) }

func (p polynomial) equals(q polynomial) bool { return slices.Equal(p, q) }

// splitConstant returns the terms that have a symbol, and the constant term.
func (p polynomial) splitConstant() (polynomial, int64) {
	if len(p) > 0 && p[0].monomial == "" {
		return p[1:], p[0].factor
	}
	return p, 0
}

func (p polynomial) asConstant() (int64, bool) {
	rest, c := p.splitConstant()
	return c, len(rest) == 0
}

func (p polynomial) has(symbols ...symbol) bool {
	return slices.ContainsFunc(p, func(t term) bool { return slices.ContainsFunc(symbols, t.has) })
}

// getCounter returns the counter in t, or noCounter. Counters sort before parameters.
func (t term) getCounter() symbol {
	if t.monomial != "" && symbol(t.monomial[0]).isCounter() {
		return symbol(t.monomial[0])
	}
	return noCounter
}

// getLastCounter returns the innermost counter in p, or noCounter.
func (p polynomial) getLastCounter() (last symbol) {
	for _, t := range p {
		last = max(last, t.getCounter())
	}
	return last
}

func (p polynomial) isInvariant() bool { return p.getLastCounter() == noCounter }

// isAffine reports whether no term of p multiplies two counters.
func (p polynomial) isAffine() bool {
	return !p.hasOverflowed() && !slices.ContainsFunc(p, func(t term) bool { return len(t.monomial) > 1 && symbol(t.monomial[1]).isCounter() })
}

// hasConstantCoefficients reports whether no term of p multiplies a counter with another symbol.
func (p polynomial) hasConstantCoefficients() bool {
	return !slices.ContainsFunc(p, func(t term) bool { return t.getCounter() != noCounter && len(t.monomial) > 1 })
}

// divide returns the quotient and the remainder of p by the leading term of divisor, so that p = quotient * divisor + remainder.
func (p polynomial) divide(divisor polynomial) (quotient, remainder polynomial) {
	leading := divisor[len(divisor)-1]
	for _, t := range p {
		monomial := t.monomial
		for _, s := range leading.monomial {
			monomial = strings.Replace(monomial, string(s), "", 1)
		}
		if len(monomial) == len(t.monomial)-len(leading.monomial) {
			quotient = append(quotient, term{monomial, t.factor / leading.factor})
		}
	}
	quotient = normalize(quotient)
	return quotient, p.sub(quotient.mul(divisor))
}

// split returns the coefficient and the rest for which p = coefficient * counter + rest.
func (p polynomial) split(counter symbol) (coefficient, rest polynomial) {
	if !p.has(counter) {
		return nil, p
	}
	return p.divide(newVariable(counter))
}

func (p polynomial) getCoefficient(counter symbol) polynomial {
	coefficient, _ := p.split(counter)
	return coefficient
}

// getFactor returns the factor of the term with this monomial.
func (p polynomial) getFactor(monomial string) int64 {
	for _, t := range p {
		if t.monomial == monomial {
			return t.factor
		}
	}
	return 0
}

func (p polynomial) getCounterFactor(counter symbol) int64 { return p.getFactor(string(rune(counter))) }

func (p polynomial) substitute(counter symbol, replacement polynomial) polynomial {
	coefficient, rest := p.split(counter)
	return rest.add(coefficient.mul(replacement))
}

// prime returns p in the second of two iterations.
func (p polynomial) prime() polynomial {
	terms := slices.Clone(p)
	for i, t := range terms {
		if counter := t.getCounter(); counter != noCounter {
			terms[i].monomial = string(rune(counter+primedOffset)) + t.monomial[1:]
		}
	}
	return normalize(terms)
}

// nominalSize stands for every parameter in estimates. Legality never depends on it.
const nominalSize = 256

// estimate returns the value of p if each parameter is nominalSize, and each counter half of that.
func (p polynomial) estimate() (sum float64) {
	for _, t := range p {
		product := float64(t.factor)
		for range t.monomial {
			product *= nominalSize
		}
		if t.getCounter() != noCounter {
			product /= 2
		}
		sum += product
	}
	return sum
}
