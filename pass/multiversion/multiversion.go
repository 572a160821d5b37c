// Package multiversion copies a function for newer processors, and chooses a copy at run time.
//
//	f(x) { body }    =>    f(x) { return has AVX2 ? f.avx2(x) : f.default(x) }
//
// It runs the later passes on the function and on each copy, and keeps a copy if the cost model says that
// one of its loops or blocks is clearly faster. Every version gives the same bits.
package multiversion

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/llir/llvm/ir"

	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/target"
	"llopt/internal/vectorizer"
	"llopt/pass"
)

// Pass is the multiversion pass. It serves one module.
type Pass struct {
	choice Choice

	once          sync.Once
	usualFeatures string
}

// New returns the pass.
func New(choice Choice) *Pass { return &Pass{choice: choice} }

// IsCandidate reports whether f may have something to vectorize, and may be copied.
func (p *Pass) IsCandidate(f *llfile.Func) bool {
	return len(p.listVersions(f)) > 0 && (f.HasLoop() || vectorizer.MayHaveBlock(f)) && f.CanHaveVersions()
}

// listVersions returns those that the target of f lacks, the least first.
func (p *Pass) listVersions(f *llfile.Func) []version {
	m := f.Module
	if len(p.choice.versions) == 0 || m.HasSymbol(wordName) || !p.isUnrestricted(f) {
		return nil
	}
	t := target.For(f, target.Override{})
	versions := slices.DeleteFunc(slices.Clone(p.choice.versions), func(v version) bool {
		return v.arch != t.Arch || v.isAvailableIn(t) || f.HasNamedVersion(v.suffix) || t.Arch == target.AArch64 && !strings.Contains(m.Triple, "linux")
	})
	slices.Reverse(versions)
	return versions
}

// RunOnModule adds what the dispatchers need.
func (*Pass) RunOnModule(m *llfile.Module) {
	// -passes may name the pass twice.
	if !m.HasAddedText() && slices.ContainsFunc(m.Funcs(), (*llfile.Func).HasVersions) {
		m.AddText(defineDetector(m))
	}
}

type visitor struct {
	pass.BaseVisitor
	*Pass
	f      *pass.Func
	traits traits
	undo   func() // takes back what the later passes have made of f
}

// NewVisitor returns the visitor that makes the versions of f.
func (p *Pass) NewVisitor(f *pass.Func) pass.Visitor { return &visitor{Pass: p, f: f} }

func (v *visitor) VisitFunc() bool {
	v.traits = findTraits(v.f)
	return !v.traits.isPinned
}

func (*visitor) VisitBlock(*ir.Block) bool { return false }

func (v *visitor) LeaveFunc() {
	f := v.f
	fuses := f.Target.NewSubtarget().FusesMulAdd
	versions := slices.DeleteFunc(v.listVersions(f.Func), func(version version) bool {
		return fuses && (v.traits.hasContractFlag || v.traits.hasUnstableFlags || v.traits.accumulatesProducts) || !fuses && version.impliesFMA() && (v.traits.mayContract || v.traits.hasCalls)
	})
	if len(versions) == 0 {
		return
	}
	// AVX-512 alone is not worth the slower sums that a fixed order means.
	f.FixesFloatOrder = slices.ContainsFunc(versions, func(version version) bool {
		return version.extension == "" && (!v.choice.isAuto || !version.impliesFMA())
	})
	original := f.NewCopy()
	v.undo = f.RunLaterPasses()
	best, dispatch, names := f, &llfile.Dispatch{Word: wordName, Detector: detectorName}, []string{}
	accepted := []pass.Version{{Func: f, Suffix: llfile.DefaultSuffix}}
	for _, version := range versions {
		if copied := v.tryVersion(original, version, best); copied != nil {
			accepted = slices.Insert(accepted, 0, pass.Version{Func: copied, Suffix: version.suffix})
			best, names = copied, append(names, version.String())
			dispatch.Versions = slices.Insert(dispatch.Versions, 0, llfile.Version{Func: copied.Func, Suffix: version.suffix, Bit: version.bit})
		}
	}
	if best == f || !f.ShouldTransform("function", f.DefinitionLocation()) {
		if v.traits.hasUnstableFlags { // LLVM keeps the flags, and may do better than the fixed order
			v.undo()
			f.FixesFloatOrder, f.ReassociatedLoops = false, nil
			f.RunLaterPasses()
		}
		return
	}
	// Few processors lack AVX2, so they get the input's code, which is smaller.
	if v.choice.isAuto && strings.HasPrefix(names[0], "x86-64-v3") && describeFloatOrder(f) == "" {
		v.undo()
	}
	if v.traits.hasUnstableFlags {
		dropUnstableFlags(f)
	}
	f.SetDispatch(dispatch)
	f.AdoptReports(accepted)
	f.Remark(remark.Remark{Kind: remark.Passed, Name: "Multiversioned", Message: "function has versions for " + strings.Join(names, " and ")}, nil, f.DefinitionLocation())
}

// tryVersion returns the copy for a version, if it is worth having beside the best so far.
func (v *visitor) tryVersion(original *llfile.Func, version version, best *pass.Func) *pass.Func {
	// A copy repeats the whole function, which may be this much larger than the loops that gain, weighted by their gains.
	const sizeFactor, sizeAllowance, maxCountedGain = 3, 20, 3
	isTooLarge := func(fasterCount int) bool {
		return v.choice.isAuto && v.traits.instructionCount > sizeFactor*fasterCount+sizeAllowance
	}
	minGain, maxCountedSpeedup := 1.3, 0.0
	switch {
	case len(best.Outcomes) == 0:
		return nil
	case version.extension != "":
		if maxCountedSpeedup = 20; !slices.ContainsFunc(best.Outcomes, usesExtension) {
			return nil
		}
	case !v.choice.isAuto:
		minGain = 1.05
	case version.impliesFMA():
		if minGain = 1.8; !slices.ContainsFunc(best.Outcomes, func(o pass.Outcome) bool { return o.NeedsMasks }) {
			return nil
		}
	}
	// The copy is spared if it would be too large even with the greatest gain on every loop. A block with no plan has no known size.
	candidateCount := 0
	for _, o := range best.Outcomes {
		candidateCount += cmp.Or(o.InstructionCount, v.traits.instructionCount)
	}
	if isTooLarge(candidateCount * max(maxCountedGain, int(maxCountedSpeedup))) {
		return nil
	}
	copied := original.NewCopy()
	features, _ := copied.Attr("target-features")
	copied.SetAttr("target-features", strings.TrimPrefix(features+","+version.getFeatures(original.Module.Version), ","))
	needsFlags := false
	result := v.f.RunOnCopy(copied, func(f *pass.Func) {
		if v.traits.hasUnstableFlags {
			needsFlags = needsUnstableFlags(f)
			dropUnstableFlags(f)
		}
	})
	if result == nil || needsFlags {
		return nil
	}
	speedups, fasterCount := map[string]float64{}, 0
	for _, o := range best.Outcomes {
		speedups[o.Name] = o.Speedup
	}
	for _, o := range result.Outcomes {
		if gain := o.Speedup / cmp.Or(speedups[o.Name], 1); gain >= minGain && o.Speedup >= 1 && (version.extension == "" || usesExtension(o)) {
			fasterCount += int(float64(o.InstructionCount) * max(min(gain, maxCountedGain), min(o.Speedup, maxCountedSpeedup)))
		}
	}
	if fasterCount == 0 || isTooLarge(fasterCount) || !v.matchFloatOrder(result, best == v.f) {
		return nil
	}
	return result
}

func usesExtension(o pass.Outcome) bool { return o.UsesCarrylessMultiply }

// matchFloatOrder reports whether f reassociates as a copy does. If mayChange, it tries to make it so.
func (v *visitor) matchFloatOrder(copied *pass.Func, mayChange bool) bool {
	f, expected := v.f, describeFloatOrder(copied)
	if describeFloatOrder(f) == expected || !mayChange || !f.FixesFloatOrder {
		return describeFloatOrder(f) == expected
	}
	rerun := func(loops []string) {
		v.undo()
		f.ReassociatedLoops = loops
		v.undo = f.RunLaterPasses()
	}
	var loops []string
	for _, o := range copied.Outcomes {
		if o.FloatOrder != "" {
			loops = append(loops, o.Name)
		}
	}
	if rerun(loops); describeFloatOrder(f) == expected {
		return true
	}
	rerun(nil)
	return false
}

func describeFloatOrder(f *pass.Func) (text string) {
	for _, o := range f.Outcomes {
		if o.FloatOrder != "" {
			text += o.Name + ": " + o.FloatOrder + "\n"
		}
	}
	return text
}
