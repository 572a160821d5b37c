package codegen

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/rows"
	"llopt/internal/vectorizer/vplan"
)

// A rowsWriter writes a nest that is vectorized across its rows.
//
//	entry ──▶ checks of a group ──▶ outer body and sweeps ──▶ exit
//	  │          │     ▲──────────────────┘
//	  └──────────┴──▶ the original nest, for the other rows
type rowsWriter struct {
	*rows.Plan
	fn        *Function
	b         *irbuild.Builder
	vf        irbuild.VF
	preheader *Preheader
	splats    map[splatKey]irbuild.Value

	index irbuild.Variable // the number of rows done
	state map[*expr.Node]irbuild.Variable
	// first evaluates scalars of the group's first row, and group the outer body across the rows.
	first, group *evaluator
}

type splatKey struct {
	node *expr.Node
	vf   irbuild.VF
}

// An evaluator computes each node once, at one width, in the current block of its builder.
type evaluator struct {
	w      *rowsWriter
	b      *irbuild.Builder
	vf     irbuild.VF
	values map[*expr.Node]irbuild.Value
	// getLeaf returns the value of a node that is not computed from its operands, and else nil.
	getLeaf func(n *expr.Node) irbuild.Value
}

func (w *rowsWriter) newEvaluator(b *irbuild.Builder, vf irbuild.VF, getLeaf func(*expr.Node) irbuild.Value) *evaluator {
	return &evaluator{w, b, vf, map[*expr.Node]irbuild.Value{}, getLeaf}
}

func (e *evaluator) evaluate(n *expr.Node) irbuild.Value {
	if n.IsInvariant() {
		return e.w.splatInvariant(n, e.vf)
	}
	if e.values[n] == nil {
		defer e.b.SetSource(n.Src)()
		if e.values[n] = e.getLeaf(n); e.values[n] == nil {
			e.values[n] = e.b.Apply(n, expr.MapAll(n.Args, e.evaluate)...)
		}
	}
	return e.values[n]
}

func (w *rowsWriter) splatInvariant(n *expr.Node, vf irbuild.VF) irbuild.Value {
	key := splatKey{n, vf}
	if w.splats[key] == nil {
		w.splats[key] = w.preheader.Builder.Splat(w.preheader.Evaluate(n), vf)
	}
	return w.splats[key]
}

// AddRows writes a plan before its nest, and returns for each sweep the header of its loop over whole tiles.
func (fn *Function) AddRows(p *rows.Plan, target *irbuild.Subtarget) (tileHeaders []*ir.Block) {
	g, b := p.Graph, &irbuild.Builder{Function: fn.out, Target: target, Source: p.Loop.Latches[0].Term}
	w := &rowsWriter{Plan: p, fn: fn, b: b, vf: irbuild.Fixed(p.RowCount), splats: map[splatKey]irbuild.Value{}, state: map[*expr.Node]irbuild.Variable{}}
	fn.allowVectorWidth(target)
	entry, original, resume := b.NewBlock("rows.check"), ir.NewBlock("scalar.ph"), ir.NewBlock("rows.resume")
	cfg.Retarget(p.From.Term, p.Loop.Header, entry)
	cfg.RenamePred(p.Loop.Header, p.From, original)
	original.Term, b.Block = &ir.TermBr{Target: p.Loop.Header}, entry
	w.preheader = NewPreheader(b)
	for _, cond := range []*expr.Node{p.IsLongEnough, p.Precondition} {
		b.BranchIf(w.preheader.Evaluate(g.Not(cond)), original, "rows.ph")
		w.preheader.Builder.Block = b.Block
	}
	if p.SpeculatesFloats {
		b.BranchIfUnlikely(b.TrapsFloatExceptions(), original, "rows.ph")
	}
	w.index = b.Declare("rows.index", irbuild.Index(0))
	for _, c := range p.Carried {
		w.state[c.Phi] = b.Declare("carried", w.preheader.Evaluate(c.Init))
	}

	header, finish := b.NewBlock("rows.group"), ir.NewBlock("rows.finish")
	b.Enter(header)
	w.first = w.newScalarEvaluator()
	b.BranchIf(w.first.evaluate(g.Not(p.HasRows)), resume, "rows.check")
	b.BranchIfUnlikely(w.first.evaluate(g.Not(p.AreIndependent)), resume, "rows.body")
	for _, pointer := range p.RowPointers {
		for row := range p.RowCount {
			w.first.evaluate(p.InRow(pointer, row))
		}
	}
	tileHeaders = w.writeGroup(resume)
	w.writeCarried()
	b.Set(w.index, b.ByConst(expr.Add, b.Get(w.index), int64(p.RowCount)))
	w.writeLatch(w.newScalarEvaluator().evaluate(g.Not(p.ReachesExit)), header, finish)

	if b.Block.Term = ir.NewUnreachable(); !p.ReachesExit.IsFalse() {
		w.writeEdge(p.Exit.Block, p.Exit.Phis, p.Exit.Values)
	}
	b.Blocks, b.Block = append(b.Blocks, resume, original), resume
	w.writeEdge(p.Loop.Header, p.Resume, nil)
	fn.after[p.From] = fn.out.Blocks
	return tileHeaders
}

// writeLatch repeats from header while cond holds, and continues in exit.
func (w *rowsWriter) writeLatch(cond irbuild.Value, header, exit *ir.Block) {
	w.b.Branch(cond, header, exit)
	w.fn.f.SetLoopProperties(w.b.Block.Term, w.Loop.Latches[0].Term, listFinalProperties(Done)...)
	w.b.Blocks, w.b.Block = append(w.b.Blocks, exit), exit
}

// newScalarEvaluator returns the evaluator for the row numbered index. It must be given no result of a sweep.
func (w *rowsWriter) newScalarEvaluator() (e *evaluator) {
	e = w.newEvaluator(w.b, irbuild.Scalar, func(n *expr.Node) irbuild.Value {
		switch n.Op {
		case expr.Iter:
			return w.b.Get(w.index)
		case expr.Phi:
			return w.b.Get(w.state[n])
		case expr.Load:
			return w.b.Load(n.Type, irbuild.Scalar, irbuild.Memory{Pointer: e.evaluate(n.Address()), Align: irbuild.GetAlignment(n.Src, n.Type)}, nil)
		default:
			// The divisions of a group's indices would wait for each other in the divider.
			if expanded := vplan.ExpandInvariantDivision(w.Graph, n, func(operand *expr.Node) *expr.Node { return operand }); expanded != nil {
				return e.evaluate(expanded)
			}
			return nil
		}
	})
	return e
}

func (w *rowsWriter) writeEdge(to *ir.Block, phis, others []ifconvert.Binding) {
	e := w.newScalarEvaluator()
	for _, binding := range others {
		w.b.Set(w.fn.getRedefinition(binding.Value), e.evaluate(binding.Node))
	}
	for _, binding := range phis {
		phi := binding.Value.(*ir.InstPhi)
		phi.Incs = append(phi.Incs, &ir.Incoming{X: e.evaluate(binding.Node), Pred: w.b.Block})
	}
	w.b.Jump(to)
}

// writeGroup writes the loads, stores and sweeps of the outer body in their order.
func (w *rowsWriter) writeGroup(resume *ir.Block) (tileHeaders []*ir.Block) {
	b := w.b
	// A sweep needs values of the outer body from a block before its own.
	w.group = w.newEvaluator(new(*b), w.vf, func(n *expr.Node) irbuild.Value {
		if n.Op == expr.Iter {
			return w.group.b.Add(w.group.b.Splat(w.group.b.Get(w.index), w.vf), w.group.b.StepVector(expr.I64, w.vf, 0))
		}
		return nil
	})
	fallback := w.Fallback
	testFallback := func() {
		if w.group.b.Block = b.Block; !fallback.IsFalse() {
			b.BranchIfUnlikely(b.AnyLane(w.group.evaluate(fallback)), resume, "rows.body")
			w.group.b.Block, fallback = b.Block, w.Graph.False()
		}
	}
	for position := range len(w.Stores) + 1 {
		for _, n := range w.Loads {
			if n.Position().Stores == position {
				w.writeOuterLoad(n)
			}
		}
		for _, sweep := range w.Sweeps {
			if sweep.StoresBefore == position {
				if len(sweep.Stores) > 0 {
					testFallback()
				}
				tileHeaders = append(tileHeaders, w.writeSweep(sweep))
			}
		}
		if testFallback(); position < len(w.Stores) && !w.Stores[position].Predicate.IsFalse() {
			w.writeOuterStore(w.Stores[position])
		}
	}
	return tileHeaders
}

// evaluatePredicate returns the value of an invariant predicate, or nil if it always holds.
func (w *rowsWriter) evaluatePredicate(predicate *expr.Node) irbuild.Value {
	if predicate.IsTrue() {
		return nil
	}
	return w.preheader.Evaluate(predicate)
}

func (w *rowsWriter) writeOuterLoad(n *expr.Node) {
	defer w.b.SetSource(n.Src)()
	column, result := w.newColumn(n.Address(), n.Type, irbuild.GetAlignment(n.Src, n.Type)), w.b.Declare("loaded", w.splatInvariant(w.Graph.Zero(n.Type), w.vf))
	w.b.If(w.evaluatePredicate(n.Predicate()), func() { w.b.Set(result, column.load(w.b)) })
	w.group.values[n] = w.b.Get(result)
}

func (w *rowsWriter) writeOuterStore(s ifconvert.Store) {
	defer w.b.SetSource(s.Src)()
	column, stored := w.newColumn(s.Address, s.Value.Type, irbuild.GetAlignment(s.Src, s.Value.Type)), w.group.evaluate(s.Value)
	w.b.If(w.evaluatePredicate(s.Predicate), func() { column.store(w.b, stored) })
}

// writeCarried updates the outer loop's carried values row by row, from the lanes of what they need.
func (w *rowsWriter) writeCarried() {
	b := w.b
	var phis []*expr.Node
	for _, c := range w.Carried {
		phis = append(phis, c.Phi)
	}
	isSerial := expr.DependsOn(phis...)
	w.group.b.Block = b.Block
	for row := range w.RowCount {
		e := w.newEvaluator(b, irbuild.Scalar, func(n *expr.Node) irbuild.Value {
			switch {
			case slices.Contains(phis, n):
				return b.Get(w.state[n])
			case n.Op == expr.Iter:
				return b.ByConst(expr.Add, b.Get(w.index), int64(row))
			case !isSerial(n) && !n.IsIndexOnly():
				return b.ExtractLane(w.group.evaluate(n), row)
			}
			return nil
		})
		nexts := irbuild.Generate(len(phis), func(i int) irbuild.Value { return e.evaluate(w.Carried[i].Next) })
		for i, phi := range phis {
			b.Set(w.state[phi], nexts[i])
		}
	}
}

// A column is one element in each row of the group.
type column struct {
	t    expr.Type
	rows []irbuild.Memory
	// isShared says that all rows have the same element, and isConsecutive that each has the one after the row before.
	isShared, isConsecutive bool
}

// newColumn evaluates an address in each row.
func (w *rowsWriter) newColumn(address *expr.Node, t expr.Type, align int64) column {
	step, ok := w.Graph.ConstStep(address, 0)
	c := column{t: t, isShared: !address.IsVarying(), isConsecutive: ok && step == t.Bytes()}
	for row := range w.RowCount {
		c.rows = append(c.rows, irbuild.Memory{Pointer: w.first.evaluate(w.InRow(address, row)), Align: align})
	}
	return c
}

// advance returns the column a run-time number of bytes further on.
func (c column) advance(b *irbuild.Builder, bytes irbuild.Value) column {
	c.rows = slices.Clone(c.rows)
	for row := range c.rows {
		c.rows[row].Pointer = b.Binary(expr.PtrAdd, c.rows[row].Pointer, bytes)
	}
	return c
}

// plus returns the column this many elements further on.
func (c column) plus(elements int64) column {
	c.rows = slices.Clone(c.rows)
	for row := range c.rows {
		c.rows[row].Offset += elements * c.t.Bytes()
	}
	return c
}

func (c column) load(b *irbuild.Builder) irbuild.Value {
	vf := irbuild.Fixed(len(c.rows))
	switch {
	case c.isShared:
		return b.Splat(b.Load(c.t, irbuild.Scalar, c.rows[0], nil), vf)
	case c.isConsecutive:
		return b.Load(c.t, vf, c.rows[0], nil)
	}
	return b.BuildVector(c.t, vf, func(row int) irbuild.Value { return b.Load(c.t, irbuild.Scalar, c.rows[row], nil) })
}

func (c column) store(b *irbuild.Builder, v irbuild.Value) {
	if c.isConsecutive {
		b.Store(v, c.rows[0], nil)
		return
	}
	for row, to := range c.rows {
		b.Store(b.ExtractLane(v, row), to, nil)
	}
}

// loadTile returns this column and those after it, count in all. The loads fill the halves of a register, so no shuffle crosses them.
func (c column) loadTile(b *irbuild.Builder, count int) values {
	return b.TransposeGroups(irbuild.Generate(count, func(i int) irbuild.Value {
		return b.Concat(irbuild.Generate(len(c.rows)/count, func(group int) irbuild.Value { return b.Load(c.t, irbuild.Fixed(count), c.rows[group*count+i], nil) })...)
	}))
}

// storeTile is the inverse of loadTile.
func (c column) storeTile(b *irbuild.Builder, columns values) {
	count, transposed := len(columns), b.TransposeGroups(columns)
	for row, to := range c.rows {
		b.Store(b.Slice(transposed[row%count], row-row%count, count), to, nil)
	}
}
