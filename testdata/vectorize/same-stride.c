// Arrays with one run-time stride take the vector path in place and side by side, though their extents overlap.
// RUN: env LLOPT_FLAGS="-remarks -verify-each" llopt cc -O3 %s -o %t.cc 2>&1 | FileCheck %s
// RUN: %t.cc
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -vector-width=4 %t.in.ll -o %t.out.ll
// RUN: clang %t.out.ll -o %t.new && %t.new
#include "strided-driver.h"

#define UNROLL _Pragma("clang loop unroll(full)")

// CHECK: vectorized loop (packed {{.*}} in average_rows]
DEFINE_KERNEL(average_rows,
    for (int y = 0; y < height; y++, out += out_stride, in += in_stride, second += in_stride)
        UNROLL for (int x = 0; x < 16; x++) out[x] = (in[x] + second[x] + 1) >> 1)

// CHECK: vectorized loop (packed {{.*}} in add_next_column]
DEFINE_KERNEL(add_next_column,
    for (ptrdiff_t y = 0; y < height; y++)
        UNROLL for (int x = 0; x < 8; x++) out[y * out_stride + x] = in[y * in_stride + x] + in[y * in_stride + x + 1])

// In place, the second half of a row reads what the first has written.
// CHECK: vectorized loop (packed {{.*}} in mirror_rows]
DEFINE_KERNEL(mirror_rows,
    for (; height > 0; height--, out += out_stride, in += in_stride)
        UNROLL for (int x = 0; x < 8; x++) out[x] = in[7 - x] * 3 + 1)

// CHECK: vectorized loop (packed {{.*}} in split_planes]
DEFINE_KERNEL(split_planes,
    for (int y = 0; y < height; y++, out += out_stride, second += out_stride, in += in_stride)
        UNROLL for (int x = 0; x < 8; x++) out[x] = in[2 * x] + 1, second[x] = in[2 * x + 1] + 2)

// CHECK: vectorized loop (packed {{.*}} in split_at_constant_stride]
DEFINE_KERNEL(split_at_constant_stride,
    for (int y = 0; y < height; y++, out += 32, second += 32, in += in_stride)
        UNROLL for (int x = 0; x < 8; x++) out[x] = in[2 * x] + 1, second[x] = in[2 * x + 1] + 2)

DEFINE_KERNEL(scale_column, for (int y = 0; y < height; y++) out[y * out_stride] = in[y * in_stride] * 3 + 1)

int main(void) {
    return CHECK_KERNEL(average_rows, 16, 16) + CHECK_KERNEL(add_next_column, 8, 9) + CHECK_KERNEL(mirror_rows, 8, 8) +
           CHECK_KERNEL(split_planes, 8, 8) + CHECK_KERNEL(split_at_constant_stride, 8, 8) + CHECK_KERNEL(scale_column, 1, 1);
}
