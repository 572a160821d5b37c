// A loop that carries earlier elements in variables gets a packed version that loads them again.
// RUN: llopt cc -O3 -march=haswell -mllopt -remarks -mllopt -verify-each %s -o %t.cc 2>&1 | FileCheck %s --implicit-check-not="reloaded elements"
// RUN: %t.cc
// RUN: llopt cc -O1 -mllopt -multiversion=off -mllopt -vector-width=16 %s -o %t.forced && %t.forced
#include "driver.h"

// The first value is no element, and the last one is used after the loop.
// CHECK: reloaded elements{{.*}} in upsample_row]
DEFINE_KERNEL(upsample_row, uint8_t, int left = k; for (int i = 0; i < n; i++) {
    int current = 3 * b[i] + c[i];
    a[2 * i] = (3 * left + current + 8) >> 4;
    a[2 * i + 1] = (left + 3 * current + 7) >> 4;
    left = current;
} return left;)

// CHECK: reloaded elements{{.*}} in expand_window]
DEFINE_KERNEL(expand_window, uint8_t, int left = m, middle = k; for (int i = 0; i < n; i++) {
    int right = b[i];
    a[3 * i] = (left + middle + 1) >> 1;
    a[3 * i + 1] = (left + 2 * middle + right + 2) >> 2;
    a[3 * i + 2] = (middle + right + 1) >> 1;
    left = middle, middle = right;
} return left * 256 + middle;)

// The element is overwritten before it would be loaded again.
DEFINE_KERNEL(smooth_in_place, uint8_t, int left = k; for (int i = 0; i < n; i++) {
    int current = a[2 * i];
    a[2 * i] = (left + current + 1) >> 1;
    a[2 * i + 1] = (3 * left + current + 2) >> 2;
    left = current;
})

// The program may skip this load.
DEFINE_KERNEL(hold_samples, uint8_t, int left = k; for (int i = 0; i < n; i++) {
    a[2 * i] = left;
    a[2 * i + 1] = (left + c[i] + 1) >> 1;
    left = c[i] > m ? b[i] : 0;
})

int main(void) {
    static const int CASES[][3] = {{0, 1, 2}, {1, 3, 4}, {2, 5, 6}, {3, 7, 8}, {16, 9, 10}, {17, 90, 12}, {18, 130, 14}, {33, 15, 16}, {34, 0, 255}, {67, 200, 0}, {300, 99, 77}};
    return compare_kernels(CASES, sizeof CASES / sizeof *CASES);
}
