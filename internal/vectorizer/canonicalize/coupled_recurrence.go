package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// decoupleMinMax breaks the cycle of an alignment with affine gap costs, whose score is the better of its gap's and of x.
//
//	gap = max(gap - extension, score - opening)   =>   gap = max(gap - extension, max(gap, previous) - opening)
//	score = max(gap, x)                                previous = x
func (l *Loop) decoupleMinMax() {
	g := l.Graph
	for _, score := range l.Carried {
		for _, gap := range l.Carried {
			op := score.Next.Op
			if !op.IsMinMax() || gap == score || gap.Phi.Type != score.Phi.Type || !expr.DependsOn(score.Phi)(gap.Next) || !expr.DependsOn(gap.Next)(score.Next) {
				continue
			}
			x, ok := removeOperand(g, score.Next, gap.Next, expr.DependsOn(score.Phi, gap.Phi))
			if !ok || x == nil {
				continue
			}
			l.Preconditions = append(l.Preconditions, g.Eq(g.Binary(op, gap.Init, score.Init), score.Init))
			previous := l.addCarried(score.Init)
			l.Carried[previous].Next = x
			l.replacePhi(score.Phi, g.Binary(op, gap.Phi, l.Carried[previous].Phi))
			return
		}
	}
}

// removeOperand returns what is left of a tree of one operation without operand, or nil for nothing.
// It fails unless operand is the only leaf that isDependent accepts.
func removeOperand(g *expr.Graph, n, operand *expr.Node, isDependent func(*expr.Node) bool) (*expr.Node, bool) {
	if n == operand {
		return nil, true
	}
	side := slices.IndexFunc(n.Args, isDependent)
	chain, other := n.Args[side], n.Args[1-side]
	if isDependent(other) || chain != operand && chain.Op != n.Op {
		return nil, false
	}
	rest, ok := removeOperand(g, chain, operand, isDependent)
	if rest == nil {
		return other, ok
	}
	return g.Binary(n.Op, rest, other), ok
}

// forwardSecondStore carries what a filter of floats stored two iterations before, beside the value that holds its last result.
func (l *Loop) forwardSecondStore() {
	g, stores := l.Graph, l.LiveStores()
	if len(stores) != 1 || !stores[0].Value.Type.IsFloat() || !stores[0].Predicate.IsTrue() || !stores[0].Address.IsIndexOnly() {
		return
	}
	s, t := stores[0], stores[0].Value.Type
	step, ok := g.ConstStep(s.Address, 0)
	last := slices.IndexFunc(l.Carried, func(c expr.Carried) bool { return c.Next == s.Value })
	if !ok || max(step, -step) != t.Bytes() || last < 0 || slices.ContainsFunc(l.Exits, func(e ifconvert.Exit) bool { return !l.isCountable(e) }) {
		return
	}
	for _, n := range l.Loads() {
		if n.Level() != 0 || n.Type != t || !n.Predicate().IsTrue() || !g.Difference(s.Address, n.Address()).Is(2*step) {
			continue
		}
		// The next element is readable too, since it lies before the one that the first iteration stores.
		address := g.At(n.Address(), 0, g.Index(0))
		first, second := l.hoistToPreheader(n, address), l.hoistToPreheader(n, g.Plus(address, step))
		if first == nil || second == nil {
			return
		}
		l.Preconditions, l.Hoisted = append(l.Preconditions, l.haveSameBits(l.Carried[last].Init, second)), append(l.Hoisted, first, second)
		c := l.addCarried(first)
		l.Carried[c].Next = l.Carried[last].Phi
		l.Map(g.Replacer(map[*expr.Node]*expr.Node{n: l.Carried[c].Phi}))
		return
	}
}
