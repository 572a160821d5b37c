package vplan

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/recurrence"
)

// This file says which loops can run a plan correctly. The cost model only chooses among those.

var errNotScalable = remark.Reject("NoVectorForm", "part of it has no scalable form")

// ChooseBoundary returns how the speculative loads are made safe at a VF, if they can be.
func (p *Plan) ChooseBoundary(vf irbuild.VF) (legality.Boundary, bool) {
	return p.Legality.ChooseBoundary(p.Target, vf, p.ForcedVF != 0)
}

// AlwaysMasks reports whether even the main loop has inactive lanes at this VF.
func (p *Plan) AlwaysMasks(vf irbuild.VF) bool {
	return vf.IsScalable && len(p.Legality.SpeculativeLoads) > 0
}

// StopsShort reports whether a search returns to its scalar prologue again and again. Only scalar code gets past
// a lane that could not be loaded, or past the end of a page that a load relies on another to touch.
func (p *Plan) StopsShort(boundary legality.Boundary) bool {
	return boundary == legality.FaultBoundary || slices.ContainsFunc(p.Legality.SpeculativeLoads, func(load legality.SpeculativeLoad) bool { return load.Lead > 0 })
}

// CheckVF returns the reason why a loop of this VF, with inactive lanes past the trip count or without, cannot be written.
func (p *Plan) CheckVF(vf irbuild.VF, isTailFolded bool) error {
	if vf.Max() > p.Legality.MaxSafeVFxUF {
		return p.Legality.RejectDistance()
	}
	if len(p.Legality.Histograms) > 0 && (p.Packing != nil || vf.IsScalable) {
		return remark.Reject("NoVectorForm", "a histogram needs plain vectors of a fixed width")
	}
	if p.Packing != nil {
		if isTailFolded {
			return remark.Reject("NeedsMask", "packed code cannot skip lanes")
		}
		_, err := p.Packing.GetProgram(vf.Min)
		return err
	}
	if _, ok := p.ChooseBoundary(vf); !ok {
		return remark.Reject("EarlyExit", "its speculative loads could fault where memory is tagged; -speculative-loads=page allows them")
	}
	if vf.IsScalable && (!p.isScalable() || p.Recurrences.Any(func(t recurrence.Traits) bool { return t.FullRegisterBits&^(p.Target.RegisterBits/vf.Min) != 0 })) {
		return errNotScalable
	}
	isTailFolded = isTailFolded || p.AlwaysMasks(vf)
	for _, a := range p.ListAccesses() {
		if err := p.checkAccess(a, vf, isTailFolded); err != nil {
			return err
		}
	}
	if isTailFolded && !p.Recurrences.All(func(t recurrence.Traits) bool { return t.SupportsMasking }) {
		return remark.Reject("NeedsMask", "a recurrence cannot skip lanes")
	}
	return nil
}

func (p *Plan) isScalable() bool {
	hasLaneSize := func(t expr.Type) bool { return slices.Contains([]int{0, 1, 8, 16, 32, 64}, t.Bits) }
	isScalable := p.Recurrences.All(func(t recurrence.Traits) bool { return t.SupportsScalable })
	for _, r := range p.Recurrences {
		isScalable = isScalable && r.Carried()[0].Phi.Type != expr.Pointer &&
			!slices.ContainsFunc(r.Carried(), func(c expr.Carried) bool { return !hasLaneSize(c.Phi.Type) })
	}
	p.Walk(func(n *expr.Node) {
		isScalable = isScalable && n.Op != expr.Call && (!n.IsVarying() || hasLaneSize(n.Type))
	})
	return isScalable
}

func (p *Plan) checkAccess(a *Access, vf irbuild.VF, isTailFolded bool) error {
	switch a.Pattern {
	case Uniform:
		if a.IsStore() {
			return remark.Reject("Dependence", "every iteration may write one address, which cannot be read before the loop")
		}
	case Table:
		if vf.IsScalable {
			return errNotScalable
		}
	case GatherScatter:
		if !a.IsStore() && !p.Legality.CanGather(a.Loads[0], p.ExitTests) {
			return remark.Reject("EarlyExit", "an exit depends on a load that the target cannot make speculatively without a fault")
		}
		if vf.IsScalable && !p.UsesNativeGather(a, true) {
			return errNotScalable
		}
	case Compress:
		if how := p.ChooseCompression(a, vf); how == irbuild.CompressInRegister {
			_, err := p.ChooseMaskLowering(a, vf, isTailFolded)
			return err
		} else if vf.IsScalable {
			return errNotScalable
		}
	case Interleaved:
		if vf.IsScalable && vf.Min*a.Type.Bits != p.Target.RegisterBits || p.isInDivergentLoop(a) {
			return remark.Reject("NoVectorForm", "its interleave groups do not fill a vector")
		}
		fallthrough
	case Consecutive:
		_, err := p.ChooseMaskLowering(a, vf, isTailFolded)
		return err
	}
	return nil
}

func (p *Plan) isInDivergentLoop(a *Access) bool {
	return !a.IsStore() && a.Loads[0].Level() > 0 && p.Legality.IsDivergent()
}

// NeedsMask reports whether some lane of an access may be inactive.
func (p *Plan) NeedsMask(a *Access, isTailFolded bool) bool {
	hasGaps := a.IsStore() && len(a.Members) < max(a.Stride, -a.Stride)
	return isTailFolded || a.Pattern == Compress || a.Predicate.IsVarying() || hasGaps || p.isInDivergentLoop(a)
}

// MaskLowering is what becomes of the mask of a contiguous access.
type MaskLowering int

// The lowerings.
const (
	NoMask         MaskLowering = iota
	NativeMask                  // a masked instruction
	EmulatedMask                // see irbuild.Memory.EmulatesMask and irbuild.Builder.EmulateMaskedStore
	ScalarizedMask              // llc branches around each lane
)

// ChooseMaskLowering returns how a contiguous access skips its inactive lanes, or why it cannot.
func (p *Plan) ChooseMaskLowering(a *Access, vf irbuild.VF, isTailFolded bool) (MaskLowering, error) {
	switch isMasked := p.NeedsMask(a, isTailFolded); {
	case isMasked && p.EmulatesMask(a) && (a.Predicate.IsVarying() && !isTailFolded || !a.IsStore() && !a.IsSpeculative):
		return EmulatedMask, nil
	case a.IsSpeculative && !irbuild.CanSpeculate(p.Target, a.Type, vf, isMasked):
		return NoMask, remark.Reject("EarlyExit", "the target cannot load speculatively at this VF")
	case !isMasked:
		return NoMask, nil
	case p.Masking == MaskOff:
		return NoMask, remark.Reject("NeedsMask", "it loads or stores under a condition, and -predicate=off rules out masks")
	case p.Target.CanMask(a.Type.Bits):
		return NativeMask, nil
	case p.Masking == MaskAuto && (p.ForcedVF == 0 || p.EmulatesMask(a)):
		return NoMask, remark.Reject("NeedsMask", "it loads or stores %d-bit elements under a condition, and the target has no masked access for them", a.Type.Bits)
	}
	return ScalarizedMask, nil
}

// EmulatesMask reports whether the access, where it has a mask, is made of unmasked ones.
func (p *Plan) EmulatesMask(a *Access) bool {
	isNative := p.Target.CanMask(a.Type.Bits) && (!a.IsSpeculative || p.Target.HasMaskRegisters)
	return p.Masking == MaskAuto && !isNative && (!a.IsStore() && p.Legality.Speculation != legality.SpeculateOff || a.IsStore() && a.Pattern == Consecutive)
}

// ChooseCompression returns how a Compress store closes its gaps at this VF.
func (p *Plan) ChooseCompression(a *Access, vf irbuild.VF) irbuild.Compression {
	if how := p.Target.ChooseCompression(vf.Min, a.Type.Bits); p.Masking != MaskOff || how == irbuild.CompressByWords {
		return how
	}
	return irbuild.NoCompression
}

// UsesNativeGather reports whether a GatherScatter access uses the masked intrinsic.
func (p *Plan) UsesNativeGather(a *Access, isMasked bool) bool {
	return p.Masking != MaskOff && p.Target.CanGather(a.Type.Bits) && (isMasked || p.Target.IsScalable)
}

// CanInterleaveTail reports whether a TailFolded loop may have this UF above 1.
func (p *Plan) CanInterleaveTail(vf irbuild.VF, uf int) bool {
	return !vf.IsScalable && vf.Min*uf <= 64 && !p.MayStopEarly() && p.Masking != MaskOn && !p.Legality.IsDivergent() &&
		p.Recurrences.All(func(t recurrence.Traits) bool { return t.SupportsMaskedInterleaving })
}

// CanRepeatIterations reports whether iterations may run again, with their share of the recurrences masked out.
func (p *Plan) CanRepeatIterations() bool {
	legal := p.Legality
	if legal.IsInPlace || legal.ReusesMemory || p.IsSerial() || len(p.FallbackTests) > 0 || p.Windows != nil {
		return false
	}
	// With an exit, such a vector may hold lanes that the program never reaches.
	if len(p.ExitTests) > 0 && (len(p.Stores) > 0 || len(legal.SpeculativeLoads) == 0 ||
		slices.ContainsFunc(p.ListAccesses(), func(a *Access) bool { return !a.IsSpeculative && a.Pattern != Table })) {
		return false
	}
	// Lanes past the end may pass a load's predicate, or a load that trails may lie before the array.
	if slices.ContainsFunc(legal.SpeculativeLoads, func(s legality.SpeculativeLoad) bool { return s.IsMasked || s.Load != s.Unconditional && s.Lead == 0 }) {
		return false
	}
	return p.Recurrences.All(func(t recurrence.Traits) bool { return t.SupportsOverlap }) &&
		!slices.ContainsFunc(p.Stores, func(a *Access) bool { return a.Pattern == GatherScatter })
}

// CanClamp reports whether a Clamped loop may run the plan. Nothing but its stores may count the iterations.
func (p *Plan) CanClamp() bool {
	return len(p.Recurrences)+len(p.Legality.Histograms) == 0 && !p.IsSerial() && !p.MayStopEarly() && !p.Target.IsScalable && !p.Legality.HasInnerLoop() && p.Windows == nil
}

// CanResume reports whether the original loop can run the iterations that the vector loops leave.
// A search that goes page by page leaves some at the end of each page, from where it must go on.
func (p *Plan) CanResume(boundary legality.Boundary) bool {
	l, isPaged := p.Scalar, boundary != legality.VectorBoundary && len(p.Legality.SpeculativeLoads)+p.Legality.LeadingExitCount > 0
	return l.Resume != nil && l.Copies == 1 && l.InactiveFrom == nil && !isPaged
}

// BranchesOnMask reports whether a predicated store first tests whether none or all of its lanes are active.
func (p *Plan) BranchesOnMask(a *Access) bool {
	isSlow := p.Target.HasSlowMaskedStores && p.Masking == MaskAuto && a.Predicate.IsVarying()
	return a.IsStore() && (a.Pattern == Consecutive && (isSlow || p.EmulatesMask(a)) || a.Pattern == Compress && isSlow && p.Target.CanMask(a.Type.Bits))
}
