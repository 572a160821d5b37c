// Package slp packs scalar operations into vectors: those of a block, or those of some
// iterations of a loop over interleaved data.
//
//	lower ──▶ unroll ──▶ bundle ──▶ choose load windows ──▶ build shuffle networks ──▶ write
//
// It plans for registers of 128 bits, within which every target shuffles freely. A loop runs two
// groups of iterations in the halves of a 256-bit register, so no shuffle crosses between them.
//
// A Program does all its loads before its first store. The caller proves that this is legal.
package slp

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

const (
	registerBytes = 16
	registerBits  = 8 * registerBytes
	// maxLanes bounds the scalar operations of one program, and so the time spent on it.
	maxLanes = 12000
)

var (
	errTooLarge = remark.Reject("TooLarge", "it has more than %d operations to pack", maxLanes)
	errCycle    = remark.Reject("Dependence", "its lanes depend on each other")
)

// A Strategy says how alike the lanes of one operation must be.
type Strategy int

// The strategies. None is always the best, so the cost model rates each.
const (
	// Interleaved keeps lanes in the order of memory for as long as they have the same operation.
	Interleaved Strategy = iota

	// Planar gives a register only lanes that are computed alike from their loads on.
	Planar

	// Staged serves the passes of a transform, whose loops LLVM has unrolled. It regroups lanes by the
	// closest likeness that four of them have, which is that of one statement, and pads lanes that lack a step.
	Staged
)

// The strategies for loops, and those for blocks.
var (
	Strategies      = []Strategy{Interleaved, Planar}
	BlockStrategies = []Strategy{Interleaved, Planar, Staged}
)

func (s Strategy) String() string { return [...]string{"interleaved", "planar", "staged"}[s] }

// A Source is scalar code in the form that can be packed. It serves every strategy.
type Source struct {
	*analysis
	target *irbuild.Subtarget
	// stores have lanes as their values, and scalarStores and results are scalars.
	stores, scalarStores []ifconvert.Store
	results              []*expr.Node
	// AssumedBits, unless it is 0, is the signed size that loads must fit. exceedsRanges holds when one does not.
	AssumedBits   int
	exceedsRanges *expr.Node

	// layouts are the registers whose lanes the lowering has chosen, operands first.
	layouts [][]*expr.Node

	chains     []chain
	serialStep int
}

// A Program is the packed form of a Source.
type Program struct {
	*Source
	Strategy Strategy
	// MixesShapes says that some register has lanes that Planar would keep apart.
	MixesShapes bool
	// copies is how many groups of iterations share a register, and advance takes a node from one group to the next.
	copies  int
	advance expr.Mapping

	packedStores []packedStore
	reductions   map[*expr.Node][]*register
	homes        expr.NodeMap[home]
	pairs        map[*register]pair
	carried      []carriedGroup
}

// HasScalarLanes reports whether a loop's lanes come from scalar code, or from addresses that follow no stride.
func (s *Source) HasScalarLanes() bool {
	roots := (&ifconvert.Body{Stores: s.stores}).Roots()
	for _, c := range s.chains {
		roots = append(roots, c.next)
	}
	return len(expr.Find(expr.Insert, roots...)) > 0 ||
		slices.ContainsFunc(expr.Find(expr.Load, roots...), func(n *expr.Node) bool { return !n.IsInvariant() && !s.g.IsLinear(n.Address()) })
}

// HasVectors reports whether any of the program is packed.
func (p *Program) HasVectors() bool { return len(p.packedStores)+len(p.reductions) > 0 }

// PackBlock returns the program for straight-line code.
func (s *Source) PackBlock(strategy Strategy) (*Program, error) {
	return s.packLanes(&Program{Source: s, Strategy: strategy, copies: 1}, s.stores, nil)
}

// PackLoop returns the program for vf iterations. That of a serial loop runs GetSerialStep iterations instead.
func (s *Source) PackLoop(strategy Strategy, vf int) (*Program, error) {
	copies, iterationCount := 1, vf
	if s.IsSerial() {
		iterationCount = s.serialStep
	} else if vf >= s.ChooseVF(strategy) {
		copies = s.countCopies()
		iterationCount /= copies
	}
	var stores []ifconvert.Store
	var chains []chain
	for iteration := range iterationCount {
		body, advance := ifconvert.Body{Stores: slices.Clone(s.stores)}, s.newAdvancer(iteration)
		body.Map(advance)
		stores = append(stores, body.Stores...)
		for _, c := range s.chains {
			chains = append(chains, chain{advance(c.phi), advance(c.next), advance(c.load)})
		}
	}
	return s.packLanes(&Program{Source: s, Strategy: strategy, copies: copies, advance: s.newAdvancer(iterationCount)}, stores, chains)
}

func (s *Source) countCopies() int { return min(s.target.RegisterBits/registerBits, 2) }

// ChooseVF returns the fewest iterations with which the strategy fills every register that is stored.
func (s *Source) ChooseVF(strategy Strategy) int {
	if s.IsSerial() {
		return max(s.serialStep, 2)
	}
	type stream struct {
		row  *expr.Node
		hash uint64
	}
	byteCounts := map[stream]int{}
	for _, store := range s.stores {
		var key stream
		if key.row, _ = s.g.SplitConstantOffset(store.Address); strategy == Planar {
			key.hash = s.getInfo(store.Value).hashes[exactLevel]
		}
		byteCounts[key] += int(store.Value.Type.Bytes())
	}
	iterationCount := 1
	for _, count := range byteCounts {
		iterationCount = max(iterationCount, registerBytes/(count&-count))
	}
	return max(iterationCount*s.countCopies(), 2)
}

// newAdvancer returns the mapping of each node to its value this many iterations later.
func (s *Source) newAdvancer(iterationCount int) expr.Mapping {
	g := s.g
	return g.Rewriter(func(n *expr.Node, _ expr.Mapping) *expr.Node {
		if n.IsInvariant() || iterationCount == 0 {
			return n
		}
		if n.Op == expr.Phi {
			return g.Phi(n.Type, 0, int(n.Aux)+iterationCount)
		}
		if step := s.getLinearStep(n); step != nil {
			return g.Add(n, g.ByConst(expr.Mul, step, int64(iterationCount)))
		}
		return nil
	})
}

func (s *Source) packLanes(p *Program, stores []ifconvert.Store, chains []chain) (*Program, error) {
	for _, isLayered := range []bool{false, true} {
		b := newBundler(p, isLayered)
		for _, lanes := range s.layouts {
			b.computeLanes(lanes)
		}
		b.requestCarried(chains)
		b.requestStores(stores)
		for _, store := range s.scalarStores {
			b.requestScalar(store.Address, store.Value, store.Predicate)
		}
		if b.requestScalar(s.results...); s.AssumedBits != 0 {
			b.requestScalar(s.exceedsRanges)
		}
		if err := b.expandRequests(); err != nil {
			return nil, err
		}
		if shuffles := b.resolveShuffles(); !b.hasCycle() {
			buildNetworks(s.target, shuffles)
			return p, nil
		}
	}
	return nil, errCycle
}
