// Sums of the absolute values of Hadamard coefficients. A rebuilt sum has a vector maximum in place of its last stage.
// RUN: clang -O1 -march=x86-64 -S -emit-llvm %s -o - | llopt -multiversion=off -verify-each -o %t.ll
// RUN: FileCheck %s < %t.ll && clang -O1 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -o %t.ll
// RUN: FileCheck %s --check-prefixes=CHECK,AVX2 < %t.ll && clang -O1 -DNEEDS_AVX2 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -o %t.ll
// RUN: FileCheck %s < %t.ll && clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t.ll -o %t && qemu-aarch64 %t
#include "kernel.h"

#define STAGE(v, count, step) UNROLLED(k, count) if (!(k & step)) { __typeof__(v[0]) a = v[k], b = v[k + step]; v[k] = a + b, v[k + step] = a - b; }
#define TRANSFORM(v, count, size) STAGE(v, count, 1) if (size > 2) STAGE(v, count, 2) if (size > 4) STAGE(v, count, 4)
#define RESIDUAL(x) (in[y * stride + (x)] - second[y * 16 + (x)])

// SUM transforms the rows and then the columns of width x height words, in blocks of size x size.
#define SUM(LOOP, Word, Stored, width, height, size, input, absolute)                                     \
    Stored rows[height][width];                                                                           \
    Word sum = 0;                                                                                         \
    LOOP(y, height) {                                                                                     \
        Word v[width];                                                                                    \
        UNROLLED(x, width) v[x] = input;                                                                  \
        TRANSFORM(v, width, (width < size ? width : size))                                                \
        UNROLLED(x, width) rows[y][x] = v[x];                                                             \
    }                                                                                                     \
    LOOP(x, width) {                                                                                      \
        Word v[height];                                                                                   \
        UNROLLED(y, height) v[y] = rows[y][x];                                                            \
        TRANSFORM(v, height, size)                                                                        \
        UNROLLED(y, height) sum += absolute;                                                              \
    }

#define ABS __builtin_abs(v[y])
#define SIGN_MASKS(bits) ((v[y] >> 15 & bits) * 0xffff)
#define FIELD_ABS(bits) (v[y] + SIGN_MASKS(bits)) ^ SIGN_MASKS(bits)
#define PAIR(low, high) (uint32_t)(low) + ((uint32_t)(high) << 16)
#define RETURN_FIELDS return (sum & 0xffff) + (sum >> 16)

// CHECK-LABEL: @square(
// AVX2: pmadd.ub.sw
// CHECK: llvm.smax.v8i16
KERNEL(square, uint8_t, uint8_t, SUM(UNROLLED, int, int, 4, 4, 4, RESIDUAL(x), ABS) return sum)

// The loops become one block.
// CHECK-LABEL: @loops_over_words(
// CHECK: llvm.smax.v{{8|16}}i16
KERNEL(loops_over_words, uint8_t, uint8_t, SUM(ROLLED, int, int16_t, 8, 8, 8, RESIDUAL(x), ABS) return sum)

// The sum exceeds 16 bits.
// CHECK-LABEL: @weighted_blocks(
// CHECK: llvm.smax.v{{8|16}}i16
KERNEL(weighted_blocks, int8_t, int8_t, SUM(ROLLED, int, int, 8, 4, 4, 7 * RESIDUAL(x), ABS) return sum)

// CHECK-LABEL: @deep_samples(
// CHECK: llvm.smax.v{{4|8}}i32
KERNEL(deep_samples, uint16_t, uint16_t, SUM(UNROLLED, int, int, 4, 4, 4, RESIDUAL(x), ABS) return sum)

// CHECK-LABEL: @block_in_each_field(
// CHECK: llvm.smax.v{{8|16}}i16
KERNEL(block_in_each_field, uint8_t, uint8_t, SUM(ROLLED, uint32_t, uint32_t, 4, 4, 4, PAIR(RESIDUAL(x), RESIDUAL(x + 4)), FIELD_ABS(0x10001)) RETURN_FIELDS)

// Only the orthogonality of the coefficients shows that the sum fits a field.
// CHECK-LABEL: @first_stage_in_fields(
// CHECK: llvm.smax.v{{8|16}}i16
#define PIXEL(x) in[y * stride + (x)]
KERNEL(first_stage_in_fields, uint8_t, uint8_t,
       SUM(ROLLED, uint32_t, uint32_t, 4, 8, 8, PAIR(PIXEL(2 * x) + PIXEL(2 * x + 1), PIXEL(2 * x) - PIXEL(2 * x + 1)), FIELD_ABS(0x10001)) RETURN_FIELDS)

// CHECK-LABEL: @sum_overflows_field(
// CHECK-NOT: call {{.*}}llvm.smax.v
KERNEL(sum_overflows_field, uint8_t, uint8_t, SUM(ROLLED, uint32_t, uint32_t, 4, 4, 4, PAIR(8 * RESIDUAL(x), RESIDUAL(x + 4)), FIELD_ABS(0x10001)) RETURN_FIELDS)

// CHECK-LABEL: @coefficient_overflows_field(
// CHECK-NOT: call {{.*}}llvm.smax.v
KERNEL(coefficient_overflows_field, uint16_t, uint16_t, SUM(ROLLED, uint32_t, uint32_t, 4, 4, 4, PAIR(RESIDUAL(x), RESIDUAL(x + 4)), FIELD_ABS(0x10001)) RETURN_FIELDS)

// CHECK-LABEL: @one_sign_mask(
// CHECK-NOT: call {{.*}}llvm.smax.v
KERNEL(one_sign_mask, uint8_t, uint8_t, SUM(ROLLED, uint32_t, uint32_t, 4, 4, 4, PAIR(RESIDUAL(x), RESIDUAL(x + 4)), FIELD_ABS(0x10000)) RETURN_FIELDS)

// CHECK-LABEL: @rows_wrap(
// CHECK-NOT: call {{.*}}llvm.smax.v
KERNEL(rows_wrap, int16_t, int16_t, SUM(UNROLLED, int, int16_t, 4, 4, 4, RESIDUAL(x), ABS) return sum)

// CHECK-LABEL: @repeated_coefficient(
// CHECK-NOT: call {{.*}}llvm.smax.v
KERNEL(repeated_coefficient, uint8_t, uint8_t, SUM(UNROLLED, int, int, 4, 4, 4, RESIDUAL(x), __builtin_abs(x + y == 6 ? -v[0] : v[y])) return sum)

// CHECK-LABEL: @biased(
// CHECK-NOT: call {{.*}}llvm.smax.v
KERNEL(biased, uint8_t, uint8_t, SUM(UNROLLED, int, int, 4, 4, 4, RESIDUAL(x) + 1, ABS) return sum)
