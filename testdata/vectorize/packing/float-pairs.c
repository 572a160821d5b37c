// A sum and a difference may share a register, but a register of sums and one of differences are no pair.
// RUN: llopt cc -O2 -mavx2 -mllopt -multiversion=off -mllopt -verify-each -mllopt -remarks %s -o %t 2>&1 | FileCheck %s
// RUN: qemu-x86_64 -cpu max %t
#include "../restructuring/driver.h"

#define FOR_ELEMENTS _Pragma("clang loop unroll(full)") for (int j = 0; j < 32; j++)

// CHECK: vectorized block{{.*}}in alternate_registers]
DEFINE_KERNEL(alternate_registers, float, FOR_ELEMENTS a[j] = (j & 4 ? b[j] - c[j] : b[j] + c[j]) * c[j + 32] / b[j + 32];)

// CHECK: vectorized block{{.*}}in alternate_lanes]
DEFINE_KERNEL(alternate_lanes, float, FOR_ELEMENTS a[j] = (j % 3 ? b[j] - c[j] : b[j] + c[j]) * c[j + 32] / b[j + 32];)

// CHECK: vectorized block{{.*}}in alternate_doubles]
DEFINE_KERNEL(alternate_doubles, double, FOR_ELEMENTS a[j] = (j & 2 ? b[j] + c[j] : b[j] - c[j]) * c[j + 32] / b[j + 32];)

int main(void) {
    static const int CASES[][3] = {{0}};
    return compare_kernels(CASES, sizeof CASES / sizeof *CASES);
}
