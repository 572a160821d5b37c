package vectorizer

import (
	"regexp"
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
)

// MaxVF is the greatest number of lanes that may be asked for.
const MaxVF = 64

// LoopKinds is a set of kinds of loops.
type LoopKinds int

// The kinds of loops that a pass may ask for.
const (
	Unpredicated LoopKinds = 1 << iota // those that need no mask
	Predicated                         // those that load or store under a condition
	Epilogues                          // those that finish the work of a vector loop
)

// Options say what a pass asks for.
type Options struct {
	Kinds       LoopKinds
	Masking     vplan.Masking
	Speculation legality.Speculation
	ForcedVF    int // a power of two; 0 lets the cost model choose
	// Reassociate lets float arithmetic be reassociated everywhere, and ReassociateIn
	// in the functions whose name it matches.
	Reassociate   bool
	ReassociateIn *regexp.Regexp
	// ApproximateFunctions lets math functions be approximated everywhere.
	ApproximateFunctions bool
	// HasVectorLibrary says that the build has -fveclib.
	HasVectorLibrary bool
	// LLVMVectorizerFollows says that LLVM's vectorizers get the code that llopt leaves.
	LLVMVectorizerFollows bool
	PrintPlans            bool
}

func (v *visitor) mayReassociate() bool {
	f := v.f
	if f.IsVersion() { // its order must stay that of the other versions
		return false
	}
	if v.Reassociate || v.hasAnnotation(ifconvert.ReassociationAnnotation) || f.Section() == ".text."+ifconvert.ReassociationAnnotation {
		return true
	}
	return v.ReassociateIn != nil && (v.ReassociateIn.MatchString(f.Name) || v.ReassociateIn.MatchString(f.SourceName()))
}

func (v *visitor) mayApproximate() bool {
	return v.ApproximateFunctions || v.hasAnnotation(ifconvert.ApproximationAnnotation)
}

func (v *visitor) hasAnnotation(word string) bool {
	return slices.Contains(v.f.Annotations(), word) || v.f.ContainsText(word) && slices.ContainsFunc(v.f.IR.Blocks, func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Insts, func(inst ir.Instruction) bool { return ifconvert.GetAnnotation(inst) == word })
	})
}

// Sanitizers that report a read of bytes which the source does not read, and those that
// also follow values and threads, which lanes that the program never had would confuse.
var (
	boundsSanitizers = []string{"sanitize_address", "sanitize_hwaddress"}
	flowSanitizers   = []string{"sanitize_memory", "sanitize_thread", "sanitize_type", "sanitize_numerical_stability"}
)

// getSpeculation returns how far the function's loads may read past what the source reads.
func (v *visitor) getSpeculation() legality.Speculation {
	switch {
	case v.f.HasAttr(boundsSanitizers...):
		return legality.SpeculateOff
	case v.f.HasAttr("sanitize_memtag") && v.Speculation == legality.SpeculatePage:
		return legality.SpeculateAuto
	}
	return v.Speculation
}

// checkFunction returns the reason why nothing in the function may be vectorized.
func (v *visitor) checkFunction() error {
	switch {
	case v.target == nil:
		return remark.Reject("Target", "llopt knows no vector ISA for this target; it supports x86-64 and AArch64")
	case v.target.RequiresAlignment:
		return remark.Reject("Target", "the target allows no unaligned access (-mstrict-align)")
	case v.f.HasAttr(flowSanitizers...):
		return remark.Reject("Sanitizer", "the function's sanitizer could report lanes that the program never computes")
	case v.callsSetjmp():
		return remark.Reject("Setjmp", "the function calls setjmp")
	}
	return nil
}

// getLoopOptions joins the pass's options with the loop's pragmas.
func (v *visitor) getLoopOptions(loop *cfg.Loop) (legality.Options, vplan.Options, error) {
	latch := loop.Latches[0].Term
	enable, hasEnable := v.f.LoopProperty(latch, "vectorize.enable")
	width, _ := v.f.LoopProperty(latch, "vectorize.width")
	scalable, _ := v.f.LoopProperty(latch, "vectorize.scalable.enable")
	isRequested := enable != 0 || width > 1
	legal := legality.Options{Reassociate: v.source.MayReassociate || isRequested, Speculation: v.getSpeculation(), Target: v.target}
	opts := vplan.Options{ForcedVF: v.ForcedVF, Masking: v.Masking, LLVMVectorizerFollows: v.LLVMVectorizerFollows && !v.source.HasProperty(loop, codegen.Segment)}
	err := v.checkFunction()
	switch {
	case err != nil:
	case hasEnable && enable == 0, width == 1 && scalable == 0:
		err = remark.Reject("Disabled", "a pragma disables it")
	case !isRequested && v.f.HasAttr("optsize", "minsize") && v.ForcedVF == 0:
		err = remark.Reject("OptimizeForSize", "the function is optimized for size")
	case width > MaxVF || width&(width-1) != 0:
		err = remark.Reject("Disabled", "a pragma asks for the width %d, which is no power of two up to %d", width, MaxVF)
	case width > 1 && scalable == 0:
		opts.ForcedVF = int(width)
	}
	return legal, opts, err
}
