// Package target describes the processor that a function will run on.
//
// As in LLVM, the module's triple gives the architecture, and each function's
// "target-cpu" gives a set of features that its "target-features" then edit,
// from left to right. An [Override] changes all three.
package target

import (
	"cmp"
	"math"
	"runtime"
	"strings"

	"llopt/internal/irbuild"
	"llopt/internal/target/aarch64"
	"llopt/internal/target/cpu"
	"llopt/internal/target/x86"
)

// Arch is an instruction set that llopt can write vector code for.
type Arch int

// The architectures. Both known ones have 64-bit pointers and are little-endian.
const (
	Unknown Arch = iota // any other; also a function that may not use vector registers
	X86
	AArch64
)

var architectures = map[Arch]*cpu.Architecture{X86: x86.Architecture, AArch64: aarch64.Architecture}

// A Target is a processor. It is shared between functions, so it is read-only.
type Target struct {
	cpu.Processor
	Arch Arch
}

// New describes a processor as llc's -mtriple, -mcpu and -mattr would.
func New(triple, cpu, features string) *Target {
	return attributes{cpu: cpu, features: features}.newTarget(ArchOf(triple), math.MaxInt)
}

// NewSubtarget returns the processor's vector ISA, or nil if llopt knows of none.
func (t *Target) NewSubtarget() *irbuild.Subtarget {
	if t.Arch == Unknown {
		return nil
	}
	return architectures[t.Arch].NewSubtarget(&t.Processor)
}

func (at attributes) newTarget(arch Arch, llvmVersion int) *Target {
	a := architectures[arch]
	if a == nil {
		return &Target{CPU: at.cpu, Tune: cmp.Or(at.tune, at.cpu)}
	}
	name := cmp.Or(at.cpu, a.Baseline)
	t := &Target{Arch: arch, CPU: name, Tune: cmp.Or(at.tune, name), LLVMVersion: llvmVersion, Features: a.GetFeatures(name)}
	model, _ := a.FindModel(t.Tune)
	t.Tuning = strings.Fields(model.Tuning)
	narrow := false
	for _, edit := range splitFeatures(at.features) {
		feature, enable := edit[1:], edit[0] == '+'
		switch {
		case isForeign(a, feature): // llc ignores it too
		case feature == "evex512":
			narrow = !enable
		case enable:
			a.Enable(t.Features, feature)
		default:
			a.Disable(t.Features, feature)
		}
	}
	if narrow {
		// LLVM 18 to 21 have an AVX-512 without 512-bit registers. AVX2 is the safe part of it.
		a.Disable(t.Features, "avx512f")
	}
	if !t.Has(a.VectorFeature) || t.Has("soft-float") {
		t.Arch, t.Features = Unknown, nil
	}
	return t
}

// isForeign reports whether a feature belongs to another architecture than a.
func isForeign(a *cpu.Architecture, feature string) bool {
	for _, other := range architectures {
		if _, ok := other.Implies[feature]; ok {
			return other != a
		}
	}
	return false
}

// ArchOf returns the architecture of a triple; an empty triple means the host.
func ArchOf(triple string) Arch {
	if strings.HasSuffix(triple, "x32") || strings.HasSuffix(triple, "ilp32") {
		return Unknown
	}
	name, _, _ := strings.Cut(cmp.Or(triple, runtime.GOARCH), "-")
	switch name {
	case "x86_64", "x86_64h", "amd64":
		return X86
	case "aarch64", "arm64", "arm64e":
		return AArch64
	}
	return Unknown
}

// attributes are the values of a function's "target-cpu", "tune-cpu" and "target-features".
type attributes struct{ cpu, tune, features string }

// splitFeatures splits a list such as "+avx2,-fma", and gives each entry a sign.
func splitFeatures(list string) []string {
	var edits []string
	for edit := range strings.SplitSeq(list, ",") {
		switch {
		case edit == "":
		case edit[0] == '+' || edit[0] == '-':
			edits = append(edits, edit)
		default:
			edits = append(edits, "+"+edit)
		}
	}
	return edits
}
