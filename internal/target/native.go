package target

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/cpuid/v2"

	"llopt/internal/target/cpu"
)

// nativeCPU is the name for the machine that llopt runs on.
const nativeCPU = "native"

// hostFeatures returns the features of this machine whose needs it also meets:
// a hypervisor can hide AVX-512 and still show one of its extensions.
var hostFeatures = sync.OnceValue(func() cpu.FeatureSet {
	a, set := architectures[ArchOf("")], cpu.FeatureSet{}
	for feature := range a.HostIDs {
		set[feature] = true
	}
	for feature, id := range a.HostIDs {
		if !cpuid.CPU.Has(id) {
			a.Disable(set, feature)
		}
	}
	return set
})

// describeHost describes this machine, of a known architecture, in names that the given LLVM version knows.
func describeHost(version int) attributes {
	a, host := architectures[ArchOf("")], hostFeatures()
	at := attributes{features: "+" + strings.Join(slices.Sorted(maps.Keys(host)), ",+")}
	at.cpu, at.tune = a.NameHost(a, host, version)
	return at
}
