package slp

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// A float record is adjacent fields that one iteration computes alike:
//
//	out[4*i+0] = in[4*i+0] * gain[i]
//	...                                 =>   out[4*i : 4*i+4] = in[4*i : 4*i+4] * gain[i]
//	out[4*i+3] = in[4*i+3] * gain[i]
//
// Unlike a Program, it is one vector of any width with no shuffle, and it takes its scalars from the loop's own instructions.
// The iterations keep their order, so only the accesses within one must be independent.

// maxRecordBits is the size of the largest record. The smallest fills one register.
const maxRecordBits = 512

// A Record is the packed form of the stores of one iteration.
type Record struct {
	*analysis
	stores []ifconvert.Store // by address
	root   *fieldBundle
	// bundles is keyed by the first and the last node.
	bundles map[[2]*expr.Node]*fieldBundle
	// scalars gives the value that the loop has for a node.
	scalars map[*expr.Node]irbuild.Value
}

// A fieldBundle has a node of one type for each field. They are invariants, one node, consecutive loads, or one operation on the operands.
type fieldBundle struct {
	nodes    []*expr.Node
	operands []*fieldBundle
	vector   irbuild.Value // once it is written
}

// PackRecord returns nil unless the stores write the fields of a record. No load may follow a store that it overlaps.
// scalars gives the nodes for which the loop has an instruction of their type.
func PackRecord(g *expr.Graph, stores []ifconvert.Store, scalars map[*expr.Node]irbuild.Value) *Record {
	r := &Record{analysis: &analysis{g: g}, stores: slices.Clone(stores), bundles: map[[2]*expr.Node]*fieldBundle{}, scalars: scalars}
	t := stores[0].Value.Type
	if bits := len(stores) * t.Bits; !t.IsFloat() || bits < registerBits || bits > maxRecordBits {
		return nil
	}
	getOffset := func(s ifconvert.Store) int64 { return g.Sum(g.Difference(s.Address, stores[0].Address)).Const }
	slices.SortFunc(r.stores, func(x, y ifconvert.Store) int { return cmp.Compare(getOffset(x), getOffset(y)) })
	var fields []*expr.Node
	for i, s := range r.stores {
		if !g.Difference(s.Address, r.stores[0].Address).Is(int64(i) * t.Bytes()) {
			return nil
		}
		fields = append(fields, s.Value)
	}
	if r.root = r.newBundle(fields); r.root == nil {
		return nil
	}
	return r
}

// canHoist reports whether the fields may be computed before the loop, even if that then runs no iteration.
func (b *fieldBundle) canHoist() bool {
	canHoist := true
	expr.Walk(func(n *expr.Node) bool {
		canHoist = canHoist && n.IsInvariant() && !n.MayRaise()
		return canHoist
	}, b.nodes...)
	return canHoist
}

// getSharedScalar returns the loop's value for all fields of b, or nil.
func (r *Record) getSharedScalar(b *fieldBundle) irbuild.Value {
	if !all(b.nodes, func(n *expr.Node) bool { return n == b.nodes[0] }) {
		return nil
	}
	return r.scalars[b.nodes[0]]
}

// newBundle returns nil unless the fields are computed alike.
func (r *Record) newBundle(nodes []*expr.Node) *fieldBundle {
	first, key := nodes[0], [2]*expr.Node{nodes[0], nodes[len(nodes)-1]}
	if known := r.bundles[key]; known != nil && slices.Equal(known.nodes, nodes) {
		return known
	}
	b := &fieldBundle{nodes: nodes}
	switch r.bundles[key] = b; {
	case !all(nodes, func(n *expr.Node) bool { return n.Type == first.Type }):
		return nil
	case b.canHoist() || r.getSharedScalar(b) != nil:
		return b
	case first.Op.IsLeaf() || first.Op == expr.Call || !all(nodes, func(n *expr.Node) bool { return isSameOperation(n, first) }):
		return nil
	case first.Op == expr.Load:
		_, areConsecutive := r.findWindow(nodes)
		if !areConsecutive {
			return nil
		}
		return b
	}
	columns := make([][]*expr.Node, len(first.Args))
	for _, n := range nodes {
		args := n.Args
		if n.Op.IsCommutative() && !r.mayShareBundle(args[0], first.Args[0]) {
			args = []*expr.Node{args[1], args[0]}
		}
		for i, arg := range args {
			columns[i] = append(columns[i], arg)
		}
	}
	for _, column := range columns {
		operand := r.newBundle(column)
		if operand == nil {
			return nil
		}
		b.operands = append(b.operands, operand)
	}
	return b
}

// mayShareBundle is a heuristic for the order of commutative operands.
func (r *Record) mayShareBundle(x, y *expr.Node) bool {
	if x.Op == expr.Load && y.Op == expr.Load {
		return r.g.Difference(x.Address(), y.Address()).Op == expr.Const
	}
	return x.Op == y.Op || x.IsInvariant() && y.IsInvariant()
}

// Write writes the vector code and its one store. c.Builder must come after every instruction of the loop.
func (r *Record) Write(c Context) {
	first := r.stores[0].Src.(*ir.InstStore)
	defer c.Builder.SetSource(first)()
	defer c.Setup.SetSource(first)()
	c.Builder.Store(r.writeBundle(r.root, c), irbuild.Memory{Pointer: first.Dst, Align: irbuild.GetAlignment(first, r.root.nodes[0].Type)}, nil)
}

func (r *Record) writeBundle(fields *fieldBundle, c Context) irbuild.Value {
	b, first, vf := c.Builder, fields.nodes[0], irbuild.Fixed(len(fields.nodes))
	switch shared := r.getSharedScalar(fields); {
	case fields.vector != nil:
	case fields.canHoist():
		fields.vector = c.Setup.BuildVector(first.Type, vf, func(field int) irbuild.Value { return c.Evaluate(fields.nodes[field]) })
	case shared != nil:
		fields.vector = b.Splat(shared, vf)
	case first.Op == expr.Load:
		load := first.Src.(*ir.InstLoad)
		fields.vector = b.Load(first.Type, vf, irbuild.Memory{Pointer: load.Src, Align: irbuild.GetAlignment(load, first.Type)}, nil)
	default:
		fields.vector = b.Apply(first, irbuild.Generate(len(fields.operands), func(i int) irbuild.Value { return r.writeBundle(fields.operands[i], c) })...)
	}
	return fields.vector
}
