// Row loops over interleaved channels, with the cost model's choice of VF and epilogues.
// RUN: clang -O1 -march=x86-64 -S -emit-llvm %s -o - | llopt -multiversion=off -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,SSE2,X86 < %t.remarks
// RUN: clang -O1 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,AVX2,X86 < %t.remarks
// RUN: clang -O1 -DNEEDS_AVX2 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,NEON < %t.remarks
// RUN: clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t.ll -o %t && qemu-aarch64 %t
#include "kernel.h"

// AVX2: swap_channels, {{.*}} vectorized loop (packed interleaved lanes)
// NEON: swap_channels, {{.*}} vectorized loop (packed interleaved lanes)
KERNEL(swap_channels, uint8_t, uint8_t, ROLLED(i, n) {
    uint8_t r = in[3 * i], g = in[3 * i + 1], b = in[3 * i + 2];
    out[4 * i] = b, out[4 * i + 1] = g, out[4 * i + 2] = r, out[4 * i + 3] = 255;
})

// AVX2: convert_to_gray, {{.*}} vectorized loop (packed interleaved lanes)
KERNEL(convert_to_gray, uint8_t, uint8_t, ROLLED(i, n) out[i] = (38 * in[4 * i] + 75 * in[4 * i + 1] + 15 * in[4 * i + 2] + 64) >> 7)

// X86: convert_to_rgb, {{.*}} vectorized loop (packed planar lanes)
KERNEL(convert_to_rgb, uint8_t, uint8_t, ROLLED(i, n) {
    int y = in[i] * 74, u = in[i + 100] - 128, v = in[i + 200] - 128;
    int r = (y + 102 * v) >> 6, g = (y - 25 * u - 52 * v) >> 6, b = (y + 129 * u) >> 6;
    out[4 * i] = CLAMP(b, 0, 255), out[4 * i + 1] = CLAMP(g, 0, 255), out[4 * i + 2] = CLAMP(r, 0, 255), out[4 * i + 3] = 255;
})

// AVX2: transpose_strip, {{.*}} vectorized loop (packed interleaved lanes)
// NEON: transpose_strip, {{.*}} vectorized loop (packed interleaved lanes)
KERNEL(transpose_strip, uint8_t, uint8_t, ROLLED(i, n / 2) UNROLLED(y, 8) out[i * stride + y] = in[y * 40 + i])

// A precondition keeps the rows apart, so there is no overlap check.
// CHECK: update_rows, {{.*}} vectorized loop (packed interleaved lanes): VF {{[0-9]+}};
KERNEL(update_rows, uint8_t, uint8_t, ROLLED(i, n / 2) UNROLLED(x, 4) out[i * stride + x] = out[i * stride + x] * 3 + 1)

// CHECK: carry_in_variables, {{.*}} vectorized loop (carried channels, packed interleaved lanes): VF 2
KERNEL(carry_in_variables, uint8_t, uint8_t, uint8_t last[4] = {1, 2, 3, n}; ROLLED(i, n) {
    uint8_t pixel[4];
    UNROLLED(c, 4) pixel[c] = in[4 * i + c];
    UNROLLED(c, 4) out[4 * i + c] = last[c] = pixel[c] + (last[c] >> 1);
} return last[0] + 256 * last[3])

// AVX2: carry_at_constant_distance, {{.*}} vectorized loop (carried channels, packed interleaved lanes): VF 3
// NEON: carry_at_constant_distance, {{.*}} vectorized loop (carried channels, packed interleaved lanes): VF 3
KERNEL(carry_at_constant_distance, uint8_t, uint8_t, ROLLED(i, n) out[i] += out[i - 3])

// The store to `second` may overwrite what the register carries.
// CHECK: carry_beside_store, {{.*}} vectorized loop (carried channels, packed interleaved lanes): VF 4
KERNEL(carry_beside_store, uint8_t, uint8_t, ROLLED(i, n) { uint8_t sum = in[i] + out[i - 4]; out[i] = sum, second[i] = sum ^ 9; })

// SSE2: carry_at_run_time_distance, {{.*}} vectorized loop {{.*}}; with a version for a distance of 4
// AVX2: carry_at_run_time_distance, {{.*}} vectorized loop {{.*}}; with a version for a distance of 3; with a version for a distance of 4
// NEON: carry_at_run_time_distance, {{.*}} vectorized loop {{.*}}; with a version for a distance of 3; with a version for a distance of 4
KERNEL(carry_at_run_time_distance, uint8_t, uint8_t, ROLLED(i, n) out[i + stride] += out[i])
