package slp

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/narrow"
)

// A lowering rewrites scalar nodes into lanes, in three steps: it sets apart what must stay
// scalar, narrows the rest and finds its idioms, and replaces what has no form in a register of 128 bits.
type lowering struct {
	*analysis
	target   *irbuild.Subtarget
	narrower *narrow.Narrower

	// useCounts holds the users of each node that the roots reach, and of each node that isolate has made of those.
	useCounts expr.NodeMap[int32]
	// minReductionTerms is the fewest terms for which a lane's own sum is computed across a vector.
	minReductionTerms int
	isLoop            bool
	packsFloats       bool

	isolate, legalize, scalarize expr.Mapping
	variables                    map[variableKey]*expr.Node
}

func newLowering(g *expr.Graph, target *irbuild.Subtarget, roots []*expr.Node) *lowering {
	l := &lowering{
		analysis: &analysis{g: g}, target: target, narrower: narrow.New(g),
		variables: map[variableKey]*expr.Node{}, useCounts: countUses(roots),
	}
	l.narrower.MatchIdiom = l.matchIdiom
	l.isolate, l.legalize, l.scalarize = g.Rewriter(l.isolateNode), g.Rewriter(l.legalizeNode), g.Rewriter(l.scalarizeNode)
	return l
}

func countUses(roots []*expr.Node) (useCounts expr.NodeMap[int32]) {
	count := func(nodes []*expr.Node) {
		for _, n := range nodes {
			useCounts.Set(n, useCounts.Get(n)+1)
		}
	}
	count(roots)
	expr.Walk(func(n *expr.Node) bool { count(n.Args); return true }, roots...)
	return useCounts
}

// LowerLoop returns the source for a loop that does nothing but stores and carry values, or nil if those cannot be packed.
// If distance is not 0, loads of what was stored so many iterations before are carried too. Then nothing else may be.
func LowerLoop(g *expr.Graph, target *irbuild.Subtarget, stores []ifconvert.Store, carried []expr.Carried, distance int) *Source {
	// No load sees a store of its own vector iteration, so the loads of one address are one value.
	body := &ifconvert.Body{Graph: g, Stores: slices.Clone(stores), Carried: slices.Clone(carried)}
	body.Map(g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		if n.Op != expr.Load || n.IsInvariant() {
			return nil
		}
		return g.Load(n.Type, 0, mapped(n.Predicate()), mapped(n.Address()), expr.Position{}, n.Src)
	}))
	isSupported := func(t expr.Type) bool { return isLaneType(t) || t.IsFloat() }
	if !all(stores, func(s ifconvert.Store) bool {
		return isSupported(s.Value.Type) && s.Address.IsIndexOnly() && (distance == 0 || s.Predicate.IsTrue())
	}) ||
		!all(carried, func(c expr.Carried) bool { return isSupported(c.Phi.Type) }) || len(expr.Find(expr.Call, body.Roots()...)) > 0 {
		return nil
	}
	body.Map(newArmMerger(g, body.Roots()))
	s := &Source{target: target, serialStep: max(distance, 1)}
	if distance != 0 {
		if s.chains = findChains(g, body, distance); !s.IsSerial() || !all(s.chains, func(c chain) bool { return c.load.Address().IsIndexOnly() }) {
			return nil
		}
	}
	for _, c := range body.Carried {
		s.chains = append(s.chains, chain{phi: c.Phi, next: c.Next})
	}
	l := newLowering(g, target, body.Roots())
	l.isLoop, l.packsFloats, s.analysis = true, true, l.analysis
	for _, store := range body.Stores {
		s.stores = append(s.stores, l.lowerStore(store))
	}
	for i, c := range s.chains {
		s.chains[i].next = l.lowerLane(c.next)
	}
	// A widened plan has vectors for the float conversions and comparisons that stay scalar here.
	if !s.IsSerial() && !all(stores, isPackable) && s.HasScalarLanes() {
		return nil
	}
	return s
}

// A Width says how a block's lanes get their size.
type Width int

// The widths.
const (
	// Narrowest takes the fewest bits that each value's range allows.
	Narrowest Width = iota
	// Wide keeps 32 bits where 16 would do for a while. Four values fill a register then, and need no conversions.
	Wide
	// Speculative is Wide, for code that needs 64 bits unless its loads are small.
	Speculative
	// Butterflies is Narrowest, after a word's fields are separated and Hadamard transforms are rebuilt.
	Butterflies
	// Floats is Narrowest, with lanes for floats too. No float operation of its block may be under a condition.
	Floats
)

// Widths lists those that apply to every block.
var Widths = []Width{Narrowest, Wide, Speculative, Butterflies}

// LowerBlock returns the source for straight-line code, or nil if the width does not apply to it.
func LowerBlock(b *ifconvert.Block, target *irbuild.Subtarget, width Width) *Source {
	if width == Butterflies {
		return lowerButterflies(b, target)
	}
	g, body, results := b.Graph, &ifconvert.Body{Stores: slices.Clone(b.Stores)}, expr.MapAll(b.GetResults(), newSelectionRewriter(b.Graph))
	mergeArms := newArmMerger(g, append(body.Roots(), results...))
	body.Map(mergeArms)
	results = expr.MapAll(results, mergeArms)
	var biased []*expr.Node
	s := &Source{target: target}
	if width == Speculative {
		var mapped expr.Mapping
		if mapped, biased, s.AssumedBits = speculateRanges(g, append(body.Roots(), results...)); len(biased) == 0 {
			return nil
		}
		body.Map(mapped)
		results = expr.MapAll(results, mapped)
	}
	l := newLowering(g, target, append(body.Roots(), results...))
	l.packsFloats = width == Floats
	if l.minReductionTerms = max(len(body.Stores), 8) + 1; width == Wide || width == Speculative {
		l.narrower.MinBits = 32
	}
	s.analysis, s.exceedsRanges = l.analysis, g.False()
	slices.SortStableFunc(biased, func(x, y *expr.Node) int { return l.getInfo(x).first.compare(l.getInfo(y).first) })
	for _, t := range []expr.Type{expr.I16, expr.I32} {
		if lanes := slices.DeleteFunc(slices.Clone(biased), func(n *expr.Node) bool { return n.Type != t }); len(lanes) > 0 {
			union := g.Make(expr.Node{Op: expr.Reduce, Type: t, Aux: int64(expr.Or), Args: expr.MapAll(lanes, l.lowerLane)})
			s.exceedsRanges = g.Or(s.exceedsRanges, g.Not(g.ByConst(expr.ULt, union, 1<<s.AssumedBits)))
		}
	}
	for _, store := range body.Stores {
		if (isPackable(store) || l.packsFloats && store.Value.Type.IsFloat() && store.Address.IsIndexOnly()) && len(body.Stores) > 1 {
			s.stores = append(s.stores, l.lowerStore(store))
		} else {
			store.Value, store.Predicate = l.scalarize(store.Value), l.scalarize(store.Predicate)
			s.scalarStores = append(s.scalarStores, store)
		}
	}
	s.results = expr.MapAll(results, l.scalarize) // after the stores, whose narrow values a comparison can share
	if width == Wide && !l.narrower.HasDeclined {
		return nil
	}
	return s
}

func isPackable(s ifconvert.Store) bool {
	return isLaneType(s.Value.Type) && s.Address.IsIndexOnly()
}

// lowerStore gives a store a lane as its value and, unless it always runs, a mask of 8 bits as its predicate.
func (l *lowering) lowerStore(s ifconvert.Store) ifconvert.Store {
	if s.Value = l.lowerLane(s.Value); !s.Predicate.IsTrue() {
		s.Predicate = l.lowerLane(l.g.Cast(expr.SExt, s.Predicate, expr.I8))
	}
	return s
}

func (l *lowering) lowerLane(n *expr.Node) *expr.Node {
	return l.legalize(l.narrower.KeepingType(l.isolate(n)))
}

func (l *lowering) hasInstruction(which irbuild.Instruction) bool {
	return l.target.GetIntrinsic(which, registerBits) != ""
}

// hasVectorForm reports whether the operation of n can be packed.
func (l *lowering) hasVectorForm(n *expr.Node) bool {
	isSupported := func(x *expr.Node) bool { return x.Type == expr.Bool || isLaneType(x.Type) }
	switch isFloat := l.packsFloats && n.Type.IsFloat(); {
	case !isSupported(n) && !isFloat:
		return false
	case n.Op == expr.Load:
		return n.Predicate().IsTrue() && n.Address().IsIndexOnly()
	case isFloat && n.Op == expr.Select: // a vector computes both arms, and only a loop checks first that no exception traps
		return l.isLoop && n.Args[0].IsInvariant()
	case isFloat:
		return (n.Op.IsFloatArithmetic() || n.Op == expr.Intrinsic) && all(n.Args, func(arg *expr.Node) bool { return arg.Type == n.Type })
	case l.getLinearStep(n) != nil:
		return true
	case slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return !isSupported(arg) }):
		return false
	case n.Op == expr.Shl || n.Calls("fshl") || n.Calls("fshr"):
		return n.Type != expr.Bool && (!l.target.ShiftsThroughFloats || n.Args[len(n.Args)-1].Op == expr.Const)
	case n.Type == expr.Bool:
		return n.Op.IsCompare() && n.Args[0].Type != expr.Bool || slices.Contains([]expr.Op{expr.And, expr.Or, expr.Xor, expr.Select}, n.Op)
	}
	return n.Op.IsIntegerBinary() && !n.Op.IsDivision() || n.Op.IsExtension() || n.Op == expr.Trunc || n.Op == expr.Select || n.Op == expr.Intrinsic
}

func (l *lowering) isolateNode(n *expr.Node, isolate expr.Mapping) *expr.Node {
	g := l.g
	insert := func(scalar *expr.Node) *expr.Node {
		return g.Make(expr.Node{Op: expr.Insert, Type: n.Type, Args: []*expr.Node{scalar}})
	}
	switch {
	case n.IsInvariant() || n.Op == expr.Phi || n.Op == expr.Load && l.hasVectorForm(n) || l.getLinearStep(n) != nil:
		return n
	case n.Op == expr.Load && !l.isLoop:
		scalar := insert(g.WithArgs(n, n.Args[0], l.scalarize(n.Predicate()), l.extractIndices(n.Address())))
		if l.canMask(n) {
			return g.Intrinsic(maskedLoadName, n.Type, g.Cast(expr.SExt, isolate(n.Predicate()), n.Type), scalar)
		}
		return scalar
	case !l.hasVectorForm(n) || !n.IsVarying() || !l.isLoop && len(l.listReductionTerms(n)) >= l.minReductionTerms:
		return insert(l.scalarize(n))
	}
	// What is made of reductions alone stays scalar.
	isReduced := func(arg *expr.Node) bool {
		return arg.IsInvariant() || isolate(arg).Op == expr.Insert && len(expr.Find(expr.Reduce, isolate(arg))) > 0
	}
	if !slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return !isReduced(arg) }) {
		return insert(l.scalarize(n))
	}
	rebuilt := joinZeroTests(g, g.Rebuild(n, isolate))
	if isAssumedSmall(n) && isAssumedSmall(rebuilt) {
		g.SetRange(rebuilt, g.Range(n))
	}
	if rebuilt.Op.IsShift() && n.Type == expr.I64 && !rebuilt.Args[1].IsInvariant() {
		// An amount with high bits is out of range anyway, and few targets can sign-extend to 64 bits.
		rebuilt = g.WithArgs(rebuilt, rebuilt.Args[0], g.Cast(expr.ZExt, g.Cast(expr.Trunc, rebuilt.Args[1], expr.I32), expr.I64))
	}
	l.useCounts.Set(rebuilt, max(l.useCounts.Get(rebuilt), l.useCounts.Get(n)))
	return rebuilt
}

// joinZeroTests turns "x == 0 && y == 0" into "(x | y) == 0".
func joinZeroTests(g *expr.Graph, n *expr.Node) *expr.Node {
	if n.Op != expr.And || n.Type != expr.Bool {
		return n
	}
	x, c, isTest := n.Args[0].ByConst(expr.Eq)
	if y, d, ok := n.Args[1].ByConst(expr.Eq); isTest && ok && c == 0 && d == 0 && x.Type == y.Type {
		return g.ByConst(expr.Eq, g.Or(x, y), 0)
	}
	return n
}

// extractIndices returns an address in a table, with its index computed in a vector if that is more than a load.
func (l *lowering) extractIndices(address *expr.Node) *expr.Node {
	const minHeight = 3
	return l.g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		switch {
		case n.IsIndexOnly():
			return n
		case n.Type.Bits == 64 && n.Op != expr.Load && n.Type.Kind != expr.FloatKind && (n.Op == expr.PtrAdd || n.Op.IsExtension() || len(n.Args) == 2 && slices.ContainsFunc(n.Args, (*expr.Node).IsIndexOnly) && !l.g.Range(n).Fits(expr.ZExt, 16)):
			return nil
		case !isLaneType(n.Type) || !l.hasVectorForm(n):
			return l.scalarize(n)
		}
		lane := l.lowerLane(n)
		for lane.Op == expr.ZExt {
			lane = lane.Args[0]
		}
		if l.getInfo(lane).height < minHeight || l.getInfo(lane).class != computedLane || isView(lane) {
			return l.scalarize(n)
		}
		return l.g.Cast(expr.ZExt, l.g.Make(expr.Node{Op: expr.Extract, Type: lane.Type, Args: []*expr.Node{lane}}), n.Type)
	})(address)
}

// scalarizeNode leaves scalar code as it is, apart from its reductions.
func (l *lowering) scalarizeNode(n *expr.Node, _ expr.Mapping) *expr.Node {
	const minTerms = 4
	if n.IsInvariant() || l.isLoop || n.Op == expr.Reduce {
		return n
	}
	if terms := l.listReductionTerms(n); len(terms) >= minTerms {
		return l.lowerReduction(n.Op, n.Type, terms)
	}
	return nil
}

func (l *lowering) legalizeNode(n *expr.Node, legalize expr.Mapping) *expr.Node {
	g := l.g
	switch {
	case n.IsInvariant() || n.Op == expr.Load || n.Op == expr.Insert || l.getLinearStep(n) != nil:
		return n
	case n.Op == expr.Select:
		return g.Intrinsic(blendName, n.Type, l.lowerMask(n.Args[0], n.Type), legalize(n.Args[1]), legalize(n.Args[2]))
	case n.Op == expr.SExt && n.Args[0].Type == expr.Bool:
		return l.lowerMask(n.Args[0], n.Type)
	case n.Op == expr.ZExt && n.Args[0].Type == expr.Bool:
		return g.ByConst(expr.And, l.lowerMask(n.Args[0], n.Type), 1)
	case n.Op.IsExtension() && n.Args[0].Op == expr.Trunc && g.Range(n.Args[0].Args[0]).Fits(n.Op, n.Args[0].Type.Bits):
		return legalize(g.Resize(n.Op, n.Args[0].Args[0], n.Type))
	case n.Op == expr.SExt:
		return g.ByConst(expr.AShr, g.Intrinsic(repeatName, n.Type, legalize(n.Args[0])), int64(n.Type.Bits-n.Args[0].Type.Bits))
	case n.Op == expr.Trunc:
		// A pack takes one instruction for two registers, if no lane saturates.
		x := legalize(n.Args[0])
		for _, extension := range []expr.Op{expr.SExt, expr.ZExt} {
			if x.Type.Bits <= 32 && l.getInfo(x).class == computedLane && g.Range(n.Args[0]).Fits(extension, n.Type.Bits) && l.hasInstruction(getPackInstruction(extension, n.Type.Bits)) {
				return newPack(g, x, extension, n.Type.Bits)
			}
		}
	}
	return nil
}

// lowerMask returns the lane of type t that has all bits set where cond holds.
func (l *lowering) lowerMask(cond *expr.Node, t expr.Type) *expr.Node {
	g := l.g
	operand := func(i int) *expr.Node { return l.legalize(g.Cast(expr.SExt, cond.Args[i], t)) }
	switch {
	case t.IsFloat():
		return g.Cast(expr.Bitcast, l.lowerMask(cond, expr.Int(t.Bits)), t)
	case cond.IsInvariant():
		return g.Cast(expr.SExt, cond, t)
	case cond.Op == expr.Insert:
		return g.Make(expr.Node{Op: expr.Insert, Type: t, Args: []*expr.Node{g.Cast(expr.SExt, cond.Args[0], t)}})
	case cond.Op == expr.Select:
		return g.Intrinsic(blendName, t, operand(0), operand(1), operand(2))
	case cond.Op == expr.Trunc:
		return g.Neg(g.ByConst(expr.And, g.Resize(expr.ZExt, l.legalize(cond.Args[0]), t), 1))
	case !cond.Op.IsCompare():
		return g.Binary(cond.Op, operand(0), operand(1))
	}
	mask := g.Make(expr.Node{Op: expr.Intrinsic, Type: cond.Args[0].Type, Name: compareName, Aux: int64(cond.Op), Args: expr.MapAll(cond.Args, l.legalize)})
	switch bits := mask.Type.Bits; {
	case bits < t.Bits:
		return g.Intrinsic(repeatName, t, mask)
	case bits > t.Bits && bits <= 32 && l.hasInstruction(getPackInstruction(expr.SExt, t.Bits)):
		return newPack(g, mask, expr.SExt, t.Bits)
	}
	return g.Cast(expr.Trunc, mask, t)
}
