package canonicalize

import (
	"slices"

	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/swar"
)

// SplitWords returns the loop with each byte of its stored and carried words computed by itself. It does not change l.
// The result is nil unless the source works on those bytes separately, as on the channels of a pixel.
func (l *Loop) SplitWords() *Loop {
	if !l.maySplitWords() {
		return nil
	}
	g, split := l.Graph, new(*l)
	split.Region, split.Rewrites = l.Copy(), append(slices.Clip(l.Rewrites), "split-words")
	split.Carried, split.Stores = nil, nil
	splitter := swar.NewByteSplitter(g, func(at expr.Position) expr.Position {
		storeCount := 0
		for _, s := range l.Stores[:at.Stores] {
			storeCount += int(s.Value.Type.Bytes())
		}
		return expr.Position{Stores: storeCount, Exits: at.Exits}
	})
	words := map[*expr.Node]*expr.Node{}
	for _, c := range l.Carried {
		var phis []*expr.Node
		for _, init := range splitter.GetBytes(c.Init) {
			phis = append(phis, split.Carried[split.addCarried(init)].Phi)
		}
		if slices.Contains(l.Hoisted, c.Init) {
			split.ForwardedChainLength = int(max(float64(split.ForwardedChainLength), expr.MeasureLongestPath(c.Phi, c.Next, countOperations)))
		}
		splitter.SetBytes(c.Phi, phis)
		words[c.Phi] = swar.JoinBytes(g, phis)
	}
	for i, next := range slices.Concat(expr.MapAll(expr.ListNextValues(l.Carried), splitter.GetBytes)...) {
		split.Carried[i].Next = next
	}
	for _, s := range l.Stores {
		for i, value := range splitter.GetBytes(s.Value) {
			split.Stores = append(split.Stores, ifconvert.Store{Address: g.Plus(s.Address, int64(i)), Value: value, Predicate: s.Predicate, Src: s.Src, IsSunk: s.IsSunk})
		}
	}
	// What is still loaded or carried as a word is no group of channels.
	isWord := func(n *expr.Node) bool { return n.Type != expr.I8 }
	if !splitter.HasByteOperation || slices.ContainsFunc(split.Loads(), isWord) || slices.ContainsFunc(expr.Find(expr.Phi, split.Roots()...), isWord) {
		return nil
	}
	// LLVM makes one shuffle of a permutation of bytes.
	if !slices.ContainsFunc(split.Stores, func(s ifconvert.Store) bool { return s.Value.Op != expr.Load && !s.Value.IsInvariant() }) {
		return nil
	}
	split.MapBindings(g.Replacer(words))
	return split
}

// maySplitWords reports whether the loop is countable, only stores and carries words, and masks some value to whole bytes.
func (l *Loop) maySplitWords() bool {
	isWord := func(t expr.Type) bool { return t == expr.I32 || t == expr.I64 }
	if len(l.Stores) == 0 || len(l.Promoted) > 0 || len(l.UncountableExits()) > 0 || l.InactiveFrom != nil ||
		slices.ContainsFunc(l.Carried, func(c expr.Carried) bool { return !isWord(c.Phi.Type) || !c.Init.IsInvariant() }) ||
		slices.ContainsFunc(l.Stores, func(s ifconvert.Store) bool {
			return !isWord(s.Value.Type) || !s.Predicate.IsTrue() || !s.Address.IsIndexOnly()
		}) {
		return false
	}
	hasByteMask, isSupported := false, true
	expr.Walk(func(n *expr.Node) bool {
		if _, mask, ok := n.ByConst(expr.And); ok && !n.IsIndexOnly() {
			hasByteMask = hasByteMask || slices.Contains([]int64{0xff, 0x7f}, mask&0xff) && slices.Contains([]int64{0, 0x7f}, mask>>8&0xff)
		}
		isSupported = isSupported && n.Op != expr.InnerLoop && n.Op != expr.Call && (n.Op != expr.Load || n.IsInvariant() || n.Address().IsIndexOnly())
		return !n.IsInvariant()
	}, l.Roots()...)
	return hasByteMask && isSupported
}

// countOperations returns the length of n on a path. Casts are taken to be free.
func countOperations(n *expr.Node) float64 {
	if n.Op.IsCast() {
		return 0
	}
	return 1
}
