// The tuning of x86-64-v2 splits unaligned 256-bit loads. A version keeps them whole, or Valgrind would report the half past the end.
// RUN: llopt cc -O2 -march=x86-64-v2 -S %s -o - | FileCheck %s
// RUN: llopt cc -O2 -march=x86-64-v2 %s -o %t && valgrind -q --error-exitcode=1 %t
#include <stdlib.h>

// CHECK-LABEL: find_zero.avx2:
// CHECK-NOT: vinsert{{.}}128
// CHECK: vpcmpeqd {{.*}}%ymm
// CHECK-NOT: vinsert{{.}}128
// CHECK: .Lfunc_end
__attribute__((noinline)) long find_zero(const int *values, long limit) {
    for (long i = 0; i < limit; i++)
        if (values[i] == 0) return i;
    return -1;
}

int main(void) {
    for (int count = 200; count < 216; count++) {
        int *values = malloc(count * sizeof *values);
        for (int i = 0; i < count; i++) values[i] = count - 1 - i;
        if (find_zero(values, 5 * count) != count - 1) return 1;
        free(values);
    }
}
