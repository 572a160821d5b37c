package slp

import (
	"maps"
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A block has no second group of iterations, so it fills 256-bit registers with pairs of its own registers that do the same.
// Both have the same depth, and every operand has less, so no pair can need itself.

// A pair is the low and the high half of a wide register.
type pair [2]*register

type pairing struct {
	pairs map[*register]pair
	infos map[*register]registerInfo
	order []*register // operands first
}

type registerInfo struct {
	depth int
	hash  uint64 // of all the steps from the loads on
}

// minPairs is the fewest that repay joining and splitting.
const minPairs = 4

// ListPairedPrograms returns the distinct forms of the program for registers of 256 bits.
func (p *Program) ListPairedPrograms() (programs []*Program) {
	if p.countCopies() < 2 {
		return nil
	}
	for _, startsAtStores := range []bool{false, true} {
		if pairs := p.findPairs(startsAtStores); len(pairs) >= 2*minPairs && (programs == nil || !maps.Equal(pairs, programs[0].pairs)) {
			paired := new(*p)
			paired.pairs, programs = pairs, append(programs, paired)
		}
	}
	return programs
}

// findPairs pairs the deepest registers that are computed alike. If startsAtStores, those that are adjacent in memory come first.
func (p *Program) findPairs(startsAtStores bool) map[*register]pair {
	var roots []*register
	for _, s := range p.packedStores {
		roots = append(roots, s.value)
	}
	for _, n := range p.listReductions() {
		roots = append(roots, p.reductions[n]...)
	}
	m := &pairing{pairs: map[*register]pair{}, infos: map[*register]registerInfo{}}
	for _, r := range roots {
		m.getInfo(r)
	}
	for i := 1; i < len(p.packedStores) && startsAtStores; i++ {
		if low, high := p.packedStores[i-1], p.packedStores[i]; low.windows[0].isFollowedBy(high.windows[0]) {
			m.tryPair(low.value, high.value)
		}
	}
	for i := len(p.packedStores) + 1; i < len(roots) && startsAtStores; i += 2 {
		m.tryPair(roots[i-1], roots[i])
	}
	slices.SortStableFunc(m.order, func(x, y *register) int { return m.infos[y].depth - m.infos[x].depth })
	m.pairAmong(m.order, true)
	m.pairAmong(roots, false)
	return m.pairs
}

func (p *Program) listReductions() []*expr.Node {
	return slices.SortedFunc(maps.Keys(p.reductions), func(x, y *expr.Node) int { return x.ID - y.ID })
}

// listInputs returns the registers that r is made from.
func (r *register) listInputs() []*register {
	if r.kind == shuffledRegister {
		return r.listSourceRegisters()
	}
	return r.operands
}

func (m *pairing) getInfo(r *register) registerInfo {
	info, ok := m.infos[r]
	if ok || r == nil {
		return info
	}
	switch info.hash = uint64(r.kind); r.kind {
	case operationRegister:
		n := dropHoles(r.lanes)[0]
		info.hash = mixHash(mixHash(uint64(n.Op), uint64(n.Type.Bits)), uint64(n.Aux))
	case shuffledRegister:
		if r.isCopy() {
			info = m.getInfo(r.listInputs()[0])
			m.infos[r] = info
			return info
		}
		for _, from := range r.describeShuffle().Lanes {
			info.hash = mixHash(info.hash, uint64(from.Source*registerBytes+from.Lane))
		}
	case builtRegister:
		if !all(dropHoles(r.lanes), (*expr.Node).IsInvariant) { // scalar code may be made from any register
			info.depth = -1
		}
	default:
	}
	for _, input := range r.listInputs() {
		operand := m.getInfo(input)
		if info.hash = mixHash(info.hash, operand.hash); operand.depth < 0 || info.depth < 0 {
			info.depth = -1
		} else {
			info.depth = max(info.depth, operand.depth+1)
		}
	}
	m.infos[r], m.order = info, append(m.order, r)
	return info
}

// pairAmong pairs each register with the next one that is like it.
func (m *pairing) pairAmong(registers []*register, needsSameHash bool) {
	waiting := map[registerInfo]*register{}
	for _, r := range registers {
		key := m.infos[r]
		if !needsSameHash {
			key.hash = 0
		}
		if _, isPaired := m.pairs[r]; isPaired {
			continue
		}
		if earlier := waiting[key]; earlier != nil && m.tryPair(earlier, r) {
			delete(waiting, key)
		} else {
			waiting[key] = r
		}
	}
}

// tryPair pairs two registers, and then their inputs, as far as they are alike.
func (m *pairing) tryPair(low, high *register) bool {
	low, high = low.skipCopies(), high.skipCopies()
	_, isLowPaired := m.pairs[low]
	_, isHighPaired := m.pairs[high]
	if low == nil || high == nil || low == high || isLowPaired || isHighPaired || m.infos[low].depth != m.infos[high].depth || m.infos[low].depth < 0 || !canPair(low, high) {
		return false
	}
	m.pairs[low], m.pairs[high] = pair{low, high}, pair{low, high}
	for i, input := range low.listInputs() {
		m.tryPair(input, high.listInputs()[i])
	}
	return true
}

func canPair(low, high *register) bool {
	switch {
	case low.kind != high.kind || len(low.listInputs()) != len(high.listInputs()):
		return false
	case low.kind == maskedRegister:
		return low.laneType == high.laneType && low.windows[0].isFollowedBy(high.windows[0])
	case low.kind == operationRegister:
		return isSameOperation(dropHoles(low.lanes)[0], dropHoles(high.lanes)[0])
	}
	// Only a shuffle of one register may differ between the halves.
	return low.kind == shuffledRegister && len(low.listInputs()) > 0 &&
		(len(low.listInputs()) == 1 || slices.Equal(low.describeShuffle().Lanes, high.describeShuffle().Lanes))
}
