package multiversion

import (
	"fmt"
	"slices"
	"strings"

	"llopt/internal/target"
)

// A version is a set of features that a function may be copied for.
type version struct {
	name, suffix string // in -multiversion, and of the copy's symbol
	arch         target.Arch
	bit          int // in the feature word; see detector.go
	// features are added to the function's own. It has no use for the version if it has the first.
	features string
	// extension, unless it is "", is a feature for carry-less multiplication that this version has beyond
	// the one of its name. It is tried only on a function with a loop that asks for that.
	extension string
}

const (
	// A baseline such as x86-64-v2 is tuned to split unaligned 256-bit accesses. That slows a processor with AVX2,
	// and Valgrind reports the half of a speculative load that lies outside its object.
	commonFeatures = "+bmi,+bmi2,+lzcnt,+popcnt,-slow-unaligned-mem-32"
	avx2Features   = "+avx2," + commonFeatures
	avx512Features = "+avx512f,+avx512bw,+avx512cd,+avx512dq,+avx512vl,+avx512vbmi,+avx512vbmi2,+avx512vnni,+avx512bitalg,+avx512vpopcntdq," + commonFeatures
)

// versionTable lists the better of two versions first. The AVX2 version leaves out FMA, so that it rounds as the baseline does.
var versionTable = []version{
	{"x86-64-v4", "avx512_vpclmulqdq", target.X86, 32, avx512Features, "vpclmulqdq"},
	{"x86-64-v4", "avx512", target.X86, 4, avx512Features, ""},
	{"x86-64-v3", "avx2_vpclmulqdq", target.X86, 16, avx2Features, "vpclmulqdq"},
	{"x86-64-v3", "avx2_pclmul", target.X86, 8, avx2Features, "pclmul"},
	{"x86-64-v3", "avx2", target.X86, 2, avx2Features, ""},
	{"sve2", "sve2_aes", target.AArch64, 64, "+sve2,+sve", "aes"},
	{"sve2", "sve2", target.AArch64, 8, "+sve2,+sve", ""},
	{"sve", "sve_aes", target.AArch64, 32, "+sve", "aes"},
	{"sve", "sve", target.AArch64, 4, "+sve", ""},
	{"dotprod", "dotprod_aes", target.AArch64, 16, "+dotprod", "aes"},
	{"dotprod", "dotprod", target.AArch64, 2, "+dotprod", ""},
}

// String returns the name with the extension.
func (v version) String() string { return strings.TrimSuffix(v.name+"+"+v.extension, "+") }

// isAvailableIn reports whether t has all that the version would add.
func (v version) isAvailableIn(t *target.Target) bool {
	return t.Has(v.getKeyFeature()) && (v.extension == "" || t.Has(v.extension))
}

func (v version) getKeyFeature() string {
	first, _, _ := strings.Cut(v.features, ",")
	return first[1:]
}

// getFeatures returns the features as this major version of LLVM needs them. From 18 to 21, AVX-512 without evex512 has no 512-bit registers.
func (v version) getFeatures(llvmVersion int) string {
	if v.extension != "" {
		v.features += ",+" + v.extension
	}
	if v.getKeyFeature() == "avx512f" && 18 <= llvmVersion && llvmVersion <= 21 {
		return v.features + ",+evex512"
	}
	return v.features
}

// impliesFMA reports whether LLVM fuses multiplications and additions in the version, whatever the baseline does.
func (v version) impliesFMA() bool { return v.getKeyFeature() == "avx512f" }

// A Choice is a value of -multiversion.
type Choice struct {
	versions []version
	isAuto   bool
}

// ParseChoice takes auto, off, or the names of versions with commas between them.
func ParseChoice(text string) (Choice, error) {
	switch text {
	case "off":
		return Choice{}, nil
	case "auto":
		return Choice{slices.DeleteFunc(slices.Clone(versionTable), func(v version) bool { return v.arch != target.X86 }), true}, nil
	}
	var known []string
	names := strings.Split(strings.ReplaceAll(text, " ", ""), ",")
	for _, v := range versionTable {
		if v.extension == "" {
			known = append(known, v.name)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return Choice{}, fmt.Errorf("-multiversion=%s must be auto, off or a list of %s", text, strings.Join(known, ", "))
		}
	}
	return Choice{versions: slices.DeleteFunc(slices.Clone(versionTable), func(v version) bool { return !slices.Contains(names, v.name) })}, nil
}
