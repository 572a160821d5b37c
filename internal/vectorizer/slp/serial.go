package slp

import (
	"cmp"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

// In a serial loop each pixel needs the one before, but its channels are independent. They share a register, which
// is carried from one run of the program to the next. The source carries them in variables, or reads back what it has stored.

// A chain is one loop-carried lane.
type chain struct {
	phi, next *expr.Node
	load      *expr.Node // that the phi stands for; nil for a variable
}

// A carriedGroup is a register of phis, with its values at the start and after one run.
type carriedGroup struct {
	phis, next *register
	firsts     []*expr.Node // for each phi: its load, or the phi itself
}

// firstChainIndex is beyond the index of any phi of the source.
const firstChainIndex = 1 << 12

// findChains replaces each load of what was stored distance iterations before with a phi.
func findChains(g *expr.Graph, body *ifconvert.Body, distance int) (chains []chain) {
	phis := map[*expr.Node]*expr.Node{}
	var storeIndices []int
	for _, load := range body.Loads() {
		for i, s := range body.Stores {
			if step, ok := g.ConstStep(s.Address, 0); ok && load.Predicate().IsTrue() && load.Type == s.Value.Type && g.Difference(s.Address, load.Address()).Is(step*int64(distance)) {
				phis[load] = g.Phi(load.Type, 0, firstChainIndex+distance*len(chains))
				chains, storeIndices = append(chains, chain{phi: phis[load], load: load}), append(storeIndices, i)
			}
		}
	}
	body.Map(g.Replacer(phis))
	for i, index := range storeIndices {
		chains[i].next = body.Stores[index].Value
	}
	return chains
}

// IsSerial reports whether the loop carries registers.
func (s *Source) IsSerial() bool { return len(s.chains) > 0 }

// GetSerialStep returns the iterations in one run of a serial loop's program.
func (s *Source) GetSerialStep() int { return s.serialStep }

// requestCarried gives the phis their registers. It comes first, so that the next values are computed in the same lanes.
func (b *bundler) requestCarried(chains []chain) {
	chains = slices.Clone(chains)
	slices.SortStableFunc(chains, func(x, y chain) int { return b.getInfo(x.next).first.compare(b.getInfo(y.next).first) })
	for len(chains) > 0 {
		var phis, firsts, nexts []*expr.Node
		t := chains[0].phi.Type
		chains = slices.DeleteFunc(chains, func(c chain) bool {
			fits := c.phi.Type == t && len(phis) < countLanes(t)
			if fits {
				phis, firsts, nexts = append(phis, c.phi), append(firsts, cmp.Or(c.load, c.phi)), append(nexts, c.next)
			}
			return fits
		})
		group := carriedGroup{phis: &register{kind: carriedRegister, laneType: t}, next: b.request(nexts), firsts: firsts}
		for lane, phi := range phis {
			b.setHome(phi, home{group.phis, lane})
		}
		b.carried = append(b.carried, group)
	}
}

// Enter returns the variables of a serial loop, for Context.Carried. getFirst returns a phi or a load in the first iteration.
func (p *Program) Enter(b *irbuild.Builder, getFirst func(n *expr.Node) irbuild.Value) (variables irbuild.Variables) {
	for _, group := range p.carried {
		t := group.phis.laneType
		variables = append(variables, b.Declare("channels", b.BuildVector(t, irbuild.Fixed(countLanes(t)), func(lane int) irbuild.Value {
			if lane >= len(group.firsts) {
				return nil
			}
			return getFirst(group.firsts[lane])
		})))
	}
	return variables
}

// GetFinalValue returns a phi of the source, after the loop.
func (p *Program) GetFinalValue(b *irbuild.Builder, variables irbuild.Variables, phi *expr.Node) irbuild.Value {
	at := p.homes.Get(phi)
	return b.ExtractLane(b.Get(variables[p.findCarried(at.register)]), at.lane)
}

// Split returns more variables for sums that may be added up in any order, so that several runs need not wait for each other.
func (p *Program) Split(b *irbuild.Builder) (variables irbuild.Variables) {
	for _, group := range p.carried {
		t := group.phis.laneType
		variables = append(variables, b.Declare("channels", irbuild.Const(t, irbuild.Fixed(countLanes(t)), expr.FAdd.Identity(t))))
	}
	return variables
}

func (p *Program) findCarried(r *register) int {
	return slices.IndexFunc(p.carried, func(group carriedGroup) bool { return group.phis == r })
}
