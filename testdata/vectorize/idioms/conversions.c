// Filters and correlations that convert each element for several taps.
// RUN: clang-22 --version && llopt cc -O3 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='converted once' && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O1 -mllopt -multiversion=off -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='converted once' && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='converted once' && %S/compare.sh %s x.o aarch64
#include "kernel.h"

// Every sum is exact, so neither its order nor contraction matters.
#define TAPS(T, x, step) (3 * (T)x[i] + 5 * (T)x[i + step] + 7 * (T)x[i + 2 * step] + 9 * (T)x[i + 3 * step] + 11 * (T)x[i + 4 * step] + 13 * (T)x[i + 5 * step])

// If both arrays are the same, the original loop runs.
// CHECK: (each element converted once){{.*}} in samples_to_floats]
KERNEL(samples_to_floats, float, int16_t) {
    for (size_t i = 0; i < n; i++) out[i + k] = TAPS(float, in, 1);
    return 0;
}

// CHECK: (each element converted once){{.*}} in one_of_three_channels]
KERNEL(one_of_three_channels, double, u8) {
    for (int i = 0; i < (int)n; i++) out[i] = TAPS(double, in, 3) + in[i + 100] % 7;
    return 0;
}

// CHECK: (each element converted once){{.*}} in counts_peaks]
KERNEL(counts_peaks, u8, int32_t) {
    u32 count = 0;
    for (size_t i = 0; i < n; i++) count += TAPS(double, in, 2) > 1e9;
    return count;
}

KERNEL(ordered_sum, double, int16_t) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += TAPS(double, in, 1);
    *out = sum;
    return 0;
}

KERNEL(wide_window, float, u8) {
    for (size_t i = 0; i < n; i++) out[i] = TAPS(float, in, 20);
    return 0;
}
