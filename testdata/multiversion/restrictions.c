// A restricted target gets no versions.
// RUN: count_versions() { llopt cc -O2 -S "$@" %s -o out.s && { grep -cE '^scale\.avx2:' out.s || true; }; } && \
// RUN:   for flag in -O2 -march=x86-64-v2 -mtune=znver3 -fPIC -fcf-protection -fstack-protector-all; do echo $flag; test "$(count_versions $flag)" = 1 || exit 1; done && \
// RUN:   for flag in -mno-avx -mno-avx2 -mno-sse4 -mgeneral-regs-only -msoft-float -mno-implicit-float -ffreestanding '-mcmodel=kernel -fno-pic' -Os -march=nehalem -mavx2 \
// RUN:     -pg '-mllopt -multiversion=off' '-mllopt -mcpu=x86-64' '-mllopt -mattr=+sse3' '-mllopt -bisect-limit=0'; do echo $flag; test "$(count_versions $flag)" = 0 || exit 1; done
// RUN: llopt cc -O2 -S %s -o - | not grep -E '(with_target|with_assembly|with_return_address|calls_preserving)\.avx2'
#define SCALE for (int i = 0; i < n; i++) a[i] *= 3 + i

void scale(unsigned *a, int n) { SCALE; }

__attribute__((target("sse4.2"))) void with_target(unsigned *a, int n) { SCALE; }

void with_assembly(unsigned *a, int n) {
    SCALE;
    __asm__ volatile("unique_label:");
}

void *with_return_address(unsigned *a, int n) {
    SCALE;
    return __builtin_return_address(0);
}

// An AVX2 caller would expect the callee to preserve whole YMM registers.
__attribute__((preserve_all)) void preserving(void);

void calls_preserving(unsigned *a, int n) {
    SCALE;
    preserving();
}
