package idiom

import (
	"math/bits"
	"slices"

	"llopt/internal/analysis/fold"
	"llopt/internal/vectorizer/expr"
)

// This file executes one iteration symbolically. Every bit of every value must be an affine function over GF(2)
// of the bits of the phis and of the input bytes. Nothing is sampled: the result holds for all values of those.

const (
	maxInputBytes = 64
	// maxVariableBytes holds an iteration's input, and after it the entries that it reads from unknown tables.
	maxVariableBytes = 160
	// maxEnumeratedBits bounds the distinct bits on which a table index or a nonlinear operation may depend.
	maxEnumeratedBits = 12
	// maxSteps bounds the nodes that are evaluated, in all iterations of inner loops together.
	maxSteps = 1 << 12
)

// A form is one bit: the exclusive or of a constant and of some bits of the state and of the input.
type form struct {
	state    uint64
	input    [maxVariableBytes / 8]uint64
	constant bool
}

func (f form) xor(other form) form {
	f.state, f.constant = f.state^other.state, f.constant != other.constant
	for i, x := range other.input {
		f.input[i] ^= x
	}
	return f
}

func (f form) getLinearPart() form {
	f.constant = false
	return f
}

func (f form) isConstant() bool { return f.getLinearPart() == form{} }

// A word is an integer, from its lowest bit. It is nil if some bit is not affine.
type word []form

func newWord(width int, getBit func(i int) form) word {
	x := make(word, width)
	for i := range x {
		x[i] = getBit(i)
	}
	return x
}

func newConstantWord(width int, c int64) word {
	return newWord(width, func(i int) form { return form{constant: c>>i&1 != 0} })
}

// newVariableWord returns the variables of form.input from first on.
func newVariableWord(width, first int) word {
	return newWord(width, func(i int) (f form) {
		f.input[(first+i)/64] = 1 << ((first + i) % 64)
		return f
	})
}

// getBit returns 0 for an index outside x.
func (x word) getBit(i int) form {
	if i < 0 || i >= len(x) {
		return form{}
	}
	return x[i]
}

func (x word) getConstant() (c int64, ok bool) {
	for i, f := range x {
		if !f.isConstant() {
			return 0, false
		} else if f.constant {
			c |= 1 << i
		}
	}
	return c, x != nil
}

// A symbolicIteration evaluates the nodes of one iteration of the loop at depth.
type symbolicIteration struct {
	*symbolicLoop
	outer *symbolicIteration
	depth int
	index int64 // of an inner loop's iteration
	words map[*expr.Node]word
	// lastIterations holds the iteration in which each inner loop ended.
	lastIterations map[*expr.Node]*symbolicIteration
}

// A symbolicLoop is what all iterations share.
type symbolicLoop struct {
	*matcher
	carried []expr.Carried
	// Each iteration reads the inputSize bytes at inputAddress.
	inputAddress *expr.Node
	inputSize    int64
	stepCount    int
	hasTable     bool
	// allowsUnknownEntries makes each load that is not of the input one of the lookups.
	allowsUnknownEntries bool
	lookups              []lookup
}

func (l *symbolicLoop) newIteration(outer *symbolicIteration, index int64) *symbolicIteration {
	it := &symbolicIteration{symbolicLoop: l, outer: outer, index: index, words: map[*expr.Node]word{}, lastIterations: map[*expr.Node]*symbolicIteration{}}
	if outer != nil {
		it.depth = outer.depth + 1
		it.words[l.Graph.Iter(it.depth)] = newConstantWord(64, index)
	}
	return it
}

func (it *symbolicIteration) evaluate(n *expr.Node) word {
	if it.outer != nil && n.Level() < it.depth {
		return it.outer.evaluate(n)
	}
	x, ok := it.words[n]
	if !ok && n.Type.IsInt() && it.stepCount < maxSteps {
		it.stepCount++
		x = it.compute(n)
		it.words[n] = x
	}
	return x
}

func (it *symbolicIteration) compute(n *expr.Node) word {
	switch {
	case n.Op == expr.Const:
		return newConstantWord(n.Type.Bits, n.Aux)
	case n.Op == expr.Load:
		return it.computeLoad(n)
	case n.Op == expr.LiveOut:
		if last := it.runInnerLoop(n.Args[0]); last != nil {
			return last.evaluate(n.Args[1])
		}
		return nil
	case n.Op.IsLeaf():
		return nil
	}
	args := expr.MapAll(n.Args, it.evaluate)
	if slices.ContainsFunc(args, func(x word) bool { return x == nil }) {
		return nil
	}
	if x := moveBits(n, args); x != nil {
		return x
	}
	if x := combineBits(n, args); x != nil {
		return x
	}
	return enumerate(n.Type.Bits, dropIrrelevantBits(n, args), func(values []int64) (int64, bool) {
		operands := make([]*expr.Node, len(values))
		for i, v := range values {
			operands[i] = it.Graph.Const(n.Args[i].Type, v)
		}
		return it.Graph.WithArgs(n, operands...).Int()
	})
}

// moveBits evaluates the operations in which each bit of the result is one bit of an operand, or 0.
func moveBits(n *expr.Node, args []word) word {
	x, width := args[0], n.Type.Bits
	c, isConstant := args[len(args)-1].getConstant()
	amount := int(uint64(c) % uint64(width))
	isShift := isConstant && int64(amount) == c
	var getBit func(i int) form
	switch {
	case n.Op == expr.Trunc, n.Op == expr.ZExt:
		getBit = x.getBit
	case n.Op == expr.SExt:
		getBit = func(i int) form { return x[min(i, len(x)-1)] }
	case n.Op == expr.Shl && isShift:
		getBit = func(i int) form { return x.getBit(i - amount) }
	case n.Op == expr.LShr && isShift:
		getBit = func(i int) form { return x.getBit(i + amount) }
	case n.Op == expr.AShr && isShift:
		getBit = func(i int) form { return x[min(i+amount, width-1)] }
	case n.Calls("fshl") && isConstant:
		return slices.Concat(args[1], x)[width-amount:][:width]
	case n.Calls("fshr") && isConstant:
		return slices.Concat(args[1], x)[amount:][:width]
	case n.Calls("bswap"):
		getBit = func(i int) form { return x[width-8-i&^7+i&7] }
	case n.Calls("bitreverse"):
		getBit = func(i int) form { return x[width-1-i] }
	default:
		return nil
	}
	return newWord(width, getBit)
}

// combineBits evaluates the operations that work bit by bit, and a sum that has no carries.
func combineBits(n *expr.Node, args []word) word {
	isAffine := true
	// and returns a * b, which is affine if one is constant, or if the two differ by a constant.
	and := func(a, b form) form {
		if a.isConstant() {
			a, b = b, a
		}
		switch {
		case b == form{constant: true}, a == b:
			return a
		case !b.isConstant() && !a.xor(b).isConstant():
			isAffine = false
		}
		return form{}
	}
	var getBit func(i int) form
	switch x, y := args[0], args[len(args)-1]; n.Op {
	case expr.Xor:
		getBit = func(i int) form { return x[i].xor(y[i]) }
	case expr.And:
		getBit = func(i int) form { return and(x[i], y[i]) }
	case expr.Or:
		getBit = func(i int) form { return x[i].xor(y[i]).xor(and(x[i], y[i])) }
	case expr.Select:
		getBit = func(i int) form { return y[i].xor(and(x[0], args[1][i].xor(y[i]))) }
	case expr.Add:
		return addWithoutCarries(x, y)
	case expr.Mul:
		if factor, ok := y.getConstant(); ok {
			return multiplyWithoutCarries(x, factor)
		}
		return nil
	default:
		return nil
	}
	if result := newWord(n.Type.Bits, getBit); isAffine {
		return result
	}
	return nil
}

func addWithoutCarries(x, y word) word {
	if x == nil || y == nil {
		return nil
	}
	for i := range len(x) - 1 {
		if x[i] != (form{}) && y[i] != (form{}) {
			return nil
		}
	}
	return newWord(len(x), func(i int) form { return x[i].xor(y[i]) })
}

func multiplyWithoutCarries(x word, factor int64) word {
	if x == nil {
		return nil
	}
	product := newConstantWord(len(x), 0)
	for rest := uint64(factor); rest != 0; rest &= rest - 1 {
		product = addWithoutCarries(product, newWord(len(x), func(i int) form { return x.getBit(i - bits.TrailingZeros64(rest)) }))
	}
	return product
}

// dropIrrelevantBits clears the low bits that cannot change an order against a constant, as in a test of the sign.
func dropIrrelevantBits(n *expr.Node, args []word) []word {
	if n.Op != expr.ULt && n.Op != expr.SLt {
		return args
	}
	for side, x := range args {
		// x < c depends on the bits from the lowest one of c upwards, and c < x is the negation of x < c + 1.
		if c, ok := args[1-side].getConstant(); ok {
			lowCount := min(bits.TrailingZeros64(uint64(c+int64(side))), len(x)-1)
			args[side] = slices.Concat(newConstantWord(lowCount, 0), x[lowCount:])
			break
		}
	}
	return args
}

// enumerate returns function(args) if that is affine. It calls function for every combination of the distinct bits in args.
func enumerate(width int, args []word, function func(values []int64) (int64, bool)) word {
	var variables []form
	values := make([]int64, len(args))
	var toggles [][]int64 // for each variable, the bits of each argument that hold it
	for i, x := range args {
		for position, f := range x {
			if f.constant {
				values[i] |= 1 << position
			}
			if f.isConstant() {
				continue
			}
			if !slices.Contains(variables, f.getLinearPart()) {
				variables, toggles = append(variables, f.getLinearPart()), append(toggles, make([]int64, len(args)))
			}
			if len(variables) > maxEnumeratedBits {
				return nil
			}
			toggles[slices.Index(variables, f.getLinearPart())][i] |= 1 << position
		}
	}
	previous, ok := function(values)
	if !ok {
		return nil
	}
	result, columns := newConstantWord(width, previous), make([]int64, len(variables))
	// In Gray code order each step toggles one variable, and that must change the result in the same way every time.
	for step := uint(1); step < 1<<len(variables); step++ {
		variable := bits.TrailingZeros(step)
		for i := range values {
			values[i] ^= toggles[variable][i]
		}
		current, ok := function(values)
		if step == 1<<variable {
			columns[variable] = current ^ previous
		}
		if !ok || current^previous != columns[variable] {
			return nil
		}
		previous = current
	}
	for variable, column := range columns {
		for i := range result {
			if column>>i&1 != 0 {
				result[i] = result[i].xor(variables[variable])
			}
		}
	}
	return result
}

// computeLoad evaluates a load of the input, or from a constant table.
func (it *symbolicIteration) computeLoad(n *expr.Node) word {
	g, address := it.Graph, n.Address()
	if !it.isConsecutive(it.atInnerIndices(address), it.inputSize) {
		if it.allowsUnknownEntries {
			return it.computeUnknownEntry(n)
		}
		return it.computeTableEntry(n)
	}
	offset, isConstant := g.Difference(it.atInnerIndices(address), it.inputAddress).Int()
	if isActive, _ := it.evaluate(n.Predicate()).getConstant(); isActive == 0 || !isConstant || offset < 0 || offset > it.inputSize-n.Type.Bytes() {
		return nil
	}
	return newVariableWord(n.Type.Bits, 8*int(offset)) // every target is little-endian
}

// atInnerIndices returns n in the current iteration of each inner loop.
func (it *symbolicIteration) atInnerIndices(n *expr.Node) *expr.Node {
	for ; it.outer != nil; it = it.outer {
		n = it.Graph.At(n, it.depth, it.Graph.Index(it.index))
	}
	return n
}

// computeTableEntry compares every entry that the load n can read, all of which must be inside the table.
func (it *symbolicIteration) computeTableEntry(n *expr.Node) word {
	base, offset := it.Graph.SplitPointer(n.Address())
	if base.Op != expr.LiveIn {
		return nil
	}
	table, sum := fold.ConstantBytes(it.source.Func.Module, base.Value, 0), it.Graph.Sum(offset)
	if len(table) == 0 {
		return nil
	}
	var terms []word
	for _, term := range sum.Terms {
		if terms = append(terms, it.evaluate(term.Node)); terms[len(terms)-1] == nil {
			return nil
		}
	}
	it.hasTable = true
	return enumerate(n.Type.Bits, terms, func(values []int64) (entry int64, ok bool) {
		start := sum.Const
		for i, v := range values {
			start += v * sum.Terms[i].Factor
		}
		if start < 0 || start > int64(len(table))-n.Type.Bytes() {
			return 0, false
		}
		return n.Type.Decode(table[start:]), true
	})
}

// runInnerLoop returns the last iteration of a loop that always runs and has a constant trip count, or nil.
func (it *symbolicIteration) runInnerLoop(loop *expr.Node) *symbolicIteration {
	if last, ok := it.lastIterations[loop]; ok {
		return last
	}
	it.lastIterations[loop] = nil
	if isEntered, _ := it.evaluate(loop.Predicate()).getConstant(); isEntered == 0 || loop.Depth() != it.depth+1 {
		return nil
	}
	current := it.newIteration(it, 0)
	for _, c := range loop.Carried() {
		current.words[c.Phi] = it.evaluate(c.Init)
	}
	for ; it.stepCount < maxSteps; it.stepCount++ {
		if isLast, ok := current.evaluate(loop.ExitCondition()).getConstant(); !ok {
			return nil
		} else if isLast != 0 {
			it.lastIterations[loop] = current
			return current
		}
		next := it.newIteration(it, current.index+1)
		for _, c := range loop.Carried() {
			next.words[c.Phi] = current.evaluate(c.Next)
		}
		current = next
	}
	return nil
}
