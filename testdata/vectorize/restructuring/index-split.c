// A loop is split where its indices are affine in long segments. n is the trip count, m the size of a ring, and k a position.
// RUN: env LLOPT_FLAGS="-remarks -verify-each -multiversion=off" llopt cc -O3 %s -o %t.cc 2>&1 | FileCheck %s --implicit-check-not="split the loop"
// RUN: %t.cc
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -multiversion=off %t.in.ll -o %t.out.ll
// RUN: clang %t.out.ll -o %t.new && %t.new
// A second run splits nothing again, and neither does one that bisection stops.
// RUN: llopt -remarks -multiversion=off %t.out.ll -o /dev/null 2>&1 | not grep "split the loop"
// RUN: llopt -bisect-limit=0 %t.in.ll 2>/dev/null | not grep "^segment\."
#include "driver.h"

#define CLAMP(index, count) ((index) < 0 ? 0 : (index) >= (count) ? (count) - 1 : (index))
#define MIRROR(index, count) ((index) < 0 ? -(index) : (index) >= (count) ? 2 * (count) - 2 - (index) : (index))

// CHECK: split the loop's iterations (clamped index){{.*}} in blur_clamped]
DEFINE_KERNEL(blur_clamped, uint8_t, for (int i = 0; i < n; i++) a[i] = (b[CLAMP(i - 3, n)] + 2 * b[i] + b[CLAMP(i + 3, n)]) >> 2;)

// CHECK: split the loop's iterations ({{.*}}mirrored index){{.*}} in add_mirrored]
DEFINE_KERNEL(add_mirrored, float, for (int i = n - 1; i >= 0; i--) a[i] = b[MIRROR(i - k, n)] + b[MIRROR(i + 2, n)];)

// CHECK: split the loop's iterations (clamped index){{.*}} in filter_clamped]
DEFINE_KERNEL(filter_clamped, float, for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int tap = -k; tap <= k; tap++) sum += b[CLAMP(i + tap, n)] * c[tap + k];
    a[i] = sum;
})

// CHECK: split the loop's iterations (wrap-around index){{.*}} in read_modulo]
DEFINE_KERNEL(read_modulo, int16_t, for (int i = 0; i < n; i++) a[i] = b[(i + k) % m] + 1;)

// Most values of m - 1 are no mask of low bits, and take the original loop.
// CHECK: split the loop's iterations (wrap-around index){{.*}} in read_masked]
DEFINE_KERNEL(read_masked, int, for (int i = 0; i < n; i++) a[i] = b[(i + k) & (m - 1)] + 1;)

// CHECK: split the loop's iterations (wrap-around index){{.*}} in write_ring]
DEFINE_KERNEL(write_ring, double, int position = k % m; for (int i = 0; i < n; i++) {
    a[position] += b[i];
    if (++position == m) position = 0;
} return position;)

// CHECK: split the loop's iterations (lagging index){{.*}} in subtract_previous]
DEFINE_KERNEL(subtract_previous, float, for (long i = 0, previous = k; i < n; previous = i++) a[i] = b[i] - b[previous];)

// CHECK: split the loop's iterations (special iteration){{.*}} in skip_element]
DEFINE_KERNEL(skip_element, uint8_t, for (int i = 0; i < n; i++) if (i != k) a[i] -= b[i];)

// CHECK: split the loop's iterations (pivot){{.*}} in add_pivot]
DEFINE_KERNEL(add_pivot, unsigned, for (int i = 0; i < n; i++) a[i] += a[k];)

// The pivot changes only if b[k] is negative. Where b is just below a, earlier iterations have written that.
// CHECK: split the loop's iterations (pivot){{.*}} in relax_row]
DEFINE_KERNEL(relax_row, float, for (int i = 0; i < n; i++) a[i] = a[k] + b[i] < a[i] ? a[k] + b[i] : a[i];)

// None of these is split: the period is short, the element is outside the row, the index is data, or a pragma forbids it.
DEFINE_KERNEL(read_short_period, int, for (int i = 0; i < n; i++) a[i] = b[i % 7];)
DEFINE_KERNEL(scale_after_pivot, double, for (long i = k + 1L; i < n; i++) a[i] *= a[k];)
DEFINE_KERNEL(read_clamped_data, int, for (int i = 0; i < n; i++) a[i] = c[CLAMP(b[i], m)];)
DEFINE_KERNEL(blur_disabled, uint8_t, _Pragma("clang loop vectorize(disable)") for (int i = 0; i < n; i++) a[i] = b[CLAMP(i + k, n)];)

int main(void) {
    static const int CASES[][3] = {
        {0, 1, 0},     {1, 1, 0},     {15, 16, 3},   {16, 16, 0},   {17, 16, 15},  {18, 17, 17}, {33, 32, 1},    {50, 5, 2},     {64, 64, 16},
        {100, 33, 20}, {100, 48, 21}, {100, 64, 22}, {100, 64, 23}, {100, 64, 50}, {100, 1, 99}, {300, 128, 24}, {300, 100, 25}, {1000, 256, 26},
    };
    return compare_kernels(CASES, sizeof CASES / sizeof *CASES);
}
