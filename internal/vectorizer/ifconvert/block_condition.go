package ifconvert

import (
	"math/bits"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A chain of && or || leaves one edge for each test, and the block where they meet gets a condition with a term
// for each edge. A truth table shows that it is the negation of one conjunction, or that two such conditions cover all cases.

const maxTests = 8

// A truthTable has a bit for each combination of outcomes of maxTests tests.
type truthTable [1 << maxTests / 64]uint64

func (t truthTable) combine(op expr.Op, other truthTable) truthTable {
	for i, word := range other {
		switch op {
		case expr.And:
			t[i] &= word
		case expr.Or:
			t[i] |= word
		default:
			t[i] ^= word
		}
	}
	return t
}

func (t truthTable) negate() truthTable {
	for i := range t {
		t[i] = ^t[i]
	}
	return t
}

func (t truthTable) countCases() (count int) {
	for _, word := range t {
		count += bits.OnesCount64(word)
	}
	return count
}

// testTables holds the table of each test alone.
var testTables = func() (tables [maxTests]truthTable) {
	for i := range tables {
		for combination := range 1 << maxTests {
			tables[i][combination/64] |= uint64(combination>>i&1) << (combination % 64)
		}
	}
	return tables
}()

func isLogic(n *expr.Node) bool {
	return n.Type == expr.Bool && (n.Op == expr.And || n.Op == expr.Or || n.Op == expr.Xor)
}

// tabulateCondition returns the tests that cond combines, and its table unless those are too many.
func tabulateCondition(cond *expr.Node) (tests []*expr.Node, table truthTable, ok bool) {
	tables := map[*expr.Node]truthTable{}
	var tabulate func(n *expr.Node) truthTable
	tabulate = func(n *expr.Node) truthTable {
		table, isKnown := tables[n]
		switch {
		case isKnown || len(tests) > maxTests || n.IsFalse():
		case n.IsTrue():
			table = table.negate()
		case isLogic(n):
			table = tabulate(n.Args[0]).combine(n.Op, tabulate(n.Args[1]))
		default:
			table, tests = testTables[len(tests)%maxTests], append(tests, n)
		}
		tables[n] = table
		return table
	}
	table = tabulate(cond)
	return tests, table, len(tests) <= maxTests
}

func isAlwaysTrue(cond *expr.Node) bool {
	_, table, ok := tabulateCondition(cond)
	return ok && table.negate() == truthTable{}
}

// normalizeCondition returns cond as a conjunction of its tests and their negations, or as the negation of one. It returns nil if it is neither.
func normalizeCondition(g *expr.Graph, cond *expr.Node) *expr.Node {
	tests, table, ok := tabulateCondition(cond)
	if !ok {
		return nil
	}
	findConjunction := func(table truthTable) *expr.Node {
		var parts []*expr.Node
		for i, test := range tests {
			switch table.combine(expr.And, testTables[i]) {
			case table:
				parts = append(parts, test)
			case truthTable{}:
				parts = append(parts, g.Not(test))
			}
		}
		if table.countCases() != 1<<(maxTests-len(parts)) {
			return nil
		}
		slices.SortFunc(parts, func(x, y *expr.Node) int { return x.ID - y.ID })
		return g.All(parts...)
	}
	if conjunction := findConjunction(table); conjunction != nil {
		return conjunction
	}
	if conjunction := findConjunction(table.negate()); conjunction != nil {
		return g.Not(conjunction)
	}
	return nil
}

// newConditionNormalizer returns the mapping that normalizes conditions. It also undoes what LLVM
// has concluded from them: "x == 0 && y == 0 ? 0 : x" is x.
func newConditionNormalizer(g *expr.Graph) expr.Mapping {
	return g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.IsInvariant() {
			return n
		}
		n = g.Rebuild(n, mapped)
		if isLogic(n) {
			if normal := normalizeCondition(g, n); normal != nil {
				return normal
			}
		}
		if n.Op == expr.Select && n.Type.IsInt() && n.Args[1].Op == expr.Const && g.Implies(n.Args[0], g.Eq(n.Args[2], n.Args[1])) {
			return n.Args[2]
		}
		return n
	})
}
