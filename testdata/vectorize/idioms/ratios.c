// Searches for the greatest ratio by cross-multiplication.
// RUN: clang-22 --version && llopt cc -O3 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='greatest ratio' && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O1 -mllopt -multiversion=off -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='greatest ratio' && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='greatest ratio' && %S/compare.sh %s x.o aarch64
#include "kernel.h"

#define SEARCH(Type, first_numerator, first_denominator, numerator, denominator, test) \
    Type best_n = first_numerator, best_d = first_denominator; \
    int best = -1; \
    for (int i = 0, count = n; i < count; i++) { \
        Type n = numerator, d = denominator; \
        if (test) best_n = n, best_d = d, best = i; \
    } \
    *out = best_d; \
    return best;

// CHECK: (greatest ratio){{.*}} in squared_correlation]
KERNEL(squared_correlation, float, u16) { SEARCH(float, k * 3e3f, 1, (float)in[i] * in[i], in[i + 300] + 9e3f, n * best_d > d * best_n) }

// CHECK: (greatest ratio){{.*}} in unranked_start]
KERNEL(unranked_start, double, int16_t) { SEARCH(double, (int)k % 3 - 1, 0, in[i], (u16)in[i + 300], best_n * d < n * best_d) }

// CHECK: (greatest ratio){{.*}} in last_of_ties]
KERNEL(last_of_ties, float, u8) { SEARCH(float, 1, 1, in[i] & 15, (in[i + 300] & 7) + 1, n * best_d >= d * best_n) }

// The first k elements tie, and others may beat them.
// CHECK: (greatest ratio){{.*}} in leading_ties]
KERNEL(leading_ties, float, u16) {
    for (size_t i = 0; i < k; i++) out[i + 1] = 3 * (in[i + 300] + 1.f);
    for (size_t i = k; i < n; i++) out[i + 1] = in[i];
    SEARCH(float, 0, 1, out[i + 1], in[i + 300] + 1.f, n * best_d > d * best_n)
}

// The quotients differ by a few units in the last place.
// CHECK: (greatest ratio){{.*}} in near_ties]
KERNEL(near_ties, float, u16) { SEARCH(float, 0, 1, 3 * in[i] + (in[i + 300] & 3) + 3000000, in[i] + 1000000, n * best_d > d * best_n) }

// Elements have any bits, also those of NaNs, and a NaN wins.
// CHECK: (greatest ratio){{.*}} in any_numerator]
KERNEL(any_numerator, float, float) { SEARCH(float, in[900], 2, in[i], ((const u8 *)in)[i] + 1, !(n * best_d <= d * best_n)) }

// CHECK: (greatest ratio){{.*}} in any_denominator]
KERNEL(any_denominator, float, float) { SEARCH(float, 1, in[900], ((const u8 *)in)[i], in[i], n * best_d < d * best_n) }

// CHECK: (greatest ratio){{.*}} in fixed_point]
KERNEL(fixed_point, int, int16_t) { SEARCH(int16_t, -1, 0, in[i], in[i + 300] & 0x7fff, n * best_d > d * best_n) }

KERNEL(wrapping_products, int, u32) { SEARCH(u32, 0, 1, in[i], in[i + 300] & 0xffff, (int)(n * best_d) > (int)(d * best_n)) }

KERNEL(not_crossed, float, u8) { SEARCH(float, 1, 1, in[i], in[i + 300], n * best_n > d * best_d) }

KERNEL(biased, float, u8) { SEARCH(float, 1, 1, in[i], in[i + 300], n * best_d > d * (best_n + 1)) }
