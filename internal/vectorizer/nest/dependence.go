package nest

import (
	"cmp"
	"slices"
)

// A directionVector describes pairs of iterations in which two accesses touch the same byte. For each counter of the loops
// around both, it holds the sign of its value at the second access minus that at the first. Other entries are 0.
type directionVector [maxCounters + 1]int8

// getSign returns the direction of the first of counters in which the iterations differ, or 0.
func (d directionVector) getSign(counters []symbol) int {
	for _, counter := range counters {
		if d[counter] != 0 {
			return int(d[counter])
		}
	}
	return 0
}

// A dependence is a direction vector from the access that runs first to the one that runs later.
type dependence struct {
	from, to   *access
	directions directionVector
}

// listDependences returns the dependences between xs and ys, in either direction, within one iteration of the counters outer.
func (n *nest) listDependences(xs, ys []*access, outer []symbol) (dependences []dependence) {
	for _, x := range xs {
		for _, y := range ys {
			for _, d := range n.getDirections(x, y) {
				if d.getSign(outer) != 0 {
					continue
				}
				switch cmp.Or(d.getSign(listCounters(x.loops)), cmp.Compare(y.position, x.position)) {
				case 1:
					dependences = append(dependences, dependence{x, y, d})
				case -1:
					for i := range d {
						d[i] = -d[i]
					}
					dependences = append(dependences, dependence{y, x, d})
				}
			}
		}
	}
	return dependences
}

// getDirections returns every direction vector from x to y that cannot be disproved.
func (n *nest) getDirections(x, y *access) []directionVector {
	if x.array != y.array || !x.isStore && !y.isStore {
		return nil
	}
	vectors, isKnown := n.dependences[[2]*access{x, y}]
	if isKnown {
		return vectors
	}
	yCounters := listCounters(y.loops)
	common := slices.DeleteFunc(listCounters(x.loops), func(counter symbol) bool { return !slices.Contains(yCounters, counter) })
	var refine func(s system, d directionVector, counters []symbol)
	refine = func(s system, d directionVector, counters []symbol) {
		switch {
		case s.isInfeasible():
		case len(counters) == 0:
			vectors = append(vectors, d)
		default:
			distance := getDistance(counters[0])
			for i, constraints := range []system{{distance.scale(-1).plus(-1)}, {distance, distance.scale(-1)}, {distance.plus(-1)}} {
				d[counters[0]] = int8(i - 1)
				refine(s.with(constraints...), d, counters[1:])
			}
		}
	}
	refine(n.getConflict(x, y), directionVector{}, common)
	n.dependences[[2]*access{x, y}] = vectors
	return vectors
}

// getDistance returns the value of counter in the second of two iterations minus that in the first.
func getDistance(counter symbol) polynomial {
	return newVariable(counter + primedOffset).sub(newVariable(counter))
}

// getConflict returns constraints that hold if x in one iteration and y in a second, primed one touch the same byte of their array.
func (n *nest) getConflict(x, y *access) system {
	s := getDomain(x.loops)
	for _, p := range getDomain(y.loops) {
		s.insert(p.prime())
	}
	requireEqual := func(p, q polynomial) { s = s.with(p.sub(q.prime()), q.prime().sub(p)) }
	if x.row != nil {
		requireEqual(x.row.offset, y.row.offset)
	}
	xOffset, yOffset := x.offset, y.offset
	if separation := n.getSeparation(x, y); len(separation) > 0 && !slices.ContainsFunc(separation, isImplausible) {
		n.require(separation...)
		xSubscripts, xRemainders := n.delinearize(x)
		ySubscripts, yRemainders := n.delinearize(y)
		for i := range xSubscripts {
			requireEqual(xSubscripts[i], ySubscripts[i])
			xOffset, yOffset = xRemainders[i], yRemainders[i]
		}
	}
	return s.with(xOffset.add(x.size).sub(yOffset.prime()).plus(-1), yOffset.add(y.size).prime().sub(xOffset).plus(-1))
}

// isImplausible reports whether the constraint p on the parameters can hold only if they are small.
func isImplausible(p polynomial) bool {
	const minUsefulSize = 8
	terms, constant := p.splitConstant()
	for _, t := range terms {
		if t.factor > 0 {
			return p.hasOverflowed()
		}
		constant += t.factor * minUsefulSize
	}
	return constant < 0
}

// mayOverlap reports whether x and y may touch the same byte, one of them as a store, within one iteration of counters.
func (n *nest) mayOverlap(x, y *access, counters []symbol) bool {
	return slices.ContainsFunc(n.getDirections(x, y), func(d directionVector) bool { return d.getSign(counters) == 0 })
}
