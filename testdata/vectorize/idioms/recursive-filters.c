// Integer recursive filters in transposed form.
// RUN: clang-22 --version && llopt cc -O3 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='recursive filter' && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O1 -msse4.1 -mllopt -multiversion=off -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='recursive filter' && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='recursive filter' && %S/compare.sh %s x.o aarch64
#include "kernel.h"

#define TAP(j) (u32)in[j] * out[i - j]
#define FOUR_TAPS(j) TAP(j) + TAP((j + 1)) + TAP((j + 2)) + TAP((j + 3))

// If both arrays are the same, the coefficients change and the original loop runs.
// CHECK: (transposed recursive filter){{.*}} in order_12]
KERNEL(order_12, int32_t, int32_t) {
    for (size_t i = 12; i < n; i++) out[i] = in[i + 20] + (u32)((int32_t)(FOUR_TAPS(1) + FOUR_TAPS(5) + FOUR_TAPS(9)) >> (k & 15));
    return 0;
}

// CHECK: (transposed recursive filter){{.*}} in clamped_order_9]
KERNEL(clamped_order_9, int16_t, int8_t) {
    for (int i = 9; i < (int)n; i++) {
        int sample = out[i] - ((int32_t)(2048 + FOUR_TAPS(1) + FOUR_TAPS(5) - TAP(9)) >> 12);
        out[i] = sample > 32767 ? 32767 : sample < -32768 ? -32768 : sample;
    }
    return 0;
}

// CHECK: (transposed recursive filter){{.*}} in wide_sum]
KERNEL(wide_sum, int32_t, int16_t) {
#define WIDE_TAP(j) (int64_t)in[j] * out[i - j]
    for (size_t i = 7; i < n; i++) out[i] += (WIDE_TAP(1) + WIDE_TAP(2) + WIDE_TAP(3) + WIDE_TAP(4) + WIDE_TAP(6) + WIDE_TAP(7)) >> 14;
    return 0;
}

// CHECK: (transposed recursive filter){{.*}} in one_of_two_channels]
KERNEL(one_of_two_channels, u16, u16) {
    for (size_t i = 8; i < 2 * n; i += 2) out[i] = out[i - 1] + ((TAP(2) + TAP(4) + TAP(8)) >> 9);
    return 0;
}

// CHECK: (transposed recursive filter){{.*}} in history_in_variables]
KERNEL(history_in_variables, u32, u32) {
    u32 a = in[0], b = in[1], c = in[2], d = in[3], first = k, second = 2, third = in[4], fourth = 4;
    for (size_t i = 0; i < n; i++) {
        u32 sample = (in[i] + a * first - b * second + c * third + d * fourth) >> 3;
        fourth = third, third = second, second = first, first = sample;
        out[i] = sample >> 8;
    }
    return first + 3 * fourth;
}

// The variable does not start as the element before the first output, so the original loop runs.
// CHECK: (transposed recursive filter){{.*}} in inconsistent_history]
KERNEL(inconsistent_history, u32, u32) {
    u32 last = k;
    for (size_t i = 4; i < n; i++) out[i] = last = (in[0] * last + TAP(2) + TAP(3) + TAP(4)) >> 2;
    return last;
}

KERNEL(adaptive_coefficients, u32, u32) {
    for (size_t i = 3; i < n; i++) out[i] = (in[i] * out[i - 1] + in[i + 1] * out[i - 2] + in[i + 2] * out[i - 3]) >> 2;
    return 0;
}

KERNEL(conditional_store, u32, u32) {
    for (size_t i = 4; i < n; i++)
        if (in[i] & 1) out[i] = (FOUR_TAPS(1)) >> 2;
    return 0;
}

KERNEL(second_store, u32, u32) {
    for (size_t i = 4; i < n; i++) {
        out[i] = (FOUR_TAPS(1)) >> 2;
        out[k] = i;
    }
    return 0;
}

// Of 64-bit taps only the nearest three move into sums, and one sum is no transposition.
KERNEL(one_near_wide_tap, int32_t, int16_t) {
    for (size_t i = 8; i < n; i++) out[i] += (WIDE_TAP(1) + WIDE_TAP(4) + WIDE_TAP(5) + WIDE_TAP(7) + WIDE_TAP(8)) >> 14;
    return 0;
}

KERNEL(three_taps_on_one_sample, u32, u32) {
    u32 first = in[0], second = in[1], third = in[2];
    for (size_t i = 0; i < n; i++) first = second = third = out[i] = (in[3] * first + in[4] * second + in[5] * third) >> 2;
    return 0;
}
