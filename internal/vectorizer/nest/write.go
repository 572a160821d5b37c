package nest

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/expr"
)

// A writer writes a plan as IR. It computes each address and bound once, in the outermost scope that has its operands.
type writer struct {
	*Plan
	version   *codegen.Version
	b         *irbuild.Builder
	preheader *codegen.Preheader
	getBuffer func(bytes int64) value.Value

	scopes    []*scope
	depths    map[value.Value]int // of the scope that defines each value; 0 if it has no entry
	constants map[int64]value.Value
	counters  [firstParameter]value.Value

	lanes   []*laneGroup // all run each item before any runs the next
	tile    *tileWriter  // nil in scalar code
	isFinal bool
}

// A scope is the body of a loop or of a branch.
type scope struct {
	block  *ir.Block // the last before the open inner scope
	values map[operation]value.Value
}

// An operation is the key under which a value is reused.
type operation struct {
	op       expr.Op
	node     *expr.Node
	operands [3]value.Value
}

// A laneGroup is scalar code, or one vector of a tile.
type laneGroup struct {
	row, column value.Value // of its first lane
	leaves      map[*expr.Node]value.Value
	outer       *laneGroup
}

// Write writes the plan as version, and the run-time checks before it. getBuffer returns memory on the stack.
func (p *Plan) Write(version *codegen.Version, getBuffer func(bytes int64) value.Value) {
	w := &writer{
		Plan: p, version: version, b: version.Builder, preheader: codegen.NewPreheader(version.Builder), getBuffer: getBuffer,
		scopes: []*scope{{values: map[operation]value.Value{}}}, depths: map[value.Value]int{}, constants: map[int64]value.Value{},
		lanes: []*laneGroup{{leaves: map[*expr.Node]value.Value{}}},
	}
	w.writeChecks()
	w.writeItems(p.schedule.items)
	version.Finish(getExit(p.root.source), p.exitPhis, p.liveOuts, func(node *expr.Node) value.Value { return w.evaluate(node, w.lanes[0]) })
}

// define records that v belongs to the current scope.
func (w *writer) define(v value.Value) value.Value {
	w.depths[v] = len(w.scopes) - 1
	return v
}

// enterScope runs write in a new scope that starts at block. The current block must dominate it.
func (w *writer) enterScope(block *ir.Block, write func()) {
	w.scopes[len(w.scopes)-1].block, w.b.Block = w.b.Block, block
	w.scopes = append(w.scopes, &scope{values: map[operation]value.Value{}})
	write()
	w.scopes = w.scopes[:len(w.scopes)-1]
}

func (w *writer) getBuilderAt(depth int) *irbuild.Builder {
	b := *w.b
	if depth < len(w.scopes)-1 {
		b.Block = w.scopes[depth].block
	}
	return &b
}

// reuse returns the value of key, which write computes in the scope at depth unless an open scope has it.
func (w *writer) reuse(key operation, depth int, write func(b *irbuild.Builder) value.Value) value.Value {
	for _, s := range w.scopes {
		if v := s.values[key]; v != nil {
			return v
		}
	}
	v := write(w.getBuilderAt(depth))
	if _, isKnown := w.depths[v]; !isKnown && !slices.Contains(key.operands[:], v) {
		w.depths[v] = depth
	}
	w.scopes[depth].values[key] = v
	return v
}

// hoist is reuse for an operation that is safe wherever its operands are defined.
func (w *writer) hoist(key operation, write func(b *irbuild.Builder) value.Value) value.Value {
	return w.reuse(key, max(w.depths[key.operands[0]], w.depths[key.operands[1]], w.depths[key.operands[2]]), write)
}

// compute returns "x op y". A nil x gives y.
func (w *writer) compute(op expr.Op, x, y value.Value) value.Value {
	switch {
	case x == nil:
		return y
	case (op == expr.Add || op == expr.PtrAdd || op == expr.AShr) && y == w.getConstant(0):
		return x
	}
	return w.hoist(operation{op: op, operands: [3]value.Value{x, y}}, func(b *irbuild.Builder) value.Value { return b.Binary(op, x, y) })
}

func (w *writer) plus(x value.Value, c int64) value.Value {
	return w.compute(expr.Add, x, w.getConstant(c))
}

func (w *writer) isAtMost(x, y value.Value) value.Value { return w.compute(expr.SLt, x, w.plus(y, 1)) }

func (w *writer) getConstant(c int64) value.Value {
	if w.constants[c] == nil {
		w.constants[c] = irbuild.Index(c)
	}
	return w.constants[c]
}

func (w *writer) evaluateInvariant(node *expr.Node) value.Value {
	return w.hoist(operation{node: node}, func(b *irbuild.Builder) value.Value {
		w.preheader.Builder.Block = b.Block
		return w.preheader.Evaluate(node)
	})
}

func (w *writer) getSymbol(s symbol, group *laneGroup) value.Value {
	switch {
	case s >= firstParameter:
		return w.evaluateInvariant(w.getParameter(s))
	case s <= maxCounters && int(maxCounters-s) < len(w.irregularIndices):
		return w.evaluate(w.graph.Resize(expr.SExt, w.irregularIndices[maxCounters-s].node, expr.I64), group)
	case group != nil && group.row != nil && s == w.tile.row:
		return group.row
	case group != nil && group.column != nil && s == w.tile.column:
		return group.column
	}
	return w.counters[s]
}

// accumulate adds p, in the first lane of group, to start with the operation op. Terms of outer scopes go first.
func (w *writer) accumulate(op expr.Op, start value.Value, p polynomial, group *laneGroup) value.Value {
	terms, constant := p.splitConstant()
	var products []value.Value
	for _, t := range terms {
		var product value.Value
		if t.factor != 1 {
			product = w.getConstant(t.factor)
		}
		for _, s := range slices.Backward([]byte(t.monomial)) {
			product = w.compute(expr.Mul, product, w.getSymbol(symbol(s), group))
		}
		products = append(products, product)
	}
	slices.SortStableFunc(products, func(x, y value.Value) int { return cmp.Compare(w.depths[x], w.depths[y]) })
	for _, product := range products {
		start = w.compute(op, start, product)
	}
	return w.compute(op, start, w.getConstant(constant))
}

func (w *writer) evaluatePolynomial(p polynomial, group *laneGroup) value.Value {
	return w.accumulate(expr.Add, nil, p, group)
}

func (w *writer) getAddress(a *access, group *laneGroup) irbuild.Memory {
	var base value.Value
	if a.row == nil {
		base = w.evaluateInvariant(a.array.base)
	} else {
		// The run-time checks have read every row pointer, and none changes.
		entry := w.getAddress(a.row, group)
		base = w.hoist(operation{op: expr.Load, operands: [3]value.Value{entry.Pointer}}, func(b *irbuild.Builder) value.Value {
			return b.Load(expr.Pointer, irbuild.Scalar, entry, nil)
		})
	}
	return irbuild.Memory{Pointer: w.accumulate(expr.PtrAdd, base, a.offset, group), Align: irbuild.GetAlignment(a.getAliasSource(), a.value.Type)}
}

// evaluate returns node in the lanes of group. It is a scalar if those all have one value.
func (w *writer) evaluate(node *expr.Node, group *laneGroup) value.Value {
	values := map[*expr.Node]value.Value{}
	var visit func(node *expr.Node) value.Value
	visit = func(node *expr.Node) value.Value {
		if values[node] == nil {
			if node.Op.IsLeaf() || node.Op == expr.Load {
				values[node] = w.getLeaf(node, group)
			} else {
				values[node] = w.apply(node, expr.MapAll(node.Args, visit))
			}
		}
		return values[node]
	}
	return visit(node)
}

func (w *writer) getLeaf(node *expr.Node, group *laneGroup) value.Value {
	if !w.varies(node) {
		return w.evaluateInvariant(node)
	}
	if counter, ok := w.nest.counters[node]; ok {
		if w.tile != nil && counter == w.tile.column {
			return w.tile.spread(group.column, 1)
		}
		return w.getSymbol(counter, group)
	}
	for group.leaves[node] == nil {
		group = group.outer
	}
	return group.leaves[node]
}

func (w *writer) apply(node *expr.Node, args []value.Value) value.Value {
	if slices.ContainsFunc(args, isVector) {
		for i, arg := range args {
			args[i] = w.widen(arg)
		}
	}
	key := operation{node: node}
	copy(key.operands[:], args)
	write := func(b *irbuild.Builder) value.Value {
		b.SetSource(node.Src)
		return b.Apply(node, args...)
	}
	if node.MayRaise() {
		return w.reuse(key, len(w.scopes)-1, write)
	}
	return w.hoist(key, write)
}

func isVector(v value.Value) bool {
	_, vf := irbuild.GetElementAndVF(v)
	return vf != irbuild.Scalar
}

// widen returns v with the lanes of the current code.
func (w *writer) widen(v value.Value) value.Value {
	if w.tile == nil || isVector(v) {
		return v
	}
	return w.hoist(operation{op: expr.Pack, operands: [3]value.Value{v, w.getConstant(int64(w.tile.vf))}}, func(b *irbuild.Builder) value.Value {
		return b.Splat(v, irbuild.Fixed(w.tile.vf))
	})
}

// evaluateAll returns node in each lane group.
func (w *writer) evaluateAll(node *expr.Node) []value.Value {
	return irbuild.Generate(len(w.lanes), func(i int) value.Value { return w.widen(w.evaluate(node, w.lanes[i])) })
}

func (w *writer) writeItems(items []item) {
	for _, it := range items {
		switch it := it.(type) {
		case *access:
			restore := w.b.SetSource(it.source)
			if w.tile != nil {
				w.tile.writeAccess(it)
			} else {
				w.writeScalarAccess(it, w.lanes[0])
			}
			restore()
		case *loop:
			w.writeLoop(it)
		case *tile:
			(&tileWriter{writer: w, tile: it}).write()
		}
	}
}

func (w *writer) writeScalarAccess(a *access, group *laneGroup) {
	switch address := w.getAddress(a, group); {
	case a.isFill():
		w.b.CloneCall(a.source, []value.Value{address.Pointer, w.evaluate(a.value, group), w.evaluatePolynomial(a.size, group), irbuild.Const(expr.Bool, irbuild.Scalar, 0)})
	case a.isStore:
		w.b.Store(w.evaluate(a.value, group), address, nil)
	default:
		group.leaves[a.value] = w.define(w.b.Load(a.value.Type, irbuild.Scalar, address, nil))
	}
}

// writeIf runs then if cond holds, and else otherwise, which may be nil. A nil cond always holds.
func (w *writer) writeIf(cond value.Value, then, otherwise func()) {
	if cond == nil {
		then()
		return
	}
	from, end := w.b.Block, ir.NewBlock("nest.endif")
	writeSide := func(write func()) *ir.Block {
		if write == nil {
			return end
		}
		block := w.b.NewBlock("nest.if")
		w.enterScope(block, write)
		w.b.Jump(end)
		w.b.Block = from
		return block
	}
	w.b.Branch(cond, writeSide(then), writeSide(otherwise))
	w.b.Blocks, w.b.Block = append(w.b.Blocks, end), end
}

// evaluateBounds returns the first and the last value of counter under constraints, and whether those without counter hold.
func (w *writer) evaluateBounds(constraints system, counter symbol, group *laneGroup) (first, last, holds value.Value) {
	for _, p := range constraints {
		factor := p.getCounterFactor(counter)
		_, rest := p.split(counter)
		shift := w.getConstant(int64(bits.TrailingZeros64(uint64(factor))))
		switch {
		case factor > 0:
			first = w.compute(expr.SMax, first, w.compute(expr.AShr, w.evaluatePolynomial(rest.scale(-1).plus(factor-1), group), shift))
		case factor < 0:
			last = w.compute(expr.SMin, last, w.compute(expr.AShr, w.evaluatePolynomial(rest, group), shift))
		default:
			holds = w.compute(expr.And, holds, w.compute(expr.SLt, w.getConstant(-1), w.evaluatePolynomial(p, group)))
		}
	}
	return first, last, holds
}

// writeRepeat writes a loop whose index starts at first. body returns the next index, and whether there is another iteration.
func (w *writer) writeRepeat(first value.Value, body func(index value.Value) (next, repeats value.Value)) {
	variable, header, exit := w.b.Declare("nest.index", first), w.b.NewBlock("nest.loop"), ir.NewBlock("nest.end")
	w.b.Jump(header)
	w.enterScope(header, func() {
		next, repeats := body(w.define(w.b.Get(variable)))
		w.b.Set(variable, next)
		w.version.WriteLatch(repeats, header, exit, w.isFinal)
	})
	w.b.Blocks = append(w.b.Blocks, exit)
}

// writeRange runs body for each index from first to last, which is not less.
func (w *writer) writeRange(first, last value.Value, step int64, body func(index value.Value)) {
	w.writeRepeat(first, func(index value.Value) (next, repeats value.Value) {
		body(index)
		if next = w.plus(index, step); step == 1 {
			return next, w.b.Not(w.compute(expr.Eq, next, w.plus(last, 1)))
		}
		return next, w.isAtMost(next, last)
	})
}

func (w *writer) writeLoop(l *loop) {
	defer func(wasFinal bool) { w.isFinal = wasFinal }(w.isFinal)
	w.isFinal = w.isFinal || l.isFinal
	state := w.declareCarried(l)
	w.initializeCarried(l, state)
	first, last, holds := w.evaluateBounds(l.constraints, l.counter, nil)
	if l.counter == noCounter {
		w.writeIf(holds, func() { w.writeIteration(l, state) }, nil)
	} else {
		w.writeIf(w.compute(expr.And, holds, w.isAtMost(first, last)), func() { w.writeIterations(l, state, first, last) }, nil)
	}
	w.defineResults(l, state)
}

// declareCarried returns a variable for each carried value of l and each lane group.
func (w *writer) declareCarried(l *loop) (state []irbuild.Variables) {
	vf := irbuild.Scalar
	if w.tile != nil {
		vf = irbuild.Fixed(w.tile.vf)
	}
	for _, c := range l.carried {
		state = append(state, w.b.NewVariables("nest.carried", irbuild.Type(c.phi.Type, vf), len(w.lanes)))
	}
	return state
}

func (w *writer) initializeCarried(l *loop, state []irbuild.Variables) {
	for i, c := range l.carried {
		w.b.SetAll(state[i], w.evaluateAll(c.init))
	}
}

func (w *writer) defineResults(l *loop, state []irbuild.Variables) {
	for i, c := range l.carried {
		w.defineLeaf(c.result, state[i])
	}
}

func (w *writer) defineLeaf(leaf *expr.Node, variables irbuild.Variables) {
	for i, group := range w.lanes {
		group.leaves[leaf] = w.define(w.b.Get(variables[i]))
	}
}

func (w *writer) writeIterations(l *loop, state []irbuild.Variables, first, last value.Value) {
	w.writeRange(first, last, l.step, func(index value.Value) {
		if w.counters[l.counter] = index; l.wavefront != nil {
			w.counters[l.wavefront.column] = w.evaluatePolynomial(l.wavefront.columnValue, nil)
		}
		w.writeIteration(l, state)
	})
}

func (w *writer) writeIteration(l *loop, state []irbuild.Variables) {
	for i, c := range l.carried {
		w.defineLeaf(c.phi, state[i])
	}
	w.writeItems(l.body)
	for i, c := range l.carried {
		w.b.SetAll(state[i], w.evaluateAll(c.next))
	}
}
