// Nests in column order that read rows which are not affine in the counters.
// RUN: llopt cc -O3 -march=x86-64-v3 -mllopt -verify-each -mllopt -remarks %s -o %t 2> %t.remarks && %t
// RUN: grep restructured %t.remarks | FileCheck %s --implicit-check-not=restructured
// RUN: llopt cc -O2 --target=aarch64-linux-gnu -fuse-ld=lld -static %s -o %t && qemu-aarch64 %t
#include "kernel.h"

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

// CHECK: restructured loop (interchange), 1 run-time check{{.*}} in clamped_rows]
KERNEL(clamped_rows, FOR(j, 0, n) FOR(i, 0, m) AT(c, i, j) = AT(a, i > 0 ? i - 1 : 0, j) + 2 * AT(a, i, j) + AT(a, i + 1 < m ? i + 1 : m - 1, j);)

// CHECK: restructured loop (interchange), 2 run-time checks{{.*}} in resampled_rows]
KERNEL(resampled_rows, FOR(j, 0, n) {
    int position = p & 7;
    FOR(i, 0, m) {
        AT(c, i, j) = AT(a, position >> 4, j) * b[position & 15] + AT(a, (position >> 4) + 1, j) * b[16 + (position & 15)];
        position += 8 + (p & 3);
    }
})

// CHECK: restructured loop (interchange){{.*}} in repeated_rows]
KERNEL(repeated_rows, FOR(j, 0, n) FOR(i, 0, m) AT(c, i, j) = AT(a, i / 3, j) - AT(b, (m - i) / 2, j);)

// CHECK: restructured loop (interchange){{.*}} in clamped_position]
KERNEL(clamped_position, FOR(j, 0, n) FOR(i, 0, m) AT(c, i, j) = 3 * AT(a, MIN(MAX((i * p - 5) >> 3, 0), m - 1), j);)

// The rows that are read are also written, so the dependences are unknown.
KERNEL(in_place, FOR(j, 1, n) FOR(i, 0, m) AT(c, i, j) = AT(c, (i + m) / 2, j - 1) * 0.5;)

// The subscript is loaded, so it has no bounds.
KERNEL(loaded_row, FOR(j, 0, n) FOR(i, 0, m) AT(c, i, j) = AT(a, (long)(b[i] + 1), j);)

// The inner loop is consecutive already.
KERNEL(resampled_columns, FOR(i, 0, m) FOR(j, 0, n) AT(c, i, j) = AT(a, i, j * 3 >> 2) * b[j * 3 & 3];)
