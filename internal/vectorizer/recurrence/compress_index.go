package recurrence

import (
	"slices"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// compressIndex is the k of "if (cond) out[k++] = x", where only such stores read k. It counts the active lanes.
type compressIndex struct {
	base
	cond *expr.Node
	step int64
}

// A CompressStore writes the values of the iterations that pass Cond to consecutive elements.
type CompressStore struct {
	Cond    *expr.Node
	Address *expr.Node // of the next value, in terms of the index
	// MaxAddress is the address as if every iteration stored.
	MaxAddress *expr.Node
}

// FindCompressStores returns, by address, the stores that the conditional induction c indexes.
// There are none unless every store that depends on c is one.
func FindCompressStores(l *canonicalize.Loop, c expr.Carried) (map[*expr.Node]CompressStore, canonicalize.Assumptions) {
	var none, assumptions canonicalize.Assumptions
	g, isDependent := l.Graph, expr.DependsOn(c.Phi)
	cond, step, ok := l.MatchConditionalInduction(c)
	if !ok {
		return nil, none
	}
	found := map[*expr.Node]CompressStore{}
	for _, s := range slices.DeleteFunc(l.LiveStores(), func(s ifconvert.Store) bool { return !isDependent(s.Address) }) {
		address := s.Address
		if s.Predicate == cond {
			address = g.Substitute(address, cond, g.True())
		} else if !s.Predicate.IsTrue() {
			return nil, none
		}
		array, varying := g.SplitVaryingOffset(address)
		if !array.IsInvariant() || len(varying.Terms) != 1 || varying.Terms[0].Factor*step != s.Value.Type.Bytes() {
			return nil, none
		}
		index := varying.Terms[0].Node
		first := g.Substitute(index, c.Phi, c.Init)
		if extension := index.Op; extension.IsExtension() {
			index = index.Args[0]
			assumptions.TripCountLimits = append(assumptions.TripCountLimits, l.GetWrapLimits(extension, g.Substitute(index, c.Phi, c.Init), step)...)
		}
		if index.Type != c.Phi.Type || !g.Difference(index, c.Phi).IsInvariant() {
			return nil, none
		}
		start := g.Add(array, g.ByConst(expr.Mul, first, varying.Terms[0].Factor))
		found[s.Address] = CompressStore{cond, address, g.Add(start, g.ByConst(expr.Mul, g.Iter(0), s.Value.Type.Bytes()))}
	}
	return found, assumptions
}

func (m *matcher) matchCompressIndex(c expr.Carried) Recurrence {
	stores, _ := FindCompressStores(m.Loop, c)
	if len(stores) == 0 {
		return nil
	}
	rest := m.Clone()
	for i, s := range rest.Stores {
		if _, ok := stores[s.Address]; ok {
			rest.Stores[i].Address = m.Graph.Index(0)
		}
	}
	rest.Carried = slices.DeleteFunc(rest.Carried, func(other expr.Carried) bool { return other == c })
	if slices.ContainsFunc(rest.Roots(), expr.DependsOn(c.Phi)) {
		return nil // it becomes a scan, which can index the stores as well
	}
	cond, step, _ := m.MatchConditionalInduction(c)
	return &compressIndex{newBase(c), cond, step}
}

func (*compressIndex) Name() string { return "compress store" }

func (*compressIndex) Traits() Traits {
	return Traits{SupportsScalable: true, SupportsMasking: true, SupportsMaskedInterleaving: true}
}

func (r *compressIndex) Operands() []*expr.Node { return []*expr.Node{r.cond} }

func (r *compressIndex) Lower(l *Lowering) Recurrence {
	return &compressIndex{r.base, l.Lower(r.cond), r.step}
}

func (r *compressIndex) NewGenerator(l *VectorLoop) Generator {
	return compressIndexGenerator{r.newGenerator(l), r}
}

type compressIndexGenerator struct {
	generator
	r *compressIndex
}

func (k compressIndexGenerator) Enter(it Iteration) { it.DefineScalar(k.phi, k.getScalar()) }

func (k compressIndexGenerator) Update(it Iteration) {
	b := k.b
	for part, mask := range it.Vector(k.r.cond) {
		count := b.Cast(expr.Trunc, b.Target.CountActiveLanes(b, b.And(it.ActiveLanes()[part], mask)), k.phi.Type)
		k.setScalar(b.Add(k.getScalar(), b.ByConst(expr.Mul, count, k.r.step)))
	}
}
