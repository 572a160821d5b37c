// Accesses at multiples of one stride share a check: one within an array, and one for each pair of arrays.
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -remarks -verify-each -vector-width=8 %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s
// RUN: clang %t.out.ll -o %t.new && %t.new
// An output that is one of the input's rows fails the check of the arrays, and passes those of the rows.
// RUN: grep -q vec.check.rows %t.out.ll
// RUN: env LLOPT_FLAGS=-verify-each llopt cc -O3 %s -o %t.cc && %t.cc
#include "strided-driver.h"

// CHECK: smooth_rows, {{.*}} vectorized loop {{.*}}, 1 run-time check for overlap
DEFINE_KERNEL(smooth_rows,
    volatile int narrow_stride = out_stride;
    int stride = narrow_stride;
    for (int x = 0; x < width; x++, out++) {
        int correction = (out[-3 * stride] + out[-2 * stride] - out[stride] - out[2 * stride]) >> 2;
        out[-2 * stride] += correction >> 1, out[-stride] += correction, out[0] -= correction, out[stride] -= correction >> 1;
    })

// CHECK: add_later_rows, {{.*}} vectorized loop {{.*}}, 1 run-time check for overlap
DEFINE_KERNEL(add_later_rows,
    for (long x = width - 1; x >= 0; x--) out[x] = out[x + 2 * out_stride + 1] + out[x + 3 * out_stride - 2] + 1)

// CHECK: smooth_any_direction, {{.*}} vectorized loop {{.*}}, 1 run-time check for overlap
DEFINE_KERNEL(smooth_any_direction,
    for (; width > 0; width--, out += in_stride) {
        int correction = (out[-2 * out_stride] - out[out_stride]) >> 2;
        if (correction & 3) out[-out_stride] += correction, out[0] -= correction;
    })

// CHECK: filter_vertically, {{.*}} vectorized loop {{.*}}, 1 run-time check for overlap
DEFINE_KERNEL(filter_vertically,
    for (int x = 0; x < width; x++) out[x] = (9 * (in[x] + in[x + in_stride]) - in[x - in_stride] - in[x + 2 * in_stride] + 8) >> 4)

// CHECK: transform_rows, {{.*}} vectorized loop {{.*}}, 2 run-time checks for overlap
DEFINE_KERNEL(transform_rows,
    uint8_t *in1 = in + in_stride, *in2 = in1 + in_stride;
    for (int x = 0; x < width; x++) {
        int a = in[x], b = in1[x + 1], c = in2[x];
        out[x] = a + b, out[x + out_stride] = b - c, out[x + 2 * out_stride] = a ^ c;
    })

// CHECK: downsample_rows, {{.*}} vectorized loop {{.*}}, 1 run-time check for overlap
DEFINE_KERNEL(downsample_rows,
    uint8_t *next = in + in_stride;
    for (int x = 0; x < width; x++) out[x] = (in[2 * x] + in[2 * x + 1] + next[2 * x] + next[2 * x + 1] + 2) >> 2)

int main(void) {
    return CHECK_KERNEL(smooth_rows, 0, 70) + CHECK_KERNEL(add_later_rows, 0, 70) + CHECK_KERNEL(smooth_any_direction, 0, 40) +
           CHECK_KERNEL(filter_vertically, 0, 70) + CHECK_KERNEL(transform_rows, 0, 70) + CHECK_KERNEL(downsample_rows, 0, 70);
}
