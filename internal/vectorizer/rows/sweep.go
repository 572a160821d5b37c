package rows

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

const (
	// maxTileColumns is the most columns that one transpose takes.
	maxTileColumns = 4
	// maxStride is the most elements by which an access may advance, and still be part of a tile.
	maxStride = 16
)

// A Sweep is the plan for one inner loop.
type Sweep struct {
	*ifconvert.Sweep
	Streams []*Stream
	// Elements locates each of Loads, and StoreElements each of Stores.
	Elements      map[*expr.Node]Element
	StoreElements []Element
	// Loads are those that need a vector across the rows.
	Loads []*expr.Node
	// Unroll is how many iterations make whole tiles.
	Unroll int
}

// A Stream is the accesses of a sweep that have one type and one step, at constant distances.
type Stream struct {
	Type  expr.Type
	Start *expr.Node // the address of the element with offset 0, in the sweep's first iteration
	Step  *expr.Node // in bytes, an invariant
	// Stride is the step in elements. If it is no constant, HasVariableStep is set, and the stream has one load.
	Stride          int64
	HasVariableStep bool
	Align           int64
	// IsAlongRows says that its one store needs no recurrence along the row, so that a vector holds columns of one row.
	IsAlongRows bool

	offsets    []int64
	sources    []ir.Instruction
	storeCount int
}

// An Element is the one that an access touches in the sweep's first iteration.
type Element struct {
	*Stream
	Offset int64 // in elements
}

// GetTileColumns returns how many columns of a stream one transpose takes: 128 bits of each row, or less.
func (s *Stream) GetTileColumns() int { return min(maxTileColumns, 128/s.Type.Bits) }

// IsShared reports whether all rows access the same elements.
func (s *Stream) IsShared() bool { return !s.Start.IsVarying() }

// IsTransposed reports whether each row has consecutive elements of its own.
func (s *Stream) IsTransposed() bool { return !s.IsShared() && s.Stride != 0 && !s.HasVariableStep }

// IsStored reports whether the sweep writes the stream.
func (s *Stream) IsStored() bool { return s.storeCount > 0 }

// newSweep replaces the carried values that lag one iteration behind an index.
func newSweep(converted *ifconvert.Sweep) *Sweep {
	s, g := &Sweep{Sweep: converted}, converted.Graph
	for i := 0; i < len(s.Carried); i++ {
		c := s.Carried[i]
		if _, isAffine := g.Step(c.Next, 1); isAffine && c.Next.IsIndexOnly() && g.At(c.Next, 1, g.Index(-1)) == c.Init {
			s.Carried, i = slices.Delete(s.Carried, i, i+1), -1
			s.mapNodes(g.Replacer(map[*expr.Node]*expr.Node{c.Phi: g.At(c.Next, 1, g.Plus(g.Iter(1), -1))}))
		}
	}
	return s
}

func (s *Sweep) mapNodes(mapped expr.Mapping) {
	s.Map(mapped)
	for i := range s.LiveOuts {
		s.LiveOuts[i].Next = mapped(s.LiveOuts[i].Next)
	}
}

func (s *Sweep) listRoots() []*expr.Node {
	roots := s.Roots()
	for _, out := range s.LiveOuts {
		roots = append(roots, out.Next)
	}
	return roots
}

func findInnerLoads(roots ...*expr.Node) []*expr.Node {
	return slices.DeleteFunc(findVaryingLoads(roots...), func(n *expr.Node) bool { return n.Level() == 0 })
}

// analyzeAccesses reports whether each access is unconditional and part of a stream, and the rows can share what they store.
func (s *Sweep) analyzeAccesses(target *irbuild.Subtarget) bool {
	s.Elements = map[*expr.Node]Element{}
	for _, n := range findInnerLoads(s.listRoots()...) {
		element, ok := s.addAccess(n.Address(), n.Type, n.Src)
		if s.Elements[n] = element; !ok || !n.Predicate().IsTrue() {
			return false
		}
	}
	for _, store := range s.Stores {
		element, ok := s.addAccess(store.Address, store.Value.Type, store.Src)
		if !ok || !store.Predicate.IsTrue() || element.HasVariableStep {
			return false
		}
		element.storeCount++
		s.StoreElements = append(s.StoreElements, element)
	}
	s.findStoresAlongRows()
	across := &Sweep{Sweep: &ifconvert.Sweep{Body: s.Clone(), LiveOuts: s.LiveOuts}}
	across.Stores, s.Unroll = nil, 1
	for i, element := range s.StoreElements {
		if element.IsAlongRows {
			s.Unroll = max(s.Unroll, maxTileColumns, min(target.RegisterBits, 256)/max(element.Type.Bits, 32))
		} else {
			across.Stores = append(across.Stores, s.Stores[i])
		}
	}
	s.Loads = findInnerLoads(across.listRoots()...)
	for _, stream := range s.Streams {
		if stream.IsTransposed() {
			s.Unroll = max(s.Unroll, maxTileColumns/int(min(stream.Stride&-stream.Stride, maxTileColumns)))
		}
		// A row reads what the row before it has stored there, which no vector across the rows has yet.
		if stream.IsShared() && stream.IsStored() && (!stream.IsAlongRows || slices.ContainsFunc(s.Loads, func(n *expr.Node) bool { return s.Elements[n].Stream == stream })) {
			return false
		}
	}
	return true
}

// addAccess puts an access into its stream, and reports whether its address is affine in the column.
func (s *Sweep) addAccess(address *expr.Node, t expr.Type, src ir.Instruction) (Element, bool) {
	g := s.Graph
	step, ok := g.Step(address, 1)
	start := g.At(address, 1, g.Index(0))
	if !ok || !step.IsInvariant() || start.Level() > 0 {
		return Element{}, false
	}
	bytes, isConstant := step.Int()
	element := Element{Stream: &Stream{Type: t, Start: start, Step: step, Stride: bytes / t.Bytes(), Align: t.Bytes()}}
	if !isConstant || bytes%t.Bytes() != 0 || element.Stride < -maxStride || element.Stride > maxStride {
		element.Stride, element.HasVariableStep = 1, true
	}
	i := slices.IndexFunc(s.Streams, func(other *Stream) bool {
		gap, ok := g.Difference(start, other.Start).Int()
		return ok && other.Type == t && other.Step == step && gap%t.Bytes() == 0 && (gap == 0 || !other.HasVariableStep)
	})
	if i < 0 {
		s.Streams = append(s.Streams, element.Stream)
	} else {
		element = Element{s.Streams[i], g.Difference(start, s.Streams[i].Start).Aux / t.Bytes()}
	}
	element.offsets, element.sources, element.Align = append(element.offsets, element.Offset), append(element.sources, src), min(element.Align, irbuild.GetAlignment(src, t))
	return element, true
}

// findStoresAlongRows marks the streams whose columns are independent, and need only streams that are so too or are not stored.
func (s *Sweep) findStoresAlongRows() {
	var phis []*expr.Node
	for _, c := range s.Carried {
		phis = append(phis, c.Phi)
	}
	for i, element := range s.StoreElements {
		element.IsAlongRows = element.Stride == 1 && element.storeCount == 1 && slices.Min(element.offsets) == slices.Max(element.offsets) && !expr.DependsOn(phis...)(s.Stores[i].Value)
		for n, loaded := range s.Elements {
			element.IsAlongRows = element.IsAlongRows && (loaded.Stream != element.Stream || n.Position().Stores <= i)
		}
	}
	for range s.Stores {
		for i, element := range s.StoreElements {
			element.IsAlongRows = element.IsAlongRows && !slices.ContainsFunc(findInnerLoads(s.Stores[i].Value), func(n *expr.Node) bool {
				loaded := s.Elements[n]
				return loaded.IsStored() && !loaded.IsAlongRows || loaded.HasVariableStep || loaded.Stride != 0 && loaded.Stride != 1
			})
		}
	}
}

// isSerialAlongRows reports whether the sweep reads or writes along each row, and an iteration needs an earlier one.
func (s *Sweep) isSerialAlongRows() bool {
	if !slices.ContainsFunc(s.Streams, (*Stream).IsTransposed) {
		return false
	}
	for _, stored := range s.StoreElements {
		for _, loaded := range s.Elements {
			if loaded.Stream == stored.Stream && (stored.Stride == 0 || (stored.Offset-loaded.Offset)/stored.Stride > 0) {
				return true
			}
		}
	}
	return slices.ContainsFunc(s.Carried, func(c expr.Carried) bool { return expr.DependsOn(c.Phi)(c.Next) || len(s.Carried) > 1 })
}
