// Loops over words whose four bytes are channels. Those that are split get a packed plan.
// RUN: clang -O1 -march=x86-64 -S -emit-llvm %s -o - | llopt -multiversion=off -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.remarks && clang -O1 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --check-prefixes=CHECK,AVX2 < %t.remarks && clang -O1 -DNEEDS_AVX2 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.remarks && clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t.ll -o %t && qemu-aarch64 %t
#include "kernel.h"

#define BYTE(word, k) (int)((word) >> 8 * k & 255)
#define JOIN(f) ((uint32_t)(uint8_t)(f(0)) | (uint32_t)(uint8_t)(f(1)) << 8 | (uint32_t)(uint8_t)(f(2)) << 16 | (uint32_t)(uint8_t)(f(3)) << 24)
#define ADD(a, b, mask) ((((a) & mask) + ((b) & mask) & mask) | (((a) & ~mask) + ((b) & ~mask) & ~mask))
#define MEAN(a, b, mask) (((a) & (b)) + (((a) ^ (b)) >> 1 & mask))
#define MAP(name, ...) KERNEL(name, uint32_t, uint32_t, uint32_t left = stride; ROLLED(i, n) { uint32_t x = in[i], y = second[i]; out[i] = left = __VA_ARGS__; } return left)

// CHECK: running_sum, {{.*}} vectorized loop (carried channels
MAP(running_sum, ADD(x, left, 0xff00ffu))

// AVX2: nested_means, {{.*}} vectorized loop (carried channels
MAP(nested_means, ADD(x, MEAN(MEAN(left, y, 0x7f7f7f7f), x, 0x7f7f7f7f), 0xff00ffu))

// AVX2: rounded_mean, {{.*}} vectorized loop (carried channels
MAP(rounded_mean, (x | left) - ((x ^ left) >> 1 & 0x7f7f7f7f))

// CHECK: gradient, {{.*}} vectorized loop (carried channels
#define GRADIENT(k) CLAMP(BYTE(left, k) + BYTE(x, k) - BYTE(y, k), 0, 255)
MAP(gradient, JOIN(GRADIENT))

// The previous word comes from memory.
// AVX2: extrapolate, {{.*}} vectorized loop (carried channels
#define EXTRAPOLATE(k) CLAMP(BYTE(left, k) + (BYTE(left, k) - BYTE(in[i], k)) / 4, 0, 255)
KERNEL(extrapolate, uint32_t, uint32_t, ROLLED(i, n) { uint32_t left = out[i - 1]; out[i] = JOIN(EXTRAPOLATE); })

// CHECK: saturate, {{.*}} vectorized loop (packed
#define SATURATE(k) CLAMP(BYTE(x, k) + BYTE(y, k), 0, 255)
KERNEL(saturate, uint32_t, uint32_t, ROLLED(i, n) { uint32_t x = in[i], y = second[i]; out[i] = JOIN(SATURATE); })

// AVX2: blend, {{.*}} vectorized loop (packed
#define BLEND(k) (BYTE(x, k) * BYTE(x, 3) + BYTE(y, k) * (255 - BYTE(x, 3))) >> 8
KERNEL(blend, uint32_t, uint32_t, ROLLED(i, n) { uint32_t x = in[i], y = second[i]; out[i] = JOIN(BLEND); })

// AVX2: products_of_two_fields, {{.*}} vectorized loop (packed
#define MIX(x, y, weight) (((x) & 0xff00ff) * weight + ((y) & 0xff00ff) * 179)
#define MIX_WORDS(weight) ROLLED(i, n) out[i] = (MIX(in[i], second[i], weight) >> 8 & 0xff00ff) | (MIX(in[i] >> 8, second[i] >> 8, weight) & 0xff00ff00)
KERNEL(products_of_two_fields, uint32_t, uint32_t, MIX_WORDS(77))

// In each of these, a carry or a shift crosses from one byte to the next.
// CHECK: products_overflow,
// CHECK-NOT: {{packed|carried channels}}
KERNEL(products_overflow, uint32_t, uint32_t, MIX_WORDS(79))
MAP(wide_sum, ADD(x, left, 0x1ff00ffu))
MAP(unmasked_mean, ADD(x, MEAN(left, y, 0x7f7fff7f), 0xff00ffu))
