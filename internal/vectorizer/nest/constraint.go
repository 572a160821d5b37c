package nest

import "slices"

// A system is a conjunction of constraints "p >= 0" over the integers. Each monomial counts as an unknown of its own.
// Unknowns are removed by Fourier-Motzkin elimination, with the rounding of Pugh, "The Omega Test".
type system []polynomial

// maxConstraints bounds the growth of a system, which may square with each elimination.
const maxConstraints = 200

// with returns s and the constraints. Of two that differ by a constant, it keeps the stronger.
// It drops a constraint that has overflowed, which only adds solutions.
func (s system) with(constraints ...polynomial) system {
	s = slices.Clone(s)
	for _, p := range constraints {
		s.insert(p)
	}
	return s
}

func (s *system) insert(p polynomial) {
	p = tighten(p)
	terms, constant := p.splitConstant()
	if len(terms) == 0 && constant >= 0 || p.hasOverflowed() {
		return
	}
	for i, other := range *s {
		if otherTerms, otherConstant := other.splitConstant(); terms.equals(otherTerms) {
			if constant < otherConstant {
				(*s)[i] = p
			}
			return
		}
	}
	*s = append(*s, p)
}

// tighten divides a constraint by the greatest common divisor of its factors: 8i - 3 >= 0 becomes i - 1 >= 0.
func tighten(p polynomial) polynomial {
	terms, constant := p.splitConstant()
	var divisor int64
	for _, t := range terms {
		for rest := abs(t.factor); rest != 0; {
			divisor, rest = rest, divisor%rest
		}
	}
	if divisor <= 1 {
		return p
	}
	quotient, _ := terms.divide(newConstant(divisor))
	return quotient.plus((constant - (constant%divisor+divisor)%divisor) / divisor)
}

// eliminate returns constraints without monomial that hold for every solution of s.
// If all factors of monomial are 1 or -1, they have no other solutions.
func (s system) eliminate(monomial string) (result system) {
	for _, p := range s {
		if p.getFactor(monomial) == 0 {
			result = append(result, p)
		}
	}
	for _, lower := range s {
		if a := lower.getFactor(monomial); a > 0 {
			for _, upper := range s {
				if b := upper.getFactor(monomial); b < 0 {
					result.insert(lower.scale(-b).add(upper.scale(a)))
				}
			}
		}
	}
	return result
}

// project eliminates the counters.
func (s system) project(counters ...symbol) system {
	for _, counter := range counters {
		s = s.eliminate(string(rune(counter)))
	}
	return s
}

// isInfeasible reports whether s is proved to have no solution in which all parameters are at least 0.
func (s system) isInfeasible() bool {
	s = slices.Clone(s)
	for _, p := range slices.Clone(s) {
		for _, t := range p {
			if t.monomial != "" && t.getCounter() == noCounter {
				s.insert(polynomial{{t.monomial, 1}})
			}
		}
	}
	for len(s) > 0 && len(s) <= maxConstraints {
		if slices.ContainsFunc(s, isContradiction) {
			return true
		}
		s = s.eliminate(s.findCheapestUnknown())
	}
	return false
}

func isContradiction(p polynomial) bool {
	c, isConstant := p.asConstant()
	return isConstant && c < 0
}

// findCheapestUnknown returns the monomial whose elimination makes the fewest constraints.
func (s system) findCheapestUnknown() (cheapest string) {
	type boundCount struct {
		monomial     string
		lower, upper int
	}
	var counts []boundCount
	for _, p := range s {
		terms, _ := p.splitConstant()
		for _, t := range terms {
			i := slices.IndexFunc(counts, func(c boundCount) bool { return c.monomial == t.monomial })
			if i < 0 {
				i, counts = len(counts), append(counts, boundCount{monomial: t.monomial})
			}
			if t.factor > 0 {
				counts[i].lower++
			} else {
				counts[i].upper++
			}
		}
	}
	return slices.MinFunc(counts, func(a, b boundCount) int { return a.lower*a.upper - b.lower*b.upper }).monomial
}

// implies reports whether p >= 0 is proved for every solution of s.
func (s system) implies(p polynomial) bool { return s.with(p.scale(-1).plus(-1)).isInfeasible() }

// filter returns the constraints that have the counter.
func (s system) filter(counter symbol) system {
	return slices.DeleteFunc(slices.Clone(s), func(p polynomial) bool { return !p.has(counter) })
}

func (s system) has(counters ...symbol) bool {
	return slices.ContainsFunc(s, func(p polynomial) bool { return p.has(counters...) })
}

func (s system) substitute(counter symbol, replacement polynomial) (result system) {
	for _, p := range s {
		result.insert(p.substitute(counter, replacement))
	}
	return result
}

// newInterval returns the constraints first <= counter <= last.
func newInterval(counter symbol, first, last polynomial) system {
	return system{newVariable(counter).sub(first), last.sub(newVariable(counter))}
}
