package x86

import (
	"slices"

	"github.com/klauspost/cpuid/v2"

	"llopt/internal/target/cpu"
)

// genericCPUs are the CPUs that every LLVM version knows, best first.
var genericCPUs = []string{"x86-64-v4", "x86-64-v3", "x86-64-v2", "x86-64"}

// hostTunings are each vendor's CPUs, newest first, with the LLVM version that added them.
var hostTunings = map[cpuid.Vendor][]struct {
	cpu   string
	since int
}{
	cpuid.AMD: {{"znver5", 19}, {"znver4", 16}, {"znver3", 12}, {"znver2", 9}},
	cpuid.Intel: {
		{"sapphirerapids", 12}, {"icelake-server", 7}, {"skylake-avx512", 4},
		{"alderlake", 12}, {"haswell", 4}, {"sandybridge", 4},
	},
}

func nameHost(a *cpu.Architecture, host cpu.FeatureSet, llvmVersion int) (name, tune string) {
	runsOnHost := func(name string) bool {
		for feature := range a.GetFeatures(name) {
			if !host[feature] {
				return false
			}
		}
		return true
	}
	name = genericCPUs[slices.IndexFunc(genericCPUs, runsOnHost)]
	for _, t := range hostTunings[cpuid.CPU.VendorID] {
		if t.since <= llvmVersion && runsOnHost(t.cpu) {
			return name, t.cpu
		}
	}
	return name, ""
}
