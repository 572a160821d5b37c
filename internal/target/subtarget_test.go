package target

import (
	"slices"
	"strings"
	"testing"

	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/vectorizer/expr"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

const (
	x86Triple = "x86_64-linux-gnu"
	armTriple = "aarch64-linux-gnu"
)

func TestSubtargets(t *testing.T) {
	type facts struct {
		bits, maskedBits, gatherBits int
		isScalable, fuses            bool
	}
	for _, c := range []struct {
		triple, cpu, features string
		expected              facts
	}{
		{x86Triple, "x86-64", "", facts{bits: 128}},
		{x86Triple, "x86-64-v3", "", facts{bits: 256, maskedBits: 32, fuses: true}},
		{x86Triple, "x86-64", "+avx2", facts{bits: 256, maskedBits: 32}},
		{x86Triple, "x86-64-v3", "-avx2", facts{bits: 128, fuses: true}},
		{x86Triple, "x86-64-v3", "+avx512f", facts{bits: 256, maskedBits: 32, fuses: true}},
		{x86Triple, "znver4", "", facts{bits: 512, maskedBits: 8, fuses: true}},
		{x86Triple, "skylake-avx512", "", facts{bits: 256, maskedBits: 8, gatherBits: 32, fuses: true}},
		{armTriple, "", "", facts{bits: 128, fuses: true}},
		{armTriple, "neoverse-v2", "", facts{bits: 128, maskedBits: 8, gatherBits: 8, isScalable: true, fuses: true}},
	} {
		s := New(c.triple, c.cpu, c.features).NewSubtarget()
		if actual := (facts{s.RegisterBits, s.MinMaskedBits, s.MinGatherBits, s.IsScalable, s.FusesMulAdd}); actual != c.expected {
			t.Errorf("%s %s %s: got %+v, expected %+v", c.triple, c.cpu, c.features, actual, c.expected)
		}
		if s.Fixed.IsScalable || s.Fixed.RegisterBits != s.RegisterBits {
			t.Errorf("%s %s %s: Fixed is %+v", c.triple, c.cpu, c.features, s.Fixed)
		}
	}
}

func TestNoSubtarget(t *testing.T) {
	for triple, features := range map[string]string{"riscv64-linux-gnu": "+v", x86Triple: "-sse2", armTriple: "-neon"} {
		if s := New(triple, "", features).NewSubtarget(); s != nil {
			t.Errorf("%s %s has the subtarget %+v", triple, features, s)
		}
	}
}

func TestPreferredBitsOnlyNarrow(t *testing.T) {
	for preferred, expected := range map[int]int{128: 128, 256: 256, 512: 256} {
		target := New(x86Triple, "x86-64-v3", "")
		target.PreferredBits = preferred
		if s := target.NewSubtarget(); s.RegisterBits != expected || s.GetIntrinsic(irbuild.ShuffleBytes, 2*expected) != "" {
			t.Errorf("preferring %d bits gives %d, and %q", preferred, s.RegisterBits, s.GetIntrinsic(irbuild.ShuffleBytes, 2*expected))
		}
	}
}

// signatures gives the bits in a lane of each instruction's result, and then of its operands.
var signatures = map[irbuild.Instruction][]int{
	irbuild.AbsDiffSums: {64, 8, 8}, irbuild.PairProducts: {32, 16, 16}, irbuild.BytePairs: {16, 8, 8},
	irbuild.UnsignedDot: {32, 32, 8, 8}, irbuild.SignedDot: {32, 32, 8, 8}, irbuild.MixedDot: {32, 32, 32, 32},
	irbuild.ShuffleBytes: {8, 8, 8}, irbuild.PermuteBytes: {8, 8, 8}, irbuild.PermuteBytes2: {8, 8, 8, 8},
	irbuild.PermuteWords: {32, 32, 32}, irbuild.PermuteWords2: {32, 32, 32, 32}, irbuild.LookUp64: {8, 8, 8, 8, 8, 8},
	irbuild.ClearHighBits: {64, 64, 64},
	irbuild.AverageBytes:  {8, 8, 8}, irbuild.AverageWords: {16, 16, 16}, irbuild.SignedHighProducts: {16, 16, 16}, irbuild.UnsignedHighProducts: {16, 16, 16},
	irbuild.PackToSignedBytes: {8, 16, 16}, irbuild.PackToUnsignedBytes: {8, 16, 16}, irbuild.PackToSignedWords: {16, 32, 32}, irbuild.PackToUnsignedWords: {16, 32, 32},
}

// selectAll writes everything that a subtarget selects, on operands in memory, and returns the instructions that it has.
func selectAll(b *irbuild.Builder, pointer irbuild.Value) (selected []irbuild.Instruction) {
	s, memory := b.Target, irbuild.Memory{Pointer: pointer, Align: 1}
	store := func(v irbuild.Value) {
		memory = memory.Plus(256)
		b.Store(v, memory, nil)
	}
	for size := 64; size <= s.RegisterBits; size *= 2 {
		if s.IsScalable && size != 128 {
			continue
		}
		load := func(bits int) irbuild.Value {
			memory = memory.Plus(256)
			return b.Load(expr.Int(bits), irbuild.VF{Min: size / bits, IsScalable: s.IsScalable}, memory, nil)
		}
		for which, signature := range signatures {
			if name := s.GetIntrinsic(which, size); name != "" {
				operands := irbuild.Generate(len(signature), func(i int) irbuild.Value { return load(signature[i]) })
				store(b.Intrinsic(name, operands[0].Type(), operands[1:]...))
				selected = append(selected, which)
			}
		}
		for bits := 8; bits <= 64 && size > bits; bits *= 2 {
			v, mask := load(bits), b.IsNonzero(load(bits))
			element, vf := irbuild.GetElementAndVF(v)
			store(b.Add(s.FindFirstLane(b, mask), s.CountActiveLanes(b, mask)))
			if s.ChooseCompression(vf.Min, bits) == irbuild.CompressInRegister {
				b.CompressStore(v, memory, mask)
			}
			for stride := 2; stride <= 4; stride++ {
				group := irbuild.InterleaveGroup{Memory: memory, Element: element, Stride: stride, Members: []int{0, 1, 2, 3}[:stride]}
				members := s.LoadInterleaved(b, group, vf, irbuild.GroupMask{})
				slices.Reverse(members)
				s.StoreInterleaved(b, group, members, irbuild.GroupMask{})
			}
		}
	}
	return selected
}

// llc aborts on an intrinsic that the processor lacks, and calls one that it does not know.
func TestLLCSelectsEveryIntrinsic(t *testing.T) {
	llc := testenv.Tool(t, toolchain.Latest.Tool("llc"))
	var selected []irbuild.Instruction
	for triple, cpus := range map[string][]string{
		x86Triple: {"x86-64", "core2", "x86-64-v2", "x86-64-v3", "alderlake", "x86-64-v4", "cascadelake", "znver4"},
		armTriple: {"generic", "neoverse-n1", "a64fx", "neoverse-v2"},
	} {
		for _, cpu := range cpus {
			m, err := llfile.Read("in.ll", []byte("define void @f(ptr %p) { ret void }"), llfile.Options{Version: 22})
			if err != nil {
				t.Fatal(err)
			}
			body, _ := m.Func("f").Body()
			subtarget := New(triple, cpu, "").NewSubtarget()
			for _, s := range []*irbuild.Subtarget{subtarget, subtarget.Fixed} {
				b := &irbuild.Builder{Function: irbuild.NewFunction(m.Func("f")), Block: body.Blocks[0], Target: s}
				selected = append(selected, selectAll(b, body.Params[0])...)
			}
			m.Func("f").MarkChanged()
			var text strings.Builder
			_, _ = m.WriteTo(&text)
			directory := t.TempDir()
			if err := toolchain.WriteFiles(directory, map[string]string{"calls.ll": text.String()}); err != nil {
				t.Fatal(err)
			}
			assembly, err := toolchain.Cmd(llc, "-mtriple="+triple, "-mcpu="+cpu, "calls.ll", "-o", "-").In(directory).Output(t.Context())
			if err != nil || strings.Contains(assembly, "llvm.") {
				t.Errorf("%s: llc fails, or calls an intrinsic: %v\n%s", cpu, err, assembly)
			}
		}
	}
	// These have no intrinsic with a plain signature. The tests in testdata/vectorize/idioms run them.
	selected = append(selected, irbuild.NoInstruction, irbuild.SmallMixedDot, irbuild.SmallSignedDot, irbuild.CarrylessProducts)
	for which := range irbuild.InstructionCount {
		if !slices.Contains(selected, which) {
			t.Errorf("none of the processors has instruction %d", which)
		}
	}
}
