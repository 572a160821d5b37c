// On x86-64, records of four bytes or 16-bit words are split by transposing within 128 bits.
// RUN: clang-22 --version && llopt cc -O2 -march=haswell -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | FileCheck %s && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O2 -march=nehalem -mllopt -multiversion=off -c %s -o x.o && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O2 -march=haswell -S %s -o - | FileCheck %s --check-prefix=ASM
#include "kernel.h"

// CHECK: vectorized loop (sum of sums, sum, interleaved access){{.*}} in sum_four_checksums]
// ASM-LABEL: sum_four_checksums:
// ASM: vpunpckhdq {{.*}}%ymm
KERNEL(sum_four_checksums, u32, u8) {
    u32 sums[8] = {0};
    for (size_t i = 0; i < n; i++)
        for (int lane = 0; lane < 4; lane++) sums[4 + lane] += sums[lane] += in[4 * i + lane];
    for (int lane = 0; lane < 8; lane++) out[lane] = sums[lane];
    return 0;
}

// The last load ends at the last member.
// CHECK: vectorized loop (sum, interleaved access){{.*}} in sum_colors]
KERNEL(sum_colors, u32, u8) {
    u32 red = 0, green = 0, blue = 0;
    for (size_t i = 0; i < n; i++) red += in[4 * i], green += in[4 * i + 1], blue += in[4 * i + 2];
    out[0] = red, out[2] = green, out[4] = blue;
    return 0;
}

// CHECK: vectorized loop ({{.*}}interleaved access){{.*}} in combine_words_backward]
KERNEL(combine_words_backward, u16, u16) {
    u16 sum = 0, parity = 0;
    for (size_t i = n; i-- > 0;) sum += in[4 * i] * (u16)i, parity ^= in[4 * i + 1] - in[4 * i + 3];
    return (u64)sum << 16 | parity;
}
