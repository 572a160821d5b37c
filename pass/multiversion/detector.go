package multiversion

import (
	"fmt"

	"llopt/internal/llfile"
	"llopt/internal/target"
)

// The feature word is 0 until a detector has run, and has bit 0 set from then on. Threads that race store the same
// value. Objects from different releases share both symbols, so a change to the meaning of a bit needs new names.
const (
	wordName     = "__llopt_cpu_features1"
	detectorName = "__llopt_detect_cpu_features1"
)

// x86Detector follows Intel's manual, volume 1, sections 14.3 and 15.2. An instruction set is usable only
// if XCR0 says that the operating system saves its registers, and xgetbv itself only with OSXSAVE.
var x86Detector = fmt.Sprintf(`entry:
  %%leaf0 = %[1]s(i32 0, i32 0)
  %%last.leaf = extractvalue %[2]s %%leaf0, 0
  %%has.leaf7 = icmp uge i32 %%last.leaf, 7
  %%leaf1 = %[1]s(i32 1, i32 0)
  %%leaf1.ecx = extractvalue %[2]s %%leaf1, 2
  %%avx.bits = and i32 %%leaf1.ecx, %[3]d
  %%has.avx = icmp eq i32 %%avx.bits, %[3]d
  %%may.ask = and i1 %%has.leaf7, %%has.avx
  br i1 %%may.ask, label %%extended, label %%done
extended:
  %%xcr0 = call i32 asm sideeffect "xgetbv", "={ax},{cx},~{dx}"(i32 0)
  %%leaf7 = %[1]s(i32 7, i32 0)
  %%leaf7.ebx = extractvalue %[2]s %%leaf7, 1
  %%leaf7.ecx = extractvalue %[2]s %%leaf7, 2
  %%high1 = %[1]s(i32 -2147483647, i32 0)
  %%high1.ecx = extractvalue %[2]s %%high1, 2
`, `call { i32, i32, i32, i32 } asm sideeffect "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}"`, "{ i32, i32, i32, i32 }",
	1<<0|1<<9|1<<19|1<<20|1<<23|1<<26|1<<27|1<<28, // SSE3, SSSE3, SSE4.1, SSE4.2, POPCNT, XSAVE, OSXSAVE, AVX
) + requireBits("avx2", "true", []requirement{
	{"xcr0", 1<<1 | 1<<2},             // XMM, YMM
	{"leaf7.ebx", 1<<3 | 1<<5 | 1<<8}, // BMI1, AVX2, BMI2
	{"high1.ecx", 1 << 5},             // LZCNT
}) + requireBits("avx512", "%avx2", []requirement{
	{"xcr0", 1<<5 | 1<<6 | 1<<7},                         // opmask, ZMM0-15, ZMM16-31
	{"leaf1.ecx", 1<<12 | 1<<29},                         // FMA, F16C
	{"leaf7.ebx", 1<<16 | 1<<17 | 1<<28 | 1<<30 | 1<<31}, // F, DQ, CD, BW, VL
	{"leaf7.ecx", 1<<1 | 1<<6 | 1<<11 | 1<<12 | 1<<14},   // VBMI, VBMI2, VNNI, BITALG, VPOPCNTDQ
}) + requireBits("pclmul", "%avx2", []requirement{
	{"leaf1.ecx", 1 << 1}, // PCLMULQDQ
}) + requireBits("vpclmulqdq", "%pclmul", []requirement{
	{"leaf7.ecx", 1 << 10}, // VPCLMULQDQ
}) + `  %with.avx2 = select i1 %avx2, i32 3, i32 1
  %levels = select i1 %avx512, i32 7, i32 %with.avx2
  %with.pclmul = select i1 %pclmul, i32 8, i32 0
  %wide.versions = select i1 %avx512, i32 56, i32 24
  %extensions = select i1 %vpclmulqdq, i32 %wide.versions, i32 %with.pclmul
  %found = or i32 %levels, %extensions
  br label %done
done:
  %features = phi i32 [ 1, %entry ], [ %found, %extended ]
`

// A requirement is bits that a 32-bit value must all have.
type requirement struct {
	value string
	bits  uint32
}

// requireBits defines the i1 of this name as the condition and all the requirements.
func requireBits(name, condition string, requirements []requirement) (text string) {
	for i, r := range requirements {
		text += fmt.Sprintf("  %%%[1]s.bits%[2]d = and i32 %%%[3]s, %[4]d\n  %%%[1]s.has%[2]d = icmp eq i32 %%%[1]s.bits%[2]d, %[4]d\n  %%%[1]s.all%[2]d = and i1 %[5]s, %%%[1]s.has%[2]d\n",
			name, i, r.value, int32(r.bits), condition)
		condition = fmt.Sprintf("%%%s.all%d", name, i)
	}
	return text + fmt.Sprintf("  %%%s = and i1 %s, true\n", name, condition)
}

// aarch64Detector reads the ID registers, which Linux has let user code do since 4.11, and shows only the features
// that it supports. getauxval could not be called from an ifunc resolver. ID_AA64ZFR0_EL1 reads as zero without SVE.
const aarch64Detector = `entry:
  %isar0 = call i64 asm sideeffect "mrs $0, ID_AA64ISAR0_EL1", "=r"()
  %pfr0 = call i64 asm sideeffect "mrs $0, ID_AA64PFR0_EL1", "=r"()
  %zfr0 = call i64 asm sideeffect "mrs $0, S3_0_C0_C4_4", "=r"()
  %dotprod.field = and i64 %isar0, 263882790666240 ; bits 44 to 47
  %sve.field = and i64 %pfr0, 64424509440 ; bits 32 to 35
  %sve2.field = and i64 %zfr0, 15
  %dotprod = icmp ne i64 %dotprod.field, 0
  %sve = icmp ne i64 %sve.field, 0
  %sve2 = icmp ne i64 %sve2.field, 0
  %low.bits = select i1 %dotprod, i32 3, i32 1
  %sve.version = select i1 %sve2, i32 12, i32 4
  %high.bits = select i1 %sve, i32 %sve.version, i32 0
  %levels = or i32 %low.bits, %high.bits
  %pmull.bit = and i64 %isar0, 32 ; the field in bits 4 to 7 is 2 with AES and PMULL
  %pmull = icmp ne i64 %pmull.bit, 0
  %version.bits = and i32 %levels, 14
  %extended.bits = shl i32 %version.bits, 3
  %extensions = select i1 %pmull, i32 %extended.bits, i32 0
  %features = or i32 %levels, %extensions
`

// defineDetector returns the feature word and the function that fills it. They need no library, and no relocation at run time.
func defineDetector(m *llfile.Module) string {
	body := x86Detector
	if target.ArchOf(m.Triple) == target.AArch64 {
		body = aarch64Detector
	}
	wordComdat, wordClause := m.DefineComdat(wordName)
	detectorComdat, detectorClause := m.DefineComdat(detectorName)
	if wordClause != "" {
		wordClause = ", " + wordClause
	}
	return fmt.Sprintf("%s%s@%s = linkonce hidden global i32 0%s, align 4\n\n", wordComdat, detectorComdat, wordName, wordClause) +
		fmt.Sprintf("define linkonce_odr hidden i32 @%s() cold noinline nounwind uwtable %s {\n%s", detectorName, detectorClause, body) +
		fmt.Sprintf("  store atomic i32 %%features, %s @%s monotonic, align 4\n  ret i32 %%features\n}\n\n", m.GetPointerType("i32"), wordName)
}
