// Package cpu describes the processors of an architecture, by LLVM's names.
package cpu

import (
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"llopt/internal/irbuild"
)

// An Architecture holds the features that bear on vector code, and the scalar ones that LLVM
// selects unasked. Others are still honored where a function lists them.
type Architecture struct {
	Name          string
	Baseline      string            // the CPU of a function that names none
	VectorFeature string            // the feature without which there are no vectors
	Implies       map[string]string // every feature, with the features that it needs
	Models        []Model
	// HostIDs maps the features that LLVM 14 already knew to cpuid's names.
	// cpuid reports a vector feature only if the operating system enables it.
	HostIDs map[string]cpuid.FeatureID
	// NameHost returns a generic CPU that a host with these features runs, and the nearest model to tune for.
	NameHost func(a *Architecture, host FeatureSet, llvmVersion int) (cpu, tune string)
	// NewSubtarget returns the vector ISA of a processor that has VectorFeature.
	NewSubtarget func(*Processor) *irbuild.Subtarget
}

// A Model is a group of processors with the same features.
type Model struct {
	Names    string
	Base     string // an earlier model, whose features it has too
	Features string
	Tuning   string // weaknesses that the features do not show; they are not inherited from Base
}

// A FeatureSet holds each enabled feature, and all that it needs.
type FeatureSet map[string]bool

// A Processor is what a function is compiled for.
type Processor struct {
	CPU, Tune     string // Tune is CPU unless the function says otherwise
	PreferredBits int    // "prefer-vector-width"; 0 if unset
	LLVMVersion   int    // of the code generator
	Features      FeatureSet
	Tuning        []string
}

// Has reports whether the processor has a feature, by LLVM's name: "avx2", "sve".
func (p *Processor) Has(feature string) bool { return p.Features[feature] }

// HasTuning reports whether the model to tune for lists this word in its Tuning.
func (p *Processor) HasTuning(word string) bool { return slices.Contains(p.Tuning, word) }

// FindModel returns the model of the named processor, or false for an unknown name.
func (a *Architecture) FindModel(name string) (Model, bool) {
	i := slices.IndexFunc(a.Models, func(m Model) bool { return slices.Contains(strings.Fields(m.Names), name) })
	if i < 0 {
		return Model{}, false
	}
	return a.Models[i], true
}

// GetFeatures returns the features of the named processor, and those of the baseline for an unknown one.
func (a *Architecture) GetFeatures(name string) FeatureSet {
	m, ok := a.FindModel(name)
	if !ok {
		return a.GetFeatures(a.Baseline)
	}
	set := FeatureSet{}
	if m.Base != "" {
		set = a.GetFeatures(m.Base)
	}
	for feature := range strings.FieldsSeq(m.Features) {
		a.Enable(set, feature)
	}
	return set
}

// Enable adds a feature and those that it needs.
func (a *Architecture) Enable(set FeatureSet, feature string) {
	set[feature] = true
	for needed := range strings.FieldsSeq(a.Implies[feature]) {
		a.Enable(set, needed)
	}
}

// Disable removes a feature and those that need it.
func (a *Architecture) Disable(set FeatureSet, feature string) {
	if !set[feature] {
		return
	}
	delete(set, feature)
	for other, needs := range a.Implies {
		if slices.Contains(strings.Fields(needs), feature) {
			a.Disable(set, other)
		}
	}
}
