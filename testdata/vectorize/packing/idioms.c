// Each idiom, and near misses whose ranges or constants do not allow its instruction.
// RUN: clang -O1 -march=x86-64 -S -emit-llvm %s -o - | llopt -multiversion=off -verify-each -remarks -vector-width=8 -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,SSE2,X86 < %t.ll && not grep 'not vectorized' %t.remarks
// RUN: clang -O1 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -vector-width=8 -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,AVX2,X86 < %t.ll && not grep 'not vectorized' %t.remarks
// RUN: clang -O1 -DNEEDS_AVX2 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -remarks -vector-width=8 -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,NEON < %t.ll && not grep 'not vectorized' %t.remarks
// RUN: clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t.ll -o %t && qemu-aarch64 %t
#include "kernel.h"

#define MAP(name, Out, In, ...) KERNEL(name, Out, In, Out t[8]; UNROLLED(i, 8) { int a = in[2 * i], b = in[2 * i + 1]; t[i] = __VA_ARGS__; } UNROLLED(i, 8) out[i] = t[i])

// CHECK-LABEL: @average_bytes(
// X86: pavg.b
// NEON: urhadd.v16i8
MAP(average_bytes, uint8_t, uint8_t, (a + b + 1) >> 1)

// CHECK-LABEL: @average_words(
// X86: pavg.w
// NEON: urhadd.v8i16
MAP(average_words, uint16_t, uint16_t, (a + b + 1) >> 1)

// CHECK-LABEL: @average_signed(
// CHECK-NOT: {{pavg|urhadd}}
MAP(average_signed, int8_t, int8_t, (a + b + 1) >> 1)

// CHECK-LABEL: @average_truncated(
// CHECK-NOT: {{pavg|urhadd}}
MAP(average_truncated, uint8_t, uint8_t, (a + b) >> 1)

// CHECK-LABEL: @high_product_signed(
// X86: pmulh.w
MAP(high_product_signed, int16_t, int16_t, a * b >> 16)

// CHECK-LABEL: @high_product_unsigned(
// X86: pmulhu.w
MAP(high_product_unsigned, uint16_t, uint16_t, (unsigned)a * b >> 16)

// CHECK-LABEL: @high_product_scaled(
// X86: pmulh.w
MAP(high_product_scaled, int16_t, int16_t, a * 1000 >> 12)

// 2049 << 4 exceeds 16 signed bits.
// CHECK-LABEL: @high_product_unscalable(
// CHECK-NOT: pmulh
MAP(high_product_unscalable, int16_t, int16_t, a * 2049 >> 12)

// CHECK-LABEL: @high_product_mixed_signs(
// CHECK-NOT: pmulh
MAP(high_product_mixed_signs, int16_t, int16_t, a * (uint16_t)b >> 16)

// CHECK-LABEL: @byte_pairs(
// AVX2: pmadd.ub.sw
MAP(byte_pairs, int16_t, uint8_t, 100 * a + 28 * b)

// 255 * 129 exceeds 16 signed bits.
// CHECK-LABEL: @byte_pairs_saturating(
// CHECK-NOT: pmadd.ub.sw
MAP(byte_pairs_saturating, int16_t, uint8_t, 100 * a + 29 * b)

// CHECK-LABEL: @byte_pairs_signed(
// CHECK-NOT: pmadd.ub.sw
MAP(byte_pairs_signed, int16_t, int8_t, 100 * a + 27 * b)

// CHECK-LABEL: @word_pairs(
// X86: pmadd.wd
MAP(word_pairs, int32_t, int16_t, 32767 * a - 300 * b)

// CHECK-LABEL: @word_pairs_unsigned(
// CHECK-NOT: pmadd.wd
MAP(word_pairs_unsigned, int32_t, uint16_t, 3001 * a - 300 * b)

// CHECK-LABEL: @saturate_to_byte(
// X86-NOT: llvm.smax
// X86: packuswb
// NEON: smin.v16i16
MAP(saturate_to_byte, uint8_t, int16_t, CLAMP(a >> 2, 0, 255))

// CHECK-LABEL: @saturate_with_mask(
// X86-NOT: icmp
// X86: packuswb
// NEON: smin.v16i16
MAP(saturate_with_mask, uint8_t, int16_t, ((a - 7 * b) & ~1023) == 0 ? (a - 7 * b) >> 2 : a - 7 * b < 0 ? 0 : 255)

// CHECK-LABEL: @saturate_to_word(
// X86-NOT: llvm.smax
// X86: packssdw
// NEON: smin.v8i32
MAP(saturate_to_word, int16_t, int32_t, CLAMP(a, -32768, 32767))

// CHECK-LABEL: @saturate_short_of_byte(
// CHECK: select <
MAP(saturate_short_of_byte, uint8_t, int16_t, a > 255 ? 254 : a < 0 ? 0 : a)

// CHECK-LABEL: @saturate_sum(
// CHECK: sadd.sat.v8i16
MAP(saturate_sum, int16_t, int16_t, CLAMP(a + b, -32768, 32767))

// A pack would take the upper half of the range for negative.
// CHECK-LABEL: @saturate_unsigned_word(
// CHECK: umin.v8i16
MAP(saturate_unsigned_word, uint8_t, uint16_t, a > 255 ? 255 : a)

// CHECK-LABEL: @join_fields(
// CHECK-NOT: add <
// CHECK: store <
MAP(join_fields, uint32_t, uint8_t, (a - in[i + 32]) + ((unsigned)(b - in[i + 48]) << 16))

// CHECK-LABEL: @join_overlapping_fields(
// CHECK: add <
MAP(join_overlapping_fields, uint32_t, uint16_t, (a - in[i + 32]) + ((unsigned)(b - in[i + 48]) << 8))

#define REPEAT_4(f, i) f(i), f(i + 1), f(i + 2), f(i + 3)
#define REPEAT_16(f, i) REPEAT_4(f, i), REPEAT_4(f, i + 4), REPEAT_4(f, i + 8), REPEAT_4(f, i + 12)
#define REPEAT_64(f, i) REPEAT_16(f, i), REPEAT_16(f, i + 16), REPEAT_16(f, i + 32), REPEAT_16(f, i + 48)
#define REPEAT_256(f, i) REPEAT_64(f, i), REPEAT_64(f, i + 64), REPEAT_64(f, i + 128), REPEAT_64(f, i + 192)
#define TABLE(f) {REPEAT_256(f, -256), REPEAT_256(f, 0)}
#define CLAMPED(i) CLAMP(i, -16, 15)
#define ABSOLUTE(i) ((i) < 0 ? -(i) : (i))
#define IRREGULAR(i) ((i) == 254 ? 14 : CLAMPED(i))
static const int8_t clamped[] = TABLE(CLAMPED), irregular[] = TABLE(IRREGULAR);
static const int16_t absolute[] = TABLE(ABSOLUTE);

// CHECK-LABEL: @compute_clamp_table(
// CHECK-NOT: @clamped
// CHECK: smin.v
MAP(compute_clamp_table, int16_t, uint8_t, clamped[256 + a - b])

// CHECK-LABEL: @compute_absolute_table(
// CHECK-NOT: @absolute
// CHECK: abs.v8i16
MAP(compute_absolute_table, int16_t, uint8_t, absolute[256 + a - b])

// CHECK-LABEL: @load_irregular_table(
// CHECK-NOT: smin.v
// CHECK: @irregular
// CHECK-LABEL: @load_irregular_table_reference(
MAP(load_irregular_table, int16_t, uint8_t, irregular[256 + a - b])
