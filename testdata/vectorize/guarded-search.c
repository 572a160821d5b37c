// A search does not skip its predicated work: the branch would depend on lanes past the exit, which Valgrind reports.
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -vector-width=4 -remarks %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s
// RUN: clang %t.out.ll -o %t.new && valgrind -q --error-exitcode=9 %t.new
// CHECK: find_terminator, {{.*}} vectorized loop {{.*}}early exit
#include <stdlib.h>

__attribute__((noinline)) long find_terminator(const int *values, long max_count) {
    for (long i = 0; i < max_count; i++) {
        int value = values[i];
        if (value > 0) value = 1000 / value;
        if (value == 0) return i;
    }
    return -1;
}

__attribute__((optnone)) int main(void) {
    int failure_count = 0;
    for (int count = 1; count < 100; count++) {
        int *values = malloc((count + 1) * sizeof(int));
        for (int i = 0; i < count; i++) values[i] = -1;
        values[count / 2] = 10;
        values[count] = 0;
        failure_count += find_terminator(values, 1000) != count;
        free(values);
    }
    return failure_count != 0;
}
