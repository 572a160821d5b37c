// A nest whose inner loops are serial gets a lane for each row. It has m rows of n columns, at a stride of k.
// RUN: env LLOPT_FLAGS="-remarks -verify-each -multiversion=off" llopt cc -O3 %s -lm -o %t.cc 2>&1 | FileCheck %s --implicit-check-not="across rows"
// RUN: %t.cc
// LLVM has unrolled the inner loops here, and left a remainder after each.
// RUN: clang -O2 -fno-vectorize -fno-slp-vectorize -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -remarks -verify-each -multiversion=off %t.in.ll -o %t.out.ll 2>&1 | grep "multiply_vector.*across rows"
// RUN: clang %t.out.ll -lm -o %t.new && %t.new
// RUN: llopt -remarks -multiversion=off %t.out.ll -o /dev/null 2>&1 | not grep "across rows"
// RUN: llopt -bisect-limit=0 %t.in.ll 2>/dev/null | not grep "^rows\."
#include "driver.h"

#define FOR_ROWS for (int i = 0; i < m; i++)
#define FOR_COLUMNS(first) for (int j = first; j < n; j++)

// CHECK: vectorized loop (across rows){{.*}} in multiply_vector]
DEFINE_KERNEL(multiply_vector, float, FOR_ROWS {
    float sum = 0;
    FOR_COLUMNS(0) sum += b[i * k + j] * c[j];
    a[i] = sum;
})

// The rows start at indices that are not affine, and the filter's phase comes from a division.
// CHECK: vectorized loop (across rows){{.*}} in resample_by_ratio]
DEFINE_KERNEL(resample_by_ratio, float, int phase_count = (k & 7) + 1; FOR_ROWS {
    int position = i * k;
    float sum = 0;
    FOR_COLUMNS(0) sum += b[position / phase_count + j] * c[(position % phase_count + 1) * n + j];
    a[i] = sum;
})

// The step is read from memory in each row. Where b is just after a, a row overwrites it.
typedef uint32_t __attribute__((may_alias)) aliasing_word;
// CHECK: vectorized loop (across rows){{.*}} in resample_by_step]
DEFINE_KERNEL(resample_by_step, float, unsigned position = 0; FOR_ROWS {
    int phase = position & 7;
    float sum = 0;
    FOR_COLUMNS(0) sum += (c[2 * (phase * n + j)] * phase + c[2 * (phase * n + j) + 1]) * (c + (position >> 3))[j];
    a[i] = sum;
    position += *(aliasing_word *)b >> 8 & 15;
})

// The square root may set errno, so a negative sum goes to the original nest.
// CHECK: vectorized loop (across rows){{.*}} in normalize_rows]
DEFINE_KERNEL(normalize_rows, double, FOR_ROWS {
    double sum = 0;
    FOR_COLUMNS(0) sum += b[i * k + j] * b[i * k + j];
    double norm = sqrt(sum + 1);
    FOR_COLUMNS(0) a[i * k + j] = b[i * k + j] / norm;
})

// CHECK: vectorized loop (across rows){{.*}} in filter_both_ways]
DEFINE_KERNEL(filter_both_ways, float, FOR_ROWS {
    float *row = a + i * k;
    FOR_COLUMNS(2) row[j] = b[i * k + j] + 0.5f * row[j - 1] - 0.25f * row[j - 2];
    for (int j = n - 1; j > 0; j--) row[j - 1] = (row[j - 1] + row[j]) * 0.5f;
})

// All rows add to c, in their order.
// CHECK: vectorized loop (across rows){{.*}} in sum_both_ways]
DEFINE_KERNEL(sum_both_ways, double, FOR_ROWS {
    a[i] = 0;
    FOR_COLUMNS(0) c[j] += b[i * k + j], a[i] += b[i * k + j] * 0.75;
})

// CHECK: vectorized loop (across rows){{.*}} in find_nearest_row]
DEFINE_KERNEL(find_nearest_row, float, float least = INFINITY; long nearest = -1; FOR_ROWS {
    float distance = 0;
    FOR_COLUMNS(0) distance += (a[i * k + j] - c[j]) * (a[i * k + j] - c[j]);
    if (distance < least) least = distance, nearest = i;
} return nearest;)

// CHECK: vectorized loop (across rows){{.*}} in smooth_row_pointers]
__attribute__((noinline)) void smooth_row_pointers(float **rows, int m, int n) { FOR_ROWS FOR_COLUMNS(1) rows[i][j] = (rows[i][j] + rows[i][j - 1]) * 0.5f; }
__attribute__((noinline, optnone)) static void smooth_reference(float **rows, int m, int n) { FOR_ROWS FOR_COLUMNS(1) rows[i][j] = (rows[i][j] + rows[i][j - 1]) * 0.5f; }
__attribute__((noinline, optnone)) static void smooth_rows(float *a, float *b, int n, int m, int k, int is_reference) {
    float *rows[32];
    FOR_ROWS rows[i] = (i == 11 ? b : a) + i * k;
    (is_reference ? smooth_reference : smooth_row_pointers)(rows, m, n);
}
DEFINE_KERNEL(smooth_through_pointers, float, smooth_rows(a, b, n, m, k, __func__[0] == 'r');)

// None of these has independent rows: one reads the row above, one what the rows before have added, and one continues their sum.
DEFINE_KERNEL(add_left_and_above, float, for (int i = 1; i < m; i++) FOR_COLUMNS(1) a[i * k + j] = (a[i * k + j - 1] + a[(i - 1) * k + j]) * 0.5f;)
DEFINE_KERNEL(sum_running_columns, double, FOR_ROWS {
    double sum = 0;
    FOR_COLUMNS(0) sum += c[j] += b[i * k + j];
    a[i] = sum;
})
DEFINE_KERNEL(continue_sum, float, float sum = 0; FOR_ROWS FOR_COLUMNS(0) a[i * k + j] = sum += b[i * k + j];)

int main(void) {
    static const int CASES[][3] = {
        {0, 9, 4},   {7, 9, 7},    {8, 8, 8},    {9, 3, 9},    {10, 4, 10},  {11, 7, 12}, {12, 12, 12}, {13, 16, 20},
        {19, 21, 19}, {33, 29, 35}, {20, 17, 19}, {20, 17, 18}, {20, 17, 10}, {20, 17, 1}, {20, 17, 0},  {10, 9, -10},
    };
    return compare_kernels(CASES, sizeof CASES / sizeof *CASES);
}
