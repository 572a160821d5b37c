// Transforms and quantizers, as LLVM leaves them at -O2. The cost model chooses.
// RUN: clang -O2 -fno-vectorize -fno-slp-vectorize -march=x86-64 -S -emit-llvm %s -o - | llopt -multiversion=off -verify-each -o %t.ll
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,SSE2,X86 < %t.ll
// RUN: clang -O1 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O2 -fno-vectorize -fno-slp-vectorize -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -o %t.ll
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,AVX2,X86 < %t.ll
// RUN: clang -O1 -DNEEDS_AVX2 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O2 -fno-vectorize -fno-slp-vectorize --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -o %t.ll
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,NEON < %t.ll
// RUN: clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t.ll -o %t && qemu-aarch64 %t
#include "kernel.h"

#define ABS(x) ((x) < 0 ? -(x) : (x))

// CHECK-LABEL: @multiply_signed_bytes(
// AVX2: sext <16 x i8> %{{.*}} to <16 x i16>
// X86: pmadd.wd
// CHECK-LABEL: @multiply_signed_bytes_reference(
KERNEL(multiply_signed_bytes, int8_t, int8_t, int sum = 0; UNROLLED(i, 32) sum += in[i] * second[i]; return sum)

// The lanes are not adjacent, so no load can extend them.
// CHECK-LABEL: @multiply_alternate_bytes(
// CHECK-NOT: sext <
// CHECK-LABEL: @multiply_alternate_bytes_reference(
KERNEL(multiply_alternate_bytes, int8_t, int8_t, int sum = 0; UNROLLED(i, 16) sum += in[2 * i] * second[2 * i]; return sum)

#define BUTTERFLY(to, step, a, b, c, d) \
    (to)[0] = (a + b) + (c + d), (to)[step] = (a - b) + (c - d), (to)[2 * step] = (a + b) - (c + d), (to)[3 * step] = (a - b) - (c - d)

// LLVM drops the absolute value of the first term, which cannot be negative. Padding restores it.
// CHECK-LABEL: @weigh_spectrum(
// AVX2-COUNT-4: call <4 x i32> @llvm.abs
// AVX2: vector.reduce.add
// CHECK-LABEL: @weigh_spectrum_reference(
KERNEL(weigh_spectrum, uint16_t, uint8_t, int t[16], u[16], sum = 0;
    UNROLLED(y, 4) BUTTERFLY(t + 4 * y, 1, in[32 * y], in[32 * y + 1], in[32 * y + 2], in[32 * y + 3]);
    UNROLLED(x, 4) BUTTERFLY(u + x, 4, t[x], t[x + 4], t[x + 8], t[x + 12]);
    UNROLLED(i, 16) sum += second[i] * ABS(u[i]);
    return sum)

// The lanes without an absolute value may be negative, so they cannot be padded.
KERNEL(negate_some_lanes, int32_t, int16_t, int t[16]; UNROLLED(i, 16) t[i] = in[i] - in[i + 16]; UNROLLED(i, 16) out[i] = (i % 4 ? ABS(t[i]) : t[i]) >> 2)

#define SCALE(x, i) ((uint64_t)(uint32_t)(x) * (uint32_t)in[(i) + 80] >> (in[(i) + 160] & 63))

// Both arms share one product.
// CHECK-LABEL: @quantize_by_sign(
// AVX2: call <8 x i32> @llvm.abs
// AVX2: mul <4 x i64>
// CHECK-LABEL: @quantize_by_sign_reference(
KERNEL(quantize_by_sign, int16_t, int32_t, ROLLED(i, n) {
    if (in[i] < 0) out[i] = -SCALE(9u - in[i], i);
    else out[i] = SCALE(9u + in[i], i);
})

// The condition is not the sign of the operand, so there is no absolute value.
// CHECK-LABEL: @quantize_by_threshold(
// CHECK-NOT: @llvm.abs
// CHECK-LABEL: @quantize_by_threshold_reference(
KERNEL(quantize_by_threshold, int16_t, int32_t, ROLLED(i, n) {
    if (in[i] < 2) out[i] = SCALE(9u - in[i], i);
    else out[i] = ~SCALE(9u + in[i], i);
})

// A column whose other elements pass the test takes a shortcut, and does not load their factors.
#define INVERT_COLUMNS(name, test)                                                                         \
    KERNEL(name, int32_t, int16_t, ROLLED(x, 8) {                                                         \
        int16_t *c = in + x;                                                                               \
        int32_t *q = second + x, *o = out + x;                                                             \
        if (test(c[8]) && test(c[16]) && test(c[24])) {                                                    \
            o[0] = o[8] = o[16] = o[24] = DEQUANTIZE(0) * 4;                                               \
            continue;                                                                                      \
        }                                                                                                  \
        int64_t a = DEQUANTIZE(0), b = DEQUANTIZE(8), d = DEQUANTIZE(16), e = DEQUANTIZE(24);              \
        int64_t sum = (a + d) * 8192, difference = (a - d) * 8192, z = (b + e) * 9633;                     \
        int64_t high = z + b * 16819, low = z - e * 20995;                                                 \
        o[0] = (sum + high) >> 11, o[24] = (sum - high) >> 11;                                             \
        o[8] = (difference + low) >> 11, o[16] = (difference - low) >> 11;                                 \
    })
#define DEQUANTIZE(i) (int64_t)(int32_t)((c[i] >> 3) * (uint32_t)(q[i] >> 3))
#define IS_ZERO(x) ((x) == 0)
#define IS_EVEN(x) ((x) % 2 == 0)

// CHECK-LABEL: @invert_sparse_columns(
// AVX2: @llvm.masked.load.v8i32
// AVX2: vec.narrow:
// AVX2: pmadd.wd
// CHECK-LABEL: @invert_sparse_columns_reference(
INVERT_COLUMNS(invert_sparse_columns, IS_ZERO)

// Here the tests say nothing about the values.
INVERT_COLUMNS(invert_even_columns, IS_EVEN)

// Not every path loads in[8] to in[15], so a plain vector load could fault.
// CHECK-LABEL: @load_in_one_arm(
// CHECK-NOT: load <
// CHECK-LABEL: @load_in_one_arm_reference(
KERNEL(load_in_one_arm, int16_t, int16_t, UNROLLED(i, 8) out[i] = second[i] > 0 && second[i + 8] > 0 && second[i + 16] > 0 ? 1 : in[i + 8] * 3)

// These products are no coefficients of a transform, so they are not assumed to be small.
// CHECK-LABEL: @apply_gains(
// CHECK-NOT: vec.narrow
// CHECK-LABEL: @apply_gains_reference(
KERNEL(apply_gains, int32_t, int16_t, ROLLED(i, 32) out[i] = (int64_t)(int32_t)(in[i] * (uint32_t)second[i]) * 4433 >> 11)
