// Package lookup replaces loads from tables that are filled at run time with arithmetic.
//
//	out[i] = clip[y[i] + red[v[i]]]   =>   out[i] = clamp(y[i] + ((a * v[i] + b) >> 16) + c)
//
// It gives each table a model, chosen by how the loop uses it. The parameters of the model are invariants that codegen
// fits before the loop. Codegen then compares the model with every entry from the least to the greatest index that the
// loop will use, and runs the original loop if one differs. The program reads both ends of that range through one
// pointer, so all of it lies in one object.
package lookup

import (
	"slices"

	"llopt/internal/analysis/fold"
	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
)

// A Set is the tables of one loop.
type Set struct {
	// Loop computes each entry from its model. Its preconditions say that no store changes an index or an affine table.
	Loop *canonicalize.Loop
	// Stages lists the tables in the order in which they must be verified: an index depends only on earlier stages.
	Stages [][]*Table
}

// Find returns the tables of a loop, or nil unless every load at an address from data gets a model.
func Find(f *llfile.Func, l *canonicalize.Loop, target *irbuild.Subtarget) *Set {
	isLookUp := func(n *expr.Node) bool { return !n.Address().IsIndexOnly() }
	loads := slices.DeleteFunc(l.Loads(), func(n *expr.Node) bool { return !isLookUp(n) })
	if len(loads) == 0 || !runsEveryIteration(l) {
		return nil
	}
	g, uses := l.Graph, findUses(l)
	var affine, clamps []*Table
	var readAhead []*expr.Node
	entries := map[*expr.Node]*expr.Node{}
	for _, load := range loads { // a load comes after those in its index
		start, index, ok := legality.SplitTableAddress(g, load)
		if !ok || !load.Type.IsInt() || !load.Predicate().IsTrue() || !isIntegerFunctionOfLoads(index) || isConstantTable(f, g, start) {
			return nil
		}
		sources, bounds := slices.DeleteFunc(expr.Find(expr.Load, index), (*expr.Node).IsInvariant), g.Range(index)
		modeled, stage, model := g.Replacer(entries)(index), &affine, uses.chooseAffineModel(load)
		switch {
		case uses.isAdded(load) && !slices.ContainsFunc(sources, isLookUp) && bounds.Magnitude() < 1<<30 && bounds.Hi-bounds.Lo < irbuild.MaxTableEntries:
			start, index = g.Plus(start, bounds.Lo*load.Type.Bytes()), g.Plus(index, -bounds.Lo)
			modeled, readAhead = index, append(readAhead, load)
		case load.Type.Bits <= 16 && mayOverflow(g, index) && g.Range(modeled).Fits(expr.SExt, 32) && !slices.ContainsFunc(clamps, func(t *Table) bool { return t.hasLoad(sources) }):
			rest, offset := g.SplitConstantOffset(start)
			if bias := offset / load.Type.Bytes(); offset%load.Type.Bytes() == 0 && g.Range(g.Plus(modeled, bias)).Fits(expr.SExt, 32) {
				start, index, modeled = rest, g.Plus(index, bias), g.Plus(modeled, bias)
			}
			stage, model = &clamps, Clamp
		default:
			return nil
		}
		i := slices.IndexFunc(*stage, func(t *Table) bool { return t.Start == start && t.Type == load.Type && t.Model == model })
		if i < 0 {
			i, *stage = len(*stage), append(*stage, newTable(g, model, load.Type, start))
		}
		table := (*stage)[i]
		table.Accesses = append(table.Accesses, Access{Load: load, Index: index, ModeledIndex: modeled})
		entries[load], readAhead = table.computeEntry(g, modeled, target), append(readAhead, sources...)
	}
	modeled := assumeUnmodified(l, readAhead, clamps)
	if modeled == nil {
		return nil
	}
	modeled.Region = modeled.Copy()
	modeled.Map(g.Replacer(entries))
	return &Set{modeled, slices.DeleteFunc([][]*Table{affine, clamps}, func(stage []*Table) bool { return len(stage) == 0 })}
}

// assumeUnmodified returns the loop for where no store changes what one of the loads reads, or nil if that cannot be checked.
// It gives each clamp its own condition, since only the scan of its indices tells where it lies.
func assumeUnmodified(l *canonicalize.Loop, loads []*expr.Node, clamps []*Table) *canonicalize.Loop {
	g, query := l.Graph, legality.NewStoreQuery(l)
	isUnmodified := query.GetLoadsCondition(loads)
	if isUnmodified.IsFalse() {
		return nil
	}
	for _, t := range clamps {
		var tableLoads []*expr.Node
		for _, a := range t.Accesses {
			tableLoads = append(tableLoads, a.Load)
		}
		getAddress := func(index *expr.Node) *expr.Node { return g.Add(t.Start, g.ByConst(expr.Mul, index, t.Type.Bytes())) }
		if t.IsUnmodified = query.GetRangeCondition(tableLoads, getAddress(t.First), getAddress(g.Plus(t.Last, 1))); t.IsUnmodified.IsFalse() {
			return nil
		}
	}
	return l.Assume(query.GetAssumptions()).Assume(canonicalize.Assumptions{Preconditions: []*expr.Node{isUnmodified}})
}

// runsEveryIteration reports whether the program is sure to make each unconditional load of the first TripCount
// iterations, and changes memory only by the plain stores of the body.
func runsEveryIteration(l *canonicalize.Loop) bool {
	return len(l.UncountableExits())+len(l.Promoted)+len(l.VectorLoops) == 0 && l.InactiveFrom == nil &&
		len(expr.Find(expr.InnerLoop, l.Roots()...))+len(expr.Find(expr.Call, l.Roots()...)) == 0 &&
		!slices.ContainsFunc(l.LiveStores(), func(s ifconvert.Store) bool { return !s.Address.IsIndexOnly() })
}

// isIntegerFunctionOfLoads reports whether an index can be computed ahead of its iteration. Float arithmetic
// with fast-math flags might give another index the second time.
func isIntegerFunctionOfLoads(index *expr.Node) bool {
	isFunction := true
	expr.Walk(func(n *expr.Node) bool {
		isFunction = isFunction && n.Op != expr.Phi && !n.Type.IsFloat()
		return isFunction && !n.IsInvariant()
	}, index)
	return isFunction
}

// isConstantTable reports whether the entries are known at compile time, where if-conversion has already examined them.
func isConstantTable(f *llfile.Func, g *expr.Graph, start *expr.Node) bool {
	base, _ := g.SplitPointer(start)
	return base.Op == expr.LiveIn && len(fold.ConstantBytes(f.Module, base.Value, 0)) > 0
}

// DependsOnParameters reports whether one of the nodes has no value until the tables are fitted.
func (s *Set) DependsOnParameters(nodes []*expr.Node) bool {
	var parameters []*expr.Node
	for _, t := range slices.Concat(s.Stages...) {
		parameters = append(parameters, t.ListParameters()...)
	}
	return slices.ContainsFunc(nodes, expr.DependsOn(parameters...))
}
