// Package x86 holds the processors, the instruction selection and the costs of x86-64.
package x86

import (
	"github.com/klauspost/cpuid/v2"

	"llopt/internal/target/cpu"
)

// Architecture describes x86-64. A new processor is one row of Models.
var Architecture = &cpu.Architecture{
	Name:          "x86-64",
	Baseline:      "x86-64",
	VectorFeature: "sse2",
	Implies: map[string]string{
		"sse": "", "popcnt": "", "lzcnt": "", "bmi": "", "bmi2": "", "movbe": "",

		"sse2":   "sse",
		"sse3":   "sse2",
		"ssse3":  "sse3",
		"sse4a":  "sse3",
		"sse4.1": "ssse3",
		"sse4.2": "sse4.1",
		"pclmul": "sse2",
		"gfni":   "sse2",

		"avx":          "sse4.2",
		"f16c":         "avx",
		"fma":          "avx",
		"fma4":         "avx sse4a",
		"xop":          "fma4",
		"vpclmulqdq":   "avx pclmul",
		"avx2":         "avx",
		"avxvnni":      "avx2",
		"avxvnniint8":  "avx2",
		"avxvnniint16": "avx2",
		"avxifma":      "avx2",
		"avxneconvert": "avx2",

		"avx512f":            "avx2 fma f16c",
		"avx512bw":           "avx512f",
		"avx512cd":           "avx512f",
		"avx512dq":           "avx512f",
		"avx512vl":           "avx512f",
		"avx512ifma":         "avx512f",
		"avx512vnni":         "avx512f",
		"avx512vp2intersect": "avx512f",
		"avx512vpopcntdq":    "avx512f",
		"avx512bf16":         "avx512bw",
		"avx512bitalg":       "avx512bw",
		"avx512fp16":         "avx512bw",
		"avx512vbmi":         "avx512bw",
		"avx512vbmi2":        "avx512bw",

		"avx10.1": "avx512bf16 avx512bitalg avx512cd avx512dq avx512fp16 avx512ifma avx512vbmi avx512vbmi2 avx512vl avx512vnni avx512vpopcntdq",
		"avx10.2": "avx10.1",
	},
	Models: []cpu.Model{
		{Names: "x86-64 generic k8 opteron athlon64 athlon-fx", Features: "sse2"},
		{Names: "x86-64-v2 nehalem corei7 core_i7_sse4_2", Features: "sse4.2 popcnt"},
		{Names: "x86-64-v3", Base: "x86-64-v2", Features: "avx2 bmi bmi2 f16c fma lzcnt movbe"},
		{Names: "x86-64-v4", Base: "x86-64-v3", Features: "avx512bw avx512cd avx512dq avx512vl"},

		// Intel.
		{Names: "nocona k8-sse3 opteron-sse3 athlon64-sse3", Features: "sse3"},
		{Names: "core2 core_2_duo_ssse3", Features: "ssse3"},
		{Names: "penryn core_2_duo_sse4_1", Features: "sse4.1"},
		{Names: "westmere core_aes_pclmulqdq", Base: "nehalem", Features: "pclmul"},
		{Names: "sandybridge corei7-avx core_2nd_gen_avx", Base: "westmere", Features: "avx"},
		{Names: "ivybridge core-avx-i core_3rd_gen_avx", Base: "sandybridge", Features: "f16c"},
		{Names: "haswell core-avx2 core_4th_gen_avx core_4th_gen_avx_tsx", Base: "x86-64-v3", Features: "pclmul"},
		{Names: "broadwell core_5th_gen_avx core_5th_gen_avx_tsx skylake", Base: "haswell"},
		{Names: "knl mic_avx512", Base: "haswell", Features: "avx512cd"},
		{Names: "knm", Base: "knl", Features: "avx512vpopcntdq"},
		{Names: "skylake-avx512 skylake_avx512 skx", Base: "x86-64-v4", Features: "pclmul", Tuning: "slow-512-bit"},
		{Names: "cascadelake", Base: "skylake-avx512", Features: "avx512vnni", Tuning: "slow-512-bit"},
		{Names: "cooperlake", Base: "cascadelake", Features: "avx512bf16", Tuning: "slow-512-bit"},
		{Names: "cannonlake", Base: "skylake-avx512", Features: "avx512ifma avx512vbmi", Tuning: "slow-512-bit"},
		{Names: "icelake-client icelake_client icelake-server icelake_server rocketlake", Base: "cannonlake", Features: "avx512bitalg avx512vbmi2 avx512vnni avx512vpopcntdq gfni vpclmulqdq"},
		{Names: "tigerlake", Base: "icelake-client", Features: "avx512vp2intersect"},
		{Names: "sapphirerapids emeraldrapids graniterapids graniterapids-d graniterapids_d", Base: "icelake-server", Features: "avx512bf16 avx512fp16 avxvnni"},
		{Names: "bonnell atom", Base: "core2", Features: "movbe"},
		{Names: "silvermont slm atom_sse4_2 atom_sse4_2_movbe goldmont goldmont-plus goldmont_plus", Base: "westmere", Features: "movbe"},
		{Names: "tremont", Base: "goldmont", Features: "gfni"},
		{Names: "alderlake raptorlake meteorlake gracemont", Base: "haswell", Features: "avxvnni gfni vpclmulqdq"},
		{Names: "arrowlake sierraforest grandridge", Base: "alderlake", Features: "avxifma avxneconvert avxvnniint8"},
		{Names: "arrowlake-s arrowlake_s lunarlake pantherlake wildcatlake clearwaterforest", Base: "arrowlake", Features: "avxvnniint16"},
		{Names: "diamondrapids novalake", Base: "arrowlake-s", Features: "avx10.2"},

		// AMD.
		{Names: "amdfam10 barcelona", Features: "sse4a lzcnt popcnt"},
		{Names: "btver1", Base: "amdfam10", Features: "ssse3"},
		{Names: "btver2", Base: "btver1", Features: "avx bmi f16c movbe pclmul"},
		{Names: "bdver1", Base: "amdfam10", Features: "xop pclmul"},
		{Names: "bdver2 bdver3", Base: "bdver1", Features: "bmi f16c fma"},
		{Names: "bdver4", Base: "bdver3", Features: "avx2 bmi2 movbe", Tuning: "slow-masked-store"},
		{Names: "znver1 znver2 c86-4g-m4 c86-4g-m6", Base: "haswell", Features: "sse4a", Tuning: "slow-masked-store slow-gather"},
		{Names: "znver3", Base: "znver2", Features: "vpclmulqdq", Tuning: "slow-masked-store slow-gather"},
		{Names: "znver4 c86-4g-m7 c86-4g-m8", Base: "icelake-client", Features: "sse4a avx512bf16", Tuning: "slow-gather"},
		{Names: "znver5", Base: "znver4", Features: "avx512vp2intersect avxvnni", Tuning: "slow-gather"},
		{Names: "znver6", Base: "znver5", Features: "avx512fp16 avxifma avxneconvert avxvnniint8", Tuning: "slow-gather"},
	},
	HostIDs: map[string]cpuid.FeatureID{
		"sse": cpuid.SSE, "sse2": cpuid.SSE2, "sse3": cpuid.SSE3, "ssse3": cpuid.SSSE3,
		"sse4.1": cpuid.SSE4, "sse4.2": cpuid.SSE42, "sse4a": cpuid.SSE4A,
		"popcnt": cpuid.POPCNT, "lzcnt": cpuid.LZCNT, "bmi": cpuid.BMI1, "bmi2": cpuid.BMI2, "movbe": cpuid.MOVBE,
		"pclmul": cpuid.CLMUL, "gfni": cpuid.GFNI, "vpclmulqdq": cpuid.VPCLMULQDQ,
		"avx": cpuid.AVX, "avx2": cpuid.AVX2, "f16c": cpuid.F16C, "fma": cpuid.FMA3, "avxvnni": cpuid.AVXVNNI,
		"avx512f": cpuid.AVX512F, "avx512bw": cpuid.AVX512BW, "avx512cd": cpuid.AVX512CD,
		"avx512dq": cpuid.AVX512DQ, "avx512vl": cpuid.AVX512VL, "avx512ifma": cpuid.AVX512IFMA,
		"avx512vnni": cpuid.AVX512VNNI, "avx512vp2intersect": cpuid.AVX512VP2INTERSECT,
		"avx512vpopcntdq": cpuid.AVX512VPOPCNTDQ, "avx512bf16": cpuid.AVX512BF16,
		"avx512bitalg": cpuid.AVX512BITALG, "avx512fp16": cpuid.AVX512FP16,
		"avx512vbmi": cpuid.AVX512VBMI, "avx512vbmi2": cpuid.AVX512VBMI2,
	},
	NameHost:     nameHost,
	NewSubtarget: newSubtarget,
}
