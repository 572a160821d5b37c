// A saturating sum of small values has narrow accumulators. LLVM vectorizes no saturating sum, so none is left to it.
// RUN: clang-22 --version && llopt cc -O2 -march=haswell -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | FileCheck %s && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -march=armv8-a+sve -c %s -o x.o && %S/compare.sh %s x.o aarch64
#include "kernel.h"

// CHECK: vectorized loop (sum){{.*}} in sum_magnitudes]
KERNEL(sum_magnitudes, u8, int8_t) {
    u64 sum = k % 3 ? k : -100 * k;
    for (size_t i = 0; i < n; i++) sum = __builtin_elementwise_add_sat(sum, (u64)(u8)(in[i] < 0 ? -in[i] : in[i]));
    return sum;
}

// CHECK: vectorized loop (sum){{.*}} in sum_words]
KERNEL(sum_words, u8, u16) {
    u32 sum = -100000 * k;
    for (size_t i = 0; i < n; i++) sum = __builtin_elementwise_add_sat((u32)in[i], sum);
    return sum;
}

// The values are too large for a sum with no saturation in each lane.
// CHECK: vectorized loop (reduction){{.*}} in sum_large_values]
KERNEL(sum_large_values, u8, u32) {
    u32 sum = 0;
    for (size_t i = 0; i < n; i++) sum = __builtin_elementwise_add_sat(sum, in[i] >> 8);
    return sum;
}
