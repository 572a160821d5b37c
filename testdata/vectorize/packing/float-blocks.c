// Float blocks whose loads may overlap their stores are packed behind a check. n counts the iterations, and m is a distance.
// RUN: llopt cc -O2 -march=x86-64 -mllopt -multiversion=off -mllopt -verify-each -mllopt -remarks %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// RUN: llopt cc -O3 -march=x86-64-v3 -mllopt -verify-each -mllopt -remarks %s -o %t 2>&1 | FileCheck %s
// RUN: qemu-x86_64 -cpu max %t
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -o %t.ll
// RUN: clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %t.ll -o %t && qemu-aarch64 %t
#include "../restructuring/driver.h"

#define REPEAT4(statement, j) statement(j) statement(j + 1) statement(j + 2) statement(j + 3)
#define REPEAT8(statement, j) REPEAT4(statement, j) REPEAT4(statement, j + 4)
#define REPEAT16(statement) REPEAT8(statement, 0) REPEAT8(statement, 8)

// CHECK-DAG: vectorized block{{.*}}in multiply_matrices]
#define ROW(j, t) b[(j) / 4 * 4 + t] * c[4 * t + (j) % 4]
#define PRODUCT(j) a[j] = ROW(j, 0) + ROW(j, 1) + ROW(j, 2) + ROW(j, 3);
DEFINE_KERNEL(multiply_matrices, float, REPEAT16(PRODUCT))

// The pointer to the previous record is no induction, so the loop itself stays scalar.
// CHECK-DAG: vectorized block{{.*}}in lift_records]
#define LIFT(j) current[j] += (previous[j] + current[j + 16]) * 0.3f;
DEFINE_KERNEL(lift_records, float, float *previous = b, *current = a; for (int i = 0; i < n; i++) {
    REPEAT16(LIFT)
    previous = current + 16, current += 32;
})

// CHECK-DAG: vectorized block{{.*}}in transpose_scaled]
#define TRANSPOSE(j) a[j] = b[(j) % 4 * 4 + (j) / 4] * c[j];
DEFINE_KERNEL(transpose_scaled, float, REPEAT16(TRANSPOSE))

// CHECK-DAG: vectorized block{{.*}}in mirror_butterflies]
#define MIRROR(j) a[j] = b[j] + b[31 - (j)], a[31 - (j)] = (b[j] - b[31 - (j)]) * c[j];
DEFINE_KERNEL(mirror_butterflies, float, REPEAT16(MIRROR))

// CHECK-DAG: vectorized block{{.*}}in divide_rows]
#define DIVIDE(j) a[(j) / 4 * m + (j) % 4] = b[(j) / 4 * m + (j) % 4] / (c[j] + 2);
DEFINE_KERNEL(divide_rows, double, REPEAT16(DIVIDE))

// Each element needs the one before if b lies just below a.
#define DELAY(j) a[j] = b[j] * 0.5f + (c[j] > 0 ? c[j] : k);
DEFINE_KERNEL(select_elements, float, REPEAT16(DELAY))

int main(void) {
    static const int cases[][3] = {{0, 4, 0}, {1, 3, 1}, {2, -4, 2}, {9, 0, 3}, {30, 9, 4}};
    return compare_kernels(cases, sizeof cases / sizeof *cases);
}
