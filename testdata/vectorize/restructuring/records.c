// Each iteration's float record becomes one vector. n counts the records.
// RUN: env LLOPT_FLAGS="-remarks -verify-each -multiversion=off" llopt cc -O3 %s -o %t.cc 2>&1 | FileCheck %s --implicit-check-not="packed record"
// RUN: %t.cc
// RUN: env LLOPT_FLAGS="-remarks -verify-each -multiversion=off" llopt cc -O3 -march=haswell %s -o %t.avx2 2>&1 | FileCheck %s --check-prefix=AVX2
// RUN: %t.avx2
// RUN: clang -O3 -fno-vectorize -fno-slp-vectorize -S -emit-llvm %s -o - | llopt -bisect-limit=0 2>/dev/null | not grep "x double>"
#include "driver.h"

#define FOR_FIELDS(count) _Pragma("clang loop unroll(full)") for (int field = 0; field < count; field++)

// CHECK: vectorized loop (packed record): VF 4{{.*}} in scale_in_place]
DEFINE_KERNEL(scale_in_place, double, for (int i = 0; i < n; i++) {
    double gain = b[i];
    FOR_FIELDS(4) a[4 * i + field] *= gain;
})

// CHECK: vectorized loop (packed record): VF 8{{.*}} in weigh_fields]
DEFINE_KERNEL(weigh_fields, float, float gain = 0; for (int i = 0; i < n; i++) {
    gain = b[i] - gain;
    FOR_FIELDS(8) a[8 * i + field] = a[8 * i + field] * (field + 2) + gain;
})

// The limit is a half, which all fields share.
// AVX2: vectorized loop (packed record): VF 8{{.*}} in limit_halves]
DEFINE_KERNEL(limit_halves, float, float bias = 0; for (int i = 0; i < n; i++) {
    _Float16 limit = b[i], fields[8];
    bias = b[i] - bias;
    FOR_FIELDS(8) fields[field] = a[8 * i + field];
    FOR_FIELDS(8) a[8 * i + field] = (float)(fields[field] < limit ? fields[field] : limit) + bias;
})

// In these, a field may need what an earlier one has stored.
DEFINE_KERNEL(scale_into_other, double, for (int i = 0; i < n; i++) FOR_FIELDS(4) a[4 * i + field] = b[4 * i + field] * c[i];)
DEFINE_KERNEL(scale_previous_field, double, for (int i = 0; i < n; i++) {
    double gain = b[i];
    FOR_FIELDS(4) a[4 * i + field] = a[4 * i + field - 1] * gain;
})

int main(void) {
    static const int CASES[][3] = {{0}, {1}, {2}, {7}, {33}, {100}};
    return compare_kernels(CASES, sizeof CASES / sizeof *CASES);
}
