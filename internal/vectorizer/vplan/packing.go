package vplan

import (
	"maps"
	"slices"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/slp"
)

// A Packing runs a vector iteration as packed straight-line code, in place of one vector for each node.
type Packing struct {
	source   *slp.Source
	Strategy slp.Strategy
	programs map[int]*slp.Program // by VF
	// SplitsSums says that all that is carried is float sums, of which each iteration of a vector iteration has its own.
	SplitsSums bool
}

// GetProgram returns the code of vf iterations, or a remark.Reason.
func (p *Packing) GetProgram(vf int) (program *slp.Program, err error) {
	if p.source.IsSerial() && vf != p.GetFullVF() {
		return nil, remark.Reject("Recurrence", "its channels fill no vector of this VF")
	}
	if program = p.programs[vf]; program == nil {
		program, err = p.source.PackLoop(p.Strategy, vf)
		p.programs[vf] = program
	}
	return program, err
}

// MixesShapes reports whether one of the programs so far has a register with lanes that Planar would keep apart, or has failed.
func (p *Packing) MixesShapes() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.programs)), func(program *slp.Program) bool { return program == nil || program.MixesShapes })
}

// HasScalarLanes reports whether some lanes are loaded or computed one by one.
func (p *Packing) HasScalarLanes() bool { return p.source.HasScalarLanes() }

// GetFullVF returns the least VF that fills the registers.
func (p *Packing) GetFullVF() int {
	const splitCount = 4
	if p.SplitsSums {
		return splitCount
	}
	return p.source.ChooseVF(p.Strategy)
}

// hasOnlyFloatSums reports whether the loop does nothing but add up floats, in an order that is free.
func (p *Plan) hasOnlyFloatSums() bool {
	l := p.Legality.Loop
	isCarried := expr.DependsOn(expr.Find(expr.Phi, l.Roots()...)...)
	return p.Legality.Reassociate && len(l.LiveStores()) == 0 && !slices.ContainsFunc(l.Carried, func(c expr.Carried) bool {
		addends := l.Graph.Addends(c.Next)
		i := slices.Index(addends, c.Phi)
		return !c.Phi.Type.IsFloat() || i < 0 || slices.ContainsFunc(slices.Delete(addends, i, i+1), isCarried)
	})
}

// maxSerialDistance is the most channels that a pixel is taken to have.
const maxSerialDistance = 8

// ListPackedPlans returns the packed forms of a plan that has no schedule yet. Only narrow or interleaved data can gain from one.
func (p *Plan) ListPackedPlans() (plans []*Plan) {
	legal, l := p.Legality, p.Legality.Loop
	if len(l.Carried) == 1 || p.MayStopEarly() || legal.HasInnerLoop() || l.InactiveFrom != nil || len(legal.CompressStores) > 0 ||
		p.IsEpilogue || p.Masking == MaskOn || len(p.Stores) == 0 && !p.hasOnlyFloatSums() || len(l.Carried)+len(p.Stores) == 0 ||
		p.ForcedVF != 0 && len(l.Carried) > 0 && legal.Reassociate { // a forced order must not depend on the target
		return nil
	}
	distance := 0
	if len(l.Carried) == 0 && legal.MaxSafeVFxUF <= maxSerialDistance && slices.Contains(legal.FlowDistances, legal.MaxSafeVFxUF) {
		distance = legal.MaxSafeVFxUF
	}
	isStrided := func(a *Access) bool { return a.Pattern == Interleaved || a.Pattern == GatherScatter }
	// LLVM cancels the reversals of a loop that runs backward through plain arrays, which it cannot do in packed code.
	isBackward := slices.ContainsFunc(p.Stores, func(a *Access) bool { return a.Stride < 0 })
	if (p.LaneBits > 16 || isBackward) && distance == 0 && !slices.ContainsFunc(p.ListAccesses(), isStrided) {
		return nil
	}
	assumptions, ok := legal.RequireDistinctStores()
	if !ok {
		return nil
	}
	source := slp.LowerLoop(p.Graph, p.Target, l.LiveStores(), l.Carried, distance)
	for _, strategy := range slp.Strategies {
		if source != nil && (strategy == slp.Interleaved || len(l.LiveStores()) > 1 && !source.IsSerial()) {
			plans = append(plans, &Plan{
				Options: p.Options, Legality: legal, Scalar: l.Assume(assumptions), Graph: p.Graph, Target: p.Target, LaneBits: p.LaneBits,
				Packing: &Packing{source, strategy, map[int]*slp.Program{}, len(p.Stores) == 0},
			})
		}
	}
	return plans
}

// IsSerial reports whether the plan is packed, and carries registers. It has one VF then.
func (p *Plan) IsSerial() bool { return p.Packing != nil && p.Packing.source.IsSerial() }
