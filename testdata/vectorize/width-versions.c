// A nest over bytes gets a version for each usual width of a block. Any other width takes the inner loop's plan.
// RUN: env LLOPT_FLAGS="-remarks -verify-each" llopt cc -O3 %s -o %t.cc 2>&1 | FileCheck %s --implicit-check-not="packed rows"
// RUN: %t.cc
// The same holds where LLVM has vectorized and unrolled the inner loop.
// RUN: clang -O2 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -remarks -verify-each %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s --check-prefix=O2
// RUN: clang %t.out.ll -o %t.new && %t.new
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -remarks -verify-each %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s --check-prefix=O2
// RUN: clang %t.out.ll -o %t.new && %t.new
#include "strided-driver.h"

// CHECK: (packed rows): versions for a width of {{.*}}4 or 8 or {{.*}}16{{.*}} in average_pointers]
DEFINE_KERNEL(average_pointers,
    for (int y = 0; y < height; y++, out += out_stride, in += in_stride, second += in_stride)
        for (int x = 0; x < width; x++) out[x] = (in[x] + second[x] + 1) >> 1)

// CHECK: (packed rows): versions for a width of {{.*}}8{{.*}} in blend_indices]
DEFINE_KERNEL(blend_indices,
    volatile int narrow_strides[] = {out_stride, in_stride};
    int out_step = narrow_strides[0], in_step = narrow_strides[1];
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) out[y * out_step + x] = (3 * out[y * out_step + x] + in[y * in_step + x] + 2) >> 2)

// CHECK: (packed rows): versions for a width of {{.*}}4 or 8{{.*}}, 3 run-time checks {{.*}} in interpolate_planes]
// O2: interpolate_planes, {{.*}} (packed rows): versions for a width of {{.*}}8
DEFINE_KERNEL(interpolate_planes,
    for (int y = 0; y < height; y++, out += out_stride, second += out_stride, in += in_stride)
        for (int x = 0; x < width; x++) {
            out[x] = (3 * in[2 * x] + 5 * in[2 * x + in_stride + 2] + 4) >> 3;
            second[x] = (3 * in[2 * x + 1] + 5 * in[2 * x + in_stride + 3] + 4) >> 3;
        })

// CHECK: (packed rows): versions for a width of {{.*}}8{{.*}} in add_counting_down]
// O2: add_counting_down, {{.*}} (packed rows): versions for a width of {{.*}}8
DEFINE_KERNEL(add_counting_down,
    for (; height > 0; height--, out += out_stride, in += in_stride) {
        uint8_t *to = out, *from = in;
        for (int count = width; count > 0; count--, from++) *to++ = from[0] + from[1];
    })

// The nest is inside a third loop, and its pointers are used after it.
// CHECK: (packed rows): versions for a width of {{.*}}8{{.*}} in scale_words]
DEFINE_KERNEL(scale_words,
    typedef uint16_t Word __attribute__((aligned(1), may_alias));
    for (int plane = 0; plane <= (height & 1); plane++) {
        for (int y = 0; y < height / 2; y++, out += out_stride, in += in_stride)
            for (int x = 0; x < width; x++) ((Word *)out)[x] = in[x] * 5 + plane;
        *out ^= *in;
    })

// A row that fails its bounds check is left to the original loop.
// CHECK: (packed rows): versions for a width of {{.*}}8{{.*}} in add_checked]
DEFINE_KERNEL(add_checked,
    volatile size_t length = 100;
    size_t limit = length;
    for (int y = 0; y < height; y++, out += out_stride, in += in_stride)
        for (size_t x = 0; x < (unsigned)width; x++) {
            if (x >= limit) __builtin_trap();
            out[x] = in[x] + 3;
        })

// Each column needs the one before.
DEFINE_KERNEL(sum_columns,
    for (int y = 0; y < height; y++, out += out_stride, in += in_stride)
        for (int x = 0; x < width; x++) out[x + 1] = out[x] + in[x])

// The width changes from row to row.
DEFINE_KERNEL(add_triangle,
    for (int y = 0; y < height; y++, out += out_stride, in += in_stride)
        for (int x = y; x < width; x++) out[x] += in[x])

// The width is the only stride, so this is a whole image.
DEFINE_KERNEL(add_image,
    for (long y = 0; y < height; y++)
        for (long x = 0; x < width; x++) out[y * width + x] += in[y * width + x])

int main(void) {
    return CHECK_KERNEL(average_pointers, 0, 21) + CHECK_KERNEL(blend_indices, 0, 21) + CHECK_KERNEL(interpolate_planes, 0, 21) +
           CHECK_KERNEL(add_counting_down, 0, 21) + CHECK_KERNEL(scale_words, 0, 21) + CHECK_KERNEL(add_checked, 0, 21) +
           CHECK_KERNEL(sum_columns, 0, 21) + CHECK_KERNEL(add_triangle, 0, 21) + CHECK_KERNEL(add_image, 0, 21);
}
