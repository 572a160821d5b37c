; The x86 detector requires each bit that its versions need, by the names of clang's cpuid.h, and no other.
; Calls of the functions below replace its cpuid and xgetbv.
; RUN: split-file %s %t && clang -O2 -S -emit-llvm %t/kernel.c -o - | llopt | llvm-extract -S -func=__llopt_detect_cpu_features1 -glob=__llopt_cpu_features1 | \
; RUN:   sed -E 's/asm sideeffect "(cpuid|xgetbv)", "[^"]*"/@mock_\1/; s/linkonce(_odr)? hidden//' | cat - %t/mocks.ll > mocked.ll
; RUN: clang -w mocked.ll %t/main.c -o x && ./x

;--- kernel.c
void scale(unsigned *a, int n) {
    for (int i = 0; i < n; i++) a[i] *= 3 + i;
}

;--- mocks.ll
declare i32 @mock_xgetbv(i32)
declare i32 @read_register(i32, i32)

define { i32, i32, i32, i32 } @mock_cpuid(i32 %leaf, i32 %subleaf) {
  %eax = call i32 @read_register(i32 %leaf, i32 0)
  %ebx = call i32 @read_register(i32 %leaf, i32 1)
  %ecx = call i32 @read_register(i32 %leaf, i32 2)
  %a = insertvalue { i32, i32, i32, i32 } zeroinitializer, i32 %eax, 0
  %b = insertvalue { i32, i32, i32, i32 } %a, i32 %ebx, 1
  %c = insertvalue { i32, i32, i32, i32 } %b, i32 %ecx, 2
  ret { i32, i32, i32, i32 } %c
}

;--- main.c
#include <assert.h>
#include <cpuid.h>

enum { LEAF1_ECX, LEAF7_EBX, LEAF7_ECX, EXTENDED_ECX, XCR0, REGISTER_COUNT };
static unsigned registers[REGISTER_COUNT] = {~0u, ~0u, ~0u, ~0u, ~0u};
static const unsigned avx2_bits[REGISTER_COUNT] = {
    bit_SSE3 | bit_SSSE3 | bit_SSE41 | bit_SSE42 | bit_POPCNT | bit_XSAVE | bit_OSXSAVE | bit_AVX, bit_BMI | bit_AVX2 | bit_BMI2, 0, bit_LZCNT, 0x06};
static const unsigned avx512_bits[REGISTER_COUNT] = {
    bit_FMA | bit_F16C, bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL,
    bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI | bit_AVX512BITALG | bit_AVX512VPOPCNTDQ, 0, 0xe0};

unsigned read_register(unsigned leaf, int index) {
    if (leaf == 0) return index == 0 ? 7 : 0;
    if (leaf == 7 && index == 1) return registers[LEAF7_EBX];
    return index != 2 ? 0 : leaf == 1 ? registers[LEAF1_ECX] : leaf == 7 ? registers[LEAF7_ECX] : leaf == 0x80000001 ? registers[EXTENDED_ECX] : 0;
}

unsigned mock_xgetbv(unsigned index) {
    assert(index == 0 && registers[LEAF1_ECX] & bit_OSXSAVE);
    return registers[XCR0];
}

extern int __llopt_cpu_features1, __llopt_detect_cpu_features1(void);

int main(void) {
    for (int i = 0; i < REGISTER_COUNT; i++)
        for (unsigned bit = 1; bit; bit <<= 1) {
            registers[i] = ~bit;
            int expected = avx2_bits[i] & bit ? 1 : avx512_bits[i] & bit ? 3 : 7;
            if (expected > 1 && (i != LEAF1_ECX || bit != bit_PCLMUL))
                expected |= i == LEAF7_ECX && bit == bit_VPCLMULQDQ ? 8 : expected == 7 ? 56 : 24;
            assert(__llopt_detect_cpu_features1() == expected && __llopt_cpu_features1 == expected);
            registers[i] = ~0u;
        }
}
