// Package aarch64 holds the processors, the instruction selection and the costs of AArch64.
package aarch64

import (
	"github.com/klauspost/cpuid/v2"

	"llopt/internal/target/cpu"
)

// Architecture describes AArch64. A new processor is one row of Models.
var Architecture = &cpu.Architecture{
	Name:          "AArch64",
	Baseline:      "generic",
	VectorFeature: "neon",
	Implies: map[string]string{
		"fp-armv8": "", "lse": "",

		"neon":     "fp-armv8",
		"fullfp16": "fp-armv8",
		"rdm":      "neon",
		"dotprod":  "neon",
		"i8mm":     "neon",
		"bf16":     "neon",
		"sve":      "fullfp16",
		"sve2":     "sve",

		// Armv9 makes SVE optional: clang lists it apart.
		"v8.1a": "lse rdm", "v8.2a": "v8.1a", "v8.3a": "v8.2a", "v8.4a": "v8.3a dotprod", "v8.5a": "v8.4a",
		"v8.6a": "v8.5a bf16 i8mm", "v8.7a": "v8.6a", "v8.8a": "v8.7a", "v8.9a": "v8.8a",
		"v9a": "v8.5a", "v9.1a": "v9a v8.6a", "v9.2a": "v9.1a v8.7a", "v9.3a": "v9.2a v8.8a",
		"v9.4a": "v9.3a v8.9a", "v9.5a": "v9.4a", "v9.6a": "v9.5a", "v9.7a": "v9.6a",
	},
	Models: []cpu.Model{
		{Names: "generic cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 cyclone apple-a7 apple-a8 apple-a9 " +
			"exynos-m3 kryo thunderx thunderxt81 thunderxt83 thunderxt88", Features: "neon"},
		{Names: "apple-a10 falkor", Features: "rdm"},
		{Names: "thunderx2t99 thunderx3t110", Features: "lse rdm"},
		{Names: "saphira", Base: "thunderx2t99", Features: "dotprod"},
		{Names: "oryon-1", Base: "saphira", Features: "bf16 i8mm"},
		{Names: "carmel apple-a11 apple-a12 apple-s4 apple-s5", Base: "thunderx2t99", Features: "fullfp16"},
		{Names: "a64fx", Base: "carmel", Features: "sve"},
		{Names: "neoverse-n1 neoverse-e1 cortex-a55 cortex-a65 cortex-a65ae cortex-a75 cortex-a76 cortex-a76ae cortex-a77 " +
			"cortex-a78 cortex-a78ae cortex-a78c cortex-r82 cortex-r82ae cortex-x1 cortex-x1c " +
			"apple-m1 apple-a13 apple-a14 apple-s6 apple-s7 apple-s8 exynos-m4 exynos-m5 tsv110", Base: "carmel", Features: "dotprod"},
		{Names: "apple-m2 apple-m3 apple-m4 apple-m5 apple-a15 apple-a16 apple-a17 apple-a18 apple-a19 apple-s9 apple-s10 " +
			"ampere1 ampere1a ampere1b", Base: "neoverse-n1", Features: "bf16 i8mm"},
		{Names: "neoverse-v1 neoverse-512tvb", Base: "neoverse-n1", Features: "bf16 i8mm sve"},
		{Names: "neoverse-v2 neoverse-v3 neoverse-v3ae neoverse-n2 neoverse-n3 cortex-a320 cortex-a510 cortex-a520 cortex-a520ae " +
			"cortex-a710 cortex-a715 cortex-a720 cortex-a720ae cortex-a725 cortex-x2 cortex-x3 cortex-x4 cortex-x925 " +
			"c1-nano c1-pro c1-premium c1-ultra ampere1c cobalt-100 fujitsu-monaka gb10 grace olympus armagicpu hip12 rigel", Base: "neoverse-v1", Features: "sve2"},
	},
	HostIDs: map[string]cpuid.FeatureID{
		"fp-armv8": cpuid.FP, "neon": cpuid.ASIMD, "lse": cpuid.ATOMICS, "rdm": cpuid.ASIMDRDM,
		"fullfp16": cpuid.ASIMDHP, "dotprod": cpuid.ASIMDDP, "bf16": cpuid.BF16, "i8mm": cpuid.I8MM,
		"sve": cpuid.SVE, "sve2": cpuid.SVE2,
	},
	NameHost:     func(*cpu.Architecture, cpu.FeatureSet, int) (string, string) { return "generic", "" },
	NewSubtarget: newSubtarget,
}
