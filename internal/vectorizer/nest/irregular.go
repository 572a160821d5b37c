package nest

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// An irregularIndex is a part of a subscript that the counters determine, but not affinely: a clamped row, or the integer part
// or the fraction of a fixed-point position. In polynomials it is a further counter, of which only the bounds are known.
// That is enough for a footprint but not for a dependence, so it may index only arrays that the nest does not write.
type irregularIndex struct {
	symbol   symbol
	node     *expr.Node
	counters []symbol // those that node depends on
	// getBound returns an invariant of 64 bits. It needs the bounds of the loops, so it runs once the nest is converted.
	getBound    func(isMax bool) *expr.Node
	first, last polynomial
}

// maxIrregularRange is the greatest value of an index that only its range bounds. A larger footprint would overlap other arrays.
const maxIrregularRange = 1<<16 - 1

// toIrregularIndex returns the variable that stands for the sign extension of node, or false if node has no bounds.
func (c *converter) toIrregularIndex(node *expr.Node) (polynomial, bool) {
	counters, ok := c.listUsedCounters(node)
	if !ok {
		return nil, false
	}
	// Each use records the assumptions behind the bounds again, since those of a failed conversion are dropped.
	getBound := c.convertBounds(node)
	if getBound == nil {
		return nil, false
	}
	index := slices.IndexFunc(c.irregularIndices, func(x *irregularIndex) bool { return x.node == node })
	if index < 0 {
		if index = len(c.irregularIndices); !c.hasFreeSymbol() {
			return nil, false
		}
		c.irregularIndices = append(c.irregularIndices, &irregularIndex{symbol: maxCounters - symbol(index), node: node, counters: counters, getBound: getBound})
	}
	return newVariable(c.irregularIndices[index].symbol), true
}

// hasFreeSymbol reports whether there is a symbol for another loop or irregular index. They are numbered from opposite ends.
func (n *nest) hasFreeSymbol() bool {
	return len(n.counters)+len(n.irregularIndices) < int(maxCounters)
}

// listUsedCounters reports false if node depends on anything else that varies, or if it divides by a variable.
func (c *converter) listUsedCounters(node *expr.Node) (counters []symbol, ok bool) {
	ok = true
	expr.Walk(func(operand *expr.Node) bool {
		if counter, isCounter := c.counters[operand]; isCounter {
			counters = append(counters, counter)
		} else if c.varies(operand) && (operand.Op.IsLeaf() || operand.Op.IsDivision() && operand.Args[1].Op != expr.Const) {
			ok = false
		}
		return c.varies(operand)
	}, node)
	return counters, ok
}

// convertBounds returns the function that bounds node, or nil. A monotonic operation maps the bounds of its operands.
func (c *converter) convertBounds(node *expr.Node) func(isMax bool) *expr.Node {
	g, op := c.graph, node.Op
	switch {
	case node.Calls("usub.sat"):
		if difference, ok := c.subtractExactly(node.Args[0], node.Args[1], false); ok {
			return c.mapBounds(expr.SMax, difference, newConstant(0))
		}
		return nil
	case op == expr.UMin:
		op = expr.SMin
	case op == expr.UMax:
		op = expr.SMax
	case op.IsMinMax():
	case (op == expr.AShr || op == expr.LShr) && isConstantWithin(node.Args[1], 1, int64(node.Type.Bits-1)):
		op = expr.AShr
	case (op == expr.SDiv || op == expr.UDiv) && isConstantWithin(node.Args[1], 1, maxFactor):
		op = expr.SDiv
	default:
		r := g.Range(node)
		if r.Lo < 0 || r.Hi > maxIrregularRange {
			return nil
		}
		return func(isMax bool) *expr.Node {
			if isMax {
				return g.Index(r.Hi)
			}
			return g.Index(r.Lo)
		}
	}
	// The operands of an unsigned operation are assumed not to be negative, so the signed one agrees with it.
	x, isAffine := c.toExact(node.Args[0], op == node.Op)
	y, ok := c.toExact(node.Args[1], op == node.Op)
	if !isAffine || !ok {
		return nil
	}
	return c.mapBounds(op, x, y)
}

// mapBounds returns the function that bounds "x op y" in the open loops. op must not fall as an operand that varies rises.
func (c *converter) mapBounds(op expr.Op, x, y polynomial) func(isMax bool) *expr.Node {
	loops := c.open
	return func(isMax bool) *expr.Node {
		return c.graph.Binary(op, c.toNode(c.getExtreme(x, loops, isMax)), c.toNode(c.getExtreme(y, loops, isMax)))
	}
}

func isConstantWithin(node *expr.Node, least, most int64) bool {
	value, isConstant := node.Int()
	return isConstant && least <= value && value <= most
}

// toNode returns the node of an invariant polynomial.
func (n *nest) toNode(p polynomial) *expr.Node {
	g := n.graph
	sum := g.Index(0)
	if p.hasOverflowed() {
		n.hasOverflowed = true
		return sum
	}
	for _, t := range p {
		product := g.Index(t.factor)
		for _, s := range []byte(t.monomial) {
			product = g.Mul(product, n.getParameter(symbol(s)))
		}
		sum = g.Add(sum, product)
	}
	return sum
}

// resolveIrregularIndices computes the bounds of each index, after those of the indices among its operands.
// It reports false if one is used in an array that is written, or for a row pointer.
func (c *converter) resolveIrregularIndices() bool {
	for _, x := range c.irregularIndices {
		first, isBounded := c.toParameter(x.getBound(false))
		last, ok := c.toParameter(x.getBound(true))
		if x.first, x.last = first, last; !isBounded || !ok {
			return false
		}
	}
	return !slices.ContainsFunc(c.arrays, func(a *array) bool {
		return (a.isWritten() || a.isReadEarly) && slices.ContainsFunc(a.accesses, (*access).isIrregular)
	})
}

func (a *access) isIrregular() bool { return len(a.irregularIndices) > 0 }

// listSymbolsOf returns counter, and the irregular indices of a that depend on it.
func (a *access) listSymbolsOf(counter symbol) []symbol {
	symbols := []symbol{counter}
	for _, x := range a.irregularIndices {
		if slices.Contains(x.counters, counter) {
			symbols = append(symbols, x.symbol)
		}
	}
	return symbols
}
