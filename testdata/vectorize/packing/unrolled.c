// The cost model chooses here: loops with a constant trip count become blocks, and AVX2 pairs a block's registers.
// RUN: clang -O1 -march=x86-64 -S -emit-llvm %s -o - | llopt -multiversion=off -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,SSE2,X86 < %t.remarks
// RUN: clang -O1 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,AVX2,X86 < %t.remarks
// RUN: clang -O1 -DNEEDS_AVX2 %S/driver.c %t.ll -o %t && %t
// RUN: FileCheck %s --check-prefix=PAIRED < %t.ll
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,NEON < %t.remarks
// RUN: clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t.ll -o %t && qemu-aarch64 %t
#include "kernel.h"

static const uint8_t zigzag[16] = {0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15};

// CHECK: permute, {{.*}} vectorized loop (unrolled, packed {{.*}} lanes): VF 16
KERNEL(permute, int16_t, int16_t, ROLLED(i, 16) out[i] = in[zigzag[i]])

// Other loads read all of `second`, so the conditional one cannot fault.
// AVX2: load_conditionally, {{.*}} vectorized loop (unrolled, packed {{.*}} lanes): VF 16
// NEON: load_conditionally, {{.*}} vectorized loop (unrolled, packed {{.*}} lanes): VF 16
KERNEL(load_conditionally, int16_t, int16_t, ROLLED(i, 16) { int j = zigzag[i], scale = second[i]; out[i] = in[j] > 0 ? second[j] * scale : scale; })

// CHECK: load_unproved, {{.*}} loop not vectorized
KERNEL(load_unproved, int16_t, int16_t, ROLLED(i, 16) out[i] = second[i] > 0 ? in[zigzag[i]] : 0)

// CHECK: add_short_rows, {{.*}} vectorized loop (unrolled, packed {{.*}} lanes): VF 4, 2 run-time checks
KERNEL(add_short_rows, uint8_t, uint8_t, ROLLED(y, 4) UNROLLED(x, 4) out[y * stride + x] = (in[y * 4 + x] + out[y * stride + x] + 1) >> 1)

// CHECK: pair_registers, {{.*}} vectorized block (packed {{.*}} lanes): 64 loads and stores
// PAIRED-LABEL: @pair_registers(
// PAIRED: mul <8 x i32>
// PAIRED-LABEL: @pair_registers_reference(
KERNEL(pair_registers, int32_t, int32_t, int32_t t[32]; UNROLLED(i, 32) t[i] = in[i]; UNROLLED(i, 32) out[i] = ((t[i] >> 3) * 5 ^ (t[i] >> 9)) + (t[i] & 77))

// The driver's SMALL data fits, and its other kinds do not.
// CHECK: speculate_ranges, {{.*}} vectorized block (packed {{.*}} lanes): 32 loads and stores, for loads that fit 17 bits
KERNEL(speculate_ranges, int32_t, int32_t, int64_t t[16]; UNROLLED(i, 16) t[i] = in[i]; UNROLLED(i, 8) {
    out[i] = (t[i] * 4433 + t[i + 8] * 6270 + 1024) >> 11;
    out[i + 8] = (t[i] * 4433 - t[i + 8] * 15137 + 1024) >> 11;
})
