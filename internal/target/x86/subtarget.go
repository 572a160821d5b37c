package x86

import (
	"strings"

	"llopt/internal/irbuild"
	"llopt/internal/target/cpu"
)

// level is a column of the cost table.
type level int

const (
	sse2 level = iota
	sse4
	avx2
	avx512
	levelCount
)

// selector implements irbuild.Selector.
type selector struct {
	irbuild.Generic
	*cpu.Processor
	level        level
	registerBits int
}

func newSubtarget(p *cpu.Processor) *irbuild.Subtarget {
	x := &selector{Processor: p}
	s := &irbuild.Subtarget{Selector: x, RegisterBits: 128, RegisterCount: 16, FusesMulAdd: p.Has("fma") || p.Has("fma4")}
	switch {
	case p.Has("avx512bw") && p.Has("avx512dq") && p.Has("avx512vl"):
		x.level, s.RegisterBits, s.RegisterCount, s.HasMaskRegisters, s.MinMaskedBits, s.MinPermuteBits = avx512, 512, 32, true, 8, 16
		s.CyclesOnByteShuffles = true
		if p.Has("avx512vbmi") {
			s.MinPermuteBits = 8
		}
		if !p.HasTuning("slow-gather") {
			s.MinGatherBits = 32
		}
	case p.Has("avx2"):
		x.level, s.RegisterBits, s.MinMaskedBits = avx2, 256, 32
	case p.Has("sse4.1"):
		x.level = sse4
	}
	if p.HasTuning("slow-512-bit") { // they lower their clock
		s.RegisterBits = min(s.RegisterBits, 256)
	}
	if p.PreferredBits >= 128 {
		s.RegisterBits = min(s.RegisterBits, p.PreferredBits)
	}
	if s.PreferredBits = min(s.RegisterBits, 256); p.PreferredBits != 0 || strings.HasPrefix(p.Tune, "znver") {
		s.PreferredBits = s.RegisterBits
	}
	x.registerBits, s.Fixed, s.ShiftsThroughFloats, s.HasSlowMaskedStores = s.RegisterBits, s, x.level < avx2, x.hasSlowMaskedStores()
	s.OverwritesOperands = !p.Has("avx")
	s.ConvertsHalf, s.ConvertsBFloat = p.Has("f16c"), p.Has("avx512bf16") && p.Has("avx512vl") || p.Has("avxneconvert")
	s.TurnsSelectsIntoBranches = true
	return s
}

var intrinsics = irbuild.IntrinsicTable{
	irbuild.AbsDiffSums:   {{128, "sse2", "x86.sse2.psad.bw"}, {256, "avx2", "x86.avx2.psad.bw"}, {512, "avx512bw", "x86.avx512.psad.bw.512"}},
	irbuild.PairProducts:  {{128, "sse2", "x86.sse2.pmadd.wd"}, {256, "avx2", "x86.avx2.pmadd.wd"}, {512, "avx512bw", "x86.avx512.pmaddw.d.512"}},
	irbuild.BytePairs:     {{128, "ssse3", "x86.ssse3.pmadd.ub.sw.128"}, {256, "avx2", "x86.avx2.pmadd.ub.sw"}, {512, "avx512bw", "x86.avx512.pmaddubs.w.512"}},
	irbuild.ShuffleBytes:  {{128, "ssse3", "x86.ssse3.pshuf.b.128"}, {256, "avx2", "x86.avx2.pshuf.b"}, {512, "avx512bw", "x86.avx512.pshuf.b.512"}},
	irbuild.PermuteBytes:  {{512, "avx512vbmi", "x86.avx512.permvar.qi.512"}},
	irbuild.PermuteBytes2: {{512, "avx512vbmi", "x86.avx512.vpermi2var.qi.512"}},
	irbuild.PermuteWords:  {{256, "avx2", "x86.avx2.permd"}, {512, "avx512f", "x86.avx512.permvar.si.512"}},
	irbuild.PermuteWords2: {{512, "avx512f", "x86.avx512.vpermi2var.d.512"}},
	irbuild.ClearHighBits: {{64, "bmi2", "x86.bmi.bzhi.64"}},

	irbuild.CarrylessProducts: {{128, "pclmul", "x86.pclmulqdq"}, {256, "vpclmulqdq", "x86.pclmulqdq.256"}, {512, "vpclmulqdq", "x86.pclmulqdq.512"}},

	irbuild.AverageBytes:         {{128, "sse2", "x86.sse2.pavg.b"}, {256, "avx2", "x86.avx2.pavg.b"}},
	irbuild.AverageWords:         {{128, "sse2", "x86.sse2.pavg.w"}, {256, "avx2", "x86.avx2.pavg.w"}},
	irbuild.SignedHighProducts:   {{128, "sse2", "x86.sse2.pmulh.w"}, {256, "avx2", "x86.avx2.pmulh.w"}},
	irbuild.UnsignedHighProducts: {{128, "sse2", "x86.sse2.pmulhu.w"}, {256, "avx2", "x86.avx2.pmulhu.w"}},
	irbuild.PackToSignedBytes:    {{128, "sse2", "x86.sse2.packsswb.128"}, {256, "avx2", "x86.avx2.packsswb"}},
	irbuild.PackToUnsignedBytes:  {{128, "sse2", "x86.sse2.packuswb.128"}, {256, "avx2", "x86.avx2.packuswb"}},
	irbuild.PackToSignedWords:    {{128, "sse2", "x86.sse2.packssdw.128"}, {256, "avx2", "x86.avx2.packssdw"}},
	irbuild.PackToUnsignedWords:  {{128, "sse4.1", "x86.sse41.packusdw"}, {256, "avx2", "x86.avx2.packusdw"}},
	irbuild.MixedDot: {
		{128, "avx512vnni", "x86.avx512.vpdpbusd.128"}, {256, "avx512vnni", "x86.avx512.vpdpbusd.256"}, {512, "avx512vnni", "x86.avx512.vpdpbusd.512"},
		{128, "avxvnni", "x86.avx512.vpdpbusd.128"}, {256, "avxvnni", "x86.avx512.vpdpbusd.256"},
	},
}

func (x *selector) GetIntrinsic(which irbuild.Instruction, bits int) string {
	if which == irbuild.SmallMixedDot || which == irbuild.SmallSignedDot {
		which = irbuild.BytePairs
	}
	// The narrow forms of vpdpbusd need the rest of AVX-512.
	if bits > x.registerBits || which == irbuild.MixedDot && x.Has("avx512vnni") && x.level != avx512 {
		return ""
	}
	return intrinsics.Find(which, bits, x.Has)
}

func (x *selector) GetVectorConstraint() string {
	if x.level == avx512 {
		return "v"
	}
	return "x"
}
