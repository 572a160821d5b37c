// Package nest reorders the iterations of loop nests: distribution, interchange, register and cache tiling, and skewing.
//
//	loops ── convert ─ delinearize ─ dependences ─ schedule ─ write
//
// A nest becomes a tree of loops and accesses, whose bounds and addresses are polynomials in the loop counters and
// in parameters. What makes that tree equal to the IR is tested at run time, with the original nest as the fallback.
// No transformation changes the operations that compute an element, or their order. Only Write changes the function.
package nest

import (
	"cmp"
	"iter"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A nest is a loop of the input with all loops inside it.
//
// Values are nodes of graph. Their leaves are invariants, counters, loads, and the phis and results of loops.
type nest struct {
	*ifconvert.Function
	graph *expr.Graph
	root  *loop
	// liveOuts are the values that code after the nest uses, and exitPhis the phis of the block that follows it.
	liveOuts, exitPhis []ifconvert.Binding

	counters   map[*expr.Node]symbol
	parameters []*expr.Node // from firstParameter on
	isVarying  map[*expr.Node]bool
	arrays     []*array

	irregularIndices []*irregularIndex

	// conditions are invariants that must be true. A load in one is safe once those before it hold.
	conditions  []*expr.Node
	assumptions []assumption
	// required holds further constraints on the parameters.
	required system
	// hasOverflowed says that one of those could not be represented.
	hasOverflowed bool
	dependences   map[[2]*access][]directionVector
}

// An assumption says that least <= value <= most in every iteration of loops.
type assumption struct {
	value       polynomial
	least, most int64 // or unbounded, with either sign
	loops       []*loop
}

// unbounded is a bound that only asks for a value that does not wrap in 64 bits.
const unbounded = 1 << 62

// An item is an *access, a *loop or a *tile.
type item any

// A loop runs body for each value of counter that meets the constraints, in rising order.
// One with noCounter is a guard: it runs body once if they hold.
type loop struct {
	counter     symbol
	constraints system
	step        int64
	carried     []carried
	body        []item

	first, last polynomial // the bounds in the input
	source      *cfg.Loop
	wavefront   *wavefront
	isFinal     bool // the loop vectorizer must leave it alone
}

// A carried value is phi at the start of an iteration, and result after the loop. Both are init before the first iteration.
type carried struct{ phi, init, next, result *expr.Node }

// An access is a load, a store, or a call of memset.
type access struct {
	array   *array
	offset  polynomial // in bytes
	size    polynomial
	row     *access // the load of the pointer that offset is added to, in an array of row pointers
	isStore bool
	value   *expr.Node // the leaf of a load, or what a store writes
	source  ir.Instruction

	irregularIndices []*irregularIndex // those in offset

	loops    []*loop // around it, outermost first
	position int     // in the text of the nest
}

func (a *access) isFill() bool {
	_, isCall := a.source.(*ir.InstCall)
	return isCall
}

// getAliasSource returns the load or store that stands for a in alias queries.
func (a *access) getAliasSource() ir.Instruction { return cmp.Or(asStore(a.source), a.source) }

func (a *access) variesIn(counter symbol) bool {
	return a.offset.has(a.listSymbolsOf(counter)...) || a.size.has(counter) || a.row != nil && a.row.variesIn(counter)
}

// getElementStride returns how many elements the address moves when counter rises by 1, if that is a constant.
func (a *access) getElementStride(counter symbol) (int64, bool) {
	bytes, isConstant := a.offset.getCoefficient(counter).asConstant()
	size := a.value.Type.Bytes()
	return bytes / size, isConstant && bytes%size == 0 && len(a.listSymbolsOf(counter)) == 1 && (a.row == nil || !a.row.variesIn(counter))
}

func (a *access) isConsecutive(counter symbol) bool {
	stride, isConstant := a.getElementStride(counter)
	return isConstant && stride == 1
}

func (a *access) hasSameLocation(b *access) bool {
	return a.array == b.array && a.offset.equals(b.offset) && a.value.Type == b.value.Type && !a.isFill() && !b.isFill() &&
		(a.row == nil || a.row.offset.equals(b.row.offset))
}

// walk yields the items of type T in items and in the loops among them, in the order of the text.
func walk[T item](items ...item) iter.Seq[T] {
	return func(yield func(T) bool) { walkItems(items, yield) }
}

func walkItems[T item](items []item, yield func(T) bool) bool {
	for _, it := range items {
		if match, ok := it.(T); ok && !yield(match) {
			return false
		}
		if l, ok := it.(*loop); ok && !walkItems(l.body, yield) {
			return false
		}
	}
	return true
}

func listAccesses(items ...item) []*access { return slices.Collect(walk[*access](items...)) }

func listStores(items ...item) []*access {
	return slices.DeleteFunc(listAccesses(items...), func(a *access) bool { return !a.isStore })
}

// hasLoop reports whether items hold a loop that is no guard.
func hasLoop(items ...item) bool {
	return slices.ContainsFunc(slices.Collect(walk[*loop](items...)), func(l *loop) bool { return l.counter != noCounter })
}

func listCounters(loops []*loop) (counters []symbol) {
	for _, l := range loops {
		if l.counter != noCounter {
			counters = append(counters, l.counter)
		}
	}
	return counters
}

// getDomain returns the constraints on an iteration of loops.
func getDomain(loops []*loop) (domain system) {
	for _, l := range loops {
		domain = domain.with(l.constraints...)
	}
	return domain
}

// getExtreme returns an invariant upper bound of p in the iterations of loops if isMax is set, and else a lower bound.
func (n *nest) getExtreme(p polynomial, loops []*loop, isMax bool) polynomial {
	for _, x := range n.irregularIndices {
		p = n.substituteExtreme(p, x.symbol, x.first, x.last, isMax)
	}
	for _, l := range slices.Backward(loops) {
		p = n.substituteExtreme(p, l.counter, l.first, l.last, isMax)
	}
	return p
}

// substituteExtreme replaces counter with the one of first and last that makes p greatest if isMax is set, and else least.
func (n *nest) substituteExtreme(p polynomial, counter symbol, first, last polynomial, isMax bool) polynomial {
	coefficient := p.getCoefficient(counter)
	if len(coefficient) == 0 {
		return p
	}
	// The leading term gives the sign, unless the parameters are small.
	isRising := coefficient[len(coefficient)-1].factor > 0
	if isRising {
		n.require(coefficient)
	} else {
		n.require(coefficient.scale(-1))
	}
	if isRising == isMax {
		return p.substitute(counter, last)
	}
	return p.substitute(counter, first)
}

// getParameter returns the value of the parameter s in 64 bits.
func (n *nest) getParameter(s symbol) *expr.Node {
	return n.graph.Resize(expr.SExt, n.parameters[s-firstParameter], expr.I64)
}

// require makes the run-time checks test the constraints on the parameters.
func (n *nest) require(constraints ...polynomial) {
	for _, p := range constraints {
		n.hasOverflowed = n.hasOverflowed || p.hasOverflowed()
		n.required.insert(p)
	}
}

// varies reports whether the value of node may change while the nest runs.
func (n *nest) varies(node *expr.Node) bool {
	result, isKnown := n.isVarying[node]
	if !isKnown {
		result = slices.ContainsFunc(node.Args, n.varies)
		n.isVarying[node] = result
	}
	return result
}

// newLeaf returns a node that stands for a value which the nest defines.
func (n *nest) newLeaf(t expr.Type) *expr.Node {
	leaf := n.graph.LiveIn(t, &ir.Param{})
	n.isVarying[leaf] = true
	return leaf
}

// mapValues returns a copy of items with every value that they use mapped.
func mapValues(items []item, mapped expr.Mapping) []item {
	result := slices.Clone(items)
	for i, it := range result {
		switch it := it.(type) {
		case *access:
			if it.isStore && mapped(it.value) != it.value {
				store := *it
				store.value = mapped(it.value)
				result[i] = &store
			}
		case *loop:
			l := *it
			l.body, l.carried = mapValues(it.body, mapped), slices.Clone(it.carried)
			for k, c := range l.carried {
				l.carried[k].init, l.carried[k].next = mapped(c.init), mapped(c.next)
			}
			result[i] = &l
		}
	}
	return result
}
