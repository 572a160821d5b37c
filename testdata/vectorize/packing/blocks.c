// Blocks with run-time strides. The driver calls each with negative, zero and too small strides, in place and overlapping.
// RUN: clang -O1 -march=x86-64 -S -emit-llvm %s -o - | llopt -multiversion=off -verify-each -remarks -vector-width=8 -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,SSE2,X86 < %t.remarks
// RUN: clang -O1 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -vector-width=8 -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,AVX2,X86 < %t.remarks
// RUN: clang -O1 -DNEEDS_AVX2 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -remarks -vector-width=8 -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,NEON < %t.remarks
// RUN: clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t.ll -o %t && qemu-aarch64 %t
#include "kernel.h"

// One check keeps the rows apart, and one covers both arrays.
// CHECK: add_rows, {{.*}} vectorized block (packed {{.*}} lanes): 96 loads and stores, 2 run-time checks
KERNEL(add_rows, uint8_t, uint8_t, UNROLLED(y, 4) UNROLLED(x, 8) out[y * stride + x] += in[y * stride + x])

// CHECK: scale_rows, {{.*}} vectorized block (packed {{.*}} lanes): 32 loads and stores
KERNEL(scale_rows, uint8_t, uint8_t, int step = stride; UNROLLED(y, 4) UNROLLED(x, 4) out[y * step + x] = in[y * step + x] * 3 + 1)

// In place, the two strides must be equal too.
// CHECK: copy_rows, {{.*}} vectorized block (packed {{.*}} lanes): 32 loads and stores, 2 run-time checks
KERNEL(copy_rows, uint8_t, uint8_t, UNROLLED(y, 2) UNROLLED(x, 8) out[y * stride + x] = in[y * (n & 15) + x] + 1)

// In place, these two read what they have stored.
// CHECK: mirror_rows, {{.*}} vectorized block (packed {{.*}} lanes): 32 loads and stores, 2 run-time checks
KERNEL(mirror_rows, int16_t, int16_t, UNROLLED(y, 2) UNROLLED(x, 8) out[y * stride + x] = in[y * stride + 7 - x] + 1)

// CHECK: transpose_block, {{.*}} vectorized block (packed {{.*}} lanes): 32 loads and stores, 2 run-time checks
KERNEL(transpose_block, int16_t, int16_t, UNROLLED(y, 4) UNROLLED(x, 4) out[y * stride + x] = in[x * stride + y])

// CHECK: filter_edge, {{.*}} vectorized block (packed {{.*}} lanes): 32 loads and stores, 1 run-time check
KERNEL(filter_edge, uint8_t, uint8_t, UNROLLED(x, 8) {
    int above = out[x - stride], below = out[x], delta = (below - above) >> 2;
    out[x - stride] = above + delta;
    out[x] = below - delta;
})

// CHECK: store_twice, {{.*}} vectorized block (packed {{.*}} lanes): 16 loads and stores, 1 run-time check
KERNEL(store_twice, uint8_t, uint8_t, UNROLLED(x, 8) out[x] = n + x; UNROLLED(x, 8) second[x] = n - x)

// The types make an overlap check needless, and so nothing else loads the offset before it is overwritten.
// CHECK: overwrite_offset, {{.*}} vectorized block (packed {{.*}} lanes): 17 loads and stores;
KERNEL(overwrite_offset, int64_t, int32_t, out[0] &= 7; __asm__ volatile("" ::: "memory"); long offset = out[0];
       UNROLLED(x, 8) out[x] = x + 1 + (n & 1); UNROLLED(x, 8) in[offset + x] = 3 * x + n)

// CHECK: sum_differences, {{.*}} vectorized block (packed {{.*}} lanes): 64 loads and stores;
KERNEL(sum_differences, uint8_t, uint8_t, int sum = 0; UNROLLED(y, 4) UNROLLED(x, 8) sum += __builtin_abs(out[y * stride + x] - in[y * 16 + x]); return sum)

// The last vector of these reductions is partly filled.
// CHECK: sum_products, {{.*}} vectorized block (packed {{.*}} lanes): 30 loads and stores;
KERNEL(sum_products, int16_t, int16_t, unsigned sum = 0; UNROLLED(x, 15) sum += out[x] * in[x]; return sum >> 1)

// CHECK: sum_signed_bytes, {{.*}} vectorized block (packed {{.*}} lanes): 19 loads and stores;
KERNEL(sum_signed_bytes, int8_t, int8_t, int sum = 0; UNROLLED(x, 19) sum += in[x]; return sum)

// CHECK: find_maximum, {{.*}} vectorized block (packed {{.*}} lanes): 13 loads and stores;
KERNEL(find_maximum, uint16_t, uint16_t, int most = 0; UNROLLED(x, 13) most = in[x] > most ? in[x] : most; return most)

// CHECK: find_last, {{.*}} vectorized block (packed {{.*}} lanes): 16 loads and stores;
KERNEL(find_last, int16_t, int16_t, int last = -1; UNROLLED(x, 16) if (in[x]) last = x; return last)

// The constants neither rise nor fall, so this is no maximum.
// CHECK: find_last_unordered, {{.*}} block not vectorized
KERNEL(find_last_unordered, int16_t, int16_t, int last = -1; UNROLLED(x, 16) if (in[x]) last = x ^ 5; return last)

// CHECK: return_lane, {{.*}} vectorized block (packed {{.*}} lanes): 16 loads and stores
KERNEL(return_lane, int32_t, int32_t, int value = 0; UNROLLED(x, 8) out[x] = value = (in[x] >> 3) + x; return value)

// CHECK: lookup_indexed, {{.*}} vectorized block (packed {{.*}} lanes): 32 loads and stores, 2 run-time checks
KERNEL(lookup_indexed, uint8_t, uint8_t, UNROLLED(x, 8) out[x] = second[((in[x] * 3 + in[x + 1]) >> 4) & 15] + 1)
